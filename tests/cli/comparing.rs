//! `--compare` and `--extract`, and what a contestant is told about a small difference.

use crate::harness::*;

fn check(answer: &str, output: &str, flags: &str) -> Finished {
    let dir = TestDir::new();
    dir.write("greet/1.ans", answer).write("output", output);
    dir.run(&format!("check greet greet/1.in output {flags}"))
}

fn printing(text: &str) -> String {
    format!("#include <stdio.h>\nint main(void) {{ fputs({text:?}, stdout); }}\n")
}

#[test]
fn each_mode_counts_what_it_says() {
    for (flags, answer, output, is_accepted) in [
        ("tokens", "yes\n2\n", " YES  2", true),
        ("exact", "yes\n2\n", "yes\n2\n", true),
        ("exact", "yes\n2\n", "YES\n2\n", false),
        ("exact", "yes\n", "\u{feff}yes\n", false),
        ("exact", "yes\r\n", "yes\n", true),
        ("exact --exact-data", "yes\r\n", "yes\n", false),
        ("exact --ignore-case", "yes\n", "YES\n", true),
        ("exact --ignore-case", "yes\n", "YES \n", false),
        ("exact --float-tolerance 0.1", "x 1.0\n", "x 1.01\n", true),
        ("exact --float-tolerance 0.1", "x 1.0\n", "x  1.01\n", false),
        ("lines", "a b\n\nc\n", "a b \t\r\n \nc\n\n\n", true),
        ("lines", "a\n", "a", true),
        ("lines", "", " \n", true),
        ("lines", "a\n", "A\n", false),
        ("lines", "a\n", " a\n", false),
        ("lines", "a\n", "\na\n", false),
        ("lines", "a b\n", "a\nb\n", false),
        ("numbers", "Sum: 3, mean: -0.5\n", "s=+03;m=-.50.", true),
        ("numbers", "1000 0\n", "1e3 apples, -0.0 pears", true),
        ("numbers", "5\n", "wait...5", true),
        ("numbers", "5\n", "-5", false),
        ("numbers", "5\n", "5 5", false),
        ("numbers", "1 2\n", "2 1", false),
        ("numbers", "9007199254740993\n", "9007199254740992", false),
        ("numbers", "x=0.333\n", "0.33", false),
        ("numbers --float-tolerance 0.01", "x=0.333\n", "0.33", true),
        ("numbers", "none\n", "", false),
        ("numbers", "none\n", "None", true),
        (r"tokens --extract -?\d+$", "Give 3 > -6\n", "Give 2: -6\nbye", true),
        (r"tokens --extract (\d+)\s+is", "6 is it\n", "6  is", true),
        (r"tokens --extract (\d+)\sis", "6 is it\n", "6 is 8 is", false),
        (r"tokens --extract (\d+)\sis", "6 is it\n", "6 IS", false),
        (r"tokens --extract (\d+)\sis --ignore-case", "6 is it\n", "6 IS", true),
        (r"exact --extract is\s(\w)", "it is A\n", "is a", false),
        (r"numbers --extract =.*", "1 = 2.0\n", "7 = about 2", true),
        (r"tokens --extract \d*", "none\n", "", false),
        (r"tokens --extract :\s(\w+)", "Stadt: München\n", "Stadt: Münster", false),
        (r"tokens --extract :\s(\w+)", "Stadt: München\n", ": MU\u{308}NCHEN", true),
        (r"tokens --extract (\w)(?<skip>\w*)", "Yes\n", "y", true),
        ("tokens", "ÍMPAR Straße\n", "ímpar STRASSE", true),
        ("tokens", "ÍMPAR\n", "impar", false),
        ("lines", "é\n", "e\u{301}", true),
        ("lines", "é\n", "É", false),
        ("exact", "é\n", "e\u{301}\n", false),
        ("exact --ignore-case", "ДА\n", "да\n", true),
        ("numbers", "Balance: -$6.00\n", "$-6.00", true),
        ("numbers", "Balance: -$6.00\n", "$6.00", false),
        ("lines --float-tolerance 0.01", "(0.333, 3.000)\n", "(0.3333, 3)", true),
        ("lines --float-tolerance 0.01", "(0.333, 3.000)\n", "[0.3333, 3]", false),
        ("tokens --float-tolerance 0.01", "x=0.5,y=-0.00%\n", "X=0.501,Y=0.0%", true),
        ("tokens --float-tolerance 0.01", "x=0.5\n", "x=0.6", false),
        ("tokens --float-tolerance 0.01", "-$6.00\n", "$6.00", false),
        ("tokens --float-tolerance 0.01", "2024-01-05\n", "2025-01-05", false),
        ("tokens --float-tolerance 0.01 --number-format 1234,5", "3,05\n", "3,049", true),
        ("tokens --float-tolerance 0.01 --number-format 1.234,5", "1.000\n", "1", false),
    ] {
        let ran = check(answer, output, &format!("--compare {flags}"));
        assert_eq!(ran.code, i32::from(!is_accepted), "{flags}: {answer:?} {output:?}\n{ran:?}");
    }
}

