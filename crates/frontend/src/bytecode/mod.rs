//! A method's bytecode, decoded and analysed. Nothing here makes quads.

mod assignment;
mod cells;
mod decode;
mod flow;
mod handlers;
mod instruction;
mod subroutines;
mod variables;
mod webs;

pub(crate) use self::decode::{decode, decode_into};
pub(crate) use self::flow::{Flow, Node};
pub(crate) use self::instruction::{Bytecode, Instruction, Position, words};
pub(crate) use self::subroutines::inline_subroutines;
pub(crate) use self::variables::{VariableId, Variables};
