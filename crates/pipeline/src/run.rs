//! Setting the interpreter up for a loaded program.

use quadra_interp::Options;
use quadra_ir::text::printable;
use quadra_ir::{ClassId, LinkError, LoaderId};

use crate::Loaded;

/// Why there is no class to start.
#[derive(Debug, thiserror::Error)]
pub enum MainError {
    /// No class has the name.
    #[error("there is no class {}: name it in full, as in com.example.Main, and its folder or jar with -cp", printable(.0))]
    Missing(String),
    /// The class, or one of its supertypes, cannot be loaded.
    #[error("cannot load the main class {}: {reason}", printable(name))]
    Unusable {
        /// The name that was given.
        name: String,
        /// What is wrong.
        reason: String,
    },
    /// No name was given, and no manifest or class suggests one.
    #[error(
        "no manifest names a Main-Class, and no single class has a main method: run `-cp FILE CLASS`"
    )]
    Unnamed,
}

impl Loaded {
    /// The interpreter's default options, with this program's JDK and class path.
    ///
    /// ```
    /// use quadra_interp::Interpreter;
    /// use quadra_pipeline::Sources;
    ///
    /// let inputs = vec!["../../testdata/quads/countdown.quads".into()];
    /// let loaded = Sources { inputs, ..Sources::default() }.load()?;
    /// let mut output = Vec::new();
    /// let outcome = Interpreter::new(&loaded.program, loaded.run_options())?
    ///     .with_stdout(&mut output)
    ///     .run_main(loaded.main_class(None)?, &[])?;
    /// assert_eq!((&output[..], outcome.exit_code()), (&b"3\n2\n1\n"[..], 0));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn run_options(&self) -> Options {
        Options {
            java_home: self.class_path.jdk().map(|jdk| jdk.home().to_owned()),
            class_path: self.class_path.containers().collect::<Vec<_>>().join(if cfg!(windows) {
                ";"
            } else {
                ":"
            }),
            ..Options::default()
        }
    }

    /// The class with this name; with none, the manifest's, or else the only one that has a `main`.
    pub fn main_class(&self, name: Option<&str>) -> Result<ClassId, MainError> {
        let program = &self.program;
        let Some(name) = name.or(self.class_path.main_class()) else {
            return self.only_main_class();
        };
        let unusable = |error: &LinkError| MainError::Unusable {
            name: name.to_owned(),
            reason: error.describe(program),
        };
        match program.find_class(LoaderId::APP, &name.replace('.', "/")) {
            Ok(class) => {
                program.ancestry_error(class).map_or(Ok(class), |error| Err(unusable(error)))
            }
            Err(LinkError::MissingClass(_)) => Err(MainError::Missing(name.to_owned())),
            Err(error) => Err(unusable(&error)),
        }
    }

    fn only_main_class(&self) -> Result<ClassId, MainError> {
        let program = &self.program;
        let has_main = |&class: &ClassId| {
            program.try_class(class).is_ok()
                && program.methods(class).iter().any(|&it| program.method_name(it) == "main")
        };
        match program.application_classes().into_iter().filter(has_main).collect::<Vec<_>>()[..] {
            [only] => Ok(only),
            _ => Err(MainError::Unnamed),
        }
    }
}
