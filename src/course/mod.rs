//! The course file: the settings of a grading, and the teacher's decisions about contestants.
//!
//! `file` reads it, `teams` finds the contestants that it names, and `decide` puts its decisions
//! into a report. `changes` compares its settings with stored results, and `lock` remembers which
//! source each score was set on.

mod also;
mod changes;
mod decide;
mod file;
mod folder;
mod late;
mod lock;
mod teams;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use serde::{Deserialize, Deserializer};
use toml::Spanned;

pub use decide::problems_without_points;
pub use teams::Coverage;

use self::file::CourseText;
use self::folder::ProblemFolder;
use crate::report::{LateRule, Points, ProblemInfo};
use crate::roster::Pin;
use crate::settings::{self, ClassOptions, Options};
use crate::text;

/// Each key knows its place in the file.
type Table<T> = BTreeMap<Spanned<String>, T>;

#[derive(Clone)]
pub struct Course {
    text: CourseText,
    pub title: Option<String>,
    pub hide_tests: Option<bool>,
    pub class_options: ClassOptions,
    /// Those at the top of the file, which hold for every problem.
    pub shared_options: Options,
    /// In the order of the file.
    pub problems: Vec<CourseProblem>,
    late_rule: Option<LateRule>,
    problem_folder: Option<ProblemFolder>,
    contestants: Table<Decisions>,
}

/// A problem to grade: one that the course file lists, or that a flag names.
#[derive(Clone, Default)]
pub struct CourseProblem {
    /// A built-in problem's name, or a path.
    pub argument: PathBuf,
    /// What the course file calls it.
    pub name: Option<String>,
    pub options: Options,
    pub worth: Worth,
}

/// What a problem counts for in the total.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default)]
pub struct Worth {
    #[serde(deserialize_with = "read_amount")]
    points: Option<f64>,
    #[serde(deserialize_with = "read_amount")]
    weight: Option<f64>,
}

/// One table under `[contestants]`.
#[derive(Clone, Default, Deserialize)]
#[serde(default)]
struct Decisions {
    also: Vec<Spanned<PathBuf>>,
    entry: Table<String>,
    score: Table<f64>,
    penalty_percent: Option<Spanned<f64>>,
    partners: Vec<Spanned<String>>,
    comment: String,
    /// The name is no typo: this contestant has handed in nothing.
    absent: bool,
}

impl Course {
    pub fn path(&self) -> &Path {
        &self.text.path
    }

    pub fn problem_names(&self) -> impl Iterator<Item = &str> {
        self.problems.iter().filter_map(|problem| problem.name.as_deref())
    }

    /// Every problem in a decision must be one of the file's own, or one of `graded`.
    pub fn check_problems(&self, graded: &[&str]) -> Result<()> {
        let known: Vec<&str> = self.problem_names().chain(graded.iter().copied()).collect();
        for decisions in self.contestants.values() {
            for key in decisions.entry.keys().chain(decisions.score.keys()) {
                let name = key.get_ref();
                if !known.contains(&name.as_str()) {
                    let suggestion = text::suggestion(name, known.iter().copied());
                    bail!("{}: no problem is called `{name}`{suggestion}", self.text.place(key));
                }
            }
        }
        Ok(())
    }

    /// The files that the teacher has chosen, for the problems that are `graded`.
    pub fn pins(&self, graded: &[&str]) -> Vec<Pin> {
        let mut pins = Vec::new();
        for (contestant, decisions) in &self.contestants {
            for (key, file) in &decisions.entry {
                if let Some(problem) = graded.iter().position(|name| name == key.get_ref()) {
                    pins.push(Pin {
                        contestant: contestant.get_ref().clone(),
                        problem,
                        file: file.clone(),
                        place: self.text.place(key),
                    });
                }
            }
        }
        pins
    }
}

impl Worth {
    fn is_stated(self) -> bool {
        self.points.is_some() || self.weight.is_some()
    }

    pub fn apply(self, problem: &mut ProblemInfo) -> Result<()> {
        let mut weight = self.weight.unwrap_or(1.0);
        if let Some(points) = self.points {
            ensure!(
                problem.max_score.0 > 0.0,
                "{} has no highest score to scale to `points`: give it a `weight`",
                problem.name
            );
            weight = points / problem.max_score.0;
        }
        problem.has_stated_worth = self.is_stated();
        problem.points = self.points.map(Points);
        problem.weight = Points::new(weight);
        Ok(())
    }
}

fn read_amount<'de, D: Deserializer<'de>>(from: D) -> Result<Option<f64>, D::Error> {
    settings::read_number(from, |text| match text.parse() {
        Ok(amount @ 0.0..=1e6) => Ok(Some(amount)),
        _ => bail!("expected a number from 0 to 1000000"),
    })
}
