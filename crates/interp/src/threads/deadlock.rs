//! Noticing that no thread will ever run again, and saying why.

use std::fmt::Write;

use super::{MAIN, ThreadId, Wait};
use crate::error::{Cause, SHOWN_FRAMES};
use crate::vm::{Res, Unwind, Vm};
use crate::word::Ref;

const OWNABLE: &str = "java/util/concurrent/locks/AbstractOwnableSynchronizer";

impl Vm<'_> {
    /// Asked when no thread is ready. Either no timeout is left that could change that, or the
    /// threads that keep the program alive all wait, in the end, for each other.
    pub(super) fn is_deadlocked(&mut self) -> bool {
        let records = &self.threads.records;
        if !self.threads.has_timer_that_matters() {
            return true;
        }
        let count = records.len();
        let foreground =
            records.iter().filter(|(_, it)| !it.is_daemon && it.wait != Some(Wait::Others));
        let foreground: Vec<_> = foreground.map(|(&thread, _)| thread).collect();
        let is_in_cycle = |thread| (0..count).try_fold(thread, |it, _| self.awaited(it)).is_some();
        foreground.into_iter().all(is_in_cycle)
    }

    /// The one thread that can end a thread's wait, if there is just one.
    fn awaited(&mut self, thread: ThreadId) -> Option<ThreadId> {
        let record = self.threads.records.get(&thread).filter(|it| it.timer.is_none())?;
        match record.wait? {
            Wait::Lock(object) => self.lock_owner(object),
            Wait::Class(class) => self.initializing_thread(class),
            // That is a join.
            Wait::Notify(object) => self
                .threads
                .records
                .iter()
                .find(|(_, it)| it.object == object)
                .map(|(&id, _)| id)
                .filter(|&it| it != thread),
            Wait::Park => self.awaited_lock(thread).ok()?.map(|(_, owner)| owner),
            Wait::Sleep | Wait::Input | Wait::References | Wait::Others => None,
        }
    }

    /// The lock of `java.util.concurrent` that a parked thread waits for, and its owner.
    fn awaited_lock(&mut self, thread: ThreadId) -> Res<Option<(Ref, ThreadId)>> {
        let lock = self.get(self.threads.records[&thread].object, "parkBlocker")?;
        let frames = self.running(thread).into_iter().flat_map(|it| self.java_frames(it));
        // An interrupt is how a program breaks such a wait.
        let is_breakable =
            frames.take(8).any(|it| self.program.method_name(it.method).ends_with("Interruptibly"));
        if is_breakable || !self.is_library_instance(lock, OWNABLE)? {
            return Ok(None);
        }
        let Some(owner) = self.get::<Ref>(lock, "exclusiveOwnerThread")?.non_null() else {
            return Ok(None);
        };
        Ok(self.thread_id(owner)?.map(|owner| (lock, owner)))
    }

    #[cold]
    pub(super) fn deadlock(&mut self) -> Unwind {
        let is_relevant = |wait| wait != Some(Wait::Others) && wait != Some(Wait::References);
        let records = self
            .threads
            .records
            .iter()
            .filter(|(_, it)| !it.is_housekeeper && it.timer.is_none() && is_relevant(it.wait));
        let waiting: Vec<_> =
            records.filter_map(|(&thread, record)| Some((thread, record.wait?))).collect();
        let report = waiting.into_iter().map(|(thread, wait)| self.describe_wait(thread, wait));
        match report.collect::<Res<Vec<_>>>() {
            Ok(report) => self.end(Err(Cause::Deadlock(report.join("\n")).into())),
            Err(unwind) => unwind,
        }
    }

    fn describe_wait(&mut self, thread: ThreadId, wait: Wait) -> Res<String> {
        let lock = match wait {
            Wait::Lock(object) => Some((object, self.lock_owner(object).unwrap_or(MAIN))),
            Wait::Park => self.awaited_lock(thread)?,
            _ => None,
        };
        let mut class_of = |object| self.class_of(object).map(|class| self.class_name(class));
        let what = match wait {
            _ if let Some((object, owner)) = lock => {
                let class = class_of(object)?;
                format!("to lock a {class} that {:?} holds", self.thread_name(owner)?)
            }
            Wait::Notify(object) => format!("to be notified by a {}", class_of(object)?),
            Wait::Class(class) => format!("for {} to be initialized", self.class_name(class)),
            Wait::Sleep => "in an endless sleep".to_owned(),
            _ => "to be unparked".to_owned(),
        };
        let mut text =
            format!("{:?} waits {}", self.thread_name(thread)?, quadra_ir::text::printable(&what));
        let frames = self.running(thread).into_iter().flat_map(|it| self.java_frames(it));
        for frame in self.visible_frames(frames).take(SHOWN_FRAMES) {
            _ = write!(text, "\n\tat {}", self.show_frame(frame));
        }
        Ok(text)
    }
}
