//! All that summaries may depend on: the program, the options and the application's hierarchy.

use std::ops::Deref;

use quadra_ir::{ClassId, Flags, LinkError, LoaderId, MethodId, Program, Signature, Symbol, Type};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Options;
use crate::models::Table;
use crate::summary::Budget;
use crate::ty::Party;

/// The part of a [`World`] that a graph keeps between edits.
pub(crate) struct Setting {
    pub(crate) options: Options,
    pub(crate) table: Table,
    /// The concrete application classes, by name, under each supertype's name and their own.
    subtypes: FxHashMap<Symbol, Vec<ClassId>>,
    /// The application's classes that have no package, whose names have no dot to know them by.
    unpackaged: FxHashMap<Box<str>, Symbol>,
    packages: FxHashSet<Box<str>>,
    pub(crate) budget: Budget,
    has_libraries: bool,
}

impl Setting {
    pub(crate) fn new(program: &Program, options: Options) -> Self {
        let table = Table::new(program);
        let (subtypes, unpackaged, packages, budget, has_libraries) = Default::default();
        let mut setting =
            Self { options, table, subtypes, unpackaged, packages, budget, has_libraries };
        setting.index_application(program);
        setting
    }

    pub(crate) fn index_application(&mut self, program: &Program) {
        let hosts = program.application_classes();
        let readable = hosts.par_iter().filter(|&&it| program.try_class(it).is_ok());
        let classes: Vec<_> = readable
            .flat_map_iter(|host| std::iter::once(host).chain(program.companions(*host)))
            .filter(|&&class| is_concrete(program, class))
            .map(|&class| (class, supertype_names(program, class)))
            .collect();
        self.subtypes.clear();
        for (class, supertypes) in classes {
            supertypes.into_iter().for_each(|it| self.subtypes.entry(it).or_default().push(class));
        }
        let all = program.classes_of(LoaderId::APP).len();
        let params = |&root| program.prototype(program.signature(root).ty).params.iter();
        let open = self.options.roots.iter().flat_map(params).filter_map(|it| it.class_name());
        self.budget = Budget::new(hosts.len(), all, open.count());
        self.has_libraries = all > hosts.len();
        let packages: FxHashSet<_> = hosts.iter().map(|&it| program.package_name(it)).collect();
        self.packages = packages.into_iter().map(Box::from).collect();
        let unpackaged = hosts.into_iter().filter(|&it| program.package_name(it).is_empty());
        self.unpackaged = unpackaged
            .map(|it| (program.class_name(it).into(), program.class_symbol(it)))
            .collect();
    }
}

#[derive(Clone, Copy)]
pub(crate) struct World<'a> {
    pub(crate) program: &'a Program,
    pub(crate) setting: &'a Setting,
}

impl Deref for World<'_> {
    type Target = Program;

    fn deref(&self) -> &Program {
        self.program
    }
}

