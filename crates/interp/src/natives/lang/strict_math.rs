//! The functions of `StrictMath` whose last bit in `libm` is not always the one that Java specifies.
//!
//! Java specifies the algorithms of fdlibm 5.3, so the thresholds, the coefficients and the order of
//! each sum are all given. Thresholds are on the upper half of a double's bits.

use std::f64::consts::{FRAC_2_PI, FRAC_PI_2, LOG10_E};

const SINE: [f64; 6] = [
    -0.16666666666666632,
    0.00833333333332249,
    -0.0001984126982985795,
    2.7557313707070068e-06,
    -2.5050760253406863e-08,
    1.58969099521155e-10,
];
const COSINE: [f64; 6] = [
    0.0416666666666666,
    -0.001388888888887411,
    2.480158728947673e-05,
    -2.7557314351390663e-07,
    2.087572321298175e-09,
    -1.1359647557788195e-11,
];
const LOGARITHM: [f64; 7] = [
    0.6666666666666735,
    0.3999999999940942,
    0.2857142874366239,
    0.22222198432149784,
    0.1818357216161805,
    0.15313837699209373,
    0.14798198605116586,
];
/// Constants in two parts, the first short enough to multiply exactly.
const LN_2: (f64, f64) = (0.6931471803691238, 1.9082149292705877e-10);
const LOG10_2: (f64, f64) = (0.30102999566361177, 3.694239077158931e-13);
/// Three runs of 33 bits of π/2, each with what is left after it.
const HALF_PI: [(f64, f64); 3] = [
    (1.5707963267341256, 6.077100506506192e-11),
    (6.077100506303966e-11, 2.0222662487959506e-21),
    (2.0222662487111665e-21, 8.4784276603689e-32),
];
/// What `FRAC_PI_2` lacks.
const HALF_PI_TAIL: f64 = 6.123233995736766e-17;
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
const QUARTER_PI_BITS: u32 = 0x3FE9_21FB;
const FRACTION: u32 = 0x000F_FFFF;

fn upper(x: f64) -> u32 {
    (x.abs().to_bits() >> 32) as u32
}

fn with_upper(x: f64, upper: u32) -> f64 {
    f64::from_bits(u64::from(upper) << 32 | x.to_bits() & 0xFFFF_FFFF)
}

fn horner(z: f64, coefficients: impl DoubleEndedIterator<Item = f64>) -> f64 {
    coefficients.rev().reduce(|sum, coefficient| coefficient + z * sum).unwrap_or_default()
}

pub(super) fn sin(x: f64) -> f64 {
    if upper(x) <= QUARTER_PI_BITS { near_sin(x, None) } else { sin_after_quarters(x, 0) }
}

pub(super) fn cos(x: f64) -> f64 {
    if upper(x) <= QUARTER_PI_BITS { near_cos(x, 0.0) } else { sin_after_quarters(x, 1) }
}

fn sin_after_quarters(x: f64, quarters: i32) -> f64 {
    let (turned, head, tail) = match upper(x) {
        _ if !x.is_finite() => return f64::NAN,
        ..=0x4139_21FB => reduce(x.abs()),
        _ => reduce_large(x.abs()),
    };
    let (turned, head, tail) = if x < 0.0 { (-turned, -head, -tail) } else { (turned, head, tail) };
    let quarters = quarters + turned;
    let value = if quarters & 1 == 0 { near_sin(head, Some(tail)) } else { near_cos(head, tail) };
    if quarters & 2 == 0 { value } else { -value }
}

fn near_sin(x: f64, tail: Option<f64>) -> f64 {
    let z = x * x;
    let (cube, rest) = (z * x, horner(z, SINE.into_iter().skip(1)));
    match tail {
        _ if upper(x) < 0x3E40_0000 => x,
        None => x + cube * (SINE[0] + z * rest),
        Some(tail) => x - ((z * (0.5 * tail - cube * rest) - tail) - cube * SINE[0]),
    }
}

fn near_cos(x: f64, tail: f64) -> f64 {
    let z = x * x;
    let split = match upper(x) {
        ..0x3FD3_3333 => 0.0,
        0x3FE9_0001.. => 0.28125,
        bits => with_upper(0.0, bits - 0x0020_0000),
    };
    (1.0 - split) - ((0.5 * z - split) - (z * (z * horner(z, COSINE.into_iter())) - x * tail))
}

