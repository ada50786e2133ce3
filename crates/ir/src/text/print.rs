//! Printing of bodies and quads.

use super::locals::Locals;
use super::pen::{Callee, List, Pen};
use super::words::{BINARY, CONDS, ELEMENTS, UNARY, spell};
use crate::{BlockId, Body, Element, Form, Op, Operand, Program, Quad, QuadId, Reg, Signature};

/// About the length of a quad's line.
const LINE_BYTES: usize = 64;

/// A whole method in the text form, without origins.
pub fn print_body(program: &Program, body: &Body) -> String {
    Printer::new(program, body).body(false)
}

/// Spells the parts of one body.
///
/// Blocks are numbered by their place in the layout, and registers that have no name, or share one,
/// by their first appearance. So the text does not depend on the order in which they were made.
pub struct Printer<'a> {
    program: &'a Program,
    body: &'a Body,
    locals: Locals,
}

impl<'a> Printer<'a> {
    /// Names the registers and blocks of `body`.
    pub fn new(program: &'a Program, body: &'a Body) -> Self {
        Self { program, body, locals: Locals::new(program, body) }
    }

    /// A register's name, unique in the body; empty if nothing mentions the register.
    pub fn reg(&self, reg: Reg) -> &str {
        self.locals.reg(reg)
    }

    /// A block's label.
    pub fn block(&self, block: BlockId) -> String {
        self.written(8, |pen| pen.put(block))
    }

    /// A register or constant.
    pub fn operand(&self, operand: Operand) -> String {
        self.written(8, |pen| pen.put(&operand))
    }

    /// An operation without its result, such as `y * z`.
    pub fn op(&self, op: &Op) -> String {
        self.written(LINE_BYTES, |pen| pen.op(op))
    }

    /// A quad's statement, such as `x = y * z`, without its id, handlers or origin.
    pub fn quad(&self, quad: QuadId) -> String {
        self.written(2 * LINE_BYTES, |pen| pen.statement(&self.body[quad]))
    }

    /// A quad's line: its id, its statement and its handlers.
    pub fn line(&self, quad: QuadId) -> String {
        self.written(2 * LINE_BYTES, |pen| pen.line(self.body, quad))
    }

    /// A quad's origin: `@OFFSET:LINE`, and for each inlined call `in METHOD` and that call's origin.
    pub fn origin(&self, quad: QuadId) -> String {
        self.written(16, |pen| pen.origin(self.body, quad))
    }

    /// Appends a quad's [line](Self::line), with or without its [origin](Self::origin).
    pub fn write_line(&self, quad: QuadId, with_origin: bool, out: &mut String) {
        let mut pen = self.pen(out);
        pen.line(self.body, quad);
        if with_origin {
            pen.put("  ");
            pen.origin(self.body, quad);
        }
    }

    /// The whole method, with or without each quad's origin.
    pub fn body(&self, with_origins: bool) -> String {
        self.body_with(|quad, out| self.write_line(quad, with_origins, out))
    }

    /// The whole method, where `write_quad` appends each quad's text, all but its last line end.
    pub fn body_with(&self, mut write_quad: impl FnMut(QuadId, &mut String)) -> String {
        let body = self.body;
        self.written((body.quad_bound() + 4) * LINE_BYTES, |pen| {
            pen.put("  ");
            pen.method_header(body.method());
            let form = (body.form() == Form::Ssa).then_some(" ssa");
            pen.put((" (", List(body.params().iter().copied()), ")", form, " {\n"));
            for (position, &block) in body.layout().iter().enumerate() {
                pen.put(("  ", block, ":\n"));
                for &quad in &body[block].quads {
                    pen.put("  ");
                    write_quad(quad, pen.out);
                    pen.put("\n");
                }
                let following = body.layout().get(position + 1).copied();
                if let Some(next) = body[block].next.filter(|&next| Some(next) != following) {
                    pen.put(("        fall_to ", next, "\n"));
                }
            }
            pen.put("  }\n");
        })
    }

    fn pen<'p>(&'p self, out: &'p mut String) -> Pen<'p> {
        Pen { program: self.program, locals: &self.locals, out }
    }

