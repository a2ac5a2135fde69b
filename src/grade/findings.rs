//! What is looked for after judging: a small failing input, the line of an error, and inputs that
//! fail accepted submissions. None of them changes a verdict.

use std::collections::HashMap;

use anyhow::Result;

use crate::judge::{self, Entry, Task, debug};
use crate::notice::{self, Class};
use crate::program::Machine;
use crate::progress::Progress;
use crate::report::{Diagnosis, Report, Search, Submission, Verdict};
use crate::settings::{ClassSettings, StressLimits};
use crate::stress::{Accepted, Group, Obstacle};
use crate::{interrupt, pool, stress};

/// There is an entry for each of the report's submissions.
pub fn add(
    machine: &Machine,
    settings: &ClassSettings,
    entries: &[Entry<'_>],
    report: &mut Report,
    progress: &dyn Progress,
) {
    if settings.shrink {
        shrink(machine, entries, report, progress);
    }
    if settings.debug {
        diagnose(machine, entries, report, progress);
    }
    notice::remove_repeats(&mut report.notices);
}

/// Ctrl-C ends the search, and keeps what it has found. `others` are the entries of the rest of the
/// class, if only a part of it is graded.
pub fn add_weak_tests(
    machine: &Machine,
    limits: StressLimits,
    tasks: &[Task],
    [entries, others]: [&[Entry<'_>]; 2],
    report: &mut Report,
    progress: &dyn Progress,
) {
    let judged_others =
        judge::judge_all(machine, others, "Judging the rest of the class", progress);
    for task in tasks {
        let problem = task.problem.name.clone();
        let own = entries
            .iter()
            .zip(&report.submissions)
            .enumerate()
            .map(|(place, pair)| (Some(place), pair));
        let rest = others.iter().zip(judged_others.iter().map(|judged| &judged.submission));
        let mut all: Vec<_> = own.chain(rest.map(|pair| (None, pair))).collect();
        all.retain(|(_, (_, submission))| {
            submission.problem == problem && submission.verdict == Verdict::Ac
        });
        // Every shard then makes the same search.
        all.sort_by_key(|(_, (entry, _))| entry.contestant);
        let places: Vec<Option<usize>> = all.iter().map(|(place, _)| *place).collect();
        let accepted: Vec<Accepted<'_>> = all
            .into_iter()
            .map(|(_, (entry, submission))| Accepted { entry, submission })
            .collect();

        let programs = places.iter().flatten().count();
        let untried = Search { problem: problem.clone(), programs, ..Search::default() };
        if programs == 0 {
            report.searches.push(untried);
            continue;
        }
        match stress::search_class(machine, task, &accepted, Group::Class, limits, progress) {
            Ok(found) => {
                report.searches.push(Search { programs, ..found.search });
                for (place, counterexample) in places.into_iter().zip(found.counterexamples) {
                    if let Some(place) = place {
                        report.submissions[place].counterexample = counterexample;
                    }
                }
            }
            Err(_) if interrupt::requested() => {
                report.searches.push(Search { interrupted: true, ..untried });
            }
            Err(error) => {
                let cause = format!("{error:#}");
                report.notices.push(Class::CannotStress { problem, cause: cause.into() }.into());
            }
        }
    }
}

fn shrink(machine: &Machine, entries: &[Entry<'_>], report: &mut Report, progress: &dyn Progress) {
    progress.start("Shrinking", "submissions", entries.len());
    let mut materials = HashMap::new();
    for (entry, submission) in entries.iter().zip(&mut report.submissions) {
        if interrupt::requested() {
            return;
        }
        let problem = &entry.task.problem;
        if let Some(obstacle) = Obstacle::to_one_program(problem) {
            let cause = obstacle.to_string();
            report
                .notices
                .push(Class::CannotShrink { problem: problem.name.clone(), cause }.into());
        } else {
            match stress::shrink_failure(
                machine,
                entry,
                submission,
                materials.entry(&problem.name).or_default(),
            ) {
                Ok(shrunk) => submission.shrunk = shrunk,
                Err(_) if interrupt::requested() => return,
                Err(error) => {
                    let source = submission.source.clone();
                    let error = format!("{error:#}");
                    report
                        .notices
                        .push(Class::ShrinkingFailed { source, error: error.into() }.into());
                }
            }
        }
        progress.advance(1);
    }
}

fn diagnose(
    machine: &Machine,
    entries: &[Entry<'_>],
    report: &mut Report,
    progress: &dyn Progress,
) {
    progress.start("Debugging", "submissions", entries.len());
    let pairs: Vec<(&Entry<'_>, &Submission)> = entries.iter().zip(&report.submissions).collect();
    let found = pool::map(&mut vec![(); machine.jobs], &pairs, |(), (entry, submission)| {
        interrupt::check()?;
        let diagnosis = diagnose_submission(machine, entry, submission);
        progress.advance(1);
        Ok(diagnosis)
    });

    // After an interruption there are none.
    for (submission, diagnosis) in report.submissions.iter_mut().zip(found.unwrap_or_default()) {
        match diagnosis {
            Ok(diagnosis) => submission.diagnosis = diagnosis,
            Err(error) => {
                let source = submission.source.clone();
                let error = format!("{error:#}");
                report.notices.push(Class::DebuggingFailed { source, error: error.into() }.into());
            }
        }
    }
}

fn diagnose_submission(
    machine: &Machine,
    entry: &Entry<'_>,
    submission: &Submission,
) -> Result<Option<Diagnosis>> {
    for (result, test) in submission.tests.iter().zip(&entry.task.tests) {
        if result.verdict.is_failure() && result.verdict != Verdict::Je {
            let input = entry.build_input()?;
            return debug::diagnose(machine, &entry.task.problem, input, test).map(Some);
        }
    }
    if submission.verdict == Verdict::Ac {
        return debug::diagnose_source(machine, &entry.task.problem, &entry.build_input()?);
    }
    Ok(None)
}
