//! What concerns a whole grading: its problems, and whose work is whose.

use super::wording::{Detail, Help, Rule, Wording, hold, note, warning};
use crate::points::Points;
use crate::text::some_of;

#[derive(Clone, Debug)]
pub enum Class {
    // The problems.
    FoldersAreProblems {
        path: String,
        folders: Vec<String>,
    },
    FoldersAreGroups {
        path: String,
        folders: Vec<String>,
    },
    UnevenWorth {
        most: (String, Points),
        least: (String, Points),
    },
    ProblemsLeftOut {
        problems: Vec<String>,
    },
    MoreTestsForNoProblem {
        path: String,
        suggestion: String,
    },
    NoMoreTestsIn {
        path: String,
    },
    MoreTestsEarnNothing,
    ReferenceIsDisputed {
        test: String,
        agreeing: usize,
        asked: usize,
    },
    CannotShrink {
        problem: String,
        cause: String,
    },
    CannotStress {
        problem: String,
        cause: Detail,
    },
    ShrinkingFailed {
        source: String,
        error: Detail,
    },
    DebuggingFailed {
        source: String,
        error: Detail,
    },

    // The contestants.
    PossibleWork {
        path: String,
        reason: String,
    },
    UnusedAddition {
        path: String,
        reason: String,
    },
    UnusedLaterAttempt {
        path: String,
        counted: String,
    },
    EquallyLikelyEntries {
        chosen: String,
        others: Vec<String>,
    },
    MayBeLaterVersion {
        name: String,
        other: String,
    },
    MayBeOtherExercise {
        path: String,
    },
    NewContestant {
        place: String,
        name: String,
        suggestion: String,
    },
    Copies {
        problems: Vec<String>,
        contestants: Vec<String>,
        are_identical: bool,
        share_a_mistake: bool,
    },
    LateWithoutPenalty {
        contestants: Vec<String>,
    },
    DaysLateUnknown {
        contestants: Vec<String>,
    },
    GraceUnknown {
        contestants: Vec<String>,
    },
    LatenessUnknown {
        contestants: Vec<String>,
    },

    // Rules that the course may have.
    SeveralAttempts {
        contestants: Vec<String>,
    },
    AcceptsInexactOutputs {
        programs: usize,
    },
    AcceptsWarnings {
        programs: usize,
        language: String,
    },

    // The results.
    Interrupted,
    MissingShards {
        shards: Vec<usize>,
        count: usize,
    },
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
            Self::MoreTestsForNoProblem { path, suggestion } => warning(
                "more_tests_for_no_problem",
                format!("{path} is not used: no graded problem has that name{suggestion}"),
            )
            .with_name(path),
            Self::NoMoreTestsIn { path } => {
                warning("no_more_tests_in", format!("{path} holds no tests")).with_name(path)
            }
            Self::MoreTestsEarnNothing => warning(
                "more_tests_earn_nothing",
                "the added tests change verdicts but no score, because they are in none \
                 of the package's groups; to give them points, move them into a group, or give \
                 --scoring",
            ),
            Self::ReferenceIsDisputed { test, agreeing, asked } => warning(
                "reference_is_disputed",
                format!(
                    "on test {test}, {agreeing} of {asked} programs agree on another answer than the \
                     reference's; read it with --test {test}, since the reference may be wrong, or \
                     the spec too wide"
                ),
            ),
            Self::CannotShrink { problem, cause } => {
                note("cannot_shrink", format!("--shrink does nothing for {problem}: {cause}"))
            }
            Self::CannotStress { problem, cause } => {
                warning("cannot_stress", format!("--stress cannot search {problem}"))
                    .with_detail(cause)
                    .with_name(problem)
            }
            Self::ShrinkingFailed { source, error } => {
                note("shrinking_failed", format!("cannot shrink the failure of {source}"))
                    .with_detail(error)
            }
            Self::DebuggingFailed { source, error } => {
                note("debugging_failed", format!("cannot debug {source}")).with_detail(error)
            }

