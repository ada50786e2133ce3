//! Type propagation within one body, in either form.

use std::cell::OnceCell;

use quadra_alias::{RefType, RegisterTypes, TypeTable, parameter_types, result_type};
use quadra_dataflow::{Analysis, Direction, solve};
use quadra_ir::{
    BlockId, Body, Cond, Const, Edge, EdgeKind, EntityRef, Kind, LoaderId, Op, Operand, QuadId, Reg,
};
use rustc_hash::FxHashMap;

use super::sets::{SetId, Sets};
use super::virtual_calls;

/// A body whose blocks times followed registers exceed this is not analysed.
const MOST_CELLS: usize = 1 << 23;
/// How many quads before a branch its type test is looked for.
const TEST_DISTANCE: usize = 8;

/// What is known of the values that other methods supply, beyond their declared types.
pub(super) trait Surroundings {
    /// What the parameter at `position` may hold.
    fn parameter(&self, _body: &Body, _position: usize) -> SetId {
        SetId::ANY
    }

    /// What a call may return, given what its first argument may hold.
    fn result(&self, _body: &Body, _call: QuadId, _first: SetId) -> SetId {
        SetId::ANY
    }
}

/// Nothing is known but the declared types.
pub(super) struct Declared;

impl Surroundings for Declared {}

/// The classes that each followed register may hold at one point.
#[derive(Clone, Copy)]
pub(super) struct Held<'a> {
    propagation: &'a Propagation<'a>,
    sets: &'a [SetId],
}

impl Held<'_> {
    pub(super) fn by(self, operand: Operand) -> SetId {
        self.propagation.get(self.sets, operand)
    }
}

pub(super) struct Propagation<'a> {
    sets: &'a Sets<'a>,
    table: Option<&'a TypeTable>,
    surroundings: &'a dyn Surroundings,
    /// For each register that is followed, its position in a fact.
    slots: Vec<Option<u32>>,
    width: usize,
    declared: OnceCell<RegisterTypes>,
}

impl<'a> Propagation<'a> {
    /// What the receiver of each virtual call may hold, in the order of the code.
    pub(super) fn receivers(
        sets: &'a Sets<'a>,
        table: Option<&'a TypeTable>,
        surroundings: &'a dyn Surroundings,
        body: &Body,
    ) -> Vec<(QuadId, SetId)> {
        let calls: Vec<_> = virtual_calls(body).collect();
        let mut found = FxHashMap::default();
        if !calls.is_empty() {
            let receivers = calls.iter().filter_map(|it| it.1.reg()).collect();
            Self::run(sets, table, surroundings, body, receivers, |quad, held| {
                if let Op::Call { args, .. } = &body[quad].op {
                    found.extend(args.first().map(|&it| (quad, held.by(it))));
                }
            });
        }
        let receiver = |quad| found.get(&quad).copied().unwrap_or(SetId::EMPTY);
        calls.into_iter().map(|(quad, _)| (quad, receiver(quad))).collect()
    }

