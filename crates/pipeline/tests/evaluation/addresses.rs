//! Two accesses that touch one address are may-aliases, and a summary lists what its call touches.

use quadra_alias::{Aliasing, Analysis, Exit};
use quadra_interp::{Access, Address, Interest, Observer, Site};
use quadra_ir::{Body, MethodId, Program, QuadId};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{interpreter, programs, sources};

type Quad = (MethodId, QuadId);

struct Touches<'p> {
    program: &'p Program,
    by_address: FxHashMap<Address, Vec<Quad>>,
    pairs: FxHashSet<(Quad, Quad)>,
    /// For each activation, its latest call and the value of each cell that it read before it.
    activations: FxHashMap<u64, Activation>,
    /// The loads that found a new value when nothing but this call had happened since their last run.
    changed_by: FxHashSet<(Quad, QuadId)>,
}

#[derive(Default)]
struct Activation {
    calls: Vec<QuadId>,
    known: FxHashMap<Address, (u64, usize)>,
}

impl Observer for Touches<'_> {
    fn interest(&mut self, body: &Body) -> Interest {
        let is_own = self.program.is_application_method(body.method());
        let class = self.program.method_class(body.method());
        let is_wanted = is_own || self.program.package_name(class) == "java/util";
        Interest { accesses: is_wanted, calls: is_own, activations: is_own, quads: false }
    }

    fn call(&mut self, site: Site<'_>, _: MethodId) {
        self.activations.entry(site.activation).or_default().calls.push(site.quad);
    }

    fn implicit_call(&mut self, site: Site<'_>, target: MethodId) {
        self.call(site, target);
    }

    fn access(&mut self, site: Site<'_>, access: Access) {
        let quad = (site.body.method(), site.quad);
        let others = self.by_address.entry(access.address).or_default();
        if !others.contains(&quad) {
            self.pairs.extend(others.iter().map(|&other| (other, quad)));
            others.push(quad);
        }
        if self.program.is_application_method(quad.0) {
            let Activation { calls, known } = self.activations.entry(site.activation).or_default();
            let earlier = known.insert(access.address, (access.value, calls.len()));
            if earlier.is_some_and(|it| {
                !access.is_store && it.0 != access.value && it.1 + 1 == calls.len()
            }) {
                self.changed_by.extend(calls.last().map(|&call| (quad, call)));
            }
        }
    }

    fn leave(&mut self, activation: u64) {
        self.activations.remove(&activation);
    }
}

#[test]
fn what_a_run_shows_no_analysis_denies() {
    let check = |each: &quadra_testkit::Program| {
        let loaded = sources(each.classes()).load().unwrap();
        let program = &loaded.program;
        let analyses = Analysis::ALL.map(|analysis| Aliasing::new(program, analysis));
        let (by_address, pairs, activations, changed_by) = Default::default();
        let mut touches = Touches { program, by_address, pairs, activations, changed_by };
        let main = loaded.main_class(Some(&each.name)).unwrap();
        interpreter(&loaded, each).with_observer(&mut touches).run_main(main, &each.args).unwrap();

        let show = |(method, quad): Quad| format!("{} {quad}", program.show_method(method));
        let mut views = FxHashMap::default();
        let mut path = |(method, quad): Quad| {
            let view = views
                .entry(method)
                .or_insert_with(|| analyses[0].accesses(program.body(method).unwrap()));
            view.path(quad).unwrap()
        };
        for &(a, b) in &touches.pairs {
            let paths = (path(a), path(b));
            for aliasing in &analyses {
                let name = aliasing.analysis();
                assert!(
                    aliasing.may_alias(&paths.0, &paths.1),
                    "{name}: {} and {}",
                    show(a),
                    show(b)
                );
            }
        }
        // Another thread may write a cell at any time.
        for &(load, call) in touches.changed_by.iter().filter(|_| !each.source.contains("Thread")) {
            for aliasing in &analyses {
                let summary =
                    aliasing.accesses(program.body(load.0).unwrap()).summary(call, Exit::Any);
                assert!(aliasing.may_write(&summary, &path(load)), "{} by {call}", show(load));
            }
        }
        (touches.pairs.len(), touches.changed_by.len())
    };
    let (pairs, changes) =
        programs().par_iter().map(check).reduce(|| (0, 0), |a, b| (a.0 + b.0, a.1 + b.1));
    assert!(pairs > 10_000 && changes > 10, "{pairs} pairs, {changes} changes");
}
