//! Watching a run: its calls, heap accesses and single quads.

use quadra_ir::{Body, FieldId, MethodId, Origin, QuadId};

/// Hears what a program does while counting is on.
///
/// It is asked once for each body what it wants to hear. Only the quads concerned run more slowly.
#[expect(unused_variables, reason = "the names document the defaults' parameters")]
pub trait Observer {
    /// What to report from this body.
    fn interest(&mut self, body: &Body) -> Interest;

    /// A call quad has found its target, which may be native, and is about to run it.
    fn call(&mut self, site: Site<'_>, target: MethodId) {}

    /// The virtual machine is about to run `target` by itself: an initializer, the constructor of a
    /// failed check's exception, or a native method's callback, such as reflection's. `site` is the
    /// innermost quad that is running.
    fn implicit_call(&mut self, site: Site<'_>, target: MethodId) {}

    /// A quad has loaded or stored a field or an array element.
    fn access(&mut self, site: Site<'_>, access: Access) {}

    /// A quad is about to run.
    fn quad(&mut self, site: Site<'_>) {}

    /// A body has begun a new activation.
    fn enter(&mut self, body: &Body, activation: u64) {}

    /// An activation has returned or thrown.
    fn leave(&mut self, activation: u64) {}
}

/// What an [`Observer`] wants to hear from one body.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Interest {
    /// [`Observer::call`] and [`Observer::implicit_call`].
    pub calls: bool,
    /// [`Observer::access`].
    pub accesses: bool,
    /// [`Observer::quad`].
    pub quads: bool,
    /// [`Observer::enter`] and [`Observer::leave`].
    pub activations: bool,
}

/// A quad that is running.
#[derive(Clone, Copy, Debug)]
pub struct Site<'b> {
    /// The body as it was handed to the interpreter.
    pub body: &'b Body,
    /// The quad.
    pub quad: QuadId,
    /// A number that no other activation has. Inlined frames share their body's.
    pub activation: u64,
}

impl Site<'_> {
    /// The method that the quad was lifted from.
    pub fn method(self) -> MethodId {
        self.body.origin_method(self.quad)
    }

    /// Its place in that method.
    pub fn origin(self) -> Origin {
        self.body[self.quad].origin
    }
}

/// A load or a store.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Access {
    /// The memory cell.
    pub address: Address,
    /// The bits that the cell now holds; for a reference, the object's number, or zero for null.
    pub value: u64,
    /// Whether it was a store.
    pub is_store: bool,
}

/// A memory cell. No two objects of a run have the same number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs)]
pub enum Address {
    Field { object: u64, field: FieldId },
    Static { field: FieldId },
    Element { array: u64, index: u32 },
}
