//! The helper's descendants, read from /proc: see proc_pid_stat(5) and proc_tid_children(5).
//!
//! A process may end at any moment, so a file that cannot be read counts as nothing.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::time::Duration;

use rustix::process::{Pid, Signal};

const STREAM_CALLS: &[libc::c_long] = &[
    libc::SYS_read,
    libc::SYS_readv,
    libc::SYS_write,
    libc::SYS_writev,
    libc::SYS_splice,
    libc::SYS_ppoll,
    libc::SYS_pselect6,
    libc::SYS_epoll_pwait,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_poll,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_select,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_epoll_wait,
];

pub struct Process {
    pub id: u32,
    parent: u32,
    /// In clock ticks since boot; with the id, it tells processes apart.
    pub started: u64,
    pub own_cpu: Duration,
    /// Of the children that it has waited for.
    pub children_cpu: Duration,
    pub resident: u64,
    pub threads: Vec<u32>,
}

/// Parents come before their children.
pub fn descendants() -> Vec<Process> {
    let mut pending = own_children();
    let mut found = Vec::new();
    while let Some(id) = pending.pop() {
        if let Some(process) = Process::read(id) {
            pending.extend(children(id, &process.threads));
            found.push(process);
        }
    }
    found
}

pub fn count_tasks() -> u64 {
    descendants().iter().map(|process| process.threads.len() as u64).sum()
}

/// Whether the process or thread descends from the helper.
pub fn contains(id: u32) -> bool {
    let parent = |&id: &u32| Stat::read(id)?.number(4).map(|parent| parent as u32);
    std::iter::successors(parent(&id), parent).take(4096).any(|id| id == std::process::id())
}

/// Sends SIGKILL to all that can be reached safely; orphans become reachable as parents die.
pub fn kill() {
    if std::process::id() == 1 {
        // SAFETY: no memory is involved. The helper is started by the judge, so as process 1 it is
        // the first of a PID namespace of its own, and -1 reaches only that namespace.
        unsafe { libc::kill(-1, libc::SIGKILL) };
        return;
    }
    // Only the helper reaps these, so their ids cannot have passed to other processes.
    for child in own_children().into_iter().filter_map(|id| Pid::from_raw(id as i32)) {
        let _ = rustix::process::kill_process(child, Signal::KILL);
    }
}

/// The resident memory of all, with shared pages counted once. Slow for large processes.
pub fn shared_resident(processes: &[Process]) -> u64 {
    let proportional = |process: &Process| -> Option<u64> {
        let thread = process.threads.last()?;
        let text = fs::read_to_string(format!("/proc/{thread}/smaps_rollup"));
        let Ok(text) = text else {
            // It forbids being inspected, or it has just ended and holds nothing.
            return Process::read(process.id).map(|process| process.resident);
        };
        let line = text.lines().find_map(|line| line.strip_prefix("Pss:"))?;
        Some(line.split_whitespace().next()?.parse::<u64>().ok()? * 1024)
    };
    let own_memory = processes.iter().filter(|process| !process.borrows_parents_memory());
    own_memory.filter_map(proportional).sum()
}

impl Process {
    pub fn read(id: u32) -> Option<Self> {
        let stat = Stat::read(id)?;
        let ticks_a_second = rustix::param::clock_ticks_per_second();
        let time = |user: usize| {
            let ticks = stat.number(user)? + stat.number(user + 1)?;
            Some(Duration::from_micros(ticks * 1_000_000 / ticks_a_second))
        };
        let threads = if stat.number(20)? == 1 { vec![id] } else { threads(id) };
        // A first thread that has exited shows no memory, though the others use it.
        let pages = match stat.number(24)? {
            0 => threads.iter().filter_map(|&thread| Stat::read(thread)?.number(24)).max()?,
            pages => pages,
        };
        Some(Self {
            id,
            parent: stat.number(4)? as u32,
            started: stat.number(22)?,
            own_cpu: time(14)?,
            children_cpu: time(16)?,
            resident: pages * rustix::param::page_size() as u64,
            threads,
        })
    }

