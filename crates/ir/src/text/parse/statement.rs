//! Parsing of one quad.

use std::sync::Arc;

use super::body::BodyParser;
use super::cursor::{Cursor, Parsed, ROUND, SQUARE};
use crate::text::words::{BINARY, CONDS, ELEMENTS, UNARY};
use crate::{ClassRef, DynamicSite, FrameId, Handler, Op, Operand, Origin, Place, Quad, Reg};

/// A register or constant, or a memory cell that starts with one.
enum Term {
    Operand(Operand),
    Place(Place),
}

impl<'t> BodyParser<'_, 't> {
    /// `offset` is the quad's origin unless the line gives one.
    pub(super) fn quad(&mut self, at: &mut Cursor<'t>, offset: u32) -> Parsed<Quad> {
        let (result, op) = self.statement(at)?;
        let mut quad = Quad::new(result, op, Origin::new(offset, None));
        if at.eat("on") {
            let handlers = at.separated(|at| {
                let class = if at.eat("*") { None } else { Some(self.names.class(at)?) };
                at.expect("goto")?;
                Ok(Handler { class, target: self.target(at)? })
            })?;
            quad.handlers = handlers.into_iter().collect();
        }
        if at.rest().starts_with('@') {
            quad.origin = self.origin(at)?;
        }
        Ok(quad)
    }

    fn statement(&mut self, at: &mut Cursor<'t>) -> Parsed<(Option<Reg>, Op)> {
        if let Some(op) = self.command(at)? {
            return Ok((None, op));
        }
        let start = *at;
        let term = self.term(at)?;
        at.expect("=")?;
        let place = match term {
            Term::Operand(Operand::Reg(result)) => return Ok((Some(result), self.expression(at)?)),
            Term::Operand(_) => return Err(start.error("a constant cannot be assigned")),
            Term::Place(place) => place,
        };
        let value = self.operand(at)?;
        let store = match place {
            Place::Field { object, field } => Op::PutField { field, object, value },
            Place::Static { field } => Op::PutStatic { field, value },
            Place::Element { element, array, index } => {
                Op::ArrayStore { element, array, index, value }
            }
        };
        Ok((None, store))
    }

    /// An operation that starts with its keyword and needs no result.
    fn command(&mut self, at: &mut Cursor<'t>) -> Parsed<Option<Op>> {
        let start = *at;
        Ok(Some(match at.label().unwrap_or_default() {
            "check_null" => Op::NullCheck { value: self.operand(at)? },
            "check_zero" => Op::ZeroCheck { value: self.operand(at)? },
            "check_size" => Op::SizeCheck { value: self.operand(at)? },
            "check_bounds" => Op::BoundsCheck { array: self.operand(at)?, index: self.second(at)? },
            "check_store" => Op::StoreCheck { array: self.operand(at)?, value: self.second(at)? },
            "init_class" => Op::InitClass { class: self.names.class(at)? },
            "monitor_enter" => Op::MonitorEnter { object: self.operand(at)? },
            "monitor_exit" => Op::MonitorExit { object: self.operand(at)? },
            "invoke" => self.call(at)?,
            "goto" => Op::Goto { target: self.target(at)? },
            "if" => {
                let lhs = self.operand(at)?;
                let (cond, rhs) = (at.expect_any(CONDS, "a comparison")?, self.operand(at)?);
                at.expect("goto")?;
                Op::Branch { cond, lhs, rhs, target: self.target(at)? }
            }
            "switch" => {
                let value = self.operand(at)?;
                let cases = at.list(SQUARE, |at| {
                    let key = at.integer()?;
                    at.expect(":")?;
                    Ok((key, self.target(at)?))
                })?;
                at.expect("default")?;
                Op::Switch { value, cases, default: self.target(at)? }
            }
            "return" if at.is_at_end() || at.rest().starts_with('@') => Op::Return { value: None },
            "return" => Op::Return { value: Some(self.operand(at)?) },
            "throw" => Op::Throw { exception: self.operand(at)? },
            _ => {
                *at = start;
                return Ok(None);
            }
        }))
    }

    fn expression(&mut self, at: &mut Cursor<'t>) -> Parsed<Op> {
        if let Some(op) = at.eat_any(UNARY) {
            return Ok(Op::Unary { op, value: self.operand(at)? });
        }
        let start = *at;
        Ok(match at.label().unwrap_or_default() {
            "invoke" => self.call(at)?,
            "catch" => Op::Catch,
            "const" => Op::LoadConstant { constant: self.names.loadable(at, 0)? },
            "array_length" => Op::ArrayLength { array: self.operand(at)? },
            "new" => Op::New { class: self.names.class(at)? },
            "new_array" => self.typed(at, |class, length| Op::NewArray { class, length })?,
            "check_cast" => self.typed(at, |class, value| Op::Cast { class, value })?,
            "instanceof" => self.typed(at, |class, value| Op::InstanceOf { class, value })?,
            "has_class" => self.typed(at, |class, value| Op::HasClass { class, value })?,
            "new_multi_array" => {
                Op::NewMultiArray { class: self.names.class(at)?, lengths: self.operands(at)? }
            }
            "phi" => {
                let inputs = at.list(SQUARE, |at| {
                    let from = self.target(at)?;
                    at.expect(":")?;
                    Ok((from, self.operand(at)?))
                })?;
                Op::Phi { inputs }
            }
            _ => {
                *at = start;
                self.load_or_arithmetic(at)?
            }
        })
    }

    fn load_or_arithmetic(&mut self, at: &mut Cursor<'t>) -> Parsed<Op> {
        Ok(match self.term(at)? {
            Term::Place(Place::Field { object, field }) => Op::GetField { field, object },
            Term::Place(Place::Static { field }) => Op::GetStatic { field },
            Term::Place(Place::Element { element, array, index }) => {
                Op::ArrayLoad { element, array, index }
            }
            Term::Operand(lhs) => match at.eat_any(BINARY) {
                Some(op) => Op::Binary { op, lhs, rhs: self.operand(at)? },
                None => Op::Move { value: lhs },
            },
        })
    }

    fn term(&mut self, at: &mut Cursor<'t>) -> Parsed<Term> {
        if at.eat("static") {
            return Ok(Term::Place(Place::Static { field: self.names.field(at)? }));
        }
        let base = self.operand(at)?;
        Ok(if at.eat("->") {
            Term::Place(Place::Field { object: base, field: self.names.field(at)? })
        } else if at.eat("[") {
            let index = self.operand(at)?;
            at.expect("]:")?;
            let element = at.expect_any(ELEMENTS, "an element type, such as `int` or `ref`")?;
            Term::Place(Place::Element { element, array: base, index })
        } else {
            Term::Operand(base)
        })
    }

    fn call(&mut self, at: &mut Cursor<'t>) -> Parsed<Op> {
        if !at.eat("dynamic") {
            let (kind, method) = self.names.call(at)?;
            return Ok(Op::Call { kind, method, args: self.operands(at)? });
        }
        let ((_, signature), args) = (self.names.signature(at)?, self.operands(at)?);
        let bootstrap = self.names.bootstrap(at, 0)?;
        let site = DynamicSite { name: signature.name, ty: signature.ty, bootstrap };
        Ok(Op::CallDynamic { site: Arc::new(site), args })
    }

    fn typed(&mut self, at: &mut Cursor<'t>, make: fn(ClassRef, Operand) -> Op) -> Parsed<Op> {
        Ok(make(self.names.class(at)?, self.second(at)?))
    }

    fn operand(&mut self, at: &mut Cursor<'t>) -> Parsed<Operand> {
        match self.names.constant(at)? {
            Some(value) => Ok(value.into()),
            None => self.reg(at).map(Operand::from),
        }
    }

    fn second(&mut self, at: &mut Cursor<'t>) -> Parsed<Operand> {
        at.expect(",")?;
        self.operand(at)
    }

    fn operands(&mut self, at: &mut Cursor<'t>) -> Parsed<Vec<Operand>> {
        at.list(ROUND, |at| self.operand(at))
    }

    fn origin(&mut self, at: &mut Cursor<'t>) -> Parsed<Origin> {
        let program = self.names.program;
        let mut inlined = Vec::new();
        let mut origin = loop {
            at.expect("@")?;
            let place = Origin::new(at.integer()?, at.eat(":").then(|| at.integer()).transpose()?);
            if !at.eat("in") {
                break place;
            }
            let (class, signature) = self.names.signature(at)?;
            let class = self.names.owner(class, at)?;
            let name = program.class_ref_name(class);
            let class = program.find_class(self.names.loader, program.text(name));
            let class = class.unwrap_or_else(|_| program.class_id(self.names.loader, name));
            inlined.push((place, program.method_id(class, signature)));
        };
        for (mut place, method) in inlined.into_iter().rev() {
            let body = &mut self.body;
            let frame: &mut FrameId = self
                .frames
                .entry((method, origin))
                .or_insert_with(|| body.add_frame(method, origin));
            place.frame = *frame;
            origin = place;
        }
        Ok(origin)
    }
}
