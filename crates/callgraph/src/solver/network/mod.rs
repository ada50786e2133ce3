//! Sets of types joined by edges, where each type in a set knows the edge that first brought it.

mod losses;
mod node;
mod pool;

use std::collections::VecDeque;

use cranelift_entity::packed_option::PackedOption;
use rustc_hash::FxHashMap;

use self::node::{Arrival, Node, Outlet};
use super::arena::Arena;
use super::types::Types;
use super::words::{Word, Words, contains, normalize, normalized};
use super::{AccessId, CallId, EdgeId, FilterId, NodeId, TypeId};

/// A set with more arrivals than this is propagated last.
const LARGE: u32 = 32;

/// A rule that hears of a set's changes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::solver) enum Watcher {
    Access(AccessId),
    Receiver(CallId),
    Argument(CallId, u8),
}

/// What decides which types an edge carries.
#[derive(Clone, Copy)]
pub(super) enum Carrier {
    Filter(FilterId),
    /// The call sends each receiver to the method that it selects.
    Call(CallId),
}

#[derive(Clone, Copy)]
struct Edge {
    from: NodeId,
    to: NodeId,
    carrier: Carrier,
    /// Its position among the outlets of `from`, if it is one.
    outlet: u32,
    previous_inlet: PackedOption<EdgeId>,
    next_inlet: PackedOption<EdgeId>,
    /// Whether some arrival may name it.
    has_given: bool,
    /// The edge that brings what the filter passes of the pool, while `from` holds that.
    from_pool: PackedOption<EdgeId>,
}

#[derive(Default)]
pub(super) struct Network {
    nodes: Arena<NodeId, Node>,
    edges: Arena<EdgeId, Edge>,
    pool: Option<NodeId>,
    /// What each filter passes of the pool.
    pool_parts: FxHashMap<FilterId, NodeId>,
    /// The nodes with arrivals to pass on.
    changed: Vec<NodeId>,
    postponed: Vec<NodeId>,
    scratch: Vec<u32>,
    /// The types taken from each node whose consequences are not yet taken, and those nodes in turn.
    fresh_losses: FxHashMap<NodeId, Words>,
    losers: VecDeque<NodeId>,
    /// Every type taken so far in this update.
    losses: FxHashMap<NodeId, Words>,
    /// Counts the work of taking back, in about the units of [`Self::size`].
    pub(super) effort: usize,
}

impl Network {
    pub(super) fn add_node(&mut self) -> NodeId {
        self.nodes.insert(Node::default())
    }

    /// A node that holds `ty` whatever else happens.
    pub(super) fn add_node_with(&mut self, ty: TypeId, is_constant: bool) -> NodeId {
        let mut node = Node { settled: 1, is_constant, ..Node::default() };
        node.arrive(Word::of(ty), None);
        self.nodes.insert(node)
    }

    /// Frees a node that has no edges left, unless it is a constant or a global.
    pub(super) fn release(&mut self, node: NodeId) {
        if self.nodes[node].arrivals.is_empty() {
            let freed = self.nodes.remove(node);
            debug_assert!(
                freed.outlets.is_empty()
                    && freed.first_inlet.is_none()
                    && freed.watchers.is_empty()
            );
        }
    }

    pub(super) fn size(&self) -> usize {
        self.nodes.len() + self.edges.len()
    }

    pub(super) fn constant(&self, node: NodeId) -> Option<TypeId> {
        let node = &self.nodes[node];
        node.is_constant.then(|| node.arrivals[0].word().types().next())?
    }

    /// The types of a node that `filter` passes and the pool, and perhaps others.
    pub(super) fn candidates(&self, id: NodeId, filter: FilterId, types: &Types) -> Words {
        let node = &self.nodes[id];
        if node.dense.is_empty() {
            return self.contents(id);
        }
        // Most filters span a few words, and some sets have a thousand.
        let words = types.span(filter, node.dense.len()).map(|index| {
            let word = Word { index, bits: node.dense[index as usize] };
            Types::or_pooled(types.pass(filter, word), word)
        });
        words.filter(|it| !it.is_empty()).collect()
    }

    pub(super) fn contents(&self, node: NodeId) -> Words {
        let node = &self.nodes[node];
        if node.dense.is_empty() {
            return normalized(node.arrivals.iter().map(Arrival::word).collect());
        }
        let words = (0..).zip(&node.dense).map(|(index, &bits)| Word { index, bits });
        words.filter(|it| !it.is_empty()).collect()
    }

