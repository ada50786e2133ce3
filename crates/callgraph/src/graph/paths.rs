//! Shortest call chains. Of several, each function gives the same one on every run.

use std::collections::VecDeque;

use quadra_ir::{MethodId, Program};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{CallGraph, CallSite, sort_by_name};
use crate::models::Model;
use crate::solver::TemplateId;
use crate::summary::Routine;

/// Calls that lead to `target`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Chain {
    /// The first is made by an [entry point](CallGraph::entry_points), and each calls the method of
    /// the next. There are none if the target is itself an entry point.
    pub hops: Vec<Hop>,
    /// The method that the last hop calls.
    pub target: MethodId,
}

/// One call of a [`Chain`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs)]
pub struct Hop {
    pub caller: MethodId,
    pub offset: u32,
    pub line: Option<u32>,
}

impl CallGraph {
    /// A shortest chain to any of `targets` from a root; else from what prepares the roots'
    /// arguments and classes; else from what missing code may call; else from what the JVM calls.
    /// It takes a [guess](CallSite::only_guesses) only if no chain from there does without.
    pub fn path(&self, program: &Program, targets: &[MethodId]) -> Option<Chain> {
        if !targets.iter().any(|&it| self.contains(it)) {
            return None;
        }
        let tiers = [
            self.options().roots.iter().copied().filter(|&it| self.contains(it)).collect(),
            self.called_by(|it| matches!(it, Model::Entry(_))),
            self.called_by(Model::is_outside),
            self.called_by(|it| it == Model::Runtime),
        ];
        let targets = targets.iter().copied().collect();
        let search =
            |sources: &Vec<_>, guesses| self.search(program, sources.clone(), &targets, guesses);
        tiers.iter().find_map(|it| search(it, false).or_else(|| search(it, true)))
    }

    fn search(
        &self,
        program: &Program,
        mut level: Vec<MethodId>,
        targets: &FxHashSet<MethodId>,
        may_guess: bool,
    ) -> Option<Chain> {
        let mut reached_by: FxHashMap<_, Option<Hop>> =
            level.iter().map(|&it| (it, None)).collect();
        let mut seen_lists = FxHashSet::default();
        while !level.is_empty() {
            sort_by_name(program, &mut level);
            // Of equally short chains, people would rather read one through their own code.
            level.sort_by_key(|&it| !program.is_application_method(it));
            if let Some(&target) = level.iter().find(|it| targets.contains(it)) {
                let hops =
                    std::iter::successors(reached_by[&target], |hop| reached_by[&hop.caller]);
                let mut hops: Vec<_> = hops.collect();
                hops.reverse();
                return Some(Chain { hops, target });
            }
            for caller in std::mem::take(&mut level) {
                for site in self.sites(caller) {
                    let lists =
                        if may_guess { site.lists() } else { site.sure_lists() }.into_iter();
                    let lists = lists.filter(|it| it.len() < 2 || seen_lists.insert(it.as_ptr()));
                    for &callee in lists.flatten() {
                        reached_by.entry(callee).or_insert_with(|| {
                            level.push(callee);
                            Some(hop(caller, site))
                        });
                    }
                }
            }
        }
        None
    }

    /// The roots whose runs can reach any of `targets`, sorted by name, each with a shortest chain.
    /// A chain starts at its root, or at an initializer or constructor that has to run before it.
    ///
    /// This follows templates, so two roots that pass one method different classes are told apart.
    pub fn roots_reaching(
        &self,
        program: &Program,
        targets: &[MethodId],
    ) -> Vec<(MethodId, Chain)> {
        let distances = self.distances_to(targets);
        let mut roots = self.options().roots.clone();
        sort_by_name(program, &mut roots);
        roots.dedup();
        let chain = |root| {
            let entry = *self.solver.templates_of(Routine::Model(Model::Entry(root))).first()?;
            Some((root, self.descend(program, entry, *distances.get(&entry)?, &distances)?))
        };
        roots.into_iter().filter_map(chain).collect()
    }

    /// How many methods a chain from each template to a target enters. Models are free.
    fn distances_to(&self, targets: &[MethodId]) -> FxHashMap<TemplateId, u32> {
        let goals = targets.iter().flat_map(|&it| self.solver.templates_of(Routine::Method(it)));
        let mut pending: VecDeque<_> = goals.map(|&it| (it, 0)).collect();
        let mut distances = FxHashMap::default();
        while let Some((template, distance)) = pending.pop_front() {
            if distances.contains_key(&template) {
                continue;
            }
            distances.insert(template, distance);
            for caller in self.solver.callers(template) {
                match self.solver.routine(caller) {
                    Routine::Method(_) => pending.push_back((caller, distance + 1)),
                    _ => pending.push_front((caller, distance)),
                }
            }
        }
        distances
    }

    fn descend(
        &self,
        program: &Program,
        entry: TemplateId,
        distance: u32,
        distances: &FxHashMap<TemplateId, u32>,
    ) -> Option<Chain> {
        let (mut templates, mut methods) = (vec![entry], Vec::new());
        for distance in (0..=distance).rev() {
            let called = self.called_templates(templates).into_iter();
            templates = called.filter(|it| distances.get(it) == Some(&distance)).collect();
            let candidates = templates.iter().filter_map(|&it| self.solver.routine(it).method());
            let method = candidates
                .min_by_key(|&it| (!program.is_application_method(it), program.show_method(it)))?;
            templates.retain(|&it| self.solver.routine(it) == Routine::Method(method));
            methods.push(method);
        }
        let hops = methods.windows(2).map(|pair| {
            // A call back from missing code is no site's edge.
            let by_gap = self.sites(pair[0]).iter().filter(|it| !it.gaps().is_empty());
            let reaching = self.sites_reaching(pair[0], pair[1]);
            let mut sites =
                reaching.min_by_key(|it| it.only_guesses(pair[1])).into_iter().chain(by_gap);
            Some(hop(pair[0], sites.next().or(self.sites(pair[0]).first())?))
        });
        Some(Chain { hops: hops.collect::<Option<_>>()?, target: methods.pop()? })
    }
}

fn hop(caller: MethodId, site: &CallSite) -> Hop {
    Hop { caller, offset: site.offset, line: site.line }
}
