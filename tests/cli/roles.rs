//! ICPC packages with a missing role, a stray file, a misplaced setting, or tests' old names.

use crate::harness::*;

const ACCEPTS: &str = "exit(42)";

fn package(problem_yaml: &str) -> TestDir {
    let dir = TestDir::new();
    dir.write("p/problem.yaml", format!("limits: {{time_limit: 5}}\n{problem_yaml}"));
    dir.write("p/submissions/accepted/a.py", "print(int(input()) / 3)");
    dir
}

fn with_test(problem_yaml: &str) -> TestDir {
    let dir = package(problem_yaml);
    dir.write("p/data/secret/1.in", "3\n").write("p/data/secret/1.ans", "1\n");
    dir
}

#[test]
fn a_checker_that_is_replaced_or_unused_need_not_load() {
    for file in ["notes.md", "output_validators/check.rb"] {
        let dir = with_test("validation: custom");
        dir.write(&format!("p/{file}"), "exit 42").write("check.py", ACCEPTS);
        dir.run("verify p").exits(2).says("output validator");
        dir.run("verify p --checker check.py --checker-protocol icpc").exits(0);
        dir.run("solve p p/data/secret/1.in").exits(0).says("1.0");
        dir.run("gen p --out out").exits(0).says("kept unchecked");
    }
}

#[test]
fn a_stray_file_among_the_validators_is_skipped_but_a_program_is_not() {
    let dir = with_test("validation: custom");
    dir.write("p/output_validators/check/check.py", ACCEPTS);
    dir.write("p/output_validators/a.ctd.template", "INT(0, 9)");
    dir.write("p/output_validators/b.py.bak", "#!/usr/bin/env python3\nexit(43)");
    dir.write("p/output_validators/Makefile", "all:");
    dir.run("verify p").exits(0).says("a.ctd.template: not a program").says("Makefile");

    dir.write("p/output_validators/other.rb", "exit 43");
    dir.run("verify p").exits(2).says("other.rb");
}

#[test]
fn a_misplaced_tolerance_gets_the_name_of_the_right_key() {
    let dir = with_test("output_validator_flags: float_tolerance 1e-6");
    dir.write("p/data/secret/testdata.yaml", "float_tolerance: 1e-6");
    let ran = dir.run("verify p").exits(1).says("no tolerance applies");
    ran.says("`validator_flags` in problem.yaml").says("`output_validator_flags` in testdata.yaml");
}

#[test]
fn tests_beside_problem_yaml_are_sent_to_their_folder() {
    let dir = package("");
    dir.add_tests("p", 1);
    dir.run("verify p").exits(2).says("data/secret/");
}

#[test]
fn an_included_test_keeps_its_own_settings() {
    let dir = package("problem_format_version: 2025-09");
    let generators = "data:
  secret:
    data:
      small:
        data:
          one: {in: '1', yaml: {output_validator_args: [float_tolerance, '1e-3']}}
      whole: {include: [small]}";
    dir.write("p/generators/generators.yaml", generators).write("kiwi.py", "print(0.3333)");
    assert_eq!(verdicts(dir.grade("kiwi.py -p p").of("kiwi")), ["AC", "AC"]);

    dir.run("gen p").exits(0);
    assert_eq!(verdicts(dir.grade("kiwi.py -p p --no-generate").of("kiwi")), ["AC", "AC"]);
}

#[test]
fn counts_are_padded_in_any_order_and_old_names_are_tidied() {
    let dir = package("");
    dir.write("p/generators/gen.py", "import sys\nprint(sys.argv[1])");
    let declare = |tests: &str| {
        let generators = format!("data: {{secret: {{data: {{{tests}}}}}}}");
        dir.write("p/generators/generators.yaml", generators);
    };
    // These are the files, and the manifest, that an earlier release wrote for the count below.
    declare("c-10: gen.py 10, c-9: gen.py 9, c-8: gen.py 8");
    dir.run("gen p").exits(0);
    declare("c: {generate: 'gen.py {count}', count: [10, 9, 8]}");
    dir.write("p/data/secret/c-9.in", "300\n").write("kiwi.py", "print(100.0)");
    assert_eq!(verdicts(dir.grade("kiwi.py -p p").of("kiwi")), ["WA", "AC", "WA"]);

    dir.run("gen p").exits(0).says("c-9.in.edited-1");
    let names: Vec<String> = dir.snapshot("p/data/secret").into_iter().map(|file| file.0).collect();
    assert_eq!(
        names.join(" "),
        "c-08.ans c-08.in c-09.ans c-09.in c-10.ans c-10.in c-9.in.edited-1"
    );
}
