//! Many contests run Python with PyPy, so their solutions may be too slow for CPython.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use serde::Deserialize;

use super::ExampleResult;
use crate::files;
use crate::judge::{Skipping, Task, judge_all, must_be_in_time};
use crate::notice::Contest;
use crate::problem::{Example, JuryProgram, Problem};
use crate::program::{BuildInput, Language, Machine, Pattern};
use crate::progress::Progress;
use crate::report::{TestResult, Verdict};

const CPYTHON: &str = "python";
const PYPY: &str = "pypy";

/// A language in the `languages.yaml` of BAPCtools and problemtools.
#[derive(Default, Deserialize)]
#[serde(default)]
struct ContestLanguage {
    priority: i64,
    /// Patterns, with spaces between them.
    files: String,
    /// A regular expression for the first line.
    shebang: Option<String>,
    run: String,
}

impl ContestLanguage {
    fn claims(&self, source: &BuildInput) -> bool {
        let Some((name, text)) = source.own_code().next() else { return false };
        let name = files::base_name(name);
        let first_line = text.lines().next().unwrap_or_default();

        self.files.split_whitespace().any(|pattern| crate::text::glob_matches(pattern, name))
            && self.shebang.as_ref().is_none_or(|regex| Pattern::new(regex).is_match(first_line))
    }

    fn is_pypy(&self) -> bool {
        let command = self.run.split_whitespace().next().unwrap_or_default();
        files::base_name(command).starts_with(PYPY)
    }
}

/// Gives PyPy to the submissions for which the `languages.yaml` beside the problem names it.
pub(super) fn follow_contest(machine: &Machine, problem: &mut Problem) {
    let languages = &machine.languages;
    let has_python = problem.examples.iter().any(|example| python_source(example).is_some());
    if !has_python || languages.is_chosen(CPYTHON) {
        return;
    }
    let Some(path) = languages_file(problem) else { return };
    let table = match read_languages(&path) {
        Ok(table) => table,
        Err(error) => {
            let error = format!("{error:#}");
            problem.notices.push(Contest::UnreadableLanguages { error: error.into() }.into());
            return;
        }
    };

    let pypy = installed_pypy(machine);
    let mut is_named = false;
    for example in &mut problem.examples {
        let Some(source) = python_source(example) else { continue };
        let claiming = table.values().filter(|language| language.claims(source));
        if claiming.max_by_key(|language| language.priority).is_some_and(ContestLanguage::is_pypy) {
            is_named = true;
            if let Some(pypy) = &pypy {
                *example = with_language(example, pypy);
            }
        }
    }

    if is_named {
        let notice = if pypy.is_some() { Contest::RunsWithPyPy } else { Contest::PyPyIsMissing };
        problem.notices.push(notice.into());
    }
}

/// Judges again, with PyPy, each Python submission that must be in time and was not.
pub(super) fn try_slow_examples(
    machine: &Machine,
    task: &Task,
    results: &mut [ExampleResult],
    progress: &dyn Progress,
) {
    let mut places = Vec::new();
    let mut slow_examples = Vec::new();
    for example in &task.problem.examples {
        if let Some(place) = results.iter().position(|result| is_too_slow(example, result))
            && let Some(pypy) = installed_pypy(machine)
        {
            places.push(place);
            slow_examples.push(with_language(example, &pypy));
        }
    }
    if slow_examples.is_empty() {
        return;
    }

    let skipping = Skipping { timeouts: Some(1), ..Skipping::default() };
    let entries: Vec<_> =
        slow_examples.iter().map(|example| task.entry_of(example, skipping.clone())).collect();
    let judged = judge_all(machine, &entries, "Trying PyPy", progress);
    for (place, judged) in places.into_iter().zip(judged) {
        // Only an interrupted run has this verdict.
        if judged.submission.verdict != Verdict::Skip {
            results[place].with_pypy = Some(judged.submission);
        }
    }
}

fn is_too_slow(example: &Example, result: &ExampleResult) -> bool {
    let submission = &result.submission;
    let is_late =
        |test: &TestResult| test.verdict == Verdict::Tle && must_be_in_time(example, &test.name);
    submission.source == example.program.name
        && submission.language == CPYTHON
        && result.fault.is_some()
        && submission.tests.iter().any(is_late)
}

fn python_source(example: &Example) -> Option<&BuildInput> {
    example.program.source.as_ref().ok().filter(|source| source.language.id == CPYTHON)
}

fn installed_pypy(machine: &Machine) -> Option<Arc<Language>> {
    machine.languages.named(PYPY).ok().filter(|pypy| pypy.toolchain().is_ok())
}

fn with_language(example: &Example, language: &Arc<Language>) -> Example {
    let program = JuryProgram {
        name: example.program.name.clone(),
        source: example.program.source.clone(),
        preferred: Some(Arc::clone(language)),
    };
    Example { program: Arc::new(program), ..example.clone() }
}

fn languages_file(problem: &Problem) -> Option<PathBuf> {
    let root = Path::new(problem.location.as_ref()?).canonicalize().ok()?;
    let path = root.parent()?.join("languages.yaml");
    path.is_file().then_some(path)
}

fn read_languages(path: &Path) -> Result<BTreeMap<String, ContestLanguage>> {
    let table: Option<BTreeMap<String, ContestLanguage>> =
        serde_saphyr::from_str(&files::read_text(path)?)?;
    let mut table = table.unwrap_or_default();
    // The file is laid over the tool's own table, so it need not repeat these.
    if let Some(python) = table.get_mut("python3").filter(|python| python.files.is_empty()) {
        python.files = "*.py *.py3".to_owned();
    }
    Ok(table)
}
