//! Into and out of SSA form.

mod coalesce;
mod destruct;
mod place;
mod rename;

use quadra_ir::{Body, Form};

pub(crate) use self::destruct::remove_phis;
pub use self::rename::repair;

/// Puts a canonical body in SSA form, with no jumps and no unreachable blocks. A register with one
/// assignment stays as it is, and so does every quad but a move.
pub fn construct(body: &mut Body) {
    body.drop_jumps();
    body.remove_unreachable_blocks();
    body.set_form(Form::Ssa);
    repair(body);
}

/// Puts a body in SSA form back in canonical form. A phi quad costs a move only for a constant, or
/// where its input and its result are needed at once.
pub fn destruct(body: &mut Body) {
    remove_phis(body);
    *body.layout_mut() = body.cfg().reverse_postorder().to_vec();
    body.place_jumps();
}

/// A copy of a body in SSA form, for analysis. Its quads have the ids of the original's.
pub fn copy_of(body: &Body) -> Body {
    let mut copy = body.clone();
    if copy.form() != Form::Ssa {
        construct(&mut copy);
    }
    copy
}
