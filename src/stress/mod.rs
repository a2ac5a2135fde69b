//! Searches for an input on which a program fails, and makes it as small as it can be.
//!
//! A built-in problem lists its small inputs in order of size, so a failure among them is the
//! smallest there is. For other problems the tests come first, smallest first. Then come random
//! inputs, small ones first, and whatever has failed is shrunk.

mod commands;
mod search;
mod shape;
mod shrink;
mod trial;

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;

pub use commands::Command;
pub use search::Coverage;

use self::search::{Ending, Search};
use self::trial::{Candidate, Found, Trials};
use crate::blame::Blame;
use crate::blob::Blob;
use crate::cache::Key;
use crate::judge::Entry;
use crate::jury::{Jury, Role};
use crate::problem::{Problem, Test};
use crate::program::{Machine, Program};
use crate::progress::Progress;
use crate::puzzles::{Budget, Extras};
use crate::report::{Shrunk, Submission, Verdict};
use crate::{interrupt, text};

/// In bytes. A larger input is not taken apart.
const MAX_SHRUNK: u64 = 32 << 20;
/// In bytes. For a larger failure, a smaller one from the generators is worth a search.
const QUICK_TO_SHRINK: u64 = 4 << 10;

pub const SHRINKING: Duration = Duration::from_secs(30);
const SHRINKING_BUILT_IN: Duration = Duration::from_secs(6);

pub struct Finding {
    pub input: Blob,
    pub shrunk: Shrunk,
}

pub struct Stress<'a> {
    problem: &'a Problem,
    has_validator: bool,
    search: Search<'a>,
    progress: &'a dyn Progress,
    is_finished: bool,
}

#[derive(Debug, thiserror::Error)]
#[error("out of time")]
struct OutOfTime;

/// Why no input but the problem's tests can be tried.
pub fn obstacle(problem: &Problem) -> Option<String> {
    if problem.interactor.is_some() {
        return Some(
            "it is interactive, so a changed input has no answer to compare with".to_owned(),
        );
    }
    let has_reference = problem.references.iter().any(|tool| tool.check_runnable().is_ok());
    (!has_reference)
        .then(|| "it has no reference solution that runs here; --reference gives one".to_owned())
}

/// Why no smaller input than a failing test can be found.
pub fn obstacle_to_shrinking(machine: &Machine, problem: &Problem) -> Option<String> {
    let has_means = !Jury::new(machine, problem).validators().is_empty()
        || !Command::of_problem(problem).is_empty();
    (!has_means).then(|| "it has no input validator to tell a smaller input from an invalid one, and no generator".to_owned())
}

/// For a contestant's feedback: from the smallest test with a wrong answer, or else with a crash.
pub fn shrink_failure(
    machine: &Machine,
    entry: &Entry<'_>,
    submission: &Submission,
) -> Result<Option<Shrunk>> {
    let (problem, jury) = (&entry.task.problem, Jury::new(machine, &entry.task.problem));
    let smallest = |verdict: Verdict| {
        let failed = submission
            .tests
            .iter()
            .zip(&entry.task.tests)
            .filter(|(result, _)| result.verdict == verdict);
        failed.map(|(_, test)| test).min_by_key(|test| test.input.len())
    };
    let Some(test) = smallest(Verdict::Wa).or_else(|| smallest(Verdict::Rte)) else {
        return Ok(None);
    };
    let input = entry.build_input()?;
    let validators = jury
        .validators()
        .into_iter()
        .map(|it| jury.fingerprint(&it.tool, Role::InputValidator))
        .collect::<Result<Vec<_>>>()?;
    let tools = (
        validators,
        jury.verdict_fingerprint()?,
        jury.fingerprint(jury.reference()?, Role::Reference)?,
        problem.generation_fingerprint(),
    );
    let key = Key::new(
        "shrunk",
        &(
            machine.fingerprint(&input, problem.compile_limits())?,
            tools,
            test.cache_key(),
            &test.info.validator_arguments,
        ),
    );
    machine.cache.remember(&key, || {
        let program = machine
            .build(&input, problem.compile_limits())?
            .into_program(entry.source, Blame::Contestant)?;
        let (commands, time) = (
            Command::of_problem(problem),
            if problem.is_built_in() { SHRINKING_BUILT_IN } else { SHRINKING },
        );
        let mut stress = Stress::new(machine, problem, &program, &commands, 1, &())?;
        let outcome = stress
            .search
            .try_tests(&[Candidate::Test(test)], Instant::now() + time)
            .and_then(|()| stress.minimise(Instant::now() + time));
        interrupt::check()?;
        Ok(stress.finding(outcome)?.map(|finding| finding.shrunk))
    })
}

