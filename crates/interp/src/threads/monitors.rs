//! Monitors and identity hashes, which share one word of an object's header. While an object is
//! locked or waited on, that word names a monitor, which keeps the hash for it.

use std::collections::VecDeque;
use std::time::Duration;

use super::{ThreadId, Wait};
use crate::heap::MARK;
use crate::vm::{Res, Vm};
use crate::word::Ref;

/// Marks the index of a monitor. Hashes have 31 bits.
const MONITOR: u32 = 1 << 31;
const NOBODY: ThreadId = 0;

#[derive(Default)]
pub(crate) struct Monitors {
    all: Vec<Monitor>,
    free: Vec<u32>,
    /// How many hashes the start-up, and the program, have drawn.
    hashes_drawn: [u32; 2],
}

#[derive(Default)]
struct Monitor {
    object: Ref,
    hash: u32,
    owner: ThreadId,
    depth: u32,
    /// How many threads wait for the lock or a notification.
    users: u32,
    /// Whether a woken thread has found the lock taken again. The next unlock then hands it over,
    /// or a loop whose turn always ends inside the monitor would starve the others.
    is_overdue: bool,
    entering: VecDeque<ThreadId>,
    waiting: VecDeque<ThreadId>,
}

impl Monitors {
    pub(crate) fn objects(&self) -> impl Iterator<Item = Ref> {
        self.all.iter().map(|monitor| monitor.object)
    }
}

impl Vm<'_> {
    #[inline]
    fn monitor(&mut self, object: Ref) -> Option<&mut Monitor> {
        let index = self.heap.read::<u32>(object.at(MARK)).checked_sub(MONITOR)?;
        self.monitors.all.get_mut(index as usize)
    }

    fn owned_monitor(&mut self, object: Ref) -> Option<&mut Monitor> {
        let thread = self.threads.current;
        self.monitor(object).filter(|monitor| monitor.owner == thread)
    }

    /// Locks an object, unless another thread has.
    #[inline(never)]
    pub(crate) fn try_lock(&mut self, object: Ref) -> bool {
        let thread = self.threads.current;
        if let Some(monitor) = self.monitor(object) {
            let is_free = monitor.owner == thread || monitor.owner == NOBODY;
            if is_free {
                (monitor.owner, monitor.depth) = (thread, monitor.depth + 1);
            }
            return is_free;
        }
        let monitors = &mut self.monitors;
        let index = monitors.free.pop().unwrap_or_else(|| {
            monitors.all.push(Monitor::default());
            monitors.all.len() as u32 - 1
        });
        let monitor = &mut monitors.all[index as usize];
        (monitor.object, monitor.hash) = (object, self.heap.read(object.at(MARK)));
        (monitor.owner, monitor.depth) = (thread, 1);
        self.heap.write(object.at(MARK), MONITOR | index);
        true
    }

    /// Unlocks an object, if the current thread has locked it.
    #[inline(never)]
    pub(crate) fn try_unlock(&mut self, object: Ref) -> bool {
        let Some(monitor) = self.owned_monitor(object) else { return false };
        monitor.depth -= 1;
        if monitor.depth > 0 {
            return true;
        }
        monitor.owner = NOBODY;
        if monitor.users == 0 {
            let hash = monitor.hash;
            monitor.object = Ref::NULL;
            self.monitors.free.push(self.heap.read::<u32>(object.at(MARK)) - MONITOR);
            self.heap.write(object.at(MARK), hash);
        } else if let Some(next) = monitor.entering.pop_front() {
            if std::mem::take(&mut monitor.is_overdue) {
                monitor.owner = next;
            }
            self.wake(next);
        }
        true
    }

    pub(crate) fn lock(&mut self, object: Ref) -> Res<()> {
        let mut has_waited = false;
        while !self.try_lock(object) {
            self.monitor(object).into_iter().for_each(|monitor| monitor.is_overdue |= has_waited);
            self.queue_up(object, Wait::Lock(object), None)?;
            has_waited = true;
        }
        Ok(())
    }

    /// Waits in one of a monitor's queues, and says whether the thread was taken out of it.
    fn queue_up(&mut self, object: Ref, wait: Wait, timeout: Option<Duration>) -> Res<bool> {
        let thread = self.threads.current;
        let Some(monitor) = self.monitor(object) else { return Ok(false) };
        monitor.users += 1;
        match wait {
            Wait::Lock(_) => monitor.entering.push_back(thread),
            _ => {
                // The lock is given up only now that the monitor is sure to stay.
                monitor.waiting.push_back(thread);
                monitor.depth = 1;
                self.try_unlock(object);
            }
        }
        self.block(wait, timeout)?;
        let Some(monitor) = self.monitor(object) else { return Ok(false) };
        monitor.users -= 1;
        let position = monitor.waiting.iter().position(|&it| it == thread);
        Ok(position.and_then(|it| monitor.waiting.remove(it)).is_none())
    }

    pub(crate) fn wait(&mut self, object: Ref, timeout: Option<Duration>) -> Res<()> {
        let Some(depth) = self.owned_monitor(object).map(|it| it.depth) else {
            return Err(self.not_owner());
        };
        self.check_interrupt("")?;
        let was_notified = self.queue_up(object, Wait::Notify(object), timeout)?;
        self.lock(object)?;
        self.monitor(object).into_iter().for_each(|monitor| monitor.depth = depth);
        // An interrupt must not swallow a notification.
        if was_notified { Ok(()) } else { self.check_interrupt("") }
    }

    pub(crate) fn notify(&mut self, object: Ref, all: bool) -> Res<()> {
        let Some(monitor) = self.owned_monitor(object) else { return Err(self.not_owner()) };
        let count = if all { monitor.waiting.len() } else { monitor.waiting.len().min(1) };
        for thread in monitor.waiting.drain(..count).collect::<Vec<_>>() {
            self.wake(thread);
        }
        Ok(())
    }

    pub(crate) fn lock_owner(&mut self, object: Ref) -> Option<ThreadId> {
        self.monitor(object).map(|monitor| monitor.owner)
    }

    /// Hashes come from a fixed sequence. The start-up has its own, so when it runs does not matter.
    pub(crate) fn identity_hash(&mut self, object: Ref) -> u32 {
        let mark = self.heap.read(object.at(MARK));
        let hash = self.monitor(object).map_or(mark, |monitor| monitor.hash);
        if hash != 0 || object.is_null() {
            return hash;
        }
        let stream = u32::from(self.boot.is_running());
        let drawn = &mut self.monitors.hashes_drawn[stream as usize];
        *drawn = drawn.wrapping_add(1);
        let spread =
            (u64::from(stream) << 32 | u64::from(*drawn)).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        let hash =
            ((spread ^ spread >> 29).wrapping_mul(0xBF58_476D_1CE4_E5B9) >> 33).max(1) as u32;
        match self.monitor(object) {
            Some(monitor) => monitor.hash = hash,
            None => self.heap.write(object.at(MARK), hash),
        }
        hash
    }
}
