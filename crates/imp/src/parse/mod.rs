//! Parsing and type checking of declarations and statements, in one pass.

mod expression;
mod lexer;

use rustc_hash::FxHashMap;

use self::lexer::{Kind, Lexer, Token};
use crate::{Action, Expression, ImpProgram, Statement, Type, Variable, VariableId};

/// How deep statements may nest, and how deep the parentheses of one expression may.
pub const MAX_NESTING: usize = 500;

/// The highest label.
const MAX_LABEL: u32 = i32::MAX as u32;

/// A syntax or type error.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{line}:{column}: {message}")]
pub struct ParseError {
    /// The line of the token at fault, from 1.
    pub line: u32,
    /// Its first character, from 1. A tab counts as one.
    pub column: u32,
    /// What was expected there, or which rule is broken.
    pub message: String,
}

type Parsed<T> = Result<T, ParseError>;

/// Reads a program and checks its types.
pub fn parse(text: &str) -> Result<ImpProgram, ParseError> {
    let mut lexer = Lexer::new(text);
    let mut parser = Parser {
        token: lexer.next(),
        lexer,
        program: ImpProgram { name: String::new(), variables: Vec::new(), statements: Vec::new() },
        names: FxHashMap::default(),
        label_lines: FxHashMap::default(),
        next_label: 0,
        open: Vec::new(),
    };
    parser.header()?;
    parser.declarations()?;
    parser.statements()?;
    Ok(parser.program)
}

struct Parser<'t> {
    lexer: Lexer<'t>,
    token: Token<'t>,
    program: ImpProgram,
    names: FxHashMap<&'t str, VariableId>,
    label_lines: FxHashMap<u32, u32>,
    next_label: u32,
    /// The statements whose lists are being read, by index.
    open: Vec<usize>,
}

impl<'t> Parser<'t> {
    fn header(&mut self) -> Parsed<()> {
        self.expect(Kind::Program, "`PROGRAM`")?;
        if !self.token.is_word() {
            return Err(self.token.expected("the program's name"));
        }
        self.program.name = self.advance().text.into();
        self.expect(Kind::Semicolon, "`;`").map(drop)
    }

    fn declarations(&mut self) -> Parsed<()> {
        while self.eat(Kind::Var) {
            while self.token.is_word() && !matches!(self.token.kind, Kind::Begin | Kind::Var) {
                self.declaration()?;
                if !self.eat(Kind::Semicolon) && self.token.kind == Kind::Name {
                    return Err(self.token.expected("`;`"));
                }
            }
        }
        Ok(())
    }

    fn declaration(&mut self) -> Parsed<()> {
        let mut names = Vec::new();
        while names.is_empty() || self.eat(Kind::Comma) {
            names.push(self.expect(Kind::Name, "a variable's name or `BEGIN`")?);
        }
        self.expect(Kind::Colon, "`:` and a type")?;
        let Kind::Type(ty) = self.token.kind else {
            return Err(self.token.expected("`INT` or `BOOL`"));
        };
        self.advance();
        for name in names {
            if self.names.insert(name.text, self.program.variables.len()).is_some() {
                return Err(name.error(format!("`{}` is declared twice", name.text)));
            }
            self.program.variables.push(Variable { name: name.text.into(), ty });
        }
        Ok(())
    }

    fn statements(&mut self) -> Parsed<()> {
        // Whether the statement before was complete, with no `;` after it.
        let mut is_unseparated = false;
        loop {
            let start = self.token;
            let label = self.label()?;
            let first = self.token;
            if is_unseparated && !matches!(first.kind, Kind::End | Kind::Else | Kind::Until) {
                return Err(start.expected(&format!("`;` or {}", self.closers())));
            }
            let action = self.action()?;
            is_unseparated = !action.opens();
            self.add(label, first, action)?;
            while self.eat(Kind::Semicolon) {
                is_unseparated = false;
            }
            if self.open.is_empty() {
                self.eat(Kind::Period);
                return self.expect(Kind::EndOfFile, "nothing after the program's `END`").map(drop);
            }
        }
    }

