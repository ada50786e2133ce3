//! Random IMP programs as trees, with their own printer and interpreter.

use std::collections::BTreeSet;
use std::fmt::{self, Write};

use fastrand::Rng;

/// The first four are integers.
pub(crate) const VARIABLES: [&str; 6] = ["a", "b", "c", "d", "p", "q"];
const INTEGERS: usize = 4;

pub(crate) type State = [i32; VARIABLES.len()];

pub(crate) enum Expr {
    Number(i32),
    Truth(bool),
    Variable(usize),
    Prefix(&'static str, Box<Expr>),
    Infix(Box<Expr>, &'static str, Box<Expr>),
}

pub(crate) struct Stmt {
    pub(crate) label: u32,
    pub(crate) kind: Kind,
}

/// A compound statement also has the label of its closing keyword.
pub(crate) enum Kind {
    Skip,
    Assign(usize, Expr),
    Print(Expr),
    If(Expr, Vec<Stmt>, Vec<Stmt>, u32),
    While(Expr, Vec<Stmt>, u32),
    Repeat(Vec<Stmt>, Expr, u32),
}

pub(crate) struct Tree {
    pub(crate) statements: Vec<Stmt>,
    /// The label of the last `END`.
    pub(crate) end: u32,
}

/// Why a run stopped early.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stop {
    DivisionByZero,
    OutOfSteps,
}

/// The label and the state on each arrival at a statement, and what was printed.
#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct Run {
    pub(crate) arrivals: Vec<(u32, State)>,
    pub(crate) printed: Vec<i32>,
    pub(crate) stop: Option<Stop>,
}

impl Tree {
    pub(crate) fn random(seed: u64) -> Self {
        let mut generator = Generator { random: Rng::with_seed(seed), label: 0 };
        let statements = (0..3).flat_map(|_| generator.list(3)).collect();
        Self { statements, end: generator.next_label() }
    }

    pub(crate) fn run(&self) -> Run {
        let mut machine = Machine::default();
        let outcome = machine.arrive(0).and_then(|()| machine.list(&self.statements));
        let stop = outcome.and_then(|()| machine.arrive(self.end)).err();
        Run { stop, ..machine.run }
    }
}

impl Expr {
    pub(crate) fn variables(&self) -> BTreeSet<usize> {
        match self {
            Self::Number(_) | Self::Truth(_) => BTreeSet::new(),
            Self::Variable(id) => [*id].into(),
            Self::Prefix(_, operand) => operand.variables(),
            Self::Infix(left, _, right) => &left.variables() | &right.variables(),
        }
    }

    fn value(&self, state: &State) -> Result<i32, Stop> {
        Ok(match self {
            Self::Number(value) => *value,
            Self::Truth(value) => i32::from(*value),
            Self::Variable(id) => state[*id],
            Self::Prefix("-", operand) => operand.value(state)?.wrapping_neg(),
            Self::Prefix(_, operand) => 1 - operand.value(state)?,
            Self::Infix(left, op, right) => match (left.value(state)?, *op, right.value(state)) {
                (0, "AND", _) => 0,
                (1, "OR", _) => 1,
                (_, "AND" | "OR", b) => b?,
                (_, "/" | "%", Ok(0)) => return Err(Stop::DivisionByZero),
                (a, "+", b) => a.wrapping_add(b?),
                (a, "-", b) => a.wrapping_sub(b?),
                (a, "*", b) => a.wrapping_mul(b?),
                (a, "/", b) => a.wrapping_div(b?),
                (a, "%", b) => a.wrapping_rem(b?),
                (a, "<>", b) => i32::from(a != b?),
                (a, op, b) => {
                    i32::from(op.contains(["<", "=", ">"][(a.cmp(&b?) as i32 + 1) as usize]))
                }
            },
        })
    }

    fn precedence(&self) -> u8 {
        match self {
            Self::Infix(_, "OR", _) => 1,
            Self::Infix(_, "AND", _) => 2,
            Self::Prefix("NOT", _) => 3,
            Self::Infix(_, "+" | "-", _) => 5,
            Self::Infix(_, "*" | "/" | "%", _) => 6,
            Self::Infix(..) => 4,
            _ => 7,
        }
    }

    /// The text, in parentheses only if it binds less tightly than `least`.
    fn text(&self, least: u8) -> String {
        let own = self.precedence();
        let text = match self {
            Self::Number(value) => value.to_string(),
            Self::Truth(value) => value.to_string(),
            Self::Variable(id) => VARIABLES[*id].into(),
            Self::Prefix(op, operand) => format!("{op} {}", operand.text(own)),
            Self::Infix(left, op, right) => {
                format!("{} {op} {}", left.text(own), right.text(own + 1))
            }
        };
        if own < least { format!("({text})") } else { text }
    }
}

impl fmt::Display for Tree {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "PROGRAM random; VAR a, b, c, d : INT; p, q : BOOL\nBEGIN\n{}END",
            list(&self.statements)
        )
    }
}

/// It writes no labels, so the parser must count as the generator does.
fn list(statements: &[Stmt]) -> String {
    let mut out = String::new();
    for statement in statements {
        _ = match &statement.kind {
            Kind::Skip => writeln!(out, "SKIP;"),
            Kind::Assign(id, value) => writeln!(out, "{} := {};", VARIABLES[*id], value.text(0)),
            Kind::Print(value) => writeln!(out, "PRINT({});", value.text(0)),
            Kind::If(test, yes, no, _) => {
                let word = if no.is_empty() { "" } else { "ELSE\n" };
                writeln!(out, "IF {} THEN\n{}{word}{}END;", test.text(0), list(yes), list(no))
            }
            Kind::While(test, body, _) => {
                writeln!(out, "WHILE {} DO\n{}END;", test.text(0), list(body))
            }
            Kind::Repeat(body, test, _) => {
                writeln!(out, "REPEAT\n{}UNTIL {};", list(body), test.text(0))
            }
        };
    }
    out
}

