//! A body's blocks and quads as one JSON object.

use quadra_ir::text::Printer;
use quadra_ir::{BlockId, Body, EdgeKind, EntityRef, Program, QuadId};
use serde::Serialize;

/// `Q` holds what a command adds to each quad.
#[derive(Serialize)]
pub(crate) struct MethodJson<'a, Q> {
    method: String,
    parameters: Vec<&'a str>,
    /// The ids of the redundant null checks.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) redundant: Option<Vec<usize>>,
    blocks: Vec<BlockJson<'a, Q>>,
}

#[derive(Serialize)]
struct BlockJson<'a, Q> {
    label: String,
    quads: Vec<QuadJson<'a, Q>>,
    successors: Vec<String>,
    handlers: Vec<HandlerJson>,
}

#[derive(Serialize)]
struct HandlerJson {
    class: Option<String>,
    target: String,
}

#[derive(Serialize)]
struct QuadJson<'a, Q> {
    id: usize,
    text: String,
    result: Option<&'a str>,
    uses: Vec<&'a str>,
    offset: u32,
    line: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    inlined_from: Option<String>,
    #[serde(flatten)]
    added: Q,
}

impl<'a, Q: Serialize> MethodJson<'a, Q> {
    pub(crate) fn new(
        program: &Program,
        (body, printer): (&Body, &'a Printer),
        add: impl Fn(QuadId) -> Q,
    ) -> Self {
        let quad = |&id: &QuadId| {
            let (quad, mut uses) = (&body[id], Vec::new());
            quad.op.for_each_use(|reg| uses.push(printer.reg(reg)));
            let frame = body.frame(quad.origin.frame);
            QuadJson {
                id: id.index(),
                text: printer.quad(id),
                result: quad.result.map(|reg| printer.reg(reg)),
                uses,
                offset: quad.origin.offset,
                line: quad.origin.line(),
                inlined_from: frame.call.map(|_| program.show_method(frame.method)),
                added: add(id),
            }
        };
        let block = |&block: &BlockId| {
            let (mut successors, mut handlers) = (Vec::new(), Vec::new());
            body.for_each_edge(block, |edge| match (edge.kind, printer.block(edge.to)) {
                (EdgeKind::Exception(class), target) => {
                    let class = class.map(|it| program.show_class_ref(it));
                    handlers.push(HandlerJson { class, target });
                }
                (_, target) => successors.push(target),
            });
            let quads = body[block].quads.iter().map(quad).collect();
            BlockJson { label: printer.block(block), quads, successors, handlers }
        };
        Self {
            method: program.show_method(body.method()),
            parameters: body.params().iter().map(|&reg| printer.reg(reg)).collect(),
            redundant: None,
            blocks: body.layout().iter().map(block).collect(),
        }
    }

    pub(crate) fn text(&self) -> String {
        serde_json::to_string(self).expect("every key is text")
    }
}
