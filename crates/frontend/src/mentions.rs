//! What a method's code names, read off its instructions with no analysis.

use quadra_ir::{Const, Loadable, Mention, Origin, Type};

use crate::bytecode::{Instruction, decode};
use crate::classfile::{CodeAttribute, Constants, Lines, Member};
use crate::limits::Budget;

/// `None` for damaged code, and for the instructions that lifting makes more of than they name.
pub(crate) fn mentions(constants: Constants<'_>, method: Member) -> Option<Vec<(Origin, Mention)>> {
    let attribute = CodeAttribute::of(constants.class, method).ok()?;
    let (code, mut lines) = (decode(&attribute).ok()?, Lines::default());
    attribute.read_lines(&mut lines);
    let (program, mut budget) = (constants.program, Budget::new());
    let array_of = |component| program.class_ref(constants.loader, program.array_name(component));
    let mut found = Vec::with_capacity(code.instructions.len() / 2);
    for (&instruction, &offset) in code.instructions.iter().zip(&code.offsets) {
        let mention = match instruction {
            Instruction::Invoke(kind, index) => {
                Mention::Call(kind, constants.method_ref(index).ok()?)
            }
            Instruction::Field(access, index) if access.is_static() => {
                Mention::Static(constants.field_ref(index).ok()?)
            }
            Instruction::New(index) => Mention::New(constants.class_ref(index).ok()?),
            Instruction::NewArray(index) => {
                let component = program.class_ref_name(constants.class_ref(index).ok()?);
                Mention::NewArray(array_of(Type::Object(component)))
            }
            Instruction::NewPrimitiveArray(letter) => {
                Mention::NewArray(array_of(Type::from_letter(letter)?))
            }
            Instruction::LoadConstant { index, .. } => {
                match constants.loadable(index, &mut budget).ok()? {
                    Loadable::Value(Const::String(string)) => Mention::String(string),
                    Loadable::Value(_) => continue,
                    Loadable::Class(class) => Mention::Class(class),
                    _ => return None,
                }
            }
            Instruction::InvokeDynamic(_) | Instruction::NewMultiArray { .. } => return None,
            _ => continue,
        };
        found.push((Origin::new(offset.into(), lines.at(offset)), mention));
    }
    Some(found)
}
