//! Jumps, and the checks that stand alone. Each jump counts in `x` how often it is taken.

use quadra_ir::Cond::{self, *};
use quadra_ir::Kind;

use super::Mode::{self, Constant, InSlot, Latest};
use super::{Instr, OrSlow, Slot, Source, handler, specialize};
use crate::word::Word;

/// Gives a jump its distance in instructions, and the fuel that it costs.
pub(crate) fn aim(jump: Instr, distance: i32, cost: u32) -> Instr {
    Instr { y: (distance * size_of::<Instr>() as i32) as u32, z: cost, ..jump }
}

/// How often a jump was taken.
pub(crate) fn times_taken(jump: Instr) -> u64 {
    jump.x
}

pub(crate) fn goto() -> Instr {
    Instr::new(handler!(|cpu| cpu.jump()))
}

/// Whether a branch can hold this constant as its right operand.
pub(crate) fn fits_branch(kind: Kind, word: u64) -> bool {
    match kind {
        Kind::Long => i32::try_from(word as i64).is_ok(),
        Kind::Double => f64::from(f64::from_word(word) as f32) == f64::from_word(word),
        Kind::Int | Kind::Float | Kind::Ref => true,
    }
}

/// Jumps if `a cond b`, or `a cond key`. `cond` must apply to `kind`. Only `lhs` can be the
/// latest result, and only `rhs` a constant.
pub(crate) fn branch(cond: Cond, kind: Kind, lhs: Source, rhs: Source) -> Instr {
    let modes = (lhs.mode(), rhs.mode());
    macro_rules! on {
        ($ty:ty, $narrow:ty, $conds:tt) => {
            specialize!(COND: Cond = cond, $conds => specialize!(
                MODES: (Mode, Mode) = modes,
                [(InSlot, InSlot), (InSlot, Constant), (Latest, InSlot), (Latest, Constant)] =>
                handler!(|cpu| {
                    let instr = cpu.instr();
                    let constant = <$ty>::from(<$narrow>::from_word(instr.key().to_word()));
                    let lhs: $ty = cpu.operand(MODES.0, instr.a, 0);
                    let rhs = cpu.operand(MODES.1, instr.b, constant.to_word());
                    if COND.holds(lhs, rhs) { cpu.jump() } else { cpu.next() }
                })
            ))
        };
    }
    let run = match kind {
        Kind::Int | Kind::Ref => on!(i32, i32, [Eq, Ne, Lt, Le, Gt, Ge]),
        Kind::Long => on!(i64, i32, [Eq, Ne, Lt, Le, Gt, Ge]),
        Kind::Float => on!(f32, f32, [Eq, Ne, Lt, Le, Gt, Ge, NotLt, NotLe, NotGt, NotGe]),
        Kind::Double => on!(f64, f32, [Eq, Ne, Lt, Le, Gt, Ge, NotLt, NotLe, NotGt, NotGe]),
    };
    let (b, word) = rhs.split();
    let key = if kind == Kind::Double { (f64::from_word(word) as f32).to_word() } else { word };
    Instr { a: lhs.split().0, b, ..Instr::new(run) }.with_key(key as i32)
}

/// Takes one of the `count` gotos that follow, for the keys from `first` on, or else the next.
pub(crate) fn table_switch(value: Slot, first: i32, count: u32) -> Instr {
    let run = handler!(|cpu| {
        let instr = cpu.instr();
        let case = cpu.get::<i32>(instr.a).wrapping_sub(instr.key()) as u32;
        cpu.pc = cpu.pc.plus(1 + case.min(instr.y) as usize);
        cpu.jump()
    });
    Instr { a: value, y: count, ..Instr::new(run) }.with_key(first)
}

/// Takes one of the `count` [cases](case) that follow, whose keys ascend, or else the next goto.
pub(crate) fn lookup_switch(value: Slot, count: u32) -> Instr {
    let run = handler!(|cpu| {
        let Instr { a, y: count, .. } = cpu.instr();
        let (value, cases) = (cpu.get::<i32>(a), cpu.pc.plus(1));
        let (mut first, mut left) = (0, count as usize);
        while left > 1 {
            let half = left / 2;
            first += if cases.plus(first + half).get().key() <= value { half } else { 0 };
            left -= half;
        }
        let matches = cases.plus(first).get().key() == value;
        cpu.pc = cases.plus(if matches { first } else { count as usize });
        cpu.jump()
    });
    Instr { a: value, y: count, ..Instr::new(run) }
}

pub(crate) fn case(key: i32) -> Instr {
    goto().with_key(key)
}

/// Passes a reference, int or long that is not zero.
pub(crate) fn check_nonzero(value: Slot) -> Instr {
    let run = handler!(|cpu| {
        (cpu.get::<u64>(cpu.instr().a) != 0).or_slow()?;
        cpu.next()
    });
    Instr { a: value, ..Instr::new(run) }
}

pub(crate) fn check_size(value: Slot) -> Instr {
    let run = handler!(|cpu| {
        (cpu.get::<i32>(cpu.instr().a) >= 0).or_slow()?;
        cpu.next()
    });
    Instr { a: value, ..Instr::new(run) }
}

pub(crate) fn catch(to: Slot) -> Instr {
    Instr { a: to, ..Instr::new(handler!(|cpu| cpu.result(cpu.vm.caught))) }
}

pub(crate) fn nothing() -> Instr {
    Instr::new(handler!(|cpu| cpu.next()))
}

/// Counts one quad for the inline frame `y` of the calling context that slot `a` holds.
pub(crate) fn tick(context: Slot, frame: u32) -> Instr {
    let run = handler!(|cpu| {
        let Instr { a, y, .. } = cpu.instr();
        let cell = cpu.get::<u32>(a).wrapping_add(y);
        cpu.vm.contexts.tick(cell);
        cpu.next()
    });
    Instr { a: context, y: frame, ..Instr::new(run) }
}
