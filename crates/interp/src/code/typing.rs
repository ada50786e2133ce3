//! The part of bytecode verification that lifting leaves: that each reference has the type that its
//! use needs (JVMS 4.10.1.2).
//!
//! A register's type is the set of class names that can reach it, so no common superclass is ever
//! sought. As in a JVM, anything passes for an interface. So does a class that is not at hand.

use quadra_ir::{
    BlockId, Body, ClassId, Const, EdgeKind, Element, Kind, Loadable, MethodType, Op, Operand,
    Program, QuadId, Reg, SecondaryMap, Symbol, Type,
};
use smallvec::SmallVec;

/// Empty for null.
type Names = SmallVec<Symbol, 2>;

/// The types of the exception in flight, and then of each register that is assigned more than once.
type State = Vec<Names>;

const CAUGHT: usize = 0;

/// Gives the class of a name in the body, if that can be had without running code.
type Find<'f> = &'f dyn Fn(Symbol) -> Option<ClassId>;

/// What a use of a reference takes.
#[derive(Clone, Copy)]
pub(crate) enum Need {
    Instance(Symbol),
    /// An array, of this kind of element if it matters.
    Array(Option<Element>),
}

impl Need {
    pub(crate) fn is_met_by(self, program: &Program, name: Symbol, find: Find<'_>) -> bool {
        match self {
            Self::Instance(wanted) => is_assignable(program, name, wanted, find),
            Self::Array(element) => program
                .component_type(name)
                .is_some_and(|ty| element.is_none_or(|element| ty.element() == element)),
        }
    }
}

/// An operand that a type may reach which does not suit its use.
#[derive(Clone, Copy)]
pub(crate) struct Misuse {
    pub quad: QuadId,
    pub operand: Operand,
    pub need: Need,
    pub found: Symbol,
}

/// All those of a body, in reverse postorder.
pub(crate) fn find_misuses(program: &Program, body: &Body, find: Find<'_>) -> Vec<Misuse> {
    let (mut typing, mut misuses) = (Typing::new(program, body), Vec::new());
    while typing.propagate() {}
    for &block in body.cfg().reverse_postorder() {
        let mut state = typing.entries[block].clone();
        for &quad in &body[block].quads {
            typing.for_each_need(&body[quad].op, |operand, need| {
                let mut names = typing.names(&state, operand).into_iter();
                let found = names.find(|&it| !need.is_met_by(program, it, find));
                misuses.extend(found.map(|found| Misuse { quad, operand, need, found }));
            });
            typing.assign(&mut state, quad);
        }
    }
    misuses
}

struct Typing<'t> {
    program: &'t Program,
    body: &'t Body,
    /// For a register that is assigned more than once, its index in a state.
    indices: SecondaryMap<Reg, usize>,
    /// The types of the other registers, which are the same everywhere.
    fixed: SecondaryMap<Reg, Names>,
    entries: SecondaryMap<BlockId, State>,
}

impl<'t> Typing<'t> {
    fn new(program: &'t Program, body: &'t Body) -> Self {
        let (mut assignments, mut indices) = (SecondaryMap::<Reg, u32>::new(), SecondaryMap::new());
        let mut count = CAUGHT + 1;
        let results = body.quads().filter_map(|quad| body[quad].result);
        for reg in
            body.params().iter().copied().chain(results).filter(|&it| body.kind(it) == Kind::Ref)
        {
            assignments[reg] += 1;
            if assignments[reg] == 2 {
                indices[reg] = count;
                count += 1;
            }
        }
        let mut state = vec![Names::new(); count];
        let entries = SecondaryMap::with_default(state.clone());
        let mut typing = Self { program, body, indices, fixed: SecondaryMap::new(), entries };
        let method = body.method();
        let receiver = (!program.method(method).flags.is_static())
            .then(|| program.class_symbol(program.method_class(method)));
        for (&reg, ty) in
            body.params().iter().zip(typing.parameters(receiver, program.signature(method).ty))
        {
            typing.set(&mut state, reg, ty.class_name().into_iter().collect());
        }
        typing.entries[body.entry()] = state;
        typing
    }

    /// One pass over the blocks. Says whether another is needed.
    fn propagate(&mut self) -> bool {
        let (body, mut changed) = (self.body, false);
        for &block in body.cfg().reverse_postorder() {
            let mut state = self.entries[block].clone();
            for &quad in &body[block].quads {
                for handler in body[quad].handlers.iter() {
                    let class = handler.class.map_or(self.program.well_known().throwable, |it| {
                        self.program.class_ref_name(it)
                    });
                    let caught = std::mem::replace(&mut state[CAUGHT], SmallVec::from([class]));
                    changed |= self.flow(&state, block, handler.target);
                    state[CAUGHT] = caught;
                }
                self.assign(&mut state, quad);
            }
            body.for_each_edge(block, |edge| {
                changed |= !matches!(edge.kind, EdgeKind::Exception(_))
                    && self.flow(&state, block, edge.to);
            });
        }
        changed
    }

    /// Says whether a block that this pass has already seen got news.
    fn flow(&mut self, state: &State, from: BlockId, to: BlockId) -> bool {
        let mut changed = false;
        for (known, names) in self.entries[to].iter_mut().zip(state) {
            changed |= unite(known, names);
        }
        changed && self.body.cfg().rank(to) <= self.body.cfg().rank(from)
    }

