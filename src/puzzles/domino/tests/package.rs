//! The files in `problems/domino` agree with the built-in problem.

use std::collections::HashMap;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use tempfile::TempDir;

use super::{garble, list, random_legal_order, random_stones, solve};
use crate::have;
use crate::puzzles::Puzzle;
use crate::puzzles::domino::stone::Stone;
use crate::puzzles::domino::{Domino, input};
use crate::rng::Rng;
use crate::ruling::Ruling;

const ACCEPTED: i32 = 42;
const REJECTED: i32 = 43;
const JURY_ERROR: i32 = 1;

fn packaged(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("problems/domino").join(path)
}

fn written(folder: &TempDir, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
    let path = folder.path().join(name);
    fs::write(&path, content).unwrap();
    path
}

#[test]
fn the_samples_are_right_and_stand_in_the_statement() {
    let read = |path: &str| fs::read_to_string(packaged(path)).unwrap();
    let statement = read("statement/problem.en.md");
    for sample in 1..=3 {
        let [input, answer] = ["in", "ans"].map(|end| read(&format!("data/sample/{sample}.{end}")));
        let ruling = Domino.check(&input, &solve(&input), answer.as_bytes());
        assert_eq!(ruling.unwrap(), Ruling::accepted());
        assert!(statement.contains(&format!("```text\n{input}```\n\n```text\n{answer}```")));
    }
}

#[test]
fn the_input_validator_takes_only_the_strict_format() {
    if !have("python3") {
        return;
    }
    let scratch = TempDir::new().unwrap();
    let validate = |input: &str| {
        let mut python = Command::new("python3");
        python.arg(packaged("input_validators/validate.py")).stderr(Stdio::null());
        python
            .stdin(File::open(written(&scratch, "input", input)).unwrap())
            .status()
            .unwrap()
            .code()
    };
    let chain = |length| input::write(&(0..length).map(|n| Stone(n, n + 1)).collect::<Vec<_>>());
    for valid in ["pedra(0,9999).\npedra(0,0).\n", &chain(5000)] {
        assert_eq!(validate(valid), Some(ACCEPTED));
    }
    let repeated = "pedra(0,1).\npedra(1,0).\n";
    let untidy = ["pedra(0,1).", "pedra(0,1).\r\n", "pedra(0,01).\n", "0 1\n"];
    for invalid in ["", "pedra(0,10000).\n", repeated, &chain(5001)].into_iter().chain(untidy) {
        assert_eq!(validate(invalid), Some(REJECTED), "{invalid:?}");
    }
}

#[test]
fn the_output_validator_agrees_with_the_checker() {
    if !have("g++") {
        return;
    }
    let scratch = TempDir::new().unwrap();
    let validator = scratch.path().join("order");
    let mut compiler = Command::new("g++");
    compiler.args(["-std=c++17", "-D_GLIBCXX_ASSERTIONS", "-o"]).arg(&validator);
    assert!(
        compiler.arg(packaged("output_validators/order/order.cpp")).status().unwrap().success()
    );

    let mut rng = Rng::new(1, "validator");
    let mut tally: HashMap<i32, usize> = HashMap::new();
    for round in 0..1200 {
        let size = if round % 100 == 0 { 5000 } else { rng.below(30) };
        let (input, answer, output) = random_case(&mut rng, size);
        let status = Command::new(&validator)
            .args([
                written(&scratch, "in", &input),
                written(&scratch, "ans", &answer),
                scratch.path().to_owned(),
            ])
            .stdin(File::open(written(&scratch, "out", &output)).unwrap())
            .status();
        let message = fs::read_to_string(scratch.path().join("judgemessage.txt")).unwrap();
        let expected = match Domino.check(&input, &answer, &output) {
            Ok(Ruling { accepted: true, .. }) => ACCEPTED,
            Ok(Ruling { message: cause, .. }) => {
                // Only faults of form are worded differently.
                let both_of_form = cause.starts_with("expected") && message.starts_with("expected");
                assert!(both_of_form || message.trim_end() == cause, "{cause}\n{message}");
                REJECTED
            }
            Err(_) => JURY_ERROR,
        };
        let output = String::from_utf8_lossy(&output);
        assert_eq!(status.unwrap().code(), Some(expected), "{input}{answer}{output:?}");
        *tally.entry(expected).or_default() += 1;
    }
    assert!(
        tally[&ACCEPTED] > 250 && tally[&REJECTED] > 250 && tally[&JURY_ERROR] > 10,
        "{tally:?}"
    );
}

/// An input, a jury's answer that is now and then wrong, and an output.
fn random_case(rng: &mut Rng, size: usize) -> (String, String, Vec<u8>) {
    let numbers = rng.between(2, 2 + size / 2);
    let draw = if rng.one_in(5) { random_stones } else { random_legal_order };
    let mut order = draw(rng, size, numbers);
    let input = input::write(&order);
    let answer = match rng.below(20) {
        0 => "false\n".to_owned(),
        1 => list(&order),
        _ => solve(&input),
    };
    let (here, there) = (rng.below(size), rng.below(size));
    match rng.below(10) {
        0..=2 if size > 0 => order.swap(here, there),
        3 if size > 0 => order[here] = order[there],
        4 => order.truncate(here),
        5 => order.insert(here, Stone(0, numbers as u32)),
        _ => {}
    }
    let plain = match rng.below(12) {
        0 => "false\n".to_owned(),
        1 => "no".to_owned(),
        _ => list(&order),
    };
    let output = match rng.below(4) {
        0 => garble(rng, &plain),
        1 => oddly_spaced(rng, &plain).into_bytes(),
        _ => plain.into_bytes(),
    };
    (input, answer, output)
}

fn oddly_spaced(rng: &mut Rng, output: &str) -> String {
    let spaces = ["", "", " ", "\r\n", "\t\x0b\x0c", "\u{a0} "];
    let output = if rng.one_in(2) { output.trim_start_matches("L =") } else { output };
    let mut space = || spaces[rng.below(spaces.len())];
    let spaced = output.chars().map(|c| match c {
        '(' | ')' | ',' | '[' | ']' | '=' => format!("{}{c}{}", space(), space()),
        _ => c.to_string(),
    });
    spaced.collect::<String>() + if rng.one_in(2) { "." } else { "" }
}
