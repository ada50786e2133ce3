//! A body's blocks and quads as one JSON object.

use quadra_ir::text::Printer;
use quadra_ir::{BlockId, Body, EdgeKind, EntityRef, Program, QuadId};
use serde::{Serialize, Serializer};

/// About the length of a quad's object.
const QUAD_BYTES: usize = 160;

#[derive(Serialize)]
struct MethodJson<'a, B> {
    method: String,
    parameters: Vec<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    redundant: Option<Vec<usize>>,
    blocks: B,
}

#[derive(Serialize)]
struct BlockJson<Q> {
    label: String,
    quads: Q,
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

/// A list whose items are made as they are written.
struct Lazy<I>(I);

impl<I: Iterator<Item: Serialize> + Clone> Serialize for Lazy<I> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.clone())
    }
}

/// `redundant` lists null checks, and `add` gives what a command adds to each quad.
pub(crate) fn method_json<Q: Serialize>(
    program: &Program,
    (body, printer): (&Body, &Printer),
    redundant: Option<&[QuadId]>,
    add: impl Fn(QuadId) -> Q,
) -> String {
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
        let quads = Lazy(body[block].quads.iter().map(&quad));
        BlockJson { label: printer.block(block), quads, successors, handlers }
    };
    let method = MethodJson {
        method: program.show_method(body.method()),
        parameters: body.params().iter().map(|&reg| printer.reg(reg)).collect(),
        redundant: redundant.map(|checks| checks.iter().map(|id| id.index()).collect()),
        blocks: Lazy(body.layout().iter().map(block)),
    };
    let mut text = Vec::with_capacity((body.quad_bound() + 2) * QUAD_BYTES);
    serde_json::to_writer(&mut text, &method).expect("every key is text");
    String::from_utf8(text).expect("JSON is UTF-8")
}
