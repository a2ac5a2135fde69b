//! Grading, from paths and settings to a [`Report`].
//!
//! [`Grading::plan`] settles what is to be judged, and runs nothing. [`Grading::judge`] does the rest.

mod disputes;
mod findings;
mod judging;
mod more_tests;
mod outline;
mod problems;
mod request;
mod selection;
mod sources;

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

pub use request::Request;
pub use selection::Selection;

use self::selection::Selected;
use crate::course::Coverage;
use crate::formats::builtin;
use crate::problem::Problem;
use crate::program::Machine;
use crate::report::{Contestant, PUBLIC_SEED, Report, Shard};
use crate::roster::{Finder, Roster, Work};
use crate::{files, fingerprint, text};

/// How many files the error lists if none of them is a submission.
const LISTED_FILES: usize = 10;

pub struct Grading<'a> {
    request: &'a Request,
    pub selection: Selection,
    /// How many contestants' own work counts.
    pub authors: usize,
    roster: Roster,
    /// The work of those who are not graded here.
    others: Vec<Work>,
    /// Before a shard or some contestants were picked.
    everybody: Vec<Contestant>,
    shard: Option<Shard>,
}

impl<'a> Grading<'a> {
    pub fn plan(request: &'a Request, machine: &Machine) -> Result<Self> {
        let selection = Selection::load(request, machine)?;
        let mut roster = find_submissions(request, &selection, machine)?;
        let everybody: Vec<Contestant> =
            roster.contestants.iter().map(|work| work.contestant.clone()).collect();

        // A mistake in the course file is found here, before any time is spent.
        let mut teams = Vec::new();
        if let Some(course) = &request.course {
            course.check_problems(&selection.names())?;
            teams = course.teams(&everybody, Coverage::WholeClass, &mut Vec::new())?;
        }

        let mut wanted = Vec::new();
        for name in &request.only_contestants {
            let name = &Contestant::find(&everybody, name)?.name;
            wanted.push(name);
            // Partners share a grade, so none of them can be graded alone.
            if let Some(team) = teams.iter().find(|team| team.members().any(|one| one == name)) {
                wanted.extend(team.members());
            }
        }
        let is_left_out =
            |work: &mut Work| !wanted.is_empty() && !wanted.contains(&&work.contestant.name);
        let mut others: Vec<Work> = roster.contestants.extract_if(.., is_left_out).collect();
        // The tests of a spec have no names until they are made.
        if !selection.problems().any(Problem::can_make_tests_from_spec) {
            check_test_names(&request.only_tests, selection.problems())?;
        }
        let shared = teams.iter().filter(|team| !team.partners.is_empty());
        let members: Vec<Vec<&String>> = shared.map(|team| team.members().collect()).collect();
        let shard = request
            .shard
            .map(|(index, count)| roster.keep_shard(index, count, &members, &mut others));

        let is_partner = |name: &String| teams.iter().any(|team| team.partners.contains(name));
        let names = roster.contestants.iter().map(|work| &work.contestant.name);
        let authors = names.filter(|name| !is_partner(name)).count();
        Ok(Self { request, selection, authors, roster, others, everybody, shard })
    }

    /// A class gets a private seed for each problem whose tests nobody has chosen.
    pub fn replace_public_seed(
        &mut self,
        private_seed: impl FnOnce() -> Result<u64>,
    ) -> Result<()> {
        let mut unchosen = Vec::new();
        for Selected { problem, options, .. } in &mut self.selection.selected {
            let has_no_stored_tests = problem.own_tests().next().is_none()
                || (problem.is_built_in() && problem.location.is_none());
            if has_no_stored_tests && options.seed.is_none() {
                unchosen.push(problem);
            }
        }
        if self.everybody.len() > 1 && !unchosen.is_empty() {
            let seed = private_seed()?;
            for problem in unchosen {
                problem.settings.seed = Some(seed);
            }
        }
        Ok(())
    }

