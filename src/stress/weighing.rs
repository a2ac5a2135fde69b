//! What a search makes of a failure: whether it is fair, new, and happens again.

use anyhow::Result;

use super::answers;
use super::doubts::Fairness;
use super::fairness::{SMALLEST_CLASS, Vote};
use super::findings::Witness;
use super::search::{Search, is_slow};
use super::shape::novelty::Doubt;
use super::supply::{Draw, Origin};
use super::trial::{Candidate, Source, Trial};
use crate::report::Verdict;

const MAX_DISPUTES: usize = 2;

impl Search<'_> {
    /// Takes out the failures that can be excused, and says whether the others are fair.
    pub(super) fn weigh(&self, witness: &mut Witness) -> Result<Fairness> {
        let Witness { judged, doubts, origin, .. } = witness;
        let is_unchecked = self.is_unchecked(*origin);
        if is_unchecked {
            if doubts.level() == Doubt::Serious && self.forms.is_odd(&judged.test.answer)? {
                return Ok(Fairness::Unclear);
            }
            if self.forms.is_undefined(&judged.test.answer)? {
                return Ok(Fairness::Meaningless);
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
        let fairness = vote.fairness(self.authority, is_unchecked.then_some(doubts));

        // A loop that never ran gives 0. A class may agree on that, and it still means nothing.
        let is_class = vote.agreeing + vote.failing >= SMALLEST_CLASS;
        if fairness == Fairness::Fair
            && is_class
            && doubts.level() == Doubt::Serious
            && self.forms.is_unusually_zero(&judged.test.answer)?
        {
            return Ok(Fairness::Meaningless);
        }
        Ok(fairness)
    }

    pub(super) fn add_if_new(&mut self, witness: Witness) -> Result<()> {
        let inputs = self.coverage.inputs();
        let is_news = |witness: &Witness| {
            let risk = witness.doubts.risk();
            witness.targets().any(|target| risk < self.findings.risk_to_beat(target, inputs))
        };
        if !is_news(&witness) || self.findings.experience.rules_out(&witness.doubts) {
            return Ok(());
        }

        let repeated = self.repeat(&witness)?;
        if is_news(&repeated) {
            self.findings.add(repeated);
        } else if self.unsteady.is_none()
            && !witness.judged.failures.iter().any(|own| is_slow(own.detail.verdict))
        {
            self.unsteady = Some(witness);
        }
        Ok(())
    }

    pub(super) fn add_dispute(&mut self, witness: Witness) {
        let rank = |one: &Witness| (one.doubts.risk(), one.judged.test.input.len());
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
        let source = if is_stored || !self.bench.has_reference {
            Source::Test(test.clone())
        } else {
            Source::Input(test.info.clone(), test.input.clone())
        };
        let plain = self.candidate(&Draw::new(source, Origin::Given));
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
                repeated.judged.failures.extend(again.failures);
            }
        }
        Ok(repeated)
    }
}
