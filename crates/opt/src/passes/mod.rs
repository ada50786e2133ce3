//! The built-in passes.

mod blocks;
mod boxes;
mod class_inits;
mod constants;
mod dead_code;
mod dead_stores;
mod devirtualize;
mod fallbacks;
mod growth;
mod hoist;
mod inline;
mod layout;
mod loads;
mod null_checks;
mod peel;
mod ranges;
mod scalars;
mod simplify;
mod sink_casts;
mod thread;
mod type_checks;
mod version;

use quadra_ir::Form;

use crate::Pass;

const SSA: Option<Form> = Some(Form::Ssa);
const EITHER: Option<Form> = None;

/// The built-in passes. `docs/optimizer.md` describes them.
pub static PASSES: &[Pass] = &[
    Pass::built_in("null-checks", EITHER, null_checks::run),
    Pass::built_in("dead-code", EITHER, dead_code::run),
    Pass::built_in("simplify", SSA, simplify::run),
    Pass::built_in("constants", SSA, constants::run),
    Pass::built_in("blocks", SSA, blocks::run),
    Pass::built_in("ranges", SSA, ranges::run),
    Pass::built_in("type-checks", SSA, type_checks::run),
    Pass::built_in("sink-casts", SSA, sink_casts::run),
    Pass::built_in("class-inits", SSA, class_inits::run),
    Pass::built_in("devirtualize", EITHER, devirtualize::run),
    Pass::built_in("inline", SSA, inline::run),
    Pass::built_in("boxes", SSA, boxes::run),
    Pass::built_in("inline-boxes", SSA, inline::run_on_boxes),
    Pass::built_in("scalars", SSA, scalars::run),
    Pass::built_in("loads", SSA, loads::run),
    Pass::built_in("hoist-loads", SSA, loads::hoist),
    Pass::built_in("split-loads", SSA, loads::split),
    Pass::built_in("dead-stores", SSA, dead_stores::run),
    Pass::built_in("thread", SSA, thread::run),
    Pass::built_in("fallbacks", SSA, fallbacks::run),
    Pass::built_in("peel", SSA, peel::run),
    Pass::built_in("version", SSA, version::run),
    Pass::built_in("hoist", SSA, hoist::run),
    Pass::built_in("layout", EITHER, layout::run),
];
