//! `--more-tests`, `--stress-out`, and the reports of what a search has found.

use serde_json::{Value, json};

use crate::harness::*;

/// The larger of two numbers.
const PROGRAM: &str =
    "int main() { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\\n\", ANSWER); }";

/// No test of `max` has a tie, and fig and lime fail on one. `more/max` has such a test.
fn class() -> TestDir {
    let dir = TestDir::new();
    dir.write("max/1.in", "1 2\n").write("max/1.ans", "2\n");
    dir.write("max/2.in", "5 3\n").write("max/2.ans", "5\n");
    dir.write("more/max/1.in", "4711 4711\n").write("more/max/1.ans", "4711\n");
    let without_ties = "a > b ? a : b > a ? b : 0";
    for (name, answer) in [("fig", without_ties), ("kiwi", "a > b ? a : b"), ("lime", without_ties)]
    {
        dir.write(&format!("class/{name}/max.c"), with_headers(&PROGRAM.replace("ANSWER", answer)));
    }
    dir
}

fn scores(results: &Results) -> Vec<String> {
    results.table("submissions", &["verdict", "score", "max_score"])
}

/// Writes `results.json`, as it is after a search that has found the tie.
fn with_findings(dir: &TestDir, change: impl FnOnce(&mut Value)) {
    let mut results = dir.grade("class -p max").0;
    for place in [0, 2] {
        results["submissions"][place]["counterexample"] = json!({
            "input": "4711\n4711\n", "expected": "4711\n", "got": "0\n", "verdict": "WA",
            "validated": false, "what_is_new": ["no test has two equal numbers"],
            "failure": { "verdict": "WA", "input": "4711\n4711", "expected": "4711", "got": "0" },
        });
    }
    results["searches"] = json!([{
        "problem": "max", "seed": 8127, "programs": 3, "inputs": 60, "by_majority": true,
        "not_counted": { "programs": 1, "kinds": ["a negative number"] },
        "disputes": [
            { "input": "9 9110", "expected": "9", "got": "9110", "agreeing": 3, "asked": 3 },
        ],
    }]);
    change(&mut results);
    dir.write("results.json", results.to_string());
}

#[test]
fn more_tests_count_as_the_problems_own_and_since_names_who_fails_them() {
    let dir = class();
    dir.run("grade class -p max --json results.json").exits(0);
    let run = dir.run("grade class -p max --more-tests more --since results.json --brief").exits(0);
    let run = run.says("3 tests from max and more/max").says("fig: from 2/2 to 2/3");
    let run = run.says("new and WA on 1 test: more/1");
    assert!(
        !run.says("Still full marks, of a new maximum: 1 contestant").out.contains("kiwi: from")
    );

    let added = ["", "--scoring group"]
        .map(|flags| scores(&dir.grade(&format!("class -p max --more-tests more {flags}"))));
    dir.write("max/ties/1.in", dir.read("more/max/1.in")).write("max/ties/1.ans", "4711\n");
    let adopted =
        ["", "--scoring group"].map(|flags| scores(&dir.grade(&format!("class -p max {flags}"))));
    assert_eq!(added, adopted);
}

#[test]
fn a_pass_or_fail_package_needs_them_all_and_validates_them() {
    let dir = class();
    dir.write("package/max/problem.yaml", "name: Max\n");
    dir.write("package/max/data/secret/1.in", "1 2\n")
        .write("package/max/data/secret/1.ans", "2\n");
    let validator = "int main() { int a; scanf(\"%d\", &a); return a > 0 ? 42 : 43; }";
    dir.write("package/max/input_validators/valid.c", with_headers(validator));
    let line = "class -p package/max --time-limit 2 --more-tests more";
    assert_eq!(scores(&dir.grade(line)), ["WA | 0 | 1", "AC | 1 | 1", "WA | 0 | 1"]);

    dir.write("more/max/2.in", "0 1\n").write("more/max/2.ans", "1\n");
    dir.run(&format!("grade {line}")).exits(2).says("test more/2 from more/max is invalid");
}

