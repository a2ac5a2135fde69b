//! Makes one test by following its [`Plan`]: first the input, then the answer.

use anyhow::{Context, Result};

use super::generate::generate;
use super::plan::{MissingAnswer, Plan, StoredAnswer};
use super::{MadeTest, Maker, Mode, clean};
use crate::blame::Blame;
use crate::blob::Blob;
use crate::jury::Jury;
use crate::problem::{ANSWER, INPUT, OUTPUT, Purpose, Test, TestFiles, TestSpec, Tool};

/// How a test came to be. `gen` and the warnings need to know this.
#[derive(Clone, Default)]
pub struct History {
    /// The files that were made and not read from the stored test. They are not cleaned.
    pub new_files: TestFiles,
    /// The generator's arguments, if a generator ran.
    pub arguments: Option<Vec<String>>,
    /// The name of the test whose files it shares.
    pub link: Option<String>,
    /// How many of its files had Windows line ends or a byte-order mark.
    pub converted_files: usize,
    /// A seed does not change it.
    pub is_fixed: bool,
    /// Its input has changed since `gen` wrote its answer.
    pub is_input_edited: bool,
    /// Judged against the stored answer, the reference solution is wrong.
    pub reference_disagrees: bool,
    /// Why the checker could not tell whether the reference solution is wrong.
    pub checker_error: Option<String>,
}