    /// Reads or counts the label of the statement that starts here.
    fn label(&mut self) -> Parsed<Option<u32>> {
        let start = self.token;
        let is_written = self.eat(Kind::Number);
        if is_written {
            self.expect(Kind::Colon, "`:` after the label")?;
            self.next_label = start.text.parse().unwrap_or(u32::MAX);
        }
        if self.token.kind == Kind::Else {
            return if is_written { Err(start.error("`ELSE` takes no label")) } else { Ok(None) };
        }
        let label = self.next_label;
        if label > MAX_LABEL {
            return Err(start.error(format!("a label is at most {MAX_LABEL}")));
        }
        if let Some(line) = self.label_lines.insert(label, start.line) {
            return Err(start.error(format!(
                "label {label} is already that of the statement on line {line} \
                 (one with no label takes the number after the one before it)"
            )));
        }
        self.next_label += 1;
        Ok(Some(label))
    }

    fn action(&mut self) -> Parsed<Action> {
        let first = self.advance();
        let inside = self.open.last().map(|&index| &self.program.statements[index].action);
        Ok(match (first.kind, inside) {
            (Kind::Begin, None) => Action::Begin,
            (_, None) => return Err(first.expected("`BEGIN`")),
            (Kind::Skip, _) => Action::Skip,
            (Kind::Name, _) => {
                self.expect(Kind::Assign, "`:=`")?;
                let id = self.variable(first)?;
                let ty = self.program.variables[id].ty;
                Action::Assign(id, self.typed(ty, first.text)?)
            }
            (Kind::Print, _) => {
                self.expect(Kind::Open, "`(`")?;
                let value = self.expression()?;
                self.expect(Kind::Close, "`)`")?;
                Action::Print(value)
            }
            (Kind::If, _) => {
                let condition = self.typed(Type::Bool, "IF")?;
                self.expect(Kind::Then, "`THEN`")?;
                Action::If(condition)
            }
            (Kind::While, _) => {
                let condition = self.typed(Type::Bool, "WHILE")?;
                self.expect(Kind::Do, "`DO`")?;
                Action::While(condition)
            }
            (Kind::Repeat, _) => Action::Repeat,
            (Kind::Else, Some(Action::If(_))) => Action::Else,
            (Kind::Until, Some(Action::Repeat)) => Action::Until(self.typed(Type::Bool, "UNTIL")?),
            (Kind::End, Some(inside)) if *inside != Action::Repeat => Action::End,
            _ => return Err(first.expected(&format!("a statement or {}", self.closers()))),
        })
    }

    fn add(&mut self, label: Option<u32>, first: Token, action: Action) -> Parsed<()> {
        let statements = &mut self.program.statements;
        let index = statements.len();
        let closed = action.closes().then(|| self.open.pop()).flatten();
        let opener = closed.map_or(index, |it| statements[it].opener);
        if action.opens() {
            if self.open.len() > MAX_NESTING {
                let message = format!("statements nest deeper than the limit of {MAX_NESTING}");
                return Err(first.error(message));
            }
            self.open.push(index);
        }
        statements.push(Statement { label, line: first.line, action, opener });
        Ok(())
    }

    /// What may end the list that is being read.
    fn closers(&self) -> String {
        let Some(&index) = self.open.last() else { return "`BEGIN`".into() };
        let opener = &self.program.statements[self.program.statements[index].opener];
        let (closer, word) = match opener.action {
            Action::Repeat => ("UNTIL", "REPEAT"),
            Action::If(_) => ("END", "IF"),
            Action::While(_) => ("END", "WHILE"),
            _ => ("END", "BEGIN"),
        };
        format!("the `{closer}` of the `{word}` on line {}", opener.line)
    }

    fn typed(&mut self, ty: Type, user: &str) -> Parsed<Expression> {
        let start = self.token;
        let expression = self.expression()?;
        if expression.ty != ty {
            return Err(start.error(format!("`{user}` needs {ty}, but this is {}", expression.ty)));
        }
        Ok(expression)
    }

    fn variable(&self, name: Token) -> Parsed<VariableId> {
        let missing = || name.error(format!("`{}` is not declared under `VAR`", name.text));
        self.names.get(name.text).copied().ok_or_else(missing)
    }

    fn advance(&mut self) -> Token<'t> {
        std::mem::replace(&mut self.token, self.lexer.next())
    }

    fn eat(&mut self, kind: Kind) -> bool {
        let matches = self.token.kind == kind;
        if matches {
            self.advance();
        }
        matches
    }

    fn expect(&mut self, kind: Kind, wanted: &str) -> Parsed<Token<'t>> {
        if self.token.kind == kind { Ok(self.advance()) } else { Err(self.token.expected(wanted)) }
    }
}
