//! A copy of a class file that holds its declarations and nothing else.
//!
//! It has no code, annotations or bootstrap methods, and only the constants that the rest refers
//! to. Those are all a parser needs to see before a method is lifted.

use quadra_ir::Flags;

use super::layout::Attributes;
use super::pool::unexpected;
use super::{ClassFile, MAGIC, Member, Reader, Tag};
use crate::error::{Parsed, malformed};

/// The bit of a class's flags that marks a module. A JVM ignores it in a class from before modules.
const MODULE_FLAG: u16 = 0x8000;

/// What an attribute holds, in 16-bit words.
enum Shape {
    Constants,
    CountedConstants,
    /// A count, and rows of three constants and flags.
    InnerClasses,
    Record,
}

pub(super) fn abridge(file: &ClassFile) -> Parsed<Vec<u8>> {
    let original = file.pool().bytes();
    let mut copy = Abridged {
        file,
        pool: Vec::with_capacity(file.header.end + 16 * (file.fields.len() + file.methods.len())),
        pool_bound: 1,
        renumbered: vec![0; file.pool().bound().into()],
        rest: Vec::with_capacity(64 + 16 * (file.fields.len() + file.methods.len())),
    };
    copy.pool.extend(&original[..MAGIC.len() + 6]);
    let mut header = Reader::at(original, file.header.pool_end);
    copy.word(header.u16()? & if file.major_version() < 53 { !MODULE_FLAG } else { !0 });
    copy.constant(header.u16()?)?;
    copy.constant(header.u16()?)?;
    copy.counted_constants(&mut header)?;
    copy.members(&file.fields, true)?;
    copy.members(&file.methods, true)?;
    copy.attributes(file.attributes, None)?;
    let Abridged { pool: mut bytes, pool_bound, rest, .. } = copy;
    bytes[MAGIC.len() + 4..][..2].copy_from_slice(&pool_bound.to_be_bytes());
    bytes.extend(rest);
    Ok(bytes)
}

struct Abridged<'a> {
    file: &'a ClassFile,
    /// The copy up to the end of its pool.
    pool: Vec<u8>,
    pool_bound: u16,
    /// For each original constant, its index in the copy, or 0.
    renumbered: Vec<u16>,
    rest: Vec<u8>,
}

impl Abridged<'_> {
    fn members(&mut self, members: &[Member], with_flags: bool) -> Parsed<()> {
        self.word(members.len() as u16);
        for member in members {
            if with_flags {
                self.word(member.flags);
            }
            self.constant(member.name)?;
            self.constant(member.descriptor)?;
            self.attributes(member.attributes, Some(member))?;
        }
        Ok(())
    }

    /// Like a JVM, this ignores an attribute that is out of place or newer than the class's
    /// version.
    fn attributes(&mut self, table: Attributes, owner: Option<&Member>) -> Parsed<()> {
        let (file, count_at, mut count) = (self.file, self.rest.len(), 0u16);
        let is_static =
            owner.is_some_and(|member| Flags::from_bits_retain(member.flags).is_static());
        self.word(0);
        for attribute in file.attributes_in(table) {
            let (since_version, shape) = match (attribute.name, owner) {
                (b"ConstantValue", _) if is_static => (0, Shape::Constants),
                (b"Exceptions", Some(_)) => (0, Shape::CountedConstants),
                (b"SourceFile", None) => (0, Shape::Constants),
                (b"InnerClasses", None) => (0, Shape::InnerClasses),
                (b"Signature", _) | (b"EnclosingMethod", None) => (49, Shape::Constants),
                (b"NestHost", None) => (55, Shape::Constants),
                (b"NestMembers", None) => (55, Shape::CountedConstants),
                (b"Record", None) => (60, Shape::Record),
                (b"PermittedSubclasses", None) => (61, Shape::CountedConstants),
                _ => continue,
            };
            if file.major_version() >= since_version {
                count += 1;
                self.constant(attribute.name_index)?;
                self.attribute(shape, attribute.content)?;
            }
        }
        self.rest[count_at..][..2].copy_from_slice(&count.to_be_bytes());
        Ok(())
    }

    fn attribute(&mut self, shape: Shape, mut content: Reader<'_>) -> Parsed<()> {
        self.rest.extend([0; 4]);
        let start = self.rest.len();
        match shape {
            Shape::Constants => {
                while !content.is_at_end() {
                    self.constant(content.u16()?)?;
                }
            }
            Shape::CountedConstants => self.counted_constants(&mut content)?,
            Shape::InnerClasses => {
                let rows = content.table::<4>()?;
                self.word(rows.len() as u16);
                for [constants @ .., flags] in rows {
                    constants.into_iter().try_for_each(|index| self.constant(index))?;
                    self.word(flags);
                }
            }
            Shape::Record => self.members(&Member::read_components(&mut content)?, false)?,
        }
        let length = (self.rest.len() - start) as u32;
        self.rest[start - 4..start].copy_from_slice(&length.to_be_bytes());
        Ok(())
    }

    fn counted_constants(&mut self, reader: &mut Reader<'_>) -> Parsed<()> {
        let mut indices = reader.table::<1>()?;
        self.word(indices.len() as u16);
        indices.try_for_each(|[index]| self.constant(index))
    }

    /// Writes the new index of a constant, or 0 for none.
    #[inline]
    fn constant(&mut self, index: u16) -> Parsed<()> {
        let copied = if index == 0 { 0 } else { self.copy_constant(index)? };
        self.word(copied);
        Ok(())
    }

    fn copy_constant(&mut self, index: u16) -> Parsed<u16> {
        if let Some(&copied @ 1..) = self.renumbered.get(usize::from(index)) {
            return Ok(copied);
        }
        let pool = self.file.pool();
        let (tag, mut content) = pool.entry(index)?;
        let (texts, verbatim) = match tag {
            Tag::Utf8 => (0, 2 + usize::from(content.clone().u16()?)),
            Tag::Integer | Tag::Float => (0, 4),
            Tag::Long | Tag::Double => (0, 8),
            Tag::Class | Tag::String => (1, 0),
            Tag::NameAndType => (2, 0),
            _ => return Err(unexpected(index, tag)),
        };
        let (number, mut copied_texts) = (pool.bytes()[content.position() - 1], [[0; 2]; 2]);
        for copied in &mut copied_texts[..texts] {
            // Checked first, so that the copy has no cycle of references, and no descriptor that a
            // `str` cannot hold.
            let text = content.u16()?;
            if tag == Tag::NameAndType {
                pool.text(text).map(drop)
            } else {
                pool.raw_text(text).map(drop)
            }?;
            *copied = self.copy_constant(text)?.to_be_bytes();
        }
        self.pool.push(number);
        self.pool.extend(if texts > 0 {
            copied_texts[..texts].as_flattened()
        } else {
            content.take(verbatim)?
        });
        let copied = self.pool_bound;
        let places = if matches!(tag, Tag::Long | Tag::Double) { 2 } else { 1 };
        self.pool_bound = copied
            .checked_add(places)
            .ok_or_else(|| malformed!("the last constant runs over the end of the pool"))?;
        self.renumbered[usize::from(index)] = copied;
        Ok(copied)
    }

    #[inline]
    fn word(&mut self, value: u16) {
        self.rest.extend(value.to_be_bytes());
    }
}
