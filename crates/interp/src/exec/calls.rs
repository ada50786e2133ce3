//! Calls and returns. A call copies its first arguments from `a` to `d` into the callee's frame,
//! which starts `z` words up; moves have put any others there. The result goes to slot `y`.

use quadra_ir::{CallKind, MethodId};

use super::Mode::{self, Constant, InSlot};
use super::raw::Cpu;
use super::{Cache, CodeRef, Entry, Frame, Handler, Instr, OrSlow, Slot, Slow, Source, Step};
use super::{handler, specialize};
use crate::heap::ShapeId;
use crate::vm::HIDDEN_FIELD;
use crate::word::{Ref, Storage, Word};

/// In the cache of methods, the shape under which a method selects itself.
pub(crate) const EXACT: ShapeId = ShapeId::MAX;
/// How many arguments a call copies itself.
pub(crate) const COPIED_ARGUMENTS: usize = 4;

macro_rules! for_count {
    ($count:expr => $body:expr) => {
        specialize!(COUNT: usize = $count.min(COPIED_ARGUMENTS), [0, 1, 2, 3, 4] => $body)
    };
}

impl Cpu<'_, '_> {
    #[inline(always)]
    fn call(&mut self, code: CodeRef, count: usize) -> Step {
        let (Instr { a, b, c, d, .. }, distance) = (self.instr(), distance(self.instr()));
        let (caller, start, cost) = (self.frame, code.start(), code.cost);
        let entry = Entry { code, caller, call: self.pc, distance };
        (self.frame, self.pc) = (entry.push(self.vm.cpu.stack_limit).or_slow()?, start);
        self.pass(caller, a, 0, count);
        self.pass(caller, b, 1, count);
        self.pass(caller, c, 2, count);
        self.pass(caller, d, 3, count);
        // That frees its machine register for this handler.
        self.latest = 0;
        self.pay(cost)
    }

    #[inline(always)]
    fn pass(&self, caller: Frame, slot: Slot, index: u32, count: usize) {
        if (index as usize) < count {
            self.frame.set(index, caller.get::<u64>(slot));
        }
    }

    #[inline(always)]
    fn member_code(&self, member: Ref, shape: ShapeId) -> Result<CodeRef, Slow> {
        let method = self.load::<u32>(member.at(HIDDEN_FIELD), Storage::Single).wrapping_sub(1);
        self.vm.codes.targets.code(Cache::selector(method), shape).or_slow()
    }

    /// Ends a call that needed no frame.
    #[inline(always)]
    fn answer(&mut self, value: impl Word) -> Step {
        self.latest = value.to_word();
        self.frame.set(self.instr().y, value);
        self.next()
    }
}

impl Cache {
    /// The code that a cache of methods has for this selector and shape.
    #[inline(always)]
    fn code(&self, selector: u64, shape: ShapeId) -> Option<CodeRef> {
        Some(CodeRef::from_address(self.get(selector, shape)?))
    }
}

pub(crate) fn unlinked(result: Slot, arguments: [Slot; COPIED_ARGUMENTS], distance: u32) -> Instr {
    let [a, b, c, d] = arguments;
    Instr { a, b, c, d, y: result.into(), z: distance, ..Instr::SLOW }
}

/// How many words lie between the slots of a call's frame and the callee's.
#[inline(always)]
pub(crate) fn distance(call: Instr) -> u32 {
    (call.z as Slot).into()
}

/// Notes one more slot in the upper half of `z`.
fn with_extra_slot(call: Instr, slot: u32) -> Instr {
    Instr { z: distance(call) | slot << Slot::BITS, ..call }
}

/// Always calls `code`.
pub(crate) fn link_direct(instr: Instr, code: CodeRef, count: usize, has_receiver: bool) -> Instr {
    let run = for_count!(count => specialize!(HAS_RECEIVER = has_receiver => handler!(|cpu| {
        let Instr { a, x, .. } = cpu.instr();
        if HAS_RECEIVER {
            cpu.object(a)?;
        }
        cpu.call(CodeRef::from_address(x), COUNT)
    })));
    Instr { run, x: code.address(), ..instr }
}

/// Calls what the cache of methods has for `selector` and the receiver. It has nothing for null.
pub(crate) fn link_dispatched(instr: Instr, selector: u64, count: usize) -> Instr {
    let run = for_count!(count => handler!(|cpu| {
        let Instr { a, x, .. } = cpu.instr();
        cpu.call(cpu.vm.codes.targets.code(x, cpu.shape(cpu.get(a))).or_slow()?, COUNT)
    }));
    Instr { run, x: selector, ..instr }
}

