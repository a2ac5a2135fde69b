//! `input.spec`, `verdikt spec`, and a plain folder's validator and reference.

use crate::harness::*;

const LIST: &str = "int main() { int n, a[99], best; scanf(\"%d\", &n);
    for (int i = 0; i < n; i++) scanf(\"%d\", a + i); BODY; printf(\"%d\\n\", best); }";
const LARGEST: &str = "best = a[0]; while (n--) if (a[n] > best) best = a[n]";
const LAST: &str = "best = a[n - 1]";
const FROM_ZERO: &str = "best = 0; while (n--) if (a[n] > best) best = a[n]";
const SPEC: &str = "n\na[n]\nwhere\n1 <= n < 20\n-1000 <= a <= 1000\nsorted(a)\n";

fn program(body: &str) -> String {
    with_headers(&LIST.replace("BODY", body))
}

/// The largest number of a sorted list. Only plum is wrong.
fn class() -> TestDir {
    let dir = TestDir::new();
    dir.write("max/1.in", "3\n1 2 5\n").write("max/1.ans", "5\n");
    dir.write("max/reference.c", program(LARGEST));
    dir.write("class/fig/max.c", program(LAST)).write("class/plum/max.c", program(FROM_ZERO));
    dir
}

fn search(dir: &TestDir, flags: &str) -> Results {
    dir.grade(&format!("class --layout class -p max --stress-inputs 150 {flags}"))
}

fn assert_only_plum_fails(results: &Results) {
    assert!(results.of("fig")["counterexample"].is_null());
    let found = &results.of("plum")["counterexample"];
    assert_eq!((&found["input"], &found["validated"]), (&"1\n-1\n".into(), &true.into()));
}

#[test]
fn the_readme_and_the_manual_show_what_their_commands_print() {
    let dir = TestDir::new();
    std::os::unix::fs::symlink(in_project("examples"), dir.path("examples")).unwrap();
    let pages =
        ["README.md", "docs/specs.md"].map(|page| std::fs::read_to_string(in_project(page)));
    let pages = pages.map(Result::unwrap).concat();

    let blocks: Vec<&str> = pages.split("```console\n").skip(1).collect();
    assert!(blocks.len() >= 4);
    for block in blocks {
        let mut script = format!("verdikt() {{ '{}' \"$@\"; }}\n", dir.binary().display());
        let mut shown = Vec::new();
        for line in block.lines().take_while(|line| *line != "```") {
            match line.strip_prefix("$ ") {
                Some(command) => script += &format!("{command}\n"),
                None => shown.push(line),
            }
        }
        let printed = run(dir.tool("bash").args(["-ec", &script])).out;
        let mut lines = printed.lines();
        assert!(shown.iter().all(|line| lines.any(|own| own == *line)), "{printed}");
    }
}

#[test]
fn nobody_is_accused_on_an_input_that_the_spec_forbids() {
    let dir = class();
    dir.write("max.spec", SPEC).write("course.toml", "spec = \"max.spec\"\n");
    assert_only_plum_fails(&search(&dir, "--spec max.spec"));
    assert_only_plum_fails(&search(&dir, "--course course.toml"));

    dir.write("max/input.spec", utf16(&SPEC.replace('\n', "\r\n")));
    assert_only_plum_fails(&search(&dir, ""));
}

#[test]
fn a_search_with_a_spec_needs_no_tests() {
    let dir = class();
    dir.write("bare/input.spec", SPEC).write("bare/reference.c", program(LARGEST));
    dir.run("stress class/plum/max.c -p bare --out found.in").exits(1);
    assert_eq!(dir.read("found.in"), "1\n-1\n");
    dir.run("stress class/fig/max.c -p bare --inputs 100").exits(0);
}

#[test]
fn a_plain_folder_can_have_a_validator_whose_bounds_the_draft_finds() {
    let dir = class();
    let valid = "int main() { long n, x, last = -1000; char rest;
        if (scanf(\"%ld\", &n) != 1 || n < 1 || n > 50) return 1;
        for (; n--; last = x) if (scanf(\"%ld\", &x) != 1 || x < last || x > 777) return 1;
        return scanf(\" %c\", &rest) == 1; }";
    dir.write("max/validator.c", with_headers(valid)).write("max/input.spec", "");
    dir.write("max/2.in", "2\n4 4\n").write("max/2.ans", "4\n");

    let run = dir.run("spec max").exits(0).says("1 <= n <= 50 # the validator's bounds");
    let run = run.says("-1000 <= a <= 777").says("sorted(a) # the validator requires it");
    dir.write("max/input.spec", run.out);
    assert_only_plum_fails(&search(&dir, ""));
}

#[test]
fn a_jury_that_fails_its_own_tests_is_named_before_any_search() {
    let dir = class();
    let line = "grade class --layout class -p max --stress";
    dir.write("short.spec", SPEC.replace("< 20", "< 3"));
    dir.run(&format!("{line} --spec short.spec"))
        .says("own test 1 is invalid")
        .says("line 1: n = 3 breaks `1 <= n < 3`");

    dir.write("strict.c", "int main() { return 1; }").write("first.c", program("best = a[0]"));
    dir.run(&format!("{line} --validator strict.c")).says("own test 1 is invalid: strict.c");
    dir.run(&format!("{line} --reference first.c"))
        .says("on test 1, the reference first.c gives a wrong answer");
}

#[test]
fn a_spec_that_cannot_be_used_is_refused_with_its_cause() {
    let dir = class();
    dir.write("bare/reference.c", program(LARGEST));
    for (spec, cause) in [
        ("n\na[m]\n", "input.spec, line 2, column 3: no value before this is called `m`"),
        (&"n\n".repeat(100_000), "larger than the limit of 64 KiB"),
        ("a b\nwhere\n1 <= a, b <= 9\na * a == 2 * b * b", "no input can be made from input.spec"),
    ] {
        dir.write("bare/input.spec", spec);
        dir.run("stress class/fig/max.c -p bare").exits(2).says(cause);
    }
}
