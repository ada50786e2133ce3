//! Linking a reference for one use: resolution, access control (JVMS 5.4.4) and the "linking
//! exceptions" of each instruction.

use cranelift_entity::EntityRef;

use super::Loader;
use crate::{
    Body, CallKind, ClassId, ClassRef, FieldAccess, FieldId, FieldRef, Flags, Link, LinkError,
    MethodId, MethodRef, Program, QuadId,
};

/// From this class-file version on, only an initializer may write a final field.
const STRICT_FINAL_VERSION: u16 = 53;

/// What a [`Link`] leads to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Linked {
    /// The class.
    Class(ClassId),
    /// The field.
    Field(FieldId),
    /// For a dispatched call, the method to [select](Program::select_method) by; else the one that
    /// runs.
    Method(MethodId),
}

impl Link {
    /// The class that the reference names. A member may be declared further up.
    pub fn named_class(self, program: &Program) -> ClassRef {
        match self {
            Self::Class(class) | Self::AnyClass(class) | Self::New(class) => class,
            Self::Field(_, field) => program.field_ref_name(field).class,
            Self::Method(_, method) => program.method_ref_name(method).class,
        }
    }
}

impl Program {
    /// Links a reference in the code of `from`, or gives the error that a JVM would throw.
    pub fn link(&self, link: Link, from: MethodId) -> Result<Linked, LinkError> {
        let user = self.host(self.method_class(from));
        match link {
            Link::AnyClass(class) => self.usable_class(class).map(Linked::Class),
            Link::Class(class) => self.accessible_class(class, user).map(Linked::Class),
            Link::New(class) => {
                let class = self.accessible_class(class, user)?;
                match self.class(class).flags.intersects(Flags::ABSTRACT | Flags::INTERFACE) {
                    true => Err(LinkError::NotInstantiable(class)),
                    false => Ok(Linked::Class(class)),
                }
            }
            Link::Field(access, field) => self.link_field(access, field, from).map(Linked::Field),
            Link::Method(kind, method) => self.link_method(kind, method, user).map(Linked::Method),
        }
    }

    /// What a quad links to, if it has a link that is sure to succeed whatever else has run.
    pub fn linked(&self, body: &Body, quad: QuadId) -> Option<Linked> {
        let (link, from) = (body[quad].op.link()?, body.origin_method(quad));
        let named = link.named_class(self);
        let is_static = self.try_method(from).is_some()
            && self.is_built_in(self.class_ref_loader(named))
            && self.is_static_class(self.resolve_class(named).ok()?);
        is_static.then(|| self.link(link, from).ok())?
    }

    /// The class, or the class that declares the member.
    pub fn class_of(&self, linked: Linked) -> ClassId {
        match linked {
            Linked::Class(class) => class,
            Linked::Field(field) => self.field_class(field),
            Linked::Method(method) => self.method_class(method),
        }
    }

    /// Whether two classes have one package name and one loader.
    pub fn same_package(&self, a: ClassId, b: ClassId) -> bool {
        let loader = |class| self.visible_loader(self.class_loader(class));
        loader(a) == loader(b) && self.package_name(a) == self.package_name(b)
    }

    /// The internal name of a class's package, which is empty for the unnamed one.
    pub fn package_name(&self, class: ClassId) -> &str {
        self.class_name(class).rsplit_once('/').map_or("", |(package, _)| package)
    }

    /// The host of a class's nest: the class itself, unless it claims one that agrees.
    pub fn nest_host(&self, class: ClassId) -> ClassId {
        let class = self.host(class);
        if let Loader::Hidden { nest_host, .. } = self.loaders[self.class_loader(class).index()] {
            return nest_host.map_or(class, |host| self.nest_host(host));
        }
        let claimed = self.class(class).nest_host.and_then(|it| self.resolve_name(class, it).ok());
        let agrees = |&host: &ClassId| {
            self.same_package(host, class)
                && self.class(host).nest_members.contains(&self.class_symbol(class))
        };
        claimed.filter(agrees).unwrap_or(class)
    }

    /// Whether code of `user` may name `class`. Module boundaries are not enforced.
    pub fn can_access_class(&self, user: ClassId, class: ClassId) -> bool {
        let class = self.innermost_element(class);
        self.class(class).flags.is_public()
            || self.same_package(user, class)
            || self.is_reflection_accessor(user)
    }

