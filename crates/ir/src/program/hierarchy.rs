//! The subtypes of a class, from outlines of the class path rather than loaded classes.

use std::sync::OnceLock;

use cranelift_entity::EntityRef;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{ClassId, LoaderId, Program, Provenance, Symbol};

/// The classes of one built-in loader, by the names of their supertypes.
#[derive(Default)]
pub(super) struct Hierarchy {
    index: OnceLock<Index>,
    /// The classes that edits added or changed. The index does not speak for them.
    pub(super) edited: FxHashSet<ClassId>,
}

#[derive(Default)]
struct Index {
    classes: Vec<Symbol>,
    subtypes: FxHashMap<Symbol, Vec<Symbol>>,
    /// The hosts that may have a companion with this direct supertype.
    hosts: FxHashMap<Symbol, Vec<Symbol>>,
}

impl Program {
    /// The classes of the inputs, sorted by name, without companions. Some may turn out damaged:
    /// ask [`Self::try_class`].
    pub fn application_classes(&self) -> Vec<ClassId> {
        let mut classes = self.source().map_or_else(Vec::new, |it| it.application_classes(self));
        classes.retain(|&class| !self.is_edited(class));
        let edited = self.hierarchies.iter().flat_map(|it| &it.edited).copied();
        classes
            .extend(edited.filter(|&it| self.loaded_class(it).is_some_and(|it| it.is_application)));
        self.sorted_by_name(classes)
    }

    /// Every readable class that a built-in loader itself has, sorted by name, without companions.
    /// None of them is loaded.
    pub fn classes_of(&self, loader: LoaderId) -> Vec<ClassId> {
        let listed = self.index(loader).classes.iter().map(|&name| self.class_id(loader, name));
        let edited = self.hierarchies[loader.index()].edited.iter().copied();
        let unedited = listed.filter(|&it| !self.is_edited(it));
        self.sorted_by_name(
            unedited.chain(edited.filter(|&it| self.if_loaded(it).is_some())).collect(),
        )
    }

    /// The classes and interfaces on the class path that name `class` as their superclass or a
    /// superinterface, companions included, sorted by name. They are loaded.
    pub fn direct_subtypes(&self, class: ClassId) -> Vec<ClassId> {
        let name = self.class_symbol(class);
        let mut found = Vec::new();
        // A loader's classes can extend only its own and its parent's.
        for loader in [LoaderId::BOOT, LoaderId::APP] {
            if self.resolve_class_quietly(loader, name) == Some(class) {
                found.extend(self.subtypes_naming(loader, name));
            }
        }
        self.sorted_by_name(found)
    }

    /// The classes of a built-in loader that declare a direct supertype called `name`, even if that
    /// is missing. The order is unspecified.
    pub fn subtypes_naming(&self, loader: LoaderId, name: Symbol) -> Vec<ClassId> {
        let index = self.index(loader);
        let edited = &self.hierarchies[loader.index()].edited;
        let usable = |names: Option<&Vec<Symbol>>| {
            let listed = names.into_iter().flatten().map(|&name| self.class_id(loader, name));
            let current = listed.filter(|it| !edited.contains(it)).chain(edited.iter().copied());
            let is_visible = |&it: &ClassId| {
                self.resolve_class_quietly(loader, self.class_symbol(it)) == Some(it)
            };
            current.filter(is_visible).collect::<Vec<_>>()
        };
        let mut found = usable(index.subtypes.get(&name));
        found.extend(usable(index.hosts.get(&name)).into_iter().flat_map(|it| self.companions(it)));
        found.retain(|&it| {
            let class = self.class(it);
            class.superclass == Some(name) || class.interfaces.contains(&name)
        });
        found
    }

    /// `class` and all its subtypes on the class path, sorted by name. Array classes are left out.
    pub fn subtypes(&self, class: ClassId) -> Vec<ClassId> {
        let mut found = vec![class];
        let mut seen = FxHashSet::from_iter([class]);
        let mut next = 0;
        while let Some(&current) = found.get(next) {
            next += 1;
            if !self.class(current).flags.is_final() {
                found.extend(
                    self.direct_subtypes(current).into_iter().filter(|&it| seen.insert(it)),
                );
            }
        }
        self.sorted_by_name(found)
    }

    fn resolve_class_quietly(&self, loader: LoaderId, name: Symbol) -> Option<ClassId> {
        let class = self.find_class(loader, self.text(name)).ok();
        class.filter(|&it| self.provenance(it) != Provenance::RunTime)
    }

    fn is_edited(&self, class: ClassId) -> bool {
        self.hierarchies.iter().any(|it| it.edited.contains(&class))
    }

    fn sorted_by_name(&self, mut classes: Vec<ClassId>) -> Vec<ClassId> {
        classes.sort_by_cached_key(|&it| (self.class_name(it), self.class_loader(it)));
        classes.dedup();
        classes
    }

    fn index(&self, loader: LoaderId) -> &Index {
        let cell = &self.hierarchies[loader.index()].index;
        if let Some(index) = cell.get() {
            return index;
        }
        // Built outside the cell: the source may use a thread pool, whose threads may ask too.
        let mut index = Index::default();
        for outline in self.source().into_iter().flat_map(|it| it.outlines(self, loader)) {
            index.classes.push(outline.name);
            for supertype in outline.supertypes {
                index.subtypes.entry(supertype).or_default().push(outline.name);
            }
            for supertype in outline.companion_supertypes {
                index.hosts.entry(supertype).or_default().push(outline.name);
            }
        }
        cell.get_or_init(|| index)
    }
}
