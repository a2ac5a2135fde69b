//! The kinds of input that no test has, for a problem with no validator to say what is allowed.

use std::collections::BTreeMap;

use anyhow::Result;

use crate::jury::Jury;
use crate::problem::{Test, TestInfo};
use crate::stress::answers::Forms;
use crate::stress::doubts::Doubts;
use crate::stress::shape::Shape;
use crate::stress::shape::novelty::{Doubt, Kind, Novelty};
use crate::stress::vary::Varier;

const DRAWS: usize = 3000;

/// One kind of input, with an example that the reference can answer.
pub struct Lacking {
    /// What follows "no test has".
    pub kind: String,
    pub example: String,
}

pub fn find(
    shape: &Shape,
    mut varier: Varier<'_>,
    jury: &mut Jury<'_>,
    info: &TestInfo,
    tests: &[Test],
) -> Result<Vec<Lacking>> {
    // For each kind, the input that has the least else that is new, and is the shortest.
    let mut plainest: BTreeMap<Kind, (usize, String, String)> = BTreeMap::new();
    for (text, sample) in (0..DRAWS).filter_map(|_| varier.draw()) {
        let doubts = Doubts::of(shape, &sample);
        if doubts.break_a_rule() {
            continue;
        }
        for novelty in doubts.novelties().iter().filter(|novelty| is_worth_a_test(novelty)) {
            let rank = (doubts.risk(), text.len());
            if plainest.get(&novelty.kind).is_none_or(|(risk, best, _)| rank < (*risk, best.len()))
            {
                plainest.insert(novelty.kind, (doubts.risk(), text.clone(), novelty.to_string()));
            }
        }
    }

    let forms = Forms::of(tests)?;
    let mut lacking = Vec::new();
    for (_, example, kind) in plainest.into_values() {
        let input = example.clone().into_bytes().into();
        if let Ok(answer) = jury.try_solve(jury.reference()?, info, &input)?
            && !forms.is_odd(&answer)?
        {
            lacking.push(Lacking { kind, example });
        }
    }
    Ok(lacking)
}

/// Any tests lack some order, some letter, and the number just above their largest.
fn is_worth_a_test(novelty: &Novelty) -> bool {
    match novelty.kind {
        Kind::Order | Kind::Pattern | Kind::Word | Kind::Character | Kind::Smaller => false,
        Kind::Larger | Kind::Longer => novelty.doubt == Doubt::Serious,
        _ => true,
    }
}
