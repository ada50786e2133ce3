//! Weiser's equations, on the flow graph of a tree's statements. Nothing here knows of quads.

use std::collections::BTreeSet;
use std::ops::Range;

use crate::random_imp::{Kind, Stmt, Tree};

pub(crate) type Labels = BTreeSet<u32>;
pub(crate) type Variables = BTreeSet<usize>;

#[derive(Clone, Default)]
pub(crate) struct Node {
    pub(crate) defines: Option<usize>,
    pub(crate) reads: Variables,
    successors: Vec<u32>,
    /// For a branch, the statements that it decides on.
    pub(crate) influence: Range<u32>,
    /// The other keyword of a compound statement.
    partner: Option<u32>,
}

/// One node for each label.
pub(crate) struct FlowGraph(pub(crate) Vec<Node>);

impl FlowGraph {
    pub(crate) fn new(tree: &Tree) -> Self {
        let mut graph = Self(vec![Node::default(); tree.end as usize + 1]);
        graph.0[0].successors = vec![graph.list(&tree.statements, tree.end)];
        graph
    }

    /// Links the statements, which lead to `next`, and gives the label that runs first.
    fn list(&mut self, statements: &[Stmt], next: u32) -> u32 {
        statements.iter().rfold(next, |next, &Stmt { label, ref kind }| {
            let plain = |next| Node { successors: vec![next], ..Node::default() };
            let (node, closing) = match *kind {
                Kind::Skip => (plain(next), None),
                Kind::Assign(id, ref value) => {
                    (Node { defines: Some(id), reads: value.variables(), ..plain(next) }, None)
                }
                Kind::Print(ref value) => (Node { reads: value.variables(), ..plain(next) }, None),
                Kind::If(ref test, ref yes, ref no, end) => {
                    let successors = vec![self.list(yes, end), self.list(no, end)];
                    (branch(test.variables(), successors, label + 1..end), Some((end, plain(next))))
                }
                Kind::While(ref test, ref body, end) => {
                    let successors = vec![self.list(body, end), next];
                    (
                        branch(test.variables(), successors, label..end + 1),
                        Some((end, plain(label))),
                    )
                }
                Kind::Repeat(ref body, ref test, end) => {
                    let until = branch(test.variables(), vec![label, next], label..end + 1);
                    (plain(self.list(body, end)), Some((end, until)))
                }
            };
            self.0[label as usize] = Node { partner: closing.as_ref().map(|it| it.0), ..node };
            if let Some((end, node)) = closing {
                self.0[end as usize] = Node { partner: Some(label), ..node };
            }
            label
        })
    }

    /// The least relevant sets that hold `wanted`, and the statements that define one of them.
    pub(crate) fn relevant(&self, wanted: &[(u32, &Variables)]) -> (Vec<Variables>, Labels) {
        let mut relevant = vec![Variables::new(); self.0.len()];
        wanted.iter().for_each(|&(label, variables)| relevant[label as usize].extend(variables));
        let mut defining = Labels::new();
        loop {
            let before = relevant.clone();
            for (label, node) in self.0.iter().enumerate().rev() {
                for &next in &node.successors {
                    let mut flowing = relevant[next as usize].clone();
                    if node.defines.is_some_and(|id| flowing.remove(&id)) {
                        flowing.extend(&node.reads);
                        defining.insert(label as u32);
                    }
                    relevant[label].extend(flowing);
                }
            }
            if relevant == before {
                return (relevant, defining);
            }
        }
    }

    /// Weiser's slice, started with the branches that control the criterion.
    pub(crate) fn slice(&self, location: u32, variables: &Variables) -> Labels {
        let mut branches = Labels::new();
        loop {
            let tests = branches.iter().map(|&label| (label, &self.0[label as usize].reads));
            let wanted = Vec::from_iter(tests.chain([(location, variables)]));
            let slice = &self.relevant(&wanted).1 | &branches;
            let decides = |&label: &u32| {
                let influence = &self.0[label as usize].influence;
                slice.iter().chain([&location]).any(|it| influence.contains(it))
            };
            let found = Labels::from_iter((0..self.0.len() as u32).filter(decides));
            if found == branches {
                return slice;
            }
            branches = found;
        }
    }

    /// The labels that a listing of these statements shows.
    pub(crate) fn listed(&self, labels: impl IntoIterator<Item = u32>) -> Labels {
        let whole = labels.into_iter().flat_map(|it| [Some(it), self.0[it as usize].partner]);
        whole.flatten().chain([0, self.0.len() as u32 - 1]).collect()
    }
}

fn branch(reads: Variables, successors: Vec<u32>, influence: Range<u32>) -> Node {
    Node { reads, successors, influence, ..Node::default() }
}
