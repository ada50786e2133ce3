//! The virtual machine around the [handlers](crate::exec): the slow path, and all that it and the
//! native methods need.

mod boot;
mod classes;
mod execution;
mod launcher;
mod objects;
mod stack;

use std::cell::RefCell;
use std::sync::Arc;

use quadra_ir::{Body, LoadError, MethodId, Program, SecondaryMap};

use self::boot::Boot;
use self::classes::layout::Classes;
pub(crate) use self::classes::layout::HIDDEN_FIELD;
pub(crate) use self::classes::loaders::Definition;
use self::classes::loaders::Loaders;
pub(crate) use self::classes::mirrors::{Mirrored, PRIMITIVE_FLAGS};
use self::execution::calls::Codes;
pub(crate) use self::execution::calls::Words;
pub(crate) use self::execution::driver::Place;
use self::execution::dynamic::Linkages;
use self::execution::observation::Observation;
use self::objects::strings::Strings;
pub(crate) use self::objects::values::widen;
pub(crate) use self::stack::frames::JavaFrame;
use self::stack::frames::Visibility;
use crate::code::Code;
use crate::error::{Cause, Error, SHOWN_FRAMES};
use crate::exec::{Cache, Frame, Pc};
use crate::heap::{Heap, OffHeap};
use crate::natives::Host;
use crate::profile::Contexts;
use crate::threads::{Monitors, Running, Threads, Time};
use crate::word::Ref;
use crate::{Ending, FirstCall, Options};

/// Gives the body to run for a method.
pub(crate) type Bodies<'p> = Box<dyn FnMut(FirstCall<'_>) -> Result<Arc<Body>, LoadError> + 'p>;

pub(crate) type Res<T> = Result<T, Unwind>;

/// Why host code must give up what it is doing.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Unwind {
    /// A Java exception.
    Throw(Ref),
    /// The run is over, for the reason in [`Vm::halt`].
    Halt,
}

/// Where the handlers start from, and where they stopped.
pub(crate) struct Registers {
    pub pc: Pc,
    pub frame: Frame,
    pub fuel: i64,
    pub latest: u64,
    pub stack_limit: Frame,
}

pub(crate) struct Vm<'p> {
    pub cpu: Registers,
    /// What the latest exception edge carried.
    pub caught: Ref,
    /// For a class's shape and an object's, whether the object is an instance.
    pub subtypes: Cache,
    /// For an array's shape and an object's, an entry if the array can hold the object.
    pub stores: Cache,
    pub codes: Codes,
    pub heap: Heap,
    pub off_heap: OffHeap,
    pub thread: Running,
    pub threads: Threads,
    pub monitors: Monitors,
    pub time: Time,
    pub program: &'p Program,
    pub options: Options,
    pub bodies: Option<Bodies<'p>>,
    pub host: Host<'p>,
    pub contexts: Contexts,
    pub observation: Observation<'p>,
    pub loaders: Loaders,
    pub boot: Boot,
    /// Every code that was lowered, in that order.
    #[expect(clippy::vec_box, reason = "instructions and frames point to them")]
    pub all_codes: Vec<Box<Code>>,
    /// Set once the run is over.
    pub halt: Option<Result<Ending, Error>>,
    classes: Classes,
    strings: Strings,
    linkages: Linkages,
    visibilities: RefCell<SecondaryMap<MethodId, Option<Visibility>>>,
    /// Objects that live as long as the interpreter.
    pinned: Vec<Ref>,
}

impl<'p> Vm<'p> {
    pub(crate) fn new(program: &'p Program, options: Options) -> Result<Self, Cause> {
        if options.max_heap > Options::LARGEST_HEAP {
            let limit = Options::LARGEST_HEAP >> 30;
            return Err(Cause::Usage(format!("the heap can have at most {limit} GiB")));
        }
        let refused = |error: std::io::Error| Cause::Memory(error.to_string());
        let thread = Running::new(0).map_err(refused)?;
        let stack_limit = thread.stack_limit();
        Ok(Self {
            cpu: Registers { pc: Pc::HOST, frame: Frame::NONE, fuel: 0, latest: 0, stack_limit },
            caught: Ref::NULL,
            subtypes: Cache::default(),
            stores: Cache::default(),
            codes: Codes::default(),
            heap: Heap::new(options.max_heap).map_err(refused)?,
            off_heap: OffHeap::default(),
            thread,
            threads: Threads::new(),
            monitors: Monitors::default(),
            time: Time::new(),
            program,
            options,
            bodies: None,
            host: Host::new(),
            contexts: Contexts::default(),
            observation: Observation::default(),
            loaders: Loaders::default(),
            boot: Boot::default(),
            all_codes: Vec::new(),
            halt: None,
            classes: Classes::default(),
            strings: Strings::default(),
            linkages: Linkages::default(),
            visibilities: RefCell::default(),
            pinned: Vec::new(),
        })
    }

    pub(crate) fn has_library(&self) -> bool {
        self.options.java_home.is_some()
    }

    /// Ends the run with an error that shows the current thread's stack.
    #[cold]
    pub(crate) fn stop(&mut self, cause: Cause) -> Unwind {
        let frames = self.visible_frames(self.java_frames(&self.thread)).take(SHOWN_FRAMES);
        let stack = frames.map(|frame| self.show_frame(frame)).collect();
        self.end(Err(Error { stack, ..cause.into() }))
    }

    /// Ends the run. Frames stay as they are, so that the counts can still be taken.
    #[cold]
    pub(crate) fn end(&mut self, halt: Result<Ending, Error>) -> Unwind {
        self.halt.get_or_insert(halt);
        Unwind::Halt
    }

    #[cold]
    pub(crate) fn ill_typed(&mut self, what: &str) -> Unwind {
        self.stop(Cause::IllTyped(what.to_owned()))
    }
}
