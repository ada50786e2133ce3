//! The corner cases that the JVM specification spells out for each instruction.

use quadra_ir::{BinaryOp, Cond, Const, Kind, UnaryOp};

fn binary(op: BinaryOp, a: impl Into<Const>, b: impl Into<Const>) -> Option<Const> {
    op.fold(a.into(), b.into())
}

#[test]
fn integers_wrap_and_shifts_use_the_low_bits() {
    assert_eq!(binary(BinaryOp::Div, i32::MIN, -1), Some(i32::MIN.into()));
    assert_eq!(binary(BinaryOp::Rem, i64::MIN, -1_i64), Some(0_i64.into()));
    assert_eq!(binary(BinaryOp::Rem, -7, 2), Some((-1).into()));
    assert_eq!(binary(BinaryOp::Div, 1, 0), None);
    assert_eq!(binary(BinaryOp::Shl, 1, 33), Some(2.into()));
    assert_eq!(binary(BinaryOp::Shl, 1_i64, 33), Some((1_i64 << 33).into()));
    assert_eq!(binary(BinaryOp::Ushr, -1, -1), Some(1.into()));
    assert_eq!(binary(BinaryOp::Shr, -8_i64, 65), Some((-4_i64).into()));
    assert_eq!(binary(BinaryOp::Add, 1, 1_i64), None);
}

#[test]
fn floats_keep_nan_and_signed_zero() {
    assert_eq!(binary(BinaryOp::CmpL, f32::NAN, 0_f32), Some((-1).into()));
    assert_eq!(binary(BinaryOp::CmpG, f64::NAN, 0.0), Some(1.into()));
    assert_eq!(binary(BinaryOp::CmpG, -0.0, 0.0), Some(0.into()));
    assert_eq!(binary(BinaryOp::Rem, -5.5, 2.0), Some((-1.5).into()));
    assert_eq!(UnaryOp::Neg.fold(0.0.into()), Some((-0.0).into()));
}

#[test]
fn conversions_saturate_and_truncate() {
    assert_eq!(UnaryOp::ToInt.fold(f64::NAN.into()), Some(0.into()));
    assert_eq!(UnaryOp::ToInt.fold(1e20.into()), Some(i32::MAX.into()));
    assert_eq!(UnaryOp::ToLong.fold((-1e30_f32).into()), Some(i64::MIN.into()));
    assert_eq!(UnaryOp::ToInt.fold((1_i64 << 32 | 5).into()), Some(5.into()));
    assert_eq!(UnaryOp::ToByte.fold(200.into()), Some((-56).into()));
    assert_eq!(UnaryOp::ToChar.fold((-1).into()), Some(65535.into()));
}

#[test]
fn negated_and_swapped_tests_agree_with_the_original() {
    use Cond::*;
    let doubles = [f64::NAN, -0.0, 0.0, 1.0].map(Const::from);
    for (kind, values) in [(Kind::Double, doubles), (Kind::Int, [-1, 0, 1, 2].map(Const::from))] {
        let conds = [Eq, Ne, Lt, Le, Gt, Ge, NotLt, NotLe, NotGt, NotGe];
        for cond in conds.into_iter().filter(|cond| cond.applies_to(kind)) {
            for (a, b) in values.iter().flat_map(|&a| values.map(|b| (a, b))) {
                let holds = cond.fold(a, b).unwrap();
                assert_eq!(cond.negated(kind).fold(a, b), Some(!holds));
                assert_eq!(cond.swapped().fold(b, a), Some(holds));
            }
        }
    }
}