    /// Whether a class is graded on tests that anybody can have.
    pub fn uses_public_tests(&self) -> bool {
        let is_public =
            |problem: &Problem| problem.is_built_in() && problem.settings.seed == Some(PUBLIC_SEED);
        self.everybody.len() > 1 && self.selection.problems().any(is_public)
    }

    /// Changes with any file that is judged, and with the course file.
    pub fn fingerprint(&self) -> String {
        let mut parts = vec![self.roster.fingerprint().into_bytes()];
        if let Some(course) = &self.request.course {
            parts.push(files::read(course.path()).unwrap_or_default());
        }
        fingerprint::of_parts(parts)
    }

    /// What no program may see.
    pub fn private_paths(&self) -> Vec<PathBuf> {
        let Request { paths, outputs, .. } = self.request;
        [self.selection.private_paths(), paths.clone(), self.request.added_paths(), outputs.clone()]
            .concat()
    }

    /// Writes the files that count as `folder/PROBLEM/CONTESTANT/`. Until there is a `report`, the
    /// latest attempt stands for the best.
    pub fn write_sources(&self, folder: &Path, report: Option<&Report>) -> Result<()> {
        sources::write(&self.roster, &self.everybody, &self.selection.names(), report, folder)
    }
}

fn check_test_names<'a>(
    names: &[String],
    problems: impl Iterator<Item = &'a Problem>,
) -> Result<()> {
    let mut tests = Vec::new();
    for problem in problems {
        tests.extend(problem.tests.iter().chain(problem.samples_apart()).map(|test| &test.info));
    }
    for name in names {
        if !tests.iter().any(|test| test.is_called(name)) {
            let known = tests.iter().flat_map(|test| [test.name.as_str(), &test.group]);
            bail!("no test or group is called `{name}`{}", text::suggestion(name, known));
        }
    }
    Ok(())
}

fn find_submissions(request: &Request, selection: &Selection, machine: &Machine) -> Result<Roster> {
    let excluded = [selection.private_paths(), request.outputs.clone()].concat();
    let excluded: Vec<PathBuf> =
        excluded.iter().filter_map(|path| path.canonicalize().ok()).collect();
    let names = selection.names();
    let left_out = selection.left_out(request);
    let known = [builtin::names(), left_out.clone()].concat();
    let pins = request.course.as_ref().map(|course| course.pins(&names)).unwrap_or_default();
    let rules = selection.rules();
    let additions = request.additions();
    let finder = Finder {
        left_out: &left_out,
        rules: &rules,
        additions: &additions,
        layout: request.settings.layout,
        excluded: &excluded,
        pins: &pins,
        ..Finder::new(machine, &names, &known)
    };
    refuse_work_without_tests(finder, request, selection)?;

    let roster = finder.find(&request.paths)?;
    let can_report = request.needs_report && !roster.contestants.is_empty();
    if roster.submissions().next().is_none() && !can_report {
        let mut message = format!("found no submission for {}", names.join(" or "));
        if names.len() > 1 {
            message += "; name the files after their problems, or give --problem";
        }
        for file in roster.all_ignored().take(LISTED_FILES) {
            message += &format!("\n  {}: {}", file.path, file.reason);
        }
        bail!(message);
    }
    Ok(roster)
}

/// A built-in problem without tests is left out, but not if that would drop somebody's work.
fn refuse_work_without_tests(
    finder: Finder<'_>,
    request: &Request,
    selection: &Selection,
) -> Result<()> {
    if selection.without_tests.is_empty() {
        return Ok(());
    }
    let names = [finder.graded, &selection.without_tests].concat();
    let finder_of_all = Finder { graded: &names, ..finder };
    let Ok(roster) = finder_of_all.find(&request.paths) else {
        return Ok(());
    };
    for (_, problem, chosen) in roster.submissions() {
        if problem >= finder.graded.len() {
            let name = names[problem];
            bail!(
                "{} is for {name}, and --tests holds no tests for that: add them, or leave {name} \
                 out with --problem",
                chosen.path
            );
        }
    }
    Ok(())
}
