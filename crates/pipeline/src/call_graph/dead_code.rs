//! The application's code that no root reaches.

use quadra_callgraph::sort_by_name;
use quadra_ir::{ClassId, MethodId};
use rustc_hash::FxHashSet;

use super::Project;

/// Both lists are sorted by name, and leave out the classes made for lambdas.
#[derive(Clone, Debug, Default)]
pub struct DeadCode {
    /// The classes that have code, none of it reachable, and that no class with reachable code
    /// extends.
    pub classes: Vec<ClassId>,
    /// The unreachable methods that are not abstract, those of `classes` too.
    pub methods: Vec<MethodId>,
}

impl Project {
    /// The application's unreachable classes and methods.
    pub fn dead_code(&self) -> DeadCode {
        let (program, mut dead) = (self.program(), DeadCode::default());
        let running: FxHashSet<_> =
            self.graph.methods().map(|it| program.method_class(it)).collect();
        let needed: FxHashSet<_> =
            running.iter().flat_map(|&it| program.ancestry(it).iter()).collect();
        for class in
            program.application_classes().into_iter().filter(|&it| program.try_class(it).is_ok())
        {
            let before = dead.methods.len();
            let methods = program
                .methods(class)
                .iter()
                .filter(|&&it| !program.method(it).flags.is_abstract());
            dead.methods.extend(methods.filter(|&&it| !self.graph.contains(it)));
            dead.classes
                .extend((dead.methods.len() > before && !needed.contains(&class)).then_some(class));
        }
        dead.classes.sort_by_cached_key(|&it| program.show_class(it));
        sort_by_name(program, &mut dead.methods);
        dead
    }
}
