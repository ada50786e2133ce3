//! Comparing runs of one application, method by method.
//!
//! A run defines classes in its program, so each run has its own, and methods go by name.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::mem::{Discriminant, discriminant};

use quadra_interp::{Counts, Interpreter};
use quadra_ir::{BlockId, Body, EntityRef, MethodId, Op, Program, QuadId};
use rustc_hash::FxHashMap;

/// How often each quad of one run was executed.
pub struct Execution<'p> {
    /// The program that ran.
    pub program: &'p Program,
    /// The run's totals.
    pub counts: Counts,
    /// Each body that ran, with a count for each quad.
    bodies: FxHashMap<MethodId, (Body, Vec<u64>)>,
    methods: BTreeMap<String, (MethodId, Lifted)>,
}

/// The executed quads that were lifted from one method.
#[derive(Default)]
struct Lifted {
    /// By the body that they ran in.
    quads: FxHashMap<MethodId, u64>,
    checks: FxHashMap<CheckSite, u64>,
}

impl Lifted {
    fn total(&self) -> u64 {
        self.quads.values().sum()
    }
}

/// A check in a method of the original program: its bytecode offset and operation.
type CheckSite = (u32, Discriminant<Op>);

/// A method's code as it ran: its own body, or its part of one that it was inlined in.
#[derive(Clone, Copy, Debug)]
pub struct CountedCode<'e> {
    /// The method.
    pub method: MethodId,
    /// The body that holds the code.
    pub body: &'e Body,
    times: &'e [u64],
}

impl<'e> CountedCode<'e> {
    /// The quads of a block that are the method's, or were inlined in it.
    pub fn quads(self, block: BlockId) -> impl Iterator<Item = QuadId> + 'e {
        let Self { method, body, .. } = self;
        let is_inside =
            move |&quad: &QuadId| body.call_stack(body[quad].origin).any(|it| it.0 == method);
        body[block].quads.iter().copied().filter(is_inside)
    }

    /// How often a quad ran.
    pub fn times(self, quad: QuadId) -> u64 {
        self.times[quad.index()]
    }

    /// How many of [its quads](Self::quads) ran in all.
    pub fn total(self) -> u64 {
        self.body.layout().iter().flat_map(|&it| self.quads(it)).map(|it| self.times(it)).sum()
    }
}

impl<'p> Execution<'p> {
    /// All that `interpreter` has executed of `program` so far.
    pub fn of(program: &'p Program, interpreter: &Interpreter) -> Self {
        let mut bodies = FxHashMap::<_, (Body, Vec<u64>)>::default();
        let mut lifted = BTreeMap::<_, Lifted>::new();
        interpreter.for_each_executed(|body, quad, times| {
            let new = || (body.clone(), vec![0; body.quad_bound()]);
            bodies.entry(body.method()).or_insert_with(new).1[quad.index()] += times;
            let origin = lifted.entry(body.origin_method(quad)).or_default();
            *origin.quads.entry(body.method()).or_default() += times;
            if let Some(site) = check_site(body, quad) {
                *origin.checks.entry(site).or_default() += times;
            }
        });
        // Of the methods that several loaders define under one name, the hottest is kept.
        let mut by_heat = Vec::from_iter(lifted);
        by_heat.sort_by_cached_key(|it| it.1.total());
        let methods = by_heat.into_iter().map(|it| (program.show_method(it.0), it)).collect();
        Self { program, counts: interpreter.counts(), bodies, methods }
    }

    /// The methods from which quads ran, those with the most first.
    pub fn hottest_methods(&self) -> Vec<&str> {
        let mut methods = Vec::from_iter(self.methods.keys().map(String::as_str));
        methods.sort_by_cached_key(|method| Reverse(self.quads_from(method)));
        methods
    }

    /// The code of `method` in the body where most of its quads ran, if any did.
    pub fn code(&self, method: &str) -> Option<CountedCode<'_>> {
        let (method, lifted) = self.methods.get(method)?;
        let hosts = lifted.quads.iter();
        let (host, _) =
            hosts.max_by_key(|&(&host, quads)| (quads, self.program.show_method(host)))?;
        let (body, times) = &self.bodies[host];
        Some(CountedCode { method: *method, body, times })
    }

    /// How many of the executed quads were lifted from `method`, wherever they ran.
    pub fn quads_from(&self, method: &str) -> u64 {
        self.methods.get(method).map_or(0, |it| it.1.total())
    }

    /// If `quad` of the unoptimized `body` of `method` is a check or cast, how often this run made
    /// it, wherever it was moved.
    pub fn times_checked(&self, method: &str, body: &Body, quad: QuadId) -> Option<u64> {
        let site = check_site(body, quad)?;
        Some(self.methods.get(method).and_then(|it| it.1.checks.get(&site)).copied().unwrap_or(0))
    }
}

fn check_site(body: &Body, id: QuadId) -> Option<CheckSite> {
    let quad = &body[id];
    let is_check = quad.op.is_check() || matches!(quad.op, Op::Cast { .. });
    is_check.then(|| (quad.origin.offset, discriminant(&quad.op)))
}
