//! What concerns a whole grading: its problems, and whose work is whose.

use super::wording::{Help, Wording, hold, note, warning};
use crate::points::Points;
use crate::text::some_of;

#[derive(Clone, Debug)]
pub enum Class {
    // The problems.
    FoldersAreProblems { path: String, folders: Vec<String> },
    FoldersAreGroups { path: String, folders: Vec<String> },
    UnevenWorth { most: (String, Points), least: (String, Points) },
    ProblemsLeftOut { problems: Vec<String> },
    CannotShrink { problem: String, cause: String },
    ShrinkingFailed { source: String, error: String },
    DebuggingFailed { source: String, error: String },

    // The contestants.
    PossibleWork { path: String, reason: String },
    EquallyLikelyEntries { chosen: String, others: Vec<String> },
    MayBeLaterVersion { name: String, other: String },
    MayBeOtherExercise { path: String },
    ContestantAdded { place: String, name: String, suggestion: String },
    Copies { problem: String, contestants: Vec<String>, are_identical: bool },
    LateWithoutPenalty { contestants: Vec<String> },

    // The results.
    Interrupted,
    MissingShards { shards: Vec<usize>, count: usize },
}

impl Class {
    pub(super) fn wording(&self) -> Wording {
        match self {
            Self::FoldersAreProblems { path, folders } => warning(
                "folders_are_problems",
                format!(
                    "{path} is taken for several problems ({}), as the submissions are named; \
                     --groups takes it for one",
                    some_of(folders, 4)
                ),
            ),
            Self::FoldersAreGroups { path, folders } => warning(
                "folders_are_groups",
                format!(
                    "the folders in {path} ({}) are taken for groups of one problem; if they are \
                     problems, give each with --problem",
                    some_of(folders, 4)
                ),
            ),
            Self::UnevenWorth { most: (most, high), least: (least, low) } => warning(
                "uneven_worth",
                format!(
                    "{most} is worth {high} in the total and {least} only {low}; --weight \
                     {least}={}, or `points` in a course file, makes them equal",
                    Points(high.0 / low.0)
                ),
            ),
            Self::ProblemsLeftOut { problems } => warning(
                "problems_left_out",
                format!(
                    "the totals leave out {}, which the course file lists",
                    problems.join(" and ")
                ),
            ),
            Self::CannotShrink { problem, cause } => {
                note("cannot_shrink", format!("--shrink does nothing for {problem}: {cause}"))
            }
            Self::ShrinkingFailed { source, error } => {
                note("shrinking_failed", format!("cannot shrink the failure of {source}"))
                    .with_detail(error)
            }
            Self::DebuggingFailed { source, error } => {
                note("debugging_failed", format!("cannot debug {source}")).with_detail(error)
            }

            Self::PossibleWork { path, reason } => {
                warning("possible_work", format!("{path}: {reason}"))
            }
            Self::EquallyLikelyEntries { chosen, others } => warning(
                "equally_likely_entries",
                format!(
                    "{chosen} was chosen over {}; if they are by different contestants, see \
                     --layout",
                    some_of(others, 1)
                ),
            ),
            Self::MayBeLaterVersion { name, other } => warning(
                "may_be_later_version",
                format!(
                    "{name} is taken for another contestant than {other}; if it is a later \
                     version, remove the earlier"
                ),
            ),
            Self::ContestantAdded { place, name, suggestion } => warning(
                "contestant_added",
                format!("{place}: {name} is graded as a new contestant{suggestion}"),
            ),
            Self::MayBeOtherExercise { path } => warning(
                "may_be_other_exercise",
                format!(
                    "{path} is judged, but may be another exercise: others hand in a file of that \
                     name beside their entry"
                ),
            ),
            Self::Copies { problem, contestants, are_identical } => {
                let likeness = if *are_identical {
                    "identical sources"
                } else {
                    "the same source but for names, comments and layout"
                };
                warning("copies", format!("{likeness} for {problem}: {}", contestants.join(", ")))
                    .naming_its_subject()
                    .with_help(Help::Partners)
            }
            Self::LateWithoutPenalty { contestants } => warning(
                "late_without_penalty",
                format!("marked late by the platform, with no penalty: {}", contestants.join(", ")),
            )
            .naming_its_subject()
            .with_help(Help::Penalty),

            Self::Interrupted => hold("interrupted", "interrupted: these results are incomplete"),
            Self::MissingShards { shards, count } => {
                let shards: Vec<String> =
                    shards.iter().map(|shard| format!("{shard}/{count}")).collect();
                hold("missing_shards", format!("missing shards: {}", shards.join(", ")))
            }
        }
    }
}
