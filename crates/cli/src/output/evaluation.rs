//! The tables of `quadra evaluate`.

use std::io::{self, Write};

use quadra_ir::text::printable;
use quadra_pipeline::evaluate::{
    AliasReport, CallReport, HotCall, LoadRun, Place, Reflection, Share,
};

pub(crate) fn write_aliases(out: &mut impl Write, report: &AliasReport) -> io::Result<()> {
    let AliasReport { methods, accesses, loads, rows, .. } = report;
    writeln!(out, "Static: {methods} methods, {accesses} heap accesses, {loads} of them loads")?;
    let lines = rows.iter().map(|row| {
        let pairs = [row.pairs_within_methods, row.pairs_across_methods].map(|it| it.to_string());
        (row.analysis, [&pairs[..], &[share(row.loads_removed as u64, *loads as u64)]].concat())
    });
    write_table(out, &["pairs within methods", "pairs across methods", "loads removed"], lines)?;
    write_reflection(out, report.reflection.as_ref())?;
    let Some(baseline) = &report.baseline else { return Ok(()) };
    let runs = || {
        let others = rows.iter().filter_map(|row| Some((row.analysis, row.run.as_ref()?)));
        [("no elimination", baseline)].into_iter().chain(others)
    };
    let removed = |run, count: fn(&LoadRun) -> u64| match count(baseline).checked_sub(count(run)) {
        Some(removed) => share(removed, count(baseline)),
        None => {
            format!("-{}", share(count(run) - count(baseline), count(baseline))).replace('(', "(-")
        }
    };
    writeln!(out, "\nDynamic: heap loads executed")?;
    let lines =
        runs().map(|(name, run)| (name, vec![run.loads.to_string(), removed(run, |it| it.loads)]));
    write_table(out, &["loads", "removed"], lines)?;
    writeln!(
        out,
        "\nLimit: loads that fetched a value which their activation had already read there"
    )?;
    let lines = runs().map(|(name, run)| {
        let causes =
            [run.causes.revisited, run.causes.after_call, run.causes.after_store, run.causes.other];
        let totals = [run.redundant.to_string(), removed(run, |it| it.redundant)];
        (name, totals.into_iter().chain(causes.map(|it| it.to_string())).collect())
    });
    write_table(
        out,
        &["redundant", "removed", "revisited", "after a call", "after a store", "other"],
        lines,
    )?;
    let Some((name, sharpest)) = runs().last().filter(|it| !it.1.hottest.is_empty()) else {
        return Ok(());
    };
    writeln!(out, "\nRedundant under {name}, hottest first:")?;
    sharpest.hottest.iter().try_for_each(|load| {
        writeln!(
            out,
            "{:>12}  {} ({} revisited)",
            load.redundant,
            place(&load.place),
            load.revisited
        )
    })
}

pub(crate) fn write_calls(out: &mut impl Write, report: &CallReport) -> io::Result<()> {
    let CallReport { methods, sites, rows, .. } = report;
    writeln!(out, "Static: {methods} methods, {sites} virtual call sites")?;
    let lines = rows.iter().map(|row| {
        let cell = |resolved: usize| share(resolved as u64, *sites as u64);
        (
            row.analysis,
            vec![cell(row.resolved), row.resolved_without_guard.map_or("-".to_owned(), cell)],
        )
    });
    write_table(out, &["sites resolved", "without a guard"], lines)?;
    write_reflection(out, report.reflection.as_ref())?;
    let Some(Share { sites, calls }) = report.executed else { return Ok(()) };
    let runs = || rows.iter().filter_map(|row| Some((row.analysis, row.run.as_ref()?)));
    writeln!(out, "\nDynamic: {calls} virtual calls executed at {sites} sites")?;
    let lines = runs().map(|(name, run)| {
        (name, vec![share(run.direct.calls, calls), run.missed.calls.to_string()])
    });
    write_table(out, &["made direct", "missed"], lines)?;
    writeln!(out, "\nLimit: unresolved sites, by their targets in this run")?;
    let lines = runs().map(|(name, run)| {
        let cells = [run.monomorphic, run.polymorphic]
            .map(|it| [it.sites.to_string(), share(it.calls, calls)]);
        (name, cells.concat())
    });
    write_table(out, &["one target", "their calls", "polymorphic", "their calls"], lines)?;
    if let Some((name, run)) = runs().max_by_key(|it| it.1.direct.calls) {
        write_sites(
            out,
            &format!("One target, but unresolved by {name}"),
            &run.hottest_monomorphic,
        )?;
        write_sites(out, "Polymorphic", &run.hottest_polymorphic)?;
    }
    runs().try_for_each(|(name, run)| {
        write_sites(out, &format!("Missed by {name}"), &run.hottest_missed)
    })
}

fn write_sites(out: &mut impl Write, title: &str, sites: &[HotCall]) -> io::Result<()> {
    if !sites.is_empty() {
        writeln!(out, "\n{title}, hottest first:")?;
    }
    sites.iter().try_for_each(|site| {
        let more =
            Some(site.targets.len() - 1).filter(|&it| it > 0).map(|it| format!(" and {it} more"));
        writeln!(out, "{:>12}  {}", site.calls, place(&site.place))?;
        writeln!(
            out,
            "{:>12}    calls {}{}",
            "",
            printable(&site.targets[0]),
            more.unwrap_or_default()
        )
    })
}

fn write_reflection(out: &mut impl Write, reflection: Option<&Reflection>) -> io::Result<()> {
    let Some(Reflection { may, cause }) = reflection else { return Ok(()) };
    writeln!(
        out,
        "Unseen code may {may}, and declared types stand in where it reaches:\n  {}",
        printable(cause)
    )
}

/// A row for each analysis, with its figures aligned to the right under the headings.
fn write_table<'a>(
    out: &mut impl Write,
    headings: &[&str],
    rows: impl Iterator<Item = (&'a str, Vec<String>)>,
) -> io::Result<()> {
    let headings = ("analysis", headings.iter().map(|&it| it.to_owned()).collect::<Vec<_>>());
    let rows: Vec<_> = [headings].into_iter().chain(rows).collect();
    let name_width = rows.iter().map(|row| row.0.len()).max().unwrap_or(0);
    let width = |column: usize| rows.iter().map(|row| row.1[column].len()).max().unwrap_or(0);
    rows.iter().try_for_each(|(name, cells)| {
        let cells =
            cells.iter().enumerate().map(|(column, cell)| format!("  {cell:>0$}", width(column)));
        writeln!(out, "  {name:<name_width$}{}", cells.collect::<String>())
    })
}

fn share(part: u64, whole: u64) -> String {
    format!("{part} {:>8}", format!("({:.1}%)", 100.0 * part as f64 / whole.max(1) as f64))
}

fn place(place: &Place) -> String {
    let line = place.line.map(|line| format!(", line {line}"));
    format!("{}@{}{}", printable(&place.method), place.offset, line.unwrap_or_default())
}
