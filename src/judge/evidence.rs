//! The parts of a run that a report shows: its output, a diff, its messages and the like.

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::blob::Blob;
use crate::explanation::Explanation;
use crate::problem::{Problem, Test};
use crate::program::Run;
use crate::report::Verdict;

/// How much of each run a report shows.
#[derive(Clone, Copy, PartialEq, Serialize)]
pub enum Excerpts {
    /// Only verdicts, so no time is spent on diffs and dialogues.
    Nothing,
    /// The first lines of each file, for failed tests.
    Short,
    /// Up to 1 MiB of each file, for accepted tests too.
    Full,
}

/// Excerpts of a run, safe to print.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Evidence {
    pub got: String,
    pub diff: String,
    #[serde(default)]
    pub draws_white_space: bool,
    pub stderr: String,
    pub dialogue: String,
    pub explanation: Explanation,
}

impl Excerpts {
    /// Whether a run with this verdict is shown.
    pub(super) fn shows(self, verdict: Verdict) -> bool {
        match self {
            Self::Nothing => false,
            Self::Short => verdict.is_failure(),
            Self::Full => true,
        }
    }

    pub(super) fn of(self, content: &Blob) -> Result<String> {
        match self {
            Self::Nothing => Ok(String::new()),
            Self::Short => content.excerpt(24, 1000),
            Self::Full => content.excerpt(usize::MAX, 1 << 20),
        }
    }
}

impl Evidence {
    pub(super) fn of(
        problem: &Problem,
        test: &Test,
        run: &Run,
        verdict: Verdict,
        excerpts: Excerpts,
    ) -> Result<Self> {
        let output = run.output(&problem.settings.named_files());
        let stderr =
            if excerpts == Excerpts::Full { excerpts.of(&run.stderr)? } else { run.messages()? };

        let mut evidence = Self::default();
        if verdict == Verdict::Wa {
            evidence = Self::of_rejection(problem, test, &output)?;
        }
        Ok(Self { got: excerpts.of(&output)?, stderr, ..evidence })
    }

    /// What is wrong with an output, in more detail than the checker's message.
    pub fn of_rejection(problem: &Problem, test: &Test, output: &Blob) -> Result<Self> {
        let mut evidence = Self::default();
        if let Some(extras) = problem.extras() {
            evidence.explanation =
                extras.explain_rejection(&test.input.read_text()?, &output.read()?);
        }
        if problem.checker.has_one_right_answer() {
            let diff = problem.comparison(test)?.diff(&test.answer, output)?;
            evidence.diff = diff.text;
            evidence.draws_white_space = diff.draws_white_space;
        }
        Ok(evidence)
    }
}
