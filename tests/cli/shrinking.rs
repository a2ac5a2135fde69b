//! `stress` on problems that are not built in.

use std::fs;
use std::process::Stdio;

use rustix::process::{Pid, Signal, kill_process};

use crate::harness::*;

/// The shrinker's own tests try this format and the others without the judge.
#[test]
fn programs_in_python_give_a_small_failing_input() {
    if !have("python3") {
        return;
    }
    let dir = TestDir::new();
    let [format, roles] = ["total", "roles"].map(|name| {
        fs::read_to_string(in_project(&format!("tests/fixtures/shrinking/{name}.py"))).unwrap()
    });
    for role in ["start", "validator", "reference", "wrong"] {
        dir.write(&format!("{role}.py"), format!("{format}\nROLE = {role:?}\n{roles}"));
    }
    // Without its site packages, Python starts several times sooner.
    dir.write(
        "config/verdikt/languages.toml",
        "[languages.python]\nrun = ['{tool}', '-S', '{program}/{entry}']",
    );
    dir.write("start.in", succeed(dir.tool("python3").arg("start.py")).out);

    let line = "stress wrong.py --reference reference.py --validator validator.py \
        --start start.in --out found.in --budget 300";
    dir.run(line).exits(1).says("could not be shrunk further");

    let answer = |role: &str| {
        let input = fs::File::open(dir.path("found.in")).unwrap();
        succeed(dir.tool("python3").arg(role).stdin(input)).out
    };
    assert_ne!(answer("validator.py") + &answer("reference.py"), answer("wrong.py"));
    let found = dir.read("found.in");
    assert!(found.split_whitespace().count() <= 10, "{found}");
}

const SUM: &str = "int main() { int n, x, sum = 0; scanf(\"%d\", &n); while (n--) scanf(\"%d\", &x), sum += x; printf(\"%d\\n\", sum); }";

/// The wrong program is wrong wherever there is a 7.
fn by_hand() -> TestDir {
    let dir = TestDir::new();
    let generator =
        "int main(int count, char **words) { int n = atoi(words[1]); srand(atoi(words[2]));
        printf(\"%d\\n\", n); while (n--) printf(\"%d%c\", 1 + rand() % 9, n ? ' ' : '\\n'); }";
    let validator = "int main() { int n, x; if (scanf(\"%d\", &n) != 1 || n < 1) return 1;
        while (scanf(\"%d\", &x) == 1 && x > 0) n--; return n != 0 || x < 1; }";
    for (name, source) in [
        ("right", SUM),
        ("wrong", &SUM.replace("sum += x", "sum += x % 7 ? x : 0")),
        ("gen", generator),
        ("valid", validator),
    ] {
        dir.write(&format!("{name}.c"), with_headers(source));
    }
    dir
}

fn stress(dir: &TestDir, source: &str, generator: &str, flags: &str) -> Finished {
    run(dir
        .command(&format!("stress {source} --reference right.c --out found.in {flags}"))
        .args(["--generator", generator]))
}

#[test]
fn a_generator_a_brute_force_and_a_validator_are_enough() {
    let dir = by_hand();
    stress(&dir, "wrong.c", "gen.c {50..100} {seed}", "--validator valid.c")
        .exits(1)
        .says("--generator 'gen.c {50..100} {seed}'");
    assert_eq!(dir.read("found.in"), "1\n7\n");
    stress(&dir, "right.c", "gen.c {1..100} {seed}", "--budget 0.5")
        .exits(0)
        .says("No failure was found");
}

#[test]
fn with_no_validator_the_shrunk_input_is_marked_as_unchecked() {
    let dir = by_hand();
    stress(&dir, "wrong.c", "gen.c {20..1000} {seed}", "--budget 20").exits(1).says("unchecked");
    assert_eq!(dir.read("found.in"), "1\n7\n");
}

#[test]
fn a_generator_that_ignores_its_seed_is_named() {
    let dir = by_hand();
    dir.write("gen.c", dir.read("gen.c").replace("srand(atoi(words[2]));", ""));
    stress(&dir, "right.c", "gen.c 3 {seed}", "")
        .exits(0)
        .says("ignores its seed")
        .says("1 different input from seed 1");
}

#[test]
fn a_search_that_tried_nothing_does_not_say_that_all_is_well() {
    let dir = by_hand();
    stress(&dir, "wrong.c", "gen.c 0 {seed}", "--validator valid.c --budget 0.5")
        .exits(3)
        .says("no input could be tried");
    dir.write("bad.in", "2\n7\n");
    dir.run("stress wrong.c --reference right.c --validator valid.c --start bad.in")
        .exits(2)
        .says("valid.c rejects it");
    dir.run("stress wrong.c --reference right.c").exits(2).says("--generator or --start");
    dir.run("stress wrong.c -p greet").exits(2).says("no reference");
    dir.run("grade wrong.c -p greet --shrink").exits(0).says("--shrink does nothing for greet");
}

#[test]
fn ctrl_c_prints_the_best_so_far() {
    let dir = by_hand();
    let name = ProcessName::new(&dir);
    let hang = format!("prctl(PR_SET_NAME, {:?}), sleep(50)", name.0);
    let right = "return scanf(\"%d\", &x), !printf(\"%d\", x)";
    let stuck = format!("if (n == 1) {right}; if (n == 2) {hang}; while (n--)");
    dir.write("wrong.c", dir.read("wrong.c").replace("while (n--)", &stuck))
        .write("start.in", "8\n7 7 7 7 7 7 7 7\n");
    let mut command = dir.command("stress wrong.c --reference right.c --validator valid.c --start start.in --out found.in --time-limit 30 -j1");
    let judge = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    wait_until(|| name.count() > 0);
    kill_process(Pid::from_child(&judge), Signal::INT).unwrap();
    Finished::from(judge.wait_with_output().unwrap())
        .exits(130)
        .says("as far as time allowed (5 tokens)");
    assert_eq!(dir.read("found.in"), "4\n7 7 7 7\n");
}

#[test]
fn the_result_replaces_no_input() {
    let dir = by_hand();
    dir.write("start.in", "2\n7 1\n");
    for out in ["start.in", "right.c", "wrong.c"] {
        let before = dir.read(out);
        dir.run(&format!(
            "stress wrong.c --reference right.c --validator valid.c --start start.in --out {out}"
        ))
        .exits(2);
        assert_eq!(dir.read(out), before);
    }
}
