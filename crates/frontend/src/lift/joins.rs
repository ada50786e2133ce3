//! Carries the operand stack from block to block.
//!
//! A value that all paths agree on stays as it is. Where they differ, each path is made to leave
//! its value in one register: the variable that the block goes on to store it in, or else a
//! register that one path already has it in.

use std::ops::Range;

use quadra_ir::{Op, Operand, Reg};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Lifter, label_of, register_of};
use crate::bytecode::{Instruction, Node};
use crate::draft::{Label, Role};
use crate::error::{Malformed, Parsed, malformed};

/// What is known of the operand stack at the start of a block.
#[derive(Default)]
pub(super) enum Entrance {
    #[default]
    Unreached,
    /// The stack is empty, as it nearly always is.
    Empty,
    /// The block is not lifted yet, and these edges lead to it.
    Waiting(Vec<Arrival>),
    /// The block is lifted, and expects these operands.
    Fixed(Vec<Operand>),
}

/// An edge with a stack that is not empty.
pub(super) struct Arrival {
    from: Label,
    /// Whether it is a jump of the piece's last quad.
    is_taken: bool,
    stack: Vec<Operand>,
    /// The quads that lead straight to this edge, and to no other.
    straight: Range<u32>,
}

impl Lifter<'_> {
    /// Ends a block, and hands its stack to its successors.
    pub(super) fn leave_block(&mut self, block: Node) -> Parsed<()> {
        let successors = self.flow.successors(block);
        match self.code.instructions[self.block_end as usize - 1] {
            Instruction::If { .. } => {
                let from = self.leave(successors.last().copied(), true)?;
                self.arrive(successors[0], from, true)
            }
            Instruction::Switch(_) => {
                let from = self.leave(None, true)?;
                let mut targets = successors.to_vec();
                targets.sort_unstable();
                targets.dedup();
                targets.into_iter().try_for_each(|target| self.arrive(target, from, true))
            }
            _ => self.leave(successors.first().copied(), false).map(drop),
        }
    }

    /// Closes the open piece, which goes on to `next`, and may jump elsewhere if it `branches`.
    pub(super) fn leave(&mut self, next: Option<Node>, branches: bool) -> Parsed<Label> {
        let from = self.draft.close(next.map(label_of));
        if branches {
            self.straight_from = self.draft.length();
        }
        next.map_or(Ok(()), |next| self.arrive(next, from, false)).map(|()| from)
    }

    fn arrive(&mut self, block: Node, from: Label, is_taken: bool) -> Parsed<()> {
        let entrance = &mut self.entrances[block as usize];
        if self.stack.is_empty() {
            let previous = std::mem::replace(entrance, Entrance::Empty);
            return if matches!(previous, Entrance::Unreached | Entrance::Empty) {
                Ok(())
            } else {
                Err(mismatch())
            };
        }
        self.budget.charge(self.stack.len())?;
        let arrival = Arrival {
            from,
            is_taken,
            stack: self.stack.clone(),
            straight: self.straight_from..self.draft.length(),
        };
        match entrance {
            Entrance::Unreached => *entrance = Entrance::Waiting(vec![arrival]),
            Entrance::Empty => return Err(mismatch()),
            Entrance::Waiting(arrivals) => arrivals.push(arrival),
            Entrance::Fixed(expected) => {
                let expected = expected.clone();
                self.transfer(&arrival, block, &expected)?;
                self.straight_from = self.draft.length();
            }
        }
        Ok(())
    }

    /// Sets up the stack for the start of `block`.
    pub(super) fn enter(&mut self, block: Node) -> Parsed<()> {
        self.stack.clear();
        self.straight_from = self.draft.length();
        let Entrance::Waiting(arrivals) = &mut self.entrances[block as usize] else {
            return Ok(());
        };
        let mut arrivals = std::mem::take(arrivals);
        for value in arrivals.iter_mut().flat_map(|arrival| &mut arrival.stack) {
            *value = value.reg().map_or(*value, |reg| self.draft.current(reg).into());
        }
        let is_loop_head = self.flow.blocks[block as usize].is_loop_head;
        if let ([only], false) = (&mut arrivals[..], is_loop_head) {
            self.stack.extend(&only.stack);
            if only.straight.end == self.straight_from {
                self.straight_from = only.straight.start;
            }
            return Ok(());
        }
        let expected = self.common_stack(&arrivals, is_loop_head)?;
        arrivals.iter().try_for_each(|arrival| self.transfer(arrival, block, &expected))?;
        self.stack.extend(&expected);
        self.entrances[block as usize] = Entrance::Fixed(expected);
        self.straight_from = self.draft.length();
        Ok(())
    }

    fn common_stack(&mut self, arrivals: &[Arrival], is_loop_head: bool) -> Parsed<Vec<Operand>> {
        let first = &arrivals[0].stack;
        if arrivals.iter().any(|arrival| arrival.stack.len() != first.len()) {
            return Err(mismatch());
        }
        // For each register, the one depth at which it occurs, or `None` if there are several.
        let mut depths: FxHashMap<Reg, Option<usize>> = FxHashMap::default();
        for (depth, value) in arrivals.iter().flat_map(|arrival| arrival.stack.iter().enumerate()) {
            if let Some(reg) = value.reg() {
                depths.entry(reg).or_insert(Some(depth)).take_if(|known| *known != depth);
            }
        }
        let mut common = first.clone();
        for (depth, value) in common.iter_mut().enumerate() {
            let values = || arrivals.iter().map(|arrival| arrival.stack[depth]);
            if !is_loop_head && values().all(|other| other == *value) {
                continue;
            }
            let kind = self.draft.kind(*value);
            let is_free = |reg: &Reg| depths.get(reg).is_none_or(|&only| only == Some(depth));
            let stored = match self.code.instructions[self.position as usize] {
                Instruction::Store(stored, _)
                    if stored == kind && depth + 1 == first.len() && !is_loop_head =>
                {
                    Some(register_of(self.variables.at[self.position as usize])).filter(is_free)
                }
                _ => None,
            };
            let target = stored.unwrap_or_else(|| {
                // A register that is already merged cannot be renamed, so it is the one to keep.
                let temporaries = values()
                    .filter_map(Operand::reg)
                    .filter(|reg| is_free(reg) && self.draft.role(*reg) != Role::Variable);
                let kept = temporaries.min_by_key(|&reg| self.draft.role(reg) != Role::Merged);
                kept.inspect(|&reg| self.draft.set_role(reg, Role::Merged))
                    .unwrap_or_else(|| self.draft.merged(kind))
            });
            *value = target.into();
        }
        Ok(common)
    }

    /// Makes the values of one edge arrive in the operands that `block` expects.
    fn transfer(&mut self, arrival: &Arrival, block: Node, expected: &[Operand]) -> Parsed<()> {
        let kinds = |stack: &[Operand]| {
            stack.iter().map(|&value| self.draft.kind(value)).collect::<SmallVec<_, 16>>()
        };
        if kinds(&arrival.stack) != kinds(expected) {
            return Err(mismatch());
        }
        let mut moves: SmallVec<(Reg, Operand), 2> = SmallVec::new();
        for (&value, &target) in
            arrival.stack.iter().zip(expected).filter(|(value, target)| value != target)
        {
            let target = target.reg().ok_or_else(mismatch)?;
            self.budget.charge(expected.len())?;
            let is_alone = arrival
                .stack
                .iter()
                .filter(|&&other| other == value || other == target.into())
                .count()
                == 1;
            match value.reg() {
                Some(result)
                    if is_alone && self.can_rename(result, target, arrival.straight.clone())? =>
                {
                    self.draft.set_role(result, Role::Renamed(target));
                }
                _ => moves.push((target, value)),
            }
        }
        if moves.is_empty() {
            return Ok(());
        }
        let jumps = self.draft.open_on_edge(arrival.from, label_of(block), arrival.is_taken);
        self.budget.charge(jumps)?;
        // The moves happen at once, and round a loop one's source may be another's target.
        for index in 0..moves.len() {
            let value = moves[index].1;
            if moves[..index].iter().any(|&(earlier, _)| value == earlier.into()) {
                moves[index].1 = self.draft.define(self.draft.kind(value), Op::Move { value });
            }
        }
        moves.into_iter().for_each(|(target, value)| self.draft.assign(target, Op::Move { value }));
        self.draft.close(Some(label_of(block)));
        Ok(())
    }
}

#[cold]
fn mismatch() -> Malformed {
    malformed!("paths meet with operand stacks of different depths or kinds")
}
