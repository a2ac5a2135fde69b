//! What the course's rule for late work costs a contestant.

use super::{Gradesheet, Row, Status};
use crate::notice::{Class, Notice, Subject};
use crate::report::{Contestant, LateRule, Lateness, Points};

const DAY_SECONDS: u64 = 24 * 60 * 60;

/// The rule, as it applies to one piece of late work.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LatePenalty {
    pub delay_seconds: Option<u64>,
    /// None if it depends on a delay that is not known. The total then waits.
    pub percent: Option<Points>,
}

impl LatePenalty {
    /// None if the work is not known to be late.
    pub(super) fn of(rule: &LateRule, author: &Contestant) -> Option<Self> {
        let Lateness::Late(delay_seconds) = author.lateness() else { return None };
        Some(Self { delay_seconds, percent: percent(rule, delay_seconds) })
    }
}

fn percent(rule: &LateRule, delay_seconds: Option<u64>) -> Option<Points> {
    let days = match delay_seconds {
        Some(delay) if delay <= rule.grace_minutes.saturating_mul(60) => return Some(Points(0.0)),
        Some(delay) => delay.div_ceil(DAY_SECONDS),
        None if rule.percent_per_day.0 > 0.0 => return None,
        None => 0,
    };
    let percent = rule.percent.0 + rule.percent_per_day.0 * days as f64;
    let most = rule.max_percent.unwrap_or(Points(100.0));
    Some(Points::new(percent.min(most.0).clamp(0.0, 100.0)))
}

impl Gradesheet<'_> {
    pub(super) fn add_late(&self, notices: &mut Vec<Notice>) {
        let mut add = |is_meant: &dyn Fn(&Row<'_>) -> bool, kind: fn(Vec<String>) -> Class| {
            let rows = self.rows.iter().filter(|row| is_meant(row));
            let mut names: Vec<String> = rows.map(|row| row.name().to_owned()).collect();
            names.sort();
            if !names.is_empty() {
                notices.push(Notice::from(kind(names.clone())).about(Subject::Contestants(names)));
            }
        };

        let Some(rule) = &self.report.late_rule else {
            add(&|row| row.contestant.late && row.decision.is_none(), |contestants| {
                Class::LateWithoutPenalty { contestants }
            });
            return;
        };
        if rule.percent_per_day.0 > 0.0 {
            add(&lacks_delay, |contestants| Class::DaysLateUnknown { contestants });
        } else if rule.grace_minutes > 0 {
            add(&lacks_delay, |contestants| Class::GraceUnknown { contestants });
        }
        add(&may_be_late, |contestants| Class::LatenessUnknown { contestants });
    }
}

fn lacks_delay(row: &Row<'_>) -> bool {
    row.is_author() && row.late.is_some_and(|late| late.delay_seconds.is_none())
}

/// Nothing says when the work came in.
fn may_be_late(row: &Row<'_>) -> bool {
    let is_known = row.contestant.lateness() != Lateness::Unknown;
    let has_work = row.cells.iter().any(|cell| cell.tested != Status::Missing);
    let has_own_penalty = row.decision.is_some_and(|decision| decision.penalty_percent.is_some());
    row.is_author() && has_work && !is_known && !has_own_penalty
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rule(percent: f64, per_day: f64, grace_minutes: u64) -> LateRule {
        let (percent, percent_per_day) = (Points(percent), Points(per_day));
        LateRule { percent, percent_per_day, grace_minutes, max_percent: None }
    }

    #[test]
    fn every_day_begun_costs_once_the_grace_is_over() {
        for (delay, expected) in [
            (900, 0.0),
            (901, 15.0),
            (DAY_SECONDS, 15.0),
            (DAY_SECONDS + 1, 25.0),
            (10 * DAY_SECONDS, 100.0),
            (u64::MAX, 100.0),
        ] {
            assert_eq!(percent(&rule(5.0, 10.0, 15), Some(delay)), Some(Points(expected)));
        }
    }

    #[test]
    fn the_rule_takes_no_more_than_its_maximum() {
        let capped = LateRule { max_percent: Some(Points(40.0)), ..rule(0.0, 10.0, 0) };
        assert_eq!(percent(&capped, Some(3 * DAY_SECONDS)), Some(Points(30.0)));
        assert_eq!(percent(&capped, Some(9 * DAY_SECONDS)), Some(Points(40.0)));
    }

    #[test]
    fn days_are_never_guessed() {
        assert_eq!(percent(&rule(5.0, 10.0, 0), None), None);
        assert_eq!(percent(&rule(5.0, 0.0, 15), None), Some(Points(5.0)));
    }
}
