//! The calls that take a whole program.

use std::io;

use criterion::{BenchmarkId, Criterion, SamplingMode};
use quadra_callgraph::{Algorithm, CallGraph};
use quadra_frontend::{Inputs, Jdk};
use quadra_interp::{Interpreter, Options};
use quadra_ir::LoaderId;

/// From the main methods of three of the JDK's tools, with the reading of their classes.
pub(crate) fn call_graphs(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("tool");
    group.sampling_mode(SamplingMode::Flat);
    for (name, module, class) in [
        ("jar", "jrt:/jdk.jartool", "sun/tools/jar/Main"),
        ("jdeps", "jrt:/jdk.jdeps", "com/sun/tools/jdeps/Main"),
        ("javac", "jrt:/jdk.compiler", "com/sun/tools/javac/Main"),
    ] {
        for algorithm in Algorithm::ALL {
            let build = || {
                let program = Inputs::new().input(module).open().expect("a JDK").program();
                let class = program.find_class(LoaderId::APP, class).expect("the tool is there");
                let methods = program.methods(class).iter().copied();
                let mains = methods.filter(|&method| program.method_name(method) == "main");
                let options = quadra_callgraph::Options::new(mains);
                CallGraph::build(&program, quadra_callgraph::Options { algorithm, ..options })
            };
            let id = BenchmarkId::new(format!("callgraph/{algorithm}"), name);
            group.bench_function(id, |bencher| bencher.iter_with_large_drop(build));
        }
    }
}

/// The skip list, unoptimized. Each turn starts the class library anew, from lifted bodies.
pub(crate) fn runs(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("elements");
    group.sampling_mode(SamplingMode::Flat);
    let jdk = Jdk::find().expect("a JDK");
    let inputs = Inputs::new().input(quadra_testkit::program("SkipList").classes());
    let program = inputs.jdk(jdk.clone()).open().expect("the classes are readable").program();
    let main = program.find_class(LoaderId::APP, "SkipList").expect("the main class loads");
    for elements in [100, 10_000, 100_000] {
        let args = [elements.to_string(), "7".to_owned()];
        let run = || {
            let options = Options { java_home: Some(jdk.home().to_owned()), ..Options::default() };
            let interpreter = Interpreter::new(&program, options).expect("the library starts");
            let outcome = interpreter.with_stdout(io::sink()).run_main(main, &args);
            assert_eq!(outcome.expect("the program runs").exit_code(), 0);
        };
        group.bench_function(BenchmarkId::new("interp/run", elements), |bencher| bencher.iter(run));
    }
}
