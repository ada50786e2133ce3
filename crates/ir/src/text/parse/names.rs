//! Parsing of names and constants.

use std::sync::Arc;

use super::cursor::{Cursor, Parsed, SQUARE};
use crate::text::escape::unescape;
use crate::text::words::{ACCESSES, CALLS};
use crate::{
    Bootstrap, CallKind, ClassRef, Const, DynamicConstant, FieldName, FieldRef, Handle, Loadable,
    LoaderId, MethodName, MethodRef, Program, Signature, Symbol, Type,
};

/// How deep dynamic constants may nest.
const MAX_NESTING: usize = 64;

/// Reads the parts of a quad that do not depend on its body, as code of `loader` means them.
#[derive(Clone, Copy)]
pub(super) struct Names<'p> {
    pub(super) program: &'p Program,
    pub(super) loader: LoaderId,
}

pub(super) fn plain(text: &str) -> Option<String> {
    String::from_utf16(&unescape(text)?).ok()
}

impl Names<'_> {
    pub(super) fn symbol(self, text: &str) -> Option<Symbol> {
        plain(text).filter(|name| !name.is_empty()).map(|name| self.program.symbol(&name))
    }

    fn class_symbol(self, text: &str) -> Option<Symbol> {
        let name = self.symbol(&text.replace('.', "/"))?;
        let text = self.program.text(name);
        let is_valid = match text.starts_with('[') {
            true => self.program.field_type(text).is_some(),
            false => !text.contains([';', '[']),
        };
        is_valid.then_some(name)
    }

    pub(super) fn class_name(self, at: &mut Cursor) -> Parsed<Symbol> {
        at.word("a class name", |text| self.class_symbol(text))
    }

    pub(super) fn class(self, at: &mut Cursor) -> Parsed<ClassRef> {
        Ok(self.program.class_ref(self.loader, self.class_name(at)?))
    }

    /// Splits `[CLASS.]NAME` from the descriptor, which starts at the first `mark`.
    fn member(self, text: &str, mark: char) -> Option<(Option<Symbol>, Symbol, &str)> {
        let (path, descriptor) = text.split_at(text.find(mark)?);
        Some(match path.rsplit_once('.') {
            Some((class, name)) => {
                (Some(self.class_symbol(class)?), self.symbol(name)?, descriptor)
            }
            None => (None, self.symbol(path)?, descriptor),
        })
    }

    /// `[CLASS.]NAME:TYPE`.
    pub(super) fn typed(self, at: &mut Cursor) -> Parsed<(Option<Symbol>, Symbol, Type)> {
        at.word("a name and type, such as `Point.x:I`", |text| {
            let (class, name, descriptor) = self.member(text, ':')?;
            Some((class, name, self.program.field_type(&plain(&descriptor[1..])?)?))
        })
    }

    /// `[CLASS.]NAME(PARAMETERS)RESULT`.
    pub(super) fn signature(self, at: &mut Cursor) -> Parsed<(Option<Symbol>, Signature)> {
        at.word("a method, such as `Point.move(II)V`", |text| {
            let (class, name, descriptor) = self.member(text, '(')?;
            Some((class, Signature { name, ty: self.program.method_type(&plain(descriptor)?)? }))
        })
    }

    pub(super) fn owner(self, class: Option<Symbol>, at: &Cursor) -> Parsed<ClassRef> {
        let name = class.ok_or_else(|| at.error("the member needs its class in front"))?;
        Ok(self.program.class_ref(self.loader, name))
    }

    pub(super) fn field(self, at: &mut Cursor) -> Parsed<FieldRef> {
        let (class, name, ty) = self.typed(at)?;
        Ok(self.program.field_ref(FieldName { class: self.owner(class, at)?, name, ty }))
    }

    fn method(self, at: &mut Cursor, is_interface: bool) -> Parsed<MethodRef> {
        let (class, signature) = self.signature(at)?;
        let class = self.owner(class, at)?;
        Ok(self.program.method_ref(MethodName { class, signature, is_interface }))
    }

    pub(super) fn call(self, at: &mut Cursor) -> Parsed<(CallKind, MethodRef)> {
        let (kind, is_interface) = at.expect_any(CALLS, "a kind of call, such as `static`")?;
        Ok((kind, self.method(at, is_interface)?))
    }

    /// `None` if no constant starts here.
    pub(super) fn constant(self, at: &mut Cursor) -> Parsed<Option<Const>> {
        let rest = at.rest();
        Ok(Some(if at.eat("null") {
            Const::Null
        } else if rest.starts_with('"') {
            self.program.string_from_units(&at.string()?).into()
        } else if rest.starts_with(|c: char| c.is_ascii_digit() || matches!(c, '-' | '+')) {
            let length = number_length(rest);
            let value = number(&rest[..length]).ok_or_else(|| at.error("malformed number"))?;
            at.advance(length);
            value
        } else {
            return Ok(None);
        }))
    }

    pub(super) fn loadable(self, at: &mut Cursor, depth: usize) -> Parsed<Loadable> {
        Ok(if at.eat("class") {
            Loadable::Class(self.class(at)?)
        } else if at.eat("type") {
            let parse = |text| self.program.method_type(&plain(text)?);
            Loadable::MethodType(at.word("a method descriptor", parse)?)
        } else if at.eat("handle") {
            Loadable::Handle(self.handle(at)?)
        } else if at.eat("dynamic") {
            let (key, (_, name, ty)) = (at.integer()?, self.typed(at)?);
            let bootstrap = self.bootstrap(at, depth + 1)?;
            Loadable::Dynamic(Arc::new(DynamicConstant { key, name, ty, bootstrap }))
        } else {
            Loadable::Value(self.constant(at)?.ok_or_else(|| at.expected("a constant"))?)
        })
    }

    pub(super) fn bootstrap(self, at: &mut Cursor, depth: usize) -> Parsed<Bootstrap> {
        if depth > MAX_NESTING {
            return Err(at.error(format!("constants nest more than {MAX_NESTING} deep")));
        }
        at.expect("by")?;
        let method = self.handle(at)?;
        Ok(Bootstrap { method, arguments: at.list(SQUARE, |at| self.loadable(at, depth))? })
    }

    fn handle(self, at: &mut Cursor) -> Parsed<Handle> {
        if let Some(access) = at.eat_any(ACCESSES) {
            Ok(Handle::Field(access, self.field(at)?))
        } else if at.eat("new") {
            Ok(Handle::Constructor(self.method(at, false)?))
        } else {
            self.call(at).map(|(kind, method)| Handle::Method(kind, method))
        }
    }
}

