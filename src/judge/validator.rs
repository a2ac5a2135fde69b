//! A package's output validator, in a sandbox of its own that the submission cannot see.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use anyhow::{Context, Result, bail, ensure};

use super::verdict;
use crate::problem::{Award, Test};
use crate::program::{Program, Run, Runner};
use crate::sandbox::{Ending, Folder, Host, Limits, Outcome, Stream, empty_folder};
use crate::{files, text};

/// The exit codes of the package format. Any other is a failure, 0 included.
pub const ACCEPT: i32 = 42;
const REJECT: i32 = 43;

pub struct Validator<'a> {
    pub runner: Runner<'a>,
    pub limits: Limits,
    work: Folder,
}

#[derive(Default)]
pub struct Ruling {
    pub accepted: bool,
    pub message: String,
    pub points: Option<f64>,
    /// An interactive validator rejected what it was sent, whatever the program did afterwards.
    pub came_first: bool,
}

impl<'a> Validator<'a> {
    pub fn new(host: &Host<'_>, program: &'a Program, limits: Limits) -> Result<Self> {
        let work = host.workspace.folder()?;
        Ok(Self { runner: program.start(host, Some(work.path()))?, limits, work })
    }

    pub fn check(&mut self, test: &Test, output: &[u8]) -> Result<Ruling> {
        let arguments = self.prepare(test)?;
        let Run { outcome, stderr, .. } = self.runner.run(&arguments, output, self.limits)?;
        self.ruling(test, &outcome, &stderr)
    }

    /// Lays out the test's files, and returns the validator's arguments.
    pub fn prepare(&self, test: &Test) -> Result<Vec<String>> {
        empty_folder(self.work.path())?;
        self.work.write("test.in", &test.input.read()?)?;
        self.work.write("test.ans", &test.answer.read()?)?;
        let feedback = self.work.path().join("feedback");
        fs::create_dir(&feedback)?;
        fs::set_permissions(&feedback, fs::Permissions::from_mode(0o777))?;
        let work = self.runner.sandbox.places().work;
        let paths =
            ["test.in", "test.ans", "feedback/"].map(|name| format!("{}/{name}", work.display()));
        Ok(paths.into_iter().chain(test.checker_arguments.iter().cloned()).collect())
    }

    pub fn ruling(&self, test: &Test, outcome: &Outcome, stderr: &Stream) -> Result<Ruling> {
        let said = || Ok::<_, std::io::Error>(text::one_line(stderr.head(4096)?.trim_ascii(), 300));
        let accepted = match (outcome.passed, outcome.ending) {
            (None, Ending::Exited(code @ (ACCEPT | REJECT))) => code == ACCEPT,
            _ => {
                let failure = verdict::of_outcome(outcome, &self.limits, false);
                let cause =
                    failure.map_or_else(|| verdict::describe(outcome.ending), |(_, cause)| cause);
                bail!(
                    "the output validator failed ({cause}); it must exit with 42 or 43. {}",
                    said()?
                );
            }
        };
        let message = ["judgemessage.txt", "teammessage.txt"]
            .into_iter()
            .find_map(|name| self.feedback(name));
        let message = match message {
            Some(message) => text::one_line(message.trim_ascii(), 300),
            None if accepted => String::new(),
            None => Some(said()?)
                .filter(|it| !it.is_empty())
                .unwrap_or_else(|| "the output validator rejects it".to_owned()),
        };
        let points = if accepted {
            self.points(test.award).context("the output validator gave a bad score")?
        } else {
            None
        };
        Ok(Ruling { accepted, message, points, came_first: false })
    }

    fn points(&self, award: Award) -> Result<Option<f64>> {
        if award == Award::Ignored {
            return Ok(None);
        }
        let number = |name: &str| {
            let parse = |content: Vec<u8>| {
                let number = String::from_utf8_lossy(&content)
                    .trim()
                    .parse::<f64>()
                    .ok()
                    .filter(|it| it.abs() < 1e15);
                number.with_context(|| format!("{name} holds no number"))
            };
            self.feedback(name).map(parse).transpose()
        };
        match (award, number("score.txt")?, number("score_multiplier.txt")?) {
            (Award::Required, None, _) => bail!("score.txt is missing"),
            (_, None, None) => Ok(None),
            (Award::Optional | Award::Required, Some(points), None) => Ok(Some(points)),
            (Award::UpTo(most), Some(points), None) => {
                ensure!((0.0..=most + 1e-9).contains(&points), "{points} is outside 0 to {most}");
                Ok(Some(points))
            }
            (Award::UpTo(most), None, Some(share)) => {
                ensure!((0.0..=1.0).contains(&share), "the multiplier {share} is outside 0 to 1");
                Ok(Some(most * share))
            }
            _ => bail!("this test's group does not take such a score"),
        }
    }

    /// Links are not followed: the judge can read more than the validator may.
    fn feedback(&self, name: &str) -> Option<Vec<u8>> {
        let path = self.work.path().join("feedback").join(name);
        let is_plain = path.is_file() && path.canonicalize().is_ok_and(|real| real == path);
        is_plain
            .then(|| files::read(&path).ok())
            .flatten()
            .filter(|content| !content.trim_ascii().is_empty())
    }
}
