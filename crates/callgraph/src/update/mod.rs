//! Following edits: finding the stale summaries, updating the solver, and telling the difference.

mod difference;
mod edit;

use std::sync::Arc;

use quadra_ir::{LoaderId, Program};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

pub use self::difference::Difference;
use self::edit::Scope;
pub use self::edit::{Edit, EditError};
use crate::CallGraph;
use crate::graph::Reader;
use crate::models::{Hook, Model};
use crate::solver::{Context, Revision, Solver};
use crate::summary::{Routine, Summary, Supply};
use crate::world::World;

/// Fewer summaries than this are made quicker than the pool wakes up.
const FEW: usize = 16;

impl CallGraph {
    /// Makes the edit in `program`, and turns this into the graph that a fresh build would give.
    pub fn apply(&mut self, program: &mut Program, edit: Edit) -> Result<Difference, EditError> {
        self.apply_all(program, [edit])
    }

    /// Makes several edits as one step. If one cannot be made, those before it stand, and the graph
    /// is that of the program as they left it.
    pub fn apply_all(
        &mut self,
        program: &mut Program,
        edits: impl IntoIterator<Item = Edit>,
    ) -> Result<Difference, EditError> {
        let mut scope = Scope::default();
        let outcome = edits.into_iter().try_for_each(|it| it.perform(program, &mut scope));
        scope.finish_removing(program);
        let difference = self.follow(program, scope);
        outcome.map(|()| difference)
    }

    fn follow(&mut self, program: &Program, mut scope: Scope) -> Difference {
        let mut stale: FxHashSet<_> = scope.bodies.into_iter().map(Routine::Method).collect();
        let roots = scope.roots.filter(|it| *it != self.setting.options.roots);
        if roots.is_some() || scope.declarations {
            stale.insert(Routine::Model(Model::Start));
            roots.into_iter().for_each(|it| self.setting.options.roots = it);
            let budget = self.setting.budget;
            self.setting.index_application(program);
            // Every summary depends on it.
            scope.jdk |= budget != self.setting.budget;
        }
        if scope.services {
            let routines = self.solver.summaries().map(|it| it.0);
            stale
                .extend(routines.filter(|it| matches!(it, Routine::Hook(Hook::LoadService(_), _))));
        }
        if scope.declarations || scope.jdk {
            // The JDK's code cannot name the user's.
            let is_stale = |it: &Routine| {
                it.method().is_none_or(|it| {
                    scope.jdk
                        || program.class_loader(program.method_class(it)) != LoaderId::BOOT
                        || is_application(program, it)
                })
            };
            stale.extend(self.solver.summaries().map(|it| it.0).filter(is_stale));
        }
        let (live, dead): (Vec<_>, Vec<_>) =
            stale.into_iter().partition(|&it| !self.solver.templates_of(it).is_empty());
        dead.into_iter().for_each(|it| self.solver.forget_summary(it));

        let world = World { program, setting: &self.setting };
        let summarize = |&routine: &Routine| (routine, world.get(routine));
        let summaries: Vec<_> = match live.len() < FEW {
            true => live.iter().map(summarize).collect(),
            false => live.par_iter().map(summarize).collect(),
        };
        let cx = Context { world, supply: &world, progress: &|_| {} };
        let updated =
            (!scope.jdk).then(|| self.solver.update(cx, &summaries, scope.declarations)).flatten();
        let Some(revision) = updated else { return self.solve_afresh(program, summaries) };
        let mut reader = Reader::new(&self.solver);
        let mut difference = Difference::of_templates(&revision);
        for method in revision.touched.iter().filter_map(|it| it.method()) {
            let old = match reader.sites(method) {
                Some(sites) => self.sites.insert(method, sites),
                None => self.sites.remove(&method),
            };
            difference.compare(method, old.as_ref(), self.sites.get(&method));
        }
        difference
    }

    /// Runs a new solver on the summaries of the old one.
    fn solve_afresh(
        &mut self,
        program: &Program,
        summaries: Vec<(Routine, Arc<Summary>)>,
    ) -> Difference {
        let world = World { program, setting: &self.setting };
        let old = std::mem::take(&mut self.solver);
        let reanalysed = summaries.iter().filter(|it| it.0.method().is_some()).count();
        let known = old.summaries().map(|(routine, summary)| (routine, summary.clone()));
        let supply = Kept { world, summaries: known.chain(summaries).collect() };
        let keys = |solver: &Solver| solver.templates().filter_map(|it| solver.key(it)).collect();
        let (solver, lost) = rayon::join(
            || Solver::new(Context { world, supply: &supply, progress: &|_| {} }),
            move || keys(&old),
        );
        let revision = Revision { gained: keys(&solver), lost, reanalysed, ..Revision::default() };
        let old = std::mem::replace(&mut self.sites, Reader::all_sites(&solver));
        self.solver = solver;
        let mut difference = Difference::of_templates(&revision);
        for method in self.methods().chain(old.keys().copied().filter(|&it| !self.contains(it))) {
            difference.compare(method, old.get(&method), self.sites.get(&method));
        }
        Difference { solved_afresh: true, ..difference }
    }
}

fn is_application(program: &Program, method: quadra_ir::MethodId) -> bool {
    program.try_class(program.method_class(method)).is_ok_and(|it| it.is_application)
}

/// Summaries that are at hand, and a way to make the rest.
struct Kept<'a> {
    world: World<'a>,
    summaries: FxHashMap<Routine, Arc<Summary>>,
}

impl Supply for Kept<'_> {
    fn poll(&self, routine: Routine) -> Option<Arc<Summary>> {
        Some(self.get(routine))
    }

    fn get(&self, routine: Routine) -> Arc<Summary> {
        self.summaries.get(&routine).cloned().unwrap_or_else(|| self.world.get(routine))
    }
}
