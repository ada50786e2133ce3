//! Random bytecode that no compiler would write gives the same results as quads as on a real JVM.
//!
//! It keeps values on the stack across branches, loops and subroutines, shuffles them, overwrites
//! the variables that they came from, jumps into loops and handlers, and has a variable table that
//! lies.

use fastrand::Rng;
use quadra_ir::{Body, Const, EntityRef, LoaderId, Op, Operand, text, verify};

use crate::assembler::{ClassWriter, Code};
use crate::support::{OBJECT, open};

const ILOAD: u8 = 21;
const ISTORE: u8 = 54;
const POP: u8 = 87;
const IINC: u8 = 132;
const GOTO: u8 = 167;

/// The three parameters come first. Then come the count that ends loops, return addresses, and
/// scoped variables.
const FUEL: u8 = 3;
const FIRST_ADDRESS: u8 = 4;
const FIRST_SCOPED: u8 = 8;
const SLOTS: u8 = 14;

struct Generator {
    random: Rng,
    code: Code,
    depth: u8,
    assigned: Vec<u8>,
    /// The offsets of some instructions, for the variable table.
    starts: Vec<u16>,
}

impl Generator {
    /// Random code that leaves `depth` values on the stack. What it assigns goes out of scope.
    fn sequence(&mut self, nesting: u8, depth: u8) {
        let scope = self.assigned.len();
        for _ in 0..self.random.u8(..6) {
            self.starts.push(self.code.here());
            if nesting > 0 && self.random.u8(..3) == 0 {
                self.structure(nesting - 1)
            } else {
                self.instruction()
            }
        }
        self.adjust(depth);
        self.assigned.truncate(scope);
    }

    fn instruction(&mut self) {
        let (slot, scoped) = (self.slot(), self.random.u8(FIRST_SCOPED..SLOTS));
        let shuffle = self.random.u8(..6);
        match self.random.u8(..12) {
            0 => self.emit(&[IINC, slot, 255 - shuffle], 0, 0),
            1 | 2 => self.emit(&[ISTORE, slot], 1, 0),
            3 => {
                self.emit(&[ISTORE, scoped], 1, 0);
                self.assigned.push(scoped);
            }
            4 if self.depth < 8 => {
                let (copied, under) = (1 + shuffle / 3, shuffle % 3);
                self.emit(&[89 + shuffle], copied + under, 2 * copied + under);
            }
            5 => self.emit(&[95], 2, 2),
            6 | 7 => self.emit(&[[96, 100, 104, 108, 112, 130][usize::from(shuffle)]], 2, 1),
            // A long is copied under an int, and all three are summed.
            8 => self.emit(&[133, 93, 136, 96, 133, 101, 136], 2, 1),
            _ => self.push(),
        }
    }

    fn structure(&mut self, nesting: u8) {
        let (depth, after) = (self.depth, self.random.u8(..4));
        match self.random.u8(..7) {
            0 => {
                let (skip, depth) = (self.branch(), self.depth);
                self.sequence(nesting, depth);
                self.code.land(skip);
            }
            1 | 2 => {
                let (otherwise, depth) = (self.branch(), self.depth);
                self.sequence(nesting, after);
                let end = self.code.jump(GOTO);
                self.code.land(otherwise);
                self.depth = depth;
                self.sequence(nesting, after);
                self.code.land(end);
            }
            3 => self.repetition(nesting),
            4 => self.protection(nesting, after),
            5 => self.switch(nesting),
            _ => {
                let (calls, end) =
                    ([self.code.jump(168), self.code.jump(168)], self.code.jump(GOTO));
                calls.into_iter().for_each(|call| self.code.land(call));
                self.code.bytes.extend([58, FIRST_ADDRESS + nesting]);
                self.sequence(nesting, depth);
                self.code.bytes.extend([169, FIRST_ADDRESS + nesting]);
                self.code.land(end);
            }
        }
    }

    /// A `tableswitch` on two bits, whose cases fall into each other.
    fn switch(&mut self, nesting: u8) {
        self.emit(&[6, 126], 1, 0);
        let (start, depth) = (self.code.here(), self.depth);
        self.code.bytes.push(170);
        let table = self.code.bytes.len().next_multiple_of(4);
        self.code.bytes.resize(table + 24, 0);
        self.code.bytes[table + 11] = 2;
        for place in [12, 16, 0, 20] {
            self.sequence(nesting.saturating_sub(1), depth);
            let distance = u32::from(self.code.here() - start);
            self.code.bytes[table + place..][..4].copy_from_slice(&distance.to_be_bytes());
        }
    }

