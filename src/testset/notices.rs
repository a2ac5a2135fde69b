//! Notices about a test set that could be made, but may not be what its author wants.

use std::collections::BTreeMap;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::plan::Plan;
use super::{MadeTest, Maker, Mode};
use crate::blob::Blob;
use crate::cache::Key;
use crate::jury::{Generated, Jury, Role};
use crate::notice::{Notice, TestData};
use crate::pool;
use crate::problem::{GeneratorCall, INPUT, Seeding};

/// A generator ignores its seed if this many other seeds all give the same input.
const OTHER_SEEDS: u64 = 4;

/// One run of a generator that is repeated, to see whether the generator behaves well.
struct GeneratorRun<'a> {
    call: &'a GeneratorCall,
    arguments: &'a [String],
    made: &'a MadeTest,
    /// Whether another seed should give another input.
    takes_seed: bool,
}

#[derive(Serialize, Deserialize)]
enum GeneratorFault {
    NotRepeatable,
    IgnoresSeed,
}

impl Maker<'_> {
    /// `made` has the test of each of the `plans`.
    pub(super) fn check_generators(
        self,
        juries: &mut [Jury<'_>],
        plans: &[Plan<'_>],
        made: &[MadeTest],
    ) -> Result<Vec<Notice>> {
        let runs = self.largest_runs(plans, made);
        let found = pool::map(juries, &runs, |jury, run| self.check_generator(jury, run))?;

        let mut notices = Vec::new();
        for (run, fault) in runs.iter().zip(found) {
            let generator = run.call.generator.clone();
            if run.takes_seed && run.call.seeding == Seeding::Appended {
                notices.push(TestData::SeedIsAnArgument { generator: generator.clone() }.into());
            }
            let command = run.call.command(run.arguments);
            let kind = match fault {
                Some(GeneratorFault::NotRepeatable) => {
                    TestData::NotRepeatable { generator, command: command.into() }
                }
                Some(GeneratorFault::IgnoresSeed) => {
                    TestData::IgnoresSeed { generator, command: command.into() }
                }
                None => continue,
            };
            notices.push(kind.into());
        }
        Ok(notices)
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
    fn check_generator(
        self,
        jury: &mut Jury<'_>,
        run: &GeneratorRun<'_>,
    ) -> Result<Option<GeneratorFault>> {
        let input = &run.made.history.new_files[INPUT];
        let tool = jury.fingerprint(jury.generator(run.call)?, Role::Generator)?;
        let key = Key::new("generator", &(tool, run.call, run.arguments, input.digest()?));
        self.machine.cache.remember(&key, || repeat(jury, run, input))
    }

    pub(super) fn check_data(self, tests: &[MadeTest]) -> Vec<Notice> {
        let judged: Vec<&MadeTest> = tests.iter().filter(|made| made.is_judged()).collect();
        let mut notices = Vec::new();

        let converted: usize = judged.iter().map(|made| made.history.converted_files).sum();
        if converted > 0 {
            notices.push(TestData::ConvertedFromWindows { files: converted }.into());
        }

        let unanswered = names_where(&judged, |made| made.test.lacks_answer);
        if !unanswered.is_empty() {
            let files: Vec<String> = unanswered.iter().map(|name| format!("{name}.ans")).collect();
            notices.push(TestData::MissingAnswers { files }.into());
        }

        let edited = names_where(&judged, |made| made.history.is_input_edited);
        if !edited.is_empty() && self.mode != Mode::Generate {
            notices.push(TestData::EditedInputs { tests: edited }.into());
        }

        let disagreeing = names_where(&judged, |made| made.history.reference_disagrees);
        if !disagreeing.is_empty() {
            notices.push(TestData::ReferenceDisagrees { tests: disagreeing }.into());
        }

        // A checker or an interactor may need no answer. If all are empty, that is on purpose.
        let empty =
            names_where(&judged, |made| made.test.answer.is_empty() && !made.test.lacks_answer);
        let compares_tokens =
            self.problem.checker.tools().is_empty() && self.problem.interactor.is_none();
        if compares_tokens && !empty.is_empty() && empty.len() < judged.len() {
            notices.push(TestData::EmptyAnswers { tests: empty }.into());
        }

        let with_settings = names_where(&judged, |MadeTest { history, .. }| {
            history.arguments.is_some() && history.new_files.contains_key("yaml")
        });
        if !with_settings.is_empty() && self.mode != Mode::Generate {
            notices.push(TestData::SettingsNeedGen { tests: with_settings }.into());
        }

        let is_any_generated = judged.iter().any(|made| made.history.arguments.is_some());
        if is_any_generated {
            self.warn_of_skipped_validators(&mut notices);
        }
        notices
    }

    fn warn_of_skipped_validators(self, notices: &mut Vec<Notice>) {
        for validator in &self.problem.input_validators {
            if !validator.is_only_for_verify
                && let Err(error) = validator.tool.check_runnable()
            {
                let validator = validator.tool.name().to_owned();
                let error = format!("{error:#}");
                notices.push(TestData::ValidatorSkipped { validator, error }.into());
            }
        }
    }
}

/// Runs the generator again, with the same seed and with others.
fn repeat(
    jury: &mut Jury<'_>,
    run: &GeneratorRun<'_>,
    input: &Blob,
) -> Result<Option<GeneratorFault>> {
    if !makes_input(jury, run.call, run.arguments, input)? {
        return Ok(Some(GeneratorFault::NotRepeatable));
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
    Ok(Some(GeneratorFault::IgnoresSeed))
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

fn names_where(tests: &[&MadeTest], condition: fn(&MadeTest) -> bool) -> Vec<String> {
    tests.iter().filter(|made| condition(made)).map(|made| made.test.info.name.clone()).collect()
}
