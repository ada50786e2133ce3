//! `java.util.zip`.

mod deflater;
mod inflater;

use std::cell::RefCell;
use std::rc::Rc;

use zlib_rs::adler32::adler32;
use zlib_rs::crc32::crc32;

pub(in crate::natives) use self::deflater::{DEFLATER, Deflater};
pub(in crate::natives) use self::inflater::{INFLATER, Inflater};
use crate::heap::ELEMENTS;
use crate::natives::{Args, Argument, Methods};
use crate::vm::{Res, Vm};
use crate::word::Ref;

const WINDOW_BITS: u8 = 15;
/// The Adler-32 of nothing.
const NO_ADLER: u32 = 1;

/// A stream works on the heap, so it cannot stay borrowed from the machine.
pub(in crate::natives) type Shared<T> = Rc<RefCell<T>>;

macro_rules! checksum {
    ($update:ident) => {
        &[
            native!("update", |_, sum: u32, byte: u32| $update(sum, &[byte as u8])),
            native!("updateBytes|updateBytes0", |vm, sum: u32, bytes: InArray| {
                $update(sum, bytes.0.bytes(vm)?)
            }),
            native!(
                "updateByteBuffer|updateByteBuffer0",
                |vm, sum: u32, base: u64, part: Direct| {
                    $update(
                        sum,
                        Buffer { offset: base.wrapping_add(part.0.offset), ..part.0 }.bytes(vm)?,
                    )
                }
            ),
        ]
    };
}

pub(super) const ADLER: Methods = checksum!(adler32);
pub(super) const CRC: Methods = checksum!(crc32);

/// Bytes in an array or, with no base, at an address.
#[derive(Clone, Copy)]
struct Buffer {
    base: Ref,
    offset: u64,
    length: u64,
}

/// The arguments for an array, an offset and a length.
struct InArray(Buffer);

/// The arguments for an address and a length.
struct Direct(Buffer);

impl Argument for InArray {
    fn take(args: &mut Args) -> Self {
        let (base, offset, length): (Ref, u64, u64) = Argument::take(args);
        Self(Buffer { base, offset: offset + u64::from(ELEMENTS), length })
    }
}

impl Argument for Direct {
    fn take(args: &mut Args) -> Self {
        Self(Buffer { base: Ref::NULL, offset: Argument::take(args), length: Argument::take(args) })
    }
}

impl Buffer {
    fn bytes<'v>(self, vm: &'v mut Vm) -> Res<&'v [u8]> {
        vm.memory(self.base, self.offset, self.length)
    }

    /// Room for a call's output. It is apart from the heap, since the input may be the same array,
    /// and is kept, since a large buffer may be filled by many small calls.
    fn room_in<'s>(self, vm: &mut Vm, scratch: &'s mut Vec<u8>) -> Res<&'s mut [u8]> {
        let length = self.bytes(vm)?.len();
        scratch.resize(scratch.len().max(length), 0);
        Ok(&mut scratch[..length])
    }

    fn fill(self, vm: &mut Vm, bytes: &[u8]) -> Res<()> {
        vm.memory_mut(self.base, self.offset, bytes.len() as u64)
            .map(|it| it.copy_from_slice(bytes))
    }
}

/// What a call did, as the library wants it packed. `needs_more` is a dictionary or another call.
fn progress(read: u64, written: u64, is_finished: bool, needs_more: bool) -> u64 {
    read | written << 31 | u64::from(is_finished) << 62 | u64::from(needs_more) << 63
}
