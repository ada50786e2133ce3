//! Loading and defining classes (JVMS 5.3), and resolving references to them.

use std::sync::atomic::Ordering;
use std::sync::{Arc, OnceLock};

use cranelift_entity::EntityRef;

use super::{Loaded, Loader};
use crate::{
    COMPANION_MARK, Class, ClassDef, ClassId, ClassRef, Flags, LinkError, LoaderId, Program,
    Provenance, Symbol, Type,
};

impl Program {
    /// The class that `loader` finds under this internal name.
    pub fn find_class(&self, loader: LoaderId, name: &str) -> Result<ClassId, LinkError> {
        self.look_up(self.class_ref(loader, self.symbol(name)))
    }

    /// The class that a reference names. Its supertypes may still be missing: see
    /// [`Self::ancestry`]. A failure is noted for [`Self::missing_classes`].
    #[inline]
    pub fn resolve_class(&self, class: ClassRef) -> Result<ClassId, LinkError> {
        match self.class_refs.value(class).class.get() {
            Some(known) => Ok(known),
            None => self.look_up(class).inspect_err(|error| {
                if let LinkError::MissingClass(missing) = *error {
                    self.class_refs.value(missing).was_missing.store(true, Ordering::Relaxed);
                }
            }),
        }
    }

    /// The class that `name` means in the declarations and code of `context`.
    pub fn resolve_name(&self, context: ClassId, name: Symbol) -> Result<ClassId, LinkError> {
        self.resolve_class(self.class_ref(self.class_loader(context), name))
    }

    /// The sorted internal names of the classes that were needed so far and not found.
    pub fn missing_classes(&self) -> Vec<&str> {
        let failed = self.class_refs.iter().filter(|(_, resolution)| {
            resolution.was_missing.load(Ordering::Relaxed)
                && resolution.class.get::<ClassId>().is_none()
        });
        let mut names: Vec<_> = failed.map(|(&(_, name), _)| self.text(name)).collect();
        names.sort_unstable();
        names.dedup();
        names
    }

    fn look_up(&self, class: ClassRef) -> Result<ClassId, LinkError> {
        let resolution = &self.class_refs.value(class).class;
        if let Some(known) = resolution.get() {
            return Ok(known);
        }
        let (loader, name) = *self.class_refs.key(class);
        if let Some(component) = self.component_type(name) {
            return self.load_array(loader, name, component).map(|id| resolution.set(id));
        }
        let own = |loader| {
            let id = self.class_id(loader, name);
            self.load(id).map(|loaded| loaded.map(|_| id))
        };
        let found = match self.loaders[loader.index()] {
            Loader::BuiltIn => own(LoaderId::BOOT).or_else(|| own(loader)),
            Loader::User => own(loader),
            Loader::Hidden { host, .. } => {
                own(loader).or_else(|| Some(self.look_up(self.class_ref(host, name))))
            }
        };
        found.unwrap_or(Err(LinkError::MissingClass(class))).map(|id| resolution.set(id))
    }

    fn load_array(
        &self,
        loader: LoaderId,
        name: Symbol,
        component: Type,
    ) -> Result<ClassId, LinkError> {
        let (loader, access) = match component {
            Type::Object(component) => {
                let component = self.look_up(self.class_ref(loader, component))?;
                (self.class_loader(component), self.class(component).flags & Flags::PUBLIC)
            }
            _ => (LoaderId::BOOT, Flags::PUBLIC),
        };
        let flags = access | Flags::FINAL | Flags::ABSTRACT;
        let mut class = Class::new(name, flags, Some(self.names.object));
        class.interfaces = vec![self.names.cloneable, self.names.serializable];
        let def = ClassDef { class, fields: Vec::new(), methods: Vec::new() };
        Ok(self.install(loader, def, Provenance::Array).0)
    }

    /// The declaration of a class, which is loaded if need be.
    pub fn try_class(&self, class: ClassId) -> Result<&Class, LinkError> {
        let missing = || Err(LinkError::MissingClass(self.ref_to_class(class)));
        self.load(class).unwrap_or_else(missing).map(|loaded| &loaded.class)
    }

