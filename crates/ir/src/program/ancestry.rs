//! The supertypes of a class, and subtyping.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::{ClassId, LinkError, LoadError, LoaderId, Program, Symbol};

/// A class with more supertypes than this is refused as damaged.
pub const MAX_ANCESTORS: usize = 2048;

/// The known supertypes of a class.
#[derive(Debug)]
pub struct Ancestry {
    /// The class itself, then its superclasses from the nearest to the farthest known.
    pub chain: Vec<ClassId>,
    /// Every known superinterface once, direct or not, each after its own superinterfaces.
    pub interfaces: Vec<ClassId>,
    /// Why the lists may be incomplete, or the class cannot be used. A missing `Object` is given
    /// only if nothing else is wrong.
    pub error: Option<LinkError>,
}

impl Ancestry {
    /// The direct superclass, if it is known.
    pub fn superclass(&self) -> Option<ClassId> {
        self.chain.get(1).copied()
    }

    /// The class and all its known supertypes.
    pub fn iter(&self) -> impl Iterator<Item = ClassId> + '_ {
        self.chain.iter().chain(&self.interfaces).copied()
    }
}

impl Program {
    /// The known supertypes of a class, which are loaded if need be.
    #[inline]
    pub fn ancestry(&self, class: ClassId) -> &Ancestry {
        self.present(class).ancestry.get_or_init(|| Walk::run(self, class))
    }

    /// Why a JVM could not load the class, if it could not. A program with no JDK is not faulted
    /// for its missing `Object`.
    pub fn ancestry_error(&self, class: ClassId) -> Option<&LinkError> {
        self.ancestry(class).error.as_ref().filter(|error| !self.is_missing_object(error))
    }

    /// The direct superinterfaces of a class that are known, in the order declared.
    pub fn direct_interfaces(&self, class: ClassId) -> impl Iterator<Item = ClassId> + '_ {
        let names = self.class(class).interfaces.iter();
        names.filter_map(move |&name| self.resolve_supertype(class, name).ok())
    }

    /// Whether an object of class `sub` is known to be an instance of `of` (JVMS 6.5, `checkcast`).
    pub fn is_subtype(&self, sub: ClassId, of: ClassId) -> bool {
        if sub == of {
            return true;
        }
        if self.is_array(of) {
            return match (self.component_class(sub), self.component_class(of)) {
                (Some(sub), Some(of)) => self.is_subtype(sub, of),
                _ => false,
            };
        }
        let ancestry = self.ancestry(sub);
        match self.class(of).flags.is_interface() {
            true => ancestry.interfaces.contains(&of),
            false => ancestry.chain.contains(&of) || self.class_symbol(of) == self.names.object,
        }
    }

    /// Whether `sub` is a subtype of `of`, or could be one by way of a missing class.
    pub fn may_be_subtype(&self, sub: ClassId, of: ClassId) -> bool {
        if let (Some(sub), Some(of)) = (self.component_class(sub), self.component_class(of)) {
            return self.may_be_subtype(sub, of);
        }
        self.is_subtype(sub, of)
            || self.ancestry_error(sub).is_some() && !self.class(of).flags.is_final()
    }

    fn resolve_supertype(&self, class: ClassId, name: Symbol) -> Result<ClassId, LinkError> {
        let loader = if self.is_array(class) { LoaderId::BOOT } else { self.class_loader(class) };
        self.resolve_class(self.class_ref(loader, name))
    }

    fn is_missing_object(&self, error: &LinkError) -> bool {
        matches!(*error, LinkError::MissingClass(it) if self.class_ref_name(it) == self.names.object)
    }

    /// JVMS 5.3.5, steps 3 and 4.
    fn may_inherit(&self, class: ClassId, from: ClassId, as_interface: bool) -> bool {
        let parent = self.class(from);
        let permitted = parent.permitted_subclasses.as_ref();
        parent.flags.is_interface() == as_interface
            && !parent.flags.is_final()
            && permitted.is_none_or(|names| names.contains(&self.class_symbol(class)))
    }
}

/// A depth-first walk over declared supertypes. It reads no other class's ancestry, so neither a
/// cycle nor a second thread can block it.
struct Walk<'p> {
    program: &'p Program,
    found: Ancestry,
    /// `true` once all of the class's supertypes have been walked.
    finished: FxHashMap<ClassId, bool>,
    /// The classes being walked, each with the position of its next supertype.
    path: Vec<(ClassId, usize)>,
}

impl<'p> Walk<'p> {
    fn run(program: &'p Program, class: ClassId) -> Ancestry {
        let mut walk = Self {
            program,
            found: Ancestry { chain: vec![class], interfaces: Vec::new(), error: None },
            finished: FxHashMap::from_iter([(class, false)]),
            path: vec![(class, 0)],
        };
        while let Some((current, position)) = walk.path.pop() {
            let declared = program.class(current);
            let name = match position.checked_sub(1) {
                None => declared.superclass,
                Some(index) if index < declared.interfaces.len() => {
                    Some(declared.interfaces[index])
                }
                Some(_) => {
                    walk.finished.insert(current, true);
                    if current != class && declared.flags.is_interface() {
                        walk.found.interfaces.push(current);
                    }
                    continue;
                }
            };
            walk.path.push((current, position + 1));
            if let Some(Err(error)) = name.map(|name| walk.enter(current, name, position > 0)) {
                walk.note(error);
            }
        }
        walk.found
    }

    fn enter(&mut self, class: ClassId, name: Symbol, as_interface: bool) -> Result<(), LinkError> {
        let program = self.program;
        let parent = program.resolve_supertype(class, name)?;
        let finished = self.finished.get(&parent).copied();
        if finished == Some(false) {
            return Err(LinkError::Circular(parent));
        }
        if !program.may_inherit(class, parent, as_interface) {
            self.note(LinkError::BadSupertype(class, parent));
        }
        if finished.is_some() || program.class(parent).flags.is_interface() != as_interface {
            return Ok(());
        }
        if self.finished.len() > MAX_ANCESTORS {
            let error = LoadError::new(format!("it has more than {MAX_ANCESTORS} supertypes"));
            return Err(LinkError::Damaged(Arc::new(error.in_class(program, self.found.chain[0]))));
        }
        if !as_interface {
            // The superclass of a superinterface is `Object`, and no part of the chain.
            if self.found.chain.last() != Some(&class) {
                return Ok(());
            }
            self.found.chain.push(parent);
        }
        self.finished.insert(parent, false);
        self.path.push((parent, 0));
        Ok(())
    }

    fn note(&mut self, error: LinkError) {
        if self.found.error.as_ref().is_none_or(|first| self.program.is_missing_object(first)) {
            self.found.error = Some(error);
        }
    }
}