    /// Shows `visit` what the `wanted` registers hold before each reachable quad.
    pub(super) fn run(
        sets: &'a Sets<'a>,
        table: Option<&'a TypeTable>,
        surroundings: &'a dyn Surroundings,
        body: &Body,
        wanted: Vec<Reg>,
        mut visit: impl FnMut(QuadId, Held<'_>),
    ) {
        let (slots, width) = follow(body, wanted);
        let propagation =
            Self { sets, table, surroundings, slots, width, declared: OnceCell::new() };
        let solution = solve(body, propagation);
        solution.for_each_quad(|quad, sets| {
            visit(quad, Held { propagation: solution.analysis(), sets })
        });
    }

    fn slot(&self, reg: Reg) -> Option<usize> {
        self.slots[reg.index()].map(|slot| slot as usize)
    }

    fn get(&self, fact: &[SetId], operand: Operand) -> SetId {
        let program = self.sets.program;
        match operand {
            Operand::Reg(reg) => self.slot(reg).map_or(SetId::ANY, |slot| fact[slot]),
            Operand::Const(Const::String(_)) => {
                let string = program.class_ref(LoaderId::BOOT, program.well_known().string);
                self.sets.declared(RefType::Declared(string))
            }
            Operand::Const(_) => SetId::EMPTY,
        }
    }

    /// The part of `set` that a declaration of type `ty` admits.
    fn bounded(&self, set: SetId, ty: RefType) -> SetId {
        let bounds = self.sets.members(self.sets.declared(ty));
        bounds.and_then(|it| it.first().copied()).map_or(set, |it| self.sets.narrow(set, it.class))
    }

    /// What the merged table says of a loaded value of this type.
    fn merged(&self, ty: RefType) -> SetId {
        let referents = self.table.and_then(|table| table.referents(self.sets.program, ty));
        referents.map_or(SetId::ANY, |classes| self.sets.exactly(classes))
    }

    fn element(&self, fact: &[SetId], body: &Body, array: Operand) -> SetId {
        let (sets, program) = (self.sets, self.sets.program);
        let mut loaded = SetId::ANY;
        if self.table.is_some() {
            // The table speaks of the types that were assigned to, not of those that tests prove.
            let arrays = self.declared.get_or_init(|| RegisterTypes::new(program, body)).of(array);
            let components = arrays.iter().filter_map(|it| it.component(program));
            loaded = components.fold(SetId::EMPTY, |all, it| sets.union(all, self.merged(it)));
        }
        let Some(arrays) = sets.members(self.get(fact, array)) else { return loaded };
        arrays.iter().fold(SetId::EMPTY, |all, array| {
            let component = program.component_class(array.class);
            sets.union(all, component.map_or(loaded, |it| sets.narrow(loaded, it)))
        })
    }

    fn result(&self, fact: &[SetId], body: &Body, quad: QuadId) -> SetId {
        let (sets, program) = (self.sets, self.sets.program);
        let declared = || result_type(program, body, quad);
        match body[quad].op {
            Op::Move { value } => self.get(fact, value),
            Op::Cast { value, .. } => {
                let held = self.get(fact, value);
                declared().class(program).map_or(held, |class| sets.narrow(held, class))
            }
            Op::New { .. } | Op::NewArray { .. } | Op::NewMultiArray { .. } => {
                declared().class(program).map_or(SetId::ANY, |class| sets.exactly([class]))
            }
            Op::ArrayLoad { array, .. } => self.element(fact, body, array),
            Op::GetField { .. } | Op::GetStatic { .. } => {
                self.bounded(self.merged(declared()), declared())
            }
            Op::Call { ref args, .. } => {
                let first = args.first().map_or(SetId::EMPTY, |&it| self.get(fact, it));
                self.bounded(self.surroundings.result(body, quad, first), declared())
            }
            _ => sets.declared(declared()),
        }
    }

    /// Applies what the branch that ends `edge.from` has learnt from a type test.
    fn learn(&self, fact: &mut [SetId], body: &Body, edge: Edge) -> Option<()> {
        let Op::Branch { cond: cond @ (Cond::Eq | Cond::Ne), lhs, rhs, .. } =
            body[body.last_quad(edge.from)?].op
        else {
            return None;
        };
        let flag = lhs.reg().filter(|_| rhs == Operand::from(0))?;
        let test = &body[type_test(body, edge.from, flag)?].op;
        let (Op::InstanceOf { class, value } | Op::HasClass { class, value }) = *test else {
            return None;
        };
        let held = &mut fact[self.slot(value.reg()?)?];
        let (sets, program) = (self.sets, self.sets.program);
        let class = RefType::Declared(class).class(program)?;
        let has_passed = (cond == Cond::Ne) == (edge.kind == EdgeKind::Jump);
        *held = match (test, has_passed) {
            (Op::InstanceOf { .. }, true) => sets.narrow(*held, class),
            (Op::InstanceOf { .. }, false) => {
                sets.retain(*held, |it| !program.is_subtype(it.class, class))
            }
            (_, true) => sets.exactly([class]),
            (_, false) => sets.retain(*held, |it| it.has_subtypes || it.class != class),
        };
        Some(())
    }
}

impl Analysis for Propagation<'_> {
    type Fact = Vec<SetId>;
    const DIRECTION: Direction = Direction::Forward;