impl<'a> World<'a> {
    pub(crate) fn options(&self) -> &'a Options {
        &self.setting.options
    }

    /// Every concrete class on the class path, each superclass's together. It loads them all.
    pub(crate) fn concrete_classes(&self) -> Vec<ClassId> {
        let hosts = [LoaderId::BOOT, LoaderId::APP].map(|it| self.classes_of(it)).concat();
        let visible =
            hosts.par_iter().filter(|&&it| self.lookup(self.class_symbol(it)).ok() == Some(it));
        let mut chains: Vec<_> = visible
            .flat_map_iter(|host| std::iter::once(host).chain(self.companions(*host)))
            // That indexes its methods, while they are in this core's cache.
            .inspect(|&&class| _ = self.initializer(class))
            .filter(|&&class| self.is_concrete(class))
            .map(|&class| &self.ancestry(class).chain)
            .collect();
        chains.par_sort_unstable_by(|a, b| a.iter().rev().cmp(b.iter().rev()));
        chains.into_iter().map(|it| it[0]).collect()
    }

    pub(crate) fn lookup(&self, name: Symbol) -> Result<ClassId, LinkError> {
        self.resolve_class(self.class_ref(LoaderId::APP, name))
    }

    /// A class that a model names, if this JDK has it.
    pub(crate) fn jdk_class(&self, name: &str) -> Option<ClassId> {
        self.find_class(LoaderId::BOOT, name).ok()
    }

    /// The class that `Class.forName` would find under this name.
    pub(crate) fn class_called(&self, loader: LoaderId, text: &str) -> Option<Symbol> {
        if !text.contains('.') {
            return self.setting.unpackaged.get(text).copied();
        }
        let is_identifier = |part: &str| {
            !part.is_empty() && part.chars().all(|c| c.is_alphanumeric() || c == '_' || c == '$')
        };
        let name = text.split('.').all(is_identifier).then(|| text.replace('.', "/"))?;
        self.find_class(loader, &name).ok().map(|it| self.class_symbol(it))
    }

    pub(crate) fn has_libraries(&self) -> bool {
        self.setting.has_libraries
    }

    pub(crate) fn is_in_application_package(&self, class: Symbol) -> bool {
        self.setting.packages.contains(self.text(class).rsplit_once('/').map_or("", |it| it.0))
    }

    pub(crate) fn application_subtypes(&self, name: Symbol) -> &'a [ClassId] {
        self.setting.subtypes.get(&name).map_or(&[], Vec::as_slice)
    }

    pub(crate) fn party(&self, class: ClassId) -> Party {
        party_of(self.program, class)
    }

    pub(crate) fn is_concrete(&self, class: ClassId) -> bool {
        is_concrete(self.program, class)
    }

    pub(crate) fn is_a(&self, class: ClassId, supertype: &str) -> bool {
        self.ancestry(class).iter().any(|it| self.class_name(it) == supertype)
    }

    pub(crate) fn signature_of(&self, name: &str, descriptor: &str) -> Signature {
        self.parse_signature(name, descriptor).expect("models have valid descriptors")
    }

    /// The names of the methods and fields of a class and its supertypes, with repeats.
    pub(crate) fn member_names(&self, class: ClassId) -> impl Iterator<Item = Symbol> + 'a {
        let program = self.program;
        program.ancestry(class).iter().flat_map(move |owner| {
            let methods = program.methods(owner).iter().map(|&it| program.signature(it).name);
            methods.chain(program.fields(owner).iter().map(|&it| program.field(it).name))
        })
    }

    /// The methods with this name that the class itself declares.
    pub(crate) fn methods_named(&self, class: ClassId, name: &str) -> Vec<MethodId> {
        let methods = self.program.methods(class).iter().copied();
        methods.filter(|&it| self.method_name(it) == name).collect()
    }

    /// The declared classes of a method's reference parameters, any receiver first.
    pub(crate) fn reference_params(&self, method: MethodId) -> impl Iterator<Item = Symbol> + 'a {
        let is_static = self.method(method).flags.is_static();
        let receiver = (!is_static).then(|| self.class_symbol(self.method_class(method)));
        let params = &self.program.prototype(self.signature(method).ty).params;
        receiver.into_iter().chain(params.iter().filter_map(|it| it.class_name()))
    }

    pub(crate) fn result_type(&self, method: MethodId) -> Option<Type> {
        self.prototype(self.signature(method).ty).result
    }

    /// Whether the pool passes as this class, and stands for a widely shared set of its objects.
    pub(crate) fn is_megamorphic(&self, declared: Symbol) -> bool {
        self.setting.table.is_vague(declared) || self.setting.budget.is_coarse()
    }

    pub(crate) fn is_array_name(&self, name: Symbol) -> bool {
        self.text(name).starts_with('[')
    }

    /// The class of the elements, if `name` is an array of references.
    pub(crate) fn element_name(&self, name: Symbol) -> Option<Symbol> {
        self.component_type(name)?.class_name()
    }
}

pub(crate) fn party_of(program: &Program, class: ClassId) -> Party {
    match program.class_loader(class) == LoaderId::BOOT && !program.class(class).is_application {
        true => Party::Jdk,
        false => Party::User,
    }
}

fn is_concrete(program: &Program, class: ClassId) -> bool {
    !program.class(class).flags.intersects(Flags::ABSTRACT | Flags::INTERFACE)
}

/// The names of a class and of all that it extends or implements, missing classes too.
pub(crate) fn supertype_names(program: &Program, class: ClassId) -> Vec<Symbol> {
    let mut names = vec![program.class_symbol(class), program.well_known().object];
    for ancestor in program.ancestry(class).iter() {
        let declared = program.class(ancestor);
        names.extend(declared.superclass.iter().chain(&declared.interfaces));
    }
    names.sort_unstable();
    names.dedup();
    names
}
