use std::collections::HashSet;

use sha2::{Digest, Sha256};

use super::oracle;
use crate::puzzles::domino::draw::Kind;
use crate::puzzles::domino::stone::{Stone, as_set};
use crate::puzzles::domino::{Domino, input};
use crate::puzzles::{GeneratedTest, Puzzle};
use crate::ruling::Ruling;

/// The most stones and the highest number of each group, as the statement gives them.
const LIMITS: [(usize, u32); 4] = [(10, 6), (55, 9), (300, 999), (5000, 9999)];

#[test]
fn the_inputs_of_a_seed_never_change() {
    let hash = |seed| {
        let tests = Domino.generate(seed).unwrap();
        let inputs: Vec<String> = tests.into_iter().map(|test| test.input).collect();
        let digest = Sha256::digest(inputs.join("\n"));
        digest[..16].iter().map(|byte| format!("{byte:02x}")).collect::<String>()
    };
    assert_eq!(
        [1, 2, u64::MAX].map(hash),
        [
            "55a859555ff5699252860d9a499d187f",
            "c84a867730d06611f2b36c31a1bbb992",
            "7da4f66d1b607080a8f2aa29204a8f90"
        ]
    );
}

#[test]
#[ignore = "slow without optimisation; .ci/run runs it"]
fn every_seed_gives_valid_distinct_balanced_tests() {
    let mut impossible_at = [0; 100];
    let seeds = 20;
    for seed in 0..seeds {
        let tests = Domino.generate(seed).unwrap();
        let sets: Vec<Vec<Stone>> = tests.iter().map(valid_set).collect();
        assert_eq!(sets.iter().map(|set| as_set(set)).collect::<HashSet<_>>().len(), 100);

        let kinds: Vec<Kind> = sets.iter().map(|set| Kind::of(set)).collect();
        let count = |kind| kinds.iter().filter(|&&other| other == kind).count();
        assert_eq!(count(Kind::InPieces), 6);
        assert_eq!(count(Kind::Blocked) + count(Kind::FoolsEuler), 24);

        let mut start = 0;
        for (group, (most_stones, highest)) in Domino.groups().iter().zip(LIMITS) {
            let range = start..start + group.tests;
            for set in &sets[range.clone()] {
                assert!((1..=most_stones).contains(&set.len()));
                assert!(set.iter().all(|stone| stone.0.max(stone.1) <= highest));
            }
            for kind in [Kind::Chain, Kind::Branching, Kind::BeatsEuler, Kind::FoolsEuler] {
                assert!(kinds[range.clone()].contains(&kind), "{seed} {} {kind:?}", group.name);
            }
            start = range.end;
        }
        assert_eq!(start, tests.len());

        let is_double_six =
            |set: &Vec<Stone>| set.len() == 28 && set.iter().all(|s| s.0.max(s.1) <= 6);
        assert!(sets[40..70].iter().any(is_double_six));
        for (test, times) in tests.iter().zip(&mut impossible_at) {
            *times += u64::from(test.answer == "false\n");
        }
    }
    let gives_nothing_away = |&times: &u64| times < seeds * 3 / 4;
    assert!(impossible_at.iter().all(gives_nothing_away), "{impossible_at:?}");
}

#[test]
fn the_tiny_answers_agree_with_brute_force() {
    for test in &Domino.generate(1).unwrap()[..40] {
        assert_eq!(test.answer != "false\n", oracle::can_be_laid(&valid_set(test)), "{test:?}");
    }
}

fn valid_set(test: &GeneratedTest) -> Vec<Stone> {
    let set = input::parse(&test.input).unwrap();
    assert_eq!(input::write(&set), test.input);
    assert!(as_set(&set).windows(2).all(|pair| pair[0] != pair[1]), "a stone is repeated");
    let ruling = Domino.check(&test.input, &test.answer, test.answer.as_bytes());
    assert_eq!(ruling.unwrap(), Ruling::accepted());
    set
}
