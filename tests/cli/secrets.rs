//! Secret tests and seeds, with real programs that print what they read.

use crate::course::unzipped;
use crate::harness::*;
use crate::released::stored_course;

#[test]
fn nothing_that_a_program_printed_on_a_secret_test_reaches_a_contestant() {
    if !have("python3") {
        return;
    }
    let dir = TestDir::new();
    dir.write("greet/1.in", "Qxsecret\n");
    dir.write("kiwi/greet.py", "import sys\nsys.exit('Error in line ' + input())");
    let reports = |flags: &str| {
        let all = "--html pages --feedback-zip out.zip --gradescope out.json --junit out.xml";
        dir.run(&format!("grade kiwi -p greet --debug {all} {flags}")).exits(0);
        let mut reports = ["pages/contestants/kiwi.html", "out.json", "out.xml"]
            .map(|name| dir.read(name))
            .to_vec();
        reports.push(unzipped(&dir, "out.zip").remove(0).1);
        reports.iter().map(|report| report.contains("Qxsecret")).collect::<Vec<bool>>()
    };
    assert_eq!(reports(""), [true; 4]);
    assert_eq!(reports("--hide-tests"), [false; 4]);
}

#[test]
fn no_warning_gives_the_seed_away() {
    let dir = TestDir::new();
    dir.write("fixed/generators/generators.yaml", "data:\n secret:\n  data:\n   - one: g.c {seed}");
    dir.write("fixed/generators/g.c", HELLO).write("fixed/submissions/accepted/a.c", HELLO);
    dir.write("fixed.c", HELLO);
    let results = dir.grade("fixed.c -p fixed --seed 987654 --hide-tests --html pages");

    let warnings = text(&results.0["warnings"]);
    let command = warnings.split('`').find(|part| part.starts_with("g.c ")).unwrap();
    dir.write("results.json", results.0.to_string());
    dir.run("report results.json --hide-tests --html again").exits(0);
    for page in ["pages/index.html", "again/index.html"].map(|name| dir.read(name)) {
        assert!(page.contains("ignores its seed"), "{page}");
        assert!(!page.contains(command) && !page.contains("987654"), "{page}");
    }
}

const ECHO: &str = "int main() { char word[99]; scanf(\"%98s\", word); puts(word); }";

/// kiwi's page, after the command.
fn page(dir: &TestDir, command: &str) -> String {
    dir.run(&format!("{command} --html pages")).exits(0);
    dir.read("pages/contestants/kiwi.html")
}

#[test]
fn what_a_problem_calls_secret_is_hidden_unless_it_is_asked_for() {
    for (problem, test, is_secret) in [
        ("echo", "echo/data/secret/1", true),
        ("echo", "echo/data/sample/1", false),
        ("echo", "echo/Hidden_tests/1", true),
        ("echo", "echo/large/private/1", true),
        ("echo", "echo/secret1", true),
        ("echo/secret", "echo/secret/1", true),
        ("echo", "echo/large/1", false),
        ("secret-santa", "secret-santa/1", false),
    ] {
        let dir = TestDir::new();
        dir.write(&format!("{test}.in"), "Qxword\n").write(&format!("{test}.ans"), "other\n");
        if test.contains("/data/") {
            dir.write("echo/problem.yaml", "name: Echo\n").write("echo/.timelimit", "1\n");
        }
        dir.write("kiwi.c", with_headers(ECHO));

        let grade = format!("grade kiwi.c -p {problem}");
        assert_eq!(page(&dir, &grade).contains("Qxword"), !is_secret, "{test}");
        let said = dir.run(&format!("{grade} --junit out.xml")).err;
        assert_eq!(said.matches("--show-tests").count(), usize::from(is_secret), "{test}");
        assert!(page(&dir, &format!("{grade} --show-tests")).contains("Qxword"));
    }
}

#[test]
fn results_that_were_graded_with_hidden_tests_keep_them_hidden() {
    let dir = TestDir::new();
    dir.write("greet/1.in", "Qxword\n").write("kiwi.c", with_headers(ECHO));
    dir.write("shows.toml", "hide_tests = false").write("hides.toml", "hide_tests = true");
    dir.write("silent.toml", "");
    for (graded_with, reported_with, is_shown) in [
        ("--hide-tests", "", false),
        ("--hide-tests", "--course shows.toml", false),
        ("--hide-tests", "--show-tests", true),
        ("--course hides.toml", "--course silent.toml", false),
        ("--course hides.toml", "--course shows.toml", true),
    ] {
        dir.run(&format!("grade kiwi.c -p greet --json r.json {graded_with}")).exits(0);
        let page = page(&dir, &format!("report r.json {reported_with}"));
        assert_eq!(page.contains("Qxword"), is_shown, "{graded_with}, {reported_with}");
    }
}

#[test]
fn results_that_do_not_say_which_tests_are_secret_show_only_samples() {
    let dir = stored_course("9babbeb");
    for (flag, is_shown) in [("", false), ("--show-tests", true)] {
        dir.run(&format!("report results.json --junit out.xml {flag}")).exits(0);
        assert_eq!(dir.read("out.xml").contains("73917"), is_shown);
    }
}

#[test]
fn a_reference_that_crashes_gives_no_test_away() {
    let dir = TestDir::new();
    dir.write("greet/1.in", "Qxword\n").write("kiwi.c", HELLO);
    let crash = ECHO.replace("puts(word);", "fputs(word, stderr); return 1;");
    dir.write("crash.c", with_headers(&crash));
    let flags = "--reference crash.c --stress-inputs 20 --hide-tests --html pages";
    dir.run(&format!("grade kiwi.c -p greet {flags}")).says("Qxword");
    assert!(!dir.read("pages/index.html").contains("Qxword"));
}

#[test]
fn a_class_gets_a_private_seed_that_stays_and_one_contestant_the_public_one() {
    let dir = TestDir::new();
    dir.write("class/kiwi/domino.c", HELLO).write("class/lime/domino.c", HELLO);
    let seed = |line: &str| {
        text(&dir.grade(&format!("{line} -p domino --test 001")).0["problems"][0]["seed"])
    };
    assert_eq!(seed("class/kiwi"), "1");
    assert_eq!(seed("class --seed 1"), "1");
    assert!(!dir.path("state").exists());

    let private = seed("class");
    assert_eq!(dir.read("state/verdikt/seed").trim(), private);
    dir.run("cache --clear").exits(0);
    assert_eq!(seed("class --contestant kiwi"), private);

    let grade = "grade class -p domino --test 001";
    dir.run(grade).says(&format!("your private seed, {private}"));
    let page = page(&dir, grade);
    assert!(private != "1" && !page.contains(&private) && page.contains("data is hidden"));
}
