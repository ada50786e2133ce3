//! `Class`.

use quadra_ir::{AttributeOwner, Class, ClassId, InnerClass, Symbol, Type};

use crate::natives::Methods;
use crate::natives::reflect::{attribute, declared_fields, declared_methods, record_components};
use crate::vm::{Mirrored, PRIMITIVE_FLAGS, Res, Vm};
use crate::word::{Ref, Word};

const CLASS_NAME: &str = "java/lang/Class";

pub(super) const CLASS: Methods = &[
    native!("forName0", |vm, name: Ref, initialize: bool, loader: Ref| {
        for_name(vm, name, initialize, loader)?
    }),
    native!("getPrimitiveClass", |vm, name: Ref| {
        let name = vm.text(name)?;
        vm.primitive_mirror(
            b"ZBCSIJFD"
                .iter()
                .filter_map(|&it| Type::from_letter(it))
                .find(|it| it.keyword() == Some(&name)),
        )?
    }),
    native!("initClassName", |vm, this: Ref| {
        let name = match vm.mirrored(this)? {
            Mirrored::Class(class) => vm.interned(&vm.class_name(class))?,
            Mirrored::Primitive(ty) => vm.interned(ty.and_then(Type::keyword).unwrap_or("void"))?,
        };
        vm.set(this, "name", name).map(|()| name)?
    }),
    native!("isInstance", |vm, this: Ref, object: Ref| {
        of_class(vm, this, |vm, class, _| vm.is_instance(object, class))?
    }),
    native!("isAssignableFrom", |vm, this: Ref, other: Ref| {
        match (vm.mirrored(this)?, vm.mirrored(other)?) {
            (Mirrored::Class(class), Mirrored::Class(other)) => vm.program.is_subtype(other, class),
            _ => this == other,
        }
    }),
    native!("isInterface", |vm, this: Ref| {
        of_class(vm, this, |_, _, it| Ok(it.flags.is_interface()))?
    }),
    native!("isArray", |vm, this: Ref| {
        vm.mirrored_class(this).is_some_and(|it| vm.program.is_array(it))
    }),
    native!("isPrimitive", |vm, this: Ref| vm.mirrored_class(this).is_none()),
    native!("isHidden", |vm, this: Ref| {
        vm.mirrored_class(this).is_some_and(|it| vm.is_hidden_class(it))
    }),
    native!("isRecord0", |vm, this: Ref| {
        of_class(vm, this, |_, _, it| Ok(it.record_components.is_some()))?
    }),
    native!("getModifiers", |vm, this: Ref| {
        vm.mirrored_class(this).map_or(PRIMITIVE_FLAGS, |it| vm.modifiers(it)).bits()
    }),
    native!("getClassAccessFlagsRaw0", |vm, this: Ref| access_flags(vm, this)),
    native!("getClassFileVersion0", |vm, this: Ref| {
        let class = vm.mirrored_class(this).filter(|&it| !vm.program.is_array(it));
        let (major, minor) = class
            .map_or(vm.library_class("java/lang/Object"), Ok)
            .map(|it| vm.program.class(it).version)?;
        u32::from(minor) << 16 | u32::from(major)
    }),
    native!("getSuperclass", |vm, this: Ref| {
        of_class(vm, this, |vm, class, it| match vm.program.ancestry(class).superclass() {
            Some(superclass) if !it.flags.is_interface() => vm.mirror(superclass),
            _ => Ok(Ref::NULL),
        })?
    }),
    native!("getInterfaces0", |vm, this: Ref| {
        let program = vm.program;
        let interfaces =
            vm.mirrored_class(this).into_iter().flat_map(|it| program.direct_interfaces(it));
        vm.object_array(CLASS_NAME, interfaces, Vm::mirror)?
    }),
    native!("getDeclaredFields0", |vm, this: Ref, only_public: bool| {
        declared_fields(vm, this, only_public)?
    }),
    native!("getDeclaredMethods0", |vm, this: Ref, only_public: bool| {
        declared_methods(vm, this, only_public, false)?
    }),
    native!("getDeclaredConstructors0", |vm, this: Ref, only_public: bool| {
        declared_methods(vm, this, only_public, true)?
    }),
    native!("getRecordComponents0", |vm, this: Ref| {
        of_class(vm, this, |vm, class, _| record_components(vm, class))?
    }),
    native!("getDeclaredClasses0", |vm, this: Ref| {
        let classes = vm.mirrored_class(this).map(|class| {
            let declared = vm.program.class(class);
            let members =
                declared.inner_classes.iter().filter(|it| it.outer == Some(declared.name));
            members.map(|it| vm.resolve_name(class, it.name)).collect::<Res<Vec<_>>>()
        });
        vm.object_array(CLASS_NAME, classes.transpose()?.unwrap_or_default(), Vm::mirror)?
    }),
    native!("getDeclaringClass0", |vm, this: Ref| {
        of_class(vm, this, |vm, class, it| match own_entry(it).and_then(|it| it.outer) {
            Some(outer) => vm.type_mirror(class, Some(Type::Object(outer))),
            None => Ok(Ref::NULL),
        })?
    }),
    native!("getSimpleBinaryName0", |vm, this: Ref| {
        of_class(vm, this, |vm, _, it| {
            vm.symbol_string(own_entry(it).and_then(|it| it.simple_name))
        })?
    }),
    native!("getEnclosingMethod0", |vm, this: Ref| of_class(vm, this, enclosing_method)?),
    native!("getGenericSignature0", |vm, this: Ref| {
        of_class(vm, this, |vm, _, it| vm.symbol_string(it.generic_signature))?
    }),
    native!("getRawAnnotations", |vm, this: Ref| {
        of_class(vm, this, |vm, class, _| {
            attribute(vm, class, AttributeOwner::Class, "RuntimeVisibleAnnotations")
        })?
    }),
    native!("getRawTypeAnnotations", |vm, this: Ref| {
        of_class(vm, this, |vm, class, _| {
            attribute(vm, class, AttributeOwner::Class, "RuntimeVisibleTypeAnnotations")
        })?
    }),
    native!("getConstantPool", |vm, this: Ref| {
        let pool = vm.new_library_object("jdk/internal/reflect/ConstantPool")?;
        vm.set(pool, "constantPoolOop", this).map(|()| pool)?
    }),
    native!("getNestHost0", |vm, this: Ref| {
        of_class(vm, this, |vm, class, _| vm.nest_host(class).and_then(|it| vm.mirror(it)))?
    }),
    native!("getNestMembers0", |vm, this: Ref| {
        of_class(vm, this, |vm, class, _| {
            let host = vm.nest_host(class)?;
            let members = loadable(vm, host, &vm.program.class(host).nest_members)?;
            vm.object_array(CLASS_NAME, [host].into_iter().chain(members), Vm::mirror)
        })?
    }),
    native!("getPermittedSubclasses0", |vm, this: Ref| {
        of_class(vm, this, |vm, class, it| match &it.permitted_subclasses {
            Some(names) => loadable(vm, class, names)
                .and_then(|it| vm.object_array(CLASS_NAME, it, Vm::mirror)),
            None => Ok(Ref::NULL),
        })?
    }),
    native!("getProtectionDomain0", |vm, this: Ref| vm.protection_domain(this)?),
    native!("getSigners", |vm, this: Ref| match vm.host.signers.get(&this) {
        Some(&signers) if !signers.is_null() => vm.clone_object(signers)?,
        _ => Ref::NULL,
    }),
    native!("setSigners", |vm, this: Ref, signers: Ref| {
        vm.pin(signers);
        vm.host.signers.insert(this, signers);
    }),
    native!("desiredAssertionStatus0", |vm, class: Ref| {
        vm.options.enable_assertions && of_class(vm, class, |_, _, it| Ok(it.module.is_none()))?
    }),
];

