//! Inlines the `jsr` subroutines that compilers before Java 6 made of `finally` blocks.
//!
//! Each call gets its own copy of what the subroutine reaches. Code that a caller reaches too stays
//! the caller's: that is how a `break` or an exception leaves a subroutine without a `ret`.

use fixedbitset::FixedBitSet;
use quadra_ir::Kind;

use super::instruction::{Bytecode, Instruction, Position, Protected};
use crate::error::{Parsed, malformed};
use crate::limits::{self, Budget};

/// Rewrites a method to have no `jsr` or `ret`.
pub(crate) fn inline_subroutines(code: &mut Bytecode, budget: &mut Budget) -> Parsed<()> {
    if !code.has_subroutines {
        return Ok(());
    }
    let mut inliner = Inliner { code, budget, activations: Vec::new(), size: 0 };
    inliner.activate(0, None)?;
    let mut inlined = Bytecode::default();
    // Copying an activation discovers those that it calls.
    let mut next = 0;
    while next < inliner.activations.len() {
        inliner.copy(next, &mut inlined)?;
        next += 1;
    }
    *code = without_nops(inlined);
    Ok(())
}

fn without_nops(padded: Bytecode) -> Bytecode {
    let mut code =
        Bytecode { switches: padded.switches, protected: padded.protected, ..Bytecode::default() };
    let mut moved_to = Vec::with_capacity(padded.instructions.len() + 1);
    for (instruction, offset) in padded.instructions.into_iter().zip(padded.offsets) {
        moved_to.push(code.end());
        if instruction != Instruction::Nop {
            code.push(instruction, offset);
        }
    }
    moved_to.push(code.end());
    let follow = |position: &mut Position| *position = moved_to[*position as usize];
    (0..code.instructions.len()).for_each(|position| code.for_each_target_mut(position, follow));
    code.protected
        .iter_mut()
        .flat_map(|row| [&mut row.start, &mut row.end, &mut row.handler])
        .for_each(follow);
    code
}

/// The method itself, or one call of a subroutine.
struct Activation {
    call: Option<Call>,
    /// The original positions that it has a copy of, ascending, each with the position of that
    /// copy.
    copies: Vec<(Position, Position)>,
    end: Position,
}

#[derive(Clone, Copy)]
struct Call {
    caller: usize,
    jsr: Position,
    subroutine: Position,
}

struct Inliner<'a> {
    code: &'a Bytecode,
    budget: &'a mut Budget,
    activations: Vec<Activation>,
    size: Position,
}

