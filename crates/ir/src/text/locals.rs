//! The names of one body's registers and blocks.

use std::ops::Range;

use cranelift_entity::EntityRef;
use rustc_hash::FxHashMap;

use super::escape;
use super::words::{is_identifier_char, is_keyword};
use crate::{BlockId, Body, Program, Reg, Symbol};

#[derive(Default)]
pub(super) struct Locals {
    /// The registers' names, one after another, and where each is.
    names: String,
    regs: Vec<Range<u32>>,
    positions: Vec<Option<u32>>,
}

impl Locals {
    pub(super) fn new(program: &Program, body: &Body) -> Self {
        let mut names = String::with_capacity(body.reg_bound() * 4);
        let mut regs = vec![0..0; body.reg_bound()];
        let (mut unnamed, mut uses) = (0, FxHashMap::<Symbol, u32>::default());
        let mut meet = |reg: Reg| {
            if regs[reg.index()].is_empty() {
                let (start, name) = (names.len() as u32, body.reg_name(reg));
                let earlier = name.map_or(&mut unnamed, |name| uses.entry(name).or_default());
                spell_reg(name.map(|it| program.text(it)), *earlier, &mut names);
                *earlier += 1;
                regs[reg.index()] = start..names.len() as u32;
            }
        };
        body.params().iter().copied().for_each(&mut meet);
        for quad in body.quads().map(|id| &body[id]) {
            quad.result.into_iter().for_each(&mut meet);
            quad.op.for_each_use(&mut meet);
        }
        let mut positions = vec![None; body.block_bound()];
        for (block, position) in body.layout().iter().zip(0..) {
            positions[block.index()] = Some(position);
        }
        Self { names, regs, positions }
    }

    #[inline]
    pub(super) fn reg(&self, reg: Reg) -> &str {
        let Range { start, end } = self.regs[reg.index()];
        &self.names[start as usize..end as usize]
    }

    /// A block's place in the layout.
    pub(super) fn position(&self, block: BlockId) -> Option<u32> {
        self.positions[block.index()]
    }
}

/// `earlier` registers of the body already have this name.
fn spell_reg(name: Option<&str>, earlier: u32, out: &mut String) {
    let mut digits = itoa::Buffer::new();
    let Some(name) = name else { return out.extend(["%", digits.format(earlier)]) };
    let is_plain = name.starts_with(|c: char| !c.is_ascii_digit())
        && name.chars().all(is_identifier_char)
        && !is_keyword(name);
    if is_plain {
        out.push_str(name)
    } else {
        out.extend(["`", &escape::name(name), "`"])
    }
    if earlier > 0 {
        out.extend([".", digits.format(earlier + 1)]);
    }
}
