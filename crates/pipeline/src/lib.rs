//! Joins Quadra's stages: load, optimize, analyse, run and compare.
//!
//! ```
//! use quadra_pipeline::{MethodPattern, Selection, Sources};
//!
//! let loaded = Sources { inputs: vec!["jrt:/java.base".into()], ..Sources::default() }.load()?;
//! let selection = Selection::new(&loaded.program, &[MethodPattern::new("Math.max(int, int)")])?;
//! let mut sizes = Vec::new();
//! selection.for_each_body(&loaded.program, |body| Ok(body.quad_count()), |class| {
//!     sizes.extend(class.methods.into_iter().filter_map(|(_, size)| size));
//!     Ok::<_, std::io::Error>(())
//! })?;
//! assert_eq!(sizes.len(), 1);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod analyze;
mod bisect;
mod call_graph;
mod compare;
pub mod evaluate;
mod load;
mod lookahead;
mod pattern;
mod recorded_input;
mod run;
mod selection;
mod slicing;

pub use crate::analyze::{
    AnalysisKind, Fact, FactList, Facts, MAX_LISTED_FACTS, MAX_SOLUTION_BYTES, TooLarge,
};
pub use crate::bisect::{Culprit, Trial, bisect};
pub use crate::call_graph::{
    Build, BuildError, DeadCode, DeleteError, GraphRequest, Impact, Project, RootChoice, Roots,
    RootsError, Update,
};
pub use crate::compare::{CountedCode, Execution};
pub use crate::load::{Loaded, Sources, SourcesError, TextFormat, read_imp};
pub use crate::lookahead::Lookahead;
pub use crate::pattern::{MethodPattern, NoMatch};
pub use crate::recorded_input::RecordedInput;
pub use crate::run::MainError;
pub use crate::selection::{ClassResults, Selection};
pub use crate::slicing::{ImpSlice, LineSlice, SliceError, SliceRequest, SourceFile};
