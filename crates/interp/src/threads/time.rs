//! Virtual time, which is the fuel that the handlers have spent, and the clocks that programs read.

use std::time::{Duration, Instant, SystemTime};

use crate::Clock;
use crate::error::Cause;
use crate::vm::{Res, Vm};

/// About the real pace.
const FUEL_PER_NANOSECOND: i64 = 2;
/// How long a thread runs before the next has its turn.
const SLICE: i64 = 200_000;
const JITTER_BITS: u32 = 14;
/// Where the virtual clock starts: 2024-01-01T00:00:00Z.
const VIRTUAL_EPOCH: Duration = Duration::from_secs(1_704_067_200);

pub(crate) struct Time {
    /// The fuel spent by the moment that none is left.
    fuel_ends_at: i64,
    slice_ends_at: i64,
    /// By the clock that the program sees.
    turn_began_at: i64,
    /// When the count of quads is next compared with its limit.
    next_audit: i64,
    /// The nanoseconds in which every thread waited.
    idle: i64,
    started: Instant,
}

/// The end of a timed wait.
#[derive(Clone, Copy)]
pub(super) struct Timer {
    /// In virtual nanoseconds.
    pub due: i64,
    /// In real nanoseconds since the start.
    real_due: i64,
}

impl Time {
    pub(crate) fn new() -> Self {
        Self {
            fuel_ends_at: 0,
            slice_ends_at: SLICE,
            turn_began_at: 0,
            next_audit: 0,
            idle: 0,
            started: Instant::now(),
        }
    }

    fn real_nanos(&self) -> i64 {
        self.started.elapsed().as_nanos() as i64
    }
}

impl Vm<'_> {
    /// The fuel spent so far.
    pub(crate) fn now(&self) -> i64 {
        self.time.fuel_ends_at - self.cpu.fuel
    }

    /// Forgets the fuel that uncounted work has spent.
    pub(crate) fn rewind_time(&mut self, now: i64) {
        (self.time.fuel_ends_at, self.cpu.fuel) = (now, 0);
    }

    /// Ends the thread's turn or the run if it is time to, and hands out new fuel.
    pub(crate) fn refuel(&mut self) -> Res<()> {
        let mut until = self.now() + SLICE;
        if !self.boot.is_running() {
            self.audit()?;
            if self.now() >= self.time.slice_ends_at {
                self.yield_now()?;
            }
            until = self.time.slice_ends_at.min(self.time.next_audit).max(self.now());
        }
        (self.cpu.fuel, self.time.fuel_ends_at) = (until - self.now(), until);
        Ok(())
    }

    pub(super) fn end_slice(&mut self) {
        self.thread.cpu_time = self.cpu_time();
    }

    /// For how many nanoseconds the current thread has run.
    pub(crate) fn cpu_time(&self) -> i64 {
        self.thread.cpu_time + self.nano_time() - self.time.turn_began_at
    }

    pub(super) fn start_slice(&mut self) {
        self.time.turn_began_at = self.nano_time();
        // Turns of one length could always end at the same place of a loop, such as inside a lock.
        let jitter =
            (self.now() as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (u64::BITS - JITTER_BITS);
        self.time.slice_ends_at = self.now() + SLICE + jitter as i64;
        self.rewind_time(self.now());
    }

    /// Fuel only estimates quads, so the exact count is taken ever more often as it nears the limit.
    fn audit(&mut self) -> Res<()> {
        if self.now() < self.time.next_audit {
            return Ok(());
        }
        let Some(limit) = self.options.max_quads else {
            self.time.next_audit = i64::MAX;
            return Ok(());
        };
        let Some(left) = limit.checked_sub(self.counts().quads) else {
            return Err(self.stop(Cause::QuadLimit(limit)));
        };
        self.time.next_audit = self.now() + (left / 8).max(limit / 4096).min(1 << 40) as i64;
        Ok(())
    }

    pub(crate) fn virtual_nanos(&self) -> i64 {
        (self.now() / FUEL_PER_NANOSECOND).saturating_add(self.time.idle)
    }

    /// What `System.nanoTime` gives.
    pub(crate) fn nano_time(&self) -> i64 {
        match self.options.clock {
            Clock::Real => self.time.real_nanos(),
            Clock::Virtual => self.virtual_nanos(),
        }
    }

    /// The time since 1970.
    pub(crate) fn wall_time(&self) -> Duration {
        match self.options.clock {
            Clock::Real => SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default(),
            Clock::Virtual => VIRTUAL_EPOCH + Duration::from_nanos(self.virtual_nanos() as u64),
        }
    }

    pub(super) fn timer(&self, timeout: Duration) -> Timer {
        let nanos = timeout.as_nanos().try_into().unwrap_or(i64::MAX);
        Timer {
            due: self.virtual_nanos().saturating_add(nanos),
            real_due: self.time.real_nanos().saturating_add(nanos),
        }
    }

    /// Lets the clocks reach a timer.
    pub(super) fn wait_for(&mut self, timer: Timer) {
        self.time.idle += (timer.due - self.virtual_nanos()).max(0);
        if self.options.clock == Clock::Real {
            std::thread::sleep(Duration::from_nanos(
                (timer.real_due - self.time.real_nanos()).max(0) as u64,
            ));
        }
    }
}
