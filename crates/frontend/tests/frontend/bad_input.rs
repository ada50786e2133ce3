//! Damage is named, limits are kept, and the rest is still processed.

use quadra_frontend::{Inputs, Jdk, limits};
use quadra_ir::{LinkError, LoaderId};

use crate::assembler::{ClassWriter, Code, words};
use crate::exercise::exercise;
use crate::support::{OBJECT, Scratch, lift_all, marked_class, open, zip};

fn with_code(code: &Code) -> Vec<u8> {
    let mut class = ClassWriter::new("a/Bad", OBJECT);
    class.method("run", "(I)V", 4, code);
    class.bytes()
}

#[track_caller]
fn assert_refused(class: &[u8], reason: &str) {
    let error = exercise(class).unwrap_err().to_string();
    assert!(error.contains(reason), "{error}");
}

#[test]
fn wrong_bytecode_is_refused() {
    let cases: [(&[u8], &str); 14] = [
        (
            &[87, 177],
            "at bytecode offset 0: the instruction takes more than the operand stack holds",
        ),
        (
            &[1, 116, 177],
            "at bytecode offset 1: the operand stack holds reference where int is needed",
        ),
        (&[9, 87, 177], "half of a long or double"),
        (&[27, 177], "local slot 1 is read as int"),
        (&[26, 153, 0, 5, 1, 75, 26, 177], "at bytecode offset 6: local slot 0 is read as int"),
        (&[9, 64, 3, 61, 31, 177], "local slot 1 is read as long"),
        (&[21, 9, 177], "beyond the 4 that the method declares"),
        (&[26, 153, 0, 4, 3, 177], "different depths or kinds"),
        (&[3, 26, 153, 0, 5, 87, 1, 177], "different depths or kinds"),
        (&[167, 0, 1, 177], "does not lead to an instruction"),
        (&[0], "runs off the end"),
        (&[3, 172], "does not match the method's type"),
        (&[168, 0, 4, 177, 76, 168, 255, 255, 169, 1], "calls itself"),
        (&[26, 171, 0, 0, 0, 0, 0, 0, 127, 255, 255, 255], "truncated"),
    ];
    for (bytes, reason) in cases {
        assert_refused(&with_code(&Code::of(bytes)), reason);
    }
}

#[test]
fn an_allocation_must_fit_its_class() {
    let cases: [(&str, u8, &[u8], &str); 3] = [
        ("[I", 187, &[], "`new` names an array class"),
        ("A", 197, &[1], "1 dimensions of a class that has 0"),
        (&format!("{}I", "[".repeat(255)), 189, &[], "more dimensions than a JVM allows"),
    ];
    for (name, opcode, rest, reason) in cases {
        let mut class = ClassWriter::new("A", OBJECT);
        let index = class.class(name).to_be_bytes();
        class.method(
            "run",
            "()V",
            0,
            &Code::of(&[&[4, opcode][..], &index, rest, &[177]].concat()),
        );
        assert_refused(&class.bytes(), reason);
    }
}

#[test]
fn errors_name_file_class_and_method_and_the_rest_goes_on() {
    let scratch = Scratch::new();
    let entries = [
        ("a/A.class", marked_class("a/A", 1)),
        ("a/Bad.class", with_code(&Code::of(&[87, 177]))),
        ("a/Cut.class", marked_class("a/Cut", 2)[..60].to_vec()),
        ("a/Moved.class", marked_class("b/Moved", 3)),
    ];
    let (jar, cut) =
        (scratch.write("app.jar", zip(&entries)), scratch.write("cut.jar", &zip(&entries)[..200]));
    let class_path = Inputs::new().input(&cut).input(&jar).open().unwrap();
    assert!(
        matches!(class_path.damaged(), [only] if only.to_string().starts_with(cut.to_str().unwrap()))
    );
    let failure = |rest: &str| Err(format!("{}!/{rest}", jar.display()));
    let expected = [
        Ok(()),
        failure(
            "a/Bad.class: a.Bad.run(I)V: at bytecode offset 0: the instruction takes more than the operand stack holds",
        ),
        failure("a/Cut.class: a.Cut: the class file is truncated, or a length in it is wrong"),
        failure("a/Moved.class: a.Moved: the file is misplaced: it holds b.Moved"),
    ];
    assert_eq!(lift_all(&class_path.program(), |_| ()), expected);
}

#[test]
fn no_damage_to_an_archive_gives_other_code() {
    let (scratch, archive) = (Scratch::new(), zip(&[("A.class", marked_class("A", 7))]));
    let mut refused = 0;
    for index in 0..archive.len() {
        let mut flipped = archive.clone();
        flipped[index] ^= 0x41;
        for damaged in [&flipped[..], &archive[..index]] {
            let opened = Inputs::new().input(scratch.write("a.jar", damaged)).open();
            let found =
                opened.ok().and_then(|class_path| crate::support::mark(&class_path.program(), "A"));
            assert!(found.is_none_or(|found| found == (7, true)));
            refused += usize::from(found.is_none());
        }
    }
    assert!(refused > archive.len());
}

