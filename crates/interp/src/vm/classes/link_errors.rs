//! The errors of linking, in HotSpot's words.

use quadra_ir::{ClassId, LinkError, Signature};

use crate::vm::{Res, Unwind, Vm};

impl Vm<'_> {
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
