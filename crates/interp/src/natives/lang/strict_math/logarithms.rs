//! Logarithms.

use std::f64::consts::LOG10_E;

use super::{horner, upper, with_upper};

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
const FRACTION: u32 = 0x000F_FFFF;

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

pub(crate) fn log(x: f64) -> f64 {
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

pub(crate) fn log10(x: f64) -> f64 {
    if !(x > 0.0 && x.is_finite()) {
        return libm::log10(x);
    }
    let (exponent, x) = normalize(x);
    let (k, f) = split(x, exponent, exponent < 0);
    (k * LOG10_2.1 + LOG10_E * log(f + 1.0)) + k * LOG10_2.0
}

pub(crate) fn log1p(x: f64) -> f64 {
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
