//! Ctrl-C, noticed wherever the judge waits.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};

use anyhow::Result;
use rustix::event::{PollFd, Timespec, poll};
use rustix::io::Errno;
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM, SIGXFSZ};

static REQUESTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

#[derive(Debug, thiserror::Error)]
#[error("interrupted")]
pub struct Interrupted;

/// From now on a signal asks for an orderly stop, and does not end the process.
pub fn catch() -> Result<()> {
    static IS_CAUGHT: AtomicBool = AtomicBool::new(false);
    if IS_CAUGHT.swap(true, Ordering::Relaxed) {
        return Ok(());
    }
    // With a handler, exceeding `ulimit -f` is an error that can be reported.
    signal_hook::flag::register(SIGXFSZ, Arc::default())?;
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let ignored = status.lines().find_map(|line| line.strip_prefix("SigIgn:"));
    let ignored = ignored.and_then(|mask| u64::from_str_radix(mask.trim(), 16).ok()).unwrap_or(0);
    let under_nohup = ignored & (1 << (SIGHUP - 1)) != 0;
    for signal in [SIGINT, SIGTERM].into_iter().chain((!under_nohup).then_some(SIGHUP)) {
        signal_hook::flag::register(signal, Arc::clone(&REQUESTED))?;
    }
    Ok(())
}

pub fn requested() -> bool {
    REQUESTED.load(Ordering::Relaxed)
}

pub fn check() -> Result<(), Interrupted> {
    if requested() { Err(Interrupted) } else { Ok(()) }
}

/// Waits until one of `descriptors` is ready, or fails with [`Interrupted`].
pub fn wait_for(descriptors: &mut [PollFd<'_>]) -> Result<()> {
    loop {
        check()?;
        match poll(descriptors, Some(&Timespec { tv_sec: 0, tv_nsec: 50_000_000 })) {
            Ok(0) | Err(Errno::INTR) => {}
            Ok(_) => return Ok(()),
            Err(error) => return Err(error.into()),
        }
    }
}
