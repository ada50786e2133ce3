//! What an edit changed in the graph.

use quadra_ir::MethodId;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::graph::edges_of;
use crate::solver::{Revision, TemplateKey};
use crate::{CallSite, Edge, Template};

/// What a graph gained and lost. The lists are in no particular order.
#[derive(Clone, Debug, Default)]
#[expect(missing_docs)]
pub struct Difference {
    pub methods_gained: Vec<MethodId>,
    pub methods_lost: Vec<MethodId>,
    pub templates_gained: Vec<Template>,
    pub templates_lost: Vec<Template>,
    pub edges_gained: Vec<Edge>,
    pub edges_lost: Vec<Edge>,
    /// How many reachable methods had to be analysed again for their own code or its links. One
    /// whose lines, offsets or arithmetic alone changed is not among them.
    pub methods_reanalysed: usize,
    /// Whether the edit reached so far that the solver started over, on the summaries that it had.
    pub solved_afresh: bool,
}

impl Difference {
    /// Whether nothing was gained or lost.
    pub fn is_empty(&self) -> bool {
        self.templates_gained.is_empty()
            && self.templates_lost.is_empty()
            && self.edges_gained.is_empty()
            && self.edges_lost.is_empty()
    }

    /// Leaves out the edges that only moved: each pair of a lost and a gained one with the same
    /// caller and callee.
    pub fn without_moved_edges(mut self) -> Self {
        let mut balance: FxHashMap<_, isize> = FxHashMap::default();
        for (edges, sign) in [(&self.edges_gained, 1), (&self.edges_lost, -1)] {
            edges.iter().for_each(|it| *balance.entry((it.caller, it.callee)).or_default() += sign);
        }
        for (edges, sign) in [(&mut self.edges_gained, 1), (&mut self.edges_lost, -1)] {
            edges.retain(|edge| {
                let surplus = balance.entry((edge.caller, edge.callee)).or_default();
                let stays = surplus.signum() == sign;
                *surplus -= sign * isize::from(stays);
                stays
            });
        }
        self
    }

    pub(super) fn of_templates(revision: &Revision) -> Self {
        let only = |these: &[TemplateKey], others: &[TemplateKey]| {
            let others: FxHashSet<_> = others.iter().collect();
            these.iter().filter(|it| !others.contains(it)).cloned().map(Template).collect()
        };
        Self {
            templates_gained: only(&revision.gained, &revision.lost),
            templates_lost: only(&revision.lost, &revision.gained),
            methods_reanalysed: revision.reanalysed,
            ..Self::default()
        }
    }

    /// Adds the change in one method's sites, which it has only while it is reachable.
    pub(super) fn compare(
        &mut self,
        method: MethodId,
        old: Option<&Vec<CallSite>>,
        new: Option<&Vec<CallSite>>,
    ) {
        match (old, new) {
            _ if old == new => return,
            (None, _) => self.methods_gained.push(method),
            (_, None) => self.methods_lost.push(method),
            _ => {}
        }
        let [mut old, new] =
            [old, new].map(|it| edges_of(method, it.map_or(&[], Vec::as_slice)).peekable());
        for edge in new {
            self.edges_lost.extend(std::iter::from_fn(|| old.next_if(|it| *it < edge)));
            if old.next_if_eq(&edge).is_none() {
                self.edges_gained.push(edge);
            }
        }
        self.edges_lost.extend(old);
    }
}
