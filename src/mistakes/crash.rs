//! Tells the kind of a crash from what the program's runtime said.

use std::sync::LazyLock;

use super::Cause;
use super::compiler::MESSAGE_COLUMNS;
use crate::judge::stack_trace;
use crate::program::Pattern;
use crate::report::Verdict;
use crate::text;
use crate::view::SubmissionView;

/// A module or a library was not found. Its name may be misspelt, so the runtime's words are kept.
static MISSING_MODULE: LazyLock<Pattern> = LazyLock::new(|| {
    Pattern::new(concat!(
        r"No module named .+|Cannot find (?:module|package) '[^']+'",
        r"|NoClassDefFoundError: .+|error while loading shared libraries: [^\s:]+",
    ))
});

pub(super) fn cause(submission: &SubmissionView<'_>) -> Cause {
    let crash = submission.details.iter().find(|detail| detail.verdict == Verdict::Rte);
    let stderr = crash.map_or("", |detail| &detail.stderr);
    if let Some(words) = MISSING_MODULE.find_all(stderr).first() {
        return Cause::MissingModule(text::one_line(words, MESSAGE_COLUMNS));
    }

    let (kind, _) = stack_trace::last_error(stderr);
    if !kind.is_empty() {
        return Cause::Crash(kind);
    }

    // The message names the signal or the exit code, unless the test is hidden.
    let test = submission.tests().find(|test| test.verdict == Verdict::Rte);
    Cause::Crash(test.map(|test| test.message.to_string()).unwrap_or_default())
}
