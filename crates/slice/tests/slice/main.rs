//! Slices of random graphs with handlers, endless loops, fields and arrays. What is outside a slice
//! may do anything, and the criterion must not notice.

mod machine;
mod random;

use quadra_alias::{Aliasing, Analysis};
use quadra_ir::{Body, Program, QuadId, text};
use quadra_slice::{Criterion, Slicer, Variable};

use crate::machine::Machine;

fn for_each_body(count: u64, mut check: impl FnMut(u64, &Body, &Slicer, &str)) {
    for seed in 0..count {
        let (mut program, source) = (Program::default(), random::method(seed));
        let body = text::parse_body(&mut program, &source).expect(&source);
        let aliasing = Aliasing::new(&program, Analysis::default());
        check(
            seed,
            &body,
            &Slicer::with_heap(&body, &aliasing),
            &text::print_body(&program, &body),
        );
    }
}

fn reachable(body: &Body) -> Vec<QuadId> {
    body.cfg().reverse_postorder().iter().flat_map(|&block| &body[block].quads).copied().collect()
}

#[test]
fn nothing_outside_a_backward_slice_changes_what_the_criterion_sees() {
    let (mut arrivals, mut outside) = (0, 0);
    for_each_body(4000, |seed, body, slicer, text| {
        let mut random = fastrand::Rng::with_seed(seed);
        let at = random.choice(reachable(body)).unwrap();
        let reg = random.choice(body.regs()).unwrap();
        let criterion = Criterion::statement(body, [at]).with_variables([Variable::Register(reg)]);
        let slice = slicer.backward(&criterion);
        let original = Machine::run(body, |_| true, (at, reg));
        let mangled = Machine::run(body, |quad| slice.follows(quad), (at, reg));
        // Either run may spend its steps in a loop that is not in the slice.
        let agree = original.seen.iter().zip(&mangled.seen).all(|(a, b)| a == b);
        let counts_agree =
            !(original.ends && mangled.ends) || original.seen.len() == mangled.seen.len();
        assert!(
            agree && counts_agree,
            "{reg} at {at}: {:?}\n{text}",
            Vec::from_iter(slice.quads())
        );
        arrivals += usize::from(!original.seen.is_empty());
        outside += reachable(body).len() - slice.quads().count();
    });
    assert!(arrivals > 2000 && outside > 20_000, "{arrivals} {outside}");
}

#[test]
fn forward_and_backward_slices_mirror_each_other() {
    for_each_body(400, |_, body, slicer, text| {
        let quads = reachable(body);
        let whole = |&quad: &QuadId| Criterion::statement(body, [quad]);
        let backward = Vec::from_iter(quads.iter().map(|it| slicer.backward(&whole(it))));
        for cause in &quads {
            let forward = slicer.forward(&whole(cause));
            // Each direction tells replaced stores by the registers at its own end.
            if forward
                .quads()
                .any(|it| body[it].op.heap_access().is_some_and(|it| it.stored.is_some()))
            {
                continue;
            }
            for (&effect, backward) in quads.iter().zip(&backward) {
                assert_eq!(
                    forward.contains(effect),
                    backward.contains(*cause),
                    "{cause} to {effect}\n{text}"
                );
            }
        }
    });
}

#[test]
fn nothing_outside_a_forward_slice_notices_a_change_to_the_criterion() {
    for_each_body(2000, |seed, body, slicer, text| {
        let at = fastrand::Rng::with_seed(seed).choice(reachable(body)).unwrap();
        let slice = slicer.forward(&Criterion::statement(body, [at]));
        for quad in reachable(body).into_iter().filter(|&quad| !slice.contains(quad)) {
            body[quad].op.for_each_use(|reg| {
                let original = Machine::run(body, |_| true, (quad, reg));
                let changed = Machine::run(body, |it| it != at, (quad, reg));
                let agree = original.seen.iter().zip(&changed.seen).all(|(a, b)| a == b);
                assert!(agree, "{reg} at {quad} from {at}\n{text}");
            });
        }
    });
}
