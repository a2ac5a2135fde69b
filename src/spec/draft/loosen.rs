//! Drafts with one rule looser. The tests seldom reach all that their problem allows.

use super::{Column, Draft, Standing, Values};
use crate::spec::number::Decimal;
use crate::spec::{Side, Spec};

/// A count of a loosened draft stays below this, so that its inputs are quick.
const LARGEST_SIZE: i64 = 1500;
const LARGEST_INT: i64 = i32::MAX as i64;

/// How likely it is that the problem forbids an input.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Risk {
    /// It keeps every rule.
    #[default]
    None,
    /// A little larger or smaller than the tests.
    Low,
    /// Much larger, with a zero, or with other letters.
    Medium,
    /// With another sign, or against a pattern.
    High,
    /// Near the limits of an integer.
    Extreme,
}

pub struct Loosened {
    pub spec: Spec,
    pub risk: Risk,
    /// It allows larger numbers or counts.
    pub is_larger: bool,
}

impl Draft {
    /// The least risky first.
    pub fn loosened(&self) -> Vec<Loosened> {
        let mut drafts: Vec<(Risk, bool, Draft)> = Vec::new();
        let mut all_a_little = self.clone();
        for group in self.groups() {
            for (risk, side, bound) in self.columns[group[0]].looser_bounds() {
                let mut draft = self.clone();
                for &field in &group {
                    draft.columns[field].set_bound(side, bound);
                    if risk == Risk::Low {
                        all_a_little.columns[field].set_bound(side, bound);
                    }
                }
                drafts.push((risk, side == Side::High || bound < -1, draft));
            }
        }
        drafts.push((Risk::Medium, true, all_a_little));

        for (field, column) in self.columns.iter().enumerate() {
            let Values::Words(ladder) = &column.values else { continue };
            for wider in ladder.chosen + 1..ladder.patterns.len() {
                let mut draft = self.clone();
                draft.columns[field].choose_pattern(wider);
                drafts.push((
                    if wider + 1 == ladder.patterns.len() { Risk::High } else { Risk::Medium },
                    false,
                    draft,
                ));
            }
        }
        for index in
            (0..self.promises.len()).filter(|index| self.promises[*index].1 != Standing::Weak)
        {
            let mut draft = self.clone();
            draft.promises.remove(index);
            drafts.push((Risk::High, false, draft));
        }

        drafts.sort_by_key(|(risk, ..)| *risk);
        drafts
            .into_iter()
            .filter_map(|(risk, is_larger, draft)| {
                Some(Loosened { spec: draft.spec()?, risk, is_larger })
            })
            .collect()
    }

    /// For the draft of one failing input, which says nothing of how small an input may be.
    pub fn with_small_sizes(mut self) -> Self {
        for column in
            self.columns.iter_mut().filter(|column| column.is_size || column.limit.is_none())
        {
            if column.bounds[0].is_some_and(|low| low.units > 1 && low.decimals == 0) {
                column.set_bound(Side::Low, 1);
            }
        }
        // Short words have no room to differ, and the tests are no evidence that they must.
        self.promises.retain(|(promise, _)| promise.chance < 1.0);
        self
    }
}

impl Column {
    pub(super) fn choose_pattern(&mut self, place: usize) {
        if let Values::Words(ladder) = &mut self.values {
            ladder.chosen = place;
        }
    }

    fn set_bound(&mut self, side: Side, units: i64) {
        self.bounds[side as usize] = Some(Decimal { units, decimals: 0 });
        if side == Side::High {
            self.limit = None;
        }
    }

    /// As whole numbers.
    fn looser_bounds(&self) -> Vec<(Risk, Side, i64)> {
        let [Some(low), Some(high)] = self.bounds else { return Vec::new() };
        let (low, high) = (low.ratio().ceiling() as i64, high.ratio().ceiling() as i64);
        let reach = high.max(low.saturating_neg()).max(1);
        let (near, far) = (reach.saturating_mul(10), reach.saturating_mul(1000));

        let mut bounds = vec![(Risk::Low, Side::Low, 1), (Risk::Medium, Side::Low, 0)];
        if self.limit_in_force().is_some() {
            bounds = vec![(Risk::High, Side::Low, 0), (Risk::High, Side::High, near)];
        } else if self.is_size {
            bounds[1].0 = Risk::High;
            bounds.extend([
                (Risk::Low, Side::High, (3 * reach.min(LARGEST_SIZE)).max(10)),
                (Risk::Medium, Side::High, LARGEST_SIZE),
            ]);
        } else {
            let huge = if reach > LARGEST_INT { far.min(i64::MAX / 4) } else { LARGEST_INT };
            bounds.extend([
                (Risk::Low, Side::High, near),
                (Risk::Medium, Side::High, far.min(huge)),
                (Risk::Extreme, Side::High, huge),
            ]);
            if low < 0 {
                bounds.extend([
                    (Risk::Low, Side::Low, -near),
                    (Risk::Medium, Side::Low, -far.min(huge)),
                    (Risk::Extreme, Side::Low, -huge),
                ]);
            } else {
                bounds.push((Risk::High, Side::Low, -reach.max(10)));
            }
        }
        let is_position = self.limit_in_force().is_some();
        bounds.retain(
            |(_, side, bound)| {
                if *side == Side::Low { *bound < low } else { *bound > high || is_position }
            },
        );
        bounds
    }
}
