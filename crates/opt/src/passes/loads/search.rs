//! The walk back from a load to the quads that know its value.

use std::ops::Range;

use quadra_ir::{BlockId, Const, EntityRef, Op, Operand, QuadId};
use smallvec::SmallVec;

use super::events::{Action, Events, Load, Location};
use super::interference::Interference;
use crate::edit::Edits;

/// A search gives up after this many blocks and events, which keeps the pass linear.
const MOST_STEPS: usize = 1000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Goal {
    /// A value on every path, supposing that no call writes the cell.
    Hoped,
    /// A value on every path.
    Everywhere,
    /// The same, without the loads further round a loop. They may be as redundant as this one, and
    /// would then make a phi quad of one value.
    FromEarlier,
    /// Whatever each path has.
    Somewhere,
}

/// A quad after which the cell holds `value`.
#[derive(Clone, Copy)]
pub(super) struct Source {
    pub(super) quad: QuadId,
    pub(super) block: BlockId,
    pub(super) value: Operand,
}

/// An edge on which to load the cell afresh.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Reload {
    pub(super) from: BlockId,
    pub(super) to: BlockId,
    pub(super) location: Location,
}

/// Where a load's value comes from, on all its paths.
#[derive(Default)]
pub(super) struct Sources {
    pub(super) known: SmallVec<Source, 2>,
    pub(super) reloads: Vec<Reload>,
    /// Whether the cell goes by other names on the way, through phi quads.
    pub(super) is_renamed: bool,
    pub(super) has_later_load: bool,
}

/// The blocks walked. The first node is the part of the load's block before the load; any other is
/// a whole block.
#[derive(Default)]
pub(super) struct Region {
    pub(super) nodes: Vec<Node>,
    /// The nodes before each open node.
    before: Vec<usize>,
    has_later_load: bool,
}

pub(super) struct Node {
    pub(super) block: BlockId,
    /// The cell's name at the end of the node.
    pub(super) location: Location,
    pub(super) outcome: Outcome,
}

pub(super) enum Outcome {
    Found(Source),
    /// The cell may be written, or has no name before here.
    Lost,
    /// It depends on these entries of [`Region::before`].
    Open(Range<usize>),
}

impl Region {
    pub(super) fn is_renamed(&self) -> bool {
        self.nodes.iter().any(|node| node.location != self.nodes[0].location)
    }

    /// For each node, whether some path back from it ends in an outcome that `is_wanted`, without
    /// passing the start of a `barred` block.
    pub(super) fn reaching(
        &self,
        is_wanted: fn(&Outcome) -> bool,
        barred: &[BlockId],
    ) -> Vec<bool> {
        let mut reaches: Vec<_> = self.nodes.iter().map(|it| is_wanted(&it.outcome)).collect();
        let mut grew = true;
        while std::mem::take(&mut grew) {
            for (index, node) in self.nodes.iter().enumerate().rev() {
                if !reaches[index]
                    && self.before(index).iter().any(|&it| reaches[it])
                    && !barred.contains(&node.block)
                {
                    (reaches[index], grew) = (true, true);
                }
            }
        }
        reaches
    }

    /// The nodes that a node depends on.
    pub(super) fn before(&self, node: usize) -> &[usize] {
        match &self.nodes[node].outcome {
            Outcome::Open(range) => &self.before[range.clone()],
            Outcome::Found(_) | Outcome::Lost => &[],
        }
    }

    /// The sources of a region in which nothing is lost.
    pub(super) fn all_sources(&self) -> Sources {
        let found = self.nodes.iter().filter_map(|node| match node.outcome {
            Outcome::Found(source) => Some(source),
            Outcome::Lost | Outcome::Open(_) => None,
        });
        let (is_renamed, has_later_load) = (self.is_renamed(), self.has_later_load);
        Sources { known: found.collect(), reloads: Vec::new(), is_renamed, has_later_load }
    }
}

pub(super) struct Search<'a> {
    events: &'a Events<'a>,
    interference: Interference<'a>,
    region: Region,
    /// For each block, its node in the region, if the node there names the block back.
    nodes: Vec<usize>,
    steps: usize,
}

impl<'a> Search<'a> {
    pub(super) fn new(events: &'a Events<'a>) -> Self {
        let (interference, nodes) = (Interference::new(events), vec![0; events.body.block_bound()]);
        Self { events, interference, region: Region::default(), nodes, steps: 0 }
    }

