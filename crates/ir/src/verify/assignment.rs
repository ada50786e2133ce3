//! The rule that a register is assigned before each use, and in SSA form only once.
//!
//! It searches backwards from the uses, 64 registers at a time, and only through the blocks where
//! they are live. So time and memory follow the live ranges, not blocks times registers.

use std::mem::{replace, take};

use cranelift_entity::EntityRef;

use super::{Checked, Culprit, Fault};
use crate::{BlockId, Body, Form, Op, QuadId, Reg};

const GROUP: usize = u64::BITS as usize;

/// What a block does with a register that is not local to it.
#[derive(Clone, Copy)]
struct Event {
    reg: Reg,
    block: BlockId,
    role: Role,
}

#[derive(Clone, Copy)]
enum Role {
    /// The quad reads what the register held on entry to the block.
    Read(QuadId),
    /// A phi quad of the block reads what it held at the end of this predecessor.
    Input(QuadId, BlockId),
    /// The block assigns it before its last quad can throw.
    Assigned,
    /// The last quad assigns it unless that throws.
    AssignedUnlessThrown,
}

pub(super) fn check(body: &Body) -> Checked {
    if body.form() == Form::Ssa {
        check_single_definitions(body)?;
    }
    let mut events = events(body);
    events.sort_by_key(|event| event.reg.index() / GROUP);
    let mut search =
        Search { body, masks: vec![Masks::default(); body.block_bound()], touched: Vec::new() };
    for group in events.chunk_by(|a, b| a.reg.index() / GROUP == b.reg.index() / GROUP) {
        if search.reaches_entry(group, group) {
            // Search again for each use alone, to find the one to blame.
            for event in group {
                if let Role::Read(quad) | Role::Input(quad, _) = event.role
                    && search.reaches_entry(group, &[*event])
                {
                    let fault = Culprit::Quad(quad).fault("is not assigned on every path to here");
                    return Err(Fault { reg: Some(event.reg), ..fault });
                }
            }
        }
    }
    Ok(())
}

fn check_single_definitions(body: &Body) -> Checked {
    let mut is_defined = vec![false; body.reg_bound()];
    body.params().iter().for_each(|reg| is_defined[reg.index()] = true);
    for id in body.quads() {
        if let Some(reg) = body[id].result.filter(|reg| replace(&mut is_defined[reg.index()], true))
        {
            return Err(Fault { reg: Some(reg), ..Culprit::Quad(id).fault("is defined twice") });
        }
    }
    Ok(())
}

fn events(body: &Body) -> Vec<Event> {
    let mut is_param = vec![false; body.reg_bound()];
    body.params().iter().for_each(|reg| is_param[reg.index()] = true);
    let mut assigned_in = vec![None; body.reg_bound()];
    let mut is_needed = vec![false; body.reg_bound()];
    let mut events = Vec::new();
    for &block in body.cfg().reverse_postorder() {
        for &id in &body[block].quads {
            let quad = &body[id];
            let mut need = |reg: Reg, role| {
                if !is_param[reg.index()] {
                    is_needed[reg.index()] = true;
                    events.push(Event { reg, block, role });
                }
            };
            match &quad.op {
                Op::Phi { inputs } => inputs
                    .iter()
                    .filter_map(|&(from, input)| Some((from, input.reg()?)))
                    .for_each(|(from, reg)| need(reg, Role::Input(id, from))),
                op => op.for_each_use(|reg| {
                    if assigned_in[reg.index()] != Some(block) {
                        need(reg, Role::Read(id));
                    }
                }),
            }
            if let Some(reg) = quad.result {
                assigned_in[reg.index()] = Some(block);
                let is_sure = quad.handlers.is_empty();
                let role = if is_sure { Role::Assigned } else { Role::AssignedUnlessThrown };
                events.push(Event { reg, block, role });
            }
        }
    }
    events.retain(|event| is_needed[event.reg.index()]);
    events
}

/// One bit for each register of a group.
#[derive(Clone, Copy, Default)]
struct Masks {
    assigned: u64,
    assigned_unless_thrown: u64,
    live: u64,
    /// Live, and not yet passed on to the predecessors.
    fresh: u64,
}

struct Search<'b> {
    body: &'b Body,
    masks: Vec<Masks>,
    touched: Vec<BlockId>,
}

impl Search<'_> {
    /// Whether some path leads from the entry to one of `uses` past no assignment in `group`.
    fn reaches_entry(&mut self, group: &[Event], uses: &[Event]) -> bool {
        let bit = |event: &Event| 1 << (event.reg.index() % GROUP);
        for event in group {
            let masks = &mut self.masks[event.block.index()];
            match event.role {
                Role::Assigned => masks.assigned |= bit(event),
                Role::AssignedUnlessThrown => masks.assigned_unless_thrown |= bit(event),
                Role::Read(_) | Role::Input(..) => {}
            }
        }
        for event in uses {
            match event.role {
                Role::Read(_) => self.mark_live(event.block, bit(event)),
                Role::Input(_, from) => self.cross_edge(from, event.block, bit(event)),
                Role::Assigned | Role::AssignedUnlessThrown => {}
            }
        }
        // `touched` is also the queue of blocks with fresh bits.
        let mut next = 0;
        while let Some(&block) = self.touched.get(next) {
            next += 1;
            let fresh = take(&mut self.masks[block.index()].fresh);
            for &from in self.body.cfg().predecessors(block) {
                self.cross_edge(from, block, fresh);
            }
        }
        let reaches = self.masks[self.body.entry().index()].live != 0;
        for block in self.touched.drain(..).chain(group.iter().map(|event| event.block)) {
            self.masks[block.index()] = Masks::default();
        }
        reaches
    }

    fn cross_edge(&mut self, from: BlockId, to: BlockId, bits: u64) {
        let Masks { mut assigned, assigned_unless_thrown, .. } = self.masks[from.index()];
        let is_thrown_to = |last: QuadId| self.body[last].handlers.iter().any(|it| it.target == to);
        if bits & assigned_unless_thrown != 0
            && !self.body.last_quad(from).is_some_and(is_thrown_to)
        {
            assigned |= assigned_unless_thrown;
        }
        self.mark_live(from, bits & !assigned);
    }

    fn mark_live(&mut self, block: BlockId, bits: u64) {
        let masks = &mut self.masks[block.index()];
        let new = bits & !masks.live;
        if new != 0 && masks.fresh == 0 {
            self.touched.push(block);
        }
        masks.live |= new;
        masks.fresh |= new;
    }
}
