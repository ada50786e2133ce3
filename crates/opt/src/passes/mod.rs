//! The built-in passes.

mod dead_code;
mod devirtualize;
mod loads;
mod null_checks;

use quadra_ir::Form;

use crate::Pass;

const SSA: Option<Form> = Some(Form::Ssa);
const EITHER: Option<Form> = None;

/// The built-in passes. `docs/optimizer.md` describes them.
pub static PASSES: &[Pass] = &[
    Pass::built_in("null-checks", EITHER, null_checks::run),
    Pass::built_in("dead-code", EITHER, dead_code::run),
    Pass::built_in("loads", SSA, loads::run),
    Pass::built_in("hoist-loads", SSA, loads::hoist),
    Pass::built_in("devirtualize", EITHER, devirtualize::run),
];
