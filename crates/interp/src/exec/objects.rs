//! Fields, arrays, allocation, type tests and monitors. A result goes to `a`; the object is `b`.

use super::Mode::{self, Constant, InSlot, Latest};
use super::raw::Cpu;
use super::{Cache, Instr, OrSlow, Slot, Slow, Source, handler, specialize};
use crate::heap::{LENGTH, ShapeId, array_size, element_address};
use crate::word::Ref;
use crate::word::Storage::{self, Boolean, Byte, Char, Double, Short, Single};

macro_rules! for_storage {
    ($storage:expr => $body:expr) => {
        specialize!(
            STORAGE: Storage = if $storage == Storage::Ref { Single } else { $storage },
            [Boolean, Byte, Char, Short, Single, Double] => $body
        )
    };
}

/// Specializes for where an [unlinked] instruction has its value.
macro_rules! for_unlinked_value {
    ($instr:expr => $body:expr) => {
        specialize!(MODE: Mode = MODES[usize::from($instr.d)], [InSlot, Constant] => $body)
    };
}

/// Specializes for where an instruction that is [to inspect](inspecting) an object has that.
macro_rules! for_inspected_object {
    ($instr:expr => $body:expr) => {
        specialize!(MODE: Mode = MODES[usize::from($instr.d)], [InSlot, Latest] => $body)
    };
}

/// By the number that an unlinked instruction keeps in `d`.
const MODES: [Mode; 3] = [InSlot, Constant, Latest];

impl Cpu<'_, '_> {
    /// The object `b`, which may be null.
    #[inline(always)]
    fn subject(&self, mode: Mode) -> Ref {
        self.operand(mode, self.instr().b, 0)
    }

    /// The reference in `slot`, unless it is null.
    #[inline(always)]
    pub(super) fn object(&self, slot: Slot) -> Result<Ref, Slow> {
        self.get::<Ref>(slot).non_null().or_slow()
    }

    #[inline(always)]
    pub(super) fn shape(&self, object: Ref) -> ShapeId {
        self.load(object.0, Single)
    }

    /// The array `b`, and the address of its element `c` or `y`, if it has one.
    #[inline(always)]
    fn element(&self, modes: (Mode, Mode), storage: Storage) -> Result<(Ref, u32), Slow> {
        let Instr { c, y, .. } = self.instr();
        // Null needs no test: it points to zeros, which read as a length.
        let (array, index): (Ref, u32) =
            (self.subject(modes.0), self.operand(modes.1, c, y.into()));
        (index < self.load(array.at(LENGTH), Single)).or_slow()?;
        Ok((array, element_address(array, storage, index)))
    }

    /// Whether `object`, which is not null, is an instance of the shape `y`, whose selector is `x`.
    #[inline(always)]
    fn is_instance(&self, object: Ref) -> Result<bool, Slow> {
        let (shape, Instr { y, x, .. }) = (self.shape(object), self.instr());
        Ok(shape == y || self.vm.subtypes.get(x, shape).or_slow()? != 0)
    }

    #[inline(always)]
    fn check_store(&self, array: Ref, value: Ref) -> Result<(), Slow> {
        let selector = Cache::selector(self.shape(array));
        (value.is_null() || self.vm.stores.get(selector, self.shape(value)).is_some()).or_slow()
    }
}

/// The operands of a quad that is not linked yet: a result, an object, and a value in `c` or `x`.
pub(crate) fn unlinked(result: Slot, object: Slot, value: Source) -> Instr {
    let (c, x) = value.split();
    Instr { a: result, b: object, c, d: value.mode() as Slot, x, ..Instr::SLOW }
}

/// The operands of a field's load or a type test that is not linked yet.
pub(crate) fn inspecting(result: Slot, object: Source) -> Instr {
    Instr { a: result, b: object.split().0, d: object.mode() as Slot, ..Instr::SLOW }
}

