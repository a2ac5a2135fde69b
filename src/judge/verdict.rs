//! What a run earns, as a pure function of what the process did and what the checker said.

use crate::report::Verdict;
use crate::sandbox::{Limit, Limits, MIB, Outcome};

/// What the program's runtime wrote to standard error.
#[derive(Clone, Copy, Default)]
pub struct Complaints {
    pub out_of_memory: bool,
    pub uncaught_exception: bool,
}

/// `None` if the program ended well, so that its output decides.
pub fn of_outcome(
    outcome: &Outcome,
    limits: &Limits,
    complaints: Complaints,
) -> Option<(Verdict, String)> {
    let verdict = match outcome.exceeded {
        Some(Limit::Cpu | Limit::Wall) => Verdict::Tle,
        Some(Limit::Memory) => Verdict::Mle,
        Some(Limit::Output(_)) => Verdict::Ole,
        None if outcome.succeeded() => return None,
        None => {
            return want_of_memory(outcome, limits, complaints)
                .or(Some((Verdict::Rte, outcome.describe(limits))));
        }
    };
    Some((verdict, outcome.describe(limits)))
}

/// For a program that ended well, and whose output was rejected for `cause`.
pub fn of_rejection(
    outcome: &Outcome,
    limits: &Limits,
    complaints: Complaints,
    cause: String,
) -> (Verdict, String) {
    // Most runtimes exit with 0 when a thread other than the first dies.
    let crash = complaints
        .uncaught_exception
        .then(|| (Verdict::Rte, "a thread ended with an uncaught exception".to_owned()));
    want_of_memory(outcome, limits, complaints).or(crash).unwrap_or((Verdict::Wa, cause))
}

fn want_of_memory(
    outcome: &Outcome,
    limits: &Limits,
    complaints: Complaints,
) -> Option<(Verdict, String)> {
    let memory = limits.memory / MIB;
    let cause = match outcome.refused_allocation {
        Some(bytes) => format!("asked for {} MiB at once; the limit is {memory} MiB", bytes / MIB),
        None if complaints.out_of_memory => {
            format!("ran out of memory within the limit of {memory} MiB")
        }
        None => return None,
    };
    Some((Verdict::Mle, cause))
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::sandbox::Ending::{self, Exited, Signalled};
    use crate::sandbox::Sink;

    #[test]
    fn an_exceeded_limit_outranks_a_crash_and_a_clean_exit() {
        let limits = Limits::new(Duration::from_secs(1), 64 * MIB, MIB);
        let verdict = |exceeded, ending, refused_allocation, out_of_memory| {
            let outcome = Outcome { exceeded, refused_allocation, ..Outcome::of(ending) };
            let complaints = Complaints { out_of_memory, ..Complaints::default() };
            of_outcome(&outcome, &limits, complaints).map(|(verdict, _)| verdict)
        };
        let output = Some(Limit::Output(Sink::Files));
        for ending in [Exited(0), Exited(1), Signalled(libc::SIGSEGV), Ending::Stopped] {
            assert_eq!(verdict(Some(Limit::Cpu), ending, None, true), Some(Verdict::Tle));
            assert_eq!(verdict(Some(Limit::Memory), ending, None, false), Some(Verdict::Mle));
            assert_eq!(verdict(output, ending, Some(1), false), Some(Verdict::Ole));
        }
        assert_eq!(verdict(None, Exited(0), Some(1 << 40), true), None);
        assert_eq!(verdict(None, Exited(1), Some(1 << 40), false), Some(Verdict::Mle));
        assert_eq!(verdict(None, Signalled(libc::SIGABRT), None, false), Some(Verdict::Rte));
    }
}
