//! `ClassLoader` and `Module`.

use quadra_ir::{ClassId, LoaderId};

use crate::natives::Methods;
use crate::vm::{Definition, Res, Vm};
use crate::word::Ref;

/// The flags of `defineClass0`.
const NESTMATE: i32 = 1;
const HIDDEN: i32 = 2;

/// A byte array, an offset and a length.
pub(in crate::natives) type Bytes = (Ref, i32, i32);
/// A new class's name, its bytes and its protection domain.
type Source = (Ref, Bytes, Ref);

pub(super) const CLASS_LOADER: Methods = &[
    native!("defineClass1", |vm, loader: Ref, source: Source| define(vm, loader, source, None)?),
    native!("defineClass2", |vm, loader: Ref, name: Ref, part: Bytes, domain: Ref| {
        let (buffer, offset, length) = part;
        let address = vm.get::<u64>(buffer, "address")?.wrapping_add(offset as u64);
        let bytes = vm.memory(Ref::NULL, address, length as u64)?.to_vec();
        let bytes = vm.byte_array(&bytes)?;
        define(vm, loader, (name, (bytes, 0, length), domain), None)?
    }),
    native!("defineClass0", |vm,
                             loader: Ref,
                             lookup: Ref,
                             source: Source,
                             how: (bool, i32, Ref)| {
        let (initialize, flags, data) = how;
        let nest = vm.mirrored_class(lookup).filter(|_| flags & NESTMATE != 0);
        let nest = nest.map(|it| vm.nest_host(it)).transpose()?;
        let mirror = define(vm, loader, source, (flags & HIDDEN != 0).then_some(nest))?;
        vm.set(mirror, "classData", data)?;
        if let Some(class) = vm.mirrored_class(mirror).filter(|_| initialize) {
            vm.initialize(class)?;
        }
        mirror
    }),
    native!("findBootstrapClass", |vm, name: Ref| find_loaded(vm, LoaderId::BOOT, name)?),
    native!("findLoadedClass0", |vm, this: Ref, name: Ref| {
        vm.loader_id(this).and_then(|it| find_loaded(vm, it, name))?
    }),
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

/// Defines a class, and gives its mirror.
pub(in crate::natives) fn define(
    vm: &mut Vm,
    loader: Ref,
    (name, (array, offset, length), protection_domain): Source,
    hidden: Option<Option<ClassId>>,
) -> Res<Ref> {
    let (name, (address, length)) =
        (vm.optional_text(name)?, vm.byte_range(array, offset, length)?);
    let bytes = &vm.heap.bytes(address, length).to_vec();
    let class = vm.define_class(Definition { loader, name, bytes, protection_domain, hidden })?;
    vm.mirror(class)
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
