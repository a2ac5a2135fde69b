//! `grade --stress`, and `stress` with no generator.

use std::process::Stdio;

use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;

use crate::harness::*;

const TWO_NUMBERS: &str = "int main() { int a, b; scanf(\"%d %d\", &a, &b); BODY; }";
const RIGHT: &str = "printf(\"%d\\n\", a > b ? a : b)";
const WITHOUT_TIES: &str = "printf(\"%d\\n\", a > b ? a : b > a ? b : 0)";

fn program(body: &str) -> String {
    with_headers(&TWO_NUMBERS.replace("BODY", body))
}

/// The larger of two numbers. No test has a tie, a zero or a negative number.
fn class(bodies: &[&str]) -> TestDir {
    let dir = TestDir::new();
    dir.write("max/1.in", "1 2\n").write("max/1.ans", "2\n");
    dir.write("max/2.in", "5 3\n").write("max/2.ans", "5\n");
    dir.write("right.c", program(RIGHT));
    for (number, body) in bodies.iter().enumerate() {
        dir.write(&format!("class/c{number}x/max.c"), program(body));
    }
    dir
}

fn search(dir: &TestDir, flags: &str) -> Results {
    dir.grade(&format!("class --layout class -p max {flags}"))
}

/// Each submission's failing input, or nothing.
fn inputs(results: &Results) -> Vec<&str> {
    let submissions = results.list("submissions").iter();
    submissions.map(|one| one["counterexample"]["input"].as_str().unwrap_or_default()).collect()
}

fn is_tie(input: &str) -> bool {
    matches!(input.split_whitespace().collect::<Vec<_>>()[..], [a, b] if a == b)
}

#[test]
fn the_findings_change_no_score_and_do_not_depend_on_the_jobs() {
    let dir = class(&[RIGHT, WITHOUT_TIES, RIGHT, WITHOUT_TIES, RIGHT]);
    let results = search(&dir, "--stress-inputs 60 --reference right.c -j1 --stress-out more");
    assert_eq!(results.table("submissions", &["verdict", "score"]), ["AC | 2"; 5]);
    let found = inputs(&results);
    assert!(is_tie(found[1]) && found == ["", found[1], "", found[1], ""], "{found:?}");

    let counterexample = &results.of("c1x")["counterexample"];
    assert_eq!((&counterexample["got"], &counterexample["verdict"]), (&"0\n".into(), &"WA".into()));
    assert_eq!(counterexample["validated"], false);
    assert_eq!(counterexample["what_is_new"][0], "no test has two equal numbers");
    assert_eq!(results.list("searches")[0]["inputs"], 60);
    assert_eq!(inputs(&search(&dir, "--stress-inputs 60 --reference right.c -j3")), found);

    let verdicts = search(&dir, "--more-tests more").table("submissions", &["verdict"]);
    assert_eq!(verdicts, ["AC", "WA", "AC", "WA", "AC"]);
    assert_eq!(dir.snapshot("more").len(), 2);
}

#[test]
fn a_majority_stands_in_for_the_reference_even_if_the_first_program_is_wrong() {
    let other = "printf(\"%d\\n\", a < b ? b : a)";
    let dir = class(&[WITHOUT_TIES, RIGHT, other, RIGHT]);
    let results = search(&dir, "--stress-inputs 60");
    assert!(matches!(inputs(&results)[..], [tie, "", "", ""] if is_tie(tie)));
    assert_eq!(results.list("searches")[0]["by_majority"], true);
}

#[test]
fn a_class_that_agrees_against_the_reference_is_not_accused() {
    let dir = class(&[RIGHT, RIGHT, RIGHT, WITHOUT_TIES]);
    dir.write("wrong.c", program(WITHOUT_TIES));
    let results = search(&dir, "--stress-inputs 60 --reference wrong.c");
    assert_eq!(inputs(&results), [""; 4]);

    let dispute = &results.list("searches")[0]["disputes"][0];
    assert!(is_tie(&text(&dispute["input"])));
    assert_eq!((&dispute["agreeing"], &dispute["asked"]), (&3.into(), &4.into()));
}

#[test]
fn an_input_that_breaks_a_rule_of_the_draft_is_only_a_question() {
    let only_positive = format!("if (a < 1) return 1; {RIGHT}");
    let dir = class(&[RIGHT, RIGHT, RIGHT, RIGHT, &only_positive]);
    dir.write("picky.c", program(&format!("if (b < 1) abort(); {RIGHT}")));
    let flags = "--stress-inputs 300 --reference picky.c --stress-out more";
    let results = search(&dir, flags);
    assert_eq!(inputs(&results)[..4], [""; 4]);
    assert!(text(&results.of("c4x")["counterexample"]["breaks"][0]).starts_with("1 <= a"));
    assert!(!dir.path("more/max").exists());

    let run = dir.run(&format!("grade class --layout class -p max {flags}")).exits(0);
    run.says("found no input like your tests that fails").says("Does your problem allow these?");
    dir.run("stress class/c4x/max.c -p max --reference picky.c --inputs 300")
        .exits(0)
        .says("Does your problem allow this input?");
}

