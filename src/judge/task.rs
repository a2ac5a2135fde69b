//! A problem that is ready to judge against: with its tests' data, and limits that fit them.

use std::collections::{BTreeSet, HashMap};
use std::sync::OnceLock;
use std::time::Duration;

use anyhow::{Context, Result};

use super::{Entry, Excerpts, Skipping, judge_all};
use crate::blame::Blame;
use crate::cache::Key;
use crate::explanation::Explanation;
use crate::jury::Jury;
use crate::problem::{ANSWER, Example, INPUT, Problem, Test, TimeRole};
use crate::program::Machine;
use crate::progress::Progress;
use crate::puzzles::Budget;
use crate::report::{Submission, Verdict};
use crate::sandbox::{CPU_GRACE, Limits, MIB};
use crate::testset::{Maker, Mode};
use crate::{interrupt, text};

/// What the jury's submissions may take while the limit is unknown.
const GENEROUS: Duration = Duration::from_secs(60);
/// Enough for any generated test. A proof is not worth a long wait.
pub const QUICKLY: Budget = Budget { memory_mib: 64, work: 2.0 };

pub struct Task {
    pub problem: Problem,
    /// One for each of the problem's.
    pub tests: Vec<Test>,
    pub excerpts: Excerpts,
    /// Whether somebody may have typed or edited a built-in problem's answers.
    has_typed_answers: bool,
    /// By name, the results of the jury's submissions from which the time limit was derived.
    pub(super) timed: HashMap<String, Submission>,
    explanations: Vec<OnceLock<Explanation>>,
}

impl Task {
    pub fn new(problem: Problem, tests: Vec<Test>) -> Self {
        let explanations = tests.iter().map(|_| OnceLock::new()).collect();
        Self {
            problem,
            tests,
            excerpts: Excerpts::Short,
            has_typed_answers: false,
            timed: HashMap::new(),
            explanations,
        }
    }

    /// Reads or makes the tests; those of `seed`, if there is one.
    pub fn load(
        machine: &Machine,
        mut problem: Problem,
        seed: Option<u64>,
        mode: Mode,
        progress: &dyn Progress,
    ) -> Result<Self> {
        let maker = Maker { machine, problem: &problem, seed: seed.or(problem.seed), mode };
        let set = maker.make(&problem.tests, progress)?;
        let tests: Vec<Test> = set.tests.into_iter().map(|made| made.test).collect();
        problem.warnings.extend(set.warnings);
        problem.note_seed(seed, set.fixed);
        let has_typed_answers = compare_with_manifest(&mut problem, &tests)?;
        fit_output_limit(&mut problem, &tests);
        Ok(Self { has_typed_answers, ..Self::new(problem, tests) })
    }

    /// Gives a package that states no time limit the one that its submissions imply. Their
    /// results are cached, so the limit stays the same from one grading to the next.
    pub fn derive_time_limit(&mut self, machine: &Machine, progress: &dyn Progress) -> Result<()> {
        if self.problem.time_rule.is_stated {
            return Ok(());
        }
        let usual = self.problem.limits;
        // One that waits for ever, as in a dialogue, should not take minutes to show it.
        self.problem.limits = Limits { wall: GENEROUS, ..usual.with_cpu(GENEROUS) };
        let timed =
            self.time_examples(machine, progress).with_context(|| self.problem.name.clone());
        self.problem.limits = usual;
        let (slowest, timed) = timed?;
        self.timed = timed;
        match slowest {
            Some(slowest) => self.problem.limits = usual.with_cpu(self.problem.time_rule.limit_for(slowest)),
            None => self.problem.warnings.push(format!(
                "{}: it states no time limit, and no accepted submission runs here to derive one from, so it is {} s; --time-limit sets another",
                self.problem.name,
                usual.cpu.as_secs()
            )),
        }
        Ok(())
    }

    fn time_examples(
        &self,
        machine: &Machine,
        progress: &dyn Progress,
    ) -> Result<(Option<Duration>, HashMap<String, Submission>)> {
        let is_timed = |example: &Example, test: &str| {
            example.expectation.time_role(test) == TimeRole::MustBeInTime
        };
        let timed = self
            .problem
            .examples
            .iter()
            .filter(|it| self.tests.iter().any(|test| is_timed(it, &test.info.name)));
        let timed: Vec<&Example> = timed.filter(|it| it.program.runnable().is_ok()).collect();
        let skipping = Skipping { timeouts: Some(1), ..Skipping::default() };
        let entries: Vec<Entry<'_>> =
            timed.iter().map(|it| self.entry_of(it, skipping.clone())).collect();
        let results = judge_all(machine, &entries, "Timing the jury's submissions", progress);
        interrupt::check()?;
        let results: Vec<Submission> = results.into_iter().map(|it| it.submission).collect();
        if let Some(undecided) = results.iter().find(|it| it.has_judge_error()) {
            return Err(Blame::Judge
                .error(format!("cannot time {}: {}", undecided.source, undecided.message)));
        }
        let times = timed.iter().zip(&results).flat_map(|(example, result)| {
            let ended = result
                .tests
                .iter()
                .filter(|test| !matches!(test.verdict, Verdict::Tle | Verdict::Skip));
            ended.filter(|test| is_timed(example, &test.name)).map(|test| test.cpu_ms)
        });
        let slowest = times.reduce(f64::max).map(|slowest| Duration::from_secs_f64(slowest / 1e3));
        Ok((slowest, results.into_iter().map(|it| (it.source.clone(), it)).collect()))
    }

