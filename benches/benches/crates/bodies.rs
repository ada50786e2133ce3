//! The calls that take one body at a time, on one thread, over classes of `java.desktop`.

use std::hint::black_box;

use criterion::{BatchSize, BenchmarkId, Criterion, SamplingMode, Throughput};
use quadra_alias::{Aliasing, Exit};
use quadra_dataflow::{
    Analysis, AvailableExpressions, Chains, CheckedRegisters, Constants, ControlDependence,
    ExposedUses, Faint, Liveness, ReachingDefinitions, solve,
};
use quadra_frontend::Inputs;
use quadra_ir::{Body, Program, text, verify};
use quadra_opt::{Level, Optimizer, Plan};
use quadra_slice::Slicer;

const CLASSES: [usize; 3] = [10, 100, 1000];

pub(crate) fn measure(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("classes");
    group.sampling_mode(SamplingMode::Flat);
    for classes in CLASSES {
        let program = &open();
        let bodies = &lift(program, classes);
        let quads = bodies.iter().map(Body::quad_count).sum::<usize>();
        group.throughput(Throughput::Elements(quads as u64));
        group.bench_function(BenchmarkId::new("frontend/lift", classes), |bencher| {
            bencher.iter(|| lift(&open(), classes));
        });
        // Each turn gets bodies of its own, as a body keeps the graphs that were asked of it.
        let mut bench = |name, work: &dyn Fn(&mut [Body])| {
            group.bench_function(BenchmarkId::new(name, classes), |bencher| {
                bencher.iter_batched_ref(|| bodies.clone(), |it| work(it), BatchSize::LargeInput);
            });
        };
        bench("ir/verify", &each(|body| verify(program, body).expect("it is valid")));
        bench("ir/print", &each(|body| text::print_body(program, body)));
        bench("dataflow/null-checks", &each(|body| visit(body, CheckedRegisters)));
        bench("dataflow/liveness", &each(|body| visit(body, Liveness)));
        bench("dataflow/faint", &each(|body| visit(body, Faint::new(program, body))));
        bench("dataflow/reaching-defs", &each(|body| visit(body, ReachingDefinitions::new(body))));
        bench("dataflow/constants", &each(|body| visit(body, Constants)));
        bench("dataflow/available", &each(|body| visit(body, AvailableExpressions::new(body))));
        bench("dataflow/exposed-uses", &each(|body| visit(body, ExposedUses::new(body))));
        bench("dataflow/chains", &each(|body| _ = black_box(Chains::new(body))));
        bench("dataflow/control", &each(|body| _ = black_box(ControlDependence::new(body))));
        bench("alias/summaries", &|bodies| {
            let aliasing = Aliasing::new(program, Default::default());
            each(|body| {
                let accesses = aliasing.accesses(body);
                Vec::from_iter(body.quads().map(|quad| accesses.summary(quad, Exit::Any)))
            })(bodies);
        });
        bench("slice/backward", &|bodies| {
            let aliasing = Aliasing::new(program, Default::default());
            each(|body| {
                let last = quadra_slice::Criterion::statement(body, body.quads().next_back());
                Slicer::with_heap(body, &aliasing).backward(&last)
            })(bodies);
        });
        for (name, level) in [("opt/null-checks", Level::NullChecks), ("opt/full", Level::Full)] {
            bench(name, &|bodies| {
                let optimizer = Optimizer::new(program, Plan::level(level));
                each(|body| optimizer.optimize(body).expect("the passes work"))(bodies);
            });
        }
    }
}

fn open() -> Program {
    Inputs::new().input("jrt:/java.desktop").open().expect("a JDK is installed").program()
}

/// The bodies of so many classes, spread evenly over the module.
fn lift(program: &Program, count: usize) -> Vec<Body> {
    let classes = program.application_classes();
    let sample = classes.iter().step_by(classes.len() / count).take(count);
    let methods = sample.flat_map(|&class| program.methods(class));
    let with_code = methods.filter(|&&method| program.method(method).has_body());
    with_code.map(|&method| program.lift(method).expect("the JDK lifts")).collect()
}

fn each<T>(work: impl Fn(&mut Body) -> T) -> impl Fn(&mut [Body]) {
    move |bodies| bodies.iter_mut().for_each(|body| _ = black_box(work(body)))
}

fn visit<A: Analysis>(body: &Body, analysis: A) {
    solve(body, analysis).for_each_quad(|_, fact| _ = black_box(fact));
}
