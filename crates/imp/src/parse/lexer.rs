//! Text to tokens.

use quadra_ir::text::printable;
use quadra_ir::{BinaryOp, Cond};

use super::ParseError;
use crate::syntax::{Infix, Type};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Name,
    Number,
    Truth(bool),
    Type(Type),
    Infix(Infix),
    Not,
    Program,
    Var,
    Begin,
    End,
    Skip,
    Print,
    If,
    Then,
    Else,
    While,
    Do,
    Repeat,
    Until,
    Assign,
    Colon,
    Semicolon,
    Comma,
    Period,
    Open,
    Close,
    /// A character that starts no token.
    Stray,
    EndOfFile,
}

pub(super) const MINUS: Kind = arithmetic(BinaryOp::Sub);

const fn arithmetic(op: BinaryOp) -> Kind {
    Kind::Infix(Infix::Arithmetic(op))
}

const fn comparison(cond: Cond) -> Kind {
    Kind::Infix(Infix::Compare(cond))
}

const KEYWORDS: &[(&str, Kind)] = &[
    ("AND", Kind::Infix(Infix::Logic { decisive: false })),
    ("BEGIN", Kind::Begin),
    ("BOOL", Kind::Type(Type::Bool)),
    ("DO", Kind::Do),
    ("ELSE", Kind::Else),
    ("END", Kind::End),
    ("FALSE", Kind::Truth(false)),
    ("IF", Kind::If),
    ("INT", Kind::Type(Type::Int)),
    ("NOT", Kind::Not),
    ("OR", Kind::Infix(Infix::Logic { decisive: true })),
    ("PRINT", Kind::Print),
    ("PROGRAM", Kind::Program),
    ("REPEAT", Kind::Repeat),
    ("SKIP", Kind::Skip),
    ("THEN", Kind::Then),
    ("TRUE", Kind::Truth(true)),
    ("UNTIL", Kind::Until),
    ("VAR", Kind::Var),
    ("WHILE", Kind::While),
];

#[derive(Clone, Copy, Debug)]
pub(super) struct Token<'t> {
    pub(super) kind: Kind,
    pub(super) text: &'t str,
    pub(super) line: u32,
    column: u32,
}

impl Token<'_> {
    pub(super) fn error(&self, message: impl Into<String>) -> ParseError {
        ParseError { line: self.line, column: self.column, message: message.into() }
    }

    pub(super) fn expected(&self, wanted: &str) -> ParseError {
        let found = match self.kind {
            Kind::EndOfFile => "the end of the file".into(),
            _ => format!("`{}`", printable(self.text)),
        };
        self.error(format!("expected {wanted}, found {found}"))
    }

    /// Whether it is a name or a keyword.
    pub(super) fn is_word(&self) -> bool {
        self.text.starts_with(starts_word)
    }
}

pub(super) struct Lexer<'t> {
    rest: &'t str,
    line: u32,
    column: u32,
}

impl<'t> Lexer<'t> {
    pub(super) fn new(text: &'t str) -> Self {
        Self { rest: text.trim_start_matches('\u{feff}'), line: 1, column: 1 }
    }

    pub(super) fn next(&mut self) -> Token<'t> {
        self.skip_blanks();
        let (kind, length) = self.measure();
        let (line, column) = (self.line, self.column);
        Token { kind, text: self.take(length), line, column }
    }

    fn skip_blanks(&mut self) {
        loop {
            match self.rest.as_bytes() {
                [b'\r', b'\n', ..] => _ = self.take(1),
                [b'\r' | b'\n', ..] => {
                    self.take(1);
                    (self.line, self.column) = (self.line.saturating_add(1), 1);
                }
                [b'/', b'/', ..] => _ = self.take(self.span(|c| !matches!(c, '\r' | '\n'))),
                _ => match self.rest.chars().next().filter(|c| c.is_whitespace()) {
                    Some(blank) => _ = self.take(blank.len_utf8()),
                    None => return,
                },
            }
        }
    }

    /// The kind and length of the next token.
    fn measure(&self) -> (Kind, usize) {
        let Some(first) = self.rest.chars().next() else { return (Kind::EndOfFile, 0) };
        match (first, self.rest.as_bytes().get(1)) {
            (':', Some(b'=')) => (Kind::Assign, 2),
            ('=', Some(b'=')) => (comparison(Cond::Eq), 2),
            ('!', Some(b'=')) | ('<', Some(b'>')) => (comparison(Cond::Ne), 2),
            ('<', Some(b'=')) => (comparison(Cond::Le), 2),
            ('>', Some(b'=')) => (comparison(Cond::Ge), 2),
            ('0'..='9', _) => (Kind::Number, self.span(|c| c.is_ascii_digit())),
            _ if starts_word(first) => {
                let word = &self.rest[..self.span(|c| c.is_alphanumeric() || c == '_')];
                let keyword = KEYWORDS.iter().find(|it| it.0.eq_ignore_ascii_case(word));
                (keyword.map_or(Kind::Name, |it| it.1), word.len())
            }
            _ => (punctuation(first), first.len_utf8()),
        }
    }

    fn span(&self, belongs: impl Fn(char) -> bool) -> usize {
        self.rest.find(|c| !belongs(c)).unwrap_or(self.rest.len())
    }

    fn take(&mut self, length: usize) -> &'t str {
        let (taken, rest) = self.rest.split_at(length);
        self.rest = rest;
        self.column = self.column.saturating_add(taken.chars().count() as u32);
        taken
    }
}

fn starts_word(c: char) -> bool {
    c.is_alphabetic() || c == '_'
}

fn punctuation(c: char) -> Kind {
    match c {
        '+' => arithmetic(BinaryOp::Add),
        '-' => MINUS,
        '*' => arithmetic(BinaryOp::Mul),
        '/' => arithmetic(BinaryOp::Div),
        '%' => arithmetic(BinaryOp::Rem),
        '=' => comparison(Cond::Eq),
        '#' => comparison(Cond::Ne),
        '<' => comparison(Cond::Lt),
        '>' => comparison(Cond::Gt),
        ':' => Kind::Colon,
        ';' => Kind::Semicolon,
        ',' => Kind::Comma,
        '.' => Kind::Period,
        '(' => Kind::Open,
        ')' => Kind::Close,
        _ => Kind::Stray,
    }
}
