//! The built-in problems' statements and sample submissions, and the example class.

use crate::harness::*;

/// A sample's verdicts by group: `.` if it passes them all, else its first failure. `|` separates
/// patterns that are equally right.
fn assert_separated(problem: &str, tools: &str, expected: &[(&str, &str)]) {
    if !have(tools) {
        return;
    }
    let dir = TestDir::new();
    for (sample, pattern) in expected {
        let source = in_project(&format!("problems/{problem}/submissions/{sample}"));
        let mut command = dir.command(&format!("grade -p {problem} --json -"));
        // A time-out is dear, so those who have them stop at their first failure.
        command.args(pattern.contains('T').then_some("--fail-fast"));
        let results = succeed(command.arg(source)).results();
        let mut verdicts = verdicts(&results.list("submissions")[0]).into_iter();
        let groups = results.0["problems"][0]["groups"].as_array().unwrap().iter().map(|group| {
            let own: Vec<String> =
                verdicts.by_ref().take(group["tests"].as_u64().unwrap() as usize).collect();
            own.iter().find(|it| *it != "AC").map_or('.', |it| it.chars().next().unwrap())
        });
        let got: String = groups.collect();
        assert!(pattern.split('|').any(|own| own == got), "{sample}: {got}, not {pattern}");
    }
}

#[test]
#[ignore = "slow, and in many languages; .ci/run runs it"]
fn chomps_groups_separate_its_samples() {
    let expected = [
        ("accepted/sieve.cpp", "....."),
        ("time_limit_exceeded/recursion.c", ".TSSS"),
        // On a fast machine it just passes the medium group.
        ("time_limit_exceeded/memo.py", "..TSS|...TS"),
        ("time_limit_exceeded/structure.cpp", "....T"),
        ("run_time_error/outline.rs", "...RR"),
        ("wrong_answer/always_n.c", "WWWWW"),
        ("wrong_answer/parity.py", "WWWWW"),
        ("wrong_answer/patterns.rs", "WWWWW"),
    ];
    assert_separated("chomp", "g++ python3 rustc", &expected);
}

#[test]
#[ignore = "slow, and in many languages; .ci/run runs it"]
fn dominos_groups_separate_its_samples() {
    let expected = [
        ("accepted/matroid_union.cpp", "...."),
        ("time_limit_exceeded/backtracking.pl", ".TSS"),
        ("time_limit_exceeded/pruning.cpp", "..TS"),
        ("time_limit_exceeded/matroid_oracle.py", "...T"),
        ("run_time_error/double_six.py", ".RRR"),
        ("wrong_answer/always_false.c", "WWWW"),
        ("wrong_answer/eulers_rule.cpp", "WWWW"),
        ("wrong_answer/straight_chain.py", "WWWW"),
    ];
    assert_separated("domino", "g++ python3 swipl", &expected);
}

#[test]
fn the_statements_come_from_the_binary() {
    let dir = TestDir::new();
    dir.run("problems").exits(0).says("chomp").says("domino");
    for problem in ["chomp", "domino"] {
        let statement = dir.run(&format!("problems {problem}")).exits(0).out;
        let sample = in_project(&format!("problems/{problem}/data/sample/1.in"));
        assert!(statement.contains(&std::fs::read_to_string(sample).unwrap()));
    }
}

#[test]
fn the_example_class_has_varied_verdicts_and_fits_80_columns() {
    let dir = TestDir::new();
    let ran = succeed(
        dir.command("grade --seed 1 --json results.json --verbose")
            .arg(in_project("examples/class")),
    );
    assert!(ran.out.lines().all(|line| line.chars().count() <= 80 && !line.contains('\x1b')));
    let results = Results(serde_json::from_str(&dir.read("results.json")).unwrap());
    assert_eq!(
        results.table("submissions", &["source", "verdict", "score"]),
        [
            "axolotl/chomp.c | AC | 100",
            "axolotl/domino.c | WA | 58",
            "bytewise/Chomp.rs | RTE | 50",
            "bytewise/domino final (2).c | WA | 46",
            "crouton/chomp.c | WA | 50",
            "dewdrop/chomp.c | WA | 40",
            "dewdrop/domino.c | CE | 0",
        ]
    );
    assert_eq!(results.table("missing", &["contestant", "problem"]), ["crouton | domino"]);
    ran.says("crouton's chomp: it prints the same answer on every test").says("--seed random");
}
