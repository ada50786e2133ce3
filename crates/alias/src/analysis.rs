//! The four analyses, by name.

use std::fmt;
use std::str::FromStr;

/// How to tell two access paths apart.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Analysis {
    /// Two paths may alias if their declared types have a subtype in common.
    TypeDecl,
    /// Two paths may alias if they name one field, or are both elements, of objects whose declared
    /// types have a subtype in common.
    #[default]
    FieldTypeDecl,
    /// As [`Self::TypeDecl`], but a type refers only to the subtypes that assignments bring to it.
    SmTypeRefs,
    /// As [`Self::FieldTypeDecl`], with the table of [`Self::SmTypeRefs`].
    SmFieldTypeRefs,
}

impl Analysis {
    /// All four, in the order of the study.
    pub const ALL: [Self; 4] =
        [Self::TypeDecl, Self::FieldTypeDecl, Self::SmTypeRefs, Self::SmFieldTypeRefs];

    /// The name on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Self::TypeDecl => "type-decl",
            Self::FieldTypeDecl => "field-type-decl",
            Self::SmTypeRefs => "sm-type-refs",
            Self::SmFieldTypeRefs => "sm-field-type-refs",
        }
    }

    /// Whether it needs the [`TypeTable`](crate::TypeTable), and so reads the whole class path.
    pub fn merges_types(self) -> bool {
        matches!(self, Self::SmTypeRefs | Self::SmFieldTypeRefs)
    }

    /// Whether it tells two fields apart, and a field from an element.
    pub fn compares_fields(self) -> bool {
        matches!(self, Self::FieldTypeDecl | Self::SmFieldTypeRefs)
    }
}

impl fmt::Display for Analysis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// No analysis has this name.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("no alias analysis is called `{0}`; there are {names}", names = Analysis::ALL.map(Analysis::name).join(", "))]
pub struct UnknownAnalysis(pub String);

impl FromStr for Analysis {
    type Err = UnknownAnalysis;

    fn from_str(name: &str) -> Result<Self, UnknownAnalysis> {
        let found = Self::ALL.into_iter().find(|it| it.name() == name);
        found.ok_or_else(|| UnknownAnalysis(name.to_owned()))
    }
}
