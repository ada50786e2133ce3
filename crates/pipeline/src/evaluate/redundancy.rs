//! Counting the loads of a run, and those that fetch what their activation has already read.

use quadra_interp::{Access, Address, Interest, Observer, Site};
use quadra_ir::{Body, MethodId, Program};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use super::Place;

/// The loads that one run executed in the methods under study.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct LoadRun {
    /// The loads of fields, static fields and array elements.
    pub loads: u64,
    /// Those that fetched the value which their activation had last read from that address.
    pub redundant: u64,
    /// The redundant loads, by what came between them and the earlier read.
    pub causes: Causes,
    /// The quads with the most redundant loads.
    pub hottest: Vec<HotLoad>,
    /// The program's exit code.
    pub exit_code: i32,
}

/// Redundant loads, each under the first heading that fits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Causes {
    /// The load that read the address has since read another, as when a loop passes over an array
    /// twice. No register still holds the value, so no alias analysis could help.
    pub revisited: u64,
    /// The activation has made a call since.
    pub after_call: u64,
    /// The activation has made a store since.
    pub after_store: u64,
    /// Only some paths have the value, or the address was reached under another name.
    pub other: u64,
}

/// One load of the original program.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct HotLoad {
    /// Where it is.
    #[serde(flatten)]
    pub place: Place,
    /// How often it was redundant.
    pub redundant: u64,
    /// How many of those were [revisits](Causes::revisited).
    pub revisited: u64,
}

pub(super) struct LoadCounter<'a> {
    program: &'a Program,
    methods: &'a FxHashSet<MethodId>,
    run: LoadRun,
    activations: FxHashMap<u64, Activation>,
    sites: FxHashMap<(MethodId, u32), HotLoad>,
}

/// Times are counts of the loads so far.
#[derive(Default)]
struct Activation {
    reads: FxHashMap<Address, Read>,
    /// The address that each load read last. A load goes by its offset, which its copies share.
    latest: FxHashMap<u32, Address>,
    last_call: u64,
    last_store: u64,
}

struct Read {
    value: u64,
    offset: u32,
    time: u64,
}

impl<'a> LoadCounter<'a> {
    pub(super) fn new(program: &'a Program, methods: &'a FxHashSet<MethodId>) -> Self {
        let (run, activations, sites) = Default::default();
        Self { program, methods, run, activations, sites }
    }

    pub(super) fn finish(self, exit_code: i32, most_sites: usize) -> LoadRun {
        let mut hottest: Vec<_> = self.sites.into_values().collect();
        hottest.sort_by(|a, b| b.redundant.cmp(&a.redundant).then_with(|| a.place.cmp(&b.place)));
        hottest.truncate(most_sites);
        LoadRun { hottest, exit_code, ..self.run }
    }

    fn load(&mut self, site: Site<'_>, Access { address, value, .. }: Access) {
        let activation = self.activations.entry(site.activation).or_default();
        self.run.loads += 1;
        let offset = site.origin().offset;
        let read = Read { value, offset, time: self.run.loads };
        if let Some(earlier) = activation.reads.insert(address, read).filter(|it| it.value == value)
        {
            let is_revisit = activation.latest[&earlier.offset] != address;
            let causes = &mut self.run.causes;
            *match earlier.time {
                _ if is_revisit => &mut causes.revisited,
                time if activation.last_call >= time => &mut causes.after_call,
                time if activation.last_store >= time => &mut causes.after_store,
                _ => &mut causes.other,
            } += 1;
            self.run.redundant += 1;
            let hot = self.sites.entry((site.method(), offset)).or_insert_with(|| HotLoad {
                place: Place::of(self.program, site.body, site.quad),
                redundant: 0,
                revisited: 0,
            });
            hot.redundant += 1;
            hot.revisited += u64::from(is_revisit);
        }
        activation.latest.insert(offset, address);
    }
}

impl Observer for LoadCounter<'_> {
    fn interest(&mut self, body: &Body) -> Interest {
        let is_studied = self.methods.contains(&body.method());
        Interest { accesses: is_studied, calls: is_studied, activations: is_studied, quads: false }
    }

    fn call(&mut self, site: Site<'_>, _: MethodId) {
        self.activations.entry(site.activation).and_modify(|it| it.last_call = self.run.loads);
    }

    fn access(&mut self, site: Site<'_>, access: Access) {
        if access.is_store {
            self.activations.entry(site.activation).and_modify(|it| it.last_store = self.run.loads);
        } else {
            self.load(site, access);
        }
    }

    fn leave(&mut self, activation: u64) {
        self.activations.remove(&activation);
    }
}
