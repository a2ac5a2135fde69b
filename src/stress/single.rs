//! The search on one program, for `stress` and `grade --shrink`.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::findings::Witness;
use super::minimise::{Minimiser, OutOfTime};
use super::search::{Coverage, Search};
use super::supply::{Material, Origin};
use super::trial::{Source, Target};
use crate::blame::Blame;
use crate::blob::Blob;
use crate::cache::Key;
use crate::judge::{Entry, Task};
use crate::jury::{Jury, Role};
use crate::problem::Test;
use crate::program::{Machine, Program};
use crate::progress::Progress;
use crate::puzzles::Budget;
use crate::report::{Shrunk, Submission, Verdict};
use crate::{interrupt, text};

pub const SHRINKING: Duration = Duration::from_secs(30);
const SHRINKING_BUILT_IN: Duration = Duration::from_secs(6);
/// The program's time limit on an input that is made from the tests.
const QUICK_LIMIT: Duration = Duration::from_secs(1);

pub struct Finding {
    pub input: Blob,
    pub shrunk: Shrunk,
    /// What an unchecked input has, and no test has.
    pub what_is_new: Vec<String>,
    /// The rules of the draft that it breaks. If there are any, the program may well be right.
    pub breaks: Vec<String>,
    /// It is one of the largest inputs, and `what_is_new` describes it.
    pub is_too_slow: bool,
}

pub struct Stress<'a> {
    task: &'a Task,
    search: Search<'a>,
}

/// How long to look.
#[derive(Clone, Copy)]
pub struct Effort {
    pub searching: Option<Duration>,
    pub most_inputs: usize,
    /// Shrinking gets what the search leaves, and at least this.
    pub shrinking: Duration,
}

impl<'a> Stress<'a> {
    pub fn new(
        machine: &'a Machine,
        task: &'a Task,
        program: Arc<Program>,
        material: &'a Material,
        progress: &'a dyn Progress,
    ) -> Result<Self> {
        let targets = vec![Target { program, weight: 1, quick_limit: QUICK_LIMIT }];
        let search = Search::new(machine, &task.problem, &task.tests, targets, material, progress)?;
        Ok(Self { task, search })
    }

    pub fn coverage(&self) -> &Coverage {
        &self.search.coverage
    }

    /// Tries `start`, then the tests, then new inputs. After Ctrl-C, this is the best so far.
    pub fn search(&mut self, start: Option<Blob>, effort: Effort) -> Result<Option<Finding>> {
        let end = Instant::now() + effort.searching.unwrap_or_default();
        self.search.progress.start("Searching", "inputs", 0);
        let searched = self.try_inputs(start, effort);

        let Some(witness) = self.best() else {
            if searched.is_err() && !interrupt::requested() {
                searched?;
            }
            return self.check_something_was_tried().map(|()| None);
        };
        self.finding(witness, end.max(Instant::now() + effort.shrinking)).map(Some)
    }

    fn try_inputs(&mut self, start: Option<Blob>, effort: Effort) -> Result<()> {
        let begun = Instant::now();
        if let Some(input) = start {
            let source = Source::Input(self.search.supply.info.clone(), input);
            self.search.try_given(vec![source], None)?;
            if let Some((_, cause)) = &self.search.coverage.unusable {
                return Err(Blame::User.error(format!("--start cannot be used: {cause}")));
            }
        } else {
            let mut tests = self.task.tests.clone();
            tests.sort_by_key(|test| test.input.len());
            let share = if self.search.supply.is_dry() { 1 } else { 2 };
            let deadline = effort.searching.map(|time| begun + time / share);
            self.search.try_given(tests.into_iter().map(Source::Test).collect(), deadline)?;
        }
        self.search.run(effort.searching.map(|time| begun + time), effort.most_inputs)
    }

    fn best(&self) -> Option<Witness> {
        self.search.findings.best(0).or(self.search.unsteady.as_ref()).cloned()
    }

    /// A search that tried nothing must not say that all is well.
    fn check_something_was_tried(&self) -> Result<()> {
        let coverage = &self.search.coverage;
        if coverage.inputs() > 0 {
            return Ok(());
        }
        interrupt::check()?;
        let cause = if coverage.too_large > 0 {
            format!(
                "{} exceeded the time or memory limit; try smaller inputs, or a higher \
                 --time-limit",
                coverage.slow.name()
            )
        } else if let Some((_, cause)) = &coverage.unusable {
            cause.clone()
        } else {
            "the budget was gone before the first".to_owned()
        };
        Err(Blame::Judge.error(format!("no input could be tried: {cause}")))
    }

