//! Where the parts of a class file lie (JVMS 4.1).

use std::borrow::Cow;

use bytes::Bytes;

use super::Reader;
use super::pool::Pool;
use crate::error::{Parsed, malformed};

pub(crate) const MAGIC: [u8; 4] = 0xCAFE_BABE_u32.to_be_bytes();

/// A class file as far as its list of interfaces: enough to name the class and place it in the
/// hierarchy.
pub(crate) struct Header {
    pub(crate) pool: Pool,
    /// Where the access flags are.
    pub(super) pool_end: usize,
    /// Where the fields are.
    pub(super) end: usize,
}

impl Header {
    pub(crate) fn read(bytes: Bytes) -> Parsed<Header> {
        if !bytes.starts_with(&MAGIC) {
            return Err(malformed!("this is not a class file: it does not start with CAFEBABE"));
        }
        let mut reader = Reader::at(&bytes, 8);
        let pool = Pool::read(&bytes, &mut reader)?;
        let pool_end = reader.position();
        let (_flags_and_names, _interfaces) = (reader.take(6)?, reader.table::<1>()?);
        Ok(Header { pool, pool_end, end: reader.position() })
    }

    pub(crate) fn name(&self) -> Parsed<Cow<'_, str>> {
        self.pool.class_name(Reader::at(self.pool.bytes(), self.pool_end + 2).u16()?)
    }

    /// The pool indices of the superclass, if there is one, and of the interfaces.
    pub(crate) fn supertypes(&self) -> Parsed<impl Iterator<Item = u16>> {
        let mut reader = Reader::at(self.pool.bytes(), self.pool_end + 4);
        let superclass = Some(reader.u16()?).filter(|&index| index != 0);
        Ok(superclass.into_iter().chain(reader.table::<1>()?.flatten()))
    }
}

/// A class file whose lengths all add up.
pub(crate) struct ClassFile {
    pub(crate) header: Header,
    pub(crate) fields: Box<[Member]>,
    pub(crate) methods: Box<[Member]>,
    pub(crate) attributes: Attributes,
    /// Where each entry of the `BootstrapMethods` attribute starts.
    bootstraps: Box<[u32]>,
}

/// A field, method or record component. Its name and descriptor are pool indices.
#[derive(Clone, Copy)]
pub(crate) struct Member {
    pub(crate) flags: u16,
    pub(crate) name: u16,
    pub(crate) descriptor: u16,
    pub(crate) attributes: Attributes,
}

/// Where a table of attributes starts.
#[derive(Clone, Copy)]
pub(crate) struct Attributes(u32);

/// One attribute.
pub(super) struct Attribute<'a> {
    pub(super) name_index: u16,
    pub(super) name: &'a [u8],
    /// A cursor that starts at its content and ends where that does.
    pub(super) content: Reader<'a>,
    pub(super) bytes: &'a [u8],
}

impl Attributes {
    /// Steps over the table that `reader` is at.
    pub(super) fn skip(reader: &mut Reader<'_>) -> Parsed<Attributes> {
        let start = reader.position();
        for _ in 0..reader.u16()? {
            let (_name, length) = (reader.u16()?, reader.u32()?);
            reader.take(length as usize)?;
        }
        Ok(Attributes(start as u32))
    }
}

impl Member {
    fn read(reader: &mut Reader<'_>, flags: u16) -> Parsed<Member> {
        Ok(Member {
            flags,
            name: reader.u16()?,
            descriptor: reader.u16()?,
            attributes: Attributes::skip(reader)?,
        })
    }

    fn read_all(reader: &mut Reader<'_>) -> Parsed<Box<[Member]>> {
        let count = reader.u16()?;
        let mut members = Vec::with_capacity(count.into());
        for _ in 0..count {
            members.push(reader.u16().and_then(|flags| Member::read(reader, flags))?);
        }
        Ok(members.into())
    }

    /// A record's components have no flags.
    pub(super) fn read_components(reader: &mut Reader<'_>) -> Parsed<Vec<Member>> {
        (0..reader.u16()?).map(|_| Member::read(reader, 0)).collect()
    }
}

impl ClassFile {
    pub(crate) fn read(header: Header) -> Parsed<ClassFile> {
        let mut reader = Reader::at(header.pool.bytes(), header.end);
        let (fields, methods) = (Member::read_all(&mut reader)?, Member::read_all(&mut reader)?);
        let attributes = Attributes::skip(&mut reader)?;
        if !reader.is_at_end() {
            return Err(malformed!("there are extra bytes at the end of the class file"));
        }
        let mut class =
            ClassFile { header, fields, methods, attributes, bootstraps: Box::default() };
        class.bootstraps = class.index_bootstraps()?;
        Ok(class)
    }

    fn index_bootstraps(&self) -> Parsed<Box<[u32]>> {
        let Some(mut reader) = self.attribute_reader(self.attributes, "BootstrapMethods") else {
            return Ok(Box::default());
        };
        (0..reader.u16()?)
            .map(|_| {
                let start = reader.position() as u32;
                let (_method, _arguments) = (reader.u16()?, reader.table::<1>()?);
                Ok(start)
            })
            .collect()
    }

    #[inline]
    pub(crate) fn pool(&self) -> &Pool {
        &self.header.pool
    }

    pub(super) fn major_version(&self) -> u16 {
        Reader::at(self.pool().bytes(), 6).u16().unwrap_or_default()
    }

    /// The pool indices of a bootstrap method's handle and of its arguments.
    pub(super) fn bootstrap(
        &self,
        index: u16,
    ) -> Parsed<(u16, impl ExactSizeIterator<Item = [u16; 1]>)> {
        let start = self
            .bootstraps
            .get(usize::from(index))
            .ok_or_else(|| malformed!("there is no bootstrap method {index}"))?;
        let mut reader = Reader::at(self.pool().bytes(), *start as usize);
        Ok((reader.u16()?, reader.table()?))
    }

    /// The components in the `Record` attribute.
    pub(crate) fn record_components(&self) -> Parsed<Vec<Member>> {
        let Some(mut reader) = self.attribute_reader(self.attributes, "Record") else {
            return Ok(Vec::new());
        };
        Member::read_components(&mut reader)
    }

    /// The attributes in a table, but for those whose name is no text.
    #[inline]
    pub(super) fn attributes_in(&self, table: Attributes) -> impl Iterator<Item = Attribute<'_>> {
        let class = self.pool().bytes();
        let mut reader = Reader::at(class, table.0 as usize);
        (0..reader.u16().unwrap_or(0)).filter_map(
            #[inline(always)]
            move |_| {
                let (name_index, length) = (reader.u16().ok()?, reader.u32().ok()?);
                let (start, bytes) = (reader.position(), reader.take(length as usize).ok()?);
                let content = Reader::at(&class[..reader.position()], start);
                Some(Attribute {
                    name_index,
                    name: self.pool().raw_text(name_index).ok()?,
                    content,
                    bytes,
                })
            },
        )
    }

    /// The content of the first attribute with this name.
    pub(crate) fn attribute(&self, table: Attributes, name: &str) -> Option<&[u8]> {
        self.attributes_in(table)
            .find(|attribute| attribute.name == name.as_bytes())
            .map(|attribute| attribute.bytes)
    }

    #[inline]
    pub(super) fn attribute_reader(&self, table: Attributes, name: &str) -> Option<Reader<'_>> {
        self.attributes_in(table)
            .find(|attribute| attribute.name == name.as_bytes())
            .map(|attribute| attribute.content)
    }
}
