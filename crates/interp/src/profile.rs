//! Where the quads went: totals, and counts by kind, method, line and call stack.

use std::collections::BTreeMap;

use quadra_ir::{Body, MethodId, Op, Program, QuadId};
use rustc_hash::FxHashMap;

use crate::Counts;
use crate::code::Point;
use crate::exec::CodeRef;
use crate::vm::Vm;

/// Deeper stacks are cut short, by counting a call as if its caller's caller had made it.
const MAX_STACK_DEPTH: u32 = 256;

/// Counts of the quads executed so far. Each list has the largest count first, and sums to the total.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Profile {
    /// By the kind of quad, such as `null check`.
    pub kinds: Vec<(&'static str, u64)>,
    /// By the method that the quads were lifted from.
    pub methods: Vec<(String, Counts)>,
    /// By source line, as in `java/util/HashMap.java:570`.
    pub lines: Vec<(String, u64)>,
    /// By call stack, the outermost method first and `;` between methods, as flame graph tools read
    /// them. Empty without [`Options::profile_stacks`](crate::Options::profile_stacks).
    pub stacks: Vec<(String, u64)>,
}

/// The tree of calling contexts. An activation has one cell for each of its body's inline frames.
#[derive(Default)]
pub(crate) struct Contexts {
    cells: Vec<Cell>,
    /// By the calling cell and the callee, its first cell.
    first_cells: FxHashMap<(Option<u32>, MethodId), u32>,
}

struct Cell {
    quads: u64,
    method: MethodId,
    caller: Option<u32>,
    depth: u32,
}

impl Contexts {
    #[inline(always)]
    pub(crate) fn tick(&mut self, cell: u32) {
        if let Some(cell) = self.cells.get_mut(cell as usize) {
            cell.quads += 1;
        }
    }

    /// The first cell of `body` when it is called from the cell `caller`.
    pub(crate) fn enter(&mut self, mut caller: Option<u32>, body: &Body) -> u32 {
        while let Some(cell) =
            caller.map(|it| &self.cells[it as usize]).filter(|it| it.depth >= MAX_STACK_DEPTH)
        {
            caller = cell.caller;
        }
        *self.first_cells.entry((caller, body.method())).or_insert_with(|| {
            let first = self.cells.len() as u32;
            for frame in body.frames().map(|it| body.frame(it)) {
                let caller = frame.call.map(|call| first + call.frame.as_u32()).or(caller);
                let depth = caller.map_or(0, |it| self.cells[it as usize].depth) + 1;
                self.cells.push(Cell { quads: 0, method: frame.method, caller, depth });
            }
            first
        })
    }

    fn stacks(&self, program: &Program) -> BTreeMap<String, u64> {
        let name = |cell: &Cell| {
            let class = program.show_class(program.method_class(cell.method));
            let method = quadra_ir::text::printable(program.method_name(cell.method));
            format!("{class}.{method}").replace([';', ' '], "_")
        };
        let names: Vec<_> = self.cells.iter().map(name).collect();
        let mut stacks = BTreeMap::new();
        for (index, cell) in (0..).zip(&self.cells).filter(|(_, cell)| cell.quads > 0) {
            let path =
                std::iter::successors(Some(index), |&it: &u32| self.cells[it as usize].caller);
            let mut path: Vec<_> = path.map(|it| &*names[it as usize]).collect();
            path.reverse();
            *stacks.entry(path.join(";")).or_default() += cell.quads;
        }
        stacks
    }
}

