//! Expressions, by the shunting-yard algorithm.

use quadra_ir::{BinaryOp, Cond};

use super::lexer::{Kind, MINUS, Token};
use super::{MAX_NESTING, Parsed, Parser};
use crate::syntax::{Expression, Infix, Step, Type};

/// An expression that is being read.
#[derive(Default)]
struct Yard<'t> {
    text: String,
    steps: Vec<Step>,
    /// The types of the operands that no operator has taken yet.
    types: Vec<Type>,
    /// The operators that wait for an operand; `None` is an open parenthesis.
    waiting: Vec<(Option<Step>, Token<'t>)>,
    depth: usize,
}

impl<'t> Parser<'t> {
    pub(super) fn expression(&mut self) -> Parsed<Expression> {
        let mut yard = Yard::default();
        loop {
            self.operand(&mut yard)?;
            while yard.depth > 0 && self.eat(Kind::Close) {
                yard.reduce(0)?;
                yard.waiting.pop();
                yard.depth -= 1;
                yard.text.push(')');
            }
            let Some(op) = infix(self.token) else { break };
            let token = self.advance();
            yard.reduce(precedence(Step::Infix(op)))?;
            yard.steps.push(Step::Between(op));
            yard.waiting.push((Some(Step::Infix(op)), token));
            match token.is_word() {
                true => yard.text.extend([" ", &token.text.to_ascii_uppercase(), " "]),
                false => yard.text.push_str(token.text),
            }
        }
        if yard.depth > 0 {
            return Err(self.token.expected("an operator or `)`"));
        }
        yard.reduce(0)?;
        Ok(Expression { ty: yard.types[0], text: yard.text, steps: yard.steps })
    }

    /// Reads any prefixes and open parentheses, then a literal or a variable.
    fn operand(&mut self, yard: &mut Yard<'t>) -> Parsed<()> {
        let (step, ty, text) = loop {
            let token = self.advance();
            let (prefix, text) = match token.kind {
                Kind::Number => break (number(token, 1)?, Type::Int, token.text),
                // The least integer can be written only with its sign.
                MINUS if self.token.kind == Kind::Number => {
                    let digits = self.advance();
                    yard.text.push('-');
                    break (number(digits, -1)?, Type::Int, digits.text);
                }
                Kind::Truth(true) => break (Step::Literal(1), Type::Bool, "TRUE"),
                Kind::Truth(false) => break (Step::Literal(0), Type::Bool, "FALSE"),
                Kind::Name => {
                    let id = self.variable(token)?;
                    break (Step::Variable(id), self.program.variables[id].ty, token.text);
                }
                MINUS => (Some(Step::Negate), "-"),
                Kind::Not => (Some(Step::Not), "NOT "),
                Kind::Open if yard.depth < MAX_NESTING => {
                    yard.depth += 1;
                    (None, "(")
                }
                Kind::Open => {
                    let message =
                        format!("parentheses nest deeper than the limit of {MAX_NESTING}");
                    return Err(token.error(message));
                }
                _ => return Err(token.expected("an expression")),
            };
            yard.waiting.push((prefix, token));
            yard.text.push_str(text);
        };
        yard.steps.push(step);
        yard.types.push(ty);
        yard.text.push_str(text);
        Ok(())
    }
}

impl Yard<'_> {
    /// Applies the waiting operators that bind at least this tightly, back to a parenthesis.
    fn reduce(&mut self, least: u8) -> Parsed<()> {
        while let Some(&(Some(step), token)) = self.waiting.last()
            && precedence(step) >= least
        {
            self.waiting.pop();
            let first = self.types.len() - if matches!(step, Step::Infix(_)) { 2 } else { 1 };
            let (needed, result) = match step {
                Step::Not | Step::Infix(Infix::Logic { .. }) => (Type::Bool, Type::Bool),
                Step::Infix(Infix::Compare(Cond::Eq | Cond::Ne)) => (self.types[first], Type::Bool),
                Step::Infix(Infix::Compare(_)) => (Type::Int, Type::Bool),
                _ => (Type::Int, Type::Int),
            };
            if let Some(wrong) = self.types.drain(first..).find(|&ty| ty != needed) {
                let message = format!("`{}` needs {needed}, but an operand is {wrong}", token.text);
                return Err(token.error(message));
            }
            self.types.push(result);
            self.steps.push(step);
        }
        Ok(())
    }
}

/// `DIV` and `MOD` are operators only here, so they can still name variables.
fn infix(token: Token) -> Option<Infix> {
    let is = |word: &str| token.text.eq_ignore_ascii_case(word);
    match token.kind {
        Kind::Infix(op) => Some(op),
        Kind::Name if is("DIV") => Some(Infix::Arithmetic(BinaryOp::Div)),
        Kind::Name if is("MOD") => Some(Infix::Arithmetic(BinaryOp::Rem)),
        _ => None,
    }
}

fn precedence(step: Step) -> u8 {
    match step {
        Step::Infix(Infix::Logic { decisive: true }) => 1,
        Step::Infix(Infix::Logic { decisive: false }) => 2,
        Step::Not => 3,
        Step::Infix(Infix::Compare(_)) => 4,
        Step::Infix(Infix::Arithmetic(BinaryOp::Add | BinaryOp::Sub)) => 5,
        Step::Infix(Infix::Arithmetic(_)) => 6,
        _ => 7,
    }
}

fn number(digits: Token, sign: i64) -> Parsed<Step> {
    let value = digits.text.parse::<i64>().ok().and_then(|it| i32::try_from(sign * it).ok());
    value.map(Step::Literal).ok_or_else(|| digits.error("this number does not fit in 32 bits"))
}