pub(crate) fn link_get_field(instr: Instr, storage: Storage, offset: u32) -> Instr {
    let run = for_storage!(storage => for_inspected_object!(instr => handler!(|cpu| {
        let object = cpu.subject(MODE).non_null().or_slow()?;
        cpu.result(cpu.load::<u64>(object.at(cpu.instr().y), STORAGE))
    })));
    Instr { run, y: offset, ..instr }
}

pub(crate) fn link_put_field(instr: Instr, storage: Storage, offset: u32) -> Instr {
    let run = for_storage!(storage => for_unlinked_value!(instr => handler!(|cpu| {
        let Instr { b, c, y, x, .. } = cpu.instr();
        cpu.store(cpu.object(b)?.at(y), STORAGE, cpu.operand::<u64>(MODE, c, x));
        cpu.next()
    })));
    Instr { run, y: offset, ..instr }
}

pub(crate) fn link_get_static(instr: Instr, storage: Storage, address: u32) -> Instr {
    let run = for_storage!(storage => handler!(|cpu| {
        cpu.result(cpu.load::<u64>(cpu.instr().y, STORAGE))
    }));
    Instr { run, y: address, ..instr }
}

pub(crate) fn link_put_static(instr: Instr, storage: Storage, address: u32) -> Instr {
    let run = for_storage!(storage => for_unlinked_value!(instr => handler!(|cpu| {
        let Instr { c, y, x, .. } = cpu.instr();
        cpu.store(y, STORAGE, cpu.operand::<u64>(MODE, c, x));
        cpu.next()
    })));
    Instr { run, y: address, ..instr }
}

pub(crate) fn link_new(instr: Instr, shape: ShapeId, size: u32) -> Instr {
    let run = handler!(|cpu| {
        let Instr { y, z, .. } = cpu.instr();
        let object = cpu.vm.heap.bump(z.into()).or_slow()?;
        cpu.store(object.0, Single, y);
        cpu.result(object)
    });
    Instr { run, y: shape, z: size, ..instr }
}

/// The value is the length.
pub(crate) fn link_new_array(instr: Instr, shape: ShapeId, storage: Storage) -> Instr {
    let run = for_storage!(storage => for_unlinked_value!(instr => handler!(|cpu| {
        let Instr { c, y, x, .. } = cpu.instr();
        // A negative length makes a size that no chunk has.
        let length: u32 = cpu.operand(MODE, c, x);
        let array = cpu.vm.heap.bump(array_size(STORAGE, length)).or_slow()?;
        cpu.store(array.0, Single, y);
        cpu.store(array.at(LENGTH), Single, length);
        cpu.result(array)
    })));
    Instr { run, y: shape, ..instr }
}

pub(crate) fn link_cast(instr: Instr, shape: ShapeId) -> Instr {
    let run = for_inspected_object!(instr => handler!(|cpu| {
        let object = cpu.subject(MODE);
        (object.is_null() || cpu.is_instance(object)?).or_slow()?;
        cpu.result(object)
    }));
    Instr { run, y: shape, x: Cache::selector(shape), ..instr }
}

pub(crate) fn link_instance_of(instr: Instr, shape: ShapeId) -> Instr {
    let run = for_inspected_object!(instr => handler!(|cpu| {
        let object = cpu.subject(MODE);
        cpu.result(!object.is_null() && cpu.is_instance(object)?)
    }));
    Instr { run, y: shape, x: Cache::selector(shape), ..instr }
}

pub(crate) fn link_has_class(instr: Instr, shape: ShapeId) -> Instr {
    let run = for_inspected_object!(instr => handler!(|cpu| {
        cpu.result(cpu.shape(cpu.subject(MODE)) == cpu.instr().y)
    }));
    Instr { run, y: shape, ..instr }
}

pub(crate) fn array_length(to: Slot, array: Source) -> Instr {
    let instr = inspecting(to, array);
    let run = for_inspected_object!(instr => handler!(|cpu| {
        let array = cpu.subject(MODE).non_null().or_slow()?;
        cpu.result(cpu.load::<u32>(array.at(LENGTH), Single))
    }));
    Instr { run, ..instr }
}

