//! Slices in the terms of their source: the labels of IMP, and the lines of Java.

mod imp;
mod lines;
mod location;

use quadra_ir::{Body, LoadError};
use quadra_slice::{Criterion, Slice, Slicer};

pub use self::imp::ImpSlice;
pub use self::lines::LineSlice;
pub use self::location::SourceFile;
use crate::TooLarge;

/// A question for the slicer.
#[derive(Clone, Debug, Default)]
pub struct SliceRequest {
    /// A label in IMP, where the default is the last; `File.java:LINE` for classes.
    pub location: Option<String>,
    /// The variables' names. With none, those that the statement reads.
    pub variables: Vec<String>,
    /// Whether to find what the statement can affect, rather than what can affect it.
    pub is_forward: bool,
    /// Whether to work out the directly relevant variables at each statement too.
    pub lists_relevant: bool,
}

/// Why there is no slice.
#[derive(Debug, thiserror::Error)]
pub enum SliceError {
    /// The location is badly written, or names no statement. The text says what would do.
    #[error("{0}")]
    Location(String),
    /// A variable does not exist there. The text says which do.
    #[error("{0}")]
    Variable(String),
    /// A method of the source file is damaged.
    #[error(transparent)]
    Load(#[from] LoadError),
    /// The directly relevant variables would take too much memory.
    #[error(transparent)]
    TooLarge(#[from] TooLarge),
}

impl SliceRequest {
    fn slice(&self, slicer: &Slicer, criterion: &Criterion) -> Slice {
        if self.is_forward { slicer.forward(criterion) } else { slicer.backward(criterion) }
    }
}

fn check_relevant_size(body: &Body) -> Result<(), TooLarge> {
    crate::analyze::check_size(body, body.reg_bound() / 8)
}

/// The first few of `names`, for a message.
fn some_of<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    const SHOWN: usize = 12;
    let names: Vec<_> = names.into_iter().take(SHOWN + 1).collect();
    match names.len() {
        0 => "none".into(),
        1..=SHOWN => names.join(", "),
        _ => names[..SHOWN].join(", ") + " and more",
    }
}

fn without_repeats<T: Clone + Eq + std::hash::Hash>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut seen = rustc_hash::FxHashSet::default();
    items.into_iter().filter(|item| seen.insert(item.clone())).collect()
}
