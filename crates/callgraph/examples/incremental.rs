//! An incremental session: deletes each call of an application's `main` in turn, prints what that
//! costs the graph, and puts it back.
//!
//! `cargo run --release -p quadra-callgraph --example incremental -- APP.jar MAIN_CLASS`

#![expect(clippy::print_stdout)]

use std::error::Error;
use std::time::Instant;

use quadra_callgraph::{CallGraph, Edit, Options, SiteKind};
use quadra_frontend::{Inputs, Jdk};
use quadra_ir::LoaderId;

fn main() -> Result<(), Box<dyn Error>> {
    let [input, class] = &std::env::args().skip(1).collect::<Vec<_>>()[..] else {
        return Err("give a jar or a folder of classes, and the main class".into());
    };
    let mut program = Inputs::new().input(input).jdk(Jdk::find()?).open()?.program();
    let class = program
        .find_class(LoaderId::APP, &class.replace('.', "/"))
        .map_err(|it| it.describe(&program))?;
    let signature = program.parse_signature("main", "([Ljava/lang/String;)V");
    let main = signature
        .and_then(|it| program.find_method(class, it))
        .ok_or("the class has no main method")?;

    let start = Instant::now();
    let mut graph = CallGraph::build(&program, Options::new([main]));
    println!("{} methods in {:.0?}", graph.methods().len(), start.elapsed());

    let original = program.body(main)?.clone();
    for site in graph.sites(main).to_vec() {
        let SiteKind::Call(_, callee) = site.kind else { continue };
        let start = Instant::now();
        let difference =
            graph.apply(&mut program, Edit::DeleteCall { method: main, offset: site.offset })?;
        let (methods, edges) = (difference.methods_lost.len(), difference.edges_lost.len());
        println!(
            "without {}: -{methods} methods, -{edges} edges in {:.1?}",
            program.show_method_ref(callee),
            start.elapsed()
        );
        graph.apply(&mut program, Edit::ReplaceBody(original.clone()))?;
    }
    Ok(())
}
