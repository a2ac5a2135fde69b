//! Checks a problem against its own validators and the jury's submissions.

mod answers;
mod damage;
mod data;
mod examples;
mod invalid_inputs;
mod program_tests;
mod wrong_outputs;

use anyhow::Result;

use super::{Excerpts, Task};
use crate::interrupt;
use crate::jury::{Jury, Role};
use crate::notice::{Kind, Notice, Package};
use crate::problem::{Problem, Tool};
use crate::program::Machine;
use crate::progress::Progress;
use crate::report::{ProblemInfo, Submission};
use crate::testset::Mode;

pub struct Verification {
    pub problem: ProblemInfo,
    /// The input validators that ran.
    pub validators: Vec<String>,
    /// How many tests were used to test the validators themselves.
    pub validator_tests: usize,
    /// What is wrong with the tests and the limits.
    pub faults: Vec<String>,
    pub examples: Vec<ExampleResult>,
    /// What was not checked, each with the reason.
    pub skipped: Vec<(String, String)>,
    /// The slowest run that must be in time: its milliseconds, and the submission's name.
    pub slowest: Option<(f64, String)>,
    pub notices: Vec<Notice>,
    has_stale_tests: bool,
}

pub struct ExampleResult {
    pub submission: Submission,
    /// Whether its folder, its tag or submissions.yaml states an expected result.
    pub is_expected: bool,
    /// How the result differs from the expected one.
    pub fault: Option<String>,
}

impl Verification {
    /// Whether a judge error left one of the jury's submissions without a result.
    pub fn is_undecided(&self) -> bool {
        self.examples.iter().any(|example| example.submission.has_judge_error())
    }

    pub fn fault_count(&self) -> usize {
        self.faults.len() + self.examples.iter().filter(|example| example.fault.is_some()).count()
    }

    /// The parts of the problem that could not be checked.
    pub fn unchecked(&self) -> Vec<&'static str> {
        let mut parts = Vec::new();
        if self.has_stale_tests {
            parts.push("the stored tests are out of date");
        }
        if self.validators.is_empty() {
            parts.push("no input validator ran");
        }
        if !self.examples.iter().any(|example| example.is_expected) {
            parts.push("no submission with an expected result was judged");
        }
        parts
    }
}

pub fn verify(
    machine: &Machine,
    problem: Problem,
    seed: Option<u64>,
    progress: &dyn Progress,
) -> Result<Verification> {
    progress.start("Compiling", "programs", 0);
    Jury::new(machine, &problem).build_all(&all_programs(&problem));

    let mut task = Task::load(machine, problem, seed, Mode::Verify, progress)?;
    task.derive_time_limit(machine, progress)?;
    task.excerpts = Excerpts::Nothing;

    let mut verification = Verification {
        problem: task.problem.info(Some(&task.tests)),
        validators: Vec::new(),
        validator_tests: 0,
        faults: Vec::new(),
        examples: Vec::new(),
        skipped: Vec::new(),
        slowest: None,
        notices: Vec::new(),
        has_stale_tests: task.problem.has_stale_tests(),
    };
    for notice in task.problem.named_notices() {
        if let Kind::Package(Package::NotAValidator { file }) = notice.kind {
            verification.skipped.push((file, "not a program".to_owned()));
        } else {
            verification.notices.push(notice);
        }
    }
    data::check(machine, &task, progress, &mut verification)?;
    examples::check(machine, &task, progress, &mut verification);
    interrupt::check()?;
    Ok(verification)
}

fn all_programs(problem: &Problem) -> Vec<(Tool, Role)> {
    let mut programs = Vec::new();
    for checker in problem.checker.tools() {
        programs.push((checker.clone(), Role::Checker));
    }
    if let Some((interactor, _)) = &problem.interactor {
        programs.push((interactor.clone(), Role::Checker));
    }
    for validator in &problem.input_validators {
        programs.push((validator.tool.clone(), Role::InputValidator));
    }
    for example in &problem.examples {
        programs.push((Tool::Program(example.program.clone()), Role::Reference));
    }
    programs
}
