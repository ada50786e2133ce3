//! The facts around each quad of a body, ready to print.

use std::ops::Range;

use quadra_dataflow::{Definition, FixedBitSet, Use};
use quadra_ir::text::Printer;
use quadra_ir::{Body, EntityRef, Program, QuadId};
use rustc_hash::FxHashMap;

use super::{AnalysisKind, Fact, FactSet, Side, TooLarge};

/// The most facts that are listed for one method, counted before and after each quad.
pub const MAX_LISTED_FACTS: usize = 200_000_000;

const SEPARATOR: &str = ", ";

/// What one analysis knows before and after each quad of a body.
///
/// A long method has millions of facts, but in few runs of neighbours. So each list is kept as runs,
/// and the text of a run is one piece of the text of all facts.
#[derive(Clone, Debug, Default)]
pub struct Facts {
    /// Each distinct fact, with where its text starts.
    distinct: Vec<(Fact, usize)>,
    /// Their texts, each followed by the separator.
    text: String,
    /// The lists of all points, as ranges of `distinct`.
    runs: Vec<Range<u32>>,
    /// For each reachable quad, its two lists in `runs`.
    lists: Vec<Option<[Range<usize>; 2]>>,
    count: usize,
}

/// The facts at one point.
#[derive(Clone, Copy, Debug)]
pub struct FactList<'f> {
    facts: &'f Facts,
    runs: &'f [Range<u32>],
}

impl Facts {
    /// Runs an analysis, and names its facts as `printer` does.
    pub fn new(
        kind: AnalysisKind,
        program: &Program,
        body: &Body,
        printer: &Printer,
    ) -> Result<Self, TooLarge> {
        let mut facts = Self { lists: vec![None; body.quad_bound()], ..Self::default() };
        let mut numbers = FxHashMap::default();
        kind.run(program, body, &mut |quad, side, set| {
            facts.count += set.count();
            let start = facts.runs.len();
            match set {
                _ if facts.count > MAX_LISTED_FACTS => return,
                FactSet::Bits(bits, meaning) => {
                    for bit in facts.distinct.len()..bits.len() {
                        facts.add(meaning(bit), body, printer);
                    }
                    add_runs(bits, &mut facts.runs);
                }
                FactSet::Constants(values) => {
                    for &(reg, value) in values.known() {
                        let add = || facts.add(Fact::Constant(reg, value), body, printer);
                        let number = *numbers.entry((reg, value)).or_insert_with(add);
                        facts.runs.push(number..number + 1);
                    }
                }
            }
            let lists = facts.lists[quad.index()].get_or_insert_default();
            lists[side as usize] = start..facts.runs.len();
        })?;
        if facts.count > MAX_LISTED_FACTS { Err(TooLarge::Listing(facts.count)) } else { Ok(facts) }
    }

    /// The facts before `quad`; `None` if no path reaches it.
    pub fn before(&self, quad: QuadId) -> Option<FactList<'_>> {
        self.list(quad, Side::Before)
    }

    /// The facts after `quad`. For a backward analysis they cover its handlers too.
    pub fn after(&self, quad: QuadId) -> Option<FactList<'_>> {
        self.list(quad, Side::After)
    }

    /// How many facts there are, before and after all quads.
    pub fn count(&self) -> usize {
        self.count
    }

    /// Visits each quad that is no safety check, in layout order, with the uses that are exposed at
    /// its exit. Those are in layout order too, and then by where their register first gets a value.
    pub fn for_each_exposed_use(&self, body: &Body, mut visit: impl FnMut(QuadId, Use)) {
        let mut quad_ranks = vec![0; body.quad_bound()];
        let mut reg_ranks = vec![0; body.reg_bound()];
        for (quad, rank) in body.quads().rev().zip((0..=body.quad_bound()).rev()) {
            quad_ranks[quad.index()] = rank;
            body[quad].result.inspect(|reg| reg_ranks[reg.index()] = rank);
        }
        let mut uses = Vec::new();
        for quad in body.quads().filter(|&quad| !body[quad].op.is_check()) {
            uses.extend(self.after(quad).into_iter().flat_map(FactList::iter).filter_map(|it| {
                match it {
                    (Fact::Use(found), _) => Some(found),
                    _ => None,
                }
            }));
            uses.sort_by_key(|it| (quad_ranks[it.quad.index()], reg_ranks[it.reg.index()]));
            uses.drain(..).for_each(|found| visit(quad, found));
        }
    }

    fn list(&self, quad: QuadId, side: Side) -> Option<FactList<'_>> {
        let range = self.lists[quad.index()].as_ref()?[side as usize].clone();
        Some(FactList { facts: self, runs: &self.runs[range] })
    }

    fn add(&mut self, fact: Fact, body: &Body, printer: &Printer) -> u32 {
        self.distinct.push((fact, self.text.len()));
        // A register that no quad mentions is faint, but has no name.
        let text = text(fact, body, printer);
        self.text.extend([text.as_str(), if text.is_empty() { "" } else { SEPARATOR }]);
        self.distinct.len() as u32 - 1
    }

    fn text_of(&self, run: &Range<u32>) -> &str {
        let start = |index| self.distinct.get(index as usize).map_or(self.text.len(), |it| it.1);
        &self.text[start(run.start)..start(run.end)]
    }
}

impl<'f> FactList<'f> {
    /// Each fact, with its text.
    pub fn iter(self) -> impl Iterator<Item = (Fact, &'f str)> {
        self.runs.iter().cloned().flatten().filter_map(move |index| {
            let text = self.facts.text_of(&(index..index + 1)).strip_suffix(SEPARATOR)?;
            Some((self.facts.distinct[index as usize].0, text))
        })
    }

    /// Appends the texts, with commas between them.
    pub fn write(self, out: &mut String) {
        let start = out.len();
        out.extend(self.runs.iter().map(|run| self.facts.text_of(run)));
        out.truncate(start.max(out.len().saturating_sub(SEPARATOR.len())));
    }
}

/// Appends each run of ones.
fn add_runs(bits: &FixedBitSet, runs: &mut Vec<Range<u32>>) {
    let (mut start, mut carry) = (None, 0);
    for (&word, base) in bits.as_slice().iter().chain(&[0]).zip((0..).step_by(usize::BITS as usize))
    {
        let mut changes = word ^ (word << 1 | carry);
        carry = word >> (usize::BITS - 1);
        while changes != 0 {
            let bit = base + changes.trailing_zeros();
            changes &= changes - 1;
            match start.take() {
                Some(start) => runs.push(start..bit),
                None => start = Some(bit),
            }
        }
    }
}

fn text(fact: Fact, body: &Body, printer: &Printer) -> String {
    match fact {
        Fact::Register(reg) => printer.reg(reg).into(),
        Fact::Definition(Definition { reg, quad: None }) => format!("{}@entry", printer.reg(reg)),
        Fact::Definition(Definition { reg, quad: Some(quad) }) | Fact::Use(Use { quad, reg }) => {
            format!("{}@{}", printer.reg(reg), quad.index())
        }
        Fact::Constant(reg, value) => {
            format!("{}={}", printer.reg(reg), printer.operand(value.into()))
        }
        Fact::Expression(quad) => printer.op(&body[quad].op),
    }
}
