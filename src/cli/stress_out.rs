//! `--stress-out`: writes the inputs that fail accepted submissions, as tests.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use walkdir::WalkDir;

use super::console;
use super::destinations::real;
use crate::gradesheet::Gradesheet;
use crate::problem::{ANSWER, INPUT};
use crate::render::terminal::Screen;
use crate::render::weak_tests::compact;
use crate::report::Counterexample;
use crate::view::{SearchView, Secrets};
use crate::{files, fingerprint, text};

const INPUT_COLUMNS: usize = 24;

#[derive(Default)]
pub struct Written {
    /// The file of each new input, and the start of its text.
    new: Vec<(PathBuf, String)>,
    /// Inputs that break a rule of the draft are not written.
    questions: usize,
    /// How many pairs were there already.
    kept: usize,
    has_unchecked_inputs: bool,
    has_majority_answers: bool,
}

/// Finds what would go wrong, before any time is spent. No work is looked for in `folder`, so it
/// must hold none of `inputs`.
pub fn check(folder: &Path, inputs: &[PathBuf]) -> Result<()> {
    ensure!(!console::is_standard_stream(folder), "--stress-out needs a folder");
    let name = folder.display();
    files::check_writable(folder, true).with_context(|| format!("cannot write {name}"))?;

    let own = real(folder);
    for input in inputs {
        let other = real(input);
        let is_mixed =
            other.starts_with(&own) || (own.starts_with(&other) && !holds_only_pairs(folder));
        ensure!(
            !is_mixed,
            "--stress-out {name} would mix tests with {}: give it its own folder",
            input.display()
        );
    }
    Ok(())
}

/// In one of the `problems`, the new tests would count at the next grading, read or not.
pub fn check_outside(folder: &Path, problems: &[PathBuf]) -> Result<()> {
    for problem in problems {
        ensure!(
            !real(folder).starts_with(real(problem)),
            "--stress-out {} is inside {}, where its tests would count: give it its own folder",
            folder.display(),
            problem.display()
        );
    }
    Ok(())
}

/// Once the problems are known.
pub fn check_subfolders(folder: &Path, problems: &[&str]) -> Result<()> {
    for problem in problems {
        let own = subfolder(folder, problem);
        files::check_writable(&own, true)
            .with_context(|| format!("cannot write {}", own.display()))?;
    }
    Ok(())
}

/// A results file may give a problem any name.
fn subfolder(folder: &Path, problem: &str) -> PathBuf {
    folder.join(text::file_name_for(problem))
}

fn holds_only_pairs(folder: &Path) -> bool {
    let entries = WalkDir::new(folder).into_iter().flatten();
    entries.filter(|entry| !entry.path().is_dir()).all(|entry| {
        let name = files::name(entry.path());
        name.starts_with('.') || name.ends_with(".in") || name.ends_with(".ans")
    })
}

pub fn write(folder: &Path, sheet: &Gradesheet<'_>) -> Result<Written> {
    let mut written = Written::default();
    for search in SearchView::of_all(sheet, Secrets::Shown) {
        write_problem(&subfolder(folder, search.problem), &search, &mut written)?;
    }
    Ok(written)
}

fn write_problem(folder: &Path, search: &SearchView<'_>, written: &mut Written) -> Result<()> {
    let mut known = HashSet::new();
    for path in files::list(folder)? {
        let is_input = path.extension() == Some(INPUT.as_ref()) && path.is_file();
        if is_input && [ANSWER, "out"].iter().any(|answer| path.with_extension(answer).exists()) {
            known.insert(files::read(&path)?);
        }
    }

    written.questions += search.questions.len();
    for found in search.failing.iter().filter_map(|input| input.example) {
        if known.insert(found.input.as_bytes().to_vec()) {
            written.new.push((write_pair(folder, found)?, compact(&found.input, INPUT_COLUMNS)));
        } else {
            written.kept += 1;
        }
        written.has_unchecked_inputs |= !found.validated;
        written.has_majority_answers |= search.is_by_majority;
    }
    Ok(())
}

/// The name comes from the input, so that copying the pair to other tests replaces none of them.
fn write_pair(folder: &Path, found: &Counterexample) -> Result<PathBuf> {
    let first_name = format!("stress-{}", &fingerprint::of(&*found.input)[..6]);
    let mut path = folder.join(&first_name);
    let is_taken = |path: &Path| {
        [INPUT, ANSWER].iter().any(|ending| path.with_extension(ending).symlink_metadata().is_ok())
    };
    let mut number = 1;
    while is_taken(&path) {
        number += 1;
        path = folder.join(format!("{first_name}-{number}"));
    }

    // Each file appears whole, and the input comes last, so that half a pair is no test.
    let answer = path.with_extension(ANSWER);
    files::write(&answer, &*found.expected)?;
    if let Err(error) = files::write(&path.with_extension(INPUT), &*found.input) {
        fs_err::remove_file(answer)?;
        return Err(error);
    }
    Ok(path.with_extension(INPUT))
}

impl Written {
    /// `results` is the file that holds this grading, if there is one.
    pub fn show(&self, screen: &mut Screen, folder: &Path, results: Option<&Path>) {
        let name = folder.display().to_string();
        if self.questions > 0 {
            screen
                .say("\nThe inputs of the questions are not written, because they may be invalid.");
        }
        if self.new.is_empty() && self.kept == 0 {
            screen.say(&format!("\nWrote no test in {name}: these results have no failing input."));
            return;
        }

        let mut summary = format!("\nWrote {} in {name}", text::count(self.new.len(), "test"));
        if self.kept > 0 {
            summary += &format!(", and left alone {} that it had", text::count(self.kept, "test"));
        }
        screen.say(&format!("{summary}."));
        for (path, input) in &self.new {
            screen.say(&format!("  {}   {input}", path.display()));
        }

        if self.has_unchecked_inputs {
            screen.say("Read the inputs first: no spec or validator has checked them.");
        }
        if self.has_majority_answers {
            screen.say("Read the answers first: they are what most of the class prints.");
        }
        let since = results.map_or("results.json".into(), Path::to_string_lossy);
        let flags = console::command(["--more-tests", &name, "--since", &since]);
        screen.say(if results.is_some() {
            "To see what they would change, grade again with:"
        } else {
            "To see what they would change, save the results with --json, and grade again with:"
        });
        screen.say(&format!("  {flags}"));
    }
}
