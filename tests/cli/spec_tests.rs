//! The tests that a seed makes from a spec, and the search for programs that are too slow.

use std::collections::BTreeSet;

use crate::harness::*;

const SPEC: &str = "n\na[n]\nwhere\n1 <= n <= 300\n-50 <= a <= 1000\n";
/// Whether some number is there twice.
const TWICE: &str = "int seen[2000]; int main() { int n, x, twice = 0; scanf(\"%d\", &n); FIRST;
    while (n--) scanf(\"%d\", &x), twice |= seen[x + 50]++; puts(twice ? \"yes\" : \"no\"); }";
const VALIDATOR: &str = "int main() { long n, x; char rest;
    if (scanf(\"%ld\", &n) != 1 || n < 1 || n > MOST) return 43;
    while (n--) if (scanf(\"%ld\", &x) != 1 || x < -50 || x > 1000 || x == 13) return 43;
    return scanf(\" %c\", &rest) == 1 ? 43 : 42; }";
const SLOW: &str = "if (n > 250) for (volatile int spin = 1; spin;) {}";

fn program(first: &str) -> String {
    with_headers(&TWICE.replace("FIRST", first))
}

fn validator(most: &str) -> String {
    with_headers(&VALIDATOR.replace("MOST", most))
}

fn problem() -> TestDir {
    let dir = TestDir::new();
    dir.write("twice/input.spec", SPEC).write("twice/reference.c", program(""));
    dir
}

/// The name of each test, its numbers and its answer.
fn written(dir: &TestDir, folder: &str) -> Vec<(String, Vec<i64>, String)> {
    let files = dir.snapshot(folder);
    let mut tests = Vec::new();
    for (name, input) in files.iter().filter(|(name, _)| name.ends_with(".in")) {
        let answer = files.iter().find(|(own, _)| *own == name.replace(".in", ".ans")).unwrap();
        let numbers =
            str::from_utf8(input).unwrap().split_whitespace().map(|it| it.parse().unwrap());
        tests.push((name.clone(), numbers.collect(), String::from_utf8(answer.1.clone()).unwrap()));
    }
    tests
}

#[test]
fn two_files_give_a_hundred_different_tests_that_reach_every_bound() {
    let dir = problem();
    dir.run("gen twice --seed 7 --out one -j1").exits(0).says("wrote 100 tests of seed 7");
    let tests = written(&dir, "one");
    assert_eq!(BTreeSet::from_iter(tests.iter().map(|(_, numbers, _)| numbers)).len(), 100);
    assert!(tests[0].0.ends_with("1-tiny/001-tiny-smallest.in") && tests[0].1 == [1, -50]);
    assert!(tests.iter().any(|(name, ..)| name.contains("large-sorted")));

    let (mut counts, mut values) = (BTreeSet::new(), BTreeSet::new());
    for (name, numbers, answer) in &tests {
        let list = &numbers[1..];
        assert_eq!(numbers[0], list.len() as i64, "{name}");
        let has_repeat = BTreeSet::from_iter(list).len() < list.len();
        assert_eq!(answer, if has_repeat { "yes\n" } else { "no\n" }, "{name}");
        counts.insert(numbers[0]);
        values.extend(list.iter().copied());
    }
    assert_eq!([counts.first(), counts.last()], [Some(&1), Some(&300)]);
    assert_eq!([values.first(), values.last()], [Some(&-50), Some(&1000)]);
    let with_no = tests.iter().filter(|(.., answer)| answer == "no\n").count();
    assert!((30..=70).contains(&with_no), "{with_no}");

    dir.run("gen twice --seed 7 --out two -j3 --no-cache").exits(0);
    assert_eq!(dir.snapshot("one"), dir.snapshot("two"));
    dir.run("gen twice --out two --check").exits(0).says("holds the tests of seed 7");
    dir.run("gen twice --seed 8 --out two --check").exits(1);
    assert_eq!(dir.snapshot("twice").len(), 2);
}

#[test]
fn a_problem_with_few_inputs_gets_them_all() {
    let dir = problem();
    dir.write("twice/input.spec", "n\na[n]\nwhere\n1 <= n <= 3\n1 <= a <= 3\n");
    dir.run("gen twice").exits(0).says("only 39 different inputs").says("wrote 39 tests");
    dir.run("gen twice --count 12").exits(0).says("wrote 12 tests");
    assert_eq!(written(&dir, "testdata").len(), 12);
    dir.run("gen twice --check").exits(0).says("holds the tests of seed 1");
    dir.run("gen chomp --count 12").exits(2).says("--count needs a problem with a spec");
}

#[test]
fn a_class_is_graded_on_the_stored_tests_and_those_of_the_seed() {
    let dir = problem();
    dir.write("class/fig/twice.c", program(""));
    dir.write("class/plum/twice.c", program("if (n == 300) n--, twice = 1"));
    let grades = |flags: &str| {
        let results = dir.grade(&format!("class --layout class -p twice {flags}"));
        results.table("submissions", &["verdict", "max_score"])
    };
    assert_eq!(grades("--seed 3"), ["AC | 100", "WA | 100"]);
    assert_eq!(grades("")[0], "AC | 100");
    assert_eq!(grades("--seed 3 --test 001-tiny-smallest"), ["AC | 1", "AC | 1"]);
    dir.run("grade class --layout class -p twice --test huge").exits(2).says("no test or group");
    dir.run("verify twice").exits(0).says("100 tests");
    dir.run("verify twice --test 1-tiny").exits(0);
    dir.run("verify twice --test huge").exits(2).says("no test or group");

    dir.write("twice/1.in", "2\n4 4\n").write("twice/1.ans", "yes\n");
    assert_eq!(grades(""), ["AC | 1", "AC | 1"]);
    assert_eq!(grades("--seed 3 --html pages"), ["AC | 101", "WA | 101"]);
    assert!(!dir.read("pages/contestants/plum.html").contains("300\n"));
}

#[test]
fn both_sides_of_a_step_of_the_answer_get_a_test() {
    let dir = TestDir::new();
    let root = "int main() { long n, r = 0; scanf(\"%ld\", &n); while (r * r * r < n) r++;
        puts(r > 617 ? \"large\" : \"small\"); }";
    dir.write("cube/input.spec", "n\nwhere\n1 <= n <= 10^9\n");
    dir.write("cube/reference.c", with_headers(root)).run("gen cube").exits(0);
    let inputs = Vec::from_iter(written(&dir, "testdata").into_iter().map(|(_, it, _)| it[0]));
    let step = 617_i64.pow(3);
    assert!(inputs.contains(&step) && inputs.contains(&(step + 1)), "{inputs:?}");
}

#[test]
fn a_class_that_agrees_against_the_reference_gets_a_warning() {
    let dir = problem();
    for name in ["fig", "kiwi", "plum"] {
        dir.write(&format!("class/{name}/twice.c"), program(""));
    }
    let is_disputed = || {
        let results = dir.grade("class --layout class -p twice --seed 3");
        results.table("notices", &["kind"]).contains(&"reference_is_disputed".to_owned())
    };
    assert!(!is_disputed());
    dir.write("twice/reference.c", program("if (n == 1) twice = 1"));
    assert!(is_disputed());
}

#[test]
fn a_large_failing_input_is_stored_once_and_opens_for_everyone() {
    let dir = problem();
    dir.write("twice/input.spec", SPEC.replace("300", "9000"));
    dir.write("twice/1.in", "2\n4 4\n").write("twice/1.ans", "yes\n");
    for name in ["fig", "plum"] {
        dir.write(&format!("class/{name}/twice.c"), program(&SLOW.replace("250", "8999")));
    }
    let flags = "--layout class -p twice --time-limit 0.2 --stress-inputs 40";
    let results = dir.grade(&format!("class {flags}"));
    assert_eq!(results.of("plum")["counterexample"]["same_as"], 0);
    assert_eq!(results.of("plum")["counterexample"]["input"], "");

    dir.write("results.json", results.0.to_string());
    assert_eq!(dir.run("report results.json --json -").exits(0).results().0, results.0);
}

#[test]
fn a_reference_that_fails_on_a_valid_input_stops_the_work() {
    let dir = problem();
    for (first, cause) in [("if (n == 1) abort()", "SIGABRT"), (SLOW, "CPU time")] {
        dir.write("twice/reference.c", program(first));
        dir.run("gen twice --out tests --time-limit 0.2")
            .exits(3)
            .says(cause)
            .says("This input is valid");
        assert!(!dir.path("tests").exists());
    }
}

fn package(most: &str) -> TestDir {
    let dir = TestDir::new();
    dir.write("twice/problem.yaml", "name: Twice\n")
        .write("twice/data/sample/1.in", "4\n8 2 9 2\n")
        .write("twice/data/sample/1.ans", "yes\n")
        .write("twice/input_validators/valid.c", validator(most))
        .write("twice/submissions/accepted/a.c", program(""));
    dir
}

#[test]
fn a_package_needs_only_its_samples_and_a_validator() {
    let dir = package("50");
    dir.run("gen twice --seed 2 --out tests").exits(0).says("from the draft").says("100 tests");
    let tests = written(&dir, "tests");
    assert!(tests.iter().all(|(_, numbers, _)| !numbers[1..].contains(&13)));
    assert_eq!(tests.iter().map(|(_, numbers, _)| numbers[0]).max(), Some(50));
}

#[test]
fn more_tests_leave_the_tests_of_the_seed_as_they_are() {
    for (dir, flags) in [(problem(), ""), (package("50"), "--seed 2 --time-limit 1")] {
        dir.write("class/fig/twice.c", program("")).write("class/plum/twice.c", program("n += 0"));
        dir.write("more/twice/1.in", "1\n7\n").write("more/twice/1.ans", "no\n");
        let seed_and_names = |more: &str| {
            let results = dir.grade(&format!("class --layout class -p twice {flags} {more}"));
            let tests = results.of("fig")["tests"].as_array().unwrap().iter();
            let names: BTreeSet<String> = tests.map(|test| text(&test["name"])).collect();
            (results.list("problems")[0]["seed"].as_u64().unwrap(), names)
        };
        let (seed, mut names) = seed_and_names("");
        names.insert("more/1".to_owned());
        assert_eq!(seed_and_names("--more-tests more"), (seed, names));
    }
}

#[test]
fn a_program_is_too_slow_only_within_stated_bounds() {
    let dir = problem();
    dir.write("twice/1.in", "2\n4 4\n").write("twice/1.ans", "yes\n");
    dir.write("kiwi/twice.c", program(SLOW));
    let flags = "-p twice --time-limit 0.2";
    let results = dir.grade(&format!("kiwi {flags} --stress-inputs 40 --stress-out more"));
    let found = &results.of("kiwi")["counterexample"];
    assert_eq!(found["verdict"], "TLE");
    assert_eq!(found["what_is_new"][0], "n = 300, random values");
    assert_eq!(written(&dir, "more")[0].1.len(), 301);
    dir.run(&format!("stress kiwi/twice.c {flags} --inputs 40")).exits(1).says("It has n = 300");

    dir.write("twice/input.spec", SPEC.replace(" <= 300", ""));
    dir.write("kiwi/twice.c", program(&SLOW.replace("250", "99")));
    let results = dir.grade(&format!("kiwi {flags} --stress-inputs 40"));
    assert!(results.of("kiwi")["counterexample"].is_null());
}
