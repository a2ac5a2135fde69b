//! The second layer's rules for system calls: a list of what is allowed. The rest fails with
//! `ENOSYS`, which makes libraries fall back on older calls.

use std::collections::BTreeMap;

use anyhow::Result;
use libc::*;
use seccompiler::SeccompCmpOp::{self, Eq, MaskedEq, Ne};
use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCondition, SeccompFilter, SeccompRule,
};

use super::Isolation;

/// For each call, the alternatives that match it; no alternatives match always.
pub type Rules = BTreeMap<c_long, Vec<SeccompRule>>;

#[rustfmt::skip]
const HARMLESS: &[c_long] = &[
    // Open files.
    SYS_read, SYS_write, SYS_readv, SYS_writev, SYS_pread64, SYS_pwrite64, SYS_preadv, SYS_pwritev,
    SYS_preadv2, SYS_pwritev2, SYS_lseek, SYS_close, SYS_close_range, SYS_dup, SYS_dup3, SYS_pipe2,
    SYS_ftruncate, SYS_fsync, SYS_fdatasync, SYS_flock, SYS_fstat, SYS_fstatfs, SYS_getdents64,
    SYS_splice, SYS_recvfrom, SYS_recvmsg, SYS_shutdown, SYS_getsockname, SYS_getsockopt,
    // Paths, which Landlock or the mounts guard.
    SYS_newfstatat, SYS_statx, SYS_statfs, SYS_faccessat, SYS_faccessat2, SYS_readlinkat, SYS_getcwd,
    SYS_chdir, SYS_fchdir, SYS_mkdirat, SYS_mknodat, SYS_unlinkat, SYS_renameat2, SYS_linkat,
    SYS_symlinkat, SYS_umask,
    // Memory.
    SYS_brk, SYS_mmap, SYS_munmap, SYS_mremap, SYS_mprotect, SYS_madvise, SYS_mincore, SYS_msync,
    SYS_membarrier,
    // Waiting and time.
    SYS_futex, SYS_nanosleep, SYS_clock_nanosleep, SYS_sched_yield, SYS_ppoll, SYS_pselect6,
    SYS_epoll_create1, SYS_epoll_ctl, SYS_epoll_pwait, SYS_epoll_pwait2, SYS_eventfd2, SYS_signalfd4,
    SYS_clock_gettime, SYS_clock_getres, SYS_gettimeofday, SYS_times, SYS_getitimer, SYS_setitimer,
    SYS_timer_create, SYS_timer_settime, SYS_timer_gettime, SYS_timer_getoverrun, SYS_timer_delete,
    SYS_timerfd_create, SYS_timerfd_settime, SYS_timerfd_gettime, SYS_restart_syscall,
    // Signals. The PID namespace or the supervisor decides who can be sent one.
    SYS_rt_sigaction, SYS_rt_sigprocmask, SYS_rt_sigreturn, SYS_rt_sigpending, SYS_rt_sigsuspend,
    SYS_rt_sigtimedwait, SYS_sigaltstack, SYS_kill, SYS_tkill, SYS_tgkill, SYS_rt_sigqueueinfo,
    SYS_rt_tgsigqueueinfo,
    // The process itself.
    SYS_execve, SYS_exit, SYS_exit_group, SYS_wait4, SYS_waitid, SYS_setsid, SYS_setpgid, SYS_getsid,
    SYS_getpgid, SYS_getpid, SYS_getppid, SYS_gettid, SYS_getuid, SYS_geteuid, SYS_getresuid,
    SYS_getgid, SYS_getegid, SYS_getresgid, SYS_getgroups, SYS_getrusage, SYS_getpriority, SYS_prctl,
    SYS_set_tid_address, SYS_set_robust_list, SYS_rseq, SYS_sched_getaffinity, SYS_sched_getparam,
    SYS_sched_getscheduler, SYS_sched_get_priority_min, SYS_sched_get_priority_max, SYS_getcpu,
    SYS_uname, SYS_sysinfo, SYS_getrandom, SYS_capget,
    // Giving up rights, as every launch does.
    SYS_capset, SYS_setgroups, SYS_setresuid, SYS_setresgid, SYS_landlock_restrict_self,
    SYS_landlock_add_rule,
];

/// Calls that newer architectures have dropped, or that the `libc` crate names only here.
#[cfg(target_arch = "x86_64")]
#[rustfmt::skip]
const HARMLESS_HERE: &[c_long] = &[
    SYS_stat, SYS_lstat, SYS_access, SYS_readlink, SYS_getdents, SYS_creat, SYS_mkdir, SYS_rmdir,
    SYS_unlink, SYS_rename, SYS_renameat, SYS_link, SYS_symlink, SYS_pipe, SYS_dup2, SYS_poll,
    SYS_select, SYS_pause, SYS_alarm, SYS_time, SYS_epoll_create, SYS_epoll_wait, SYS_eventfd,
    SYS_fork, SYS_vfork, SYS_getpgrp, SYS_getrlimit, SYS_setrlimit, SYS_arch_prctl, SYS_sendfile,
    SYS_fadvise64,
];
/// `renameat`, `sendfile`, `getrlimit`, `setrlimit` and `fadvise64` in the kernel's generic table.
#[cfg(not(target_arch = "x86_64"))]
const HARMLESS_HERE: &[c_long] = &[38, 71, 163, 164, 223];