#[test]
fn in_a_package_with_its_own_points_they_change_only_verdicts() {
    let dir = class();
    let xml = r#"<problem><judging><testset name="tests">
        <time-limit>2000</time-limit><memory-limit>268435456</memory-limit>
        <input-path-pattern>tests/%02d</input-path-pattern>
        <answer-path-pattern>tests/%02d.a</answer-path-pattern>
        <tests><test method="manual" points="30"/></tests></testset></judging>
        <assets><checker><source path="check.c" type="c.gcc"/></checker></assets></problem>"#;
    let checker = "int main(int count, char **files) {
        return fgetc(fopen(files[2], \"r\")) != fgetc(fopen(files[3], \"r\")); }";
    dir.write("polygon/max/check.c", with_headers(checker));
    dir.write("polygon/max/problem.xml", xml);
    dir.write("polygon/max/tests/01", "1 2\n").write("polygon/max/tests/01.a", "2\n");

    dir.run("grade class -p polygon/max --json results.json").exits(0);
    let run = dir.run("grade class -p polygon/max --more-tests more --since results.json --json -");
    let results = run.says("max: from AC 30 to WA 30").results();
    assert_eq!(scores(&results), ["WA | 30 | 30", "AC | 30 | 30", "WA | 30 | 30"]);
    assert!(results.table("notices", &["kind"]).contains(&"more_tests_earn_nothing".to_owned()));
}

#[test]
fn a_scoring_packages_checker_judges_them() {
    let dir = TestDir::new();
    let package = in_project("tests/fixtures/packages/halves");
    dir.write("more/halves/1.in", "10\n").write("more/halves/1.ans", "1 9\n");
    let line = format!("{package}/submissions/accepted/up.c -p {package} --time-limit 2");

    let before = dir.grade(&line);
    let after = dir.grade(&format!("{line} --more-tests more"));
    assert_eq!(scores(&after), scores(&before));
    assert_eq!(verdicts(&after.list("submissions")[0]).len(), 6);
}

#[test]
fn a_built_in_problems_stored_tests_still_match_their_manifest() {
    let dir = TestDir::new();
    dir.run("gen chomp").exits(0);
    dir.write("more/chomp/1.in", dir.read("testdata/chomp/001.in"));
    dir.write("more/chomp/1.ans", dir.read("testdata/chomp/001.ans"));
    dir.write("chomp.c", HELLO);

    let results = dir.grade("chomp.c -p chomp --more-tests more --fail-fast");
    assert_eq!(scores(&results), ["WA | 0 | 101"]);
    assert_eq!(results.list("warnings"), [""; 0]);
}

#[test]
fn what_cannot_be_used_is_named() {
    let dir = class();
    let grade = |flags: &str| dir.run(&format!("grade class --dry-run {flags}"));
    grade("-p max --more-tests absent").exits(2).says("cannot read --more-tests absent");
    grade("-p max --more-tests more/max").exits(2).says("1.ans in more/max/max");
    grade("-p max --more-tests .").exits(2).says("holds the submissions");
    grade("-p more/max --more-tests more").exits(2).says("would count twice");

    dir.write("more/mux/1.in", "1").write("more/max/2.in", "1");
    let run = grade("-p max --more-tests more").exits(0).says("2.in");
    run.says("more/mux is not used: no graded problem has that name; did you mean `max`?");

    dir.write("more/hidden/1.in", "1").write("more/hidden/1.ans", "1");
    let interactive = in_project("tests/fixtures/packages/hidden");
    grade(&format!("-p {interactive} --more-tests more")).exits(2).says("it is interactive");
}

#[test]
fn more_tests_are_secret() {
    let dir = class();
    let answer = dir.path("more/max/1.ans");
    let reader = format!("int main() {{ puts(fopen({answer:?}, \"r\") ? \"open\" : \"shut\"); }}");
    dir.write("class/plum/max.c", with_headers(&reader));
    let results = dir.grade("class -p max --more-tests more --html pages --hide-tests");

    if has_landlock() {
        assert_eq!(results.of("plum")["failures"][0]["got"], "shut");
    }
    assert_eq!(results.of("fig")["failures"][0]["input"], "4711 4711");
    for (name, page) in dir.snapshot("pages") {
        assert!(!String::from_utf8_lossy(&page).contains("4711"), "{name}");
    }
}

#[test]
fn more_tests_are_a_setting_that_results_must_share() {
    let dir = class();
    dir.write("course.toml", "more_tests = 'more'\n[problems.max]\npath = 'max'");
    dir.run("grade class --course course.toml --shard 1/2 --json 1.json").exits(0);
    dir.run("grade class -p max --shard 2/2 --json 2.json").exits(0);
    dir.run("report 1.json 2.json").exits(2).says("differs from 1.json in the tests of max");

    let report = |file: &str| dir.run(&format!("report {file} --partial --course course.toml"));
    assert!(!report("1.json").exits(0).out.contains("another"));
    report("2.json").says("judged with another `more_tests`");
    dir.write("more/max/1.ans", "0\n");
    report("1.json").says("judged with another `more_tests`");
}

#[test]
fn the_flags_of_a_search_outrank_the_course_file() {
    let dir = class();
    dir.write("course.toml", "stress = 7\n[problems.max]\npath = 'max'");
    for (flags, seconds, inputs) in [
        ("--course course.toml", json!(7.0), json!(null)),
        ("--course course.toml --stress-out found", json!(7.0), json!(null)),
        ("--course course.toml --stress-inputs 9", json!(null), json!(9)),
        ("--course course.toml --stress=3 --stress-inputs 9", json!(3.0), json!(9)),
        ("-p max --stress", json!(20.0), json!(null)),
        ("-p max --stress-out found", json!(20.0), json!(null)),
    ] {
        let results = dir.grade(&format!("{flags} class --dry-run"));
        let expected = json!({ "seconds": seconds, "inputs": inputs });
        assert_eq!(results.0["settings"]["stress"], expected, "{flags}");
    }
}

#[test]
fn found_inputs_are_written_once_and_replace_nothing() {
    let dir = class();
    with_findings(&dir, |_| {});
    let write = || dir.run("report results.json --stress-out found").exits(0);
    let run = write().says("Wrote 1 test in found").says("Read the inputs first");
    run.says("Read the answers first").says("--more-tests found --since results.json");
    let first = dir.snapshot("found");
    assert_eq!([&first[0].1[..], &first[1].1], [&b"4711\n"[..], b"4711\n4711\n"]);
    let results = dir.grade("class -p max --more-tests found");
    assert_eq!(scores(&results), ["WA | 2 | 3", "AC | 3 | 3", "WA | 2 | 3"]);

    write().says("Wrote 0 tests in found");
    assert_eq!(dir.snapshot("found"), first);

    let input = format!("found/{}", first[1].0);
    dir.write(&input, "edited");
    write().says("Wrote 1 test");
    assert_eq!((dir.read(&input).as_str(), dir.snapshot("found").len()), ("edited", 4));
}

#[test]
fn the_folder_for_found_inputs_is_checked_before_grading() {
    let dir = class();
    dir.write("taken/max", "a file");
    dir.run("grade class --stress-out testdata").exits(2).says("is inside testdata");
    for (folder, cause) in [
        ("taken", "taken/max is not a folder"),
        ("max/1.in/found", "is inside max"),
        ("more/max/1.in", "is not a folder"),
        (".", "would mix tests with class"),
        ("class/kiwi", "would mix tests with class"),
        ("-", "needs a folder"),
    ] {
        dir.run(&format!("grade class -p max --stress-out {folder}")).exits(2).says(cause);
    }
    dir.run("grade class -p max --dry-run --stress-out more --more-tests more").exits(0);
}

#[test]
fn a_problems_name_cannot_lead_out_of_the_folder() {
    let dir = class();
    with_findings(&dir, |results| results["submissions"][0]["problem"] = json!("../out"));
    dir.run("report results.json --stress-out found").says("Wrote 2 tests");
    assert_eq!(dir.snapshot("found").len(), 4);
}

#[test]
fn the_teacher_reads_the_findings_by_input() {
    let dir = class();
    with_findings(&dir, |_| {});
    let mut run = dir.run("report results.json --brief").exits(0);
    for phrase in [
        "max: 2 of 3 accepted programs fail on an input like your tests",
        "4711 ↵ 4711 expected 4711, got 0 2 programs no test has two equal numbers fig, lime",
        "the reference may be wrong",
        "9 9110 the reference prints 9, but 3 of 3 print 9110",
        "only on inputs that may be invalid: 1",
        "The inputs are unchecked",
        "what most of the class prints",
        "Tried 60 inputs on 3 programs, with seed 8127.",
    ] {
        run = run.says(phrase);
    }
}

#[test]
fn each_reader_sees_only_their_part_of_the_findings() {
    let dir = class();
    with_findings(&dir, |_| {});
    for flags in ["open --show-tests", "hidden --hide-tests", "public --public"] {
        dir.run(&format!("report results.json --html {flags}")).exits(0);
    }

    let phrases = ["2 of 3", "4711", "9110", "8127", "equal numbers", "negative", "does not count"];
    for (page, expected) in [
        ("open/index.html", &phrases[..6]),
        ("open/contestants/fig.html", &[]),
        ("open/contestants/kiwi.html", &[]),
        ("hidden/index.html", &["2 of 3"]),
        ("hidden/contestants/fig.html", &[]),
        ("public/index.html", &[]),
    ] {
        let text = dir.read(page);
        let shown: Vec<&str> = phrases.into_iter().filter(|one| text.contains(one)).collect();
        assert_eq!(shown, expected, "{page}");
    }
}

#[test]
fn one_submission_is_shown_with_its_failing_input() {
    let dir = class();
    with_findings(&dir, |results| {
        for list in ["submissions", "contestants"] {
            results[list].as_array_mut().unwrap().truncate(1);
        }
    });
    let run = dir.run("report results.json --gradescope feedback.json").exits(0);
    run.says("A failing input that does not count: wrong answer input 4711 4711");
    assert!(!dir.read("feedback.json").contains("4711"));
}

#[test]
fn a_full_disk_leaves_no_half_of_a_pair() {
    let dir = class();
    if !has_namespaces(&dir) {
        return;
    }
    with_findings(&dir, |_| {});
    let script = "mkdir disk && mount -t tmpfs -o size=4k tmpfs disk && \
                  \"$0\" report results.json --stress-out disk/new; find disk -type f | wc -l";
    let ran = succeed(dir.tool("unshare").args(["-rm", "sh", "-c", script, VERDIKT]));
    assert!(ran.says("No space left").out.ends_with("\n0\n"));
}
