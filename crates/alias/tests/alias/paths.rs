//! Which paths each analysis tells apart.

use quadra_alias::{Aliasing, Analysis};
use quadra_ir::{Program, text};
use quadra_testkit::Group;

use crate::{aliased_under, compile, methods, open, paths_of};

#[test]
fn each_analysis_is_sharper_than_the_one_it_refines() {
    let program = compile(
        "class Main {
            static class Base { int n, m; Base next; }
            static class Left extends Base { Left twin; }
            static class Right extends Base {}
            static class Hider extends Base { int n; }
            static int count, total;
            static Base merge(Right right) { return right; }
            static void sameField(Base a, Base b) { a.n = 1; b.n = 2; }
            static void twoFields(Base a) { a.n = 1; a.m = 2; }
            static void twoKinds(Base a) { a.n = 1; a.next = null; }
            static void siblings(Left a, Right b) { a.n = 1; b.n = 2; }
            static void hidden(Hider a, Base b) { a.n = 1; b.n = 2; }
            static void fieldAndElement(Base a, int[] b) { a.n = 1; b[0] = 2; }
            static void subscripts(int[] a) { a[0] = 1; a[1] = 2; }
            static void statics() { count = 1; total = 2; }
            static void sameStatic() { count = 1; count = 2; }
            static void neverAssigned(Base a, Left b) { a.n = 1; b.n = 2; }
            static void assigned(Base a, Right b) { a.n = 1; b.n = 2; }
            static void contents(Base a, Left b) { a.next = null; b.twin = null; }
        }",
    );
    for (method, expected) in [
        ("sameField", "1234"),
        ("twoFields", "13"),
        ("twoKinds", ""),
        ("siblings", "13"),
        ("hidden", "13"),
        ("fieldAndElement", "13"),
        ("subscripts", "1234"),
        ("statics", "13"),
        ("sameStatic", "1234"),
        ("neverAssigned", "123"),
        ("assigned", "1234"),
        ("contents", "1"),
    ] {
        assert_eq!(aliased_under(&program, method), expected, "{method}");
    }
}

#[test]
fn arrays_are_covariant_and_interfaces_are_open() {
    let program = compile(
        "class Main {
            interface Shape {}
            static class Plain {}
            static final class Closed {}
            Shape shape; Plain plain; Closed closed;
            static void covariant(Object[] a, String[] b) { a[0] = null; b[0] = null; }
            static void unrelated(Integer[] a, String[] b) { a[0] = null; b[0] = null; }
            static void nested(Object[] a, int[][] b) { a[0] = null; b[0] = null; }
            static void rows(int[][] a, long[][] b) { a[0] = null; b[0] = null; }
            static void unverified(Runnable[] a, String[] b) { a[0] = null; b[0] = null; }
            static void joined(boolean c, Integer[] a, Long[] b, String[] s) { (c ? a : b)[0] = null; s[0] = null; }
            static void loaded(String[][] a, Integer[] b) { a[0][0] = null; b[0] = null; }
            void subclassMayImplement() { shape = null; plain = null; }
            void finalClassDoesNot() { shape = null; closed = null; }
        }",
    );
    for (method, expected) in [
        ("covariant", "1234"),
        ("unrelated", ""),
        ("nested", "1234"),
        ("rows", ""),
        ("unverified", "1234"),
        ("joined", ""),
        ("loaded", ""),
        ("subclassMayImplement", "1"),
        ("finalClassDoesNot", ""),
    ] {
        assert_eq!(aliased_under(&program, method), expected, "{method}");
    }
}

