//! `quadra watch`.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::{Duration, Instant, SystemTime};

use anyhow::{Context, Result, bail};
use clap::Args;
use quadra_pipeline::Project;
use serde_json::{Value, json};
use walkdir::WalkDir;

use super::changes::Changes;
use super::records::milliseconds;
use super::{Analysis, Format, GraphArgs, Wanted};
use crate::args::Inputs;
use crate::session::Session;

/// How often the files are looked at. They must be the same twice in a row to be read.
const INTERVAL: Duration = Duration::from_millis(100);
/// Looking takes at most this share of a core, however many files there are.
const DUTY: u32 = 10;

/// Keep the call graph in memory, and print how each rebuild changes it
#[derive(Args)]
#[command(after_help = "Example:\n  quadra watch target/classes --format json")]
pub(crate) struct Watch {
    #[command(flatten)]
    inputs: Inputs,
    /// How to print each difference; json is one object a line
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
    /// How long a class that is still called may be gone before it counts as removed
    #[arg(long, value_name = "SECONDS", default_value_t = 10)]
    patience: u64,
    #[command(flatten)]
    graph: GraphArgs,
}

/// The path, size and time of each file of the inputs.
type Stamps = Vec<(PathBuf, u64, Option<SystemTime>)>;

impl Watch {
    pub(crate) fn run(self, session: &Session) -> Result<ExitCode> {
        let mut followed = self.stamps();
        let (mut analysis, ()) =
            self.graph.analyse_by(session, &self.inputs.inputs, |loaded, request, progress| {
                Ok((Project::to_follow(loaded, request, progress)?, ()))
            })?;
        self.graph.conclude(session, &analysis)?;
        let (wanted, mut out) = (self.graph.wanted(&analysis.project)?, self.open_log()?);
        self.announce(&mut out, &analysis)?;

        let (mut seen, mut since, mut excuse) = (followed.clone(), Instant::now(), String::new());
        let mut pause = INTERVAL;
        loop {
            std::thread::sleep(pause);
            let start = Instant::now();
            let stamps = self.stamps();
            if stamps != seen {
                (seen, since) = (stamps, Instant::now());
            } else if seen != followed {
                match self.follow(&mut analysis, &wanted, &seen, since.elapsed()) {
                    Ok(changes) => {
                        changes.map_or(Ok(()), |it| self.print(&mut out, &analysis, &it))?;
                        self.graph.write_stats(&analysis)?;
                        (followed, excuse) = (seen.clone(), String::new());
                        continue;
                    }
                    Err(error) if format!("{error:#}") == excuse => {}
                    Err(error) => {
                        excuse = format!("{error:#}");
                        session.warn(format_args!("keeping the last good graph: {excuse}"));
                    }
                }
            }
            pause = INTERVAL.max(start.elapsed() * DUTY);
        }
    }

    fn stamps(&self) -> Stamps {
        let walks = self
            .inputs
            .inputs
            .iter()
            .map(|it| WalkDir::new(it).follow_links(true).sort_by_file_name());
        let files = walks.flatten().flatten().filter(|it| it.file_type().is_file());
        let stamp = |file: walkdir::DirEntry| {
            let metadata = file.metadata().ok()?;
            Some((file.into_path(), metadata.len(), metadata.modified().ok()))
        };
        files.filter_map(stamp).collect()
    }

    /// Takes the files in, unless they look like a build that is under way. Gives nothing if they
    /// hold what they held.
    fn follow(
        &self,
        analysis: &mut Analysis,
        wanted: &Wanted,
        stamps: &Stamps,
        quiet: Duration,
    ) -> Result<Option<Changes>> {
        let (project, start) = (&mut analysis.project, Instant::now());
        let build = project.read_build(&self.graph.common.sources(&self.inputs.inputs))?;
        if let Some(damage) = build.damage.first() {
            bail!("{damage}");
        }
        if let Some(class) = project
            .still_needed(&build)
            .filter(|_| quiet.as_secs() < self.patience || stamps.is_empty())
        {
            bail!("{} is gone, but is still needed", project.program().show_class(class));
        }
        let update = project.apply_build(build);
        if update.classes == 0 && update.difference.is_empty() {
            return Ok(None);
        }
        analysis.update_times.push(start.elapsed());
        Ok(Some(Changes::new(project.program(), update, wanted)))
    }

    /// A log grows, so it cannot be written aside and put in place as other results are.
    fn open_log(&self) -> Result<BufWriter<Box<dyn Write>>> {
        Ok(BufWriter::new(match self.graph.report.output.as_deref().filter(|&it| it != "-") {
            Some(path) => Box::new(
                File::create(path).with_context(|| format!("cannot write {}", path.display()))?,
            ),
            None => Box::new(io::stdout()),
        }))
    }

    fn announce(&self, out: &mut impl Write, analysis: &Analysis) -> io::Result<()> {
        let (time, size) =
            (milliseconds(analysis.build_time), analysis.project.graph.statistics(|_| true));
        match self.format {
            Format::Text => writeln!(
                out,
                "Built in {time:.0} ms: {} methods, {} edges. Watching.",
                size.methods, size.edges
            )?,
            Format::Json => writeln!(
                out,
                "{}",
                json!({ "event": "build", "build_ms": time, "methods": size.methods, "edges": size.edges })
            )?,
            Format::None => {}
        }
        out.flush()
    }

    fn print(
        &self,
        out: &mut impl Write,
        analysis: &Analysis,
        changes: &Changes,
    ) -> io::Result<()> {
        let time = milliseconds(analysis.update_times.last().copied().unwrap_or_default());
        match self.format {
            Format::Text => {
                writeln!(out, "Updated in {time:.1} ms: {}", changes.totals())?;
                changes.write_methods(out)?;
                changes.write_edges(out)?;
            }
            Format::Json => {
                let size = analysis.project.graph.statistics(|_| true);
                let mut record = json!({ "event": "update", "update_ms": time, "methods": size.methods, "edges": size.edges });
                if let (Value::Object(record), Value::Object(changes)) =
                    (&mut record, json!(changes))
                {
                    record.extend(changes);
                }
                writeln!(out, "{record}")?;
            }
            Format::None => {}
        }
        out.flush()
    }
}
