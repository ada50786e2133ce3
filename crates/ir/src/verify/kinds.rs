//! The kinds that each operation takes and gives.

use super::{Checked, Culprit};
use crate::{
    Body, ClassRef, Flags, Kind, Loadable, MethodId, MethodType, Op, Operand, Program, QuadId,
    Type, UnaryOp,
};

impl Program {
    /// The kind of what `op` gives in `body`; `None` if it gives nothing.
    pub fn result_kind(&self, body: &Body, op: &Op) -> Option<Kind> {
        match op {
            Op::Move { value } | Op::Unary { op: UnaryOp::Neg, value } => Some(body.kind(*value)),
            Op::Unary { op: UnaryOp::ToLong, .. } => Some(Kind::Long),
            Op::Unary { op: UnaryOp::ToFloat, .. } => Some(Kind::Float),
            Op::Unary { op: UnaryOp::ToDouble, .. } => Some(Kind::Double),
            Op::Binary { op, lhs, .. } if !op.is_comparison() => Some(body.kind(*lhs)),
            Op::Phi { inputs } => inputs.first().map(|input| body.kind(input.1)),
            Op::LoadConstant { constant: Loadable::Value(value) } => Some(value.kind()),
            Op::LoadConstant { constant: Loadable::Dynamic(constant) } => Some(constant.ty.kind()),
            Op::Unary { .. }
            | Op::Binary { .. }
            | Op::InstanceOf { .. }
            | Op::HasClass { .. }
            | Op::ArrayLength { .. } => Some(Kind::Int),
            Op::LoadConstant { .. }
            | Op::Cast { .. }
            | Op::New { .. }
            | Op::NewArray { .. }
            | Op::NewMultiArray { .. }
            | Op::Catch => Some(Kind::Ref),
            Op::ArrayLoad { element, .. } => Some(element.kind()),
            Op::GetField { field, .. } | Op::GetStatic { field } => {
                Some(self.field_ref_name(*field).ty.kind())
            }
            Op::Call { method, .. } => {
                self.returned_kind(self.method_ref_name(*method).signature.ty)
            }
            Op::CallDynamic { site, .. } => self.returned_kind(site.ty),
            Op::NullCheck { .. }
            | Op::BoundsCheck { .. }
            | Op::ZeroCheck { .. }
            | Op::SizeCheck { .. }
            | Op::StoreCheck { .. }
            | Op::ArrayStore { .. }
            | Op::PutField { .. }
            | Op::PutStatic { .. }
            | Op::InitClass { .. }
            | Op::MonitorEnter { .. }
            | Op::MonitorExit { .. }
            | Op::Goto { .. }
            | Op::Branch { .. }
            | Op::Switch { .. }
            | Op::Return { .. }
            | Op::Throw { .. } => None,
        }
    }

    /// The kinds of a call's arguments, any receiver first.
    pub fn argument_kinds(&self, ty: MethodType, has_receiver: bool) -> impl Iterator<Item = Kind> {
        let params = self.prototype(ty).params.iter().map(|param| param.kind());
        has_receiver.then_some(Kind::Ref).into_iter().chain(params)
    }

    pub(crate) fn parameter_kinds(&self, method: MethodId, flags: Flags) -> Vec<Kind> {
        self.argument_kinds(self.signature(method).ty, !flags.is_static()).collect()
    }

    fn returned_kind(&self, ty: MethodType) -> Option<Kind> {
        self.prototype(ty).result.map(Type::kind)
    }
}

pub(super) fn check(program: &Program, body: &Body) -> Checked {
    if let Some(method) = program.try_method(body.method()) {
        let expected = program.argument_kinds(method.signature.ty, !method.flags.is_static());
        let fits = body.params().iter().map(|&reg| body.kind(reg)).eq(expected);
        Culprit::Body.require(fits, "the parameters do not fit the method's descriptor")?;
    }
    body.quads().try_for_each(|id| check_quad(program, body, id))
}

