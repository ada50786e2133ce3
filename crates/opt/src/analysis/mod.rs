//! What passes know about a body in SSA form.

mod definitions;
mod effects;
mod frequencies;
mod non_null;
mod points;

pub use self::definitions::Definitions;
pub use self::effects::QuadEffects;
pub use self::frequencies::Frequencies;
pub use self::non_null::NonNull;
pub use self::points::{Point, Points, Scope};
