//! What a reader may see of one submission.

use std::borrow::Cow;
use std::collections::HashSet;

use super::{Secrets, diagnosis};
use crate::gradesheet::{Gradesheet, Work};
use crate::notice::{Audience, Entry, Notice};
use crate::report::{
    Diagnosis, Group, LimitsInfo, NearMiss, Points, Shrunk, SourceText, Submission, TestDetail,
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
    /// What was judged may not be the contestant's entry, so the verdict is not theirs.
    pub may_be_other_file: bool,
    /// None if the grade is held.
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
    /// An input that is no test, and on which the submission fails.
    pub counterexample: Option<TestDetail>,
    pub sources: &'a [SourceText],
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
    /// Some of the problem's tests, or its seed, are hidden.
    has_secrets: bool,
    /// The tests that may be shown.
    shown: HashSet<&'a str>,
}

impl<'a> SubmissionView<'a> {
    /// None if nothing was judged.
    pub fn for_teacher(sheet: &Gradesheet<'a>, work: &Work<'a>, secrets: Secrets) -> Option<Self> {
        Self::of(Audience::Teacher, sheet, work, secrets)
    }

    pub(super) fn for_contestant(
        sheet: &Gradesheet<'a>,
        work: &Work<'a>,
        secrets: Secrets,
    ) -> Option<Self> {
        Self::of(Audience::Contestant, sheet, work, secrets)
    }

    fn of(
        audience: Audience,
        sheet: &Gradesheet<'a>,
        work: &Work<'a>,
        secrets: Secrets,
    ) -> Option<Self> {
        let submission = work.submission?;
        let problem = sheet.problem(work.problem);
        let grouped = submission.tests_by_group(problem.map_or(&[], |problem| &problem.groups));

        let details = submission.failures.iter().chain(&submission.accepted_tests);
        let mut shown: HashSet<&str> =
            details.filter(|detail| detail.is_sample).map(|detail| detail.test.as_str()).collect();
        for (_, tests) in grouped.iter().filter(|(group, _)| !secrets.hides_group(*group)) {
            shown.extend(tests.iter().map(|test| test.name.as_str()));
        }
        let reader = Reader { audience, has_secrets: secrets.hides_part_of(problem), shown };

        let mut groups = Vec::new();
        for (group, tests) in grouped {
            groups.push((
                Group::name_of(group),
                tests.iter().map(|test| reader.test(test)).collect(),
            ));
        }
        let mut details = submission.details();
        details.retain(|detail| reader.may_see(&detail.test));

        Some(Self {
            contestant: &submission.contestant,
            problem: &submission.problem,
            source: &submission.source,
            language: &submission.language,
            compiler: sheet.compiler(&submission.language),
            limits: problem.map(|problem| problem.limits),
            verdict: submission.verdict,
            may_be_other_file: work.verdict().is_none(),
            score: work.score(),
            max_score: submission.max_score,
            message: reader.summary(submission),
            compiler_output: &submission.compiler_output,
            notes: reader.notes(submission),
            near_misses: &submission.near_misses,
            groups,
            details: details.into_iter().map(|detail| reader.detail(detail)).collect(),
            diagnosis: reader.diagnosis(submission),
            shrunk: reader.shrunk(submission),
            counterexample: reader.counterexample(sheet, submission),
            sources: &submission.sources,
        })
    }

    pub fn tests(&self) -> impl Iterator<Item = &TestView<'a>> {
        self.groups.iter().flat_map(|(_, tests)| tests)
    }

    pub fn first_failure(&self) -> Option<&TestDetail> {
        self.details.iter().find(|detail| detail.verdict.is_failure())
    }
}

impl<'a> Reader<'a> {
    fn may_see(&self, test: &str) -> bool {
        !self.has_secrets || self.shown.contains(test)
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
        if self.audience == Audience::Teacher && !self.has_secrets {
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
        if self.has_secrets {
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

    /// Its input is made from the tests, so it is hidden with them. A contestant is told of it only
    /// if the input is valid and the answer is a reference's.
    fn counterexample(
        &self,
        sheet: &Gradesheet<'_>,
        submission: &Submission,
    ) -> Option<TestDetail> {
        let found = submission.counterexample.as_ref()?;
        let mut searches = sheet.searches.iter().filter(|own| own.problem == submission.problem);
        let is_certain = found.validated && !searches.any(|search| search.by_majority);
        if self.has_secrets
            || !found.breaks.is_empty()
            || (self.audience == Audience::Contestant && !is_certain)
        {
            return None;
        }
        Some(self.detail(&found.failure))
    }

    /// A shrunk input keeps parts of the test that it started from. But the smallest failing input
    /// is the same whatever the tests are.
    fn shrunk(&self, submission: &Submission) -> Option<Shrunk> {
        let shrunk = submission.shrunk.as_ref()?;
        let may_be_secret = self.has_secrets && !shrunk.is_smallest;
        if may_be_secret || (self.audience == Audience::Contestant && shrunk.is_unvalidated) {
            return None;
        }
        Some(Shrunk { failure: self.detail(&shrunk.failure), ..shrunk.clone() })
    }
}
