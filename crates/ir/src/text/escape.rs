//! Escapes that keep names from users' files from being read as anything but text.

use std::borrow::Cow;
use std::fmt::Write;

/// `text` with the characters that a terminal would act on written as `\u{1b}`.
pub fn printable(text: &str) -> Cow<'_, str> {
    escape(text, &const { special_bytes(b"") }, is_invisible)
}

/// A class or member name as one word of the text form.
pub(super) fn name(text: &str) -> Cow<'_, str> {
    escape(text, &const { special_bytes(b" ,]\\(:.`\"{") }, ends_word)
}

/// A descriptor as the rest of a word.
pub(super) fn descriptor(text: &str) -> Cow<'_, str> {
    escape(text, &const { special_bytes(b" ,]\\") }, ends_word)
}

pub(super) fn ends_word(c: char) -> bool {
    c.is_whitespace() || is_invisible(c) || matches!(c, ',' | ']')
}

/// A string constant, in quotes.
pub(super) fn string(units: &[u16], out: &mut String) {
    out.push('"');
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
    out.push('"');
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

/// Marks the bytes of `ascii`, the controls, and all that are not ASCII.
const fn special_bytes(mut ascii: &[u8]) -> [bool; 256] {
    let (mut table, mut byte) = ([true; 256], b' ');
    while byte <= b'~' {
        table[byte as usize] = false;
        byte += 1;
    }
    while let [first, rest @ ..] = ascii {
        table[*first as usize] = true;
        ascii = rest;
    }
    table
}

/// `bytes` decides for ASCII, and `beyond_ascii` for the other characters.
fn escape<'t>(text: &'t str, bytes: &[bool; 256], beyond_ascii: fn(char) -> bool) -> Cow<'t, str> {
    if !text.bytes().fold(false, |any, byte| any | bytes[usize::from(byte)]) {
        return text.into();
    }
    let is_special = |c: char| if c.is_ascii() { bytes[c as usize] } else { beyond_ascii(c) };
    let mut out = String::new();
    for c in text.chars() {
        if is_special(c) { out.extend(c.escape_unicode()) } else { out.push(c) }
    }
    out.into()
}