/// `invokeBasic`: calls the method that the receiver leads to through the fields at these offsets.
pub(crate) fn link_handle(instr: Instr, form: u32, entry: u32, count: usize) -> Instr {
    let run = for_count!(count => handler!(|cpu| {
        let Instr { a, x, .. } = cpu.instr();
        let form: Ref = cpu.load(cpu.object(a)?.at(x as u32), Storage::Ref);
        let member = cpu.load(form.at((x >> 32) as u32), Storage::Ref);
        cpu.call(cpu.member_code(member, EXACT)?, COUNT)
    }));
    Instr { run, x: u64::from(entry) << 32 | u64::from(form), ..instr }
}

/// `linkToStatic` and its kin: calls the method that the last argument names.
pub(crate) fn link_member(instr: Instr, kind: CallKind, count: usize) -> Instr {
    use CallKind::{Special, Static, Virtual};
    let run = for_count!(count => specialize!(KIND: CallKind = kind, [Static, Special, Virtual] => {
        handler!(|cpu| {
            let Instr { a, z, .. } = cpu.instr();
            let shape = match KIND {
                Static => EXACT,
                Special => cpu.object(a).and(Ok(EXACT))?,
                _ => cpu.shape(cpu.get(a)),
            };
            cpu.call(cpu.member_code(cpu.frame.get(z >> Slot::BITS), shape)?, COUNT)
        })
    }));
    let last = count.saturating_sub(1);
    let copied = [instr.a, instr.b, instr.c, instr.d].get(last).map(|&slot| slot.into());
    with_extra_slot(Instr { run, ..instr }, copied.unwrap_or(distance(instr) + last as u32))
}

/// Calls `method` with `appendix` after the other arguments.
pub(crate) fn link_adapter(instr: Instr, method: MethodId, appendix: Ref, count: usize) -> Instr {
    let run = for_count!(count => handler!(|cpu| {
        let Instr { z, x, .. } = cpu.instr();
        let code = cpu.vm.codes.targets.code(Cache::selector(x as u32), EXACT).or_slow()?;
        cpu.frame.set(z >> Slot::BITS, x >> 32);
        cpu.call(code, COUNT)
    }));
    let x = u64::from(appendix.0) << 32 | u64::from(method.as_u32());
    with_extra_slot(Instr { run, x, ..instr }, distance(instr) + count as u32)
}

/// A call of a native method that is cheaper than a frame, if this is one.
pub(crate) fn link_inline(instr: Instr, class: &str, name: &str) -> Option<Instr> {
    let run: Handler = match (class, name) {
        ("java/lang/Math" | "java/lang/StrictMath", "sqrt") => {
            handler!(|cpu| cpu.answer(cpu.get::<f64>(cpu.instr().a).sqrt()))
        }
        ("java/lang/Float", "floatToRawIntBits" | "intBitsToFloat")
        | ("java/lang/Double", "doubleToRawLongBits" | "longBitsToDouble") => {
            handler!(|cpu| cpu.answer(cpu.get::<u64>(cpu.instr().a)))
        }
        ("java/lang/Object", "getClass") => handler!(|cpu| {
            let object: Ref = cpu.get(cpu.instr().a);
            cpu.answer(cpu.vm.heap.shape(object).mirror.non_null().or_slow()?)
        }),
        ("java/lang/System", "arraycopy") => handler!(|cpu| {
            let Instr { a, b, c, d, z, .. } = cpu.instr();
            let length = cpu.frame.get(z + COPIED_ARGUMENTS as u32);
            let (from, from_index, to, to_index) = (cpu.get(a), cpu.get(b), cpu.get(c), cpu.get(d));
            cpu.vm.try_copy_array(from, from_index, to, to_index, length).or_slow()?;
            cpu.next()
        }),
        _ => return None,
    };
    Some(Instr { run, ..instr })
}

pub(crate) fn return_value(value: Source) -> Instr {
    let (a, x) = value.split();
    let run = specialize!(MODE: Mode = value.mode(), [InSlot, Constant] => handler!(|cpu| {
        let Instr { a, x, .. } = cpu.instr();
        cpu.latest = cpu.operand(MODE, a, x);
        (cpu.frame, cpu.pc) = cpu.frame.finish(Some(cpu.latest));
        Ok(())
    }));
    Instr { a, x, ..Instr::new(run) }
}

pub(crate) fn return_void() -> Instr {
    Instr::new(handler!(|cpu| {
        (cpu.frame, cpu.pc) = cpu.frame.finish(None);
        Ok(())
    }))
}
