//! The counts, which come from counting jumps, against counting one quad at a time.

use quadra_interp::{Clock, Counts, Interest, Observer, Site};
use quadra_ir::{Body, Op, Program};
use quadra_testkit::{Group, program};

use crate::support::Application;

struct PlainCount<'p> {
    program: &'p Program,
    counts: Counts,
}

impl Observer for PlainCount<'_> {
    fn interest(&mut self, _: &Body) -> Interest {
        Interest { quads: true, ..Interest::default() }
    }

    fn quad(&mut self, site: Site<'_>) {
        let is_null_check = u64::from(matches!(site.body[site.quad].op, Op::NullCheck { .. }));
        let is_application = u64::from(self.program.is_application_method(site.method()));
        self.counts += Counts {
            quads: 1,
            null_checks: is_null_check,
            application_quads: is_application,
            application_null_checks: is_application * is_null_check,
        };
    }
}

/// Among the programs, `MidBlockExceptions` throws from the middle of blocks, and `ExitCode` ends
/// with frames on the stack. The others stop in threads, in initializers and at a stack's end.
#[test]
fn counts_equal_a_count_quad_by_quad() {
    let more = ["Monitors", "Interrupts", "InitializerErrors", "ShutdownHooks", "CheckMessages"]
        .map(program);
    for program in Group::Programs.programs().into_iter().chain(more) {
        let counts = |is_plain: bool| {
            let application = Application::at(&program.classes());
            let mut plain = PlainCount { program: &application.program, counts: Counts::default() };
            let mut interpreter = application.interpreter();
            if is_plain {
                interpreter = interpreter.with_observer(&mut plain);
            }
            let counted = interpreter
                .run_main(application.class(&program.name), &program.args)
                .unwrap()
                .counts;
            drop(interpreter);
            if is_plain { plain.counts } else { counted }
        };
        let fast = counts(false);
        assert!(fast.application_quads > 0 && fast.quads > fast.application_quads);
        assert_eq!(fast, counts(true), "{}", program.name);
    }
}

#[test]
fn the_start_up_is_not_counted() {
    let counts =
        |statements| Application::with_main(statements).run_main().result.unwrap().counts.quads;
    assert_eq!(counts(""), 1);
    // The constant, its check, the call, `getModule`'s three quads and the return.
    assert_eq!(counts("Main.class.getModule();"), 7);
}

#[test]
fn hashes_seeds_and_the_schedule_are_the_same_on_every_run() {
    let run = || {
        let mut application = Application::with_main(
            r#"Map<Object, Integer> map = new ConcurrentHashMap<>();
            StringBuffer order = new StringBuffer();
            List<Thread> threads = new ArrayList<>();
            for (String name : Set.of("a", "b", "c", "d")) threads.add(new Thread(() -> {
                for (int i = 0; i < 4000; i++) {
                    map.put(new Object(), ThreadLocalRandom.current().nextInt());
                    if (i % 500 == 0) order.append(name);
                }
            }));
            for (Thread thread : threads) thread.start();
            for (Thread thread : threads) thread.join();
            System.out.print(order + " " + map.hashCode() + " " + new Random().nextLong());"#,
        );
        application.options.clock = Clock::Real;
        let run = application.run_main();
        (run.stdout, run.result.unwrap())
    };
    let first = run();
    let turns = first.0.as_bytes()[..32].chunk_by(u8::eq).count();
    assert!(turns > 4, "the threads were not interleaved: {}", first.0);
    assert_eq!(first, run());
}

#[test]
fn the_virtual_clock_sleeps_without_waiting() {
    let application = Application::with_main(
        "long start = System.nanoTime();
        Thread.sleep(86_400_000);
        System.out.print((System.nanoTime() - start) / 1_000_000_000 + java.time.Instant.now().toString().substring(0, 10));",
    );
    assert_eq!(application.run_main().shown().stdout, "864002024-01-02");
}

#[test]
fn each_view_of_the_profile_sums_to_the_total() {
    let mut application = Application::with_members(
        "static int leaf(int[] a) { return a[1]; }
        static void branch() { leaf(new int[2]); try { leaf(new int[1]); } catch (RuntimeException e) {} }
        public static void main(String[] args) { branch(); leaf(new int[2]); }",
    );
    let plain = application.run_main().result.unwrap().counts;
    application.options.profile_stacks = true;
    let mut interpreter = application.interpreter();
    assert_eq!(interpreter.run_main(application.class("Main"), &[]).unwrap().counts, plain);
    let profile = interpreter.profile();
    let sums: [u64; 4] = [
        profile.kinds.iter().map(|it| it.1).sum(),
        profile.methods.iter().map(|it| it.1.quads).sum(),
        profile.lines.iter().map(|it| it.1).sum(),
        profile.stacks.iter().map(|it| it.1).sum(),
    ];
    assert_eq!(sums, [plain.quads; 4]);
    // A null check, a bounds check, a load and a return; the failing call stops at the second.
    for row in [("Main.main;Main.branch;Main.leaf", 6), ("Main.main;Main.leaf", 4)] {
        assert!(
            profile.stacks.contains(&(row.0.to_owned(), row.1)),
            "{row:?} in {:?}",
            profile.stacks
        );
    }
    assert!(profile.lines.contains(&("Main.java:1".to_owned(), 10)), "{:?}", profile.lines);
}
