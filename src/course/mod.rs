//! The course file: the settings of a grading, and the teacher's decisions about contestants.

mod decide;
mod seen;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer};
use serde_aux::serde_introspection::serde_introspect;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::formats::settings::{self, LimitSettings, ProblemSettings, RuleSettings};
use crate::problem::Scheme;
use crate::report::{Points, ProblemInfo};
use crate::roster::{Layout, Pin};
use crate::{files, text};

const FORMAT: u32 = 1;
const MAX_BYTES: u64 = 4 << 20;

type Table<T> = BTreeMap<Spanned<String>, T>;

#[derive(Clone)]
pub struct Course {
    path: PathBuf,
    text: String,
    pub settings: Settings,
    /// In the order of the file.
    pub problems: Vec<CourseProblem>,
    contestants: Table<Decisions>,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct Settings {
    format: Option<u32>,
    pub title: Option<String>,
    pub seed: Option<u64>,
    pub tests: Option<PathBuf>,
    pub layout: Option<Layout>,
    pub language: Vec<String>,
    pub languages: Option<PathBuf>,
    pub fail_fast: Option<FailFast>,
    pub max_timeouts: Option<std::num::NonZeroUsize>,
    pub shrink: bool,
    pub debug: bool,
    pub hide_tests: bool,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum FailFast {
    /// Every test after the first failure
    All,
    /// Only tests that can no longer change the score
    Score,
}

#[derive(Clone)]
pub struct CourseProblem {
    pub name: String,
    /// A built-in problem's name, or a path.
    pub argument: PathBuf,
    pub settings: ProblemSettings,
    pub scoring: Option<Scheme>,
    pub seed: Option<u64>,
    pub worth: Worth,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct ProblemKeys {
    path: Option<PathBuf>,
    scoring: Option<Scheme>,
    seed: Option<u64>,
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

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
struct Decisions {
    entry: Table<String>,
    score: Table<f64>,
    penalty_percent: Option<Spanned<f64>>,
    partners: Vec<Spanned<String>>,
    comment: String,
}

/// The same text is read once for each struct, which keeps the line in every error.
#[derive(Deserialize)]
struct Problems<T> {
    #[serde(default = "Table::new")]
    problems: Table<T>,
}

#[derive(Deserialize)]
struct Contestants {
    #[serde(default)]
    contestants: Table<Decisions>,
}

fn read_amount<'de, D: Deserializer<'de>>(from: D) -> Result<Option<f64>, D::Error> {
    settings::read_number(from, |text| {
        text.parse()
            .ok()
            .filter(|it| (0.0..=1e6).contains(it))
            .context("expected a number from 0 to 1000000")
    })
}

impl Worth {
    pub fn is_stated(self) -> bool {
        self.points.or(self.weight).is_some()
    }

    pub fn apply(self, problem: &mut ProblemInfo) -> Result<()> {
        let (name, most) = (&problem.name, problem.max_score.0);
        ensure!(
            self.points.is_none() || most > 0.0,
            "{name} has no highest score to scale to `points`: give it a `weight`"
        );
        problem.points = self.points.map(Points);
        problem.weight =
            Points::new(self.points.map(|points| points / most).or(self.weight).unwrap_or(1.0));
        Ok(())
    }
}

impl Course {
    pub fn load(path: &Path) -> Result<Self> {
        ensure!(
            fs_err::metadata(path)?.len() <= MAX_BYTES,
            "{} is larger than the limit of 4 MiB",
            path.display()
        );
        let (settings, problems, contestants) = Default::default();
        let mut course = Self {
            path: path.to_owned(),
            text: files::read_text(path)?,
            settings,
            problems,
            contestants,
        };
        course.settings = course.read()?;
        let format = course.settings.format.unwrap_or(FORMAT);
        ensure!(
            format == FORMAT,
            "{} has format {format}, and this verdikt reads {FORMAT}",
            path.display()
        );
        course.check_keys()?;
        for path in
            [&mut course.settings.tests, &mut course.settings.languages].into_iter().flatten()
        {
            *path = files::parent(&course.path).join(&*path);
        }
        course.problems = course.read_problems()?;
        course.contestants = course.read::<Contestants>()?.contestants;
        course.check_decisions()?;
        Ok(course)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    fn read<T: DeserializeOwned>(&self) -> Result<T> {
        toml::from_str(&self.text).map_err(|error| {
            let place = self.place(&Spanned::new(error.span().unwrap_or_default(), ()));
            anyhow::anyhow!("{place}: {}", error.message())
        })
    }

    fn place<T>(&self, at: &Spanned<T>) -> String {
        let before = self.text.as_bytes().get(..at.span().start).unwrap_or_default();
        format!(
            "{}, line {}",
            self.path.display(),
            before.iter().filter(|byte| **byte == b'\n').count() + 1
        )
    }

    fn check_keys(&self) -> Result<()> {
        let check = |table: &DeTable<'_>, known: &[&'static str]| match table
            .keys()
            .find(|key| !known.contains(&&**key.get_ref()))
        {
            Some(key) => bail!(
                "{}: there is no key `{}`{}",
                self.place(key),
                key.get_ref(),
                text::suggestion(key.get_ref(), known.iter().copied())
            ),
            None => Ok(()),
        };
        let top = DeTable::parse(&self.text)?.into_inner();
        let of_any_problem =
            [serde_introspect::<LimitSettings>(), serde_introspect::<RuleSettings>(), &["scoring"]]
                .concat();
        check(
            &top,
            &[serde_introspect::<Settings>(), &of_any_problem, &["problems", "contestants"]]
                .concat(),
        )?;
        let of_problem =
            [serde_introspect::<ProblemKeys>(), serde_introspect::<Worth>(), &of_any_problem]
                .concat();
        for (section, known) in
            [("problems", &of_problem[..]), ("contestants", serde_introspect::<Decisions>())]
        {
            let tables = top
                .get(section)
                .and_then(|it| it.get_ref().as_table())
                .into_iter()
                .flat_map(DeTable::values);
            tables
                .map(Spanned::get_ref)
                .filter_map(DeValue::as_table)
                .try_for_each(|table| check(table, known))?;
        }
        Ok(())
    }

    /// All that only `grade` can apply, by its dotted key.
    pub fn judging_settings(&self) -> BTreeMap<String, String> {
        let mut top: toml::Table = self.read().unwrap_or_default();
        let problems = top.remove("problems");
        let problems = problems.iter().filter_map(toml::Value::as_table).flatten();
        let own = problems.flat_map(|(name, keys)| {
            keys.as_table()
                .into_iter()
                .flatten()
                .map(move |(key, value)| (format!("problems.{name}."), key, value))
        });
        let all = top.iter().map(|(key, value)| (String::new(), key, value)).chain(own);
        let needs_no_judging = ["format", "title", "hide_tests", "contestants", "points", "weight"];
        all.filter(|(_, key, _)| !needs_no_judging.contains(&key.as_str()))
            .map(|(table, key, value)| (table + key, value.to_string()))
            .collect()
    }

    /// The settings at the top of the file, which hold for every problem.
    pub fn shared(&self) -> Result<(ProblemSettings, Option<Scheme>)> {
        let settings =
            ProblemSettings { limits: self.read()?, rules: self.with_paths(self.read()?) };
        Ok((settings, self.read::<ProblemKeys>()?.scoring))
    }

    fn with_paths(&self, mut rules: RuleSettings) -> RuleSettings {
        for path in [&mut rules.checker, &mut rules.reference].into_iter().flatten() {
            *path = files::parent(&self.path).join(&*path);
        }
        rules
    }

    fn read_problems(&self) -> Result<Vec<CourseProblem>> {
        let (shared, scoring) = self.shared()?;
        let mut limits = self.read::<Problems<LimitSettings>>()?.problems;
        let mut rules = self.read::<Problems<RuleSettings>>()?.problems;
        let worths = self.read::<Problems<Worth>>()?.problems;
        let mut all = Vec::from_iter(self.read::<Problems<ProblemKeys>>()?.problems);
        all.sort_by_key(|(name, _)| name.span().start);
        let problem = |(key, own): (Spanned<String>, ProblemKeys)| {
            let (name, built_in) = (key.get_ref().clone(), crate::formats::builtin::names());
            let argument = match own.path {
                Some(path) => files::parent(&self.path).join(path),
                None if built_in.contains(&name.as_str()) => PathBuf::from(&name),
                None => bail!(
                    "{}: no built-in problem is called `{name}`, and it has no `path`{}",
                    self.place(&key),
                    text::suggestion(&name, built_in)
                ),
            };
            let worth = worths.get(&key).copied().unwrap_or_default();
            ensure!(
                worth.points.zip(worth.weight).is_none(),
                "{}: give {name} `points` or a `weight`, not both",
                self.place(&key)
            );
            let (limits, rules) =
                (limits.remove(&key).unwrap_or_default(), rules.remove(&key).unwrap_or_default());
            let settings = ProblemSettings { limits, rules: self.with_paths(rules) }.or(&shared);
            Ok(CourseProblem {
                name,
                argument,
                settings,
                scoring: own.scoring.or(scoring),
                seed: own.seed.or(self.settings.seed),
                worth,
            })
        };
        all.into_iter().map(problem).collect()
    }

    /// As far as that needs no results.
    fn check_decisions(&self) -> Result<()> {
        let names: Vec<&str> = self.problems.iter().map(|it| it.name.as_str()).collect();
        if !names.is_empty() {
            self.check_problems(&names)?;
        }
        for penalty in self.contestants.values().filter_map(|it| it.penalty_percent.as_ref()) {
            ensure!(
                (0.0..=100.0).contains(penalty.get_ref()),
                "{}: `penalty_percent` must be from 0 to 100",
                self.place(penalty)
            );
        }
        Ok(())
    }

    /// Every problem in a decision must be one of the file's own, or of `graded`.
    pub fn check_problems(&self, graded: &[&str]) -> Result<()> {
        let known: Vec<&str> =
            self.problems.iter().map(|it| it.name.as_str()).chain(graded.iter().copied()).collect();
        for name in self.contestants.values().flat_map(|it| it.entry.keys().chain(it.score.keys()))
        {
            let own = name.get_ref();
            ensure!(
                known.contains(&own.as_str()),
                "{}: no problem is called `{own}`{}",
                self.place(name),
                text::suggestion(own, known.iter().copied())
            );
        }
        Ok(())
    }

    pub fn pins(&self, graded: &[&str]) -> Vec<Pin> {
        let entries = self
            .contestants
            .iter()
            .flat_map(|(name, it)| it.entry.iter().map(move |entry| (name, entry)));
        let pin =
            |(contestant, (problem, file)): (&Spanned<String>, (&Spanned<String>, &String))| {
                Some(Pin {
                    contestant: contestant.get_ref().clone(),
                    problem: graded.iter().position(|name| name == problem.get_ref())?,
                    file: file.clone(),
                    place: self.place(problem),
                })
            };
        entries.filter_map(pin).collect()
    }
}