/// A sign belongs to a number only at its start or its exponent's.
fn number_length(text: &str) -> usize {
    let bytes = text.as_bytes();
    let belongs = |&index: &usize| match bytes[index] {
        b'-' | b'+' => matches!(bytes[index - 1], b'e' | b'E'),
        byte => byte.is_ascii_alphanumeric() || matches!(byte, b'.' | b'_'),
    };
    (1..bytes.len()).find(|index| !belongs(index)).unwrap_or(bytes.len())
}

fn number(text: &str) -> Option<Const> {
    if let Some(hex) = text.strip_prefix("0x") {
        return match hex.split_once('_')? {
            (bits, "F") => u32::from_str_radix(bits, 16).ok().map(Const::Float),
            (bits, "D") => u64::from_str_radix(bits, 16).ok().map(Const::Double),
            _ => None,
        };
    }
    if let Some(long) = text.strip_suffix('L') {
        long.parse::<i64>().ok().map(Const::from)
    } else if let Some(float) = text.strip_suffix('F') {
        float.parse::<f32>().ok().map(Const::from)
    } else if text[1..].bytes().all(|byte| byte.is_ascii_digit()) {
        text.parse::<i32>().ok().map(Const::from)
    } else {
        text.parse::<f64>().ok().map(Const::from)
    }
}
