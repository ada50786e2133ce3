//! The constant pool, by index (JVMS 4.4).

use std::borrow::Cow;

use bytes::Bytes;
use smallvec::SmallVec;

use super::Reader;
use crate::error::{Malformed, Parsed, malformed};

/// What a pool entry holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tag {
    Utf8 = 1,
    Integer = 3,
    Float = 4,
    Long = 5,
    Double = 6,
    Class = 7,
    String = 8,
    Field = 9,
    Method = 10,
    InterfaceMethod = 11,
    NameAndType = 12,
    MethodHandle = 15,
    MethodType = 16,
    Dynamic = 17,
    InvokeDynamic = 18,
    Module = 19,
    Package = 20,
}

impl Tag {
    /// Each tag, with the size of its entry's fixed part.
    const SIZES: [(Tag, u8); 17] = [
        (Tag::Utf8, 2),
        (Tag::Integer, 4),
        (Tag::Float, 4),
        (Tag::Long, 8),
        (Tag::Double, 8),
        (Tag::Class, 2),
        (Tag::String, 2),
        (Tag::Field, 4),
        (Tag::Method, 4),
        (Tag::InterfaceMethod, 4),
        (Tag::NameAndType, 4),
        (Tag::MethodHandle, 3),
        (Tag::MethodType, 2),
        (Tag::Dynamic, 4),
        (Tag::InvokeDynamic, 4),
        (Tag::Module, 2),
        (Tag::Package, 2),
    ];

    /// The row of [`Self::SIZES`] for the tag with this number.
    #[inline]
    fn decode(byte: u8) -> Option<(Tag, u8)> {
        static BY_NUMBER: [Option<(Tag, u8)>; 256] = {
            let (mut table, mut row) = ([None; 256], 0);
            while row < Tag::SIZES.len() {
                table[Tag::SIZES[row].0 as usize] = Some(Tag::SIZES[row]);
                row += 1;
            }
            table
        };
        BY_NUMBER[usize::from(byte)]
    }
}

/// A class file's bytes, and where in them each constant starts.
pub(crate) struct Pool {
    bytes: Bytes,
    /// Zero for an index that names no entry. The byte there, the magic number's first, is no tag.
    starts: Box<[u32]>,
    has_call_sites: bool,
}

impl Pool {
    /// Indexes the pool that `reader`, a cursor on `bytes`, is at.
    pub(super) fn read(bytes: &Bytes, reader: &mut Reader<'_>) -> Parsed<Pool> {
        let mut starts = vec![0; usize::from(reader.u16()?)].into_boxed_slice();
        let mut has_call_sites = false;
        let mut index = 1;
        while let Some(start) = starts.get_mut(index) {
            *start = reader.position() as u32;
            let byte = reader.u8()?;
            let (tag, size) = Tag::decode(byte)
                .ok_or_else(|| malformed!("constant {index} has the unknown tag {byte}"))?;
            let size = if tag == Tag::Utf8 { reader.u16()? } else { size.into() };
            reader.take(size.into())?;
            has_call_sites |= tag == Tag::InvokeDynamic;
            index += if matches!(tag, Tag::Long | Tag::Double) { 2 } else { 1 };
        }
        Ok(Pool { bytes: bytes.clone(), starts, has_call_sites })
    }

    /// The whole class file.
    pub(super) fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// One more than the highest index.
    pub(crate) fn bound(&self) -> u16 {
        self.starts.len() as u16
    }

    /// Whether there is an `InvokeDynamic` entry.
    pub(crate) fn has_call_sites(&self) -> bool {
        self.has_call_sites
    }

    /// `None` if the index names no entry.
    #[inline]
    pub(crate) fn tag(&self, index: u16) -> Option<Tag> {
        Tag::decode(self.bytes[*self.starts.get(usize::from(index))? as usize]).map(|(tag, _)| tag)
    }

    /// The entry's tag, and a cursor on its content.
    #[inline]
    pub(crate) fn entry(&self, index: u16) -> Parsed<(Tag, Reader<'_>)> {
        let tag = self.tag(index).ok_or_else(|| malformed!("there is no constant {index}"))?;
        Ok((tag, Reader::at(&self.bytes, self.starts[usize::from(index)] as usize + 1)))
    }

    /// A cursor on the content of an entry that must have this tag.
    #[inline(always)]
    pub(super) fn expect(&self, index: u16, expected: Tag) -> Parsed<Reader<'_>> {
        let start = self.starts.get(usize::from(index)).map_or(0, |&start| start as usize);
        let mut content = Reader::at(&self.bytes, start);
        match content.next_u8() {
            Some(tag) if tag == expected as u8 => Ok(content),
            _ => Err(self.mismatch(index)),
        }
    }

    #[cold]
    fn mismatch(&self, index: u16) -> Malformed {
        self.entry(index).map_or_else(|error| error, |(tag, _)| unexpected(index, tag))
    }

    /// The modified UTF-8 of a text entry.
    #[inline(always)]
    pub(crate) fn raw_text(&self, index: u16) -> Parsed<&[u8]> {
        let mut content = self.expect(index, Tag::Utf8)?;
        let length = content.u16()?;
        content.take(length.into())
    }

    /// A text entry that is a name.
    pub(crate) fn text(&self, index: u16) -> Parsed<Cow<'_, str>> {
        cesu8::from_java_cesu8(self.raw_text(index)?)
            .map_err(|_| malformed!("the name in constant {index} is not valid Unicode"))
    }

    pub(crate) fn class_name(&self, index: u16) -> Parsed<Cow<'_, str>> {
        self.text(self.expect(index, Tag::Class)?.u16()?)
    }

    /// The indices of a name and of a descriptor.
    pub(crate) fn name_and_type(&self, index: u16) -> Parsed<(u16, u16)> {
        let mut content = self.expect(index, Tag::NameAndType)?;
        Ok((content.u16()?, content.u16()?))
    }
}

#[cold]
pub(super) fn unexpected(index: u16, tag: Tag) -> Malformed {
    malformed!("constant {index} is used as something other than the {tag:?} that it is")
}

/// Decodes modified UTF-8 (JVMS 4.4.7) to UTF-16, which can hold the unpaired surrogates that a
/// `str` cannot.
pub(super) fn code_units(mut raw: &[u8]) -> Parsed<SmallVec<u16, 64>> {
    if raw.is_ascii() {
        let mut units: SmallVec<_, _> = std::iter::repeat_n(0, raw.len()).collect();
        units.iter_mut().zip(raw).for_each(|(unit, &byte)| *unit = byte.into());
        return Ok(units);
    }
    let low = |byte: u8| u16::from(byte & 0x3F);
    let mut units = SmallVec::with_capacity(raw.len());
    loop {
        let (unit, length) = match *raw {
            [] => return Ok(units),
            [a @ ..0x80, ..] => (u16::from(a), 1),
            [a @ 0xC0..0xE0, b @ 0x80..0xC0, ..] => (low(a) << 6 | low(b), 2),
            [a @ 0xE0..0xF0, b @ 0x80..0xC0, c @ 0x80..0xC0, ..] => {
                (u16::from(a & 0xF) << 12 | low(b) << 6 | low(c), 3)
            }
            _ => return Err(malformed!("a text constant is not modified UTF-8")),
        };
        units.push(unit);
        raw = &raw[length..];
    }
}