#[test]
fn large_outputs_are_read_in_pieces_or_refused() {
    let gap = " ".repeat(70_000);
    let answer = format!("a{gap}b\n");
    check(&answer, &format!("a{gap}b{gap}\n{gap}"), "--compare lines").exits(0);
    check(&answer, &format!("a{gap} b\n"), "--compare lines").exits(1);

    let numbers = "123456,".repeat(20_000);
    check(&numbers, &format!("all:{numbers}"), "--compare numbers").exits(0);
    check("1\n", &"1".repeat(17 << 20), "--extract 1").exits(3).says("more than 16 MiB");
}

#[test]
fn white_space_is_named_and_drawn() {
    for (answer, output, name, drawing) in [
        ("3\n", "3", "line 1: the newline at the end of the output is missing", "- 3↵ + 3 ? ^"),
        ("3", "3\n", "an extra newline at the end of the output", "- 3 + 3↵"),
        ("3\n", "3\n\n", "line 2: there is an extra blank line at the end", "+ ↵"),
        ("1\n2\n", "1\n2 \n", "line 2: there is an extra space at the end of the line", "+ 2·↵"),
        ("1 2\n", "1\t2\n", "a tab in place of a space", "- 1·2↵ + 1→2↵"),
        ("1\n\n2\n", "1\n2\n", "line 2: a blank line is missing", "- ↵ - 2↵ + 2↵"),
        ("1\n2\n", "1 2\n", "line 1: a newline is missing", "+ 1·2↵"),
        (" 1\n", "1\n", "a space is missing at the start of the line", "- ·1↵"),
        ("1\n", "1\r\n", "an extra carriage return", "+ 1\\r↵"),
    ] {
        check(answer, output, "--compare exact").exits(1).says(name).says(drawing);
    }
}

#[test]
fn a_missing_newline_shows_in_the_terminal_and_on_the_page() {
    let dir = TestDir::new();
    dir.write("sum/problem.yaml", "validator_flags: space_change_sensitive");
    dir.write("sum/data/secret/1.in", "1 2\n").write("sum/data/secret/1.ans", "3\n");
    dir.write("class/kiwi/sum.c", printing("3"));
    let name = "the newline at the end of the output is missing";
    dir.run("grade class -p sum --time-limit 1 --show-tests --html pages")
        .exits(0)
        .says(name)
        .says("- 3↵");

    let mut pages = dir.snapshot("pages").into_iter().map(|(_, page)| String::from_utf8(page));
    assert!(pages.any(|page| page.is_ok_and(|page| page.contains(name) && page.contains('↵'))));
}

#[test]
fn near_misses_are_told_from_wrong_answers() {
    let dir = TestDir::new();
    dir.write("p/1.in", "7").write("p/1.ans", "Enter a number: 7 is prime\n");
    dir.write("p/2.in", "8").write("p/2.ans", "Enter a number: 8 is not prime\n");
    let cases = [
        ("case", "Enter a number: 7 is PRIME\n", "letter_case"),
        ("joined", "Enter a number:7 is prime\n", "white_space"),
        ("longer", "Enter a number: 7 is prime\n8 is prime\n", "null"),
        ("negated", "Enter a number: 7 is not prime\n", "null"),
        ("space", "Enter a number: 7 is prime \n", "white_space"),
        ("typo", "Entre a number: 7 is prime\n", "other_wording"),
    ];
    for (name, output, _) in cases {
        dir.write(&format!("class/{name}/p.c"), printing(output));
    }

    let results = dir.grade("class -p p --compare exact");
    for (name, _, kind) in cases {
        assert_eq!(results.of(name)["score"], 0);
        assert_eq!(text(&results.of(name)["near_misses"][0]["kind"]), kind, "{name}");
    }
    assert_eq!(results.0["problems"][0]["rules"][0], "compared exactly");
}

