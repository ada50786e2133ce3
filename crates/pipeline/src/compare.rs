//! Comparing runs of one application, method by method.
//!
//! A run defines classes in its program, so each run has its own, and methods go by name.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::mem::{Discriminant, discriminant};

use quadra_interp::{Counts, Interpreter};
use quadra_ir::{Body, EntityRef, MethodId, Op, Program, QuadId};
use rustc_hash::FxHashMap;

/// How often each quad of one run was executed.
pub struct Execution<'p> {
    /// The program that ran.
    pub program: &'p Program,
    /// The run's totals.
    pub counts: Counts,
    methods: BTreeMap<String, MethodCounts>,
}

#[derive(Default)]
struct MethodCounts {
    body: Option<CountedBody>,
    /// The quads that were lifted from the method, wherever they were inlined.
    quads: u64,
    checks: FxHashMap<CheckSite, u64>,
}

/// A check in a method of the original program: its bytecode offset and operation.
type CheckSite = (u32, Discriminant<Op>);

/// A body that ran, with a count for each quad.
#[derive(Debug)]
pub struct CountedBody {
    /// The quads as they ran.
    pub body: Body,
    times: Vec<u64>,
}

impl CountedBody {
    /// How often a quad ran.
    pub fn times(&self, quad: QuadId) -> u64 {
        self.times[quad.index()]
    }

    /// How many quads ran in this body, inlined ones included.
    pub fn total(&self) -> u64 {
        self.times.iter().sum()
    }
}

impl<'p> Execution<'p> {
    /// All that `interpreter` has executed of `program` so far.
    pub fn of(program: &'p Program, interpreter: &Interpreter) -> Self {
        let mut by_id: BTreeMap<MethodId, MethodCounts> = BTreeMap::new();
        interpreter.for_each_executed(|body, quad, times| {
            let new = || CountedBody { body: body.clone(), times: vec![0; body.quad_bound()] };
            let own = by_id.entry(body.method()).or_default().body.get_or_insert_with(new);
            own.times[quad.index()] += times;
            let origin = by_id.entry(body.origin_method(quad)).or_default();
            origin.quads += times;
            if let Some(site) = check_site(body, quad) {
                *origin.checks.entry(site).or_default() += times;
            }
        });
        // Of the methods that several loaders define under one name, the hottest is kept.
        let mut by_heat = Vec::from_iter(by_id);
        by_heat.sort_by_key(|(_, counts)| counts.quads);
        let methods =
            by_heat.into_iter().map(|(id, counts)| (program.show_method(id), counts)).collect();
        Self { program, counts: interpreter.counts(), methods }
    }

    /// The body of `method`, if it was called rather than only inlined.
    pub fn body(&self, method: &str) -> Option<&CountedBody> {
        self.methods.get(method)?.body.as_ref()
    }

    /// How many of the executed quads were lifted from `method`, wherever they ran.
    pub fn quads_from(&self, method: &str) -> u64 {
        self.methods.get(method).map_or(0, |counts| counts.quads)
    }

    /// If `quad` of the unoptimized `body` of `method` is a check or cast, how often this run made
    /// it, wherever it was moved.
    pub fn times_checked(&self, method: &str, body: &Body, quad: QuadId) -> Option<u64> {
        let site = check_site(body, quad)?;
        Some(self.methods.get(method).and_then(|it| it.checks.get(&site)).copied().unwrap_or(0))
    }
}

fn check_site(body: &Body, id: QuadId) -> Option<CheckSite> {
    let quad = &body[id];
    let is_check = quad.op.is_check() || matches!(quad.op, Op::Cast { .. });
    is_check.then(|| (quad.origin.offset, discriminant(&quad.op)))
}

/// The `limit` methods whose bodies took most quads in any of the runs, the hottest first.
pub fn hottest_methods<'e>(runs: &[&'e Execution], limit: usize) -> Vec<&'e str> {
    let mut heat: BTreeMap<&str, u64> = BTreeMap::new();
    for (method, counts) in runs.iter().flat_map(|run| &run.methods) {
        let most = heat.entry(method).or_default();
        *most = counts.body.as_ref().map_or(0, CountedBody::total).max(*most);
    }
    let mut methods = Vec::from_iter(heat);
    methods.sort_by_key(|&(_, total)| Reverse(total));
    methods.into_iter().take(limit).map(|(method, _)| method).collect()
}
