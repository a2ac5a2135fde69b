//! What concerns one contestant's work on one problem.

use super::wording::{Detail, Help, Rule, Wording, hold, note, warning};
use crate::points::Points;
use crate::text::{count, some_of};
use crate::verdict::{Attempt, NearMiss, NearMissKind, Remedy, Verdict};

pub(super) const BEST_ATTEMPT: &str = "best_attempt";

#[derive(Clone, Debug)]
pub enum Entry {
    // Notes, which the contestant reads too.
    ChosenOver {
        path: String,
    },
    BestAttempt {
        path: String,
        attempts: usize,
    },
    ProblemFromFolder,
    Notebook,
    DependenciesNotFetched {
        file: String,
    },
    BuildFileNotRun {
        file: String,
    },
    /// What the language table says to a compile error.
    LanguageAdvice {
        advice: String,
    },
    SkippedAfterFailure {
        tests: usize,
    },
    SkippedAsSettled {
        tests: usize,
    },
    SkippedAfterTimeouts {
        tests: usize,
        timeouts: usize,
    },
    MoreThanMaximum {
        points: Points,
    },
    NearMiss(NearMiss),
    OpensFile {
        file: String,
    },
    ConstantOutput,
    CloseCalls {
        tests: Vec<String>,
    },

    // What the teacher may have to decide. The first three name their subject, as the results file
    // has always had them.
    NothingJudged {
        contestant: String,
        problem: String,
        files: Vec<UnjudgedFile>,
        help: Help,
    },
    OtherFileNotJudged {
        contestant: String,
        problem: String,
        source: String,
        verdict: Verdict,
        file: UnjudgedFile,
        /// None if the score stands.
        help: Option<Help>,
    },
    OtherFileScoresDifferently {
        contestant: String,
        counted: Attempt,
        others: Vec<Attempt>,
        max_score: Points,
        help: Help,
    },
    AlteredNotebookFails {
        source: String,
        verdict: Verdict,
        dropped: Vec<String>,
        help: Help,
    },
    JudgeError {
        source: String,
        message: Detail,
    },
    MayForgiveNearMiss {
        near_miss: NearMiss,
        help: Option<Help>,
    },
    MayNeedNamedFiles {
        file: String,
    },
    ChangedSinceScoreWasSet {
        contestant: String,
        problem: String,
    },
}

#[derive(Clone, Debug)]
pub struct UnjudgedFile {
    pub path: String,
    pub reason: String,
}

