//! Finding a JDK and starting its tools.

use std::env;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use crate::Outcome;

/// Options that make a short-lived JVM cheap. Without the optimizing compiler, HotSpot also never
/// drops an exception's message or stack trace.
const QUICK_START: [&str; 2] = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"];

/// A Java development kit.
#[derive(Clone, Debug, Hash, PartialEq, Eq)]
pub struct Jdk {
    home: PathBuf,
    /// The `release` file, so that an upgrade in place changes every cache key.
    release: String,
}

impl Jdk {
    /// The JDK of `JAVA_HOME`, else that of the `java` on `PATH`.
    pub fn installed() -> &'static Jdk {
        static INSTALLED: LazyLock<Jdk> = LazyLock::new(|| {
            let from_variable = env::var_os("JAVA_HOME").filter(|home| !home.is_empty());
            let home = from_variable.map(PathBuf::from).or_else(home_on_path);
            Jdk::at(home.expect("no JDK found: install JDK 25, or set JAVA_HOME"))
        });
        &INSTALLED
    }

    /// The JDK in this folder.
    pub fn at(home: impl Into<PathBuf>) -> Jdk {
        let home = home.into();
        let release = fs::read_to_string(home.join("release"))
            .unwrap_or_else(|error| panic!("{} is not a JDK: {error}", home.display()));
        Jdk { home, release }
    }

    /// The folder that holds `bin` and `lib`.
    pub fn home(&self) -> &Path {
        &self.home
    }

    /// A tool such as `java` or `jar`, with no options.
    pub fn tool(&self, name: &str) -> Command {
        Command::new(self.home.join("bin").join(name))
    }

    /// `java`, tuned for a short run whose time is not measured.
    pub fn java(&self) -> Command {
        let mut command = self.tool("java");
        command.args(QUICK_START);
        command
    }

    /// `javac -g` for UTF-8 sources.
    pub fn javac(&self) -> Command {
        let mut command = self.tool("javac");
        command.args(QUICK_START.map(|option| format!("-J{option}")));
        command.args(["-g", "-encoding", "UTF-8", "-proc:none", "-nowarn"]);
        command
    }
}

/// It is asked, since it may be a version manager's script or macOS's stub.
fn home_on_path() -> Option<PathBuf> {
    let mut java = Command::new("java");
    let settings =
        Outcome::of(java.args(["-XshowSettings:properties", "-version"]), "").ok()?.stderr;
    settings.lines().find_map(|line| line.trim().strip_prefix("java.home = ")).map(PathBuf::from)
}

/// Runs a main class on the installed JDK, with empty standard input.
pub fn java(class_path: impl AsRef<Path>, main: &str, args: &[&str]) -> Outcome {
    let mut command = Jdk::installed().java();
    command.arg("-cp").arg(class_path.as_ref()).arg(main).args(args);
    Outcome::of(&mut command, "").expect("java starts")
}
