//! The parser, the printer and the lowering. Random programs are run and sliced in the tests of
//! the pipeline.

mod errors;
mod lowering;
mod printing;

const P1: &str = include_str!("../../../../testdata/imp/p1.imp");
const COLLATZ: &str = include_str!("../../../../testdata/imp/collatz.imp");
