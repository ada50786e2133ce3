//! Class files (JVMS chapter 4).
//!
//! `cafebabe` parses and checks a class's declarations. What it cannot give is read here from the
//! bytes when first needed: constants by their index, and attributes as they lie.

mod abridge;
mod annotations;
mod code;
mod constants;
mod layout;
mod module_info;
mod parser;
mod pool;
mod reader;

pub(crate) use self::code::{CodeAttribute, Lines, LocalVariable};
pub(crate) use self::constants::{ConstantCache, Constants};
pub(crate) use self::layout::{ClassFile, Header, MAGIC, Member};
pub(crate) use self::module_info::service_providers;
pub(crate) use self::parser::declarations;
pub(crate) use self::pool::Tag;
pub(crate) use self::reader::Reader;
