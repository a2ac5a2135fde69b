//! `verify` and `gen` on a folder of problems, on a part of a problem, and after Ctrl-C.

use std::io::{BufRead, BufReader, Read};
use std::process::Stdio;

use rustix::process::{Pid, Signal, kill_process};

use crate::harness::{Finished, HELLO, TestDir, have, with_headers};

const ALL_IS_WELL: &str = "All is as expected.";
const STATED_LIMIT: &str = "limits:\n  time_limit: 1\n";
/// It accepts the inputs of `add_problem`, and nothing else.
const VALIDATOR: &str = r#"#include <stdio.h>
int main(void) { int digit = getchar(), end = getchar();
    return digit >= '1' && digit <= '3' && end == '\n' && getchar() == EOF ? 42 : 43; }"#;

/// Its three tests are the numbers 1 to 3, and each wants `hello`.
fn add_problem(dir: &TestDir, path: &str, settings: &str) {
    dir.add_tests(&format!("{path}/data/secret"), 3);
    dir.write(&format!("{path}/problem.yaml"), settings);
    dir.write(&format!("{path}/input_validators/range.c"), VALIDATOR);
    dir.write(&format!("{path}/submissions/accepted/hello.c"), HELLO);
}

/// Runs `statement` on one test, and then answers correctly.
fn on_test(number: usize, statement: &str) -> String {
    with_headers(&format!(
        "int main() {{ int n; scanf(\"%d\", &n);
        if (n == {number}) {statement}; puts(\"hello\"); }}"
    ))
}

fn last_line(ran: &Finished) -> &str {
    ran.out.lines().last().unwrap_or_default()
}

#[test]
fn a_broken_problem_does_not_stop_the_others() {
    let dir = TestDir::new();
    add_problem(&dir, "c/first", STATED_LIMIT);
    add_problem(&dir, "c/last", STATED_LIMIT);
    assert_eq!(last_line(&dir.run("verify c").exits(0)), ALL_IS_WELL);

    add_problem(&dir, "c/bad", "validation: custom");
    dir.write("c/first/submissions/accepted/wrong.c", on_test(2, "puts(\"no\")"));
    dir.run("verify c/bad").exits(2);
    let ran = dir.run("verify c").exits(2).says("bad - - error:").says("output validator");
    let ran = ran.says("first 3 2 1 difference").says("last 3 1 as expected");
    assert_eq!(last_line(&ran), "3 problems: 1 with an error, 1 with differences, 1 as expected.");

    // This one loads, and fails later.
    add_problem(&dir, "c/crash", STATED_LIMIT);
    dir.write("c/crash/input_validators/range.c", "int main() { return undeclared; }");
    dir.run("verify c").exits(3).says("crash 3 1 not all").says("undeclared").says("last 3 1 as");
}

#[test]
fn a_shared_warning_appears_once_and_changes_the_last_line() {
    let dir = TestDir::new();
    for name in ["a", "b"] {
        add_problem(&dir, &format!("c/{name}"), &format!("{STATED_LIMIT}colour: red"));
    }

    let ran = dir.run("verify c/a").exits(0).says("`colour`, which is ignored");
    assert_eq!(last_line(&ran), "No difference was found, but there is 1 warning.");

    for command in ["verify c", "gen c --check"] {
        let ran = dir.run(command).exits(0).says("a, b: problem.yaml has the unknown key");
        assert_eq!(format!("{}{}", ran.out, ran.err).matches("`colour`").count(), 1);
        assert!(!ran.out.contains(ALL_IS_WELL));
    }
}

#[test]
fn a_narrowed_run_reports_only_what_it_can_know() {
    let dir = TestDir::new();
    add_problem(&dir, "p", STATED_LIMIT);
    dir.write("p/submissions/wrong_answer/late.c", on_test(3, "puts(\"no\")"));
    assert_eq!(last_line(&dir.run("verify p").exits(0)), ALL_IS_WELL);

    let ran = dir.run("verify p --test 1 --test secret/2").exits(0).says("2 tests").says("late.c");
    assert!(last_line(&ran).contains("only the part that you named"), "{}", ran.out);

    for path in ["wrong_answer", "wrong_answer/late.c", "p/submissions/wrong_answer/"] {
        let ran = dir.run(&format!("verify p --submission {path}")).exits(0).says("late.c");
        assert!(!ran.out.contains("hello.c") && !ran.out.contains(ALL_IS_WELL), "{}", ran.out);
    }

    dir.write("p/submissions/accepted/wrong.c", on_test(2, "puts(\"no\")"));
    dir.run("verify p --test 1").exits(0);
    dir.run("verify p --test 2").exits(1).says("accepted/wrong.c: WA on test secret/2");

    dir.run("verify p --submission late.c").exits(2).says("did you mean `wrong_answer/late.c`?");
    dir.run("verify p --submission wrong").exits(2).says("no submission or folder");
    dir.run("verify p --test secert").exits(2).says("did you mean `secret`?");
}

#[test]
fn a_narrowed_run_derives_the_limit_from_everything() {
    let dir = TestDir::new();
    add_problem(&dir, "c/p", "limits:\n  time_multiplier: 20");
    dir.write("c/p/submissions/accepted/slow.c", on_test(3, "spin(0.11)"));
    let limits =
        |ran: Finished| ran.out.lines().find(|line| line.starts_with("limits")).map(String::from);

    let narrowed = limits(dir.run("verify c/p --submission accepted/hello.c --test 1").exits(0));
    assert_eq!(narrowed, limits(dir.run("verify c/p").exits(0)));
    std::fs::remove_file(dir.path("c/p/submissions/accepted/slow.c")).unwrap();
    assert_ne!(narrowed, limits(dir.run("verify c/p").exits(0)));

    add_problem(&dir, "c/q", STATED_LIMIT);
    dir.write("c/q/submissions/accepted/own.c", HELLO);
    dir.run("verify c --submission accepted/own.c").exits(0).says("p - - left out").says("q 3 1");
}

#[test]
fn rows_appear_early_and_ctrl_c_prints_what_is_known() {
    let dir = TestDir::new();
    add_problem(&dir, "c/a", "limits:\n  time_limit: 30");
    add_problem(&dir, "c/b", STATED_LIMIT);
    dir.write("c/a/submissions/accepted/wrong.c", on_test(2, "puts(\"no\")"));
    dir.write("c/a/submissions/wrong_answer/waits.c", on_test(1, "sleep(50)"));

    let mut child = dir.command("verify c -j1").stdout(Stdio::piped()).spawn().unwrap();
    let mut reader = BufReader::new(child.stdout.take().unwrap());
    let mut out = String::new();
    while !out.contains("FAIL") {
        assert_ne!(reader.read_line(&mut out).unwrap(), 0, "{out}");
    }
    kill_process(Pid::from_child(&child), Signal::INT).unwrap();
    reader.read_to_string(&mut out).unwrap();

    let code = child.wait().unwrap().code().unwrap();
    let ran = Finished { code, out, err: String::new() }.exits(130);
    let ran = ran.says("accepted/wrong.c: WA").says("Not judged yet wrong_answer/waits.c");
    ran.says("Interrupted, with 1 difference so far").says("b - - not checked");
}

#[test]
fn a_program_that_does_not_compile_shows_the_first_error() {
    let dir = TestDir::new();
    add_problem(&dir, "p", STATED_LIMIT);
    dir.write("p/submissions/accepted/typo.c", "int main() {\n  one++;\n  two++;\n}\n");
    dir.write("p/submissions/accepted/link.c", "int gone(void); int main() { return gone(); }");
    let ran = dir.run("verify p").exits(1).says("typo.c:2:3: error:").says("undefined reference");
    assert!(!ran.out.contains("two"), "{}", ran.out);

    dir.write("p/problem.yaml", format!("{STATED_LIMIT}validation: custom"));
    dir.write("p/output_validators/check.c", "int main() { return three; }");
    dir.run("verify p").exits(3).says("check.c:1:21: error:");
}

#[test]
fn pypy_is_tried_and_a_contests_choice_of_it_is_followed() {
    if !have("python3 pypy3") {
        return;
    }
    let dir = TestDir::new();
    add_problem(&dir, "c/p", STATED_LIMIT);
    dir.write(
        "c/p/submissions/accepted/slow.py",
        "import sys, time\n\
         while sys.implementation.name != 'pypy' and time.process_time() < 5: pass\n\
         print('hello')\n",
    );
    let verify = |flags: &str| dir.run(&format!("verify c/p --test 1 {flags}"));
    verify("").exits(1).says("TLE on test secret/1").says("With PyPy it gets AC");

    let table = |priority: u32| {
        format!(
            "pypy: {{priority: 900, files: '*.py *.py3', run: 'pypy3 {{mainfile}}'}}\n\
             cpython: {{priority: {priority}, files: '*.py', run: 'python3 {{mainfile}}'}}\n"
        )
    };
    dir.write("c/languages.yaml", table(800));
    verify("").exits(0).says("run with PyPy, as the contest's languages.yaml says");
    verify("--language python").exits(1);
    dir.write("c/languages.yaml", table(1000));
    verify("").exits(1);
    dir.write("c/languages.yaml", "[");
    verify("").exits(1).says("languages.yaml cannot be read");
}

#[test]
fn gen_names_the_script_that_it_does_not_run() {
    let dir = TestDir::new();
    add_problem(&dir, "p", STATED_LIMIT);
    dir.write("p/data/generator.sh", "echo 1 > secret/1.in\n");

    for command in ["gen p --check --seed 3", "gen p"] {
        let ran = dir.run(command).exits(0).says("knows no generator here");
        let ran = ran.says("does not run data/generator.sh");
        for claim in ["holds the tests", "seed 3", "wrote 3"] {
            assert!(!ran.out.contains(claim), "{}", ran.out);
        }
    }
}
