//! The kinds of input that no test has, for a problem with no validator to say what is allowed.

use std::collections::BTreeMap;

use anyhow::Result;

use crate::jury::Jury;
use crate::problem::TestInfo;
use crate::rng::Rng;
use crate::spec::{Constants, FieldId, Maker, Range};
use crate::stress::answers;
use crate::stress::model::Model;

/// So many changed tests are looked at for ties.
const DRAWS: usize = 100;

/// One kind of input, with an example that the reference can answer.
pub struct Lacking {
    /// What follows "no test has".
    pub kind: String,
    pub example: String,
}

pub fn find(
    model: &Model,
    tested: &BTreeMap<FieldId, Range>,
    jury: &mut Jury<'_>,
    info: &TestInfo,
) -> Result<Vec<Lacking>> {
    let spec = &model.spec;
    let starts: Vec<_> = model.starts.iter().filter_map(|start| spec.read(start).ok()).collect();
    let mut examples: Vec<(String, String)> = Vec::new();

    let constants = Constants::default();
    let (maker, mut rng) = (Maker::new(spec, &constants), Rng::new(1, "lacking"));
    for (start, draft) in starts.iter().cycle().take(DRAWS).zip(model.draft.iter().cycle()) {
        let Some(text) = maker.vary(start, &mut rng).map(|sample| spec.write(&sample)) else {
            continue;
        };
        for kind in draft.novelties(&text).into_iter().filter(|kind| kind.starts_with("two equal"))
        {
            if examples.iter().all(|(known, _)| *known != kind) {
                examples.push((kind, text.clone()));
            }
        }
    }

    for (&id, range) in
        tested.iter().filter(|(id, _)| spec.fields[**id].is_number() && !spec.is_size(**id))
    {
        let field = &spec.fields[id];
        let Some(start) =
            starts.iter().find(|start| start.values(id).count() == start.numbers[id].len().max(1))
        else {
            continue;
        };
        for (value, kind) in [(0, "a zero"), (-1, "a negative number")] {
            if value < range.low {
                let mut sample = start.clone();
                sample.numbers[id][0] = value * 10_i64.pow(field.decimals());
                examples.push((format!("{kind} as {}", field.name), spec.write(&sample)));
            }
        }
    }

    let mut lacking = Vec::new();
    for (kind, example) in examples {
        let input = example.clone().into_bytes().into();
        if let Ok(answer) = jury.try_solve(jury.reference()?, info, &input)?
            && !answer.answer.is_empty()
            && !answers::is_undefined(&answer.answer)?
        {
            lacking.push(Lacking { kind, example });
        }
    }
    Ok(lacking)
}
