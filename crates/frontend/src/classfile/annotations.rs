//! The names of run-time visible annotations (JVMS 4.7.16).

use quadra_ir::{Program, Symbol};
use smallvec::SmallVec;

use super::layout::Attributes;
use super::{ClassFile, Reader};
use crate::error::{Parsed, malformed};

/// The classes of the annotations in `table`, as far as they can be read: a JVM loads a class with
/// damaged ones.
pub(super) fn annotation_classes(
    program: &Program,
    class: &ClassFile,
    table: Attributes,
) -> Vec<Symbol> {
    let Some(mut reader) = class.attribute_reader(table, "RuntimeVisibleAnnotations") else {
        return Vec::new();
    };
    let count = reader.u16().unwrap_or(0);
    let next = |_| {
        let descriptor = class.pool().text(reader.u16().ok()?).ok()?;
        skip_elements(&mut reader).ok()?;
        program.field_type(&descriptor)?.class_name()
    };
    (0..count).map_while(next).collect()
}

/// Steps over one annotation's named values. They nest to any depth, so this keeps a stack of its
/// own.
fn skip_elements(reader: &mut Reader<'_>) -> Parsed<()> {
    let mut open_lists: SmallVec<(u16, bool), 4> = SmallVec::from([(reader.u16()?, true)]);
    while let Some((remaining, is_named)) = open_lists.pop() {
        if remaining == 0 {
            continue;
        }
        open_lists.push((remaining - 1, is_named));
        reader.take(if is_named { 2 } else { 0 })?;
        match reader.u8()? {
            b'B' | b'C' | b'D' | b'F' | b'I' | b'J' | b'S' | b'Z' | b's' | b'c' => {
                _ = reader.take(2)?
            }
            b'e' => _ = reader.take(4)?,
            b'[' => open_lists.push((reader.u16()?, false)),
            b'@' => open_lists.push((reader.take(2).and_then(|_class| reader.u16())?, true)),
            other => return Err(malformed!("an annotation's value has the unknown tag {other}")),
        }
    }
    Ok(())
}
