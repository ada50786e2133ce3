//! `quadra slice`, and IMP files in the other commands.

use quadra_testkit::{compile, workspace};
use serde_json::{Value, json};

use crate::{Ran, command, folder_with, quadra};

const P1: &str = include_str!("../../../../testdata/imp/p1.imp");

#[test]
fn an_imp_slice_has_three_sections() {
    let folder = folder_with("p1.imp", format!("\u{feff}{}", P1.replace('\n', "\r\n")));
    let slice =
        |args: &[&str]| quadra(folder.path(), &[&["slice", "p1.imp"], args].concat()).stdout;
    let expected = format!(
        "*** ORIGINAL PROGRAM ***\n{P1}\n*** SLICING CRITERIA ***\nLocation: 6: END\nVariables: [x]\n\n\
         *** SLICED PROGRAM (WITHOUT VARIABLE DECLARATIONS) ***\n0: BEGIN\n4: x := 3\n6: END\n"
    );
    assert_eq!(slice(&["x"]), expected);
    assert_eq!(slice(&["y,z", "--format", "lines"]), "0\n2\n4\n5\n6\n");
    assert_eq!(slice(&["--at", "1", "--forward", "--format", "lines"]), "0\n1\n3\n6\n");
    let json: Value =
        serde_json::from_str(&slice(&["--at", "3", "--relevant", "--format", "json"])).unwrap();
    assert_eq!(json["variables"], json!(["x"]));
    assert_eq!(json["slice"][1], json!({"label": 1, "line": 7, "text": "1: x := 1"}));
    assert_eq!(json["relevant"][2], json!({"label": 2, "variables": ["x"]}));
}

#[test]
fn a_slice_runs_without_a_jdk() {
    let folder = folder_with("whole.imp", include_str!("../../../../testdata/imp/collatz.imp"));
    let without_jdk = |args: &[&str]| {
        let ran = Ran::from(
            command(folder.path(), args).env_remove("JAVA_HOME").env("PATH", "").output().unwrap(),
        );
        assert_eq!(ran.code, 0, "{}", ran.stderr);
        ran.stdout
    };
    assert_eq!(without_jdk(&["run", "whole.imp"]), "111\n9232\ntrue\n");
    without_jdk(&["slice", "whole.imp", "--at", "13", "--format", "imp", "-o", "part.imp"]);
    assert_eq!(without_jdk(&["run", "part.imp"]), "111\n");
    assert!(!without_jdk(&["lift", "part.imp", "--verify"]).contains("n > peak"));
}

#[test]
fn a_division_by_zero_stops_the_program() {
    let folder =
        folder_with("p.imp", "PROGRAM p; VAR x : INT BEGIN PRINT(1); x := 1 / x; PRINT(2) END");
    for level in ["none", "full"] {
        let ran = quadra(folder.path(), &["run", "--opt", level, "p.imp"]);
        assert_eq!((ran.code, &*ran.stdout), (1, "1\n"), "{}", ran.stderr);
        assert!(ran.stderr.contains("by zero"), "{}", ran.stderr);
    }
}

#[test]
fn mistakes_get_one_line_and_no_output() {
    let folder = folder_with("p1.imp", P1);
    std::fs::write(folder.path().join("bad.imp"), P1.replace(":= 3", ":= TRUE")).unwrap();
    for (args, message) in [
        (&["slice", "bad.imp", "x"][..], "bad.imp:10:9: `x` needs INT, but this is BOOL"),
        (&["lift", "bad.imp"], "bad.imp:10:9: `x` needs INT, but this is BOOL"),
        (&["slice", "p1.imp", "w"], "the program has no variable `w`; it declares x, y, z"),
        (
            &["slice", "p1.imp", "--at", "9"],
            "no statement has the label `9`; they run from `0: BEGIN` to `6: END`",
        ),
    ] {
        let expected =
            Ran { stdout: String::new(), stderr: format!("error: {message}\n"), code: 2 };
        assert_eq!(quadra(folder.path(), args), expected);
    }
}

#[test]
fn java_lines_come_with_their_text() {
    let source = "package shop;\r\nclass Cart {\r\n\tint total(int n) {\r\n\t\tint sum = n + 1;\r\n\
                  \t\tint other = n;\r\n\t\treturn sum;\r\n\t}\r\n}\r\n";
    let (classes, folder) =
        (compile(&[("shop/Cart.java", source)]), folder_with("Cart.java", source));
    let slice = |args: &[&str]| {
        quadra(
            folder.path(),
            &[&["slice", classes.to_str().unwrap(), "--at", "Cart.java:6"], args].concat(),
        )
    };
    assert_eq!(
        slice(&["--source-path", "."]).stdout,
        "*** SLICING CRITERIA ***\nLocation: shop/Cart.java:6\nMethod: shop.Cart.total(I)I\n\
         Variables: [sum]\n\n*** SLICED PROGRAM ***\n\
         Cart.java:4:         int sum = n + 1;\nCart.java:6:         return sum;\n"
    );
    assert_eq!(slice(&["other", "--format", "lines"]).stdout, "5\n6\n");
    let ran = slice(&["--source-path", workspace().to_str().unwrap()]);
    assert!(ran.stdout.ends_with("Cart.java:4\nCart.java:6\n"));
    assert_eq!(ran.stderr, "warning: shop/Cart.java is not on the source path\n");
}
