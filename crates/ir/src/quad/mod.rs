//! Quads: one operation on registers and constants, with at most one result.

mod dynamic;
mod effects;
mod op;
mod operand;

use std::ops::Deref;
use std::sync::Arc;

pub use self::dynamic::{Bootstrap, DynamicConstant, DynamicSite, Handle, Loadable};
pub use self::effects::{Effects, FieldAccess, HeapAccess, Link, Place};
pub use self::op::{CallKind, Op};
pub use self::operand::{Const, Operand};
use crate::{BlockId, ClassRef, FrameId, Reg};

/// One operation, with its result, its exception edges and where it came from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Quad {
    /// The register that is assigned, unless the quad throws. Only a call may drop its result.
    pub result: Option<Reg>,
    /// The operation.
    pub op: Op,
    /// Where its exceptions go. A quad with handlers ends its block.
    pub handlers: Handlers,
    /// The bytecode that it stands for or serves.
    pub origin: Origin,
}

impl Quad {
    /// A quad with no handlers.
    #[inline]
    pub fn new(result: Option<Reg>, op: Op, origin: Origin) -> Self {
        Self { result, op, handlers: Handlers::NONE, origin }
    }

    /// Whether no quad may follow this one in its block.
    #[inline]
    pub fn ends_block(&self) -> bool {
        self.op.is_terminator() || !self.handlers.is_empty()
    }
}

/// A place in the original program.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Origin {
    /// The method, as one of the body's [frames](crate::Body::frame).
    pub frame: FrameId,
    /// The bytecode offset.
    pub offset: u32,
    line: u32,
}

impl Origin {
    const NO_LINE: u32 = u32::MAX;

    /// A place in the body's own method.
    #[inline]
    pub fn new(offset: u32, line: Option<u32>) -> Self {
        Self { frame: FrameId::ROOT, offset, line: line.unwrap_or(Self::NO_LINE) }
    }

    /// The source line, if the class records it.
    #[inline]
    pub fn line(self) -> Option<u32> {
        (self.line != Self::NO_LINE).then_some(self.line)
    }
}

/// One exception edge.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Handler {
    /// The class of the exceptions that take this edge; `None` for all.
    pub class: Option<ClassRef>,
    /// The block that runs next, with the registers as they were before the quad.
    pub target: BlockId,
}

/// A quad's exception edges; the first that matches is taken. Clones share one list, so a long
/// protected range costs its handlers once.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Handlers(Option<Arc<[Handler]>>);

impl Handlers {
    /// Exceptions leave the method.
    pub const NONE: Self = Self(None);

    /// Replaces each target by what `map` gives for it.
    pub fn map_targets(&mut self, mut map: impl FnMut(BlockId) -> BlockId) {
        let Some(list) = &mut self.0 else { return };
        for index in 0..list.len() {
            let target = map(list[index].target);
            if target != list[index].target {
                Arc::make_mut(list)[index].target = target;
            }
        }
    }
}

impl Deref for Handlers {
    type Target = [Handler];

    #[inline]
    fn deref(&self) -> &[Handler] {
        self.0.as_deref().unwrap_or_default()
    }
}

impl FromIterator<Handler> for Handlers {
    fn from_iter<I: IntoIterator<Item = Handler>>(handlers: I) -> Self {
        let mut handlers = handlers.into_iter().peekable();
        Self(handlers.peek().is_some().then(|| handlers.collect()))
    }
}
