//! From quads to instructions. Nothing is linked here: what needs a class starts as an instruction
//! for the slow path, which patches it.

mod checks;
mod instructions;
mod operands;

use std::cell::{Cell, OnceCell, RefCell};
use std::ops::Range;
use std::sync::Arc;

use quadra_ir::{BlockId, Body, EdgeKind, Flags, Form, Quad, QuadId};

use self::operands::assign_slots;
use super::{Code, Content, Lowered, Role, Span, Target};
use crate::error::Cause;
use crate::exec::{Instr, Slot, Source, control, objects};
use crate::observer::Interest;
use crate::vm::{Res, Vm};
use crate::word::Word;

/// The most fuel that a call or a backward jump costs, so that long methods, of which little may
/// run, do not make the clock race.
const MAX_COST: u32 = 32;
/// Leaves room in a slot's 16 bits for a header and 255 arguments.
const MAX_SLOTS: usize = Slot::MAX as usize - 512;

/// Lowers a body. One that `is_counted` also serves the observer and the profile.
pub(crate) fn lower(vm: &mut Vm, body: Arc<Body>, is_counted: bool) -> Res<Code> {
    let interest = if is_counted { vm.interest(&body) } else { Interest::default() };
    let flags = vm.program.method(body.method()).flags;
    let (slots, mut size) = assign_slots(&body);
    let mut reserve = |count| {
        size += count;
        (count > 0).then_some((size - count) as Slot)
    };
    let scratch = reserve(2).unwrap_or_default();
    let lock = reserve(flags.contains(Flags::SYNCHRONIZED).into());
    let context = reserve((is_counted && vm.options.profile_stacks).into());
    let activation = reserve((interest != Interest::default()).into());
    let lowered = Lowered {
        body: body.clone(),
        is_counted,
        interest,
        context,
        activation,
        doubts: vm.doubts(&body),
        quads: body.quads().collect(),
        spans: Vec::new(),
        slots,
        block_starts: block_starts(&body),
        first_instrs: Vec::new(),
        jumps: Vec::new(),
        flow: RefCell::default(),
        liveness: OnceCell::new(),
    };
    let mut lowering = Lowering {
        vm,
        body: &body,
        instrs: Vec::with_capacity(lowered.quads.len() + 1),
        out: lowered,
        positions: 0..0,
        scratch,
        latest: None,
        lock,
        size: size as u32,
        extent: size as u32,
    };
    if size > MAX_SLOTS {
        return lowering.refuse(&format!("it has more than {MAX_SLOTS} registers"));
    }
    lowering.prologue(flags)?;
    lowering.quads()?;
    Ok(lowering.finish(flags))
}

/// A block that is not in the layout starts where control runs off the end.
fn block_starts(body: &Body) -> Vec<u32> {
    let mut starts = vec![body.quad_count() as u32; body.block_bound()];
    let mut position = 0;
    for &block in body.layout() {
        starts[block.as_u32() as usize] = position;
        position += body[block].quads.len() as u32;
    }
    starts
}

struct Lowering<'l, 'p> {
    vm: &'l mut Vm<'p>,
    body: &'l Body,
    out: Lowered,
    instrs: Vec<Instr>,
    /// The quads that are being lowered.
    positions: Range<u32>,
    /// Two slots for constants that must be in one. The first also takes unused results.
    scratch: Slot,
    /// The slot whose word is also the [latest](Source::Latest) result, however control came here.
    latest: Option<Slot>,
    lock: Option<Slot>,
    size: u32,
    extent: u32,
}