    /// A loop, which may have a second way in.
    fn repetition(&mut self, nesting: u8) {
        let side_entrance = self.random.bool().then(|| self.branch());
        let (head, depth) = (self.code.here(), self.depth);
        self.sequence(nesting, depth);
        side_entrance.into_iter().for_each(|jump| self.code.land(jump));
        self.sequence(nesting, depth);
        self.code.bytes.extend([IINC, FUEL, 255, ILOAD, FUEL]);
        let back = self.code.jump(157);
        self.code.aim(back, head);
    }

    /// A protected range, whose handler may also be fallen into.
    fn protection(&mut self, nesting: u8, after: u8) {
        let (start, is_fallen_into) = (self.code.here(), self.random.u8(..4) == 0);
        self.sequence(nesting, if is_fallen_into { 0 } else { after });
        let end = if is_fallen_into {
            self.code.bytes.push(1);
            None
        } else {
            Some(self.code.jump(GOTO))
        };
        self.code.handlers.push([start, self.code.here(), self.code.here(), 0]);
        self.code.bytes.push(POP);
        self.depth = 0;
        self.sequence(nesting, after);
        end.into_iter().for_each(|jump| self.code.land(jump));
    }

    /// A conditional jump: on one int, on two, or on two as floats, of which one may be NaN.
    fn branch(&mut self) -> u16 {
        let condition = self.random.u8(153..159);
        match self.random.u8(..3) {
            0 => self.emit(&[], 1, 0),
            1 => {
                self.emit(&[], 2, 0);
                return self.code.jump(condition + 6);
            }
            _ => {
                let compare = self.random.u8(149..=150);
                self.emit(&[134, 95, 134, 89, 110, compare], 2, 0);
            }
        }
        self.code.jump(condition)
    }

    fn adjust(&mut self, depth: u8) {
        while self.depth != depth {
            if self.depth < depth { self.push() } else { self.consume() }
        }
    }

    /// Folds the top value into the first parameter, or stores it.
    fn consume(&mut self) {
        let slot = self.slot();
        let bytes: &[u8] =
            if self.random.bool() { &[26, 16, 31, 104, 96, 59] } else { &[ISTORE, slot] };
        self.emit(bytes, 1, 0);
    }

    fn push(&mut self) {
        let bytes =
            if self.random.u8(..4) == 0 { [16, self.random.u8(..3)] } else { [ILOAD, self.slot()] };
        self.emit(&bytes, 0, 1);
    }

    fn emit(&mut self, bytes: &[u8], pops: u8, pushes: u8) {
        while self.depth < pops {
            self.push();
        }
        self.code.bytes.extend(bytes);
        self.depth = self.depth - pops + pushes;
    }

    fn slot(&mut self) -> u8 {
        self.assigned[self.random.usize(..self.assigned.len())]
    }
}

/// The class `Random`, with the methods `m0` and on.
pub(crate) fn class(seed: u64, methods: u16) -> Vec<u8> {
    let (mut class, mut random) = (ClassWriter::new("Random", OBJECT), Rng::with_seed(seed));
    for index in 0..methods {
        let code = Code::of(&[16, 6, ISTORE, FUEL]);
        let mut generator = Generator {
            random: random.fork(),
            code,
            depth: 0,
            assigned: vec![0, 1, 2],
            starts: vec![0],
        };
        (0..3).for_each(|_| generator.sequence(3, 2));
        let Generator { mut code, starts, .. } = generator;
        code.bytes.extend([100, 26, 130, 27, 100, 28, 130, 172]);
        for row in 0..random.u8(..16) {
            let (a, b) =
                (starts[random.usize(..starts.len())], starts[random.usize(..starts.len())]);
            code.variables.push([
                a.min(b),
                a.abs_diff(b),
                class.text(format!("v{row}")),
                class.text("I"),
                random.u8(..SLOTS).into(),
            ]);
        }
        class.method(&format!("m{index}"), "(III)I", SLOTS.into(), &code);
    }
    class.bytes()
}

