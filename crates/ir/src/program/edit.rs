//! Adding, replacing and removing classes and members.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use cranelift_entity::EntityRef;

use super::{Loaded, MethodSlot};
use crate::{
    Body, Class, ClassDef, ClassId, Code, Field, FieldId, Flags, LoaderId, Method, MethodId,
    Program, Provenance,
};

impl Program {
    /// Adds a class to a built-in loader, or replaces the one of that name with its companions.
    pub fn put_class(&mut self, loader: LoaderId, def: ClassDef) -> ClassId {
        self.put_classes(loader, [def])[0]
    }

    /// [`Self::put_class`] for many classes, at little more than the cost of one.
    pub fn put_classes(
        &mut self,
        loader: LoaderId,
        defs: impl IntoIterator<Item = ClassDef>,
    ) -> Vec<ClassId> {
        let put = |def: ClassDef| {
            let class = self.class_id(loader, def.class.name);
            self.unload(class);
            self.note_edit(class);
            self.install(loader, def, Provenance::ClassPath).0
        };
        let classes = defs.into_iter().map(put).collect();
        self.forget_classes();
        classes
    }

    /// Removes a class with its companions. It is then missing, even if the source has it.
    pub fn remove_class(&mut self, class: ClassId) {
        self.remove_classes([class]);
    }

    /// [`Self::remove_class`] for many classes, at little more than the cost of one.
    pub fn remove_classes(&mut self, classes: impl IntoIterator<Item = ClassId>) {
        for class in classes {
            self.unload(class);
            *self.classes.value_mut(class).is_absent.get_mut() = true;
            self.note_edit(class);
        }
        self.forget_classes();
    }

    /// Changes what a class declares about itself, such as its supertypes. It keeps its name.
    pub fn edit_class(&mut self, class: ClassId, edit: impl FnOnce(&mut Class)) {
        let declared = &mut self.loaded_mut(class).class;
        let name = declared.name;
        edit(declared);
        declared.name = name;
        self.note_edit(class);
        self.forget_classes();
    }

    /// Adds a field, or replaces the one with its name and type.
    pub fn put_field(&mut self, class: ClassId, field: Field) -> FieldId {
        let id = self.field_id(class, field.name, field.ty);
        if self.try_field(id).is_none() {
            self.loaded_mut(class).fields.push(id);
        }
        *self.fields.value_mut(id) = field.into();
        self.forget_fields();
        id
    }

    /// Removes a field, and gives back its declaration if it existed.
    pub fn remove_field(&mut self, field: FieldId) -> Option<Field> {
        self.try_field(field)?;
        self.loaded_mut(self.field_class(field)).fields.retain(|&it| it != field);
        self.forget_fields();
        self.fields.value_mut(field).take()
    }

    /// Adds a method, or replaces the one with its signature.
    pub fn put_method(&mut self, class: ClassId, method: Method) -> MethodId {
        let id = self.method_id(class, method.signature);
        if self.try_method(id).is_none() {
            self.loaded_mut(class).methods.push(id);
        }
        *self.methods.value_mut(id) = MethodSlot { method: method.into(), ..Default::default() };
        self.forget_methods(class);
        id
    }

    /// Removes a method, and gives back its declaration if it existed.
    pub fn remove_method(&mut self, method: MethodId) -> Option<Method> {
        self.try_method(method)?;
        let class = self.method_class(method);
        self.loaded_mut(class).methods.retain(|&it| it != method);
        self.forget_methods(class);
        std::mem::take(self.methods.value_mut(method)).method.into_inner()
    }

    /// Makes `body` the code of its method, which must exist. This is quick, since no resolution
    /// can change.
    pub fn set_body(&mut self, body: impl Into<Arc<Body>>) {
        let body = body.into();
        self.method(body.method());
        let slot = self.methods.value_mut(body.method());
        slot.body.take();
        let method = slot.method.get_mut().expect("just looked up");
        method.flags -= Flags::ABSTRACT | Flags::NATIVE;
        method.code = Code::Quads(body);
    }

    /// A copy of a class with its members, which [`Self::put_class`] takes back.
    pub fn class_def(&self, class: ClassId) -> ClassDef {
        ClassDef {
            class: self.class(class).clone(),
            fields: self.fields(class).iter().map(|&it| self.field(it).clone()).collect(),
            methods: self.methods(class).iter().map(|&it| self.method(it).clone()).collect(),
        }
    }

    fn loaded_mut(&mut self, class: ClassId) -> &mut Loaded {
        self.present(class);
        let loaded = self.classes.value_mut(class).loaded.get_mut();
        loaded.and_then(|it| it.as_deref_mut().ok()).expect("just looked up")
    }

    fn unload(&mut self, class: ClassId) {
        let Some(Ok(loaded)) = self.classes.value_mut(class).loaded.take() else { return };
        for field in loaded.fields {
            self.fields.value_mut(field).take();
        }
        for method in loaded.methods {
            *self.methods.value_mut(method) = MethodSlot::default();
        }
        for companion in loaded.companions.into_inner().into_iter().flatten() {
            self.unload(companion);
        }
    }

    fn note_edit(&mut self, class: ClassId) {
        let loader = self.class_loader(class);
        if let Some(hierarchy) = self.hierarchies.get_mut(loader.index()) {
            hierarchy.edited.insert(class);
        }
    }

    fn forget_classes(&mut self) {
        for (&(loader, _), resolution) in self.class_refs.iter() {
            // What a user's loader answered cannot be worked out again.
            if self.is_built_in(loader) {
                resolution.class.clear();
                resolution.was_missing.store(false, Ordering::Relaxed);
            }
        }
        for class in self.classes.ids() {
            let slot = &mut self.classes.value_mut(class).loaded;
            let Some(Ok(loaded)) = slot.get_mut() else { continue };
            loaded.ancestry.take();
            if loaded.provenance == Provenance::Array {
                // It is made again from its component, if that is still there.
                slot.take();
            }
        }
        self.forget_fields();
        self.method_refs.iter().for_each(|(_, resolution)| resolution.clear());
    }

    fn forget_fields(&mut self) {
        self.field_refs.iter().for_each(|(_, resolution)| resolution.clear());
    }

    fn forget_methods(&mut self, class: ClassId) {
        self.loaded_mut(class).by_signature.take();
        self.method_refs.iter().for_each(|(_, resolution)| resolution.clear());
    }
}