    /// As between `vfork` and `exec`.
    fn borrows_parents_memory(&self) -> bool {
        const KCMP_VM: usize = 1;
        let (own, parent) = (self.id as usize, self.parent as usize);
        // SAFETY: the call takes only integers.
        unsafe { libc::syscall(libc::SYS_kcmp, own, parent, KCMP_VM, 0usize, 0usize) == 0 }
    }

    pub fn is_asleep(&self) -> bool {
        let is_busy = |stat: Stat| matches!(stat.field(3), Some("R" | "D"));
        !self.threads.iter().any(|&thread| Stat::read(thread).is_some_and(is_busy))
    }

    pub fn is_suspended(&self) -> bool {
        Stat::read(self.id).is_some_and(|stat| stat.field(3) == Some("T"))
    }

    /// Whether a thread is blocked on a descriptor, or that cannot be told: see proc_pid_syscall(5).
    pub fn waits_for_a_stream(&self) -> bool {
        self.threads.iter().any(|thread| {
            let Ok(call) = fs::read_to_string(format!("/proc/{thread}/syscall")) else {
                return true;
            };
            let number = call.split(' ').next().and_then(|number| number.parse().ok());
            number.is_some_and(|number| STREAM_CALLS.contains(&number))
        })
    }

    /// The inode and size of each deleted file on `device` that it holds open.
    pub fn deleted_files(&self, device: u64) -> impl Iterator<Item = (u64, u64)> {
        let thread = self.threads.last().unwrap_or(&self.id);
        let descriptors =
            fs::read_dir(format!("/proc/{thread}/fd")).into_iter().flatten().flatten();
        descriptors
            .filter_map(|descriptor| fs::metadata(descriptor.path()).ok())
            .filter(move |file| file.dev() == device && file.nlink() == 0)
            .map(|file| (file.ino(), file.len()))
    }
}

/// How long the thread has been ready to run with no core to run on.
pub fn time_waited(thread: u32) -> Option<Duration> {
    scheduled_time(thread, 1)
}

pub fn time_run(thread: u32) -> Option<Duration> {
    scheduled_time(thread, 0)
}

fn scheduled_time(thread: u32, field: usize) -> Option<Duration> {
    let text = fs::read_to_string(format!("/proc/{thread}/schedstat")).ok()?;
    Some(Duration::from_nanos(text.split_whitespace().nth(field)?.parse().ok()?))
}

/// The helper's peak memory in bytes, and a little for the kernel's counters, which are not exact.
pub fn own_peak() -> u64 {
    let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
    let kib = status.lines().find_map(|line| {
        line.strip_prefix("VmHWM:")?.trim().strip_suffix(" kB")?.parse::<u64>().ok()
    });
    kib.map_or(0, |kib| (kib + 512) * 1024)
}

pub fn own_children() -> Vec<u32> {
    let helper = std::process::id();
    children(helper, &threads(helper))
}

fn threads(process: u32) -> Vec<u32> {
    let entries = fs::read_dir(format!("/proc/{process}/task")).into_iter().flatten().flatten();
    entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok()).collect()
}

fn children(process: u32, threads: &[u32]) -> Vec<u32> {
    let read = |thread: &u32| fs::read_to_string(format!("/proc/{process}/task/{thread}/children"));
    let lists: String = threads.iter().flat_map(read).collect();
    lists.split_whitespace().flat_map(str::parse).collect()
}

/// The fields after the program's name, which may hold any bytes.
struct Stat(String);

impl Stat {
    fn read(id: u32) -> Option<Self> {
        let bytes = fs::read(format!("/proc/{id}/stat")).ok()?;
        let fields = bytes.rsplit(|&byte| byte == b')').next()?;
        Some(Self(String::from_utf8_lossy(fields).into_owned()))
    }

    /// Numbered as in the manual.
    fn field(&self, number: usize) -> Option<&str> {
        self.0.split_whitespace().nth(number - 3)
    }

    fn number(&self, number: usize) -> Option<u64> {
        self.field(number)?.parse().ok()
    }
}
