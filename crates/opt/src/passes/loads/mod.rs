//! Redundant load elimination.
//!
//! [`run`] replaces a load where every path to it has loaded or stored the same cell, or allocated
//! its object, with nothing since that may write it. It adds no load, and may add phi quads.
//!
//! [`hoist`] replaces a load whose value only some paths have, by loading it on the others, where
//! those are likely to run less often. So an invariant load leaves its loop. A new load goes only
//! where its checks are proved again; no check moves.
//!
//! [`split`] gives the paths that have the value their own copy of the blocks from their join to the
//! load, and replaces the load there. Nothing moves, so no path gains a load.
//!
//! No value is kept across a monitor, a volatile access, a class initializer or unknown code, unless
//! it is that of a field which only construction writes.

mod events;
mod interference;
mod placement;
mod rewrite;
mod safety;
mod search;
mod splitting;

use quadra_ir::{Body, EntityRef};

use self::events::Events;
use self::placement::Placer;
use self::rewrite::Rewrite;
use self::search::{Goal, Search};
use self::splitting::Split;
use super::growth::Budget;
use crate::Context;
use crate::edit::{Duplicate, Edits};

/// Hoisting a reference lets the loads through it follow in the next round.
const MOST_ROUNDS: usize = 3;
/// Loads that share blocks are split in turn.
const MOST_SPLITTING_ROUNDS: usize = 8;

pub(crate) fn run(body: &mut Body, cx: &Context) -> bool {
    let Some(events) = Events::new(body, cx, false) else { return false };
    let (mut search, mut rewrite) = (Search::new(&events), Rewrite::default());
    for load in events.candidates() {
        let mut find = |goal| search.run(load, goal, &rewrite.edits).map(|it| it.all_sources());
        // Most loads fail here, before any callee is read.
        let Some(hoped) = find(Goal::Hoped) else { continue };
        let sources = hoped.has_later_load.then(|| find(Goal::FromEarlier)).flatten();
        if let Some(sources) = sources.or_else(|| find(Goal::Everywhere)) {
            rewrite.replace(&events, load, sources);
        }
    }
    drop(search);
    drop(events);
    rewrite.apply(body)
}

pub(crate) fn hoist(body: &mut Body, cx: &Context) -> bool {
    let mut changed = false;
    for _ in 0..MOST_ROUNDS {
        let Some(rewrite) = plan_hoists(body, cx) else { break };
        let may_free_more = rewrite.replaces_an_address(body);
        changed |= rewrite.apply(body);
        if !may_free_more {
            break;
        }
    }
    changed
}

pub(crate) fn split(body: &mut Body, cx: &Context) -> bool {
    let (mut budget, mut changed) = (Budget::of(body), false);
    for _ in 0..MOST_SPLITTING_ROUNDS {
        let splits = plan_splits(body, cx, &mut budget);
        if splits.is_empty() {
            break;
        }
        splits.iter().for_each(|split| split.apply(body));
        Duplicate::settle(body);
        run(body, cx);
        changed = true;
    }
    changed
}

/// No two of them touch one block.
fn plan_splits(body: &Body, cx: &Context, budget: &mut Budget) -> Vec<Split> {
    let Some(events) = Events::new(body, cx, false) else { return Vec::new() };
    let (mut search, mut splits) = (Search::new(&events), Vec::new());
    let mut is_taken = vec![false; body.block_bound()];
    for load in events.candidates() {
        if let Some(region) = search.run(load, Goal::Somewhere, &Edits::default())
            && let Some(split) = Split::of(body, region)
            && split.blocks().all(|block| !is_taken[block.index()])
            && budget.spend(split.size(body))
        {
            split.blocks().for_each(|block| is_taken[block.index()] = true);
            splits.push(split);
        }
    }
    splits
}

fn plan_hoists(body: &Body, cx: &Context) -> Option<Rewrite> {
    let events = Events::new(body, cx, true)?;
    let (mut search, mut rewrite) = (Search::new(&events), Rewrite::default());
    let placer = Placer::new(&events);
    for load in events.candidates() {
        let region = search.run(load, Goal::Somewhere, &rewrite.edits);
        if let Some(sources) = region.and_then(|region| placer.place(load, region)) {
            rewrite.replace(&events, load, sources);
        }
    }
    Some(rewrite)
}
