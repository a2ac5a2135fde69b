//! Decides what must be done to make one test. Nothing here reads a file or runs a program.

use super::Mode;
use crate::problem::{ANSWER, Generation, INPUT, Problem, Protocol, Purpose, TestSpec};

pub struct Plan<'a> {
    pub spec: &'a TestSpec,
    /// How to make the test's files. None if the stored files are used.
    pub generation: Option<&'a Generation>,
    /// Whether `generation` gives the input.
    pub has_new_input: bool,
    /// Whether an invalid input is an error.
    pub must_validate: bool,
    /// Whether Windows line ends and a byte-order mark stay in the test's files.
    pub keeps_exact_bytes: bool,
    /// The digest that the input had when `gen` wrote its answer. If it has another digest now,
    /// somebody has edited it, and the stored answer is out of date.
    pub answered_input: Option<&'a str>,
    pub stored_answer: StoredAnswer,
    pub missing_answer: MissingAnswer,
}

/// What to do with a stored answer that belongs to the test's input.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum StoredAnswer {
    Use,
    /// Check it against the reference solution, because `gen` did not write it.
    Check,
    /// Make it again. `gen` wrote it, and the reference solution may have changed since.
    Replace,
}

/// What to do if the test has no usable answer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum MissingAnswer {
    /// The test needs none.
    Leave,
    /// Use an empty file, because an ICPC interactor decides without a reference.
    UseEmpty,
    /// Run the reference solution. It is an error if there is none.
    Solve,
    /// Run the reference solution if there is one. The problem's own checker may need no answer.
    SolveIfPossible,
}

impl<'a> Plan<'a> {
    /// `seed` is none for the author's own tests.
    pub fn new(problem: &'a Problem, spec: &'a TestSpec, mode: Mode, seed: Option<u64>) -> Self {
        let purpose = spec.info.purpose;
        let exact_data = problem.settings.exact_data;

        let generation = needed_generation(problem, spec, mode, seed);
        let has_new_input = generation.is_some_and(|generation| {
            generation.call.is_some() || generation.files.contains_key(INPUT)
        });

        let mode_validates = match mode {
            Mode::Generate => true,
            Mode::Judge => has_new_input,
            Mode::Verify => false,
        };

        let mut answered_input = None;
        if !has_new_input && !exact_data {
            answered_input = recorded_input_digest(problem, spec);
        }

        Self {
            spec,
            generation,
            has_new_input,
            must_validate: mode_validates && purpose == Purpose::Judging,
            keeps_exact_bytes: exact_data
                || matches!(purpose, Purpose::InvalidInput | Purpose::InvalidAnswer),
            answered_input,
            stored_answer: stored_answer(problem, spec, mode),
            missing_answer: missing_answer(problem, purpose, has_new_input),
        }
    }
}

fn needed_generation<'a>(
    problem: &Problem,
    spec: &'a TestSpec,
    mode: Mode,
    seed: Option<u64>,
) -> Option<&'a Generation> {
    let seed_changes_it = seed != problem.seed && spec.seeded_call().is_some();
    if mode == Mode::Generate || seed_changes_it || !spec.stored.contains_key(INPUT) {
        spec.generation.as_ref()
    } else {
        None
    }
}

fn recorded_input_digest<'a>(problem: &'a Problem, spec: &TestSpec) -> Option<&'a str> {
    let manifest = problem.folder.as_ref()?.manifest.as_ref()?;
    manifest.answered.get(&spec.info.name).map(String::as_str)
}

fn stored_answer(problem: &Problem, spec: &TestSpec, mode: Mode) -> StoredAnswer {
    if mode != Mode::Generate {
        return StoredAnswer::Use;
    }
    let was_written_by_gen =
        problem.folder.as_ref().is_some_and(|folder| folder.lists(&spec.info.name, ANSWER));
    if was_written_by_gen {
        StoredAnswer::Replace
    } else if spec.info.purpose == Purpose::Judging && problem.interactor.is_none() {
        StoredAnswer::Check
    } else {
        StoredAnswer::Use
    }
}