impl Maker<'_> {
    pub(super) fn perform(self, jury: &mut Jury<'_>, plan: &Plan<'_>) -> Result<MadeTest> {
        let spec = plan.spec;
        let mut history = self.make_new_files(jury, plan)?;

        let input = self.prepare_input(jury, plan, &mut history)?;
        if plan.must_validate {
            require_valid(jury, spec, &input, history.arguments.as_deref())?;
        }
        if let Some(answered) = plan.answered_input {
            history.is_input_edited = input.digest().is_ok_and(|digest| digest != answered);
        }

        let answer = match self.find_answer(jury, plan, &input, &mut history)? {
            Some(answer) => Some(self.prepare_file(plan, &answer, &mut history)?),
            None => None,
        };

        let output = history.new_files.get(OUTPUT).or(spec.stored.get(OUTPUT)).cloned();
        let test = Test::new(spec.info.clone(), input, answer)?;
        Ok(MadeTest { test, output, history })
    }

    /// Runs the generator, and adds the files that the author gave, if the plan asks for that.
    fn make_new_files(self, jury: &mut Jury<'_>, plan: &Plan<'_>) -> Result<History> {
        let is_fixed = plan.spec.seeded_call().is_none() && !plan.spec.is_from_spec();
        let mut history = History { is_fixed, ..History::default() };
        let Some(generation) = plan.generation else { return Ok(history) };

        if let Some(call) = &generation.call {
            let generated = generate(jury, plan.spec, call, self.seed)?;
            // The seed had no effect if the author's own arguments were used.
            if self.seed.is_some() && generated.arguments == call.arguments_for(None, 0) {
                history.is_fixed = true;
            }
            history.new_files = generated.files;
            history.arguments = Some(generated.arguments);
        }
        history.new_files.extend(generation.files.clone());
        Ok(history)
    }

    /// The input as submissions will read it.
    fn prepare_input(
        self,
        jury: &Jury<'_>,
        plan: &Plan<'_>,
        history: &mut History,
    ) -> Result<Blob> {
        let original = history.new_files.get(INPUT).or(plan.spec.stored.get(INPUT));
        let original = original.context("it has no input")?.clone();
        let input = self.prepare_file(plan, &original, history)?;

        // An input that has a path may have been typed by hand.
        if !self.problem.settings.exact_data
            && let Some(path) = original.path()
            && let Some(tidy) = jury.tidy(&input).with_context(|| path.display().to_string())?
        {
            return Ok(tidy);
        }
        Ok(input)
    }

    /// Cleans one of the test's files, and counts it if that changed it.
    fn prepare_file(self, plan: &Plan<'_>, file: &Blob, history: &mut History) -> Result<Blob> {
        clean::refuse_lfs_pointer(file)?;
        match clean::cleaned(&self.machine.cache, file, plan.keeps_exact_bytes)? {
            Some(cleaned) => {
                history.converted_files += 1;
                Ok(cleaned)
            }
            None => Ok(file.clone()),
        }
    }

    /// The new answer, or else the stored one, or else the reference solution's.
    fn find_answer(
        self,
        jury: &mut Jury<'_>,
        plan: &Plan<'_>,
        input: &Blob,
        history: &mut History,
    ) -> Result<Option<Blob>> {
        if let Some(answer) = history.new_files.get(ANSWER) {
            return Ok(Some(answer.clone()));
        }
        if let Some(answer) = self.usable_stored_answer(jury, plan, input, history)? {
            return Ok(Some(answer));
        }

        let solution = || solution_of(jury, plan.spec);
        let answer = match plan.missing_answer {
            MissingAnswer::Leave => return Ok(None),
            MissingAnswer::UseEmpty => Blob::default(),
            MissingAnswer::SolveIfPossible if solution().is_err() => return Ok(None),
            MissingAnswer::SolveIfPossible | MissingAnswer::Solve => {
                let solution = solution()?;
                jury.solve_cached(solution, &plan.spec.info, input)?
            }
        };
        history.new_files.insert(ANSWER.to_owned(), answer.clone());
        Ok(Some(answer))
    }

    fn usable_stored_answer(
        self,
        jury: &mut Jury<'_>,
        plan: &Plan<'_>,
        input: &Blob,
        history: &mut History,
    ) -> Result<Option<Blob>> {
        let spec = plan.spec;
        let Some(stored) = spec.stored.get(ANSWER) else { return Ok(None) };
        if plan.stored_answer == StoredAnswer::Replace || history.is_input_edited {
            return Ok(None);
        }
        if plan.has_new_input && !self.equals_stored_input(spec, input)? {
            return Ok(None);
        }

        if plan.stored_answer == StoredAnswer::Check {
            history.reference_disagrees =
                self.reference_disagrees(jury, spec, input, stored, history)?;
        }
        // The reference wins for a generated test, and the author wins for a typed one.
        if history.reference_disagrees && plan.has_new_input {
            return Ok(None);
        }
        Ok(Some(stored.clone()))
    }

    fn equals_stored_input(self, spec: &TestSpec, input: &Blob) -> Result<bool> {
        let Some(stored) = spec.stored.get(INPUT) else { return Ok(false) };
        Ok(self.cleaned(stored)?.digest()? == input.digest()?)
    }

    /// False if the reference solution or the checker cannot run here.
    fn reference_disagrees(
        self,
        jury: &mut Jury<'_>,
        spec: &TestSpec,
        input: &Blob,
        stored_answer: &Blob,
        history: &mut History,
    ) -> Result<bool> {
        let Ok(solution) = solution_of(jury, spec) else { return Ok(false) };
        if solution.check_runnable().is_err() {
            return Ok(false);
        }

        let output = jury.solve_cached(solution, &spec.info, input)?;
        if output.digest()? == stored_answer.digest()? {
            return Ok(false);
        }
        let test = Test::new(spec.info.clone(), input.clone(), Some(self.cleaned(stored_answer)?))?;
        match jury.check(&test, &output) {
            Ok(ruling) => Ok(!ruling.accepted),
            Err(error) => {
                crate::interrupt::check()?;
                history.checker_error = Some(format!("{error:#}"));
                Ok(false)
            }
        }
    }

    fn cleaned(self, file: &Blob) -> Result<Blob> {
        let exact_data = self.problem.settings.exact_data;
        let cleaned = clean::cleaned(&self.machine.cache, file, exact_data)?;
        Ok(cleaned.unwrap_or_else(|| file.clone()))
    }

    /// Makes a test that shares the files of `target`.
    pub(super) fn link(
        self,
        jury: &mut Jury<'_>,
        spec: &TestSpec,
        target: &MadeTest,
    ) -> Result<MadeTest> {
        let Test { info: target_info, input, answer, lacks_answer, .. } = target.test.clone();
        // Another group may give the validators other arguments.
        if self.mode == Mode::Generate && spec.info.purpose == Purpose::Judging {
            require_valid(jury, spec, &input, None)?;
        }

        let mut new_files = target.history.new_files.clone();
        new_files.extend(target.input_and_answer());
        let history = History {
            new_files,
            link: Some(target_info.name),
            converted_files: 0,
            ..target.history.clone()
        };

        let answer = if lacks_answer { None } else { Some(answer) };
        let test = Test::new(spec.info.clone(), input, answer)?;
        Ok(MadeTest { test, output: target.output.clone(), history })
    }
}

/// `arguments` are those of the generator that made the input.
fn require_valid(
    jury: &mut Jury<'_>,
    spec: &TestSpec,
    input: &Blob,
    arguments: Option<&[String]>,
) -> Result<()> {
    let Some(cause) = jury.rejection_cached(&spec.info, input)? else { return Ok(()) };

    let call = spec.generation.as_ref().and_then(|generation| generation.call.as_ref());
    let message = if let Some(call) = call
        && let Some(arguments) = arguments
    {
        format!("the input from `{}` is invalid: {cause}", call.command(arguments))
    } else {
        format!("the input is invalid: {cause}")
    };
    Err(Blame::Judge.error(message))
}

/// The test's own solution, or else the problem's reference solution.
fn solution_of<'a>(jury: &Jury<'a>, spec: &'a TestSpec) -> Result<&'a Tool> {
    match spec.generation.as_ref().and_then(|generation| generation.solution.as_ref()) {
        Some(solution) => Ok(solution),
        None => jury.reference(),
    }
}