    fn initial(&self, _: &Body) -> Vec<SetId> {
        vec![SetId::EMPTY; self.width]
    }

    fn boundary(&self, body: &Body) -> Vec<SetId> {
        let mut fact = self.initial(body);
        for (reg, ty) in parameter_types(self.sets.program, body) {
            let position = body.params().iter().position(|&it| it == reg);
            if let Some((slot, position)) = self.slot(reg).zip(position) {
                fact[slot] = self.bounded(self.surroundings.parameter(body, position), ty);
            }
        }
        fact
    }

    fn join(&self, fact: &mut Vec<SetId>, other: &Vec<SetId>) -> bool {
        let mut grew = false;
        for (held, &more) in fact.iter_mut().zip(other).filter(|(held, more)| **held != **more) {
            let union = self.sets.union(*held, more);
            grew |= std::mem::replace(held, union) != union;
        }
        grew
    }

    fn quad(&self, fact: &mut Vec<SetId>, body: &Body, quad: QuadId) {
        let slot = body[quad].result.and_then(|result| self.slot(result));
        if let Some(slot) = slot.filter(|_| !matches!(body[quad].op, Op::Phi { .. })) {
            fact[slot] = self.result(fact, body, quad);
        }
    }

    fn edge(&self, fact: &mut Vec<SetId>, body: &Body, edge: Edge) {
        self.learn(fact, body, edge);
        let input = |&phi: &QuadId| {
            let Op::Phi { inputs } = &body[phi].op else { return None };
            let slot = self.slot(body[phi].result?)?;
            Some((slot, self.get(fact, inputs.iter().find(|it| it.0 == edge.from)?.1)))
        };
        let inputs: Vec<_> = body.phis(edge.to).iter().filter_map(input).collect();
        inputs.into_iter().for_each(|(slot, held)| fact[slot] = held);
    }
}

/// Numbers the `wanted` registers and all those that their classes depend on.
fn follow(body: &Body, mut wanted: Vec<Reg>) -> (Vec<Option<u32>>, usize) {
    let mut sources = Vec::new();
    for quad in body.quads().map(|quad| &body[quad]) {
        let Some(result) = quad.result.filter(|&it| body.kind(it) == Kind::Ref) else { continue };
        match &quad.op {
            Op::Move { .. } | Op::Phi { .. } | Op::Cast { .. } | Op::ArrayLoad { .. } => {
                quad.op.for_each_use(|source| sources.push((result, source)));
            }
            _ => {}
        }
    }
    sources.sort_unstable();
    let (mut slots, mut width) = (vec![None; body.reg_bound()], 0);
    while let Some(reg) = wanted.pop() {
        if body.kind(reg) == Kind::Ref && slots[reg.index()].is_none() {
            slots[reg.index()] = Some(width as u32);
            width += 1;
            let own = &sources[sources.partition_point(|it| it.0 < reg)..];
            wanted.extend(own.iter().take_while(|it| it.0 == reg).map(|it| it.1));
        }
    }
    if width * body.block_bound() > MOST_CELLS {
        (vec![None; slots.len()], 0)
    } else {
        (slots, width)
    }
}

/// The quad that gave `flag` its value at the end of `block`, if that is near and none of its
/// operands has changed since.
fn type_test(body: &Body, block: BlockId, flag: Reg) -> Option<QuadId> {
    let only_source = |&block: &BlockId| match *body.cfg().predecessors(block) {
        [source] if body[source].next == Some(block) => Some(source),
        _ => None,
    };
    let blocks = std::iter::successors(Some(block), only_source).take(TEST_DISTANCE);
    let before = blocks.flat_map(|it| body[it].quads.iter().rev()).take(TEST_DISTANCE);
    let mut assigned = Vec::new();
    for &quad in before {
        if body[quad].result == Some(flag) {
            let mut is_intact = true;
            body[quad].op.for_each_use(|reg| is_intact &= !assigned.contains(&reg));
            return is_intact.then_some(quad);
        }
        assigned.extend(body[quad].result);
    }
    None
}
