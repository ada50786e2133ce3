//! The evaluation of the five call resolution analyses and the template call graph.

use std::borrow::Cow;

use quadra_alias::TypeTable;
use quadra_callgraph::resolution::{CallAnalysis, CallResolution, Verdict, VirtualSite};
use quadra_interp::{Interest, Observer, Site};
use quadra_ir::{Body, CallResolver, Certainty, MethodId, Op, Program, QuadId, Targets};
use quadra_opt::{Optimizer, Plan};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use super::{Place, Reflection, RunError, Study, Workload};

/// What each call resolution analysis gives.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct CallReport {
    /// The methods under study.
    pub methods: usize,
    /// Their virtual and interface calls.
    pub sites: usize,
    /// What the merged table and the propagation across calls had to allow for.
    pub reflection: Option<Reflection>,
    /// The sites that the run reached, and their calls.
    pub executed: Option<Share>,
    /// The program's exit code.
    pub exit_code: Option<i32>,
    /// One for each analysis, and one for the template call graph.
    pub rows: Vec<CallRow>,
}

/// What one analysis gives.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct CallRow {
    /// Its name.
    pub analysis: &'static str,
    /// The sites with at most one target among the classes of the class path.
    pub resolved: usize,
    /// Those that stay so whatever classes the program defines. The call graph does not say.
    pub resolved_without_guard: Option<usize>,
    /// How its verdicts fared in the run.
    pub run: Option<CallRun>,
}

/// The sites that a run reached, each under one heading.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct CallRun {
    /// Resolved, so that their calls could be direct.
    pub direct: Share,
    /// Unresolved, though the run had one target.
    pub monomorphic: Share,
    /// Unresolved, and the run had several targets.
    pub polymorphic: Share,
    /// Resolved, but the run had another target: it defined a class, or broke an assumption.
    pub missed: Share,
    /// The monomorphic sites with the most calls.
    pub hottest_monomorphic: Vec<HotCall>,
    /// The polymorphic sites with the most calls.
    pub hottest_polymorphic: Vec<HotCall>,
    /// The missed sites with the most calls.
    pub hottest_missed: Vec<HotCall>,
}

/// Some sites, and the calls that they made.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[expect(missing_docs)]
pub struct Share {
    pub sites: usize,
    pub calls: u64,
}

/// One site in a run.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct HotCall {
    /// Where it is.
    #[serde(flatten)]
    pub place: Place,
    /// How many calls it made.
    pub calls: u64,
    /// The methods that it ran, the most frequent first.
    pub targets: Vec<String>,
}

/// What each of the five analyses says.
#[derive(Clone)]
pub(super) struct Verdicts {
    /// If the class path holds every class.
    closed: Vec<ByMethod>,
    /// If not; `None` for a program that can define no class.
    open: Option<Vec<ByMethod>>,
}

type ByMethod = FxHashMap<MethodId, Vec<(VirtualSite, Verdict)>>;

impl Verdicts {
    pub(super) fn of(
        program: &Program,
        table: &TypeTable,
        roots: &[MethodId],
        methods: &[MethodId],
    ) -> Self {
        let resolve = |allows_new_classes| {
            let resolution =
                CallResolution::new(program, table, roots).allowing_new_classes(allows_new_classes);
            let each = |analysis: CallAnalysis| {
                let verdicts = resolution.resolve(analysis, methods);
                let by_method = verdicts.chunk_by(|a, b| a.0.method == b.0.method);
                by_method.map(|it| (it[0].0.method, it.to_vec())).collect()
            };
            CallAnalysis::ALL.into_par_iter().map(each).collect()
        };
        Self {
            closed: resolve(false),
            open: table.exposure().may_define_classes().then(|| resolve(true)),
        }
    }
}

