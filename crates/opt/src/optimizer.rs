//! The driver: it converts between forms, and times, shows and verifies each pass.

use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use quadra_alias::{Aliasing, Analysis};
use quadra_ir::{Body, CallResolver, Form, LoadError, MethodId, Program, VerifyError, verify};

use crate::callees::Callees;
use crate::context::{Memory, WholeProgram};
use crate::plan::{Action, Step};
use crate::{Context, Pass, Plan, ssa};

/// Runs a [`Plan`] on the bodies of one program, from any thread. What it makes of a body depends
/// on the class path and the options alone, never on the bodies before it.
pub struct Optimizer<'p> {
    pub(crate) program: &'p Program,
    pub(crate) aliasing: Aliasing<'p>,
    pub(crate) resolver: Option<&'p dyn CallResolver>,
    pub(crate) callees: Callees,
    pub(crate) whole: WholeProgram,
    plan: Plan,
    /// For each step, the first step with the same pass.
    first_runs: Vec<usize>,
    verifies: bool,
    step_limits: Vec<Box<StepLimit<'p>>>,
    observer: Option<Box<Observer<'p>>>,
    timings: Option<Mutex<Vec<Timing>>>,
    /// One for each thread that has been at work, so that look-ups take no lock.
    pub(crate) memories: Mutex<Vec<Memory>>,
}

type StepLimit<'p> = dyn Fn(MethodId) -> usize + Send + Sync + 'p;
type Observer<'p> = dyn Fn(&Pass, &Body) + Send + Sync + 'p;

/// What one pass has cost so far.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Timing {
    /// The pass, or `to-ssa` or `from-ssa` for a conversion.
    pub name: &'static str,
    /// How often it ran.
    pub runs: u64,
    /// How many of those runs changed the body.
    pub changes: u64,
    /// Its time, summed over all threads.
    pub time: Duration,
}

/// A pass left a body that does not verify.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("after the pass `{pass}`: {fault}")]
pub struct BrokenPass {
    /// The pass at fault.
    pub pass: &'static str,
    /// The rule that it broke.
    pub fault: VerifyError,
}

impl From<BrokenPass> for LoadError {
    fn from(error: BrokenPass) -> Self {
        Self::new(format!("after the pass `{}`: {}", error.pass, error.fault.detail()))
    }
}

impl<'p> Optimizer<'p> {
    /// An optimizer with the default alias analysis. Nothing is loaded yet.
    pub fn new(program: &'p Program, plan: Plan) -> Self {
        let name = |step: &Step| step.pass().map(Pass::name);
        let first_run = |step| plan.steps.iter().take_while(|it| name(it) != name(step)).count();
        Self {
            program,
            aliasing: Aliasing::new(program, Analysis::default()),
            resolver: None,
            callees: Callees::new(&plan),
            whole: WholeProgram::default(),
            first_runs: plan.steps.iter().map(first_run).collect(),
            plan,
            verifies: false,
            step_limits: Vec::new(),
            observer: None,
            timings: None,
            memories: Mutex::default(),
        }
    }

    /// Chooses the alias analysis.
    #[must_use]
    pub fn with_alias_analysis(self, analysis: Analysis) -> Self {
        let aliasing = Aliasing::new(self.program, analysis);
        self.with_aliasing(aliasing)
    }

    /// Uses an alias analysis of the same program that was set up before.
    #[must_use]
    pub fn with_aliasing(self, aliasing: Aliasing<'p>) -> Self {
        Self { aliasing, ..self }
    }

    /// Gives passes sharper targets for calls.
    #[must_use]
    pub fn with_resolver(self, resolver: &'p dyn CallResolver) -> Self {
        Self { resolver: Some(resolver), ..self }
    }

    /// Sets whether to verify the body after each pass that changes it.
    #[must_use]
    pub fn verifying(self, verifies: bool) -> Self {
        Self { verifies, ..self }
    }

    /// Stops work on a method once as many passes have changed it as `limit` says: 0 leaves it be.
    /// Of several limits, the lowest counts.
    #[must_use]
    pub fn with_step_limit(mut self, limit: impl Fn(MethodId) -> usize + Send + Sync + 'p) -> Self {
        self.step_limits.push(Box::new(limit));
        self
    }

    /// Shows `observer` the body after each pass that changes it.
    #[must_use]
    pub fn with_observer(self, observer: impl Fn(&Pass, &Body) + Send + Sync + 'p) -> Self {
        Self { observer: Some(Box::new(observer)), ..self }
    }

