use quadra_imp::parse;

use crate::{COLLATZ, P1};

fn printed(text: &str) -> String {
    parse(text).unwrap().to_string()
}

#[test]
fn the_way_that_a_file_is_saved_changes_nothing() {
    let unlabelled = P1.lines().map(|line| line.trim_start_matches(|c| "0123456:".contains(c)));
    for text in [
        P1.to_string(),
        P1.replace('\n', "\r\n"),
        P1.replace('\n', "\r"),
        format!("\u{feff}{P1}"),
        P1.replace(' ', "\t"),
        P1.replace(' ', "\u{a0}"),
        P1.replace("(x+1)", "(x + 1);").replace("z : INT", "z : INT;").replace("END", "END;"),
        P1.replace("END", "END. // done"),
        P1.to_lowercase(),
        unlabelled.collect::<Vec<_>>().join(" "),
    ] {
        assert_eq!(printed(&text), P1, "{text:?}");
    }
}

#[test]
fn closing_keywords_have_labels_and_else_has_none() {
    insta::assert_snapshot!(parse(COLLATZ).unwrap().listing());
}

#[test]
fn declarations_and_lists_may_be_empty() {
    assert_eq!(printed("program while; begin end"), "PROGRAM while;\n0: BEGIN\n1: END\n");
    assert_eq!(
        printed("PROGRAM p; VAR BEGIN 10: REPEAT UNTIL 7 mod -2 >= 0 END"),
        "PROGRAM p;\n0: BEGIN\n10: REPEAT\n11: UNTIL 7 MOD -2>=0\n12: END\n"
    );
}

#[test]
fn an_excerpt_keeps_compound_statements_whole() {
    let imp = parse(COLLATZ).unwrap();
    let kept = [4, 5, 12].map(|label| imp.find_label(label).unwrap());
    insta::assert_snapshot!(imp.excerpt(|index| kept.contains(&index)).listing());
}
