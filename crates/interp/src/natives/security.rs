//! `java.security`'s view of the stack, up to JDK 23.

use super::{Classes, Methods};
use crate::error::Cause;
use crate::vm::{Res, Vm};
use crate::word::{Ref, args};

const CONTROLLER: &str = "java/security/AccessController";

pub(super) const CLASSES: Classes = &[("java/lang/SecurityManager", MANAGER), (CONTROLLER, ACCESS)];

const MANAGER: Methods = &[native!("getClassContext", |vm| {
    let classes: Vec<_> = vm.callers(1).collect();
    vm.object_array("java/lang/Class", classes, Vm::mirror)?
})];

const ACCESS: Methods = &[
    native!("getProtectionDomain", |vm, class: Ref| vm.protection_domain(class)?),
    native!("getStackAccessControlContext", |vm| stack_context(vm)?),
    native!("getInheritedAccessControlContext", |vm| {
        vm.get::<Ref>(vm.threads.current_object(), "inheritedAccessControlContext")?
    }),
    native!("ensureMaterializedForStackWalk", |_| ()),
];

/// The protection domains on the stack, down to the first caller of `doPrivileged`.
fn stack_context(vm: &mut Vm) -> Res<Ref> {
    let program = vm.program;
    let asker = vm.java_frames(&vm.thread).nth(1).map(|it| program.method_name(it.method));
    let is_check = asker == Some("checkPermission");
    // With no security manager a context is only passed along, and not worth starting the loaders for.
    if !is_check && vm.get_static::<Ref>("java/lang/System", "security")?.is_null() {
        return Ok(Ref::NULL);
    }
    let (mut classes, mut is_privileged, mut is_restricted) = (Vec::new(), false, false);
    for method in vm.java_frames(&vm.thread).map(|it| it.method) {
        let class = program.method_class(method);
        if program.class_name(class) != CONTROLLER {
            classes.push(class);
            if is_privileged {
                break;
            }
        } else if program.method_name(method).starts_with("doPrivileged") {
            is_privileged = true;
            is_restricted |= program.prototype(program.signature(method).ty).params.len() > 1;
        }
    }
    // That context is an argument, which an optimized frame need not keep.
    if is_check && is_restricted {
        let what = "checking a permission under `doPrivileged` with a context";
        return Err(vm.stop(Cause::Unsupported(what.to_owned())));
    }
    let mut domains = Vec::new();
    for class in classes {
        let domain = vm.mirror(class).and_then(|mirror| vm.protection_domain(mirror))?;
        domains.extend(domain.non_null().filter(|it| !domains.contains(it)));
    }
    let domains = match domains.is_empty() {
        true if is_privileged => return Ok(Ref::NULL),
        true => Ref::NULL,
        false => vm.object_array("java/security/ProtectionDomain", domains, |_, it| Ok(it))?,
    };
    let descriptor = "([Ljava/security/ProtectionDomain;Z)";
    vm.construct("java/security/AccessControlContext", descriptor, args![domains, is_privileged])
}
