//! Random programs full of recursion, loops, field copies and handlers, and random edits of them.
//! They need not be type correct, and some of what they name is missing.

use fastrand::Rng;
use quadra_ir::{ClassDef, ClassId, Code, LoaderId, MethodId, Op, Program, Quad, text};

use crate::Edit;

const CLASSES: usize = 7;
const OBJECT: &str = "Ljava/lang/Object;";

const FIXED: &str = "
    class java.lang.Throwable {
    }
    class E0 extends java.lang.Throwable {
    }
    class E1 extends E0 {
    }
    interface I {
        public abstract method I.m0(Ljava/lang/Object;)Ljava/lang/Object;
    }";

pub(super) struct Generator {
    pub(super) program: Program,
    rng: Rng,
}

impl Generator {
    pub(super) fn new(seed: u64) -> Self {
        let mut generator = Self { program: Program::default(), rng: Rng::with_seed(seed) };
        text::load(&mut generator.program, FIXED).unwrap();
        let classes: Vec<_> = (0..CLASSES).map(|it| generator.class(it)).collect();
        generator.program.put_classes(LoaderId::APP, classes);
        // One more class makes the application large, or else the program. Edits may undo that.
        if seed % 7 < 3 {
            let mut padding =
                text::parse(&generator.program, LoaderId::APP, "class Padding {\n}").unwrap();
            padding[0].class.is_application = seed.is_multiple_of(7);
            generator.program.put_classes(LoaderId::APP, padding);
        }
        generator
    }

    pub(super) fn roots(&self) -> Vec<MethodId> {
        let main = self.program.parse_signature("main", "()V").unwrap();
        (0..2).map(|it| self.program.method_id(self.class_id(it), main)).collect()
    }

    pub(super) fn edit(&mut self) -> Edit {
        let number = self.rng.usize(..CLASSES);
        let (class, def) = (self.class_id(number), self.class(number));
        if self.program.try_class(class).is_err() {
            return Edit::PutClasses(LoaderId::APP, vec![def]);
        }
        let new = self.rng.choice(def.methods.clone()).unwrap();
        let Some(old) = self.rng.choice(self.program.methods(class).to_vec()) else {
            return Edit::PutMethod(class, new);
        };
        let body = self.program.body(old).unwrap().clone();
        let calls: Vec<_> =
            body.quads().filter(|&it| matches!(body[it].op, Op::Call { .. })).collect();
        match (self.rng.usize(..24), self.rng.choice(calls), &new.code) {
            (0..7, Some(call), _) => {
                Edit::DeleteCall { method: old, offset: body[call].origin.offset }
            }
            (7..11, Some(call), _) => {
                let before = self.rng.choice(body.quads().skip(3).collect::<Vec<_>>()).unwrap();
                Edit::AddCall { method: old, before, call: Quad::clone(&body[call]) }
            }
            (11..14, _, Code::Quads(body)) => Edit::ReplaceBody(body.clone()),
            (14 | 15, ..) => Edit::RemoveMethod(old),
            (16, ..) => Edit::PutField(class, self.rng.choice(def.fields).unwrap()),
            (17, ..) if !self.program.fields(class).is_empty() => {
                Edit::RemoveField(self.rng.choice(self.program.fields(class).to_vec()).unwrap())
            }
            (18, ..) => Edit::PutClasses(LoaderId::APP, vec![def]),
            (19, ..) if number > 1 => Edit::RemoveClass(class),
            (20, ..) => Edit::SetSupertypes {
                class,
                superclass: def.class.superclass,
                interfaces: def.class.interfaces,
            },
            (21, ..) => Edit::SetRoots([self.roots(), vec![old]].concat()),
            _ => Edit::PutMethod(class, new),
        }
    }

    fn class_id(&self, number: usize) -> ClassId {
        self.program.class_id(LoaderId::APP, self.program.symbol(&format!("C{number}")))
    }

