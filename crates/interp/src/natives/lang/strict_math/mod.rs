//! The functions of `StrictMath` whose last bit in `libm` is not always the one that Java specifies.
//!
//! Java specifies the algorithms of fdlibm 5.3, so the thresholds, the coefficients and the order of
//! each sum are all given. Thresholds are on the upper half of a double's bits.

mod hyperbolic;
mod logarithms;
mod reduction;
mod trigonometry;

pub(super) use self::hyperbolic::{cosh, sinh, tanh};
pub(super) use self::logarithms::{log, log1p, log10};
pub(super) use self::trigonometry::{atan2, cos, sin, tan};

fn upper(x: f64) -> u32 {
    (x.abs().to_bits() >> 32) as u32
}

fn with_upper(x: f64, upper: u32) -> f64 {
    f64::from_bits(u64::from(upper) << 32 | x.to_bits() & 0xFFFF_FFFF)
}

fn horner(z: f64, coefficients: impl DoubleEndedIterator<Item = f64>) -> f64 {
    coefficients.rev().reduce(|sum, coefficient| coefficient + z * sum).unwrap_or_default()
}