    /// The declaration of a class.
    ///
    /// # Panics
    /// If the class is missing, damaged or removed. The ids that resolution gives never are.
    #[inline]
    pub fn class(&self, class: ClassId) -> &Class {
        &self.present(class).class
    }

    /// How a class came to be in the program.
    #[inline]
    pub fn provenance(&self, class: ClassId) -> Provenance {
        self.present(class).provenance
    }

    /// The class itself or, for a companion, its host.
    #[inline]
    pub fn host(&self, class: ClassId) -> ClassId {
        match self.provenance(class) {
            Provenance::Companion(host) => host,
            _ => class,
        }
    }

    /// The classes made for `host`, such as its lambdas', whether or not any body was lifted.
    pub fn companions(&self, host: ClassId) -> &[ClassId] {
        let loaded = self.present(host);
        loaded.companions.get_or_init(|| {
            let defs = loaded.class.content.iter().flat_map(|it| it.companions(self, host));
            let installed = defs.map(|mut def| {
                def.class.is_application = loaded.class.is_application;
                def.class.module = loaded.class.module;
                def.class.container.clone_from(&loaded.class.container);
                self.install(self.class_loader(host), def, Provenance::Companion(host))
            });
            installed.filter_map(|(id, is_new)| is_new.then_some(id)).collect()
        })
    }

    /// The component of an array class, unless that is primitive.
    #[inline]
    pub fn component_class(&self, array: ClassId) -> Option<ClassId> {
        *self.classes.value(array).component.get_or_init(|| {
            let component = self.component_type(self.class_symbol(array))?.class_name()?;
            Some(self.class_id(self.class_loader(array), component))
        })
    }

    /// The class of arrays of `component`; `None` past 255 dimensions.
    pub fn array_class(&self, component: ClassId) -> Option<ClassId> {
        let name = self.array_name(Type::Object(self.class_symbol(component)));
        self.field_type(self.text(name))?;
        self.look_up(self.class_ref(self.class_loader(component), name)).ok()
    }

    /// Whether this is an array class.
    #[inline]
    pub fn is_array(&self, class: ClassId) -> bool {
        self.class_name(class).starts_with('[')
    }

    /// Adds a loader that finds only what it [defines](Self::define_class) and what is
    /// [recorded](Self::record_resolution) for it.
    pub fn add_loader(&self) -> LoaderId {
        LoaderId::new(self.loaders.push(Loader::User))
    }

    /// Adds a loader for one hidden class, which belongs to `host` for all other purposes and
    /// joins the nest of `nest_host` if that is given.
    pub fn add_hidden_loader(&self, host: LoaderId, nest_host: Option<ClassId>) -> LoaderId {
        let host = self.visible_loader(host);
        LoaderId::new(self.loaders.push(Loader::Hidden { host, nest_host }))
    }

    /// The loader as Java code sees it: for a hidden class's, its host.
    pub fn visible_loader(&self, loader: LoaderId) -> LoaderId {
        match self.loaders[loader.index()] {
            Loader::Hidden { host, .. } => host,
            Loader::BuiltIn | Loader::User => loader,
        }
    }

    /// Notes what a user's loader answered when asked for a class.
    pub fn record_resolution(&self, class: ClassRef, answer: ClassId) {
        self.class_refs.value(class).class.set(answer);
    }

    /// Defines a class for the running program. Its supertypes must already resolve.
    pub fn define_class(&self, loader: LoaderId, def: ClassDef) -> Result<ClassId, LinkError> {
        let id = self.class_id(loader, def.class.name);
        match self.load(id).is_none() && self.install(loader, def, Provenance::RunTime).1 {
            true => Ok(id),
            false => Err(LinkError::Duplicate(id)),
        }
    }

