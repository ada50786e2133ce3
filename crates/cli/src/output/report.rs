//! The page of `run --report`.

use maud::{DOCTYPE, Markup, PreEscaped, html};
use quadra_interp::Counts;
use quadra_ir::text::{Printer, printable};
use quadra_ir::{BlockId, QuadId};
use quadra_pipeline::Execution;

const METHODS_SHOWN: usize = 30;
/// Past this many quads, a body's blocks that never ran are left out.
const QUADS_SHOWN: usize = 200;

/// Two runs of one program, unoptimized and optimized.
pub(crate) struct ReportPage<'a> {
    /// The main class and its arguments.
    pub(crate) command: &'a str,
    pub(crate) before: &'a Execution<'a>,
    pub(crate) after: &'a Execution<'a>,
}

impl ReportPage<'_> {
    /// One page that needs no other file and no script.
    pub(crate) fn html(&self) -> String {
        let mut methods = self.before.hottest_methods();
        methods.truncate(METHODS_SHOWN);
        let title = format!("Quadra: {}", printable(self.command));
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width";
                    title { (title) }
                    style { (PreEscaped(include_str!("report.css"))) }
                }
                body {
                    h1 { (title) }
                    (self.totals())
                    h2 { "Hottest methods" }
                    p.note { "Each quad counts for the method that it was lifted from, wherever it was inlined." }
                    (self.overview(&methods))
                    h2 { "Quads before and after" }
                    p.note {
                        "Each quad follows the number of times that it ran. A " del { "struck check" }
                        " no longer runs at all; a " mark { "marked one" } " runs less often."
                    }
                    @for (index, &method) in methods.iter().enumerate() { (self.method(index, method)) }
                }
            }
        };
        page.into_string() + "\n"
    }

    fn totals(&self) -> Markup {
        let figures = |it: Counts| {
            [it.quads, it.null_checks, it.application_quads, it.application_null_checks]
        };
        let names = ["Quads", "Null checks", "Application quads", "Application null checks"];
        let rows = figures(self.before.counts).into_iter().zip(figures(self.after.counts));
        html! {
            table {
                thead { tr { th.name { "Executed" } th { "Before" } th { "After" } th { "Left" } } }
                @for (name, (before, after)) in names.into_iter().zip(rows) {
                    tr { td.name { (name) } (change(before, after)) }
                }
            }
        }
    }

    fn overview(&self, methods: &[&str]) -> Markup {
        let most = methods.iter().map(|&it| self.before.quads_from(it)).max().unwrap_or(0);
        let width = |part, whole| format!("width: {:.1}%", percent(part, whole).min(100.0));
        html! {
            table {
                thead { tr { th { "Before" } th { "After" } th { "Left" } th style="min-width: 10rem" {} th.name { "Method" } } }
                @for (index, &method) in methods.iter().enumerate() {
                    @let (before, after) = (self.before.quads_from(method), self.after.quads_from(method));
                    tr {
                        (change(before, after))
                        td { div.bar style=(width(before, most)) { div style=(width(after, before)) {} } }
                        td.name { a href={ "#m" (index) } { (method) } }
                    }
                }
            }
        }
    }

    fn method(&self, index: usize, method: &str) -> Markup {
        html! {
            h3 id={ "m" (index) } { (method) }
            div.sides {
                (side("Before", method, self.before, Some(self.after)))
                (side("After", method, self.after, None))
            }
        }
    }
}

/// `later` is the run by which to mark the checks.
fn side(heading: &str, method: &str, run: &Execution, later: Option<&Execution>) -> Markup {
    let Some(code) = run.code(method) else {
        return html! { div { h4 { (heading) ": 0" } p.note { "None of its quads is left to run." } } };
    };
    let (body, printer) = (code.body, Printer::new(run.program, code.body));
    let mut blocks = body.layout().to_vec();
    blocks.retain(|&block| code.quads(block).next().is_some());
    let is_short = blocks.iter().flat_map(|&block| code.quads(block)).count() <= QUADS_SHOWN;
    let has_run = |block: BlockId| code.quads(block).any(|quad| code.times(quad) > 0);
    let (shown, idle): (Vec<_>, Vec<_>) =
        blocks.into_iter().partition(|&it| is_short || has_run(it));
    let has_inlined =
        shown.iter().flat_map(|&it| code.quads(it)).any(|it| body.origin_method(it) != code.method);
    let row = |quad: QuadId| {
        let (times, line) = (code.times(quad), printer.line(quad));
        html! {
            tr.idle[times == 0] {
                td { (grouped(times)) }
                td.name {
                    @match later.and_then(|run| run.times_checked(method, body, quad)).filter(|&left| left < times) {
                        Some(0) => del { (line) },
                        Some(left) => { mark { (line) } span.note { " now " (grouped(left)) } },
                        None => (line),
                    }
                }
            }
        }
    };
    html! {
        div {
            h4 { (heading) ": " (grouped(code.total())) @if has_inlined { ", with what it calls inlined" } }
            @if body.method() != code.method {
                p.note.name { "Inlined, above all in " (run.program.show_method(body.method())) }
            }
            table.quads {
                @for &block in &shown {
                    tr { td {} th.name { (printer.block(block)) ":" } }
                    @for quad in code.quads(block) { (row(quad)) }
                }
            }
            @if !idle.is_empty() { p.note { (idle.len()) " blocks that never ran are left out." } }
        }
    }
}

fn change(before: u64, after: u64) -> Markup {
    html! {
        td { (grouped(before)) }
        td { (grouped(after)) }
        td { @if before > 0 { (format!("{:.1}%", percent(after, before))) } }
    }
}

fn percent(part: u64, whole: u64) -> f64 {
    100.0 * part as f64 / whole.max(1) as f64
}

fn grouped(count: u64) -> String {
    indicatif::HumanCount(count).to_string()
}
