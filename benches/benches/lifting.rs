//! The frontend's stages, in process. Each iteration starts from a fresh program.
#![allow(missing_docs, reason = "criterion's macros make public items")]

use criterion::{BatchSize, Criterion, criterion_group, criterion_main};
use quadra_frontend::Inputs;
use quadra_ir::{LoaderId, MethodId, Program};

fn open() -> Program {
    Inputs::new().input("jrt:/java.base").open().expect("a JDK is installed").program()
}

/// Loads the classes of `java.util.concurrent`, and gives their methods that have code.
fn load(program: &Program) -> Vec<MethodId> {
    let classes = program
        .application_classes()
        .into_iter()
        .filter(|&class| program.package_name(class) == "java/util/concurrent");
    classes
        .flat_map(|class| program.methods(class))
        .copied()
        .filter(|&method| program.method(method).has_body())
        .collect()
}

fn lifting(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("frontend");
    group.sample_size(20);
    group.bench_function("open the JDK", |bencher| bencher.iter(open));
    group.bench_function("outline the JDK", |bencher| {
        bencher.iter_batched_ref(
            open,
            |program| program.classes_of(LoaderId::BOOT),
            BatchSize::PerIteration,
        );
    });
    group.bench_function("load java.util.concurrent", |bencher| {
        bencher.iter_batched_ref(open, |program| load(program), BatchSize::PerIteration);
    });
    group.bench_function("lift java.util.concurrent", |bencher| {
        let loaded = || {
            let program = open();
            (load(&program), program)
        };
        let lift = |(methods, program): &mut (Vec<MethodId>, Program)| {
            methods
                .iter()
                .map(|&method| program.lift(method).expect("the JDK lifts").quad_count())
                .sum::<usize>()
        };
        bencher.iter_batched_ref(loaded, lift, BatchSize::PerIteration);
    });
    group.finish();
}

criterion_group!(benches, lifting);
criterion_main!(benches);
