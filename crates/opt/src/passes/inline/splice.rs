//! Putting copies of callees in the place of a call.

use quadra_ir::{
    BlockId, Body, ClassId, Cond, EntityRef, Handlers, Kind, Op, Operand, Quad, QuadId, Reg,
};

use crate::Context;
use crate::edit::split_fall;

/// A call that is being replaced. Follow with [`Body::remove_unreachable_blocks`].
pub(super) struct Site {
    call: QuadId,
    args: Vec<Operand>,
    /// Their targets have no phi quads, so any number of quads can share them.
    handlers: Handlers,
    /// The block that the next guard or callee follows; `None` once a callee needed no guard.
    open: Option<BlockId>,
    /// The receiver's null check, which a guard makes needless but for the fallback.
    null_check: Option<QuadId>,
    rest: BlockId,
    results: Vec<(BlockId, Operand)>,
}

impl Site {
    /// Takes the call at `position` out, and cuts the block there.
    pub(super) fn open(body: &mut Body, block: BlockId, position: usize, is_certain: bool) -> Self {
        let call = body[block].quads[position];
        let rest = if body[call].handlers.is_empty() {
            body.split_block(block, position + 1)
        } else {
            split_fall(body, block)
        };
        for index in 0..body[call].handlers.len() {
            let target = body[call].handlers[index].target;
            if !body.phis(target).is_empty() {
                body.split_edge(block, target);
            }
        }
        let mut args = Vec::new();
        body[call].op.for_each_operand(|arg| args.push(arg));
        body[block].quads.pop();
        let is_guarded =
            |&quad: &QuadId| !is_certain && body[quad].op == Op::NullCheck { value: args[0] };
        let null_check = body.last_quad(block).filter(is_guarded);
        null_check.inspect(|_| _ = body[block].quads.pop());
        let handlers = body[call].handlers.clone();
        Self { call, args, handlers, open: Some(block), null_check, rest, results: Vec::new() }
    }

    /// Adds a copy of `callee`, for receivers of exactly the class `guard` if there is one. Gives each
    /// new block with the callee's block that it is from.
    pub(super) fn add(
        &mut self,
        body: &mut Body,
        cx: &Context,
        callee: &Body,
        guard: Option<ClassId>,
    ) -> Vec<(BlockId, BlockId)> {
        let (program, origin) = (cx.program(), body[self.call].origin);
        let block = self.open.take().expect("only the last callee may lack a guard");
        if let Some(class) = guard {
            let (passed, failed) = (body.add_reg(Kind::Int, None), body.add_block());
            let test = Op::HasClass { class: program.ref_to_class(class), value: self.args[0] };
            body.push(block, Quad::new(Some(passed), test, origin));
            let branch =
                Op::Branch { cond: Cond::Eq, lhs: passed.into(), rhs: 0.into(), target: failed };
            body.push(block, Quad::new(None, branch, origin));
            self.open = Some(failed);
        } else if let Some(class) =
            cx.linkage(body, self.call).and_then(|it| cx.may_initialize(body, self.call, it))
        {
            let op = Op::InitClass { class: program.ref_to_class(class) };
            body.push(block, Quad { result: None, op, handlers: self.handlers.clone(), origin });
        }
        let copies = self.copy(body, cx, callee);
        body[block].next = Some(copies[0].1);
        copies
    }

    /// Adds the fallback if there is to be one, and gives the block that follows the call.
    pub(super) fn close(mut self, body: &mut Body) -> BlockId {
        let (result, origin) = (body[self.call].result, body[self.call].origin);
        if let Some(failed) = self.open {
            let own = result.map(|result| body.add_reg(body.kind(result), None));
            body.set_result(self.call, own);
            body[failed].quads.extend(self.null_check.into_iter().chain([self.call]));
            body[failed].next = Some(self.rest);
            self.results.extend(own.map(|own| (failed, own.into())));
        }
        if result.is_some() {
            body.insert(self.rest, 0, Quad::new(result, Op::Phi { inputs: self.results }, origin));
        }
        self.rest
    }

    fn copy(&mut self, body: &mut Body, cx: &Context, callee: &Body) -> Vec<(BlockId, BlockId)> {
        let frame = body.add_frame(callee.method(), body[self.call].origin);
        let mut values = vec![None; callee.reg_bound()];
        callee
            .params()
            .iter()
            .zip(&self.args)
            .for_each(|(param, &arg)| values[param.index()] = Some(arg));
        let mut rename = |body: &mut Body, reg: Reg| {
            *values[reg.index()]
                .get_or_insert_with(|| body.add_reg(callee.kind(reg), callee.reg_name(reg)).into())
        };
        // A block may become several, since a quad that gains handlers ends its block.
        let mut firsts = vec![self.rest; callee.block_bound()];
        let mut copies: Vec<_> =
            callee.layout().iter().map(|&block| (block, body.add_block())).collect();
        copies.iter().for_each(|&(block, copy)| firsts[block.index()] = copy);
        let mut lasts = firsts.clone();
        for &block in callee.layout() {
            let mut current = firsts[block.index()];
            let mut next = callee[block].next.map(|next| firsts[next.index()]);
            for &id in &callee[block].quads {
                let mut quad = callee[id].clone();
                quad.origin.frame = frame;
                quad.result = quad.result.and_then(|reg| rename(body, reg).reg());
                quad.op
                    .for_each_operand_mut(|it| *it = it.reg().map_or(*it, |reg| rename(body, reg)));
                quad.op.for_each_target_mut(|target| *target = firsts[target.index()]);
                quad.handlers.map_targets(|target| firsts[target.index()]);
                if body.last_quad(current).is_some_and(|last| body[last].ends_block()) {
                    let before = std::mem::replace(&mut current, body.add_block());
                    body[before].next = Some(current);
                    copies.push((block, current));
                }
                if let Op::Return { value } = quad.op {
                    self.results.extend(value.map(|value| (current, value)));
                    next = Some(self.rest);
                } else {
                    let quad = body.push(current, quad);
                    self.protect(body, cx, quad);
                }
            }
            body[current].next = next;
            lasts[block.index()] = current;
        }
        for &block in callee.layout() {
            body.edit_phis(firsts[block.index()], |inputs| {
                inputs.iter_mut().for_each(|it| it.0 = lasts[it.0.index()])
            });
        }
        copies
    }

    /// Sends what the quad throws, and its own handlers do not catch, where the call's went.
    fn protect(&self, body: &mut Body, cx: &Context, quad: QuadId) {
        let own = &body[quad].handlers;
        if self.handlers.is_empty()
            || own.iter().any(|handler| handler.class.is_none())
            || !cx.effects(body, quad).needs_handlers()
        {
            return;
        }
        body[quad].handlers = match own.is_empty() {
            true => self.handlers.clone(),
            false => own.iter().chain(self.handlers.iter()).copied().collect(),
        };
    }
}
