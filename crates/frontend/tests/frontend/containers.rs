//! Every way that classes are packed.

use std::env::join_paths;

use quadra_frontend::{Error, Inputs};
use quadra_ir::LoaderId;
use quadra_testkit::{Jdk, Outcome};

use crate::support::{Scratch, class_names, mark, marked_class, open, zip};

const MANIFEST: &str = "META-INF/MANIFEST.MF";

fn jar_of(name: &str, id: u8) -> Vec<u8> {
    zip(&[(format!("{name}.class"), marked_class(name, id))])
}

#[test]
fn a_class_file_is_known_by_the_name_inside_it() {
    let scratch = Scratch::new();
    let lone = scratch.write("anywhere/Renamed.bin", marked_class("a/Größe", 1));
    assert_eq!(class_names(&open(lone)), ["a/Größe"]);

    scratch.write("build/classes/a/A.class", marked_class("a/A", 2));
    scratch.write("build/classes/a/._A.class", "macOS metadata");
    scratch.write("build/classes/Stray.class", marked_class("a/A", 3));
    assert_eq!(class_names(&open(scratch.path("build"))), ["a/A"]);
    assert_eq!(mark(&open(scratch.path("build/classes")), "a/A"), Some((2, true)));

    let zipped_from_above =
        zip(&[("__MACOSX/bin/a/._A.class", vec![0]), ("bin/a/A.class", marked_class("a/A", 4))]);
    assert_eq!(class_names(&open(scratch.write("project.zip", zipped_from_above))), ["a/A"]);
}

#[test]
fn the_first_of_two_classes_with_one_name_wins() {
    let scratch = Scratch::new();
    let [first, second] = [1, 2].map(|id| scratch.write(&format!("lib/{id}.jar"), jar_of("A", id)));
    scratch.write("lib/3.JAR", jar_of("B", 3));
    scratch.write("lib/empty.jar", zip(&[(MANIFEST, "")]));
    scratch.write("lib/4.zip", jar_of("C", 4));
    let program = Inputs::new()
        .input(&second)
        .input(&first)
        .class_path(scratch.path("lib/*"))
        .open()
        .unwrap()
        .program();
    assert_eq!(class_names(&program), ["A"]);
    assert_eq!(
        ["A", "B", "C"].map(|name| mark(&program, name)),
        [Some((2, true)), Some((3, false)), None]
    );
    assert_eq!(class_names(&open(scratch.path("lib/*"))), ["A", "B"]);
}

#[test]
fn a_class_path_is_read_as_java_reads_it() {
    let scratch = Scratch::new();
    scratch.write("classes/a/A.class", marked_class("a/A", 1));
    scratch.write("Secret.class", marked_class("Secret", 2));
    let written = join_paths([scratch.path("gone.jar"), scratch.path("classes")]).unwrap();
    let class_path = Inputs::new().application_class_path(written).open().unwrap();
    assert_eq!(class_path.missing_entries(), [scratch.path("gone.jar")]);
    let program = class_path.program();
    assert_eq!(mark(&program, "a/A"), Some((1, true)));
    assert!(program.source().unwrap().resources(LoaderId::APP, "../Secret.class").is_empty());
}

#[test]
fn a_manifest_names_the_main_class_and_libraries() {
    let scratch = Scratch::new();
    let manifest =
        "Main-Class: a.Main\r\nClass-Path: optional.jar my%20libs/one.j\r\n ar last.jar\r\n";
    let application = scratch.write(
        "app.jar",
        zip(&[(MANIFEST, manifest.into()), ("a/Main.class", marked_class("a/Main", 1))]),
    );
    scratch.write(
        "my libs/one.jar",
        zip(&[(MANIFEST, "Main-Class: Other\nClass-Path: ../app.jar classes/\n")]),
    );
    scratch.write("my libs/classes/B.class", marked_class("B", 2));
    scratch.write("last.jar", jar_of("B", 3));
    let class_path = Inputs::new().input(application).open().unwrap();
    assert_eq!(class_path.main_class(), Some("a.Main"));
    assert_eq!(mark(&class_path.program(), "B"), Some((2, false)));
    assert!(class_path.missing_entries().is_empty() && class_path.damaged().is_empty());
}

#[test]
fn a_multi_release_jar_follows_the_release() {
    let scratch = Scratch::new();
    let jar = |manifest: &str| {
        let versioned = |name, version| {
            (format!("META-INF/versions/{version}/{name}.class"), marked_class(name, version))
        };
        let base =
            [(MANIFEST.to_owned(), manifest.into()), ("A.class".to_owned(), marked_class("A", 8))];
        scratch.write(
            "a.jar",
            zip(&[
                &base[..],
                &[versioned("A", 9), versioned("A", 11), versioned("A", 99), versioned("B", 99)],
            ]
            .concat()),
        )
    };
    let multi_release = Inputs::new().input(jar("Multi-Release: true\n"));
    for (release, expected) in [(8, 8), (10, 9), (17, 11), (99, 99)] {
        let program = multi_release.clone().release(release).open().unwrap().program();
        assert_eq!(mark(&program, "A"), Some((expected, true)));
        assert_eq!(class_names(&program).len(), if release == 99 { 2 } else { 1 });
    }
    assert_eq!(
        mark(
            &multi_release.jdk(quadra_frontend::Jdk::find().unwrap()).open().unwrap().program(),
            "A"
        ),
        Some((11, true))
    );
    let plain = open(jar("Created-By: a shading tool\n"));
    assert_eq!((mark(&plain, "A"), class_names(&plain)), (Some((8, true)), vec!["A"]));
}