impl<'l> Lowering<'l, '_> {
    fn prologue(&mut self, flags: Flags) -> Res<()> {
        if let Some(lock) = self.lock {
            let class = self.vm.program.method_class(self.body.method());
            let object = match flags.is_static() {
                true => Source::Word(self.vm.class_lock(class)?.to_word()),
                false => Source::Slot(0),
            };
            self.emit(Role::Lock, objects::monitor_enter(lock, object));
        }
        if self.out.context.or(self.out.activation).is_some() {
            self.emit(Role::Enter, Instr::SLOW);
        }
        Ok(())
    }

    fn quads(&mut self) -> Res<()> {
        let layout = self.body.layout();
        let falls_astray = |(index, &block): (usize, &BlockId)| {
            self.body[block].next.is_some_and(|next| layout.get(index + 1) != Some(&next))
        };
        if self.body.form() != Form::Canonical || layout.iter().enumerate().any(falls_astray) {
            return self.refuse("it is not in canonical form");
        }
        let count = self.out.quads.len() as u32;
        let (mut first, is_target) = (0, self.jump_targets());
        for (position, is_covered) in (0..).zip(self.covered_checks(&is_target)) {
            self.latest.take_if(|_| is_target[position as usize]);
            self.out.first_instrs.push(self.instrs.len() as u32);
            if !is_covered {
                self.positions = first..position + 1;
                first = position + 1;
                self.probes(self.out.quads[position as usize]);
                self.instruction(self.quad(position))?;
            }
        }
        self.out.first_instrs.push(self.instrs.len() as u32);
        self.positions = count..count;
        self.emit(Role::End, Instr::SLOW);
        Ok(())
    }

    /// For each position, whether control can come to it other than from the quad before.
    fn jump_targets(&self) -> Vec<bool> {
        let mut is_target = vec![false; self.out.quads.len() + 1];
        for &block in self.body.layout() {
            self.body.for_each_edge(block, |edge| {
                is_target[self.out.block_start(edge.to) as usize] |= edge.kind != EdgeKind::Next;
            });
        }
        is_target
    }

    fn probes(&mut self, id: QuadId) {
        let quad = &self.body[id];
        if !self.out.doubts_of(id).is_empty() {
            self.emit(Role::Guard, Instr::SLOW);
        }
        if let Some(context) = self.out.context {
            self.emit(Role::Helper, control::tick(context, quad.origin.frame.as_u32()));
        }
        if self.out.interest.quads {
            self.emit(Role::Probe, Instr::SLOW);
        }
    }

    fn finish(mut self, flags: Flags) -> Code {
        for &(index, target) in &self.out.jumps {
            let distance = self.out.first_instrs[target as usize] as i32 - index as i32;
            let repeated = self.out.spans[index as usize].positions.end.saturating_sub(target);
            let jump = &mut self.instrs[index as usize];
            *jump = control::aim(*jump, distance, repeated.min(MAX_COST));
        }
        Code {
            entries: Cell::new(0),
            extent: self.extent,
            cost: (self.out.quads.len() as u32).clamp(1, MAX_COST),
            instrs: self.instrs.into_iter().map(Cell::new).collect(),
            method: self.body.method(),
            lock: self.lock,
            locks_receiver: self.lock.is_some() && !flags.is_static(),
            content: Content::Quads(Box::new(self.out)),
        }
    }

    fn emit(&mut self, role: Role, instr: Instr) {
        self.instrs.push(instr);
        self.latest.take_if(|_| role != Role::Quads);
        let (positions, target) = (self.positions.clone(), Cell::new(Target::Unlinked));
        self.out.spans.push(Span { positions, role, latest: self.latest, target });
    }

    fn quad(&self, position: u32) -> &'l Quad {
        &self.body[self.out.quads[position as usize]]
    }

    fn require(&mut self, is_well_formed: bool) -> Res<()> {
        if is_well_formed {
            return Ok(());
        }
        let quad = self.out.quads[self.positions.end as usize - 1];
        self.refuse(&format!("the operands of {quad} do not suit it"))
    }

    fn refuse<T>(&mut self, reason: &str) -> Res<T> {
        let method = self.vm.program.show_method(self.body.method());
        Err(self.vm.stop(Cause::IllTyped(format!("{method}: {reason}"))))
    }
}
