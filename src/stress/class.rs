//! The search on many programs that the tests accept, for `grade --stress`.

use std::collections::{BTreeMap, BTreeSet};
use std::time::{Duration, Instant};

use anyhow::Result;

use super::fairness::Authority;
use super::findings::{self, Witness};
use super::minimise::{Minimiser, OutOfTime};
use super::search::{Search, is_slow};
use super::supply::Material;
use super::trial::Target;
use super::{Obstacle, what_is_new};
use crate::blame::Blame;
use crate::judge::{Entry, Task};
use crate::program::{BuildInput, Machine, add_constants};
use crate::progress::Progress;
use crate::report::{self, Counterexample, Dispute, Submission};
use crate::settings::StressLimits;
use crate::{interrupt, pool};

/// Of the time. The rest is for shrinking.
const SEARCH_SHARE: f64 = 0.9;
/// Shrinking may go on for so long after the time is up.
const OVERTIME: Duration = Duration::from_secs(3);
/// For each input that is reported, so many smaller ones are tried.
const SHRINKING_INPUTS: usize = 300;
/// On a quick trial a program gets this time, and so many times that of its slowest test.
const QUICK_TIME: Duration = Duration::from_millis(200);
const QUICK_FACTOR: f64 = 3.0;
/// The constants of so many submissions are used, after those of the reference.
const SOURCES_READ: usize = 8;
/// So many bytes of an input tell whether it is text.
const STUDIED_START: u64 = 4 << 10;

/// A submission that the tests accept.
pub struct Accepted<'a> {
    pub entry: &'a Entry<'a>,
    pub submission: &'a Submission,
}

/// Whose programs are searched.
#[derive(Clone, Copy, PartialEq)]
pub enum Group {
    Class,
    /// They must all agree, so any difference from the reference is reported.
    Jury,
}

pub struct ClassFindings {
    pub search: report::Search,
    /// For each of the accepted submissions.
    pub counterexamples: Vec<Option<Counterexample>>,
    /// A valid input that the reference or the checker fails on, and how.
    pub unanswered: Option<(String, String)>,
    pub material: Material,
}

