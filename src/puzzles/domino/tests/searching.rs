use std::collections::BTreeSet;

use super::solve;
use crate::puzzles::SearchSpace;
use crate::puzzles::domino::stone::{Ranked, Stone, as_set};
use crate::puzzles::domino::{Domino, input};
use crate::rng::Rng;

fn valid_set(input: &str) -> Vec<Stone> {
    let set = input::parse(input).unwrap();
    assert_eq!(input::write(&set), input);
    assert!((1..=5000).contains(&set.len()));
    assert!(set.iter().all(|stone| stone.0.max(stone.1) <= 9999));
    assert!(as_set(&set).windows(2).all(|pair| pair[0] != pair[1]), "{input}");
    set
}

/// The least way of writing a set: tries every order and turn, naming numbers as they appear.
fn least_writing(rest: &[Stone], named: &[u32]) -> Vec<Stone> {
    let starting_with = |index: usize, first: Stone| {
        let mut named = named.to_vec();
        let renamed = first.map(|number| {
            if !named.contains(&number) {
                named.push(number);
            }
            named.iter().position(|&other| other == number).unwrap() as u32
        });
        let others = [&rest[..index], &rest[index + 1..]].concat();
        [vec![renamed], least_writing(&others, &named)].concat()
    };
    let firsts = rest.iter().enumerate().flat_map(|(at, &s)| [(at, s), (at, s.turned())]);
    firsts.map(|(index, first)| starting_with(index, first)).min().unwrap_or_default()
}

#[test]
fn the_census_holds_each_set_once_up_to_renaming() {
    let mut expected = BTreeSet::from([Vec::new()]);
    for size in 1..=4 {
        let limit = 2 * size as u32;
        let all_stones = || (0..limit).flat_map(|high| (0..=high).map(move |low| Stone(low, high)));
        let grown = expected.iter().flat_map(|set: &Vec<Stone>| {
            let new = all_stones().filter(|stone| !as_set(set).contains(stone));
            new.map(|stone| least_writing(&[&set[..], &[stone]].concat(), &[]))
        });
        expected = grown.collect();
        let census = Domino.all_of_size(size).map(|input| least_writing(&valid_set(&input), &[]));
        let mut census: Vec<Vec<Stone>> = census.collect();
        census.sort();
        assert!(census.iter().eq(&expected), "size {size}");
    }
}

#[test]
fn the_census_keeps_its_counts() {
    let counts: Vec<usize> = (0..=7).map(|size| Domino.all_of_size(size).count()).collect();
    assert_eq!(counts, [0, 2, 5, 14, 38, 107, 318, 972]);
}

#[test]
fn random_inputs_are_valid_and_grow_with_the_scale() {
    let mut rng = Rng::new(1, "random");
    let mut size_at = |scale| valid_set(&Domino.random(&mut rng, scale)).len();
    assert!((0..2000).all(|_| size_at(0) <= 8));
    assert!((0..2000).all(|round| size_at(round % 50) <= 55));
    assert!((50..=100).map(size_at).max() > Some(3000));
}

#[test]
fn simpler_inputs_are_valid_and_never_lead_back() {
    let weight = |set: &[Stone]| {
        let sum: u32 = set.iter().flat_map(|stone| stone.numbers()).sum();
        (set.len(), sum, set != as_set(set))
    };
    let mut rng = Rng::new(1, "simpler");
    for round in 0..200 {
        let input = Domino.random(&mut rng, round % 40);
        let before = weight(&valid_set(&input));
        assert_eq!(Domino.size(&input), before.0);
        for simpler in Domino.simpler(&input) {
            assert!(weight(&valid_set(&simpler)) < before, "{input}\n{simpler}");
        }
    }
}

#[test]
#[ignore = "slow without optimisation; .ci/run runs it"]
fn shrinking_takes_a_large_set_down_to_a_few_stones() {
    let needs_a_fork = |input: &String| {
        let set = valid_set(input);
        let degree = |n| set.iter().filter(|stone| (stone.0 == n) != (stone.1 == n)).count();
        let odd = Ranked::new(&set).numbers.items().iter().filter(|&&n| degree(n) % 2 == 1).count();
        odd > 2 && solve(input) != "false\n"
    };
    let mut rng = Rng::new(1, "shrink");
    for scale in [10, 30, 50, 70] {
        let mut input = (0..).map(|_| Domino.random(&mut rng, scale)).find(needs_a_fork).unwrap();
        while let Some(simpler) = Domino.simpler(&input).find(needs_a_fork) {
            input = simpler;
        }
        assert!(Domino.size(&input) <= 6, "{input}");
    }
}
