//! What passes know about a body in SSA form.

mod catches;
mod definitions;
mod effects;
mod frequencies;
mod non_null;
mod points;
mod ranges;
mod types;

pub(crate) use self::catches::awaits_catch;
pub use self::definitions::Definitions;
pub use self::effects::QuadEffects;
pub use self::frequencies::Frequencies;
pub(crate) use self::frequencies::{fallback, has_cycle};
pub use self::non_null::NonNull;
pub(crate) use self::non_null::is_never_null;
pub use self::points::{Point, Points, Scope};
pub use self::ranges::Ranges;
pub(crate) use self::ranges::{Limits, limits, limits_of_element};
pub use self::types::{Bound, Types};
