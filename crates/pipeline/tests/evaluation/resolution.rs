//! The five call resolution analyses, against each other and against runs.

use quadra_alias::{Exposure, TypeTable, World};
use quadra_callgraph::resolution::{CallAnalysis, CallResolution, Verdict, VirtualSite};
use quadra_interp::{Interest, Observer, Site};
use quadra_ir::{Body, MethodId, Program};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{interpreter, mains, methods, programs, sources};

/// The verdicts of the five analyses on each site.
fn verdicts(program: &Program, allows_new_classes: bool) -> FxHashMap<VirtualSite, [Verdict; 5]> {
    let (table, entries) = (TypeTable::new(program, World::Program), mains(program));
    let resolution =
        CallResolution::new(program, &table, &entries).allowing_new_classes(allows_new_classes);
    let all = CallAnalysis::ALL.map(|analysis| resolution.resolve(analysis, &methods(program)));
    (0..all[0].len()).map(|site| (all[0][site].0, all.each_ref().map(|it| it[site].1))).collect()
}

#[test]
fn each_analysis_resolves_a_site_that_those_before_it_cannot() {
    let source = "class Main {
        static class A { int id() { return 0; } int lone() { return 0; } }
        static class B extends A { int id() { return 1; } }
        static class T { int id() { return 0; } }
        static class U extends T { int id() { return 1; } }
        static T field = new T();
        static T[] array = {new T()};
        static A either;

        static int notOverridden(A a) { return a.lone(); }
        static int allocated() { A a = new B(); return a.id(); }
        static int assigned(B b) { A a = b; return a.id(); }
        static int cast(Object any) { A a = (B) any; return a.id(); }
        static int tested(A a) { return a instanceof B ? a.id() : 0; }
        static int failedTest(boolean c) { A a = c ? new A() : new B(); return a instanceof B ? 0 : a.id(); }
        static int reassigned(A a) { boolean is = a instanceof B; a = either; return is ? a.id() : 0; }
        static int loaded() { return field.id(); }
        static int element() { return array[0].id(); }
        static int passed(A a) { return a.id(); }
        static A make() { return new B(); }
        static int returned() { return make().id(); }
        static int loadedAndPassed(T t) { return t.id(); }
        static int polymorphic(A a) { return a.id(); }
        static int unreached(A a) { return a.id(); }
        static int calledBack(A a) { return a.id(); }

        public static void main(String[] args) {
            either = args.length > 0 ? new A() : new B();
            new U();
            notOverridden(either); allocated(); assigned(new B()); cast(either); tested(either);
            failedTest(true); reassigned(either); loaded(); element(); passed(new B()); returned();
            loadedAndPassed(field); polymorphic(new A()); polymorphic(new B());
            java.util.List.of(either).forEach(Main::calledBack);
        }
    }";
    let loaded = sources(quadra_testkit::compile_class("Main", source)).load().unwrap();
    let verdicts = verdicts(&loaded.program, false);
    for (method, expected) in [
        ("notOverridden", "12345"),
        ("allocated", "2345"),
        ("assigned", "2345"),
        ("cast", "2345"),
        ("tested", "2345"),
        ("failedTest", "2345"),
        ("reassigned", ""),
        ("loaded", "35"),
        ("element", "35"),
        ("passed", "45"),
        ("returned", "45"),
        ("loadedAndPassed", "5"),
        ("polymorphic", ""),
        ("unreached", "45"),
        ("calledBack", ""),
    ] {
        let site =
            verdicts.iter().find(|it| loaded.program.method_name(it.0.method) == method).unwrap();
        let resolved = site.1.iter().zip('1'..).filter(|it| it.0.is_resolved());
        assert_eq!(resolved.map(|it| it.1).collect::<String>(), expected, "{method}");
    }
}

struct Dispatches<'p>(&'p Program, FxHashSet<(VirtualSite, MethodId)>);

impl Observer for Dispatches<'_> {
    fn interest(&mut self, body: &Body) -> Interest {
        Interest { calls: self.0.is_application_method(body.method()), ..Interest::default() }
    }

    fn call(&mut self, site: Site<'_>, target: MethodId) {
        self.1.insert((VirtualSite { method: site.body.method(), quad: site.quad }, target));
    }
}

#[test]
fn a_refinement_loses_no_site_and_no_resolved_site_dispatches_elsewhere() {
    let check = |each: &quadra_testkit::Program| {
        let loaded = sources(each.classes()).load().unwrap();
        let program = &loaded.program;
        let may_define_classes = Exposure::of(program).may_define_classes();
        let (guarded, verdicts) = (verdicts(program, false), verdicts(program, may_define_classes));
        let show =
            |site: &VirtualSite| format!("{} {}", program.show_method(site.method), site.quad);
        for (site, verdicts) in verdicts.iter().chain(&guarded) {
            for (coarse, fine) in
                [(0, 1), (1, 2), (2, 4), (1, 3), (3, 4)].map(|(a, b)| (verdicts[a], verdicts[b]))
            {
                let is_kept = !coarse.is_resolved() || fine == coarse || fine == Verdict::NoTarget;
                assert!(is_kept, "{}: {verdicts:?}", show(site));
            }
        }
        let mut dispatches = Dispatches(program, FxHashSet::default());
        let main = loaded.main_class(Some(&each.name)).unwrap();
        interpreter(&loaded, each)
            .with_observer(&mut dispatches)
            .run_main(main, &each.args)
            .unwrap();
        let mut confirmed = 0;
        for (site, target) in &dispatches.1 {
            // A verdict that needs a guard must hold for the classes that it knew.
            let is_known = program.is_static_class(program.method_class(*target));
            let all = verdicts.get(site).into_iter().chain(guarded.get(site).filter(|_| is_known));
            for &verdict in all.flatten().filter(|it| it.is_resolved()) {
                assert_eq!(
                    verdict,
                    Verdict::Only(*target),
                    "{} ran {}",
                    show(site),
                    program.show_method(*target)
                );
                confirmed += 1;
            }
        }
        confirmed
    };
    assert!(programs().par_iter().map(check).sum::<usize>() > 5000);
}
