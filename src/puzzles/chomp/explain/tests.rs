use super::*;
use crate::puzzles::Extras;
use crate::puzzles::chomp::brute_force::{BruteForce, bitten, random_position};
use crate::puzzles::chomp::{Chomp, position};
use crate::rng::Rng;

fn explained(input: &str) -> Explanation {
    Chomp.explain(input, &Budget::default()).unwrap()
}

fn items(explanation: &Explanation) -> &[String] {
    match explanation.last() {
        Some(Block::List { items }) => items,
        _ => panic!("no list in {explanation:?}"),
    }
}

fn numbers(line: &str) -> Vec<usize> {
    line.split(|c: char| !c.is_ascii_digit()).filter_map(|word| word.parse().ok()).collect()
}

/// Reads the explanation as a contestant would, and plays out what it says.
fn replay(position: &Position, brute_force: &mut BruteForce) {
    let explanation = explained(&position.line(0));
    let [Block::Text { text: claim }, Block::Bar { rows, marks }, _] = &explanation[..] else {
        panic!("{explanation:?}")
    };
    let outcome = brute_force.outcome(position);
    assert!(claim.starts_with(&format!("{position} is {outcome:?}")), "{claim}");
    assert_eq!((&rows[..], marks), (position.rows(), &brute_force.winning_bites(rows)));

    let (bites_a_line, lines) = match outcome {
        Outcome::N => (1, marks.len()),
        Outcome::P => (2, position.cells() - 1),
    };
    let mut opening_bites = std::collections::HashSet::new();
    let mut left_out = 0;
    for item in items(&explanation) {
        let numbers = numbers(item);
        if item.starts_with('…') {
            left_out = numbers[0];
            continue;
        }
        let (bites, claimed) = numbers.split_at(2 * bites_a_line);
        let left = bites.chunks(2).fold(rows.clone(), |rows, bite| {
            assert!(bite[1] <= rows[bite[0] - 1], "{position}: {item}");
            bitten(&rows, (bite[0] - 1, bite[1] - 1))
        });
        assert!(left == claimed && !brute_force.wins(&left), "{position}: {item}");
        opening_bites.insert((bites[0], bites[1]));
    }
    assert_eq!(opening_bites.len() + left_out, lines, "{position}");
}

#[test]
fn every_small_explanation_replays() {
    let mut brute_force = BruteForce::default();
    (2..=16)
        .flat_map(position::with_cells)
        .for_each(|position| replay(&position, &mut brute_force));
}

#[test]
fn random_explanations_replay() {
    let mut rng = Rng::new(0, "explanations");
    let mut brute_force = BruteForce::default();
    for (height, width) in [(8, 8), (3, 32), (24, 3), (2, 32), (24, 2)].repeat(30) {
        let position = random_position(&mut rng, height, width);
        let wins = brute_force.winning_bites(position.rows());
        let left = wins.into_iter().map(|(row, column)| position.after(Bite { row, column }));
        for position in left.chain([position.clone()]).filter(|position| position.cells() > 1) {
            replay(&position, &mut brute_force);
        }
    }
}

#[test]
fn the_wording_is_plain() {
    assert_eq!(
        explained("2 2"),
        [
            Block::text("2 2 is N: the player to move has 1 winning bite."),
            Block::Bar { rows: vec![2, 2], marks: vec![(1, 1)] },
            Block::List { items: vec!["a: row 2, column 2 leaves 2 1, which is P".to_owned()] },
        ]
    );
    assert_eq!(items(&explained("2 1"))[0], "(1,2) is answered by (2,1), leaving 1");
    assert_eq!(
        explained("0 0"),
        [Block::text("The empty bar is N. The opponent has just taken the last cell.")]
    );
    assert_eq!(
        explained("1")[0],
        Block::text("1 is P: the player to move must take the last cell.")
    );
}

#[test]
fn large_inputs_are_summarised() {
    let hook = Position::hook(5000, 5000).line(0);
    for input in ["1000000000 999999999", "1000000000 3 3", &hook, &"3\n".repeat(1000)] {
        assert!(format!("{:?}", explained(input)).len() < 3000, "{input}");
    }
    assert_eq!(items(&explained("1000000000 2 2")), ["row 1, column 5 leaves 4 2 2, which is P"]);
}

#[test]
fn past_the_budget_a_theorem_stands_in_for_the_bites() {
    let explanation = explained(&Position::rectangle(40, 50).line(0));
    assert!(matches!(&explanation[..], [Block::Text { text }] if text.contains("Every rectangle")));
    let unsettled = Position::rectangle(40, 50).after(Bite { row: 39, column: 49 });
    let refusal = Chomp.explain(&unsettled.line(0), &Budget::default());
    assert!(matches!(refusal, Err(SolveError::TooLarge(_))));
}
