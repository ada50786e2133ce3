//! Class loaders and modules. The program itself loads the classes of the JDK and the class path,
//! at no cost in quads; only users' loaders are run.

use quadra_ir::{ClassId, ClassRef, EntityRef, LinkError, LoaderId, Symbol};
use rustc_hash::FxHashMap;

use super::origins::Origins;
use crate::vm::{HIDDEN_FIELD, Res, Unwind, Vm};
use crate::word::{Ref, args};

#[derive(Default)]
pub(crate) struct Loaders {
    /// The object of the application's loader and of each user's.
    pub objects: FxHashMap<LoaderId, Ref>,
    pub boot_unnamed_module: Ref,
    /// The loader object that defined a class at run time.
    definers: FxHashMap<ClassId, Ref>,
    /// The number that makes a hidden class's name its own.
    pub hidden_numbers: FxHashMap<LoaderId, u32>,
    /// The JDK's modules by name.
    pub boot_modules: FxHashMap<Symbol, Ref>,
    /// The named module that has a package of a loader object's.
    packages: FxHashMap<(Ref, String), Ref>,
    versions: FxHashMap<Ref, Ref>,
    pub(in crate::vm) origins: Origins,
}

impl Loaders {
    pub(in crate::vm) fn module_version(&self, module: Ref) -> Ref {
        self.versions.get(&module).copied().unwrap_or_default()
    }
}

/// A request to define a class.
pub(crate) struct Definition<'d> {
    pub loader: Ref,
    /// The name that the class must have, with dots or slashes; for a hidden class, its new one.
    pub name: Option<String>,
    pub bytes: &'d [u8],
    pub protection_domain: Ref,
    /// For a hidden class, the class whose nest it joins, if any.
    pub hidden: Option<Option<ClassId>>,
}

