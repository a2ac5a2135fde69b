//! Tells the kind of a crash from what the program's runtime said.

use std::sync::LazyLock;

use super::Cause;
use crate::judge::stack_trace;
use crate::program::Pattern;
use crate::report::Verdict;
use crate::view::SubmissionView;

/// Captures the name of a module or a library that is not installed.
static MISSING_MODULE: LazyLock<Pattern> = LazyLock::new(|| {
    Pattern::new(concat!(
        r"No module named '?(\w+)|Cannot find (?:module|package) '([^']+)'",
        r"|NoClassDefFoundError: (\S+)|error while loading shared libraries: ([^\s:]+)",
    ))
});

pub(super) fn cause(submission: &SubmissionView<'_>) -> Cause {
    let crash = submission.details.iter().find(|detail| detail.verdict == Verdict::Rte);
    let stderr = crash.map_or("", |detail| &detail.stderr);
    if let Some(name) = MISSING_MODULE.find_all(stderr).first() {
        return Cause::MissingModule((*name).to_owned());
    }

    let (kind, _) = stack_trace::last_error(stderr);
    if !kind.is_empty() {
        return Cause::Crash(kind);
    }

    // The message names the signal or the exit code, unless the test is hidden.
    let test = submission.tests().find(|test| test.verdict == Verdict::Rte);
    Cause::Crash(test.map(|test| test.message.to_string()).unwrap_or_default())
}