/// Landlock does not guard modes and times, so these are allowed only among read-only mounts.
const METADATA: &[c_long] = &[
    SYS_fchmod,
    SYS_fchmodat,
    SYS_utimensat,
    #[cfg(target_arch = "x86_64")]
    SYS_chmod,
];

/// Mono and .NET insist on tuning their threads. These succeed without doing anything.
const PRETENDED: &[c_long] = &[
    SYS_sched_setaffinity,
    SYS_sched_setscheduler,
    SYS_sched_setparam,
    SYS_setpriority,
    SYS_mlock,
    SYS_munlock,
];

/// The calls that open a path, and which of their arguments holds the flags.
pub const OPENS: &[(c_long, u8)] = &[
    (SYS_openat, 2),
    #[cfg(target_arch = "x86_64")]
    (SYS_open, 1),
];

const NEW_NAMESPACES: c_int = CLONE_NEWUSER
    | CLONE_NEWNS
    | CLONE_NEWPID
    | CLONE_NEWNET
    | CLONE_NEWIPC
    | CLONE_NEWUTS
    | CLONE_NEWCGROUP;

/// From <linux/fcntl.h>: like `F_SETOWN`, it aims signals at any process.
const F_SETOWN_EX: c_int = 15;

/// Binds the calling thread and all that it starts.
pub fn install(isolation: Isolation) -> Result<()> {
    let metadata = if isolation.namespaces { METADATA } else { &[] };
    let always = [HARMLESS, HARMLESS_HERE, PRETENDED, metadata].concat();
    let mut rules: Rules = always.into_iter().map(|call| (call, Vec::new())).collect();
    let mut allow = |call: c_long, conditions: &[(u8, SeccompCmpOp, u64)]| -> Result<()> {
        rules.entry(call).or_default().push(rule(SeccompCmpArgLen::Dword, conditions)?);
        Ok(())
    };

    allow(SYS_clone, &[(0, MaskedEq(NEW_NAMESPACES as u64), 0)])?;
    allow(SYS_prlimit64, &[(0, Eq, 0)])?;
    // Other modes take room without changing the size, which is what the limits look at.
    allow(SYS_fallocate, &[(1, Eq, 0)])?;
    allow(
        SYS_fcntl,
        &[F_SETOWN, F_SETOWN_EX, F_SETLEASE, F_NOTIFY].map(|not| (1, Ne, not as u64)),
    )?;
    for request in [TCGETS, TCGETS2, TIOCGWINSZ, FIONREAD, FIONBIO, FIOCLEX, FIONCLEX] {
        allow(SYS_ioctl, &[(1, Eq, request as _)])?;
    }
    // A connected pair can reach nobody else, unless it is of datagrams.
    for kind in [SOCK_STREAM, SOCK_SEQPACKET] {
        allow(SYS_socketpair, &[(0, Eq, AF_UNIX as u64), (1, MaskedEq(0xf), kind as u64)])?;
    }
    allow(SYS_sendto, &[(5, Eq, 0)])?;
    // Before Linux 6.2, Landlock lets a file that is opened only for reading be truncated.
    for &(call, flags) in OPENS {
        allow(call, &[(flags, MaskedEq(O_TRUNC as u64), 0)])?;
        for mode in [O_WRONLY, O_RDWR] {
            allow(call, &[(flags, MaskedEq(O_ACCMODE as u64), mode as u64)])?;
        }
    }
    let pretended = PRETENDED.iter().map(|&call| (call, Vec::new())).collect();
    seccompiler::apply_filter(&compile(pretended, SeccompAction::Errno(0), SeccompAction::Allow)?)?;
    let program = compile(rules, SeccompAction::Allow, SeccompAction::Errno(ENOSYS as u32))?;
    Ok(seccompiler::apply_filter(&program)?)
}

/// Matches when every (argument, comparison, value) holds.
pub fn rule(
    width: SeccompCmpArgLen,
    conditions: &[(u8, SeccompCmpOp, u64)],
) -> Result<SeccompRule> {
    let conditions = conditions.iter().cloned().map(|(argument, comparison, value)| {
        SeccompCondition::new(argument, width.clone(), comparison, value)
    });
    Ok(SeccompRule::new(conditions.collect::<Result<_, _>>()?)?)
}

pub fn compile(
    rules: Rules,
    matched: SeccompAction,
    otherwise: SeccompAction,
) -> Result<BpfProgram> {
    let architecture = std::env::consts::ARCH.try_into()?;
    Ok(SeccompFilter::new(rules, otherwise, matched, architecture)?.try_into()?)
}