fn missing_answer(problem: &Problem, purpose: Purpose, has_new_input: bool) -> MissingAnswer {
    let has_own_checker = !problem.checker.tools().is_empty();
    if matches!(purpose, Purpose::InvalidInput | Purpose::InvalidAnswer | Purpose::Other) {
        MissingAnswer::Leave
    } else if matches!(problem.interactor, Some((_, Protocol::Icpc))) {
        MissingAnswer::UseEmpty
    } else if has_own_checker && !has_new_input {
        MissingAnswer::SolveIfPossible
    } else {
        MissingAnswer::Solve
    }
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use anyhow::anyhow;

    use super::*;
    use crate::blob::Blob;
    use crate::problem::{
        Checker, GeneratorCall, JuryProgram, Manifest, Seeding, TestFolder, TestInfo, Tool,
    };
    use crate::testset::Mode::{Generate, Judge, Verify};

    fn problem() -> Problem {
        Problem::new("sum".to_owned(), Vec::new(), Default::default())
    }

    /// A problem whose manifest says that `gen` wrote the answer of test 1.
    fn problem_after_gen() -> Problem {
        let mut manifest = Manifest::new("sum", None);
        manifest.files.insert("1.ans".to_owned(), "answer digest".to_owned());
        manifest.answered.insert("1".to_owned(), "input digest".to_owned());
        let folder = TestFolder { manifest: Some(manifest), ..TestFolder::own(Path::new("data")) };
        Problem { folder: Some(folder), ..problem() }
    }

    fn tool() -> Tool {
        Tool::Program(JuryProgram::new("tool".to_owned(), Err(anyhow!("a plan runs nothing"))))
    }

    /// A stored test that has no generator.
    fn typed() -> TestSpec {
        let info = TestInfo::new("1".to_owned(), "secret");
        TestSpec::stored(info, Blob::default(), Some(Blob::default()))
    }

    /// A stored test that a generator can make again.
    fn generated(seeding: Seeding) -> TestSpec {
        let call = GeneratorCall { seeding, ..GeneratorCall::default() };
        let generation = Generation { call: Some(call), ..Generation::default() };
        TestSpec { generation: Some(generation), ..typed() }
    }

    fn not_stored() -> TestSpec {
        let mut spec = generated(Seeding::None);
        spec.stored.clear();
        spec
    }

    fn with_purpose(purpose: Purpose) -> TestSpec {
        let mut spec = typed();
        spec.info.purpose = purpose;
        spec
    }

    #[test]
    fn the_mode_and_the_seed_decide_what_is_generated_and_validated() {
        let mut sample = generated(Seeding::Appended);
        sample.info.is_sample = true;

        // The test, the mode, the seed, whether it is generated, and whether it is validated.
        let cases = [
            (typed(), Judge, Some(7), false, false),
            (typed(), Verify, None, false, false),
            (typed(), Generate, None, false, true),
            (generated(Seeding::None), Judge, Some(7), false, false),
            (generated(Seeding::None), Generate, None, true, true),
            (generated(Seeding::Appended), Judge, None, false, false),
            (generated(Seeding::Appended), Judge, Some(7), true, true),
            (generated(Seeding::Appended), Verify, Some(7), true, false),
            (sample, Judge, Some(7), false, false),
            (not_stored(), Judge, None, true, true),
            (not_stored(), Verify, None, true, false),
            (with_purpose(Purpose::InvalidInput), Generate, None, false, false),
        ];
        let problem = problem();
        for (row, (spec, mode, seed, generates, validates)) in cases.into_iter().enumerate() {
            let plan = Plan::new(&problem, &spec, mode, seed);
            assert_eq!(plan.generation.is_some(), generates, "row {row}");
            assert_eq!(plan.has_new_input, generates, "row {row}");
            assert_eq!(plan.must_validate, validates, "row {row}");
        }
    }

    #[test]
    fn tests_stored_for_a_seed_are_used_only_for_that_seed() {
        let problem = Problem { seed: Some(7), ..problem() };
        let spec = generated(Seeding::Appended);
        assert!(!Plan::new(&problem, &spec, Judge, Some(7)).has_new_input);
        assert!(Plan::new(&problem, &spec, Judge, Some(8)).has_new_input);
        assert!(Plan::new(&problem, &spec, Judge, None).has_new_input);
    }

    #[test]
    fn an_answer_in_the_generation_does_not_make_the_input_new() {
        let mut generation = Generation::default();
        generation.files.insert(ANSWER.to_owned(), Blob::default());
        let mut spec = TestSpec { generation: Some(generation.clone()), ..typed() };
        assert!(!Plan::new(&problem(), &spec, Generate, None).has_new_input);

        generation.files.insert(INPUT.to_owned(), Blob::default());
        spec.generation = Some(generation);
        assert!(Plan::new(&problem(), &spec, Generate, None).has_new_input);
    }

    #[test]
    fn gen_replaces_its_own_answers_and_checks_the_others() {
        let interactive = Problem { interactor: Some((tool(), Protocol::Testlib)), ..problem() };
        let cases = [
            (problem_after_gen(), typed(), Generate, StoredAnswer::Replace),
            (problem_after_gen(), typed(), Judge, StoredAnswer::Use),
            (problem(), typed(), Generate, StoredAnswer::Check),
            (problem(), typed(), Verify, StoredAnswer::Use),
            (problem(), with_purpose(Purpose::ValidOutput), Generate, StoredAnswer::Use),
            (interactive, typed(), Generate, StoredAnswer::Use),
        ];
        for (row, (problem, spec, mode, expected)) in cases.into_iter().enumerate() {
            assert_eq!(Plan::new(&problem, &spec, mode, None).stored_answer, expected, "row {row}");
        }
    }

    #[test]
    fn a_missing_answer_needs_a_reference_unless_something_else_can_judge() {
        let checked =
            Problem { checker: Checker::Tools(vec![tool()], Protocol::Icpc), ..problem() };
        let interactive = |protocol| Problem { interactor: Some((tool(), protocol)), ..problem() };
        let cases = [
            (problem(), typed(), MissingAnswer::Solve),
            (problem(), with_purpose(Purpose::InvalidOutput), MissingAnswer::Solve),
            (problem(), with_purpose(Purpose::InvalidInput), MissingAnswer::Leave),
            (problem(), with_purpose(Purpose::Other), MissingAnswer::Leave),
            (checked.clone(), typed(), MissingAnswer::SolveIfPossible),
            (checked, not_stored(), MissingAnswer::Solve),
            (interactive(Protocol::Icpc), not_stored(), MissingAnswer::UseEmpty),
            (interactive(Protocol::Testlib), not_stored(), MissingAnswer::Solve),
        ];
        for (row, (problem, spec, expected)) in cases.into_iter().enumerate() {
            let plan = Plan::new(&problem, &spec, Judge, None);
            assert_eq!(plan.missing_answer, expected, "row {row}");
        }
    }

    #[test]
    fn only_a_stored_and_cleaned_input_is_compared_with_the_manifest() {
        let mut problem = problem_after_gen();
        assert_eq!(Plan::new(&problem, &typed(), Judge, None).answered_input, Some("input digest"));
        assert_eq!(Plan::new(&problem, &not_stored(), Judge, None).answered_input, None);

        problem.settings.exact_data = true;
        assert_eq!(Plan::new(&problem, &typed(), Judge, None).answered_input, None);
    }

    #[test]
    fn invalid_inputs_and_exact_data_keep_their_bytes() {
        let mut problem = problem();
        let invalid = with_purpose(Purpose::InvalidInput);
        assert!(Plan::new(&problem, &invalid, Judge, None).keeps_exact_bytes);
        assert!(!Plan::new(&problem, &typed(), Judge, None).keeps_exact_bytes);

        problem.settings.exact_data = true;
        assert!(Plan::new(&problem, &typed(), Judge, None).keeps_exact_bytes);
    }
}
