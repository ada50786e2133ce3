//! The casts, boxing and widening between a functional interface's types and its target's, as
//! `LambdaMetafactory` documents them.

use quadra_ir::{Kind, LoaderId, Op, Operand, Type, UnaryOp};

use crate::draft::{Draft, OBJECT, Wrapper};

/// Between two primitive types, only widening is allowed. What involves a reference is checked as
/// it runs.
pub(super) fn is_convertible(from: Type, to: Type) -> bool {
    from.kind() <= to.kind() || from.kind() == Kind::Ref
}

/// Converts values, naming classes through one loader.
pub(super) struct Converter<'d, 'p> {
    pub(super) draft: &'d mut Draft<'p>,
    pub(super) loader: LoaderId,
}

impl Converter<'_, '_> {
    /// Makes a `to` of `value`, which is declared as a `from` and must be a `checked`.
    pub(super) fn convert(
        &mut self,
        value: Operand,
        from: Type,
        checked: Type,
        to: Type,
    ) -> Operand {
        match (Wrapper::of(from), Wrapper::of(to)) {
            (Some(_), Some(_)) => self.widen(value, to),
            (Some(_), None) => {
                let boxed_as = self.as_wrapper(to).map_or(from, |wrapper| wrapper.primitive);
                let value = self.widen(value, boxed_as);
                self.draft.boxed(value, boxed_as)
            }
            (None, target) => {
                let checked = if checked.kind() == Kind::Ref { checked } else { from };
                let value = self.cast(value, from, checked);
                match target {
                    Some(target) => self.unbox(value, checked, target),
                    None => self.cast(value, checked, to),
                }
            }
        }
    }

    fn unbox(&mut self, value: Operand, from: Type, to: Wrapper) -> Operand {
        if let Some(wrapper) = self.as_wrapper(from) {
            let value = self.draft.unboxed(value, wrapper.class, wrapper);
            return self.widen(value, to.primitive);
        }
        let class = if matches!(to.primitive, Type::Boolean | Type::Char) {
            to.class
        } else {
            "java/lang/Number"
        };
        let value = self.cast(value, from, Type::Object(self.draft.program.symbol(class)));
        self.draft.unboxed(value, class, to)
    }

    fn widen(&mut self, value: Operand, to: Type) -> Operand {
        let op = match to.kind() {
            kind if kind == self.draft.kind(value) => return value,
            Kind::Long => UnaryOp::ToLong,
            Kind::Float => UnaryOp::ToFloat,
            Kind::Double => UnaryOp::ToDouble,
            Kind::Int | Kind::Ref => UnaryOp::ToInt,
        };
        self.draft.define(to.kind(), Op::Unary { op, value })
    }

    fn cast(&mut self, value: Operand, from: Type, to: Type) -> Operand {
        let program = self.draft.program;
        let class = to.class_name().filter(|&name| to != from && program.text(name) != OBJECT);
        class.map_or(value, |name| self.draft.cast(program.class_ref(self.loader, name), value))
    }

    fn as_wrapper(&self, ty: Type) -> Option<Wrapper> {
        Wrapper::named(self.draft.program.text(ty.class_name()?))
    }
}