#[test]
fn an_inexact_output_is_recorded_even_from_the_cache() {
    let dir = TestDir::new();
    dir.write("class/kiwi/greet.c", HELLO).write("class/lime/greet.c", printing("Hello"));
    for _ in 0..2 {
        let results = dir.grade("class -p greet");
        assert_eq!(results.table("submissions", &["is_inexact"]), ["null", "true"]);
        assert!(results.0["problems"][0]["settings"]["compare"].is_null());
    }
    let results = dir.grade("class -p greet --compare lines");
    assert_eq!(results.table("submissions", &["verdict"]), ["AC", "WA"]);
}

#[test]
fn a_pattern_that_misses_the_answers_accepts_nobody_silently() {
    let dir = TestDir::new();
    dir.write("greet.c", printing(""));
    dir.run(r"grade greet.c -p greet --extract \d+").exits(2).says("nothing to compare in any");
    dir.run("grade greet.c -p greet --extract (").exits(2).says("--extract");

    dir.write("greet/2.in", "").write("greet/2.ans", "2\n");
    let ran = dir.run(r"grade greet.c -p greet --extract \d+ --json -").exits(0);
    assert_eq!(verdicts(&ran.results().list("submissions")[0]), ["WA", "WA"]);
    ran.says("--extract finds nothing in the answer of 1 test");
}

#[test]
fn exact_overrules_a_packages_tolerance_and_a_checker_is_a_conflict() {
    let dir = TestDir::new();
    dir.write("p/problem.yaml", "validator_flags: float_tolerance 0.1");
    dir.write("p/data/secret/1.in", "1\n").write("p/data/secret/1.ans", "1.0\n");
    dir.write("output", "1.01\n").write("check.c", "int main(void) { return 0; }");
    let check = |flags: &str| dir.run(&format!("check p p/data/secret/1.in output {flags}"));

    check("--compare lines").exits(0);
    check("--compare numbers").exits(0);
    check("--compare exact").exits(1);
    check("--compare exact --checker check.c").exits(2).says("--compare does not apply");
    check("--extract 1 --checker check.c").exits(2).says("--extract does not apply");

    let interactive = in_project("tests/fixtures/packages/hidden");
    dir.run(&format!("verify {interactive} --compare lines")).exits(2).says("it is interactive");
}

#[test]
fn report_names_a_changed_comparison() {
    let dir = TestDir::new();
    dir.write("greet.c", HELLO).write("course.toml", "compare = 'lines'\nextract = 'h.*'");
    dir.run("grade greet.c -p greet --course course.toml --json results.json").exits(0);
    let report = || dir.run("report results.json --course course.toml").exits(0);
    assert!(!report().out.contains("another"));

    dir.write("course.toml", "compare = 'exact'\nextract = 'h.*'");
    report().says("judged with another `compare`");
}

/// A class in which each program prints one fixed text, and a problem `p` with these answers.
fn class_of(answers: &[&str], outputs: &[(&str, &str)]) -> TestDir {
    let dir = TestDir::new();
    for (number, answer) in (1..).zip(answers) {
        dir.write(&format!("p/{number}.in"), format!("{number}\n"));
        dir.write(&format!("p/{number}.ans"), answer);
    }
    for (name, output) in outputs {
        dir.write(&format!("class/{name}/p.c"), printing(output));
    }
    dir
}

