//! Running compiled classes, with their output captured.

use std::path::Path;

use quadra_frontend::{Inputs, Jdk};
use quadra_interp::{Clock, Error, Interpreter, Options, Outcome};
use quadra_ir::{ClassId, LoaderId, MethodId, Program};

/// An application on the installed JDK.
pub(crate) struct Application {
    pub program: Program,
    pub options: Options,
}

pub(crate) struct Run {
    pub result: Result<Outcome, Error>,
    pub stdout: String,
    pub stderr: String,
}

impl Application {
    pub(crate) fn at(class_path: &Path) -> Self {
        let home = quadra_testkit::Jdk::installed().home();
        let inputs = Inputs::new().application_class_path(class_path).jdk(Jdk::at(home).unwrap());
        let options = Options {
            java_home: Some(home.to_owned()),
            class_path: class_path.display().to_string(),
            clock: Clock::Virtual,
            ..Options::default()
        };
        Self { program: inputs.open().unwrap().program(), options }
    }

    /// The class `Main` with these members.
    pub(crate) fn with_members(members: &str) -> Self {
        let imports = "import java.util.*; import java.util.concurrent.*;";
        Self::at(&quadra_testkit::compile_class(
            "Main",
            &format!("{imports} public class Main {{ {members} }}"),
        ))
    }

    /// The class `Main` with these statements in its `main`.
    pub(crate) fn with_main(statements: &str) -> Self {
        Self::with_members(&format!(
            "public static void main(String[] args) throws Exception {{ {statements} }}"
        ))
    }

    pub(crate) fn class(&self, name: &str) -> ClassId {
        self.program.find_class(LoaderId::APP, name).unwrap()
    }

    /// A method of `Main`.
    pub(crate) fn method(&self, name: &str) -> MethodId {
        let mut methods = self.program.methods(self.class("Main")).iter().copied();
        methods.find(|&it| self.program.method_name(it) == name).unwrap()
    }

    /// An interpreter whose output goes nowhere.
    pub(crate) fn interpreter(&self) -> Interpreter<'_> {
        let interpreter = Interpreter::new(&self.program, self.options.clone()).unwrap();
        interpreter.with_stdout(std::io::sink()).with_stderr(std::io::sink())
    }

    pub(crate) fn run(&self, main: &str, args: &[String], stdin: &str) -> Run {
        let (mut stdout, mut stderr) = (Vec::new(), Vec::new());
        let result = Interpreter::new(&self.program, self.options.clone())
            .unwrap()
            .with_stdin(stdin.as_bytes())
            .with_stdout(&mut stdout)
            .with_stderr(&mut stderr)
            .run_main(self.class(main), args);
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Run { result, stdout: text(&stdout), stderr: text(&stderr) }
    }

    pub(crate) fn run_main(&self) -> Run {
        self.run("Main", &[], "")
    }
}

impl Run {
    /// What a process would show of it.
    pub(crate) fn shown(self) -> quadra_testkit::Outcome {
        let Self { result, stdout, stderr } = self;
        let outcome = result.unwrap_or_else(|error| panic!("{error}\nafter:\n{stdout}{stderr}"));
        quadra_testkit::Outcome { stdout, stderr, exit_code: outcome.exit_code() }
    }
}
