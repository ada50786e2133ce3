//! What a quad or a method does by itself, and which methods it calls.

use quadra_ir::{
    BlockId, Body, EntityRef, Flags, Linked, Loadable, MethodId, Op, Operand, Place, QuadId,
};

use super::natives::{Native, native};
use crate::{Accesses, Aliasing, Exit, Path, Summary, Touch};

#[derive(Default)]
pub(super) struct Local {
    pub(super) own: Summary,
    pub(super) calls: Vec<Call>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Call {
    pub(super) method: MethodId,
    pub(super) exit: Exit,
    /// What is passed as the first argument.
    pub(super) first: Object,
}

/// Which object a register holds, as the method's caller sees it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Object {
    /// One that was allocated during the call.
    Fresh,
    /// The first argument.
    First,
    Other,
}

impl Object {
    /// The same object as seen by a caller that passed `first`.
    pub(super) fn within(self, first: Self) -> Self {
        if self == Self::First { first } else { self }
    }

    /// An access to this object, unless the caller cannot tell.
    pub(super) fn touch(self, path: impl FnOnce() -> Path) -> Option<Touch> {
        (self != Self::Fresh)
            .then(|| Touch { path: path(), is_on_first_argument: self == Self::First })
    }
}

impl Local {
    pub(super) fn of_quad(accesses: &Accesses<'_>, quad: QuadId, exit: Exit) -> Self {
        let first = match &accesses.body[quad].op {
            Op::Call { args, .. } => args.first().copied(),
            _ => None,
        };
        let object = |operand| if Some(operand) == first { Object::First } else { Object::Other };
        let mut local = Self::default();
        local.add(accesses, quad, exit, &object);
        local
    }

    pub(super) fn of_method(aliasing: &Aliasing<'_>, method: MethodId, exit: Exit) -> Self {
        let program = aliasing.program();
        let mut local = Self::default();
        let is_plain =
            !program.method(method).flags.intersects(Flags::SYNCHRONIZED | Flags::NATIVE);
        let Some(body) = is_plain.then(|| program.body(method).ok()).flatten() else {
            local.own.is_opaque = true;
            return local;
        };
        let (accesses, objects) = (aliasing.accesses(body), objects(body));
        let object =
            |it: Operand| it.reg().and_then(|it| objects[it.index()]).unwrap_or(Object::Other);
        let returning = blocks_before_return(body);
        let counts = |block: BlockId| exit == Exit::Any || returning[block.index()];
        for &block in body.layout().iter().filter(|&&block| counts(block)) {
            for &quad in &body[block].quads {
                let is_caught = body[quad].handlers.iter().any(|handler| counts(handler.target));
                local.add(&accesses, quad, if is_caught { Exit::Any } else { exit }, &object);
                if local.own.is_opaque {
                    return local;
                }
            }
        }
        local.own.drop_repeats();
        local
    }

    fn add(
        &mut self,
        accesses: &Accesses<'_>,
        quad: QuadId,
        exit: Exit,
        object: &dyn Fn(Operand) -> Object,
    ) {
        let (program, body) = (accesses.aliasing.program(), accesses.body);
        let op = &body[quad].op;
        if let Op::Call { method, args, .. } = op
            && let Some(native) = native(program, *method)
        {
            return self.add_native(accesses, native, args, object);
        }
        if op.link().is_some() {
            self.add_link(accesses, quad);
        }
        match op {
            Op::Call { args, .. } => match accesses.aliasing.targets(body, quad) {
                Some(targets) => {
                    let first = args.first().map_or(Object::Other, |&it| object(it));
                    self.calls.extend(targets.into_iter().map(|method| Call {
                        method,
                        exit,
                        first,
                    }));
                }
                None => self.own.is_opaque = true,
            },
            Op::LoadConstant { constant: Loadable::Class(_) | Loadable::Value(_) } => {}
            Op::LoadConstant { .. }
            | Op::CallDynamic { .. }
            | Op::MonitorEnter { .. }
            | Op::MonitorExit { .. } => self.own.is_opaque = true,
            _ => {}
        }
        if let Some(access) = op.heap_access() {
            let holder = match access.place {
                Place::Field { object: it, .. } | Place::Element { array: it, .. } => object(it),
                Place::Static { .. } => Object::Other,
            };
            let list =
                if access.stored.is_some() { &mut self.own.writes } else { &mut self.own.reads };
            list.extend(holder.touch(|| Path::new(program, accesses.types(), access.place)));
        }
    }

    fn add_link(&mut self, accesses: &Accesses<'_>, quad: QuadId) {
        let (program, body) = (accesses.aliasing.program(), accesses.body);
        let Some(linked) = program.linked(body, quad) else {
            self.own.is_opaque = true;
            return;
        };
        if let Linked::Field(field) = linked {
            self.own.is_opaque |= program.field(field).flags.contains(Flags::VOLATILE);
        }
        let class = program.class_of(linked);
        if body[quad].op.triggers_initialization()
            && program.may_initialize(body, body[quad].origin.frame, class)
        {
            self.own.initializes.push(class);
        }
    }

    fn add_native(
        &mut self,
        accesses: &Accesses<'_>,
        native: Native,
        args: &[Operand],
        object: &dyn Fn(Operand) -> Object,
    ) {
        let Native::CopiesElements { from, to } = native else { return };
        let elements = |position: usize| {
            let array = *args.get(position)?;
            object(array).touch(|| Path::any_element(accesses.types().of(array)))
        };
        self.own.reads.extend(elements(from));
        self.own.writes.extend(to.and_then(elements));
    }
}

/// What each register holds, where all its assignments agree.
fn objects(body: &Body) -> Vec<Option<Object>> {
    let mut objects = vec![None; body.reg_bound()];
    for (position, param) in body.params().iter().enumerate() {
        objects[param.index()] = Some(if position == 0 { Object::First } else { Object::Other });
    }
    for quad in body.quads().map(|quad| &body[quad]) {
        let Some(result) = quad.result else { continue };
        let allocates =
            matches!(quad.op, Op::New { .. } | Op::NewArray { .. } | Op::NewMultiArray { .. });
        let known = &mut objects[result.index()];
        let is_fresh = allocates && known.is_none_or(|it| it == Object::Fresh);
        *known = Some(if is_fresh { Object::Fresh } else { Object::Other });
    }
    objects
}

/// For each block, whether some path leads from it to a return.
fn blocks_before_return(body: &Body) -> Vec<bool> {
    let returns = |&block: &BlockId| {
        body.last_quad(block).is_some_and(|last| matches!(body[last].op, Op::Return { .. }))
    };
    let mut pending: Vec<_> = body.layout().iter().copied().filter(returns).collect();
    let mut found = vec![false; body.block_bound()];
    while let Some(block) = pending.pop() {
        if !std::mem::replace(&mut found[block.index()], true) {
            pending.extend(body.cfg().predecessors(block));
        }
    }
    found
}
