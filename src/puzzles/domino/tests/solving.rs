use super::{oracle, random_legal_order, random_stones, solve, stones};
use crate::puzzles::domino::obstruction::Obstruction;
use crate::puzzles::domino::stone::{Ranked, Stone, as_set};
use crate::puzzles::domino::{Domino, census, input, solver};
use crate::puzzles::{Budget, Puzzle, SearchSpace, SolveError};
use crate::rng::Rng;

/// The solver's answer, once its order has been replayed or its obstruction counted.
fn proven_solvable(set: &[Stone]) -> bool {
    match solver::solve(set) {
        Ok(order) => {
            assert_eq!(as_set(&order), as_set(set));
            assert!(oracle::replay_as_written(&order).is_some(), "{order:?}");
            true
        }
        Err(obstruction) => {
            assert!(obstruction.proves_impossible(set), "{obstruction:?} for {set:?}");
            false
        }
    }
}

#[test]
fn the_smallest_cases() {
    assert_eq!(solve(""), "L = []\n");
    assert_eq!(solve("3 3"), "L = [pedra(3,3)]\n");
    assert_eq!(solve("3 3\n4 4"), "false\n");
    assert!(proven_solvable(&stones("0-1 1-2 1-3 1-1")));
    assert!(!proven_solvable(&stones("0-1 1-2 1-3 2-2 3-3")));
    assert!(proven_solvable(&stones("0-1000000000 0-1000000000 0-0 0-0")));
}

#[test]
#[ignore = "slow without optimisation; .ci/run runs it"]
fn agrees_with_brute_force_on_every_set_of_up_to_eight_stones() {
    for set in (1..=8).flat_map(census::all_of_size) {
        assert_eq!(proven_solvable(&set), oracle::can_be_laid(&set), "{set:?}");
    }
}

#[test]
fn agrees_with_brute_force_on_random_sets_with_repeats() {
    let mut rng = Rng::new(1, "repeats");
    let mut solvable = 0;
    for _ in 0..2000 {
        let (count, numbers) = (rng.between(5, 11), rng.between(3, 8));
        let set = random_stones(&mut rng, count, numbers);
        let expected = oracle::can_be_laid(&set);
        assert_eq!(proven_solvable(&set), expected, "{set:?}");
        solvable += usize::from(expected);
    }
    assert!((400..1600).contains(&solvable), "{solvable}");
}

#[test]
fn no_obstruction_holds_for_a_set_that_can_be_laid() {
    for set in (1..=7).flat_map(census::all_of_size).filter(|set| oracle::can_be_laid(set)) {
        let numbers = Ranked::new(&set).numbers.len();
        for mask in 0..1 << numbers {
            let picked = Obstruction((0..numbers).filter(|n| mask >> n & 1 == 1).collect());
            assert!(!picked.proves_impossible(&set), "{picked:?} for {set:?}");
        }
    }
}

#[test]
fn lays_the_stones_of_any_game_that_was_played() {
    let mut rng = Rng::new(1, "games");
    for _ in 0..1000 {
        let (count, numbers) = (rng.between(10, 400), rng.between(2, 300));
        let mut set = random_legal_order(&mut rng, count, numbers);
        rng.shuffle(&mut set);
        assert!(proven_solvable(&set), "{set:?}");
    }
}

#[test]
fn proves_its_answer_on_sets_at_the_edge() {
    let mut rng = Rng::new(1, "edge");
    let mut drawn = |scale| input::parse(&Domino.random(&mut rng, scale)).unwrap();
    let solvable = (0..1600).filter(|round| proven_solvable(&drawn(round % 82))).count();
    assert!((400..1200).contains(&solvable), "{solvable}");
}

/// Knots meet their own needs, so only the search for a spanning tree sees what they cost.
#[test]
fn proves_its_answer_on_sets_full_of_knots() {
    let mut rng = Rng::new(1, "knots");
    let mut solvable = 0;
    for _ in 0..1500 {
        let plain = rng.between(2, 60);
        let count = rng.between(plain, 3 * plain);
        let mut set = random_legal_order(&mut rng, count, plain);
        let Ranked { numbers, .. } = Ranked::new(&set);
        let anchor = |rng: &mut Rng| numbers[rng.below(numbers.len() as usize) as u32];
        for knot in 0..rng.between(1, plain / 3) as u32 {
            let first = 100 + 5 * knot;
            let shape = stones("0-1 1-2 2-0 0-3 3-4 4-0 0-0 1-1 3-3");
            set.extend(shape.iter().map(|stone| stone.map(|number| first + number)));
            for tied in &[0, 1, 3][..rng.between(1, 3)] {
                set.push(Stone(first + tied, anchor(&mut rng)));
            }
        }
        rng.shuffle(&mut set);
        solvable += usize::from(proven_solvable(&set));
    }
    assert!((150..1350).contains(&solvable), "{solvable}");
}

#[test]
fn a_long_chain_needs_no_deep_stack() {
    let mut chain: Vec<Stone> = (0..100_000).map(|at| Stone(at * 9973, (at + 1) * 9973)).collect();
    Rng::new(1, "chain").shuffle(&mut chain);
    assert!(proven_solvable(&chain));
}

#[test]
fn a_set_past_the_budget_is_refused_with_the_remedy() {
    let budget = Budget { memory_mib: 1, ..Budget::default() };
    let refusal = Domino.solve(&"0 1\n".repeat(20_000), &budget);
    assert!(matches!(refusal, Err(SolveError::TooLarge(why)) if why.contains("--max-memory")));
}