    /// Whether code of `user` may use a member with these flags, declared in `owner`, through a
    /// reference that names the class `named`.
    pub fn can_access_member(
        &self,
        user: ClassId,
        named: ClassId,
        owner: ClassId,
        flags: Flags,
    ) -> bool {
        let is_allowed = if flags.is_public() || user == owner {
            true
        } else if flags.is_private() {
            self.nest_host(user) == self.nest_host(owner)
        } else {
            let is_related = || self.is_subtype(named, user) || self.is_subtype(user, named);
            self.same_package(user, owner)
                || flags.is_protected()
                    && self.is_subtype(user, owner)
                    && (flags.is_static() || is_related())
        };
        is_allowed || self.is_reflection_accessor(user)
    }

    /// Up to JDK 21, reflection generates classes that HotSpot exempts from access control.
    pub fn is_reflection_accessor(&self, class: ClassId) -> bool {
        let chain = &self.ancestry(class).chain;
        chain.iter().any(|&it| self.class_name(it) == "jdk/internal/reflect/MagicAccessorImpl")
    }

    /// The innermost component of an array class that is not primitive; else the class itself.
    pub fn innermost_element(&self, class: ClassId) -> ClassId {
        std::iter::successors(Some(class), |&it| self.component_class(it)).last().unwrap_or(class)
    }

    fn usable_class(&self, class: ClassRef) -> Result<ClassId, LinkError> {
        let class = self.resolve_class(class)?;
        let element = self.innermost_element(class);
        match self.ancestry_error(element) {
            Some(error) if !self.is_array(element) => Err(error.clone()),
            _ => Ok(class),
        }
    }

    fn accessible_class(&self, class: ClassRef, user: ClassId) -> Result<ClassId, LinkError> {
        let class = self.usable_class(class)?;
        let is_allowed = self.can_access_class(user, class);
        is_allowed.then_some(class).ok_or(LinkError::InaccessibleClass(user, class))
    }

    fn link_field(
        &self,
        access: FieldAccess,
        field: FieldRef,
        from: MethodId,
    ) -> Result<FieldId, LinkError> {
        let writer = self.method_class(from);
        let user = self.host(writer);
        let named = self.accessible_class(self.field_ref_name(field).class, user)?;
        let id = self.resolve_field(field)?;
        let (owner, flags) = (self.field_class(id), self.field(id).flags);
        if !self.can_access_member(user, named, owner, flags) {
            return Err(LinkError::InaccessibleField(user, id));
        }
        if flags.is_static() != access.is_static() {
            return Err(LinkError::StaticFieldMismatch(id));
        }
        // A host fills in the captured values of its own companions.
        let is_own_companion = self.host(owner) == user && owner != user;
        if access.is_write() && flags.is_final() && !is_own_companion {
            let initializer = if flags.is_static() { self.names.clinit } else { self.names.init };
            let is_strict = self.class(owner).version.0 >= STRICT_FINAL_VERSION;
            if writer != owner || is_strict && self.signature(from).name != initializer {
                return Err(LinkError::FinalField(from, id));
            }
        }
        Ok(id)
    }

    fn link_method(
        &self,
        kind: CallKind,
        method: MethodRef,
        user: ClassId,
    ) -> Result<MethodId, LinkError> {
        let class = self.method_ref_name(method).class;
        let is_checked = kind != CallKind::Direct;
        let named =
            if is_checked { self.accessible_class(class, user) } else { self.usable_class(class) }?;
        let id = self.resolve_method(method)?;
        let (owner, flags) = (self.method_class(id), self.method(id).flags);
        let is_array_clone = || self.is_array(named) && self.method_name(id) == "clone";
        if is_checked && !self.can_access_member(user, named, owner, flags) && !is_array_clone() {
            return Err(LinkError::InaccessibleMethod(user, id));
        }
        if flags.is_static() == kind.has_receiver() {
            return Err(LinkError::StaticMethodMismatch(id));
        }
        match kind {
            CallKind::Special => self.select_special(user, method),
            CallKind::Direct if flags.is_abstract() => Err(LinkError::AbstractMethod(named, id)),
            _ => Ok(id),
        }
    }
}
