//! Makes a virtual or interface call direct where it [provably](direct_calls) runs one method.
//!
//! The receiver's null check is a quad of its own, and stays.

use quadra_callgraph::resolution::direct_calls;
use quadra_ir::{Body, CallKind, Op};

use crate::Context;

pub(crate) fn run(body: &mut Body, cx: &Context) -> bool {
    let calls = direct_calls(cx.aliasing(), body);
    for &(quad, target) in &calls {
        if let Op::Call { args, .. } = &body[quad].op {
            let method = cx.program().ref_to_method(target);
            body.set_op(quad, Op::Call { kind: CallKind::Direct, method, args: args.clone() });
        }
    }
    !calls.is_empty()
}