#[test]
fn a_missing_class_is_unknown() {
    let mut program = Program::default();
    let source = "
        class Known {
            field n:I
        }
        class Orphan extends Gone {
        }
        class Main {
            static method Main.inherited(LKnown;LOrphan;)V (known, orphan) {
                known->Known.n:I = 1
                orphan->Orphan.n:I = 2
                return
            }
            static method Main.otherName(LKnown;LGone;)V (known, gone) {
                known->Known.n:I = 1
                gone->Gone.m:I = 2
                return
            }
            static method Main.arrays([LKnown;[LGone;)V (known, gone) {
                known[0]:ref = null
                gone[0]:ref = null
                return
            }
        }";
    text::load(&mut program, source).unwrap();
    assert_eq!(aliased_under(&program, "inherited"), "1234");
    assert_eq!(aliased_under(&program, "otherName"), "13");
    assert_eq!(aliased_under(&program, "arrays"), "1234");
}

/// Fields and elements of all sorts of types, two of each, and some below a missing class.
fn contents_of_each_shape() -> Program {
    let library = "class Gone {} interface Lost {}";
    let mut source = String::from(
        "interface Top {} interface Mid extends Top {} interface Apart {}
        interface Torn extends Lost {} interface Rent extends Lost, Top {}
        class Open implements Mid {} class Below extends Open {} class Other {}
        final class Shut extends Below {} final class Alone {}
        class Orphan extends Gone {} class Waif extends Orphan implements Apart {}
        final class Stray extends Gone {} final class Castaway implements Torn {}
        class Main {",
    );
    let types = "Top Mid Apart Torn Rent Open Below Other Shut Alone Orphan Waif Stray Castaway \
        Gone Object Cloneable String Top[] Shut[] Orphan[] Object[] int[] int byte boolean";
    for (number, ty) in types.split_whitespace().enumerate() {
        source += &format!(
            "{ty} f{number}; void m{number}({ty}[] a) {{ a[0] = f{number}; f{number} = a[1]; }}"
        );
    }
    source += "Object either(Mid[] a, Alone[] b) { return (a == null ? b : a)[0]; } }";
    let library = quadra_testkit::compile_class("Gone", library);
    open(quadra_testkit::compile_against(&[("Main.java", &source)], &[library]))
}

#[test]
fn pairs_are_counted_as_by_comparing_every_two() {
    let samples = ["Aliasing", "Json", "RedBlackTree"]
        .map(|name| (name, open(quadra_testkit::program(name).classes())));
    for (name, program) in samples.into_iter().chain([("each shape", contents_of_each_shape())]) {
        for aliasing in Analysis::ALL.map(|analysis| Aliasing::new(&program, analysis)) {
            let paths: Vec<_> = methods(&program)
                .flat_map(|it| paths_of(&aliasing, program.body(it).unwrap()))
                .collect();
            let pairs = (0..paths.len()).flat_map(|a| (0..a).map(move |b| (a, b)));
            let expected = pairs.filter(|&(a, b)| aliasing.may_alias(&paths[a], &paths[b])).count();
            assert_eq!(
                aliasing.count_pairs(&paths),
                expected as u64,
                "{name}, {}",
                aliasing.analysis()
            );
        }
    }
}

#[test]
fn a_refinement_never_adds_a_pair() {
    let mut pairs = [0; 4];
    for each in [Group::Programs, Group::Suite].into_iter().flat_map(Group::programs) {
        let program = open(each.classes());
        let analyses = Analysis::ALL.map(|analysis| Aliasing::new(&program, analysis));
        let mut paths = Vec::new();
        for method in methods(&program) {
            for path in paths_of(&analyses[0], program.body(method).unwrap()) {
                if !paths.contains(&path) {
                    paths.push(path);
                }
            }
        }
        for (a, b) in paths.iter().flat_map(|a| paths.iter().map(move |b| (a, b))) {
            let answers = analyses.each_ref().map(|it| it.may_alias(a, b));
            for (coarse, fine) in [(0, 1), (1, 3), (0, 2), (2, 3)] {
                assert!(
                    answers[coarse] || !answers[fine],
                    "{}: {a:?} and {b:?}: {answers:?}",
                    each.name
                );
            }
            assert_eq!(answers, analyses.each_ref().map(|it| it.may_alias(b, a)));
            pairs.iter_mut().zip(answers).for_each(|(count, it)| *count += usize::from(it));
        }
    }
    assert!(pairs[0] > pairs[1] && pairs[0] > pairs[2] && pairs[2] > pairs[3], "{pairs:?}");
}
