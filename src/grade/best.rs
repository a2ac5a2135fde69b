//! Finds the attempt that counts under `--attempts best`.

use super::judging::with_choice;
use crate::judge::Judged;
use crate::notice::Entry;
use crate::report::{Attempt, Ignored, Submission};
use crate::roster::Chosen;

/// `results` has those of `latest`, and then those of its other attempts. `ignored` lists all
/// those others, and is corrected if one of them counts. Also gives the attempt that counts.
pub fn choose<'a>(
    latest: &'a Chosen,
    results: Vec<Judged>,
    ignored: &mut Vec<Ignored>,
) -> (Judged, &'a Chosen) {
    let cached: Vec<usize> = results.iter().map(|result| result.cached_tests).collect();
    let mut judged: Vec<Submission> = results.into_iter().map(|result| result.submission).collect();
    let attempts: Vec<&Chosen> = [latest].into_iter().chain(&latest.attempts).collect();
    let place = place_of_best(&judged);
    let counted = attempts[place];
    let count = judged.len();

    let mut others = Vec::new();
    let mut altered = Vec::new();
    for (index, (attempt, result)) in attempts.iter().zip(&judged).enumerate() {
        if index == place {
            continue;
        }
        others.push(Attempt::new(attempt.path.clone(), result.verdict, result.score));
        let lost_lines = attempt.notebook.as_ref().is_some_and(|cells| !cells.dropped.is_empty());
        if lost_lines && result.verdict.is_failure() {
            let reason = "it may need Jupyter for its shell commands or magics".to_owned();
            altered.push(Ignored { path: attempt.path.clone(), reason, ..Ignored::default() });
        }
    }

    let mut submission = with_choice(judged.swap_remove(place), counted);
    if place > 0 {
        // These doubts are about the problem, and the roster keeps them with the latest attempt.
        submission.likelier_entries.clone_from(&latest.likelier_entries);
        submission.possible_entries.clone_from(&latest.possible_entries);
        latest.give_way_to(counted, &submission.contestant, ignored);
    }
    submission.likelier_entries.extend(altered);
    submission.attempts = others;
    if count > 1 && submission.score.is_some() {
        let note = Entry::BestAttempt { path: counted.path.clone(), attempts: count };
        submission.notices.insert(0, note.into());
    }
    (Judged { submission, cached_tests: cached[place] }, counted)
}

/// Of equal scores, the first. An attempt without a score is taken if it could be the best, so that
/// the grade waits for it.
fn place_of_best(judged: &[Submission]) -> usize {
    let mut best = 0;
    for (place, attempt) in judged.iter().enumerate() {
        if attempt.score > judged[best].score {
            best = place;
        }
    }

    let Submission { score, max_score, .. } = judged[best];
    let is_unbeatable = max_score.0 > 0.0 && score >= Some(max_score);
    match judged.iter().position(|attempt| attempt.score.is_none()) {
        Some(unjudged) if !is_unbeatable => unjudged,
        _ => best,
    }
}
