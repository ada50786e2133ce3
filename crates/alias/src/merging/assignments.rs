//! The reference assignments that a body makes.

use quadra_ir::{Body, ClassId, Element, Op, Operand, Program, Type};

use crate::{RefType, RegisterTypes};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Assignment {
    pub(super) from: RefType,
    pub(super) to: RefType,
    /// Whether the JVM tests the value's class.
    is_checked: bool,
}

impl Assignment {
    /// The interface, perhaps an array's element type, that this may give an object which does not
    /// implement it. The verifier allows that, and classes compiled at different times can do it.
    pub(super) fn unchecked_interface(self, program: &Program) -> Option<ClassId> {
        let to = self.to.class(program).filter(|_| !self.is_checked)?;
        let element = std::iter::successors(Some(to), |&it| program.component_class(it)).last()?;
        let fits = self.from.class(program).is_some_and(|from| program.is_subtype(from, to));
        (!fits && program.class(element).flags.is_interface()).then_some(element)
    }
}

/// Visits each assignment. Copies between registers are not among them: a register has the types of
/// all that it is given. Nor is passing a receiver.
pub(super) fn for_each_assignment(
    program: &Program,
    body: &Body,
    mut visit: impl FnMut(Assignment),
) {
    let types = RegisterTypes::new(program, body);
    let context = program.method_class(body.method());
    let declared = |ty: Type| RefType::declared_in(program, context, ty);
    for quad in body.quads() {
        let is_checked = matches!(body[quad].op, Op::Cast { .. } | Op::ArrayStore { .. });
        let mut assign = |value: Operand, to: Option<RefType>| {
            let Some(to) = to else { return };
            types.of(value).iter().for_each(|&from| visit(Assignment { from, to, is_checked }));
        };
        match body[quad].op {
            Op::Cast { class, value } => assign(value, Some(RefType::Declared(class))),
            Op::PutField { field, value, .. } | Op::PutStatic { field, value } => {
                assign(value, declared(program.field_ref_name(field).ty));
            }
            Op::ArrayStore { element: Element::Ref, array, value, .. } => {
                types.of(array).iter().for_each(|array| assign(value, array.component(program)));
            }
            Op::Return { value: Some(value) } => {
                let result = program.prototype(program.signature(body.method()).ty).result;
                assign(value, result.and_then(declared));
            }
            Op::Throw { exception } => assign(exception, Some(RefType::Unknown)),
            Op::Call { method, ref args, .. } => {
                let name = program.method_ref_name(method);
                let params = &program.prototype(name.signature.ty).params;
                for (&arg, &param) in args.iter().rev().zip(params.iter().rev()) {
                    assign(arg, declared(param));
                }
                // An array's `clone` hands its elements back under the type `Object`.
                if program.text(name.signature.name) == "clone"
                    && args.len() > params.len()
                    && RefType::Declared(name.class).class(program).is_none_or(|it| {
                        program.is_array(it) || program.class(it).superclass.is_none()
                    })
                {
                    assign(args[0], Some(RefType::Unknown));
                }
            }
            _ => {}
        }
    }
}
