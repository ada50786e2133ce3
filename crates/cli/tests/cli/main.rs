//! Tests of the `quadra` command, run as a user runs it.

mod analyze;
mod bisect;
mod call_graph;
mod contract;
#[cfg(unix)]
mod docs;
mod evaluate;
mod lift;
mod report;
#[cfg(unix)]
mod run;
mod slice;

use std::path::Path;
use std::process::{Command, Output};

/// What a run of the command printed, and its exit code.
#[derive(Debug, PartialEq)]
struct Ran {
    stdout: String,
    stderr: String,
    code: i32,
}

impl From<Output> for Ran {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            stdout: text(output.stdout),
            stderr: text(output.stderr),
            code: output.status.code().unwrap(),
        }
    }
}

fn command(folder: &Path, args: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_quadra"));
    command.current_dir(folder).args(args);
    command
}

/// Runs the command in `folder`.
fn quadra(folder: &Path, args: &[&str]) -> Ran {
    command(folder, args).output().unwrap().into()
}

/// A new folder that holds one file.
fn folder_with(name: &str, content: impl AsRef<[u8]>) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(name), content).unwrap();
    folder
}

/// A class whose name and string hold markup, DOT syntax and a terminal escape.
const HOSTILE_NAMES: &str = r#"
    class <script>alert\u{28}\u{22}&amp\u{1b}</script> {
        public static method main()V {
            text = "</td>\"]; <b>"
            check_null text
            return
        }
    }"#;