struct Generator {
    random: Rng,
    label: u32,
}

impl Generator {
    fn next_label(&mut self) -> u32 {
        self.label += 1;
        self.label
    }

    fn list(&mut self, depth: u32) -> Vec<Stmt> {
        (0..self.random.usize(..4)).map(|_| self.statement(depth)).collect()
    }

    fn statement(&mut self, depth: u32) -> Stmt {
        let label = self.next_label();
        let kind = match self.random.u8(..if depth == 0 { 9 } else { 13 }) {
            0 => Kind::Skip,
            1 => Kind::Print(if self.random.bool() { self.integer(2) } else { self.truth(2) }),
            2 => Kind::Assign(self.random.usize(INTEGERS..VARIABLES.len()), self.truth(3)),
            3..9 => Kind::Assign(self.random.usize(..INTEGERS), self.integer(2)),
            9 | 10 => Kind::If(
                self.truth(2),
                self.list(depth - 1),
                self.list(depth - 1),
                self.next_label(),
            ),
            _ => self.random_loop(depth),
        };
        Stmt { label, kind }
    }

    /// Most loops count, so that most programs end.
    fn random_loop(&mut self, depth: u32) -> Kind {
        let (mut body, counter) = (self.list(depth - 1), self.random.usize(..INTEGERS));
        let mut test = self.truth(2);
        let is_while = self.random.bool();
        if self.random.u8(..8) > 0 {
            let next = infix(Expr::Variable(counter), "+", Expr::Number(1));
            body.push(Stmt { label: self.next_label(), kind: Kind::Assign(counter, next) });
            let (comparison, logic) = if is_while { ("<", "AND") } else { (">", "OR") };
            let bound = infix(Expr::Variable(counter), comparison, Expr::Number(4));
            test = if self.random.bool() { bound } else { infix(bound, logic, test) };
        }
        let end = self.next_label();
        if is_while { Kind::While(test, body, end) } else { Kind::Repeat(body, test, end) }
    }

    fn integer(&mut self, depth: u32) -> Expr {
        match self.random.u8(..if depth == 0 { 6 } else { 12 }) {
            0 | 1 => Expr::Number(self.pick(&[1, 2, 3, 5, 7, -1, 0, i32::MAX, i32::MIN])),
            2..6 => Expr::Variable(self.random.usize(..INTEGERS)),
            6 => Expr::Prefix("-", self.integer(depth - 1).into()),
            _ => {
                let op = self.pick(&["+", "+", "+", "+", "+", "-", "-", "-", "*", "*", "/", "%"]);
                infix(self.integer(depth - 1), op, self.integer(depth - 1))
            }
        }
    }

    fn truth(&mut self, depth: u32) -> Expr {
        match self.random.u8(..if depth == 0 { 3 } else { 12 }) {
            0 => Expr::Truth(self.random.bool()),
            1 | 2 => Expr::Variable(self.random.usize(INTEGERS..VARIABLES.len())),
            3 => Expr::Prefix("NOT", self.truth(depth - 1).into()),
            4..8 => {
                let op = self.pick(&["AND", "AND", "OR", "OR", "=", "<>"]);
                infix(self.truth(depth - 1), op, self.truth(depth - 1))
            }
            _ => infix(
                self.integer(1),
                self.pick(&["<", "<=", "=", "<>", ">=", ">"]),
                self.integer(1),
            ),
        }
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.random.usize(..choices.len())]
    }
}

fn infix(left: Expr, op: &'static str, right: Expr) -> Expr {
    Expr::Infix(left.into(), op, right.into())
}

#[derive(Default)]
struct Machine {
    state: State,
    run: Run,
}

impl Machine {
    fn arrive(&mut self, label: u32) -> Result<(), Stop> {
        self.run.arrivals.push((label, self.state));
        if self.run.arrivals.len() < 1000 { Ok(()) } else { Err(Stop::OutOfSteps) }
    }

    fn list(&mut self, statements: &[Stmt]) -> Result<(), Stop> {
        statements.iter().try_for_each(|statement| self.statement(statement))
    }

    fn statement(&mut self, Stmt { label, kind }: &Stmt) -> Result<(), Stop> {
        loop {
            self.arrive(*label)?;
            match kind {
                Kind::Skip => {}
                Kind::Assign(id, value) => self.state[*id] = value.value(&self.state)?,
                Kind::Print(value) => self.run.printed.push(value.value(&self.state)?),
                Kind::If(test, yes, no, end) => {
                    self.list(if test.value(&self.state)? != 0 { yes } else { no })?;
                    self.arrive(*end)?;
                }
                Kind::While(test, body, end) => {
                    if test.value(&self.state)? != 0 {
                        self.list(body)?;
                        self.arrive(*end)?;
                        continue;
                    }
                }
                Kind::Repeat(body, test, end) => {
                    self.list(body)?;
                    self.arrive(*end)?;
                    if test.value(&self.state)? == 0 {
                        continue;
                    }
                }
            }
            return Ok(());
        }
    }
}
