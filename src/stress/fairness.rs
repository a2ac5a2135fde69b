//! Whether the programs that differ from the answer may be called wrong.
//!
//! An unfair accusation is worse than a miss, so a vote that is not clear accuses nobody.

use crate::spec::Risk;

/// Fewer programs than this say little about an input by disagreeing.
const SMALLEST_CLASS: usize = 4;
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

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fairness {
    Fair,
    /// Most programs agree on another answer than the reference's.
    Disputed,
    Unclear,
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
    /// `risk` is none for an input that is known to be valid.
    pub fn fairness(self, authority: Authority, risk: Option<Risk>) -> Fairness {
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

        let Some(risk) = risk.filter(|_| asked >= SMALLEST_CLASS) else { return Fairness::Fair };
        // Right programs agree on a valid input. The riskier it is, the more of them must.
        let least_percent = match risk {
            Risk::None | Risk::Low => 20,
            Risk::Medium | Risk::High | Risk::Extreme => 40,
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

    #[test]
    fn only_a_clear_vote_accuses_anybody() {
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
            let risk = if is_valid { None } else { Some(Risk::None) };
            assert_eq!(vote.fairness(authority, risk), result, "row {row}");
        }
    }
}
