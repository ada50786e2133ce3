//! The evaluation of the four alias analyses.

use std::sync::Arc;

use quadra_alias::{Aliasing, Analysis, Path, TypeTable};
use quadra_ir::{Body, EntityRef, MethodId, QuadId};
use quadra_opt::{Optimizer, Plan};
use rayon::prelude::*;
use serde::Serialize;

use super::redundancy::LoadCounter;
use super::{LoadRun, Reflection, RunError, Study, Workload};

/// The passes whose work is measured.
const LOAD_PASSES: [&str; 3] = ["loads", "hoist-loads", "split-loads"];
/// For the static figures. No pass here copies a load, and only the load passes remove one.
const STATIC_PLAN: &str = "devirtualize simplify loads simplify null-checks hoist-loads loads";
/// For the runs. Nothing is inlined, so that every run has the same activations.
const DYNAMIC_PLAN: &str = "devirtualize simplify blocks class-inits loads simplify null-checks \
    peel simplify class-inits loads simplify null-checks type-checks blocks \
    hoist-loads simplify null-checks hoist loads simplify hoist-loads split-loads ranges dead-code layout";

/// What each alias analysis gives.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct AliasReport {
    /// The methods under study.
    pub methods: usize,
    /// Their loads and stores.
    pub accesses: usize,
    /// Their loads.
    pub loads: usize,
    /// What the merged table had to allow for.
    pub reflection: Option<Reflection>,
    /// The run without load elimination.
    pub baseline: Option<LoadRun>,
    /// One for each analysis.
    pub rows: Vec<AliasRow>,
}

/// What one alias analysis gives.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct AliasRow {
    /// Its name.
    pub analysis: &'static str,
    /// The unordered pairs of accesses in one method that may alias.
    pub pairs_within_methods: u64,
    /// Those in two different methods.
    pub pairs_across_methods: u64,
    /// The loads that were removed, or moved to where they run less often.
    pub loads_removed: usize,
    /// The run with load elimination under this analysis.
    pub run: Option<LoadRun>,
}

impl Study<'_> {
    /// Evaluates the alias analyses. A workload runs six times.
    pub fn aliases(&self, workload: Option<Workload<'_>>) -> Result<AliasReport, RunError> {
        let analyses = Analysis::ALL.map(|it| Aliasing::with_table(self.program, it, &self.table));
        let paths_of = |&method: &MethodId| {
            let (body, accesses) = (self.body(method), analyses[0].accesses(self.body(method)));
            body.quads().filter_map(|quad| accesses.path(quad)).collect()
        };
        let paths: Vec<Vec<Path>> = self.methods.par_iter().map(paths_of).collect();
        let row = |(aliasing, loads_removed): (&Aliasing<'_>, usize)| {
            let within = paths.iter().map(|it| aliasing.count_pairs(it)).sum();
            AliasRow {
                analysis: aliasing.analysis().name(),
                pairs_within_methods: within,
                pairs_across_methods: aliasing.count_pairs(paths.iter().flatten()) - within,
                loads_removed,
                run: None,
            }
        };
        let mut report = AliasReport {
            methods: self.methods.len(),
            accesses: paths.iter().map(Vec::len).sum(),
            loads: self.methods.iter().map(|&it| loads(self.body(it)).count()).sum(),
            reflection: self.reflection(),
            baseline: None,
            rows: analyses.par_iter().zip(self.loads_removed()).map(row).collect(),
        };
        if let Some(mut workload) = workload {
            workload.rehearse()?;
            report.baseline = Some(self.count_loads(&mut workload, None)?);
            for (row, analysis) in report.rows.iter_mut().zip(Analysis::ALL) {
                row.run = Some(self.count_loads(&mut workload, Some(analysis))?);
            }
        }
        Ok(report)
    }

    fn loads_removed(&self) -> [usize; 4] {
        let optimizers = Analysis::ALL.map(|analysis| {
            Optimizer::new(self.program, plan(STATIC_PLAN)).with_aliasing(Aliasing::with_table(
                self.program,
                analysis,
                &self.table,
            ))
        });
        let removed = |&method: &MethodId| {
            let original = self.body(method);
            let before = loads(original).count();
            optimizers.each_ref().map(|optimizer| {
                let mut body = original.clone();
                optimizer.optimize(&mut body).expect("only a verifying optimizer fails");
                before - loads(&body).filter(|it| it.index() < original.quad_bound()).count()
            })
        };
        let with_loads =
            self.methods.par_iter().filter(|&&it| loads(self.body(it)).next().is_some());
        with_loads.map(removed).reduce(|| [0; 4], |a, b| std::array::from_fn(|it| a[it] + b[it]))
    }

    /// Runs the program with the methods under study optimized, with or without load elimination.
    fn count_loads(
        &self,
        workload: &mut Workload<'_>,
        analysis: Option<Analysis>,
    ) -> Result<LoadRun, RunError> {
        let loaded = workload.load()?;
        let program = &loaded.program;
        let methods = self.methods_in(program);
        let left_out = if analysis.is_some() { &[][..] } else { &LOAD_PASSES };
        let plan = left_out.iter().copied().fold(plan(DYNAMIC_PLAN), Plan::without);
        let table = Arc::new(TypeTable::new(program, self.world));
        let optimizer = Optimizer::new(program, plan)
            .with_aliasing(Aliasing::with_table(program, analysis.unwrap_or_default(), &table))
            .with_step_limit(|method| if methods.contains(&method) { usize::MAX } else { 0 });
        let mut counter = LoadCounter::new(program, &methods);
        let exit_code = workload.run(&loaded, &optimizer, &mut counter)?;
        Ok(counter.finish(exit_code, self.hottest))
    }
}

fn loads(body: &Body) -> impl Iterator<Item = QuadId> {
    body.quads().filter(|&quad| body[quad].op.heap_access().is_some_and(|it| it.stored.is_none()))
}

fn plan(names: &str) -> Plan {
    Plan::of(names.split_whitespace()).expect("they are built in")
}
