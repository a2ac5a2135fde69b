use super::*;
use crate::gradesheet::sample;
use crate::report::{NearMiss, NearMissKind, Submission, TestResult};

/// `outputs` has one item for each test, which is empty if the test is passed.
fn failing(contestant: &str, verdict: Verdict, outputs: &[&str]) -> Submission {
    let mut submission = sample::submission(contestant, verdict, Some(0.0));
    for (place, output) in outputs.iter().enumerate() {
        let name = (place + 1).to_string();
        let verdict = if output.is_empty() { Verdict::Ac } else { verdict };
        submission.tests.push(TestResult { name: name.clone(), verdict, ..TestResult::default() });
        if verdict.is_failure() {
            let text = (*output).to_owned();
            let detail = TestDetail { test: name, verdict, ..TestDetail::default() };
            submission.failures.push(TestDetail { got: text.clone(), stderr: text, ..detail });
        }
    }
    submission
}

fn groups(submissions: Vec<Submission>, secrets: Secrets) -> Vec<(Cause, String)> {
    let report = sample::report(submissions);
    let mistakes = Mistakes::of(&Gradesheet::of(&report), secrets);
    let mistakes = mistakes.by_problem[0].iter();
    mistakes.map(|mistake| (mistake.cause.clone(), mistake.contestants().join(" "))).collect()
}

#[test]
fn wrong_answers_are_grouped_by_near_miss_then_by_outputs_then_by_tests() {
    let near = |tests| vec![NearMiss::new(NearMissKind::LetterCase, tests)];
    let groups = groups(
        vec![
            failing("a", Verdict::Wa, &["", "1", "7"]),
            failing("b", Verdict::Wa, &["", "1 ", "7"]),
            failing("c", Verdict::Wa, &["", "1", "7"]),
            failing("d", Verdict::Wa, &["", "2", "7"]),
            Submission { near_misses: near(1), ..failing("e", Verdict::Wa, &["", "YES", "8"]) },
            Submission { near_misses: near(2), ..failing("f", Verdict::Wa, &["", "YES", "NO"]) },
            sample::submission("g", Verdict::Ac, Some(4.0)),
            Submission { likelier_entries: sample::ruby(), ..failing("held", Verdict::Wa, &["1"]) },
        ],
        Secrets::Shown,
    );

    let wrong = |outputs| Cause::WrongAnswer {
        tests: vec!["2".to_owned(), "3".to_owned()],
        fails_all: false,
        outputs,
    };
    assert_eq!(
        groups,
        [
            (wrong(Some(vec!["1".to_owned(), "7".to_owned()])), "a b c".to_owned()),
            (wrong(None), "d e".to_owned()),
            (Cause::NearMiss(near(2)[0].cause()), "f".to_owned()),
        ]
    );
}

#[test]
fn the_example_shows_the_cause_that_is_named() {
    let example = |kinds: [Option<NearMissKind>; 3]| {
        let mut submission = failing("a", Verdict::Wa, &["x", "y", "z"]);
        for (detail, kind) in submission.failures.iter_mut().zip(kinds) {
            detail.near_miss = kind.map(|kind| NearMiss::new(kind, 1));
        }
        submission.near_misses = kinds.iter().flatten().map(|&it| NearMiss::new(it, 1)).collect();
        let report = sample::report(vec![submission]);
        let mistakes = Mistakes::of(&Gradesheet::of(&report), Secrets::Shown);
        mistakes.by_problem[0][0].cases[0].test.clone().unwrap().test
    };
    let (case, space) = (Some(NearMissKind::LetterCase), Some(NearMissKind::WhiteSpace));
    assert_eq!(example([case, space, space]), "2");
    assert_eq!(example([case, case, None]), "3");
}

#[test]
fn a_crash_is_named_only_if_its_test_may_be_shown() {
    let class = || {
        vec![
            failing("a", Verdict::Rte, &["IndexError: list index out of range"]),
            failing("b", Verdict::Rte, &["IndexError: string index out of range"]),
            failing("c", Verdict::Rte, &["ModuleNotFoundError: No module named 'secret.x'"]),
        ]
    };
    assert_eq!(
        groups(class(), Secrets::Shown),
        [
            (Cause::Crash("IndexError".to_owned()), "a b".to_owned()),
            (Cause::MissingModule("No module named 'secret.x'".to_owned()), "c".to_owned()),
        ]
    );
    assert_eq!(
        groups(class(), Secrets::Hidden),
        [(Cause::Crash(String::new()), "a b c".to_owned())]
    );
}

#[test]
fn a_compile_error_is_the_same_whatever_its_line_and_names() {
    // In each compiler's output, `N` stands for a line and `X` for a name.
    for (output, expected) in [
        (
            "a.c:N:1: warning: no\na.c:N:9: error: unused variable ‘X’ [-Werror=unused-variable]",
            "unused variable ‘…’",
        ),
        ("a.c:N:3: error: ‘for’ loop needs C99\na.c:9:1: error: X", "‘for’ loop needs C99"),
        ("a.c:N:3: error: expected ';' before 'X'", "expected ';'"),
        (
            "a.c:(.text+0xN): undefined reference to `main'\ncollect2: error: ld",
            "undefined reference to `main'",
        ),
        (
            "A.java:N: error: variable X might not have been initialized",
            "variable … might not have been initialized",
        ),
        (
            "error[E0425]: cannot find value `X` in this scope\n --> a.rs:N:5",
            "cannot find value `…` in this scope",
        ),
        (
            "  File \"a.py\", line N\nSyntaxError: can't do 'X' on line N",
            "SyntaxError: can't do '…'",
        ),
        ("# command-line-arguments\n./a.go:N:2: undefined: X", "undefined: …"),
        ("a.cs(N,3): error CS0103: The name `X' does not exist", "The name `…' does not exist"),
        ("a.hs:N:8: error:\n    Variable not in scope: X", "Variable not in scope: …"),
        ("a.pas(N,3) Error: Identifier not found \"X\"", "Identifier not found \"…\""),
    ] {
        let submissions = [("3", "sum"), ("41", "n2")].map(|(line, name)| Submission {
            compiler_output: output.replace('N', line).replace('X', name),
            ..sample::submission(name, Verdict::Ce, Some(0.0))
        });
        let report = sample::report(submissions.to_vec());
        let mistakes = Mistakes::of(&Gradesheet::of(&report), Secrets::Shown);

        let messages: Vec<String> =
            mistakes.by_problem[0].iter().map(Mistake::compiler_message).collect();
        assert_eq!(messages, [expected]);
    }
}
