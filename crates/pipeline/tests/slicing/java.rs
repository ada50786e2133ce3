//! Each method of `Cases.java` is one case. Its criterion's line ends in `// slice`, `// forward` or
//! either with variables, and the other lines of the slice end in `// in`.

use std::collections::BTreeSet;

use quadra_alias::Analysis;
use quadra_pipeline::{LineSlice, Loaded, Selection, SliceError, SliceRequest, Sources};

const CASES: &str = include_str!("../../../../testdata/slicing/Cases.java");

fn load(sources: &[(&str, &str)]) -> Loaded {
    Sources { inputs: vec![quadra_testkit::compile(sources)], ..Sources::default() }.load().unwrap()
}

fn slice(loaded: &Loaded, request: &SliceRequest) -> Result<LineSlice, SliceError> {
    let selection = Selection::new(&loaded.program, &[]).unwrap();
    LineSlice::new(&loaded.program, &selection, Analysis::default(), request)
}

#[test]
fn each_case_has_exactly_its_marked_lines() {
    let loaded = load(&[("Cases.java", CASES)]);
    let lines: Vec<_> = (1..).zip(CASES.lines()).collect();
    let (mut cases, mut failures) = (0, Vec::new());
    for method in lines.split(|(_, text)| text.is_empty()) {
        let marks =
            || method.iter().filter_map(|(line, text)| Some((*line, text.split_once(" // ")?.1)));
        let Some((line, mark)) = marks().find(|(_, mark)| *mark != "in") else { continue };
        let request = SliceRequest {
            location: Some(format!("Cases.java:{line}")),
            variables: mark.split(' ').skip(1).map(String::from).collect(),
            is_forward: mark.starts_with("forward"),
            lists_relevant: false,
        };
        let (found, expected) =
            (slice(&loaded, &request).unwrap().lines, BTreeSet::from_iter(marks().map(|it| it.0)));
        if found != expected {
            failures.push(format!(
                "line {line}: extra {:?}, missing {:?}",
                &found - &expected,
                &expected - &found
            ));
        }
        cases += 1;
    }
    assert!(failures.is_empty(), "{failures:#?}");
    assert_eq!(cases, CASES.matches("// slice").count() + CASES.matches("// forward").count());
}

#[test]
fn a_location_names_one_file_and_a_line_with_code() {
    let source = |package| {
        format!("package {package};\nclass Util {{\n\n  int f(int n) {{\n    return n;\n  }}\n}}")
    };
    let loaded = load(&[("a/Util.java", &source("a")), ("b/a/Util.java", &source("b.a"))]);
    let at = |location: &str, variables: &[&str]| {
        let variables = variables.iter().map(|&name| name.into()).collect();
        let request =
            SliceRequest { location: Some(location.into()), variables, ..SliceRequest::default() };
        slice(&loaded, &request).map_or_else(|error| error.to_string(), |slice| slice.file.path)
    };
    assert_eq!(at("a/Util.java:5", &[]), "a/Util.java");
    assert_eq!(at("C:\\src\\b\\a\\Util.java:5", &["n"]), "b/a/Util.java");
    assert_eq!(at("Util.java:5", &[]), "say which source is meant: a/Util.java, b/a/Util.java");
    assert_eq!(at("a/Util.java:3", &[]), "a/Util.java:3 has no code; try line 2 or 5");
    assert_eq!(at("Util.java", &[]), "say where to slice, as in --at Main.java:12");
    assert_eq!(
        at("Utl.java:5", &[]),
        "no class comes from `Utl.java`; the nearest sources are a/Util.java, b/a/Util.java"
    );
    assert_eq!(
        at("a/Util.java:5", &["m"]),
        "no variable `m` has a value at Util.java:5 (known: n, this)"
    );
}
