//! Splits local slots into variables.
//!
//! A slot is split by kind, and by the entries of the variable table. The table is only a hint: accesses between which
//! a value flows are always one variable, whatever it says. That also joins the several entries which a compiler writes
//! for a variable that is assigned in the arms of a branch.

use petgraph::unionfind::UnionFind;
use quadra_ir::Kind;
use smallvec::{SmallVec, smallvec};

use super::assignment::{Cells, check_assignment};
use super::flow::{Flow, Node};
use super::instruction::{Bytecode, Instruction, Position};
use crate::classfile::{CodeAttribute, LocalVariable};
use crate::error::Parsed;
use crate::limits::Budget;

/// An index into [`Variables::all`].
pub(crate) type VariableId = u32;

#[derive(Clone, Copy)]
pub(crate) struct Variable {
    pub(crate) kind: Kind,
    /// A pool index.
    pub(crate) name: Option<u16>,
    /// How many places assign it. Being a parameter is one.
    pub(crate) assignments: u32,
}

pub(crate) struct Variables {
    /// The parameters come first, in order.
    pub(crate) all: SmallVec<[Variable; 16]>,
    /// For each position that reads or writes a slot, its variable.
    pub(crate) at: Vec<VariableId>,
}

/// One read or write of a cell.
#[derive(Clone, Copy)]
struct Access {
    cell: u32,
    /// `None` for the arrival of a parameter.
    position: Option<Position>,
    block: Node,
    is_read: bool,
    /// The row of the variable table that covers it.
    row: Option<u32>,
}

impl Variables {
    /// Also checks that every variable is assigned on every path to each read of it.
    pub(crate) fn new(
        attribute: &CodeAttribute<'_>,
        code: &Bytecode,
        flow: &Flow,
        parameters: &[Kind],
        budget: &mut Budget,
    ) -> Parsed<Self> {
        let cells = Cells::new(code, parameters, attribute.max_locals)?;
        check_assignment(code, flow, &cells, budget)?;
        let all = cells
            .all
            .iter()
            .map(|&(_, kind)| Variable { kind, name: None, assignments: 0 })
            .collect();
        let at = code
            .instructions
            .iter()
            .map(|it| it.local().map_or(0, |local| cells.of(local) as VariableId))
            .collect();
        let mut variables = Variables { all, at };
        variables.split(&attribute.local_variables(), code, flow, &cells, budget)?;
        variables.all[..parameters.len()]
            .iter_mut()
            .for_each(|parameter| parameter.assignments = 1);
        for (instruction, &variable) in code.instructions.iter().zip(&variables.at) {
            if matches!(instruction, Instruction::Store(..) | Instruction::Increment { .. }) {
                variables.all[variable as usize].assignments += 1;
            }
        }
        Ok(variables)
    }

    /// Starts from one variable for each cell, and splits those that the table does not give one name throughout.
    fn split(
        &mut self,
        table: &[LocalVariable],
        code: &Bytecode,
        flow: &Flow,
        cells: &Cells,
        budget: &mut Budget,
    ) -> Parsed<()> {
        if table.is_empty() {
            return Ok(());
        }
        let mut first_rows: SmallVec<[Option<Option<u32>>; 16]> = smallvec![None; cells.all.len()];
        let mut is_mixed: SmallVec<[bool; 16]> = smallvec![false; cells.all.len()];
        let mut accesses = accesses(table, code, flow, cells);
        for &Access { cell, row, .. } in &accesses {
            is_mixed[cell as usize] |= *first_rows[cell as usize].get_or_insert(row) != row;
        }
        for ((variable, row), is_mixed) in self.all.iter_mut().zip(first_rows).zip(&is_mixed) {
            variable.name = row.flatten().filter(|_| !is_mixed).map(|row| table[row as usize].name);
        }
        accesses.retain(|access| is_mixed[access.cell as usize]);
        if !accesses.is_empty() {
            accesses.sort_unstable_by_key(|access| (access.cell, access.position));
            let mut webs = Webs::new(flow);
            for of_cell in accesses.chunk_by(|a, b| a.cell == b.cell) {
                let groups = webs.connect(of_cell, budget)?;
                self.add_groups(of_cell, groups, table);
            }
        }
        Ok(())
    }

    /// Each group with a name becomes a variable, and all the others together one more. The first keeps the cell's id,
    /// so that a parameter does.
    fn add_groups(
        &mut self,
        accesses: &[Access],
        mut groups: UnionFind<u32>,
        table: &[LocalVariable],
    ) {
        let mut named: SmallVec<[(u32, u32); 16]> =
            accesses.iter().zip(0..).filter_map(|(it, index)| Some((it.row?, index))).collect();
        named.sort_unstable();
        named
            .windows(2)
            .filter(|pair| pair[0].0 == pair[1].0)
            .for_each(|pair| _ = groups.union(pair[0].1, pair[1].1));
        let mut names: SmallVec<[Option<u16>; 16]> = smallvec![None; accesses.len()];
        for &(row, index) in &named {
            names[groups.find_mut(index) as usize].get_or_insert(table[row as usize].name);
        }
        let mut ids: SmallVec<[Option<VariableId>; 16]> = smallvec![None; accesses.len() + 1];
        for (access, index) in accesses.iter().zip(0..) {
            let group = groups.find_mut(index) as usize;
            let name = names[group];
            let id = *ids[if name.is_some() { group } else { accesses.len() }].get_or_insert_with(
                || {
                    if index > 0 {
                        self.all.push(self.all[access.cell as usize]);
                    }
                    if index > 0 { self.all.len() as VariableId - 1 } else { access.cell }
                },
            );
            self.all[id as usize].name = name;
            if let Some(position) = access.position {
                self.at[position as usize] = id;
            }
        }
    }
}