impl Study<'_> {
    /// Evaluates the call resolution analyses. A workload runs once.
    pub fn calls(&self, workload: Option<Workload<'_>>) -> Result<CallReport, RunError> {
        let find =
            || Verdicts::of(self.program, &self.table, &self.graph.options().roots, &self.methods);
        let all = self.verdicts.as_ref().map_or_else(|| Cow::Owned(find()), Cow::Borrowed);
        let studied = |by_method: &ByMethod| -> Vec<_> {
            self.methods.iter().filter_map(|it| by_method.get(it)).flatten().copied().collect()
        };
        let resolved = |verdicts: &[(VirtualSite, Verdict)]| {
            verdicts.iter().filter(|it| it.1.is_resolved()).count()
        };
        let names = CallAnalysis::ALL.map(CallAnalysis::name);
        let mut verdicts: Vec<_> = names.into_iter().zip(all.closed.iter().map(studied)).collect();
        let cautious = all.open.as_ref().unwrap_or(&all.closed);
        let unguarded: Vec<_> = cautious.iter().map(|it| resolved(&studied(it))).collect();
        let sites: Vec<_> = verdicts[0].1.iter().map(|it| it.0).collect();
        verdicts.push((
            "templates",
            sites.iter().map(|&site| (site, self.verdict_of_graph(site))).collect(),
        ));
        let run = workload.map(|workload| self.observe_calls(workload, &sites)).transpose()?;
        let row = |(position, (analysis, verdicts)): (usize, (_, Vec<_>))| CallRow {
            analysis,
            resolved: resolved(&verdicts),
            resolved_without_guard: unguarded.get(position).copied(),
            run: run.as_ref().map(|(observed, _)| self.judge(&verdicts, observed)),
        };
        Ok(CallReport {
            methods: self.methods.len(),
            sites: sites.len(),
            reflection: self.reflection(),
            executed: run.as_ref().map(|(observed, _)| Share {
                sites: observed.len(),
                calls: observed.iter().map(|it| it.1.calls).sum(),
            }),
            exit_code: run.as_ref().map(|it| it.1),
            rows: verdicts.into_iter().enumerate().map(row).collect(),
        })
    }

    fn verdict_of_graph(&self, VirtualSite { method, quad }: VirtualSite) -> Verdict {
        let body = self.body(method);
        if self.graph.sites(method).iter().all(|it| it.offset != body[quad].origin.offset) {
            return Verdict::NoTarget;
        }
        match self.graph.targets(self.program, body, quad) {
            Targets { certainty: Certainty::Partial, .. } => Verdict::Unresolved,
            Targets { methods, .. } => Verdict::of(methods),
        }
    }

    /// Each site that ran, by its position in `sites`, the hottest first; and the exit code.
    fn observe_calls(
        &self,
        mut workload: Workload<'_>,
        sites: &[VirtualSite],
    ) -> Result<(Vec<(usize, HotCall)>, i32), RunError> {
        let loaded = workload.load()?;
        let program = &loaded.program;
        let mut counter =
            CallCounter { methods: &self.methods_in(program), counts: FxHashMap::default() };
        let exit_code =
            workload.run(&loaded, &Optimizer::new(program, Plan::default()), &mut counter)?;
        let observe = |(position, site): (usize, &VirtualSite)| {
            let counts =
                counter.counts.get(&(self.counterpart(program, site.method)?, site.quad))?;
            let mut targets: Vec<_> =
                counts.iter().map(|&(it, calls)| (calls, program.show_method(it))).collect();
            targets.sort_by(|a, b| b.0.cmp(&a.0).then_with(|| a.1.cmp(&b.1)));
            let place = Place::of(self.program, self.body(site.method), site.quad);
            let calls = targets.iter().map(|it| it.0).sum();
            Some((
                position,
                HotCall { place, calls, targets: targets.into_iter().map(|it| it.1).collect() },
            ))
        };
        let mut observed: Vec<_> = sites.iter().enumerate().filter_map(observe).collect();
        observed.sort_by_key(|it| std::cmp::Reverse(it.1.calls));
        Ok((observed, exit_code))
    }

    fn judge(&self, verdicts: &[(VirtualSite, Verdict)], observed: &[(usize, HotCall)]) -> CallRun {
        let mut run = CallRun::default();
        for (position, site) in observed {
            let (share, hottest) = match (verdicts[*position].1, &site.targets[..]) {
                (Verdict::Unresolved, [_]) => {
                    (&mut run.monomorphic, Some(&mut run.hottest_monomorphic))
                }
                (Verdict::Unresolved, _) => {
                    (&mut run.polymorphic, Some(&mut run.hottest_polymorphic))
                }
                (Verdict::Only(target), [only]) if self.program.show_method(target) == *only => {
                    (&mut run.direct, None)
                }
                _ => (&mut run.missed, Some(&mut run.hottest_missed)),
            };
            *share = Share { sites: share.sites + 1, calls: share.calls + site.calls };
            if let Some(hottest) = hottest.filter(|it| it.len() < self.hottest) {
                hottest.push(site.clone());
            }
        }
        run
    }
}

/// For each virtual call, how often it ran each target.
struct CallCounter<'a> {
    methods: &'a FxHashSet<MethodId>,
    counts: FxHashMap<(MethodId, QuadId), Vec<(MethodId, u64)>>,
}

impl Observer for CallCounter<'_> {
    fn interest(&mut self, body: &Body) -> Interest {
        Interest { calls: self.methods.contains(&body.method()), ..Interest::default() }
    }

    fn call(&mut self, site: Site<'_>, target: MethodId) {
        if matches!(site.body[site.quad].op, Op::Call { kind, .. } if kind.is_dispatched()) {
            let counts = self.counts.entry((site.body.method(), site.quad)).or_default();
            match counts.iter_mut().find(|it| it.0 == target) {
                Some(count) => count.1 += 1,
                None => counts.push((target, 1)),
            }
        }
    }
}