/// The nearest multiple of π/2, and the remainder in two parts.
fn reduce(x: f64) -> (i32, f64, f64) {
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

/// Multiplies by just those bits of 2/π that decide the quadrant and 126 bits of the remainder.
fn reduce_large(x: f64) -> (i32, f64, f64) {
    let mantissa = u128::from(x.to_bits() & ((1 << 52) - 1) | 1 << 52);
    let first_bit = (x.to_bits() >> 52) as usize + 62 - 1075;
    let [high, middle, low] = [0, 1, 2].map(|index| {
        let pair = &TWO_OVER_PI[first_bit / 64 + index..];
        mantissa * ((u128::from(pair[0]) << 64 | u128::from(pair[1])) << (first_bit % 64) >> 64)
    });
    let product = (high << 64).wrapping_add(middle).wrapping_add(low >> 64);
    let fraction = (product << 2) as i128;
    let scale = 0.5_f64.powi(128);
    let (head, tail) =
        (fraction as f64 * scale, (fraction - fraction as f64 as i128) as f64 * scale);
    let angle = head * FRAC_PI_2;
    let error = head.mul_add(FRAC_PI_2, -angle) + (head * HALF_PI_TAIL + tail * FRAC_PI_2);
    (
        (product >> 126) as i32 + i32::from(fraction < 0),
        angle + error,
        (angle - (angle + error)) + error,
    )
}

/// The exponent of a positive number, and the number with no leading zeros in its fraction.
fn normalize(x: f64) -> (i32, f64) {
    let (shift, x) = if x.is_normal() { (0, x) } else { (54, x * 2_f64.powi(54)) };
    ((upper(x) >> 20) as i32 - 1023 - shift, x)
}

/// The exponent `k` and the `f` for which `x` is `2^k (1 + f)`; `f` is negative if `halves`.
fn split(x: f64, exponent: i32, halves: bool) -> (f64, f64) {
    let scaled =
        with_upper(x, upper(x) & FRACTION | if halves { 0x3FE0_0000 } else { 0x3FF0_0000 });
    (f64::from(exponent + i32::from(halves)), scaled - 1.0)
}

pub(super) fn log(x: f64) -> f64 {
    if !(x > 0.0 && x.is_finite()) {
        return libm::log(x);
    }
    let (exponent, x) = normalize(x);
    let bits = upper(x) & FRACTION;
    let (k, f) = split(x, exponent, bits >= 0x6_A09C);
    let s = f / (2.0 + f);
    let (z, half_square) = (s * s, 0.5 * f * f);
    let every_other = |first| horner(z * z, LOGARITHM.into_iter().skip(first).step_by(2));
    let series = z * every_other(0) + z * z * every_other(1);
    let correction = match bits {
        0 | 0xF_FFFE.. => f * f * (0.5 - 1.0 / 3.0 * f) - k * LN_2.1,
        0x6_147A..=0x6_B851 => half_square - (s * (half_square + series) + k * LN_2.1),
        _ => s * (f - series) - k * LN_2.1,
    };
    k * LN_2.0 - (correction - f)
}

pub(super) fn log10(x: f64) -> f64 {
    if !(x > 0.0 && x.is_finite()) {
        return libm::log10(x);
    }
    let (exponent, x) = normalize(x);
    let (k, f) = split(x, exponent, exponent < 0);
    (k * LOG10_2.1 + LOG10_E * log(f + 1.0)) + k * LOG10_2.0
}

pub(super) fn log1p(x: f64) -> f64 {
    match upper(x) {
        _ if !(x > -1.0 && x.is_finite()) => return libm::log1p(x),
        ..0x3C90_0000 => return x,
        0x3C90_0000..0x3E20_0000 => return x - x * x * 0.5,
        _ => {}
    }
    let (mut k, mut f, mut error, mut is_tiny) = (0.0, x, 0.0, false);
    if upper(x) >= if x > 0.0 { 0x3FDA_827A } else { 0x3FD2_BEC4 } {
        let is_huge = upper(x) >= 0x4340_0000;
        let (exponent, sum) = normalize(if is_huge { x } else { 1.0 + x });
        if !is_huge {
            error = if exponent > 0 { 1.0 - (sum - x) } else { x - (sum - 1.0) } / sum;
        }
        (k, f) = split(sum, exponent, upper(sum) & FRACTION >= 0x6_A09E);
        is_tiny = matches!(upper(sum) & FRACTION, 0 | 0xF_FFFD..);
    }
    let (s, half_square) = (f / (2.0 + f), 0.5 * f * f);
    let low = if k == 0.0 { 0.0 } else { k * LN_2.1 + error };
    let correction = match is_tiny {
        true => half_square * (1.0 - 2.0 / 3.0 * f) - low,
        false => {
            half_square - (s * (half_square + s * s * horner(s * s, LOGARITHM.into_iter())) + low)
        }
    };
    k * LN_2.0 - (correction - f)
}

/// Half of `e^x` for a large `x`, where `e^x` itself may overflow.
fn half_exp(x: f64) -> f64 {
    let root = libm::exp(0.5 * x);
    if upper(x) < 0x4086_2E42 { 0.5 * libm::exp(x) } else { 0.5 * root * root }
}

pub(super) fn sinh(x: f64) -> f64 {
    let t = libm::expm1(x.abs());
    let magnitude = match upper(x) {
        ..0x3E30_0000 => x,
        0x3E30_0000..0x3FF0_0000 => 0.5 * (2.0 * t - t * t / (t + 1.0)),
        0x3FF0_0000..0x4036_0000 => 0.5 * (t + t / (t + 1.0)),
        _ => half_exp(x.abs()),
    };
    magnitude.copysign(x)
}

pub(super) fn cosh(x: f64) -> f64 {
    let (t, power) = (libm::expm1(x.abs()), libm::exp(x.abs()));
    match upper(x) {
        ..0x3FD6_2E43 => 1.0 + t * t / (2.0 * (1.0 + t)),
        0x3FD6_2E43..0x4036_0000 => 0.5 * power + 0.5 / power,
        _ => half_exp(x.abs()),
    }
}

pub(super) fn tanh(x: f64) -> f64 {
    let t = libm::expm1(if x.abs() < 1.0 { -2.0 } else { 2.0 } * x.abs());
    let magnitude = match upper(x) {
        ..0x3C80_0000 => x,
        0x3C80_0000..0x3FF0_0000 => -t / (t + 2.0),
        _ => 1.0 - 2.0 / (t + 2.0),
    };
    magnitude.copysign(x)
}
