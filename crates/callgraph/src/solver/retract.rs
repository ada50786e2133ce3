//! Updates: take back what has lost its reason, then solve again.

use std::sync::Arc;

use cranelift_entity::packed_option::PackedOption;
use fixedbitset::FixedBitSet;
use rustc_hash::FxHashSet;

use super::calls::{Link, Target};
use super::network::Watcher;
use super::templates::Handle;
use super::words::{Word, contains};
use super::{CallId, Context, Journal, RoutineId, Solver, TemplateId, TemplateKey, TypeId};
use crate::summary::{Matching, Routine, Selector, Split, Summary};
use crate::ty::{Party, Ty};
use crate::world::World;

/// Past this share of the network, solving afresh is quicker than taking back and deriving again.
const MAX_SHARE: usize = 4;
/// Below this effort an update is quick whatever its share.
const SMALL_EFFORT: usize = 50_000;

/// What an update has changed.
#[derive(Default)]
pub(crate) struct Revision {
    /// The routines whose edges may differ, with the methods that reach them through models.
    pub(crate) touched: FxHashSet<Routine>,
    /// A template that was made anew is in both lists.
    pub(crate) gained: Vec<TemplateKey>,
    pub(crate) lost: Vec<TemplateKey>,
    /// The methods whose summaries differ in more than lines and offsets.
    pub(crate) reanalysed: usize,
}

impl Solver {
    /// Follows an edit that gave these routines new summaries. If it changed `declarations`, also
    /// checks dispatch and the hierarchy.
    ///
    /// It gives up where a fresh solver would be quicker, or a class in use has other supertypes.
    /// This solver is then good only for [`Self::key`] and [`Self::summaries`].
    pub(crate) fn update(
        &mut self,
        cx: Context,
        summaries: &[(Routine, Arc<Summary>)],
        declarations: bool,
    ) -> Option<Revision> {
        let mut revision = Revision::default();
        self.journal = Some(Journal::default());
        self.network.effort = 0;
        let limit = SMALL_EFFORT.max(self.network.size() / MAX_SHARE);
        for (routine, summary) in summaries {
            let id = self.routines.id(*routine);
            revision.reanalysed +=
                usize::from(self.revise(cx, id, summary.clone()) && routine.method().is_some());
        }
        if self.network.effort >= limit {
            return None;
        }
        let moved = if declarations { self.check_declarations(cx.world) } else { Vec::new() };
        self.retract(limit)?;
        for ty in moved {
            if self.network.is_held(ty) || self.is_constant_in_use(ty) {
                return None;
            }
            self.types.restate(cx.world, ty, self.types.ty(ty).standing(cx.world));
        }
        self.rederive(cx);
        self.sweep(&mut revision);
        Some(revision)
    }

    /// Drops the summaries of unreachable routines that an edit has made stale.
    pub(crate) fn forget_summary(&mut self, routine: Routine) {
        let id = self.routines.id(routine);
        debug_assert!(self.routines.all[id].templates.is_empty());
        self.routines.all[id].summary = None;
    }

    fn journal(&mut self) -> &mut Journal {
        self.journal.as_mut().expect("an update is under way")
    }

    /// Keeps the steps that the new summary shares with the old. Says whether any differ.
    fn revise(&mut self, cx: Context, routine: RoutineId, new: Arc<Summary>) -> bool {
        let old = self.routines.all[routine].summary.clone().unwrap_or_default();
        let matching = Matching::new(&old, &new);
        for id in self.routines.all[routine].templates.clone() {
            self.journal().touched.insert(id);
            if old.shape != new.shape {
                self.discard(id);
                continue;
            }
            let template = &mut self.templates[id];
            let (mut nodes, mut handles) =
                (std::mem::take(&mut template.nodes), std::mem::take(&mut template.handles));
            template.nodes = matching
                .values
                .iter()
                .map(|it| it.and_then(|old| nodes[old].take()).into())
                .collect();
            let mut take = |old: usize| std::mem::replace(&mut handles[old], Handle::Absent);
            template.handles =
                matching.steps.iter().map(|it| it.map_or(Handle::Absent, &mut take)).collect();
            handles.into_iter().for_each(|it| self.remove_step(it));
            self.journal().spare_nodes.extend(nodes.into_iter().filter_map(PackedOption::expand));
            self.unfinished.push_back(id);
        }
        let differs = old.shape != new.shape || !matching.is_total(&old);
        self.set_summary(cx, routine, new);
        differs
    }

