//! The stages after lifting, in process and on one thread.
#![allow(missing_docs, reason = "criterion's macros make public items")]

use std::hint::black_box;
use std::io;
use std::time::Duration;

use criterion::{BatchSize, Criterion, criterion_group, criterion_main};
use quadra_dataflow::{Constants, Faint, Liveness, ReachingDefinitions, solve};
use quadra_frontend::{Inputs, Jdk};
use quadra_interp::{Interpreter, Options};
use quadra_ir::{Body, LoaderId, Program};
use quadra_opt::{Level, Optimizer, Plan};

/// The JDK, and the bodies of `java.util.regex`: loops, switches and many virtual calls.
fn sample() -> (Program, Vec<Body>) {
    let program = Inputs::new().input("jrt:/java.base").open().expect("a JDK").program();
    let classes = program.application_classes().into_iter();
    let bodies = classes
        .filter(|&class| program.package_name(class) == "java/util/regex")
        .flat_map(|class| program.methods(class))
        .filter(|&&method| program.method(method).has_body())
        .map(|&method| program.lift(method).expect("the JDK lifts"))
        .collect();
    (program, bodies)
}

fn dataflow(criterion: &mut Criterion) {
    let (program, bodies) = sample();
    let mut group = criterion.benchmark_group("dataflow");
    let mut bench = |name, analyse: &dyn Fn(&Body)| {
        group.bench_function(name, |bencher| bencher.iter(|| bodies.iter().for_each(analyse)));
    };
    bench("liveness", &|body| _ = black_box(solve(body, Liveness)));
    bench("faint", &|body| _ = black_box(solve(body, Faint::new(&program, body))));
    bench("reaching-defs", &|body| _ = black_box(solve(body, ReachingDefinitions::new(body))));
    bench("constants", &|body| _ = black_box(solve(body, Constants)));
}

fn optimizer(criterion: &mut Criterion) {
    let (program, bodies) = sample();
    let mut group = criterion.benchmark_group("opt");
    for level in [Level::NullChecks, Level::Full] {
        let optimize = |bodies: &mut Vec<Body>| {
            let optimizer = Optimizer::new(&program, Plan::level(level));
            bodies.iter_mut().try_for_each(|body| optimizer.optimize(body)).expect("passes work");
        };
        group.bench_function(level.name(), |bencher| {
            bencher.iter_batched_ref(|| bodies.clone(), optimize, BatchSize::PerIteration);
        });
    }
}

/// Each iteration starts the class library anew, from bodies that are already lifted.
fn interpreter(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("interp");
    let jdk = Jdk::find().expect("a JDK");
    for (name, args) in [("Hello", ""), ("QuickSort", "20000 7"), ("SkipList", "2000 7")] {
        let inputs = Inputs::new().input(quadra_testkit::program(name).classes()).jdk(jdk.clone());
        let program = inputs.open().expect("the classes are readable").program();
        let main = program.find_class(LoaderId::APP, name).expect("the main class loads");
        let args: Vec<String> = args.split_whitespace().map(str::to_owned).collect();
        let run = || {
            let options = Options { java_home: Some(jdk.home().to_owned()), ..Options::default() };
            let interpreter = Interpreter::new(&program, options).expect("the library starts");
            let outcome = interpreter.with_stdout(io::sink()).run_main(main, &args);
            assert_eq!(outcome.expect("the program runs").exit_code(), 0);
        };
        group.bench_function(name, |bencher| bencher.iter(run));
    }
}

criterion_group! {
    name = benches;
    config = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(500))
        .measurement_time(Duration::from_secs(2));
    targets = dataflow, optimizer, interpreter
}
criterion_main!(benches);
