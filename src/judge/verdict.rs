//! What a run earns before its output is looked at: a pure function of what the process did.

use std::io;
use std::time::Duration;

use crate::report::Verdict;
use crate::sandbox::{Ending, Limit, Limits, MIB, Outcome};

/// `None` if the program ended well. `said_out_of_memory` is its runtime's own complaint.
pub fn of_outcome(
    outcome: &Outcome,
    limits: &Limits,
    said_out_of_memory: bool,
) -> Option<(Verdict, String)> {
    let memory = limits.memory / MIB;
    Some(match (outcome.passed, outcome.ending) {
        (Some(Limit::Cpu), ..) => {
            (Verdict::Tle, format!("used more than {} of CPU time", seconds(limits.cpu)))
        }
        (Some(Limit::Wall), ..) => {
            let cause = format!(
                "passed the wall-clock limit of {}: it sleeps or waits",
                seconds(limits.wall)
            );
            (Verdict::Tle, cause)
        }
        (Some(Limit::Memory), ..) => {
            (Verdict::Mle, format!("used more than {memory} MiB of memory"))
        }
        (Some(Limit::Output), ..) => {
            (Verdict::Ole, format!("wrote more than {} MiB", limits.output / MIB))
        }
        (None, Ending::Exited(0)) => return None,
        (None, ending) => want_of_memory(outcome, limits, said_out_of_memory)
            .unwrap_or_else(|| (Verdict::Rte, describe(ending))),
    })
}

/// MLE, if memory is why a program crashed or gave a wrong answer.
pub fn want_of_memory(
    outcome: &Outcome,
    limits: &Limits,
    said_so: bool,
) -> Option<(Verdict, String)> {
    let memory = limits.memory / MIB;
    let cause = match outcome.refused_allocation {
        Some(bytes) => format!("asked for {} MiB at once; the limit is {memory} MiB", bytes / MIB),
        None if said_so => format!("ran out of memory within the limit of {memory} MiB"),
        None => return None,
    };
    Some((Verdict::Mle, cause))
}

pub fn describe(ending: Ending) -> String {
    match ending {
        Ending::Exited(code) => format!("ended with exit code {code}"),
        Ending::Signalled(number) => match signal(number) {
            Some((name, meaning)) => format!("killed by {name}: {meaning}"),
            None => format!("killed by signal {number}"),
        },
        Ending::Stopped => "started too many processes".to_owned(),
        Ending::NotStarted(libc::ENOENT) => {
            "cannot start: its interpreter or loader is not among the system's".to_owned()
        }
        Ending::NotStarted(error) => {
            format!("cannot start: {}", io::Error::from_raw_os_error(error))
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_passed_limit_outranks_a_crash_and_a_clean_exit() {
        let limits = Limits::new(Duration::from_secs(1), 64 * MIB, MIB);
        let verdict = |passed, ending, refused_allocation, complained| {
            let (cpu, wall) = (Duration::ZERO, Duration::ZERO);
            let outcome = Outcome {
                ending,
                passed,
                cpu,
                wall,
                memory: 0,
                refused_allocation,
                saw_end_of_input: false,
            };
            of_outcome(&outcome, &limits, complained).map(|(verdict, _)| verdict)
        };
        for ending in [
            Ending::Exited(0),
            Ending::Exited(1),
            Ending::Signalled(libc::SIGSEGV),
            Ending::Stopped,
        ] {
            assert_eq!(verdict(Some(Limit::Cpu), ending, None, true), Some(Verdict::Tle));
            assert_eq!(verdict(Some(Limit::Memory), ending, None, false), Some(Verdict::Mle));
            assert_eq!(verdict(Some(Limit::Output), ending, Some(1), false), Some(Verdict::Ole));
        }
        assert_eq!(verdict(None, Ending::Exited(0), Some(1 << 40), true), None);
        assert_eq!(verdict(None, Ending::Exited(1), Some(1 << 40), false), Some(Verdict::Mle));
        assert_eq!(
            verdict(None, Ending::Signalled(libc::SIGABRT), None, false),
            Some(Verdict::Rte)
        );
    }
}
