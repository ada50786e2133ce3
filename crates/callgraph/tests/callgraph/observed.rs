//! Every call that the interpreter sees the application make is an edge.

use std::collections::BTreeSet;

use quadra_callgraph::Algorithm;
use quadra_interp::{Interest, Interpreter, Observer, Options, Site};
use quadra_ir::{Body, MethodId, Program, Provenance};
use quadra_testkit::{Group, Jdk};

use crate::{build, load, method};

struct Calls<'p> {
    program: &'p Program,
    seen: BTreeSet<(MethodId, u32, MethodId)>,
}

impl Calls<'_> {
    /// Classes that the run itself defines, such as proxies, are in no graph.
    fn is_static(&self, method: MethodId) -> bool {
        self.program.provenance(self.program.host(self.program.method_class(method)))
            != Provenance::RunTime
    }
}

impl Observer for Calls<'_> {
    fn interest(&mut self, body: &Body) -> Interest {
        let calls =
            self.is_static(body.method()) && self.program.is_application_method(body.method());
        Interest { calls, ..Interest::default() }
    }

    fn call(&mut self, site: Site<'_>, target: MethodId) {
        if self.is_static(target) {
            self.seen.insert((site.method(), site.origin().offset, target));
        }
    }
}

fn missed_calls(group: Group) -> Vec<String> {
    let mut missed = Vec::new();
    for example in group.programs().iter().filter(|it| it.max_heap.is_none()) {
        let (program, main) = (load(&example.classes()), format!("{}.main", example.name));
        let graph = build(&program, &main, Algorithm::Cpa);
        let mut calls = Calls { program: &program, seen: BTreeSet::new() };
        let (java_home, class_path) =
            (Some(Jdk::installed().home().into()), example.classes().display().to_string());
        Interpreter::new(&program, Options { java_home, class_path, ..Options::default() })
            .unwrap()
            .with_observer(&mut calls)
            .with_stdin(&mut example.stdin.as_bytes())
            .with_stdout(&mut std::io::sink())
            .with_stderr(&mut std::io::sink())
            .run_main(program.method_class(method(&program, &main)), &example.args)
            .unwrap();
        assert!(!calls.seen.is_empty(), "{main}");
        for (caller, offset, callee) in calls.seen {
            if !graph.sites_reaching(caller, callee).any(|it| it.offset == offset) {
                missed.push(format!(
                    "{}@{offset} -> {}",
                    program.show_method(caller),
                    program.show_method(callee)
                ));
            }
        }
    }
    missed
}

#[test]
fn in_the_example_programs() {
    assert_eq!(missed_calls(Group::Programs), [""; 0]);
}

#[test]
fn in_the_conformance_programs() {
    assert_eq!(missed_calls(Group::Conformance), [""; 0]);
}
