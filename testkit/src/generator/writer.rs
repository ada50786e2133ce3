//! Expands the grammar's shapes at random into the skeleton's method bodies.

use fastrand::Rng;

use super::grammar::{BRANCHES, HANDLERS, JUMPS, LOOPS, SIMPLE_STATEMENTS, Shapes, TYPES, Type};

const SKELETON: &str = include_str!("skeleton.txt");
const EXPRESSION_DEPTH: u32 = 2;
/// With the two below, this bounds a program's running time.
const CALLS_IN_A_METHOD: u32 = 2;
const LOOP_DEPTH: usize = 2;
const LOOP_DEPTH_OF_A_CALL: usize = 1;

pub(super) struct Writer {
    random: Rng,
    /// How many of the skeleton's `m0`, `m1`, ... are written, and so may be called.
    methods: u32,
    method: Method,
}

/// The method being written.
#[derive(Default)]
struct Method {
    /// Each starts with the letter of its type.
    locals: Vec<String>,
    /// The loop counters in scope.
    counters: Vec<String>,
    /// How many statements have drawn a name for a counter.
    statements: u32,
    calls: u32,
    /// A leaf makes no virtual call that could lead back to it.
    is_leaf: bool,
}

/// What stays the same throughout one statement.
#[derive(Default)]
struct Statement {
    counter: String,
    array: String,
    node: String,
    /// How deeply statements may still nest in it.
    nesting: u32,
    is_loop: bool,
}

impl Writer {
    pub(super) fn new(seed: u64) -> Writer {
        Writer { random: Rng::with_seed(seed), methods: 0, method: Method::default() }
    }

    pub(super) fn program(mut self, name: &str) -> String {
        let lines = SKELETON.lines().map(|line| match line {
            "$METHOD" => self.body(&["i0"], "Node n0 = this;\n", true),
            "$LEAF" => self.body(&["i0"], "Node n0 = sn;\n", true),
            "$BODY" => {
                let body = self.body(&["i0", "n1", "a0"], "", false);
                self.methods += 1;
                body
            }
            "$MAIN" => self.main(),
            _ if let Some(choices) = line.strip_prefix("$EITHER") => {
                self.choose(&Vec::from_iter(choices.split('|'))).trim().to_owned()
            }
            _ => line.replace("$NAME", name),
        });
        lines.map(|line| line + "\n").collect()
    }

    /// `n0` is a parameter too, unless the `prologue` declares it.
    fn body(&mut self, parameters: &[&str], prologue: &str, is_leaf: bool) -> String {
        let locals = parameters.iter().chain(&["n0"]).map(ToString::to_string).collect();
        self.method = Method { locals, is_leaf, ..Method::default() };
        let mut text = prologue.to_owned();
        let (extra_locals, statements, nesting) = if is_leaf { (1, 1, 1) } else { (6, 4, 3) };
        for number in 2..2 + extra_locals {
            let letters = "iiiilfdznaorpppwqbb".chars().collect::<Vec<_>>();
            let kind = type_of(self.choose(&letters));
            let name = format!("{}{number}", kind.letter);
            text += &format!("{} {name} = {};\n", kind.name, self.expression(kind, 1));
            self.method.locals.push(name);
        }
        for _ in 0..statements {
            // Otherwise the first failed check would end most methods.
            let guarded = !is_leaf && self.random.bool();
            let shapes = if guarded { HANDLERS } else { self.statement_shapes(nesting) };
            text += &(self.statement(shapes, nesting) + "\n");
        }
        for local in &self.method.locals {
            match local.as_bytes()[0] {
                b'i' | b'l' => text += &format!("mix({local}); "),
                b'f' | b'd' => text += &format!("mixReal({local}); "),
                _ => {}
            }
        }
        text + &self.expand("return $i;", 1, &Statement::default())
    }

    fn main(&mut self) -> String {
        self.method = Method::default();
        let mut text = String::new();
        for step in 0..3 * self.methods {
            let call = format!("mix(m{}($i, $n, $n, $a));", step % self.methods);
            let call = self.expand(&call, 1, &Statement::default());
            text += &format!("try {{ {call} }} catch (Throwable e) {{ caught(e); }} report();\n");
        }
        text + &self.expand("mix($c); report();", 0, &Statement::default())
    }

    fn statement_shapes(&mut self, nesting: u32) -> Shapes {
        let loops = self.method.counters.len();
        match self.random.u32(0..20) {
            0 if loops > 0 => JUMPS,
            1..=5 if nesting > 0 && loops < LOOP_DEPTH => LOOPS,
            6..=8 if nesting > 0 => BRANCHES,
            9..=10 if nesting > 0 => HANDLERS,
            _ => SIMPLE_STATEMENTS,
        }
    }

