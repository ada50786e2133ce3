//! Where phi quads are needed: in the iterated dominance frontier of a variable's assignments, so far
//! as the variable is live there.

use quadra_ir::{Adjacency, BlockId, Body, EntityRef, Op, QuadId, Reg};

/// The registers with more than one assignment.
pub(super) struct Variables {
    pub(super) is_variable: Vec<bool>,
    /// For each block, the quad before it that assigns a variable unless it throws.
    pub(super) assigned_on_entry: Vec<Option<QuadId>>,
}

#[derive(Clone, Copy)]
enum Event {
    Assigned,
    ReadOnEntry,
    /// By a phi quad of a successor.
    ReadOnExit,
}

/// Marks hold the variable that they were last set for, so they need no clearing.
#[derive(Clone, Copy, Default)]
struct Marks {
    assigns: Option<Reg>,
    is_live: Option<Reg>,
    is_met: Option<Reg>,
}

/// Each block and variable that need a phi quad.
pub(super) fn phi_places(body: &Body, variables: &Variables) -> Vec<(BlockId, Reg)> {
    let cfg = body.cfg();
    let (mut places, mut pending) = (Vec::new(), Vec::new());
    if body.layout().iter().all(|&block| cfg.predecessors(block).len() < 2) {
        return places;
    }
    let events = Adjacency::new(body.reg_bound(), events(body, variables).iter().copied());
    let frontiers = frontiers(body);
    let mut marks = vec![Marks::default(); body.block_bound()];
    for reg in body.regs().filter(|reg| variables.is_variable[reg.index()]) {
        let (events, mark) = (events.of(reg), Some(reg));
        let assigning = events.iter().filter(|it| matches!(it.1, Event::Assigned)).map(|it| it.0);
        assigning.clone().for_each(|block| marks[block.index()].assigns = mark);
        pending.extend(events.iter().filter_map(|&(block, event)| match event {
            Event::ReadOnEntry => Some(block),
            Event::ReadOnExit if marks[block.index()].assigns != mark => Some(block),
            Event::ReadOnExit | Event::Assigned => None,
        }));
        if pending.is_empty() {
            continue;
        }
        while let Some(block) = pending.pop() {
            if marks[block.index()].is_live.replace(reg) != mark {
                let sources = cfg.predecessors(block).iter();
                pending.extend(sources.filter(|source| marks[source.index()].assigns != mark));
            }
        }
        pending.extend(assigning);
        while let Some(block) = pending.pop() {
            for &join in frontiers.of(block) {
                let marks = &mut marks[join.index()];
                if marks.is_live == mark && marks.is_met.replace(reg) != mark {
                    places.push((join, reg));
                    pending.push(join);
                }
            }
        }
    }
    places
}

fn events(body: &Body, variables: &Variables) -> Vec<(Reg, (BlockId, Event))> {
    let is_variable = |reg: &Reg| variables.is_variable[reg.index()];
    let mut events = Vec::new();
    let mut assigned_in = vec![None; body.reg_bound()];
    for &block in body.layout() {
        let early = variables.assigned_on_entry[block.index()].and_then(|it| body[it].result);
        if let Some(reg) = early {
            assigned_in[reg.index()] = Some(block);
            events.push((reg, (block, Event::Assigned)));
        }
        for quad in body[block].quads.iter().map(|&id| &body[id]) {
            if let Op::Phi { inputs } = &quad.op {
                events.extend(inputs.iter().filter_map(|&(from, input)| {
                    Some((input.reg().filter(is_variable)?, (from, Event::ReadOnExit)))
                }));
            } else {
                quad.op.for_each_use(|reg| {
                    if is_variable(&reg) && assigned_in[reg.index()] != Some(block) {
                        events.push((reg, (block, Event::ReadOnEntry)));
                    }
                });
            }
            if let Some(reg) =
                quad.result.filter(|reg| is_variable(reg) && quad.handlers.is_empty())
                && assigned_in[reg.index()].replace(block) != Some(block)
            {
                events.push((reg, (block, Event::Assigned)));
            }
        }
    }
    events
}

fn frontiers(body: &Body) -> Adjacency {
    let (cfg, dominators) = (body.cfg(), body.dominators());
    let mut pairs = Vec::new();
    let mut latest = vec![None; body.block_bound()];
    for &join in body.layout().iter().filter(|&&block| cfg.predecessors(block).len() > 1) {
        for &source in cfg.predecessors(join) {
            let above = std::iter::successors(Some(source), |&block| dominators.parent(block));
            let is_new = |block: &BlockId| {
                Some(*block) != dominators.parent(join)
                    && latest[block.index()].replace(join) != Some(join)
            };
            pairs.extend(above.take_while(is_new).map(|block| (block, join)));
        }
    }
    Adjacency::new(body.block_bound(), pairs.iter().copied())
}
