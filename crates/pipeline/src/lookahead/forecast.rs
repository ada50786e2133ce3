//! The likeliest method that the frames on the stack have yet to call, directly or not.

use std::collections::BinaryHeap;
use std::sync::Arc;

use quadra_ir::{Body, ClassId, Link, MethodId, Program, QuadId};
use rustc_hash::{FxHashMap, FxHashSet};

use super::prospects::Prospects;
use super::targets::Targets;

/// A method that is less likely than this to be called is not worth the memory and the work.
const LEAST_CHANCE: f32 = 0.05;
/// Each call on the way to a method makes it less certain, whatever the estimates say.
const TRUST_IN_CALL: f32 = 0.85;

/// What has happened since the forecast last heard.
#[derive(Default)]
pub(super) struct News {
    /// The methods that the run will start with.
    pub(super) expected: Vec<MethodId>,
    /// The methods that have had their first call, in order.
    pub(super) called: Vec<MethodId>,
    /// The frames below the last of those.
    pub(super) callers: Vec<(MethodId, QuadId)>,
    pub(super) initialized: Vec<ClassId>,
    pub(super) finished: Vec<Arc<Body>>,
}

/// A body, at a quad or at its entry.
type Position = (MethodId, Option<QuadId>);

#[derive(Clone, Copy)]
enum Lead {
    Link(Link),
    Method(MethodId),
}

pub(super) struct Forecast<'p> {
    targets: Targets<'p>,
    /// The optimized bodies, whether or not they have run.
    bodies: FxHashMap<MethodId, Prospects>,
    /// What each position may yet call, with the chances.
    ahead: FxHashMap<Position, Vec<(Link, f32)>>,
    /// The links that can lead to nothing new.
    spent: FxHashSet<Link>,
    /// The methods that are being optimized, with their chances.
    begun: FxHashMap<MethodId, f32>,
    queue: Queue,
    followed: FxHashSet<MethodId>,
}

impl<'p> Forecast<'p> {
    pub(super) fn new(program: &'p Program) -> Self {
        let (bodies, ahead, spent, begun, queue, followed) = Default::default();
        Self { targets: Targets::new(program), bodies, ahead, spent, begun, queue, followed }
    }

    pub(super) fn hear(&mut self, news: News) {
        news.initialized.into_iter().for_each(|class| self.targets.note_initialized(class));
        news.called.iter().for_each(|&method| self.targets.note_called(method));
        if let Some(&method) = news.called.last() {
            self.start_again(method, &news.callers);
        }
        news.expected.into_iter().for_each(|method| self.queue.push(Lead::Method(method), 1.0));
        for body in news.finished {
            let method = body.method();
            self.bodies.insert(method, Prospects::new(body));
            let chance = self.begun.remove(&method).unwrap_or(0.0);
            self.follow((method, None), chance);
        }
    }

    /// Forgets the leads, since their frames may have returned or gone another way.
    fn start_again(&mut self, method: MethodId, callers: &[(MethodId, QuadId)]) {
        self.queue = Queue::default();
        self.followed.clear();
        self.begun.values_mut().for_each(|chance| *chance = 0.0);
        match self.bodies.contains_key(&method) {
            true => self.follow((method, None), 1.0),
            false => _ = self.begun.insert(method, 1.0),
        }
        callers.iter().for_each(|&(caller, quad)| self.follow((caller, Some(quad)), 1.0));
    }

    /// The next method to optimize. None is given twice.
    pub(super) fn next(&mut self) -> Option<MethodId> {
        while let Some((lead, chance)) = self.queue.pop() {
            match lead {
                Lead::Link(link) => {
                    let (targets, may_grow) = self.targets.of(link);
                    if targets.is_empty() && !may_grow {
                        self.spent.insert(link);
                    }
                    for &(method, share) in targets {
                        self.queue.push(Lead::Method(method), chance * share * TRUST_IN_CALL);
                    }
                }
                Lead::Method(method) if !self.followed.insert(method) => {}
                Lead::Method(method) if self.bodies.contains_key(&method) => {
                    self.follow((method, None), chance)
                }
                Lead::Method(method) => {
                    if self.begun.insert(method, chance).is_none() {
                        return Some(method);
                    }
                }
            }
        }
        None
    }

    fn follow(&mut self, position: Position, chance: f32) {
        let Some(body) = self.bodies.get(&position.0).filter(|_| chance > 0.0) else { return };
        let find = || position.1.map_or_else(|| body.on_entry(), |quad| body.after(quad));
        let mut links = self.ahead.remove(&position).unwrap_or_else(find);
        links.retain(|it| !self.spent.contains(&it.0));
        links.iter().for_each(|&(link, share)| self.queue.push(Lead::Link(link), chance * share));
        self.ahead.insert(position, links);
    }
}

/// Leads by their chances; of two that are equal, the later.
#[derive(Default)]
struct Queue {
    leads: Vec<Lead>,
    /// The bits of a chance are ordered as the numbers are.
    order: BinaryHeap<(u32, u32)>,
}

impl Queue {
    fn push(&mut self, lead: Lead, chance: f32) {
        if chance >= LEAST_CHANCE {
            self.order.push((chance.to_bits(), self.leads.len() as u32));
            self.leads.push(lead);
        }
    }

    fn pop(&mut self) -> Option<(Lead, f32)> {
        let (chance, index) = self.order.pop()?;
        Some((self.leads[index as usize], f32::from_bits(chance)))
    }
}
