//! What the change from one build to the next can touch.

use quadra_callgraph::Chain;
use quadra_ir::{LoaderId, MethodId};

use super::{Build, BuildError, GraphRequest, Project, RootChoice, Update};
use crate::{Loaded, Sources};

/// A change, and the roots that it can affect.
#[derive(Clone, Debug)]
pub struct Impact {
    /// What changed.
    pub update: Update,
    /// The new build's roots that can reach a changed or added method, or could reach a removed one,
    /// sorted by name. Each has a chain of calls that shows it.
    pub roots: Vec<(MethodId, Chain)>,
}

impl Project {
    /// Builds the graph of `old`, and reads `new`. Roots that only `new` has are no error.
    pub fn compare(
        old: Loaded,
        new: &Sources,
        request: GraphRequest,
        progress: &dyn Fn(usize),
    ) -> Result<(Self, Build), BuildError> {
        let each = request.roots.parts().filter_map(|it| it.find(&old).ok());
        let roots = (RootChoice::Given, each.flat_map(|it| it.1).collect());
        let mut project = Self::with_roots(old, request, roots, progress);
        let build = project.read_build(new)?;
        Ok((project, build))
    }

    /// Applies `build`, and finds the roots that it can affect.
    pub fn impact(&mut self, build: Build) -> Impact {
        // A call that now runs an inherited method shows no change but in the old graph.
        let by_removal = self.graph.roots_reaching(self.program(), &self.removed_methods(&build));
        let update = self.apply_build(build);
        let targets = [&update.changed[..], &update.added[..]].concat();
        let mut roots = self.graph.roots_reaching(self.program(), &targets);
        roots
            .extend(by_removal.into_iter().filter(|it| self.graph.options().roots.contains(&it.0)));
        roots.sort_by_cached_key(|it| self.program().show_method(it.0));
        roots.dedup_by_key(|it| it.0);
        Impact { update, roots }
    }

    fn removed_methods(&self, build: &Build) -> Vec<MethodId> {
        let program = self.program();
        let changed = build
            .changed
            .iter()
            .map(|it| (program.class_id(LoaderId::APP, it.class.name), &it.methods[..]));
        let classes = changed.chain(build.removed.iter().map(|&it| (it, &[][..])));
        let mut removed = Vec::new();
        for (class, kept) in classes.filter(|it| program.try_class(it.0).is_ok()) {
            let is_gone =
                |&&it: &&MethodId| kept.iter().all(|kept| kept.signature != program.signature(it));
            removed.extend(program.methods(class).iter().filter(is_gone));
        }
        removed
    }
}
