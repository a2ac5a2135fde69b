use proptest::prelude::*;

use super::*;
use crate::explanation::Block;
use crate::gradesheet::sample;
use crate::notice::{Class, Entry, TestData};
use crate::render::html::{self, Readers};
use crate::report::Verdict::{Ac, Je, Mle, Ole, Rte, Skip, Tle, Wa};
use crate::report::{
    Counterexample, Diagnosis, Dispute, Group, Report, Search, Shrunk, SourceText, Submission,
    TestDetail, TestResult, Verdict,
};

const FOUND_INPUT: &str = "an input of the search";
const FOR_THE_TEACHER: &str = "what the tests lack";

/// One test of a submission. `text` stands for its data, and for all that was printed on it.
#[derive(Clone, Debug)]
struct Run {
    verdict: Verdict,
    is_sample: bool,
    /// Its group is not secret.
    is_public: bool,
    is_for_judges: bool,
    /// A report keeps only the first few failures in detail.
    is_detailed: bool,
    text: String,
}

fn runs() -> impl Strategy<Value = Vec<Run>> {
    let verdict = prop::sample::select(vec![Ac, Wa, Tle, Mle, Ole, Rte, Skip, Je]);
    // With and without digits, and with the name of a real error in it.
    let text = "(IndexError: )?Qx[a-z]{8}[0-9]{0,3}";
    let run = (verdict, any::<[bool; 4]>(), text).prop_map(
        |(verdict, [is_sample, is_public, is_for_judges, is_detailed], text)| Run {
            verdict,
            is_sample,
            is_public,
            is_for_judges,
            is_detailed,
            text,
        },
    );
    prop::collection::vec(run, 1..6)
}

/// Every field is named, so that a new one has to be thought about here.
fn detail(name: &str, run: &Run) -> TestDetail {
    let text = || run.text.clone();
    TestDetail {
        test: name.into(),
        verdict: run.verdict,
        message: text(),
        is_for_judges: run.is_for_judges,
        team_message: "a hint".into(),
        near_miss: None,
        is_sample: run.is_sample,
        input: text(),
        expected: text(),
        got: text(),
        diff: text(),
        draws_white_space: false,
        stderr: text(),
        dialogue: text(),
        explanation: vec![Block::text(text())],
    }
}

fn report_of(runs: &[Run]) -> Report {
    let mut kiwi = sample::submission("kiwi", Ac, Some(0.0));
    kiwi.sources = vec![SourceText { name: "sum.py".into(), text: "a = []\na[1]".into() }];
    for (number, run) in runs.iter().enumerate() {
        let name = number.to_string();
        kiwi.tests.push(TestResult {
            name: name.clone(),
            verdict: run.verdict,
            message: run.text.clone(),
            is_for_judges: run.is_for_judges,
            team_message: "a hint".into(),
            ..TestResult::default()
        });
        if run.is_detailed && run.verdict.is_failure() {
            kiwi.failures.push(detail(&name, run));
        } else if run.is_detailed {
            kiwi.accepted_tests.push(detail(&name, run));
        }
        if run.verdict.is_failure() {
            add_findings(&mut kiwi, &name, run);
        }
    }
    let mut report = sample::report(vec![kiwi]);
    for run in runs {
        report.searches.push(search(run));
        let cause = run.text.clone();
        report
            .notices
            .push(Class::CannotStress { problem: "sum".into(), cause: cause.into() }.into());
        let group = Group { name: "tests".into(), tests: 1, is_public: run.is_public };
        report.problems[0].groups.push(group);
    }
    report
}

fn search(run: &Run) -> Search {
    let text = || format!("{FOR_THE_TEACHER} {}", run.text);
    let dispute = Dispute {
        input: text(),
        expected: text(),
        got: text(),
        agreeing: 2,
        asked: 3,
        what_is_new: vec![text()],
    };
    Search { problem: "sum".into(), disputes: vec![dispute], ..Search::default() }
}

/// All else that a report may hold because of a failed test.
fn add_findings(submission: &mut Submission, name: &str, run: &Run) {
    let text = || run.text.clone();
    submission.verdict = run.verdict;
    submission.message = text();
    submission
        .notices
        .push(Entry::JudgeError { source: "sum.py".into(), message: text().into() }.into());
    submission.diagnosis = Some(Diagnosis {
        test: name.into(),
        kind: text(),
        detail: text(),
        file: if run.is_for_judges { text() } else { "sum.py".into() },
        line: Some(2),
        source_line: text(),
        variable: String::new(),
    });
    submission.shrunk = Some(Shrunk {
        size: text(),
        is_smallest: false,
        is_unfinished: false,
        is_unvalidated: false,
        failure: detail(name, run),
    });
    submission.counterexample = Some(Counterexample {
        same_as: None,
        input: FOUND_INPUT.into(),
        expected: text().into(),
        got: text(),
        verdict: run.verdict,
        validated: true,
        breaks: Vec::new(),
        what_is_new: vec![FOR_THE_TEACHER.into()],
        failure: TestDetail { input: FOUND_INPUT.into(), ..detail(name, run) },
    });
}

/// All that the first contestant's view holds.
fn shown(report: &Report, secrets: Secrets) -> String {
    let sheet = Gradesheet::of(report);
    format!("{:?}", ContestantView::of(&sheet, &sheet.rows[0], secrets))
}

fn scoreboard(report: &Report, secrets: Secrets) -> String {
    html::scoreboard_page(&Gradesheet::of(report), Readers::Teacher(secrets))
}

fn word_of(run: &Run) -> &str {
    &run.text[run.text.find("Qx").unwrap()..][..10]
}

