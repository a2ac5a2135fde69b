//! What a reader may see of one submission.

use std::borrow::Cow;
use std::collections::HashSet;

use super::{Secrets, diagnosis};
use crate::notice::{Audience, Entry, Notice};
use crate::report::{
    Diagnosis, LimitsInfo, NearMiss, Points, Report, Shrunk, SourceText, Submission, TestDetail,
    TestResult, Verdict,
};
use crate::sandbox::Ending;

/// An error of the judge may quote the jury's programs and what they printed.
const JUDGE_ERROR: &str = "the judge failed, and the program is not to blame";

#[derive(Debug)]
pub struct SubmissionView<'a> {
    pub contestant: &'a str,
    pub problem: &'a str,
    pub source: &'a str,
    pub language: &'a str,
    /// Its version.
    pub compiler: Option<&'a str>,
    pub limits: Option<LimitsInfo>,
    pub verdict: Verdict,
    pub score: Option<Points>,
    pub max_score: Points,
    /// Why it has its verdict.
    pub message: String,
    pub compiler_output: &'a str,
    pub notes: Vec<Notice>,
    pub near_misses: &'a [NearMiss],
    /// The tests, by the name of their group.
    pub groups: Vec<(&'a str, Vec<TestView<'a>>)>,
    /// In the order of the tests.
    pub details: Vec<TestDetail>,
    pub diagnosis: Option<Diagnosis>,
    pub shrunk: Option<Shrunk>,
    pub counterexample: Option<CounterexampleView>,
    pub sources: &'a [SourceText],
}

/// An input that is no test, and on which the submission fails.
#[derive(Debug)]
pub struct CounterexampleView {
    pub validated: bool,
    /// The answer is what most of the class prints.
    pub by_majority: bool,
    pub failure: TestDetail,
}

#[derive(Debug)]
pub struct TestView<'a> {
    pub name: &'a str,
    pub verdict: Verdict,
    pub cpu_ms: f64,
    pub wall_ms: f64,
    pub memory_kib: u64,
    pub close_call: bool,
    pub message: Cow<'a, str>,
}

/// Who reads, and so what may be shown.
struct Reader<'a> {
    audience: Audience,
    secrets: Secrets,
    /// The tests that are known to be public.
    samples: HashSet<&'a str>,
}

impl<'a> SubmissionView<'a> {
    pub fn for_teacher(report: &'a Report, submission: &'a Submission, secrets: Secrets) -> Self {
        Reader::new(Audience::Teacher, secrets, submission).view(report, submission)
    }

    pub(super) fn for_contestant(
        report: &'a Report,
        submission: &'a Submission,
        secrets: Secrets,
    ) -> Self {
        Reader::new(Audience::Contestant, secrets, submission).view(report, submission)
    }

    pub fn tests(&self) -> impl Iterator<Item = &TestView<'a>> {
        self.groups.iter().flat_map(|(_, tests)| tests)
    }

    pub fn first_failure(&self) -> Option<&TestDetail> {
        self.details.iter().find(|detail| detail.verdict.is_failure())
    }
}

impl<'a> Reader<'a> {
    fn new(audience: Audience, secrets: Secrets, submission: &'a Submission) -> Self {
        let details = submission.failures.iter().chain(&submission.accepted_tests);
        let samples = details.filter(|detail| detail.is_sample).map(|detail| detail.test.as_str());
        Self { audience, secrets, samples: samples.collect() }
    }

    fn may_see(&self, test: &str) -> bool {
        self.secrets == Secrets::Shown || self.samples.contains(test)
    }

    fn view(&self, report: &'a Report, submission: &'a Submission) -> SubmissionView<'a> {
        let mut groups = Vec::new();
        for (name, tests) in report.grouped(submission) {
            groups.push((name, tests.iter().map(|test| self.test(test)).collect()));
        }
        let mut details = submission.details();
        details.retain(|detail| self.may_see(&detail.test));

