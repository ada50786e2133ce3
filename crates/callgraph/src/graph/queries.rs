//! Questions about methods and sites.

use petgraph::graph::{DiGraph, NodeIndex};
use quadra_ir::{
    Body, CallResolver, Certainty, HierarchyResolver, MethodId, Op, Program, QuadId, Targets,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::sites::count_edges;
use super::{CallGraph, CallSite, Edge, Gap, SiteKind, sort_by_name};
use crate::models::Model;
use crate::summary::Routine;

/// The size of a graph.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Statistics {
    /// The reachable methods.
    pub methods: usize,
    /// Their templates.
    pub templates: usize,
    /// The distinct triples of caller, offset and callee.
    pub edges: usize,
    /// The virtual and interface calls with one target.
    pub monomorphic_sites: usize,
    /// Those with several.
    pub polymorphic_sites: usize,
    /// The sites with a [`Gap`].
    pub unresolved_sites: usize,
}

/// A site that may run more than the graph shows.
#[derive(Clone, Copy, Debug)]
#[expect(missing_docs)]
pub struct Unresolved<'g> {
    pub method: MethodId,
    pub site: &'g CallSite,
    pub gap: Gap,
}

impl CallGraph {
    /// The methods that `method` may call, sorted by name.
    pub fn callees(&self, program: &Program, method: MethodId) -> Vec<MethodId> {
        let distinct: FxHashSet<_> = self.edges_from(method).map(|it| it.callee).collect();
        let mut callees = Vec::from_iter(distinct);
        sort_by_name(program, &mut callees);
        callees
    }

    /// The methods that may call `method`, sorted by name.
    pub fn callers(&self, program: &Program, method: MethodId) -> Vec<MethodId> {
        let mut callers: Vec<_> = self.edges_to(&[method]).iter().map(|it| it.caller).collect();
        callers.dedup();
        sort_by_name(program, &mut callers);
        callers
    }

    /// The distinct edges into any of `callees`, with each caller's together.
    pub fn edges_to(&self, callees: &[MethodId]) -> Vec<Edge> {
        let wanted: FxHashSet<_> = callees.iter().copied().collect();
        let templates = wanted.iter().flat_map(|&it| self.solver.templates_of(Routine::Method(it)));
        let callers = self.calling_templates(templates.copied());
        let callers: FxHashSet<_> =
            callers.into_iter().filter_map(|it| self.solver.routine(it).method()).collect();
        callers
            .into_iter()
            .flat_map(|it| self.edges_from(it))
            .filter(|it| wanted.contains(&it.callee))
            .collect()
    }

    /// The sites in `caller` that may run `callee`.
    pub fn sites_reaching(
        &self,
        caller: MethodId,
        callee: MethodId,
    ) -> impl Iterator<Item = &CallSite> {
        self.sites(caller).iter().filter(move |it| it.may_run(callee))
    }

    /// The methods that are called from outside the graph, sorted by name: the roots, what makes
    /// their arguments, and what the JVM or missing code calls by itself.
    pub fn entry_points(&self, program: &Program) -> Vec<MethodId> {
        let mut methods = self.called_by(|it| it == Model::Start || it.is_outside());
        sort_by_name(program, &mut methods);
        methods
    }

    /// The sets of methods that can all reach each other, a method that calls itself included. The
    /// largest comes first, and each is sorted by name.
    pub fn recursive_components(&self, program: &Program) -> Vec<Vec<MethodId>> {
        // A long list of callees is a node of its own, since CHA's sites share such lists.
        const LONG: usize = 4;
        let mut graph = DiGraph::<Option<MethodId>, ()>::new();
        let nodes: FxHashMap<_, _> =
            self.methods().map(|it| (it, graph.add_node(Some(it)))).collect();
        let mut lists = FxHashMap::default();
        for (&method, sites) in &self.sites {
            for list in sites.iter().flat_map(CallSite::lists) {
                let mut from = nodes[&method];
                if list.len() > LONG {
                    let count = graph.node_count();
                    let shared =
                        *lists.entry(list.as_ptr()).or_insert_with(|| graph.add_node(None));
                    graph.add_edge(from, shared, ());
                    from = shared;
                    if count == graph.node_count() {
                        continue;
                    }
                }
                list.iter().for_each(|callee| _ = graph.add_edge(from, nodes[callee], ()));
            }
        }
        let is_cycle = |it: &Vec<NodeIndex>| it.len() > 1 || graph.contains_edge(it[0], it[0]);
        // Kosaraju's needs no recursion.
        let cycles = petgraph::algo::kosaraju_scc(&graph).into_iter().filter(is_cycle);
        let mut components: Vec<Vec<_>> =
            cycles.map(|it| it.into_iter().filter_map(|node| graph[node]).collect()).collect();
        components.iter_mut().for_each(|it| sort_by_name(program, it));
        components
            .sort_by_cached_key(|it| (std::cmp::Reverse(it.len()), program.show_method(it[0])));
        components
    }

