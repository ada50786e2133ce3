//! What a quad may read and write, with all that it calls.
//!
//! Each method's own accesses and calls are found once. A method's summary is then the union over
//! the methods that it reaches, searched afresh from it within a budget, so that neither recursion
//! nor the order of queries can change it.

mod local;
mod natives;

use std::sync::Arc;

use quadra_ir::{ClassId, MethodId, QuadId};
use rustc_hash::FxHashSet;

use self::local::{Call, Local, Object};
use crate::memo::Memo;
use crate::{Accesses, Aliasing, Path};

/// A summary that would visit more methods than this is opaque.
const MOST_METHODS: usize = 40;
/// The same with a resolver, whose user waits for an analysis and not for a program to start.
const MOST_METHODS_WITH_RESOLVER: usize = 1000;

/// The ways to leave a quad that a summary covers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Exit {
    /// It completes. What a callee does only on its way to throwing is left out.
    Normal,
    /// It completes or throws.
    Any,
}

/// What a quad may read and write. Accesses to objects that a callee itself allocates are left out:
/// no path could name them before the call.
#[derive(Clone, Debug, Default)]
pub struct Summary {
    reads: Vec<Touch>,
    writes: Vec<Touch>,
    initializes: Vec<ClassId>,
    is_opaque: bool,
}

/// One read or write of a [`Summary`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Touch {
    /// The cell.
    pub path: Path,
    /// Whether the cell is sure to be a part of the call's first argument, such as its receiver.
    pub is_on_first_argument: bool,
}

impl Summary {
    /// The reads, if the summary [is bounded](Self::is_bounded).
    pub fn reads(&self) -> &[Touch] {
        &self.reads
    }

    /// The writes, if the summary [is bounded](Self::is_bounded).
    pub fn writes(&self) -> &[Touch] {
        &self.writes
    }

    /// The classes whose initializers may run, or be waited for.
    pub fn initializes(&self) -> &[ClassId] {
        &self.initializes
    }

    /// Whether unknown code may run, or the thread may synchronize with another.
    pub fn is_opaque(&self) -> bool {
        self.is_opaque
    }

    /// Whether the reads and writes listed are all: it is not opaque, and initializes no class.
    pub fn is_bounded(&self) -> bool {
        !self.is_opaque && self.initializes.is_empty()
    }

    /// Forgets the initializers of the classes that the caller knows to have been initialized.
    pub fn assume_initialized(&mut self, mut is_initialized: impl FnMut(ClassId) -> bool) {
        self.initializes.retain(|&class| !is_initialized(class));
    }

    pub(crate) fn of_quad(accesses: &Accesses<'_>, quad: QuadId, exit: Exit) -> Self {
        let Local { mut own, calls } = Local::of_quad(accesses, quad, exit);
        for call in calls {
            if !own.is_opaque {
                own.absorb(&Self::of_method(accesses.aliasing, call.method, call.exit), call.first);
            }
        }
        own
    }

    fn of_method(aliasing: &Aliasing<'_>, method: MethodId, exit: Exit) -> Arc<Self> {
        let search =
            || Arc::new(Self::search(aliasing, Call { method, exit, first: Object::First }));
        aliasing.summaries.whole.get_or((method, exit), search)
    }

    fn search(aliasing: &Aliasing<'_>, root: Call) -> Self {
        let budget =
            if aliasing.has_resolver() { MOST_METHODS_WITH_RESOLVER } else { MOST_METHODS };
        let mut summary = Self::default();
        let mut seen = FxHashSet::from_iter([root]);
        let mut pending = vec![root];
        while let Some(Call { method, exit, first }) = pending.pop() {
            let read = || Arc::new(Local::of_method(aliasing, method, exit));
            let local = aliasing.summaries.local.get_or((method, exit), read);
            let calls = local.calls.iter().map(|&it| Call { first: it.first.within(first), ..it });
            pending.extend(calls.filter(|&call| seen.insert(call)));
            if local.own.is_opaque || seen.len() > budget {
                return Self { is_opaque: true, ..Self::default() };
            }
            summary.absorb(&local.own, first);
        }
        summary.drop_repeats();
        summary
    }

    /// Adds the summary of a callee whose first argument is `first`.
    fn absorb(&mut self, callee: &Self, first: Object) {
        let adapt = |touch: &Touch| {
            let object = if touch.is_on_first_argument { first } else { Object::Other };
            object.touch(|| touch.path.clone())
        };
        self.reads.extend(callee.reads.iter().filter_map(adapt));
        self.writes.extend(callee.writes.iter().filter_map(adapt));
        self.initializes.extend(&callee.initializes);
        self.is_opaque |= callee.is_opaque;
    }

    fn drop_repeats(&mut self) {
        for touches in [&mut self.reads, &mut self.writes] {
            let mut seen = FxHashSet::default();
            touches.retain(|touch| seen.insert(touch.clone()));
        }
        let mut seen = FxHashSet::default();
        self.initializes.retain(|&class| seen.insert(class));
    }
}

/// What is known so far of each method.
#[derive(Default)]
pub(crate) struct Summaries {
    local: Memo<(MethodId, Exit), Arc<Local>>,
    whole: Memo<(MethodId, Exit), Arc<Summary>>,
}
