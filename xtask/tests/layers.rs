//! Each crate depends only on the layers below it.

use std::process::Command;

use quadra_testkit::{Outcome, workspace};
use serde_json::Value;

/// Each folder of `crates`, and those that it may depend on.
const LAYERS: [(&str, &str); 11] = [
    ("ir", ""),
    ("frontend", "ir"),
    ("imp", "ir"),
    ("dataflow", "ir"),
    ("alias", "ir dataflow"),
    ("callgraph", "ir dataflow alias"),
    ("slice", "ir dataflow alias"),
    ("opt", "ir dataflow alias callgraph"),
    ("interp", "ir"),
    ("pipeline", "ir frontend imp dataflow alias callgraph slice opt interp"),
    ("cli", "ir frontend imp dataflow alias callgraph slice opt interp pipeline"),
];

/// A dependency of one of our crates on another package of the workspace.
struct Dependency {
    from: String,
    to: String,
    is_dev: bool,
    has_version: bool,
}

fn dependencies() -> Vec<Dependency> {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.current_dir(workspace()).args(["metadata", "--no-deps", "--format-version", "1"]);
    let metadata: Value =
        serde_json::from_str(&Outcome::of_success(&mut cargo).unwrap().stdout).unwrap();
    let layer = |package: &Value| match package["name"].as_str().unwrap() {
        "quadra" => "cli".to_owned(),
        name => name.trim_start_matches("quadra-").to_owned(),
    };
    let packages = metadata["packages"].as_array().unwrap();
    let published = packages.iter().filter(|package| package["publish"].is_null());
    published
        .flat_map(|package| {
            let all = package["dependencies"].as_array().unwrap();
            all.iter().filter(|each| each["path"].is_string()).map(move |each| Dependency {
                from: layer(package),
                to: layer(each),
                is_dev: each["kind"] == "dev",
                has_version: each["req"] != "*",
            })
        })
        .collect()
}

#[test]
fn normal_dependencies_follow_the_layers() {
    let normal: Vec<_> = dependencies().into_iter().filter(|each| !each.is_dev).collect();
    assert!(!normal.is_empty());
    for Dependency { from, to, .. } in normal {
        let layer = LAYERS.iter().find(|(name, _)| *name == from);
        let (_, allowed) = layer.unwrap_or_else(|| panic!("{from} has no layer"));
        assert!(allowed.split(' ').any(|name| name == to), "{from} may not depend on {to}");
    }
}

/// Cargo drops such a dependency when it publishes, so cycles among tests do no harm.
#[test]
fn dev_dependencies_are_path_only() {
    let dev = dependencies().into_iter().filter(|each| each.is_dev && each.has_version);
    let versioned: Vec<_> = dev.map(|each| format!("{} on {}", each.from, each.to)).collect();
    assert!(versioned.is_empty(), "write these with `path` alone: {versioned:?}");
}
