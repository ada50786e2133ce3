//! How classes are laid out.

use quadra_ir::{ClassId, FieldId, LoaderId, MethodId, Op, SecondaryMap, Type};
use rustc_hash::{FxHashMap, FxHashSet};

use super::initialization::{Initialization, Provisional};
use crate::error::Cause;
use crate::heap::{ALIGNMENT, FIELDS, ReferenceFields, Shape, ShapeId, Strength};
use crate::vm::{Res, Vm};
use crate::word::{Ref, Storage};

/// The offset of an int that Java code cannot see, in objects of [`WITH_HIDDEN_FIELD`]. It says
/// what the object stands for, and is zero until it does.
pub(crate) const HIDDEN_FIELD: u32 = FIELDS;

/// Each extends `Object`.
const WITH_HIDDEN_FIELD: [&str; 4] = [
    "java/lang/Class",
    "java/lang/ClassLoader",
    "java/lang/invoke/MemberName",
    "java/lang/invoke/ResolvedMethodName",
];

#[derive(Default)]
pub(in crate::vm) struct Classes {
    data: SecondaryMap<ClassId, Option<ClassData>>,
    /// Within an object or, for a static field, within its class's block.
    pub offsets: FxHashMap<FieldId, u32>,
    /// By the address and length of the name.
    library: FxHashMap<(usize, usize), ClassId>,
    array_classes: FxHashMap<ClassId, Option<ClassId>>,
    array_shapes: FxHashMap<Type, ShapeId>,
    /// By the shape of an object, and the address and length of a field's name.
    pub named_fields: FxHashMap<(ShapeId, usize, usize), (u32, Storage)>,
    /// By their descriptor letter.
    pub primitive_mirrors: FxHashMap<u8, Ref>,
    /// By the shape of a block of static fields, their class.
    pub static_owners: FxHashMap<ShapeId, ClassId>,
    /// By a shape and the offset of a reference, its class, if that has been needed and is known.
    pub field_classes: FxHashMap<(ShapeId, u32), Option<ClassId>>,
    pub verified: FxHashSet<MethodId>,
    /// The classes whose initialization has begun, in that order.
    pub initialized: Vec<ClassId>,
    pub provisional: Vec<Provisional>,
}

#[derive(Clone)]
pub(in crate::vm) struct ClassData {
    shape: ShapeId,
    /// For an array of references, the class of its elements.
    component: Option<ClassId>,
    /// Where a subclass's fields start.
    end: u32,
    statics: Ref,
    has_finalizer: Option<bool>,
    pub initialization: Initialization,
}

