//! Building the chains: merges go on iterated dominance frontiers, and one walk down the dominator
//! tree links each use to its value (Cytron et al.).

use quadra_ir::{
    Adjacency, BlockId, Body, Dominators, Edge, EntityRef, Op, PrimaryMap, QuadId, Reg,
};

use super::{Chains, Value, ValueId};
use crate::Definition;
use crate::analyses::phi_copies;
use crate::dependence::graph::Graph;

pub(super) fn chains(body: &Body) -> Chains {
    let nodes = Nodes::new(body);
    let dominators = nodes.graph.dominators(body.entry());
    let mut values = PrimaryMap::new();
    let merges = place_merges(&nodes, &dominators, &mut values);
    let mut linker = Linker {
        latest_input: vec![None; values.len()],
        current: vec![None; body.reg_bound()],
        nodes: &nodes,
        merges: &merges,
        values,
        shadowed: Vec::new(),
        results: Vec::new(),
        reads: Vec::new(),
        inputs: Vec::new(),
    };
    linker.walk(&dominators);
    let Linker { values, results, reads, inputs, .. } = linker;
    Chains {
        results: Adjacency::new(body.quad_bound(), results.into_iter()),
        readers: Adjacency::new(values.len(), reads.iter().map(|&(quad, value)| (value, quad))),
        reads: Adjacency::new(body.quad_bound(), reads.into_iter()),
        merges: Adjacency::new(values.len(), inputs.iter().map(|&(merge, input)| (input, merge))),
        inputs: Adjacency::new(values.len(), inputs.into_iter()),
        values,
    }
}

/// The reachable blocks, and one more node after each block whose last quad has both a result and
/// handlers. That node assigns the result, so the handlers do not see it.
struct Nodes<'b> {
    body: &'b Body,
    graph: Graph,
    /// The block that each added node follows.
    completed: Vec<BlockId>,
}

impl<'b> Nodes<'b> {
    fn new(body: &'b Body) -> Self {
        let (mut edges, mut completed) = (Vec::new(), Vec::new());
        for &block in body.cfg().reverse_postorder() {
            let mut completion = block;
            if body.last_quad(block).is_some_and(|last| assigns_late(body, last)) {
                completion = BlockId::new(body.block_bound() + completed.len());
                completed.push(block);
                edges.push((block, completion));
            }
            body.for_each_edge(block, |Edge { to, kind, .. }| {
                edges.push((if kind.is_exception() { block } else { completion }, to));
            });
        }
        Self { body, graph: Graph::new(body.block_bound() + completed.len(), &edges), completed }
    }

    /// The block that a node is, or follows.
    fn block(&self, node: BlockId) -> BlockId {
        node.index().checked_sub(self.body.block_bound()).map_or(node, |it| self.completed[it])
    }

    /// What a node does to registers, in order. Phi quads read on the edges into their block.
    fn for_each_access(&self, node: BlockId, mut visit: impl FnMut(Access, QuadId, Reg)) {
        let (body, block) = (self.body, self.block(node));
        if node != block {
            let last = body.last_quad(block).and_then(|it| Some((it, body[it].result?)));
            return last.into_iter().for_each(|(quad, reg)| visit(Access::Write, quad, reg));
        }
        for &quad in &body[block].quads {
            if !matches!(body[quad].op, Op::Phi { .. }) {
                body[quad].op.for_each_use(|reg| visit(Access::Read, quad, reg));
            }
            let result = body[quad].result.filter(|_| !assigns_late(body, quad));
            result.inspect(|&reg| visit(Access::Write, quad, reg));
        }
    }

    /// What the phi quads after a node read at its end.
    fn for_each_phi_input(&self, node: BlockId, mut visit: impl FnMut(QuadId, Reg)) {
        self.body.for_each_edge(self.block(node), |edge| {
            for (phi, _, input) in phi_copies(self.body, edge) {
                let is_from_here = || self.graph.successors.of(node).contains(&edge.to);
                input.reg().filter(|_| is_from_here()).inspect(|&reg| visit(phi, reg));
            }
        });
    }
}

enum Access {
    Read,
    Write,
}

fn assigns_late(body: &Body, quad: QuadId) -> bool {
    body[quad].result.is_some() && !body[quad].handlers.is_empty()
}

