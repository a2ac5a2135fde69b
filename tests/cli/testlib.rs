//! Points, logs and groups in checkers and interactors. The programs here print and exit as those
//! that are built with testlib.h do.

use crate::harness::*;

/// The submission's output is the exit code, and then what to write on standard error.
const OBEYS: &str = "import sys
code, words = open(sys.argv[2]).read().split(' ', 1)
sys.stderr.write(words)
sys.exit(int(code))
known = ['points ', 'partially correct (']
";
const PRINTS_INPUT: &str = "import sys\nsys.stdout.write(sys.stdin.read())";
const INTERACTOR: &str = r#"<interactor><source path="talk.py"/></interactor>"#;

/// The problem `p`. Each test is its attributes and its input.
fn package(tests: &[(&str, &str)], groups: &str, assets: &str) -> TestDir {
    let dir = TestDir::new();
    let mut elements = String::new();
    for ((attributes, input), number) in tests.iter().zip(1..) {
        elements += &format!("<test {attributes}/>");
        dir.write(&format!("p/tests/{number}"), input).write(&format!("p/tests/{number}.a"), "?");
    }
    let xml = format!(
        r#"<problem><judging><testset name="tests">
        <time-limit>5000</time-limit><memory-limit>268435456</memory-limit>
        <input-path-pattern>tests/%d</input-path-pattern>
        <answer-path-pattern>tests/%d.a</answer-path-pattern>
        <tests>{elements}</tests><groups>{groups}</groups></testset></judging>
        <files><executables><executable><source path="gen.py"/></executable></executables></files>
        <assets><checker><source path="check.py"/></checker>{assets}
        <solutions><solution tag="main"><source path="main.py"/></solution></solutions>
        </assets></problem>"#
    );
    dir.write("p/problem.xml", xml).write("p/check.py", OBEYS);
    dir.write("p/main.py", PRINTS_INPUT).write("kiwi.py", PRINTS_INPUT);
    dir
}

fn score(dir: &TestDir) -> String {
    dir.grade("kiwi.py -p p").table("submissions", &["score", "max_score"]).concat()
}

