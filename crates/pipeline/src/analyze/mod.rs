//! The classic analyses behind one interface, with their facts named for people.

mod facts;

use quadra_dataflow::{
    Analysis, AvailableExpressions, CheckedRegisters, ConstantValues, Constants, Definition,
    Direction, ExposedUses, Faint, FixedBitSet, Liveness, ReachingDefinitions, Use, solve,
};
use quadra_ir::{Body, Const, EntityRef, Op, Program, QuadId, Reg};

pub use self::facts::{FactList, Facts, MAX_LISTED_FACTS};

/// The most memory that the facts at the starts of one method's blocks may need.
pub const MAX_SOLUTION_BYTES: usize = 1 << 31;

/// One of the classic analyses. `docs/analyses.md` defines each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs)]
pub enum AnalysisKind {
    NullChecks,
    Liveness,
    ReachingDefs,
    Constants,
    Faint,
    Available,
    ExposedUses,
}

/// One thing that an analysis knows at a point.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Fact {
    /// The register is checked, live or faint.
    Register(Reg),
    /// The definition reaches here.
    Definition(Definition),
    /// The register holds this constant.
    Constant(Reg, Const),
    /// The expression of this quad is available.
    Expression(QuadId),
    /// The use is exposed here.
    Use(Use),
}

/// A method that would take too much memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum TooLarge {
    /// See [`MAX_SOLUTION_BYTES`].
    #[error("the analysis needs {} MB, past the limit of {} MB", .0 >> 20, MAX_SOLUTION_BYTES >> 20)]
    Solution(usize),
    /// See [`MAX_LISTED_FACTS`].
    #[error("there are {0} facts to list, past the limit of {MAX_LISTED_FACTS}")]
    Listing(usize),
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Side {
    Before,
    After,
}

/// The facts at one point, as their analysis holds them.
#[derive(Clone, Copy)]
enum FactSet<'a> {
    Bits(&'a FixedBitSet, &'a dyn Fn(usize) -> Fact),
    Constants(&'a ConstantValues),
}

impl FactSet<'_> {
    fn count(self) -> usize {
        match self {
            Self::Bits(bits, _) => bits.count_ones(..),
            Self::Constants(values) => values.known().len(),
        }
    }
}

type Visit<'v> = &'v mut dyn FnMut(QuadId, Side, FactSet);

impl AnalysisKind {
    /// Works out the facts before and after each reachable quad, and counts them.
    pub fn count_facts(self, program: &Program, body: &Body) -> Result<usize, TooLarge> {
        let mut count = 0;
        self.run(program, body, &mut |_, _, set| count += set.count())?;
        Ok(count)
    }

    fn run(self, program: &Program, body: &Body, visit: Visit) -> Result<(), TooLarge> {
        let register = |bit| Fact::Register(Reg::new(bit));
        match self {
            Self::NullChecks => run_bits(body, CheckedRegisters, |_, bit| register(bit), visit),
            Self::Liveness => run_bits(body, Liveness, |_, bit| register(bit), visit),
            Self::Faint => run_bits(body, Faint::new(program, body), |_, bit| register(bit), visit),
            Self::ReachingDefs => {
                let fact = |it: &ReachingDefinitions, bit| Fact::Definition(it.definitions()[bit]);
                run_bits(body, ReachingDefinitions::new(body), fact, visit)
            }
            Self::Available => {
                let fact = |it: &AvailableExpressions, bit| Fact::Expression(it.expressions()[bit]);
                run_bits(body, AvailableExpressions::new(body), fact, visit)
            }
            Self::ExposedUses => {
                let fact = |it: &ExposedUses, bit| Fact::Use(it.uses()[bit]);
                run_bits(body, ExposedUses::new(body), fact, visit)
            }
            Self::Constants => {
                check_size(body, foldable_registers(body) * size_of::<(Reg, Const)>())?;
                for_each_fact(body, Constants, |_, quad, side, values| {
                    visit(quad, side, FactSet::Constants(values));
                });
                Ok(())
            }
        }
    }
}

fn run_bits<A: Analysis<Fact = FixedBitSet>>(
    body: &Body,
    analysis: A,
    meaning: impl Fn(&A, usize) -> Fact,
    visit: Visit,
) -> Result<(), TooLarge> {
    check_size(body, analysis.initial(body).len() / 8)?;
    for_each_fact(body, analysis, |analysis, quad, side, bits| {
        visit(quad, side, FactSet::Bits(bits, &|bit| meaning(analysis, bit)));
    });
    Ok(())
}

fn for_each_fact<A: Analysis>(
    body: &Body,
    analysis: A,
    mut visit: impl FnMut(&A, QuadId, Side, &A::Fact),
) {
    let solution = solve(body, analysis);
    let (analysis, mut cursor) = (solution.analysis(), solution.cursor());
    for &block in body.cfg().reverse_postorder() {
        let quads = body[block].quads.iter().enumerate();
        // The cursor is quick only in the direction of the analysis.
        match A::DIRECTION {
            Direction::Forward => quads.for_each(|(at, &quad)| {
                visit(analysis, quad, Side::Before, cursor.at(block, at));
                visit(analysis, quad, Side::After, cursor.on_exit(block, at));
            }),
            Direction::Backward => quads.rev().for_each(|(at, &quad)| {
                visit(analysis, quad, Side::After, cursor.on_exit(block, at));
                visit(analysis, quad, Side::Before, cursor.at(block, at));
            }),
        }
    }
}

pub(crate) fn check_size(body: &Body, bytes_per_block: usize) -> Result<(), TooLarge> {
    let bytes = body.block_bound() * bytes_per_block;
    if bytes > MAX_SOLUTION_BYTES { Err(TooLarge::Solution(bytes)) } else { Ok(()) }
}

/// How many registers could be constant at once.
fn foldable_registers(body: &Body) -> usize {
    let folds = |op: &Op| matches!(op, Op::Move { .. } | Op::Unary { .. } | Op::Binary { .. });
    let results = body.quads().filter_map(|it| body[it].result.filter(|_| folds(&body[it].op)));
    let mut regs = FixedBitSet::with_capacity(body.reg_bound());
    results.filter(|reg| !regs.put(reg.index())).count()
}
