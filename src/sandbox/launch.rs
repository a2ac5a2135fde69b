//! Starting a program.
//!
//! Filters bind a thread and what it starts. So one thread of the helper installs them, once, and
//! does nothing but launch; the other stays free to mount, kill and clean up.

use std::ffi::{CString, c_char, c_int, c_void};
use std::os::fd::{AsRawFd, BorrowedFd, RawFd};
use std::path::Path;
use std::sync::mpsc::{self, Receiver, Sender};
use std::{io, ptr, thread};

use anyhow::{Context, Result, anyhow, ensure};
use rustix::io::Errno;
use rustix::process::{Gid, Resource, Rlimit, Signal, Uid, getrlimit, setrlimit};
use rustix::thread::{CapabilitySet, CapabilitySets};

use super::namespaces::NOBODY;
use super::supervisor::{SyscallSupervisor, Watched};
use super::{Command, Isolation, Limits, addresses, seccomp};

const EXEC: &str = "execute the program";

/// Who the program runs as, which decides whether the kernel can cap its processes.
#[derive(Clone, Copy, PartialEq)]
pub enum Identity {
    /// Alone in a user namespace.
    Nobody,
    /// In a user namespace with only the helper.
    UserApart,
    /// Root, or among the user's other processes.
    User,
}

pub enum Launched {
    Running(i32),
    /// The error number of `execve`.
    NotStarted(i32),
}

pub struct Launcher {
    identity: Identity,
    orders: Sender<Order>,
    results: Receiver<Result<Launched>>,
}

struct Order {
    arguments: Vec<CString>,
    environment: Vec<CString>,
    folder: CString,
    streams: Vec<RawFd>,
    ruleset: Option<RawFd>,
    reads_proc: bool,
    limits: Vec<(Resource, u64)>,
    as_nobody: bool,
}

impl Launcher {
    pub fn start(
        isolation: Isolation,
        identity: Identity,
        watches_opens: bool,
    ) -> Result<(Self, Option<SyscallSupervisor>)> {
        let mut pass = [0; 8];
        rustix::rand::getrandom(&mut pass, rustix::rand::GetRandomFlags::empty())?;
        let pass = u64::from_ne_bytes(pass);
        let watched = Watched {
            forks: identity == Identity::User,
            signals: isolation.landlock && !isolation.namespaces,
            opens: watches_opens,
        };
        let (orders, inbox) = mpsc::channel::<Order>();
        let (outbox, results) = mpsc::channel();
        let (tell_ready, ready) = mpsc::channel();
        thread::Builder::new().spawn(move || {
            let mut stack = vec![0u128; 4096];
            // Before the filters, which forbid it. Where it is refused, `grade` says so.
            addresses::fix();
            // A send fails only when the helper is on its way out.
            let _ = tell_ready.send(install_filters(isolation, watched, pass));
            for order in inbox {
                let _ = outbox.send(spawn(&order, &mut stack, pass));
            }
        })?;
        Ok((Self { identity, orders, results }, ready.recv()??))
    }

