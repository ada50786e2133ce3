//! A method's `Code` attribute, with its lines and variable names (JVMS 4.7.3, 4.7.12, 4.7.13 and
//! 4.7.24).

use std::ops::Range;

use quadra_ir::Kind;

use super::layout::Attributes;
use super::{ClassFile, Member, Reader};
use crate::error::{Parsed, malformed};

/// The parts of a `Code` attribute, still as bytes.
pub(crate) struct CodeAttribute<'a> {
    class: &'a ClassFile,
    method: Member,
    pub(crate) max_locals: u16,
    pub(crate) bytes: &'a [u8],
    exception_table: Reader<'a>,
    attributes: Attributes,
}

/// A source variable, and the bytecode offsets at which a slot holds it.
pub(crate) struct LocalVariable {
    pub(crate) slot: u16,
    pub(crate) kind: Kind,
    pub(crate) scope: Range<u32>,
    /// A pool index.
    pub(crate) name: u16,
}

impl<'a> CodeAttribute<'a> {
    pub(crate) fn of(class: &'a ClassFile, method: Member) -> Parsed<Self> {
        let missing = || malformed!("the method is neither abstract nor native, yet has no code");
        let mut reader = class.attribute_reader(method.attributes, "Code").ok_or_else(missing)?;
        let (_max_stack, max_locals, length) = (reader.u16()?, reader.u16()?, reader.u32()?);
        if !(1..=0xFFFF).contains(&length) {
            return Err(malformed!("the code is {length} bytes long; a JVM allows 1 to 65535"));
        }
        let bytes = reader.take(length as usize)?;
        let exception_table = reader.clone();
        let _rows = reader.table::<4>()?;
        Ok(CodeAttribute {
            class,
            method,
            max_locals,
            bytes,
            exception_table,
            attributes: Attributes::skip(&mut reader)?,
        })
    }

    /// Rows of start, end and handler offsets, and the pool index of the class caught, or 0 for
    /// all.
    pub(crate) fn exception_table(&self) -> Parsed<impl Iterator<Item = [u16; 4]> + use<'a>> {
        self.exception_table.clone().table()
    }

    /// Makes `lines` this method's.
    pub(crate) fn read_lines(&self, lines: &mut Lines) {
        let mut rows = std::mem::take(&mut lines.rows);
        rows.clear();
        self.tables("LineNumberTable").for_each(|table| rows.extend(table));
        rows.sort_by_key(|&[start, _]| start);
        *lines = Lines { rows, ..Lines::default() };
    }

    /// Makes `variables` the variable table, sorted by slot, kind and start.
    pub(crate) fn read_local_variables(&self, variables: &mut Vec<LocalVariable>) {
        let variable = |[start, length, name, descriptor, slot]: [u16; 5]| {
            let kind = match self.class.pool().raw_text(descriptor).ok()?.first()? {
                b'L' | b'[' => Kind::Ref,
                &letter => quadra_ir::Type::from_letter(letter)?.kind(),
            };
            Some(LocalVariable {
                slot,
                kind,
                scope: start.into()..u32::from(start) + u32::from(length),
                name,
            })
        };
        variables.clear();
        self.tables("LocalVariableTable")
            .for_each(|table| variables.extend(table.filter_map(variable)));
        variables.sort_by_key(|variable| (variable.slot, variable.kind, variable.scope.start));
    }

    /// The pool index of the name that `javac -parameters` recorded for a parameter.
    pub(crate) fn parameter_name(&self, position: usize) -> Option<u16> {
        let mut reader = self.class.attribute_reader(self.method.attributes, "MethodParameters")?;
        reader.take(1 + position * 4).and_then(|_| reader.u16()).ok().filter(|&name| name != 0)
    }

    /// The tables with this name. A damaged one only costs its debug information.
    #[inline(always)]
    fn tables<const N: usize>(
        &self,
        name: &'static str,
    ) -> impl Iterator<Item = impl Iterator<Item = [u16; N]>> {
        let attributes = self.class.attributes_in(self.attributes);
        let named = attributes.filter(move |attribute| attribute.name == name.as_bytes());
        named.filter_map(|mut attribute| attribute.content.table().ok())
    }
}

/// Source lines by bytecode offset. It remembers its last answer, since most questions are about
/// the next instruction.
#[derive(Default)]
pub(crate) struct Lines {
    rows: Vec<[u16; 2]>,
    /// How many rows start at or before `span`.
    passed: usize,
    span: Range<u32>,
    first: Option<u32>,
    last: Option<u32>,
}

impl Lines {
    /// Of several rows with one start, HotSpot takes the first at that very offset and the last
    /// after it.
    #[inline]
    pub(crate) fn at(&mut self, offset: u16) -> Option<u32> {
        if !self.span.contains(&offset.into()) {
            self.seek(offset);
        }
        if u32::from(offset) == self.span.start { self.first } else { self.last }
    }

    fn seek(&mut self, offset: u16) {
        let starts_by = |index: usize| self.rows.get(index).is_some_and(|row| row[0] <= offset);
        let is_next = starts_by(self.passed) && !starts_by(self.passed + 1);
        self.passed = if is_next {
            self.passed + 1
        } else {
            self.rows.partition_point(|row| row[0] <= offset)
        };
        let (before, after) = self.rows.split_at(self.passed);
        let start = before.last().map_or(0, |row| row[0]);
        let is_tied = before.len() > 1 && before[before.len() - 2][0] == start;
        let tied = &before[if is_tied {
            before.partition_point(|row| row[0] < start)
        } else {
            before.len().saturating_sub(1)
        }..];
        self.span = start.into()..after.first().map_or(u32::MAX, |row| row[0].into());
        (self.first, self.last) =
            (tied.first().map(|row| row[1].into()), tied.last().map(|row| row[1].into()));
    }
}
