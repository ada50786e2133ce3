//! The rules that every body follows.

mod assignment;
mod kinds;
mod structure;

use cranelift_entity::EntityRef;

use crate::text::Printer;
use crate::{BlockId, Body, Program, QuadId, Reg};

/// Checks a body, and blames the first quad or block that breaks a rule:
///
/// - Each block is in the layout once, each quad in one block, and no edge leads to the entry or
///   out of the layout.
/// - A quad that jumps or has handlers is last in its block. Only one that may throw has handlers.
///   A block has a `next` exactly when control can fall out of it.
/// - Operands, results and parameters have the kinds that their operation or method needs.
/// - A register is assigned on every path to each use. A quad that throws assigns nothing.
/// - Every path to a `catch` takes an exception edge, and then no quad that may throw.
/// - The rules of the body's [`Form`](crate::Form) hold. Phi quads come first in their block, with
///   one input for each predecessor.
pub fn verify(program: &Program, body: &Body) -> Result<(), VerifyError> {
    let method = || program.show_method(body.method());
    if let Err(reason) = structure::check_ids(body) {
        return Err(VerifyError { method: method(), quad: None, place: String::new(), reason });
    }
    let checked = structure::check(body)
        .and_then(|()| kinds::check(program, body))
        .and_then(|()| assignment::check(body));
    checked.map_err(|Fault { culprit, reg, mut reason }| {
        let printer = Printer::new(program, body);
        if let Some(reg) = reg {
            reason = format!("{} {reason}", printer.reg(reg));
        }
        let (quad, place) = match culprit {
            Culprit::Body => (None, String::new()),
            Culprit::Block(block) => (None, format!("block {}: ", printer.block(block))),
            Culprit::Quad(id) => {
                (Some(id), format!("quad {} `{}`: ", id.index(), printer.quad(id)))
            }
        };
        VerifyError { method: method(), quad, place, reason }
    })
}

/// A broken rule of the IR.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{method}: {place}{reason}")]
pub struct VerifyError {
    /// The quad at fault, unless a block or the whole body is.
    pub quad: Option<QuadId>,
    method: String,
    place: String,
    reason: String,
}

impl VerifyError {
    /// The message without the method's name.
    pub fn detail(&self) -> String {
        format!("{}{}", self.place, self.reason)
    }
}

type Checked = Result<(), Fault>;

struct Fault {
    culprit: Culprit,
    /// The register that `reason` speaks of.
    reg: Option<Reg>,
    reason: String,
}

#[derive(Clone, Copy)]
enum Culprit {
    Body,
    Block(BlockId),
    Quad(QuadId),
}

impl Culprit {
    #[cold]
    fn fault(self, reason: impl Into<String>) -> Fault {
        Fault { culprit: self, reg: None, reason: reason.into() }
    }

    #[inline]
    fn require(self, holds: bool, otherwise: &str) -> Checked {
        if holds { Ok(()) } else { Err(self.fault(otherwise)) }
    }
}