#[test]
fn fat_jars_and_wars_carry_their_libraries() {
    for top in ["BOOT-INF", "WEB-INF"] {
        let scratch = Scratch::new();
        let entries = [
            (MANIFEST.to_owned(), b"Main-Class: Launcher\nStart-Class: a.App\n".to_vec()),
            (format!("{top}/classes/a/App.class"), marked_class("a/App", 1)),
            (format!("{top}/classes/settings.txt"), b"x=1".to_vec()),
            (format!("{top}/lib/z.jar"), jar_of("B", 2)),
            (format!("{top}/lib/a.jar"), jar_of("B", 3)),
            ("Launcher.class".to_owned(), marked_class("Launcher", 4)),
        ];
        let with_script = [&b"#!/bin/sh\nexec java -jar \"$0\"\n"[..], &zip(&entries)].concat();
        let class_path = Inputs::new().input(scratch.write("app", with_script)).open().unwrap();
        assert_eq!(class_path.main_class(), Some("a.App"));
        let program = class_path.program();
        assert_eq!(class_names(&program), ["a/App"]);
        assert_eq!(
            [mark(&program, "B"), mark(&program, "Launcher")],
            [Some((2, false)), Some((4, false))]
        );
        assert_eq!(
            program.source().unwrap().resources(LoaderId::APP, "settings.txt")[0].bytes,
            b"x=1"
        );

        assert_eq!(
            class_names(&open(scratch.write("app.ear", zip(&[("web.war", zip(&entries))])))),
            ["a/App"]
        );
        entries[..4]
            .iter()
            .for_each(|(path, bytes)| _ = scratch.write(&format!("unpacked/{path}"), bytes));
        assert_eq!(mark(&open(scratch.path("unpacked")), "B"), Some((2, false)));
    }
}

#[test]
fn zip64_is_read() {
    let mut entries: Vec<(String, Vec<u8>)> =
        (0..70_000).map(|index| (format!("filler/{index}"), Vec::new())).collect();
    entries.push(("A.class".to_owned(), marked_class("A", 1)));
    let (scratch, archive) = (Scratch::new(), zip(&entries));
    assert!(archive[archive.len() - 100..].windows(4).any(|window| window == b"PK\x06\x06"));
    assert_eq!(mark(&open(scratch.write("big.jar", &archive)), "A"), Some((1, true)));
}

#[test]
fn a_jmod_gives_its_classes_and_services() {
    let classes = quadra_testkit::compile(&[
        ("module-info.java", "module m { provides java.lang.Runnable with a.Task; }"),
        (
            "a/Task.java",
            "package a; public class Task implements Runnable { public void run() {} }",
        ),
    ]);
    let scratch = Scratch::new();
    let mut create = Jdk::installed().tool("jmod");
    Outcome::of_success(
        create
            .args(["create", "--class-path"])
            .arg(classes)
            .arg("m.jmod")
            .current_dir(scratch.path("")),
    )
    .unwrap();
    let services = zip(&[(
        "META-INF/services/java.lang.Runnable",
        "# A comment\r\n b.Other$Job # why\r\n\r\na.Task",
    )]);
    let program = Inputs::new()
        .input(scratch.path("m.jmod"))
        .class_path(scratch.write("b.jar", services))
        .open()
        .unwrap()
        .program();
    assert_eq!(class_names(&program), ["a/Task"]);
    assert_eq!(
        program.source().unwrap().service_providers(LoaderId::APP, "java/lang/Runnable"),
        ["a/Task", "b/Other$Job"]
    );
}

#[test]
fn a_jdk_8_is_read_from_its_jars() {
    let scratch = Scratch::new();
    scratch.write("jre/lib/rt.jar", jar_of("java/lang/A", 1));
    scratch.write("jre/lib/ext/b.jar", jar_of("B", 2));
    let jdk = quadra_frontend::Jdk::at(scratch.path("")).unwrap();
    assert_eq!(jdk.release(), Some(8));
    let program = Inputs::new()
        .input("jrt:/")
        .input(scratch.write("b.jar", jar_of("B", 3)))
        .jdk(jdk)
        .open()
        .unwrap()
        .program();
    assert_eq!(
        [mark(&program, "java/lang/A"), mark(&program, "B")],
        [Some((1, true)), Some((2, true))]
    );
}

#[test]
fn what_is_no_input_gets_a_message_that_says_what_to_do() {
    let scratch = Scratch::new();
    let message = |input| Inputs::new().input(input).open().unwrap_err().to_string();
    assert!(message(scratch.write("src/A.java", "class A {}")).ends_with(
        "A.java: this is source code; compile it first (`javac -g`) and give the class files"
    ));
    assert!(
        message(scratch.path("src"))
            .ends_with("no class files here; compile its sources first (`javac -g`)")
    );
    assert!(
        message(scratch.write("a-sources.jar", zip(&[("A.java", "class A {}")])))
            .ends_with("compile its sources first (`javac -g`)")
    );
    scratch.write("lib/a.jar", jar_of("A", 1));
    assert!(message(scratch.path("lib")).ends_with("give them or `FOLDER/*`"));
    assert!(message(scratch.path("gone.jar")).ends_with("gone.jar: no such file or folder"));
    assert!(
        message(scratch.write("page.jar", "<html>Not found</html>"))
            .contains("page.jar: not a class file or a zip archive")
    );
    assert!(message("jrt:/java.bass".into()).contains("has no such module"));
    assert!(matches!(quadra_frontend::Jdk::at(scratch.path("lib")), Err(Error::NotAJdk(_))));
}