/// After Ctrl-C, this is what had been found by then. An [`Obstacle`] is an error.
pub fn search_class(
    machine: &Machine,
    task: &Task,
    accepted: &[Accepted<'_>],
    group: Group,
    limits: StressLimits,
    progress: &dyn Progress,
) -> Result<ClassFindings> {
    let problem = &task.problem;
    if let Some(obstacle) = Obstacle::to_class(problem, accepted.len()) {
        return Err(obstacle.into());
    }
    interrupt::check()?;
    progress.start(&format!("Preparing {}", problem.name), "programs", accepted.len());
    let (targets, target_of) = build_targets(machine, task, accepted, progress)?;
    let begun = Instant::now();
    let mut material = super::prepare(machine, task, &[], problem.settings.seed, limits.time)?;
    if !problem.is_built_in() && material.model.is_none() && material.commands.is_empty() {
        return Err(Obstacle::NoTextInput.into());
    }
    // A report holds its inputs as text, so a generator's binary input would be damaged.
    for test in &task.tests {
        let start = test.input.head(STUDIED_START)?;
        if str::from_utf8(&start).is_err_and(|error| error.error_len().is_some())
            && !material.commands.is_empty()
        {
            return Err(Obstacle::BinaryInput.into());
        }
    }
    for one in accepted.iter().take(SOURCES_READ) {
        add_constants(&mut material.constants, &one.entry.build_input()?);
    }

    let mut search = Search::new(machine, problem, &task.tests, targets, &material, progress)?;
    if group == Group::Jury && search.authority == Authority::Reference {
        search.authority = Authority::Certain;
    }

    progress.start(&format!("Searching {}", problem.name), "inputs", limits.inputs.unwrap_or(0));
    // Compiling the jury's programs may have taken most of the time.
    let begun = limits
        .time
        .map_or(begun, |time| begun.max(Instant::now().checked_sub(time / 2).unwrap_or(begun)));
    let deadline = limits.time.map(|time| begun + time.mul_f64(SEARCH_SHARE));
    unless_interrupted(search.run(deadline, limits.inputs.unwrap_or(usize::MAX)))?;
    if let Some((_, cause)) = &search.coverage.unusable
        && search.coverage.inputs() == 0
        && group == Group::Class
    {
        return Err(Blame::Judge.error(format!("no input could be tried: {cause}")));
    }

    let summary = summary(&search, accepted.len())?;
    progress.start(&format!("Shrinking {}", problem.name), "inputs", 0);
    let shown = shrink_all(&mut search, limits.time.map(|time| begun + time + OVERTIME))?;

    let mut by_target = BTreeMap::new();
    for (witness, targets) in shown {
        let mut new = what_is_new(&search, &witness)?;
        if !interrupt::requested() {
            new.extend(Minimiser::new(&mut search, witness.clone(), &targets).threshold()?);
        }
        let test = &witness.judged.test;
        let shared = Counterexample {
            input: super::text_of(&test.input)?.into(),
            expected: super::text_of(&test.answer)?.into(),
            validated: search.has_validator,
            breaks: witness.doubt.breaks.clone(),
            what_is_new: new,
            ..Counterexample::default()
        };
        for failure in witness.judged.failures.iter().filter(|own| targets.contains(&own.target)) {
            let found = Counterexample {
                got: super::text_of(&failure.output)?,
                verdict: failure.detail.verdict,
                failure: failure.detail.clone(),
                ..shared.clone()
            };
            by_target.insert(failure.target, found);
        }
    }
    let counterexamples = target_of.iter().map(|own| by_target.get(own).cloned()).collect();
    let mut unanswered = None;
    if let Some((input, cause)) = &search.unanswered {
        unanswered = Some((super::text_of(input)?, cause.clone()));
    }
    drop(search);
    let search = report::Search { interrupted: interrupt::requested(), ..summary };
    Ok(ClassFindings { search, counterexamples, unanswered, material })
}

fn unless_interrupted(result: Result<()>) -> Result<()> {
    if interrupt::requested() { Ok(()) } else { result }
}

/// Identical builds become one target. Also returns the target of each submission.
fn build_targets(
    machine: &Machine,
    task: &Task,
    accepted: &[Accepted<'_>],
    progress: &dyn Progress,
) -> Result<(Vec<Target>, Vec<usize>)> {
    let limits = task.problem.compile_limits();
    let mut by_fingerprint = BTreeMap::new();
    let mut distinct: Vec<&Accepted<'_>> = Vec::new();
    let mut target_of = Vec::new();
    for one in accepted {
        let fingerprint = BuildInput::fingerprint(&one.entry.build_input()?)?;
        let target = *by_fingerprint.entry(fingerprint).or_insert(distinct.len());
        if target == distinct.len() {
            distinct.push(one);
        }
        target_of.push(target);
    }

    let mut targets = pool::map(&mut vec![(); machine.jobs], &distinct, |(), one| {
        let build = machine.build(&one.entry.build_input()?, limits)?;
        let slowest_ms = one.submission.tests.iter().map(|test| test.cpu_ms).fold(0.0, f64::max);
        progress.advance(1);
        Ok(Target {
            program: build.into_program(one.entry.source, Blame::Judge)?,
            weight: 0,
            quick_limit: QUICK_TIME + Duration::from_secs_f64(QUICK_FACTOR * slowest_ms / 1e3),
        })
    })?;
    for target in &target_of {
        targets[*target].weight += 1;
    }
    Ok((targets, target_of))
}

/// The fewest inputs that catch everybody, each made smaller.
fn shrink_all(
    search: &mut Search<'_>,
    deadline: Option<Instant>,
) -> Result<Vec<(Witness, BTreeSet<usize>)>> {
    let mut witnesses = Vec::new();
    for (witness, targets) in findings::cover(search.findings.witnesses.clone()) {
        let shrunk = shrink(search, &witness, &targets, deadline);
        match shrunk {
            Ok(Some(shrunk)) => witnesses.push(shrunk),
            Err(error) if !interrupt::requested() => return Err(error),
            _ => witnesses.push(witness),
        }
    }
    Ok(findings::cover(witnesses))
}

/// None if there is no smaller input on which all the targets fail twice.
fn shrink(
    search: &mut Search<'_>,
    witness: &Witness,
    targets: &BTreeSet<usize>,
    deadline: Option<Instant>,
) -> Result<Option<Witness>> {
    // Each try would cost a time limit, and such an input is tiny already.
    let mut own =
        witness.judged.failures.iter().filter(|failure| targets.contains(&failure.target));
    if own.any(|failure| is_slow(failure.detail.verdict)) {
        return Ok(None);
    }

    let mut minimiser = Minimiser::new(search, witness.clone(), targets);
    minimiser.deadline = deadline;
    minimiser.inputs_left = SHRINKING_INPUTS;
    if let Err(error) = minimiser.shrink()
        && !error.is::<OutOfTime>()
    {
        return Err(error);
    }

    let best = minimiser.best;
    let repeated = search.repeat(&best)?;
    let catches_all = targets.iter().all(|target| repeated.catches(*target));
    Ok(catches_all.then_some(repeated))
}

fn summary(search: &Search<'_>, programs: usize) -> Result<report::Search> {
    let mut disputes = Vec::new();
    for witness in &search.disputes {
        let judged = &witness.judged;
        let Some((rival, agreeing)) = search.bench.rival(judged) else { continue };
        let failing = judged.failures.iter().map(|failure| failure.target);
        disputes.push(Dispute {
            input: super::text_of(&judged.test.input)?,
            expected: super::text_of(&judged.test.answer)?,
            got: super::text_of(&rival.output)?,
            agreeing,
            asked: search.bench.weight(failing.chain(judged.passed.iter().copied())),
            what_is_new: what_is_new(search, witness)?,
        });
    }

    Ok(report::Search {
        problem: search.bench.problem.name.clone(),
        seed: search.seed,
        programs,
        inputs: search.coverage.inputs(),
        unusable: search.wasted(),
        runs: search.bench.runs(),
        by_majority: search.authority == Authority::Majority,
        validated: search.has_validator,
        disputes,
        is_exhausted: search.supply.is_dry()
            || (0..search.bench.targets.len()).all(|target| search.findings.is_caught(target)),
        skipped_validators: super::skipped_validators(search.bench.problem),
        ..report::Search::default()
    })
}
