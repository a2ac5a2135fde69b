//! From `--problem`, `--tests` and `--seed` to problems that are ready to judge against.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::Args;

use super::flags::{LimitFlags, Seed};
use super::session::Session;
use crate::judge::Judge;
use crate::problem::icpc::{self, Jury, TimeRule};
use crate::problem::{Problem, builtin};
use crate::puzzle::Puzzle;

const USUAL_TESTS: &str = "testdata";

#[derive(Args)]
#[command(next_help_heading = "Tests")]
pub struct TestFlags {
    /// Use the pairs DIR/PROBLEM/*.in and *.ans [default: ./testdata, or else the default seed's]
    #[arg(long, value_name = "DIR")]
    pub tests: Option<PathBuf>,
    /// Use the tests of this seed, or of a fresh one with `random`
    #[arg(long, value_name = "N", value_parser = Seed::parse, conflicts_with = "tests")]
    pub seed: Option<Seed>,
}

#[derive(Default)]
pub struct Selection {
    pub problems: Vec<Selected>,
    /// Built-in problems for which `--tests` holds nothing.
    pub without_tests: Vec<&'static str>,
    /// Where tests and answers lie.
    pub private: Vec<PathBuf>,
    pub warnings: Vec<String>,
}

pub struct Selected {
    pub problem: Problem,
    pub package: Option<(Jury, TimeRule)>,
}

/// A built-in problem's name wins over a folder of that name, which can be given as `./chomp`.
pub fn puzzle_or_package(argument: &Path) -> Result<Option<&'static dyn Puzzle>> {
    match builtin::named(&argument.to_string_lossy()) {
        Ok(puzzle) => Ok(Some(puzzle)),
        Err(_) if argument.exists() => Ok(None),
        Err(error) => Err(anyhow::anyhow!("{error}, and no package lies at that path")),
    }
}

impl Selection {
    /// With no `arguments`, the built-in problems.
    pub fn new(
        arguments: &[PathBuf],
        flags: &TestFlags,
        limits: &LimitFlags,
        session: &Session,
    ) -> Result<Self> {
        let usual: Vec<PathBuf> = builtin::names().into_iter().map(PathBuf::from).collect();
        let arguments = if arguments.is_empty() { &usual } else { arguments };
        let seed = flags.seed.map(Seed::draw).transpose()?;
        let mut selection = Self { private: vec![USUAL_TESTS.into()], ..Self::default() };
        if let Some(folder) = &flags.tests {
            std::fs::read_dir(folder)
                .with_context(|| format!("cannot read the tests in {}", folder.display()))?;
            selection.private.push(folder.clone());
        }
        for (place, argument) in
            arguments.iter().enumerate().filter(|(place, it)| !arguments[..*place].contains(it))
        {
            match puzzle_or_package(argument)? {
                Some(puzzle) => selection.add_puzzle(
                    puzzle,
                    flags.tests.as_deref(),
                    seed,
                    arguments.len() == 1,
                    session,
                )?,
                None => selection.add_package(&arguments[place], session)?,
            }
        }
        let has_puzzle = selection.problems.iter().any(|it| it.package.is_none())
            || !selection.without_tests.is_empty();
        ensure!(
            has_puzzle || (flags.tests.is_none() && seed.is_none()),
            "--tests and --seed are for the built-in problems; a package has its own tests"
        );
        if let Some(folder) = flags.tests.as_ref().filter(|_| selection.problems.is_empty()) {
            anyhow::bail!(
                "there are no tests in {}: expected .in and .ans files in {}",
                folder.display(),
                folder.join(selection.without_tests.join(" or ")).display()
            );
        }
        let mut names = selection.names();
        names.sort_unstable();
        ensure!(
            names.windows(2).all(|pair| pair[0] != pair[1]),
            "two of the problems have the same name"
        );
        selection.problems.iter_mut().for_each(|selected| limits.apply(&mut selected.problem));
        Ok(selection)
    }

    fn add_puzzle(
        &mut self,
        puzzle: &'static dyn Puzzle,
        tests: Option<&Path>,
        seed: Option<u64>,
        is_alone: bool,
        session: &Session,
    ) -> Result<()> {
        let own = tests.unwrap_or(Path::new(USUAL_TESTS)).join(puzzle.name());
        // With one problem, the folder of its tests may be named itself.
        let folder = tests.filter(|_| is_alone && !own.exists()).unwrap_or(&own);
        self.private.push(folder.to_owned());
        let on_disk = if seed.is_none() {
            builtin::from_folder(puzzle, folder, &mut self.warnings)?
        } else {
            None
        };
        match (on_disk, tests) {
            (Some(problem), _) => self.problems.push(Selected { problem, package: None }),
            (None, Some(_)) => self.without_tests.push(puzzle.name()),
            (None, None) => {
                let problem = builtin::from_seed(
                    puzzle,
                    seed.unwrap_or(builtin::DEFAULT_SEED),
                    &session.cache,
                )?;
                self.problems.push(Selected { problem, package: None });
            }
        }
        Ok(())
    }

    fn add_package(&mut self, path: &Path, session: &Session) -> Result<()> {
        let icpc::Package { problem, time_rule, jury, warnings } =
            icpc::load(path, &session.languages, &session.workspace)?;
        self.warnings.extend(warnings);
        self.private.push(path.to_owned());
        self.problems.push(Selected { problem, package: Some((jury, time_rule)) });
        Ok(())
    }

    pub fn names(&self) -> Vec<&str> {
        self.problems.iter().map(|selected| selected.problem.name.as_str()).collect()
    }

    pub fn most_memory(&self) -> u64 {
        self.problems.iter().map(|selected| selected.problem.limits.memory).max().unwrap_or(0)
    }

    /// Gives each package that states no time limit the one that its submissions imply.
    pub fn derive_time_limits(
        &mut self,
        limits: &LimitFlags,
        judge: &Judge<'_>,
        session: &Session,
    ) -> Result<()> {
        for Selected { problem, package } in &mut self.problems {
            let Some((jury, rule)) = package
                .as_ref()
                .filter(|(_, rule)| rule.stated.is_none() && limits.time_limit.is_none())
            else {
                continue;
            };
            let examples = jury.examples(&session.languages, &mut Vec::new())?;
            let _spinner =
                super::console::progress(0, "{spinner} Timing the jury's submissions, {elapsed}");
            let derived = judge
                .derive_time_limit(problem, &examples, *rule)
                .with_context(|| problem.name.clone());
            match derived.map_err(super::undecided)? {
                Some(cpu) => problem.limits = problem.limits.with_cpu(cpu),
                None => self.warnings.push(format!(
                    "{}: it states no time limit, and no accepted submission runs here to derive one from, so it is {} s; --time-limit sets another",
                    problem.name,
                    problem.limits.cpu.as_secs()
                )),
            }
        }
        Ok(())
    }
}
