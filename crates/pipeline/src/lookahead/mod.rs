//! Optimizing, on a second thread, the methods that a run is likely to call.
//!
//! An optimized body depends on the class path and the options alone, so it makes no difference
//! which thread made it, or when. A wrong guess only wastes time.

mod forecast;
mod prospects;
mod targets;

use std::sync::{Arc, OnceLock};

use parking_lot::{Condvar, Mutex};
use quadra_interp::FirstCall;
use quadra_ir::{Body, ClassId, LoadError, MethodId};
use quadra_opt::Optimizer;
use rustc_hash::FxHashMap;

use self::forecast::{Forecast, News};

type Optimized = Result<Arc<Body>, LoadError>;

/// A source of optimized bodies for an interpreter, which works ahead [during](Self::during) a run.
pub struct Lookahead<'p> {
    optimizer: &'p Optimizer<'p>,
    state: Mutex<State>,
    has_news: Condvar,
    /// Apart from the state, so that the run never waits for it. Lock it first.
    forecast: Mutex<Forecast<'p>>,
}

#[derive(Default)]
struct State {
    /// A cell is empty while some thread is optimizing its method.
    bodies: FxHashMap<MethodId, Arc<OnceLock<Optimized>>>,
    news: Option<News>,
    /// How many initialized classes have been in the news.
    initialized: usize,
    is_running: bool,
}

impl<'p> Lookahead<'p> {
    /// No thread is started yet.
    pub fn new(optimizer: &'p Optimizer<'p>) -> Self {
        let forecast = Mutex::new(Forecast::new(optimizer.program()));
        Self { optimizer, state: Mutex::default(), has_news: Condvar::new(), forecast }
    }

    /// Lets work on the class that will be run begin while the class library starts.
    pub fn expect_main(&self, class: ClassId) {
        let program = self.optimizer.program();
        let mains = program.methods(class).iter().filter(|&&it| program.method_name(it) == "main");
        let expected = mains.copied().chain(program.initializers(class));
        self.state.lock().news.get_or_insert_default().expected.extend(expected);
    }

    /// As [`Optimizer::body`], for a method that is being called.
    pub fn body(&self, method: MethodId) -> Optimized {
        self.body_for(FirstCall { method, callers: &[], initialized: &[] })
    }

    /// The same, with better guesses at what will be called next.
    pub fn body_for(&self, call: FirstCall<'_>) -> Optimized {
        let mut state = self.state.lock();
        if state.is_running {
            let initialized = call.initialized.get(state.initialized..).unwrap_or_default();
            state.initialized += initialized.len();
            let news = state.news.get_or_insert_default();
            news.initialized.extend(initialized);
            news.called.push(call.method);
            news.callers = call.callers.to_vec();
            self.has_news.notify_one();
        }
        let begun = state.bodies.get(&call.method).cloned();
        drop(state);
        // The other thread's work on it may take long, and there is more to do meanwhile.
        while begun.as_ref().is_some_and(|cell| cell.get().is_none()) && self.work_ahead() {}
        self.optimized(call.method)
    }

    /// Calls `run`, with the second thread at work until it returns.
    pub fn during<T>(&self, run: impl FnOnce() -> T) -> T {
        struct Stop<'a, 'p>(&'a Lookahead<'p>);
        impl Drop for Stop<'_, '_> {
            fn drop(&mut self) {
                self.0.state.lock().is_running = false;
                self.0.has_news.notify_one();
            }
        }
        self.state.lock().is_running = true;
        std::thread::scope(|scope| {
            let _stop = Stop(self);
            scope.spawn(|| self.work());
            run()
        })
    }

    fn work(&self) {
        while self.state.lock().is_running {
            if !self.work_ahead() {
                let mut state = self.state.lock();
                self.has_news.wait_while(&mut state, |it| it.is_running && it.news.is_none());
            }
        }
    }

    /// Optimizes the likeliest method, if any is likely.
    fn work_ahead(&self) -> bool {
        let mut forecast = self.forecast.lock();
        let news = self.state.lock().news.take();
        forecast.hear(news.unwrap_or_default());
        let next = forecast.next();
        drop(forecast);
        next.map(|method| self.optimized(method)).is_some()
    }

    fn optimized(&self, method: MethodId) -> Optimized {
        let cell = self.state.lock().bodies.entry(method).or_default().clone();
        cell.get_or_init(|| self.optimize(method)).clone()
    }

    fn optimize(&self, method: MethodId) -> Optimized {
        let program = self.optimizer.program();
        // The interpreter will verify the original, which is then not lifted twice.
        if program.is_application_method(method) {
            program.body(method)?;
        }
        let body = self.optimizer.body(method)?;
        let mut state = self.state.lock();
        if state.is_running {
            state.news.get_or_insert_default().finished.push(body.clone());
            self.has_news.notify_one();
        }
        Ok(body)
    }
}
