//! The steps of one trial: make the input a test, and judge the programs on it.

use std::time::{Duration, Instant};

use anyhow::Result;

use super::trial::{Bench, Candidate, Failure, Judged, Slow, Source, Trial, Validation, is_past};
use crate::blob::Blob;
use crate::judge::Excerpts;
use crate::jury::{Generated, Jury};
use crate::problem::{INPUT, Problem, Test, TestInfo};
use crate::report::Verdict;
use crate::sandbox::Ending;
use crate::{fingerprint, interrupt, pool, tokens};

/// Up to so many tokens and bytes any method is quick, so exceeding a limit is a bug.
const TRIVIAL_TOKENS: usize = 30;
const TRIVIAL_BYTES: u64 = 1000;
/// The time of the jury's programs on a quick trial, and their least time on a full one.
const QUICK_PATIENCE: Duration = Duration::from_secs(1);
const FULL_PATIENCE: Duration = Duration::from_secs(5);
/// A quick trial with a longer answer is too large.
const QUICK_ANSWER_BYTES: u64 = 256 << 10;
/// Of a failed program's output.
const KEPT_BYTES: u64 = 4 << 20;
/// With no reference, so many programs are asked for an answer before an input is given up.
const STAND_INS: usize = 3;

struct Work<'w, 'a> {
    bench: &'w Bench<'a>,
    candidate: &'w Candidate,
    deadline: Option<Instant>,
}

/// What a step gives, or how the trial ends there.
type Step<T> = Result<Result<T, Trial>>;

impl<'a> Bench<'a> {
    /// The trials in order, up to and including the first that `is_last` or finds the time gone.
    pub fn try_all(
        &self,
        candidates: &[Candidate],
        deadline: Option<Instant>,
        is_last: impl Fn(&Trial) -> bool + Sync,
    ) -> Result<Vec<Trial>> {
        let try_one = |juries: &mut &mut [Jury<'a>], candidate: &Candidate| {
            match (Work { bench: self, candidate, deadline }).try_one(juries) {
                Ok(Ok(judged)) => Ok(Trial::Judged(Box::new(judged))),
                Ok(Err(trial)) => Ok(trial),
                Err(error) => {
                    // A program of the jury may break on an odd input, and work on the next.
                    interrupt::check()?;
                    juries.fill_with(|| self.jury());
                    Ok(Trial::Unanswered(format!("{error:#}")))
                }
            }
        };
        let is_last = |trial: &Trial| matches!(trial, Trial::OutOfTime) || is_last(trial);

        // Side by side, two large inputs would both wait for each slow program. So all the workers
        // share one such input.
        let mut juries = pool::lock(&self.juries);
        let is_shared =
            |candidate: &Candidate| candidate.counts_slowness && candidate.first.len() > 1;
        let team = if candidates.iter().all(is_shared) { juries.len() } else { 1 };
        pool::map_until(&mut Vec::from_iter(juries.chunks_mut(team)), candidates, try_one, is_last)
    }
}

