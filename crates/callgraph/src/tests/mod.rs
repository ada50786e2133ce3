//! The solver on generated programs: against a naive one, against fresh builds, and against itself
//! under coarser algorithms.

mod generator;
mod naive;

use std::collections::BTreeSet;

use quadra_ir::Program;

use self::generator::Generator;
use crate::solver::TemplateKey;
use crate::{Algorithm, CallGraph, Edge, Options, Template};

fn build(generator: &Generator, algorithm: Algorithm) -> CallGraph {
    CallGraph::build(&generator.program, Options { algorithm, ..Options::new(generator.roots()) })
}

fn edges(graph: &CallGraph) -> BTreeSet<Edge> {
    graph.edges().collect()
}

fn keys(graph: &CallGraph) -> rustc_hash::FxHashSet<TemplateKey> {
    graph.solver.templates().filter_map(|it| graph.solver.key(it)).collect()
}

#[test]
fn a_naive_solver_with_a_shuffled_worklist_gives_the_same_graph() {
    let mut templates = 0;
    for seed in 0..90 {
        let generator = Generator::new(seed);
        let graph = build(&generator, Algorithm::ALL[2 - (seed as usize % 5).saturating_sub(2)]);
        let naive = naive::solve(&generator.program, &graph, seed);
        assert_eq!(naive, naive::read(&generator.program, &graph), "seed {seed}");
        templates += naive.len();
    }
    assert!(templates > 2000, "only {templates} templates");
}

#[test]
fn each_algorithm_refines_the_last() {
    let mut sharper = [0; 2];
    for seed in 0..250 {
        let generator = Generator::new(seed);
        let graphs = Algorithm::ALL.map(|it| edges(&build(&generator, it)));
        for (pair, count) in graphs.windows(2).zip(&mut sharper) {
            assert!(pair[1].is_subset(&pair[0]), "seed {seed}");
            *count += usize::from(pair[1] != pair[0]);
        }
    }
    assert!(sharper.iter().all(|&it| it > 5), "{sharper:?}");
}

#[test]
fn after_any_edits_the_graph_equals_a_fresh_build() {
    let (mut incremental, mut with_losses) = (0, 0);
    for seed in 0..120 {
        let mut generator = Generator::new(seed);
        let algorithm = Algorithm::ALL[2 - (seed as usize % 6).saturating_sub(3)];
        let mut graph = build(&generator, algorithm);
        for step in 0..30 {
            let (edit, old_edges, old_keys) = (generator.edit(), edges(&graph), keys(&graph));
            let context = format!("seed {seed}, step {step}, {:.60}", format!("{edit:?}"));
            let difference = graph.apply(&mut generator.program, edit).unwrap_or_default();
            let program = &generator.program;
            let fresh = CallGraph::build(program, graph.options().clone());
            assert_eq!(graph.digests(program), fresh.digests(program), "{context}");
            assert_eq!(graph.sites, fresh.sites, "{context}");

            let (new_edges, new_keys) = (edges(&fresh), keys(&fresh));
            assert_eq!(
                BTreeSet::from_iter(difference.edges_gained),
                &new_edges - &old_edges,
                "{context}"
            );
            assert_eq!(
                BTreeSet::from_iter(difference.edges_lost),
                &old_edges - &new_edges,
                "{context}"
            );
            let only = |these: &_, those: &_| {
                shown(
                    program,
                    rustc_hash::FxHashSet::difference(these, those).cloned().map(Template),
                )
            };
            assert_eq!(
                shown(program, difference.templates_gained),
                only(&new_keys, &old_keys),
                "{context}"
            );
            assert_eq!(
                shown(program, difference.templates_lost),
                only(&old_keys, &new_keys),
                "{context}"
            );
            incremental += usize::from(!difference.solved_afresh);
            with_losses +=
                usize::from(!difference.solved_afresh && !difference.methods_lost.is_empty());
        }
    }
    assert!(incremental > 3000 && with_losses > 200, "{incremental} and {with_losses}");
}

fn shown(program: &Program, templates: impl IntoIterator<Item = Template>) -> Vec<String> {
    let mut names: Vec<_> = templates.into_iter().map(|it| it.show(program)).collect();
    names.sort();
    names
}
