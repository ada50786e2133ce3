//! The facts around each quad of a body, ready to print.

use std::ops::Range;

use quadra_dataflow::{Definition, Use};
use quadra_ir::text::Printer;
use quadra_ir::{Body, EntityRef, Program, QuadId};
use rustc_hash::FxHashMap;

use super::{AnalysisKind, Fact, FactSet, Side, TooLarge};

/// The most facts that are listed for one method, counted before and after each quad.
pub const MAX_LISTED_FACTS: usize = 200_000_000;

/// What one analysis knows before and after each quad of a body.
#[derive(Clone, Debug)]
pub struct Facts {
    /// Each distinct fact, with its text. The text is empty until the fact is met.
    named: Vec<(Option<Fact>, String)>,
    /// The lists of all points, as indices of `named`.
    items: Vec<u32>,
    /// For each reachable quad, its lists in `items`.
    lists: Vec<Option<[Range<usize>; 2]>>,
}

impl Facts {
    /// Runs an analysis, and names its facts as `printer` does.
    pub fn new(
        kind: AnalysisKind,
        program: &Program,
        body: &Body,
        printer: &Printer,
    ) -> Result<Self, TooLarge> {
        let count = kind.count_facts(program, body)?;
        if count > MAX_LISTED_FACTS {
            return Err(TooLarge::Listing(count));
        }
        let (items, lists) = (Vec::with_capacity(count), vec![None; body.quad_bound()]);
        let mut facts = Self { named: Vec::new(), items, lists };
        let mut numbers = FxHashMap::default();
        kind.run(program, body, &mut |quad, side, set| {
            let start = facts.items.len();
            let mut add = |index, fact: &dyn Fn() -> Fact| facts.add(index, fact, body, printer);
            match set {
                FactSet::Bits(bits, meaning) => bits.ones().for_each(|it| add(it, &|| meaning(it))),
                FactSet::Constants(values) => values.known().iter().for_each(|&(reg, value)| {
                    let next = numbers.len();
                    add(*numbers.entry((reg, value)).or_insert(next), &|| {
                        Fact::Constant(reg, value)
                    });
                }),
            }
            let lists = facts.lists[quad.index()].get_or_insert_default();
            lists[side as usize] = start..facts.items.len();
        })?;
        Ok(facts)
    }

    /// The facts before `quad`, each with its text; `None` if no path reaches it.
    pub fn before(&self, quad: QuadId) -> Option<impl Iterator<Item = (Fact, &str)>> {
        self.list(quad, Side::Before)
    }

    /// The facts after `quad`. For a backward analysis they cover its handlers too.
    pub fn after(&self, quad: QuadId) -> Option<impl Iterator<Item = (Fact, &str)>> {
        self.list(quad, Side::After)
    }

    /// How many facts there are, before and after all quads.
    pub fn count(&self) -> usize {
        self.items.len()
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
            uses.extend(self.after(quad).into_iter().flatten().filter_map(|it| match it {
                (Fact::Use(found), _) => Some(found),
                _ => None,
            }));
            uses.sort_by_key(|it| (quad_ranks[it.quad.index()], reg_ranks[it.reg.index()]));
            uses.drain(..).for_each(|found| visit(quad, found));
        }
    }

    fn list(&self, quad: QuadId, side: Side) -> Option<impl Iterator<Item = (Fact, &str)>> {
        let range = self.lists[quad.index()].as_ref()?[side as usize].clone();
        let named = self.items[range].iter().map(|&index| &self.named[index as usize]);
        Some(named.filter_map(|(fact, text)| Some(((*fact)?, text.as_str()))))
    }

    fn add(&mut self, index: usize, fact: &dyn Fn() -> Fact, body: &Body, printer: &Printer) {
        if self.named.len() <= index {
            self.named.resize(index + 1, (None, String::new()));
        }
        if self.named[index].0.is_none() {
            self.named[index] = (Some(fact()), text(fact(), body, printer));
        }
        // A register that no quad mentions is faint, but has no name.
        if !self.named[index].1.is_empty() {
            self.items.push(index as u32);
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