    pub(super) fn entry_of<'a>(&'a self, example: &'a Example, skipping: Skipping) -> Entry<'a> {
        let load = Box::new(|| example.program.runnable());
        Entry {
            task: self,
            contestant: "",
            source: &example.program.name,
            load,
            skipping,
            grace: CPU_GRACE,
        }
    }

    /// A warning for each typed answer that cost a submission a test, and that the solver contradicts.
    pub fn doubts(&self, machine: &Machine, submissions: &[Submission]) -> Vec<String> {
        let own = submissions
            .iter()
            .filter(|it| self.has_typed_answers && it.problem == self.problem.name);
        let results = own.flat_map(|submission| submission.tests.iter().enumerate());
        let lost: BTreeSet<usize> =
            results.filter(|(_, it)| it.verdict == Verdict::Wa).map(|it| it.0).collect();
        let mut jury = Jury::new(machine, &self.problem);
        jury.budget = QUICKLY;
        let doubts = lost
            .into_iter()
            .filter_map(|index| self.doubt(&mut jury, self.tests.get(index)?).ok()?);
        doubts.map(|doubt| format!("{}: {doubt}", self.problem.name)).collect()
    }

    /// Says so if the test's answer is not an exact solver's. A jury's own program proves nothing.
    pub(super) fn doubt(&self, jury: &mut Jury<'_>, test: &Test) -> Result<Option<String>> {
        if !jury.has_exact_solver() {
            return Ok(None);
        }
        let solver = jury.reference()?;
        let solved = Test { answer: jury.solve(solver, &test.info, &test.input)?, ..test.clone() };
        let doubt =
            format!("the answer of test {} disagrees with the reference solver", test.info.name);
        Ok((!jury.check(&solved, &test.answer)?.accepted).then_some(doubt))
    }

    /// A proof of the right answer, where the problem can give one.
    pub(super) fn explanation(&self, machine: &Machine, index: usize) -> &Explanation {
        self.explanations[index].get_or_init(|| {
            let (Some(extras), test) = (self.problem.extras, &self.tests[index]) else {
                return Explanation::new();
            };
            let key = Key::new("explanation", &(&self.problem.name, &test.fingerprint));
            machine
                .cache
                .remember(&key, || Ok(extras.explain(&test.input.read_text()?, &QUICKLY)?))
                .unwrap_or_default()
        })
    }
}

/// Says whether the answers in a folder of tests may be somebody's own.
fn compare_with_manifest(problem: &mut Problem, tests: &[Test]) -> Result<bool> {
    let Some(folder) = problem.folder.as_ref().filter(|folder| folder.is_own()) else {
        return Ok(false);
    };
    let Some(mut listed) = folder.manifest.as_ref().map(|it| it.files.clone()) else {
        return Ok(true);
    };
    let mut changed = Vec::new();
    for test in tests {
        for (extension, file) in [(INPUT, &test.input), (ANSWER, &test.answer)] {
            let name = folder.file_name(&test.info.name, extension);
            changed
                .extend((listed.remove(&name).as_deref() != Some(file.digest()?)).then_some(name));
        }
    }
    changed.extend(listed.into_keys());
    problem.warnings.extend(changed.first().map(|first| {
        format!(
            "{} differs from its manifest in {}, such as {first}",
            folder.path.display(),
            text::count(changed.len(), "file")
        )
    }));
    Ok(!changed.is_empty())
}

/// An answer that is larger than the limit would make every right output OLE.
fn fit_output_limit(problem: &mut Problem, tests: &[Test]) {
    let Limits { cpu, memory, output, .. } = problem.limits;
    let largest = tests.iter().max_by_key(|test| test.answer.len());
    let Some(Test { info, answer, .. }) =
        largest.filter(|it| it.answer.len() > output && problem.interactor.is_none())
    else {
        return;
    };
    let mut warning = format!(
        "{}: the answer of test {} is larger than the output limit of {} MiB",
        problem.name,
        info.name,
        output / MIB
    );
    if problem.states_output_limit {
        warning += ", so a right output may be OLE; --output-limit raises it";
    } else {
        problem.limits = Limits::new(cpu, memory, (2 * answer.len()).next_multiple_of(MIB));
        warning += &format!(
            ", so the limit is raised to {} MiB; --output-limit sets another",
            problem.limits.output / MIB
        );
    }
    problem.warnings.push(warning);
}
