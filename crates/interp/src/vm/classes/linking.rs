//! Linking on behalf of running code, and its errors in HotSpot's words.

use quadra_ir::text::Printer;
use quadra_ir::{
    Body, ClassId, ClassRef, Code, Link, LinkError, Linked, LoaderId, MethodId, QuadId, Signature,
    Symbol, Type,
};

use crate::code::find_misuse;
use crate::error::Cause;
use crate::vm::{Res, Unwind, Vm};

impl Vm<'_> {
    /// Links a reference in the code of `from`, asking users' loaders as need be.
    pub(crate) fn link(&mut self, link: Link, from: MethodId) -> Res<Linked> {
        let program = self.program;
        let named = match link {
            Link::Class(class) | Link::AnyClass(class) | Link::New(class) => class,
            Link::Field(_, field) => program.field_ref_name(field).class,
            Link::Method(_, method) => program.method_ref_name(method).class,
        };
        if program.class_ref_loader(named) > LoaderId::APP {
            self.resolve_class(named)?;
        }
        let mut linked = program.link(link, from);
        let owner = match linked {
            Err(LinkError::InaccessibleField(_, field)) => Some(program.field_class(field)),
            Err(LinkError::InaccessibleMethod(_, method)) => Some(program.method_class(method)),
            _ => None,
        };
        if let Some(owner) = owner {
            self.nest_host(owner)?;
            self.nest_host(program.method_class(from))?;
            linked = program.link(link, from);
        }
        if let Err(LinkError::MissingClass(missing)) = linked
            && program.component_type(program.class_ref_name(named)).is_some()
        {
            // The error names the array class that the code names, and its cause the element.
            let cause = self.class_not_found(missing);
            return Err(self.no_class_definition(named, cause));
        }
        linked.map_err(|error| self.link_error(&error))
    }

    /// `anewarray` names the component of its array, and so does its error.
    pub(in crate::vm) fn link_component(&mut self, array: ClassRef, from: MethodId) -> Res<()> {
        let program = self.program;
        let name = program.component_type(program.class_ref_name(array)).and_then(Type::class_name);
        let component = name.map(|it| program.class_ref(program.class_ref_loader(array), it));
        match component.filter(|&it| program.resolve_class(it).is_err()) {
            Some(missing) => self.link(Link::Class(missing), from).map(drop),
            None => Ok(()),
        }
    }

    /// Stops the run if a method, as it was written, is ill typed. Like a JVM, it trusts the library.
    pub(in crate::vm) fn verify(&mut self, method: MethodId) -> Res<()> {
        let (program, class) = (self.program, self.program.method_class(method));
        let is_trusted = program.visible_loader(program.class_loader(class)) == LoaderId::BOOT;
        if is_trusted || self.is_reflection_accessor(class) || !self.classes.verified.insert(method)
        {
            return Ok(());
        }
        let body = program.body(method).map_err(|error| self.stop(Cause::Load(Box::new(error))))?;
        // What was lifted has the right kinds; what was given as quads may not.
        if let Code::Quads(_) = program.method(method).code {
            quadra_ir::verify(program, body).map_err(|error| self.ill_typed(&error.to_string()))?;
        }
        let find = |name| self.class_at_hand(class, name);
        let Some((quad, name)) = find_misuse(program, body, &find) else { return Ok(()) };
        Err(self.blame(body, quad, &format!("may get a {}", program.show_class_name(name))))
    }

    /// The class that `name` means in `context`, if that can be had without running code.
    pub(in crate::vm) fn class_at_hand(&self, context: ClassId, name: Symbol) -> Option<ClassId> {
        let program = self.program;
        let is_core = program.text(name).starts_with("java/");
        let loader = if is_core { LoaderId::BOOT } else { program.class_loader(context) };
        let found = program.resolve_class(program.class_ref(loader, name)).ok();
        found.filter(|&it| program.is_static_class(it) || self.is_laid_out(it))
    }

    /// Stops the run for the fault of a quad.
    #[cold]
    pub(in crate::vm) fn blame(&mut self, body: &Body, quad: QuadId, fault: &str) -> Unwind {
        let (method, text) =
            (self.program.show_method(body.method()), Printer::new(self.program, body).quad(quad));
        self.ill_typed(&format!("{method}: quad {} `{text}` {fault}", quad.as_u32()))
    }

    #[cold]
    pub(crate) fn link_error(&mut self, error: &LinkError) -> Unwind {
        if let LinkError::MissingClass(class) = *error {
            let cause = self.class_not_found(class);
            return self.no_class_definition(class, cause);
        }
        match self.link_message(error) {
            Ok(message) => self.throw(error.java_class(), &message),
            Err(unwind) => unwind,
        }
    }

    fn link_message(&mut self, error: &LinkError) -> Res<String> {
        let program = self.program;
        let name = |class| program.show_class(class);
        let method =
            |id| self.external_method(Some(&name(program.method_class(id))), program.signature(id));
        let field = |id| {
            format!("{}.{}", name(program.field_class(id)), program.text(program.field(id).name))
        };
        let access = |flags: quadra_ir::Flags| match () {
            () if flags.is_private() => "private ",
            () if flags.is_protected() => "protected ",
            () => "",
        };
        let expected = |is_static| if is_static { "non-static" } else { "static" };
        Ok(match *error {
            LinkError::NoSuchField(named) => {
                let named = program.field_ref_name(named);
                let (class, field) =
                    (program.show_class_ref(named.class), program.text(named.name));
                match self.boot.release {
                    ..21 => field.to_owned(),
                    _ => format!(
                        "Class {class} does not have member field '{} {field}'",
                        program.show_type(named.ty)
                    ),
                }
            }
            LinkError::NoSuchMethod(named) => {
                let named = program.method_ref_name(named);
                self.external_method(Some(&program.show_class_ref(named.class)), named.signature)
            }
            LinkError::InterfaceMismatch(class) => {
                match program.class(class).flags.is_interface() {
                    true => format!("Found interface {}, but class was expected", name(class)),
                    false => format!("Found class {}, but interface was expected", name(class)),
                }
            }
            LinkError::StaticFieldMismatch(id) => {
                format!(
                    "Expected {} field {}",
                    expected(program.field(id).flags.is_static()),
                    field(id)
                )
            }
            LinkError::StaticMethodMismatch(id) => match program.method(id).flags.is_static() {
                true => format!("Expecting non-static method {}", method(id)),
                false => format!("Expected static method {}", method(id)),
            },
            LinkError::InaccessibleClass(user, class) => {
                let homes = self.homes(class, user)?;
                format!(
                    "failed to access class {} from class {} ({homes})",
                    name(class),
                    name(user)
                )
            }
            LinkError::InaccessibleField(user, id) => {
                let what = format!("{}field {}", access(program.field(id).flags), field(id));
                format!(
                    "class {} tried to access {what} ({})",
                    name(user),
                    self.homes(user, program.field_class(id))?
                )
            }
            LinkError::InaccessibleMethod(user, id) => {
                let what = format!("{}method {}", access(program.method(id).flags), method(id));
                format!(
                    "class {} tried to access {what} ({})",
                    name(user),
                    self.homes(user, program.method_class(id))?
                )
            }
            LinkError::NotInstantiable(class) => name(class),
            LinkError::Circular(class) => program.class_name(class).to_owned(),
            LinkError::AbstractMethod(class, id) => {
                let owner = program.method_class(id);
                let kind = if program.class(owner).flags.is_interface() {
                    "interface"
                } else {
                    "abstract class"
                };
                let method = self.external_method(None, program.signature(id)).replacen(
                    '\'',
                    "'abstract ",
                    1,
                );
                format!(
                    "Receiver class {} does not define or inherit an implementation of the resolved method {method} of {kind} {}.",
                    name(class),
                    name(owner)
                )
            }
            _ => error.describe(program),
        })
    }

    /// Where two classes are.
    pub(in crate::vm) fn homes(&mut self, a: ClassId, b: ClassId) -> Res<String> {
        let (a_home, b_home) = (self.whereabouts(a)?, self.whereabouts(b)?);
        let (a, b) = (self.class_name(a), self.class_name(b));
        Ok(match a_home == b_home {
            true => format!("{a} and {b} are in {a_home}"),
            false => format!("{a} is in {a_home}; {b} is in {b_home}"),
        })
    }

    /// As in `'void a.B.run(int, java.lang.String)'`.
    fn external_method(&self, class: Option<&str>, signature: Signature) -> String {
        let (program, prototype) = (self.program, self.program.prototype(signature.ty));
        let result = prototype.result.map_or("void".to_owned(), |it| program.show_type(it));
        let params: Vec<_> = prototype.params.iter().map(|&it| program.show_type(it)).collect();
        let class = class.map_or(String::new(), |class| format!("{class}."));
        format!("'{result} {class}{}({})'", program.text(signature.name), params.join(", "))
    }
}
