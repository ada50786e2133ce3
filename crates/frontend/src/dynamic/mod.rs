//! The standard `invokedynamic` forms, as ordinary quads and classes.
//!
//! A site that a form's bootstrap method would refuse, or that is of no known form, stays an opaque
//! dynamic call. So whoever runs it gets the class library's own behaviour.

mod concat;
mod conversion;
mod lambda;
mod lambda_class;
mod lambda_sites;
mod records;
mod switches;

use std::sync::Arc;

use quadra_ir::{
    Bootstrap, CallKind, ClassId, ClassRef, Const, DynamicSite, Handle, Loadable, Op, Operand,
    Program, StringId,
};

use self::lambda::Lambda;
pub(crate) use self::lambda_sites::{LambdaSites, lambda_supertypes};
use crate::draft::Draft;

/// Writes the quads for one site in a method of `host`, and gives its result. A lambda's site comes
/// with its class.
pub(crate) fn lift_site(
    draft: &mut Draft<'_>,
    host: ClassId,
    site: DynamicSite,
    lambda_class: Option<ClassRef>,
    args: Vec<Operand>,
) -> Option<Operand> {
    let program = draft.program;
    let expanded = match bootstrap_name(program, &site.bootstrap) {
        Some((lambda::FACTORY, _)) => {
            lambda_class.map(|class| lambda_class::instantiate(draft, class, site.ty, &args))
        }
        Some(("java/lang/invoke/StringConcatFactory", form)) => {
            concat::expand(draft, form, &site, &args)
        }
        Some(("java/lang/runtime/ObjectMethods", "bootstrap")) => {
            records::expand(draft, host, &site, &args)
        }
        Some(("java/lang/runtime/SwitchBootstraps", form)) => {
            switches::expand(draft, form, &site, &args)
        }
        _ => None,
    };
    expanded.or_else(|| {
        draft.emit_with_result(
            program.prototype(site.ty).result,
            Op::CallDynamic { site: Arc::new(site), args },
        )
    })
}

fn bootstrap_name<'p>(program: &'p Program, bootstrap: &Bootstrap) -> Option<(&'p str, &'p str)> {
    static_method_name(program, bootstrap.method)
}

/// The class and name of the static method behind a handle.
fn static_method_name(program: &Program, handle: Handle) -> Option<(&str, &str)> {
    let Handle::Method(CallKind::Static, method) = handle else { return None };
    let name = program.method_ref_name(method);
    Some((program.text(program.class_ref_name(name.class)), program.text(name.signature.name)))
}

fn as_string(argument: &Loadable) -> Option<StringId> {
    if let Loadable::Value(Const::String(string)) = *argument { Some(string) } else { None }
}
