//! Linking on behalf of running code.

use quadra_ir::{ClassRef, Link, LinkError, Linked, LoaderId, MethodId, Type};

use crate::vm::{Res, Vm};

impl Vm<'_> {
    /// Links a reference in the code of `from`, asking users' loaders as need be.
    pub(crate) fn link(&mut self, link: Link, from: MethodId) -> Res<Linked> {
        let program = self.program;
        let named = link.named_class(program);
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
}
