use super::{list, oracle, random_legal_order, stones, verdict};
use crate::puzzles::Puzzle;
use crate::puzzles::domino::stone::Stone;
use crate::puzzles::domino::{Domino, attach};
use crate::rng::Rng;

/// Returns whether the whole order is legal.
fn assert_agrees_with_tracking(order: &[Stone]) -> bool {
    let table = attach::longest_legal_start(order);
    assert_eq!(table.len(), oracle::replay(order).0, "{order:?}");
    assert!(oracle::replay_as_written(&table).is_some(), "{order:?} laid as {table:?}");
    table.len() == order.len()
}

#[test]
fn the_side_that_a_stone_attaches_by_may_depend_on_later_stones() {
    for order in ["1-2 2-2 2-3 1-3 1-4", "1-2 2-2 2-3 1-3 3-4"].map(stones) {
        assert_eq!(verdict(&order, list(&order)), "accepted");
    }
    let both = stones("1-2 2-2 2-3 1-3 1-4 3-5");
    assert_eq!(
        verdict(&both, list(&both)),
        "stone 6 of the list, pedra(3,5), has no free side to attach to"
    );
}

#[test]
fn agrees_with_tracking_on_every_short_order() {
    fn extend(order: &mut Vec<Stone>) {
        let unused = order.iter().map(|stone| stone.1 + 1).max().unwrap_or(1).min(4);
        for stone in (0..=unused).flat_map(|high| (0..=high).map(move |low| Stone(low, high))) {
            order.push(stone);
            if assert_agrees_with_tracking(order) && order.len() < 6 {
                extend(order);
            }
            order.pop();
        }
    }
    extend(&mut Vec::new());
}

#[test]
fn agrees_with_tracking_on_games_with_a_stone_moved() {
    let mut rng = Rng::new(1, "moved");
    let mut legal = 0;
    for _ in 0..4000 {
        let (count, numbers) = (rng.between(6, 24), rng.between(3, 9));
        let mut order = random_legal_order(&mut rng, count, numbers);
        let stone = order.remove(rng.below(count));
        order.insert(rng.below(count), stone);
        legal += usize::from(assert_agrees_with_tracking(&order));
    }
    assert!((800..3200).contains(&legal), "{legal}");
}

#[test]
fn accepts_long_games() {
    let mut rng = Rng::new(1, "long");
    for numbers in [3, 30, 300, 3000, 30_000] {
        let order = random_legal_order(&mut rng, 20_000, numbers);
        assert_eq!(verdict(&order, list(&order)), "accepted");
    }
}

#[test]
fn a_rejection_names_the_cause() {
    let set = stones("0-1 1-2 2-3");
    for (order, cause) in [
        ("0-1 1-2", "pedra(2,3) is missing from the list"),
        ("0-1 1-0 1-2", "stone 2 of the list, pedra(1,0), is repeated"),
        ("0-1 1-2 2-3 3-2 7-7", "stone 4 of the list, pedra(3,2), is repeated"),
        ("0-1 1-2 2-4", "stone 3 of the list, pedra(2,4), is not in the set"),
        ("0-1 2-3 1-2", "stone 2 of the list, pedra(2,3), has no free side to attach to"),
    ] {
        assert_eq!(verdict(&set, list(&stones(order))), cause);
    }
    assert_eq!(verdict(&set, "false"), "the answer is `false`, but the stones can be laid");
}

#[test]
fn the_jury_is_blamed_for_its_own_files() {
    let blame = |input, answer, output: &str| {
        Domino.check(input, answer, output.as_bytes()).unwrap_err().to_string()
    };
    assert!(blame("0 1", "false", "[pedra(0,1)]").contains("the output is a legal order"));
    assert!(blame("0 0\n1 1", "[pedra(0,0),pedra(1,1)]", "false").contains("order is wrong"));
    assert!(blame("0 1", "maybe", "false").contains("answer is malformed"));
    assert!(blame("0", "false", "false").contains("input is malformed"));
}
