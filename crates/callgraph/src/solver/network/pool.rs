//! The pool: one large set that a single type stands for, until a filter stops that type.

use super::{Carrier, Edge, Network};
use crate::solver::types::Types;
use crate::solver::words::Word;
use crate::solver::{EdgeId, FilterId, NodeId};

impl Network {
    /// The node that [`Types::POOLED`] stands for.
    pub(in crate::solver) fn pool(&mut self) -> NodeId {
        let pool = self.pool.unwrap_or_else(|| self.add_node_with(Types::NULL, false));
        *self.pool.insert(pool)
    }

    /// What `filter` passes of the pool.
    pub(in crate::solver) fn pool_part(&mut self, filter: FilterId, types: &Types) -> NodeId {
        self.pool_parts.get(&filter).copied().unwrap_or_else(|| {
            let (pool, part) = (self.pool(), self.add_node());
            self.pool_parts.insert(filter, part);
            self.connect(pool, part, Carrier::Filter(filter), types);
            part
        })
    }

    /// The source of this edge holds the pool, which a filter cannot pass whole.
    pub(super) fn take_pool_apart(&mut self, id: EdgeId, filter: FilterId, types: &Types) {
        let (Edge { from, to, from_pool, .. }, pool) = (self.edges[id], self.pool());
        let passes_whole = !types.pass(filter, Word::of(Types::POOLED)).is_empty();
        if passes_whole || from_pool.is_some() || from == pool {
            return;
        }
        let part = self.pool_part(filter, types);
        self.edges[id].from_pool =
            self.connect(part, to, Carrier::Filter(Types::ANY), types).into();
    }

    pub(super) fn leave_pool(&mut self, id: EdgeId) {
        if let Some(edge) = self.edges[id].from_pool.take() {
            self.disconnect(edge);
        }
    }
}
