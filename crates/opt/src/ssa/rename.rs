//! Gives each assignment a register of its own, going down the dominator tree.

use std::mem::{replace, take};

use quadra_ir::{
    Adjacency, BlockId, Body, Const, EntityRef, Op, Operand, Origin, Quad, QuadId, Reg,
};

use super::place::{Variables, phi_places};
use crate::edit::split_fall;

/// Restores SSA form to a body in which some registers are assigned more than once, and that has no
/// unreachable block. Moves to those registers vanish.
///
/// So a pass that copies blocks, or turns memory into variables, need not think of phi quads.
pub fn repair(body: &mut Body) {
    let Some(variables) = variables(body) else { return };
    let places = phi_places(body, &variables);
    let phis_of = (0..places.len()).map(|index| (places[index].0, index));
    let phis_of = Adjacency::<BlockId, usize>::new(body.block_bound(), phis_of);
    let old_inputs = old_inputs(body, &variables);
    let inputs_of = (0..old_inputs.len()).map(|index| (old_inputs[index].from, index));
    let inputs_of = Adjacency::new(body.block_bound(), inputs_of);
    let mut renamer = Renamer {
        old_inputs,
        current: vec![None; body.reg_bound()],
        is_taken: vec![false; body.reg_bound()],
        origins: vec![Origin::new(0, None); body.reg_bound()],
        phis: places
            .iter()
            .map(|&(_, reg)| NewPhi { variable: reg, result: reg, inputs: Vec::new() })
            .collect(),
        undo: Vec::new(),
        folded: Vec::new(),
        variables,
    };
    for &param in body.params() {
        renamer.current[param.index()] = Some(param.into());
        renamer.is_taken[param.index()] = true;
    }
    let mut path: Vec<(BlockId, usize)> = Vec::new();
    for index in 0..body.dominators().preorder().len() {
        let block = body.dominators().preorder()[index];
        let parent = body.dominators().parent(block);
        while let Some((_, mark)) = path.pop_if(|top| Some(top.0) != parent) {
            renamer
                .undo
                .drain(mark..)
                .rev()
                .for_each(|(reg, old)| renamer.current[reg.index()] = old);
        }
        path.push((block, renamer.undo.len()));
        renamer.rename_block(body, block, &phis_of, &inputs_of);
    }
    renamer.finish(body, &places);
}

/// Also gives each assignment that may throw a successor of its own, where it takes effect.
fn variables(body: &mut Body) -> Option<Variables> {
    let mut is_assigned = vec![false; body.reg_bound()];
    let mut is_variable = is_assigned.clone();
    for reg in body.params().iter().copied().chain(body.quads().filter_map(|id| body[id].result)) {
        is_variable[reg.index()] = replace(&mut is_assigned[reg.index()], true);
    }
    if !is_variable.contains(&true) {
        return None;
    }
    let throwing = body.layout().iter().filter_map(|&block| {
        let (last, next) = (body.last_quad(block)?, body[block].next?);
        let quad = &body[last];
        quad.result.filter(|reg| is_variable[reg.index()] && !quad.handlers.is_empty())?;
        let is_shared = body.cfg().predecessors(next).len() > 1
            || !body.phis(next).is_empty()
            || quad.handlers.iter().any(|handler| handler.target == next);
        Some((block, last, (!is_shared).then_some(next)))
    });
    let throwing: Vec<_> = throwing.collect();
    let mut assigned_on_entry = vec![None; body.block_bound() + throwing.len()];
    for (block, last, next) in throwing {
        assigned_on_entry[next.unwrap_or_else(|| split_fall(body, block)).index()] = Some(last);
    }
    Some(Variables { is_variable, assigned_on_entry })
}

/// A variable that an existing phi quad reads. Listing these spares a search of the inputs for each
/// predecessor, of which an interpreter's loop or a handler has hundreds.
struct OldInput {
    phi: QuadId,
    position: usize,
    from: BlockId,
    value: Operand,
}

fn old_inputs(body: &Body, variables: &Variables) -> Vec<OldInput> {
    let mut found = Vec::new();
    for &phi in body.layout().iter().flat_map(|&block| body.phis(block)) {
        let Op::Phi { inputs } = &body[phi].op else { continue };
        for (position, &(from, value)) in inputs.iter().enumerate() {
            if value.reg().is_some_and(|reg| variables.is_variable[reg.index()]) {
                found.push(OldInput { phi, position, from, value });
            }
        }
    }
    found
}