impl<'a> Stress<'a> {
    pub fn new(
        machine: &'a Machine,
        problem: &'a Problem,
        program: &Arc<Program>,
        commands: &'a [Command],
        seed: u64,
        progress: &'a dyn Progress,
    ) -> Result<Self> {
        let jury = Jury::new(machine, problem);
        let generators = commands
            .iter()
            .filter_map(|it| jury.generator(&it.call).ok())
            .map(|it| (it.clone(), Role::Generator));
        let validators =
            jury.validators().into_iter().map(|it| (it.tool.clone(), Role::InputValidator));
        let checkers = problem.checker.tools().iter().map(|it| (it.clone(), Role::Checker));
        jury.build_all(
            &generators
                .chain(validators)
                .chain(checkers)
                .chain([(jury.reference()?.clone(), Role::Reference)])
                .collect::<Vec<_>>(),
        );
        let patience = (problem.limits().cpu * 2).max(Duration::from_secs(5));
        let search = Search::new(
            problem,
            commands,
            Trials::new(machine, problem, program, patience, progress)?,
            seed,
        );
        Ok(Self {
            problem,
            search,
            progress,
            has_validator: !jury.validators().is_empty(),
            is_finished: false,
        })
    }

    pub fn coverage(&self) -> &Coverage {
        &self.search.coverage
    }

    /// `start` is tried before `tests`. Shrinking goes on to the end of `budget`, and for at least
    /// `shrinking`. After Ctrl-C, this is the best so far.
    pub fn search(
        &mut self,
        start: Option<Blob>,
        tests: &[Test],
        budget: Duration,
        shrinking: Duration,
    ) -> Result<Option<Finding>> {
        let (begun, usual) = (Instant::now(), self.search.usual_test());
        self.progress.start("Searching", "inputs", 0);
        let search = || {
            if let Some(input) = start {
                self.search
                    .try_tests(&[Candidate::Input(&usual, input)], begun + budget + shrinking)?;
                if let Some((_, cause)) = &self.search.coverage.unusable {
                    return Err(Blame::User.error(format!("--start cannot be used: {cause}")));
                }
            }
            let mut tests: Vec<&Test> =
                tests.iter().filter(|_| self.search.best.is_none()).collect();
            tests.sort_by_key(|test| test.input.len());
            let share = if self.search.commands.is_empty() { budget } else { budget / 2 };
            self.search.try_tests(
                &tests.into_iter().map(Candidate::Test).collect::<Vec<_>>(),
                begun + share,
            )?;
            if self.search.best.is_none() {
                self.search.try_small(begun + budget / 2)?;
            }
            if self.search.best.is_none() {
                self.search.try_random(begun + budget)?;
            }
            self.minimise((begun + budget).max(Instant::now() + shrinking))
        };
        let outcome = { search }();
        let Coverage { passed, unusable, too_slow, slow_one, .. } = &self.search.coverage;
        if self.search.best.is_none() && outcome.is_ok() && *passed == 0 {
            let slow = (*too_slow > 0).then(|| format!("{slow_one} exceeded the time or memory limit; try smaller inputs, or a higher --time-limit"));
            let cause = slow
                .or(unusable.clone().map(|(_, cause)| cause))
                .unwrap_or("the budget was gone before the first".to_owned());
            return Err(Blame::Judge.error(format!("no input could be tried: {cause}")));
        }
        self.finding(outcome)
    }

