//! What a process did, in words.

use std::io;
use std::time::Duration;

use super::{Ending, Limit, Limits, MIB, Outcome, Sink};

impl Outcome {
    pub fn describe(&self, limits: &Limits) -> String {
        match self.exceeded {
            Some(Limit::Cpu) => format!("used more than {} of CPU time", seconds(limits.cpu)),
            Some(Limit::Wall) => {
                format!(
                    "exceeded the wall-clock limit of {}: it sleeps or waits",
                    seconds(limits.wall)
                )
            }
            Some(Limit::Memory) => format!("used more than {} MiB of memory", limits.memory / MIB),
            Some(Limit::Output(sink)) => {
                let sink = match sink {
                    Sink::StandardOutput => "standard output",
                    Sink::StandardError => "standard error",
                    Sink::Files => "files",
                };
                format!("wrote more than {} MiB, most of it to {sink}", limits.output / MIB)
            }
            None => self.ending.describe(),
        }
    }
}

impl Ending {
    pub fn describe(self) -> String {
        match self {
            Ending::Exited(code) => format!("ended with exit code {code}"),
            Ending::Signalled(number) => match signal(number) {
                Some((name, meaning)) => format!("killed by {name}: {meaning}"),
                None => format!("killed by signal {number}"),
            },
            Ending::Stopped => "started too many processes".to_owned(),
            Ending::NotStarted(libc::ENOENT) => {
                "cannot start: the interpreter or loader that it names was not found".to_owned()
            }
            Ending::NotStarted(error) => {
                format!("cannot start: {}", io::Error::from_raw_os_error(error))
            }
        }
    }
}

fn signal(number: i32) -> Option<(&'static str, &'static str)> {
    Some(match number {
        libc::SIGSEGV => ("SIGSEGV", "a bad memory access, such as an index out of range"),
        libc::SIGABRT => {
            ("SIGABRT", "it aborted, as on a failed assertion or an uncaught exception")
        }
        libc::SIGFPE => ("SIGFPE", "an arithmetic error, such as a division by zero"),
        libc::SIGILL => ("SIGILL", "an illegal instruction, often from undefined behaviour"),
        libc::SIGBUS => ("SIGBUS", "a bad memory access"),
        libc::SIGTRAP => ("SIGTRAP", "a trap, often from undefined behaviour"),
        libc::SIGPIPE => ("SIGPIPE", "it wrote to a pipe that nobody reads"),
        libc::SIGALRM => ("SIGALRM", "its own alarm went off"),
        libc::SIGSYS => ("SIGSYS", "a system call of another architecture"),
        libc::SIGTERM => ("SIGTERM", "it was asked to stop"),
        libc::SIGKILL => ("SIGKILL", "by itself, or by a machine that is out of memory"),
        _ => return None,
    })
}

fn seconds(time: Duration) -> String {
    format!("{} s", time.as_millis() as f64 / 1e3)
}
