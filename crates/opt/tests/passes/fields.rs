//! Facts about fields: each case is a class whose field `f` does, or does not, have the fact.

use quadra_frontend::{Inputs, Jdk};
use quadra_ir::Op;

use crate::{methods, optimized};

/// How many quads of this kind are left in `Main.read`, which is the last of these members.
fn left(members: &str, passes: &[&str], is_counted: fn(&Op) -> bool) -> usize {
    let source = format!(
        "class Base {{ Base() {{}} Base(int leaks) {{ toString(); }} }}
        class Main extends Base {{ static Main seen; static Runnable any; {members} }}"
    );
    let inputs = Inputs::new().input(quadra_testkit::compile_class("Main", &source));
    let program = inputs.jdk(Jdk::find().unwrap()).open().unwrap().program();
    let read = methods(&program, "Main").iter().find(|&&it| program.method_name(it) == "read");
    let body = optimized(&program, passes, *read.unwrap());
    body.quads().filter(|&quad| is_counted(&body[quad].op)).count()
}

#[test]
fn never_null() {
    let cases = [
        (
            true,
            "int[] f = {}; Main() { seen = this; } Main(int n) { this(); } void grow() { f = new int[2]; }",
        ),
        (true, "static int n = Math.abs(3); static int[] f = new int[n];"),
        (true, "int[] f = {}; void set(int[] other) { f = other.clone(); }"),
        (
            false,
            "int[] f = {}; void set(Main other) throws Exception { f = (int[]) other.clone(); }",
        ),
        (false, "int[] f; Main() { f = new int[1]; } Main(int n) {}"),
        (false, "int[] f; Main() { seen = this; f = new int[1]; }"),
        (false, "int[] f = {}; Main() { super(1); }"),
        (false, "int[] f = {}; void set(int[] other) { f = other; }"),
        (false, "int[] f = {}; protected void finalize() { seen = this; }"),
        (
            false,
            "int[] f = {}; void set(java.lang.reflect.Field it) throws Exception { it.set(this, null); }",
        ),
        (false, "static int n = new Main().read(); static int[] f = {};"),
    ];
    for (holds, members) in cases {
        let members = format!("{members} int read() {{ return f.length; }}");
        let checks = left(&members, &["null-checks"], |op| matches!(op, Op::NullCheck { .. }));
        assert_eq!(checks == 0, holds, "{members}");
    }
}

#[test]
fn unchanged_by_unknown_code() {
    let cases = [
        (true, "int f; Main(int n) { f = n; seen = this; }"),
        (false, "int f; Main(int n) { f = n; seen = this; any.run(); f = 2; }"),
        (false, "int f = 1; Main(Main other) { other.f = 2; }"),
    ];
    for (holds, members) in cases {
        let members = format!("{members} int read() {{ int a = f; any.run(); return a + f; }}");
        let loads = left(&members, &["loads"], |op| matches!(op, Op::GetField { .. }));
        assert_eq!(loads == 1, holds, "{members}");
    }
}

#[test]
fn an_array_may_be_of_an_abstract_subclass() {
    for (checks, subclass) in [(0, ""), (1, "static abstract class Sub extends Main {}")] {
        let members = format!("{subclass} void read(Main[] all) {{ all[0] = this; }}");
        assert_eq!(
            left(&members, &["type-checks"], |op| matches!(op, Op::StoreCheck { .. })),
            checks
        );
    }
}

#[test]
fn length_and_class() {
    for (holds, other) in [(true, "null"), (false, "new String[1]")] {
        let members = format!(
            "Object[] f = new Object[2]; void set() {{ f = {other}; }} void read() {{ f[1] = this; }}"
        );
        let is_check = |op: &Op| matches!(op, Op::BoundsCheck { .. } | Op::StoreCheck { .. });
        assert_eq!(left(&members, &["ranges", "type-checks"], is_check), if holds { 0 } else { 2 });
    }
}
