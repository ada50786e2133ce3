//! What to slice for.

use quadra_dataflow::{Direction, FixedBitSet};
use quadra_ir::{Body, EntityRef, QuadId, Reg};

use crate::points::{Point, Points};

/// A statement, and the variables that matter there.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Criterion {
    /// The statement's quads. It may have none.
    pub quads: Vec<QuadId>,
    /// The points where control arrives at it.
    pub arrivals: Vec<Point>,
    /// `None` stands for the whole statement: all that it reads or, going forward, all that it does.
    pub variables: Option<Vec<Variable>>,
}

/// Something that holds a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Variable {
    /// A register.
    Register(Reg),
    /// The field or array element that this load or store of the body may touch.
    Cell(QuadId),
}

impl Criterion {
    /// The whole of the statement made of `quads`. Control arrives at it from the entry, from any
    /// other quad, and at each turn of a loop inside it.
    pub fn statement(body: &Body, quads: impl IntoIterator<Item = QuadId>) -> Self {
        let (points, cfg) = (Points::new(body), body.cfg());
        let mut quads = Vec::from_iter(quads);
        quads.retain(|&quad| cfg.is_reachable(points.before(quad).block));
        let own = FixedBitSet::from_iter(quads.iter().map(|quad| quad.index()));
        let order = |quad| (cfg.rank(points.before(quad).block), points.before(quad).position);
        let is_arrival = |&quad: &QuadId| {
            let (mut is_first, mut is_entered) = (true, false);
            let start = vec![points.before(quad)];
            points.walk(Direction::Backward, start, &mut points.none(), |earlier, _| {
                is_first = false;
                is_entered |= !own.contains(earlier.index()) || order(earlier) >= order(quad);
                false
            });
            is_first || is_entered
        };
        let arrivals =
            quads.iter().copied().filter(is_arrival).map(|it| points.before(it)).collect();
        Self { quads, arrivals, variables: None }
    }

    /// The same statement, for these variables alone.
    pub fn with_variables(self, variables: impl IntoIterator<Item = Variable>) -> Self {
        Self { variables: Some(variables.into_iter().collect()), ..self }
    }

    pub(crate) fn registers(&self) -> impl Iterator<Item = Reg> {
        self.variables.iter().flatten().filter_map(|variable| match variable {
            Variable::Register(reg) => Some(*reg),
            Variable::Cell(_) => None,
        })
    }
}
