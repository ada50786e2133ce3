//! Reading sites off the solver: a method's templates are merged, and models are seen through.

use std::sync::Arc;

use quadra_ir::MethodId;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::CallSite;
use super::sites::{Lists, Targets};
use crate::models::Model;
use crate::solver::{Solver, TemplateId};
use crate::summary::{Call, Routine, Step};

/// Remembers what each model, and each site's callees, come to.
pub(crate) struct Reader<'s> {
    solver: &'s Solver,
    models: FxHashMap<TemplateId, Arc<Lists>>,
    known: FxHashMap<Box<[Callee]>, Targets>,
}

/// Something that a site calls.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Callee {
    Method(MethodId, Way),
    Model(TemplateId, Way),
}

/// How a call comes about. A chain of calls has the last of its ways.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Way {
    Named,
    Modelled,
    /// Missing code may call back.
    Guessed,
}

impl Way {
    fn of(call: &Call) -> Self {
        if call.is_named { Self::Named } else { Self::Modelled }
    }
}

impl Lists {
    fn add(&mut self, methods: &[MethodId], way: Way) {
        if way == Way::Named { &mut self.named } else { &mut self.implied }
            .extend_from_slice(methods);
        if way == Way::Modelled {
            self.modelled.extend_from_slice(methods);
        }
    }

    fn finish(mut self) -> Arc<Self> {
        fn tidy<T: Ord>(items: &mut Vec<T>) {
            // The stable sort merges runs that are sorted already.
            items.sort();
            items.dedup();
            items.shrink_to_fit();
        }
        tidy(&mut self.named);
        tidy(&mut self.implied);
        tidy(&mut self.modelled);
        tidy(&mut self.gaps);
        Arc::new(self)
    }
}

impl<'s> Reader<'s> {
    pub(crate) fn new(solver: &'s Solver) -> Self {
        Self { solver, models: FxHashMap::default(), known: FxHashMap::default() }
    }

    pub(crate) fn all_sites(solver: &'s Solver) -> FxHashMap<MethodId, Vec<CallSite>> {
        let (methods, parts) = (Vec::from_iter(solver.methods()), rayon::current_num_threads());
        // Few parts, since each has to see through the models for itself.
        let read = (0..parts).into_par_iter().flat_map_iter(|part| {
            let mut reader = Self::new(solver);
            let share = methods.chunks(256).skip(part).step_by(parts).flatten();
            share.filter_map(move |&method| Some((method, reader.sites(method)?)))
        });
        read.collect()
    }

    /// `None` if the method is unreachable.
    pub(crate) fn sites(&mut self, method: MethodId) -> Option<Vec<CallSite>> {
        let solver = self.solver;
        let templates = solver.templates_of(Routine::Method(method));
        let summary = solver.summary(*templates.first()?);
        let mut callees = Vec::new();
        let sites = summary.sites.iter().map(|site| {
            callees.clear();
            for step in summary.calls_at(site) {
                let Step::Call(call) = &summary.steps[step] else { continue };
                for callee in templates.iter().flat_map(|&it| solver.callees(it, step)) {
                    callees.push(match solver.routine(callee) {
                        Routine::Method(method) => Callee::Method(method, Way::of(call)),
                        model if model.is_seen_through() => Callee::Model(callee, Way::of(call)),
                        _ => continue,
                    });
                }
            }
            callees.sort_unstable();
            callees.dedup();
            let (origin, targets) = (site.origin, self.targets(&callees));
            CallSite { offset: origin.offset, line: origin.line(), kind: site.kind, targets }
        });
        Some(sites.collect())
    }

    fn targets(&mut self, callees: &[Callee]) -> Targets {
        if let [Callee::Method(only, Way::Named)] = *callees {
            return Targets::One(only);
        }
        if let Some(known) = self.known.get(callees) {
            return known.clone();
        }
        let lists = match *callees {
            [Callee::Model(only, Way::Named)] => self.expand(only),
            _ => self.merge(callees),
        };
        let targets = match lists.named[..] {
            [only] if lists.implied.is_empty() && lists.gaps.is_empty() => Targets::One(only),
            _ => Targets::Lists(lists),
        };
        self.known.insert(callees.into(), targets.clone());
        targets
    }

    fn merge(&mut self, callees: &[Callee]) -> Arc<Lists> {
        let mut all = Lists::default();
        for &callee in callees {
            match callee {
                Callee::Method(method, way) => all.add(&[method], way),
                Callee::Model(model, way) => {
                    let lists = self.expand(model);
                    all.add(&lists.named, way);
                    all.implied.extend_from_slice(&lists.implied);
                    all.modelled.extend_from_slice(&lists.modelled);
                    all.gaps.extend_from_slice(&lists.gaps);
                }
            }
        }
        all.finish()
    }

    /// The methods and gaps that a model's template reaches through models alone.
    pub(super) fn expand(&mut self, model: TemplateId) -> Arc<Lists> {
        let solver = self.solver;
        let walk = || {
            let mut found = Lists::default();
            let (mut pending, mut seen) = (vec![(model, Way::Named)], FxHashSet::default());
            while let Some((template, way)) = pending.pop() {
                match solver.routine(template) {
                    Routine::Method(method) => found.add(&[method], way),
                    Routine::Model(Model::Gap(gap)) => found.gaps.push(gap),
                    routine if !routine.is_seen_through() && template != model => {}
                    _ if !seen.insert((template, way)) => {}
                    routine => {
                        let is_callback = matches!(routine, Routine::Model(Model::CalledBack(_)));
                        let least = if is_callback { Way::Guessed } else { way };
                        for (index, step) in solver.summary(template).steps.iter().enumerate() {
                            let Step::Call(call) = step else { continue };
                            let callees = solver.callees(template, index);
                            pending.extend(callees.map(|it| (it, least.max(Way::of(call)))));
                        }
                    }
                }
            }
            found.finish()
        };
        self.models.entry(model).or_insert_with(walk).clone()
    }
}
