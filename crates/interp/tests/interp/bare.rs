//! Quads with no class library.

use quadra_interp::{Cause, Ending, Error, Interpreter, Options, Outcome};
use quadra_ir::{Program, text};

fn run(blocks: &str) -> (Result<Outcome, Error>, String) {
    let source = format!(
        "public class quadra.Console extends java.lang.Object {{
           public static native method quadra.Console.println(I)V
         }}
         public class Main extends java.lang.Object {{
           public static method Main.main()V () {{\n{blocks}\n}}
         }}"
    );
    let (mut program, mut output) = (Program::default(), Vec::new());
    let main = text::load(&mut program, &source).unwrap()[1];
    let result = Interpreter::new(&program, Options::default())
        .unwrap()
        .with_stdout(&mut output)
        .run_main(main, &[]);
    (result, String::from_utf8(output).unwrap())
}

#[test]
fn falling_through_is_free_and_every_quad_counts_one() {
    let (result, output) = run("B0:
          0: n = 3
        B1:
          1: invoke static quadra.Console.println(I)V (n)
          2: n = n - 1
          3: switch n [0: B3, 1000: B1] default B2
        B2:
          4: goto B1
        B3:
          5: return");
    assert_eq!(output, "3\n2\n1\n");
    assert_eq!(
        result.unwrap().to_string(),
        "Result of interpretation: Returned: null (null checks: 0 quad count: 13)"
    );
}

#[test]
fn a_failed_check_ends_the_run_as_an_exception() {
    let outcome = run("B0:
          0: a = new_array [I, 2
          1: check_null a
          2: check_bounds a, 2
          3: x = a[2]:int
          4: return")
    .0
    .unwrap();
    let text = "java.lang.ArrayIndexOutOfBoundsException: Index 2 out of bounds for length 2";
    assert_eq!((outcome.exit_code(), outcome.counts.quads, outcome.counts.null_checks), (1, 3, 1));
    assert_eq!(outcome.ending, Ending::Threw(text.into()));
}

/// An optimizer leaves such code, where it has removed a cast.
#[test]
fn a_use_is_refused_only_when_it_gets_the_wrong_class() {
    let choose = |flag| {
        run(&format!(
            "  flag = {flag}
               a = new_array [I, 2
               if flag == 0 goto use
               a = new Main
             use:
               n = array_length a
               invoke static quadra.Console.println(I)V (n)
               return"
        ))
    };
    let (result, output) = choose(0);
    assert_eq!((result.unwrap().counts.quads, &*output), (6, "2\n"));
    let Err(Error { cause: Cause::IllTyped(reason), .. }) = choose(1).0 else { panic!() };
    assert!(reason.ends_with("`n = array_length a` gets a Main"), "{reason}");
}

#[test]
fn what_no_check_guards_cannot_run_wild() {
    for quad in [
        "x = 1 / 0",
        "x = a[-1]:int",
        "x = a[0]:long",
        "b = new_array [I, -1",
        "x = array_length null",
    ] {
        let (result, _) = run(&format!("B0:\n0: a = new_array [I, 2\n1: {quad}\n2: return"));
        assert!(
            matches!(result, Err(Error { cause: Cause::IllTyped(_), .. })),
            "{quad}: {result:?}"
        );
    }
}
