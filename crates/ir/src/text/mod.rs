//! The written form of classes and quads, which `docs/ir.md` describes.

mod declarations;
mod escape;
mod locals;
mod parse;
mod pen;
mod print;
mod show;
mod words;

pub use self::declarations::{print_class_header, print_method_header};
pub use self::escape::printable;
pub use self::parse::{ParseError, load, parse, parse_body};
pub use self::print::{Printer, print_body};
