//! A body's blocks and edges, as a picture.

use quadra_ir::text::Printer;
use quadra_ir::{Body, EdgeKind, EntityRef, Op, Program, QuadId};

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
