//! The page of `run --report`.

use maud::{DOCTYPE, Html, html};
use quadra_interp::Counts;
use quadra_ir::text::{Printer, printable};
use quadra_ir::{BlockId, MethodId, Program, QuadId};
use quadra_pipeline::Execution;

const METHODS_SHOWN: usize = 30;
/// Past this many quads, a body's blocks that never ran are left out.
const QUADS_SHOWN: usize = 60;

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
                    style { (Html::from_already_escaped_const(include_str!("report.css"))) }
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
                        " no longer runs at all; a " mark { "marked one" } " runs less often. "
                        span.callee { "Tinted quads" } " come from an inlined method, and count for that."
                    }
                    @for (index, &method) in methods.iter().enumerate() { (self.method(index, method)) }
                }
            }
        };
        page.into_string() + "\n"
    }

    fn totals(&self) -> Html {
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

    fn overview(&self, methods: &[&str]) -> Html {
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

    fn method(&self, index: usize, method: &str) -> Html {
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
fn side(heading: &str, method: &str, run: &Execution, later: Option<&Execution>) -> Html {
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
    let quads = || shown.iter().flat_map(|&block| code.quads(block));
    let is_own = |quad| body.origin_method(quad) == code.method;
    let own: u64 = quads().filter(|&quad| is_own(quad)).map(|quad| code.times(quad)).sum();
    let total = run.quads_from(method);
    let row = |quad: QuadId| {
        let (times, line) = (code.times(quad), printer.line(quad));
        html! {
            tr.idle[times == 0].callee[!is_own(quad)] {
                td { (grouped(times)) }
                td.name {
                    @match later.and_then(|run| run.times_checked(method, body, quad)).filter(|&left| left < times) {
                        Some(0) => del { (line) },
                        Some(left) => { mark { (line) } span.note { " now " (grouped(left)) } },
                        None => (line),
                    }
                    @if !is_own(quad) { span.origin { (short_name(run.program, body.origin_method(quad))) } }
                }
            }
        }
    };
    html! {
        div {
            h4 {
                (heading) ": " (grouped(total))
                @if body.method() != code.method {
                    span.note { " as inlined in " (short_name(run.program, body.method())) }
                }
            }
            div.listing {
                table.quads {
                    @for &block in &shown {
                        tr { td {} th.name { (printer.block(block)) ":" } }
                        @for quad in code.quads(block) { (row(quad)) }
                    }
                }
            }
            p.note {
                @if own < total { (grouped(own)) " of its quads ran here, and the rest in other methods. " }
                @if own < code.total() { "The tinted quads add " (grouped(code.total() - own)) ". " }
                @if !idle.is_empty() { "Blocks left out, which never ran: " (grouped(idle.len() as u64)) "." }
            }
        }
    }
}

/// `Integer.compare`.
fn short_name(program: &Program, method: MethodId) -> String {
    let class = program.class_name(program.method_class(method));
    let simple = class.rsplit_once('/').map_or(class, |(_, simple)| simple);
    printable(&[simple, program.method_name(method)].join(".")).into()
}

fn change(before: u64, after: u64) -> Html {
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
