//! Where to load a cell afresh, so that a partly redundant load becomes wholly so.

use std::cell::OnceCell;

use quadra_ir::BlockId;

use super::events::{Events, Load};
use super::safety::Safety;
use super::search::{Outcome, Region, Reload, Sources};
use crate::analysis::Frequencies;

/// The new loads must be expected to run less often than this share of the old one's runs.
const MOST_COST: f32 = 0.7;
/// How often to retreat from an edge where a load would not be safe.
const MOST_ATTEMPTS: usize = 4;

pub(super) struct Placer<'a> {
    events: &'a Events<'a>,
    safety: OnceCell<Safety<'a>>,
    frequencies: OnceCell<Frequencies>,
}

impl<'a> Placer<'a> {
    pub(super) fn new(events: &'a Events<'a>) -> Self {
        Self { events, safety: OnceCell::new(), frequencies: OnceCell::new() }
    }

    /// Reloads on the edges where paths without the value join those with it, if that pays.
    pub(super) fn place(&self, load: Load, region: &Region) -> Option<Sources> {
        if load.event.has_hidden_effects {
            return None;
        }
        let mut barred = Vec::new();
        for _ in 0..MOST_ATTEMPTS {
            let sources = frontier(region, &barred)?;
            let safety = self.safety.get_or_init(|| Safety::new(self.events));
            let unsafe_edges = sources.reloads.iter().filter(|&&it| !safety.allows(load, it));
            let before = barred.len();
            barred.extend(unsafe_edges.map(|it| it.to));
            if barred.len() == before {
                return self.pays(load, &sources).then_some(sources);
            }
        }
        None
    }

    fn pays(&self, load: Load, sources: &Sources) -> bool {
        let body = self.events.body;
        let frequencies = self.frequencies.get_or_init(|| Frequencies::new(body));
        let cost = |&Reload { from, to, .. }: &Reload| {
            // A block of its own is likely to need a jump as well, unless it leads into a loop.
            let is_header =
                body.loops().innermost(to).is_some_and(|it| body.loops()[it].header == to);
            let quads = if body.cfg().successors(from).len() > 1 && !is_header { 2.0 } else { 1.0 };
            quads * frequencies.of_edge(from, to)
        };
        sources.reloads.iter().map(cost).sum::<f32>() < MOST_COST * frequencies.of(load.event.block)
    }
}

/// The sources and reloads that cover every path, if some path has a source. No value is carried
/// into a `barred` block.
fn frontier(region: &Region, barred: &[BlockId]) -> Option<Sources> {
    let nodes = &region.nodes;
    let has_value = region.reaching(|it| matches!(it, Outcome::Found(_)), barred);
    let mut sources = Sources { is_renamed: region.is_renamed(), ..Sources::default() };
    let mut is_seen = vec![false; nodes.len()];
    let mut pending = has_value[0].then(|| vec![0])?;
    while let Some(index) = pending.pop() {
        match &nodes[index].outcome {
            _ if std::mem::replace(&mut is_seen[index], true) => {}
            Outcome::Found(source) => sources.known.push(*source),
            Outcome::Open(_) => {
                for &from in region.before(index) {
                    let (node, to) = (&nodes[from], nodes[index].block);
                    match has_value[from] {
                        true => pending.push(from),
                        false => sources.reloads.push(Reload {
                            from: node.block,
                            to,
                            location: node.location,
                        }),
                    }
                }
            }
            Outcome::Lost => unreachable!("a lost node has no value"),
        }
    }
    Some(sources)
}
