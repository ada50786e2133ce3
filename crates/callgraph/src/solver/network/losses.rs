//! Taking types back, and restoring those that have another source.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Carrier, Edge, Network, Node, Watcher};
use crate::solver::types::Types;
use crate::solver::words::{Word, Words, bits_at, contains, normalized};
use crate::solver::{CallId, EdgeId, TypeId};

impl Network {
    /// Removes an edge, and takes back what it was the first to bring.
    pub(in crate::solver) fn disconnect(&mut self, id: EdgeId) {
        self.leave_pool(id);
        self.take_back(id, None);
        let Edge { from, to, outlet, previous_inlet, next_inlet, .. } = self.edges.remove(id);
        match previous_inlet.expand() {
            Some(previous) => self.edges[previous].next_inlet = next_inlet,
            None => self.nodes[to].first_inlet = next_inlet,
        }
        if let Some(next) = next_inlet.expand() {
            self.edges[next].previous_inlet = previous_inlet;
        }
        let outlets = &mut self.nodes[from].outlets;
        if outlet != u32::MAX {
            outlets.swap_remove(outlet as usize);
            if let Some(moved) = outlets.get(outlet as usize) {
                self.edges[moved.edge].outlet = outlet;
            }
        }
        self.effort += 2;
    }

    /// Takes back those of `types`, or of all types, that this edge was the first to bring.
    pub(in crate::solver) fn take_back(&mut self, id: EdgeId, types: Option<&[Word]>) {
        let Edge { to, has_given: true, .. } = self.edges[id] else { return };
        let Node { arrivals, dense, settled, .. } = &mut self.nodes[to];
        let mut taken = Words::new();
        for arrival in arrivals.iter_mut().filter(|it| it.edge == id.into()) {
            let gone = arrival.word().and(types.map_or(!0, |it| bits_at(it, arrival.index)));
            if !gone.is_empty() {
                arrival.bits &= !gone.bits;
                dense.get_mut(gone.index as usize).into_iter().for_each(|it| *it &= !gone.bits);
                taken.push(gone);
            }
        }
        self.effort += arrivals.len() / 64;
        if taken.is_empty() {
            return;
        }
        arrivals.retain(|it| it.bits != 0);
        *settled = arrivals.len() as u32;
        let fresh = self.fresh_losses.entry(to).or_default();
        if fresh.is_empty() {
            self.losers.push_back(to);
        }
        fresh.extend(taken);
    }

    /// Takes one node's lost types from the nodes that had them from it, and gives them with the
    /// watchers that have to hear of them.
    pub(in crate::solver) fn propagate_loss(&mut self) -> Option<(Words, SmallVec<Watcher, 2>)> {
        let node = self.losers.pop_front()?;
        let lost = normalized(self.fresh_losses.remove(&node)?);
        let lost_pool = contains(&lost, Types::POOLED);
        for at in 0..self.nodes[node].outlets.len() {
            let edge = self.nodes[node].outlets[at].edge;
            if lost_pool {
                self.leave_pool(edge);
            }
            self.take_back(edge, Some(&lost));
        }
        self.effort += 1 + self.nodes[node].outlets.len() / 8;
        self.losses.entry(node).or_default().extend_from_slice_copy(&lost);
        Some((lost, self.nodes[node].watchers.clone()))
    }

    /// Brings lost types back along the edges that remain. Gives the calls that may do so too.
    pub(in crate::solver) fn restore(&mut self, types: &Types) -> Vec<(CallId, Word)> {
        let mut receivers = Vec::new();
        self.fresh_losses = FxHashMap::default();
        for (node, lost) in std::mem::take(&mut self.losses) {
            let mut lost = normalized(lost);
            let mut inlet = self.nodes[node].first_inlet;
            while let Some(edge) = inlet.expand().filter(|_| !lost.is_empty()) {
                let Edge { from, carrier, next_inlet, .. } = self.edges[edge];
                lost.retain_mut(|word| {
                    let held = word.and(self.nodes[from].bits(word.index));
                    match carrier {
                        _ if held.is_empty() => {}
                        Carrier::Call(call) => receivers.push((call, held)),
                        Carrier::Filter(filter) => {
                            let passed = types.pass(filter, held);
                            self.offer(edge, node, passed);
                            word.bits &= !passed.bits;
                        }
                    }
                    !word.is_empty()
                });
                inlet = next_inlet;
            }
        }
        receivers
    }

    /// Whether a node other than the type's own constant holds it.
    pub(in crate::solver) fn is_held(&self, ty: TypeId) -> bool {
        let word = Word::of(ty);
        let mut nodes = self.nodes.values();
        nodes.any(|it| !it.is_constant && it.bits(word.index) & word.bits != 0)
    }
}
