//! What a graph could not follow, as JSON and as text.

use std::cell::RefCell;
use std::io::{self, Write};

use quadra_callgraph::{CallSite, Gap};
use quadra_ir::{LoaderId, MethodId, Program};
use quadra_pipeline::Project;
use rustc_hash::FxHashMap;
use serde::Serialize;
use serde_json::{Map, Value, json};

use super::records::Place;

/// A text report names at most this many unresolved sites and missing classes.
const SHOWN: usize = 20;

/// A call on the contents of a collection can have hundreds of reasons.
const REASONS: usize = 3;

pub(super) struct Gaps<'a> {
    program: &'a Program,
    /// The application's first, and causes ahead of what follows from them.
    sites: Vec<(MethodId, &'a CallSite)>,
    missing_classes: Vec<String>,
    reasons: RefCell<FxHashMap<&'a [Gap], String>>,
}

#[derive(Serialize)]
struct UnresolvedSite {
    #[serde(flatten)]
    place: Place,
    reason: String,
    in_jdk: bool,
}

impl<'a> Gaps<'a> {
    pub(super) fn new(project: &'a Project) -> Self {
        let program = project.program();
        let mut sites = project.graph.unresolved_sites(program);
        sites.sort_by_cached_key(|&(method, site)| {
            let is_consequence =
                site.gaps().len() > REASONS || site.gaps() == [Gap::UnknownReceiver];
            (!program.is_application_method(method), is_consequence)
        });
        Self {
            program,
            sites,
            missing_classes: project.missing_classes(),
            reasons: RefCell::default(),
        }
    }

    pub(super) fn outside_jdk(&self) -> usize {
        self.sites.iter().filter(|it| !self.is_in_jdk(it.0)).count()
    }

    pub(super) fn json(&self) -> Map<String, Value> {
        let sites = self.sites.iter().map(|it| json!(self.describe(it))).collect();
        let missing = json!(self.missing_classes);
        Map::from_iter([("unresolved".into(), sites), ("missing_classes".into(), missing)])
    }

    pub(super) fn write(&self, out: &mut impl Write) -> io::Result<()> {
        let own = self.outside_jdk();
        writeln!(out, "Unresolved sites: {own}, and {} in the JDK", self.sites.len() - own)?;
        let sites =
            self.sites.iter().filter(|it| !self.is_in_jdk(it.0)).map(|it| self.describe(it));
        write_some(out, sites.map(|it| format!("{}: {}", it.place, it.reason)), own)?;
        if !self.missing_classes.is_empty() {
            writeln!(out, "Missing classes: {}", self.missing_classes.len())?;
        }
        write_some(out, self.missing_classes.iter().cloned(), self.missing_classes.len())
    }

    fn is_in_jdk(&self, method: MethodId) -> bool {
        self.program.class_loader(self.program.method_class(method)) == LoaderId::BOOT
            && !self.program.is_application_method(method)
    }

    fn describe(&self, &(method, site): &(MethodId, &'a CallSite)) -> UnresolvedSite {
        let explain = || {
            let mut reasons: Vec<_> = site.gaps().iter().map(|it| it.show(self.program)).collect();
            reasons.sort_unstable();
            let more = reasons.split_off(REASONS.min(reasons.len())).len();
            reasons.extend((more > 0).then(|| format!("and {more} more")));
            reasons.join(", ")
        };
        UnresolvedSite {
            place: Place::of_site(self.program, method, site),
            reason: self.reasons.borrow_mut().entry(site.gaps()).or_insert_with(explain).clone(),
            in_jdk: self.is_in_jdk(method),
        }
    }
}

fn write_some(
    out: &mut impl Write,
    lines: impl Iterator<Item = String>,
    count: usize,
) -> io::Result<()> {
    lines.take(SHOWN).try_for_each(|it| writeln!(out, "  {it}"))?;
    match count.saturating_sub(SHOWN) {
        0 => Ok(()),
        more => writeln!(out, "  and {more} more, which --format json lists"),
    }
}
