//! `Deflater`.

use std::rc::Rc;

use zlib_rs::adler32::adler32;
use zlib_rs::{Deflate, DeflateConfig, DeflateFlush, Status, Strategy};

use super::{Buffer, Direct, InArray, NO_ADLER, Shared, WINDOW_BITS, progress};
use crate::natives::Methods;
use crate::vm::{Res, Vm};
use crate::word::Ref;

pub(in crate::natives) struct Deflater {
    stream: Deflate,
    /// A stream without one keeps no checksum.
    has_header: bool,
    adler: u32,
    scratch: Vec<u8>,
}

/// How to flush, and any new settings.
type Mode = (i32, i32);

pub(in crate::natives) const DEFLATER: Methods = &[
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
        let deflater =
            Deflater { stream, has_header: !no_header, adler: NO_ADLER, scratch: Vec::new() };
        vm.host.deflaters.add(Rc::new(deflater.into()))
    }),
    native!("setDictionary", |vm, id: i64, bytes: InArray| set_dictionary(vm, id, bytes.0)?),
    native!("setDictionaryBuffer", |vm, id: i64, bytes: Direct| set_dictionary(vm, id, bytes.0)?),
    native!("deflateBytesBytes", |vm, _: Ref, id: i64, from: InArray, to: InArray, mode: Mode| {
        deflate(vm, id, from.0, to.0, mode)?
    }),
    native!("deflateBytesBuffer", |vm, _: Ref, id: i64, from: InArray, to: Direct, mode: Mode| {
        deflate(vm, id, from.0, to.0, mode)?
    }),
    native!("deflateBufferBytes", |vm, _: Ref, id: i64, from: Direct, to: InArray, mode: Mode| {
        deflate(vm, id, from.0, to.0, mode)?
    }),
    native!("deflateBufferBuffer", |vm, _: Ref, id: i64, from: Direct, to: Direct, mode: Mode| {
        deflate(vm, id, from.0, to.0, mode)?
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

fn deflater(vm: &mut Vm, id: i64) -> Res<Shared<Deflater>> {
    vm.host.deflaters.get(id).cloned().map_err(|_| vm.ill_typed("a Deflater is used after its end"))
}

fn with_deflater<T>(vm: &mut Vm, id: i64, work: impl FnOnce(&mut Deflater) -> T) -> Res<T> {
    deflater(vm, id).map(|it| work(&mut it.borrow_mut()))
}

fn set_dictionary(vm: &mut Vm, id: i64, dictionary: Buffer) -> Res<()> {
    let dictionary = dictionary.bytes(vm)?.to_vec();
    let result = with_deflater(vm, id, |it| {
        if it.has_header {
            it.adler = adler32(it.adler, &dictionary);
        }
        it.stream.set_dictionary(&dictionary)
    })?;
    result.map(drop).map_err(|error| vm.throw("java/lang/IllegalArgumentException", error.as_str()))
}

/// The lowest bit of `settings` asks for the level in its fourth and higher bits.
fn deflate(vm: &mut Vm, id: i64, from: Buffer, to: Buffer, (flush, settings): Mode) -> Res<u64> {
    let deflater = deflater(vm, id)?;
    let Deflater { stream, has_header, adler, scratch } = &mut *deflater.borrow_mut();
    let output = to.room_in(vm, scratch)?;
    let (input, before) = (from.bytes(vm)?, (stream.total_in(), stream.total_out()));
    let is_pending = settings & 1 != 0 && {
        // What was compressed at the old level must be written out first.
        if before.0 > 0 {
            _ = stream.compress(&[], output, DeflateFlush::Block);
        }
        stream.total_out() - before.1 == to.length
            || stream.set_level(settings >> 3) != Ok(Status::Ok)
    };
    let rest = &mut output[(stream.total_out() - before.1) as usize..];
    let flush = DeflateFlush::try_from(flush).unwrap_or_default();
    let is_finished = !is_pending && stream.compress(input, rest, flush) == Ok(Status::StreamEnd);
    let (read, written) = (stream.total_in() - before.0, stream.total_out() - before.1);
    if *has_header {
        // A dictionary's checksum goes into the header, and that of the input starts afresh.
        let so_far = if before.1 == 0 { NO_ADLER } else { *adler };
        *adler = adler32(so_far, &input[..read as usize]);
    }
    to.fill(vm, &output[..written as usize])?;
    Ok(progress(read, written, is_finished, is_pending))
}
