//! From the arguments of a command that looks at one thing to its program and its test.

use std::path::Path;

use anyhow::{Context, Result, bail};

use super::console;
use crate::blame::Blame;
use crate::blob::Blob;
use crate::formats::builtin;
use crate::jury::Jury;
use crate::problem::{ANSWER, INPUT, Problem, Purpose, Test, TestInfo, TestSpec, Tool};
use crate::program::{BuildInput, Machine};
use crate::roster::Finder;

/// The one program at `source`, and the place of its problem among `names`.
pub fn program(source: &Path, names: &[&str], machine: &Machine) -> Result<(usize, BuildInput)> {
    let known = if names.len() > 1 || builtin::named(names[0]).is_ok() {
        builtin::names()
    } else {
        Vec::new()
    };
    let roster = Finder::new(machine, names, &known).find(&[source.to_owned()])?;
    let reason = roster
        .all_ignored()
        .next()
        .map(|it| format!(" ({}: {})", it.path, it.reason))
        .unwrap_or_default();
    match roster.submissions().collect::<Vec<_>>()[..] {
        [(_, problem, chosen)] => Ok((problem, BuildInput::load(&chosen.source)?)),
        [] => bail!("{} holds no program for {}{reason}", source.display(), names.join(" or ")),
        _ => bail!("{} holds several programs: name one, or give --problem", source.display()),
    }
}

/// An input that the user gave.
pub struct GivenInput<'a> {
    pub input: Blob,
    /// What to call it.
    pub file: String,
    /// The problem's own test if the input is one, or else its last, so that a group's flags apply.
    pub info: TestInfo,
    own: Option<&'a TestSpec>,
}

impl<'a> GivenInput<'a> {
    /// From a file, or from standard input for `-`.
    pub fn read(path: &Path, problem: &'a Problem) -> Result<Self> {
        let tests = || {
            problem
                .tests
                .iter()
                .chain(&problem.other_tests)
                .filter(|it| it.info.purpose == Purpose::Judging)
        };
        let (raw, file) = console::read(path)?;
        let is_same = |test: &&TestSpec| {
            test.stored
                .get(INPUT)
                .is_some_and(|it| it.len() == raw.len() && it.digest().ok() == raw.digest().ok())
        };
        let own = tests()
            .filter(is_same)
            .min_by_key(|test| !path.with_extension("").ends_with(&test.info.name));
        let info = own.or(problem.tests.last()).map(|test| test.info.clone()).unwrap_or_default();
        // A built-in solver reads any text as it comes.
        let input = if has_solver(problem) { raw } else { cleaned(problem, raw)? };
        Ok(Self { input, file, info, own })
    }

    /// The answer is `stated`, or stored with the test or beside the input, or else the reference's.
    pub fn with_answer(
        &self,
        jury: &mut Jury<'_>,
        problem: &Problem,
        stated: Option<&Path>,
        output: Option<&Path>,
    ) -> Result<Test> {
        let beside =
            ["ans", "out"].map(|extension| Path::new(&self.file).with_extension(extension));
        let beside = beside
            .iter()
            .find(|it| it.exists() && Some(it.as_path()) != output && Path::new(&self.file) != *it);
        let answer = match (stated, self.own.and_then(|test| test.stored.get(ANSWER)), beside) {
            (Some(path), ..) => Blob::at(path)?,
            _ if has_solver(problem) => self.solve(jury)?,
            (_, Some(answer), _) => answer.clone(),
            (.., Some(path)) => Blob::at(path)?,
            _ if problem.interactor.is_some() => Blob::default(),
            _ => self.solve(jury).context("the input has no stored answer (--answer gives one)")?,
        };
        Test::new(self.info.clone(), self.input.clone(), Some(cleaned(problem, answer)?))
    }

    /// A reference that fails on an invalid input is not to blame.
    pub fn solve(&self, jury: &mut Jury<'_>) -> Result<Blob> {
        let reference = jury.reference()?;
        let solved = jury.try_solve(reference, &self.info, &self.input);
        let solved = if matches!(reference, Tool::Native(_)) {
            solved.with_context(|| self.file.clone())
        } else {
            solved
        };
        solved?.or_else(|failure| match jury.rejection(&self.info, &self.input)? {
            Some(cause) => bail!("{} is invalid: {cause}\n{failure}", self.file),
            None => Err(Blame::Judge.error(failure)),
        })
    }
}

pub fn has_solver(problem: &Problem) -> bool {
    matches!(problem.references[..], [Tool::Native(_)])
}

pub fn cleaned(problem: &Problem, file: Blob) -> Result<Blob> {
    Ok(if problem.settings.exact_data { file } else { file.cleaned()?.unwrap_or(file) })
}
