//! Calls of reflection, method handles, proxies, services and object streams.

use quadra_ir::{Const, Loadable, Op, Operand, Symbol, Type};

use super::CallSite;
use crate::models::table::Reflective;
use crate::models::{Hook, Model, class_named, serialization};
use crate::summary::{Definition, Global, Part, Value};
use crate::ty::{Face, Filter, Party, Ty, Uncast};

impl CallSite<'_, '_> {
    pub(super) fn reflect(&mut self, model: Reflective) -> Option<bool> {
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
            Reflective::Bind if party == Party::Jdk => return None,
            Reflective::Bind => {
                let receiver = self.arg(1)?;
                self.code.out.flow_to_global(receiver, Global::ReflectiveArguments);
                let any_class = self.code.out.constant(Ty::Object(world.well_known().class));
                self.look_up_in(Face::Handle, any_class, Some(2));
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
                out.flow_through(all, Filter::Instance(world.well_known().method_handle), to);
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
            Reflective::WrapHandle | Reflective::InvokeDefault if party == Party::Jdk => {
                return None;
            }
            Reflective::WrapHandle => {
                // Whoever gets the wrapper may call it with anything.
                let (handle, object) = (self.arg(1)?, world.well_known().object);
                let anything = self.code.out.existing(object);
                self.code.out.call(
                    Hook::Use(Face::Handle, party),
                    &[handle, anything, anything],
                    None,
                );
                let interfaces = self.class_literals(self.args[0]).unwrap_or(vec![object]);
                interfaces.into_iter().for_each(|it| self.give(Ty::Unknown(it)));
            }
            Reflective::InvokeDefault => {
                // Like a handle from `findSpecial`, it runs the method itself.
                let (proxy, method, merged) = (self.arg(0)?, self.arg(1)?, self.merged_elements(2));
                let handle = self.code.out.result_of(Hook::Unreflect(Face::Method), &[method]);
                self.hook(Hook::Use(Face::Handle, party), &[handle, proxy, merged]);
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
                let read = self.code.out.pooled(read);
                self.code.out.flow(read, to);
            }
        }
        Some(true)
    }

    /// The position of the first argument that is declared as `class`.
    pub(super) fn position_of(&self, class: Symbol) -> Option<usize> {
        let world = self.code.out.world;
        let params = &world.prototype(world.signature(self.callee).ty).params;
        let position = params.iter().position(|&it| it == Type::Object(class))?;
        Some(position + self.args.len().checked_sub(params.len())?)
    }

    /// The strings that `operand` may be, if all are constants.
    fn strings(&self, operand: Operand) -> Option<Vec<quadra_ir::StringId>> {
        let string =
            |it| if let Definition::Constant(Const::String(it)) = it { Some(it) } else { None };
        self.code.definitions(self.quad, operand).into_iter().map(string).collect()
    }

    /// The classes that `operand` may be, if all are literals.
    fn class_literals(&self, operand: Operand) -> Option<Vec<Symbol>> {
        let literal = |(_, op): (_, &Op)| match *op {
            Op::LoadConstant { constant: Loadable::Class(it) } => {
                Some(self.code.out.world.class_ref_name(it))
            }
            _ => None,
        };
        self.makers(self.quad, operand)?.into_iter().map(literal).collect()
    }

    /// An argument that is a class or its name. Constants count even in the JDK, which otherwise
    /// does not tell them apart.
    pub(super) fn named(&mut self, position: usize) -> Option<Value> {
        let (world, party, operand) =
            (self.code.out.world, self.code.party, *self.args.get(position)?);
        let names = self.strings(operand).map(|strings| {
            strings
                .into_iter()
                .filter_map(|it| Some(Ty::Name(class_named(world, it, party)?, party)))
                .collect()
        });
        let mirror = |class| Ty::Mirror(class, party);
        let literals = || Some(self.class_literals(operand)?.into_iter().map(mirror).collect());
        let Some::<Vec<_>>(types) = names.or_else(literals) else { return self.arg(position) };
        let values: Vec<_> = types.into_iter().map(|it| self.code.out.constant(it)).collect();
        Some(if let [only] = values[..] { only } else { self.code.out.union(values) })
    }

    fn look_up(&mut self, face: Face, class: usize, name: Option<usize>) -> Option<()> {
        self.named(class).map(|class| self.look_up_in(face, class, name))
    }

    fn look_up_in(&mut self, face: Face, class: Value, name: Option<usize>) {
        let (world, party) = (self.code.out.world, self.code.party);
        let strings = name.and_then(|it| self.strings(*self.args.get(it)?));
        let symbol = |it| Some(world.symbol(&String::from_utf16_lossy(world.string_units(it))));
        for name in strings.map_or(vec![None], |it| it.into_iter().map(symbol).collect()) {
            self.hook(Hook::Lookup(face, name, party), &[class]);
        }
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