    fn class(&mut self, number: usize) -> ClassDef {
        let mut text = format!("class C{number}");
        if number > 0 {
            text += &format!(" extends C{}", self.rng.usize(..number));
        }
        text += match self.rng.usize(..16) {
            0 => " implements Gone {\n",
            1..9 => " implements I {\n",
            _ => " {\n",
        };
        text += &format!("field f{number}:{OBJECT}\nstatic field s:{OBJECT}\n");
        let mut methods = vec![
            ("static", "main()V".to_owned(), ""),
            ("static", format!("s(LC0;{OBJECT}){OBJECT}"), "this, p"),
        ];
        let overrides = (0..3).filter(|_| number == 0 || self.rng.bool());
        methods.extend(overrides.map(|it| ("", format!("m{it}({OBJECT}){OBJECT}"), "this, p")));
        methods.extend((self.rng.usize(..4) == 0).then(|| ("static", "<clinit>()V".into(), "")));
        for (flags, name, params) in methods {
            text += &format!(
                "public {flags} method C{number}.{name} ({params}) {{\n{}}}\n",
                self.body(!params.is_empty())
            );
        }
        let parsed = text::parse(&self.program, LoaderId::APP, &(text.clone() + "}"));
        parsed.unwrap_or_else(|error| panic!("{error}\n{text}")).remove(0)
    }

    fn body(&mut self, has_params: bool) -> String {
        let mut text = match has_params {
            true => "a = this\nb = p\nc = null\n".to_owned(),
            false => format!(
                "a = new C{}\nb = new C{}\nc = a\n",
                self.rng.usize(..CLASSES),
                self.rng.usize(..CLASSES)
            ),
        };
        for block in 0..3 {
            text += &format!("L{block}:\n");
            for _ in 0..self.rng.usize(1..if has_params { 3 } else { 5 }) {
                text += &(self.statement() + "\n");
            }
        }
        let result = if has_params { self.register() } else { "" };
        text + &format!("return {result}\nH:\n{} = catch\ngoto L2\n", self.register())
    }

    fn register(&mut self) -> &'static str {
        ["a", "b", "c"][self.rng.usize(..3)]
    }

    fn statement(&mut self) -> String {
        let (x, y, z) = (self.register(), self.register(), self.register());
        let (class, near, method) =
            (self.rng.usize(..CLASSES), self.rng.usize(..2), self.rng.usize(..3));
        let handlers = ["", "", "", " on E1 goto H", " on * goto H"][self.rng.usize(..5)];
        match self.rng.usize(..88) {
            0..10 => format!("{x} = new C{class}"),
            10..13 => format!("{x} = {y}"),
            13..16 => format!("{x} = check_cast C{class}, {y}"),
            16..22 => format!("{x} = {y}->C{near}.f{near}:{OBJECT}"),
            22..28 => format!("{y}->C{near}.f{near}:{OBJECT} = {x}"),
            28..31 => format!("{x} = static C{near}.s:{OBJECT}"),
            31..34 => format!("static C{near}.s:{OBJECT} = {x}"),
            34 => format!("{x} = new_array [LC{near};, 1\n{x}[0]:ref = {y}"),
            35..37 => format!("{x} = new_array [{OBJECT}, 1\n{x}[0]:ref = {y}\n{z} = {x}[0]:ref"),
            37..40 => format!("{x} = {y}[0]:ref"),
            40..45 => format!("if {x} == null goto L{method}"),
            45..48 => format!(
                "if {x} == null goto N{0}\n{x} = new E{near}\nthrow {x}{handlers}\nN{0}:",
                self.rng.u32(..)
            ),
            48..66 => {
                format!("{x} = invoke virtual C0.m{method}({OBJECT}){OBJECT} ({y}, {z}){handlers}")
            }
            66..71 => format!("{x} = invoke interface I.m0({OBJECT}){OBJECT} ({y}, {z}){handlers}"),
            71..81 => {
                format!("{x} = invoke static C{class}.s(LC0;{OBJECT}){OBJECT} ({y}, {z}){handlers}")
            }
            81..85 => {
                format!("{x} = invoke special C0.m{method}({OBJECT}){OBJECT} ({y}, {z}){handlers}")
            }
            85 => format!("{x} = check_cast java.lang.Comparable, {y}"),
            86 => format!("{x} = invoke interface Gone.m{method}({OBJECT}){OBJECT} ({y}, {z})"),
            _ => format!("{x} = invoke static Missing.make({OBJECT})LC{class}; ({y})"),
        }
    }
}
