//! Groups of types, as a union-find structure.

use petgraph::unionfind::UnionFind;
use quadra_ir::{ClassId, Program};
use rustc_hash::FxHashMap;

use crate::exposure::is_own;

/// The group of all the JDK's types, and of whatever is assigned to or from one.
pub(super) const OUTSIDE: usize = 0;

pub(super) struct Groups<'p> {
    program: &'p Program,
    sets: UnionFind<usize>,
    nodes: FxHashMap<ClassId, usize>,
}

impl<'p> Groups<'p> {
    pub(super) fn new(program: &'p Program) -> Self {
        Self { program, sets: UnionFind::new(1), nodes: FxHashMap::default() }
    }

    /// Merges the groups of two types, where `None` is a type of the JDK. Arrays are covariant, so
    /// their components merge too; and whoever sees an array as an `Object` may store into it.
    pub(super) fn merge(&mut self, a: Option<ClassId>, b: Option<ClassId>) {
        let nodes = (self.node(a), self.node(b));
        self.sets.union(nodes.0, nodes.1);
        let component = |class: Option<ClassId>| self.program.component_class(class?);
        let components = (component(a), component(b));
        if components != (None, None) {
            self.merge(components.0, components.1);
        }
    }

    /// The group of each type that was merged with any.
    pub(super) fn finish(mut self) -> FxHashMap<ClassId, usize> {
        // An array that joined the outside by way of another takes its components along.
        let arrays: Vec<_> =
            self.nodes.keys().copied().filter(|&it| self.program.is_array(it)).collect();
        let mut inside = arrays;
        loop {
            let outside: Vec<_> =
                inside.extract_if(.., |it| self.sets.equiv(self.nodes[it], OUTSIDE)).collect();
            if outside.is_empty() {
                break;
            }
            outside.into_iter().for_each(|array| self.merge(Some(array), None));
        }
        let group =
            |node| if self.sets.equiv(node, OUTSIDE) { OUTSIDE } else { self.sets.find(node) };
        self.nodes.iter().map(|(&class, &node)| (class, group(node))).collect()
    }

    fn node(&mut self, class: Option<ClassId>) -> usize {
        match class.filter(|&class| is_own(self.program, class)) {
            Some(class) => *self.nodes.entry(class).or_insert_with(|| self.sets.new_set()),
            None => OUTSIDE,
        }
    }
}
