//! The files of `run --profile`.

use std::io::Write;
use std::path::Path;

use anyhow::Result;
use quadra_interp::Profile;
use serde_json::json;

use super::{Sink, write_json};

/// The report, and beside it the folded stacks. They are opened before the run, to fail early.
pub(crate) struct ProfileFiles {
    report: Sink,
    stacks: Sink,
    is_json: bool,
}

impl ProfileFiles {
    pub(crate) fn open(path: &Path) -> Result<Self> {
        Ok(Self {
            report: Sink::open(Some(path))?,
            stacks: Sink::open(Some(&path.with_added_extension("folded")))?,
            is_json: path.extension().is_some_and(|it| it == "json"),
        })
    }

    pub(crate) fn write(mut self, profile: &Profile) -> Result<()> {
        let kinds: Vec<_> = profile.kinds.iter().map(|&(kind, quads)| (kind, quads)).collect();
        let methods: Vec<_> =
            profile.methods.iter().map(|(name, counts)| (&**name, counts.quads)).collect();
        let lines: Vec<_> = profile.lines.iter().map(|(line, quads)| (&**line, *quads)).collect();
        let tables = [("kind", kinds), ("method", methods), ("line", lines)];
        if self.is_json {
            let tables = tables.map(|(key, rows)| {
                (
                    format!("{key}s"),
                    rows.iter().map(|(name, quads)| json!({ key: name, "quads": quads })).collect(),
                )
            });
            write_json(&mut self.report, &serde_json::Map::from_iter(tables))?;
        } else {
            for (key, rows) in tables {
                let total: u64 = rows.iter().map(|row| row.1).sum();
                writeln!(self.report, "{:>14}  {:>6}  {key}", "quads", "share")?;
                for (name, quads) in rows {
                    writeln!(
                        self.report,
                        "{quads:>14}  {:>5.1}%  {name}",
                        100.0 * quads as f64 / total as f64
                    )?;
                }
                writeln!(self.report)?;
            }
        }
        for (stack, quads) in &profile.stacks {
            writeln!(self.stacks, "{stack} {quads}")?;
        }
        self.report.finish()?;
        self.stacks.finish()
    }
}