    /// Makes the template's callers link to another one.
    fn discard(&mut self, id: TemplateId) {
        while let Some(&call) = self.templates[id].callers.last() {
            self.remove_links(call, |_, link| link.callee == id);
            self.journal().doubted_calls.push(call);
        }
        self.unlist(id);
    }

    fn unlist(&mut self, id: TemplateId) {
        let template = &self.templates[id];
        let state = &mut self.routines.all[template.routine];
        let Some(at) = state.templates.iter().position(|&it| it == id) else { return };
        state.templates.swap_remove(at);
        match template.tuple.is_empty() {
            true => state.wide = None,
            false => _ = self.by_tuple.remove(&(template.routine, template.tuple.clone())),
        }
    }

    /// Unlinks the calls whose dispatch has changed. Gives the types that have other supertypes.
    fn check_declarations(&mut self, world: World) -> Vec<TypeId> {
        let is_jdk = |ty: Ty| {
            let class = ty.class(world);
            matches!(ty, Ty::Object(_))
                && class.is_some_and(|it| !world.is_array(it) && world.party(it) == Party::Jdk)
        };
        let suspects: Vec<_> = self.types.all().filter(|it| !is_jdk(it.1)).map(|it| it.0).collect();
        let is_suspect: FixedBitSet = suspects.iter().map(|it| it.0 as usize).collect();
        let may_differ = |selector: Selector, ty: TypeId| {
            is_suspect[ty.0 as usize] || !selector.is_of_jdk(world)
        };
        let changed =
            self.dispatcher.forget_changed((world, &self.types, &self.routines), may_differ);
        let calls: Vec<_> = self.calls.ids().filter(|_| !changed.is_empty()).collect();
        for call in calls {
            if let Target::Selected(selector) = self.calls[call].target
                && let Some(types) = changed.get(&selector)
            {
                types.iter().for_each(|&ty| self.lose_receivers(call, &[Word::of(ty)]));
                self.journal().doubted_calls.push(call);
            }
        }
        let mut moved: Vec<_> = suspects
            .into_iter()
            .filter(|&it| *self.types.standing(it) != self.types.ty(it).standing(world))
            .collect();
        moved.extend(self.types.rejudge(world));
        moved.sort_unstable();
        moved.dedup();
        moved
    }

    fn is_constant_in_use(&mut self, ty: TypeId) -> bool {
        let constant = self.types.info(ty).constant;
        let mut live = self.templates.values().filter(|it| it.is_live);
        constant.is_some() && live.any(|it| it.nodes.contains(&constant.into()))
    }

    fn retract(&mut self, limit: usize) -> Option<()> {
        while self.network.effort < limit {
            if let Some(id) = self.journal().doomed.pop() {
                for step in 0..self.templates[id].handles.len() {
                    let handle =
                        std::mem::replace(&mut self.templates[id].handles[step], Handle::Absent);
                    self.remove_step(handle);
                }
                continue;
            }
            let Some((lost, watchers)) = self.network.propagate_loss() else { return Some(()) };
            for watcher in watchers {
                match watcher {
                    Watcher::Access(rule) => self.accesses[rule].edges.retain(|&(ty, edge)| {
                        let stays = !contains(&lost, ty);
                        if !stays {
                            self.network.disconnect(edge);
                        }
                        stays
                    }),
                    Watcher::Receiver(call) => self.lose_receivers(call, &lost),
                    Watcher::Argument(call, position) => {
                        self.lose_arguments(call, position.into(), &lost)
                    }
                }
            }
        }
        None
    }

    fn remove_step(&mut self, handle: Handle) {
        match handle {
            Handle::Absent => {}
            Handle::Edge(edge) => self.network.disconnect(edge),
            Handle::Access(id) => {
                let rule = self.accesses.remove(id);
                self.network.unwatch(rule.base, Watcher::Access(id));
                rule.edges.into_iter().for_each(|(_, edge)| self.network.disconnect(edge));
            }
            Handle::Call(id) => {
                self.remove_links(id, |_, _| true);
                let rule = self.calls.remove(id);
                if let (Target::Selected(_), Some(&receiver)) = (rule.target, rule.args.first()) {
                    self.network.unwatch(receiver, Watcher::Receiver(id));
                }
                for (position, &arg) in (0..Split::MAX_PARAMS as u8).zip(&rule.args) {
                    if rule.watched & 1 << position != 0 {
                        self.network.unwatch(arg, Watcher::Argument(id, position));
                    }
                }
            }
        }
    }

