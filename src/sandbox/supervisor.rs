//! System calls that wait for the helper's decision: see seccomp_unotify(2).
//!
//! Without namespaces the kernel can neither cap one tree's processes nor, before Linux 6.12, keep
//! its signals inside. Those checks look only at register arguments, so a program cannot change
//! them between the check and the call.

use std::fs::File;
use std::io;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, FromRawFd, OwnedFd};
use std::os::unix::fs::FileExt;

use anyhow::{Context, Result};
use libc::c_long;
use seccompiler::SeccompAction;
use seccompiler::SeccompCmpArgLen::{Dword, Qword};
use seccompiler::SeccompCmpOp::{Ge, MaskedEq, Ne};

use super::seccomp::{self, Rules, rule};
use super::watch::Storage;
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

/// What is supervised, besides huge allocations.
#[derive(Clone, Copy)]
pub struct Watched {
    pub forks: bool,
    pub signals: bool,
    /// Opening `/dev/stdout` again would empty the file behind it, or write over it.
    pub opens: bool,
}

pub struct SyscallSupervisor(OwnedFd);

/// What the supervisor has seen of one run.
#[derive(Default)]
pub struct Log {
    /// At least the tasks alive, less the first. Counting is slow, so it waits until this is high.
    forks: u64,
    pub refused_allocation: Option<u64>,
}

impl SyscallSupervisor {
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
        for &(call, flags) in seccomp::OPENS.iter().filter(|_| watched.opens) {
            let with_mode =
                |mode: i32| rule(Dword, &[(flags, MaskedEq(libc::O_ACCMODE as u64), mode as u64)]);
            rules.insert(call, vec![with_mode(libc::O_WRONLY)?, with_mode(libc::O_RDWR)?]);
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
    pub fn answer(&self, log: &mut Log, max_tasks: u64, storage: &Storage<'_>) {
        // SAFETY: the structure is plain integers, and the kernel wants it zeroed.
        let mut call: libc::seccomp_notif = unsafe { std::mem::zeroed() };
        // SAFETY: this request fills in exactly that structure.
        if unsafe { libc::ioctl(self.0.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_RECV, &raw mut call) }
            != 0
        {
            return;
        }
        let open = seccomp::OPENS.iter().find(|(open, _)| *open == c_long::from(call.data.nr));
        let decision = match open {
            Some(&(_, place)) => {
                let place = usize::from(place);
                let (path, flags) = (call.data.args[place - 1], call.data.args[place] as i32);
                let file = stand_in(call.pid, path, flags, storage);
                if file.is_some_and(|file| self.return_descriptor(call.id, &file)) {
                    return;
                }
                Ok(())
            }
            None => log.decide(call.data.nr.into(), call.data.args, max_tasks),
        };
        let (error, flags) = match decision {
            Ok(()) => (0, libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32),
            Err(number) => (-number, 0),
        };
        let response = libc::seccomp_notif_resp { id: call.id, val: 0, error, flags };
        // SAFETY: this request only reads that structure.
        unsafe {
            libc::ioctl(self.0.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_SEND, &raw const response)
        };
    }

    /// Ends the waiting call with a copy of `file` as its result. Says whether that worked.
    fn return_descriptor(&self, call: u64, file: &OwnedFd) -> bool {
        let addition = libc::seccomp_notif_addfd {
            id: call,
            flags: libc::SECCOMP_ADDFD_FLAG_SEND as u32,
            srcfd: file.as_raw_fd() as u32,
            newfd: 0,
            newfd_flags: 0,
        };
        // SAFETY: this request only reads that structure.
        unsafe {
            libc::ioctl(self.0.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_ADDFD, &raw const addition)
                >= 0
        }
    }
}

/// The file that the program gets in place of the path at `address`. It may have such a file anyway,
/// so nothing is lost if it changes the path meanwhile.
fn stand_in(thread: u32, address: u64, flags: i32, storage: &Storage<'_>) -> Option<OwnedFd> {
    let mut path = [0; 32];
    File::open(format!("/proc/{thread}/mem")).ok()?.read_at(&mut path, address).ok()?;
    let descriptor = match path.split(|&byte| byte == 0).next()? {
        b"/dev/stdout" | b"/dev/fd/1" | b"/proc/self/fd/1" => 1,
        b"/dev/stderr" | b"/dev/fd/2" | b"/proc/self/fd/2" => 2,
        // C's `tmpfile` ignores TMPDIR, and only namespaces can make /tmp the scratch folder.
        b"/tmp" if flags & libc::O_TMPFILE == libc::O_TMPFILE => {
            return storage.scratch.nameless_file();
        }
        _ => return None,
    };
    let meant = rustix::fs::stat(format!("/proc/{thread}/fd/{descriptor}")).ok()?;
    let is_meant = |it: rustix::fs::Stat| (it.st_dev, it.st_ino) == (meant.st_dev, meant.st_ino);
    let mut outputs = storage.outputs.iter();
    outputs.find(|output| rustix::fs::fstat(output).is_ok_and(is_meant))?.try_clone().ok()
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

impl AsFd for SyscallSupervisor {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.0.as_fd()
    }
}
