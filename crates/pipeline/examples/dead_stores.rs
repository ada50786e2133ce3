//! Runs an analysis on every method of a jar, to list the assignments that nothing reads:
//! `cargo run --release -p quadra-pipeline --example dead_stores -- APP.jar`
#![expect(clippy::print_stdout, clippy::print_stderr)]

use std::convert::Infallible;

use quadra_dataflow::{Liveness, solve};
use quadra_ir::text::printable;
use quadra_ir::{Body, EntityRef, Program};
use quadra_pipeline::{Selection, Sources};

fn dead_stores(program: &Program, body: &Body) -> Vec<String> {
    let mut found = Vec::new();
    // Liveness runs backward, so each quad comes with the fact after it.
    solve(body, Liveness).for_each_quad(|id, live| {
        if let Some(reg) = body[id].result.filter(|reg| !live[reg.index()])
            && let (Some(name), Some(line)) = (body.reg_name(reg), body[id].origin.line())
        {
            let (method, name) =
                (program.show_method(body.method()), printable(program.text(name)));
            found.push(format!("{method}, line {line}: `{name}` is never read"));
        }
    });
    found
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let inputs = std::env::args_os().skip(1).map(Into::into).collect();
    let program = &Sources { inputs, ..Sources::default() }.load()?.program;
    // The work is done on all cores, and the results arrive in order.
    let work = |body| Ok(dead_stores(program, &body));
    Selection::new(program, &[])?.for_each_body(program, work, |class| {
        class.problems.iter().for_each(|problem| eprintln!("{problem}"));
        let lines = class.methods.into_iter().filter_map(|(_, lines)| lines).flatten();
        lines.for_each(|line| println!("{line}"));
        Ok::<_, Infallible>(())
    })?;
    Ok(())
}
