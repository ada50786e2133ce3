//! Printing of bodies and quads.

use std::fmt::Write;

use cranelift_entity::EntityRef;
use rustc_hash::FxHashMap;

use super::declarations::{Names, join, print_method_header};
use super::escape;
use super::words::{BINARY, CONDS, ELEMENTS, UNARY, is_identifier_char, is_keyword, spell};
use crate::{BlockId, Body, Element, Form, Op, Operand, Program, QuadId, Reg, Signature, Symbol};

/// A whole method in the text form, without origins.
pub fn print_body(program: &Program, body: &Body) -> String {
    Printer::new(program, body).body(false)
}

/// Spells the parts of one body.
///
/// Blocks are numbered by their place in the layout, and registers that have no name, or share one,
/// by their first appearance. So the text does not depend on the order in which they were made.
pub struct Printer<'a> {
    names: Names<'a>,
    body: &'a Body,
    regs: Vec<String>,
    positions: Vec<Option<usize>>,
}

impl<'a> Printer<'a> {
    /// Names the registers and blocks of `body`.
    pub fn new(program: &'a Program, body: &'a Body) -> Self {
        let mut regs = vec![String::new(); body.reg_bound()];
        let mut uses: FxHashMap<Option<Symbol>, usize> = FxHashMap::default();
        let mut meet = |reg: Reg| {
            if regs[reg.index()].is_empty() {
                let earlier = uses.entry(body.reg_name(reg)).or_default();
                regs[reg.index()] =
                    spell_reg(body.reg_name(reg).map(|it| program.text(it)), *earlier);
                *earlier += 1;
            }
        };
        body.params().iter().copied().for_each(&mut meet);
        for quad in body.quads().map(|id| &body[id]) {
            quad.result.into_iter().for_each(&mut meet);
            quad.op.for_each_use(&mut meet);
        }
        let mut positions = vec![None; body.block_bound()];
        for (position, block) in body.layout().iter().enumerate() {
            positions[block.index()] = Some(position);
        }
        Self { names: Names(program), body, regs, positions }
    }

    /// A register's name, unique in the body; empty if nothing mentions the register.
    pub fn reg(&self, reg: Reg) -> &str {
        &self.regs[reg.index()]
    }

    /// A block's label.
    pub fn block(&self, block: BlockId) -> String {
        self.positions[block.index()].map_or("removed".into(), |position| format!("B{position}"))
    }

    /// A register or constant.
    pub fn operand(&self, operand: Operand) -> String {
        match operand {
            Operand::Reg(reg) => self.reg(reg).into(),
            Operand::Const(value) => self.names.constant(value),
        }
    }

    /// A quad's statement, such as `x = y * z`, without its id, handlers or origin.
    pub fn quad(&self, quad: QuadId) -> String {
        let op = self.op(&self.body[quad].op);
        match self.body[quad].result {
            Some(result) => [self.reg(result), " = ", &op].concat(),
            None => op,
        }
    }

    /// A quad's line: its id, its statement and its handlers.
    pub fn line(&self, quad: QuadId) -> String {
        let mut out = format!("{:>4}: {}", quad.index(), self.quad(quad));
        if !self.body[quad].handlers.is_empty() {
            let handlers = self.body[quad].handlers.iter().map(|handler| {
                let class = handler.class.map_or("*".into(), |class| self.names.class(class));
                format!("{class} goto {}", self.block(handler.target))
            });
            _ = write!(out, "  on {}", join(handlers));
        }
        out
    }

    /// A quad's origin: `@OFFSET:LINE`, and for each inlined call `in METHOD` and that call's origin.
    pub fn origin(&self, quad: QuadId) -> String {
        let mut out = String::new();
        for (method, origin) in self.body.call_stack(self.body[quad].origin) {
            _ = write!(out, "@{}", origin.offset);
            if let Some(line) = origin.line() {
                _ = write!(out, ":{line}");
            }
            if self.body.frame(origin.frame).call.is_some() {
                _ = write!(out, " in {} ", self.names.method(method));
            }
        }
        out
    }

    /// The whole method, with or without each quad's origin.
    pub fn body(&self, with_origins: bool) -> String {
        self.body_with(|quad, out| {
            out.push_str(&self.line(quad));
            if with_origins {
                _ = write!(out, "  {}", self.origin(quad));
            }
        })
    }

    /// The whole method, where `write_quad` appends each quad's text, all but its last line end.
    pub fn body_with(&self, mut write_quad: impl FnMut(QuadId, &mut String)) -> String {
        let body = self.body;
        let header = print_method_header(self.names.0, body.method());
        let params = join(body.params().iter().map(|&reg| self.reg(reg)));
        let form = if body.form() == Form::Ssa { " ssa" } else { "" };
        let mut out = format!("  {header} ({params}){form} {{\n");
        for (position, &block) in body.layout().iter().enumerate() {
            _ = writeln!(out, "  B{position}:");
            for &quad in &body[block].quads {
                out += "  ";
                write_quad(quad, &mut out);
                out += "\n";
            }
            let following = body.layout().get(position + 1).copied();
            if let Some(next) = body[block].next.filter(|&next| Some(next) != following) {
                _ = writeln!(out, "        fall_to {}", self.block(next));
            }
        }
        out + "  }\n"
    }

