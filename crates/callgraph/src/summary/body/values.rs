//! The value that stands for each operand and result.

use std::hash::BuildHasher;

use quadra_ir::{
    ClassId, Const, EntityRef, FieldId, Kind, Loadable, Op, Operand, Provenance, QuadId, Symbol,
};
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use super::Translation;
use crate::models;
use crate::summary::definitions::Definitions;
use crate::summary::{Definition, Part, Source, Value};
use crate::ty::{Party, Ty};

impl Translation<'_> {
    /// The values of a quad's reference operands.
    pub(crate) fn operand_values(&mut self, id: QuadId) -> SmallVec<Value, 4> {
        let (body, mut values) = (self.body, SmallVec::new());
        body[id].op.for_each_operand(|operand| {
            if body.kind(operand) == Kind::Ref {
                values.push(self.value(id, operand));
            }
        });
        values
    }

    /// The value of `operand` where the quad uses it.
    pub(crate) fn value(&mut self, id: QuadId, operand: Operand) -> Value {
        let values = self.values(id, operand);
        if let [only] = values[..] {
            return only;
        }
        let out = &mut self.out;
        *self.unions.entry(values).or_insert_with_key(|values| out.union(values.iter().copied()))
    }

    pub(super) fn values(&mut self, id: QuadId, operand: Operand) -> SmallVec<Value, 4> {
        if !self.out.follows_values && operand.reg().is_some() {
            return [self.out.local()][..].into();
        }
        let definitions = self.definitions(id, operand);
        let mut values: SmallVec<_, _> =
            definitions.into_iter().filter_map(|it| self.defined(it)).collect();
        values.sort_unstable();
        values.dedup();
        values
    }

    pub(crate) fn defined(&mut self, definition: Definition) -> Option<Value> {
        match definition {
            Definition::Param(position) => Some(self.param(position as usize)),
            Definition::Quad(id) => self.result(id),
            Definition::Constant(Const::String(it)) => Some(self.out.string(it, self.party)),
            Definition::Constant(_) => Some(self.out.null()),
        }
    }

    pub(crate) fn definitions(&self, id: QuadId, operand: Operand) -> SmallVec<Definition, 2> {
        self.definitions.get_or_init(|| Definitions::new(self.body)).at(id, operand)
    }

    fn param(&mut self, position: usize) -> Value {
        let declared = self.world.reference_params(self.body.method()).nth(position);
        match declared.and_then(|it| self.fixed_type(self.class, it)) {
            Some(ty) => self.out.constant(ty),
            None => Value::param(position),
        }
    }

    /// The one type that the JDK's variables of this declared class are taken to hold.
    fn fixed_type(&self, owner: ClassId, declared: Symbol) -> Option<Ty> {
        let is_fixed = self.world.setting.table.is_plain_data(declared)
            && self.world.party(owner) == Party::Jdk;
        is_fixed.then_some(Ty::Object(declared))
    }

    pub(super) fn fixed_contents(&self, field: FieldId) -> Option<Ty> {
        let (owner, declared) = (self.world.field_class(field), self.world.field(field));
        if declared.flags.is_static()
            && matches!(self.world.provenance(owner), Provenance::Companion(_))
        {
            // The one object of a lambda that captures nothing.
            return Some(Ty::Object(self.world.class_symbol(owner)));
        }
        let name = declared.ty.class_name()?;
        let is_literal = declared.constant.is_some() && declared.flags.is_final();
        self.fixed_type(owner, name).or(is_literal.then_some(Ty::Object(name)))
    }

    /// The quad's result, if steps have to fill it.
    pub(crate) fn open_result(&mut self, id: QuadId) -> Option<Value> {
        self.result(id)
            .filter(|&it| matches!(self.out.source(it), Source::Local { .. } | Source::Boundary(_)))
    }

    pub(super) fn result(&mut self, id: QuadId) -> Option<Value> {
        let quad = &self.body[id];
        quad.result.filter(|&reg| self.body.kind(reg) == Kind::Ref)?;
        if self.results[id.index()].is_none() {
            let value = self.known_result(&quad.op).unwrap_or_else(|| {
                let tag =
                    FxBuildHasher.hash_one((std::mem::discriminant(&quad.op), quad.op.link()));
                let mark = std::mem::replace(&mut self.out.mark, (tag as u32, quad.origin.offset));
                let local = self.out.local();
                self.out.mark = mark;
                local
            });
            self.results[id.index()] = Some(value);
        }
        self.results[id.index()]
    }

    /// Gives a load, cast or call the result of an earlier one with the same operands. The heap is
    /// one set of facts for the whole run, so it would hold the same, and its steps are then shared.
    pub(super) fn share_result(&mut self, id: QuadId) {
        let (world, quad) = (self.world, &self.body[id]);
        let is_shareable = self.out.follows_values
            && quad.result.is_some_and(|it| self.body.kind(it) == Kind::Ref)
            && match quad.op {
                Op::GetField { .. } | Op::ArrayLoad { .. } | Op::Cast { .. } => true,
                Op::Call { method, .. } => !models::has_model(world, method),
                _ => false,
            };
        if !is_shareable {
            return;
        }
        let key = (quad.op.link(), self.operand_values(id), self.out.thrown);
        match self.computed.get(&key) {
            Some(&earlier) => _ = self.results[id.index()].get_or_insert(earlier),
            None => {
                self.result(id).into_iter().for_each(|it| _ = self.computed.insert(key.clone(), it))
            }
        }
    }

    /// The result, if it is a constant or a global.
    fn known_result(&mut self, op: &Op) -> Option<Value> {
        let world = self.world;
        let ty = match *op {
            Op::New { class } | Op::NewArray { class, .. } | Op::NewMultiArray { class, .. } => {
                Ty::Object(world.class_ref_name(class))
            }
            Op::LoadConstant { constant: Loadable::Dynamic(_) } => return None,
            Op::LoadConstant { ref constant } => {
                return Some(models::load_constant(self, constant));
            }
            Op::Cast { class, .. } => self.fixed_type(self.class, world.class_ref_name(class))?,
            Op::GetField { field, .. } | Op::GetStatic { field } => {
                let field = world.resolve_field(field).ok()?;
                let Some(ty) = self.fixed_contents(field) else {
                    return self.out.contents(Part::Field(field));
                };
                ty
            }
            Op::ArrayLoad { .. } => return self.out.contents(Part::Element),
            Op::Call { method, .. } => {
                let result = world.prototype(world.method_ref_name(method).signature.ty).result?;
                self.fixed_type(
                    world.method_class(world.resolve_method(method).ok()?),
                    result.class_name()?,
                )?
            }
            _ => return None,
        };
        Some(self.out.constant(ty))
    }
}
