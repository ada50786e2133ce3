use quadra_imp::{MAX_NESTING, parse};
use quadra_ir::{Program, verify};

use crate::{COLLATZ, P1};

fn error(text: &str) -> String {
    parse(text).expect_err(text).to_string()
}

fn with_variables(statements: &str) -> String {
    format!("PROGRAM p; VAR x : INT; b : BOOL BEGIN\n{statements}\nEND")
}

#[test]
fn errors_in_statements_point_at_line_and_column() {
    for (statements, message) in [
        ("x := TRUE", "2:6: `x` needs INT, but this is BOOL"),
        ("IF x THEN END", "2:4: `IF` needs BOOL, but this is INT"),
        ("x := 1 + b", "2:8: `+` needs INT, but an operand is BOOL"),
        ("b := x = b", "2:8: `=` needs INT, but an operand is BOOL"),
        ("b := 1 < x < 3", "2:12: `<` needs INT, but an operand is BOOL"),
        ("b := NOT x", "2:6: `NOT` needs BOOL, but an operand is INT"),
        ("\ty := 1", "2:2: `y` is not declared under `VAR`"),
        ("x = 1", "2:3: expected `:=`, found `=`"),
        ("x := (1", "3:1: expected an operator or `)`, found `END`"),
        ("x := ;", "2:6: expected an expression, found `;`"),
        ("x := \u{1b}", "2:6: expected an expression, found `\\u{1b}`"),
        ("x := 2147483648", "2:6: this number does not fit in 32 bits"),
        ("SKIP SKIP", "2:6: expected `;` or the `END` of the `BEGIN` on line 1, found `SKIP`"),
        (
            "REPEAT",
            "3:1: expected a statement or the `UNTIL` of the `REPEAT` on line 2, found `END`",
        ),
        (
            "IF b THEN ELSE ELSE",
            "2:16: expected a statement or the `END` of the `IF` on line 2, found `ELSE`",
        ),
        ("IF b THEN 7: ELSE END", "2:11: `ELSE` takes no label"),
        ("99999999999: SKIP", "2:1: a label is at most 2147483647"),
        ("END; SKIP", "2:6: expected nothing after the program's `END`, found `SKIP`"),
    ] {
        assert_eq!(error(&with_variables(statements)), message);
    }
    assert!(error(&with_variables("SKIP;\n1: SKIP")).starts_with("3:1: label 1 is already"));
}

#[test]
fn errors_in_declarations() {
    assert_eq!(error(""), "1:1: expected `PROGRAM`, found the end of the file");
    assert_eq!(error("PROGRAM p; VAR x, x : INT"), "1:19: `x` is declared twice");
    assert_eq!(error("PROGRAM p; VAR x : REAL"), "1:20: expected `INT` or `BOOL`, found `REAL`");
    assert_eq!(error("PROGRAM p;\r\nVAR x : INT\r\ny : INT"), "3:1: expected `;`, found `y`");
}

#[test]
fn nesting_is_refused_only_past_the_limit() {
    let loops = |n| with_variables(&("WHILE b DO ".repeat(n) + &"END ".repeat(n)));
    let sums = |n| with_variables(&format!("x := {}x{}", "(1+".repeat(n), ")".repeat(n)));
    for nested in [&loops as &dyn Fn(usize) -> String, &sums] {
        assert_lowers(&nested(MAX_NESTING));
        assert!(error(&nested(MAX_NESTING + 1)).ends_with("nest deeper than the limit of 500"));
        assert!(error(&nested(200_000)).ends_with("nest deeper than the limit of 500"));
    }
}

#[test]
fn a_long_expression_is_not_nesting() {
    assert_lowers(&with_variables(&format!("x := {}1", "x - ".repeat(50_000))));
    assert_lowers(&with_variables(&format!("b := {}b", "NOT ".repeat(50_000))));
    assert_lowers(&with_variables(&format!("b := {}b", "b OR ".repeat(20_000))));
}

#[test]
fn damaged_programs_are_refused_or_lower() {
    let words: Vec<_> =
        [P1, COLLATZ].iter().flat_map(|it| it.split_inclusive([' ', '\n'])).collect();
    let mut random = fastrand::Rng::with_seed(1);
    let mut accepted = 0;
    for _ in 0..5000 {
        let mut text: Vec<_> = COLLATZ.split_inclusive([' ', '\n']).collect();
        for _ in 0..random.usize(1..4) {
            let at = random.usize(..text.len());
            text[at] = if random.bool() { "" } else { words[random.usize(..words.len())] };
        }
        if parse(&text.concat()).is_ok() {
            assert_lowers(&text.concat());
            accepted += 1;
        }
    }
    assert!(accepted > 100);
}

fn assert_lowers(text: &str) {
    let imp = parse(text).unwrap();
    assert_eq!(parse(&imp.to_string()).unwrap().to_string(), imp.to_string());
    let mut program = Program::default();
    let main = imp.load(&mut program, "p.imp");
    verify(&program, program.body(main).unwrap()).unwrap();
    verify(&program, &imp.lower(&program).body).unwrap();
}