    fn finding(&mut self, witness: Witness, deadline: Instant) -> Result<Finding> {
        self.search.progress.start("Shrinking", "inputs", 0);
        let is_too_slow =
            matches!(witness.origin, Origin::Largest { .. }) && witness.is_too_slow(0);
        let mut minimiser = Minimiser::new(&mut self.search, witness, &BTreeSet::from([0]));
        minimiser.deadline = Some(deadline);
        if !is_too_slow
            && let Err(error) = minimiser.shrink_thoroughly()
            && !error.is::<OutOfTime>()
            && !interrupt::requested()
        {
            return Err(error);
        }
        let threshold = if interrupt::requested() { None } else { minimiser.threshold()? };
        let Minimiser { best, is_smallest, is_finished, .. } = minimiser;

        let problem = &self.task.problem;
        let input = best.judged.test.input.clone();
        let mut failure = best.judged.failures[0].detail.clone();
        if !interrupt::requested() && !is_too_slow {
            match self.search.repeat(&best)?.judged.failures.pop() {
                Some(again) => failure = again.detail,
                None => {
                    failure.message +=
                        " (but not on a second run: the program does not always do the same)";
                }
            }
            if let Some(extras) = problem.extras() {
                failure
                    .explanation
                    .extend(extras.explain(&input.read_text()?, &Budget::default())?);
            }
        }

        let mut size =
            text::count(best.judged.size, problem.extras().map_or("token", |own| own.unit()));
        // Tokens say little of an input that is mostly long strings.
        if !problem.is_built_in() && input.len() > 12 * best.judged.size as u64 {
            size += &format!(", {} bytes", input.len());
        }
        let is_unvalidated = !self.search.has_validator;
        let mut what_is_new = Vec::new();
        if is_too_slow || self.search.is_unchecked(best.origin) {
            what_is_new = super::what_is_new(&self.search, &best)?;
        }
        what_is_new.extend(threshold);
        let is_unfinished = !is_smallest && !is_finished;
        let shrunk = Shrunk { size, is_smallest, is_unfinished, is_unvalidated, failure };
        Ok(Finding { input, shrunk, what_is_new, breaks: best.doubt.breaks, is_too_slow })
    }
}

/// `material` is made when it is first needed, and serves all submissions of the task.
///
/// For a contestant's feedback: from the smallest test with a wrong answer, or else with a crash.
pub fn shrink_failure(
    machine: &Machine,
    entry: &Entry<'_>,
    submission: &Submission,
    material: &mut Option<Material>,
) -> Result<Option<Shrunk>> {
    let task = entry.task;
    let smallest = |verdict: Verdict| {
        let results = submission.tests.iter().zip(&task.tests);
        let failed = results.filter(|(result, _)| result.verdict == verdict);
        failed.map(|(_, test)| test).min_by_key(|test| test.input.len())
    };
    let Some(test) = smallest(Verdict::Wa).or_else(|| smallest(Verdict::Rte)) else {
        return Ok(None);
    };

    let source = entry.build_input()?;
    let limits = task.problem.compile_limits();
    let key =
        Key::new("shrunk", &(machine.fingerprint(&source, limits)?, key_of(machine, task, test)?));
    machine.cache.remember(&key, || {
        let program =
            machine.build(&source, limits)?.into_program(entry.source, Blame::Contestant)?;
        let time = if task.problem.is_built_in() { SHRINKING_BUILT_IN } else { SHRINKING };
        let material = match material {
            Some(material) => material,
            None => material.insert(super::prepare(machine, task, &[], None, Some(time))?),
        };
        let mut stress = Stress::new(machine, task, program, material, &())?;
        stress.search.try_given(vec![Source::Test(test.clone())], None)?;
        let Some(witness) = stress.best() else { return Ok(None) };
        let finding = stress.finding(witness, Instant::now() + time)?;
        interrupt::check()?;
        Ok(Some(finding.shrunk))
    })
}

/// All of the problem that decides what the failure on `test` is shrunk to.
fn key_of(machine: &Machine, task: &Task, test: &Test) -> Result<Vec<String>> {
    let jury = Jury::new(machine, &task.problem);
    let mut parts = vec![
        test.cache_key(),
        crate::fingerprint::of_value(&test.info.validator_arguments),
        jury.verdict_fingerprint()?,
        jury.fingerprint(jury.reference()?, Role::Reference)?,
        task.problem.generation_fingerprint(),
    ];
    for validator in jury.validators() {
        parts.push(jury.fingerprint(&validator.tool, Role::InputValidator)?);
    }
    parts.extend(task.tests.iter().map(Test::cache_key));
    Ok(parts)
}
