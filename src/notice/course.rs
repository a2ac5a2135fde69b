//! Where the course file and the results do not fit together.

use super::wording::{Wording, hold, note, warning};
use crate::points::Points;

/// A `place` is a line of the file. A `suggestion` is empty, or asks whether another name is meant.
#[derive(Clone, Debug)]
pub enum CourseFile {
    JudgedWithOtherSetting { key: String },
    ProblemNotInResults { problem: String, suggestion: String },
    NoPoints { problem: String, max_score: Points },
    ContestantNotInResults { error: String },
    ContestantAdded { place: String, contestant: String, suggestion: String },
    NotAbsent { place: String, contestant: String },
    PartnerAdded { place: String, partner: String, suggestion: String },
    PartnerMayEarnMore { partner: String, author: String, problem: String },
    PinNotJudged { place: String, file: String },
    PinRemoved { source: String },
    WorthChanged { contestant: String, problem: String, score: Points, then: Points, now: Points },
    UnusableLockFile { error: String },
}

impl CourseFile {
    pub(super) fn wording(&self) -> Wording {
        match self {
            Self::JudgedWithOtherSetting { key: name }
            | Self::ProblemNotInResults { problem: name, .. }
            | Self::NoPoints { problem: name, .. }
            | Self::ContestantAdded { contestant: name, .. }
            | Self::NotAbsent { contestant: name, .. }
            | Self::PartnerAdded { partner: name, .. }
            | Self::PartnerMayEarnMore { partner: name, .. }
            | Self::PinNotJudged { file: name, .. }
            | Self::PinRemoved { source: name }
            | Self::WorthChanged { contestant: name, .. } => self.unnamed_wording().with_name(name),
            _ => self.unnamed_wording(),
        }
    }

    fn unnamed_wording(&self) -> Wording {
        match self {
            Self::JudgedWithOtherSetting { key } => warning(
                "judged_with_other_setting",
                format!(
                    "the results were judged with another `{key}`; run `grade` to use the file's"
                ),
            ),
            Self::ProblemNotInResults { problem, suggestion } => warning(
                "problem_not_in_results",
                format!("the results hold no problem `{problem}`{suggestion}"),
            ),
            Self::NoPoints { problem, max_score } => warning(
                "no_points",
                format!("{problem} has no `points`, so it is worth its raw {max_score}"),
            )
            .naming_its_subject(),
            Self::ContestantNotInResults { error } => note(
                "contestant_not_in_results",
                format!("{error} (only a part of the class is here)"),
            ),
            Self::ContestantAdded { place, contestant, suggestion } => warning(
                "contestant_added",
                format!(
                    "{place}: `{contestant}` has handed in nothing, and is added (`absent = true` \
                     confirms it){suggestion}"
                ),
            ),
            Self::NotAbsent { place, contestant } => warning(
                "not_absent",
                format!("{place}: {contestant} is marked `absent`, but has handed in something"),
            ),
            Self::PartnerAdded { place, partner, suggestion } => warning(
                "partner_added",
                format!(
                    "{place}: the partner `{partner}` has handed in nothing, and is \
                     added{suggestion}"
                ),
            ),
            Self::PartnerMayEarnMore { partner, author, problem } => warning(
                "partner_may_earn_more",
                format!(
                    "{partner} gets {author}'s points for {problem}, though their own work may \
                     earn more; you can set other points with `score`"
                ),
            ),
            Self::PinNotJudged { place, file } => hold(
                "pin_not_judged",
                format!("{place}: {file} is not what was judged; run `grade` to judge it"),
            ),
            Self::PinRemoved { source } => warning(
                "pin_removed",
                format!("{source} was judged for a pin that is gone; run `grade` to choose again"),
            ),
            Self::WorthChanged { contestant, problem, score, then, now } => warning(
                "worth_changed",
                format!(
                    "{contestant}'s {score} for {problem} was set out of {then}, and now counts \
                     out of {now}"
                ),
            ),
            Self::UnusableLockFile { error } => warning(
                "unusable_lock_file",
                format!(
                    "{error}, so you will not be told if a submission changes after you have set \
                     its score"
                ),
            ),
        }
    }
}
