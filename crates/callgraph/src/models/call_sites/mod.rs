//! The models that work at a call, where its own arguments and constants can be seen.

mod heap;
mod reflective;

use quadra_ir::{
    Bootstrap, Const, Handle, Kind, Loadable, MethodId, MethodRef, Op, Operand, QuadId, Type,
};

use super::table::{AtCall, Reflective};
use super::{Hook, Model, call_missing_code, declared_operands};
use crate::Gap;
use crate::summary::{Definition, Part, Translation, Value};
use crate::ty::{Face, Filter, Member, Party, Ty};
use crate::world::World;

/// Adds the model of a call of `callee`, if it has one. The call itself is still made: this gives
/// where its result is to go, which is nowhere if the model knows better.
pub(crate) fn at_call(
    code: &mut Translation,
    quad: QuadId,
    callee: MethodId,
    result: Option<Value>,
) -> Option<Value> {
    let (world, body) = (code.out.world, code.body);
    let (Some(model), Op::Call { args, .. }) =
        (world.setting.table.at_call(world, body.method(), callee), &body[quad].op)
    else {
        return result;
    };
    let to = result.unwrap_or_else(|| code.out.local());
    let mut call = CallSite { code, quad, callee, args, to };
    let replaces_result = call.apply(model).unwrap_or(false);
    result.filter(|_| !replaces_result)
}

/// Whether a call may have a model, which sees more of its arguments than their types.
pub(crate) fn has_model(world: World, method: MethodRef) -> bool {
    world.resolve_method(method).is_ok_and(|it| world.setting.table.model_of(world, it).is_some())
}

/// Whether a call of `callee` has a model that looks at the quads around it.
pub(crate) fn needs_quads(world: World, caller: MethodId, callee: MethodId) -> bool {
    world.setting.table.at_call(world, caller, callee).is_some() || is_factory_finder(world, callee)
}

/// The XML factories leave their reflection to a helper.
fn is_factory_finder(world: World, method: MethodId) -> bool {
    world.class_name(world.method_class(method)).ends_with("FactoryFinder")
}

/// Whether `operand` comes straight from a reflective call.
pub(crate) fn follows_reflection(code: &Translation, quad: QuadId, operand: Operand) -> bool {
    let (world, body) = (code.out.world, code.body);
    let is_reflective = |id: QuadId| {
        let Op::Call { method, .. } = body[id].op else { return false };
        let Ok(callee) = world.resolve_method(method) else { return false };
        let model = world.setting.table.at_call(world, body.method(), callee);
        matches!(model, Some(AtCall::Reflective(Reflective::NewInstance | Reflective::NewProxy)))
            || is_factory_finder(world, callee)
    };
    code.definitions(quad, operand)
        .iter()
        .any(|it| matches!(*it, Definition::Quad(id) if is_reflective(id)))
}

pub(crate) fn load_constant(code: &mut Translation, constant: &Loadable) -> Value {
    let (world, party) = (code.out.world, code.party);
    let heeded = world.options().reflection && party == Party::User;
    let ty = match *constant {
        Loadable::Class(class) => return code.out.class_literal(class, party),
        Loadable::MethodType(_) => Ty::Object(world.symbol("java/lang/invoke/MethodType")),
        Loadable::Handle(handle) if heeded => {
            let (class, name) = match handle {
                Handle::Field(_, it) => {
                    (world.field_ref_name(it).class, world.field_ref_name(it).name)
                }
                Handle::Method(_, it) | Handle::Constructor(it) => {
                    (world.method_ref_name(it).class, world.method_ref_name(it).signature.name)
                }
            };
            let (class, name) = (Some(world.class_ref_name(class)), Some(name));
            Ty::Member(Member { face: Face::Handle, class, name, party })
        }
        Loadable::Handle(_) => Ty::Object(world.symbol(Face::Handle.class_name())),
        Loadable::Value(Const::String(_)) => Ty::Object(world.well_known().string),
        Loadable::Value(_) | Loadable::Dynamic(_) => Ty::Null,
    };
    code.out.constant(ty)
}

/// A call site or constant with a bootstrap method of its own. That runs, and so does the handle
/// in any call site that it returns. What else happens is unknown.
pub(crate) fn link_dynamically(
    code: &mut Translation,
    quad: QuadId,
    bootstrap: &Bootstrap,
    ty: Option<Type>,
) {
    let world = code.out.world;
    let (args, result) = (code.operand_values(quad), code.open_result(quad));
    let constants: Vec<_> = bootstrap.arguments.iter().map(|it| load_constant(code, it)).collect();
    let declared = declared_operands(world, &code.body[quad].op);
    let out = &mut code.out;
    out.call(Model::Gap(Gap::Bootstrap), &[], None);
    call_missing_code(out, args.iter().copied().zip(declared), ty.zip(result));
    let Handle::Method(_, method) = bootstrap.method else { return };
    let Ok(method) = world.resolve_method(method) else { return };
    let constants = out.union(constants);
    let mut given = Vec::new();
    for declared in world.reference_params(method) {
        given.push(out.result_of(Model::Made(declared), &[]));
        out.flow(constants, given[given.len() - 1]);
    }
    out.initialize(world.method_class(method));
    let linked = out.result_of(out.exactly(method), &given);
    let target = world.jdk_class("java/lang/invoke/CallSite").and_then(|class| {
        world.find_field(
            class,
            world.symbol("target"),
            Type::Object(world.well_known().method_handle),
        )
    });
    if let Some(target) = target.filter(|_| world.options().reflection) {
        let (handles, merged) = (out.union([constants]), out.union(args));
        out.load(linked, Part::Field(target), handles);
        out.call(Hook::Use(Face::Handle, code.party), &[handles, merged, merged], result);
    }
}

