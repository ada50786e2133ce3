//! Bytecode to quads.
//!
//! The operand stack is simulated at lifting time. It holds registers and constants, so loading,
//! duplicating and swapping make no quads, and storing a result renames it. A move remains only
//! where two values are live at once.

mod instructions;
mod joins;
mod stack;

use std::cell::Cell;

use quadra_ir::{Body, ClassId, EntityRef, Handler, Kind, MethodId, Op, Operand, Origin, Reg};
use smallvec::SmallVec;

use self::joins::Entrance;
use crate::bytecode::{
    Bytecode, Flow, Node, Position, Variables, decode_into, inline_subroutines, words,
};
use crate::classfile::{CodeAttribute, Constants, Lines};
use crate::draft::{Draft, Label, Paper};
use crate::dynamic::LambdaSites;
use crate::error::{Parsed, malformed};
use crate::limits::Budget;

/// JVMS 4.3.3.
const MAX_PARAMETER_WORDS: usize = 255;

/// One method of a class file.
#[derive(Clone, Copy)]
pub(crate) struct Subject<'a> {
    pub(crate) constants: Constants<'a>,
    pub(crate) lambdas: &'a LambdaSites,
    pub(crate) id: MethodId,
    /// Its place among the class file's methods.
    pub(crate) index: u32,
}

/// The buffers of each stage. A thread keeps them from one method to the next, since for a method
/// of the usual size allocating them costs as much as filling them.
#[derive(Default)]
struct Buffers {
    code: Bytecode,
    flow: Flow,
    variables: Variables,
    lines: Lines,
    stack: Vec<Operand>,
    entrances: Vec<Entrance>,
    paper: Paper,
}

thread_local! {
    static SPARE: Cell<Option<Box<Buffers>>> = const { Cell::new(None) };
}

pub(crate) fn lift(subject: Subject<'_>) -> Parsed<Body> {
    let mut buffers = SPARE.take().unwrap_or_default();
    let body = lift_with(subject, &mut buffers)?;
    SPARE.set(Some(buffers));
    Ok(body)
}

fn lift_with(subject: Subject<'_>, buffers: &mut Buffers) -> Parsed<Body> {
    let Buffers { code, flow, variables, lines, stack, entrances, paper } = buffers;
    let (class, mut budget) = (subject.constants.class, Budget::new());
    let attribute = CodeAttribute::of(class, class.methods[subject.index as usize])?;
    decode_into(code, &attribute)?;
    inline_subroutines(code, &mut budget)?;
    flow.analyze(code, &mut budget)?;
    let parameters = subject.parameters()?;
    variables.analyze(&attribute, code, flow, &parameters, &mut budget)?;
    attribute.read_lines(lines);
    let mut lifter = Lifter {
        subject,
        code,
        flow,
        variables,
        lines,
        budget,
        draft: Draft::new(subject.constants.program, paper),
        stack,
        entrances,
        straight_from: 0,
        position: 0,
        block_end: 0,
    };
    lifter.declare_variables(&attribute, parameters.len());
    lifter.lift_blocks()?;
    let handler_lists = lifter.handler_lists()?;
    Ok(lifter.draft.finish(subject.id, parameters.len(), &handler_lists))
}

impl Subject<'_> {
    fn class(&self) -> ClassId {
        self.constants.program.method_class(self.id)
    }

    fn has_receiver(&self) -> bool {
        !self.constants.program.method(self.id).flags.is_static()
    }

    fn prototype(&self) -> &quadra_ir::Prototype {
        self.constants.program.prototype(self.constants.program.signature(self.id).ty)
    }

    /// The kinds of the parameters, any receiver first.
    fn parameters(&self) -> Parsed<SmallVec<Kind, 16>> {
        let receiver = self.has_receiver().then_some(Kind::Ref);
        let kinds: SmallVec<_, _> = receiver
            .into_iter()
            .chain(self.prototype().params.iter().map(|ty| ty.kind()))
            .collect();
        if kinds.iter().map(|&kind| usize::from(words(kind))).sum::<usize>() > MAX_PARAMETER_WORDS {
            return Err(malformed!("the method has more parameters than a JVM allows"));
        }
        Ok(kinds)
    }
}

