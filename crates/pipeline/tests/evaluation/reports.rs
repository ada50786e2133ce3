//! The figures of the two reports, on programs small enough to count by hand.

use quadra_pipeline::evaluate::{Groundwork, Share, Study, StudyOptions, Workload};
use quadra_pipeline::{GraphRequest, MethodPattern, Project};

use crate::sources;

const SOURCE: &str = "public class Main {
    static class Box { int size, sum; }
    static class Shape { int sides() { return 0; } }
    static class Square extends Shape { int sides() { return 4; } }
    static Shape[] shapes = {new Shape(), new Square()};

    static int reuse(Box box) { int before = box.size; box.sum = 1; return before + box.size; }
    static int unlucky(Box a, Box b) { int before = a.size; b.size = 1; return before + a.size; }
    static int twice(int[] all) {
        int sum = 0;
        for (int i = 0; i < 2 * all.length; i++) sum += all[i % all.length];
        return sum;
    }
    static int calls(int rounds) {
        Shape square = new Square();
        int sum = square.sides();
        for (int i = 0; i < rounds; i++) sum += shapes[i & 1].sides() + shapes[i >> 20].sides();
        return sum;
    }

    public static void main(String[] args) throws Exception {
        int rounds = System.in.read() - '0' + args.length;
        for (int i = 0; i < rounds; i++) { reuse(new Box()); unlucky(new Box(), new Box()); }
        twice(new int[3]);
        calls(rounds);
    }
}";

/// Studies some methods, in a run of five rounds.
fn study<R>(methods: &[&str], report: impl FnOnce(&Study<'_>, Workload<'_>) -> R) -> R {
    let sources = sources(quadra_testkit::compile_class("Main", SOURCE));
    let project = Project::new(sources.load().unwrap(), GraphRequest::default(), &|_| {}).unwrap();
    let methods = methods.iter().map(|it| MethodPattern::new(it)).collect();
    let study = Study::new(&project, &StudyOptions { methods, ..StudyOptions::default() }).unwrap();
    report(&study, Workload::new(&sources, None, &["one more".to_owned()]).with_stdin(&b"4"[..]))
}

#[test]
fn aliases() {
    let report =
        study(&["reuse", "unlucky", "twice"], |study, run| study.aliases(Some(run)).unwrap());
    assert_eq!((report.methods, report.accesses, report.loads), (3, 7, 5));
    let [by_type, by_field, ..] = &report.rows[..] else { panic!("there are four rows") };
    let figures = [by_type, by_field]
        .map(|it| (it.pairs_within_methods, it.pairs_across_methods, it.loads_removed));
    assert_eq!(figures, [(6, 15, 0), (4, 6, 1)]);

    let baseline = report.baseline.as_ref().unwrap();
    assert_eq!((baseline.loads, baseline.redundant), (5 * 4 + 6, 5 * 2 + 3));
    assert_eq!(by_type.run.as_ref(), Some(baseline));
    let run = by_field.run.as_ref().unwrap();
    assert_eq!((run.loads, run.causes.after_store, run.causes.revisited), (5 * 3 + 6, 5, 3));
    assert_eq!(run.hottest[0].place.method, "Main.unlucky(LMain$Box;LMain$Box;)I");
}

#[test]
fn calls() {
    let report = study(&["calls"], |study, run| study.calls(Some(run)).unwrap());
    assert_eq!((report.sites, report.executed), (3, Some(Share { sites: 3, calls: 11 })));
    assert_eq!(report.rows.iter().map(|it| it.resolved).collect::<Vec<_>>(), [0, 1, 1, 1, 1, 1]);
    let run = report.rows[4].run.as_ref().unwrap();
    let shares = [run.direct, run.monomorphic, run.polymorphic, run.missed];
    assert_eq!(shares.map(|it| (it.sites, it.calls)), [(1, 1), (1, 5), (1, 5), (0, 0)]);
    assert_eq!(run.hottest_polymorphic[0].targets, ["Main$Shape.sides()I", "Main$Square.sides()I"]);
}

#[test]
fn groundwork_changes_no_figure() {
    let sources = sources(quadra_testkit::program("Visitors").classes());
    let options = StudyOptions::default();
    let (project, groundwork) =
        Groundwork::with_project(sources.load().unwrap(), GraphRequest::default(), &options, true)
            .unwrap();
    let report = Study::on(groundwork, &project, &options).unwrap().calls(None).unwrap();
    assert!(report.sites > 0);
    assert_eq!(report, Study::new(&project, &options).unwrap().calls(None).unwrap());
}

#[test]
fn a_file_that_the_first_run_leaves_does_not_skew_the_others() {
    const SOURCE: &str = "public class Main {
        static int[] cells = new int[100];
        public static void main(String[] args) throws Exception {
            int sum = 0;
            if (!new java.io.File(args[0]).createNewFile()) {
                for (int cell : cells) sum += cell;
            }
        }
    }";
    let (sources, folder) =
        (sources(quadra_testkit::compile_class("Main", SOURCE)), tempfile::tempdir().unwrap());
    let project = Project::new(sources.load().unwrap(), GraphRequest::default(), &|_| {}).unwrap();
    let args = [folder.path().join("seen").display().to_string()];
    let study = Study::new(&project, &StudyOptions::default()).unwrap();
    let report = study.aliases(Some(Workload::new(&sources, None, &args))).unwrap();
    assert_eq!(report.baseline.unwrap().loads, report.rows[0].run.as_ref().unwrap().loads);
}