impl Vm<'_> {
    /// The program's loader for a `ClassLoader` object. The platform loader's is the JDK's.
    pub(crate) fn loader_id(&mut self, loader: Ref) -> Res<LoaderId> {
        let Some(loader) = loader.non_null() else { return Ok(LoaderId::BOOT) };
        if let Some(index) = self.heap.read::<u32>(loader.at(HIDDEN_FIELD)).checked_sub(1) {
            return Ok(LoaderId::new(index as usize));
        }
        let id = match self.program.class_name(self.class_of(loader)?) {
            "jdk/internal/loader/ClassLoaders$AppClassLoader" => LoaderId::APP,
            "jdk/internal/loader/ClassLoaders$PlatformClassLoader" => LoaderId::BOOT,
            _ => self.program.add_loader(),
        };
        self.heap.write(loader.at(HIDDEN_FIELD), id.as_u32() + 1);
        self.pin(loader);
        if id != LoaderId::BOOT {
            self.loaders.objects.insert(id, loader);
        }
        Ok(id)
    }

    pub(in crate::vm) fn loader_name(&mut self, loader: Ref) -> Res<String> {
        match loader.non_null() {
            Some(loader) => self.get(loader, "nameAndId").and_then(|it| self.text(it)),
            None => Ok("'bootstrap'".to_owned()),
        }
    }

    /// Loads a class with its supertypes; throws `ClassNotFoundException` if there is none.
    pub(crate) fn load_class(&mut self, class: ClassRef) -> Res<ClassId> {
        let id = match self.program.resolve_class(class) {
            Err(LinkError::MissingClass(missing)) => {
                self.ask_loader(missing)?;
                self.program.resolve_class(class)
            }
            resolved => resolved,
        };
        let id = id.map_err(|error| self.link_error(&error))?;
        self.load_supertypes(id)?;
        Ok(id)
    }

    /// Loads a class that code refers to; throws `NoClassDefFoundError` if there is none.
    pub(crate) fn resolve_class(&mut self, class: ClassRef) -> Res<ClassId> {
        self.load_class(class).map_err(|unwind| self.no_class_definition(class, unwind))
    }

    /// The class that `name` means in the declarations of `context`.
    pub(crate) fn resolve_name(&mut self, context: ClassId, name: Symbol) -> Res<ClassId> {
        self.resolve_class(self.program.class_ref(self.program.class_loader(context), name))
    }

    fn ask_loader(&mut self, class: ClassRef) -> Res<()> {
        let program = self.program;
        let loader = program.class_ref_loader(class);
        if let Some(&object) = self.loaders.objects.get(&loader).filter(|_| loader > LoaderId::APP)
        {
            let name = program.class_ref_name(class);
            let text = self.new_string(&program.text(name).replace('/', "."))?;
            let answer: Ref = self.call_virtual(
                "java/lang/ClassLoader",
                "loadClass(Ljava/lang/String;)",
                args![object, text],
            )?;
            if let Some(answer) =
                self.mirrored_class(answer).filter(|&it| program.class_symbol(it) == name)
            {
                program.record_resolution(class, answer);
                return Ok(());
            }
        }
        if loader == LoaderId::APP && self.find_on_class_path_again(class) {
            return Ok(());
        }
        Err(self.class_not_found(class))
    }

    /// The program may have written a class's file since it was first looked for.
    fn find_on_class_path_again(&self, class: ClassRef) -> bool {
        let (program, name) = (self.program, self.program.class_ref_name(class));
        let found = program.source().map(|it| it.load(program, LoaderId::APP, program.text(name)));
        let Some(Ok(Some(def))) = found else { return false };
        program.define_class(LoaderId::APP, def).is_ok()
    }

    /// The program keeps a class's ancestry for good, so its loader must first find every supertype.
    pub(in crate::vm) fn load_supertypes(&mut self, class: ClassId) -> Res<()> {
        let (program, class) = (self.program, self.program.innermost_element(class));
        if self.is_laid_out(class) || program.is_array(class) {
            return Ok(());
        }
        let declared = program.class(class);
        if program.class_loader(class) > LoaderId::APP {
            for &name in declared.superclass.iter().chain(&declared.interfaces) {
                self.resolve_name(class, name)?;
            }
        }
        program.ancestry_error(class).map_or(Ok(()), |error| Err(self.link_error(error)))
    }

    pub(in crate::vm) fn class_not_found(&mut self, class: ClassRef) -> Unwind {
        let name = self.program.text(self.program.class_ref_name(class));
        let is_boot = self.program.class_ref_loader(class) == LoaderId::BOOT;
        match self.has_library() {
            true => self.throw(
                "java/lang/ClassNotFoundException",
                &name.replace('/', if is_boot { "/" } else { "." }),
            ),
            false => self.throw("java/lang/NoClassDefFoundError", name),
        }
    }

    pub(in crate::vm) fn no_class_definition(&mut self, class: ClassRef, unwind: Unwind) -> Unwind {
        let Unwind::Throw(cause) = unwind else { return unwind };
        let name = self.program.text(self.program.class_ref_name(class));
        match self.is_library_instance(cause, "java/lang/ClassNotFoundException") {
            Ok(true) => self.throw_caused("java/lang/NoClassDefFoundError", name, cause),
            Ok(false) => unwind,
            Err(other) => other,
        }
    }

    /// The host of a class's nest, which its loader may have to be asked for.
    pub(crate) fn nest_host(&mut self, class: ClassId) -> Res<ClassId> {
        let class = self.program.host(class);
        if let Some(name) = self.program.class(class).nest_host {
            let loaded = self.resolve_name(class, name);
            self.unless_thrown(loaded)?;
        }
        Ok(self.program.nest_host(class))
    }

    pub(crate) fn define_class(&mut self, definition: Definition) -> Res<ClassId> {
        let (program, host) = (self.program, self.loader_id(definition.loader)?);
        let loader = definition.hidden.map_or(host, |nest| program.add_hidden_loader(host, nest));
        let source = program
            .source()
            .ok_or_else(|| self.ill_typed("the program cannot read class files"))?;
        let read = source.read(program, loader, definition.bytes);
        let def = read.map_err(|error| self.throw("java/lang/ClassFormatError", &error.reason))?;
        let name = program.text(def.class.name);
        if let Some(wanted) = definition.name.map(|it| it.replace('.', "/"))
            && wanted != name
            && definition.hidden.is_none()
        {
            return Err(self.throw(
                "java/lang/NoClassDefFoundError",
                &format!("{wanted} (wrong name: {name})"),
            ));
        }
        for &supertype in def.class.superclass.iter().chain(&def.class.interfaces) {
            if supertype == def.class.name && definition.hidden.is_none() {
                return Err(self.throw("java/lang/ClassCircularityError", name));
            }
            self.resolve_class(program.class_ref(host, supertype))?;
        }
        let Ok(class) = program.define_class(loader, def) else {
            let (loader, name) = (self.loader_name(definition.loader)?, name.replace('/', "."));
            let message =
                format!("loader {loader} attempted duplicate class definition for {name}.");
            return Err(self.throw("java/lang/LinkageError", &message));
        };
        self.load_supertypes(class)?;
        self.loaders.definers.insert(class, definition.loader);
        if definition.hidden.is_some() {
            let number = self.loaders.hidden_numbers.len() as u32 + 1;
            self.loaders.hidden_numbers.insert(loader, number);
        }
        self.set_protection_domain(class, definition.protection_domain)?;
        Ok(class)
    }

    pub(crate) fn define_module(&mut self, module: Ref, version: Ref, packages: &[Ref]) -> Res<()> {
        let loader: Ref = self.get(module, "loader")?;
        let name = self.get(module, "name").and_then(|it| self.text(it))?;
        self.loader_id(loader)?;
        self.loaders.versions.insert(module, version);
        self.pinned.extend([module, version]);
        for &package in packages {
            let package = self.text(package)?.replace('.', "/");
            self.loaders.packages.insert((loader, package), module);
        }
        if self.boot.is_running() {
            self.loaders.boot_modules.insert(self.program.symbol(&name), module);
        }
        if name == "java.base" { self.settle_mirrors() } else { Ok(()) }
    }

    /// The named module that has a package, given with slashes, of a loader's.
    pub(crate) fn package_module(&self, loader: Ref, package: &str) -> Option<Ref> {
        self.loaders.packages.get(&(loader, package.to_owned())).copied()
    }

    /// The loader and the module of a class, which are null until the library has them.
    pub(crate) fn home(&mut self, class: ClassId) -> Res<(Ref, Ref)> {
        let program = self.program;
        let class = program.host(self.program.innermost_element(class));
        let module = if program.is_array(class) {
            Some(program.symbol("java.base"))
        } else {
            program.class(class).module
        };
        if let Some(name) = module {
            return match self.loaders.boot_modules.get(&name) {
                Some(&module) => Ok((self.get(module, "loader")?, module)),
                None if self.boot.is_complete() => {
                    Ok((Ref::NULL, self.loaders.boot_unnamed_module))
                }
                None => Ok((Ref::NULL, Ref::NULL)),
            };
        }
        let definer = self
            .loaders
            .definers
            .get(&class)
            .or(self.loaders.objects.get(&program.class_loader(class)));
        let Some(&loader) = definer else { return Ok((Ref::NULL, Ref::NULL)) };
        let module = match self.package_module(loader, program.package_name(class)) {
            Some(module) => module,
            None if loader.is_null() => self.loaders.boot_unnamed_module,
            None => self.get(loader, "unnamedModule")?,
        };
        Ok((loader, module))
    }
}
