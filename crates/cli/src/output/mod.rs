//! Where results go, and the formats that several commands share.

mod control_flow;
mod picture;
mod profile;
mod sink;

pub(crate) use self::control_flow::{add_blocks, blocks_json};
pub(crate) use self::picture::{Arrow, Picture};
pub(crate) use self::profile::ProfileFiles;
pub(crate) use self::sink::{JsonList, Sink, write_json};
