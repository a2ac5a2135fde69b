//! What is kept of one run on one test. The cache stores it in this form.

use serde::{Deserialize, Serialize};

use super::{Evidence, Excerpts};
use crate::blob::Blob;
use crate::problem::Test;
use crate::report::{NearMiss, TestDetail, TestResult, Verdict};
use crate::text;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Record {
    /// The test's name is left empty, because the cache knows a test by its content.
    pub result: TestResult,
    /// The fingerprint of the output, if the program ended normally and printed anything.
    pub printed: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub evidence: Option<Evidence>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub near_miss: Option<NearMiss>,
    /// The default comparison accepted an output that is not the answer byte for byte.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_inexact: bool,
    /// The machine may have caused this result, so it is not cached.
    #[serde(skip)]
    pub is_unreliable: bool,
}

impl Record {
    pub fn judge_error(error: &anyhow::Error) -> Self {
        let message = text::excerpt(format!("{error:#}"), 20, 2000);
        let result = TestResult { verdict: Verdict::Je, message, ..TestResult::default() };
        Self { result, is_unreliable: true, ..Self::default() }
    }

    /// The run in detail, for a report. The proof of the right answer is not included.
    pub fn detail(&self, test: &Test, excerpts: Excerpts) -> TestDetail {
        let excerpt_or_error =
            |file: &Blob| excerpts.of(file).unwrap_or_else(|error| format!("({error:#})"));
        let evidence = self.evidence.clone().unwrap_or_default();

        let mut message = self.result.message.clone();
        if let Some(near_miss) = self.near_miss {
            message += &format!(" ({})", near_miss.cause().meaning());
        }

        TestDetail {
            test: test.info.name.clone(),
            verdict: self.result.verdict,
            message,
            is_for_judges: self.result.is_for_judges,
            team_message: self.result.team_message.clone(),
            near_miss: self.near_miss,
            is_sample: test.info.is_sample,
            input: excerpt_or_error(&test.input),
            expected: excerpt_or_error(&test.answer),
            got: evidence.got,
            diff: evidence.diff,
            draws_white_space: evidence.draws_white_space,
            stderr: evidence.stderr,
            dialogue: evidence.dialogue,
            explanation: evidence.explanation,
        }
    }
}
