//! `verify` tests the checker and the validators, and runs the package's own tests of them.

use crate::harness::*;

const VALIDATOR: &str = r#"import re, sys
text = sys.stdin.read()
assert re.fullmatch(r"\d\n\d( \d)*\n", text)
assert int(text[0]) == len(text.split()) - 1
sys.exit(42)
"#;
const SOLUTION: &str = "input()\nprint(*sorted(input().split()))\n";

/// The problem `p`, which sorts some digits.
fn package() -> TestDir {
    let dir = TestDir::new();
    dir.write("p/problem.yaml", "problem_format_version: 2025-09\nlimits:\n  time_limit: 5\n")
        .write("p/input_validators/valid.py", VALIDATOR)
        .write("p/submissions/accepted/sort.py", SOLUTION);
    for (name, input, answer) in [
        ("1", "2\n2 1\n", "1 2\n"),
        ("2", "3\n5 3 4\n", "3 4 5\n"),
        ("3", "4\n9 7 8 6\n", "6 7 8 9\n"),
    ] {
        dir.write(&format!("p/data/secret/{name}.in"), input);
        dir.write(&format!("p/data/secret/{name}.ans"), answer);
    }
    dir
}

/// The checker accepts if `condition` holds of the tokens `got` and `want`.
fn add_checker(dir: &TestDir, condition: &str) {
    let checker = format!(
        "import sys\ngot = sys.stdin.buffer.read().split()\n\
         want = open(sys.argv[2], 'rb').read().split()\nsys.exit(42 if {condition} else 43)\n"
    );
    dir.write("p/output_validator/check.py", checker);
}

#[track_caller]
fn assert_no_warning(dir: &TestDir) {
    let verified = dir.run("verify p").exits(0).says("All is as expected");
    assert!(!verified.out.contains("Warnings"), "{}", verified.out);
}

