//! The options that choose and watch the optimizer's passes.

use std::collections::HashSet;
use std::io::{self, Write};

use anyhow::{Result, ensure};
use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use quadra_alias::Analysis;
use quadra_ir::text::Printer;
use quadra_ir::{ClassId, LoaderId, Program};
use quadra_opt::{Level, Optimizer, PASSES, Pass, Plan};
use quadra_pipeline::MethodPattern;

#[derive(Args)]
#[command(next_help_heading = "Optimization")]
pub(crate) struct Optimization {
    /// How far to optimize [default: none for `lift`, full for `run`]
    #[arg(long, value_name = "LEVEL", value_parser = one_of::<Level>(Level::ALL.map(Level::name)))]
    opt: Option<Level>,
    /// Run just these passes, in this order
    #[arg(long, value_name = "A,B", value_delimiter = ',', conflicts_with = "opt", value_parser = pass())]
    passes: Vec<Pass>,
    /// Leave these passes out
    #[arg(long, value_name = "A,B", value_delimiter = ',', value_parser = pass(), hide_possible_values = true)]
    without: Vec<Pass>,
    /// The alias analysis that passes use
    #[arg(long, value_name = "ANALYSIS", default_value = Analysis::default().name(), value_parser = one_of::<Analysis>(Analysis::ALL.map(Analysis::name)))]
    alias: Analysis,
    /// Optimize only this class's methods; it may hold `*`
    #[arg(long, value_name = "CLASS")]
    optimize: Vec<String>,
    /// Print each body that one of these passes changes to standard error
    #[arg(long, value_name = "A,B", value_delimiter = ',', value_parser = pass(), hide_possible_values = true)]
    dump_after: Vec<Pass>,
    /// Print the time of each pass to standard error
    #[arg(long)]
    time_passes: bool,
}

fn one_of<T>(names: impl IntoIterator<Item = &'static str>) -> impl TypedValueParser<Value = T>
where
    T: std::str::FromStr<Err: std::error::Error + Send + Sync> + Clone + Send + Sync + 'static,
{
    PossibleValuesParser::new(names).try_map(|name| name.parse::<T>())
}

fn pass() -> impl TypedValueParser<Value = Pass> {
    one_of(PASSES.iter().map(Pass::name))
}

impl Optimization {
    /// The optimizer asked for, at level `default` unless the options say otherwise.
    pub(crate) fn optimizer<'p>(
        &self,
        program: &'p Program,
        default: Level,
    ) -> Result<Optimizer<'p>> {
        let plan = match self.passes.is_empty() {
            true => Plan::level(self.opt.unwrap_or(default)),
            false => self.passes.iter().cloned().collect(),
        };
        let plan = self.without.iter().map(Pass::name).fold(plan, Plan::without);
        let dumped: Vec<_> = self.dump_after.iter().map(Pass::name).collect();
        for name in &dumped {
            ensure!(
                plan.names().contains(name),
                "`{name}` does not run, so it cannot be dumped: see --opt"
            );
        }
        let mut optimizer = Optimizer::new(program, plan).with_alias_analysis(self.alias);
        if !self.optimize.is_empty() {
            let chosen = self.chosen_classes(program)?;
            optimizer = optimizer.with_step_limit(move |method| {
                if chosen.contains(&program.host(program.method_class(method))) {
                    usize::MAX
                } else {
                    0
                }
            });
        }
        if !dumped.is_empty() {
            optimizer = optimizer.with_observer(move |pass, body| {
                if dumped.contains(&pass.name()) {
                    let text = Printer::new(program, body).body(false);
                    _ = write!(io::stderr().lock(), "after {}:\n{text}", pass.name());
                }
            });
        }
        Ok(if self.time_passes { optimizer.timed() } else { optimizer })
    }

    /// Whether there is work to do ahead, and nothing printed would show that it was done.
    pub(crate) fn may_work_ahead(&self, optimizer: &Optimizer) -> bool {
        !optimizer.plan().is_empty() && self.dump_after.is_empty() && !self.time_passes
    }

    /// Prints what `--time-passes` asks for.
    pub(crate) fn report(&self, optimizer: &Optimizer) {
        let mut out = io::stderr().lock();
        if self.time_passes {
            _ = writeln!(out, "{:<20}{:>10}{:>10}{:>10}", "pass", "runs", "changes", "ms");
        }
        for timing in optimizer.timings() {
            let millis = timing.time.as_secs_f64() * 1e3;
            _ = writeln!(
                out,
                "{:<20}{:>10}{:>10}{millis:>10.1}",
                timing.name, timing.runs, timing.changes
            );
        }
    }

    fn chosen_classes(&self, program: &Program) -> Result<HashSet<ClassId>> {
        let mut chosen = HashSet::new();
        for name in &self.optimize {
            match program.find_class(LoaderId::APP, &name.replace('.', "/")) {
                Ok(class) => chosen.extend([class]),
                Err(_) => {
                    let pattern = MethodPattern::new(&format!("{name}#*"));
                    let methods = pattern.find_in(program, &program.application_classes())?;
                    chosen.extend(methods.into_iter().map(|it| program.method_class(it)));
                }
            }
        }
        Ok(chosen)
    }
}
