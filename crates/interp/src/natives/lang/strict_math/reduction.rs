//! Taking whole quarter turns out of an angle.

use std::f64::consts::{FRAC_2_PI, FRAC_PI_2};

use super::upper;

/// Three runs of 33 bits of π/2, each with what is left after it.
const HALF_PI: [(f64, f64); 3] = [
    (1.5707963267341256, 6.077100506506192e-11),
    (6.077100506303966e-11, 2.0222662487959506e-21),
    (2.0222662487111665e-21, 8.4784276603689e-32),
];
/// π/2 in digits of 24 bits.
const HALF_PI_DIGITS: [f64; 5] = [
    1.570796251296997,
    7.549789415861596e-08,
    5.390302529957765e-15,
    3.282003415807913e-22,
    1.270655753080676e-29,
];
/// The bits of 2/π, from 64 places before the point.
const TWO_OVER_PI: [u64; 20] = [
    0,
    0xA2F9_836E_4E44_1529,
    0xFC27_57D1_F534_DDC0,
    0xDB62_9599_3C43_9041,
    0xFE51_63AB_DEBB_C561,
    0xB724_6E3A_424D_D2E0,
    0x0649_2EEA_09D1_921C,
    0xFE1D_EB1C_B129_A73E,
    0xE882_35F5_2EBB_4484,
    0xE99C_7026_B45F_7E41,
    0x3991_D639_8353_39F4,
    0x9C84_5F8B_BDF9_283B,
    0x1FF8_97FF_DE05_980F,
    0xEF2F_118B_5A0A_6D1F,
    0x6D36_7ECF_27CB_09B7,
    0x4F46_3F66_9E5F_EA2D,
    0x7527_BAC7_EBE5_F17B,
    0x3D07_39F7_8A52_92EA,
    0x6BFB_5FB1_1F8D_5D08,
    0x5603_3046_FC7B_6BAB,
];
const DIGIT: i32 = 24;
const DIGIT_MASK: u128 = (1 << DIGIT) - 1;

/// The nearest multiple of π/2, right in its last two bits, and the remainder in two parts.
pub(super) fn reduce(x: f64) -> Option<(i32, f64, f64)> {
    let (quarters, head, tail) = match upper(x) {
        _ if !x.is_finite() => return None,
        ..=0x4139_21FB => reduce_small(x.abs()),
        _ => reduce_large(x.abs()),
    };
    Some(if x < 0.0 { (-quarters, -head, -tail) } else { (quarters, head, tail) })
}

fn reduce_small(x: f64) -> (i32, f64, f64) {
    let quarters = (x * FRAC_2_PI + 0.5).floor();
    let (mut exact, mut inexact) = (x - quarters * HALF_PI[0].0, quarters * HALF_PI[0].1);
    for ((run, rest), spare_bits) in HALF_PI[1..].iter().zip([16, 49]) {
        let is_far = quarters < 32.0 && upper(x) != upper(quarters * FRAC_PI_2);
        let lost_bits = (upper(x) >> 20) as i32 - (upper(exact - inexact) >> 20) as i32;
        if !is_far && lost_bits > spare_bits {
            let (before, part) = (exact, quarters * run);
            exact -= part;
            inexact = quarters * rest - ((before - exact) - part);
        }
    }
    let head = exact - inexact;
    (quarters as i32, head, (exact - head) - inexact)
}

/// Multiplies by just those digits of 2/π that decide the quadrant and the remainder.
fn reduce_large(x: f64) -> (i32, f64, f64) {
    let digits = u128::from(x.to_bits() & ((1 << 52) - 1) | 1 << 52) << 19;
    let exponent = (x.to_bits() >> 52) as i32 - 1023 - 23;
    let skipped = ((exponent - 3) / DIGIT).max(0);
    let column = |index: i32| -> u128 {
        let part =
            |it| (digits >> (DIGIT * (2 - it)) & DIGIT_MASK) * two_over_pi(skipped + index - it);
        (0..3).map(part).sum()
    };
    let mut product = (0..=4).fold(0, |sum, index| (sum << DIGIT) + column(index));
    let mut places = DIGIT * (skipped + 5) - exponent;
    let fraction = |product: u128, places: i32| {
        let spare = (128 - places).max(0);
        (product << spare) as i128 >> spare
    };
    let quarters = (product >> (places - 1)).div_ceil(2) as i32 & 3;
    // Leading zeros are made up for with as many more digits.
    let zeros = (1..=4)
        .rev()
        .take_while(|it| fraction(product, places).unsigned_abs() >> (DIGIT * it) == 0);
    for index in 5..5 + zeros.count() as i32 {
        (product, places) = ((product << DIGIT).wrapping_add(column(index)), places + DIGIT);
    }
    let fraction = fraction(product, places);
    let ((head, tail), sign) =
        (times_half_pi(fraction.unsigned_abs(), places), fraction.signum() as f64);
    (quarters, sign * head, sign * tail)
}

/// The digit of 2/π at this place after the point.
fn two_over_pi(place: i32) -> u128 {
    let bit = (64 + DIGIT * place) as usize;
    let word = |index| u128::from(TWO_OVER_PI.get(index).copied().unwrap_or(0));
    (word(bit / 64) << 64 | word(bit / 64 + 1)) << (bit % 64) >> (128 - DIGIT)
}

/// `fraction / 2^places` times π/2, in two parts.
fn times_half_pi(fraction: u128, places: i32) -> (f64, f64) {
    let count = (128 - fraction.leading_zeros()).div_ceil(DIGIT as u32).max(1) as i32;
    let digit = |shift| libm::scalbn((fraction >> shift & DIGIT_MASK) as f64, shift - places);
    let digits: Vec<_> = (0..count).rev().map(|it| digit(DIGIT * it)).collect();
    let column =
        |index| digits[..=index].iter().rev().zip(HALF_PI_DIGITS).map(|(a, b)| a * b).sum();
    let columns: Vec<f64> = (0..digits.len()).map(column).collect();
    let head: f64 = columns.iter().rev().sum();
    (head, columns[1..].iter().fold(columns[0] - head, |sum, it| sum + it))
}
