//! Tests on types: casts, declared classes and handlers.

use quadra_ir::Symbol;

use super::{CASTABLE, Doubt, Standing, Ty};
use crate::world::World;

/// A test on types.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Filter {
    Any,
    /// Null, and what may be an instance of this class.
    Instance(Symbol),
    /// The same, with the pool taken apart.
    Members(Symbol),
    /// The same, without what only a missing supertype could make an instance.
    Evident(Symbol),
    /// What a handler of this class may let pass.
    Except(Symbol),
}

impl Filter {
    /// What a call on the pool takes of it. One class with a missing supertype would leave nearly
    /// every such call unresolved, so it counts only where a cast would have taken the pool apart.
    pub(crate) fn of_pool_part(world: World, class: Symbol) -> Self {
        match world.setting.table.is_vague(class) && !world.setting.budget.is_coarse() {
            true => Self::Members(class),
            false => Self::Evident(class),
        }
    }

    /// The class that it tests for.
    pub(crate) fn class(self) -> Option<Symbol> {
        match self {
            Self::Any => None,
            Self::Instance(it) | Self::Members(it) | Self::Evident(it) | Self::Except(it) => {
                Some(it)
            }
        }
    }

    /// Whether it passes a type for the supertypes that it is known to have.
    pub(crate) fn evidently_admits(self, world: World, ty: Ty, standing: &Standing) -> bool {
        let extends = |name| standing.supertypes.binary_search(&name).is_ok();
        match self {
            Self::Any => true,
            Self::Except(name) => !extends(name),
            Self::Instance(name) if ty == Ty::Pooled => world.is_megamorphic(name),
            _ if ty == Ty::Pooled => false,
            Self::Instance(name) | Self::Members(name) | Self::Evident(name) => {
                ty == Ty::Null || extends(name) || ty == Ty::AnyArray && world.is_array_name(name)
            }
        }
    }

    /// The least doubt that lets any class pass.
    pub(crate) fn doubt_needed(self, world: World) -> Option<Doubt> {
        let (Self::Instance(name) | Self::Members(name)) = self else { return None };
        if world.is_array_name(name) || world.text(name) == CASTABLE {
            return None;
        }
        let Ok(class) = world.lookup(name).map(|it| world.class(it)) else {
            return Some(Doubt::Interfaces);
        };
        match class.flags {
            flags if flags.is_final() => None,
            _ if class.is_application => Some(Doubt::Application),
            flags if flags.is_interface() => Some(Doubt::Interfaces),
            _ => Some(Doubt::Classes),
        }
    }
}
