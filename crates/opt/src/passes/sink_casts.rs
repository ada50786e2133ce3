//! Moves a cast that comes just before a test for one of its subtypes to where that test fails, so an
//! object of the guessed class is looked at once. The test has no effect, so it may come first.

use quadra_ir::{BlockId, Body, Op, QuadId};

use crate::Context;
use crate::analysis::Definitions;
use crate::edit::Edits;

pub(crate) fn run(body: &mut Body, cx: &Context) -> bool {
    let mut blocks = body.layout().to_vec();
    blocks.retain(|&block| cast_and_test(body, block).is_some());
    if blocks.is_empty() {
        return false;
    }
    let (definitions, mut edits) = (Definitions::new(body), Edits::default());
    let mut changed = false;
    for block in blocks {
        if let Some((cast, test)) = cast_and_test(body, block)
            && let Some((_, _, failed)) =
                definitions.type_test(body, block).filter(|it| it.0 == test)
            && let (Op::Cast { value, .. }, Some(result)) = (&body[cast].op, body[cast].result)
            && let Some((tested, wanted)) =
                cx.linked_class(body, test).zip(cx.linked_class(body, cast))
            && cx.program().is_subtype(tested, wanted)
        {
            edits.substitute(body, result, *value);
            body[block].quads.retain(|quad| *quad != cast);
            let middle = body.split_edge(block, failed);
            body[middle].quads.push(cast);
            changed = true;
        }
    }
    edits.apply(body) | changed
}

/// The two quads before the block's last, if they cast and test one value.
fn cast_and_test(body: &Body, block: BlockId) -> Option<(QuadId, QuadId)> {
    let &[.., cast, test, _] = &body[block].quads[..] else { return None };
    let (Op::Cast { value, .. }, Op::HasClass { value: tested, .. }) =
        (&body[cast].op, &body[test].op)
    else {
        return None;
    };
    (value == tested).then_some((cast, test))
}
