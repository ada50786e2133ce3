//! Messages for null pointers, against a real JVM's.

use std::fs;

use quadra_ir::{LoaderId, Op};
use quadra_testkit::{Jdk, Outcome};

use crate::support::{Scratch, open};

const STATEMENTS: &str = r#"
    text.length();
    text = null; text.length();
    if (wide == 0) text = null; text.length();
    if (wide == 0) text = null; else wide++; text.length();
    if (wide != 0) wide++; else text = null; text.length();
    text = null; try { index /= index; } catch (ArithmeticException e) { index++; } text.length();
    String local = null; local.regionMatches(true, 1, "", 2, 3);
    ((Object) text).equals(null);
    ((Npe) null).take(null, null, 1L, null);
    none.next = this;
    wide = next.wide;
    next.wide = 1L;
    none.wide++;
    self.self.self.self.self.self.next.wide = 2;
    make().hashCode();
    make(this).next.hashCode();
    pair[1].hashCode();
    pair[index].hashCode();
    pair[indices[indices[0]]].hashCode();
    pair[index + 1].hashCode();
    pair[zero()].hashCode();
    (new Npe[200])[100].hashCode();
    (wide == 0 ? next : none).hashCode();
    (wide == 0 ? self : this).next.hashCode();
    int[] ints = null; ints[0] = 1;
    long[] longs = null; longs[0] += 1;
    boolean[] flags = null; if (flags[0]) return;
    double[][] grid = new double[1][]; grid[0][0] = 1;
    char[] chars = null; index = chars.length;
    String[] copy = null; copy.clone();
    synchronized (text) { index++; }
    RuntimeException error = null; throw error;
    Integer boxed = null; index = boxed;
    Runnable task = null; task.run();
    for (Npe at = this; ; at = at.next) at.hashCode();
    try { throw new Error(); } catch (Error e) { text.length(); }
"#;

const FRAME: &str = r#"
public class Npe {
    static Npe none;
    Npe next, self = this;
    Npe[] pair = new Npe[2];
    int[] indices = {0};
    long wide;
    static Npe make() { return null; }
    static Npe make(Npe other) { return other; }
    static int zero() { return 0; }
    void take(StringBuilder builder, Object[][] objects, long number, java.util.List<String> list) {}
    public static void main(String[] args) throws Exception {
        for (var method : Npe.class.getDeclaredMethods()) {
            try {
                if (method.getName().startsWith("fail")) method.invoke(new Npe(), 0L, null, 0);
            } catch (java.lang.reflect.InvocationTargetException e) {
                System.out.println(method.getName() + " " + e.getCause().getMessage());
            }
        }
    }
"#;

#[test]
fn messages_equal_hotspots_with_and_without_variable_names() {
    let statements = STATEMENTS.trim().lines().enumerate();
    let methods: Vec<String> = statements
        .map(|(index, line)| {
            format!("void fail{index}(long unused, String text, int index) {{ {line} }}\n")
        })
        .collect();
    for debug in ["-g", "-g:none"] {
        let scratch = Scratch::new();
        fs::write(scratch.path("Npe.java"), format!("{FRAME}{}}}", methods.concat())).unwrap();
        let run = |tool, args: &[&str]| {
            Outcome::of_success(
                Jdk::installed().tool(tool).args(args).current_dir(scratch.path("")),
            )
            .unwrap()
            .stdout
        };
        run("javac", &["-J-XX:TieredStopAtLevel=1", debug, "Npe.java"]);
        let (output, program) = (run("java", &["-cp", ".", "Npe"]), open(scratch.path("")));
        assert_eq!(output.lines().count(), methods.len());
        let class = program.find_class(LoaderId::APP, "Npe").unwrap();
        for (name, expected) in output.lines().filter_map(|line| line.split_once(' ')) {
            let method = *program
                .methods(class)
                .iter()
                .find(|&&method| program.method_name(method) == name)
                .unwrap();
            let body = program.lift(method).unwrap();
            let checks = body
                .quads()
                .map(|id| &body[id])
                .filter(|quad| matches!(quad.op, Op::NullCheck { .. }));
            let messages: Vec<String> = checks
                .filter_map(|check| program.null_pointer_message(method, check.origin.offset))
                .collect();
            assert!(
                messages.iter().any(|message| message == expected),
                "{debug} {name}: {expected}\nis not among {messages:#?}"
            );
        }
    }
}
