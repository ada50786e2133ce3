//! Which arguments get templates of their own, and which values are merged in the pool.
//!
//! The choice depends on the sizes of the callee and the program, the hierarchy and whether the argument is a constant.
//! It never depends on the sets being solved, so the rules stay monotone.

use quadra_ir::{ClassId, FieldId, MethodId, Symbol};

use super::{Param, Summary};
use crate::models;
use crate::ty::{Filter, Party, Rank};
use crate::world::World;

/// With more classes than this, an application or a program is large. The unit tests' generated
/// programs lie on both sides.
const LARGE: usize = if cfg!(test) { 11 } else { 3000 };
/// So is an application whose roots have more reference parameters, which hold all that fits.
const MAX_OPEN_PARAMS: usize = 2000;
/// With more, it is of middle size. More templates then double the time, and spare an edge in a
/// thousand.
const MIDDLE: usize = 300;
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
    /// Application classes.
    Application,
    /// Classes and their names, as the user's code holds them.
    Reflective,
    All,
}

impl Split {
    /// Later parameters are always wide.
    pub(crate) const MAX_PARAMS: usize = 32;

    pub(crate) fn keeps(self, rank: Rank, is_constant: bool) -> bool {
        let as_constant = match self.constants {
            Constants::None => false,
            Constants::Application => rank == Rank::Application,
            Constants::Reflective => rank == Rank::Reflective,
            Constants::All => true,
        };
        is_constant && as_constant || self.sets && matches!(rank, Rank::Null | Rank::Application)
    }
}

/// How much precision a program of some size can have.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Budget {
    is_application_small: bool,
    is_application_large: bool,
    /// With its libraries.
    is_program_large: bool,
}

/// What one application method may have.
struct Allowance {
    /// The most templates for sets.
    for_sets: usize,
    /// The most with those for constant arguments.
    in_all: usize,
    /// The most steps that its templates for sets may come to.
    steps: usize,
    /// With more steps it is not copied for a constant argument.
    small: usize,
}

impl Budget {
    pub(crate) fn new(application_classes: usize, all_classes: usize, open_params: usize) -> Self {
        let is_application_large = application_classes > LARGE || open_params > MAX_OPEN_PARAMS;
        Self {
            is_application_small: application_classes <= MIDDLE,
            is_application_large,
            is_program_large: is_application_large || all_classes > LARGE,
        }
    }

    fn allowance(self) -> Allowance {
        let (for_sets, in_all, steps, small) = match self {
            Self { is_application_large: true, .. } => (1, 1, 256, SMALL / 2),
            Self { is_application_small: true, .. } => (64, 256, 1024, SMALL),
            _ => (16, 32, 256, SMALL / 2),
        };
        Allowance { for_sets, in_all, steps, small }
    }

    /// Whether the pool passes every filter whole, and holds the elements of every array. A value
    /// from it is then any of its members that fits where it is used.
    pub(crate) fn is_coarse(self) -> bool {
        self.is_program_large
    }

    /// Whether all that `class` declares as a general class is the pool, each of its fields is one set, and
    /// its casts leave the pool whole.
    pub(crate) fn pools(self, world: World, class: ClassId) -> bool {
        match world.class(class).is_application {
            true => self.is_application_large,
            false => self.is_program_large,
        }
    }
}

/// Whether the field's contents are the pool.
pub(super) fn pools_field(world: World, field: FieldId) -> bool {
    let (class, declared) = (world.field_class(field), world.field(field));
    let Some(name) = declared.ty.class_name().filter(|_| !declared.flags.is_static()) else {
        return false;
    };
    match world.setting.budget.pools(world, class) {
        true => world.setting.table.is_general(name),
        false => name == world.well_known().object && models::is_collection(world, class),
    }
}

/// Whether the arguments that the method declares as general classes go to the pool.
pub(super) fn pools_parameters(world: World, method: MethodId) -> bool {
    world.setting.budget.pools(world, world.method_class(method))
}

/// What the code of `owner` casts with. In a large program only the application takes the pool
/// apart, and not for its names and class literals, of which the pool has nearly all.
pub(super) fn cast_filter(world: World, owner: ClassId, class: Symbol) -> Filter {
    let budget = world.setting.budget;
    match budget.is_coarse() && !budget.pools(world, owner) && !may_name_class(world, class) {
        true => Filter::Members(class),
        false => Filter::Instance(class),
    }
}

pub(super) fn choose(world: World, method: MethodId, summary: &mut Summary) {
    // Rounded, so that few edits change the choice.
    let size = summary.steps.len().next_power_of_two();
    let params = &mut summary.shape.params;
    if world.setting.table.is_conduit(world, method) {
        params.iter_mut().take(1).for_each(|it| it.split.constants = Constants::All);
    } else if world.is_application_method(method) {
        split_application(world, method, size, params);
    } else if size <= SMALL {
        let is_users = world.party(world.method_class(method)) == Party::User;
        let used = params.iter_mut().filter(|it| it.is_used && !it.is_pooled);
        for param in used.take(MAX_CONSTANT_PARAMS) {
            param.split.constants = match is_users && may_name_class(world, param.declared) {
                true => Constants::Reflective,
                false if world.setting.budget.is_coarse() => Constants::None,
                false => Constants::Application,
            };
        }
    }
}

fn may_name_class(world: World, declared: Symbol) -> bool {
    declared == world.well_known().string || declared == world.well_known().class
}

/// Spends the budget on the receiver, then on the parameters with the fewest classes.
fn split_application(world: World, method: MethodId, size: usize, params: &mut [Param]) {
    let (budget, has_receiver) = (world.setting.budget, !world.method(method).flags.is_static());
    let mut candidates = Vec::new();
    for (position, param) in params.iter().enumerate().take(Split::MAX_PARAMS) {
        if param.is_pooled {
            continue;
        }
        let classes = world.application_subtypes(param.declared).len();
        let is_argument = !has_receiver || position > 0;
        // Null, and library classes, take a template each.
        let cost = if is_argument { classes + 2 } else { classes.max(1) };
        candidates.push((is_argument, cost, classes, position));
    }
    candidates.sort_unstable();
    let (Allowance { for_sets, in_all, steps, small }, mut templates) = (budget.allowance(), 1);
    for &(is_argument, cost, classes, position) in &candidates {
        let is_affordable = templates * cost <= (steps / size).clamp(1, for_sets);
        if is_affordable && (classes > 1 || !is_argument) {
            templates *= cost;
            params[position].split.sets = true;
        }
    }
    let mut reflective = 0;
    for (_, cost, classes, position) in candidates.into_iter().filter(|_| size <= small) {
        let Param { split, declared, .. } = &mut params[position];
        let is_first = templates == 1 && budget.is_application_small;
        if split.sets {
            split.constants = Constants::All;
        } else if classes > 0 && (is_first || templates * cost <= in_all) {
            (split.constants, templates) = (Constants::All, templates * cost);
        } else if may_name_class(world, *declared) && reflective < MAX_CONSTANT_PARAMS {
            (split.constants, reflective) = (Constants::Reflective, reflective + 1);
        }
    }
}
