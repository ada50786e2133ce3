//! Calls that copy or make arrays, or reach fields by offset.

use quadra_ir::{Loadable, Op, Operand, QuadId, Symbol, Type};

use super::CallSite;
use crate::models::Hook;
use crate::summary::{Definition, Global, Part, Value};
use crate::ty::{Filter, Party, Ty};

impl CallSite<'_, '_> {
    pub(super) fn copy_elements(&mut self, source: Value, target: Value) {
        let (elements, target) = (self.code.out.elements(source), self.code.out.arrays(target));
        self.code.out.store(target, Part::Element, elements);
    }

    /// Gives an array whose class, or else whose component, is `class`.
    pub(super) fn new_array(&mut self, class: Operand, is_component: bool) {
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

    /// The object of a raw access. In a large program it may be the pool, which the class that the
    /// object is declared as narrows.
    fn base(&mut self, position: usize) -> Option<Value> {
        let (world, objects) = (self.code.out.world, self.arg(position)?);
        if !world.setting.budget.is_coarse() {
            return Some(objects);
        }
        let definitions = self.code.definitions(self.quad, self.args[position]);
        let narrowed = self.code.out.local();
        for definition in definitions {
            let filter = match self.declared_class(definition) {
                Some(class) if class != world.well_known().object => Filter::Members(class),
                _ => Filter::Any,
            };
            let value = self.code.defined(definition);
            value.inspect(|&it| self.code.out.flow_through(it, filter, narrowed));
        }
        Some(narrowed)
    }

    fn declared_class(&self, definition: Definition) -> Option<Symbol> {
        let (world, body) = (self.code.out.world, self.code.body);
        match definition {
            Definition::Param(position) => {
                world.reference_params(body.method()).nth(position as usize)
            }
            Definition::Constant(_) => None,
            Definition::Quad(id) => match body[id].op {
                Op::Cast { class, .. } => Some(world.class_ref_name(class)),
                Op::GetField { field, .. } | Op::GetStatic { field } => {
                    world.field_ref_name(field).ty.class_name()
                }
                Op::Call { method, .. } => {
                    world.prototype(world.method_ref_name(method).signature.ty).result?.class_name()
                }
                _ => None,
            },
        }
    }

    /// The name tells how many values follow the coordinates; the last of them is stored.
    pub(super) fn raw_access(&mut self, is_var_handle: bool) -> Option<bool> {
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
            true => self.base(1)?,
            false => {
                let (class, out) = (world.host(self.code.class), &mut self.code.out);
                let own = out.constant(Ty::Statics(world.class_symbol(class)));
                let opened = (self.code.party == Party::User).then(|| out.global(Global::Statics));
                opened.map_or(own, |opened| out.union([own, opened]))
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
}
