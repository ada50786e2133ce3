//! The classic analyses. `docs/analyses.md` defines each.

mod faint;
mod liveness;
mod null_checks;

use quadra_ir::{Body, Edge, Op, Operand, Reg};

pub use self::faint::Faint;
pub use self::liveness::Liveness;
pub use self::null_checks::{CheckedRegisters, redundant_null_checks};

/// The result and input of each phi quad that `edge` feeds. Analyses here apply them on the edge,
/// all at once, and so pass over the quads themselves.
fn phi_copies(body: &Body, edge: Edge) -> impl Iterator<Item = (Reg, Operand)> + Clone {
    body.phis(edge.to).iter().filter_map(move |&id| {
        let Op::Phi { inputs } = &body[id].op else { return None };
        Some((body[id].result?, inputs.iter().find(|input| input.0 == edge.from)?.1))
    })
}