/// Makes the merged values, and groups them by their block. A register that no block reads before
/// assigning it needs none.
fn place_merges(
    nodes: &Nodes,
    dominators: &Dominators,
    values: &mut PrimaryMap<ValueId, Value>,
) -> Adjacency<BlockId, ValueId> {
    let (body, bound) = (nodes.body, nodes.graph.bound);
    let mut crosses_blocks = vec![false; body.reg_bound()];
    let mut assigned_in = vec![None; body.reg_bound()];
    let mut assignments = Vec::new();
    for &node in dominators.preorder() {
        nodes.for_each_access(node, |access, _, reg| match access {
            _ if assigned_in[reg.index()] == Some(node) => {}
            Access::Read => crosses_blocks[reg.index()] = true,
            Access::Write => {
                assigned_in[reg.index()] = Some(node);
                assignments.push((reg, node));
            }
        });
        nodes.for_each_phi_input(node, |_, reg| crosses_blocks[reg.index()] = true);
    }
    let assignments = Adjacency::new(body.reg_bound(), assignments.into_iter());
    let frontiers = Adjacency::new(bound, nodes.graph.frontiers(dominators).into_iter());

    let mut merged = vec![None; bound];
    let (mut pending, mut merges) = (Vec::<BlockId>::new(), Vec::new());
    for reg in body.regs().filter(|reg| crosses_blocks[reg.index()]) {
        pending.extend(assignments.of(reg));
        while let Some(node) = pending.pop() {
            for &join in frontiers.of(node) {
                if merged[join.index()].replace(reg) != Some(reg) {
                    merges.push((join, values.push(Value::Merged(reg, join))));
                    pending.push(join);
                }
            }
        }
    }
    Adjacency::new(bound, merges.into_iter())
}

struct Linker<'a> {
    nodes: &'a Nodes<'a>,
    merges: &'a Adjacency<BlockId, ValueId>,
    values: PrimaryMap<ValueId, Value>,
    /// What each register holds at this point of the walk.
    current: Vec<Option<ValueId>>,
    /// What registers held before, for the way back up the tree.
    shadowed: Vec<(Reg, Option<ValueId>)>,
    /// A handler has an edge from each quad that it covers, and most bring the same values.
    latest_input: Vec<Option<ValueId>>,
    results: Vec<(QuadId, ValueId)>,
    reads: Vec<(QuadId, ValueId)>,
    inputs: Vec<(ValueId, ValueId)>,
}

impl Linker<'_> {
    fn walk(&mut self, dominators: &Dominators) {
        for &reg in self.nodes.body.params() {
            self.define(Definition { reg, quad: None });
        }
        let mut path = Vec::new();
        for &node in dominators.preorder() {
            let parent = dominators.parent(node);
            while let Some((_, mark)) = path.pop_if(|(above, _)| Some(*above) != parent) {
                for (reg, value) in self.shadowed.drain(mark..).rev() {
                    self.current[reg.index()] = value;
                }
            }
            path.push((node, self.shadowed.len()));
            self.visit(node);
        }
    }

    fn visit(&mut self, node: BlockId) {
        let (nodes, merges) = (self.nodes, self.merges);
        merges.of(node).iter().for_each(|&merge| self.hold(merge));
        nodes.for_each_access(node, |access, quad, reg| match access {
            Access::Read => self.read(quad, reg),
            Access::Write => self.define(Definition { reg, quad: Some(quad) }),
        });
        nodes.for_each_phi_input(node, |phi, reg| self.read(phi, reg));
        for &merge in nodes.graph.successors.of(node).iter().flat_map(|&next| merges.of(next)) {
            if let Some(input) = self.current[self.values[merge].reg().index()]
                && self.latest_input[merge.index()].replace(input) != Some(input)
            {
                self.inputs.push((merge, input));
            }
        }
    }

    fn read(&mut self, quad: QuadId, reg: Reg) {
        self.reads.extend(self.current[reg.index()].map(|value| (quad, value)));
    }

    fn define(&mut self, definition: Definition) {
        let value = self.values.push(Value::Defined(definition));
        self.results.extend(definition.quad.map(|quad| (quad, value)));
        self.hold(value);
    }

    fn hold(&mut self, value: ValueId) {
        let reg = self.values[value].reg();
        self.shadowed.push((reg, self.current[reg.index()].replace(value)));
    }
}
