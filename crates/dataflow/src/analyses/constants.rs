//! Constant propagation.

use quadra_ir::{Body, Const, Edge, Op, Operand, QuadId, Reg};
use smallvec::SmallVec;

use super::{is_phi, phi_copies};
use crate::{Analysis, Direction};

/// The registers that hold one known constant. It folds moves and arithmetic, and takes both ways
/// out of every branch.
#[derive(Clone, Copy, Debug)]
pub struct Constants;

/// The fact of [`Constants`]. Few registers are constant, so it lists only those.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct ConstantValues {
    is_reached: bool,
    /// Sorted by register.
    known: Vec<(Reg, Const)>,
}

impl ConstantValues {
    /// The value of a constant, or of a register that is known to hold one.
    pub fn get(&self, operand: impl Into<Operand>) -> Option<Const> {
        match operand.into() {
            Operand::Const(value) => Some(value),
            Operand::Reg(reg) => self.find(reg).ok().map(|index| self.known[index].1),
        }
    }

    /// The constant registers in order, with their values.
    pub fn known(&self) -> &[(Reg, Const)] {
        &self.known
    }

    fn find(&self, reg: Reg) -> Result<usize, usize> {
        self.known.binary_search_by_key(&reg, |it| it.0)
    }

    fn set(&mut self, reg: Reg, value: Option<Const>) {
        match (self.find(reg), value) {
            (Ok(index), Some(value)) => self.known[index].1 = value,
            (Ok(index), None) => _ = self.known.remove(index),
            (Err(index), Some(value)) => self.known.insert(index, (reg, value)),
            (Err(_), None) => {}
        }
    }

    fn evaluate(&self, op: &Op) -> Option<Const> {
        match *op {
            Op::Move { value } => self.get(value),
            // A cast that completes gives its operand.
            Op::Cast { value, .. } => self.get(value),
            Op::Unary { op, value } => op.fold(self.get(value)?),
            Op::Binary { op, lhs, rhs } => op.fold(self.get(lhs)?, self.get(rhs)?),
            _ => None,
        }
    }
}

impl Clone for ConstantValues {
    fn clone(&self) -> Self {
        Self { is_reached: self.is_reached, known: self.known.clone() }
    }

    /// The solver copies facts all the time, and a derived method would allocate for each copy.
    fn clone_from(&mut self, source: &Self) {
        self.is_reached = source.is_reached;
        self.known.clone_from(&source.known);
    }
}

impl Analysis for Constants {
    type Fact = ConstantValues;
    const DIRECTION: Direction = Direction::Forward;

    fn initial(&self, _: &Body) -> ConstantValues {
        ConstantValues::default()
    }

    fn boundary(&self, _: &Body) -> ConstantValues {
        ConstantValues { is_reached: true, known: Vec::new() }
    }

    fn join(&self, values: &mut ConstantValues, other: &ConstantValues) -> bool {
        if !other.is_reached {
            return false;
        }
        if !values.is_reached {
            values.clone_from(other);
            return true;
        }
        let before = values.known.len();
        let mut others = other.known.iter().peekable();
        values.known.retain(|entry| {
            while others.next_if(|it| it.0 < entry.0).is_some() {}
            others.peek() == Some(&entry)
        });
        values.known.len() < before
    }

    fn quad(&self, values: &mut ConstantValues, body: &Body, quad: QuadId) {
        if let Some(result) = body[quad].result.filter(|_| !is_phi(body, quad)) {
            values.set(result, values.evaluate(&body[quad].op));
        }
    }

    fn edge(&self, values: &mut ConstantValues, body: &Body, edge: Edge) {
        let copies = phi_copies(body, edge).map(|(_, result, input)| (result, values.get(input)));
        for (result, value) in copies.collect::<SmallVec<_, 4>>() {
            values.set(result, value);
        }
    }
}
