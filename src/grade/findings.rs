//! What is looked for once the verdicts stand, and changes none: a small failing input, and the
//! line of a failure.

use super::Request;
use crate::judge::{Entry, debug};
use crate::program::Machine;
use crate::progress::Progress;
use crate::report::{Report, Submission, Verdict};
use crate::{interrupt, pool, stress};

/// There is an entry for each of the report's submissions.
pub fn add(
    machine: &Machine,
    request: &Request,
    entries: &[Entry<'_>],
    report: &mut Report,
    progress: &dyn Progress,
) {
    if request.settings.shrink {
        shrink(machine, entries, report, progress);
    }
    if request.settings.debug {
        diagnose(machine, entries, report, progress);
    }
}

fn shrink(machine: &Machine, entries: &[Entry<'_>], report: &mut Report, progress: &dyn Progress) {
    progress.start("Shrinking", "submissions", entries.len());
    for (entry, submission) in
        entries.iter().zip(&mut report.submissions).take_while(|_| !interrupt::requested())
    {
        let (problem, source) = (&entry.task.problem, &submission.source);
        let warning =
            match stress::obstacle(problem).or_else(|| stress::lacks_means(machine, problem)) {
                Some(obstacle) => {
                    Some(format!("--shrink does nothing for {}: {obstacle}", problem.name))
                }
                None => match stress::shrink_failure(machine, entry, submission) {
                    Ok(shrunk) => {
                        submission.shrunk = shrunk;
                        None
                    }
                    Err(error) => Some(format!("cannot shrink the failure of {source}: {error:#}")),
                },
            };
        report
            .warnings
            .extend(warning.filter(|it| !report.warnings.contains(it) && !interrupt::requested()));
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
    let diagnoses = pool::map(&mut vec![(); machine.jobs], &pairs, |(), (entry, submission)| {
        interrupt::check()?;
        let mut tests = submission.tests.iter().zip(&entry.task.tests);
        let failed =
            tests.find(|(result, _)| result.verdict.is_failure() && result.verdict != Verdict::Je);
        let diagnosis = failed.map(|(_, test)| {
            debug::diagnose(machine, &entry.task.problem, entry.build_input()?, test)
        });
        progress.advance(1);
        Ok(diagnosis.transpose())
    });
    for (submission, diagnosis) in report.submissions.iter_mut().zip(diagnoses.unwrap_or_default())
    {
        match diagnosis {
            Ok(diagnosis) => submission.diagnosis = diagnosis,
            Err(error) => {
                report.warnings.push(format!("cannot debug {}: {error:#}", submission.source))
            }
        }
    }
}
