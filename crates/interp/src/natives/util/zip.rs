//! `java.util.zip`.

use std::cell::RefCell;
use std::rc::Rc;

use zlib_rs::adler32::adler32;
use zlib_rs::crc32::crc32;
use zlib_rs::{
    Deflate, DeflateConfig, DeflateFlush, Inflate, InflateError, InflateFlush, Status, Strategy,
};

use crate::heap::ELEMENTS;
use crate::natives::Methods;
use crate::vm::{Res, Vm};
use crate::word::Ref;

const WINDOW_BITS: u8 = 15;
/// The Adler-32 of nothing.
const NO_ADLER: u32 = 1;

/// A stream works on the heap, so it cannot stay borrowed from the machine.
pub(in crate::natives) type Shared<T> = Rc<RefCell<T>>;

pub(in crate::natives) struct Inflater {
    stream: Inflate,
    has_header: bool,
    adler: u32,
}

pub(in crate::natives) struct Deflater {
    stream: Deflate,
    adler: u32,
}

/// Bytes in an array or, with no base, at an address.
#[derive(Clone, Copy)]
struct Buffer {
    base: Ref,
    offset: u64,
    length: u64,
}

fn array(base: Ref, offset: u64, length: u64) -> Buffer {
    Buffer { base, offset: offset + u64::from(ELEMENTS), length }
}

fn direct(address: u64, length: u64) -> Buffer {
    Buffer { base: Ref::NULL, offset: address, length }
}

impl Buffer {
    fn bytes<'v>(self, vm: &'v mut Vm) -> Res<&'v [u8]> {
        vm.memory(self.base, self.offset, self.length)
    }
}

macro_rules! checksum {
    ($update:ident) => {
        &[
            native!("update", |_, sum: u32, byte: u32| $update(sum, &[byte as u8])),
            native!(
                "updateBytes|updateBytes0",
                |vm, sum: u32, bytes: Ref, offset: u64, length: u64| {
                    $update(sum, array(bytes, offset, length).bytes(vm)?)
                }
            ),
            native!(
                "updateByteBuffer|updateByteBuffer0",
                |vm, sum: u32, address: u64, offset: u64, length: u64| {
                    $update(sum, direct(address + offset, length).bytes(vm)?)
                }
            ),
        ]
    };
}

pub(super) const ADLER: Methods = checksum!(adler32);
pub(super) const CRC: Methods = checksum!(crc32);

pub(super) const INFLATER: Methods = &[
    native!("init", |vm, no_header: bool| {
        let stream = Inflate::new(!no_header, WINDOW_BITS);
        vm.host
            .inflaters
            .add(Rc::new(Inflater { stream, has_header: !no_header, adler: NO_ADLER }.into()))
    }),
    native!("setDictionary", |vm, id: i64, bytes: Ref, offset: u64, length: u64| inflate_with(
        vm,
        id,
        array(bytes, offset, length)
    )?),
    native!("setDictionaryBuffer", |vm, id: i64, address: u64, length: u64| inflate_with(
        vm,
        id,
        direct(address, length)
    )?),
    native!("inflateBytesBytes", |vm,
                                  this: Ref,
                                  id: i64,
                                  from: Ref,
                                  at: u64,
                                  size: u64,
                                  to: Ref,
                                  to_at: u64,
                                  room: u64| {
        inflate(vm, this, id, array(from, at, size), array(to, to_at, room))?
    }),
    native!("inflateBytesBuffer", |vm,
                                   this: Ref,
                                   id: i64,
                                   from: Ref,
                                   at: u64,
                                   size: u64,
                                   to: u64,
                                   room: u64| {
        inflate(vm, this, id, array(from, at, size), direct(to, room))?
    }),
    native!("inflateBufferBytes", |vm,
                                   this: Ref,
                                   id: i64,
                                   from: u64,
                                   size: u64,
                                   to: Ref,
                                   to_at: u64,
                                   room: u64| {
        inflate(vm, this, id, direct(from, size), array(to, to_at, room))?
    }),
    native!("inflateBufferBuffer", |vm,
                                    this: Ref,
                                    id: i64,
                                    from: u64,
                                    size: u64,
                                    to: u64,
                                    room: u64| {
        inflate(vm, this, id, direct(from, size), direct(to, room))?
    }),
    native!("getAdler", |vm, id: i64| with_inflater(vm, id, |it| it.adler)?),
    native!("reset", |vm, id: i64| {
        with_inflater(vm, id, |it| {
            it.stream.reset(it.has_header);
            it.adler = NO_ADLER;
        })?
    }),
    native!("end", |vm, id: i64| drop(vm.host.inflaters.remove(id))),
];

