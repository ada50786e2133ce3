//! Splits local slots into variables.
//!
//! A slot is split by kind, and by the entries of the variable table. The table is only a hint:
//! accesses between which a value flows are always one variable, whatever it says. That also joins
//! the several entries which a compiler writes for a variable that is assigned in the arms of a
//! branch.

use std::ops::Range;

use petgraph::unionfind::UnionFind;
use quadra_ir::Kind;
use smallvec::SmallVec;

use super::assignment::check_assignment;
use super::cells::{Cells, Use};
use super::flow::Flow;
use super::instruction::Bytecode;
use super::webs::{Access, Webs};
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

#[derive(Default)]
pub(crate) struct Variables {
    /// The parameters come first, in order.
    pub(crate) all: Vec<Variable>,
    /// For each position that reads or writes a slot, its variable. The rest means nothing.
    pub(crate) at: Vec<VariableId>,
    cells: Cells,
    table: Vec<LocalVariable>,
    /// For each cell, the rows of the table that may split it.
    rows: Vec<Range<usize>>,
    accesses: Vec<Access>,
}

impl Variables {
    /// Becomes the variables of `code`, and checks that each is assigned on every path to each read
    /// of it.
    pub(crate) fn analyze(
        &mut self,
        attribute: &CodeAttribute<'_>,
        code: &Bytecode,
        flow: &Flow,
        parameters: &[Kind],
        budget: &mut Budget,
    ) -> Parsed<()> {
        self.cells.find(code, flow, parameters, attribute.max_locals)?;
        check_assignment(code, flow, &self.cells, budget)?;
        self.all.clear();
        let kinds = self.cells.all.iter().map(|&(_, kind)| kind);
        self.all.extend(kinds.map(|kind| Variable { kind, name: None, assignments: 0 }));
        self.at.resize(self.at.len().max(code.instructions.len()), 0);
        self.cells.uses.iter().for_each(|it| self.at[it.position as usize] = it.cell);
        self.split(attribute, code, flow);
        self.all[..parameters.len()].iter_mut().for_each(|parameter| parameter.assignments = 1);
        for &Use { position, writes, .. } in &self.cells.uses {
            self.all[self.at[position as usize] as usize].assignments += u32::from(writes);
        }
        Ok(())
    }

    /// Starts from one variable for each cell, and splits those that the table does not give one
    /// name throughout.
    fn split(&mut self, attribute: &CodeAttribute<'_>, code: &Bytecode, flow: &Flow) {
        let Self { cells, table, rows, .. } = self;
        attribute.read_local_variables(table);
        rows.clear();
        for (variable, &local) in self.all.iter_mut().zip(&cells.all) {
            let first = table.partition_point(|row| (row.slot, row.kind) < local);
            let own = || table[first..].iter().take_while(|row| (row.slot, row.kind) == local);
            variable.name = own().next().map(|row| row.name);
            // As for most parameters, one row may settle the matter.
            let is_settled =
                own().next().is_some_and(|row| row.scope == (0..attribute.bytes.len() as u32));
            rows.push(first..first + if is_settled { 0 } else { own().count() });
        }
        if rows.iter().all(Range::is_empty) {
            return;
        }
        let mut accesses = std::mem::take(&mut self.accesses);
        find_accesses(&mut accesses, table, rows, code, flow, cells);
        let mut is_mixed: SmallVec<bool, 16> =
            std::iter::repeat_n(false, cells.all.len()).collect();
        for &Access { cell, row, .. } in &accesses {
            is_mixed[cell as usize] |= row != Some(rows[cell as usize].start as u32);
        }
        accesses.retain(|access| is_mixed[access.cell as usize]);
        if !accesses.is_empty() {
            accesses.sort_unstable_by_key(|access| (access.cell, access.position));
            let mut webs = Webs::new(flow);
            for of_cell in accesses.chunk_by(|a, b| a.cell == b.cell) {
                // A cell that is left whole is still right, only less readable.
                let Some(groups) = webs.connect(of_cell) else { break };
                self.add_groups(of_cell, groups);
            }
        }
        self.accesses = accesses;
    }

    /// Each group with a name becomes a variable, and all the others together one more. The first
    /// keeps the cell's id, so that a parameter does.
    fn add_groups(&mut self, accesses: &[Access], mut groups: UnionFind<u32>) {
        let mut named: SmallVec<(u32, u32), 16> =
            accesses.iter().zip(0..).filter_map(|(it, index)| Some((it.row?, index))).collect();
        named.sort_unstable();
        named
            .windows(2)
            .filter(|pair| pair[0].0 == pair[1].0)
            .for_each(|pair| _ = groups.union(pair[0].1, pair[1].1));
        let mut names: SmallVec<Option<u16>, 16> =
            std::iter::repeat_n(None, accesses.len()).collect();
        for &(row, index) in &named {
            names[groups.find_mut(index) as usize].get_or_insert(self.table[row as usize].name);
        }
        let mut ids: SmallVec<Option<VariableId>, 16> =
            std::iter::repeat_n(None, accesses.len() + 1).collect();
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

/// The arrivals of parameters and the accesses in reachable code, for the cells that have `rows` of
/// the table.
fn find_accesses(
    accesses: &mut Vec<Access>,
    table: &[LocalVariable],
    rows: &[Range<usize>],
    code: &Bytecode,
    flow: &Flow,
    cells: &Cells,
) {
    let row_at = |cell: u32, offset: u16, may_be_empty: bool| {
        let (rows, offset) = (rows[cell as usize].clone(), u32::from(offset));
        let latest = rows.start
            + table[rows].partition_point(|row| row.scope.start <= offset).checked_sub(1)?;
        let scope = &table[latest].scope;
        (offset < scope.end || may_be_empty && offset == scope.start).then_some(latest as u32)
    };
    let has_rows = |cell: &u32| !rows[*cell as usize].is_empty();
    let arrival = |cell| Access {
        cell,
        position: None,
        block: 0,
        is_read: false,
        row: row_at(cell, 0, true),
    };
    accesses.clear();
    accesses.extend((0..cells.parameters as u32).filter(has_rows).map(arrival));
    for &node in flow.order.iter().filter(|&&node| flow.block(node).is_some()) {
        for &Use { position, cell, reads: is_read, .. } in
            cells.uses_in(node).iter().filter(|it| has_rows(&it.cell))
        {
            let at = position as usize;
            // A variable's scope starts just after its first store.
            let row = code
                .offsets
                .get(at + 1)
                .filter(|_| !is_read)
                .and_then(|&after| row_at(cell, after, true));
            let row = row.or_else(|| row_at(cell, code.offsets[at], false));
            accesses.push(Access { cell, position: Some(position), block: node, is_read, row });
        }
    }
}
