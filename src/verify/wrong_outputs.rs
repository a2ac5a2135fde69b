//! Gives the checker outputs that must be wrong, and right ones with other white space.

use anyhow::{Result, ensure};

use super::damage::{self, Original};
use super::finding::Finding;
use super::subject::Subject;
use crate::blob::Blob;
use crate::jury::Jury;
use crate::notice::{Damage, DamagedFile, JuryFlaw, Notice, Skipped};
use crate::problem::{Award, Problem, Test};
use crate::{interrupt, pool, text};

/// Outputs that the checker accepts.
struct RightOutputs<'a> {
    originals: Vec<Original<'a>>,
    /// What the checker gives each.
    points: Vec<Option<f64>>,
    has_fixed_length: bool,
}

enum Flaw {
    Accepts(DamagedFile),
    Rejects(DamagedFile),
    Fails(DamagedFile, String),
}

pub fn checker_rejects_only_damage(
    subject: &Subject<'_>,
    _juries: &mut [Jury<'_>],
) -> Result<Vec<Finding>> {
    let mut problem = subject.problem.clone();
    if problem.interactor.is_some() {
        let notice = Notice::from(JuryFlaw::InteractorNotTested).about_problem(&problem.name);
        return Ok(vec![Finding::Notice(notice)]);
    }
    if problem.checker.tools().is_empty() {
        return Ok(Vec::new());
    }

    let limits = problem.checker_limits;
    problem.checker_limits = limits.with_cpu(limits.cpu.min(damage::PATIENCE));
    let mut juries = Jury::for_each_worker(subject.machine, &problem);
    let right = right_outputs(&mut juries, &problem, &subject.task.tests);
    interrupt::check()?;
    let right = match right {
        Ok(right) => right,
        Err(error) => {
            let cause = text::one_line(format!("{error:#}"), 200);
            return Ok(vec![Skipped::DamagedOutputs { cause }.into()]);
        }
    };

    let mut damages = damage::ALL.to_vec();
    let is_strict = |own: &Original<'_>| {
        own.test.info.checker_arguments.iter().any(|flag| flag == "space_change_sensitive")
    };
    if !problem.includes.is_empty() {
        // The package's own driver may write the output. Then what follows it does not matter.
        damages.retain(|damage| !matches!(damage, Damage::ExtraToken | Damage::LongerLine));
    } else if !right.originals.iter().any(is_strict) {
        damages.extend(damage::UNTIDY_OUTPUT);
    }
    let flaws = pool::map(&mut juries, &damages, |jury, &damage| try_damage(jury, &right, damage))?;
    Ok(findings(flaws))
}

fn right_outputs<'a>(
    juries: &mut [Jury<'_>],
    problem: &Problem,
    tests: &'a [Test],
) -> Result<RightOutputs<'a>> {
    let mut small = damage::small_tests(tests);
    ensure!(!small.is_empty(), damage::NO_SMALL_TEST);
    // Where points are given, a sample has none to lose.
    let is_worthless = |test: &Test| test.info.is_sample && test.info.award != Award::Ignored;
    if !small.iter().all(|test| is_worthless(test)) {
        small.retain(|test| !is_worthless(test));
    }

    let mut answers = Vec::new();
    for test in small.into_iter().filter(|test| !test.lacks_answer) {
        answers.push(Original { test, content: test.answer.read()? });
    }
    let chosen = damage::choose(&answers);
    let found = pool::map(juries, &chosen, |jury, answer| right_output(jury, problem, answer))?;
    let (originals, points): (Vec<_>, Vec<_>) = found.into_iter().flatten().unzip();
    ensure!(!originals.is_empty(), "no small test has an output that the checker accepts");

    let are_answers = originals.iter().zip(&chosen).all(|(a, b)| a.content == b.content);
    let has_fixed_length =
        damage::has_fixed_length(if are_answers { &answers } else { &originals })?;
    Ok(RightOutputs { originals, points, has_fixed_length })
}

/// The answer, with its points. Some answer files hold only a hint for the checker, and then it is
/// the reference's output.
fn right_output<'a>(
    jury: &mut Jury<'_>,
    problem: &Problem,
    answer: &Original<'a>,
) -> Result<Option<(Original<'a>, Option<f64>)>> {
    let test = answer.test;
    let is_blank = answer.content.trim_ascii().is_empty();
    if !is_blank && let Ok((true, points)) = jury.check_cached(test, &test.answer) {
        return Ok(Some((answer.clone(), points)));
    }

    let output = match problem.references.iter().find(|tool| tool.check_runnable().is_ok()) {
        Some(reference) => jury.solve_cached(reference, &test.info, &test.input)?,
        None => test.answer.clone(),
    };
    match jury.check_cached(test, &output)? {
        (true, points) => Ok(Some((Original { test, content: output.read()? }, points))),
        (false, _) => Ok(None),
    }
}

/// One failure is a flaw. A verdict is one only if it is the same on every test, since on a single
/// test the damaged output may be another right one.
fn try_damage(
    jury: &mut Jury<'_>,
    right: &RightOutputs<'_>,
    damage: Damage,
) -> Result<Option<Flaw>> {
    let mut smallest = None;
    let (mut accepts_all, mut rejects_all) = (true, true);
    for (original, right_points) in right.originals.iter().zip(&right.points) {
        let mut files = Vec::from_iter(original.damaged(damage, right.has_fixed_length));
        if damage == Damage::HugeNumber {
            // Any large number may be right, but then hardly its negative too.
            files.extend(original.with_huge_negative_number());
        }

        for file in files {
            let result = jury.check_cached(original.test, &Blob::from(file.content.clone()));
            interrupt::check()?;
            let (is_accepted, points) = match result {
                Ok(ruling) => ruling,
                Err(error) => return Ok(Some(Flaw::Fails(file, format!("{error:#}")))),
            };
            let loses_points = points == Some(0.0) || points < *right_points;
            accepts_all &= is_accepted && !loses_points;
            rejects_all &= !is_accepted;
            smallest.get_or_insert(file);
        }
    }

    let must_be_wrong = damage::must_be_wrong(damage, &right.originals, right.has_fixed_length);
    Ok(match smallest {
        Some(file) if accepts_all && must_be_wrong => Some(Flaw::Accepts(file)),
        Some(file) if rejects_all && damage::UNTIDY_OUTPUT.contains(&damage) => {
            Some(Flaw::Rejects(file))
        }
        _ => None,
    })
}

fn findings(flaws: Vec<Option<Flaw>>) -> Vec<Finding> {
    let (mut accepted, mut rejected, mut failed) = (Vec::new(), Vec::new(), Vec::new());
    let mut first_error = None;
    for flaw in flaws.into_iter().flatten() {
        match flaw {
            Flaw::Accepts(file) => accepted.push(file),
            Flaw::Rejects(file) => rejected.push(file),
            Flaw::Fails(file, error) => {
                failed.push(file);
                first_error.get_or_insert(error);
            }
        }
    }

    let mut flaws = Vec::new();
    if !accepted.is_empty() {
        flaws.push(JuryFlaw::CheckerAccepts { outputs: accepted });
    }
    if !rejected.is_empty() {
        flaws.push(JuryFlaw::CheckerIsStrict { outputs: rejected });
    }
    if let Some(error) = first_error {
        flaws.push(JuryFlaw::CheckerFails { outputs: failed, error: error.into() });
    }
    flaws.into_iter().map(|flaw| Finding::Notice(flaw.into())).collect()
}
