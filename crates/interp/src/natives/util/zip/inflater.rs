//! `Inflater`.

use std::rc::Rc;

use zlib_rs::adler32::adler32;
use zlib_rs::{Inflate, InflateError, InflateFlush, Status};

use super::{Buffer, Direct, InArray, NO_ADLER, Shared, WINDOW_BITS, progress};
use crate::natives::Methods;
use crate::vm::{Res, Vm};
use crate::word::Ref;

pub(in crate::natives) struct Inflater {
    stream: Inflate,
    has_header: bool,
    adler: u32,
    scratch: Vec<u8>,
}

pub(in crate::natives) const INFLATER: Methods = &[
    native!("init", |vm, no_header: bool| {
        let stream = Inflate::new(!no_header, WINDOW_BITS);
        vm.host.inflaters.add(Rc::new(
            Inflater { stream, has_header: !no_header, adler: NO_ADLER, scratch: Vec::new() }
                .into(),
        ))
    }),
    native!("setDictionary", |vm, id: i64, bytes: InArray| set_dictionary(vm, id, bytes.0)?),
    native!("setDictionaryBuffer", |vm, id: i64, bytes: Direct| set_dictionary(vm, id, bytes.0)?),
    native!("inflateBytesBytes", |vm, this: Ref, id: i64, from: InArray, to: InArray| {
        inflate(vm, this, id, from.0, to.0)?
    }),
    native!("inflateBytesBuffer", |vm, this: Ref, id: i64, from: InArray, to: Direct| {
        inflate(vm, this, id, from.0, to.0)?
    }),
    native!("inflateBufferBytes", |vm, this: Ref, id: i64, from: Direct, to: InArray| {
        inflate(vm, this, id, from.0, to.0)?
    }),
    native!("inflateBufferBuffer", |vm, this: Ref, id: i64, from: Direct, to: Direct| {
        inflate(vm, this, id, from.0, to.0)?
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

fn inflater(vm: &mut Vm, id: i64) -> Res<Shared<Inflater>> {
    vm.host
        .inflaters
        .get(id)
        .cloned()
        .map_err(|_| vm.ill_typed("an Inflater is used after its end"))
}

fn with_inflater<T>(vm: &mut Vm, id: i64, work: impl FnOnce(&mut Inflater) -> T) -> Res<T> {
    inflater(vm, id).map(|it| work(&mut it.borrow_mut()))
}

fn set_dictionary(vm: &mut Vm, id: i64, dictionary: Buffer) -> Res<()> {
    let dictionary = dictionary.bytes(vm)?.to_vec();
    let result = with_inflater(vm, id, |it| {
        it.stream.set_dictionary(&dictionary).map(|_| it.adler = NO_ADLER)
    })?;
    result.map_err(|error| vm.throw("java/lang/IllegalArgumentException", error.as_str()))
}

fn inflate(vm: &mut Vm, this: Ref, id: i64, from: Buffer, to: Buffer) -> Res<u64> {
    let inflater = inflater(vm, id)?;
    let Inflater { stream, adler, scratch, .. } = &mut *inflater.borrow_mut();
    let output = to.room_in(vm, scratch)?;
    let before = (stream.total_in(), stream.total_out());
    let status = stream.decompress(from.bytes(vm)?, output, InflateFlush::SyncFlush);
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