    fn assign(&mut self, state: &mut State, quad: QuadId) {
        let quad = &self.body[quad];
        if let Some(reg) = quad.result.filter(|&it| self.body.kind(it) == Kind::Ref) {
            let names = self.result(state, &quad.op);
            self.set(state, reg, names);
        }
        if quad.op.may_throw() {
            state[CAUGHT].clear();
        }
    }

    fn set(&mut self, state: &mut State, reg: Reg, names: Names) {
        match self.indices[reg] {
            0 => self.fixed[reg] = names,
            index => state[index] = names,
        }
    }

    fn names(&self, state: &State, operand: Operand) -> Names {
        match operand {
            Operand::Reg(reg) if self.indices[reg] == 0 => self.fixed[reg].clone(),
            Operand::Reg(reg) => state[self.indices[reg]].clone(),
            Operand::Const(Const::String(_)) => SmallVec::from([self.program.well_known().string]),
            Operand::Const(_) => Names::new(),
        }
    }

    fn result(&self, state: &State, op: &Op) -> Names {
        let (program, names) = (self.program, self.program.well_known());
        let ty = match *op {
            Op::Move { value } => return self.names(state, value),
            Op::Catch => return state[CAUGHT].clone(),
            Op::ArrayLoad { array, .. } => {
                let component = |it| match program.component_type(it) {
                    Some(ty) => ty.class_name(),
                    None => Some(names.object),
                };
                return self.names(state, array).into_iter().filter_map(component).collect();
            }
            Op::Cast { class, .. }
            | Op::New { class }
            | Op::NewArray { class, .. }
            | Op::NewMultiArray { class, .. } => Some(Type::Object(program.class_ref_name(class))),
            Op::GetField { field, .. } | Op::GetStatic { field } => {
                Some(program.field_ref_name(field).ty)
            }
            Op::Call { method, .. } => {
                program.prototype(program.method_ref_name(method).signature.ty).result
            }
            Op::CallDynamic { ref site, .. } => program.prototype(site.ty).result,
            Op::LoadConstant { ref constant } => Some(match constant {
                Loadable::Value(_) => Type::Object(names.string),
                Loadable::Class(_) => Type::Object(names.class),
                Loadable::MethodType(_) => {
                    Type::Object(program.symbol("java/lang/invoke/MethodType"))
                }
                Loadable::Handle(_) => Type::Object(names.method_handle),
                Loadable::Dynamic(constant) => constant.ty,
            }),
            _ => None,
        };
        ty.and_then(Type::class_name).into_iter().collect()
    }

    fn for_each_need(&self, op: &Op, mut visit: impl FnMut(Operand, Need)) {
        let program = self.program;
        let mut takes = |operand, ty: Type| {
            ty.class_name().inspect(|&it| visit(operand, Need::Instance(it)));
        };
        let mut arguments = |args: &[Operand], receiver, ty| {
            args.iter().zip(self.parameters(receiver, ty)).for_each(|(&it, ty)| takes(it, ty));
        };
        let holder =
            |field| Type::Object(program.class_ref_name(program.field_ref_name(field).class));
        match *op {
            Op::GetField { field, object } => takes(object, holder(field)),
            Op::PutField { field, object, value } => {
                takes(object, holder(field));
                takes(value, program.field_ref_name(field).ty);
            }
            Op::PutStatic { field, value } => takes(value, program.field_ref_name(field).ty),
            Op::ArrayLength { array } => visit(array, Need::Array(None)),
            Op::ArrayLoad { element, array, .. } | Op::ArrayStore { element, array, .. } => {
                visit(array, Need::Array(Some(element)))
            }
            Op::Call { kind, method, ref args } => {
                let method = program.method_ref_name(method);
                let receiver = kind.has_receiver().then(|| program.class_ref_name(method.class));
                arguments(args, receiver, method.signature.ty)
            }
            Op::CallDynamic { ref site, ref args } => arguments(args, None, site.ty),
            Op::Return { value: Some(value) } => {
                let result = program.prototype(program.signature(self.body.method()).ty).result;
                result.into_iter().for_each(|ty| takes(value, ty));
            }
            _ => {}
        }
    }

    fn parameters(
        &self,
        receiver: Option<Symbol>,
        ty: MethodType,
    ) -> impl Iterator<Item = Type> + use<'t> {
        receiver
            .map(Type::Object)
            .into_iter()
            .chain(self.program.prototype(ty).params.iter().copied())
    }
}

fn is_assignable(program: &Program, from: Symbol, to: Symbol, find: Find<'_>) -> bool {
    if from == to || to == program.well_known().object {
        return true;
    }
    match (program.component_type(from), program.component_type(to)) {
        (Some(Type::Object(from)), Some(Type::Object(to))) => {
            is_assignable(program, from, to, find)
        }
        (_, Some(_)) => false,
        (component, None) => {
            let Some(to) = find(to).filter(|&it| !program.class(it).flags.is_interface()) else {
                return true;
            };
            component.is_none() && find(from).is_none_or(|from| program.may_be_subtype(from, to))
        }
    }
}

/// Says whether `known` grew.
fn unite(known: &mut Names, names: &Names) -> bool {
    let before = known.len();
    for name in names {
        if !known.contains(name) {
            known.push(*name);
        }
    }
    known.len() > before
}
