//! Lowering of statements to quads.

mod emitter;
mod expression;

use std::ops::Range;
use std::sync::Arc;

use quadra_ir::{
    BlockId, Body, CallKind, Class, ClassDef, Code, EntityRef, Flags, Kind, LoaderId, Method,
    MethodId, MethodName, Op, Origin, Program, QuadId, Reg, Signature,
};

use self::emitter::{Emitter, Jumps};
use crate::{Action, ImpProgram, Type, VariableId};

/// The class whose static native `println(I)V` and `println(Z)V` do the work of `PRINT`.
pub const CONSOLE: &str = "quadra/Console";

/// A program's quads, with the place of each statement among them.
#[derive(Clone, Debug)]
pub struct Lowered {
    /// The body of `main`. A quad's origin has its statement's label as the offset.
    pub body: Body,
    /// One for each of [`ImpProgram::statements`].
    pub sites: Vec<Site>,
}

impl Lowered {
    /// The register that holds a variable.
    pub fn register(&self, variable: VariableId) -> Reg {
        Reg::new(variable)
    }
}

/// Where one statement is in a body.
#[derive(Clone, Debug)]
pub struct Site {
    /// The block where control arrives at it.
    pub block: BlockId,
    /// How many quads of that block come before it.
    pub position: usize,
    quads: Range<usize>,
}

impl Site {
    /// The statement's quads. `BEGIN` has those that give each variable its first value.
    pub fn quads(&self) -> impl ExactSizeIterator<Item = QuadId> + use<> {
        self.quads.clone().map(QuadId::new)
    }
}

impl ImpProgram {
    /// Adds two application classes: one with the program's name, and [`CONSOLE`]. Gives the
    /// static `main()V` of the first.
    pub fn load(&self, program: &mut Program, file_name: &str) -> MethodId {
        let body = Lowering::run(self, program, false).body;
        let (id, flags) = (body.method(), Flags::PUBLIC | Flags::STATIC);
        let main = Method::new(program.signature(id), flags, Code::Quads(Arc::new(body)));
        let printer = |ty| Method::new(println(program, ty), flags | Flags::NATIVE, Code::None);
        let class = |name, methods| {
            let flags = Flags::PUBLIC | Flags::FINAL | Flags::SUPER;
            let class = Class::new(program.symbol(name), flags, Some(program.well_known().object));
            ClassDef { class: Class { is_application: true, ..class }, fields: Vec::new(), methods }
        };
        let mut own = class(&self.name, vec![main]);
        own.class.source_file = Some(program.symbol(file_name));
        let console = class(CONSOLE, vec![printer(Type::Int), printer(Type::Bool)]);
        program.put_classes(LoaderId::APP, [own, console]);
        id
    }

    /// The quads that [`Self::load`] gives `main`, for tools that speak of statements. No two
    /// statements share a site here: one with no quads has an empty block.
    pub fn lower(&self, program: &Program) -> Lowered {
        Lowering::run(self, program, true)
    }
}

fn println(program: &Program, ty: Type) -> Signature {
    signature(program, "println", if ty == Type::Int { "(I)V" } else { "(Z)V" })
}

fn signature(program: &Program, name: &str, descriptor: &str) -> Signature {
    program.parse_signature(name, descriptor).expect("the descriptor is well formed")
}

struct Lowering<'a> {
    imp: &'a ImpProgram,
    program: &'a Program,
    out: Emitter,
    sites: Vec<Site>,
    /// For each open `IF` or `WHILE`, the jumps past the list that is being lowered.
    exits: Vec<Jumps>,
}

impl<'a> Lowering<'a> {
    fn run(imp: &'a ImpProgram, program: &'a Program, separates_sites: bool) -> Lowered {
        let class = program.class_id(LoaderId::APP, program.symbol(&imp.name));
        let mut body = Body::new(program.method_id(class, signature(program, "main", "()V")));
        for variable in &imp.variables {
            body.add_reg(Kind::Int, Some(program.symbol(&variable.name)));
        }
        let (out, sites, exits) = (Emitter::new(body), Vec::new(), Vec::new());
        let mut lowering = Self { imp, program, out, sites, exits };
        for index in 0..imp.statements.len() {
            lowering.statement(index, separates_sites);
        }
        Lowered { body: lowering.out.body, sites: lowering.sites }
    }

    fn statement(&mut self, index: usize, separates_sites: bool) {
        let statement = &self.imp.statements[index];
        let opener = &self.imp.statements[statement.opener];
        let label = statement.label.or(opener.label).unwrap_or_default();
        self.out.origin = Origin::new(label, Some(statement.line));
        match (&statement.action, &opener.action) {
            (Action::While(_) | Action::Repeat, _) => self.out.start_loop(),
            (Action::End, Action::If(_)) => self.out.land(self.exits.pop().unwrap_or_default()),
            _ => {}
        }
        let (block, position) = self.out.point();
        let first = self.out.body.quad_bound();
        self.action(&statement.action, &opener.action, statement.opener);
        let quads = first..self.out.body.quad_bound();
        if separates_sites && quads.is_empty() {
            self.out.end_block();
        }
        self.sites.push(Site { block, position, quads });
    }

    fn action(&mut self, action: &Action, opener: &Action, opener_index: usize) {
        let out = &mut self.out;
        match (action, opener) {
            (Action::Begin, _) => {
                for id in 0..self.imp.variables.len() {
                    out.push(Some(Reg::new(id)), Op::Move { value: 0.into() });
                }
            }
            (Action::Assign(id, value), _) => out.assign(Reg::new(*id), value),
            (Action::Print(value), _) => {
                let class = self.program.class_ref(LoaderId::APP, self.program.symbol(CONSOLE));
                let signature = println(self.program, value.ty);
                let name = MethodName { class, signature, is_interface: false };
                let (method, args) = (self.program.method_ref(name), vec![out.value(value)]);
                out.push(None, Op::Call { kind: CallKind::Static, method, args });
            }
            (Action::If(condition) | Action::While(condition), _) => {
                self.exits.push(out.jump_unless(condition));
            }
            (Action::Else, _) => {
                let failed = self.exits.pop().unwrap_or_default();
                self.exits.push(out.goto());
                out.land(failed);
            }
            (Action::Until(condition), _) => {
                let again = out.jump_unless(condition);
                out.aim(again, self.sites[opener_index].block);
            }
            (Action::End, Action::While(_)) => {
                let again = out.goto();
                out.aim(again, self.sites[opener_index].block);
                out.land(self.exits.pop().unwrap_or_default());
            }
            (Action::End, Action::Begin) => _ = out.push(None, Op::Return { value: None }),
            (Action::Skip | Action::Repeat | Action::End, _) => {}
        }
    }
}