    /// `None` if the goal is not met.
    pub(super) fn run(&mut self, load: Load, goal: Goal, edits: &Edits) -> Option<&Region> {
        self.region.nodes.clear();
        self.region.before.clear();
        (self.region.has_later_load, self.steps) = (false, 0);
        let location = load.location.map(|it| self.events.name(edits, it));
        self.region.nodes.push(Node { block: load.event.block, location, outcome: Outcome::Lost });
        let mut next = 0;
        while let Some(&Node { block, location, .. }) = self.region.nodes.get(next) {
            let mut span = self.events.span(block);
            if next == 0 {
                span.end = load.position;
            }
            let outcome = self.scan(span, location, load, goal, edits);
            let outcome = match outcome {
                // On the way round a loop the cell had another name. Its source would assign the
                // variable ahead of the load, which still needs the value of the last iteration.
                Some(Outcome::Found(source)) if next > 0 && self.is_ahead_of(load, source) => {
                    Outcome::Lost
                }
                outcome => {
                    outcome.or_else(|| self.open(block, location, edits)).unwrap_or(Outcome::Lost)
                }
            };
            self.steps += 1;
            if matches!(outcome, Outcome::Lost) && goal != Goal::Somewhere
                || self.steps > MOST_STEPS
            {
                return None;
            }
            self.region.nodes[next].outcome = outcome;
            next += 1;
        }
        Some(&self.region)
    }

    fn is_ahead_of(&self, load: Load, source: Source) -> bool {
        let start = self.events.span(load.event.block).start;
        source.block == load.event.block
            && self.events.list[start..load.position].iter().any(|it| it.quad == source.quad)
    }

    /// What the last of these events that matters does to `cell`.
    fn scan(
        &mut self,
        span: Range<usize>,
        cell: Location,
        load: Load,
        goal: Goal,
        edits: &Edits,
    ) -> Option<Outcome> {
        let events = self.events;
        let named = |it: Location| {
            if it.part == cell.part { it.map(|it| events.name(edits, it)) } else { it }
        };
        for position in span.rev() {
            self.steps += 1;
            let event = events.list[position];
            let found = |value| {
                Some(Outcome::Found(Source { quad: event.quad, block: event.block, value }))
            };
            match event.action {
                Action::Load(loaded) if named(loaded) == cell => {
                    let is_later = position > load.position;
                    self.region.has_later_load |= is_later;
                    if !is_later || goal != Goal::FromEarlier {
                        return found(events.body[event.quad].result?.into());
                    }
                }
                Action::Store(stored, value) if named(stored) == cell => {
                    let is_intact = events.survives_store(cell.part, events.name(edits, value));
                    return if is_intact { found(value) } else { Some(Outcome::Lost) };
                }
                Action::Store(stored, _) => {
                    if self.interference.by_store(event.quad, named(stored), load.event.quad, cell)
                    {
                        return Some(Outcome::Lost);
                    }
                }
                Action::Allocate(object) if object == cell.holder => {
                    let kind = events.body.kind(events.body[load.event.quad].result?);
                    return found(Const::zero(kind).into());
                }
                Action::Load(_) | Action::Allocate(_) | Action::Other => {}
            }
            if event.has_hidden_effects
                && goal != Goal::Hoped
                && self.interference.by_code(event, load.event.quad, cell, edits)
            {
                return Some(Outcome::Lost);
            }
        }
        None
    }

    /// Goes on to the predecessors of `block`, if the cell has one name at the end of each.
    fn open(&mut self, block: BlockId, cell: Location, edits: &Edits) -> Option<Outcome> {
        let events = self.events;
        let (body, start) = (events.body, self.region.before.len());
        let phi_of = |value| match events.definitions.place(value) {
            Some((quad, place)) if place == block => match &body[quad].op {
                Op::Phi { inputs } => Some(Some(inputs)),
                _ => None,
            },
            _ => Some(None),
        };
        let phis = [phi_of(cell.holder)?, phi_of(cell.index)?];
        for &from in body.cfg().predecessors(block) {
            // A quad that throws has not done what its event says, and may have done more.
            let last_event = events.list[events.span(from)].last();
            if last_event
                .is_some_and(|it| body[it.quad].handlers.iter().any(|it| it.target == block))
            {
                return None;
            }
            let rename = |inputs: Option<&Vec<(BlockId, Operand)>>, value| {
                let input = inputs.and_then(|it| it.iter().find(|input| input.0 == from));
                input.map_or(value, |input| events.name(edits, input.1))
            };
            let location = Location {
                holder: rename(phis[0], cell.holder),
                index: rename(phis[1], cell.index),
                ..cell
            };
            let node = self.node(from, location)?;
            self.region.before.push(node);
        }
        (block != body.entry()).then_some(Outcome::Open(start..self.region.before.len()))
    }

    /// The node of a block, unless the search has come there under another name.
    fn node(&mut self, block: BlockId, location: Location) -> Option<usize> {
        let (index, nodes) = (&mut self.nodes[block.index()], &mut self.region.nodes);
        if *index == 0 || nodes.get(*index).is_none_or(|node| node.block != block) {
            *index = nodes.len();
            nodes.push(Node { block, location, outcome: Outcome::Lost });
        }
        (nodes[*index].location == location).then_some(*index)
    }
}