/// The flags of a class's own file.
pub(in crate::natives) fn access_flags(vm: &Vm, mirror: Ref) -> u16 {
    vm.mirrored_class(mirror).map_or(PRIMITIVE_FLAGS, |it| vm.program.class(it).flags).bits()
}

/// Asks about a class; a primitive type gives null or false.
fn of_class<'p, T: Word>(
    vm: &mut Vm<'p>,
    mirror: Ref,
    ask: impl FnOnce(&mut Vm<'p>, ClassId, &'p Class) -> Res<T>,
) -> Res<T> {
    let program = vm.program;
    vm.mirrored_class(mirror)
        .map_or(Ok(T::from_word(0)), |class| ask(vm, class, program.class(class)))
}

fn own_entry(class: &Class) -> Option<&InnerClass> {
    class.inner_classes.iter().find(|it| it.name == class.name)
}

fn for_name(vm: &mut Vm, name: Ref, initialize: bool, loader: Ref) -> Res<Ref> {
    let (program, name) = (vm.program, vm.text(name)?);
    let internal = name.replace('.', "/");
    if name.is_empty()
        || name.contains('/')
        || name.starts_with('[') && program.field_type(&internal).is_none()
    {
        return Err(vm.throw("java/lang/ClassNotFoundException", &name));
    }
    let class = vm
        .loader_id(loader)
        .and_then(|it| vm.load_class(program.class_ref(it, program.symbol(&internal))))?;
    if initialize {
        vm.initialize(class)?;
    }
    vm.mirror(class)
}

fn enclosing_method(vm: &mut Vm, class: ClassId, declared: &Class) -> Res<Ref> {
    let Some((outer, method)) = declared.enclosing else { return Ok(Ref::NULL) };
    let outer = vm.type_mirror(class, Some(Type::Object(outer)))?;
    let name = vm.symbol_string(method.map(|it| it.name))?;
    let descriptor = vm.optional_string(method.map(|it| vm.program.descriptor(it.ty)))?;
    vm.object_array("java/lang/Object", [outer, name, descriptor], |_, it| Ok(it))
}

/// The named classes, without those that cannot be loaded.
fn loadable(vm: &mut Vm, context: ClassId, names: &[Symbol]) -> Res<Vec<ClassId>> {
    let load = |&name| {
        let loaded = vm.resolve_name(context, name);
        vm.unless_thrown(loaded).transpose()
    };
    names.iter().filter_map(load).collect()
}
