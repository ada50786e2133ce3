//! Parsing of one body: its registers, blocks and quad ids.

use cranelift_entity::EntityRef;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Lines;
use super::cursor::{Cursor, Parsed, ROUND};
use super::names::{Names, plain};
use crate::text::words::{is_identifier_char, is_keyword};
use crate::{
    BlockId, Body, Flags, Form, FrameId, Kind, MethodId, Op, Operand, Origin, Quad, QuadId, Reg,
    UnaryOp,
};

pub(super) struct BodyParser<'p, 't> {
    pub(super) names: Names<'p>,
    pub(super) body: Body,
    pub(super) frames: FxHashMap<(MethodId, Origin), FrameId>,
    regs: FxHashMap<&'t str, Reg>,
    /// Where each register is first mentioned.
    mentions: Vec<Cursor<'t>>,
    labels: FxHashMap<&'t str, BlockId>,
    /// The labels that were used and not yet declared.
    awaited: FxHashMap<BlockId, Cursor<'t>>,
    current: BlockId,
    /// Whether the current block can take no more quads.
    is_closed: bool,
    quads: Vec<Written>,
}

struct Written {
    id: Option<usize>,
    line: usize,
    block: BlockId,
    quad: Quad,
}

/// The line that each quad of a body stands on.
pub(super) type QuadLines = FxHashMap<QuadId, usize>;

impl<'p, 't> BodyParser<'p, 't> {
    /// Reads from the parameter list at `at` to the closing brace.
    pub(super) fn parse(
        names: Names<'p>,
        (method, flags): (MethodId, Flags),
        mut at: Cursor<'t>,
        lines: &mut Lines<'t>,
    ) -> Parsed<(Body, QuadLines)> {
        let body = Body::new(method);
        let mut parser = Self {
            names,
            current: body.entry(),
            body,
            frames: FxHashMap::default(),
            regs: FxHashMap::default(),
            mentions: Vec::new(),
            labels: FxHashMap::default(),
            awaited: FxHashMap::default(),
            is_closed: false,
            quads: Vec::new(),
        };
        parser.header(&mut at, flags)?;
        while let Some(mut line) = lines.next_inside(&at)? {
            parser.line(&mut line)?;
            line.end()?;
        }
        if let Some(use_site) = parser.awaited.values().min_by_key(|at| (at.number, at.rest())) {
            return Err(use_site.error("no block has this label"));
        }
        let quad_lines = parser.place_quads();
        parser.infer_kinds()?;
        let (mut body, entry) = (parser.body, BlockId::new(0));
        if !body.cfg().predecessors(entry).is_empty() {
            let start = body.add_detached_block();
            body[start].next = Some(entry);
            body.layout_mut().insert(0, start);
        }
        Ok((body, quad_lines))
    }

    fn header(&mut self, at: &mut Cursor<'t>, flags: Flags) -> Parsed<()> {
        let start = *at;
        let params = if at.rest().starts_with('(') {
            at.list(ROUND, |at| self.reg(at))?
        } else {
            Vec::new()
        };
        let kinds = self.names.program.parameter_kinds(self.body.method(), flags);
        if kinds.len() != params.len() || params.len() != self.body.reg_bound() {
            let count = kinds.len();
            return Err(
                start.expected(&format!("{count} distinct parameters, counting any receiver"))
            );
        }
        params.iter().zip(kinds).for_each(|(&reg, kind)| self.body.set_kind(reg, kind));
        *self.body.params_mut() = params;
        if at.eat("ssa") {
            self.body.set_form(Form::Ssa);
        }
        at.expect("{")?;
        at.end()
    }

    fn line(&mut self, at: &mut Cursor<'t>) -> Parsed<()> {
        let (start, mut id) = (*at, None);
        match at.label() {
            Ok(word) if at.eat(":") => match word.parse() {
                Ok(number) => id = Some(number),
                Err(_) => return self.declare(word, &start),
            },
            Ok("fall_to") => {
                let (target, current) = (self.target(at)?, self.current);
                self.body[current].next = Some(target);
                self.is_closed = true;
                return Ok(());
            }
            _ => *at = start,
        }
        if self.is_closed {
            let block = self.body.add_detached_block();
            self.start_block(block);
        }
        let quad = self.quad(at, self.quads.len() as u32)?;
        self.is_closed = quad.ends_block();
        self.quads.push(Written { id, line: at.number, block: self.current, quad });
        Ok(())
    }

    fn declare(&mut self, label: &'t str, at: &Cursor<'t>) -> Parsed<()> {
        if self.labels.is_empty() && self.quads.is_empty() {
            self.labels.insert(label, self.current);
            return Ok(());
        }
        let block = self.block(label, *at);
        if self.awaited.remove(&block).is_none() {
            return Err(at.error("two blocks have this label"));
        }
        self.start_block(block);
        Ok(())
    }

