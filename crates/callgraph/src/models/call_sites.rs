//! The models that work at a call, where its own arguments and constants can be seen.

use quadra_ir::{
    Bootstrap, Const, Handle, Kind, Loadable, MethodId, Op, Operand, QuadId, Symbol, Type,
};

use super::table::{AtCall, Reflective};
use super::{Hook, Model, call_missing_code, class_named, declared_operands, serialization};
use crate::Gap;
use crate::summary::{Definition, Global, Part, Translation, Value};
use crate::ty::{Face, Member, Party, Ty, Uncast};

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

/// Whether `operand` comes straight from a reflective call.
pub(crate) fn follows_reflection(code: &Translation, quad: QuadId, operand: Operand) -> bool {
    let (world, body) = (code.out.world, code.body);
    let is_reflective = |id: QuadId| {
        let Op::Call { method, .. } = body[id].op else { return false };
        let model = world
            .resolve_method(method)
            .ok()
            .and_then(|it| world.setting.table.at_call(world, body.method(), it));
        matches!(model, Some(AtCall::Reflective(Reflective::NewInstance | Reflective::NewProxy)))
    };
    code.definitions(quad, operand)
        .iter()
        .any(|it| matches!(*it, Definition::Quad(id) if is_reflective(id)))
}

pub(crate) fn load_constant(code: &mut Translation, constant: &Loadable) -> Value {
    let (world, party) = (code.out.world, code.party);
    let heeded = world.options().reflection && party == Party::User;
    let ty = match *constant {
        Loadable::Class(class) if heeded => Ty::Mirror(world.class_ref_name(class), party),
        Loadable::Class(_) => Ty::Object(world.well_known().class),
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
                self.copy_elements(source, target);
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
            AtCall::NewArray if self.arg(1).is_some() => self.give(Ty::AnyArray),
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
            AtCall::EnumConstants => {
                let class = self.arg(0)?;
                let out = &mut self.code.out;
                out.call(Hook::EnumValues, &[class], None);
                let constants = out.existing(world.symbol("java/lang/Enum"));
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

    fn reflect(&mut self, model: Reflective) -> Option<bool> {
        let (world, party, to) = (self.code.out.world, self.code.party, self.to);
        match model {
            Reflective::ForName | Reflective::LoadClass => {
                let name = self.named(self.position_of(world.well_known().string)?)?;
                self.hook(
                    Hook::ForName { initializes: model == Reflective::ForName, party },
                    &[name],
                );
            }
            Reflective::NewInstance => {
                let by = (self.args.len() > 1).then_some(Face::Constructor);
                let has_arguments = self.args.get(1).is_some_and(|&it| !self.is_empty_array(it));
                let args = [self.named(0)?, self.merged_elements(1)];
                self.hook(Hook::Construct { by, has_arguments, party }, &args);
            }
            Reflective::Allocate if party == Party::Jdk => return None,
            Reflective::Allocate => {
                let class = self.named(1)?;
                self.hook(Hook::Allocate, &[class]);
            }
            Reflective::Member(face) => {
                self.look_up(face, 0, (face != Face::Constructor).then_some(1))?
            }
            Reflective::Members(_) if party == Party::Jdk => return None,
            Reflective::Members(face) => {
                let class = self.named(0)?;
                let out = &mut self.code.out;
                let members = out.result_of(Hook::Lookup(face, None, party), &[class]);
                out.store(to, Part::Element, members);
                return Some(false);
            }
            Reflective::FindHandle => self.look_up(Face::Handle, 1, Some(2))?,
            Reflective::FindConstructor => {
                let class = self.named(1)?;
                self.hook(
                    Hook::Lookup(Face::Handle, Some(world.well_known().init), party),
                    &[class],
                );
            }
            Reflective::Invoke => {
                let args = [self.arg(0)?, self.arg(1)?, self.merged_elements(2)];
                self.hook(Hook::Use(Face::Method, party), &args);
            }
            Reflective::GetField | Reflective::SetField => {
                let args = [
                    self.arg(0)?,
                    self.arg(1)?,
                    self.arg(2).unwrap_or_else(|| self.code.out.null()),
                ];
                self.hook(Hook::Use(Face::Field, party), &args);
            }
            Reflective::Unreflect => {
                let member = self.arg(1)?;
                for face in [Face::Method, Face::Constructor, Face::Field] {
                    self.hook(Hook::Unreflect(face), &[member]);
                }
            }
            Reflective::AdaptHandle => {
                let all = self.merged_from(0);
                let out = &mut self.code.out;
                out.flow_through(
                    all,
                    crate::ty::Filter::Instance(world.well_known().method_handle),
                    to,
                );
                if party == Party::User {
                    out.flow_to_global(all, Global::ReflectiveArguments);
                }
            }
            Reflective::InvokeHandle => {
                let (handle, merged) = (self.arg(0)?, self.merged_from(1));
                let out = &mut self.code.out;
                let bound = out.global(Global::ReflectiveArguments);
                out.flow(bound, merged);
                let result =
                    out.result_of(Hook::Use(Face::Handle, party), &[handle, merged, merged]);
                self.convert(result);
            }
            Reflective::NewProxy => self.new_proxy()?,
            Reflective::LoadService => {
                let service = self.named(self.position_of(world.well_known().class)?)?;
                self.code.out.call(Hook::LoadService(party), &[service], None);
                return Some(false);
            }
            Reflective::Provider => {
                let providers = self.code.out.global(Global::Providers);
                self.code.out.flow(providers, to);
            }
            Reflective::WriteObject => {
                let object = self.arg(1)?;
                serialization::save(&mut self.code.out, object);
                if party == Party::User {
                    self.code.out.call(Model::Serialize, &[], None);
                }
            }
            Reflective::ReadObject if party == Party::User => {
                self.code.out.call(Model::Deserialize, &[], Some(to))
            }
            Reflective::ReadObject => {
                let read = self.code.out.global(Global::Deserialized);
                self.code.out.flow(read, to);
            }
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

    /// The position of the first argument that is declared as `class`.
    fn position_of(&self, class: Symbol) -> Option<usize> {
        let world = self.code.out.world;
        let params = &world.prototype(world.signature(self.callee).ty).params;
        let position = params.iter().position(|&it| it == Type::Object(class))?;
        Some(position + self.args.len().checked_sub(params.len())?)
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

    /// The strings that `operand` may be, if all are constants.
    fn strings(&self, operand: Operand) -> Option<Vec<quadra_ir::StringId>> {
        let string =
            |it| if let Definition::Constant(Const::String(it)) = it { Some(it) } else { None };
        self.code.definitions(self.quad, operand).into_iter().map(string).collect()
    }

    /// An argument that is a class or its name. Constants count even in the JDK, which otherwise
    /// does not tell them apart.
    fn named(&mut self, position: usize) -> Option<Value> {
        let (world, party, operand) =
            (self.code.out.world, self.code.party, *self.args.get(position)?);
        let names = self.strings(operand).map(|strings| {
            strings
                .into_iter()
                .filter_map(|it| Some(Ty::Name(class_named(world, it)?, party)))
                .collect()
        });
        let literal = |(_, op): (_, &Op)| match *op {
            Op::LoadConstant { constant: Loadable::Class(it) } => {
                Some(Ty::Mirror(world.class_ref_name(it), party))
            }
            _ => None,
        };
        let literals = || self.makers(self.quad, operand)?.into_iter().map(literal).collect();
        let Some::<Vec<_>>(types) = names.or_else(literals) else { return self.arg(position) };
        let values: Vec<_> = types.into_iter().map(|it| self.code.out.constant(it)).collect();
        Some(if let [only] = values[..] { only } else { self.code.out.union(values) })
    }

    fn look_up(&mut self, face: Face, class: usize, name: Option<usize>) -> Option<()> {
        let (world, party, class) = (self.code.out.world, self.code.party, self.named(class)?);
        let strings = name.and_then(|it| self.strings(*self.args.get(it)?));
        let symbol = |it| Some(world.symbol(&String::from_utf16_lossy(world.string_units(it))));
        for name in strings.map_or(vec![None], |it| it.into_iter().map(symbol).collect()) {
            self.hook(Hook::Lookup(face, name, party), &[class]);
        }
        Some(())
    }

    fn is_empty_array(&self, operand: Operand) -> bool {
        let body = self.code.body;
        self.code.definitions(self.quad, operand).into_iter().all(|it| match it {
            Definition::Quad(id) => {
                matches!(body[id].op, Op::NewArray { length, .. } if length == 0.into())
            }
            other => other == Definition::Constant(Const::Null),
        })
    }

    /// The elements of the array at `position`.
    fn merged_elements(&mut self, position: usize) -> Value {
        let is_empty = self.args.get(position).is_none_or(|&it| self.is_empty_array(it));
        match self.arg(position).filter(|_| !is_empty) {
            Some(array) => self.code.out.elements(array),
            None => self.code.out.null(),
        }
    }

    /// The arguments from `position` on, and the elements of those that are arrays.
    fn merged_from(&mut self, position: usize) -> Value {
        let args: Vec<_> = (position..self.args.len()).filter_map(|it| self.arg(it)).collect();
        let merged = self.code.out.union(args.iter().copied());
        let arrays = self.code.out.arrays(merged);
        self.code.out.load(arrays, Part::Element, merged);
        merged
    }

    /// Casts a value to the class that this call, which may be signature polymorphic, returns.
    fn convert(&mut self, value: Value) {
        let (world, Op::Call { method, .. }) = (self.code.out.world, &self.code.body[self.quad].op)
        else {
            return;
        };
        match world.prototype(world.method_ref_name(*method).signature.ty).result {
            Some(Type::Object(class)) if class != world.well_known().object => {
                self.code.out.flow_through(value, crate::ty::Filter::Instance(class), self.to);
                if self.code.party == Party::User {
                    self.hook(Hook::Cast(class, Party::User), &[value]);
                }
            }
            _ => self.code.out.flow(value, self.to),
        }
    }

    fn copy_elements(&mut self, source: Value, target: Value) {
        if source != target {
            let (elements, target) = (self.code.out.elements(source), self.code.out.arrays(target));
            self.code.out.store(target, Part::Element, elements);
        }
    }

    /// Gives an array whose class, or else whose component, is `class`.
    fn new_array(&mut self, class: Operand, is_component: bool) {
        if self.known_array(self.quad, class, is_component).is_none() {
            self.give(Ty::AnyArray);
        }
    }

    /// Knows `C.class`, `array.getClass()` and `array.getClass().getComponentType()`.
    fn known_array(&mut self, quad: QuadId, class: Operand, is_component: bool) -> Option<()> {
        let world = self.code.out.world;
        for (id, op) in self.makers(quad, class)? {
            match *op {
                Op::LoadConstant { constant: Loadable::Class(class) } => {
                    let name = world.class_ref_name(class);
                    self.give(Ty::Object(if is_component {
                        world.array_name(Type::Object(name))
                    } else {
                        name
                    }));
                }
                Op::Call { method, ref args, .. } => {
                    match (
                        world.text(world.method_ref_name(method).signature.name),
                        &args[..],
                        is_component,
                    ) {
                        ("getComponentType" | "componentType", &[class], true) => {
                            self.known_array(id, class, false)?
                        }
                        ("getClass", &[array], false) => {
                            let array = self.code.value(id, array);
                            self.code.out.flow(array, self.to);
                        }
                        _ => return None,
                    }
                }
                _ => return None,
            }
        }
        Some(())
    }

    /// The name tells how many values follow the coordinates; the last of them is stored.
    fn raw_access(&mut self, is_var_handle: bool) -> Option<bool> {
        let world = self.code.out.world;
        let name = world.method_name(self.callee);
        let has_prefix = |prefixes: &[&str]| prefixes.iter().any(|it| name.starts_with(it));
        let values = match () {
            () if has_prefix(&["compareAnd", "weakCompareAnd"]) => 2,
            () if has_prefix(&["set", "put", "lazySet", "getAndSet"]) => 1,
            () if has_prefix(&["get"]) => 0,
            () => return None,
        };
        let is_updater = world.class_name(world.method_class(self.callee)).ends_with("Updater");
        let moves_references = match is_var_handle {
            true => world.is_signature_polymorphic(self.callee),
            false => is_updater || name.contains("Object") || name.contains("Reference"),
        };
        let base = match moves_references.then_some(self.args.len() > 1 + values)? {
            true => self.arg(1)?,
            false => {
                self.code.out.constant(Ty::Statics(world.class_symbol(world.host(self.code.class))))
            }
        };
        if let Some(value) = self.arg(self.args.len() - 1).filter(|_| values > 0) {
            self.code.out.call(Hook::RawStore, &[base, value], None);
        }
        if self.code.open_result(self.quad).is_some() {
            let loaded = self.code.out.result_of(Hook::RawLoad, &[base]);
            self.convert(loaded);
        }
        Some(true)
    }

    /// Its interfaces are the literals of this method, and whatever it is cast to.
    fn new_proxy(&mut self) -> Option<()> {
        let (world, body, handler) = (self.code.out.world, self.code.body, self.arg(2)?);
        self.code.out.flow_to_global(handler, Global::Handlers(body.method()));
        self.give(Ty::Uncast(Uncast::Proxy(body.method()), self.code.party));
        for id in body.quads() {
            if let Op::LoadConstant { constant: Loadable::Class(class) } = body[id].op
                && world.resolve_class(class).is_ok_and(|it| world.class(it).flags.is_interface())
            {
                self.give(Ty::Proxy(world.class_ref_name(class), body.method()));
            }
        }
        Some(())
    }
}