fn indexed(instr: Instr, array: Slot, index: Source) -> Instr {
    let (c, y) = index.split();
    Instr { b: array, c, y: y as u32, ..instr }
}

pub(crate) fn check_bounds(array: Slot, index: Source) -> Instr {
    let run = specialize!(MODE: Mode = index.mode(), [InSlot, Constant] => handler!(|cpu| {
        cpu.element((InSlot, MODE), Byte)?;
        cpu.next()
    }));
    indexed(Instr::new(run), array, index)
}

pub(crate) fn check_store(array: Slot, value: Slot) -> Instr {
    let run = handler!(|cpu| {
        let Instr { a, b, .. } = cpu.instr();
        cpu.check_store(cpu.object(b)?, cpu.get(a))?;
        cpu.next()
    });
    Instr { a: value, b: array, ..Instr::new(run) }
}

pub(crate) fn array_load(storage: Storage, to: Slot, array: Source, index: Source) -> Instr {
    let run = for_storage!(storage => specialize!(
        BOTH: (Mode, Mode) = (array.mode(), index.mode()),
        [(InSlot, InSlot), (InSlot, Constant), (InSlot, Latest), (Latest, InSlot), (Latest, Constant)] =>
        handler!(|cpu| cpu.result(cpu.load::<u64>(cpu.element(BOTH, STORAGE)?.1, STORAGE)))
    ));
    indexed(Instr { a: to, ..Instr::new(run) }, array.split().0, index)
}

/// What an array store does beyond storing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Store {
    Plain(Storage),
    /// Keeps only the lowest bit if the array has this shape, that of `boolean[]`.
    ByteOrBoolean(ShapeId),
    /// Makes the store check.
    Checked,
}

/// The value is `a` or `x`.
pub(crate) fn array_store(store: Store, array: Slot, index: Source, value: Source) -> Instr {
    macro_rules! storing {
        ($storage:expr, |$cpu:ident, $array:pat_param, $value:ident| $stored:expr) => {
            specialize!(INDEX: Mode = index.mode(), [InSlot, Constant] =>
            specialize!(VALUE: Mode = value.mode(), [InSlot, Constant] => {
                handler!(|$cpu| {
                    let Instr { a, x, .. } = $cpu.instr();
                    let ($array, address) = $cpu.element((InSlot, INDEX), $storage)?;
                    let $value: u64 = $cpu.operand(VALUE, a, x);
                    let stored = $stored;
                    $cpu.store(address, $storage, stored);
                    $cpu.next()
                })
            }))
        };
    }
    let (run, z) = match store {
        Store::Plain(storage) => {
            (for_storage!(storage => storing!(STORAGE, |cpu, _, word| word)), 0)
        }
        Store::ByteOrBoolean(booleans) => {
            let run = storing!(Byte, |cpu, array, word| {
                if cpu.shape(array) == cpu.instr().z { word & 1 } else { word }
            });
            (run, booleans)
        }
        Store::Checked => {
            let run = storing!(Single, |cpu, array, word| {
                cpu.check_store(array, Ref(word as u32))?;
                word
            });
            (run, 0)
        }
    };
    let (a, x) = value.split();
    indexed(Instr { a, z, x, ..Instr::new(run) }, array, index)
}

/// Locks the object `c` or `x`, unless another thread has, and keeps it in `a`.
pub(crate) fn monitor_enter(keep: Slot, object: Source) -> Instr {
    let run = specialize!(MODE: Mode = object.mode(), [InSlot, Constant] => handler!(|cpu| {
        let Instr { c, x, .. } = cpu.instr();
        let object = cpu.operand::<Ref>(MODE, c, x).non_null().or_slow()?;
        cpu.vm.try_lock(object).or_slow()?;
        cpu.result(object)
    }));
    Instr { run, ..unlinked(keep, 0, object) }
}

pub(crate) fn monitor_exit(object: Slot) -> Instr {
    let run = handler!(|cpu| {
        let object = cpu.object(cpu.instr().b)?;
        cpu.vm.try_unlock(object).or_slow()?;
        cpu.next()
    });
    Instr { b: object, ..Instr::new(run) }
}