    fn start_block(&mut self, block: BlockId) {
        let previous = std::mem::replace(&mut self.current, block);
        let last = self.quads.last().filter(|last| last.block == previous);
        if last.is_none_or(|last| last.quad.op.falls_through()) {
            self.body[previous].next.get_or_insert(block);
        }
        self.body.layout_mut().push(block);
        self.is_closed = false;
    }

    pub(super) fn target(&mut self, at: &mut Cursor<'t>) -> Parsed<BlockId> {
        let start = *at;
        Ok(self.block(at.label()?, start))
    }

    fn block(&mut self, label: &'t str, at: Cursor<'t>) -> BlockId {
        *self.labels.entry(label).or_insert_with(|| {
            let block = self.body.add_detached_block();
            self.awaited.insert(block, at);
            block
        })
    }

    /// `%3` has no name; `i`, `i.2` and `` `i` `` are all named `i`.
    pub(super) fn reg(&mut self, at: &mut Cursor<'t>) -> Parsed<Reg> {
        let (start, text) = (*at, at.rest());
        let run = |from: usize, belongs: fn(char) -> bool| {
            text[from..].find(|c| !belongs(c)).map_or(text.len(), |length| from + length)
        };
        let malformed = || start.expected("a register or constant");
        let (name, mut length) = if text.starts_with('%') {
            (None, run(1, is_identifier_char))
        } else if let Some(quoted) = text.strip_prefix('`') {
            let (name, _) = quoted.split_once('`').ok_or_else(malformed)?;
            (Some(plain(name).ok_or_else(malformed)?), name.len() + 2)
        } else {
            let name = &text[..run(0, is_identifier_char)];
            if name.is_empty() || is_keyword(name) {
                return Err(malformed());
            }
            (Some(name.to_owned()), name.len())
        };
        if text[length..].starts_with('.') {
            length = run(length + 1, |c| c.is_ascii_digit());
        }
        Ok(*self.regs.entry(at.advance(length)).or_insert_with(|| {
            self.mentions.push(start);
            self.body.add_reg(Kind::Int, name.map(|name| self.names.program.symbol(&name)))
        }))
    }

    /// Keeps the written ids if all quads have distinct ones that are not too sparse to hold.
    fn place_quads(&mut self) -> QuadLines {
        let limit = self.quads.len() * 16 + 256;
        let mut seen = FxHashSet::default();
        let keeps_ids =
            self.quads.iter().all(|it| it.id.is_some_and(|id| id < limit && seen.insert(id)));
        let mut lines = QuadLines::default();
        for (position, written) in std::mem::take(&mut self.quads).into_iter().enumerate() {
            let id = QuadId::new(written.id.filter(|_| keeps_ids).unwrap_or(position));
            while self.body.quad_bound() <= id.index() {
                self.body.add_quad(Quad::new(
                    None,
                    Op::Return { value: None },
                    written.quad.origin,
                ));
            }
            self.body[id] = written.quad;
            self.body[written.block].quads.push(id);
            lines.insert(id, written.line);
        }
        lines
    }

    /// Gives each register the kind of the first value found to flow into it.
    fn infer_kinds(&mut self) -> Parsed<()> {
        let body = &self.body;
        let mut found: Vec<_> = body.params().iter().map(|&reg| (reg, body.kind(reg))).collect();
        let mut followers = vec![Vec::new(); body.reg_bound()];
        for quad in body.quads().map(|id| &body[id]) {
            let Some(result) = quad.result else { continue };
            let mut follow = |source: Operand| match source {
                Operand::Reg(reg) => followers[reg.index()].push(result),
                Operand::Const(value) => found.push((result, value.kind())),
            };
            match quad.op {
                Op::Move { .. } | Op::Phi { .. } | Op::Unary { op: UnaryOp::Neg, .. } => {
                    quad.op.for_each_operand(follow);
                }
                Op::Binary { op, lhs, .. } if !op.is_comparison() => follow(lhs),
                _ => {
                    let kind = self.names.program.result_kind(body, &quad.op);
                    found.push((result, kind.unwrap_or(Kind::Int)));
                }
            }
        }
        let mut is_known = vec![false; body.reg_bound()];
        let mut next = 0;
        while let Some(&(reg, kind)) = found.get(next) {
            next += 1;
            if !std::mem::replace(&mut is_known[reg.index()], true) {
                self.body.set_kind(reg, kind);
                found.extend(followers[reg.index()].iter().map(|&follower| (follower, kind)));
            }
        }
        match is_known.iter().position(|known| !known) {
            Some(reg) => Err(self.mentions[reg].error("this register is never given a value")),
            None => Ok(()),
        }
    }
}
