//! The part of bytecode verification that lifting leaves: that each reference has the type that its
//! use needs (JVMS 4.10.1.2).
//!
//! A register's type is the set of class names that can reach it, so no common superclass is ever
//! sought. As in a JVM, anything passes for an interface. So does a class that is not at hand.
//!
//! A method that was given as quads may have been optimized, and so lack the casts that were proved.
//! There a use is refused only if no type that reaches it could suit it after a cast.

use quadra_ir::{
    BlockId, Body, ClassId, Code, Const, EdgeKind, Element, Kind, Loadable, MethodType, Op,
    Operand, Program, QuadId, Reg, SecondaryMap, Symbol, Type,
};
use smallvec::SmallVec;

/// Empty for null.
type Names = SmallVec<Symbol, 2>;

/// The types of the exception in flight, and then of each register that is assigned more than once.
type State = Vec<Names>;

const CAUGHT: usize = 0;

/// The first quad that misuses a reference, with the type that it may get. `find` gives the class of
/// a name in the body, if that can be had without running code.
pub(crate) fn find_misuse(
    program: &Program,
    body: &Body,
    find: &dyn Fn(Symbol) -> Option<ClassId>,
) -> Option<(QuadId, Symbol)> {
    let mut typing = Typing::new(program, body, find);
    while typing.propagate() {}
    body.cfg().reverse_postorder().iter().find_map(|&block| {
        let mut state = typing.entries[block].clone();
        body[block].quads.iter().find_map(|&quad| {
            let misuse = typing.misuse(&state, &body[quad].op);
            typing.assign(&mut state, quad);
            misuse.map(|name| (quad, name))
        })
    })
}

struct Typing<'t> {
    program: &'t Program,
    body: &'t Body,
    find: &'t dyn Fn(Symbol) -> Option<ClassId>,
    /// For a register that is assigned more than once, its index in a state.
    indices: SecondaryMap<Reg, usize>,
    /// The types of the other registers, which are the same everywhere.
    fixed: SecondaryMap<Reg, Names>,
    entries: SecondaryMap<BlockId, State>,
}

impl<'t> Typing<'t> {
    fn new(
        program: &'t Program,
        body: &'t Body,
        find: &'t dyn Fn(Symbol) -> Option<ClassId>,
    ) -> Self {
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
        let mut typing = Self { program, body, find, indices, fixed: SecondaryMap::new(), entries };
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
                return self
                    .names(state, array)
                    .iter()
                    .filter_map(|&it| program.component_type(it)?.class_name())
                    .collect();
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

    /// A type that reaches an operand of `op` and does not suit it.
    fn misuse(&self, state: &State, op: &Op) -> Option<Symbol> {
        let program = self.program;
        let unfit = |operand, ty: Type| {
            let wanted = ty.class_name()?;
            let suits = |it| self.is_assignable(it, wanted);
            self.unsuited(state, operand, suits, |it| self.is_assignable(wanted, it))
        };
        let arguments = |args: &[Operand], receiver, ty| {
            args.iter().zip(self.parameters(receiver, ty)).find_map(|(&it, ty)| unfit(it, ty))
        };
        let no_array = |array, element: Option<Element>| {
            let is_wanted = |ty: Type| element.is_none_or(|element| ty.element() == element);
            let suits = |it| program.component_type(it).is_some_and(is_wanted);
            let holds_arrays = |it| self.is_assignable(program.symbol("[I"), it);
            self.unsuited(state, array, suits, |it| {
                program.component_type(it).is_none() && holds_arrays(it)
            })
        };
        let holder =
            |field| Type::Object(program.class_ref_name(program.field_ref_name(field).class));
        match *op {
            Op::GetField { field, object } => unfit(object, holder(field)),
            Op::PutField { field, object, value } => unfit(object, holder(field))
                .or_else(|| unfit(value, program.field_ref_name(field).ty)),
            Op::PutStatic { field, value } => unfit(value, program.field_ref_name(field).ty),
            Op::ArrayLength { array } => no_array(array, None),
            Op::ArrayLoad { element, array, .. } | Op::ArrayStore { element, array, .. } => {
                no_array(array, Some(element))
            }
            Op::Call { kind, method, ref args } => {
                let method = program.method_ref_name(method);
                arguments(
                    args,
                    kind.has_receiver().then(|| program.class_ref_name(method.class)),
                    method.signature.ty,
                )
            }
            Op::CallDynamic { ref site, ref args } => arguments(args, None, site.ty),
            Op::Return { value } => {
                unfit(value?, program.prototype(program.signature(self.body.method()).ty).result?)
            }
            _ => None,
        }
    }

    /// A type of `operand` that refuses it a use. `is_wider` accepts those that a cast could mend.
    fn unsuited(
        &self,
        state: &State,
        operand: Operand,
        suits: impl Fn(Symbol) -> bool,
        is_wider: impl Fn(Symbol) -> bool,
    ) -> Option<Symbol> {
        let names = self.names(state, operand);
        let unsuited = names.iter().copied().find(|&it| !suits(it))?;
        let may_lack_casts = matches!(self.program.method(self.body.method()).code, Code::Quads(_));
        let could_suit = may_lack_casts && names.iter().any(|&it| suits(it) || is_wider(it));
        (!could_suit).then_some(unsuited)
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

    fn is_assignable(&self, from: Symbol, to: Symbol) -> bool {
        let program = self.program;
        if from == to || to == program.well_known().object {
            return true;
        }
        match (program.component_type(from), program.component_type(to)) {
            (Some(Type::Object(from)), Some(Type::Object(to))) => self.is_assignable(from, to),
            (_, Some(_)) => false,
            (component, None) => {
                let Some(to) =
                    (self.find)(to).filter(|&it| !program.class(it).flags.is_interface())
                else {
                    return true;
                };
                component.is_none()
                    && (self.find)(from).is_none_or(|from| program.may_be_subtype(from, to))
            }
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
