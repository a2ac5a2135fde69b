//! Whether the programs that differ from the answer may be called wrong.
//!
//! An unfair accusation is worse than a miss, so a vote that is not clear accuses nobody.

use super::doubts::{Doubts, Fairness};
use super::shape::novelty::Doubt;

/// Fewer programs than this say little about an input by disagreeing.
pub const SMALLEST_CLASS: usize = 4;
/// So many must agree before the reference is questioned.
const SMALLEST_DISPUTE: usize = 3;

/// Where the answer comes from.
#[derive(Clone, Copy, PartialEq)]
pub enum Authority {
    /// It is known to be right, or the user wants every difference from it.
    Certain,
    Reference,
    Majority,
}

/// How the submissions did on one input.
#[derive(Clone, Copy)]
pub struct Vote {
    pub agreeing: usize,
    pub failing: usize,
    /// Those of the failing that have not been caught before.
    pub newly_failing: usize,
    /// The most that share one wrong answer.
    pub rival: usize,
}

impl Vote {
    /// `doubts` is none for an input that is known to be valid.
    pub fn fairness(self, authority: Authority, doubts: Option<&Doubts>) -> Fairness {
        let asked = self.agreeing + self.failing;
        match authority {
            Authority::Reference if self.rival >= SMALLEST_DISPUTE && 2 * self.rival > asked => {
                return Fairness::Disputed;
            }
            Authority::Reference
                if self.rival >= SMALLEST_DISPUTE && self.rival > self.agreeing =>
            {
                return Fairness::Unclear;
            }
            Authority::Majority if !self.has_clear_majority() => return Fairness::Unclear,
            _ => {}
        }

        let Some(doubts) = doubts else { return Fairness::Fair };
        if asked < SMALLEST_CLASS {
            // Two programs seldom go wrong together on a valid input that is far from the tests.
            let is_suspect = doubts.level() == Doubt::Serious && self.failing > 1;
            return if is_suspect { Fairness::Unclear } else { Fairness::Fair };
        }
        // The more doubtful the input, the more of the programs must agree with the answer.
        let least_percent = match doubts.level() {
            Doubt::None => 20,
            Doubt::Slight => 40,
            Doubt::Serious => 75,
        };
        let trusted = self.agreeing + self.newly_failing;
        if 100 * self.agreeing >= least_percent * trusted {
            Fairness::Fair
        } else {
            Fairness::Unclear
        }
    }

    fn has_clear_majority(self) -> bool {
        self.agreeing > self.failing && self.agreeing >= 2 && 2 * self.agreeing >= 3 * self.rival
    }
}

#[cfg(test)]
mod tests {
    use super::Authority::{Certain, Majority, Reference};
    use super::Fairness::{Disputed, Fair, Unclear};
    use super::*;
    use crate::stress::shape::Shape;

    #[test]
    fn two_programs_that_fail_far_from_the_tests_speak_against_the_input() {
        let shape = Shape::of_texts(&["4".to_owned(), "7".to_owned()]).unwrap();
        let negative = Doubts::of(&shape, &shape.read("-1").unwrap());
        for (failing, result) in [(1, Fair), (2, Unclear)] {
            let vote = Vote { agreeing: 1, failing, newly_failing: failing, rival: 1 };
            assert_eq!(vote.fairness(Reference, Some(&negative)), result);
        }
    }

    #[test]
    fn only_a_clear_vote_accuses_anybody() {
        let plain = Doubts::default();
        // The authority, whether the input is validated, agreeing, failing, rival, and the result.
        let cases = [
            (Reference, false, 21, 15, 15, Fair),
            (Reference, true, 2, 8, 7, Disputed),
            (Reference, true, 3, 7, 4, Unclear),
            (Certain, true, 2, 8, 7, Fair),
            (Reference, false, 0, 2, 2, Fair),
            (Reference, false, 1, 9, 2, Unclear),
            (Reference, true, 1, 9, 2, Fair),
            (Majority, true, 2, 1, 1, Fair),
            (Majority, true, 1, 1, 1, Unclear),
            (Majority, true, 6, 5, 5, Unclear),
            (Majority, true, 4, 5, 1, Unclear),
        ];
        for (row, (authority, is_valid, agreeing, failing, rival, result)) in
            cases.into_iter().enumerate()
        {
            let vote = Vote { agreeing, failing, newly_failing: failing, rival };
            let doubts = if is_valid { None } else { Some(&plain) };
            assert_eq!(vote.fairness(authority, doubts), result, "row {row}");
        }
    }
}
