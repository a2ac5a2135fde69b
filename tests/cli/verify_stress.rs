//! `verify --stress`.

use crate::harness::*;

const LARGEST: &str = "int main() { int n, x, best = FIRST; scanf(\"%d\", &n);
    while (n--) { scanf(\"%d\", &x); if (x > best) best = x; } printf(\"%d\\n\", best); }";
const VALIDATOR: &str = "int main() { long n, x; char rest;
    if (scanf(\"%ld\", &n) != 1 || n < 1 || n > MOST) return 43;
    while (n--) if (scanf(\"%ld\", &x) != 1 || x < -7 || x > 1234) return 43;
    return scanf(\" %c\", &rest) == 1 ? 43 : 42; }";

fn solution(first: &str) -> String {
    with_headers(&LARGEST.replace("FIRST", first))
}

/// The largest of n numbers. Each test is an input and its answer.
fn package(most: &str, tests: &[(&str, &str)]) -> TestDir {
    let dir = TestDir::new();
    dir.write("max/problem.yaml", "name: Max\n")
        .write("max/input_validators/valid.c", with_headers(&VALIDATOR.replace("MOST", most)))
        .write("max/submissions/accepted/a.c", solution("-99"));
    for (number, (input, answer)) in tests.iter().enumerate() {
        dir.write(&format!("max/data/secret/{number}.in"), input);
        dir.write(&format!("max/data/secret/{number}.ans"), answer);
    }
    dir
}

const WEAK: [(&str, &str); 2] = [("3\n5 1 7\n", "7\n"), ("4\n4 9 2 30\n", "30\n")];

#[test]
fn the_validators_bounds_that_no_test_reaches_are_listed() {
    let run = package("1500", &WEAK).run("verify max --time-limit 1 --stress-inputs 10").exits(0);
    let run = run.says("n may be 1 to 1,500, but the tests have 3 to 4");
    let run = run.says("a may be -7 to 1,234, but the tests have 1 to 30");
    assert!(!run.says("a[n]").out.contains("All is as expected"));
}

#[test]
fn the_search_has_no_remark_on_a_sound_package() {
    let tests = [("1\n-7\n", "-7\n"), ("5\n3 1234 3 0 8\n", "1234\n"), ("2\n6 1\n", "6\n")];
    let dir = package("5", &tests);
    dir.write("max/submissions/accepted/b.c", solution("-8"));
    dir.run("verify max --time-limit 1 --stress-inputs 100")
        .exits(0)
        .says("100 new inputs on 2 accepted solutions")
        .says("the tests reach all")
        .says("untidy inputs")
        .says("there is 1 warning");
}

#[test]
fn accepted_solutions_that_disagree_are_a_difference() {
    let dir = package("9", &WEAK);
    dir.write("max/submissions/accepted/zero.c", solution("0"));
    dir.run("verify max --time-limit 1 --stress-inputs 600")
        .exits(1)
        .says("the reference disagrees with accepted/zero.c on a valid input")
        .says("input 1 -1 expected -1 got 0");
}

#[test]
fn a_reference_that_crashes_on_a_valid_input_is_a_difference() {
    let dir = package("9", &WEAK);
    let crashing = solution("-99").replace("while (n--)", "if (n == 1) abort(); while (n--)");
    dir.write("max/submissions/accepted/a.c", crashing);
    dir.run("verify max --time-limit 1 --stress-inputs 200")
        .exits(1)
        .says("A valid input that gets no answer");
}

#[test]
fn a_plain_folder_gets_the_kinds_of_input_that_it_lacks() {
    let dir = TestDir::new();
    let lab = in_project("examples/lab");
    dir.run(&format!(
        "verify {lab}/tests/largest --reference {lab}/largest/reference.c --stress-inputs 9"
    ))
    .exits(0)
    .says("No test has two equal numbers, as in")
    .says("a negative number as c, as in");
}

#[test]
#[ignore = "slow without optimisation; .ci/run runs it"]
fn the_built_in_problems_pass() {
    for problem in ["chomp", "domino"] {
        let run = TestDir::new().run(&format!("verify {problem} --stress-inputs 200"));
        run.exits(0).says("200 new inputs").says("All is as expected.");
    }
}
