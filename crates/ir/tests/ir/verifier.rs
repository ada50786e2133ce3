//! Each rule, broken once.

use quadra_ir::{Program, text, verify};

fn fault(form: &str, quads: &str) -> String {
    let mut program = Program::default();
    let source =
        format!("static method f(ILA;)I (n, a) {form} {{\n{}\n}}", quads.replace("; ", "\n"));
    let body = text::parse_body(&mut program, &source).unwrap();
    verify(&program, &body).map_or_else(|error| error.detail(), |()| "ok".into())
}

#[test]
fn a_register_is_assigned_on_every_path() {
    assert_eq!(
        fault("", "if n == 0 goto end; x = 1; end:; return x"),
        "quad 2 `return x`: x is not assigned on every path to here"
    );
    assert_eq!(fault("", "x = 0; if n == 0 goto end; x = 1; end:; return x"), "ok");
}

#[test]
fn a_handler_does_not_see_the_result_of_the_quad_that_threw() {
    let call = "x = invoke static A.g()I () on * goto handler; return x; handler:";
    assert_eq!(fault("", &format!("{call}; return n")), "ok");
    assert_eq!(
        fault("", &format!("{call}; return x")),
        "quad 2 `return x`: x is not assigned on every path to here"
    );
}

#[test]
fn kinds_must_fit() {
    assert_eq!(fault("", "return a"), "quad 0 `return a`: its operands do not fit the operation");
    assert_eq!(
        fault("", "n = 1L; return n"),
        "quad 0 `n = 1L`: it puts a value of kind long in a register of kind int"
    );
    assert_eq!(
        fault("", "invoke virtual A.g(I)V (a); return n"),
        "quad 0 `invoke virtual A.g(I)V (a)`: its operands do not fit the operation"
    );
}

#[test]
fn control_stays_inside_the_body() {
    assert_eq!(fault("", "n = 1"), "quad 0 `n = 1`: control falls out of the body here");
    assert_eq!(
        fault("", "n = 1 on * goto end; end:; return n"),
        "quad 0 `n = 1`: it has handlers but cannot throw"
    );
    let jumps_for_free = "fall_to end; other:; return 1; end:; return 2";
    assert_eq!(fault("ssa", jumps_for_free), "ok");
    assert_eq!(
        fault("", jumps_for_free),
        "block B0: control falls into a block that is not next in the layout"
    );
}

#[test]
fn catch_follows_an_exception_edge() {
    let split = "check_null a on * goto edge; return 0; edge:; n = 2; handler:; e = catch; throw e";
    assert_eq!(fault("", split), "ok");
    let message = "quad 3 `e = catch`: a path reaches it with no exception just caught";
    assert_eq!(fault("", &split.replace("return 0", "goto handler")), message);
    assert_eq!(fault("", &split.replace("n = 2", "check_zero n")), message);
}

#[test]
fn ssa_has_single_definitions_and_whole_phis() {
    let join = "top:; if n == 0 goto end; then:; x = 1; end:; y = phi [top: n, then: x]; return y";
    assert_eq!(fault("ssa", join), "ok");
    assert_eq!(fault("", join), "quad 2 `y = phi [B0: n, B1: x]`: only SSA form has phi quads");
    assert_eq!(
        fault("ssa", &join.replace("top: n, ", "")),
        "quad 2 `y = phi [B1: x]`: it needs one input for each predecessor"
    );
    assert_eq!(
        fault("ssa", &join.replace("top: n", "top: x")),
        "quad 2 `y = phi [B0: x, B1: x]`: x is not assigned on every path to here"
    );
    assert_eq!(fault("ssa", "n = 1; return n"), "quad 0 `n = 1`: n is defined twice");
}