/// The arrivals of the parameters, and the accesses in reachable code.
fn accesses(table: &[LocalVariable], code: &Bytecode, flow: &Flow, cells: &Cells) -> Vec<Access> {
    let first_from = |local: (u16, Kind)| table.partition_point(|row| (row.slot, row.kind) < local);
    let first_rows: SmallVec<[u32; 16]> =
        cells.all.iter().map(|&local| first_from(local) as u32).collect();
    let row_at = |cell: usize, offset: u32, may_be_empty: bool| {
        let rows = &table[first_rows[cell] as usize..];
        let is_before = |row: &LocalVariable| {
            (row.slot, row.kind) == cells.all[cell] && row.scope.start <= offset
        };
        // Most cells have one row.
        let count = if rows.get(1).is_some_and(is_before) {
            rows.partition_point(is_before)
        } else {
            rows.first().map_or(0, |row| is_before(row).into())
        };
        let scope = &rows[..count].last()?.scope;
        (offset < scope.end || may_be_empty && offset == scope.start)
            .then(|| first_rows[cell] + count as u32 - 1)
    };
    let arrival = |cell| Access {
        cell: cell as u32,
        position: None,
        block: 0,
        is_read: false,
        row: row_at(cell, 0, true),
    };
    let mut accesses = Vec::with_capacity(cells.parameters + code.instructions.len() / 2);
    accesses.extend((0..cells.parameters).map(arrival));
    for (&node, block) in flow.order.iter().filter_map(|node| Some((node, flow.block(*node)?))) {
        for position in block.positions.clone() {
            let instruction = code.instructions[position as usize];
            let Some(cell) = instruction.local().map(|local| cells.of(local)) else { continue };
            let is_read = !matches!(instruction, Instruction::Store(..));
            // A variable's scope starts just after its first store.
            let after = code.offsets.get(position as usize + 1).filter(|_| !is_read);
            let row = after.and_then(|&after| row_at(cell, after.into(), true));
            let row = row.or_else(|| row_at(cell, code.offsets[position as usize].into(), false));
            accesses.push(Access {
                cell: cell as u32,
                position: Some(position),
                block: node,
                is_read,
                row,
            });
        }
    }
    accesses
}

/// Follows values backwards from their reads to the writes that they may come from.
struct Webs<'a> {
    flow: &'a Flow,
    /// Edges as target and source, sorted.
    reversed: Vec<(Node, Node)>,
    /// For each node, the latest cell found live at its start, and one access that reads the value there.
    live: Vec<Option<(u32, u32)>>,
}

impl<'a> Webs<'a> {
    fn new(flow: &'a Flow) -> Self {
        let mut reversed = Vec::with_capacity(flow.order.len() * 2);
        for &node in &flow.order {
            let handlers = flow
                .block(node)
                .and_then(|block| block.handlers)
                .map(|list| flow.node_of_list(list));
            reversed.extend(
                flow.successors(node).iter().copied().chain(handlers).map(|target| (target, node)),
            );
        }
        reversed.sort_unstable();
        Webs { flow, reversed, live: vec![None; flow.node_count()] }
    }

    /// Groups one cell's accesses, which are sorted by position.
    fn connect(&mut self, accesses: &[Access], budget: &mut Budget) -> Parsed<UnionFind<u32>> {
        let mut groups = UnionFind::new(accesses.len());
        let cell = accesses[0].cell;
        let is_parameter = accesses[0].position.is_none();
        let in_block = |block: Node| {
            let start = accesses
                .partition_point(|access| access.position.is_none() || access.block < block);
            start as u32
                ..accesses
                    .partition_point(|access| access.position.is_none() || access.block <= block)
                    as u32
        };
        let mut pending: SmallVec<[(Node, u32); 16]> = SmallVec::new();
        for (access, read) in accesses.iter().zip(0u32..).filter(|(access, _)| access.is_read) {
            match read.checked_sub(1).map(|previous| accesses[previous as usize]) {
                Some(Access { block, position: Some(_), .. }) if block == access.block => {
                    _ = groups.union(read - 1, read)
                }
                _ => pending.push((access.block, read)),
            }
        }
        let mut steps = 0;
        while let Some((node, read)) = pending.pop() {
            steps += 1;
            if let Some((_, other)) =
                self.live[node as usize].replace((cell, read)).filter(|live| live.0 == cell)
            {
                groups.union(other, read);
                continue;
            }
            if node == 0 && is_parameter {
                groups.union(0, read);
            }
            let first_edge = self.reversed.partition_point(|edge| edge.0 < node);
            for &(_, source) in self.reversed[first_edge..].iter().take_while(|edge| edge.0 == node)
            {
                let there = in_block(source);
                match (self.flow.block(node), self.flow.block(source)) {
                    // A handler may see any value that the cell has before an instruction of the protected block.
                    (None, Some(protected)) => {
                        let last = Some(protected.positions.end - 1);
                        there
                            .filter(|&other| accesses[other as usize].position != last)
                            .for_each(|other| _ = groups.union(other, read));
                        pending.push((source, read));
                    }
                    _ if there.is_empty() => pending.push((source, read)),
                    _ => _ = groups.union(there.end - 1, read),
                }
            }
        }
        budget.charge(steps / 8)?;
        Ok(groups)
    }
}
