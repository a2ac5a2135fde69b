//! The verdict of a run, as pure functions of what the process did and what the checker said.
//!
//! [`of_outcome`] comes first. If it finds that the run failed, [`of_failed_run`] decides.
//! Otherwise the output is checked, and [`of_ruling`] decides.

use crate::report::{NearMissKind, Verdict};
use crate::ruling::Ruling;
use crate::sandbox::{Ending, Limit, Limits, MIB, Outcome};

/// The errors that the program's runtime reported on standard error.
#[derive(Clone, Copy, Default)]
pub struct RuntimeErrors {
    pub out_of_memory: bool,
    pub uncaught_exception: bool,
}

/// The program crashed, exited with an error code or exceeded a limit.
pub struct FailedRun {
    pub verdict: Verdict,
    pub cause: String,
}

/// The final result of a run.
pub struct Decision {
    pub verdict: Verdict,
    /// The messages and the points that go with the verdict.
    pub ruling: Ruling,
    /// Set if only the exit code was wrong.
    pub near_miss: Option<NearMissKind>,
}

impl Decision {
    fn new(verdict: Verdict, ruling: Ruling) -> Self {
        Self { verdict, ruling, near_miss: None }
    }

    fn failed(verdict: Verdict, cause: String) -> Self {
        Self::new(verdict, Ruling::rejected(cause))
    }
}

/// How the run failed. None if the program ended normally, so that its output decides.
pub fn of_outcome(outcome: &Outcome, limits: &Limits, errors: RuntimeErrors) -> Option<FailedRun> {
    let verdict = match outcome.exceeded {
        Some(Limit::Cpu | Limit::Wall) => Verdict::Tle,
        Some(Limit::Memory) => Verdict::Mle,
        Some(Limit::Output(_)) => Verdict::Ole,
        None if outcome.succeeded() => return None,
        None => {
            if let Some(cause) = lack_of_memory(outcome, limits, errors) {
                return Some(FailedRun { verdict: Verdict::Mle, cause });
            }
            Verdict::Rte
        }
    };
    Some(FailedRun { verdict, cause: outcome.describe(limits) })
}

/// Whether the verdict is RTE for a program that exited by itself, and was not killed by a signal.
/// The output of such a program may be complete and right.
pub fn is_error_exit(verdict: Verdict, outcome: &Outcome) -> bool {
    verdict == Verdict::Rte && matches!(outcome.ending, Ending::Exited(_))
}

/// Decides a run that failed. `ruling` is what the checker or the interactor said, if anything.
pub fn of_failed_run(
    failed: FailedRun,
    outcome: &Outcome,
    ruling: Option<Ruling>,
    ignores_exit_code: bool,
) -> Decision {
    let FailedRun { verdict, cause } = failed;
    let ruling = match ruling {
        Some(ruling) if ruling.accepted && is_error_exit(verdict, outcome) => ruling,
        _ => return Decision::failed(verdict, cause),
    };

    // The output is right, and only the exit code is wrong.
    if ignores_exit_code {
        let message = format!("{cause}, which is forgiven");
        Decision::new(Verdict::Ac, Ruling { message, is_for_judges: false, ..ruling })
    } else {
        Decision { near_miss: Some(NearMissKind::ExitCode), ..Decision::failed(verdict, cause) }
    }
}

/// Decides a run that ended normally, or that the interactor rejected before it could fail.
pub fn of_ruling(
    ruling: Ruling,
    interactor_rejected_first: bool,
    outcome: &Outcome,
    limits: &Limits,
    errors: RuntimeErrors,
) -> Decision {
    if ruling.accepted {
        return Decision::new(Verdict::Ac, ruling);
    }
    if interactor_rejected_first {
        return Decision::new(Verdict::Wa, ruling);
    }

    // A program may catch a failed allocation and go on.
    if let Some(cause) = lack_of_memory(outcome, limits, errors) {
        return Decision::failed(Verdict::Mle, cause);
    }
    // Most runtimes exit with 0 when a thread other than the main thread dies.
    if errors.uncaught_exception {
        let cause = "a thread ended with an uncaught exception".to_owned();
        return Decision::failed(Verdict::Rte, cause);
    }
    Decision::new(Verdict::Wa, ruling)
}

