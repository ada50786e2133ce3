//! `ClassLoader` and `Module`.

use quadra_ir::{ClassId, LoaderId};

use crate::natives::Methods;
use crate::vm::{Definition, Res, Vm};
use crate::word::Ref;

/// The flags of `defineClass0`.
const NESTMATE: i32 = 1;
const HIDDEN: i32 = 2;

pub(super) const CLASS_LOADER: Methods = &[
    native!("defineClass1", |vm,
                             loader: Ref,
                             name: Ref,
                             bytes: Ref,
                             offset: i32,
                             length: i32,
                             domain: Ref| {
        let class = define(vm, loader, name, (bytes, offset, length), domain, None)?;
        vm.mirror(class)?
    }),
    native!("defineClass2", |vm,
                             loader: Ref,
                             name: Ref,
                             buffer: Ref,
                             offset: u32,
                             length: i32,
                             domain: Ref| {
        let address = vm.get::<u64>(buffer, "address")? + u64::from(offset);
        let bytes = vm.memory(Ref::NULL, address, length as u64)?.to_vec();
        let bytes = vm.byte_array(&bytes)?;
        let class = define(vm, loader, name, (bytes, 0, length), domain, None)?;
        vm.mirror(class)?
    }),
    native!("defineClass0", |vm,
                             loader: Ref,
                             lookup: Ref,
                             name: Ref,
                             bytes: Ref,
                             offset: i32,
                             length: i32,
                             domain: Ref,
                             initialize: bool,
                             flags: i32,
                             data: Ref| {
        let nest = vm.mirrored_class(lookup).filter(|_| flags & NESTMATE != 0);
        let nest = nest.map(|it| vm.nest_host(it)).transpose()?;
        let class = define(
            vm,
            loader,
            name,
            (bytes, offset, length),
            domain,
            (flags & HIDDEN != 0).then_some(nest),
        )?;
        let mirror = vm.mirror(class)?;
        vm.set(mirror, "classData", data)?;
        if initialize {
            vm.initialize(class)?;
        }
        mirror
    }),
    native!("findBootstrapClass", |vm, name: Ref| find_loaded(vm, LoaderId::BOOT, name)?),
    native!("findLoadedClass0", |vm, this: Ref, name: Ref| vm
        .loader_id(this)
        .and_then(|it| find_loaded(vm, it, name))?),
    native!("retrieveDirectives", |vm| {
        let directives = vm.new_library_object("java/lang/AssertionStatusDirectives")?;
        let (names, flags) =
            (vm.string_array([""; 0])?, vm.array_of(quadra_ir::Type::Boolean, &[false; 0])?);
        for (field, value) in [
            ("classes", names),
            ("packages", names),
            ("classEnabled", flags),
            ("packageEnabled", flags),
        ] {
            vm.set(directives, field, value)?;
        }
        directives
    }),
];

pub(super) const MODULE: Methods = &[
    native!("defineModule0", |vm, module: Ref, _: bool, version: Ref, _: Ref, packages: Ref| {
        vm.elements(packages).and_then(|packages| vm.define_module(module, version, &packages))?
    }),
    // Linking does not enforce module boundaries; reflection does, from the library's own tables.
    native!("addReads0|addExports0|addExportsToAll0|addExportsToAllUnnamed0", |_| ()),
];

/// Defines a class from a part of a byte array.
pub(in crate::natives) fn define(
    vm: &mut Vm,
    loader: Ref,
    name: Ref,
    (array, offset, length): (Ref, i32, i32),
    protection_domain: Ref,
    hidden: Option<Option<ClassId>>,
) -> Res<ClassId> {
    let (name, (address, length)) =
        (vm.optional_text(name)?, vm.byte_range(array, offset, length)?);
    let bytes = &vm.heap.bytes(address, length).to_vec();
    vm.define_class(Definition { loader, name, bytes, protection_domain, hidden })
}

/// A built-in loader counts as having loaded all that it could. Null if it has no such class.
fn find_loaded(vm: &mut Vm, loader: LoaderId, name: Ref) -> Res<Ref> {
    let name = vm.optional_text(name)?.unwrap_or_default().replace('.', "/");
    let class = vm.program.class_ref(loader, vm.program.symbol(&name));
    match vm.program.find_class(loader, &name) {
        Err(quadra_ir::LinkError::MissingClass(_)) => Ok(Ref::NULL),
        _ => vm.load_class(class).and_then(|class| vm.mirror(class)),
    }
}
