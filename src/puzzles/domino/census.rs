//! Every set of a given size, once for all the ways of naming its numbers.

use std::collections::HashSet;
use std::iter;

use super::stone::{Stone, as_set};

/// Each is a set of one stone fewer with a stone added, so they come without being stored first.
pub fn all_of_size(size: usize) -> Box<dyn Iterator<Item = Vec<Stone>>> {
    let mut sets: Box<dyn Iterator<Item = Vec<Stone>>> = Box::new(iter::once(Vec::new()));
    for _ in 0..size {
        let mut seen = HashSet::new();
        let larger = sets.flat_map(with_one_more).map(|set| canonical(&set));
        sets = Box::new(larger.filter(move |set| seen.insert(set.clone())));
    }
    sets
}

/// `set` is canonical, so its numbers have no gaps.
fn with_one_more(set: Vec<Stone>) -> Vec<Vec<Stone>> {
    let unused = count_numbers(&set) as u32;
    let touching = (0..=unused).flat_map(|high| (0..=high).map(move |low| Stone(low, high)));
    let additions = touching.chain([Stone(unused, unused + 1)]);
    additions.filter(|stone| !set.contains(stone)).map(|new| [&set[..], &[new]].concat()).collect()
}

fn count_numbers(set: &[Stone]) -> usize {
    set.iter().map(|stone| stone.0.max(stone.1) as usize + 1).max().unwrap_or(0)
}

/// The one naming that all renamings of `set` share.
fn canonical(set: &[Stone]) -> Vec<Stone> {
    let mut neighbours = vec![Vec::new(); count_numbers(set)];
    for &Stone(a, b) in set {
        neighbours[a as usize].push(b as usize);
        neighbours[b as usize].extend((a != b).then_some(a as usize));
    }
    let mut pieces: Vec<Vec<Stone>> =
        pieces(&neighbours).iter().map(|piece| canonical_piece(piece, &neighbours)).collect();
    pieces.sort_by(|a, b| (b.len(), a).cmp(&(a.len(), b)));
    let mut renamed = Vec::new();
    for piece in pieces {
        let offset = count_numbers(&renamed) as u32;
        renamed.extend(piece.iter().map(|stone| stone.map(|number| number + offset)));
    }
    renamed
}

fn pieces(neighbours: &[Vec<usize>]) -> Vec<Vec<usize>> {
    let mut pieces: Vec<Vec<usize>> = Vec::new();
    for start in 0..neighbours.len() {
        if pieces.iter().any(|piece| piece.contains(&start)) {
            continue;
        }
        let (mut piece, mut waiting) = (Vec::new(), vec![start]);
        while let Some(number) = waiting.pop() {
            if !piece.contains(&number) {
                piece.push(number);
                waiting.extend(&neighbours[number]);
            }
        }
        pieces.push(piece);
    }
    pieces
}

/// Names the numbers one at a time, always the one that is best tied to those already named, and
/// follows every tie. The namings that survive all give the same stones.
fn canonical_piece(piece: &[usize], neighbours: &[Vec<usize>]) -> Vec<Stone> {
    let joined = |a: usize, b: usize| neighbours[a].contains(&b);
    let interchangeable = |a: usize, b: usize| {
        let alike = |&other: &usize| joined(a, other) == joined(b, other);
        joined(a, a) == joined(b, b) && piece.iter().filter(|&&n| n != a && n != b).all(alike)
    };
    let mut namings: Vec<Vec<usize>> = vec![Vec::new()];
    for _ in piece {
        let mut longer = Vec::new();
        for named in &namings {
            let mut tried: Vec<usize> = Vec::new();
            for &next in piece.iter().filter(|number| !named.contains(number)) {
                if !tried.iter().any(|&earlier| interchangeable(earlier, next)) {
                    tried.push(next);
                    let ties: Vec<bool> = named.iter().map(|&old| joined(old, next)).collect();
                    let merit = (ties, neighbours[next].len(), joined(next, next));
                    longer.push((merit, [&named[..], &[next]].concat()));
                }
            }
        }
        let best = longer.iter().map(|(merit, _)| merit).max().cloned();
        longer.retain(|(merit, _)| Some(merit) == best.as_ref());
        namings = longer.into_iter().map(|(_, named)| named).collect();
    }
    let named = &namings[0];
    let pairs = (0..named.len()).flat_map(|high| (0..=high).map(move |low| (low, high)));
    let present = pairs.filter(|&(low, high)| joined(named[low], named[high]));
    as_set(&present.map(|(low, high)| Stone(low as u32, high as u32)).collect::<Vec<_>>())
}