    fn minimise(&mut self, deadline: Instant) -> Result<()> {
        let Some(bytes) = self
            .search
            .best
            .as_ref()
            .map(|best| best.test.input.len())
            .filter(|_| !self.search.is_smallest)
        else {
            return Ok(());
        };
        self.progress.start("Shrinking", "inputs", 0);
        let quarter = || Instant::now() + deadline.saturating_duration_since(Instant::now()) / 4;
        if let Some(extras) = self.problem.extras() {
            self.search.try_small(quarter())?;
            return if self.search.is_smallest { Ok(()) } else { self.simplify(extras, deadline) };
        }
        if !self.has_validator || bytes > QUICK_TO_SHRINK {
            let pause = Duration::from_secs(if self.has_validator { 2 } else { 3 });
            let end = if self.has_validator { quarter() } else { deadline };
            while self.search.try_random(end.min(Instant::now() + pause))? == Ending::Found {}
        }
        let input = self
            .search
            .best
            .as_ref()
            .map(|best| best.test.input.clone())
            .filter(|it| self.has_validator && it.len() <= MAX_SHRUNK);
        let Some(Ok(text)) = input.map(|input| input.read()).transpose()?.map(String::from_utf8)
        else {
            return Ok(());
        };
        let seed = self.search.seed;
        shrink::shrink(&text, seed, &mut |inputs| match self.search.try_texts(
            inputs.into_iter(),
            deadline,
            false,
        )? {
            (Ending::OutOfTime, _) => Err(OutOfTime.into()),
            (_, outcomes) => Ok(outcomes),
        })?;
        self.is_finished = true;
        Ok(())
    }

    /// By a built-in problem's own steps. The time left closes the gap to the sizes tried in full.
    fn simplify(&mut self, extras: &dyn Extras, deadline: Instant) -> Result<()> {
        while let Some(best) = &self.search.best {
            match self
                .search
                .try_texts(extras.simpler(&best.test.input.read_text()?), deadline, false)?
                .0
            {
                Ending::Found => {}
                Ending::Exhausted => break,
                Ending::OutOfTime => return Ok(()),
            }
        }
        self.is_finished = true;
        self.search.try_small(deadline)?;
        // It may fail only as it is written, in which case the inputs in order prove nothing.
        let size = self.search.best.as_ref().map_or(0, |best| best.size);
        self.search.is_smallest |= (0..size).all(|size| extras.all_of_size(size).next().is_none());
        Ok(())
    }

    /// `outcome` is how the search ended.
    fn finding(&mut self, outcome: Result<()>) -> Result<Option<Finding>> {
        let is_cut_short = |error: &anyhow::Error| {
            self.search.best.is_some() && (error.is::<OutOfTime>() || interrupt::requested())
        };
        outcome.or_else(|error| if is_cut_short(&error) { Ok(()) } else { Err(error) })?;
        let Some(found) = self.search.best.take() else { return Ok(None) };
        let is_steady = interrupt::requested() || self.search.trials.fails_again(&found)?;
        let Found { test: Test { input, .. }, size, mut failure } = found;
        if !is_steady {
            failure.message +=
                " (but not on a second run: the program does not always do the same)";
        }
        if let Some(extras) = self.problem.extras().filter(|_| !interrupt::requested()) {
            failure.explanation.extend(extras.explain(&input.read_text()?, &Budget::default())?);
        }
        // Tokens say little of an input that is mostly long strings.
        let is_wordy = !self.problem.is_built_in() && input.len() > 12 * size as u64;
        let bytes = if is_wordy { format!(", {} bytes", input.len()) } else { String::new() };
        let shrunk = Shrunk {
            size: text::count(size, self.problem.extras().map_or("token", |extras| extras.unit()))
                + &bytes,
            is_smallest: self.search.is_smallest,
            is_unfinished: !self.search.is_smallest && !self.is_finished,
            is_unvalidated: !self.has_validator,
            failure,
        };
        Ok(Some(Finding { input, shrunk }))
    }
}
