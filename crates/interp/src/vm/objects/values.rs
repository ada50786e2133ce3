//! Between words and the other forms of a value: boxes, and the embedder's [`Value`]s.

use quadra_ir::{ClassId, Const, LoaderId, Type, UnaryOp};

use crate::Value;
use crate::error::Cause;
use crate::exec::arithmetic::number_word;
use crate::vm::{Res, Vm};
use crate::word::{Ref, Word};

const BOXES: [(Type, &str); 8] = [
    (Type::Boolean, "java/lang/Boolean"),
    (Type::Byte, "java/lang/Byte"),
    (Type::Char, "java/lang/Character"),
    (Type::Short, "java/lang/Short"),
    (Type::Int, "java/lang/Integer"),
    (Type::Long, "java/lang/Long"),
    (Type::Float, "java/lang/Float"),
    (Type::Double, "java/lang/Double"),
];

/// Converts a primitive value, if `to` is its type or a wider one (JLS 5.1.2).
pub(crate) fn widen(word: u64, from: Type, to: Type) -> Option<u64> {
    const WIDENING: [Type; 6] =
        [Type::Byte, Type::Short, Type::Int, Type::Long, Type::Float, Type::Double];
    let rank = |ty| WIDENING.iter().position(|&it| it == ty);
    if from == to {
        return Some(word);
    }
    if rank(if from == Type::Char { Type::Short } else { from })? >= rank(to)? {
        return None;
    }
    let value = match from {
        Type::Long => Const::Long(word as i64),
        Type::Float => Const::Float(word as u32),
        _ => Const::Int(word as i32),
    };
    match to {
        Type::Long => number_word(UnaryOp::ToLong.fold(value)?),
        Type::Float => number_word(UnaryOp::ToFloat.fold(value)?),
        Type::Double => number_word(UnaryOp::ToDouble.fold(value)?),
        _ => Some(word),
    }
}

impl Vm<'_> {
    /// A new box for a primitive value; a reference itself.
    pub(crate) fn box_value(&mut self, ty: Type, word: u64) -> Res<Ref> {
        let Some(&(_, class)) = BOXES.iter().find(|it| it.0 == ty) else {
            return Ok(Ref::from_word(word));
        };
        let boxed = self.new_library_object(class)?;
        self.set(boxed, "value", word)?;
        Ok(boxed)
    }

    /// The type and the value in a box; `None` for any other reference.
    pub(crate) fn unbox(&mut self, object: Ref) -> Res<Option<(Type, u64)>> {
        let class = self
            .heap
            .shape(object)
            .class
            .filter(|&it| self.program.class_loader(it) == LoaderId::BOOT);
        let found =
            class.and_then(|class| BOXES.iter().find(|it| it.1 == self.program.class_name(class)));
        found.map(|&(ty, _)| Ok((ty, self.get(object, "value")?))).transpose()
    }

    /// The word for an argument of the type `ty` in the declarations of `context`.
    pub(in crate::vm) fn import(&mut self, value: &Value, context: ClassId, ty: Type) -> Res<u64> {
        let primitive = match *value {
            Value::Boolean(value) => Some((Type::Boolean, value.to_word())),
            Value::Int(value) => {
                let fits = |ty| match ty {
                    Type::Byte => i8::try_from(value).is_ok(),
                    Type::Char => u16::try_from(value).is_ok(),
                    ty => ty == Type::Short && i16::try_from(value).is_ok(),
                };
                Some((if fits(ty) { ty } else { Type::Int }, value.to_word()))
            }
            Value::Long(value) => Some((Type::Long, value.to_word())),
            Value::Float(value) => Some((Type::Float, value.to_word())),
            Value::Double(value) => Some((Type::Double, value.to_word())),
            _ => None,
        };
        let word = match ty {
            Type::Object(name) => {
                let class = self.resolve_name(context, name)?;
                let object = match (value, primitive, self.program.component_type(name)) {
                    (Value::Null, ..) => return Ok(0),
                    (Value::String(text), ..) => self.new_string(text)?,
                    (Value::Array(values), _, Some(component)) => {
                        self.import_array(values, context, class, component)?
                    }
                    (_, Some((ty, word)), _) => self.box_value(ty, word)?,
                    _ => Ref::NULL,
                };
                self.is_instance(object, class)?.then_some(object.to_word())
            }
            _ => primitive.and_then(|(from, word)| widen(word, from, ty)),
        };
        word.ok_or_else(|| {
            self.stop(Cause::Usage(format!(
                "the argument {value} is no {}",
                self.program.show_type(ty)
            )))
        })
    }

    fn import_array(
        &mut self,
        values: &[Value],
        context: ClassId,
        class: ClassId,
        component: Type,
    ) -> Res<Ref> {
        let shape = self.shape(class);
        let array = self.new_array(shape, values.len() as u32)?;
        for (index, value) in (0..).zip(values) {
            let word = self.import(value, context, component)?;
            self.set_element(array, index, word)?;
        }
        Ok(array)
    }

    /// Arrays are followed as deep as their own type goes, so a cycle ends.
    pub(in crate::vm) fn export(&mut self, word: u64, ty: Type, is_element: bool) -> Res<Value> {
        let object = Ref::from_word(word);
        let name = match ty {
            Type::Boolean => return Ok(Value::Boolean(bool::from_word(word))),
            Type::Byte | Type::Char | Type::Short | Type::Int => {
                return Ok(Value::Int(i32::from_word(word)));
            }
            Type::Long => return Ok(Value::Long(i64::from_word(word))),
            Type::Float => return Ok(Value::Float(f32::from_word(word))),
            Type::Double => return Ok(Value::Double(f64::from_word(word))),
            Type::Object(_) if object.is_null() => return Ok(Value::Null),
            Type::Object(name) => name,
        };
        let (program, class) = (self.program, self.class_of(object)?);
        let component =
            program.component_type(if is_element { name } else { program.class_symbol(class) });
        Ok(if let Some(component) = component {
            let elements =
                self.elements(object)?.into_iter().map(|it| self.export(it, component, true));
            Value::Array(elements.collect::<Res<_>>()?)
        } else if let Some((ty, word)) = self.unbox(object)? {
            self.export(word, ty, false)?
        } else if program.class_symbol(class) == program.well_known().string {
            Value::String(self.text(object)?)
        } else {
            Value::Object(self.class_name(class))
        })
    }
}
