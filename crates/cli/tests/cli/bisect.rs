//! `quadra run --bisect`. The pipeline's tests give it passes that are wrong.

use quadra_testkit::compile_class;

use crate::quadra;

#[test]
fn a_program_that_changes_by_itself_is_refused() {
    let source = r#"public class Main { public static void main(String[] args) throws Exception {
        System.out.println(new java.io.File(args[0], "mark").createNewFile()); } }"#;
    let (classes, folder) = (compile_class("Main", source), tempfile::tempdir().unwrap());
    let ran = quadra(&classes, &["run", "--bisect", "Main", folder.path().to_str().unwrap()]);
    assert!(ran.code == 2 && ran.stderr.contains("two unoptimized runs"), "{ran:?}");
}
