//! Generated inputs for the benchmarks, both criterion's and `cargo xtask bench`'s.

/// An IMP program of about this many statements, over 1,000 variables and nested three deep.
pub fn imp_program(statements: usize) -> String {
    const TEN_STATEMENTS: &str = "WHILE $ < $ DO $ := $ + $; IF $ = 0 OR $ > $ THEN $ := $ * 2; \
        PRINT($) ELSE REPEAT $ := $ - 1; $ := $ / 3 UNTIL $ < 0 END; $ := $ END; $ := 1;\n";
    let mut random = fastrand::Rng::with_seed(1);
    let variables: Vec<_> = (0..1000).map(|index| format!("v{index}")).collect();
    let mut text = format!("PROGRAM long; VAR {} : INT BEGIN\n", variables.join(", "));
    for piece in TEN_STATEMENTS.repeat(statements / 10).split_inclusive('$') {
        text += &piece.replace('$', &variables[random.usize(..variables.len())]);
    }
    text + "END"
}
