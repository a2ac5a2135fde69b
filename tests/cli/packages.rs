//! ICPC problem packages, in and out.

use crate::harness::*;

/// A dir that holds a copy of the package.
pub fn fixture(name: &str) -> TestDir {
    let dir = TestDir::new();
    let package = in_project(&format!("tests/fixtures/packages/{name}"));
    succeed(dir.tool("cp").args(["-R", &package, "."]));
    dir
}

#[test]
fn a_legacy_package_with_floats_and_nested_groups_verifies_as_a_folder_or_zip() {
    let dir = fixture("thirds");
    dir.write("thirds/submissions/accepted/a.out", b"\x7fELF\0");
    dir.write("thirds.zip", zipped(&dir.snapshot("thirds")));
    for package in ["thirds", "thirds.zip"] {
        let ran = dir.run(&format!("verify {package}")).exits(0).says("4 tests").says("margin");
        ran.says("divide.rb: not in any of the languages").says("a.out: a build product");
    }
}

#[test]
fn verify_finds_a_misfiled_submission_and_an_invalid_input() {
    let dir = fixture("thirds");
    dir.write(
        "thirds/submissions/accepted/wrong.c",
        dir.read("thirds/submissions/wrong_answer/nan.c"),
    );
    dir.write("thirds/data/secret/whole/1.in", "6 \n");
    let ran = dir.run("verify thirds").exits(1).says("accepted/wrong.c: WA");
    ran.says("number.c rejects the input of test secret/whole/1");
}

#[test]
fn a_time_limit_is_derived_from_the_accepted_submissions() {
    let dir = fixture("thirds");
    let slow = "int main() { int n; scanf(\"%d\", &n); spin(0.3); printf(\"%f\", n / 3.0); }";
    dir.write("thirds/submissions/accepted/slow.c", with_headers(slow));
    dir.write("kiwi.c", HELLO.replace("hello", "nan"));
    let results = dir.grade("kiwi.c -p thirds");
    assert_eq!(results.0["problems"][0]["limits"]["cpu_ms"], 2000);
    assert_verdict(results.of("kiwi"), "WA", "got nan");
}

#[test]
fn a_scored_package_uses_its_validator_groups_and_included_files() {
    let dir = fixture("halves");
    dir.run("verify halves").exits(0).says("85/100");
    dir.write("out", "1 1")
        .run("check halves halves/data/sample/1.in out")
        .exits(1)
        .says("add up to 4");
    dir.write("out", "2 2").run("check halves halves/data/sample/1.in out").exits(0);
}

#[test]
fn legacy_subtasks_are_scored_by_the_default_grader() {
    let dir = TestDir::new();
    dir.write("tasks/problem.yaml", "type: scoring\ncolour: blue\n").write("tasks/.timelimit", "1");
    dir.write("tasks/data/testdata.yaml", "on_reject: continue\ngrader_flags: ignore_sample\n");
    dir.write(
        "tasks/data/secret/testdata.yaml",
        "grader_flags: first_error accept_if_any_accepted\n",
    );
    for (group, points) in [("a", 30), ("b", 70)] {
        dir.add_tests(&format!("tasks/data/secret/{group}"), 2);
        let settings = format!("on_reject: break\naccept_score: {points}\ngrader_flags: min\n");
        dir.write(&format!("tasks/data/secret/{group}/testdata.yaml"), settings);
    }
    dir.add_tests("tasks/data/sample", 1);
    dir.write("tasks/data/secret/a/2.ans", "bye\n").write("kiwi.c", HELLO);
    let results = dir.grade("kiwi.c -p tasks");
    assert_eq!(results.table("submissions", &["score", "max_score"]), ["70 | 100"]);
    assert!(text(&results.0["warnings"]).contains("unknown key `colour`"));
}

#[test]
fn a_validator_that_fails_is_je() {
    for validator in
        ["int main() { return 0; }", "int main() { abort(); }", "int main() { spin(9); }", "oops"]
    {
        let dir = fixture("halves");
        dir.write("halves/output_validator/sum.c", with_headers(validator));
        dir.write(
            "halves/problem.yaml",
            dir.read("halves/problem.yaml") + "  validation_time: 0.1\n",
        );
        let ran = dir.run("grade halves/submissions/accepted/up.c -p halves --json -");
        assert_verdict(ran.exits(3).results().of("up"), "JE", "output validator");
    }
}

#[test]
fn what_is_not_supported_is_refused_by_name() {
    for (file, content, name) in [
        (
            "problem.yaml",
            "problem_format_version: 2025-09\ntype: [pass-fail, multi-pass]",
            "multi-pass",
        ),
        ("problem.yaml", "problem_format_version: 2025-09\ntype: submit-answer", "submit-answer"),
        ("problem.yaml", "problem_format_version: 2031-01", "2031-01"),
        ("problem.yaml", "validator_flags: nearly", "nearly"),
        ("data/secret/testdata.yaml", "grading: custom", "custom graders"),
    ] {
        let dir = fixture("thirds");
        dir.write(&format!("thirds/{file}"), content).run("verify thirds").exits(2).says(name);
    }
}

#[test]
fn a_slip_that_would_change_scores_is_never_silent() {
    let dir = fixture("halves");
    let grade = || dir.run("grade halves/submissions/accepted/up.c -p halves --dry-run");
    dir.add_tests("halves/data/secrets", 1);
    dir.write("halves/data/secret/even/test_group.yaml", "max_score: 10\nrequire_pas: sample");
    grade().exits(0).says("data/secrets are left out").says("`require_pas`").says("give 70 points");
    dir.write("halves/data/secret/even/test_group.yaml", "max_score: 50");
    grade().exits(2).says("give 110 points");
}

#[test]
fn a_bare_folder_with_out_files_is_a_problem() {
    let dir = TestDir::new();
    dir.write("greet/10.in", "").write("greet/10.out", utf16("bye\r\n")).write("kiwi.c", HELLO);
    dir.write("greet/2.in", "").write("greet/2.out", utf16("HELLO\r\n"));
    assert_eq!(verdicts(dir.grade("kiwi.c -p greet").of("kiwi")), ["AC", "AC", "WA"]);
}

#[test]
#[ignore = "a slow compiler; .ci/run runs it"]
fn an_export_of_either_version_judges_as_the_built_in_problem_does() {
    if !have("g++") {
        return;
    }
    let dir = TestDir::new();
    let judged = |problem: &str, flags: &str| {
        let mut command = dir.command(&format!("grade --json - {flags}"));
        let source = in_project(&format!("examples/class/axolotl/{problem}.c"));
        verdicts(&succeed(command.arg(source)).results().list("submissions")[0])
    };
    for problem in ["chomp", "domino"] {
        let built_in = judged(problem, &format!("-p {problem} --seed 9"));
        for version in ["legacy", "2025-09"] {
            let export = format!("export {problem} --seed 9 --format {version} --out {version}");
            dir.run(&export).exits(0);
            assert!(judged(problem, &format!("-p {version}/{problem}")).ends_with(&built_in));
            dir.run(&export).exits(2).says("exists already");
        }
    }
}
