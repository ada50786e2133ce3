//! Escapes that keep names from users' files from being read as anything but text.

use std::borrow::Cow;
use std::fmt::Write;

/// `text` with the characters that a terminal would act on written as `\u{1b}`.
pub fn printable(text: &str) -> Cow<'_, str> {
    escape(text, is_invisible)
}

/// A class or member name as one word of the text form.
pub(super) fn name(text: &str) -> Cow<'_, str> {
    escape(text, |c| ends_word(c) || matches!(c, '\\' | '(' | ':' | '.' | '`' | '"' | '{'))
}

/// A descriptor as the rest of a word.
pub(super) fn descriptor(text: &str) -> Cow<'_, str> {
    escape(text, |c| ends_word(c) || c == '\\')
}

pub(super) fn ends_word(c: char) -> bool {
    c.is_whitespace() || is_invisible(c) || matches!(c, ',' | ']')
}

/// A string constant, in quotes.
pub(super) fn string(units: &[u16]) -> String {
    let mut out = String::from('"');
    for decoded in char::decode_utf16(units.iter().copied()) {
        match decoded {
            Ok('\n') => out.push_str("\\n"),
            Ok('\t') => out.push_str("\\t"),
            Ok(c @ ('"' | '\\')) => out.extend(['\\', c]),
            Ok(c) if is_invisible(c) => out.extend(c.escape_unicode()),
            Ok(c) => out.push(c),
            Err(lone) => _ = write!(out, "\\u{{{:x}}}", lone.unpaired_surrogate()),
        }
    }
    out + "\""
}

/// The code units that `text` stands for; `None` if an escape is malformed.
pub(super) fn unescape(text: &str) -> Option<Vec<u16>> {
    let mut units = Vec::with_capacity(text.len());
    let mut rest = text;
    while let Some((plain, escaped)) = rest.split_once('\\') {
        units.extend(plain.encode_utf16());
        rest = escaped.get(1..)?;
        match escaped.as_bytes()[0] {
            b'n' => units.push(u16::from(b'\n')),
            b't' => units.push(u16::from(b'\t')),
            byte @ (b'"' | b'\\') => units.push(u16::from(byte)),
            b'u' => {
                let (digits, after) = rest.strip_prefix('{')?.split_once('}')?;
                let code = u32::from_str_radix(digits, 16).ok()?;
                match u16::try_from(code) {
                    Ok(unit) => units.push(unit),
                    Err(_) => units.extend(&*char::from_u32(code)?.encode_utf16(&mut [0; 2])),
                }
                rest = after;
            }
            _ => return None,
        }
    }
    units.extend(rest.encode_utf16());
    Some(units)
}

/// Controls, line separators, the byte-order mark, and the marks that reorder text.
fn is_invisible(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{feff}')
}

fn escape(text: &str, is_special: impl Fn(char) -> bool) -> Cow<'_, str> {
    if !text.contains(&is_special) {
        return text.into();
    }
    let mut out = String::new();
    for c in text.chars() {
        if is_special(c) { out.extend(c.escape_unicode()) } else { out.push(c) }
    }
    out.into()
}
