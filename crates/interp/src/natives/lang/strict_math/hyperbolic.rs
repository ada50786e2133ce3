//! The hyperbolic functions.

use super::upper;

/// Half of `e^x` for a large `x`, where `e^x` itself may overflow.
fn half_exp(x: f64) -> f64 {
    let root = libm::exp(0.5 * x);
    if upper(x) < 0x4086_2E42 { 0.5 * libm::exp(x) } else { 0.5 * root * root }
}

pub(crate) fn sinh(x: f64) -> f64 {
    let t = libm::expm1(x.abs());
    let magnitude = match upper(x) {
        ..0x3E30_0000 => x,
        0x3E30_0000..0x3FF0_0000 => 0.5 * (2.0 * t - t * t / (t + 1.0)),
        0x3FF0_0000..0x4036_0000 => 0.5 * (t + t / (t + 1.0)),
        _ => half_exp(x.abs()),
    };
    magnitude.copysign(x)
}

pub(crate) fn cosh(x: f64) -> f64 {
    let (t, power) = (libm::expm1(x.abs()), libm::exp(x.abs()));
    match upper(x) {
        ..0x3FD6_2E43 => 1.0 + t * t / (2.0 * (1.0 + t)),
        0x3FD6_2E43..0x4036_0000 => 0.5 * power + 0.5 / power,
        _ => half_exp(x.abs()),
    }
}

pub(crate) fn tanh(x: f64) -> f64 {
    let t = libm::expm1(if x.abs() < 1.0 { -2.0 } else { 2.0 } * x.abs());
    let magnitude = match upper(x) {
        ..0x3C80_0000 => x,
        0x3C80_0000..0x3FF0_0000 => -t / (t + 2.0),
        _ => 1.0 - 2.0 / (t + 2.0),
    };
    magnitude.copysign(x)
}
