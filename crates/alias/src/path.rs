//! Access paths: a memory cell as far as types describe it.

use quadra_ir::{ClassId, ClassRef, Element, FieldRef, Place, Program, Symbol, Type};

use crate::register_types::RefTypes;
use crate::{RefType, RegisterTypes};

/// What `p.f`, `a[i]` or a static field may touch. It names no register, so paths from different
/// bodies can be compared.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Path {
    /// The part of the object.
    pub cell: Cell,
    /// The types of the object or array.
    pub(crate) holder: RefTypes,
    /// For a field, the class that the access names, of which the object is an instance.
    pub(crate) named: Option<ClassRef>,
}

/// A field or an element, of no object in particular.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "the fields are explained with their variant")]
pub enum Cell {
    /// A field. `owner` declares it, and is `None` if a missing class may.
    Field { owner: Option<ClassId>, name: Symbol, ty: Type, is_static: bool },
    /// An element, whatever its subscript. `None` is one of any kind.
    Element(Option<Element>),
}

impl Cell {
    /// The cell of a place.
    pub fn of(program: &Program, place: Place) -> Self {
        match place {
            Place::Field { field, .. } => Self::field(program, field, false),
            Place::Static { field } => Self::field(program, field, true),
            Place::Element { element, .. } => Self::Element(Some(element)),
        }
    }

    /// Whether the two are the same part, should their objects be the same.
    pub fn may_equal(self, other: Self) -> bool {
        match (self, other) {
            (Self::Element(a), Self::Element(b)) => a.zip(b).is_none_or(|(a, b)| a == b),
            (Self::Field { owner: None, .. }, _) | (_, Self::Field { owner: None, .. }) => {
                self.without_owner() == other.without_owner()
            }
            _ => self == other,
        }
    }

    fn field(program: &Program, field: FieldRef, is_static: bool) -> Self {
        let name = program.field_ref_name(field);
        let owner = RefType::Declared(name.class).class(program).and_then(|_| {
            program.resolve_field(field).ok().map(|field| program.field_class(field))
        });
        Self::Field { owner, name: name.name, ty: name.ty, is_static }
    }

    fn without_owner(mut self) -> Self {
        if let Self::Field { owner, .. } = &mut self {
            *owner = None;
        }
        self
    }
}

impl Path {
    /// The path of a place in the body that `types` describes.
    pub fn new(program: &Program, types: &RegisterTypes, place: Place) -> Self {
        let (holder, field) = match place {
            Place::Field { object, field } => (types.of(object), Some(field)),
            Place::Static { field } => (&[][..], Some(field)),
            Place::Element { array, .. } => (types.of(array), None),
        };
        let named = field.map(|field| program.field_ref_name(field).class);
        Self { cell: Cell::of(program, place), holder: holder.into(), named }
    }

    /// Any element of an array that has one of these types.
    pub(crate) fn any_element(array: &[RefType]) -> Self {
        Self { cell: Cell::Element(None), holder: array.into(), named: None }
    }

    /// The declared types of the reference in the cell. There are none if it holds a number.
    pub(crate) fn content(&self, program: &Program) -> RefTypes {
        match (self.cell, self.named) {
            (Cell::Field { ty: Type::Object(name), .. }, Some(class)) => {
                [RefType::named(program, program.class_ref_loader(class), name)]
                    .into_iter()
                    .collect()
            }
            (Cell::Element(None | Some(Element::Ref)), _) => {
                self.holder.iter().filter_map(|array| array.component(program)).collect()
            }
            _ => RefTypes::new(),
        }
    }
}
