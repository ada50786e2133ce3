//! The reference assignments that a body makes.

use quadra_ir::{Body, Element, Op, Operand, Program, Type};

use crate::{RefType, RegisterTypes};

/// Visits the source and the destination of each assignment. Copies between registers are not
/// among them: a register has the types of all that it is given. Nor is passing a receiver.
pub(super) fn for_each_assignment(
    program: &Program,
    body: &Body,
    mut visit: impl FnMut(RefType, RefType),
) {
    let types = RegisterTypes::new(program, body);
    let context = program.method_class(body.method());
    let declared = |ty: Type| RefType::declared_in(program, context, ty);
    let mut assign = |value: Operand, to: Option<RefType>| {
        to.inspect(|&to| types.of(value).iter().for_each(|&from| visit(from, to)));
    };
    for quad in body.quads() {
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