fn check_quad(program: &Program, body: &Body, id: QuadId) -> Checked {
    let (quad, culprit) = (&body[id], Culprit::Quad(id));
    culprit
        .require(operands_fit(program, body, &quad.op), "its operands do not fit the operation")?;
    match (quad.result.map(|reg| body.kind(reg)), program.result_kind(body, &quad.op)) {
        (Some(held), Some(given)) if held != given => {
            Err(culprit
                .fault(format!("it puts a value of kind {given} in a register of kind {held}")))
        }
        (Some(_), None) => Err(culprit.fault("it has no result to assign")),
        (None, Some(_)) if !matches!(quad.op, Op::Call { .. } | Op::CallDynamic { .. }) => {
            Err(culprit.fault("it needs a register for its result"))
        }
        _ => Ok(()),
    }
}

fn operands_fit(program: &Program, body: &Body, op: &Op) -> bool {
    let kind = |operand: &Operand| body.kind(*operand);
    let is_int = |operand| kind(operand) == Kind::Int;
    let is_ref = |operand| kind(operand) == Kind::Ref;
    let holds = |field, value| program.field_ref_name(field).ty.kind() == kind(value);
    let dimensions = |class: &ClassRef| {
        program.text(program.class_ref_name(*class)).bytes().take_while(|&it| it == b'[').count()
    };
    match op {
        Op::Move { .. } | Op::GetStatic { .. } | Op::InitClass { .. } => true,
        Op::Catch | Op::Goto { .. } => true,
        Op::LoadConstant { constant } => !matches!(constant, Loadable::Value(_)),
        Op::Unary { op, value } => op.result_kind(kind(value)).is_some(),
        Op::Binary { op, lhs, rhs } => op.result_kind(kind(lhs), kind(rhs)).is_some(),
        Op::Phi { inputs } => inputs.windows(2).all(|pair| kind(&pair[0].1) == kind(&pair[1].1)),
        Op::NullCheck { value }
        | Op::Cast { value, .. }
        | Op::InstanceOf { value, .. }
        | Op::HasClass { value, .. }
        | Op::ArrayLength { array: value }
        | Op::GetField { object: value, .. }
        | Op::MonitorEnter { object: value }
        | Op::MonitorExit { object: value }
        | Op::Throw { exception: value } => is_ref(value),
        Op::BoundsCheck { array, index } | Op::ArrayLoad { array, index, .. } => {
            is_ref(array) && is_int(index)
        }
        Op::ZeroCheck { value } => kind(value).is_integral(),
        Op::SizeCheck { value } | Op::Switch { value, .. } => is_int(value),
        Op::StoreCheck { array, value } => is_ref(array) && is_ref(value),
        Op::New { class } => dimensions(class) == 0,
        Op::NewArray { class, length } => dimensions(class) > 0 && is_int(length),
        Op::NewMultiArray { class, lengths } => {
            (1..=dimensions(class)).contains(&lengths.len()) && lengths.iter().all(is_int)
        }
        Op::ArrayStore { element, array, index, value } => {
            is_ref(array) && is_int(index) && kind(value) == element.kind()
        }
        Op::PutField { field, object, value } => is_ref(object) && holds(*field, value),
        Op::PutStatic { field, value } => holds(*field, value),
        Op::Call { kind: call, method, args } => {
            let ty = program.method_ref_name(*method).signature.ty;
            args.iter().map(kind).eq(program.argument_kinds(ty, call.has_receiver()))
        }
        Op::CallDynamic { site, args } => {
            args.iter().map(kind).eq(program.argument_kinds(site.ty, false))
        }
        Op::Branch { cond, lhs, rhs, .. } => kind(lhs) == kind(rhs) && cond.applies_to(kind(lhs)),
        Op::Return { value } => {
            value.as_ref().map(kind) == program.returned_kind(program.signature(body.method()).ty)
        }
    }
}
