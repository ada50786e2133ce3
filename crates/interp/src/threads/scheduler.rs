//! Round-robin scheduling, waiting and waking.

use std::time::Duration;

use super::{ThreadId, Wait};
use crate::vm::{Res, Unwind, Vm};

/// A longer timeout, which is how programs say "for ever", does not hold off a deadlock's report.
const FOREVER: Duration = Duration::from_secs(100 * 365 * 24 * 3600);

impl Vm<'_> {
    /// Lets the other threads that can run have a turn.
    pub(crate) fn yield_now(&mut self) -> Res<()> {
        self.fire_due_timers();
        self.threads.ready.push_back(self.threads.current);
        self.switch()
    }

    /// Waits until the thread is woken, or the timeout has passed.
    pub(crate) fn block(&mut self, wait: Wait, timeout: Option<Duration>) -> Res<()> {
        let (thread, timer) =
            (self.threads.current, timeout.filter(|&it| it < FOREVER).map(|it| self.timer(it)));
        self.threads.timers.extend(timer.map(|timer| (timer.due, thread)));
        let record = self.threads.record(thread);
        (record.wait, record.timer) = (Some(wait), timer);
        self.publish_state_with(thread, timeout.is_some())?;
        self.switch()
    }

    /// Lets a thread run again, if it waits.
    pub(super) fn wake(&mut self, thread: ThreadId) {
        let record = self.threads.record(thread);
        if record.wait.take().is_some() {
            if let Some(timer) = record.timer.take() {
                self.threads.timers.remove(&(timer.due, thread));
            }
            self.threads.ready.push_back(thread);
            // It cannot fail, having succeeded when the thread began to wait.
            _ = self.publish_state(thread);
        }
    }

    pub(crate) fn wake_all(&mut self, wait: Wait) {
        let waiting = self.threads.records.iter().filter(|(_, record)| record.wait == Some(wait));
        for thread in waiting.map(|(&thread, _)| thread).collect::<Vec<_>>() {
            self.wake(thread);
        }
    }

    fn switch(&mut self) -> Res<()> {
        let next = self.pick_next()?;
        if next != self.threads.current {
            self.suspend_for(next);
        }
        if self.halt.is_some() { Err(Unwind::Halt) } else { Ok(()) }
    }

    pub(super) fn pick_next(&mut self) -> Res<ThreadId> {
        self.end_slice();
        loop {
            self.fire_due_timers();
            if let Some(next) = self.threads.ready.pop_front() {
                self.start_slice();
                return Ok(next);
            }
            if self.is_deadlocked() {
                return Err(self.deadlock());
            }
            self.fire_first_timer();
        }
    }

    fn fire_due_timers(&mut self) {
        while self.threads.timers.first().is_some_and(|&(due, _)| due <= self.virtual_nanos()) {
            self.fire_first_timer();
        }
    }

    fn fire_first_timer(&mut self) {
        let Some(&(_, thread)) = self.threads.timers.first() else { return };
        if let Some(timer) = self.threads.record(thread).timer {
            self.wait_for(timer);
        }
        self.wake(thread);
    }

    /// Exchanges the current thread's state for `next`'s. The caller changes fibers.
    pub(super) fn make_current(&mut self, next: ThreadId) {
        let Some(mut other) =
            self.threads.records.get_mut(&next).and_then(|it| it.suspended.take())
        else {
            return;
        };
        self.revert_provisional();
        self.thread.caught = std::mem::replace(&mut self.caught, other.caught);
        self.thread.is_uncounted = self.set_uncounted(other.is_uncounted);
        std::mem::swap(&mut self.thread, &mut other);
        self.cpu.stack_limit = self.thread.stack_limit();
        let previous = std::mem::replace(&mut self.threads.current, next);
        if let Some(record) = self.threads.records.get_mut(&previous) {
            record.suspended = Some(other);
        }
    }
}
