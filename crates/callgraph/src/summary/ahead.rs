//! Lifting and summarizing on other cores, ahead of the solver.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use cranelift_entity::SecondaryMap;
use parking_lot::Mutex;
use quadra_ir::MethodId;
use rayon::ScopeFifo;

use super::{Callee, Routine, Selector, Step, Summary};
use crate::world::World;

/// Where the solver gets summaries.
pub(crate) trait Supply {
    /// The summary if it takes no waiting; else it is ordered.
    fn poll(&self, routine: Routine) -> Option<Arc<Summary>>;

    fn get(&self, routine: Routine) -> Arc<Summary>;
}

impl Supply for World<'_> {
    fn poll(&self, routine: Routine) -> Option<Arc<Summary>> {
        Some(self.get(routine))
    }

    fn get(&self, routine: Routine) -> Arc<Summary> {
        Arc::new(routine.summarize(*self))
    }
}

type Slot = Arc<OnceLock<Arc<Summary>>>;

struct Orders<'a> {
    world: World<'a>,
    slots: Mutex<SecondaryMap<MethodId, Option<Slot>>>,
    is_closed: AtomicBool,
}

struct Workers<'s, 'a> {
    orders: &'a Orders<'a>,
    scope: &'s ScopeFifo<'a>,
}

/// Runs `solve` on this thread while the pool makes the summaries that it is about to need.
pub(crate) fn with_workers<T>(world: World, solve: impl FnOnce(&dyn Supply) -> T) -> T {
    if rayon::current_num_threads() == 1 {
        return solve(&world);
    }
    let orders = Orders { world, slots: Mutex::default(), is_closed: AtomicBool::new(false) };
    rayon::in_place_scope_fifo(|scope| {
        let solved = solve(&Workers { orders: &orders, scope });
        orders.is_closed.store(true, Ordering::Relaxed);
        solved
    })
}

impl Workers<'_, '_> {
    fn order(&self, method: MethodId) -> Slot {
        let orders = self.orders;
        let mut is_new = false;
        let make = || {
            is_new = true;
            Slot::default()
        };
        let slot = orders.slots.lock()[method].get_or_insert_with(make).clone();
        if is_new {
            let slot = slot.clone();
            self.scope.spawn_fifo(move |scope| {
                if slot.get().is_none() && !orders.is_closed.load(Ordering::Relaxed) {
                    Workers { orders, scope }.fill(method, &slot);
                }
            });
        }
        slot
    }

    /// A method's summary never uses the pool, so waiting for another thread's cannot deadlock.
    fn fill(&self, method: MethodId, slot: &Slot) -> Arc<Summary> {
        let make = || {
            let summary = self.orders.world.get(Routine::Method(method));
            for step in &summary.steps {
                if let Step::Call(call) = step
                    && let Callee::Method(callee) | Callee::Selected(Selector::Special(callee)) =
                        call.callee
                {
                    self.order(callee);
                }
            }
            summary
        };
        slot.get_or_init(make).clone()
    }
}

impl Supply for Workers<'_, '_> {
    fn poll(&self, routine: Routine) -> Option<Arc<Summary>> {
        match routine.method() {
            Some(method) => self.order(method).get().cloned(),
            None => self.orders.world.poll(routine),
        }
    }

    fn get(&self, routine: Routine) -> Arc<Summary> {
        match routine.method() {
            Some(method) => self.fill(method, &self.order(method)),
            None => self.orders.world.get(routine),
        }
    }
}
