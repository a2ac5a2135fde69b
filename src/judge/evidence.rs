//! What a report shows of a test and a run on it.

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::Record;
use crate::blob::Blob;
use crate::diff;
use crate::explanation::Explanation;
use crate::jury::Jury;
use crate::problem::{Problem, Test};
use crate::program::Run;
use crate::report::{Failure, Verdict};

#[derive(Clone, Copy, PartialEq, Serialize)]
pub enum Excerpts {
    /// Only verdicts will be shown, so no time goes to diffs and dialogues.
    Nothing,
    Short,
    /// Up to a mebibyte of each file, and of accepted tests too.
    Full,
}

/// Excerpts of a run, safe to print.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Evidence {
    pub got: String,
    pub diff: String,
    pub stderr: String,
    pub dialogue: String,
    pub explanation: Explanation,
}

impl Excerpts {
    fn of(self, content: &Blob) -> Result<String> {
        match self {
            Self::Nothing => Ok(String::new()),
            Self::Short => content.excerpt(24, 1000),
            Self::Full => content.excerpt(usize::MAX, 1 << 20),
        }
    }
}

impl Evidence {
    pub(super) fn of(
        jury: &Jury<'_>,
        problem: &Problem,
        test: &Test,
        run: &Run,
        verdict: Verdict,
        excerpts: Excerpts,
    ) -> Result<Self> {
        let output = run.output(&problem.named_files);
        let stderr =
            if excerpts == Excerpts::Full { excerpts.of(&run.stderr)? } else { run.messages()? };
        let why = if verdict == Verdict::Wa {
            Self::of_rejection(jury, problem, test, &output)?
        } else {
            Self::default()
        };
        Ok(Self { got: excerpts.of(&output)?, stderr, ..why })
    }

    /// What is wrong with an output, beyond the checker's one line.
    pub fn of_rejection(
        jury: &Jury<'_>,
        problem: &Problem,
        test: &Test,
        output: &Blob,
    ) -> Result<Self> {
        let mut evidence = Self::default();
        if let Some(extras) = problem.extras {
            evidence.explanation =
                extras.explain_rejection(&test.input.read_text()?, &output.read()?);
        }
        if problem.checker.has_one_right_answer()
            && let Some(difference) = jury.token_rules(test)?.difference(&test.answer, output)?
        {
            evidence.diff = diff::bounded(&test.answer, output, &difference)?;
        }
        Ok(evidence)
    }
}

impl Record {
    /// The run in detail, without a proof of the right answer.
    pub fn detail(&self, test: &Test, excerpts: Excerpts) -> Failure {
        let shown = |file: &Blob| excerpts.of(file).unwrap_or_else(|error| format!("({error:#})"));
        let Evidence { got, diff, stderr, dialogue, explanation } =
            self.evidence.clone().unwrap_or_default();
        let slip = self.slip.map(|slip| format!(" ({})", slip.meaning())).unwrap_or_default();
        Failure {
            test: test.info.name.clone(),
            verdict: self.result.verdict,
            message: self.result.message.clone() + &slip,
            is_for_judges: self.result.is_for_judges,
            team_message: self.result.team_message.clone(),
            is_sample: test.info.is_sample,
            input: shown(&test.input),
            expected: shown(&test.answer),
            got,
            diff,
            stderr,
            dialogue,
            explanation,
        }
    }
}