impl<'a> Work<'_, 'a> {
    /// With a jury for each of its workers.
    fn try_one(&self, juries: &mut [Jury<'a>]) -> Step<Judged> {
        let result = self.judge_candidate(juries);
        let has_passed = matches!(&result, Ok(Ok(judged)) if judged.failures.is_empty());
        if let Source::Input(info, input) = &self.candidate.source
            && self.candidate.validation == Validation::IfItMatters
            && !has_passed
            && !matches!(result, Ok(Err(Trial::OutOfTime | Trial::Skipped)))
            && let Some(invalid) = rejection(&mut juries[0], info, input)?
        {
            return Ok(Err(invalid));
        }
        result
    }

    fn judge_candidate(&self, juries: &mut [Jury<'a>]) -> Step<Judged> {
        let (test, reference_cpu) = match self.make_test(&mut juries[0])? {
            Ok(made) => made,
            Err(ending) => return Ok(Err(ending)),
        };
        let judged = match self.judge_all(juries, test, reference_cpu)? {
            Ok(judged) => judged,
            Err(ending) => return Ok(Err(ending)),
        };
        if judged.failures.is_empty() || matches!(self.candidate.source, Source::Test(_)) {
            return Ok(Ok(judged));
        }

        // The program that stood in for the reference may be the wrong one.
        if !self.bench.has_reference
            && let Some((rival, weight)) = self.bench.rival(&judged)
            && weight > self.bench.weight(judged.passed.iter().copied())
        {
            let Test { info, input, .. } = judged.test.clone();
            return self.judge_all(
                juries,
                Test::new(info, input, Some(rival.output.clone()))?,
                None,
            );
        }
        // A checker fails on an input that breaks a promise which the validator does not check.
        if !juries[0].check(&judged.test, &judged.test.answer)?.accepted {
            let cause = "the checker does not accept the reference's own output";
            return Ok(Err(Trial::Unanswered(cause.to_owned())));
        }
        Ok(Ok(judged))
    }

    /// With the reference's time, if slowness counts on it.
    fn make_test(&self, jury: &mut Jury<'a>) -> Step<(Test, Option<Duration>)> {
        if is_past(self.deadline)? {
            return Ok(Err(Trial::OutOfTime));
        }
        jury.patience = if self.candidate.is_quick {
            QUICK_PATIENCE
        } else {
            FULL_PATIENCE.max(self.bench.problem.limits().cpu * 2)
        };

        let (info, input) = match &self.candidate.source {
            Source::Test(test) => return Ok(Ok((test.clone(), None))),
            Source::Input(info, input) => (info, input.clone()),
            Source::Generated(info, call, arguments) => match jury.generate(call, arguments)? {
                Generated::Files(files) => (info, files[INPUT].clone()),
                Generated::Failed(cause) => {
                    let command = call.command(arguments);
                    return Ok(Err(Trial::Invalid(format!("`{command}` failed: {cause}"))));
                }
            },
        };
        if input.len() > self.candidate.most_bytes {
            return Ok(Err(Trial::Skipped));
        }
        if self.candidate.validation == Validation::First
            && let Some(invalid) = rejection(jury, info, &input)?
        {
            return Ok(Err(invalid));
        }

        let info = TestInfo { name: String::new(), is_sample: false, ..info.clone() };
        Ok(match self.answer(jury, &info, &input)? {
            Ok((answer, _)) if self.candidate.is_quick && answer.len() > QUICK_ANSWER_BYTES => {
                Err(Trial::TooLarge(Slow::Reference))
            }
            Ok((answer, cpu)) => Ok((Test::new(info, input, Some(answer))?, cpu)),
            Err(ending) => Err(ending),
        })
    }

    fn answer(
        &self,
        jury: &mut Jury<'a>,
        info: &TestInfo,
        input: &Blob,
    ) -> Step<(Blob, Option<Duration>)> {
        if !self.bench.has_reference {
            let test = Test::new(info.clone(), input.clone(), None)?;
            return Ok(self.answer_of_stand_in(jury, &test)?.map(|answer| (answer, None)));
        }
        Ok(match jury.try_solve(jury.reference()?, info, input)? {
            Ok(solved) => {
                let limits = self.bench.problem.limits();
                let is_easy = 2 * solved.cpu <= limits.cpu && 2 * solved.memory <= limits.memory;
                Ok((
                    solved.answer,
                    (self.candidate.counts_slowness && is_easy).then_some(solved.cpu),
                ))
            }
            Err(unsolved) if unsolved.is_over_a_limit => Err(Trial::TooLarge(Slow::Reference)),
            Err(unsolved) => Err(Trial::Unanswered(unsolved.cause)),
        })
    }

    fn answer_of_stand_in(&self, jury: &mut Jury<'a>, test: &Test) -> Step<Blob> {
        let settings = &self.bench.problem.settings;
        for &target in self.candidate.first.iter().chain(&self.candidate.others).take(STAND_INS) {
            let run = self
                .bench
                .in_sandbox(jury, target, self.candidate.is_quick, |runner| {
                    runner.execute(test, &mut || {})
                })?
                .run;
            if run.outcome.exceeded.is_some() {
                return Ok(Err(Trial::TooLarge(Slow::Program)));
            }
            let has_exited = matches!(run.outcome.ending, Ending::Exited(_));
            if run.outcome.succeeded() || (settings.ignore_exit_code && has_exited) {
                return Ok(Ok(Blob::collect(run.output(&settings.named_files()).reader()?)?));
            }
        }
        Ok(Err(Trial::Unanswered("the accepted programs crash on it".to_owned())))
    }

    fn judge_all(
        &self,
        juries: &mut [Jury<'a>],
        test: Test,
        reference_cpu: Option<Duration>,
    ) -> Step<Judged> {
        let size = size_of(self.bench.problem, &test.input)?;
        let mut judged =
            Judged { test, size, reference_cpu, passed: Vec::new(), failures: Vec::new() };
        for targets in [&self.candidate.first, &self.candidate.others] {
            let judge = |jury: &mut Jury<'a>, target: &usize| self.judge(jury, *target, &judged);
            let results = pool::map_until(juries, targets, judge, Result::is_err)?;
            for (&target, result) in targets.iter().zip(results) {
                match result {
                    Ok(None) => judged.passed.push(target),
                    Ok(Some(failure)) => judged.failures.push(failure),
                    // Slowness took long to find, and no other program's result can excuse it.
                    Err(Trial::OutOfTime) if judged.has_only_slow_failures() => {
                        return Ok(Ok(judged));
                    }
                    Err(ending) => return Ok(Err(ending)),
                }
            }
            if judged.failures.is_empty() || judged.has_only_slow_failures() {
                break;
            }
        }
        Ok(Ok(judged))
    }

    fn judge(&self, jury: &mut Jury<'a>, target: usize, judged: &Judged) -> Step<Option<Failure>> {
        if is_past(self.deadline)? {
            return Ok(Err(Trial::OutOfTime));
        }
        let problem = self.bench.problem;
        let test = &judged.test;
        let (record, run) =
            self.bench.in_sandbox(jury, target, self.candidate.is_quick, |runner| {
                runner.judge(test, &mut || {})
            })?;

        let verdict = record.result.verdict;
        if verdict == Verdict::Ac {
            return Ok(Ok(None));
        }
        let trivial_size = problem.extras().map_or(TRIVIAL_TOKENS, |extras| extras.trivial_size());
        let is_trivial = judged.size <= trivial_size && test.input.len() <= TRIVIAL_BYTES;
        let counts_timeouts =
            (self.candidate.counts_timeouts && is_trivial) || judged.reference_cpu.is_some();
        if matches!(verdict, Verdict::Tle | Verdict::Mle) && !counts_timeouts {
            return Ok(Err(Trial::TooLarge(Slow::Program)));
        }

        // The output limit was only fitted to the answers of the tests.
        if verdict == Verdict::Ole && 2 * test.answer.len() > problem.limits().output {
            return Ok(Err(Trial::TooLarge(Slow::Reference)));
        }

        let output = run.output(&problem.settings.named_files()).head(KEPT_BYTES)?;
        let output = Blob::collect(&output[..])?;
        let mut likeness = None;
        if verdict == Verdict::Wa {
            let compared = problem.comparison(test)?.parts_of(&output)?.read()?;
            // Programs that print nothing do not agree on an answer.
            if !compared.trim_ascii().is_empty() {
                let compared = compared.to_ascii_lowercase();
                likeness = Some(fingerprint::of_parts(tokens::split(&compared)));
            }
        }
        let detail = record.detail(test, Excerpts::Short);
        Ok(Ok(Some(Failure { target, detail, output, likeness })))
    }
}

fn rejection(jury: &mut Jury<'_>, info: &TestInfo, input: &Blob) -> Result<Option<Trial>> {
    // A validator that hangs on an odd input has not accepted it.
    let rejection = jury.rejection(info, input);
    interrupt::check()?;
    let cause = rejection.unwrap_or_else(|error| Some(format!("{error:#}")));
    Ok(cause.map(|cause| Trial::Invalid(format!("the input is invalid: {cause}"))))
}

fn size_of(problem: &Problem, input: &Blob) -> Result<usize> {
    if let Some(extras) = problem.extras() {
        return Ok(extras.size(&input.read_text()?));
    }
    let mut count = 0;
    let mut was_space = true;
    input.for_each_chunk(|chunk| {
        for is_space in chunk.iter().map(tokens::is_space) {
            count += usize::from(was_space && !is_space);
            was_space = is_space;
        }
        Ok(true)
    })?;
    Ok(count)
}