        SubmissionView {
            contestant: &submission.contestant,
            problem: &submission.problem,
            source: &submission.source,
            language: &submission.language,
            compiler: report.compilers.get(&submission.language).map(String::as_str),
            limits: report.problem(&submission.problem).map(|problem| problem.limits),
            verdict: submission.verdict,
            score: submission.score,
            max_score: submission.max_score,
            message: self.summary(submission),
            compiler_output: &submission.compiler_output,
            notes: self.notes(submission),
            near_misses: &submission.near_misses,
            groups,
            details: details.into_iter().map(|detail| self.detail(detail)).collect(),
            diagnosis: self.diagnosis(submission),
            shrunk: self.shrunk(submission),
            counterexample: self.counterexample(report, submission),
            sources: &submission.sources,
        }
    }

    fn test(&self, test: &'a TestResult) -> TestView<'a> {
        let TestResult { verdict, cpu_ms, wall_ms, memory_kib, close_call, .. } = *test;
        let message = self.message_of(test);
        TestView { name: &test.name, verdict, cpu_ms, wall_ms, memory_kib, close_call, message }
    }

    /// Any message may quote a test or an output, and even an exit code can carry a byte of the
    /// input. So of a secret test there is only the signal, or the checker's hint for contestants.
    fn message_of(&self, test: &'a TestResult) -> Cow<'a, str> {
        if self.may_see(&test.name) {
            let instead = self.replacement(test.verdict, test.is_for_judges, &test.team_message);
            return instead.unwrap_or(&test.message).into();
        }
        match test.signal {
            Some(signal) => Ending::Signalled(signal).describe().into(),
            None => test.team_message.as_str().into(),
        }
    }

    /// What a contestant reads in place of a message that is meant for the jury.
    fn replacement<'m>(
        &self,
        verdict: Verdict,
        is_for_judges: bool,
        hint: &'m str,
    ) -> Option<&'m str> {
        match self.audience {
            Audience::Teacher => None,
            Audience::Contestant if verdict == Verdict::Je => Some(JUDGE_ERROR),
            Audience::Contestant if !is_for_judges => None,
            Audience::Contestant if hint.is_empty() && verdict.is_failure() => {
                Some("the output validator rejects it")
            }
            Audience::Contestant => Some(hint),
        }
    }

    fn detail(&self, detail: &TestDetail) -> TestDetail {
        let instead = self.replacement(detail.verdict, detail.is_for_judges, &detail.team_message);
        TestDetail { message: instead.unwrap_or(&detail.message).to_owned(), ..detail.clone() }
    }

    fn summary(&self, submission: &'a Submission) -> String {
        if self.audience == Audience::Teacher && self.secrets == Secrets::Shown {
            return submission.message.clone();
        }
        let Some(test) = submission.tests.iter().find(|test| test.verdict.is_failure()) else {
            // No test has failed, so the message is about the build or an interruption.
            let instead = self.replacement(submission.verdict, false, "");
            return instead.unwrap_or(&submission.message).to_owned();
        };

        let message = self.message_of(test);
        if self.may_see(&test.name) {
            return format!("test {}: {message}", test.name);
        }
        let meaning = test.verdict.meaning();
        let colon = if message.is_empty() { "" } else { ": " };
        format!("test {}: {meaning} (the test's data is hidden){colon}{message}", test.name)
    }

    fn notes(&self, submission: &Submission) -> Vec<Notice> {
        let mut notes = submission.notices.clone();
        if submission.constant_output {
            notes.push(Entry::ConstantOutput.into());
        }
        let close_calls = submission.tests.iter().filter(|test| test.close_call);
        let tests: Vec<String> = close_calls.map(|test| test.name.clone()).collect();
        if !tests.is_empty() {
            notes.push(Entry::CloseCalls { tests }.into());
        }

        if self.audience == Audience::Contestant {
            notes.retain(|note| note.wording().audience == Audience::Contestant);
        }
        if self.secrets == Secrets::Hidden {
            notes = notes.iter().map(Notice::without_secrets).collect();
        }
        notes
    }

    fn diagnosis(&self, submission: &Submission) -> Option<Diagnosis> {
        let found = submission.diagnosis.as_ref()?;
        if self.may_see(&found.test) {
            return Some(found.clone());
        }
        Some(diagnosis::of_secret_test(found, &submission.sources))
    }

    /// Its input is made from the tests, so it is hidden with them.
    fn counterexample(
        &self,
        report: &Report,
        submission: &Submission,
    ) -> Option<CounterexampleView> {
        if self.secrets == Secrets::Hidden {
            return None;
        }
        let found = submission.counterexample.as_ref()?;
        let mut searches = report.searches.iter().filter(|own| own.problem == submission.problem);
        Some(CounterexampleView {
            validated: found.validated,
            by_majority: searches.any(|search| search.by_majority),
            failure: self.detail(&found.failure),
        })
    }

    /// A shrunk input keeps parts of the test that it started from. But the smallest failing input
    /// is the same whatever the tests are.
    fn shrunk(&self, submission: &Submission) -> Option<Shrunk> {
        let shrunk = submission.shrunk.as_ref()?;
        if self.secrets == Secrets::Hidden && !shrunk.is_smallest {
            return None;
        }
        Some(Shrunk { failure: self.detail(&shrunk.failure), ..shrunk.clone() })
    }
}