#[test]
fn a_lax_checker_is_shown_with_an_output_that_it_accepts() {
    let dir = package();
    add_checker(&dir, "got == want");
    assert_no_warning(&dir);

    add_checker(&dir, "all(a == b for a, b in zip(got, want))");
    dir.run("verify p").exits(0).says(
        "accepts wrong outputs (empty, only a newline, cut short, an extra token, a longer line): \
         it accepts an empty file on test secret/1",
    );

    add_checker(&dir, "got[:len(want)] == want");
    dir.run("verify p").exits(0).says("accepts wrong outputs (an extra token, a longer line)");
    dir.write("p/include/c/driver.c", "");
    assert_no_warning(&dir);

    let is_near = "not any(abs(float(a) - float(b)) > 1e-6 for a, b in zip(got, want))";
    add_checker(&dir, &format!("len(got) == len(want) and {is_near}"));
    dir.run("verify p")
        .exits(0)
        .says(r#"(nan for a number): it accepts "1 nan\n" on test secret/1"#)
        .says("the checker fails on wrong outputs (a word for a number)")
        .says(r#"with "1 xyzzy\n" on test secret/1"#);
}

#[test]
fn white_space_is_free_in_outputs_and_not_in_inputs() {
    let dir = package();
    let strict = "import sys\nsys.exit(42 if sys.stdin.buffer.read() == open(sys.argv[2], 'rb').read() else 43)";
    dir.write("p/output_validator/check.py", strict);
    dir.run("verify p").exits(0).says(
        r#"other white space (no last newline, stray white space, a blank last line): it rejects "1 2""#,
    );
    dir.write("p/data/secret/test_group.yaml", "output_validator_args: [space_change_sensitive]");
    assert_no_warning(&dir);

    let first_line = "import sys\nline = sys.stdin.buffer.readline()\nif line: line.split()[0]\n";
    dir.write(
        "p/output_validator/check.py",
        format!("{first_line}sys.exit(42 if line[:1] == open(sys.argv[2], 'rb').read(1) else 43)"),
    );
    dir.run("verify p").exits(0).says("fails on wrong outputs (only a newline)");

    add_checker(&dir, "got == want");
    let lax = "import sys\nn, *a = map(int, sys.stdin.read().split())\nassert len(a) == n and max(a) < 10\nsys.exit(42)";
    dir.write("p/input_validators/valid.py", lax);
    dir.run("verify p")
        .says("untidy inputs (stray white space, a blank last line, a leading zero)");
}

#[test]
fn what_bapctools_allows_in_a_package_is_read() {
    let dir = package();
    dir.write(
        "p/submissions/accepted/old.py",
        "print ' '.join(sorted(raw_input() and raw_input().split()))",
    );
    dir.run("verify p").exits(0).says("accepted/old.py: Python 2");

    let generators = "data:\n  secret: {data: {two: {in: \"2\\n2 2\\n\", ans: 2 2}}}\n  invalid_input: {include: [two]}";
    dir.write("p/generators/generators.yaml", generators);
    dir.run("verify p").exits(1).says("no input validator rejects invalid_input/two");
    std::fs::remove_dir_all(dir.path("p/generators")).unwrap();

    add_checker(&dir, "got == want and 'case_sensitive' not in sys.argv");
    dir.write("p/answer_validators/any.py", "exit(42)");
    dir.write("p/data/invalid_answer/1.in", "1\n1\n").write("p/data/invalid_answer/1.ans", "x\n");
    dir.run("verify p").exits(0);
    dir.write("p/problem.yaml", dir.read("p/problem.yaml") + "ans_is_output: false");
    dir.run("verify p").exits(1).says("no validator rejects invalid_answer/1.ans");

    std::fs::remove_dir_all(dir.path("p/data/secret")).unwrap();
    dir.write("p/data/generator.sh", "").run("verify p").exits(2).says("data/generator.sh");
}

#[test]
fn an_output_that_may_be_right_is_no_alarm() {
    // Any numbers will do, as many and as large as the contestant likes.
    let dir = package();
    for (name, answer) in [("1", "7 7 7 7 7\n"), ("2", "9 9\n"), ("3", "8 8 8\n")] {
        dir.write(&format!("p/data/secret/{name}.ans"), answer);
    }
    add_checker(&dir, "got and all(token.isdigit() for token in got)");
    assert_no_warning(&dir);

    // One test needs no output.
    add_checker(&dir, "all(token.isdigit() for token in got) and (got or want[0] == b'7')");
    assert_no_warning(&dir);
}

#[test]
fn a_checker_may_accept_a_wrong_output_for_no_points() {
    let dir = package();
    dir.write("p/problem.yaml", "type: scoring\nvalidation: custom score\n").write(
        "p/output_validators/check.py",
        "import sys\nsame = sys.stdin.buffer.read() == open(sys.argv[2], 'rb').read()\n\
         open(sys.argv[3] + 'score.txt', 'w').write(str(int(same)))\nsys.exit(42)\n",
    );
    assert_no_warning(&dir);
}

#[test]
fn a_lax_validator_is_shown_with_an_input_that_it_accepts() {
    let dir = package();
    dir.write("p/input_validators/valid.py", "import sys\nsys.exit(42)\n");
    dir.run("verify p").exits(0).says(
        "no input validator rejects invalid inputs (empty, cut short, an extra token, a longer \
         line, a word for a number, nan for a number, a huge number, binary data)",
    );

    dir.write("p/input_validators/valid.py", VALIDATOR.replace(r"( \d)", r"( \d+)"));
    dir.run("verify p").exits(0).says(r#"(a huge number): "2\n2 98765"#);

    // One validator that rejects is enough.
    dir.write("p/input_validators/strict.py", VALIDATOR);
    assert_no_warning(&dir);
}

#[test]
fn free_text_may_be_empty_or_have_more_words() {
    let dir = package();
    for (name, input) in [("1", "to be\n"), ("2", "or not to be\n"), ("3", "room 101 is free\n")] {
        dir.write(&format!("p/data/secret/{name}.in"), input);
        dir.write(&format!("p/data/secret/{name}.ans"), "ok\n");
    }
    dir.write("p/submissions/accepted/sort.py", "print('ok')\n").write(
        "p/input_validators/valid.py",
        "import re, sys\nassert re.fullmatch(r'[a-z0-9 \\n]*', sys.stdin.read())\nsys.exit(42)\n",
    );
    assert_no_warning(&dir);
}

#[test]
fn answer_validators_check_the_answers_and_the_invalid_ones() {
    let dir = package();
    let validator = "import sys\ncount = int(open(sys.argv[1]).readline())\n\
        assert count <= int(sys.argv[2])\n\
        sys.exit(42 if len(sys.stdin.read().split()) == count else 43)\n";
    dir.write("p/answer_validators/count.py", validator)
        .write("p/data/test_group.yaml", "answer_validator_args: ['4']\n")
        .write("p/data/invalid_answer/short.in", "2\n2 1\n")
        .write("p/data/invalid_answer/short.ans", "1\n");
    assert_no_warning(&dir);

    dir.write("p/data/test_group.yaml", "answer_validator_args: ['2']\n")
        .write("p/data/invalid_answer/short.ans", "2 1\n");
    dir.run("verify p")
        .exits(1)
        .says("count.py rejects the answer of test secret/2")
        .says("it also rejects secret/3")
        .says("no validator rejects invalid_answer/short.ans");
}

/// The same problem, with validators in Checktestdata.
fn package_with_ctd() -> TestDir {
    let dir = package();
    std::fs::remove_file(dir.path("p/input_validators/valid.py")).unwrap();
    let digits = "REP(n, SPACE) INT(0, 9) END NEWLINE\n";
    dir.write("p/input_validators/input.ctd", format!("INT(1, 9, n) NEWLINE\n{digits}")).write(
        "p/answer_validators/answer.ctd",
        "WHILE(!MATCH(\"\\n\"), SPACE) INT(0, 9) END NEWLINE",
    );
    dir
}

#[test]
fn checktestdata_validates_inputs_and_answers() {
    if !have("pyctd") {
        return;
    }
    let dir = package_with_ctd();
    dir.write("p/data/test_group.yaml", "input_validator_args: ['--max', '9']\n");
    dir.run("verify p").exits(0);
    dir.write("p/data/secret/2.in", "3\n5 3 4\nmore\n").write("p/data/secret/3.ans", "6 7 8 10\n");
    dir.run("verify p")
        .exits(1)
        .says("input.ctd rejects the input of test secret/2")
        .says("answer.ctd rejects the answer of test secret/3");
}

#[test]
fn checktestdata_without_pyctd_is_skipped_with_advice() {
    let dir = package_with_ctd();
    dir.write("config/verdikt/languages.toml", "[languages.ctd]\ntools = ['no-pyctd']");
    dir.run("verify p")
        .exits(0)
        .says("input.ctd: Checktestdata is not installed")
        .says("pipx install checktestdata");
}

#[test]
fn checktestdata_is_never_a_submission() {
    let dir = package();
    dir.write("class/ann/p.ctd", "EOF\n").write("class/bob/p.ctd", "EOF\n");
    dir.write("class/bob/sort.py", SOLUTION);
    let results = dir.grade("class -p p");
    assert_verdict(results.of("bob"), "AC", "");
    assert!(results.list("submissions").iter().all(|entry| entry["language"] != "ctd"));
}

#[test]
fn validators_that_are_not_run_are_named() {
    let dir = package();
    dir.write("p/answer_validators/format.viva", "<x>;\n")
        .write("p/input_validators/built", b"\x7fELF\0");
    dir.run("verify p")
        .exits(0)
        .says("answer validator format.viva: not in any of the languages")
        .says("input validator built: a compiled program, without its source");
}

#[test]
fn expected_grades_are_compared_in_the_order_of_the_groups_numbers() {
    let dir = TestDir::new();
    dir.write("p/problem.yaml", "type: scoring\nlimits:\n  time_limit: 5\n")
        .write("p/data/testdata.yaml", "on_reject: continue\ngrader_flags: accept_if_any_accepted");
    for number in [1, 2, 10] {
        dir.write(&format!("p/data/secret/group{number}/1.in"), format!("{number}\n"));
        dir.write(&format!("p/data/secret/group{number}/1.ans"), "1\n");
    }
    let verify = |grades: &str| {
        let source = format!("# @EXPECTED_GRADES@ {grades}\nprint(1 // (int(input()) % 10))\n");
        dir.write("p/submissions/partially_accepted/small.py", source).run("verify p")
    };

    verify("AC WA RTE").exits(0);
    verify("AC WA TLE").exits(0);
    verify("AC RTE WA").exits(1).says("group2 gets WA, not RTE; group10 gets RTE, not WA");
    verify("AC WA").exits(1).says("has 2 verdicts, but data/secret has 3 groups");
}

const POLYGON_XML: &str = r#"<problem><judging><testset name="tests">
  <time-limit>5000</time-limit><memory-limit>268435456</memory-limit>
  <input-path-pattern>tests/%02d</input-path-pattern>
  <answer-path-pattern>tests/%02d.a</answer-path-pattern>
  <tests><test method="manual"/></tests>
</testset></judging>
<assets>
  <checker type="testlib"><source path="check.py" type="python.3"/><testset>
    <input-path-pattern>checker/%d</input-path-pattern>
    <output-path-pattern>checker/%d.o</output-path-pattern>
    <answer-path-pattern>checker/%d.a</answer-path-pattern>
    <tests><test verdict="ok"/><test verdict="wrong-answer"/><test verdict="crashed"/></tests>
  </testset></checker>
  <validators><validator><source path="valid.py" type="python.3"/><testset>
    <input-path-pattern>validator/%d</input-path-pattern>
    <tests><test verdict="valid"/><test verdict="invalid" group="small"/><test verdict="valid"/></tests>
  </testset></validator></validators>
</assets></problem>"#;

#[test]
fn polygons_tests_of_the_checker_and_the_validator_are_run() {
    let dir = TestDir::new();
    let checker = "import sys\ngot, want = (open(f, 'rb').read() for f in sys.argv[2:4])\n\
        sys.exit(3 if not want else got != want)\n";
    let validator = "import re, sys\ntext = sys.stdin.buffer.read()\n\
        assert re.fullmatch(rb'\\d\\n' if 'small' in sys.argv else rb'\\d\\d?\\n', text)\n";
    dir.write("p/problem.xml", POLYGON_XML)
        .write("p/check.py", checker)
        .write("p/valid.py", validator)
        .write("p/tests/01", "1\n")
        .write("p/tests/01.a", "2\n")
        .write("p/validator/1", "50\r\n")
        .write("p/validator/2", "50\r\n");
    for (number, output, answer) in [(1, "2\n", "2\r\n"), (2, "3\n", "2\n"), (3, "2\n", "")] {
        dir.write(&format!("p/checker/{number}"), "1\n")
            .write(&format!("p/checker/{number}.o"), output)
            .write(&format!("p/checker/{number}.a"), answer);
    }
    dir.run("verify p")
        .exits(0)
        .says("5 tests of the validators themselves")
        .says("validator test 3: validator/3 is missing");

    dir.write("p/validator/1", "500\n").write("p/validator/2", "5\n").write("p/checker/2.o", "2\n");
    dir.run("verify p")
        .exits(1)
        .says("valid.py rejects validator test 1, which is valid")
        .says("valid.py accepts validator test 2, which is invalid")
        .says("checker test 2 gives AC, where WA is expected");
}
