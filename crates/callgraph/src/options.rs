//! What a call graph is built from, and how.

use std::fmt;
use std::str::FromStr;

use quadra_ir::MethodId;

/// How to build a [`CallGraph`](crate::CallGraph).
#[derive(Clone, Debug)]
pub struct Options {
    /// The methods that are called from outside. What the JVM itself calls is always included.
    pub roots: Vec<MethodId>,
    /// How a call's receivers are found.
    pub algorithm: Algorithm,
    /// Whether to model reflection, method handles, proxies, serialization and services.
    pub reflection: bool,
}

impl Options {
    /// The template call graph from these roots, with every model.
    pub fn new(roots: impl IntoIterator<Item = MethodId>) -> Self {
        Self { roots: roots.into_iter().collect(), algorithm: Algorithm::Cpa, reflection: true }
    }
}

/// The call graph algorithms. Each one's graph contains the next one's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Algorithm {
    /// Class hierarchy analysis: a receiver is any concrete subtype of the class named.
    Cha,
    /// Rapid type analysis: a receiver is any such subtype that reachable code instantiates.
    Rta,
    /// The Cartesian product algorithm: a receiver is whatever flows to the call.
    #[default]
    Cpa,
}

impl Algorithm {
    /// From the coarsest to the sharpest.
    pub const ALL: [Self; 3] = [Self::Cha, Self::Rta, Self::Cpa];

    /// `cha`, `rta` or `cpa`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Cha => "cha",
            Self::Rta => "rta",
            Self::Cpa => "cpa",
        }
    }

    pub(crate) fn follows_values(self) -> bool {
        self == Self::Cpa
    }
}

impl fmt::Display for Algorithm {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// A name that is no [`Algorithm`]'s.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the algorithms are cha, rta and cpa")]
pub struct UnknownAlgorithm;

impl FromStr for Algorithm {
    type Err = UnknownAlgorithm;

    fn from_str(name: &str) -> Result<Self, UnknownAlgorithm> {
        Self::ALL.into_iter().find(|it| it.name() == name).ok_or(UnknownAlgorithm)
    }
}
