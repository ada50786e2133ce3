//! The definitions that reach each use of a reference, seen through moves.

use std::cell::OnceCell;
use std::ops::Range;

use quadra_dataflow::{Analysis, Direction, FixedBitSet, bits, solve};
use quadra_ir::{Body, Const, EntityRef, Kind, Op, Operand, QuadId, Reg};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Definition {
    /// The position among the reference parameters.
    Param(u32),
    Quad(QuadId),
    Constant(Const),
}

type List = SmallVec<Definition, 2>;

pub(super) struct Definitions<'b> {
    body: &'b Body,
    /// Sorted by register.
    all: Vec<Definition>,
    of_register: Vec<Range<u32>>,
    /// For the uses of registers that have several definitions.
    reaching: OnceCell<FxHashMap<(QuadId, Reg), List>>,
}

impl<'b> Definitions<'b> {
    pub(super) fn new(body: &'b Body) -> Self {
        let is_reference = |reg: &Reg| body.kind(*reg) == Kind::Ref;
        let params = body.params().iter().copied().filter(is_reference);
        let results = body
            .quads()
            .filter_map(|id| Some((body[id].result.filter(is_reference)?, Definition::Quad(id))));
        let mut pairs: Vec<_> = params.zip((0..).map(Definition::Param)).chain(results).collect();
        pairs.sort_by_key(|pair| pair.0);
        let mut of_register = vec![0..0; body.reg_bound()];
        for (index, (reg, _)) in (0..).zip(&pairs) {
            let range = &mut of_register[reg.index()];
            *range = if range.end == 0 { index } else { range.start }..index + 1;
        }
        let all = pairs.into_iter().map(|pair| pair.1).collect();
        Self { body, all, of_register, reaching: OnceCell::new() }
    }

    /// What `operand` may hold where `quad` uses it. No definition is a move or a phi.
    pub(super) fn at(&self, quad: QuadId, operand: Operand) -> List {
        let mut pending = self.directly_at(quad, operand);
        let copy = |definition| match definition {
            Definition::Quad(id)
                if matches!(self.body[id].op, Op::Move { .. } | Op::Phi { .. }) =>
            {
                Some(id)
            }
            _ => None,
        };
        if pending.iter().all(|&it| copy(it).is_none()) {
            return pending;
        }
        let (mut found, mut seen) = (List::new(), FxHashSet::default());
        while let Some(definition) = pending.pop() {
            // A lone chain of moves is the common case, and needs no set.
            let is_lone = pending.is_empty() && found.is_empty() && copy(definition).is_none();
            if !is_lone && !seen.insert(definition) {
                continue;
            }
            match copy(definition) {
                Some(id) => {
                    self.body[id].op.for_each_operand(|it| pending.extend(self.directly_at(id, it)))
                }
                None => found.push(definition),
            }
        }
        found
    }

    fn directly_at(&self, quad: QuadId, operand: Operand) -> List {
        let reg = match operand {
            Operand::Reg(reg) => reg,
            Operand::Const(value) => return SmallVec::from([Definition::Constant(value)]),
        };
        match &self.all[self.range(reg)] {
            few @ ([] | [_]) => few.into(),
            _ => {
                let reaching = self.reaching.get_or_init(|| self.find_reaching());
                reaching.get(&(quad, reg)).cloned().unwrap_or_default()
            }
        }
    }

    fn range(&self, reg: Reg) -> Range<usize> {
        let range = &self.of_register[reg.index()];
        range.start as usize..range.end as usize
    }

    fn find_reaching(&self) -> FxHashMap<(QuadId, Reg), List> {
        // Only the registers with several definitions get bits.
        let mut analysis = Reaching {
            of_register: vec![0..0; self.body.reg_bound()],
            of_quad: vec![0; self.body.quad_bound()],
            definitions: Vec::new(),
        };
        for reg in self.body.regs().filter(|&reg| self.range(reg).len() > 1) {
            let start = analysis.definitions.len();
            for &definition in &self.all[self.range(reg)] {
                if let Definition::Quad(id) = definition {
                    analysis.of_quad[id.index()] = analysis.definitions.len();
                }
                analysis.definitions.push(definition);
            }
            analysis.of_register[reg.index()] = start..analysis.definitions.len();
        }
        let solution = solve(self.body, analysis);
        let Reaching { of_register, definitions, .. } = solution.analysis();
        let mut reaching = FxHashMap::default();
        solution.for_each_quad(|quad, fact| {
            let op = &self.body[quad].op;
            op.for_each_use(|reg| {
                let candidates = of_register[reg.index()].clone();
                if !candidates.is_empty() && !op.is_check() {
                    let found = candidates.filter(|&bit| fact.contains(bit));
                    reaching.insert((quad, reg), found.map(|bit| definitions[bit]).collect());
                }
            });
        });
        reaching
    }
}

struct Reaching {
    of_register: Vec<Range<usize>>,
    of_quad: Vec<usize>,
    definitions: Vec<Definition>,
}

impl Analysis for Reaching {
    type Fact = FixedBitSet;

    const DIRECTION: Direction = Direction::Forward;

    fn initial(&self, _: &Body) -> FixedBitSet {
        bits::empty(self.definitions.len())
    }

    fn boundary(&self, body: &Body) -> FixedBitSet {
        let mut fact = self.initial(body);
        let numbered = self.definitions.iter().enumerate();
        fact.extend(numbered.filter(|it| matches!(it.1, Definition::Param(_))).map(|it| it.0));
        fact
    }

    fn join(&self, fact: &mut FixedBitSet, other: &FixedBitSet) -> bool {
        bits::union(fact, other)
    }

    fn quad(&self, fact: &mut FixedBitSet, body: &Body, quad: QuadId) {
        let Some(reg) = body[quad].result else { return };
        let killed = self.of_register[reg.index()].clone();
        if !killed.is_empty() {
            fact.remove_range(killed);
            fact.insert(self.of_quad[quad.index()]);
        }
    }
}
