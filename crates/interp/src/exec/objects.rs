//! Fields, arrays, allocation, type tests and monitors. A result goes to `a`; the object is `b`.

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

impl Cpu<'_, '_> {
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
    fn element(&self, is_constant: bool, storage: Storage) -> Result<(Ref, u32), Slow> {
        let Instr { b, c, y, .. } = self.instr();
        // Null needs no test: it points to zeros, which read as a length.
        let (array, index): (Ref, u32) = (self.get(b), self.operand(is_constant, c, y.into()));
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
    Instr { a: result, b: object, c, d: value.is_constant().into(), x, ..Instr::SLOW }
}

pub(crate) fn link_get_field(instr: Instr, storage: Storage, offset: u32) -> Instr {
    let run = for_storage!(storage => handler!(|cpu| {
        let Instr { b, y, .. } = cpu.instr();
        cpu.result(cpu.load::<u64>(cpu.object(b)?.at(y), STORAGE))
    }));
    Instr { run, y: offset, ..instr }
}

pub(crate) fn link_put_field(instr: Instr, storage: Storage, offset: u32) -> Instr {
    let run = for_storage!(storage => specialize!(CONSTANT = instr.d != 0 => handler!(|cpu| {
        let Instr { b, c, y, x, .. } = cpu.instr();
        cpu.store(cpu.object(b)?.at(y), STORAGE, cpu.operand::<u64>(CONSTANT, c, x));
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
    let run = for_storage!(storage => specialize!(CONSTANT = instr.d != 0 => handler!(|cpu| {
        let Instr { c, y, x, .. } = cpu.instr();
        cpu.store(y, STORAGE, cpu.operand::<u64>(CONSTANT, c, x));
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
    let run = for_storage!(storage => specialize!(CONSTANT = instr.d != 0 => handler!(|cpu| {
        let Instr { c, y, x, .. } = cpu.instr();
        // A negative length makes a size that no chunk has.
        let length: u32 = cpu.operand(CONSTANT, c, x);
        let array = cpu.vm.heap.bump(array_size(STORAGE, length)).or_slow()?;
        cpu.store(array.0, Single, y);
        cpu.store(array.at(LENGTH), Single, length);
        cpu.result(array)
    })));
    Instr { run, y: shape, ..instr }
}

pub(crate) fn link_cast(instr: Instr, shape: ShapeId) -> Instr {
    let run = handler!(|cpu| {
        let object: Ref = cpu.get(cpu.instr().b);
        (object.is_null() || cpu.is_instance(object)?).or_slow()?;
        cpu.result(object)
    });
    Instr { run, y: shape, x: Cache::selector(shape), ..instr }
}

pub(crate) fn link_instance_of(instr: Instr, shape: ShapeId) -> Instr {
    let run = handler!(|cpu| {
        let object: Ref = cpu.get(cpu.instr().b);
        cpu.result(!object.is_null() && cpu.is_instance(object)?)
    });
    Instr { run, y: shape, x: Cache::selector(shape), ..instr }
}

pub(crate) fn link_has_class(instr: Instr, shape: ShapeId) -> Instr {
    let run = handler!(|cpu| {
        let Instr { b, y, .. } = cpu.instr();
        cpu.result(cpu.shape(cpu.get(b)) == y)
    });
    Instr { run, y: shape, ..instr }
}

pub(crate) fn array_length(to: Slot, array: Slot) -> Instr {
    let run =
        handler!(|cpu| cpu.result(cpu.load::<u32>(cpu.object(cpu.instr().b)?.at(LENGTH), Single)));
    Instr { a: to, b: array, ..Instr::new(run) }
}

fn indexed(instr: Instr, array: Slot, index: Source) -> Instr {
    let (c, y) = index.split();
    Instr { b: array, c, y: y as u32, ..instr }
}

pub(crate) fn check_bounds(array: Slot, index: Source) -> Instr {
    let run = specialize!(CONSTANT = index.is_constant() => handler!(|cpu| {
        cpu.element(CONSTANT, Byte)?;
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

pub(crate) fn array_load(storage: Storage, to: Slot, array: Slot, index: Source) -> Instr {
    let run = for_storage!(storage => specialize!(CONSTANT = index.is_constant() => handler!(|cpu| {
        cpu.result(cpu.load::<u64>(cpu.element(CONSTANT, STORAGE)?.1, STORAGE))
    })));
    indexed(Instr { a: to, ..Instr::new(run) }, array, index)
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
            specialize!(INDEX = index.is_constant() => specialize!(VALUE = value.is_constant() => {
                handler!(|$cpu| {
                    let Instr { a, x, .. } = $cpu.instr();
                    let ($array, address) = $cpu.element(INDEX, $storage)?;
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
    let run = specialize!(CONSTANT = object.is_constant() => handler!(|cpu| {
        let Instr { c, x, .. } = cpu.instr();
        let object = cpu.operand::<Ref>(CONSTANT, c, x).non_null().or_slow()?;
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
