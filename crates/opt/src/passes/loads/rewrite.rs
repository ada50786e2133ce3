//! Replaces loads by their values. A cell with several values becomes a variable, which
//! [`ssa::repair`] then gives its phi quads.

use quadra_ir::{BlockId, Body, Kind, Op, Operand, Quad, QuadId, Reg};
use rustc_hash::{FxHashMap, FxHashSet};

use super::events::{Events, Load, Location};
use super::search::{Reload, Source, Sources};
use crate::edit::{Edits, split_fall};
use crate::ssa;

#[derive(Default)]
pub(super) struct Rewrite {
    pub(super) edits: Edits,
    variables: Vec<Variable>,
    /// The loads of a cell that has one name throughout share a variable.
    by_location: FxHashMap<Location, usize>,
}

#[derive(Default)]
struct Variable {
    loads: Vec<(QuadId, BlockId, Reg)>,
    sources: Vec<Source>,
    /// Each with the load that it copies.
    reloads: Vec<(Reload, QuadId)>,
}

impl Rewrite {
    pub(super) fn replace(&mut self, events: &Events<'_>, load: Load, sources: Sources) {
        let (body, quad) = (events.body, load.event.quad);
        let Some(result) = body[quad].result else { return };
        let values = sources.known.iter().map(|source| self.edits.resolve(source.value));
        let mut others = values.filter(|&value| value != result.into());
        let only = others.next().filter(|&first| others.all(|value| value == first));
        if let Some(value) = only.filter(|_| sources.reloads.is_empty()) {
            return self.edits.replace(body, quad, value);
        }
        let mut index = self.variables.len();
        if !sources.is_renamed {
            let location = load.location.map(|it| events.name(&self.edits, it));
            index = *self.by_location.entry(location).or_insert(index);
        }
        self.variables.resize_with(self.variables.len().max(index + 1), Variable::default);
        let variable = &mut self.variables[index];
        variable.loads.push((quad, load.event.block, result));
        variable.sources.extend(sources.known);
        variable.reloads.extend(sources.reloads.into_iter().map(|reload| (reload, quad)));
        self.edits.remove(body, quad);
    }

    /// Whether a value that becomes a variable may be another load's object or array.
    pub(super) fn replaces_an_address(&self, body: &Body) -> bool {
        self.variables.iter().any(|it| body.kind(it.loads[0].2) == Kind::Ref)
    }

    pub(super) fn apply(self, body: &mut Body) -> bool {
        let mut additions = Additions::default();
        let copies: Vec<_> =
            self.variables.iter().flat_map(|it| it.add_quads(body, &mut additions)).collect();
        additions.place(body);
        let changed = self.edits.apply(body);
        if !copies.is_empty() {
            ssa::repair(body);
            let mut folds = Edits::default();
            for copy in copies {
                if let Op::Move { value } = body[copy].op
                    && Some(folds.resolve(value)) != body[copy].result.map(Operand::from)
                {
                    folds.replace(body, copy, value);
                }
            }
            folds.apply(body);
        }
        changed
    }
}

impl Variable {
    /// Returns the moves that stand in for the loads.
    fn add_quads(&self, body: &mut Body, additions: &mut Additions) -> Vec<QuadId> {
        let first = self.loads[0].2;
        let variable = body.add_reg(body.kind(first), body.reg_name(first));
        let mut add_move = |result, value, beside: QuadId| {
            body.add_quad(Quad::new(Some(result), Op::Move { value }, body[beside].origin))
        };
        let mut copies = Vec::new();
        // After one of its own loads, the variable already holds the value.
        let mut done: FxHashSet<_> = self.loads.iter().map(|load| load.0).collect();
        for &(quad, block, result) in &self.loads {
            copies.push(add_move(result, variable.into(), quad));
            additions.before.extend(copies.last().map(|&copy| (block, quad, copy)));
        }
        for source in self.sources.iter().filter(|source| done.insert(source.quad)) {
            additions.after.push((
                source.block,
                source.quad,
                add_move(variable, source.value, source.quad),
            ));
        }
        let mut done = FxHashSet::default();
        for &(Reload { from, to, location }, like) in
            self.reloads.iter().filter(|it| done.insert(it.0))
        {
            let mut op = body[like].op.clone();
            let mut operands = [location.holder, location.index].into_iter();
            op.for_each_operand_mut(|operand| *operand = operands.next().unwrap_or(*operand));
            let reload = body.add_quad(Quad::new(Some(variable), op, body[like].origin));
            additions.on_edges.push((from, to, reload));
        }
        copies
    }
}

/// New quads, each beside a quad of a block or on an edge.
#[derive(Default)]
struct Additions {
    before: Vec<(BlockId, QuadId, QuadId)>,
    after: Vec<(BlockId, QuadId, QuadId)>,
    on_edges: Vec<(BlockId, BlockId, QuadId)>,
}

impl Additions {
    fn place(self, body: &mut Body) {
        let mut holders = FxHashMap::default();
        for (from, to, quad) in self.on_edges {
            let is_open = body.last_quad(from).is_none_or(|last| !body[last].ends_block());
            let holder = *holders
                .entry((from, to))
                .or_insert_with(|| if is_open { from } else { body.split_edge(from, to) });
            body[holder].quads.push(quad);
        }
        let position = |body: &Body, block: BlockId, quad| {
            body[block].quads.iter().position(|&it| it == quad).expect("the quad is in its block")
        };
        for (block, beside, quad) in self.before {
            let position = position(body, block, beside);
            body[block].quads.insert(position, quad);
        }
        for (block, beside, quad) in self.after {
            let (block, position) = match body[beside].ends_block() {
                true => (split_fall(body, block), 0),
                false => (block, position(body, block, beside) + 1),
            };
            body[block].quads.insert(position, quad);
        }
    }
}
