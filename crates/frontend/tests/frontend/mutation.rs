//! Damaged classes give errors or verified bodies, and never a panic.

use std::{env, fs};

use fastrand::Rng;
use quadra_ir::LoaderId;
use rayon::prelude::*;

use crate::exercise::exercise;
use crate::support::{class_names, open, samples};

/// Classes with pattern switches, records and subroutines, and a spread of the JDK's.
fn originals() -> Vec<Vec<u8>> {
    let (own, jdk) = (open(samples()), open("jrt:/java.base"));
    let of_jdk = class_names(&jdk).into_iter().step_by(20).map(|name| {
        jdk.source().unwrap().resources(LoaderId::BOOT, &format!("{name}.class")).remove(0).bytes
    });
    let mut special: Vec<Vec<u8>> = class_names(&own)
        .iter()
        .map(|name| fs::read(samples().join(format!("{name}.class"))).unwrap())
        .collect();
    special.extend((0..10).map(|seed| crate::random_bytecode::class(seed, 2)));
    let mut classes: Vec<Vec<u8>> = of_jdk.filter(|bytes| bytes.len() < 8_000).collect();
    classes.extend(special.iter().cycle().take(classes.len()).cloned());
    classes
}

fn mutate(class: &mut Vec<u8>, random: &mut Rng) {
    // Code lies in the later half, and damage there gets furthest.
    let start = if random.u8(..4) == 0 { 0 } else { class.len() / 2 };
    let (at, other) = (random.usize(start..class.len() - 4), random.usize(start..class.len() - 4));
    match random.u8(..16) {
        0 => _ = class.remove(at),
        1 => class[at..at + 4].copy_from_slice(&[0x7F, 0xFF, 0xFF, 0xFF]),
        2..5 => class.copy_within(other..other + random.usize(1..=4), at),
        5..8 => class[at] ^= 1 << random.u8(..8),
        8..12 => class[at] = class[at].wrapping_add_signed(random.i8(-2..=2)),
        _ => class[at] = random.u8(..202),
    }
}

/// `QUADRA_MUTATIONS` sets how many to try.
#[test]
fn mutated_classes_never_panic() {
    let count: u64 = env::var("QUADRA_MUTATIONS").map_or(10_000, |count| count.parse().unwrap());
    let originals = originals();
    let is_accepted = |&seed: &u64| {
        let mut random = Rng::with_seed(seed);
        let mut class = originals[random.usize(..originals.len())].clone();
        (0..random.u8(1..=3)).for_each(|_| mutate(&mut class, &mut random));
        std::panic::catch_unwind(|| exercise(&class).is_ok())
            .unwrap_or_else(|_| panic!("the mutation with seed {seed} panicked"))
    };
    let accepted = (0..count).into_par_iter().filter(is_accepted).count() as u64;
    assert!(
        (count / 10..count * 9 / 10).contains(&accepted),
        "{accepted} of {count} were accepted"
    );
}
