//! Warnings about a test set that could be made, but may not be what its author wants.

use std::collections::BTreeMap;

use anyhow::Result;

use super::plan::Plan;
use super::{MadeTest, Maker, Mode};
use crate::blob::Blob;
use crate::cache::Key;
use crate::jury::{Generated, Jury, Role};
use crate::problem::{GeneratorCall, INPUT, Seeding};
use crate::{pool, text};

/// A generator ignores its seed if this many other seeds all give the same input.
const OTHER_SEEDS: u64 = 4;
/// How many tests a warning names.
const NAMED_TESTS: usize = 3;

/// One run of a generator that is repeated, to see whether the generator behaves well.
struct GeneratorRun<'a> {
    call: &'a GeneratorCall,
    arguments: &'a [String],
    made: &'a MadeTest,
    /// Whether another seed should give another input.
    takes_seed: bool,
}

impl Maker<'_> {
    /// `made` has the test of each of the `plans`.
    pub(super) fn doubts_of_generators(
        self,
        juries: &mut [Jury<'_>],
        plans: &[Plan<'_>],
        made: &[MadeTest],
    ) -> Result<Vec<String>> {
        let runs = self.largest_runs(plans, made);
        let found = pool::map(juries, &runs, |jury, run| self.doubt_of_generator(jury, run))?;
        let mut warnings: Vec<String> = found.into_iter().flatten().collect();

        for run in &runs {
            if run.takes_seed && run.call.seeding == Seeding::Appended {
                warnings.push(format!(
                    "{} does not use testlib, so the seed is one more argument: \
                     see with `verify --seed` that it is read as nothing else",
                    run.call.generator
                ));
            }
        }
        Ok(warnings)
    }

    /// For each generator, with and without a seed, the run that made the largest input. Two runs
    /// are least likely to give that one by chance.
    fn largest_runs<'r>(self, plans: &[Plan<'r>], made: &'r [MadeTest]) -> Vec<GeneratorRun<'r>> {
        let mut largest: BTreeMap<(&str, bool), GeneratorRun<'r>> = BTreeMap::new();
        for (plan, made) in plans.iter().zip(made) {
            let Some(run) = self.repeatable_run(plan, made) else { continue };
            let key = (run.call.generator.as_str(), run.takes_seed);
            let size = made.test.input.len();
            if largest.get(&key).is_none_or(|known| size > known.made.test.input.len()) {
                largest.insert(key, run);
            }
        }
        largest.into_values().collect()
    }

    /// None unless the test's input came from one of the author's generators.
    fn repeatable_run<'r>(self, plan: &Plan<'r>, made: &'r MadeTest) -> Option<GeneratorRun<'r>> {
        let generation = plan.generation?;
        let call = generation.call.as_ref()?;
        let arguments = made.history.arguments.as_deref()?;
        if generation.files.contains_key(INPUT) || call.seeding == Seeding::Direct {
            return None;
        }

        let was_seeded = self.seed.is_some() && !made.history.is_fixed;
        let takes_seed = was_seeded || matches!(call.seeding, Seeding::Hashed(_));
        Some(GeneratorRun { call, arguments, made, takes_seed })
    }

    /// [`repeat`], cached.
    fn doubt_of_generator(
        self,
        jury: &mut Jury<'_>,
        run: &GeneratorRun<'_>,
    ) -> Result<Option<String>> {
        let input = &run.made.history.new_files[INPUT];
        let tool = jury.fingerprint(jury.generator(run.call)?, Role::Generator)?;
        let key = Key::new("doubt", &(tool, run.call, run.arguments, input.digest()?));
        self.machine.cache.remember(&key, || repeat(jury, run, input))
    }

    pub(super) fn doubts_of_data(self, tests: &[MadeTest]) -> Vec<String> {
        let judged: Vec<&MadeTest> = tests.iter().filter(|made| made.is_judged()).collect();
        let mut warnings = Vec::new();

        let converted: usize = judged.iter().map(|made| made.history.converted_files).sum();
        if converted > 0 {
            warnings.push(format!(
                "converted {} with Windows line ends or a byte-order mark to clean text; \
                 --exact-data turns that off",
                text::count(converted, "test file")
            ));
        }

        let unanswered = names_where(&judged, |made| made.test.lacks_answer);
        if !unanswered.is_empty() {
            let files: Vec<String> = unanswered.iter().map(|name| format!("{name}.ans")).collect();
            warnings.push(format!(
                "answers are missing, with no reference to make them, \
                 so the checker gets empty files: {}",
                text::some_of(&files, NAMED_TESTS)
            ));
        }

        let edited = names_where(&judged, |made| made.history.is_input_edited);
        if !edited.is_empty() && self.mode != Mode::Generate {
            warnings.push(format!(
                "inputs were edited after `verdikt gen`, so the reference answers them afresh: {}",
                text::some_of(&edited, NAMED_TESTS)
            ));
        }

        let disagreeing = names_where(&judged, |made| made.history.reference_disagrees);
        if !disagreeing.is_empty() {
            warnings.push(format!(
                "the reference disagrees with answers that verdikt did not write: {}",
                text::some_of(&disagreeing, NAMED_TESTS)
            ));
        }

        // A checker or an interactor may need no answer. If all are empty, that is on purpose.
        let empty =
            names_where(&judged, |made| made.test.answer.is_empty() && !made.test.lacks_answer);
        let compares_tokens =
            self.problem.checker.tools().is_empty() && self.problem.interactor.is_none();
        if compares_tokens && !empty.is_empty() && empty.len() < judged.len() {
            warnings.push(format!(
                "some answers are empty files, so any output is wrong: {}",
                text::some_of(&empty, NAMED_TESTS)
            ));
        }

        let with_settings = names_where(&judged, |MadeTest { history, .. }| {
            history.arguments.is_some() && history.new_files.contains_key("yaml")
        });
        if !with_settings.is_empty() && self.mode != Mode::Generate {
            warnings.push(format!(
                "settings that a generator writes count only after `verdikt gen`: {}",
                text::some_of(&with_settings, NAMED_TESTS)
            ));
        }

        let is_any_generated = judged.iter().any(|made| made.history.arguments.is_some());
        if is_any_generated {
            self.warn_of_skipped_validators(&mut warnings);
        }
        warnings
    }

    fn warn_of_skipped_validators(self, warnings: &mut Vec<String>) {
        for validator in &self.problem.input_validators {
            if !validator.is_only_for_verify
                && let Err(error) = validator.tool.check_runnable()
            {
                let name = validator.tool.name();
                warnings.push(format!("the input validator {name} is skipped: {error:#}"));
            }
        }
    }
}