#[test]
fn every_input_passes_the_validator() {
    let dir = class(&[WITHOUT_TIES, &format!("if (a > 50) a = 50; {RIGHT}")]);
    dir.write("package/max/problem.yaml", "name: Max\n")
        .write("package/max/data/secret/1.in", "1 2\n")
        .write("package/max/data/secret/1.ans", "2\n")
        .write("package/max/submissions/accepted/right.c", program(RIGHT))
        .write(
            "package/max/input_validators/valid.c",
            program("return a != b && a < 999 ? 42 : 43"),
        );
    let results =
        dir.grade("class --layout class -p package/max --time-limit 1 --stress-inputs 150");

    let [none, large] = inputs(&results)[..] else { panic!() };
    let first: i64 = large.split_whitespace().next().unwrap().parse().unwrap();
    assert!(none.is_empty() && (51..999).contains(&first), "{large}");
    assert_eq!(results.of("c1x")["counterexample"]["validated"], true);
}

#[test]
fn a_built_in_problem_is_searched_too() {
    let dir = TestDir::new();
    dir.write("chomp/1.in", "2 2\n").write("chomp/1.ans", "N\n");
    dir.write("kiwi/chomp.c", HELLO.replace("hello", "N"));
    let results = dir.grade("kiwi -p chomp --tests . --stress-inputs 20");
    assert_eq!(inputs(&results), ["1\n"]);
}

#[test]
fn what_cannot_be_searched_is_named() {
    let dir = class(&[RIGHT, RIGHT]);
    dir.run("grade class --layout class -p max --stress")
        .exits(0)
        .says("--stress cannot search max: it has no reference");

    dir.write("max/1.in", "1 2\0").write("max/2.in", "5 3\0");
    dir.run("grade class --layout class -p max --stress --reference right.c")
        .exits(0)
        .says("no test whose input is text");

    let package = in_project("tests/fixtures/packages/hidden");
    dir.run(&format!("grade {package}/submissions/accepted/bisect.c -p {package} --stress"))
        .exits(0)
        .says("it is interactive");
}

#[test]
fn a_broken_reference_is_named() {
    let dir = class(&[RIGHT]);
    for (source, cause) in [("no C".to_owned(), "is broken"), (program("abort()"), "SIGABRT")] {
        dir.write("broken.c", source);
        dir.run("grade class --layout class -p max --reference broken.c --stress")
            .says("--stress cannot search max")
            .says(cause);
        dir.run("stress right.c -p max --reference broken.c").exits(3).says(cause);
    }
}

#[test]
fn ctrl_c_keeps_the_grades_and_the_findings() {
    let dir = class(&[WITHOUT_TIES]);
    let name = ProcessName::new(&dir);
    // The first inputs stay near the tests, so the tie comes before a large number does.
    let stuck = format!("if (a > 1000) prctl(PR_SET_NAME, {:?}), sleep(50); {RIGHT}", name.0);
    dir.write("class/stuck/max.c", program(&stuck)).write("results.json", "old");

    let line =
        "grade class --layout class -p max --reference right.c --stress=100 --json results.json";
    let judge = dir.command(line).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    wait_until(|| name.count() > 0);
    kill_process(Pid::from_child(&judge), Signal::INT).unwrap();
    Finished::from(judge.wait_with_output().unwrap()).exits(130).says("the search was interrupted");

    let results = Results(serde_json::from_str::<Value>(&dir.read("results.json")).unwrap());
    assert_eq!(results.table("submissions", &["verdict"]), ["AC"; 2]);
    assert!(is_tie(inputs(&results)[0]));
}

#[test]
fn a_contestant_needs_only_the_samples_and_a_brute_force() {
    let dir = class(&[WITHOUT_TIES]);
    dir.run("stress class/c0x/max.c -p max --reference right.c --out found.in --inputs 400")
        .exits(1)
        .says("unchecked")
        .says("no test has two equal numbers");
    assert!(is_tie(&dir.read("found.in")));

    dir.run("stress right.c -p max --reference right.c --inputs 30")
        .exits(0)
        .says("28 different inputs made from the spec or the tests");
}

#[test]
fn shrinking_with_no_validator_keeps_the_counts_and_says_that_it_is_unchecked() {
    let sum = "int main() { int n, x, sum = 0; scanf(\"%d\", &n);
        while (n--) scanf(\"%d\", &x), sum += TERM; printf(\"%d\\n\", sum); }";
    let dir = TestDir::new();
    dir.write("sum/1.in", "2\n1 2\n").write("sum/1.ans", "3\n");
    dir.write("sum/2.in", "6\n4 9 7 1 5 3\n").write("sum/2.ans", "29\n");
    dir.write("right.c", with_headers(&sum.replace("TERM", "x")));
    dir.write("kiwi/sum.c", with_headers(&sum.replace("TERM", "x == 7 ? 0 : x")));

    let results = dir.grade("kiwi -p sum --reference right.c --shrink");
    let shrunk = &results.of("kiwi")["shrunk"];
    assert_eq!(
        (&shrunk["failure"]["input"], &shrunk["is_unvalidated"]),
        (&"2\n1 7".into(), &true.into())
    );
}
