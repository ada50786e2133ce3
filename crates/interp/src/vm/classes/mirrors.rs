//! `Class` objects.

use quadra_ir::{ClassId, EntityRef, Flags, Type};

use crate::vm::{HIDDEN_FIELD, Res, Vm};
use crate::word::Ref;

/// In the hidden field, marks the descriptor letter of a primitive type.
const PRIMITIVE: u32 = 1 << 31;
/// The modifiers of a primitive type.
pub(crate) const PRIMITIVE_FLAGS: Flags = Flags::PUBLIC.union(Flags::FINAL).union(Flags::ABSTRACT);

/// What a `Class` object stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mirrored {
    Class(ClassId),
    /// `None` is `void`.
    Primitive(Option<Type>),
}

impl Vm<'_> {
    pub(crate) fn mirror(&mut self, class: ClassId) -> Res<Ref> {
        let shape = self.shape(class) as usize;
        if let Some(known) = self.heap.shapes[shape].mirror.non_null() {
            return Ok(known);
        }
        let mirror = self.new_mirror(class.as_u32() + 1, self.modifiers(class))?;
        self.heap.shapes[shape].mirror = mirror;
        if let Some(component) = self.program.component_type(self.program.class_symbol(class)) {
            let component = match self.program.component_class(class) {
                Some(component) => self.mirror(component)?,
                None => self.primitive_mirror(Some(component))?,
            };
            self.set(mirror, "componentType", component)?;
        }
        self.settle_mirror(mirror)?;
        Ok(mirror)
    }

    pub(crate) fn primitive_mirror(&mut self, ty: Option<Type>) -> Res<Ref> {
        let letter = ty.and_then(Type::letter).unwrap_or('V') as u8;
        if let Some(&known) = self.classes.primitive_mirrors.get(&letter) {
            return Ok(known);
        }
        let mirror = self.new_mirror(PRIMITIVE | u32::from(letter), PRIMITIVE_FLAGS)?;
        self.set_if_present(mirror, "primitive", true)?;
        self.classes.primitive_mirrors.insert(letter, mirror);
        self.settle_mirror(mirror)?;
        Ok(mirror)
    }

    /// The mirror of a type in the declarations of `context`; `None` is `void`.
    pub(crate) fn type_mirror(&mut self, context: ClassId, ty: Option<Type>) -> Res<Ref> {
        match ty {
            Some(Type::Object(name)) => {
                self.resolve_name(context, name).and_then(|it| self.mirror(it))
            }
            primitive => self.primitive_mirror(primitive),
        }
    }

    pub(crate) fn type_mirrors(
        &mut self,
        context: ClassId,
        types: impl IntoIterator<Item = Type>,
    ) -> Res<Ref> {
        self.object_array("java/lang/Class", types, |vm, ty| vm.type_mirror(context, Some(ty)))
    }

    fn new_mirror(&mut self, hidden: u32, modifiers: Flags) -> Res<Ref> {
        let class = self.library_class("java/lang/Class")?;
        let shape = self.shape(class);
        let mirror = self.new_object(shape)?;
        self.heap.write(mirror.at(HIDDEN_FIELD), hidden);
        self.set_if_present(mirror, "modifiers", modifiers.bits())?;
        Ok(self.pin(mirror))
    }

    /// Gives every mirror its loader and module, if the library has them by now.
    pub(in crate::vm) fn settle_mirrors(&mut self) -> Res<()> {
        let classes = self.heap.shapes.iter().filter_map(|shape| shape.mirror.non_null());
        let mirrors: Vec<_> =
            classes.chain(self.classes.primitive_mirrors.values().copied()).collect();
        mirrors.into_iter().try_for_each(|mirror| self.settle_mirror(mirror))
    }

    fn settle_mirror(&mut self, mirror: Ref) -> Res<()> {
        let class = self
            .mirrored_class(mirror)
            .map_or_else(|| self.library_class("java/lang/Object"), Ok)?;
        let (loader, module) = self.home(class)?;
        self.set(mirror, "classLoader", loader)?;
        self.set(mirror, "module", module)
    }

    pub(crate) fn mirrored(&mut self, mirror: Ref) -> Res<Mirrored> {
        if !self.is_library_instance(mirror, "java/lang/Class")? {
            self.require(mirror)?;
            return Err(self.ill_typed("an object is used as a Class"));
        }
        let letter = self.heap.read::<u32>(mirror.at(HIDDEN_FIELD)) as u8;
        Ok(self
            .mirrored_class(mirror)
            .map_or(Mirrored::Primitive(Type::from_letter(letter)), Mirrored::Class))
    }

    /// `None` for null and for a primitive type.
    #[inline]
    pub(crate) fn mirrored_class(&self, mirror: Ref) -> Option<ClassId> {
        let hidden: u32 = self.heap.read(mirror.at(HIDDEN_FIELD));
        (hidden != 0 && hidden & PRIMITIVE == 0).then(|| ClassId::new(hidden as usize - 1))
    }

    /// The type that a descriptor has for a `Class`; `None` is `void`.
    pub(crate) fn mirrored_type(&mut self, mirror: Ref) -> Res<Option<Type>> {
        Ok(match self.mirrored(mirror)? {
            Mirrored::Class(class) => Some(Type::Object(self.program.class_symbol(class))),
            Mirrored::Primitive(ty) => ty,
        })
    }

    /// What a static synchronized method locks.
    pub(crate) fn class_lock(&mut self, class: ClassId) -> Res<Ref> {
        if self.has_library() { self.mirror(class) } else { self.statics(class) }
    }

    /// The name that `Class.getName` gives.
    pub(crate) fn class_name(&self, class: ClassId) -> String {
        let mut name = self.program.class_name(class).replace('/', ".");
        if self.is_hidden_class(self.program.innermost_element(class)) {
            let number =
                self.loaders.hidden_numbers.get(&self.program.class_loader(class)).unwrap_or(&0);
            name.insert_str(name.trim_end_matches(';').len(), &format!("/{number:#018x}"));
        }
        name
    }

    /// The modifiers that `Class.getModifiers` gives.
    pub(crate) fn modifiers(&self, class: ClassId) -> Flags {
        let element = self.program.innermost_element(class);
        let declared = self.program.class(element);
        let nested = declared.inner_classes.iter().find(|it| it.name == declared.name);
        let flags = nested.map_or(declared.flags, |it| it.flags) - Flags::SUPER;
        match element == class {
            true => flags,
            false => {
                flags & (Flags::PUBLIC | Flags::PROTECTED | Flags::PRIVATE)
                    | Flags::FINAL
                    | Flags::ABSTRACT
            }
        }
    }
}