    pub(super) fn watch(&mut self, id: NodeId, watcher: Watcher) {
        let node = &mut self.nodes[id];
        if !node.is_constant {
            node.watchers.push(watcher);
        }
    }

    /// The types that a new watcher will not hear of.
    pub(super) fn settled(&self, id: NodeId) -> Words {
        let node = &self.nodes[id];
        if node.settled as usize == node.arrivals.len() {
            return self.contents(id);
        }
        normalized(node.arrivals[..node.settled as usize].iter().map(Arrival::word).collect())
    }

    pub(super) fn unwatch(&mut self, node: NodeId, watcher: Watcher) {
        let watchers = &mut self.nodes[node].watchers;
        if let Some(at) = watchers.iter().rposition(|&it| it == watcher) {
            watchers.swap_remove(at);
        }
    }

    /// An edge with a filter carries types by itself, from now on.
    pub(super) fn connect(
        &mut self,
        from: NodeId,
        to: NodeId,
        carrier: Carrier,
        types: &Types,
    ) -> EdgeId {
        let next_inlet = self.nodes[to].first_inlet;
        let (previous_inlet, outlet) = (None.into(), u32::MAX);
        let (has_given, from_pool) = (false, None.into());
        let edge =
            Edge { from, to, carrier, outlet, previous_inlet, next_inlet, has_given, from_pool };
        let edge = self.edges.insert(edge);
        self.nodes[to].first_inlet = edge.into();
        if let Some(next) = next_inlet.expand() {
            self.edges[next].previous_inlet = edge.into();
        }
        let Carrier::Filter(filter) = carrier else { return edge };
        let source = &mut self.nodes[from];
        if !source.is_constant {
            self.edges[edge].outlet = source.outlets.len() as u32;
            source.outlets.push(Outlet { to, filter, edge });
        }
        let offered = self.candidates(from, filter, types);
        self.offer_all(edge, to, |node| {
            offered.iter().for_each(|&word| node.take(types.pass(filter, word), edge));
        });
        if filter != Types::ANY && contains(&offered, Types::POOLED) {
            self.take_pool_apart(edge, filter, types);
        }
        edge
    }

    /// Sends types along an edge that a call carries.
    #[inline]
    pub(super) fn send(&mut self, edge: EdgeId, word: Word) {
        self.offer(edge, self.edges[edge].to, word);
    }

    #[inline]
    fn offer(&mut self, edge: EdgeId, to: NodeId, word: Word) {
        self.offer_all(edge, to, |node| node.take(word, edge));
    }

    #[inline]
    fn offer_all(&mut self, edge: EdgeId, to: NodeId, offer: impl FnOnce(&mut Node)) {
        let node = &mut self.nodes[to];
        let before = node.arrivals.len();
        offer(node);
        if node.arrivals.len() > before {
            if node.settled as usize == before {
                self.changed.push(to);
            }
            self.edges[edge].has_given = true;
        }
    }

    /// The nodes to propagate next. A large set waits until all else `is_settled`, and so passes
    /// on a few large increments in place of many small ones.
    pub(super) fn take_changed(&mut self, is_settled: bool) -> Vec<NodeId> {
        let mut changed = std::mem::take(&mut self.changed);
        let is_large = |it: &mut NodeId| self.nodes[*it].settled > LARGE;
        self.postponed.extend(changed.extract_if(.., is_large));
        if changed.is_empty() && is_settled { std::mem::take(&mut self.postponed) } else { changed }
    }

    /// Passes on a node's new types, and gives them with the watchers that have to hear of them.
    pub(super) fn propagate(
        &mut self,
        id: NodeId,
        types: &Types,
        news: &mut Vec<Word>,
        watchers: &mut Vec<Watcher>,
    ) {
        let node = &mut self.nodes[id];
        news.clear();
        news.extend(node.arrivals[node.settled as usize..].iter().map(Arrival::word));
        let length = normalize(news);
        news.truncate(length);
        node.settle(&mut self.scratch);
        watchers.clear();
        watchers.extend_from_slice(&node.watchers);
        let outlets = std::mem::take(&mut node.outlets);
        for &Outlet { to, filter, edge } in &outlets {
            self.offer_all(edge, to, |node| {
                types.for_each_passed(filter, news, |word| node.take(word, edge));
            });
        }
        self.nodes[id].outlets = outlets;
        if contains(news, Types::POOLED) {
            for Outlet { filter, edge, .. } in self.nodes[id].outlets.clone() {
                self.take_pool_apart(edge, filter, types);
            }
        }
    }
}
