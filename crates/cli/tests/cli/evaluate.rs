//! `quadra evaluate`.

use crate::quadra;

#[test]
fn json_has_a_row_for_each_analysis() {
    let classes = quadra_testkit::program("Visitors").classes();
    for (subject, rows) in [("aliases", 4), ("calls", 6)] {
        let json = |threads| {
            quadra(&classes, &["evaluate", subject, ".", "--format", "json", "--threads", threads])
        };
        let ran = json("1");
        let report: serde_json::Value = serde_json::from_str(&ran.stdout).unwrap();
        assert_eq!((report["rows"].as_array().unwrap().len(), ran.code), (rows, 0));
        assert_eq!(ran, json("3"));
    }
}

#[test]
fn a_run_that_cannot_work_is_explained() {
    let classes = quadra_testkit::program("ExitCode").classes();
    let ran = quadra(&classes, &["evaluate", "calls", ".", "--run"]);
    assert!(ran.stderr.contains("warning: the program exited with") && ran.code == 0, "{ran:?}");
    let ran = quadra(&classes, &["evaluate", "calls", ".", "--main", "Absent", "--run"]);
    assert!(ran.stderr.contains("there is no class Absent") && ran.code == 2, "{ran:?}");
    let ran = quadra(&classes, &["evaluate", "calls", ".", "--", "argument"]);
    assert!(ran.stderr.contains("--run") && ran.code == 2, "{ran:?}");
}
