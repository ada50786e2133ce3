//! Reading the tokens of one line.

use super::ParseError;
use crate::text::escape::{ends_word, unescape};
use crate::text::words::{Words, is_identifier_char};

pub(super) type Parsed<T> = Result<T, ParseError>;

/// The unread rest of a line, with no space at its start.
#[derive(Clone, Copy)]
pub(super) struct Cursor<'t> {
    line: &'t str,
    pub(super) number: usize,
    rest: &'t str,
}

impl<'t> Cursor<'t> {
    pub(super) fn new(line: &'t str, number: usize) -> Self {
        let mut cursor = Self { line, number, rest: line };
        cursor.advance(0);
        cursor
    }

    pub(super) fn error(&self, message: impl Into<String>) -> ParseError {
        let read = &self.line[..self.line.len() - self.rest.len()];
        ParseError { line: self.number, column: read.chars().count() + 1, message: message.into() }
    }

    pub(super) fn expected(&self, what: &str) -> ParseError {
        self.error(format!("expected {what}"))
    }

    pub(super) fn rest(&self) -> &'t str {
        self.rest
    }

    pub(super) fn advance(&mut self, length: usize) -> &'t str {
        let (taken, rest) = self.rest.split_at(length);
        self.rest = rest.trim_start();
        taken
    }

    pub(super) fn is_at_end(&self) -> bool {
        self.rest.is_empty() || self.rest.starts_with("//")
    }

    pub(super) fn end(&self) -> Parsed<()> {
        self.is_at_end().then_some(()).ok_or_else(|| self.expected("the end of the line"))
    }

    /// Takes a sign or a whole word, if it is next.
    pub(super) fn eat(&mut self, token: &str) -> bool {
        let is_word = token.ends_with(is_identifier_char);
        let after = self.rest.strip_prefix(token).filter(|_| !self.is_at_end());
        let found = after.is_some_and(|after| !(is_word && after.starts_with(is_identifier_char)));
        if found {
            self.advance(token.len());
        }
        found
    }

    pub(super) fn expect(&mut self, token: &str) -> Parsed<()> {
        self.eat(token).then_some(()).ok_or_else(|| self.expected(&format!("`{token}`")))
    }

    pub(super) fn eat_any<T: Copy>(&mut self, words: Words<T>) -> Option<T> {
        words.iter().find(|row| self.eat(row.0)).map(|row| row.1)
    }

    pub(super) fn expect_any<T: Copy>(&mut self, words: Words<T>, what: &str) -> Parsed<T> {
        self.eat_any(words).ok_or_else(|| self.expected(what))
    }

    /// Takes the longest run of such characters, and gives what `convert` makes of it.
    pub(super) fn token<T>(
        &mut self,
        what: &str,
        belongs: impl Fn(char) -> bool,
        convert: impl FnOnce(&'t str) -> Option<T>,
    ) -> Parsed<T> {
        let length = self.rest.find(|c| !belongs(c)).unwrap_or(self.rest.len());
        let text = Some(&self.rest[..length]).filter(|text| !text.is_empty() && !self.is_at_end());
        let value = text.and_then(convert).ok_or_else(|| self.expected(what))?;
        self.advance(length);
        Ok(value)
    }

    /// A name or descriptor, with its escapes still in it.
    pub(super) fn word<T>(
        &mut self,
        what: &str,
        convert: impl FnOnce(&'t str) -> Option<T>,
    ) -> Parsed<T> {
        self.token(what, |c| !ends_word(c), convert)
    }

    pub(super) fn label(&mut self) -> Parsed<&'t str> {
        self.token("a label", is_identifier_char, Some)
    }

    pub(super) fn integer<T: std::str::FromStr>(&mut self) -> Parsed<T> {
        self.token("a number", |c| c.is_ascii_digit() || c == '-', |text| text.parse().ok())
    }

    pub(super) fn string(&mut self) -> Parsed<Vec<u16>> {
        let mut is_escaped = false;
        let closes = |c| {
            let was_escaped = is_escaped;
            is_escaped = c == '\\' && !was_escaped;
            c == '"' && !was_escaped
        };
        let length = self.rest[1..].find(closes).ok_or_else(|| self.error("unclosed string"))?;
        let units =
            unescape(&self.rest[1..=length]).ok_or_else(|| self.error("malformed escape"))?;
        self.advance(length + 2);
        Ok(units)
    }

    /// One or more items, separated by commas.
    pub(super) fn separated<T>(
        &mut self,
        mut item: impl FnMut(&mut Self) -> Parsed<T>,
    ) -> Parsed<Vec<T>> {
        let mut items = vec![item(self)?];
        while self.eat(",") {
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// Any number of items, between two brackets.
    pub(super) fn list<T>(
        &mut self,
        [open, close]: [&str; 2],
        item: impl FnMut(&mut Self) -> Parsed<T>,
    ) -> Parsed<Vec<T>> {
        self.expect(open)?;
        if self.eat(close) {
            return Ok(Vec::new());
        }
        let items = self.separated(item)?;
        self.expect(close)?;
        Ok(items)
    }
}

pub(super) const ROUND: [&str; 2] = ["(", ")"];
pub(super) const SQUARE: [&str; 2] = ["[", "]"];
