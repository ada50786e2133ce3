//! A body's blocks and edges, as a picture or as JSON.

use quadra_ir::text::Printer;
use quadra_ir::{Body, EdgeKind, EntityRef, Op, Program, QuadId};
use serde_json::{Value, json};

use super::{Arrow, Picture};

/// Adds a box for each block. `quad_text` gives a quad's lines, without the last line end.
pub(crate) fn add_blocks(
    picture: &mut Picture,
    program: &Program,
    (body, printer): (&Body, &Printer),
    mut quad_text: impl FnMut(QuadId) -> String,
) {
    let mut boxes = vec![Default::default(); body.block_bound()];
    for &block in body.layout() {
        let title = (block == body.entry()).then(|| program.show_method(body.method()));
        let quads = body[block].quads.iter().map(|&quad| quad_text(quad));
        let lines = title.into_iter().chain([printer.block(block) + ":"]).chain(quads);
        boxes[block.index()] = picture.add_box(lines.map(|line| line + "\n").collect());
    }
    for &block in body.layout() {
        let branches =
            body.last_quad(block).is_some_and(|it| matches!(body[it].op, Op::Branch { .. }));
        body.for_each_edge(block, |edge| {
            let label = match edge.kind {
                EdgeKind::Next | EdgeKind::Jump if !branches => String::new(),
                EdgeKind::Next => "no".into(),
                EdgeKind::Jump => "yes".into(),
                EdgeKind::Case(key) => key.to_string(),
                EdgeKind::Default => "default".into(),
                EdgeKind::Exception(class) => {
                    class.map_or("any".into(), |it| program.show_class_ref(it))
                }
            };
            let arrow = Arrow { label, is_dashed: edge.kind.is_exception() };
            picture.add_arrow(boxes[block.index()], boxes[edge.to.index()], arrow);
        });
    }
}

/// A method as one JSON object. `annotate` may add to each quad's object.
pub(crate) fn blocks_json(
    program: &Program,
    (body, printer): (&Body, &Printer),
    mut annotate: impl FnMut(QuadId, &mut Value),
) -> Value {
    let mut quad_json = |id: QuadId| {
        let quad = &body[id];
        let mut uses = Vec::new();
        quad.op.for_each_use(|reg| uses.push(printer.reg(reg)));
        let mut value = json!({
            "id": id.index(),
            "text": printer.quad(id),
            "result": quad.result.map(|reg| printer.reg(reg)),
            "uses": uses,
            "offset": quad.origin.offset,
            "line": quad.origin.line(),
        });
        if body.frame(quad.origin.frame).call.is_some() {
            value["inlined_from"] = program.show_method(body.origin_method(id)).into();
        }
        annotate(id, &mut value);
        value
    };
    let blocks = body.layout().iter().map(|&block| {
        let (mut successors, mut handlers) = (Vec::new(), Vec::new());
        body.for_each_edge(block, |edge| match edge.kind {
            EdgeKind::Exception(class) => handlers.push(json!({
                "class": class.map(|it| program.show_class_ref(it)),
                "target": printer.block(edge.to),
            })),
            _ => successors.push(printer.block(edge.to)),
        });
        let quads: Vec<_> = body[block].quads.iter().map(|&id| quad_json(id)).collect();
        json!({"label": printer.block(block), "quads": quads, "successors": successors, "handlers": handlers})
    });
    json!({
        "method": program.show_method(body.method()),
        "parameters": body.params().iter().map(|&reg| printer.reg(reg)).collect::<Vec<_>>(),
        "blocks": blocks.collect::<Vec<_>>(),
    })
}
