//! `new`, and the three jobs on a package with generators.

use crate::harness::*;

/// Prints its arguments.
const ECHO: &str = "int main(int count, char **words) {
    for (int i = 1; i < count; i++) printf(\"%s%c\", words[i], i + 1 < count ? ' ' : '\\n'); }";
const CAT: &str = "int main() { for (int c; (c = getchar()) != EOF;) putchar(c); }";

/// The package `echo`, whose answers are its inputs.
fn package(tests: &str) -> TestDir {
    let dir = TestDir::new();
    dir.write(
        "echo/problem.yaml",
        "problem_format_version: 2025-09\nlimits: {time_limit: 2}\nconstants: {big: 1000}",
    );
    dir.write("echo/generators/generators.yaml", tests)
        .write("echo/submissions/accepted/cat.c", with_headers(CAT));
    dir.write("echo/generators/echo.c", with_headers(ECHO));
    dir
}

const TESTS: &str = "data:
  sample:
    data: {a: 'echo.c sample {seed}'}
  secret:
    data: {fixed: echo.c 7, seeded: 'echo.c {seed}', typed: {in: by hand}}";

#[test]
fn the_manuals_walk_ends_in_a_graded_class() {
    if !have("python3 bash") {
        return;
    }
    let dir = TestDir::new();
    let ran = dir.follow("docs/writing.md");
    assert!(ran.out.lines().any(|line| line == "12"), "{}", ran.out);
    ran.says("All is as expected").says("1 kiwi AC 9 9/9").says("2 lime WA").says("(3 tokens)");
    assert!(dir.read("pages/contestants/lime.html").contains("A failing input"));
    assert_eq!(dir.read("tests/twosum/1-tiny/001-tiny-smallest.ans"), "-2000000000\n");
}

fn assert_templates_verify(templates: &[(&str, &str)]) {
    let dir = TestDir::new();
    for (tool, flags) in templates {
        if have(tool) {
            let name = flags.replace([' ', '-'], "");
            dir.run(&format!("new {name} {flags}")).exits(0);
            assert_eq!(dir.run(&format!("gen {name}")).exits(0).err, "");
            let verified = dir.run(&format!("verify {name}")).exits(0);
            assert!(!verified.out.contains("Warnings"), "{}", verified.out);
            verified.says("All is as expected");
        }
    }
}

#[test]
fn the_python_templates_verify_at_once() {
    assert_templates_verify(&[("python3", "--checker"), ("python3", "--interactive")]);
}

#[test]
#[ignore = "slow, and in many languages; .ci/run runs it"]
fn the_other_templates_verify_at_once() {
    assert_templates_verify(&[
        ("g++", "--language cpp --checker"),
        ("g++", "--language cpp --interactive"),
        ("gcc python3", "--language c"),
        ("gcc python3", "--language c --interactive"),
        ("javac python3", "--language java"),
        ("javac python3", "--language java --interactive"),
        ("rustc python3", "--language rust"),
        ("rustc python3", "--language rust --interactive"),
    ]);
}

#[test]
fn new_refuses_a_folder_that_exists_and_an_unknown_language() {
    let dir = TestDir::new();
    dir.run("new greet").exits(2).says("exists already");
    dir.run("new other --language cobol").exits(2).says("c, cpp, java, python, rust");
}

/// The seeds are those that BAPCtools 2026.10.0 gave for these commands.
#[test]
fn seeds_are_those_of_bapctools() {
    if !have("python3") {
        return;
    }
    let dir = package(
        "data:
  secret:
    data:
      - plain: args.py {seed}
      - spaces: args.py  {seed}
      - salted: {generate: 'args.py {seed}', random_salt: xy}
      - constant: args.py {{big}} {seed}
      - counted: {generate: 'args.py c {seed}', count: 2}",
    );
    dir.write("echo/generators/args.py", "import sys\nprint(sys.argv[-1])");
    dir.run("gen echo").exits(0);
    let seeds = ["1-plain", "2-spaces", "3-salted", "4-constant", "6-counted-2"]
        .map(|it| dir.read(&format!("echo/data/secret/{it}.in")));
    assert_eq!(seeds.concat(), "2048329647\n675194693\n1155931919\n2104177247\n1110678876\n");
}

#[test]
fn a_seed_changes_only_the_seeded_secret_tests_and_always_alike() {
    let dir = package(TESTS);
    let before = dir.snapshot("echo");
    let set = |flags: &str, out: &str| {
        dir.run(&format!("gen echo {flags} --out {out}")).exits(0);
        dir.snapshot(out)
    };
    let (own, seeded) = (set("", "own"), set("--seed 5", "five"));
    assert_eq!(seeded, set("--seed 5 --no-cache", "again"));
    let changed: Vec<&str> =
        own.iter().zip(&seeded).filter(|(a, b)| a != b).map(|(a, _)| a.0.as_str()).collect();
    assert_eq!(changed, ["echo/manifest.json", "echo/secret/seeded.ans", "echo/secret/seeded.in"]);
    dir.run("gen echo --seed 5 --out five").exits(0).says("cannot change 3");
    dir.run("gen echo --check --out five").exits(0).says("of seed 5");
    dir.run("gen echo --check --seed 6 --out five").exits(1).says("seeded.in differs");

    dir.write("kiwi.c", HELLO);
    let results = dir.grade("kiwi.c -p echo --seed 5 --test seeded");
    assert_eq!(
        text(&results.of("kiwi")["failures"][0]["input"]) + "\n",
        dir.read("five/echo/secret/seeded.in")
    );
    assert_eq!(dir.snapshot("echo"), before);
    assert_eq!(dir.run_on("solve echo", "any text\n").exits(0).out, "any text\n");
}

#[test]
fn declared_tests_are_judged_though_only_the_samples_are_stored() {
    let dir = package(TESTS);
    dir.write("echo/data/sample/a.in", "1\n")
        .write("echo/data/sample/a.ans", "hello\n")
        .write("cheat.c", HELLO);
    assert_eq!(verdicts(dir.grade("cheat.c -p echo").of("cheat")), ["AC", "WA", "WA", "WA"]);
    dir.run("gen echo").exits(2).says("was not generated by verdikt");
    assert_eq!(dir.read("echo/data/sample/a.in"), "1\n");
}

#[test]
fn a_failure_names_its_test_and_leaves_the_old_ones_whole() {
    let dir = package(TESTS);
    dir.run("gen echo").exits(0);
    dir.write("echo/data/secret/notes.txt", "mine");
    let before = dir.snapshot("echo/data");
    dir.write("echo/generators/echo.c", with_headers(&ECHO.replace("for (", "if (*words[1] == '7') { fputs(\"no sevens\", stderr); return 1; } puts(\"new\"); for (")));
    dir.run("gen echo").exits(3).says("secret/fixed").says("`echo.c 7` failed").says("no sevens");
    dir.write("echo/generators/echo.c", with_headers(ECHO));
    dir.write(
        "echo/input_validators/digits.c",
        with_headers(
            "int main() { if (getchar() != 'b') return 42; puts(\"a letter\"); return 43; }",
        ),
    );
    dir.run("gen echo").exits(3).says("secret/typed").says("a letter");
    assert_eq!(dir.snapshot("echo/data"), before);

    dir.write("echo/generators/generators.yaml", TESTS.replace(", typed: {in: by hand}", ""));
    dir.run("gen echo").exits(0);
    assert!(
        !dir.path("echo/data/secret/typed.in").exists()
            && dir.path("echo/data/secret/notes.txt").exists()
    );
}

#[test]
fn generators_that_ignore_their_seed_or_do_not_repeat_are_named() {
    let dir = package("data: {secret: {data: {a: 'deaf.c {seed}', b: 'clock.c {seed}'}}}");
    dir.write("echo/generators/deaf.c", HELLO);
    let clock = "int main() { struct timespec now; clock_gettime(CLOCK_REALTIME, &now); printf(\"%ld\\n\", now.tv_nsec); }";
    dir.write("echo/generators/clock.c", with_headers(clock));
    dir.run("gen echo").exits(0).says("deaf.c ignores its seed").says("clock.c is not repeatable");
    // A test that the clock made shows whether its generator ran again.
    let first = dir.read("echo/data/secret/b.in");
    dir.write("echo/generators/deaf.c", HELLO.replace("hello", "edited"));
    dir.run("gen echo").exits(0);
    assert_eq!(
        [dir.read("echo/data/secret/a.in"), dir.read("echo/data/secret/b.in")],
        ["edited\n", &first]
    );
}

#[test]
fn an_input_that_was_edited_after_gen_is_not_held_to_its_old_answer() {
    let dir = package(TESTS);
    dir.run("gen echo").exits(0);
    dir.write("echo/data/secret/fixed.in", "8\n").write("cat.c", with_headers(CAT));
    let ran = dir.run("grade cat.c -p echo --json -").exits(0).says("edited after `verdikt gen`");
    assert_eq!(ran.results().table("submissions", &["verdict"]), ["AC"]);
}

#[test]
fn no_generate_keeps_to_the_stored_tests() {
    let dir = package(TESTS);
    dir.add_tests("echo/data/secret", 1);
    dir.write("hello.c", HELLO);
    dir.run("grade hello.c -p echo").exits(0).says("give --no-generate");
    assert_eq!(
        verdicts(&dir.grade("hello.c -p echo --no-generate").list("submissions")[0]),
        ["AC"]
    );
}

#[test]
fn run_makes_the_test_that_it_is_given_by_name() {
    let dir = package(TESTS);
    assert_eq!(dir.run("run echo/submissions/accepted/cat.c fixed -p echo").exits(0).out, "7\n");
}

#[test]
fn gen_holds_another_tools_answers_against_the_reference() {
    let dir = package("data: {secret: {data: {fixed: echo.c 7}}}");
    dir.write("echo/data/secret/fixed.in", "7\n").write("echo/data/secret/fixed.ans", "8\n");
    dir.run("gen echo --check").exits(1).says("the reference disagrees");
    dir.run("gen echo").exits(2).says("was not generated by verdikt");
    assert_eq!(dir.read("echo/data/secret/fixed.ans"), "8\n");
    dir.write("echo/data/secret/fixed.ans", "7\n");
    dir.run("gen echo --check").exits(0);
}

#[test]
fn the_reference_flag_outranks_the_packages_solution() {
    let dir = package(&format!("solution: /submissions/accepted/cat.c\n{TESTS}"));
    dir.write("hello.c", HELLO);
    dir.run("gen echo --reference hello.c --out out").exits(0);
    assert_eq!(dir.read("out/echo/secret/fixed.ans"), "hello\n");
}

#[test]
fn verify_does_not_pass_stale_tests_as_all_is_well() {
    let dir = package(TESTS);
    dir.run("gen echo").exits(0);
    dir.write("echo/generators/generators.yaml", TESTS.replace("echo.c 7", "echo.c 8"));
    dir.run("verify echo").says("the stored tests are out of date");
}
