//! Optimizing, on a second thread, the methods that a run is about to call.
//!
//! An optimized body depends on the class path and the options alone, so it makes no difference
//! which thread made it, or when. A wrong guess only wastes the second thread's time.

use std::sync::{Arc, Condvar, Mutex, MutexGuard, OnceLock};

use quadra_ir::{Body, Linked, LoadError, MethodId, Op, Program};
use quadra_opt::Optimizer;
use quadra_opt::analysis::Frequencies;
use rustc_hash::FxHashMap;

/// How often a call must be expected to run, for each run of its method.
const LIKELY: f32 = 0.1;

type Optimized = Result<Arc<Body>, LoadError>;

/// A source of optimized bodies for an interpreter, which works ahead [during](Self::during) a run.
pub struct Lookahead<'p> {
    optimizer: &'p Optimizer<'p>,
    state: Mutex<State>,
    has_work: Condvar,
}

#[derive(Default)]
struct State {
    bodies: FxHashMap<MethodId, Arc<OnceLock<Optimized>>>,
    /// The last is the most urgent, since a program calls depth first.
    jobs: Vec<Job>,
    is_running: bool,
}

enum Job {
    /// Find what this body, which has begun to run, will call.
    Follow(Arc<Body>),
    Optimize(MethodId),
}

impl<'p> Lookahead<'p> {
    /// No thread is started yet.
    pub fn new(optimizer: &'p Optimizer<'p>) -> Self {
        Self { optimizer, state: Mutex::default(), has_work: Condvar::new() }
    }

    /// As [`Optimizer::body`], for a method that is being called.
    pub fn body(&self, method: MethodId) -> Optimized {
        let body = self.optimized(method)?;
        let mut state = self.state();
        if state.is_running {
            state.jobs.push(Job::Follow(body.clone()));
            self.has_work.notify_one();
        }
        Ok(body)
    }

    /// Calls `run`, with the second thread at work until it returns.
    pub fn during<T>(&self, run: impl FnOnce() -> T) -> T {
        struct Stop<'a, 'p>(&'a Lookahead<'p>);
        impl Drop for Stop<'_, '_> {
            fn drop(&mut self) {
                self.0.state().is_running = false;
                self.0.has_work.notify_one();
            }
        }
        self.state().is_running = true;
        std::thread::scope(|scope| {
            let _stop = Stop(self);
            scope.spawn(|| self.work());
            run()
        })
    }

    fn work(&self) {
        while let Some(job) = self.next_job() {
            match job {
                Job::Follow(body) => {
                    let callees = likely_callees(self.optimizer.program(), &body);
                    self.state().jobs.extend(callees.into_iter().rev().map(Job::Optimize));
                }
                Job::Optimize(method) if self.state().bodies.contains_key(&method) => {}
                Job::Optimize(method) => _ = self.optimized(method),
            }
        }
    }

    fn next_job(&self) -> Option<Job> {
        let state =
            self.has_work.wait_while(self.state(), |it| it.is_running && it.jobs.is_empty());
        let mut state = state.expect("no holder panics");
        if state.is_running { state.jobs.pop() } else { None }
    }

    fn optimized(&self, method: MethodId) -> Optimized {
        let cell = self.state().bodies.entry(method).or_default().clone();
        cell.get_or_init(|| self.optimizer.body(method)).clone()
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().expect("no holder panics")
    }
}

/// The methods and initializers that a body's likely quads name, in the order of those quads.
fn likely_callees(program: &Program, body: &Body) -> Vec<MethodId> {
    let (frequencies, mut callees) = (Frequencies::new(body), Vec::new());
    let blocks = body.cfg().reverse_postorder().iter().filter(|&&it| frequencies.of(it) >= LIKELY);
    for &quad in blocks.flat_map(|&block| &body[block].quads) {
        let op = &body[quad].op;
        if (op.triggers_initialization() || matches!(op, Op::Call { .. }))
            && let Some(linked) = program.linked(body, quad)
        {
            if op.triggers_initialization() {
                callees.extend(program.initializer(program.class_of(linked)));
            }
            if let Linked::Method(method) = linked {
                callees.push(method);
            }
        }
    }
    callees.retain(|&it| {
        program.method(it).has_body() && program.is_static_class(program.method_class(it))
    });
    callees
}