impl Vm<'_> {
    /// Visits each counted quad that has run, with its counts.
    pub(crate) fn for_each_count(&self, mut visit: impl FnMut(&Body, QuadId, Counts)) {
        let mut active: FxHashMap<CodeRef, Vec<Point>> = FxHashMap::default();
        for place in self.threads.suspended().chain([&self.thread]).flat_map(|it| it.frames()) {
            active.entry(place.frame.code()).or_default().push(place.point);
        }
        for code in &self.all_codes {
            let Some(body) = code.lowered().filter(|it| it.is_counted).map(|it| &*it.body) else {
                continue;
            };
            let frames =
                body.frames().map(|it| self.program.is_application_method(body.frame(it).method));
            let is_application: Vec<_> = frames.collect();
            code.for_each_count(
                active.get(&CodeRef::new(code)).map_or(&[], Vec::as_slice),
                |id, times| {
                    if times > 0 {
                        let is_null_check = matches!(body[id].op, Op::NullCheck { .. });
                        let frame = body[id].origin.frame.as_u32() as usize;
                        visit(
                            body,
                            id,
                            Counts::of_quad(times, is_null_check, is_application[frame]),
                        );
                    }
                },
            );
        }
    }

    pub(crate) fn counts(&self) -> Counts {
        let mut total = Counts::default();
        self.for_each_count(|_, _, counts| total += counts);
        total
    }

    pub(crate) fn profile(&self) -> Profile {
        let program = self.program;
        let mut kinds = BTreeMap::new();
        let mut by_line: FxHashMap<(MethodId, Option<u32>), Counts> = FxHashMap::default();
        self.for_each_count(|body, quad, counts| {
            *kinds.entry(kind_name(&body[quad].op)).or_default() += counts.quads;
            *by_line.entry((body.origin_method(quad), body[quad].origin.line())).or_default() +=
                counts;
        });
        let (mut methods, mut lines) = (BTreeMap::new(), BTreeMap::new());
        for ((method, line), counts) in by_line {
            *methods.entry(program.show_method(method)).or_default() += counts;
            *lines.entry(show_line(program, method, line)).or_default() += counts.quads;
        }
        Profile {
            kinds: largest_first(kinds, |&count| count),
            methods: largest_first(methods, |counts: &Counts| counts.quads),
            lines: largest_first(lines, |&count| count),
            stacks: largest_first(self.contexts.stacks(program), |&count| count),
        }
    }
}

fn largest_first<K, V>(counts: BTreeMap<K, V>, size: impl Fn(&V) -> u64) -> Vec<(K, V)> {
    let mut sorted: Vec<_> = counts.into_iter().collect();
    sorted.sort_by_key(|(_, value)| std::cmp::Reverse(size(value)));
    sorted
}

fn show_line(program: &Program, method: MethodId, line: Option<u32>) -> String {
    let class = program.host(program.method_class(method));
    let file = match (program.package_name(class), program.class(class).source_file) {
        (_, None) => program.class_name(class).to_owned(),
        ("", Some(file)) => program.text(file).to_owned(),
        (package, Some(file)) => format!("{package}/{}", program.text(file)),
    };
    let file = quadra_ir::text::printable(&file);
    line.map_or_else(|| file.to_string(), |line| format!("{file}:{line}"))
}

fn kind_name(op: &Op) -> &'static str {
    match op {
        Op::Move { .. } | Op::Phi { .. } => "move",
        Op::Unary { .. } => "unary",
        Op::Binary { .. } => "binary",
        Op::LoadConstant { .. } => "load constant",
        Op::NullCheck { .. } => "null check",
        Op::BoundsCheck { .. } => "bounds check",
        Op::ZeroCheck { .. } => "zero check",
        Op::SizeCheck { .. } => "size check",
        Op::StoreCheck { .. } => "store check",
        Op::Cast { .. } => "cast",
        Op::InstanceOf { .. } => "instance of",
        Op::HasClass { .. } => "has class",
        Op::New { .. } => "new",
        Op::NewArray { .. } | Op::NewMultiArray { .. } => "new array",
        Op::ArrayLength { .. } => "array length",
        Op::ArrayLoad { .. } => "array load",
        Op::ArrayStore { .. } => "array store",
        Op::GetField { .. } => "get field",
        Op::PutField { .. } => "put field",
        Op::GetStatic { .. } => "get static",
        Op::PutStatic { .. } => "put static",
        Op::Call { kind, .. } if kind.is_dispatched() => "dispatched call",
        Op::Call { .. } => "call",
        Op::CallDynamic { .. } => "dynamic call",
        Op::InitClass { .. } => "initialize class",
        Op::MonitorEnter { .. } | Op::MonitorExit { .. } => "monitor",
        Op::Catch => "catch",
        Op::Goto { .. } => "goto",
        Op::Branch { .. } => "branch",
        Op::Switch { .. } => "switch",
        Op::Return { .. } => "return",
        Op::Throw { .. } => "throw",
    }
}
