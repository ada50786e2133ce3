//! The questions that passes ask of the class hierarchy. None reads the JDK's.

use quadra_ir::{ClassId, Flags, LoaderId, MethodId, Symbol};
use smallvec::SmallVec;

use crate::Context;

/// The most classes that are worth listing as the possible receivers of a call.
const FEW: usize = 2;

const SMALL_APPLICATION: usize = 100;

pub(crate) type FewClasses = SmallVec<ClassId, FEW>;

impl Context<'_> {
    /// Whether the method belongs to an application of few classes, on which passes may spend more.
    pub(crate) fn is_in_small_application(&self, method: MethodId) -> bool {
        let (program, known) = (self.program(), &self.optimizer.whole.is_application_small);
        program.is_application_method(method)
            && known.get_or_init(|| program.application_classes().len() <= SMALL_APPLICATION)
    }

    /// The class that a declaration names, if verified code is held to it and it says something.
    pub(crate) fn trusted_class(&self, loader: LoaderId, name: Symbol) -> Option<ClassId> {
        let program = self.program();
        let find = || {
            let is_built_in = [LoaderId::BOOT, LoaderId::APP].contains(&loader);
            let class =
                is_built_in.then(|| program.find_class(loader, program.text(name)).ok())??;
            let element = program.innermost_element(class);
            let is_trusted = program.is_static_class(class)
                && !program.class(element).flags.is_interface()
                && (program.is_array(element) || program.ancestry_error(element).is_none());
            is_trusted.then_some(class)
        };
        if name == program.well_known().object {
            return None;
        }
        *self.memory.borrow_mut().trusted_classes.entry((loader, name)).or_insert_with(find)
    }

    /// Whether every instance of `class` has exactly that class, whatever classes arrive.
    pub(crate) fn has_no_subclass(&self, class: ClassId) -> bool {
        let (program, of_arrays) = (self.program(), self.program().is_array(class));
        let class = program.innermost_element(class);
        // What is left of an array is an array of primitives.
        program.is_array(class)
            || program.class(class).flags.is_final()
            || program.class_loader(class) == LoaderId::APP
                && self.aliasing().defines_no_classes()
                && self.few_concrete_subtypes(class)[..] == [class]
                // An abstract class has no instances, but it has arrays.
                && (!of_arrays || program.direct_subtypes(class).is_empty())
    }

    /// The concrete subtypes that an application class has on the class path; none if they are many.
    pub(crate) fn few_concrete_subtypes(&self, class: ClassId) -> FewClasses {
        let program = self.program();
        let find = || {
            let (mut found, mut pending) = (FewClasses::new(), vec![class]);
            while let Some(next) = pending.pop() {
                let flags = program.class(next).flags;
                if !flags.intersects(Flags::ABSTRACT | Flags::INTERFACE) && !found.contains(&next) {
                    found.push(next);
                }
                if found.len() > FEW || program.ancestry_error(next).is_some() {
                    return FewClasses::new();
                }
                if !flags.is_final() {
                    pending.extend(program.direct_subtypes(next).into_iter().rev());
                }
            }
            found
        };
        self.memory.borrow_mut().concrete_subtypes.entry(class).or_insert_with(find).clone()
    }
}