            Self::PossibleWork { path, reason } => {
                warning("possible_work", format!("{path}: {reason}")).with_name(path)
            }
            Self::UnusedAddition { path, reason } => warning(
                "unused_addition",
                format!("{path} is added with `also`, but is not used: {reason}"),
            )
            .with_name(path),
            Self::UnusedLaterAttempt { path, counted } => warning(
                "unused_later_attempt",
                format!("{path} is not used, although it is in a later attempt than {counted}"),
            )
            .with_name(path),
            Self::EquallyLikelyEntries { chosen, others } => warning(
                "equally_likely_entries",
                format!(
                    "{chosen} was chosen over {}; if they are by different contestants, see \
                     --layout",
                    some_of(others, 1)
                ),
            )
            .with_name(chosen),
            Self::MayBeLaterVersion { name, other } => warning(
                "may_be_later_version",
                format!(
                    "{name} is taken for another contestant than {other}; if it is a later \
                     version, remove the earlier"
                ),
            )
            .with_name(name),
            Self::NewContestant { place, name, suggestion } => warning(
                "new_contestant",
                format!("{place}: {name} is graded as a new contestant{suggestion}"),
            ),
            Self::MayBeOtherExercise { path } => warning(
                "may_be_other_exercise",
                format!(
                    "{path} is judged, but may be another exercise: others hand in a file of that \
                     name beside their entry"
                ),
            )
            .with_name(path),
            Self::Copies { problems, contestants, are_identical, share_a_mistake } => {
                let likeness = if *are_identical {
                    "identical sources"
                } else {
                    "the same source but for names, comments and layout"
                };
                let mut work = problems.join(", ");
                if *share_a_mistake {
                    work += ", with a wrong output that nobody else has";
                }
                warning("copies", format!("{likeness} for {work}: {}", contestants.join(", ")))
                    .naming_its_subject()
                    .with_help(Help::Partners)
            }
            Self::LateWithoutPenalty { contestants } => warning(
                "late_without_penalty",
                format!("marked late by the platform, with no penalty: {}", contestants.join(", ")),
            )
            .naming_its_subject()
            .with_rule(Rule::Late),
            Self::DaysLateUnknown { contestants } => hold(
                "days_late_unknown",
                format!(
                    "late, but the platform gives no delay to count `percent_per_day` by, so the \
                     total waits for a `penalty_percent`: {}",
                    contestants.join(", ")
                ),
            )
            .naming_its_subject()
            .with_help(Help::Penalty),
            Self::GraceUnknown { contestants } => warning(
                "grace_unknown",
                format!(
                    "late, but the platform gives no delay, so `percent` is taken off without \
                     `grace_minutes`: {}",
                    contestants.join(", ")
                ),
            )
            .naming_its_subject(),
            Self::LatenessUnknown { contestants } => warning(
                "lateness_unknown",
                format!(
                    "the rule for late work takes nothing from {}, because nothing says whether \
                     they were late; for Moodle, give the worksheet in English with --gradebook, and \
                     set `penalty_percent` for an attempt that was reopened",
                    some_of(contestants, 3)
                ),
            )
            .naming_its_subject(),

            Self::SeveralAttempts { contestants } => note(
                "several_attempts",
                format!(
                    "{} seem to have several attempts each, and the latest counts; if those are \
                     different people, give the folders around them as separate paths",
                    some_of(contestants, 3)
                ),
            )
            .with_rule(Rule::Attempts),
            Self::AcceptsInexactOutputs { programs } => note(
                "accepts_inexact_outputs",
                format!(
                    "{programs} accepted programs differ from the answers in white space or letter \
                     case; if your course rejects that, give --compare exact"
                ),
            )
            .with_rule(Rule::CompareExactly),
            Self::AcceptsWarnings { programs, language } => note(
                "accepts_warnings",
                format!(
                    "{programs} accepted programs compile with warnings; if your course has its \
                     own compiler flags, give them with --compile-flags"
                ),
            )
            .with_rule(Rule::CompileFlags { language: language.clone() }),

            Self::Interrupted => hold("interrupted", "interrupted: these results are incomplete"),
            Self::MissingShards { shards, count } => {
                let shards: Vec<String> =
                    shards.iter().map(|shard| format!("{shard}/{count}")).collect();
                hold("missing_shards", format!("missing shards: {}", shards.join(", ")))
            }
        }
    }
}