#[test]
fn the_verdict_is_found_after_any_log_and_must_fit_the_exit_code() {
    let long_log = format!("7 {}points 4.0\n", "debug line\n".repeat(9000));
    let cases = [
        ("7 points 2.5 near\n", "WA 2.5"),
        ("7 points 10\n", "AC null"),
        ("7 points 9 so far\npoints 3.0 in all\ncase 1: points 1\n", "WA 3"),
        ("7 n=1points 6.0 that is points 1 a case\n", "WA 6"),
        (long_log.as_str(), "WA 4"),
        ("50 partially correct (50) a quarter\n", "WA 2.5"),
        ("200 partially correct (200) \n", "AC null"),
        ("100 partially correct (50) with a base\n", "WA 2.5"),
        ("0 n = 1\npartially correct (0) \n", "WA null"),
        ("0 ok so far\nn = 1partially correct (0) \n", "WA null"),
        ("1 log\npartially correct (1) \n", "WA 0.05"),
        ("3 partially correct (3) \n", "WA 0.15"),
        ("42 partially correct (42) \n", "WA 2.1"),
        ("1 wrong answer found:\npartially correct (200) \n", "WA null"),
        ("0 points 0 so far\nok fine\n", "AC null"),
        ("1 the secret is 5\nwrong answer no\n", "WA null"),
        ("0 partially correct (0) so far\nok\n", "AC null"),
    ];
    let tests = cases.map(|(input, _)| (r#"points="10""#, input));
    let results = package(&tests, "", "").grade("kiwi.py -p p");

    let judged = results.of("kiwi")["tests"].as_array().unwrap();
    for ((input, expected), test) in cases.iter().zip(judged) {
        let points = test["score"].as_f64().map(|points| (points * 100.0).round() / 100.0);
        let points = points.map_or("null".to_owned(), |points| points.to_string());
        assert_eq!(format!("{} {points}", text(&test["verdict"])), *expected, "{input:.80}");
    }
    assert_eq!(judged[15]["message"], "wrong answer no");
    assert!(text(&results.0["warnings"]).contains("scale of 0 to 200"));
}

#[test]
fn tests_that_all_have_no_points_take_the_checkers() {
    let zero = r#"points="0.0""#;
    let dir = package(&[(zero, "7 points 12.5\n"), (zero, "7 points 7.5\n")], "", "");
    assert_eq!(score(&dir), "20 | 0");
    dir.run("verify p").exits(0).says("the sum of the points");
    dir.run("gen p --out out").exits(0);

    dir.write("p/check.py", "pass");
    assert_eq!(score(&dir), "1 | 1");
}

#[test]
fn partial_points_in_a_complete_group_earn_nothing_and_get_a_warning() {
    let group = r#"<group name="1" points="100" points-policy="complete-group"/>"#;
    for attributes in [r#"group="1" points="100""#, r#"group="1""#] {
        let dir = package(&[(attributes, "7 points 60.0\n")], group, "");
        assert_eq!(score(&dir), "0 | 100");
        dir.run("grade kiwi.py -p p").says("does not say what they earn");
    }
}

#[test]
fn an_interactors_points_count_if_the_submission_ends_well() {
    let worth = r#"points="10""#;
    let tests = [
        (worth, "7 points 10.0\n"),
        (worth, "7 log\npoints 4.0\n"),
        (worth, "100 partially correct (100) \n"),
    ];
    let dir = package(&tests, "", INTERACTOR);
    dir.write("p/talk.py", OBEYS.replace("argv[2]", "argv[1]")).write("p/check.py", "exit(1)");

    // It outlives the interactor, since only then does its input end.
    dir.write("kiwi.py", "import sys, time\nsys.stdin.read()\ntime.sleep(0.1)");
    assert_eq!(score(&dir), "19 | 30");
    dir.write("kiwi.py", "import sys\nsys.stdin.read()\nsys.exit(1)");
    assert_eq!(verdicts(dir.grade("kiwi.py -p p").of("kiwi")), ["RTE"; 3]);
}

#[test]
fn a_forgiven_exit_code_does_not_skip_the_checker_after_an_interactor() {
    let dir = package(&[("", "1")], "", INTERACTOR);
    dir.write("p/talk.py", "pass").write("p/check.py", "exit(1)").write("kiwi.py", "exit(5)");
    assert_eq!(verdicts(dir.grade("kiwi.py -p p --ignore-exit-code").of("kiwi")), ["RTE"]);
}

#[test]
fn only_a_checker_that_asks_for_the_group_gets_it() {
    let tests = [(r#"group="1" points="30""#, "1"), (r#"group="2" points="70""#, "1")];
    let only_files = "import sys\nsys.exit(0 if len(sys.argv) == 4 else 3)";
    for assets in ["", INTERACTOR] {
        let dir = package(&tests, "", assets);
        dir.write("p/talk.py", only_files).write("kiwi.py", "pass").write("p/check.py", only_files);
        assert_eq!(score(&dir), "100 | 100");

        let by_group = "import sys\nsys.exit(sys.argv[sys.argv.index('--group') + 1] == '2')";
        dir.write("p/check.py", by_group);
        assert_eq!(score(&dir), "30 | 100");
    }
}

#[test]
fn run_twice_is_refused_however_it_is_marked() {
    let dir = package(&[("", "1")], "", "");
    let xml = dir.read("p/problem.xml");
    for end in [
        r#"</assets><tags><tag value="run-twice"/></tags>"#,
        "<interactor><runs><run>1</run><run>2</run></runs></interactor></assets>",
    ] {
        dir.write("p/problem.xml", xml.replace("</assets>", end));
        dir.run("grade kiwi.py -p p").exits(2).says("run-twice");
    }
}

#[test]
fn a_generator_gets_its_arguments_as_typed_and_needs_no_checker() {
    let dir = package(&[(r#"cmd="gen 3 #. /\ &quot;a #b&quot; $x""#, "")], "", "");
    dir.write("p/gen.py", "import sys\nprint(*sys.argv[1:], sep='|')");
    std::fs::remove_file(dir.path("p/check.py")).unwrap();
    dir.run("gen p --out out").exits(0);
    assert_eq!(dir.read("out/p/1.in"), "3|#.|/\\|a #b|$x\n");
}

#[test]
fn only_the_first_line_of_a_cms_checker_reaches_the_contestant() {
    let dir = TestDir::new();
    dir.write("kiwi.py", "print(1)");
    for (first, shown) in [("too small\\n", "too small"), ("\\n", "rejects it"), ("", "rejects it")]
    {
        let words = format!("{first}ADMIN_MESSAGE: private\\nprivate");
        dir.write("check.py", format!("import sys\nprint(0)\nsys.stderr.write('{words}')"));
        let flags = "--checker check.py --checker-protocol cms --gradescope -";
        let ran = dir.run(&format!("grade kiwi.py -p greet {flags}")).exits(0).says(shown);
        assert!(!ran.out.contains("private"), "{}", ran.out);
    }
}
