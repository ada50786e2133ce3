//! The classic analyses. `docs/analyses.md` defines each.

mod available;
mod constants;
mod exposed_uses;
mod faint;
mod liveness;
mod null_checks;
mod reaching;

use quadra_ir::{Body, Edge, Op, Operand, QuadId, Reg};

pub use self::available::AvailableExpressions;
pub use self::constants::{ConstantValues, Constants};
pub use self::exposed_uses::{ExposedUses, Use};
pub use self::faint::Faint;
pub use self::liveness::Liveness;
pub use self::null_checks::{CheckedRegisters, redundant_null_checks};
pub use self::reaching::{Definition, ReachingDefinitions};

/// Each phi quad that `edge` feeds, with its result and its input. Analyses here apply them on the
/// edge, all at once, and so pass over the quads themselves.
pub(crate) fn phi_copies(
    body: &Body,
    edge: Edge,
) -> impl Iterator<Item = (QuadId, Reg, Operand)> + Clone {
    body.phis(edge.to).iter().filter_map(move |&id| {
        let Op::Phi { inputs } = &body[id].op else { return None };
        Some((id, body[id].result?, inputs.iter().find(|input| input.0 == edge.from)?.1))
    })
}

fn is_phi(body: &Body, quad: QuadId) -> bool {
    matches!(body[quad].op, Op::Phi { .. })
}