pub(super) const DEFLATER: Methods = &[
    native!("init", |vm, level: i32, strategy: i32, no_header: bool| {
        let strategy = Strategy::try_from(strategy).ok().filter(|_| (-1..=9).contains(&level));
        let strategy =
            strategy.ok_or_else(|| vm.throw("java/lang/IllegalArgumentException", ""))?;
        let window_bits = i32::from(WINDOW_BITS) * if no_header { -1 } else { 1 };
        let stream = Deflate::new_with_config(DeflateConfig {
            level,
            strategy,
            window_bits,
            ..DeflateConfig::default()
        });
        vm.host.deflaters.add(Rc::new(Deflater { stream, adler: NO_ADLER }.into()))
    }),
    native!("setDictionary", |vm, id: i64, bytes: Ref, offset: u64, length: u64| deflate_with(
        vm,
        id,
        array(bytes, offset, length)
    )?),
    native!("setDictionaryBuffer", |vm, id: i64, address: u64, length: u64| deflate_with(
        vm,
        id,
        direct(address, length)
    )?),
    native!("deflateBytesBytes", |vm,
                                  _: Ref,
                                  id: i64,
                                  from: Ref,
                                  at: u64,
                                  size: u64,
                                  to: Ref,
                                  to_at: u64,
                                  room: u64,
                                  flush: i32,
                                  settings: i32| {
        deflate(vm, id, array(from, at, size), array(to, to_at, room), flush, settings)?
    }),
    native!("deflateBytesBuffer", |vm,
                                   _: Ref,
                                   id: i64,
                                   from: Ref,
                                   at: u64,
                                   size: u64,
                                   to: u64,
                                   room: u64,
                                   flush: i32,
                                   settings: i32| {
        deflate(vm, id, array(from, at, size), direct(to, room), flush, settings)?
    }),
    native!("deflateBufferBytes", |vm,
                                   _: Ref,
                                   id: i64,
                                   from: u64,
                                   size: u64,
                                   to: Ref,
                                   to_at: u64,
                                   room: u64,
                                   flush: i32,
                                   settings: i32| {
        deflate(vm, id, direct(from, size), array(to, to_at, room), flush, settings)?
    }),
    native!("deflateBufferBuffer", |vm,
                                    _: Ref,
                                    id: i64,
                                    from: u64,
                                    size: u64,
                                    to: u64,
                                    room: u64,
                                    flush: i32,
                                    settings: i32| {
        deflate(vm, id, direct(from, size), direct(to, room), flush, settings)?
    }),
    native!("getAdler", |vm, id: i64| with_deflater(vm, id, |it| it.adler)?),
    native!("reset", |vm, id: i64| {
        with_deflater(vm, id, |it| {
            it.stream.reset();
            it.adler = NO_ADLER;
        })?
    }),
    native!("end", |vm, id: i64| drop(vm.host.deflaters.remove(id))),
];

fn inflater(vm: &mut Vm, id: i64) -> Res<Shared<Inflater>> {
    vm.host
        .inflaters
        .get(id)
        .cloned()
        .map_err(|_| vm.ill_typed("an Inflater is used after its end"))
}

fn deflater(vm: &mut Vm, id: i64) -> Res<Shared<Deflater>> {
    vm.host.deflaters.get(id).cloned().map_err(|_| vm.ill_typed("a Deflater is used after its end"))
}

fn with_inflater<T>(vm: &mut Vm, id: i64, work: impl FnOnce(&mut Inflater) -> T) -> Res<T> {
    inflater(vm, id).map(|it| work(&mut it.borrow_mut()))
}

fn with_deflater<T>(vm: &mut Vm, id: i64, work: impl FnOnce(&mut Deflater) -> T) -> Res<T> {
    deflater(vm, id).map(|it| work(&mut it.borrow_mut()))
}