impl Entry {
    pub(super) fn wording(&self) -> Wording {
        match self {
            Self::ChosenOver { path } => own_note(
                "chosen_over",
                format!("chosen over {path}, which could also be the entry"),
            ),
            Self::BestAttempt { path, attempts } => {
                own_note(BEST_ATTEMPT, format!("{path} counts, as the best of {attempts} attempts"))
            }
            Self::ProblemFromFolder => {
                own_note("problem_from_folder", "its problem was told from the folder around it")
            }
            Self::Notebook => own_note(
                "notebook",
                "the notebook's code cells were judged, in order, without its shell commands and \
                 magics",
            ),
            Self::DependenciesNotFetched { file } => own_note(
                "dependencies_not_fetched",
                format!("dependencies in {file} are not fetched"),
            ),
            Self::BuildFileNotRun { file } => own_note(
                "build_file_not_run",
                format!("{file} was not run: the judge has its own command for each language"),
            ),
            Self::LanguageAdvice { advice } => own_note("language_advice", advice),
            Self::SkippedAfterFailure { tests } => own_note(
                "skipped_after_failure",
                format!("skipped {} after the first failure", count(*tests, "test")),
            ),
            Self::SkippedAsSettled { tests } => own_note(
                "skipped_as_settled",
                format!("skipped {} that could not change the score", count(*tests, "test")),
            ),
            Self::SkippedAfterTimeouts { tests, timeouts } => own_note(
                "skipped_after_timeouts",
                format!(
                    "skipped {} after {} in a row",
                    count(*tests, "test"),
                    count(*timeouts, "time-out")
                ),
            ),
            Self::MoreThanMaximum { points } => own_note(
                "more_than_maximum",
                format!("its tests give {points} points, more than the maximum"),
            ),
            Self::NearMiss(near_miss) => own_note("near_miss", describe_near_miss(near_miss)),
            Self::OpensFile { file } => own_note(
                "opens_file",
                format!("it opens {file}, but the problem uses standard input and output"),
            ),
            Self::ConstantOutput => {
                warning("constant_output", "it prints the same answer on every test")
                    .for_contestant()
            }
            Self::CloseCalls { tests } => own_note(
                "close_calls",
                format!("close to the time limit, and run again alone: {}", tests.join(", ")),
            ),

            Self::NothingJudged { contestant, problem, files, help } => {
                let files: Vec<String> =
                    files.iter().map(|file| format!("{} ({})", file.path, file.reason)).collect();
                let text = format!(
                    "{contestant} has no {problem} that could be judged, but handed in {}",
                    some_of(&files, 3)
                );
                hold("nothing_judged", text).naming_its_subject().with_help(help.clone())
            }
            Self::OtherFileNotJudged { contestant, problem, source, verdict, file, help } => {
                let text = format!(
                    "{source} gets {verdict}, but {contestant}'s {problem} may be {}, which was \
                     not judged ({})",
                    file.path, file.reason
                );
                let wording = match help {
                    Some(help) => hold("entry_not_judged", text).with_help(help.clone()),
                    None => warning("other_file_not_judged", text),
                };
                wording.naming_its_subject()
            }
            Self::OtherFileScoresDifferently { contestant, counted, others, max_score, help } => {
                let result = |attempt: &Attempt| match attempt.score {
                    Some(score) => format!("{}, {score}/{max_score}", attempt.verdict),
                    None => attempt.verdict.to_string(),
                };
                let are_earlier = others.iter().all(|other| other.is_earlier);
                let others: Vec<String> = others
                    .iter()
                    .map(|other| format!("{} would get {}", other.source, result(other)))
                    .collect();
                let text = format!(
                    "{} counts for {contestant} ({}), but {}",
                    counted.source,
                    result(counted),
                    others.join(", and ")
                );
                let wording = if are_earlier {
                    warning("earlier_attempt_scores_differently", text).with_rule(Rule::Attempts)
                } else {
                    warning("other_file_scores_differently", text)
                };
                wording.naming_its_subject().with_help(help.clone())
            }
            Self::AlteredNotebookFails { source, verdict, dropped, help } => {
                let lines: Vec<String> = dropped.iter().map(|line| format!("`{line}`")).collect();
                let change = if lines.is_empty() {
                    "its cells were joined into one program".to_owned()
                } else {
                    format!("these lines were dropped: {}", some_of(&lines, 5))
                };
                let text = format!("{source} gets {verdict}, but may work in Jupyter; {change}");
                hold("altered_notebook_fails", text).naming_its_subject().with_help(help.clone())
            }
            Self::JudgeError { source, message } => {
                hold("judge_error", format!("{source} could not be judged"))
                    .with_detail(message)
                    .naming_its_subject()
            }
            Self::MayForgiveNearMiss { near_miss, help } => {
                may_forgive(near_miss).with_help(help.clone())
            }
            Self::MayNeedNamedFiles { file } => warning(
                "may_need_named_files",
                format!("it passes no test, and opens {file}: see --input-file and --output-file"),
            ),
            Self::ChangedSinceScoreWasSet { contestant, problem } => warning(
                "changed_since_score_was_set",
                format!(
                    "{contestant}'s {problem} has changed since its score was set, which still \
                     applies"
                ),
            )
            .naming_its_subject(),
        }
    }
}

fn own_note(kind: &'static str, text: impl Into<String>) -> Wording {
    note(kind, text).for_contestant()
}

/// Each kind of near miss is a kind of notice, since each has its own remedy.
fn may_forgive(near_miss: &NearMiss) -> Wording {
    let (numbers, by_numbers) = if near_miss.remedy == Remedy::OnlyExtract {
        ("--extract", None)
    } else {
        ("--compare numbers or --extract", Some(Rule::CompareNumbers))
    };
    let (kind, flag, mut rule) = match near_miss.kind {
        NearMissKind::LetterCase => ("letter_case", Some("--ignore-case"), Some(Rule::IgnoreCase)),
        NearMissKind::ExitCode => {
            ("exit_code", Some("--ignore-exit-code"), Some(Rule::IgnoreExitCode))
        }
        NearMissKind::ExtraText => ("extra_text", Some(numbers), by_numbers),
        NearMissKind::OtherWording => ("other_wording", Some(numbers), by_numbers),
        NearMissKind::Punctuation => ("punctuation", Some("--extract"), None),
        NearMissKind::Precision => ("precision", Some("--float-tolerance"), None),
        NearMissKind::WhiteSpace => ("white_space", None, None),
        NearMissKind::WrittenToFile => ("written_to_file", None, None),
        NearMissKind::PrintedInsteadOfWritten => ("printed_instead_of_written", None, None),
        NearMissKind::OnStandardError => ("on_standard_error", None, None),
    };

    let mut text = describe_near_miss(near_miss);
    if near_miss.remedy == Remedy::NoFlag {
        return warning(kind, text);
    }
    if let Some(flag) = flag {
        let verb = if near_miss.kind.is_a_guess() { "can forgive" } else { "forgives" };
        text += &format!("; {flag} {verb} it");
        if near_miss.error_exit.is_some() && near_miss.kind != NearMissKind::ExitCode {
            text += ", together with --ignore-exit-code";
            // That one line of the course file would not be enough.
            rule = None;
        }
    }
    match rule {
        Some(rule) => warning(kind, text).with_rule(rule),
        None => warning(kind, text),
    }
}

fn describe_near_miss(near_miss: &NearMiss) -> String {
    format!("near miss on {}: {}", count(near_miss.tests, "test"), near_miss.cause().meaning())
}
