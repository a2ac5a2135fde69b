//! From the arguments of a command that looks at one thing to its program and its test.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::console;
use crate::blame::Blame;
use crate::blob::Blob;
use crate::formats::builtin;
use crate::jury::Jury;
use crate::problem::{ANSWER, INPUT, Problem, Purpose, Test, TestInfo, TestSpec};
use crate::program::{BuildInput, Machine};
use crate::roster::Finder;

/// The one program at `source`, and the place of its problem among `names`.
pub fn program(source: &Path, names: &[&str], machine: &Machine) -> Result<(usize, BuildInput)> {
    // For somebody's own problem, `chomp.c` is a name like any other.
    let are_built_in = names.iter().all(|name| builtin::named(name).is_ok());
    let known = if are_built_in { builtin::names() } else { Vec::new() };
    let roster = Finder::new(machine, names, &known).find(&[source.to_owned()])?;

    let source = source.display();
    match roster.submissions().collect::<Vec<_>>()[..] {
        [(_, problem, chosen)] => Ok((problem, BuildInput::load(&chosen.source)?)),
        [] => {
            let mut message = format!("{source} holds no program for {}", names.join(" or "));
            if let Some(file) = roster.all_ignored().next() {
                message += &format!(" ({}: {})", file.path, file.reason);
            }
            bail!(message)
        }
        _ => bail!("{source} holds several programs: name one, or give --problem"),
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
        let (raw, file) = console::read(path)?;
        let own = test_with_input(problem, &raw, path);
        let info = own.or(problem.tests.last()).map(|test| test.info.clone()).unwrap_or_default();
        // A built-in solver reads any text as it comes.
        let has_solver = problem.is_built_in() && problem.settings.reference.is_none();
        let input = if has_solver { raw } else { cleaned(problem, raw)? };
        Ok(Self { input, file, info, own })
    }

    /// The answer is `stated`, or stored with the test or beside the input, or else the reference's.
    /// `output` is the file that is being checked, which cannot be its own answer.
    pub fn with_answer(
        &self,
        jury: &mut Jury<'_>,
        problem: &Problem,
        stated: Option<&Path>,
        output: Option<&Path>,
    ) -> Result<Test> {
        let answer = if let Some(path) = stated {
            Blob::at(path)?
        } else if jury.has_exact_solver() {
            self.solve(jury)?
        } else if let Some(answer) = self.own.and_then(|test| test.stored.get(ANSWER)) {
            answer.clone()
        } else if let Some(path) = self.answer_beside(output) {
            Blob::at(&path)?
        } else if problem.interactor.is_some() {
            Blob::default()
        } else {
            self.solve(jury).context("the input has no stored answer (--answer gives one)")?
        };
        Test::new(self.info.clone(), self.input.clone(), Some(cleaned(problem, answer)?))
    }

    fn answer_beside(&self, output: Option<&Path>) -> Option<PathBuf> {
        let input = Path::new(&self.file);
        let mut paths = ["ans", "out"].into_iter().map(|extension| input.with_extension(extension));
        paths.find(|path| path.exists() && path != input && Some(path.as_path()) != output)
    }

    /// A reference that fails on an invalid input is not to blame.
    pub fn solve(&self, jury: &mut Jury<'_>) -> Result<Blob> {
        let mut solved = jury.try_solve(jury.reference()?, &self.info, &self.input);
        if jury.has_exact_solver() {
            // Its errors name a line of the input.
            solved = solved.with_context(|| self.file.clone());
        }
        let failure = match solved? {
            Ok(solved) => return Ok(solved.answer),
            Err(unsolved) => unsolved.cause,
        };
        match jury.rejection(&self.info, &self.input)? {
            Some(cause) => bail!("{} is invalid: {cause}\n{failure}", self.file),
            None => Err(Blame::Judge.error(failure)),
        }
    }
}

/// Of several tests with this input, the one that `path` names.
fn test_with_input<'a>(problem: &'a Problem, input: &Blob, path: &Path) -> Option<&'a TestSpec> {
    let is_same = |own: &Blob| own.len() == input.len() && own.digest().ok() == input.digest().ok();
    let mut found = Vec::new();
    for test in problem.tests.iter().chain(&problem.other_tests) {
        if test.info.purpose == Purpose::Judging && test.stored.get(INPUT).is_some_and(is_same) {
            found.push(test);
        }
    }
    let named = found.iter().find(|test| path.with_extension("").ends_with(&test.info.name));
    named.or(found.first()).copied()
}

/// Without Windows line ends and a byte-order mark, unless the data is to be exact.
pub fn cleaned(problem: &Problem, file: Blob) -> Result<Blob> {
    if problem.settings.exact_data {
        return Ok(file);
    }
    Ok(file.cleaned()?.unwrap_or(file))
}