    /// An operation without its result, such as `y * z`.
    pub fn op(&self, op: &Op) -> String {
        let names = self.names;
        let v = |operand: &Operand| self.operand(*operand);
        let list = |operands: &[Operand]| join(operands.iter().map(v));
        let cell = |array, index, element: &Element| {
            format!("{}[{}]:{}", v(array), v(index), spell(ELEMENTS, *element))
        };
        let typed = |word, class, value| format!("{word} {}, {}", names.class(class), v(value));
        match op {
            Op::Move { value } => v(value),
            Op::Unary { op, value } => format!("{} {}", spell(UNARY, *op), v(value)),
            Op::Binary { op, lhs, rhs } => format!("{} {} {}", v(lhs), spell(BINARY, *op), v(rhs)),
            Op::LoadConstant { constant } => format!("const {}", names.loadable(constant)),
            Op::Phi { inputs } => {
                let inputs = inputs.iter().map(|(from, it)| self.block(*from) + ": " + &v(it));
                format!("phi [{}]", join(inputs))
            }
            Op::NullCheck { value } => format!("check_null {}", v(value)),
            Op::BoundsCheck { array, index } => format!("check_bounds {}, {}", v(array), v(index)),
            Op::ZeroCheck { value } => format!("check_zero {}", v(value)),
            Op::SizeCheck { value } => format!("check_size {}", v(value)),
            Op::StoreCheck { array, value } => format!("check_store {}, {}", v(array), v(value)),
            Op::Cast { class, value } => typed("check_cast", *class, value),
            Op::InstanceOf { class, value } => typed("instanceof", *class, value),
            Op::HasClass { class, value } => typed("has_class", *class, value),
            Op::New { class } => format!("new {}", names.class(*class)),
            Op::NewArray { class, length } => typed("new_array", *class, length),
            Op::NewMultiArray { class, lengths } => {
                format!("new_multi_array {} ({})", names.class(*class), list(lengths))
            }
            Op::ArrayLength { array } => format!("array_length {}", v(array)),
            Op::ArrayLoad { element, array, index } => cell(array, index, element),
            Op::ArrayStore { element, array, index, value } => {
                format!("{} = {}", cell(array, index, element), v(value))
            }
            Op::GetField { field, object } => format!("{}->{}", v(object), names.field(*field)),
            Op::PutField { field, object, value } => {
                format!("{}->{} = {}", v(object), names.field(*field), v(value))
            }
            Op::GetStatic { field } => format!("static {}", names.field(*field)),
            Op::PutStatic { field, value } => {
                format!("static {} = {}", names.field(*field), v(value))
            }
            Op::Call { kind, method, args } => {
                format!("invoke {} ({})", names.call(*kind, *method), list(args))
            }
            Op::CallDynamic { site, args } => {
                let signature = names.signature(Signature { name: site.name, ty: site.ty });
                let bootstrap = names.bootstrap(&site.bootstrap);
                format!("invoke dynamic {signature} ({}) {bootstrap}", list(args))
            }
            Op::InitClass { class } => format!("init_class {}", names.class(*class)),
            Op::MonitorEnter { object } => format!("monitor_enter {}", v(object)),
            Op::MonitorExit { object } => format!("monitor_exit {}", v(object)),
            Op::Catch => "catch".into(),
            Op::Goto { target } => format!("goto {}", self.block(*target)),
            Op::Branch { cond, lhs, rhs, target } => {
                let (cond, target) = (spell(CONDS, *cond), self.block(*target));
                format!("if {} {cond} {} goto {target}", v(lhs), v(rhs))
            }
            Op::Switch { value, cases, default } => {
                let cases = cases.iter().map(|(key, to)| format!("{key}: {}", self.block(*to)));
                format!("switch {} [{}] default {}", v(value), join(cases), self.block(*default))
            }
            Op::Return { value: None } => "return".into(),
            Op::Return { value: Some(value) } => format!("return {}", v(value)),
            Op::Throw { exception } => format!("throw {}", v(exception)),
        }
    }
}

/// `earlier` registers of the body already have this name.
fn spell_reg(name: Option<&str>, earlier: usize) -> String {
    let Some(name) = name else { return format!("%{earlier}") };
    let is_plain = name.starts_with(|c: char| !c.is_ascii_digit())
        && name.chars().all(is_identifier_char)
        && !is_keyword(name);
    let word = if is_plain { name.into() } else { format!("`{}`", escape::name(name)) };
    if earlier == 0 { word } else { format!("{word}.{}", earlier + 1) }
}