fn inflate_with(vm: &mut Vm, id: i64, dictionary: Buffer) -> Res<()> {
    let dictionary = dictionary.bytes(vm)?.to_vec();
    let result = with_inflater(vm, id, |it| {
        it.stream.set_dictionary(&dictionary).map(|_| it.adler = NO_ADLER)
    })?;
    result.map_err(|error| vm.throw("java/lang/IllegalArgumentException", error.as_str()))
}

fn deflate_with(vm: &mut Vm, id: i64, dictionary: Buffer) -> Res<()> {
    let dictionary = dictionary.bytes(vm)?.to_vec();
    let result = with_deflater(vm, id, |it| it.stream.set_dictionary(&dictionary))?;
    result.map(drop).map_err(|error| vm.throw("java/lang/IllegalArgumentException", error.as_str()))
}

/// What a call did, as the library wants it packed. `needs_more` is a dictionary or another call.
fn progress(read: u64, written: u64, is_finished: bool, needs_more: bool) -> u64 {
    read | written << 31 | u64::from(is_finished) << 62 | u64::from(needs_more) << 63
}

impl Buffer {
    /// Room for a call's output. It is apart from the heap, since the input may be the same array.
    fn scratch(self, vm: &mut Vm) -> Res<Vec<u8>> {
        Ok(vec![0; self.bytes(vm)?.len()])
    }

    fn fill(self, vm: &mut Vm, bytes: &[u8]) -> Res<()> {
        vm.memory_mut(self.base, self.offset, bytes.len() as u64)
            .map(|it| it.copy_from_slice(bytes))
    }
}

fn inflate(vm: &mut Vm, this: Ref, id: i64, from: Buffer, to: Buffer) -> Res<u64> {
    let (mut output, inflater) = (to.scratch(vm)?, inflater(vm, id)?);
    let Inflater { stream, adler, .. } = &mut *inflater.borrow_mut();
    let before = (stream.total_in(), stream.total_out());
    let status = stream.decompress(from.bytes(vm)?, &mut output, InflateFlush::SyncFlush);
    let (read, written) = (stream.total_in() - before.0, stream.total_out() - before.1);
    to.fill(vm, &output[..written as usize])?;
    *adler = adler32(*adler, &output[..written as usize]);
    match status {
        Ok(status) => Ok(progress(read, written, status == Status::StreamEnd, false)),
        Err(InflateError::NeedDict { dict_id }) => {
            *adler = dict_id;
            Ok(progress(read, written, false, true))
        }
        Err(error) => {
            vm.set(this, "inputConsumed", read)?;
            vm.set(this, "outputConsumed", written)?;
            Err(vm.throw(
                "java/util/zip/DataFormatException",
                stream.error_message().unwrap_or(error.as_str()),
            ))
        }
    }
}

/// The lowest bit of `settings` asks for the level in its fourth and higher bits.
fn deflate(vm: &mut Vm, id: i64, from: Buffer, to: Buffer, flush: i32, settings: i32) -> Res<u64> {
    let (mut output, deflater) = (to.scratch(vm)?, deflater(vm, id)?);
    let Deflater { stream, adler } = &mut *deflater.borrow_mut();
    let (input, before) = (from.bytes(vm)?, (stream.total_in(), stream.total_out()));
    let is_pending = settings & 1 != 0 && {
        // What was compressed at the old level must be written out first.
        if before.0 > 0 {
            _ = stream.compress(&[], &mut output, DeflateFlush::Block);
        }
        stream.total_out() - before.1 == to.length
            || stream.set_level(settings >> 3) != Ok(Status::Ok)
    };
    let rest = &mut output[(stream.total_out() - before.1) as usize..];
    let flush = DeflateFlush::try_from(flush).unwrap_or_default();
    let is_finished = !is_pending && stream.compress(input, rest, flush) == Ok(Status::StreamEnd);
    let (read, written) = (stream.total_in() - before.0, stream.total_out() - before.1);
    *adler = adler32(*adler, &input[..read as usize]);
    to.fill(vm, &output[..written as usize])?;
    Ok(progress(read, written, is_finished, is_pending))
}
