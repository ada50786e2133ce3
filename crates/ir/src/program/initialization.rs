//! Which initializers run, in what order (JVMS 5.5), and when none can.

use crate::{Body, ClassId, Flags, FrameId, MethodId, Program};

impl Program {
    /// The `<clinit>` method of a class.
    pub fn initializer(&self, class: ClassId) -> Option<MethodId> {
        self.declared_method(class, self.initializer)
    }

    /// What is initialized before `class` runs its own initializer: its superclass, then its
    /// superinterfaces that have instance code. For an interface, nothing.
    pub fn initialization_prerequisites(&self, class: ClassId) -> impl Iterator<Item = ClassId> {
        let ancestry = self.ancestry(class);
        let is_class = !self.class(class).flags.is_interface();
        let interfaces =
            ancestry.interfaces.iter().copied().filter(|&it| self.has_instance_code(it));
        ancestry.superclass().into_iter().chain(interfaces).filter(move |_| is_class)
    }

    /// Every initializer that initializing `class` may run, superclasses' first.
    pub fn initializers(&self, class: ClassId) -> impl Iterator<Item = MethodId> {
        let ancestry = self.ancestry(class);
        let is_class = !self.class(class).flags.is_interface();
        let runs = |&&it: &&ClassId| self.initializer(it).is_some() && self.has_instance_code(it);
        let interfaces = ancestry.interfaces.iter().filter(runs);
        let above = ancestry.chain[1..].iter().rev().chain(interfaces).filter(move |_| is_class);
        above.copied().chain([class]).filter_map(|it| self.initializer(it))
    }

    /// Whether initializing `class` from code in this frame could run code, wait or fail.
    ///
    /// It cannot inside a static method of the class itself, whose call has seen to it. An instance
    /// method proves nothing: its object may have escaped an initializer that is still running on
    /// another thread, or that has failed.
    pub fn may_initialize(&self, body: &Body, frame: FrameId, class: ClassId) -> bool {
        let frames = std::iter::successors(Some(body.frame(frame)), |frame| {
            frame.call.map(|call| body.frame(call.frame))
        });
        let mut own = frames.map(|it| it.method).filter(|&it| self.method_class(it) == class);
        let is_inside = own.any(|it| self.try_method(it).is_some_and(|it| it.flags.is_static()));
        // `Object` has an initializer in some JDKs, but is initialized before any code runs.
        let is_object = |it| self.class_symbol(self.method_class(it)) == self.names.object;
        !is_inside && !self.initializers(class).all(is_object)
    }

    fn has_instance_code(&self, interface: ClassId) -> bool {
        let mut flags = self.methods(interface).iter().map(|&it| self.method(it).flags);
        flags.any(|flags| !flags.intersects(Flags::ABSTRACT | Flags::STATIC))
    }
}