#[test]
fn every_prefix_of_a_class_is_refused() {
    let class = std::fs::read(crate::support::samples().join("Samples$Point.class")).unwrap();
    assert!((0..class.len()).all(|length| exercise(&class[..length]).is_err()));
}

#[test]
fn a_truncated_jdk_is_named() {
    let (scratch, mut start) = (Scratch::new(), Vec::new());
    let image = std::fs::File::open(Jdk::find().unwrap().home().join("lib/modules")).unwrap();
    std::io::Read::read_to_end(&mut std::io::Read::take(image, 4 << 20), &mut start).unwrap();
    for length in [0, 20, 1000, start.len()] {
        scratch.write("lib/modules", &start[..length]);
        let error = Inputs::new().jdk(Jdk::at(scratch.path("")).unwrap()).open().unwrap_err();
        assert!(
            error
                .to_string()
                .ends_with("modules: this image of a JDK's modules is truncated or damaged"),
            "{error}"
        );
    }
}

#[test]
fn a_cyclic_hierarchy_is_an_error_and_no_hang() {
    let scratch = Scratch::new();
    let program = open(scratch.write(
        "a.jar",
        zip(&[
            ("A.class", ClassWriter::new("A", "B").bytes()),
            ("B.class", ClassWriter::new("B", "A").bytes()),
        ]),
    ));
    let class = program.find_class(LoaderId::APP, "A").unwrap();
    assert!(matches!(program.ancestry_error(class), Some(LinkError::Circular(_))));
    assert_eq!(program.subtypes(class).len(), 2);
}

#[test]
fn archives_past_the_limits_are_refused() {
    let scratch = Scratch::new();
    let first_error = |entry: (&str, Vec<u8>)| {
        lift_all(&open(scratch.write("a.jar", zip(&[entry]))), |_| ()).remove(0).unwrap_err()
    };
    assert!(
        first_error(("A.class", vec![0; limits::CLASS_BYTES as usize + 1]))
            .contains("past the limit of 32 MiB")
    );
    assert!(first_error(("A.class", vec![0; 4 << 20])).contains("inflates past the limit"));

    let nested = |depth| {
        (0..depth).fold(zip(&[("A.class", marked_class("A", 1))]), |inner, _| {
            zip(&[("inner.jar", inner)])
        })
    };
    let opened = |depth| Inputs::new().input(scratch.write("nested.zip", nested(depth))).open();
    assert!(opened(limits::ARCHIVE_DEPTH).unwrap().damaged().is_empty());
    assert!(
        opened(limits::ARCHIVE_DEPTH + 1).unwrap_err().to_string().contains("nest past the limit")
    );
}

#[test]
fn methods_past_the_limits_are_refused() {
    // Each subroutine calls the next twice, so inlining doubles 30 times.
    let mut doubling = Code::of(&[168, 0, 4, 177]);
    (0..30).for_each(|_| doubling.bytes.extend([76, 168, 0, 8, 168, 0, 5, 169, 1]));
    doubling.bytes.extend([76, 169, 1]);
    assert_refused(&with_code(&doubling), "past the limit");

    let mut deep_stack = Code::of(&[3; 20_000]);
    (0..10_000).for_each(|_| deep_stack.bytes.extend([26, 153, 0, 3]));
    deep_stack.bytes.push(177);
    assert_refused(&with_code(&deep_stack), "past the limit");
}

#[test]
fn dynamic_constants_may_nest_but_not_in_a_cycle() {
    let class_with_argument = |argument: fn([u16; 2]) -> u16| {
        let mut class = ClassWriter::new("A", OBJECT);
        class.version = 55;
        let owner = class.class("A");
        let bootstrap = class.member(10, owner, "make", "([Ljava/lang/Object;)I");
        let handle = class.constant(15, &[&[6], &words(&[bootstrap])[..]].concat());
        let constants = [0, 1].map(|bootstrap| class.member(17, bootstrap, "_", "I"));
        class
            .attribute("BootstrapMethods", &words(&[2, handle, 1, argument(constants), handle, 0]));
        class.method("run", "()I", 0, &Code::of(&[18, constants[0] as u8, 172]));
        class.bytes()
    };
    assert_eq!(exercise(&class_with_argument(|[_, inner]| inner)), Ok(1));
    assert_refused(&class_with_argument(|[outer, _]| outer), "dynamic constants form a cycle");
}

#[test]
fn a_cycle_in_the_pool_is_refused() {
    let mut class = ClassWriter::new("A", OBJECT);
    let name = class.text("A");
    assert_eq!(
        [class.constant(12, &words(&[name, 6])), class.constant(12, &words(&[name, 5]))],
        [5, 6]
    );
    class.attribute("EnclosingMethod", &words(&[2, 5]));
    assert_refused(
        &class.bytes(),
        "constant 6 is used as something other than the NameAndType that it is",
    );
}
