//! Making one program of class files, archives, the JDK, and files in text formats.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use quadra_frontend::{ClassPath, Inputs, Jdk};
use quadra_imp::ImpProgram;
use quadra_ir::{Program, text};

/// Where a program comes from.
#[derive(Clone, Debug, Default)]
pub struct Sources {
    /// The application: class files, folders, archives, `jrt:/MODULE`, and `.quads` or `.imp` files.
    pub inputs: Vec<PathBuf>,
    /// More of the application, written as for `java -cp`.
    pub application_class_path: Option<OsString>,
    /// Libraries, written as for `java -cp`.
    pub class_path: Option<OsString>,
    /// The JDK's home. By default it is the installed one, and none is needed.
    pub jdk: Option<PathBuf>,
    /// The Java release to read multi-release jars for. By default it is the JDK's.
    pub release: Option<u16>,
}

/// A program, and the files behind it.
pub struct Loaded {
    /// The classes. Those of class files are read on first use.
    pub program: Program,
    /// The JDK, the manifest's main class, and the entries that could not be opened.
    pub class_path: ClassPath,
}

/// Why there is no program.
#[derive(Debug, thiserror::Error)]
pub enum SourcesError {
    /// An input, library or JDK cannot be opened.
    #[error(transparent)]
    Open(#[from] quadra_frontend::Error),
    /// A file in a text format cannot be read.
    #[error("{}: {reason}", path.display())]
    Read {
        /// The file.
        path: PathBuf,
        /// What the operating system said.
        reason: std::io::Error,
    },
    /// A file in a text format is not a valid program.
    #[error("{}:{reason}", path.display())]
    Invalid {
        /// The file.
        path: PathBuf,
        /// What is wrong, starting with the line and column.
        reason: Box<dyn std::error::Error + Send + Sync>,
    },
}

impl Sources {
    /// Opens everything. It reads the directories of archives, and text formats whole.
    pub fn load(&self) -> Result<Loaded, SourcesError> {
        let compiled = self.inputs.iter().filter(|input| TextFormat::of(input).is_none());
        let mut inputs = compiled.fold(Inputs::new(), Inputs::input);
        inputs = self.application_class_path.iter().fold(inputs, Inputs::application_class_path);
        inputs = self.class_path.iter().fold(inputs, Inputs::class_path);
        inputs = self.release.into_iter().fold(inputs, Inputs::release);
        match self.jdk.as_ref().map_or_else(Jdk::find, Jdk::at) {
            Ok(jdk) => inputs = inputs.jdk(jdk),
            Err(quadra_frontend::Error::NoJdk) => {}
            Err(error) => return Err(error.into()),
        }
        let class_path = inputs.open()?;
        let mut program = class_path.program();
        let mut first_empty = None;
        // Of two classes with one name the first wins, so it is added last.
        for path in self.inputs.iter().rev() {
            match TextFormat::of(path) {
                Some(TextFormat::Quads) => {
                    let classes = read(path, |text| text::load(&mut program, text))?;
                    first_empty = classes.is_empty().then_some(path).or(first_empty);
                }
                Some(TextFormat::Imp) => {
                    let name = path.file_name().unwrap_or_default().to_string_lossy();
                    read_imp(path)?.load(&mut program, &name);
                }
                None => {}
            }
        }
        if let Some(path) = first_empty.filter(|_| program.application_classes().is_empty()) {
            return Err(SourcesError::Invalid {
                path: path.clone(),
                reason: "1:1: expected a class or a method".into(),
            });
        }
        Ok(Loaded { program, class_path })
    }
}

impl Loaded {
    /// The sorted names of the classes that were needed so far and not found. Without a JDK, its
    /// classes are not counted.
    pub fn missing_classes(&self) -> Vec<String> {
        let has_jdk = self.class_path.jdk().is_some();
        let names = self.program.missing_classes().into_iter();
        let names = names.filter(|name| has_jdk || !name.starts_with("java/"));
        names.map(|name| text::printable(name).replace('/', ".")).collect()
    }
}

/// The formats of inputs that people write.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TextFormat {
    /// The text form of classes and quads.
    Quads,
    /// The teaching language.
    Imp,
}

impl TextFormat {
    /// The format that a file's extension names.
    pub fn of(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "quads" => Some(Self::Quads),
            "imp" => Some(Self::Imp),
            _ => None,
        }
    }
}

/// Reads and checks an IMP file.
pub fn read_imp(path: &Path) -> Result<ImpProgram, SourcesError> {
    read(path, quadra_imp::parse)
}

pub(crate) fn read<T, E: std::error::Error + Send + Sync + 'static>(
    path: &Path,
    parse: impl FnOnce(&str) -> Result<T, E>,
) -> Result<T, SourcesError> {
    let text = std::fs::read_to_string(path)
        .map_err(|reason| SourcesError::Read { path: path.into(), reason })?;
    parse(&text).map_err(|it| SourcesError::Invalid { path: path.into(), reason: it.into() })
}
