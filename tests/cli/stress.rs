//! `stress`, and `grade --shrink`.

use std::fs;

use crate::harness::*;

/// Each line of bugs.txt gives a bug's number, its verdict, and the size of the least input for it.
fn assert_planted_bugs_are_found(problem: &str) {
    let dir = TestDir::new();
    let folder = in_project(&format!("tests/fixtures/planted/{problem}"));
    let source = fs::read_to_string(format!("{folder}/planted.c")).unwrap();
    for line in fs::read_to_string(format!("{folder}/bugs.txt")).unwrap().lines() {
        let [number, verdict, size, _] = line.splitn(4, ' ').collect::<Vec<_>>()[..] else {
            panic!("{line}")
        };
        dir.write("planted.c", format!("#define BUG {number}\n{source}"));
        let ran = dir.run(&format!("stress planted.c -p {problem} --out found.in")).exits(1);
        let kind = if verdict == "WA" { "wrong answer" } else { "run-time error" };
        let ran = ran.says(kind).says("verdikt stress --seed 1 planted.c");
        let found = ran.out.split(['(', ' ']).find_map(|word| word.parse::<usize>().ok()).unwrap();
        let least: usize = size.parse().unwrap();
        // How far the inputs in order get depends on the machine, but never what is claimed.
        let is_smallest = ran.out.contains("The smallest failing input there is");
        assert!(
            if is_smallest { found == least } else { found <= 2 * least },
            "{line}: {}",
            ran.out
        );

        let answer = dir.run(&format!("solve {problem} found.in")).exits(0).out;
        dir.write(&format!("{problem}/1.in"), dir.read("found.in"));
        dir.write(&format!("{problem}/1.ans"), answer);
        let results = dir.grade(&format!("planted.c -p {problem} --tests ."));
        assert_verdict(results.of("planted"), verdict, "");
    }
}

#[test]
#[ignore = "slow without optimisation; .ci/run runs it"]
fn chomps_planted_bugs_are_found_and_shrunk() {
    assert_planted_bugs_are_found("chomp");
}

#[test]
#[ignore = "slow without optimisation; .ci/run runs it"]
fn dominos_planted_bugs_are_found_and_shrunk() {
    assert_planted_bugs_are_found("domino");
}

#[test]
fn slowness_is_no_bug_and_the_coverage_is_stated() {
    let dir = TestDir::new();
    dir.write("chomp.c", with_flaw("if (rows > 6 && bar[6] > 6) for (;;);"));
    let ran = dir.run("stress chomp.c --budget 3 --time-limit 0.2 --out found.in").exits(0);
    ran.says("No failure was found").says("covering every input of up to");
    assert!(!dir.path("found.in").exists());
}

#[test]
fn a_failure_that_depends_on_the_notation_is_not_called_the_smallest() {
    let dir = TestDir::new();
    dir.write(
        "chomp.c",
        with_flaw("if (rows > 1 && sscanf(rest, \"%d\", ways[0]) == 1) return 1;"),
    );
    dir.run("stress chomp.c --budget 4").exits(1).says("could not be shrunk further (2 cells)");
}

/// A full solution, with a statement put in after it has read the rows.
fn with_flaw(statement: &str) -> String {
    let solution = fs::read_to_string(in_project("examples/class/axolotl/chomp.c")).unwrap();
    solution.replace("puts(", &format!("{statement} puts("))
}

#[test]
fn grade_puts_the_smallest_failure_in_the_feedback() {
    let dir = TestDir::new();
    dir.write("kiwi/chomp.c", HELLO.replace("hello", "N"));
    let results = dir.grade("kiwi -p chomp --shrink --html pages");
    assert_eq!(results.of("kiwi")["shrunk"]["failure"]["input"], "1");
    assert!(
        dir.read("pages/contestants/kiwi.html").contains("The smallest failing input there is")
    );
}
