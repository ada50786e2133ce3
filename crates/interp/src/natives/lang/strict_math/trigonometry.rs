//! The circular functions.

use std::f64::consts::{FRAC_PI_2, FRAC_PI_4, PI};

use super::reduction::reduce;
use super::{horner, upper, with_upper};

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
const TANGENT: [f64; 13] = [
    0.3333333333333341,
    0.13333333333320124,
    0.05396825397622605,
    0.021869488294859542,
    0.0088632398235993,
    0.0035920791075913124,
    0.0014562094543252903,
    0.0005880412408202641,
    0.0002464631348184699,
    7.817944429395571e-05,
    7.140724913826082e-05,
    -1.8558637485527546e-05,
    2.590730518636337e-05,
];
/// What `FRAC_PI_2` lacks.
const HALF_PI_TAIL: f64 = 6.123233995736766e-17;
const QUARTER_PI_BITS: u32 = 0x3FE9_21FB;

pub(crate) fn sin(x: f64) -> f64 {
    if upper(x) <= QUARTER_PI_BITS { near_sin(x, None) } else { sin_after_quarters(x, 0) }
}

pub(crate) fn cos(x: f64) -> f64 {
    if upper(x) <= QUARTER_PI_BITS { near_cos(x, 0.0) } else { sin_after_quarters(x, 1) }
}

pub(crate) fn tan(x: f64) -> f64 {
    if upper(x) <= QUARTER_PI_BITS {
        return near_tan(x, 0.0, false);
    }
    reduce(x).map_or(f64::NAN, |(quarters, head, tail)| near_tan(head, tail, quarters & 1 != 0))
}

/// Just left of the vertical, fdlibm ends one place past π/2, which `libm` does not.
pub(crate) fn atan2(y: f64, x: f64) -> f64 {
    let is_steep = (upper(y) as i32 - upper(x) as i32) >> 20 > 60;
    if x < 0.0 && y.is_finite() && is_steep {
        return (PI - (FRAC_PI_2 - 2.0 * HALF_PI_TAIL)).copysign(y);
    }
    libm::atan2(y, x)
}

fn sin_after_quarters(x: f64, quarters: i32) -> f64 {
    let Some((turned, head, tail)) = reduce(x) else { return f64::NAN };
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

/// The tangent, a quarter turn further on if `is_turned`.
fn near_tan(x: f64, tail: f64, is_turned: bool) -> f64 {
    let bits = upper(x);
    if bits < 0x3E30_0000 {
        return if is_turned { negative_inverse(x, tail) } else { x };
    }
    if bits < 0x3FE5_9428 {
        let rest = tangent_series(x, tail);
        return if is_turned { negative_inverse(x, rest) } else { x + rest };
    }
    let gap = (FRAC_PI_4 - x.abs()) + (0.5 * HALF_PI_TAIL - tail * x.signum());
    let (rest, one) = (tangent_series(gap, 0.0), if is_turned { -1.0 } else { 1.0 });
    let tangent = gap + rest;
    x.signum() * (one - 2.0 * (gap - (tangent * tangent / (tangent + one) - rest)))
}

/// What the tangent of `x + tail` has beyond `x`.
fn tangent_series(x: f64, tail: f64) -> f64 {
    let z = x * x;
    let every_other = |first| horner(z * z, TANGENT.into_iter().skip(first).step_by(2));
    let cube = z * x;
    (tail + z * (cube * (every_other(1) + z * every_other(2)) + tail)) + TANGENT[0] * cube
}

/// `-1 / (head + tail)`, refined with halves that multiply exactly.
fn negative_inverse(head: f64, tail: f64) -> f64 {
    let shorten = |x: f64| f64::from_bits(x.to_bits() >> 32 << 32);
    let (short, inverse) = (shorten(head + tail), -1.0 / (head + tail));
    let guess = shorten(inverse);
    guess + inverse * ((1.0 + guess * short) + guess * (tail - (short - head)))
}