    fn lose_receivers(&mut self, call: CallId, lost: &[Word]) {
        if self
            .remove_links(call, |_, link| link.reason.expand().is_some_and(|it| contains(lost, it)))
        {
            self.journal().doubted_calls.push(call);
        }
        let edges = self.calls[call].links.iter().flat_map(|link| link.receiver_edges);
        edges
            .filter_map(|it| it.expand())
            .for_each(|edge| self.network.take_back(edge, Some(lost)));
        self.network.effort += self.calls[call].links.len() / 8;
    }

    fn lose_arguments(&mut self, call: CallId, position: usize, lost: &[Word]) {
        let lost_wide = lost.iter().any(|&word| !self.types.split(word).1.is_empty());
        let depends = |solver: &Self, link: &Link| {
            let template = &solver.templates[link.callee];
            match template.tuple.get(position) {
                Some(&Some(exact)) => contains(lost, exact),
                _ => {
                    lost_wide
                        && solver.param(template.routine, position).is_some_and(|it| it.split.sets)
                }
            }
        };
        if self.remove_links(call, depends) {
            self.journal().doubted_calls.push(call);
        }
    }

    /// Says whether there were any to remove.
    fn remove_links(&mut self, call: CallId, goes: impl Fn(&Self, &Link) -> bool) -> bool {
        if !self.calls[call].links.iter().any(|link| goes(self, link)) {
            return false;
        }
        let owner = self.calls[call].owner;
        self.journal().touched.insert(owner);
        for link in std::mem::take(&mut self.calls[call].links) {
            if goes(self, &link) {
                self.remove_link(call, link);
            } else {
                self.calls[call].links.push(link);
            }
        }
        true
    }

    fn remove_link(&mut self, call: CallId, link: Link) {
        let receiver_edges = link.receiver_edges.into_iter().filter_map(|it| it.expand());
        receiver_edges.chain(link.edges).for_each(|edge| self.network.disconnect(edge));
        self.network.effort += 1;
        let callee = &mut self.templates[link.callee];
        callee.callers.swap_remove(link.position as usize);
        if let Some(&moved) = callee.callers.get(link.position as usize) {
            let links = &mut self.calls[moved].links;
            let at = links.binary_search_by_key(&link.callee, |it| it.callee);
            links[at.expect("a caller has a link")].position = link.position;
        }
        if callee.is_live && callee.reason == Some(call) {
            callee.is_live = false;
            self.journal().doomed.push(link.callee);
            self.journal().doubted.push(link.callee);
        }
    }

    /// All that is left has a reason, so whatever follows from it is in the least fixed point.
    fn rederive(&mut self, cx: Context) {
        for id in self.journal().doubted.clone() {
            if let Some(&caller) = self.templates[id].callers.first() {
                self.enliven(id, Some(caller));
            }
        }
        let mut calls = std::mem::take(&mut self.journal().doubted_calls);
        calls.retain(|&it| self.calls.contains(it));
        calls.sort_unstable();
        calls.dedup();
        for (call, receivers) in self.network.restore(&self.types) {
            self.extend_call(cx, call, Some(&[receivers]), None);
        }
        calls.into_iter().for_each(|call| self.extend_call(cx, call, None, None));
        self.solve(cx);
    }

    /// Frees what stayed dead, and reads the journal.
    fn sweep(&mut self, revision: &mut Revision) {
        let Journal { mut touched, born, doubted, mut spare_nodes, .. } =
            self.journal.take().unwrap_or_default();
        revision.gained.extend(born.iter().filter_map(|&it| self.key(it)));
        touched.extend(born.iter().chain(&doubted));
        let mut models: Vec<_> = touched.iter().copied().collect();
        while let Some(id) = models.pop() {
            if self.routine(id).is_seen_through() {
                models.extend(self.callers(id).filter(|&it| touched.insert(it)));
            }
        }
        revision.touched.extend(touched.into_iter().map(|it| self.routine(it)));
        for id in doubted {
            if !self.templates[id].is_live {
                revision.lost.extend(self.key(id));
                self.unlist(id);
                spare_nodes.extend(
                    self.templates.remove(id).nodes.into_iter().filter_map(PackedOption::expand),
                );
            }
        }
        spare_nodes.into_iter().for_each(|it| self.network.release(it));
    }
}
