use super::{list, oracle, random_legal_order, solve, stones};
use crate::explanation::{Block, Explanation, LaidStone, MAX_LAID_STONES};
use crate::puzzles::domino::stone::{Stone, as_set};
use crate::puzzles::domino::{Domino, input};
use crate::puzzles::{Budget, Extras, SearchSpace};
use crate::rng::Rng;

fn explain(set: &[Stone]) -> Explanation {
    Domino.explain(&input::write(set), &Budget::default()).unwrap()
}

fn words(explanation: &Explanation) -> String {
    let lines = explanation.iter().flat_map(|block| match block {
        Block::Text { text } => vec![text.clone()],
        Block::List { items } => items.clone(),
        _ => Vec::new(),
    });
    lines.collect::<Vec<_>>().join("\n")
}

/// Builds the drawn tree side by side. Returns its stones and the sides that stay free.
fn replay_layout(explanation: &Explanation) -> (Vec<Stone>, oracle::Sides) {
    let Some(Block::Layout { stones }) = explanation.last() else { panic!("{explanation:?}") };
    let mut free_on: Vec<Vec<u32>> = Vec::new();
    let mut laid = Vec::new();
    for &LaidStone { near, far, parent } in stones {
        let (near, far) = (near as u32, far as u32);
        let mut sides = if near == far { vec![far, far] } else { vec![far] };
        assert_eq!(parent.is_none(), laid.is_empty());
        match parent.map(|parent| &mut free_on[parent]) {
            None => sides.push(near),
            Some(free) => {
                free.remove(free.iter().position(|&side| side == near).expect("a free side"));
            }
        }
        free_on.push(sides);
        laid.push(Stone(near, far));
    }
    let mut free = free_on.concat();
    free.sort_unstable();
    (laid, free)
}

/// The whole numbers in `text`.
fn figures(text: &str) -> Vec<u32> {
    text.split(|c: char| !c.is_ascii_digit()).filter_map(|digits| digits.parse().ok()).collect()
}

#[test]
#[ignore = "slow without optimisation; .ci/run runs it"]
fn every_layout_is_legal_and_every_explanation_short() {
    let mut rng = Rng::new(1, "layouts");
    for scale in (0..600).map(|round| round % 60).chain(60..=100) {
        let input = Domino.random(&mut rng, scale);
        let set = input::parse(&input).unwrap();
        let explanation = explain(&set);
        let words = words(&explanation);
        assert!(words.len() < 2500, "{words}");
        if solve(&input) == "false\n" {
            assert!(words.starts_with("The stones cannot all be laid"), "{words}");
            continue;
        }
        let laid = as_set(&replay_layout(&explanation).0);
        assert_eq!(laid.len(), set.len().min(MAX_LAID_STONES));
        assert!(laid.windows(2).all(|pair| pair[0] != pair[1]));
        assert!(laid.iter().all(|stone| set.contains(stone) || set.contains(&stone.turned())));
    }
}

#[test]
fn the_count_in_an_obstruction_adds_up() {
    let mut rng = Rng::new(1, "counts");
    let mut counted = 0;
    for round in 0..1000 {
        let explanation = explain(&input::parse(&Domino.random(&mut rng, round % 20)).unwrap());
        let [_, Block::List { items: demands }, middle @ .., Block::Text { text }] =
            &explanation[..]
        else {
            continue;
        };
        let groups = match middle.last() {
            Some(Block::List { items }) => items.as_slice(),
            _ => &[],
        };
        if demands.iter().chain(groups).any(|line| line.starts_with("and ")) {
            continue;
        }
        let times: u32 = demands.iter().map(|line| figures(line).pop().unwrap()).sum();
        let [needed, bringers, .., available] = figures(text)[..] else { panic!("{text}") };
        assert_eq!((needed, available), (times + groups.len() as u32, bringers + 1), "{text}");
        assert!(needed > available, "{text}");
        counted += 1;
    }
    assert!(counted > 50, "{counted}");
}

#[test]
fn simple_obstructions_are_said_simply() {
    assert_eq!(
        words(&explain(&stones("0-1 5-5"))),
        "The stones cannot all be laid: no stone joins these two groups of numbers.\n0, 1\n5"
    );
    assert_eq!(
        words(&explain(&stones("0-1 1-2 1-3 2-2 3-4"))),
        "The stones cannot all be laid: 3 branches meet only at the number 1, each by one stone, \
         and with no double of 1 there is room for only 2. The branches hold these numbers:\n\
         0\n2\n3, 4"
    );
}

#[test]
fn a_rejected_order_shows_its_first_stuck_stone_and_the_free_sides() {
    let mut rng = Rng::new(1, "stuck");
    let mut stuck = 0;
    for _ in 0..2000 {
        let mut order = random_legal_order(&mut rng, 10, 7);
        order.swap(rng.below(10), rng.below(10));
        let explanation = Domino.explain_rejection(&input::write(&order), list(&order).as_bytes());
        let (laid, tables) = oracle::replay(&order);
        let Some(stone) = order.get(laid) else {
            assert_eq!(explanation, []);
            continue;
        };
        let (drawn, free) = replay_layout(&explanation);
        assert_eq!(as_set(&drawn), as_set(&order[..laid]));
        assert!(tables.contains(&free));
        let words = words(&explanation);
        assert!(words.starts_with(&format!("Stone {} of the list, {stone},", laid + 1)), "{words}");
        assert_eq!(figures(words.rsplit(':').next().unwrap()), free);
        stuck += 1;
    }
    assert!(stuck > 500, "{stuck}");
}
