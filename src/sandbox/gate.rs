//! System calls that wait for the helper's word: see seccomp_unotify(2).
//!
//! Without namespaces the kernel can neither cap one tree's processes nor, before Linux 6.12, keep
//! its signals at home. Only register arguments are looked at, so a program cannot change them
//! between the check and the call.

use std::io;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, FromRawFd, OwnedFd};

use anyhow::{Context, Result};
use libc::c_long;
use seccompiler::SeccompAction;
use seccompiler::SeccompCmpArgLen::Qword;
use seccompiler::SeccompCmpOp::{Ge, MaskedEq, Ne};

use super::seccomp::{self, Rules, rule};
use super::{MIB, allocation, tree};

/// Smaller requests succeed on any machine that can judge, and show as resident memory.
const HUGE_ALLOCATION: u64 = 512 * MIB;

const SIGNALS: &[c_long] = &[
    libc::SYS_kill,
    libc::SYS_tkill,
    libc::SYS_tgkill,
    libc::SYS_rt_sigqueueinfo,
    libc::SYS_rt_tgsigqueueinfo,
];

const OTHER_FORKS: &[c_long] = &[
    libc::SYS_clone3,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_fork,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_vfork,
];

/// What waits at the gate, besides huge allocations.
#[derive(Clone, Copy)]
pub struct Watched {
    pub forks: bool,
    pub signals: bool,
}

pub struct Gate(OwnedFd);

/// What the gate has seen of one run.
#[derive(Default)]
pub struct Log {
    /// At least the tasks alive, less the first. Counting is slow, so it waits until this is high.
    forks: u64,
    pub refused_allocation: Option<u64>,
}

impl Gate {
    /// Binds the calling thread and all that it starts. A `clone` whose unused third argument is
    /// the secret `pass` goes straight through: that is how the helper launches.
    pub fn install(watched: Watched, pass: u64) -> Result<Self> {
        let (writable, unreserved) = (libc::PROT_WRITE as u64, libc::MAP_NORESERVE as u64);
        let huge = [
            (1, Ge, HUGE_ALLOCATION),
            (2, MaskedEq(writable), writable),
            (3, MaskedEq(unreserved), 0),
        ];
        let mut rules = Rules::from([(libc::SYS_mmap, vec![rule(Qword, &huge)?])]);
        if watched.forks {
            rules.insert(libc::SYS_clone, vec![rule(Qword, &[(2, Ne, pass)])?]);
            rules.extend(OTHER_FORKS.iter().map(|&call| (call, Vec::new())));
        }
        if watched.signals {
            rules.extend(SIGNALS.iter().map(|&call| (call, Vec::new())));
        }
        // seccompiler has no action for notifying, so another stands in while it compiles.
        let mut program = seccomp::compile(rules, SeccompAction::Trace(0), SeccompAction::Allow)?;
        for step in &mut program {
            let returns = u32::from(step.code) == libc::BPF_RET | libc::BPF_K;
            if returns && step.k == libc::SECCOMP_RET_TRACE {
                step.k = libc::SECCOMP_RET_USER_NOTIF;
            }
        }
        let filter = libc::sock_fprog {
            len: program.len().try_into()?,
            filter: program.as_mut_ptr().cast(),
        };
        let (mode, flags) = (libc::SECCOMP_SET_MODE_FILTER, libc::SECCOMP_FILTER_FLAG_NEW_LISTENER);
        // SAFETY: `filter` points at `program`, whose items have the kernel's layout.
        let listener = unsafe { libc::syscall(libc::SYS_seccomp, mode, flags, &raw const filter) };
        if listener < 0 {
            return Err(io::Error::last_os_error()).context("cannot use seccomp notifications");
        }
        // SAFETY: the call returned a new descriptor, which nothing else owns.
        Ok(Self(unsafe { OwnedFd::from_raw_fd(listener as i32) }))
    }

    /// Answers one waiting call. If its caller has died meanwhile, there is nothing to do.
    pub fn answer(&self, log: &mut Log, max_tasks: u64) {
        // SAFETY: the structure is plain integers, and the kernel wants it zeroed.
        let mut call: libc::seccomp_notif = unsafe { std::mem::zeroed() };
        // SAFETY: this request fills in exactly that structure.
        if unsafe { libc::ioctl(self.0.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_RECV, &raw mut call) }
            != 0
        {
            return;
        }
        let (error, flags) = match log.decide(call.data.nr.into(), call.data.args, max_tasks) {
            Ok(()) => (0, libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32),
            Err(number) => (-number, 0),
        };
        let response = libc::seccomp_notif_resp { id: call.id, val: 0, error, flags };
        // SAFETY: this request only reads that structure.
        unsafe {
            libc::ioctl(self.0.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_SEND, &raw const response)
        };
    }
}

impl Log {
    fn decide(&mut self, call: c_long, arguments: [u64; 6], max_tasks: u64) -> Result<(), i32> {
        if call == libc::SYS_mmap {
            if allocation::would_fail(arguments[1]) {
                self.refused_allocation = Some(arguments[1]);
            }
            return Ok(());
        }
        if SIGNALS.contains(&call) {
            let is_ours = match arguments[0] as i32 {
                // Its own process group, and it has a session to itself.
                0 => true,
                -1 => false,
                target => tree::contains(target.unsigned_abs()),
            };
            return if is_ours { Ok(()) } else { Err(libc::EPERM) };
        }
        if self.forks + 1 >= max_tasks {
            self.forks = tree::count_tasks().saturating_sub(1);
        }
        if self.forks + 1 >= max_tasks {
            return Err(libc::EAGAIN);
        }
        self.forks += 1;
        Ok(())
    }
}

impl AsFd for Gate {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.0.as_fd()
    }
}