/// The message for a program that did not get the memory that it asked for.
fn lack_of_memory(outcome: &Outcome, limits: &Limits, errors: RuntimeErrors) -> Option<String> {
    let limit = limits.memory / MIB;
    if let Some(bytes) = outcome.refused_allocation {
        Some(format!("asked for {} MiB at once; the limit is {limit} MiB", bytes / MIB))
    } else if errors.out_of_memory {
        Some(format!("ran out of memory within the limit of {limit} MiB"))
    } else {
        None
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::report::Verdict::{Ac, Mle, Rte, Tle, Wa};
    use crate::sandbox::Ending::{Exited, Signalled};
    use crate::sandbox::Sink;

    const NO_ERRORS: RuntimeErrors =
        RuntimeErrors { out_of_memory: false, uncaught_exception: false };
    const OUT_OF_MEMORY: RuntimeErrors = RuntimeErrors { out_of_memory: true, ..NO_ERRORS };
    const UNCAUGHT: RuntimeErrors = RuntimeErrors { uncaught_exception: true, ..NO_ERRORS };

    fn limits() -> Limits {
        Limits::new(Duration::from_secs(1), 64 * MIB, MIB)
    }

    /// A checker's ruling, with points and a message that is only for judges.
    fn ruling(accepted: bool) -> Ruling {
        Ruling {
            accepted,
            message: "secret".to_owned(),
            is_for_judges: true,
            team_message: String::new(),
            points: Some(3.0),
            is_inexact: false,
        }
    }

    #[test]
    fn an_exceeded_limit_outranks_a_crash_and_a_clean_exit() {
        let verdict = |exceeded, ending, refused_allocation, out_of_memory| {
            let outcome = Outcome { exceeded, refused_allocation, ..Outcome::of(ending) };
            let errors = RuntimeErrors { out_of_memory, ..RuntimeErrors::default() };
            of_outcome(&outcome, &limits(), errors).map(|failed| failed.verdict)
        };
        let output = Some(Limit::Output(Sink::Files));
        for ending in [Exited(0), Exited(1), Signalled(libc::SIGSEGV), Ending::Stopped] {
            assert_eq!(verdict(Some(Limit::Cpu), ending, None, true), Some(Tle));
            assert_eq!(verdict(Some(Limit::Memory), ending, None, false), Some(Mle));
            assert_eq!(verdict(output, ending, Some(1), false), Some(Verdict::Ole));
        }
        assert_eq!(verdict(None, Exited(0), Some(1 << 40), true), None);
        assert_eq!(verdict(None, Exited(1), Some(1 << 40), false), Some(Mle));
        assert_eq!(verdict(None, Signalled(libc::SIGABRT), None, false), Some(Rte));
    }

    #[test]
    fn only_an_exit_code_after_a_right_output_can_be_forgiven() {
        let exit = Outcome::of(Exited(1));
        let crash = Outcome::of(Signalled(libc::SIGSEGV));
        let timeout = Outcome { exceeded: Some(Limit::Cpu), ..exit };
        let no_memory = Outcome { refused_allocation: Some(1 << 40), ..exit };

        // The run, whether its output is right, whether exit codes are ignored, and the result.
        let cases = [
            (exit, Some(true), true, Ac, None),
            (exit, Some(true), false, Rte, Some(NearMissKind::ExitCode)),
            (exit, Some(false), true, Rte, None),
            (exit, Some(false), false, Rte, None),
            (exit, None, true, Rte, None),
            (crash, Some(true), true, Rte, None),
            (crash, Some(true), false, Rte, None),
            (timeout, Some(true), true, Tle, None),
            (no_memory, Some(true), true, Mle, None),
        ];
        for (row, (outcome, is_right, ignores, verdict, near_miss)) in cases.into_iter().enumerate()
        {
            let failed = of_outcome(&outcome, &limits(), NO_ERRORS).unwrap();
            let cause = failed.cause.clone();
            let decision = of_failed_run(failed, &outcome, is_right.map(ruling), ignores);

            assert_eq!((decision.verdict, decision.near_miss), (verdict, near_miss), "row {row}");
            assert!(decision.ruling.message.starts_with(&cause), "row {row}");
            assert!(!decision.ruling.is_for_judges, "row {row}");
            assert_eq!(decision.ruling.points.is_some(), verdict == Ac, "row {row}");
        }
    }

    #[test]
    fn a_runtime_error_explains_a_wrong_output_unless_the_interactor_rejected_it_first() {
        let normal = Outcome::of(Exited(0));
        let no_memory = Outcome { refused_allocation: Some(1 << 40), ..normal };
        let both = RuntimeErrors { out_of_memory: true, uncaught_exception: true };

        // The run, its errors, whether it is accepted, whether it was rejected first, the result.
        let cases = [
            (normal, NO_ERRORS, true, false, Ac),
            (no_memory, both, true, false, Ac),
            (normal, NO_ERRORS, false, false, Wa),
            (normal, UNCAUGHT, false, false, Rte),
            (normal, OUT_OF_MEMORY, false, false, Mle),
            (normal, both, false, false, Mle),
            (no_memory, NO_ERRORS, false, false, Mle),
            (no_memory, both, false, true, Wa),
        ];
        for (row, (outcome, errors, accepted, first, verdict)) in cases.into_iter().enumerate() {
            let decision = of_ruling(ruling(accepted), first, &outcome, &limits(), errors);

            assert_eq!(decision.verdict, verdict, "row {row}");
            let keeps_ruling = decision.ruling == ruling(accepted);
            assert_eq!(keeps_ruling, matches!(verdict, Ac | Wa), "row {row}");
        }
    }
}