struct CallSite<'c, 'a> {
    code: &'c mut Translation<'a>,
    quad: QuadId,
    callee: MethodId,
    /// Any receiver comes first.
    args: &'a [Operand],
    to: Value,
}

impl<'a> CallSite<'_, 'a> {
    /// Says whether the model gives the whole result. `None` if it does not fit this overload.
    fn apply(&mut self, model: AtCall) -> Option<bool> {
        let (world, to) = (self.code.out.world, self.to);
        match model {
            AtCall::ArrayCopy => {
                let (source, target) = (self.arg(0)?, self.arg(2)?);
                // Only one register is surely one array: one value may stand for two.
                if self.args[0] != self.args[2] {
                    self.copy_elements(source, target);
                }
            }
            AtCall::CopyOf => {
                let source = self.arg(0)?;
                match self.args.last().filter(|&&it| self.is_reference(it)) {
                    Some(&class) => {
                        self.new_array(class, false);
                        self.copy_elements(source, to);
                    }
                    None => self.code.out.flow(source, to),
                }
            }
            AtCall::NewArray if self.arg(1).is_some() => {
                self.give(Ty::AnyArray);
                self.code.out.store(to, Part::Element, to);
            }
            AtCall::NewArray => self.new_array(*self.args.first()?, true),
            AtCall::ArrayGet => {
                let array = self.array(0)?;
                self.code.out.load(array, Part::Element, to);
            }
            AtCall::ArraySet => {
                let (array, value) = (self.array(0)?, self.arg(2)?);
                self.code.out.store(array, Part::Element, value);
            }
            AtCall::Raw | AtCall::VarHandle => return self.raw_access(model == AtCall::VarHandle),
            AtCall::StaticBase => {
                self.give(Ty::Statics(world.class_symbol(world.host(self.code.class))))
            }
            AtCall::OpenStatics if self.code.party == Party::Jdk => return None,
            AtCall::OpenStatics => {
                let subject = self.named(1)?;
                let face =
                    (self.position_of(world.well_known().class).is_none()).then_some(Face::Field);
                self.code.out.call(Hook::OpenStatics(face), &[subject], None);
                return Some(false);
            }
            AtCall::EnumConstants => {
                let class = self.arg(0)?;
                let out = &mut self.code.out;
                out.call(Hook::EnumValues, &[class], None);
                let constants = out.existing(world.symbol("java/lang/Enum"));
                let constants = out.pooled(constants);
                self.give(Ty::Object(world.symbol("[Ljava/lang/Enum;")));
                self.give(Ty::AnyArray);
                self.code.out.store(to, Part::Element, constants);
            }
            AtCall::Annotation if self.code.party == Party::Jdk => return None,
            AtCall::Annotation => {
                self.give(Ty::Unknown(world.symbol("java/lang/annotation/Annotation")))
            }
            AtCall::Reflective(model) => return self.reflect(model),
        }
        Some(true)
    }

    fn is_reference(&self, operand: Operand) -> bool {
        self.code.body.kind(operand) == Kind::Ref
    }

    fn arg(&mut self, position: usize) -> Option<Value> {
        let operand = self.args.get(position).copied().filter(|&it| self.is_reference(it))?;
        Some(self.code.value(self.quad, operand))
    }

    fn array(&mut self, position: usize) -> Option<Value> {
        self.arg(position).map(|it| self.code.out.arrays(it))
    }

    fn give(&mut self, ty: Ty) {
        let value = self.code.out.constant(ty);
        self.code.out.flow(value, self.to);
    }

    fn hook(&mut self, hook: Hook, args: &[Value]) {
        self.code.out.call(hook, args, Some(self.to));
    }

    /// The operations that define `operand`, if quads alone do.
    fn makers(&self, quad: QuadId, operand: Operand) -> Option<Vec<(QuadId, &'a Op)>> {
        let body = self.code.body;
        let maker =
            |it| if let Definition::Quad(id) = it { Some((id, &body[id].op)) } else { None };
        self.code.definitions(quad, operand).into_iter().map(maker).collect()
    }

    /// Casts a value to the class that this call, which may be signature polymorphic, returns.
    fn convert(&mut self, value: Value) {
        let (world, Op::Call { method, .. }) = (self.code.out.world, &self.code.body[self.quad].op)
        else {
            return;
        };
        match world.prototype(world.method_ref_name(*method).signature.ty).result {
            Some(Type::Object(class)) if class != world.well_known().object => {
                self.code.out.flow_through(value, Filter::Instance(class), self.to);
                if self.code.party == Party::User {
                    self.hook(self.code.cast_hook(class), &[value]);
                }
            }
            _ => self.code.out.flow(value, self.to),
        }
    }
}