    pub fn launch(
        &self,
        command: &Command,
        folder: &Path,
        streams: &[BorrowedFd<'_>],
        ruleset: Option<BorrowedFd<'_>>,
    ) -> Result<Launched> {
        ensure!(!command.arguments.is_empty(), "the command is empty");
        let strings = |texts: &[String]| -> Result<Vec<CString>> {
            Ok(texts.iter().map(|text| CString::new(text.as_str())).collect::<Result<_, _>>()?)
        };
        let order = Order {
            arguments: strings(&command.arguments)?,
            environment: strings(&command.environment)?,
            folder: CString::new(folder.as_os_str().as_encoded_bytes())?,
            streams: streams.iter().map(AsRawFd::as_raw_fd).collect(),
            ruleset: ruleset.map(|ruleset| ruleset.as_raw_fd()),
            reads_proc: command.reads_proc,
            limits: resource_limits(&command.limits, self.identity)?,
            as_nobody: self.identity == Identity::Nobody,
        };
        // The descriptors stay borrowed until the result has come.
        self.orders.send(order).map_err(|_| anyhow!("the launching thread has ended"))?;
        self.results.recv()?
    }
}

fn install_filters(
    isolation: Isolation,
    watched: Watched,
    pass: u64,
) -> Result<Option<SyscallSupervisor>> {
    rustix::thread::set_no_new_privs(true)?;
    let supervisor =
        isolation.supervisor.then(|| SyscallSupervisor::install(watched, pass)).transpose()?;
    if isolation.seccomp {
        seccomp::install(isolation).context("cannot install the seccomp filter")?;
    }
    Ok(supervisor)
}

/// Address space is never limited: runtimes reserve far more than they use.
fn resource_limits(limits: &Limits, identity: Identity) -> Result<Vec<(Resource, u64)>> {
    let ceiling = |resource: Resource| getrlimit(resource).maximum.unwrap_or(u64::MAX);
    let exactly = |resource: Resource, value: u64, remedy: &str| {
        ensure!(
            value <= ceiling(resource),
            "a hard limit of this shell is too low: raise `{remedy}`"
        );
        Ok((resource, value))
    };
    let at_most = |resource: Resource, value: u64| (resource, value.min(ceiling(resource)));
    let mut resources = vec![
        exactly(Resource::Stack, limits.stack, "ulimit -Hs")?,
        exactly(Resource::Fsize, limits.written + 1, "ulimit -Hf")?,
        // Only a backstop, should the helper be killed.
        at_most(Resource::Cpu, limits.cpu.mul_f64(limits.grace + 1.0).as_secs() + 3),
        // One byte, unlike none, also keeps crash reporters from starting: see core(5).
        at_most(Resource::Core, 1),
        at_most(Resource::Nofile, 512),
    ];
    match identity {
        Identity::Nobody => resources.push(at_most(Resource::Nproc, limits.tasks)),
        // The helper's two threads are counted too.
        Identity::UserApart => resources.push(at_most(Resource::Nproc, limits.tasks + 2)),
        Identity::User => {}
    }
    Ok(resources)
}

/// What the child reads and writes while it shares the helper's memory.
struct Child<'a> {
    order: &'a Order,
    arguments: Vec<*const c_char>,
    environment: Vec<*const c_char>,
    failure: Option<(&'static str, Errno)>,
}

fn spawn(order: &Order, stack: &mut [u128], pass: u64) -> Result<Launched> {
    extern "C" fn enter(child: *mut c_void) -> c_int {
        // SAFETY: this is the `Child` of `spawn`, whose thread sleeps until this one execs or ends.
        let child = unsafe { &mut *child.cast::<Child<'_>>() };
        child.failure = child.become_program().err();
        127
    }
    let pointers = |strings: &[CString]| -> Vec<*const c_char> {
        strings.iter().map(|string| string.as_ptr()).chain([ptr::null()]).collect()
    };
    let (arguments, environment) = (pointers(&order.arguments), pointers(&order.environment));
    let mut child = Child { order, arguments, environment, failure: None };
    // musl hands the optional arguments to the kernel only if a flag uses them. `CLONE_CHILD_SETTID`
    // uses the last, so all three arrive, and the first, which the kernel ignores, carries the pass.
    let flags = libc::CLONE_VM | libc::CLONE_VFORK | libc::CLONE_CHILD_SETTID | libc::SIGCHLD;
    let (mut own_id, no_storage): (libc::pid_t, _) = (0, ptr::null_mut::<c_void>());
    let top = stack.as_mut_ptr_range().end;
    // SAFETY: the child has an aligned stack of its own, and neither allocates nor locks. `child`
    // and `own_id` outlive it, since this thread sleeps until it execs or ends.
    let id = unsafe {
        let argument = (&raw mut child).cast();
        libc::clone(enter, top.cast(), flags, argument, pass, no_storage, &raw mut own_id)
    };
    ensure!(id > 0, "cannot start a process (see `ulimit -u`): {}", io::Error::last_os_error());
    match child.failure {
        None => Ok(Launched::Running(id)),
        Some((EXEC, error))
            if ![Errno::NOMEM, Errno::AGAIN, Errno::TXTBSY, Errno::IO].contains(&error) =>
        {
            Ok(Launched::NotStarted(error.raw_os_error()))
        }
        Some((step, error)) => Err(anyhow!("cannot {step}: {error}")),
    }
}

impl Child<'_> {
    /// Returns only on failure, with the step that failed.
    fn become_program(&self) -> Result<(), (&'static str, Errno)> {
        let step =
            |name: &'static str, result: Result<(), Errno>| result.map_err(|error| (name, error));
        step("leave the terminal", rustix::process::setsid().map(drop))?;
        step("connect the streams", self.connect_streams())?;
        step("enter the working folder", rustix::process::chdir(&*self.order.folder))?;
        step("set the limits", self.set_limits())?;
        step("give up privileges", self.give_up_privileges())?;
        step(
            "bind the program to the helper",
            rustix::process::set_parent_process_death_signal(Some(Signal::KILL)),
        )?;
        step("apply Landlock", self.apply_landlock())?;
        step(EXEC, self.execute())
    }

    fn connect_streams(&self) -> Result<(), Errno> {
        (0..).zip(&self.order.streams).try_for_each(|(number, &stream)| {
            // SAFETY: the stream is open, and the child's table of descriptors is its own.
            checked(unsafe { libc::dup2(stream, number) }.into())
        })
    }

    fn set_limits(&self) -> Result<(), Errno> {
        self.order.limits.iter().try_for_each(|&(resource, value)| {
            // Programs often raise their own stack, which counts as memory anyway.
            let maximum =
                if resource == Resource::Stack { getrlimit(resource).maximum } else { Some(value) };
            setrlimit(resource, Rlimit { current: Some(value), maximum })
        })
    }

    fn give_up_privileges(&self) -> Result<(), Errno> {
        if self.order.as_nobody {
            let (user, group) = (Uid::from_raw(NOBODY), Gid::from_raw(NOBODY));
            rustix::thread::set_thread_groups(&[])?;
            rustix::thread::set_thread_res_gid(group, group, group)?;
            rustix::thread::set_thread_res_uid(user, user, user)?;
        }
        let none = CapabilitySet::empty();
        rustix::thread::set_capabilities(
            None,
            CapabilitySets { effective: none, permitted: none, inheritable: none },
        )
    }

    fn apply_landlock(&self) -> Result<(), Errno> {
        self.order.ruleset.map_or(Ok(()), |ruleset| {
            if self.order.reads_proc {
                super::landlock::allow_own_process(ruleset)?;
            }
            // SAFETY: the call takes only integers.
            checked(unsafe { libc::syscall(libc::SYS_landlock_restrict_self, ruleset, 0) })
        })
    }

    fn execute(&self) -> Result<(), Errno> {
        // SAFETY: all zeros is the empty signal set. Both lists end in a null pointer and point at
        // the order's strings, and `launch` has checked that there is a first argument.
        unsafe {
            let none: libc::sigset_t = std::mem::zeroed();
            libc::sigprocmask(libc::SIG_SETMASK, &none, ptr::null_mut());
            checked(
                libc::execve(self.arguments[0], self.arguments.as_ptr(), self.environment.as_ptr())
                    .into(),
            )
        }
    }
}

fn checked(result: libc::c_long) -> Result<(), Errno> {
    match result {
        0.. => Ok(()),
        _ => Err(Errno::from_io_error(&io::Error::last_os_error()).unwrap_or(Errno::INVAL)),
    }
}