    /// Whether the class is on the class path, or is made from one that is.
    pub fn is_static_class(&self, class: ClassId) -> bool {
        match self.provenance(class) {
            Provenance::ClassPath => true,
            Provenance::Array => {
                self.component_class(class).is_none_or(|it| self.is_static_class(it))
            }
            Provenance::Companion(host) => self.is_static_class(host),
            Provenance::RunTime => false,
        }
    }

    pub(super) fn loaded_class(&self, class: ClassId) -> Option<&Class> {
        self.if_loaded(class).map(|loaded| &loaded.class)
    }

    #[inline]
    pub(super) fn if_loaded(&self, class: ClassId) -> Option<&Loaded> {
        self.classes.value(class).loaded.get()?.as_deref().ok()
    }

    #[inline]
    pub(super) fn present(&self, class: ClassId) -> &Loaded {
        let loaded = self.if_loaded(class).or_else(|| self.load(class)?.ok());
        loaded.unwrap_or_else(|| panic!("{} is not in the program", self.show_class(class)))
    }

    /// `None` if the loader has no such class.
    pub(super) fn load(&self, class: ClassId) -> Option<Result<&Loaded, LinkError>> {
        let slot = self.classes.value(class);
        self.ask_source(class);
        if slot.loaded.get().is_none() {
            self.load_made_class(class);
        }
        Some(slot.loaded.get()?.as_deref().map_err(|error| LinkError::Damaged(error.clone())))
    }

    /// Two threads may read one class at once; the first to finish installs it.
    fn ask_source(&self, class: ClassId) {
        let slot = self.classes.value(class);
        if slot.loaded.get().is_some() || slot.is_absent.load(Ordering::Acquire) {
            return;
        }
        let (loader, name) = (self.class_loader(class), self.class_name(class));
        let source = self.source().filter(|_| self.is_built_in(loader) && !self.is_array(class));
        match source.map_or(Ok(None), |source| source.load(self, loader, name)) {
            Ok(Some(def)) => _ = self.install(loader, def, Provenance::ClassPath),
            Ok(None) => slot.is_absent.store(true, Ordering::Release),
            Err(error) => _ = slot.loaded.set(Err(Arc::new(error.in_class(self, class)))),
        }
    }

    /// Array classes and companions are in no source, but are made from the class in their name.
    fn load_made_class(&self, class: ClassId) {
        let (loader, name) = (self.class_loader(class), self.class_name(class));
        if self.is_array(class) {
            if let Some(component) = self.component_type(self.class_symbol(class)) {
                _ = self.load_array(loader, self.class_symbol(class), component);
            }
        } else if let Some((host, _)) = name.rsplit_once(COMPANION_MARK) {
            let host = self.class_id(loader, self.symbol(host));
            self.ask_source(host);
            if self.if_loaded(host).is_some() {
                self.companions(host);
            }
        }
    }

    pub(super) fn is_built_in(&self, loader: LoaderId) -> bool {
        loader <= LoaderId::APP
    }

    /// Also says whether the class is new; if not, the earlier one stays.
    pub(super) fn install(
        &self,
        loader: LoaderId,
        def: ClassDef,
        provenance: Provenance,
    ) -> (ClassId, bool) {
        let id = self.class_id(loader, def.class.name);
        let mut is_new = false;
        self.classes.value(id).loaded.get_or_init(|| {
            is_new = true;
            self.fields.prefetch(def.fields.iter().map(|it| (id, it.name, it.ty)));
            self.methods.prefetch(def.methods.iter().map(|it| (id, it.signature)));
            let mut fields = Vec::with_capacity(def.fields.len());
            let mut methods = Vec::with_capacity(def.methods.len());
            fields.extend(def.fields.into_iter().filter_map(|it| self.install_field(id, it)));
            methods.extend(def.methods.into_iter().filter_map(|it| self.install_method(id, it)));
            Ok(Box::new(Loaded {
                class: def.class,
                provenance,
                fields,
                methods,
                by_signature: OnceLock::new(),
                companions: OnceLock::new(),
                ancestry: OnceLock::new(),
            }))
        });
        (id, is_new)
    }
}
