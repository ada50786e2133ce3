//! Java threads, which take turns on one host thread in an order that depends only on the program.

mod deadlock;
mod fibers;
mod lifecycle;
mod monitors;
mod scheduler;
mod time;

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::io;

use quadra_ir::ClassId;

use self::fibers::Fiber;
pub(crate) use self::fibers::Fibers;
pub(crate) use self::monitors::Monitors;
pub(crate) use self::time::Time;
use self::time::Timer;
use crate::exec::{Frame, Stack};
use crate::vm::Place;
use crate::word::Ref;

/// Numbers threads in the order that they start.
pub(crate) type ThreadId = u32;

pub(crate) const MAIN: ThreadId = 1;

/// The words of a stack: room for more frames than HotSpot's default has, even of inlined bodies.
const STACK_WORDS: std::ops::RangeInclusive<u64> = 4 << 20..=256 << 20;

pub(crate) struct Threads {
    pub current: ThreadId,
    /// The one that started last.
    pub last: ThreadId,
    /// The most that were alive at once.
    pub peak: usize,
    /// The threads that have started and not ended.
    records: BTreeMap<ThreadId, Record>,
    ready: VecDeque<ThreadId>,
    /// The threads that wait with a timeout, by its virtual time.
    timers: BTreeSet<(i64, ThreadId)>,
    /// How many live threads, other than the main one, are no daemons.
    foreground: usize,
}

#[derive(Default)]
struct Record {
    /// Its `Thread`.
    object: Ref,
    is_daemon: bool,
    /// Whether it is one of the library's, whose timeouts cannot end a deadlock.
    is_housekeeper: bool,
    has_permit: bool,
    wait: Option<Wait>,
    timer: Option<Timer>,
    /// Its state, unless it is the current thread.
    suspended: Option<Box<Running>>,
}

/// What a thread waits for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Wait {
    Lock(Ref),
    Notify(Ref),
    Park,
    Sleep,
    /// Standard input, which it looks at again when its timeout has passed.
    Input,
    /// Another thread's initialization of the class.
    Class(ClassId),
    /// A collection that leaves references to enqueue.
    References,
    /// The end of all other threads that are no daemons.
    Others,
}

/// What a thread needs to run.
pub(crate) struct Running {
    pub stack: Stack,
    /// The innermost frame of each run of frames that the host started.
    pub places: Vec<Place>,
    /// The objects that host code holds.
    pub locals: Vec<Ref>,
    /// Whether the limits of the stack and the heap are lifted.
    pub is_in_reserve: bool,
    /// While it is suspended, what its latest exception edge carried.
    pub caught: Ref,
    /// What `Thread.scopedValueCache` keeps.
    pub scoped_values: Ref,
    /// The nanoseconds of its earlier turns.
    cpu_time: i64,
    /// While it is suspended, whether it was doing uncounted work.
    is_uncounted: bool,
    fiber: Fiber,
}

impl Running {
    /// `stack_size` is what `Thread`'s constructor was given: bytes of HotSpot's frames.
    pub(crate) fn new(stack_size: u64) -> io::Result<Self> {
        Ok(Self {
            stack: Stack::new(stack_size.clamp(*STACK_WORDS.start(), *STACK_WORDS.end()) as u32)?,
            places: Vec::new(),
            locals: Vec::new(),
            is_in_reserve: false,
            caught: Ref::NULL,
            scoped_values: Ref::NULL,
            cpu_time: 0,
            is_uncounted: false,
            fiber: Fiber::default(),
        })
    }

    pub(crate) fn stack_limit(&self) -> Frame {
        self.stack.limit(self.is_in_reserve)
    }

    /// Whether host code may call Java once more.
    pub(crate) fn has_host_stack(&self) -> bool {
        self.fiber.has_room(self.is_in_reserve)
    }

    /// Where each frame is, the innermost first.
    pub(crate) fn frames(&self) -> impl Iterator<Item = Place> {
        self.places.iter().rev().flat_map(|&top| std::iter::successors(Some(top), |it| it.caller()))
    }
}

impl Threads {
    pub(crate) fn new() -> Self {
        Self {
            current: MAIN,
            last: MAIN,
            peak: 1,
            records: BTreeMap::from([(MAIN, Record::default())]),
            ready: VecDeque::new(),
            timers: BTreeSet::new(),
            foreground: 0,
        }
    }

    /// The `Thread` of each live thread.
    pub(crate) fn objects(&self) -> impl Iterator<Item = Ref> {
        self.records.values().map(|record| record.object)
    }

    /// Whether a thread other than the current one can run, or will after a timeout.
    pub(crate) fn has_other_work(&self) -> bool {
        !self.ready.is_empty() || self.has_timer_that_matters()
    }

    /// A housekeeper that sleeps is running the program's code, such as a cleaner's action.
    fn has_timer_that_matters(&self) -> bool {
        let mut waiting = self.timers.iter().map(|(_, thread)| &self.records[thread]);
        waiting.any(|it| !it.is_housekeeper || it.wait == Some(Wait::Sleep))
    }

    /// How many live threads are daemons.
    pub(crate) fn daemons(&self) -> usize {
        self.records.values().filter(|record| record.is_daemon).count()
    }

    /// Whether a thread other than the main one keeps the program alive.
    pub(crate) fn has_foreground(&self) -> bool {
        self.foreground > 0
    }

    pub(crate) fn current_object(&self) -> Ref {
        self.records[&self.current].object
    }

    /// All threads but the current one.
    pub(crate) fn suspended(&self) -> impl Iterator<Item = &Running> {
        self.records.values().filter_map(|record| record.suspended.as_deref())
    }

    fn record(&mut self, thread: ThreadId) -> &mut Record {
        self.records.get_mut(&thread).expect("the thread is alive")
    }
}