struct NewPhi {
    variable: Reg,
    result: Reg,
    inputs: Vec<(BlockId, Operand)>,
}

struct Renamer {
    variables: Variables,
    current: Vec<Option<Operand>>,
    /// The first assignment keeps the variable's register.
    is_taken: Vec<bool>,
    /// Of one assignment of each variable, for its phi quads.
    origins: Vec<Origin>,
    phis: Vec<NewPhi>,
    old_inputs: Vec<OldInput>,
    undo: Vec<(Reg, Option<Operand>)>,
    folded: Vec<QuadId>,
}

impl Renamer {
    fn rename_block(
        &mut self,
        body: &mut Body,
        block: BlockId,
        phis_of: &Adjacency<BlockId, usize>,
        old_inputs: &Adjacency<BlockId, usize>,
    ) {
        for &index in phis_of.of(block) {
            self.phis[index].result = self.define(body, self.phis[index].variable);
        }
        if let Some(quad) = self.variables.assigned_on_entry[block.index()] {
            self.rename_result(body, quad);
        }
        for position in 0..body[block].quads.len() {
            let quad = body[block].quads[position];
            if !matches!(body[quad].op, Op::Phi { .. }) {
                body.edit_operands(quad, |operand| self.rename(operand));
            }
            if body[quad].handlers.is_empty() {
                self.rename_result(body, quad);
            }
        }
        for &index in old_inputs.of(block) {
            let value = &mut self.old_inputs[index].value;
            *value = value.reg().and_then(|reg| self.current[reg.index()]).unwrap_or(*value);
        }
        for &successor in body.cfg().successors(block) {
            for &index in phis_of.of(successor) {
                let NewPhi { variable, inputs, .. } = &mut self.phis[index];
                let unassigned = || Const::zero(body.kind(*variable)).into();
                inputs.push((block, self.current[variable.index()].unwrap_or_else(unassigned)));
            }
        }
    }

    #[inline]
    fn rename(&self, operand: &mut Operand) {
        if let Some(current) = operand.reg().and_then(|reg| self.current[reg.index()]) {
            *operand = current;
        }
    }

    fn rename_result(&mut self, body: &mut Body, quad: QuadId) {
        let is_variable = |reg: &Reg| self.variables.is_variable[reg.index()];
        let Some(variable) = body[quad].result.filter(is_variable) else { return };
        self.origins[variable.index()] = body[quad].origin;
        if let Op::Move { value } = body[quad].op {
            self.assign(variable, value);
            self.folded.push(quad);
        } else {
            let result = self.define(body, variable);
            body.set_result(quad, Some(result));
        }
    }

    fn define(&mut self, body: &mut Body, variable: Reg) -> Reg {
        let reg = match replace(&mut self.is_taken[variable.index()], true) {
            true => body.add_reg(body.kind(variable), body.reg_name(variable)),
            false => variable,
        };
        self.assign(variable, reg.into());
        reg
    }

    fn assign(&mut self, variable: Reg, value: Operand) {
        self.undo.push((variable, self.current[variable.index()].replace(value)));
    }

    fn finish(mut self, body: &mut Body, places: &[(BlockId, Reg)]) {
        for renamed in self.old_inputs.chunk_by(|a, b| a.phi == b.phi) {
            let (phi, mut renamed, mut position) = (renamed[0].phi, renamed.iter().peekable(), 0);
            body.edit_operands(phi, |input| {
                *input =
                    renamed.next_if(|it| it.position == position).map_or(*input, |it| it.value);
                position += 1;
            });
        }
        if !self.folded.is_empty() {
            let mut is_folded = vec![false; body.quad_bound()];
            self.folded.iter().for_each(|quad| is_folded[quad.index()] = true);
            body.retain_quads(|id, _| !is_folded[id.index()]);
        }
        for (phi, &(block, variable)) in self.phis.iter_mut().zip(places).rev() {
            let op = Op::Phi { inputs: take(&mut phi.inputs) };
            body.insert(block, 0, Quad::new(Some(phi.result), op, self.origins[variable.index()]));
        }
    }
}
