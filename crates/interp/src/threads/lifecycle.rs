//! The start and end of threads, and what their `Thread` objects show.

use std::time::Duration;

use super::{MAIN, Record, Running, ThreadId, Wait};
use crate::vm::{Res, Unwind, Vm};
use crate::word::{Ref, args};

const THREAD: &str = "java/lang/Thread";
const NORM_PRIORITY: i32 = 5;

/// The values of `Thread.threadStatus`, which are JVMTI's.
mod status {
    pub(super) const TERMINATED: i32 = 0x002;
    pub(super) const RUNNABLE: i32 = 0x005;
    pub(super) const BLOCKED: i32 = 0x401;
    pub(super) const WAITING: i32 = 0x091;
    pub(super) const TIMED_WAITING: i32 = 0x0A1;
}

impl Vm<'_> {
    /// Makes a `Thread` the main thread's, before its constructor runs and asks for the current one.
    pub(crate) fn attach_main_thread(&mut self, object: Ref) -> Res<()> {
        self.threads.record(MAIN).object = object;
        self.set_if_present(object, "priority", NORM_PRIORITY)?;
        self.set(object, "eetop", i64::from(MAIN))
    }

    pub(crate) fn start_thread(&mut self, object: Ref) -> Res<()> {
        let settings = self.thread_settings(object)?;
        let (is_daemon, stack_size): (bool, i64) =
            (self.get(settings, "daemon")?, self.get(settings, "stackSize")?);
        let running = Running::new(stack_size.max(0) as u64)
            .map_err(|_| self.out_of_memory("unable to create native thread"))?;
        // The threads that the start-up makes only serve the collector, and need not run before it has.
        let wait = self.boot.is_running().then_some(Wait::References);
        let is_housekeeper = wait.is_some()
            || self.is_library_instance(object, "jdk/internal/misc/InnocuousThread")?;
        self.threads.last += 1;
        let (thread, suspended) = (self.threads.last, Some(Box::new(running)));
        self.threads.records.insert(
            thread,
            Record { object, is_daemon, is_housekeeper, wait, suspended, ..Record::default() },
        );
        self.threads.peak = self.threads.peak.max(self.threads.records.len());
        self.threads.ready.extend(wait.is_none().then_some(thread));
        self.threads.foreground += usize::from(!is_daemon);
        self.set(object, "eetop", i64::from(thread))?;
        self.publish_state(thread)
    }

    /// The whole life of a thread other than the main one.
    pub(super) fn run_thread(&mut self) {
        let run = |vm: &mut Self| {
            let result = vm.call_virtual::<()>(THREAD, "run()", args![vm.threads.current_object()]);
            vm.report_uncaught(result.err())?;
            vm.end_thread()?;
            let record = vm.threads.records.remove(&vm.threads.current).unwrap_or_default();
            vm.threads.foreground -= usize::from(!record.is_daemon);
            if vm.threads.foreground == 0 && vm.threads.record(MAIN).wait == Some(Wait::Others) {
                vm.wake(MAIN);
            }
            vm.pick_next()
        };
        let next = run(self).unwrap_or(MAIN);
        self.make_current(next);
    }

    /// Hands any exception that ended the current thread to its handler.
    pub(crate) fn report_uncaught(&mut self, failure: Option<Unwind>) -> Res<()> {
        let Some(Unwind::Throw(exception)) = failure else { return failure.map_or(Ok(()), Err) };
        let reported = self.call_virtual(
            THREAD,
            "dispatchUncaughtException",
            args![self.threads.current_object(), exception],
        );
        let Err(Unwind::Throw(second)) = reported else { return reported };
        let (class, name) = (self.class_of(second)?, self.thread_name(self.threads.current)?);
        let class = self.class_name(class);
        self.host.print(2, &format!("\nException: {class} thrown from the UncaughtExceptionHandler in thread \"{name}\"\n"));
        Ok(())
    }

    /// Lets those go on that have joined the current thread.
    pub(crate) fn end_thread(&mut self) -> Res<()> {
        let object = self.threads.current_object();
        let exited = self.call_virtual::<()>(THREAD, "exit()", args![object]);
        self.unless_thrown(exited)?;
        self.lock(object)?;
        self.set(object, "eetop", 0_i64)?;
        self.thread_settings(object)
            .and_then(|it| self.set(it, "threadStatus", status::TERMINATED))?;
        self.notify(object, true)?;
        self.try_unlock(object);
        Ok(())
    }

    /// Waits for the threads that are no daemons, then stands in for the one that shuts a JVM down.
    pub(crate) fn await_other_threads(&mut self) -> Res<()> {
        while self.threads.foreground > 0 {
            self.block(Wait::Others, None)?;
        }
        Ok(())
    }

    /// The thread of a `Thread` that is alive.
    pub(crate) fn thread_id(&mut self, object: Ref) -> Res<Option<ThreadId>> {
        let id = self.get::<i64>(object, "eetop")? as ThreadId;
        Ok(self.threads.records.contains_key(&id).then_some(id))
    }

    pub(crate) fn running(&self, thread: ThreadId) -> Option<&Running> {
        if thread == self.threads.current {
            Some(&self.thread)
        } else {
            self.threads.records.get(&thread)?.suspended.as_deref()
        }
    }

    pub(crate) fn thread_name(&mut self, thread: ThreadId) -> Res<String> {
        match self.threads.records.get(&thread).and_then(|it| it.object.non_null()) {
            Some(object) => self.get(object, "name").and_then(|name| self.text(name)),
            None => Ok(if thread == MAIN { "main" } else { "an ended thread" }.to_owned()),
        }
    }

    /// From JDK 21 on, a platform thread keeps its status and settings in an object of their own.
    fn thread_settings(&mut self, object: Ref) -> Res<Ref> {
        if self.has_field(object, "holder")? { self.get(object, "holder") } else { Ok(object) }
    }

    pub(crate) fn publish_state(&mut self, thread: ThreadId) -> Res<()> {
        self.publish_state_with(thread, false)
    }

    pub(super) fn publish_state_with(&mut self, thread: ThreadId, is_timed: bool) -> Res<()> {
        let &mut Record { object, wait, .. } = self.threads.record(thread);
        let status = match wait {
            Some(Wait::Lock(_)) => status::BLOCKED,
            Some(Wait::Notify(_) | Wait::Park | Wait::Sleep) if is_timed => status::TIMED_WAITING,
            Some(Wait::Notify(_) | Wait::Park | Wait::Sleep) => status::WAITING,
            Some(Wait::Class(_) | Wait::Input | Wait::References | Wait::Others) | None => {
                status::RUNNABLE
            }
        };
        if object.is_null() || self.thread_id(object)?.is_none() {
            return Ok(());
        }
        self.thread_settings(object).and_then(|it| self.set(it, "threadStatus", status))
    }

    pub(crate) fn sleep(&mut self, duration: Duration) -> Res<()> {
        self.check_interrupt("sleep interrupted")?;
        self.block(Wait::Sleep, Some(duration))?;
        self.check_interrupt("sleep interrupted")
    }

    pub(crate) fn park(&mut self, timeout: Option<Duration>) -> Res<()> {
        let had_permit = std::mem::take(&mut self.threads.record(self.threads.current).has_permit);
        if had_permit || self.get(self.threads.current_object(), "interrupted")? {
            return Ok(());
        }
        self.block(Wait::Park, timeout)
    }

    pub(crate) fn unpark(&mut self, thread: ThreadId) {
        match self.threads.record(thread) {
            Record { wait: Some(Wait::Park), .. } => self.wake(thread),
            record => record.has_permit = true,
        }
    }

    /// The library has already set the thread's flag.
    pub(crate) fn interrupt(&mut self, thread: ThreadId) {
        if let Some(Wait::Notify(_) | Wait::Sleep) = self.threads.record(thread).wait {
            self.wake(thread);
        }
        self.unpark(thread);
    }

    pub(super) fn check_interrupt(&mut self, message: &str) -> Res<()> {
        let object = self.threads.current_object();
        if !self.get::<bool>(object, "interrupted")? {
            return Ok(());
        }
        self.set(object, "interrupted", false)?;
        Err(self.throw("java/lang/InterruptedException", message))
    }
}
