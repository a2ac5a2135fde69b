//! Reads the course file. Every error names its line.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail, ensure};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_aux::serde_introspection::serde_introspect as keys_of;
use toml::Spanned;
use toml::de::{DeString, DeTable};

use super::folder::ProblemFolder;
use super::late::{LateSection, LateTable};
use super::{Course, CourseProblem, Decisions, Table, Worth};
use crate::formats::builtin;
use crate::settings::{ClassOptions, Options};
use crate::{files, text};

const FORMAT: u32 = 1;
const MAX_BYTES: u64 = 4 << 20;

/// A table holds the keys of several structs. The text is read once for each of them, because
/// serde's `flatten` would lose the line of an error.
#[derive(Clone)]
pub(super) struct CourseText {
    pub path: PathBuf,
    pub content: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Header {
    format: Option<u32>,
    title: Option<String>,
    hide_tests: Option<bool>,
}

#[derive(Deserialize)]
struct ProblemsIn {
    problems_in: Option<Spanned<PathBuf>>,
}

#[derive(Deserialize)]
struct Location {
    path: Option<PathBuf>,
}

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

/// The tables of one kind, and the keys that they may have.
struct Home<'a> {
    name: &'a str,
    keys: &'a [&'a str],
    tables: Vec<&'a DeTable<'a>>,
}

impl Course {
    pub fn load(path: &Path) -> Result<Self> {
        let size = fs_err::metadata(path)?.len();
        ensure!(size <= MAX_BYTES, "{} is larger than the limit of 4 MiB", path.display());
        Self::parse(CourseText { path: path.to_owned(), content: files::read_text(path)? })
    }

    pub(super) fn parse(text: CourseText) -> Result<Self> {
        let header: Header = text.read()?;
        if let Some(format) = header.format.filter(|format| *format != FORMAT) {
            bail!("{} has format {format}, and this verdikt reads {FORMAT}", text.path.display());
        }
        text.check_keys()?;

        let shared_options = text.read::<Options>()?.relative_to(text.folder());
        let problem_folder = text
            .read::<ProblemsIn>()?
            .problems_in
            .map(|path| ProblemFolder::read(text.folder().join(path.get_ref()), text.place(&path)));
        let course = Self {
            title: header.title,
            hide_tests: header.hide_tests,
            class_options: text.read::<ClassOptions>()?.relative_to(text.folder()),
            problems: text.problems(&shared_options, problem_folder.as_ref())?,
            problem_folder,
            shared_options,
            late_rule: text.read::<LateSection>()?.rule(),
            contestants: text.read::<Contestants>()?.contestants,
            text,
        };
        let is_folder_absent = course.problem_folder.as_ref().is_some_and(ProblemFolder::is_empty);
        if !course.problems.is_empty() && !is_folder_absent {
            course.check_problems(&[])?;
        }
        course.check_penalties()?;
        Ok(course)
    }

    fn check_penalties(&self) -> Result<()> {
        for decisions in self.contestants.values() {
            if let Some(penalty) = &decisions.penalty_percent {
                ensure!(
                    (0.0..=100.0).contains(penalty.get_ref()),
                    "{}: `penalty_percent` must be from 0 to 100",
                    self.text.place(penalty)
                );
            }
        }
        Ok(())
    }

    /// The settings that only `grade` can apply, as they are typed, by their dotted keys.
    pub fn typed_settings(&self) -> BTreeMap<String, String> {
        let needs_judging = |key: &str| {
            // `stress` changes no verdict, so results stay valid with or without it.
            !["contestants", "late", "stress"].contains(&key)
                && !keys_of::<Header>().contains(&key)
                && !keys_of::<Worth>().contains(&key)
        };
        let mut top: toml::Table = self.text.read().unwrap_or_default();
        let mut tables = Vec::new();
        if let Some(toml::Value::Table(problems)) = top.remove("problems") {
            for (name, problem) in problems {
                if let toml::Value::Table(table) = problem {
                    tables.push((format!("problems.{name}."), table));
                }
            }
        }
        tables.push((String::new(), top));

        let mut settings = BTreeMap::from_iter(self.typed_additions());
        for (prefix, table) in tables {
            for (key, value) in table {
                if needs_judging(&key) {
                    settings.insert(format!("{prefix}{key}"), value.to_string());
                }
            }
        }
        settings
    }
}

impl CourseText {
    /// As in "course.toml, line 7".
    pub fn place<T>(&self, of: &Spanned<T>) -> String {
        let before = self.content.as_bytes().get(..of.span().start).unwrap_or_default();
        let line = before.iter().filter(|byte| **byte == b'\n').count() + 1;
        format!("{}, line {line}", self.path.display())
    }