#[test]
fn a_number_with_two_readings_stops_the_grading_until_one_is_chosen() {
    for (answer, format, right, wrong) in [
        ("Média: 3,05", "1234,5", "3,050", "3,5"),
        ("Total: 1,234,567", "1,234.5", "1234567", "1 234 567"),
        ("Balance: (6.00)", "(1234.5)", "-6", "6"),
        ("Pair: 1,2", "1234.5", "1 2", "1.2"),
        ("1 - 2", "-1234.5", "1 minus 2", "1 -2"),
    ] {
        let dir = class_of(&[answer], &[("kiwi", right), ("lime", wrong)]);
        let ran = dir.run("grade class -p p --compare numbers").exits(2).says(answer);
        ran.says(&format!("--number-format '{format}'"));

        let results = dir.grade(&format!("class -p p --compare numbers --number-format {format}"));
        assert_eq!(results.table("submissions", &["verdict"]), ["AC", "WA"], "{answer}");
    }

    let dir = class_of(&["3,05"], &[("kiwi", "3,049")]);
    dir.run("grade class -p p --float-tolerance 0.01").exits(2).says("--number-format '1234,5'");
}

#[test]
fn a_pattern_that_cuts_a_word_stops_the_grading() {
    let dir = class_of(&["Stadt:München"], &[("kiwi", "Stadt:Münster"), ("lime", "Stadt:München")]);
    let ran = dir.run("grade class -p p --extract :([A-Za-z]+)").exits(2);
    ran.says("cuts `M` out of `München`").says(r"--extract ':(\w+)'");

    let results = dir.grade(r"class -p p --extract :(\w+)");
    assert_eq!(results.table("submissions", &["verdict"]), ["WA", "AC"]);
}

#[test]
fn words_that_change_but_are_not_compared_get_a_warning() {
    let dir = class_of(&["7 is prime", "8 is not prime"], &[("kiwi", "7 is prime")]);
    let warning = "the answers differ in words that --compare numbers does not compare";
    dir.run("grade class -p p --compare numbers").exits(0).says(warning);

    dir.write("p/2.ans", "11 is prime");
    let ran = dir.run("grade class -p p --compare numbers").exits(0);
    assert!(!format!("{ran:?}").contains("differ in words"), "{ran:?}");
}

#[test]
fn a_package_compares_as_its_format_says_unless_the_user_says_more() {
    let dir = TestDir::new();
    dir.write("p/problem.yaml", "validator_flags: float_tolerance 0.1");
    dir.write("p/data/secret/1.in", "1\n").write("p/data/secret/1.ans", "É (1.0)\n");
    let check = |output: &str, flags: &str| {
        dir.write("output", output).run(&format!("check p p/data/secret/1.in output {flags}"))
    };

    check("é (1.0)", "").exits(1);
    check("é (1.0)", "--ignore-case").exits(0);
    check("É (1.01)", "").exits(1);
    check("É (1.01)", "--float-tolerance 0.1").exits(0);
}

#[test]
fn a_near_miss_is_named_with_an_example_that_shows_it() {
    for (answer, output, heading, example) in [
        (
            "* - *\n",
            "*-*\n",
            "other white space",
            "a space is missing: expected `* - *`, got `*-*`",
        ),
        ("It is odd.\n", "It is odd\n", "other punctuation", "expected odd., got odd"),
        ("3\n", "Enter 2 numbers: 3\n", "extra text", "it; --extract can forgive it"),
    ] {
        let dir = class_of(&[answer], &[("kiwi", output), ("lime", output)]);
        dir.run("grade class -p p --brief").exits(0).says(heading).says(example);
    }
}

#[test]
fn the_advice_for_a_read_past_the_input_names_both_flags() {
    if !have("python3") {
        return;
    }
    let dir = class_of(&["1\n"], &[("lime", "1")]);
    dir.write("class/kiwi/p.py", "print(input())\ninput('Press Enter to leave')\n");
    let ran = dir.run("grade class -p p --brief").exits(0).says("reads past the end of the input");
    ran.says("--compare numbers or --extract can forgive it, together with --ignore-exit-code");

    let results = dir.grade("class -p p --compare numbers --ignore-exit-code");
    assert_eq!(results.table("submissions", &["verdict"]), ["AC", "AC"]);
}

#[test]
fn no_rule_of_comparison_is_advised_beside_a_checker() {
    let dir = class_of(&["3\n"], &[("kiwi", "Sum: 3\n")]);
    dir.write("check.c", "int main(void) { return 1; }");
    let ran = dir.run("grade class -p p --checker check.c --checker-protocol testlib");
    let ran = ran.exits(0).says("extra text");
    assert!(!ran.out.contains("--extract"), "{ran:?}");
}
