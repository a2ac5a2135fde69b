use std::collections::BTreeSet;

use proptest::prelude::*;

use super::*;
use crate::stress::doubts::Doubts;

fn shape(tests: &[&str]) -> Shape {
    Shape::of_texts(&tests.iter().map(|text| text.to_string()).collect::<Vec<_>>()).unwrap()
}

/// The new inputs that a search with no validator would try.
fn inputs(shape: &Shape, seed: u64, draws: usize) -> Vec<String> {
    let constants = Constants::default();
    let mut varier = Varier::new(shape, &constants, false, seed);
    let mut inputs = Vec::new();
    for _ in 0..draws {
        if let Some((text, sample)) = varier.draw()
            && !Doubts::of(shape, &sample).break_a_rule()
        {
            inputs.push(text);
        }
    }
    inputs
}

fn numbers(text: &str) -> Vec<i64> {
    text.split_whitespace().map(|token| token.parse().unwrap()).collect()
}

#[test]
fn a_list_keeps_its_count_and_gets_the_values_that_the_tests_lack() {
    let mut lists = Vec::new();
    for input in inputs(&shape(&["2\n4 9\n", "3\n5 1 7\n"]), 1, 600) {
        let numbers = numbers(&input);
        assert_eq!(numbers[0] as usize, numbers.len() - 1, "{input}");
        lists.push(numbers[1..].to_vec());
    }

    let has = |holds: fn(&Vec<i64>) -> bool| lists.iter().any(holds);
    assert!(has(|list| list.is_empty()) && has(|list| list.len() == 1));
    assert!(has(|list| list.len() > 100));
    assert!(has(|list| list.len() > 2 && list.iter().all(|value| *value == list[0])));
    assert!(has(|list| list.contains(&0)) && has(|list| list.iter().any(|value| *value < 0)));
    assert!(has(|list| list.iter().any(|value| *value > 100_000_000)));
}

#[test]
fn a_tree_stays_a_tree() {
    let tests = ["3\n1 2\n3 2\n", "4\n2 1\n1 3\n1 4\n", "6\n1 2\n3 1\n3 4\n5 3\n2 6\n"];
    let inputs = inputs(&shape(&tests), 1, 300);
    assert!(BTreeSet::from_iter(&inputs).len() > 100);

    for input in inputs {
        let numbers = numbers(&input);
        let mut reached = BTreeSet::from([1]);
        for _ in 0..numbers[0].min(300) {
            for edge in numbers[1..].chunks(2) {
                if edge.iter().any(|end| reached.contains(end)) {
                    reached.extend(edge);
                }
            }
        }
        assert!(numbers[0] > 300 || reached.into_iter().eq(1..=numbers[0]), "{input}");
    }
}

#[test]
fn two_equal_counts_are_told_apart() {
    for input in inputs(&shape(&["4 4\n1 10 30 7\n20 31\n15 8\n9 40\n11 12\n"]), 1, 200) {
        let lines: Vec<Vec<i64>> = input.lines().map(numbers).collect();
        assert_eq!(lines[0], [lines[1].len() as i64, lines.len() as i64 - 2], "{input}");
    }
}

#[test]
fn tests_that_are_all_large_give_small_inputs() {
    let large = |step: usize| {
        let values: Vec<String> = (0..5000).map(|place| (place * step % 977).to_string()).collect();
        format!("5000\n{}\n", values.join(" "))
    };
    let inputs = inputs(&shape(&[&large(7), &large(11)]), 1, FIRST_INPUTS);
    assert!(inputs.len() > FIRST_INPUTS / 2);
    assert!(inputs.iter().all(|input| input.len() < SMALL_CASE), "{inputs:?}");
}

#[test]
fn a_number_needs_64_bits_only_if_a_test_has_one_that_does() {
    let largest_second = |tests: &[&str]| {
        inputs(&shape(tests), 1, 600).iter().map(|input| numbers(input)[1]).max().unwrap()
    };
    assert!(largest_second(&["31 6\n", "900 17\n"]) <= i32::MAX.into());
    assert!(largest_second(&["31 6\n", "10000000000 17\n"]) > i32::MAX.into());
}

#[test]
fn the_order_depends_only_on_the_seed() {
    let shape = shape(&["1 2 3", "6 2 4"]);
    assert!(inputs(&shape, 5, 200).starts_with(&inputs(&shape, 5, 100)));
    assert_ne!(inputs(&shape, 5, 100), inputs(&shape, 6, 100));
}

proptest! {
    #![proptest_config(crate::seeded(60))]

    /// The format is `n m`, a list of n values, and m pairs.
    #[test]
    fn every_input_keeps_the_counts(
        tests in prop::collection::vec(
            (prop::collection::vec(-5..99, 5..9), prop::collection::vec((20..29, 20..29), 3..5)),
            1..4,
        ),
    ) {
        let mut texts = Vec::new();
        for (list, pairs) in tests {
            let list: Vec<String> = list.iter().map(i32::to_string).collect();
            let mut text = format!("{} {}\n{}\n", list.len(), pairs.len(), list.join(" "));
            text.extend(pairs.iter().map(|(a, b)| format!("{a} {b}\n")));
            texts.push(text);
        }
        for input in inputs(&Shape::of_texts(&texts).unwrap(), 1, 60) {
            let lines: Vec<Vec<i64>> = input.lines().map(numbers).collect();
            prop_assert_eq!(&lines[0], &[lines[1].len() as i64, lines.len() as i64 - 2], "{}", input);
            prop_assert!(lines[2..].iter().all(|pair| pair.len() == 2));
        }
    }

    /// Small numbers fit as counts in the most ways, and the largest ones overflow.
    #[test]
    fn any_tests_give_inputs_of_bounded_size_without_a_panic(
        tests in prop::collection::vec(
            "(((-?[0-4]|[0-4]\\.5|[abé]{1,3}|-?922337203685477580[78]) ){0,4}\n){1,5}",
            1..4,
        ),
        has_validator: bool,
    ) {
        let Some(shape) = Shape::of_texts(&tests) else { return Ok(()) };
        let constants = Constants { numbers: vec![7.0, 1e300], strings: vec![vec!['x']] };
        let mut varier = Varier::new(&shape, &constants, has_validator, 1);
        varier.drawn = PLAIN_INPUTS;
        for _ in 0..25 {
            let Some((text, sample)) = varier.draw() else { continue };
            prop_assert!(text.len() <= MAX_BYTES);
            shape.novelties(&sample);
            varier.lessons.add(&shape, &sample, true);
            varier.keep(sample, String::new());
        }
    }
}
