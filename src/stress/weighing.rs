//! What a search makes of a failure: whether it is fair, new, and happens again.

use anyhow::Result;

use super::answers;
use super::fairness::{Fairness, Vote};
use super::findings::Witness;
use super::search::{Search, is_slow};
use super::supply::{Draw, Origin};
use super::trial::{Candidate, Source, Trial, Validation};
use crate::problem::Test;
use crate::report::Verdict;

/// How often the line that ends an input is added again, to see if a program only wanted more.
const EXTRA_LAST_LINES: usize = 3;
const MAX_DISPUTES: usize = 2;

impl Search<'_> {
    /// Takes out the failures that can be excused, and says whether the others are fair.
    pub(super) fn weigh(&self, witness: &mut Witness) -> Result<Fairness> {
        let Witness { judged, doubt, origin } = witness;
        let is_unchecked = self.is_unchecked(*origin);
        if is_unchecked {
            if !self.has_undefined_answer && answers::is_undefined(&judged.test.answer)? {
                return Ok(Fairness::Unclear);
            }
            for failure in std::mem::take(&mut judged.failures) {
                let is_wrong_answer = failure.detail.verdict == Verdict::Wa;
                if is_wrong_answer && answers::is_excusable(&judged.test.answer, &failure.output)? {
                    judged.passed.push(failure.target);
                } else {
                    judged.failures.push(failure);
                }
            }
        }
        if judged.failures.is_empty() {
            return Ok(Fairness::Fair);
        }

        let failing = || judged.failures.iter().map(|failure| failure.target);
        let vote = Vote {
            agreeing: self.bench.weight(judged.passed.iter().copied()),
            failing: self.bench.weight(failing()),
            newly_failing: self
                .bench
                .weight(failing().filter(|own| !self.findings.is_caught(*own))),
            rival: self.bench.rival(judged).map_or(0, |(_, weight)| weight),
        };
        Ok(vote.fairness(self.authority, is_unchecked.then_some(doubt.risk)))
    }

    pub(super) fn add_if_new(&mut self, witness: Witness) -> Result<()> {
        let is_news = |witness: &Witness| {
            witness.targets().any(|target| self.findings.would_gain(target, witness.doubt.risk))
        };
        if !is_news(&witness) {
            return Ok(());
        }

        let repeated = self.repeat(&witness)?;
        if is_news(&repeated) {
            self.findings.witnesses.push(repeated);
        } else if self.unsteady.is_none()
            && self.last_line(witness.origin).is_none()
            && !witness.judged.failures.iter().any(|own| is_slow(own.detail.verdict))
        {
            self.unsteady = Some(witness);
        }
        Ok(())
    }

    pub(super) fn add_dispute(&mut self, witness: Witness) {
        let rank = |one: &Witness| one.judged.test.input.len();
        let has_room = self.disputes.len() < MAX_DISPUTES;
        if has_room || self.disputes.last().is_some_and(|last| rank(&witness) < rank(last)) {
            self.disputes.push(witness);
            self.disputes.sort_by_key(rank);
            self.disputes.truncate(MAX_DISPUTES);
        }
    }

    /// Runs the reference and the failed programs again, with the problem's real limits. Only the
    /// failures that happen again are left.
    pub(super) fn repeat(&self, witness: &Witness) -> Result<Witness> {
        let test = &witness.judged.test;
        let is_stored = witness.origin == Origin::Given && !test.info.name.is_empty();
        let mut input = test.input.clone();
        // In a menu, the line that seems to end the input may have been read as an amount.
        if let Some(line) = self.last_line(witness.origin) {
            input = [input.read()?, format!("{line}\n").repeat(EXTRA_LAST_LINES).into_bytes()]
                .concat()
                .into();
        }
        let source = if is_stored || !self.bench.has_reference || input.len() > test.input.len() {
            Source::Test(Test::new(test.info.clone(), input, Some(test.answer.clone()))?)
        } else {
            Source::Input(test.info.clone(), input)
        };
        let mut plain = self.candidate(&Draw::new(source, Origin::Given));
        plain.counts_slowness = matches!(witness.origin, Origin::Largest { .. });
        plain.validation = Validation::Done;
        let candidates: Vec<Candidate> = witness
            .targets()
            .map(|target| Candidate { first: vec![target], ..plain.clone() })
            .collect();

        let mut repeated = witness.clone();
        repeated.judged.failures.clear();
        for trial in self.bench.try_all(&candidates, None, |_| false)? {
            let Trial::Judged(again) = trial else { continue };
            let is_steady = !self.bench.problem.checker.has_one_right_answer()
                || again.test.answer.digest()? == test.answer.digest()?;
            if is_steady {
                for failure in again.failures {
                    let first =
                        witness.judged.failures.iter().find(|own| own.target == failure.target);
                    let is_same_input = again.test.input.len() == test.input.len();
                    repeated.judged.failures.extend(if is_same_input {
                        Some(failure)
                    } else {
                        first.cloned()
                    });
                }
            }
        }
        Ok(repeated)
    }

    /// The line that ends every input, if that is only a guess.
    fn last_line(&self, origin: Origin) -> Option<String> {
        self.model.filter(|_| self.is_unchecked(origin))?.spec.last_line()
    }
}