    fn folder(&self) -> &Path {
        files::parent(&self.path)
    }

    fn read<T: DeserializeOwned>(&self) -> Result<T> {
        toml::from_str(&self.content).map_err(|error| {
            let place = self.place(&Spanned::new(error.span().unwrap_or_default(), ()));
            anyhow!("{place}: {}", error.message())
        })
    }

    fn check_keys(&self) -> Result<()> {
        let options = keys_of::<Options>();
        let sections = ["problems", "contestants", "late"];
        let top_keys = [keys_of::<Header>(), keys_of::<ClassOptions>(), options, &sections];
        let problem_keys = [keys_of::<Location>(), keys_of::<Worth>(), options];

        let top = DeTable::parse(&self.content)?.into_inner();
        let late = top.get("late").and_then(|value| value.get_ref().as_table());
        let homes = [
            Home {
                name: "at the top of the file, above the first table",
                keys: &[&top_keys.concat(), keys_of::<ProblemsIn>()].concat(),
                tables: vec![&top],
            },
            Home {
                name: "under [problems.NAME]",
                keys: &problem_keys.concat(),
                tables: tables_under(&top, "problems"),
            },
            Home {
                name: "under [contestants.NAME]",
                keys: keys_of::<Decisions>(),
                tables: tables_under(&top, "contestants"),
            },
            Home {
                name: "under [late]",
                keys: keys_of::<LateTable>(),
                tables: Vec::from_iter(late),
            },
        ];
        for home in &homes {
            for key in home.tables.iter().flat_map(|table| table.keys()) {
                self.check_key(key, home, &homes)?;
            }
        }
        Ok(())
    }

    fn check_key(
        &self,
        key: &Spanned<DeString<'_>>,
        own: &Home<'_>,
        all: &[Home<'_>],
    ) -> Result<()> {
        let name: &str = key.get_ref();
        if own.keys.contains(&name) {
            return Ok(());
        }

        let place = self.place(key);
        let homes: Vec<&str> =
            all.iter().filter(|home| home.keys.contains(&name)).map(|home| home.name).collect();
        ensure!(homes.is_empty(), "{place}: `{name}` belongs {}", homes.join(", or "));
        let suggestion = text::suggestion(name, own.keys.iter().copied());
        bail!("{place}: there is no key `{name}`{suggestion}")
    }

    fn problems(
        &self,
        shared: &Options,
        folder: Option<&ProblemFolder>,
    ) -> Result<Vec<CourseProblem>> {
        let mut options = self.read::<Problems<Options>>()?.problems;
        let mut worths = self.read::<Problems<Worth>>()?.problems;
        let mut locations = Vec::from_iter(self.read::<Problems<Location>>()?.problems);
        locations.sort_by_key(|(key, _)| key.span().start);

        let mut problems = Vec::new();
        for (key, location) in locations {
            let name = key.get_ref();
            let argument = self.argument(&key, location, folder)?;
            let worth = worths.remove(&key).unwrap_or_default();
            if worth.points.is_some() && worth.weight.is_some() {
                bail!("{}: give {name} `points` or a `weight`, not both", self.place(&key));
            }
            let own = options.remove(&key).unwrap_or_default().relative_to(self.folder());
            let options = own.over(shared.clone());
            problems.push(CourseProblem { argument, name: Some(name.clone()), options, worth });
        }
        Ok(match folder {
            Some(folder) => folder.with(problems, shared),
            None => problems,
        })
    }

    /// What `--problem` would be given for this problem.
    fn argument(
        &self,
        key: &Spanned<String>,
        location: Location,
        folder: Option<&ProblemFolder>,
    ) -> Result<PathBuf> {
        if let Some(path) = location.path {
            return Ok(self.folder().join(path));
        }
        let name = key.get_ref();
        if let Some(folder) = folder {
            if let Some(path) = folder.path_of(name) {
                return Ok(path);
            }
            ensure!(
                builtin::names().contains(&name.as_str()),
                "{}: {} holds no problem `{name}`{}",
                self.place(key),
                folder.path.display(),
                text::suggestion(name, folder.names())
            );
        }
        ensure!(
            builtin::names().contains(&name.as_str()),
            "{}: no built-in problem is called `{name}`, and it has no `path`{}",
            self.place(key),
            text::suggestion(name, builtin::names())
        );
        Ok(PathBuf::from(name))
    }
}

fn tables_under<'a>(top: &'a DeTable<'a>, section: &str) -> Vec<&'a DeTable<'a>> {
    let Some(section) = top.get(section).and_then(|value| value.get_ref().as_table()) else {
        return Vec::new();
    };
    section.values().filter_map(|value| value.get_ref().as_table()).collect()
}