impl Vm<'_> {
    #[inline]
    pub(in crate::vm) fn class_data(&mut self, class: ClassId) -> &mut ClassData {
        if !self.is_laid_out(class) {
            self.lay_out_chain(class);
        }
        self.classes.data[class].as_mut().expect("a class is in its own chain")
    }

    #[inline]
    pub(in crate::vm) fn is_laid_out(&self, class: ClassId) -> bool {
        self.classes.data[class].is_some()
    }

    #[cold]
    fn lay_out_chain(&mut self, class: ClassId) {
        for &ancestor in self.program.ancestry(class).chain.iter().rev() {
            if !self.is_laid_out(ancestor) {
                self.lay_out(ancestor);
            }
        }
    }

    fn lay_out(&mut self, class: ClassId) {
        let program = self.program;
        let parent =
            program.ancestry(class).superclass().and_then(|it| self.classes.data[it].as_ref());
        let (parent, start) = parent.map_or((0, FIELDS), |it| (it.shape, it.end));
        let name = if program.class_loader(class) == LoaderId::BOOT {
            program.class_name(class)
        } else {
            ""
        };
        let hidden = if WITH_HIDDEN_FIELD.contains(&name) { 4 } else { 0 };
        let first_field = self.heap.shapes[parent as usize].first_field.max(FIELDS + hidden);
        let mut references = self.heap.shapes[parent as usize].references.to_vec();
        let end = self.place_fields(class, false, start + hidden, &mut references);
        let strength = match name {
            "java/lang/ref/SoftReference" => Some(Strength::Soft),
            "java/lang/ref/WeakReference" => Some(Strength::Weak),
            "java/lang/ref/FinalReference" => Some(Strength::Final),
            "java/lang/ref/PhantomReference" => Some(Strength::Phantom),
            _ => self.heap.shapes[parent as usize].strength,
        };
        let shape = self.heap.add_shape(Shape {
            class: Some(class),
            element: program.component_type(program.class_symbol(class)).map(Storage::from),
            size: end.next_multiple_of(ALIGNMENT),
            first_field,
            references: references.into(),
            strength,
            mirror: Ref::NULL,
        });
        let initialization = Initialization::Pending;
        let data = ClassData {
            shape,
            component: program.component_class(class),
            end,
            statics: Ref::NULL,
            has_finalizer: None,
            initialization,
        };
        self.classes.data[class] = Some(data);
        if name == "java/lang/ref/Reference" {
            let [referent, next, discovered] = ["referent", "next", "discovered"].map(|name| {
                self.declared_field(class, name).map_or(0, |it| self.classes.offsets[&it])
            });
            self.heap.reference_fields = ReferenceFields { referent, next, discovered };
        }
    }

    /// Gives offsets to the static or the instance fields, and returns where they end.
    fn place_fields(
        &mut self,
        class: ClassId,
        are_static: bool,
        start: u32,
        references: &mut Vec<u32>,
    ) -> u32 {
        let program = self.program;
        let declared = program.fields(class).iter().map(|&id| (id, program.field(id)));
        let chosen = declared.filter(|(_, field)| field.flags.is_static() == are_static);
        let mut fields: Vec<_> = chosen.map(|(id, field)| (id, Storage::from(field.ty))).collect();
        fields.sort_by_key(|(_, storage)| std::cmp::Reverse(storage.size()));
        // A narrower field first fills the gap that aligning a long would leave.
        if !start.next_multiple_of(4).is_multiple_of(ALIGNMENT)
            && let Some(index) = fields.iter().position(|(_, storage)| storage.size() < ALIGNMENT)
        {
            fields[..=index].rotate_right(1);
        }
        fields.into_iter().fold(start, |end, (id, storage)| {
            let offset = end.next_multiple_of(storage.size());
            self.classes.offsets.insert(id, offset);
            references.extend((storage == Storage::Ref).then_some(offset));
            offset + storage.size()
        })
    }

    pub(crate) fn shape(&mut self, class: ClassId) -> ShapeId {
        self.class_data(class).shape
    }

    /// For an array of references, the class of its elements.
    pub(in crate::vm) fn component_class(&mut self, class: ClassId) -> Option<ClassId> {
        self.class_data(class).component
    }

    /// The shape of arrays of a primitive type or of one of the library's classes.
    pub(crate) fn array_shape(&mut self, component: Type) -> ShapeId {
        if let Some(&shape) = self.classes.array_shapes.get(&component) {
            return shape;
        }
        let name = self.program.text(self.program.array_name(component));
        let shape =
            self.program.find_class(LoaderId::BOOT, name).map_or(0, |class| self.shape(class));
        self.classes.array_shapes.insert(component, shape);
        shape
    }

    /// The class of arrays of `component`; `None` past 255 dimensions.
    pub(crate) fn array_class(&mut self, component: ClassId) -> Option<ClassId> {
        *self
            .classes
            .array_classes
            .entry(component)
            .or_insert_with(|| self.program.array_class(component))
    }

    /// The object that holds a class's static fields.
    pub(crate) fn statics(&mut self, class: ClassId) -> Res<Ref> {
        if let Some(statics) = self.class_data(class).statics.non_null() {
            return Ok(statics);
        }
        let mut references = Vec::new();
        let size =
            self.place_fields(class, true, FIELDS, &mut references).next_multiple_of(ALIGNMENT);
        let shape = self.heap.add_shape(Shape {
            size,
            first_field: FIELDS,
            references: references.into(),
            ..Shape::default()
        });
        self.classes.static_owners.insert(shape, class);
        let statics = self.new_object(shape)?;
        self.class_data(class).statics = self.pin(statics);
        Ok(statics)
    }

    /// For a static field, its class's [block](Self::statics) must exist.
    pub(crate) fn field_offset(&mut self, field: FieldId) -> u32 {
        self.class_data(self.program.field_class(field));
        self.classes.offsets[&field]
    }

    pub(crate) fn declared_field(&self, class: ClassId, name: &str) -> Option<FieldId> {
        let program = self.program;
        program
            .fields(class)
            .iter()
            .copied()
            .find(|&it| program.text(program.field(it).name) == name)
    }

    /// As under HotSpot, a `finalize` that only returns is no finalizer.
    pub(in crate::vm) fn has_finalizer(&mut self, class: ClassId) -> bool {
        let program = self.program;
        let is_empty = || {
            let method = program.find_method(class, program.parse_signature("finalize", "()V")?)?;
            let body = program.body(method).ok()?;
            Some(matches!(body[body.quads().next()?].op, Op::Return { .. }))
        };
        let find = || program.has_finalizer(class) && is_empty() != Some(true);
        self.has_library() && *self.class_data(class).has_finalizer.get_or_insert_with(find)
    }

    pub(crate) fn library_class(&mut self, name: &'static str) -> Res<ClassId> {
        let key = (name.as_ptr().addr(), name.len());
        if let Some(&class) = self.classes.library.get(&key) {
            return Ok(class);
        }
        if !self.has_library() {
            let what = format!("using {} without a class library", name.replace('/', "."));
            return Err(self.stop(Cause::Unsupported(what)));
        }
        let found = self.program.find_class(LoaderId::BOOT, name);
        let class =
            found.map_err(|error| self.stop(Cause::Library(error.describe(self.program))))?;
        self.classes.library.insert(key, class);
        Ok(class)
    }
}