    fn written(&self, capacity: usize, write: impl FnOnce(&mut Pen<'_>)) -> String {
        let mut out = String::with_capacity(capacity);
        write(&mut self.pen(&mut out));
        out
    }
}

impl Pen<'_> {
    fn line(&mut self, body: &Body, quad: QuadId) {
        let mut digits = itoa::Buffer::new();
        let id = digits.format(quad.as_u32());
        self.put(("    ".get(id.len()..), id, ": "));
        self.statement(&body[quad]);
        if !body[quad].handlers.is_empty() {
            let handlers = body[quad].handlers.iter().map(|handler| {
                (handler.class, handler.class.is_none().then_some("*"), " goto ", handler.target)
            });
            self.put(("  on ", List(handlers)));
        }
    }

    fn origin(&mut self, body: &Body, quad: QuadId) {
        for (method, origin) in body.call_stack(body[quad].origin) {
            let caller = body.frame(origin.frame).call.map(|_| (" in ", method, " "));
            self.put(("@", origin.offset, origin.line().map(|line| (":", line)), caller));
        }
    }

    fn statement(&mut self, quad: &Quad) {
        self.put(quad.result.map(|result| (result, " = ")));
        self.op(&quad.op);
    }

    fn op(&mut self, op: &Op) {
        let cell =
            |array, index, element: &Element| (array, "[", index, "]:", spell(ELEMENTS, *element));
        match op {
            Op::Move { value } => self.put(value),
            Op::Unary { op, value } => self.put((spell(UNARY, *op), " ", value)),
            Op::Binary { op, lhs, rhs } => self.put((lhs, " ", spell(BINARY, *op), " ", rhs)),
            Op::LoadConstant { constant } => self.put(("const ", constant)),
            Op::Phi { inputs } => {
                self.put(("phi [", List(inputs.iter().map(|(from, it)| (*from, ": ", it))), "]"))
            }
            Op::NullCheck { value } => self.put(("check_null ", value)),
            Op::BoundsCheck { array, index } => self.put(("check_bounds ", array, ", ", index)),
            Op::ZeroCheck { value } => self.put(("check_zero ", value)),
            Op::SizeCheck { value } => self.put(("check_size ", value)),
            Op::StoreCheck { array, value } => self.put(("check_store ", array, ", ", value)),
            Op::Cast { class, value } => self.put(("check_cast ", *class, ", ", value)),
            Op::InstanceOf { class, value } => self.put(("instanceof ", *class, ", ", value)),
            Op::HasClass { class, value } => self.put(("has_class ", *class, ", ", value)),
            Op::New { class } => self.put(("new ", *class)),
            Op::NewArray { class, length } => self.put(("new_array ", *class, ", ", length)),
            Op::NewMultiArray { class, lengths } => {
                self.put(("new_multi_array ", *class, " (", List(lengths), ")"))
            }
            Op::ArrayLength { array } => self.put(("array_length ", array)),
            Op::ArrayLoad { element, array, index } => self.put(cell(array, index, element)),
            Op::ArrayStore { element, array, index, value } => {
                self.put((cell(array, index, element), " = ", value))
            }
            Op::GetField { field, object } => self.put((object, "->", *field)),
            Op::PutField { field, object, value } => self.put((object, "->", *field, " = ", value)),
            Op::GetStatic { field } => self.put(("static ", *field)),
            Op::PutStatic { field, value } => self.put(("static ", *field, " = ", value)),
            Op::Call { kind, method, args } => {
                self.put(("invoke ", Callee(*kind, *method), " (", List(args), ")"))
            }
            Op::CallDynamic { site, args } => {
                let signature = Signature { name: site.name, ty: site.ty };
                self.put(("invoke dynamic ", signature, " (", List(args), ") ", &site.bootstrap))
            }
            Op::InitClass { class } => self.put(("init_class ", *class)),
            Op::MonitorEnter { object } => self.put(("monitor_enter ", object)),
            Op::MonitorExit { object } => self.put(("monitor_exit ", object)),
            Op::Catch => self.put("catch"),
            Op::Goto { target } => self.put(("goto ", *target)),
            Op::Branch { cond, lhs, rhs, target } => {
                self.put(("if ", lhs, " ", spell(CONDS, *cond), " ", rhs, " goto ", *target))
            }
            Op::Switch { value, cases, default } => {
                let cases = List(cases.iter().map(|&(key, target)| (key, ": ", target)));
                self.put(("switch ", value, " [", cases, "] default ", *default))
            }
            Op::Return { value } => self.put(("return", value.as_ref().map(|value| (" ", value)))),
            Op::Throw { exception } => self.put(("throw ", exception)),
        }
    }
}
