//! Floating point.

use super::strict_math;
use crate::natives::Methods;

pub(super) const BITS: Methods = &[native!(
    "doubleToRawLongBits|longBitsToDouble|floatToRawIntBits|intBitsToFloat",
    |_, bits: u64| bits
)];

/// HotSpot computes these with routines that nearly always round correctly, as the system's do.
/// The library's own code, that of `StrictMath`, differs from both in the last bit far more often.
pub(super) const MATH: Methods = &[
    native!("sin", |_, x: f64| x.sin()),
    native!("cos", |_, x: f64| x.cos()),
    native!("tan", |_, x: f64| x.tan()),
    native!("log", |_, x: f64| x.ln()),
    native!("log10", |_, x: f64| libm::log10(x)),
    native!("exp", |_, x: f64| x.exp()),
    native!("sqrt", |_, x: f64| x.sqrt()),
    // In C, unlike in Java, a base of one makes up for any exponent.
    native!("pow", |_, x: f64, y: f64| {
        if y.is_nan() || x.abs() == 1.0 && y.is_infinite() { f64::NAN } else { x.powf(y) }
    }),
];

/// `StrictMath` is specified by fdlibm, from which `libm` descends.
pub(super) const STRICT_MATH: Methods = &[
    native!("sin", |_, x: f64| strict_math::sin(x)),
    native!("cos", |_, x: f64| strict_math::cos(x)),
    native!("tan", |_, x: f64| strict_math::tan(x)),
    native!("asin", |_, x: f64| libm::asin(x)),
    native!("acos", |_, x: f64| libm::acos(x)),
    native!("atan", |_, x: f64| libm::atan(x)),
    native!("atan2", |_, y: f64, x: f64| strict_math::atan2(y, x)),
    native!("log", |_, x: f64| strict_math::log(x)),
    native!("log10", |_, x: f64| strict_math::log10(x)),
    native!("log1p", |_, x: f64| strict_math::log1p(x)),
    native!("expm1", |_, x: f64| libm::expm1(x)),
    native!("sinh", |_, x: f64| strict_math::sinh(x)),
    native!("cosh", |_, x: f64| strict_math::cosh(x)),
    native!("tanh", |_, x: f64| strict_math::tanh(x)),
    native!("sqrt", |_, x: f64| x.sqrt()),
    native!("IEEEremainder", |_, x: f64, y: f64| libm::remainder(x, y)),
];