    /// Measures each pass, for [`Self::timings`].
    #[must_use]
    pub fn timed(self) -> Self {
        Self { timings: Some(Mutex::default()), ..self }
    }

    /// The program whose bodies it optimizes.
    pub fn program(&self) -> &'p Program {
        self.program
    }

    /// The plan that it runs.
    pub fn plan(&self) -> &Plan {
        &self.plan
    }

    /// The cost of each pass so far, the dearest first; empty unless it is [timed](Self::timed).
    pub fn timings(&self) -> Vec<Timing> {
        let mut timings = self.timings.as_ref().map_or_else(Vec::new, |it| it.lock().clone());
        timings.sort_by_key(|timing| std::cmp::Reverse(timing.time));
        timings
    }

    /// The optimized body of a method. It is not kept.
    pub fn body(&self, method: MethodId) -> Result<Arc<Body>, LoadError> {
        if self.steps_for(method) == 0 {
            return self.program.body(method).cloned();
        }
        let mut body = self.program.lift(method)?;
        let optimized = self.optimize(&mut body);
        optimized.map_err(|error| LoadError::from(error).in_method(self.program, method))?;
        Ok(Arc::new(body))
    }

    /// Runs the plan on a body that verifies, and leaves it in canonical form. It can fail only if
    /// it is [verifying](Self::verifying).
    pub fn optimize(&self, body: &mut Body) -> Result<(), BrokenPass> {
        let (cx, mut runs_left) = (Context::new(self), self.steps_for(body.method()));
        // A pass that found nothing to do need not run again until another has changed the body.
        let mut idle_at = vec![usize::MAX; self.plan.steps.len()];
        let (mut index, mut changes) = (0, 0);
        while let Some(step) = self.plan.steps.get(index).filter(|_| runs_left > 0) {
            let idle_at = &mut idle_at[self.first_runs[index]];
            let goes_on = match &step.action {
                Action::Test(holds) => holds(body, &cx),
                Action::Run(pass) if *idle_at != changes && self.run(pass, body, &cx)? => {
                    (changes, runs_left) = (changes + 1, runs_left - 1);
                    true
                }
                Action::Run(_) => {
                    *idle_at = changes;
                    false
                }
            };
            index += 1 + if goes_on { 0 } else { step.follow_ups };
        }
        self.convert(body, Form::Canonical)
    }

    fn steps_for(&self, method: MethodId) -> usize {
        self.step_limits.iter().map(|limit| limit(method)).fold(self.plan.steps.len(), usize::min)
    }

    fn run(&self, pass: &Pass, body: &mut Body, cx: &Context) -> Result<bool, BrokenPass> {
        pass.form().map_or(Ok(()), |form| self.convert(body, form))?;
        let changed = self.watch(pass.name(), body, |body| pass.run(body, cx))?;
        if changed && let Some(observer) = &self.observer {
            observer(pass, body);
        }
        Ok(changed)
    }

    fn convert(&self, body: &mut Body, form: Form) -> Result<(), BrokenPass> {
        let (name, convert): (_, fn(&mut Body)) = match form {
            _ if body.form() == form => return Ok(()),
            Form::Ssa => ("to-ssa", ssa::construct),
            Form::Canonical => ("from-ssa", ssa::destruct),
        };
        let convert = |body: &mut Body| {
            convert(body);
            true
        };
        self.watch(name, body, convert).map(drop)
    }

    fn watch(
        &self,
        name: &'static str,
        body: &mut Body,
        work: impl FnOnce(&mut Body) -> bool,
    ) -> Result<bool, BrokenPass> {
        let clock = self.timings.as_ref().map(|timings| (timings, Instant::now()));
        let changed = work(body);
        if let Some((timings, start)) = clock {
            let (time, mut timings) = (start.elapsed(), timings.lock());
            let index = timings.iter().position(|it| it.name == name).unwrap_or_else(|| {
                timings.push(Timing { name, runs: 0, changes: 0, time: Duration::ZERO });
                timings.len() - 1
            });
            timings[index].runs += 1;
            timings[index].changes += u64::from(changed);
            timings[index].time += time;
        }
        if changed && self.verifies {
            verify(self.program, body).map_err(|fault| BrokenPass { pass: name, fault })?;
        }
        Ok(changed)
    }
}
