//! The dataflow analyses on lifted bodies, and the stages of slicing a long IMP program.
#![allow(missing_docs, reason = "criterion's macros make public items")]

use std::hint::black_box;

use criterion::{Criterion, criterion_group, criterion_main};
use quadra_dataflow::{
    Analysis, AvailableExpressions, Chains, CheckedRegisters, Constants, ControlDependence,
    ExposedUses, Faint, Liveness, ReachingDefinitions, solve,
};
use quadra_frontend::Inputs;
use quadra_ir::{Body, Program};
use quadra_slice::{Criterion as SliceCriterion, Slicer, Variable};

fn visit_facts<A: Analysis>(body: &Body, analysis: A) {
    solve(body, analysis).for_each_quad(|_, fact| _ = black_box(fact));
}

fn dataflow(criterion: &mut Criterion) {
    let program =
        Inputs::new().input("jrt:/java.base").open().expect("a JDK is installed").program();
    let mut classes = program.application_classes();
    classes.retain(|&class| program.package_name(class) == "java/util/regex");
    let methods = classes.iter().flat_map(|&class| program.methods(class));
    let bodies: Vec<_> = methods.flat_map(|&method| program.lift(method)).collect();

    let mut group = criterion.benchmark_group("dataflow on java.util.regex");
    group.sample_size(20);
    let mut bench = |name, work: &dyn Fn(&Body)| {
        group.bench_function(name, |bencher| bencher.iter(|| bodies.iter().for_each(work)));
    };
    bench("liveness", &|body| visit_facts(body, Liveness));
    bench("reaching definitions", &|body| visit_facts(body, ReachingDefinitions::new(body)));
    bench("constants", &|body| visit_facts(body, Constants));
    bench("available expressions", &|body| visit_facts(body, AvailableExpressions::new(body)));
    bench("faint variables", &|body| visit_facts(body, Faint::new(&program, body)));
    bench("exposed uses", &|body| visit_facts(body, ExposedUses::new(body)));
    bench("null checks", &|body| visit_facts(body, CheckedRegisters));
    bench("chains", &|body| _ = black_box(Chains::new(body)));
    bench("control dependence", &|body| _ = black_box(ControlDependence::new(body)));
}

/// 100,000 statements over 1,000 variables, nested three deep.
fn long_program() -> String {
    let mut random = fastrand::Rng::with_seed(1);
    let variables: Vec<_> = (0..1000).map(|index| format!("v{index}")).collect();
    let part = "WHILE $ < $ DO $ := $ + $; IF $ = 0 OR $ > $ THEN $ := $ * 2; PRINT($) ELSE \
                REPEAT $ := $ - 1; $ := $ / 3 UNTIL $ < 0 END; $ := $ END; $ := 1;\n";
    let mut text = format!("PROGRAM long; VAR {} : INT BEGIN\n", variables.join(", "));
    for piece in part.repeat(10_000).split_inclusive('$') {
        text += &piece.replace('$', &variables[random.usize(..variables.len())]);
    }
    text + "END"
}

fn slicing(criterion: &mut Criterion) {
    let (text, program) = (long_program(), Program::default());
    let imp = quadra_imp::parse(&text).expect("the program is valid");
    let lowered = imp.lower(&program);
    let (body, slicer) = (&lowered.body, Slicer::new(&lowered.body));
    let at_end = SliceCriterion::statement(body, body.quads().next_back())
        .with_variables([Variable::Register(lowered.register(0))]);

    let mut group = criterion.benchmark_group("100,000 statements of IMP");
    group.sample_size(10);
    group.bench_function("parse", |bencher| bencher.iter(|| quadra_imp::parse(&text)));
    group.bench_function("lower", |bencher| bencher.iter(|| imp.lower(&program)));
    group.bench_function("dependences", |bencher| bencher.iter(|| Slicer::new(body)));
    group.bench_function("slice", |bencher| bencher.iter(|| slicer.backward(&at_end)));
}

criterion_group!(benches, dataflow, slicing);
criterion_main!(benches);