impl Inliner<'_> {
    /// Adds an activation that starts at `entry`, and reserves the positions of its copy.
    fn activate(&mut self, entry: Position, call: Option<Call>) -> Parsed<usize> {
        let code = self.code;
        let mut owned = FixedBitSet::with_capacity(code.instructions.len());
        let mut pending = vec![entry];
        let callers = call.map_or(0, |call| self.chain(call.caller).count());
        self.budget.charge(code.instructions.len() / 256)?;
        while let Some(position) = pending.pop() {
            let Some(&instruction) = code.instructions.get(position as usize) else { continue };
            if owned[position as usize]
                || call.is_some_and(|call| self.find(call.caller, position).is_some())
            {
                continue;
            }
            owned.insert(position as usize);
            self.budget.charge(1 + callers + code.protected.len() / 16)?;
            pending.extend(instruction.falls_through().then_some(position + 1));
            code.for_each_target(instruction, |target| pending.push(target));
            pending.extend(
                code.protected
                    .iter()
                    .filter(|row| (row.start..row.end).contains(&position))
                    .map(|row| row.handler),
            );
        }
        let mut copies = Vec::new();
        for position in owned.ones() {
            copies.push((position as Position, self.size));
            // Each gets a second place, for a push before a jump or a jump to a successor that is a
            // caller's.
            self.size += 2;
        }
        if self.size as usize / 2 > limits::INSTRUCTIONS {
            return Err(malformed!(
                "inlining the method's subroutines goes past the limit of {} instructions",
                limits::INSTRUCTIONS
            ));
        }
        self.activations.push(Activation { call, copies, end: self.size });
        Ok(self.activations.len() - 1)
    }

    fn copy(&mut self, activation: usize, inlined: &mut Bytecode) -> Parsed<()> {
        for index in 0..self.activations[activation].copies.len() {
            let (position, _) = self.activations[activation].copies[index];
            let offset = self.code.offsets[position as usize];
            let pair = self
                .copy_instruction(activation, position, inlined)
                .map_err(|error| error.at_offset(offset))?;
            pair.into_iter().for_each(|instruction| inlined.push(instruction, offset));
        }
        let Activation { copies, end, .. } = &self.activations[activation];
        let first_from = |position| {
            copies.get(copies.partition_point(|copy| copy.0 < position)).map_or(*end, |copy| copy.1)
        };
        self.budget.charge(self.code.protected.len())?;
        for row in &self.code.protected {
            let (start, end) = (first_from(row.start), first_from(row.end));
            if start < end {
                inlined.protected.push(Protected {
                    start,
                    end,
                    handler: self.place(activation, row.handler)?,
                    class: row.class,
                });
            }
        }
        Ok(())
    }

    fn copy_instruction(
        &mut self,
        activation: usize,
        position: Position,
        inlined: &mut Bytecode,
    ) -> Parsed<[Instruction; 2]> {
        let original = self.code.instructions[position as usize];
        let copy = match original {
            Instruction::Jsr(subroutine) => {
                return self.call(Call { caller: activation, jsr: position, subroutine });
            }
            Instruction::Ret(slot) => Instruction::Goto(self.return_place(activation, slot)?),
            Instruction::Goto(target) => Instruction::Goto(self.place(activation, target)?),
            Instruction::If { cond, kind, with_zero, target } => {
                Instruction::If { cond, kind, with_zero, target: self.place(activation, target)? }
            }
            Instruction::Switch(index) => {
                let mut switch = self.code.switches[index as usize].clone();
                self.budget.charge(switch.cases.len())?;
                for target in
                    switch.cases.iter_mut().map(|case| &mut case.1).chain([&mut switch.default])
                {
                    *target = self.place(activation, *target)?;
                }
                inlined.switches.push(switch);
                Instruction::Switch(inlined.switches.len() as u32 - 1)
            }
            other => other,
        };
        if !copy.falls_through() {
            return Ok([copy, Instruction::Nop]);
        }
        let next = self.place(activation, position + 1)?;
        Ok([
            copy,
            if next == inlined.end() + 2 { Instruction::Nop } else { Instruction::Goto(next) },
        ])
    }

    /// A subroutine starts by storing or dropping its return address, so as a rule neither that nor
    /// the push is needed.
    fn call(&mut self, call: Call) -> Parsed<[Instruction; 2]> {
        if self
            .chain(call.caller)
            .any(|outer| outer.call.is_some_and(|outer| outer.subroutine == call.subroutine))
        {
            return Err(malformed!("the subroutine calls itself"));
        }
        let (push, entry) = match self.code.instructions[call.subroutine as usize] {
            Instruction::Store(Kind::Ref, _) | Instruction::Pop { words: 1 } => {
                (Instruction::Nop, call.subroutine + 1)
            }
            _ => (Instruction::PushNull, call.subroutine),
        };
        let callee = self.activate(entry, Some(call))?;
        Ok([push, Instruction::Goto(self.place(callee, entry)?)])
    }

    /// A `ret` ends the innermost subroutine, unless it names the slot where an outer one keeps its
    /// address.
    fn return_place(&self, activation: usize, slot: u16) -> Parsed<Position> {
        let mut calls = self.chain(activation).filter_map(|activation| activation.call);
        let keeps_address = |call: &Call| {
            self.code.instructions[call.subroutine as usize] == Instruction::Store(Kind::Ref, slot)
        };
        let call = calls.find(keeps_address).or(self.activations[activation].call);
        let call = call.ok_or_else(|| malformed!("`ret` is outside any subroutine"))?;
        self.place(call.caller, call.jsr + 1)
    }

    /// The copy of an original position that `activation` uses.
    fn place(&self, activation: usize, position: Position) -> Parsed<Position> {
        self.find(activation, position)
            .ok_or_else(|| malformed!("execution runs off the end of the code"))
    }

    fn find(&self, activation: usize, position: Position) -> Option<Position> {
        self.chain(activation).find_map(|it| {
            it.copies.binary_search_by_key(&position, |copy| copy.0).ok().map(|at| it.copies[at].1)
        })
    }

    /// An activation and its callers, innermost first.
    fn chain(&self, activation: usize) -> impl Iterator<Item = &Activation> {
        std::iter::successors(Some(&self.activations[activation]), |inner| {
            inner.call.map(|call| &self.activations[call.caller])
        })
    }
}
