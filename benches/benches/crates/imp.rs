//! The stages of slicing one long IMP program.

use criterion::{BenchmarkId, Criterion, SamplingMode, Throughput};
use quadra_ir::Program;
use quadra_slice::{Slicer, Variable};

pub(crate) fn measure(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("statements");
    group.sampling_mode(SamplingMode::Flat);
    for statements in [1_000, 10_000, 100_000] {
        let (text, program) = (quadra_benches::imp_program(statements), Program::default());
        let imp = quadra_imp::parse(&text).expect("the program is valid");
        let lowered = imp.lower(&program);
        let at_end =
            quadra_slice::Criterion::statement(&lowered.body, lowered.body.quads().next_back())
                .with_variables([Variable::Register(lowered.register(0))]);

        let id = |name| BenchmarkId::new(name, statements);
        group.throughput(Throughput::Elements(statements as u64));
        group.bench_function(id("imp/parse"), |bencher| bencher.iter(|| quadra_imp::parse(&text)));
        group.bench_function(id("imp/lower"), |bencher| bencher.iter(|| imp.lower(&program)));
        group.bench_function(id("slice/backward"), |bencher| {
            bencher.iter(|| Slicer::new(&lowered.body).backward(&at_end));
        });
    }
}
