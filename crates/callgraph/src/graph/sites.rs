//! Call sites, their targets and their gaps.

use std::sync::Arc;

use quadra_ir::{CallKind, MethodId, MethodRef, Program, Symbol};
use smallvec::SmallVec;

/// A call, or another quad that may run code.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CallSite {
    /// The bytecode offset. Where one instruction became several quads, their sites share it.
    pub offset: u32,
    /// The source line, if the class records it.
    pub line: Option<u32>,
    /// What the quad is.
    pub kind: SiteKind,
    pub(super) targets: Targets,
}

/// What stands at a [`CallSite`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SiteKind {
    /// A call of this method.
    Call(CallKind, MethodRef),
    /// An `invokedynamic` with a bootstrap method of its own.
    Dynamic,
    /// No call, but it may initialize a class or make an object with a finalizer; or it stands for
    /// the work of a native method.
    Implicit,
}

/// Why a site may run more than the graph shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Gap {
    /// It needs this class, which is not on the class path.
    MissingClass(Symbol),
    /// It needs this class, which cannot be read.
    DamagedClass(Symbol),
    /// It reflects on a class or member that is not a constant.
    Reflection,
    /// A bootstrap method decides what it does.
    Bootstrap,
    /// Its receiver may come from a root's caller or from missing code, or have a missing supertype.
    UnknownReceiver,
    /// It is the user's native method, or one that cannot be lifted.
    NoCode,
}

/// One method's call of another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[expect(missing_docs)]
pub struct Edge {
    pub caller: MethodId,
    /// The bytecode offset of the call.
    pub offset: u32,
    pub callee: MethodId,
}

/// Most sites name one method and imply none. The others share their lists where they can.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Targets {
    One(MethodId),
    Lists(Arc<Lists>),
}

/// Each is sorted by id.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Lists {
    pub(super) named: Vec<MethodId>,
    pub(super) implied: Vec<MethodId>,
    /// Those of `implied` that need no callback from missing code.
    pub(super) modelled: Vec<MethodId>,
    pub(super) gaps: Vec<Gap>,
}

impl Targets {
    fn lists(&self) -> Option<&Lists> {
        if let Self::Lists(lists) = self { Some(lists) } else { None }
    }
}

impl CallSite {
    /// The methods that the call instruction itself may run.
    pub fn callees(&self) -> &[MethodId] {
        match &self.targets {
            Targets::One(method) => std::slice::from_ref(method),
            Targets::Lists(lists) => &lists.named,
        }
    }

    /// What else the site may run: class initializers, finalizers, reflective targets, callbacks.
    pub fn implicit_callees(&self) -> &[MethodId] {
        self.targets.lists().map_or(&[], |it| &it.implied)
    }

    /// Why it may run still more.
    pub fn gaps(&self) -> &[Gap] {
        self.targets.lists().map_or(&[], |it| &it.gaps)
    }

    /// Whether it may run `method`, in either way.
    pub fn may_run(&self, method: MethodId) -> bool {
        self.lists().iter().any(|it| it.binary_search(&method).is_ok())
    }

    /// Whether it may run `method` only as missing code might: by calling back what it is given.
    pub fn only_guesses(&self, method: MethodId) -> bool {
        self.may_run(method)
            && self.sure_lists().iter().all(|it| it.binary_search(&method).is_err())
    }

    /// [`Self::lists`] without the guesses.
    pub(super) fn sure_lists(&self) -> [&[MethodId]; 2] {
        [self.callees(), self.targets.lists().map_or(&[], |it| &it.modelled)]
    }

    pub(super) fn lists(&self) -> [&[MethodId]; 2] {
        [self.callees(), self.implicit_callees()]
    }
}

impl Gap {
    /// A few words for people.
    pub fn show(self, program: &Program) -> String {
        match self {
            Self::MissingClass(name) => format!("missing class {}", program.show_class_name(name)),
            Self::DamagedClass(name) => format!("damaged class {}", program.show_class_name(name)),
            Self::Reflection => "reflection on a computed name".into(),
            Self::Bootstrap => "bootstrap method".into(),
            Self::UnknownReceiver => "receiver of unknown class".into(),
            Self::NoCode => "native or unreadable code".into(),
        }
    }
}

/// The distinct callees at each offset.
fn by_offset(sites: &[CallSite]) -> impl Iterator<Item = (u32, std::borrow::Cow<'_, [MethodId]>)> {
    sites.chunk_by(|a, b| a.offset == b.offset).map(|sites| {
        let lists: SmallVec<_, 2> =
            sites.iter().flat_map(CallSite::lists).filter(|it| !it.is_empty()).collect();
        let callees = match lists[..] {
            [only] => only.into(),
            _ => sorted(lists.concat()).into(),
        };
        (sites[0].offset, callees)
    })
}

/// How many distinct offsets and callees there are.
pub(super) fn count_edges(sites: &[CallSite]) -> usize {
    let count = |sites: &[CallSite]| match sites {
        [only] => {
            let mut lists = only.lists();
            lists.sort_unstable_by_key(|it| it.len());
            lists[1].len()
                + lists[0].iter().filter(|it| lists[1].binary_search(it).is_err()).count()
        }
        _ => by_offset(sites).map(|it| it.1.len()).sum(),
    };
    sites.chunk_by(|a, b| a.offset == b.offset).map(count).sum()
}

/// They ascend.
pub(crate) fn edges_of(caller: MethodId, sites: &[CallSite]) -> impl Iterator<Item = Edge> {
    by_offset(sites).flat_map(move |(offset, callees)| {
        (0..callees.len()).map(move |at| Edge { caller, offset, callee: callees[at] })
    })
}

fn sorted<T: Ord>(mut items: Vec<T>) -> Vec<T> {
    // The stable sort merges runs that are sorted already.
    items.sort();
    items.dedup();
    items
}