/// A warning if the generator does not make `input` again, or makes it from every seed.
fn repeat(jury: &mut Jury<'_>, run: &GeneratorRun<'_>, input: &Blob) -> Result<Option<String>> {
    let name = &run.call.generator;
    let command = run.call.command(run.arguments);

    if !makes_input(jury, run.call, run.arguments, input)? {
        return Ok(Some(format!(
            "the generator {name} is not repeatable: `{command}` gave two different inputs"
        )));
    }

    if !run.takes_seed {
        return Ok(None);
    }
    for attempt in 0..OTHER_SEEDS {
        let arguments = run.call.arguments_for(Some(u64::MAX), attempt);
        if !makes_input(jury, run.call, &arguments, input)? {
            return Ok(None);
        }
    }
    Ok(Some(format!(
        "the generator {name} ignores its seed: `{command}` gave the same input with four others"
    )))
}

fn makes_input(
    jury: &mut Jury<'_>,
    call: &GeneratorCall,
    arguments: &[String],
    input: &Blob,
) -> Result<bool> {
    match jury.generate(call, arguments)? {
        Generated::Files(files) => Ok(files[INPUT].digest()? == input.digest()?),
        Generated::Failed(_) => Ok(false),
    }
}

fn names_where<'a>(tests: &[&'a MadeTest], condition: fn(&MadeTest) -> bool) -> Vec<&'a str> {
    tests.iter().filter(|made| condition(made)).map(|made| made.test.info.name.as_str()).collect()
}
