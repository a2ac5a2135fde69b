//! What deserves a warning in tests that could all be made.

use std::collections::BTreeMap;

use anyhow::Result;

use super::{MadeTest, Maker, Mode, cached};
use crate::jury::Jury;
use crate::problem::{GeneratorCall, INPUT, Purpose, Seeding, TestSpec};
use crate::{pool, text};

impl Maker<'_> {
    /// Runs each generator again on its largest test, where chance matters most.
    pub(super) fn doubts_of_generators(
        self,
        juries: &mut [Jury<'_>],
        specs: &[&TestSpec],
        made: &[MadeTest],
    ) -> Result<Vec<String>> {
        let mut largest: BTreeMap<(&str, bool), (&GeneratorCall, &MadeTest)> = BTreeMap::new();
        for (spec, made) in specs.iter().zip(made).filter(|(_, made)| made.arguments.is_some()) {
            let plan = spec.generation.as_ref().filter(|plan| !plan.files.contains_key(INPUT));
            let Some(call) =
                plan.and_then(|it| it.call.as_ref()).filter(|it| it.seeding != Seeding::Direct)
            else {
                continue;
            };
            let takes_seed = matches!(call.seeding, Seeding::Hashed(_))
                || (self.seed.is_some() && !made.is_fixed);
            let known = largest.entry((&call.generator, takes_seed)).or_insert((call, made));
            if made.test.input.len() > known.1.test.input.len() {
                *known = (call, made);
            }
        }
        let appended = largest.iter().filter(|((_, takes_seed), (call, _))| {
            *takes_seed && call.seeding == Seeding::Appended
        });
        let guesses: Vec<String> = appended.map(|((name, _), _)| {
            format!("{name} does not use testlib, so the seed is one more argument: see with `verify --seed` that it is read as nothing else")
        }).collect();
        let doubts = pool::map(
            juries,
            &Vec::from_iter(largest),
            |jury, ((_, takes_seed), (call, made))| {
                let arguments = made.arguments.as_deref().unwrap_or_default();
                cached::doubt(
                    self.machine,
                    jury,
                    call,
                    arguments,
                    &made.new_files[INPUT],
                    *takes_seed,
                )
            },
        )?;
        Ok(doubts.into_iter().flatten().chain(guesses).collect())
    }

    pub(super) fn doubts_of_data(self, tests: &[MadeTest]) -> Vec<String> {
        let judged = || tests.iter().filter(|it| it.test.info.purpose == Purpose::Judging);
        let names = |holds: fn(&MadeTest) -> bool| -> Vec<&str> {
            judged().filter(|it| holds(it)).map(|it| it.test.info.name.as_str()).collect()
        };
        let mut doubts = Vec::new();
        let converted: usize = judged().map(|it| it.converted).sum();
        doubts.extend((converted > 0).then(|| {
            format!("converted {} with Windows line ends or a byte-order mark to clean text; --exact-data turns that off", text::count(converted, "test file"))
        }));
        let unanswered: Vec<String> =
            names(|it| it.test.lacks_answer).iter().map(|it| format!("{it}.ans")).collect();
        doubts.extend((!unanswered.is_empty()).then(|| {
            format!("answers are missing, with no reference to make them, so the checker gets empty files: {}", text::some_of(&unanswered, 3))
        }));
        let edited = names(|it| it.is_edited);
        doubts.extend((!edited.is_empty() && self.mode != Mode::Generate).then(|| {
            format!(
                "inputs were edited after `verdikt gen`, so the reference answers them afresh: {}",
                text::some_of(&edited, 3)
            )
        }));
        let disputed = names(|it| it.is_disputed);
        doubts.extend((!disputed.is_empty()).then(|| {
            format!(
                "the reference disagrees with answers that verdikt did not write: {}",
                text::some_of(&disputed, 3)
            )
        }));
        let empty = names(|it| it.test.answer.is_empty() && !it.test.lacks_answer);
        let is_odd = self.problem.checker.tools().is_empty()
            && self.problem.interactor.is_none()
            && empty.len() < judged().count();
        doubts.extend((!empty.is_empty() && is_odd).then(|| {
            format!(
                "some answers are empty files, so any output is wrong: {}",
                text::some_of(&empty, 3)
            )
        }));
        let with_settings = names(|it| it.arguments.is_some() && it.new_files.contains_key("yaml"));
        doubts.extend((!with_settings.is_empty() && self.mode != Mode::Generate).then(|| {
            format!(
                "settings that a generator writes count only after `verdikt gen`: {}",
                text::some_of(&with_settings, 3)
            )
        }));
        if judged().any(|it| it.arguments.is_some()) {
            let unusable = self.problem.input_validators.iter().filter(|it| !it.is_only_for_verify);
            let unusable =
                unusable.filter_map(|it| Some((it.tool.name(), it.tool.check_runnable().err()?)));
            doubts.extend(
                unusable.map(|(name, error)| {
                    format!("the input validator {name} is skipped: {error:#}")
                }),
            );
        }
        doubts
    }
}
