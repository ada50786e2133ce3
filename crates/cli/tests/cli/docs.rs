//! Runs the commands in the `console` blocks of the README and `docs/`.
//!
//! Each page gets a folder with `testdata/` and the compiled skip list in `classes/`. What a command
//! prints, standard error included, must be the lines that follow it. `...` stands for any text.

use std::os::unix::fs::symlink;
use std::path::Path;
use std::process::Command;

use quadra_testkit::{program, workspace};

/// Each command of a page, with the output shown for it.
fn sessions(page: &str) -> Vec<(&str, &str)> {
    let blocks = page.split("```console").skip(1).map(|rest| rest.split("```").next().unwrap());
    let entries = blocks.flat_map(|block| block.split("\n$ ").skip(1));
    entries.map(|entry| entry.split_once('\n').unwrap_or((entry, ""))).collect()
}

fn is_shown_by(output: &str, shown: &str) -> bool {
    let mut parts = Vec::from_iter(shown.split("...").map(str::trim)).into_iter();
    let Some(mut rest) = output.trim().strip_prefix(parts.next().unwrap()) else { return false };
    let last = parts.next_back();
    let found = parts.all(|part| rest.split_once(part).map(|(_, after)| rest = after).is_some());
    found && last.map_or(rest.is_empty(), |last| rest.ends_with(last))
}

#[test]
fn commands_print_what_the_docs_show() {
    let binaries = Path::new(env!("CARGO_BIN_EXE_quadra")).parent().unwrap();
    let path = format!("{}:{}", binaries.display(), std::env::var("PATH").unwrap());
    let pages = workspace().join("docs").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let (mut ran, mut wrong) = (0, String::new());
    for page in pages.chain([workspace().join("README.md")]).filter(|it| it.is_file()) {
        let folder = tempfile::tempdir().unwrap();
        symlink(workspace().join("testdata"), folder.path().join("testdata")).unwrap();
        symlink(program("SkipList").classes(), folder.path().join("classes")).unwrap();
        for (line, shown) in sessions(&std::fs::read_to_string(&page).unwrap()) {
            let mut shell = Command::new("sh");
            shell
                .args(["-c", &format!("exec 2>&1; {line}")])
                .env("PATH", &path)
                .current_dir(&folder);
            let output = String::from_utf8(shell.output().unwrap().stdout).unwrap();
            ran += 1;
            if !is_shown_by(&output, shown) {
                wrong += &format!("{}: $ {line}\n{output}\n", page.display());
            }
        }
    }
    assert!(ran > 0 && wrong.is_empty(), "these print something else:\n{wrong}");
}