/// Runs a body of arithmetic and jumps. `None` if it throws.
fn evaluate(body: &Body, arguments: [i32; 3]) -> Option<i32> {
    let mut registers = vec![Const::Null; body.reg_bound()];
    body.params()
        .iter()
        .zip(arguments)
        .for_each(|(reg, value)| registers[reg.index()] = value.into());
    let mut block = body.entry();
    loop {
        let mut next = body[block].next;
        for quad in body[block].quads.iter().map(|&id| &body[id]) {
            let read = |operand| match operand {
                Operand::Reg(reg) => registers[reg.index()],
                Operand::Const(value) => value,
            };
            let mut result = None;
            match quad.op {
                Op::Move { value } => result = Some(read(value)),
                Op::Unary { op, value } => result = op.fold(read(value)),
                Op::Binary { op, lhs, rhs } => result = op.fold(read(lhs), read(rhs)),
                Op::Catch => result = Some(Const::Null),
                Op::ZeroCheck { value } if read(value) == Const::Int(0) => {
                    next = Some(quad.handlers.first()?.target)
                }
                Op::ZeroCheck { .. } => {}
                Op::Goto { target } => next = Some(target),
                Op::Switch { value, ref cases, default } => {
                    next = Some(
                        cases
                            .iter()
                            .find(|case| read(value) == case.0.into())
                            .map_or(default, |case| case.1),
                    )
                }
                Op::Branch { cond, lhs, rhs, target } => {
                    next =
                        if cond.fold(read(lhs), read(rhs)).unwrap() { Some(target) } else { next }
                }
                Op::Return { value: Some(value) } if let Const::Int(value) = read(value) => {
                    return Some(value);
                }
                ref other => panic!("the generator writes nothing that becomes {other:?}"),
            }
            quad.result.into_iter().for_each(|reg| registers[reg.index()] = result.unwrap());
        }
        block = next.unwrap();
    }
}

const ARGUMENTS: [[i32; 3]; 4] = [[0, 1, 2], [7, -3, 0], [100, 17, 5], [-9, -40, 33]];

const DRIVER: &str = r#"
public class Driver {
    public static void main(String[] args) throws Exception {
        var loader = new java.net.URLClassLoader(new java.net.URL[] {new java.io.File(args[0]).toURI().toURL()});
        var methods = new java.util.HashMap<String, java.lang.reflect.Method>();
        for (var method : loader.loadClass("Random").getDeclaredMethods()) methods.put(method.getName(), method);
        var out = new StringBuilder();
        for (int index = 0; index < methods.size(); index++) {
            for (int[] a : new int[][] ARGUMENTS) {
                try {
                    out.append("Some(" + methods.get("m" + index).invoke(null, a[0], a[1], a[2]) + ")\n");
                } catch (java.lang.reflect.InvocationTargetException e) {
                    out.append("None\n");
                }
            }
        }
        System.out.print(out);
    }
}"#;

/// `QUADRA_SEED` picks other methods.
#[test]
fn results_equal_a_jvms() {
    let folder = tempfile::tempdir().unwrap();
    let seed = std::env::var("QUADRA_SEED").map_or(1, |seed| seed.parse().unwrap());
    std::fs::write(folder.path().join("Random.class"), class(seed, 3000)).unwrap();
    let driver = quadra_testkit::compile_class(
        "Driver",
        &DRIVER.replace("ARGUMENTS", &format!("{ARGUMENTS:?}").replace('[', "{").replace(']', "}")),
    );
    let outcome = quadra_testkit::java(driver, "Driver", &[folder.path().to_str().unwrap()]);
    assert_eq!(outcome.exit_code, 0, "{}", outcome.stderr);
    let (mut expected, program) = (outcome.stdout.lines(), open(folder.path()));
    for &method in program.methods(program.find_class(LoaderId::APP, "Random").unwrap()) {
        let body = program.lift(method).unwrap();
        verify(&program, &body).unwrap();
        for arguments in ARGUMENTS {
            assert_eq!(
                format!("{:?}", evaluate(&body, arguments)),
                expected.next().unwrap(),
                "on {arguments:?}\n{}",
                text::print_body(&program, &body)
            );
        }
    }
    assert_eq!(expected.next(), None);
}
