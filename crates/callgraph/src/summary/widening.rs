//! Which arguments get templates of their own.
//!
//! The choice depends on the callee's size, the hierarchy and whether the argument is a constant.
//! It never depends on the sets being solved, so the rules stay monotone.

use quadra_ir::MethodId;

use super::{Param, Summary};
use crate::ty::Rank;
use crate::world::World;

/// The most steps that all the templates of one application method may come to.
const STEP_BUDGET: usize = 1024;
/// The most templates that one application method may have for its arguments' sets.
const MAX_PRODUCT: usize = 64;
/// A method with more steps is not copied for a constant argument.
const SMALL: usize = 32;
/// Bounds the tuples that forwarding constants from template to template can make.
const MAX_CONSTANT_PARAMS: usize = 3;

/// When a parameter has one concrete class in a template. Otherwise it is wide: it holds the
/// types of all the template's callers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Split {
    /// Null and each application class in an argument's set get a template; the rest share one.
    pub(crate) sets: bool,
    pub(crate) constants: Constants,
}

/// Which arguments get a template when the calling template knows their one class.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Constants {
    #[default]
    None,
    /// Application classes and reflective constants.
    Users,
    All,
}

impl Split {
    pub(crate) fn keeps(self, rank: Rank, is_constant: bool) -> bool {
        let as_constant = match self.constants {
            Constants::None => false,
            Constants::Users => matches!(rank, Rank::Application | Rank::Reflective),
            Constants::All => true,
        };
        is_constant && as_constant || self.sets && matches!(rank, Rank::Null | Rank::Application)
    }
}

pub(super) fn choose(world: World, method: MethodId, summary: &mut Summary) {
    // Rounded, so that few edits change the choice.
    let size = summary.steps.len().next_power_of_two();
    let (is_application, params) = (summary.shape.is_application, &mut summary.shape.params);
    let has_receiver = !world.method(method).flags.is_static();
    if world.setting.table.is_conduit(world, method) {
        params.iter_mut().take(1).for_each(|it| it.split.constants = Constants::All);
    } else if size <= SMALL {
        for param in params.iter_mut().filter(|it| it.is_used).take(MAX_CONSTANT_PARAMS) {
            let has_one_class = param.declared == world.well_known().string;
            param.split.constants =
                if is_application && !has_one_class { Constants::All } else { Constants::Users };
        }
    }
    if is_application {
        split_sets(world, has_receiver, params, (STEP_BUDGET / size).clamp(1, MAX_PRODUCT));
    }
}

/// Spends `budget` templates on the receiver, then on the parameters with the fewest classes.
fn split_sets(world: World, has_receiver: bool, params: &mut [Param], mut budget: usize) {
    let mut candidates = Vec::new();
    for (position, param) in params.iter().enumerate() {
        let classes = world.application_subtypes(param.declared).len();
        if has_receiver && position == 0 {
            candidates.push((false, classes.max(1), position));
        } else if classes > 1 {
            // Null, and library classes, take a template each.
            candidates.push((true, classes + 2, position));
        }
    }
    candidates.sort_unstable();
    for (_, templates, position) in candidates {
        if templates <= budget {
            budget /= templates;
            params[position].split.sets = true;
        }
    }
}
