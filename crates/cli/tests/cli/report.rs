//! `quadra run --report`.

use std::fs::{File, read_to_string};

use quadra_testkit::compile_class;

use crate::{HOSTILE_NAMES, Ran, command, folder_with, quadra};

#[test]
fn both_runs_get_the_input_and_removed_checks_are_struck() {
    let source = "class Sum { int total;
        void add(int n) { total += n; }
        public static void main(String[] args) throws Exception {
            Sum sum = new Sum();
            for (int i = System.in.read() * 100; i > 0; i--) sum.add(i);
            System.out.println(sum.total);
        } }";
    let (classes, folder) = (compile_class("Sum", source), folder_with("input", "A"));
    let args = [
        "run",
        "--opt",
        "null-checks",
        "--report",
        "page.html",
        "-cp",
        classes.to_str().unwrap(),
        "Sum",
    ];
    let input = File::open(folder.path().join("input")).unwrap();
    let ran = Ran::from(command(folder.path(), &args).stdin(input).output().unwrap());
    assert_eq!((ran.code, ran.stdout.trim()), (0, "21128250"));
    let page = read_to_string(folder.path().join("page.html")).unwrap();
    // 6,500 calls of six quads, two of them checks of `this`.
    assert!(page.contains("<td>39,000</td><td>26,000</td><td>66.7%</td>"));
    assert!(page.contains(r#"<td>6,500</td><td class="name"><del>   0: check_null this</del>"#));
}

#[test]
fn an_inlined_method_is_shown_where_it_ran() {
    let source = "class Cubes {
        static int cube(int n) { return n * n * n; }
        public static void main(String[] args) {
            int sum = 0;
            for (int i = Integer.parseInt(args[0]); i > 0; i--) sum += cube(i);
            System.out.println(sum);
        } }";
    let (classes, folder) = (compile_class("Cubes", source), tempfile::tempdir().unwrap());
    let args = ["run", "--report", "page.html", "-cp", classes.to_str().unwrap(), "Cubes", "9000"];
    assert_eq!(quadra(folder.path(), &args).code, 0);
    let page = read_to_string(folder.path().join("page.html")).unwrap();
    let section = |title| page.split("<h3").find(|it| it.contains(title)).unwrap();
    let cube = section(">Cubes.cube(I)I</h3>");
    // Two multiplications are left of three quads.
    for expected in ["Before: 27,000", "After: 18,000", "as inlined in Cubes.main<"] {
        assert!(cube.contains(expected), "{cube}");
    }
    // The caller shows them, but its own count leaves them out.
    let main = section(">Cubes.main([Ljava/lang/String;)V</h3>");
    assert!(main.contains(r#"<span class="origin">Cubes.cube</span>"#), "{main}");
    let count = |side| {
        let count = main.split(side).nth(1).unwrap().split('<').next().unwrap();
        count.replace(',', "").parse::<u64>().unwrap()
    };
    assert!(count("After: ") < count("Before: "), "{main}");
}

#[test]
fn names_stay_text() {
    let folder = folder_with("names.quads", HOSTILE_NAMES);
    let ran = quadra(folder.path(), &["run", "--report", "page.html", "names.quads", "<i>"]);
    assert_eq!(ran.code, 0, "{ran:?}");
    let page = read_to_string(folder.path().join("page.html")).unwrap();
    assert!(page.contains("&lt;script&gt;alert"));
    assert!(["<script", "<b>", "<i>"].iter().all(|markup| !page.contains(markup)));
}
