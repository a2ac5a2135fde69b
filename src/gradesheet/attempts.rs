//! Which of several attempts counts. The results of the others stay with it.

use std::collections::HashSet;

use super::work::Work;
use crate::notice::Entry;
use crate::report::{Attempt, AttemptOrder, Ignored, Missing, Report, Submission};

const NOT_THE_BEST: &str = "one of several attempts, and only the best counts";

/// Of equal scores, the first. An attempt without a grade is taken if it could be the best, so that
/// the grade waits for it.
pub fn place_of_best(attempts: &[Submission]) -> usize {
    let mut best = 0;
    for (place, attempt) in attempts.iter().enumerate() {
        if attempt.score > attempts[best].score {
            best = place;
        }
    }

    let Submission { score, max_score, .. } = attempts[best];
    if max_score.0 > 0.0 && score >= Some(max_score) {
        return best;
    }
    let is_open = |attempt: &Submission| {
        attempt.score.is_none() || Work::submitted(attempt).altered.is_some()
    };
    attempts.iter().position(is_open).unwrap_or(best)
}

/// The attempt at `place`, with the others in it. Their files are added to `ignored`.
pub fn count(
    mut attempts: Vec<Submission>,
    place: usize,
    ignored: &mut Vec<Ignored>,
) -> Submission {
    let mut counted = attempts.remove(place);
    ignored.extend(files_of_others(&counted, &attempts, NOT_THE_BEST));
    if !attempts.is_empty() && counted.score.is_some() {
        let note =
            Entry::BestAttempt { path: counted.source.clone(), attempts: attempts.len() + 1 };
        counted.notices.insert(0, note.into());
    }
    counted.attempts = attempts;
    counted
}

/// Turns the results of `--attempts best` into those of `--attempts latest`. It changes nothing, and
/// returns false, if they do not say which attempt is the latest.
pub fn keep_latest(report: &mut Report, problem: &str) -> bool {
    let lacks_order = |own: &Submission| !own.attempts.is_empty() && own.order.is_none();
    if report.submissions.iter().any(|own| own.problem == problem && lacks_order(own)) {
        return false;
    }

    let mut relisted = HashSet::new();
    let mut earlier = Vec::new();
    for mut best in std::mem::take(&mut report.submissions) {
        if best.problem != problem {
            report.submissions.push(best);
            continue;
        }
        relisted.extend(files_of_others(&best, &best.attempts, NOT_THE_BEST));
        best.notices.retain(|notice| !notice.is_best_attempt());
        let mut others = std::mem::take(&mut best.attempts);
        others.insert(0, best);
        let place = others.iter().position(|own| own.order == Some(AttemptOrder::Latest));
        let mut latest = others.remove(place.unwrap_or(0));
        earlier.extend(files_of_others(&latest, &others, Ignored::EARLIER_ATTEMPT));

        latest.order = None;
        for other in others.into_iter().filter(|own| own.order == Some(AttemptOrder::Unsure)) {
            latest.rivals.push(Attempt::new(other.source, other.verdict, other.score));
        }
        let later = latest.unjudged_attempts.drain(..).filter(|own| !own.is_earlier);
        let unjudged: Vec<Ignored> = later.map(|own| own.file).collect();
        if unjudged.is_empty() {
            report.submissions.push(latest);
        } else {
            earlier.extend(files_of_others(
                &Submission::default(),
                &[latest.clone()],
                Ignored::EARLIER_ATTEMPT,
            ));
            let Submission { contestant, problem, .. } = latest;
            report.missing.push(Missing { contestant, problem, unjudged });
        }
    }

    report.ignored.retain(|file| !relisted.contains(file));
    report.ignored.extend(earlier);
    report.ignored.sort();
    true
}

fn files_of_others(counted: &Submission, others: &[Submission], reason: &str) -> Vec<Ignored> {
    let mut listed: HashSet<&String> = counted.paths().collect();
    let mut files = Vec::new();
    for other in others {
        for path in other.paths().filter(|path| listed.insert(path)) {
            let (path, reason) = (path.clone(), reason.to_owned());
            let contestant = Some(other.contestant.clone());
            files.push(Ignored { path, reason, contestant, ..Ignored::default() });
        }
    }
    files
}
