//! Turns the exception table's overlapping ranges into one ordered list of handlers for each
//! stretch of code.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use super::instruction::{Bytecode, Instruction, Position};
use crate::error::Parsed;
use crate::limits::Budget;

/// Where exceptions of one class go.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Catch {
    /// A pool index, or 0 for all classes.
    pub(crate) class: u16,
    pub(crate) handler: Position,
}

/// A method's distinct lists of handlers, and where each applies.
#[derive(Default)]
pub(super) struct HandlerLists {
    pub(super) lists: Vec<Vec<Catch>>,
    /// From each position, ascending, up to the next, this list or none applies.
    pub(super) changes: Vec<(Position, Option<u32>)>,
}

impl HandlerLists {
    pub(super) fn new(code: &Bytecode, budget: &mut Budget) -> Parsed<HandlerLists> {
        let mut result = HandlerLists::default();
        if code.protected.is_empty() {
            return Ok(result);
        }
        let rows = code.protected.iter().enumerate().filter(|(_, row)| row.start < row.end);
        let mut bounds: Vec<(Position, usize)> =
            rows.flat_map(|(index, row)| [(row.start, index), (row.end, index)]).collect();
        bounds.sort_unstable();
        let (mut open_rows, mut known, mut caught) =
            (BTreeSet::new(), FxHashMap::default(), FxHashSet::default());
        for here in bounds.chunk_by(|a, b| a.0 == b.0) {
            for (_, row) in here {
                if !open_rows.remove(row) {
                    open_rows.insert(*row);
                }
            }
            // The first row that matches wins, so none after one that catches all, or the same
            // class, ever does.
            let mut list = Vec::new();
            for row in open_rows.iter().map(|&row| code.protected[row]) {
                budget.charge(1)?;
                if caught.insert(row.class) {
                    list.push(Catch { class: row.class, handler: row.handler });
                }
                if row.class == 0 {
                    break;
                }
            }
            list.iter().for_each(|catch| _ = caught.remove(&catch.class));
            let id = (!list.is_empty()).then(|| {
                *known.entry(list).or_insert_with_key(|list| {
                    result.lists.push(list.clone());
                    result.lists.len() as u32 - 1
                })
            });
            result.changes.push((here[0].0, id));
        }
        Ok(result)
    }
}

/// Makes every handler reachable by exceptions alone. One that code also jumps or falls into gets a
/// jump of its own.
pub(super) fn isolate_handlers(code: &mut Bytecode) {
    if code.protected.is_empty() {
        return;
    }
    let mut is_entered = vec![true; code.instructions.len() + 1];
    let exits = || code.exits.iter().map(|&exit| (exit as usize, code.instructions[exit as usize]));
    exits().for_each(|(exit, instruction)| is_entered[exit + 1] = instruction.falls_through());
    exits().for_each(|(_, instruction)| {
        code.for_each_target(instruction, |target| is_entered[target as usize] = true)
    });
    let mut jumps = FxHashMap::default();
    for row in 0..code.protected.len() {
        let handler = code.protected[row].handler;
        if is_entered[handler as usize] {
            code.protected[row].handler = *jumps.entry(handler).or_insert_with(|| {
                code.push(Instruction::Goto(handler), code.offsets[handler as usize]);
                code.end() - 1
            });
        }
    }
}