fn failed_run(verdict: Verdict, text: &str) -> Run {
    Run {
        verdict,
        is_sample: false,
        is_public: false,
        is_for_judges: false,
        is_detailed: true,
        text: text.into(),
    }
}

proptest! {
    #![proptest_config(crate::seeded(500))]

    #[test]
    fn no_text_of_a_secret_test_reaches_a_contestant_or_the_scoreboard(runs in runs()) {
        let report = report_of(&runs);
        for secrets in [Secrets::Shown, Secrets::Hidden, Secrets::AllButSamples] {
            let (page, board) = (shown(&report, secrets), scoreboard(&report, secrets));
            for run in &runs {
                let word = word_of(run);
                let may_be_shown = run.is_sample
                    || secrets == Secrets::Shown
                    || (secrets == Secrets::Hidden && run.is_public);
                if !may_be_shown {
                    prop_assert!(!page.contains(word), "{word} is in {page}");
                    prop_assert!(!board.contains(word), "{word} is in {board}");
                } else if run.is_detailed {
                    prop_assert!(page.contains(word), "{word} is not in {page}");
                }
                prop_assert!(secrets != Secrets::Shown || board.contains(word));
            }
        }
    }

    #[test]
    fn a_found_input_reaches_a_contestant_only_if_it_is_certain_and_no_secret(
        runs in runs(),
        [validated, by_majority] in any::<[bool; 2]>(),
    ) {
        let mut report = report_of(&runs);
        report.searches[0].by_majority = by_majority;
        let Some(found) = &mut report.submissions[0].counterexample else { return Ok(()) };
        found.validated = validated;

        let all_are_public = runs.iter().all(|run| run.is_public);
        for (secrets, is_open) in [
            (Secrets::Shown, true),
            (Secrets::Hidden, all_are_public),
            (Secrets::AllButSamples, false),
        ] {
            let page = shown(&report, secrets);
            prop_assert_eq!(page.contains(FOUND_INPUT), is_open && validated && !by_majority);
            prop_assert!(!page.contains(FOR_THE_TEACHER));

            let board = scoreboard(&report, secrets);
            prop_assert_eq!(board.contains(FOUND_INPUT), is_open);
            prop_assert_eq!(board.contains(FOR_THE_TEACHER), is_open);
        }
    }
}

#[test]
fn a_shrunk_input_reaches_a_contestant_only_if_it_is_validated() {
    let mut report = report_of(&[failed_run(Wa, "")]);
    report.submissions[0].shrunk.as_mut().unwrap().failure.input = "4711".into();
    assert!(shown(&report, Secrets::Shown).contains("4711"));
    report.submissions[0].shrunk.as_mut().unwrap().is_unvalidated = true;
    assert!(!shown(&report, Secrets::Shown).contains("4711"));
}

#[test]
fn a_hidden_crash_still_has_its_kind_its_line_and_its_signal() {
    let mut report = report_of(&[failed_run(Rte, "IndexError: 4711")]);
    report.submissions[0].tests[0].signal = Some(libc::SIGSEGV);
    let hidden = shown(&report, Secrets::Hidden);

    for part in ["\"IndexError\"", "source_line: \"a[1]\"", "SIGSEGV"] {
        assert!(hidden.contains(part), "{part} is not in {hidden}");
    }
    assert!(!hidden.contains("4711"), "{hidden}");
}

#[test]
fn a_line_that_the_source_lacks_is_not_shown() {
    let mut report = report_of(&[failed_run(Rte, "")]);
    report.submissions[0].diagnosis.as_mut().unwrap().line = Some(4711);
    assert!(!shown(&report, Secrets::Hidden).contains("4711"));
}

#[test]
fn the_seed_is_hidden_with_the_tests() {
    let mut report = report_of(&[Run { is_public: true, ..failed_run(Wa, "") }]);
    report.problems[0].seed = Some(4711);
    report.problems[0].tests = "seed 4711".into();
    let command = "gen 4711".into();
    report.notices.push(TestData::IgnoresSeed { generator: "gen".into(), command }.into());

    assert!(shown(&report, Secrets::Shown).contains("4711"));
    assert!(!shown(&report, Secrets::Hidden).contains("4711"));
    assert!(!scoreboard(&report, Secrets::Hidden).contains("4711"));
}

#[test]
fn what_is_meant_for_the_jury_stays_there_even_when_tests_are_shown() {
    for verdict in [Wa, Je] {
        let mut report = report_of(&[Run { is_for_judges: true, ..failed_run(verdict, "") }]);
        let kiwi = &mut report.submissions[0];
        kiwi.message = "for the jury".into();
        kiwi.tests[0].message = "for the jury".into();
        kiwi.failures[0].message = "for the jury".into();
        kiwi.counterexample.as_mut().unwrap().failure.message = "for the jury".into();
        assert!(!shown(&report, Secrets::Shown).contains("for the jury"), "{verdict}");

        let sheet = Gradesheet::of(&report);
        let teachers = SubmissionView::for_teacher(&sheet, &sheet.work[0], Secrets::Shown).unwrap();
        assert_eq!(teachers.message, "for the jury");
    }
}

#[test]
fn a_view_holds_nobody_elses_work() {
    let report = sample::report(vec![
        sample::submission("kiwi", Ac, Some(4.0)),
        sample::submission("lime", Wa, Some(0.0)),
    ]);
    let kiwis = shown(&report, Secrets::Shown);
    assert!(kiwis.contains("kiwi") && !kiwis.contains("lime"), "{kiwis}");
}
