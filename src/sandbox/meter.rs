//! Adds up what one run's process tree uses, from samples and from the kernel's final accounts.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use super::tree::{self, Process};
use super::{Ending, Limit, Limits};

/// Samples this far apart mean that the helper itself was suspended.
const SUSPENSION: Duration = Duration::from_millis(500);

pub struct Meter {
    started: Instant,
    reaped_cpu: Duration,
    sampled_cpu: Duration,
    /// The last figure of every process seen. One whose parent ignores SIGCHLD leaves no account.
    cpu_by_process: HashMap<(u32, u64), Duration>,
    /// The wall-clock time at the last sample.
    sampled_at: Duration,
    /// Wall-clock time that does not count.
    pub excused: Duration,
    waited_by_thread: HashMap<u32, Duration>,
    pub memory: u64,
    /// If the run is a fork of a server that is still there.
    pub server: Option<u32>,
    /// The CPU time that its server took to start.
    start_cpu: Duration,
}

/// What a fork server used to get ready. Each fork pays for it, as if it had started by itself.
#[derive(Clone, Copy)]
pub struct Start {
    pub server: u32,
    pub cpu: Duration,
    pub memory: u64,
}

/// What [`Meter::reap`] found.
pub enum Reaped {
    Process(i32, Ending),
    AllRunning,
    NoneLeft,
}

impl Meter {
    pub fn start(forked_after: Option<Start>) -> Self {
        Self {
            server: forked_after.map(|start| start.server),
            start_cpu: forked_after.map_or(Duration::ZERO, |start| start.cpu),
            started: Instant::now(),
            reaped_cpu: Duration::ZERO,
            sampled_cpu: Duration::ZERO,
            cpu_by_process: HashMap::new(),
            sampled_at: Duration::ZERO,
            excused: Duration::ZERO,
            waited_by_thread: HashMap::new(),
            memory: forked_after.map_or(0, |start| start.memory),
        }
    }

    pub fn cpu(&self) -> Duration {
        self.start_cpu + self.reaped_cpu.max(self.sampled_cpu)
    }

    pub fn wall(&self) -> Duration {
        self.started.elapsed()
    }

    /// Collects one child that has ended, without waiting.
    pub fn reap(&mut self) -> Reaped {
        let mut status = 0;
        // SAFETY: the structure is plain integers, and `wait4` writes only to it and `status`.
        let (id, usage) = unsafe {
            let mut usage: libc::rusage = std::mem::zeroed();
            (libc::wait4(-1, &mut status, libc::WNOHANG | libc::__WALL, &mut usage), usage)
        };
        match id {
            0 => return Reaped::AllRunning,
            ..0 => return Reaped::NoneLeft,
            _ if self.server.take_if(|server| *server == id.unsigned_abs()).is_some() => {
                return self.reap();
            }
            _ => {}
        }
        for time in [usage.ru_utime, usage.ru_stime] {
            self.reaped_cpu +=
                Duration::from_micros((time.tv_sec * 1_000_000 + time.tv_usec) as u64);
        }
        // The kernel starts a program's peak at the helper's. Below that, only samples tell.
        let peak = usage.ru_maxrss as u64 * 1024;
        if peak > self.memory && peak > tree::own_peak() {
            self.memory = peak;
        }
        let ending = if libc::WIFEXITED(status) {
            Ending::Exited(libc::WEXITSTATUS(status))
        } else {
            Ending::Signalled(libc::WTERMSIG(status))
        };
        Reaped::Process(id, ending)
    }

    /// Returns the time since the last sample.
    pub fn sample(&mut self, processes: &[Process]) -> Duration {
        let live: Duration = processes.iter().map(|it| it.own_cpu + it.children_cpu).sum();
        self.cpu_by_process.extend(processes.iter().map(|it| ((it.id, it.started), it.own_cpu)));
        let ever_seen: Duration = self.cpu_by_process.values().sum();
        self.sampled_cpu = self.sampled_cpu.max(self.reaped_cpu + live).max(ever_seen);

        let resident: u64 = processes.iter().map(|process| process.resident).sum();
        if resident > self.memory {
            let is_alone = processes.len() == 1;
            let together = if is_alone { resident } else { tree::shared_resident(processes) };
            self.memory = self.memory.max(together);
        }

        // Threads wait side by side, so the longest wait is what the run has lost.
        let threads = processes.iter().flat_map(|process| &process.threads);
        let waits = threads.filter_map(|&thread| {
            let total = tree::time_waited(thread)?;
            let before = self.waited_by_thread.insert(thread, total).unwrap_or_default();
            Some(total.saturating_sub(before))
        });
        let longest = waits.max().unwrap_or_default();
        let now = self.wall();
        let gap = now - std::mem::replace(&mut self.sampled_at, now);
        self.excused += if gap > SUSPENSION { gap } else { longest };
        gap
    }

    pub fn exceeded(&self, limits: &Limits) -> Option<Limit> {
        if self.memory > limits.memory {
            Some(Limit::Memory)
        } else if self.cpu() > limits.cpu {
            Some(Limit::Cpu)
        } else {
            None
        }
    }

    /// As of the last sample.
    pub fn counted_wall(&self) -> Duration {
        self.sampled_at.saturating_sub(self.excused)
    }
}