struct Lifter<'a> {
    subject: Subject<'a>,
    code: &'a Bytecode,
    flow: &'a Flow,
    variables: &'a Variables,
    lines: &'a mut Lines,
    budget: Budget,
    draft: Draft<'a>,
    stack: &'a mut Vec<Operand>,
    /// For each block, the stacks that arrive at it.
    entrances: &'a mut Vec<Entrance>,
    /// The quads from this one on run one after another, with no way in or out but by exceptions.
    straight_from: u32,
    /// The next instruction, and the end of its block.
    position: Position,
    block_end: Position,
}

/// The draft's first labels, after that of its entry, are the blocks'.
fn label_of(block: Node) -> Label {
    Label::new(block as usize + 1)
}

/// The draft's first registers are the variables.
fn register_of(variable: crate::bytecode::VariableId) -> Reg {
    Reg::new(variable as usize)
}

impl Lifter<'_> {
    fn declare_variables(&mut self, attribute: &CodeAttribute<'_>, parameters: usize) {
        let (constants, receivers) =
            (self.subject.constants, usize::from(self.subject.has_receiver()));
        for (index, variable) in self.variables.all.iter().enumerate() {
            let declared = || {
                attribute.parameter_name(
                    Some(index).filter(|&index| index < parameters)?.checked_sub(receivers)?,
                )
            };
            let name = variable.name.or_else(declared).and_then(|name| constants.symbol(name).ok());
            let name =
                name.or_else(|| (index < receivers).then(|| constants.program.symbol("this")));
            self.draft.variable(variable.kind, name);
        }
    }

    /// In reverse postorder, so that all the stacks that meet at a block are known unless it heads
    /// a loop.
    fn lift_blocks(&mut self) -> Parsed<()> {
        self.stack.clear();
        self.entrances.clear();
        self.entrances.resize_with(self.flow.blocks.len(), Entrance::default);
        self.flow.blocks.iter().for_each(|_| _ = self.draft.label());
        self.leave(Some(0), false)?;
        for &node in &self.flow.order {
            let Some(block) = self.flow.block(node) else { continue };
            (self.position, self.block_end) = (block.positions.start, block.positions.end);
            self.lift_block(node)
                .map_err(|error| error.at_offset(self.draft.origin.offset as u16))?;
        }
        Ok(())
    }

    fn lift_block(&mut self, node: Node) -> Parsed<()> {
        let block = &self.flow.blocks[node as usize];
        self.set_origin();
        self.enter(node)?;
        self.draft.open(label_of(node), node + 1);
        self.draft.handlers = block.handlers;
        if block.is_handler {
            self.set_origin();
            let exception = self.draft.define(Kind::Ref, Op::Catch);
            self.stack.push(exception);
        }
        while self.position < self.block_end {
            self.set_origin();
            self.position += 1;
            self.lift_instruction(self.code.instructions[self.position as usize - 1])?;
        }
        self.leave_block(node)
    }

    #[inline]
    fn set_origin(&mut self) {
        let offset = self.code.offsets[self.position as usize];
        self.draft.origin = Origin::new(offset.into(), self.lines.at(offset));
    }

    fn handler_lists(&self) -> Parsed<Vec<Vec<Handler>>> {
        let class =
            |index| (index != 0).then(|| self.subject.constants.class_ref(index)).transpose();
        let lists = self.flow.handler_lists.iter().map(|list| {
            list.iter()
                .map(|it| {
                    Ok(Handler {
                        class: class(it.class)?,
                        target: label_of(self.flow.block_at(it.handler)),
                    })
                })
                .collect()
        });
        lists.collect()
    }
}
