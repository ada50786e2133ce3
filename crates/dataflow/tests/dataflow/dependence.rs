//! Chains, post-dominators and control dependence, each against its definition.

use std::collections::{BTreeMap, BTreeSet};

use quadra_dataflow::{Chains, ControlDependence, ReachingDefinitions};
use quadra_ir::{BlockId, Body, Op};

use crate::bit_vectors::reached_by;
use crate::paths::{quad_at, reads, search};
use crate::random::for_each_body;

#[test]
fn chains_pair_each_use_with_the_definitions_that_reach_it() {
    for_each_body(2000, |_, body| {
        let chains = Chains::new(body);
        let mut expected = BTreeSet::new();
        for &definition in ReachingDefinitions::new(body).definitions() {
            let reached =
                reached_by(body, definition).into_iter().filter_map(|it| quad_at(body, it));
            let uses = BTreeSet::from_iter(reached.filter(|&it| reads(body, it, definition.reg)));
            assert_eq!(chains.uses(definition), Vec::from_iter(uses.iter().copied()));
            expected.extend(uses.into_iter().map(|quad| (quad, definition)));
        }
        let found = body.quads().flat_map(|quad| {
            let definitions = body.regs().flat_map(|reg| chains.definitions(quad, reg));
            Vec::from_iter(definitions.map(|definition| (quad, definition)))
        });
        assert_eq!(BTreeSet::from_iter(found), expected);
    });
}

/// The ways out of a block, where `None` ends the path.
fn ways_out(body: &Body, block: BlockId) -> Vec<Option<BlockId>> {
    let cfg = body.cfg();
    let leaves = |block| {
        body.last_quad(block).is_some_and(|last| {
            matches!(body[last].op, Op::Return { .. } | Op::Throw { .. })
                && body[last].handlers.iter().all(|handler| handler.class.is_some())
        })
    };
    let ahead = |from| search([from], |it| cfg.successors(it).to_vec());
    let is_endless = ahead(block).into_iter().all(|it| !leaves(it) && ahead(it).contains(&block));
    let first = ahead(block).into_iter().min_by_key(|&it| cfg.rank(it)).filter(|_| is_endless);
    let onward = cfg.successors(block).iter().map(|&next| (Some(next) != first).then_some(next));
    onward.chain(leaves(block).then_some(None)).collect()
}

#[test]
fn post_dominators_and_control_dependence() {
    for_each_body(2000, |_, body| {
        let control = ControlDependence::new(body);
        let tree = control.post_dominators();
        let blocks = body.cfg().reverse_postorder();
        let ways = BTreeMap::from_iter(blocks.iter().map(|&it| (it, ways_out(body, it))));
        let always_passes = |from: Option<BlockId>, later| {
            let avoiding =
                |at: Option<_>| at.filter(|&it| it != later).map_or(vec![], |it| ways[&it].clone());
            !search([from], avoiding).contains(&None)
        };
        for &block in blocks {
            for &other in blocks {
                let follows = always_passes(Some(block), other);
                assert_eq!(tree.post_dominates(other, block), follows);
                let is_strict = follows && other != block;
                assert_eq!(always_passes(tree.parent(block), other), is_strict);
                let depends = ways[&block].iter().any(|&it| always_passes(it, other)) && !is_strict;
                assert_eq!(control.controllers(other).contains(&block), depends);
                assert_eq!(control.dependents(block).contains(&other), depends);
            }
        }
    });
}