    fn statement(&mut self, shapes: Shapes, nesting: u32) -> String {
        self.method.statements += 1;
        let statement = Statement {
            counter: format!("k{}", self.method.statements),
            array: self.variable('a'),
            node: self.variable('n'),
            nesting,
            is_loop: shapes == LOOPS,
        };
        let shape = self.pick(shapes);
        self.expand(shape, EXPRESSION_DEPTH, &statement)
    }

    fn block(&mut self, parent: &Statement) -> String {
        self.method.counters.extend(parent.is_loop.then(|| parent.counter.clone()));
        let mut text = "\n".to_owned();
        for _ in 0..self.random.u32(1..=2) {
            let shapes = self.statement_shapes(parent.nesting - 1);
            text += &(self.statement(shapes, parent.nesting - 1) + "\n");
        }
        self.method.counters.pop_if(|_| parent.is_loop);
        text
    }

    fn expand(&mut self, shape: &str, depth: u32, statement: &Statement) -> String {
        let mut parts = shape.split('$');
        let mut text = parts.next().unwrap_or_default().to_owned();
        for part in parts {
            text += &match char::from(part.as_bytes()[0]) {
                '_' => self.block(statement),
                'k' => statement.counter.clone(),
                's' => statement.array.clone(),
                'm' => statement.node.clone(),
                'x' => self.index(depth),
                'c' => self.call(),
                letter @ 'A'..='Z' => self.variable(letter.to_ascii_lowercase()),
                letter => self.expression(type_of(letter), depth),
            };
            text += &part[1..];
        }
        text
    }

    fn expression(&mut self, kind: &Type, depth: u32) -> String {
        let is_reference = !"ilfdz".contains(kind.letter);
        let compound = if kind.letter == 'z' {
            9
        } else if is_reference {
            3
        } else {
            6
        };
        if depth > 0 && self.random.u32(0..10) < compound {
            let shape = self.pick(kind.shapes);
            return self.expand(shape, depth - 1, &Statement::default());
        }
        match self.random.u32(0..10) {
            0 => self.choose(kind.leaves).to_owned(),
            1..=2 if !is_reference => self.choose(kind.leaves).to_owned(),
            3..=4 if kind.letter == 'i' => self.counter().unwrap_or_else(|| self.variable('i')),
            _ => self.variable(kind.letter),
        }
    }

    fn index(&mut self, depth: u32) -> String {
        match (self.random.u32(0..16), self.counter()) {
            (0..=6, Some(counter)) => counter,
            (7, Some(counter)) => format!("{counter} + {}", self.choose(&["1", "-1"])),
            (8, _) => self.expand("$i % 5", depth, &Statement::default()),
            (9..=11, _) => self.expand("$i & 3", depth, &Statement::default()),
            _ => self.random.u32(0..4).to_string(),
        }
    }

    fn call(&mut self) -> String {
        let Method { calls, is_leaf, ref counters, .. } = self.method;
        let too_costly = calls == CALLS_IN_A_METHOD || counters.len() > LOOP_DEPTH_OF_A_CALL;
        if is_leaf || too_costly || self.methods == 0 {
            return self.variable('i');
        }
        self.method.calls += 1;
        let call = format!("m{}($i, $n, $n, $a)", self.random.u32(0..self.methods));
        self.expand(&call, 0, &Statement::default())
    }

    fn counter(&mut self) -> Option<String> {
        let counters = self.method.counters.clone();
        (!counters.is_empty()).then(|| self.choose(&counters))
    }

    /// Usually a local, else the type's static field.
    fn variable(&mut self, letter: char) -> String {
        let locals: Vec<_> =
            self.method.locals.iter().filter(|name| name.starts_with(letter)).cloned().collect();
        let is_static = locals.is_empty() || self.random.u32(0..6) == 0;
        if is_static { format!("s{letter}") } else { self.choose(&locals) }
    }

    fn pick(&mut self, shapes: Shapes) -> &'static str {
        let is_leaf = self.method.is_leaf;
        let allowed = shapes.iter().filter(|(_, shape)| !(is_leaf && shape.contains(".apply(")));
        let weighted = allowed.flat_map(|&(weight, shape)| (0..weight).map(move |_| shape));
        self.choose(&weighted.collect::<Vec<_>>())
    }

    /// Draws 32 bits on every platform, so that a seed means one program everywhere.
    fn choose<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.random.u32(0..items.len() as u32) as usize].clone()
    }
}

fn type_of(letter: char) -> &'static Type {
    TYPES.iter().find(|kind| kind.letter == letter).expect("the grammar names only its own types")
}
