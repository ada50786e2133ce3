//! Which passes run, in what order.

use std::fmt;
use std::str::FromStr;

use quadra_ir::Body;
use quadra_ir::text::printable;

use crate::analysis::has_cycle;
use crate::{Context, PASSES, Pass};

/// The order of [`Level::Full`]. What is in parentheses runs only if the pass before it changed the
/// body, or the [condition](CONDITIONS) before it holds.
const FULL: &str = "
    if-run-once ( simplify null-checks )
    if-repeated (
        inline (
            if-small-application (
                simplify type-checks scalars loads simplify
                inline ( simplify scalars ( simplify ) inline ) ) )
        simplify blocks type-checks sink-casts
        boxes ( simplify ) scalars ( simplify scalars ( simplify ) ) inline-boxes ( simplify )
        if-small-application (
            class-inits loads ( simplify ) null-checks thread ( simplify )
            if-loops (
                fallbacks ( simplify )
                peel ( simplify class-inits loads simplify null-checks type-checks )
                constants blocks thread ( simplify ) hoist-loads ( simplify null-checks ) hoist ) )
        unless-small-application (
            loads null-checks thread
            if-loops ( fallbacks peel ( class-inits loads simplify null-checks ) ) )
        version ( null-checks type-checks ) )
    ranges dead-stores dead-code layout";

type Condition = fn(&Body, &Context) -> bool;

/// These spare the work of passes that would find little.
const CONDITIONS: [(&str, Condition); 5] = [
    ("if-run-once", runs_once),
    ("if-repeated", |body, cx| !runs_once(body, cx)),
    ("if-loops", |body, _| has_cycle(body)),
    ("if-small-application", |body, cx| cx.is_in_small_application(body.method())),
    ("unless-small-application", |body, cx| !cx.is_in_small_application(body.method())),
];

/// Whether the body is a class initializer without loops.
fn runs_once(body: &Body, cx: &Context) -> bool {
    cx.program().signature(body.method()).name == cx.program().well_known().clinit
        && !has_cycle(body)
}

/// A built-in plan.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Level {
    /// No pass.
    None,
    /// Null-check removal alone.
    NullChecks,
    /// Every pass.
    Full,
}

impl Level {
    /// Every level, the weakest first.
    pub const ALL: [Self; 3] = [Self::None, Self::NullChecks, Self::Full];

    /// The name on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Self::None => "none",
            Self::NullChecks => "null-checks",
            Self::Full => "full",
        }
    }
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Level {
    type Err = UnknownName;

    fn from_str(name: &str) -> Result<Self, UnknownName> {
        let found = Self::ALL.into_iter().find(|level| level.name() == name);
        found.ok_or_else(|| UnknownName::new("level", name, Self::ALL.map(Self::name)))
    }
}

/// No pass or level has this name.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("there is no {what} `{name}`; choose from {known}")]
pub struct UnknownName {
    what: &'static str,
    name: String,
    known: String,
}

impl UnknownName {
    fn new(what: &'static str, name: &str, known: impl IntoIterator<Item = &'static str>) -> Self {
        Self { what, name: printable(name).into(), known: Vec::from_iter(known).join(", ") }
    }
}

impl FromStr for Pass {
    type Err = UnknownName;

    /// The built-in pass of this name.
    fn from_str(name: &str) -> Result<Self, UnknownName> {
        let found = PASSES.iter().find(|pass| pass.name() == name).cloned();
        found.ok_or_else(|| UnknownName::new("pass", name, PASSES.iter().map(Pass::name)))
    }
}

/// Passes in order. Any order is right, and a pass may appear many times.
#[derive(Clone, Debug, Default)]
pub struct Plan {
    pub(crate) steps: Vec<Step>,
}

#[derive(Clone, Debug)]
pub(crate) struct Step {
    pub(crate) action: Action,
    /// How many of the next steps are skipped if this one changes nothing, or does not hold.
    pub(crate) follow_ups: usize,
}

#[derive(Clone, Debug)]
pub(crate) enum Action {
    Run(Pass),
    Test(Condition),
}

impl Step {
    pub(crate) fn pass(&self) -> Option<&Pass> {
        match &self.action {
            Action::Run(pass) => Some(pass),
            Action::Test(_) => None,
        }
    }
}

impl Plan {
    /// The plan of a built-in level.
    pub fn level(level: Level) -> Self {
        let order = match level {
            Level::None => "",
            Level::NullChecks => "null-checks",
            Level::Full => FULL,
        };
        let (mut plan, mut leaders) = (Self::default(), Vec::new());
        for word in order.split_whitespace() {
            match word {
                "(" => leaders.push(plan.steps.len() - 1),
                ")" => {
                    let leader = leaders.pop().expect("the parentheses match");
                    plan.steps[leader].follow_ups = plan.steps.len() - leader - 1;
                }
                name if let Some(&(_, holds)) = CONDITIONS.iter().find(|it| it.0 == name) => {
                    plan.steps.push(Step { action: Action::Test(holds), follow_ups: 0 });
                }
                name => plan = plan.then(name.parse().expect("a built-in pass")),
            }
        }
        plan
    }

    /// The built-in passes of these names.
    pub fn of(names: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Self, UnknownName> {
        names.into_iter().map(|name| name.as_ref().parse::<Pass>()).collect()
    }

    /// Adds a pass at the end.
    #[must_use]
    pub fn then(mut self, pass: Pass) -> Self {
        self.steps.push(Step { action: Action::Run(pass), follow_ups: 0 });
        self
    }

    /// Leaves out every run of the pass `name`.
    #[must_use]
    pub fn without(mut self, name: &str) -> Self {
        while let Some(gone) =
            self.steps.iter().position(|step| step.pass().is_some_and(|it| it.name() == name))
        {
            self.steps.remove(gone);
            for (index, step) in self.steps[..gone].iter_mut().enumerate() {
                step.follow_ups -= usize::from(index + step.follow_ups >= gone);
            }
        }
        self
    }

    /// Its passes, in order, as often as they appear.
    pub fn passes(&self) -> impl Iterator<Item = &Pass> {
        self.steps.iter().filter_map(Step::pass)
    }

    /// The names of its passes, each once, in the order of their first runs.
    pub fn names(&self) -> Vec<&'static str> {
        let mut names = Vec::new();
        for name in self.passes().map(Pass::name) {
            if !names.contains(&name) {
                names.push(name);
            }
        }
        names
    }

    /// Whether it has no pass.
    pub fn is_empty(&self) -> bool {
        self.steps.is_empty()
    }
}

impl FromIterator<Pass> for Plan {
    fn from_iter<I: IntoIterator<Item = Pass>>(passes: I) -> Self {
        passes.into_iter().fold(Self::default(), Self::then)
    }
}
