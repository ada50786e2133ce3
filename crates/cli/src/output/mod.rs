//! Where results go, and the formats that several commands share.

mod annotated;
mod control_flow;
pub(crate) mod evaluation;
mod method_json;
mod picture;
mod profile;
mod report;
mod sink;
mod slices;

pub(crate) use self::annotated::Annotated;
pub(crate) use self::control_flow::add_blocks;
pub(crate) use self::method_json::method_json;
pub(crate) use self::picture::{Arrow, Picture};
pub(crate) use self::profile::ProfileFiles;
pub(crate) use self::report::ReportPage;
pub(crate) use self::sink::{JsonList, Sink, write_json};
pub(crate) use self::slices::{ImpReport, LineReport};