    /// The figures of the reachable methods that `counts` accepts, with the edges out of them.
    pub fn statistics(&self, counts: impl Fn(MethodId) -> bool) -> Statistics {
        let mut figures = Statistics::default();
        for (&method, sites) in self.sites.iter().filter(|it| counts(*it.0)) {
            figures.methods += 1;
            figures.templates += self.solver.templates_of(Routine::Method(method)).len();
            figures.edges += count_edges(sites);
            for site in sites {
                figures.unresolved_sites += usize::from(!site.gaps().is_empty());
                if matches!(site.kind, SiteKind::Call(kind, _) if kind.is_dispatched()) {
                    figures.monomorphic_sites += usize::from(site.callees().len() == 1);
                    figures.polymorphic_sites += usize::from(site.callees().len() > 1);
                }
            }
        }
        figures
    }

    /// The distinct gaps of all sites.
    pub fn gaps(&self) -> Vec<Gap> {
        let routines = self.solver.summaries().map(|it| it.0);
        let gap = |it| if let Routine::Model(Model::Gap(gap)) = it { Some(gap) } else { None };
        routines
            .filter(|&it| gap(it).is_some() && !self.solver.templates_of(it).is_empty())
            .filter_map(gap)
            .collect()
    }

    /// The sites that have gaps, sorted by method and offset.
    pub fn unresolved_sites(&self, program: &Program) -> Vec<(MethodId, &CallSite)> {
        let with_gaps = |method| self.sites(method).iter().filter(|it| !it.gaps().is_empty());
        let mut methods: Vec<_> =
            self.methods().filter(|&it| with_gaps(it).next().is_some()).collect();
        sort_by_name(program, &mut methods);
        methods.into_iter().flat_map(|it| with_gaps(it).map(move |site| (it, site))).collect()
    }

    /// Each gap of each site, sorted by method and offset.
    pub fn unresolved(&self, program: &Program) -> Vec<Unresolved<'_>> {
        let mut all = Vec::new();
        let sites = self.unresolved_sites(program);
        for here in sites.chunk_by(|a, b| a.0 == b.0 && a.1.offset == b.1.offset) {
            let gaps = here.iter().flat_map(|&(method, site)| {
                site.gaps().iter().map(move |&gap| Unresolved { method, site, gap })
            });
            let mut gaps: Vec<_> = gaps.collect();
            gaps.sort_by_cached_key(|it| it.gap.show(program));
            gaps.dedup_by_key(|it| it.gap);
            all.append(&mut gaps);
        }
        all
    }
}

/// Narrows the hierarchy's answer to the graph's, for the calls of reachable methods.
///
/// The graph holds only for runs from its roots and only as far as its models do, so a narrowed
/// answer is at best [`Certainty::ClassPath`]: a pass must guard it.
impl CallResolver for CallGraph {
    fn targets(&self, program: &Program, body: &Body, quad: QuadId) -> Targets {
        let offset = body[quad].origin.offset;
        let kind = match body[quad].op {
            Op::Call { kind, method, .. } if kind.is_dispatched() => {
                let is_final =
                    program.resolve_method(method).is_ok_and(|it| program.is_final_method(it));
                (!is_final).then_some(SiteKind::Call(kind, method))
            }
            _ => None,
        };
        let sites = self.sites(body.origin_method(quad));
        let here = sites[sites.partition_point(|it| it.offset < offset)..]
            .iter()
            .take_while(|it| it.offset == offset);
        let sites: Vec<_> = here.filter(|it| Some(it.kind) == kind).collect();
        if sites.is_empty() {
            return HierarchyResolver.targets(program, body, quad);
        }
        let mut methods: Vec<_> = sites.iter().flat_map(|it| it.callees()).copied().collect();
        sort_by_name(program, &mut methods);
        methods.dedup();
        // A virtual call has implicit callees where its receiver is a proxy, or it is reflective.
        let is_whole =
            sites.iter().all(|it| it.gaps().is_empty() && it.implicit_callees().is_empty());
        Targets {
            methods,
            certainty: if is_whole { Certainty::ClassPath } else { Certainty::Partial },
        }
    }
}
