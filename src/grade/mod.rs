//! Grading, from paths and settings to a [`Report`].
//!
//! [`Grading::plan`] settles what is to be judged, and runs nothing. [`Grading::judge`] does the rest.

mod findings;
mod problems;
mod request;
mod sources;

use std::path::PathBuf;

use anyhow::{Result, bail, ensure};

pub use problems::{Selected, Selection};
pub use request::Request;

use crate::course::Course;
use crate::formats::builtin;
use crate::judge::{self, AfterFailure, Entry, Excerpts, Task};
use crate::problem::{Problem, Scoring, TestInfo, Tool};
use crate::program::{BuildInput, Machine};
use crate::progress::Progress;
use crate::report::{
    Contestant, FORMAT, Missing, Points, ProblemInfo, Report, Rival, Shard, Submission, Verdict,
};
use crate::roster::{Chosen, Finder, Roster};
use crate::sandbox::{CPU_GRACE, MIB};
use crate::settings::Scheme;
use crate::testset::Mode;
use crate::{files, fingerprint, interrupt, text};

/// A dry run reads no test data, but its results file has a hash of the tests where that is free.
const HASHED_IN_DRY_RUN: u64 = 16 * MIB;

pub struct Grading<'a> {
    request: &'a Request,
    pub selection: Selection,
    /// How many contestants' own work counts.
    pub authors: usize,
    roster: Roster,
    /// Before a shard or some contestants were picked.
    everybody: Vec<Contestant>,
    shard: Option<Shard>,
}

impl<'a> Grading<'a> {
    pub fn plan(request: &'a Request, machine: &Machine) -> Result<Self> {
        let selection = Selection::load(request, machine)?;
        let mut roster = find_submissions(request, &selection, machine)?;
        let everybody: Vec<Contestant> =
            roster.contestants.iter().map(|it| it.contestant.clone()).collect();
        let mut teams = Vec::new();
        if let Some(course) = &request.course {
            course.check_problems(&selection.names())?;
            teams = course.teams(&everybody)?;
        }
        let find = |name: &String| match Contestant::find(everybody.iter(), name) {
            Ok(found) => Ok(&found.name),
            Err(namesakes) => bail!(Contestant::not_found(everybody.iter(), name, &namesakes)),
        };
        let mut only = request.only_contestants.iter().map(find).collect::<Result<Vec<_>>>()?;
        // Partners share a grade, so none of them can be graded alone.
        for team in &teams {
            if team.iter().any(|name| only.contains(&name)) {
                only.extend(team);
            }
        }
        roster.contestants.retain(|work| only.is_empty() || only.contains(&&work.contestant.name));
        let all_tests = || {
            selection
                .problems
                .iter()
                .flat_map(|it| it.problem.tests.iter().chain(samples(&it.problem)))
        };
        for name in &request.only_tests {
            let suggestion = || {
                text::suggestion(name, all_tests().flat_map(|it| [&*it.info.name, &it.info.group]))
            };
            ensure!(
                all_tests().any(|test| test.info.is_called(name)),
                "no test or group is called `{name}`{}",
                suggestion()
            );
        }
        let shard = request.shard.map(|(index, count)| roster.keep_shard(index, count));
        let is_partner = |name: &String| teams.iter().any(|team| team[1..].contains(name));
        let authors =
            roster.contestants.iter().filter(|it| !is_partner(&it.contestant.name)).count();
        Ok(Self { request, selection, authors, roster, everybody, shard })
    }

    pub fn is_class(&self) -> bool {
        self.everybody.len() > 1
    }

    /// Changes with any file that is judged, and with the course file.
    pub fn fingerprint(&self) -> String {
        let course = self
            .request
            .course
            .as_ref()
            .map(|course| files::read(course.path()).unwrap_or_default());
        fingerprint::of_parts([self.roster.fingerprint().into_bytes()].into_iter().chain(course))
    }

    /// What no program may see.
    pub fn private_paths(&self) -> Vec<PathBuf> {
        [self.selection.private_paths(), self.request.paths.clone(), self.request.outputs.clone()]
            .concat()
    }

    /// Who has what, with nothing judged.
    pub fn dry_run(&self, machine: &Machine, with_hashes: bool) -> Result<Report> {
        let mut described = Vec::new();
        for selected in &self.selection.problems {
            let mut problem = selected.problem.clone();
            let needs_no_program = problem.settings.seed == problem.seed
                || problem.generators.values().all(|it| matches!(it, Tool::Native(_)));
            let is_stored = problem.tests.iter().all(|it| {
                it.stored.len() >= 2 || problem.interactor.is_some() && it.generation.is_none()
            });
            let bytes: u64 = problem
                .tests
                .iter()
                .flat_map(|test| test.stored.values())
                .map(|file| file.len())
                .sum();
            if with_hashes && needs_no_program && is_stored && bytes <= HASHED_IN_DRY_RUN {
                let task =
                    Task::load(machine, problem, selected.problem.settings.seed, Mode::Judge, &())?;
                described.push((task.problem.info(Some(&task.tests)), task.problem.warnings));
            } else {
                problem.note_seed(
                    selected.problem.settings.seed,
                    problem.tests.iter().filter(|it| it.seeded_call().is_none()).count(),
                );
                described.push((problem.info(None), problem.warnings));
            }
        }
        let mut report = self.outline(described)?;
        for (contestant, problem, chosen) in self.roster.submissions() {
            let (contestant, problem) =
                (contestant.to_owned(), report.problems[problem].name.clone());
            report.submissions.push(with_choice(
                Submission { contestant, problem, ..Submission::default() },
                chosen,
            ));
        }
        report.restate();
        Ok(report)
    }

    pub fn judge(&self, machine: &Machine, progress: &dyn Progress) -> Result<Report> {
        interrupt::catch()?;
        let isolation = machine.host.isolation()?;
        let tasks = self
            .selection
            .problems
            .iter()
            .map(|it| self.task(machine, it, progress))
            .collect::<Result<Vec<Task>>>()?;
        let described = tasks
            .iter()
            .map(|task| (task.problem.info(Some(&task.tests)), task.problem.warnings.clone()));
        let mut report = self.outline(described.collect())?;
        let chosen: Vec<(&str, usize, &Chosen)> =
            self.roster.submissions().filter(|it| !tasks[it.1].tests.is_empty()).collect();
        let rivals = chosen
            .iter()
            .flat_map(|(name, problem, it)| it.rivals.iter().map(|rival| (*name, *problem, rival)));
        let entries: Vec<Entry<'_>> = (chosen.iter().copied().chain(rivals))
            .map(|(contestant, problem, chosen)| Entry {
                task: &tasks[problem],
                contestant,
                source: &chosen.path,
                load: Box::new(|| BuildInput::load(&chosen.source)),
                skipping: self.request.skipping(),
                grace: CPU_GRACE,
            })
            .collect();
        let mut judged = judge::judge_all(machine, &entries, "Judging", progress);
        let mut rivals = judged.split_off(chosen.len()).into_iter().map(|it| it.submission);
        for ((.., chosen), judged) in chosen.iter().zip(judged) {
            let mut submission = with_choice(judged.submission, chosen);
            let own = rivals.by_ref().take(chosen.rivals.len());
            submission.rivals = own
                .map(|Submission { source, verdict, score, .. }| Rival { source, verdict, score })
                .collect();
            report.cached_tests += judged.cached_tests;
            report.submissions.push(submission);
        }
        findings::add(machine, self.request, &entries[..chosen.len()], &mut report, progress);
        for task in &tasks {
            report.warnings.extend(task.doubts(machine, &report.submissions));
        }
        report.interrupted = interrupt::requested();
        for (.., Chosen { source, .. }) in chosen.iter().filter(|_| !interrupt::requested()) {
            let version = source
                .language
                .toolchain()
                .ok()
                .map(|it| it.version.clone())
                .filter(|it| !it.is_empty());
            report.compilers.extend(version.map(|version| (source.language.id.clone(), version)));
        }
        report.isolation = Some(isolation.mechanisms());
        if let Some(course) =
            self.request.course.as_ref().filter(|_| self.request.only_tests.is_empty())
        {
            course.decide(&mut report, &self.everybody)?;
        }
        report.restate();
        report.rank();
        Ok(report)
    }

    fn task(
        &self,
        machine: &Machine,
        selected: &Selected,
        progress: &dyn Progress,
    ) -> Result<Task> {
        let (mut problem, only) = (selected.problem.clone(), &self.request.only_tests);
        if !only.is_empty() {
            problem.tests.splice(..0, samples(&selected.problem).cloned());
        }
        let mut task =
            Task::load(machine, problem, selected.problem.settings.seed, Mode::Judge, progress)?;
        task.derive_time_limit(machine, progress)?;
        if only.is_empty() {
            return Ok(task);
        }
        let Task { mut problem, mut tests, .. } = task;
        let is_wanted = |test: &TestInfo| only.iter().any(|name| test.is_called(name));
        tests.retain(|test| is_wanted(&test.info));
        problem.tests.retain(|test| is_wanted(&test.info));
        problem.scoring = Scoring::of(Scheme::Test, &problem.tests);
        let mut task = Task::new(problem, tests);
        task.excerpts = Excerpts::Full;
        Ok(task)
    }

    /// All of the report that does not come from judging, given each problem and its warnings.
    fn outline(&self, described: Vec<(ProblemInfo, Vec<String>)>) -> Result<Report> {
        let (request, roster) = (self.request, &self.roster);
        let (mut problems, warnings): (Vec<ProblemInfo>, Vec<Vec<String>>) =
            described.into_iter().unzip();
        let mut unweighted = Vec::new();
        for (info, selected) in problems
            .iter_mut()
            .zip(&self.selection.problems)
            .filter(|_| request.only_tests.is_empty())
        {
            match request.weights.iter().rfind(|(name, _)| name.eq_ignore_ascii_case(&info.name)) {
                Some((_, weight)) => info.weight = Points::new(*weight),
                None if selected.worth.is_stated() => selected.worth.apply(info)?,
                None => unweighted.push(info.clone()),
            }
        }
        let mut missing = Vec::new();
        for work in &roster.contestants {
            let absent = problems.iter().enumerate().filter(|(place, it)| {
                !work.submissions.contains_key(place) && !it.groups.is_empty()
            });
            missing.extend(absent.map(|(place, info)| Missing {
                contestant: work.contestant.name.clone(),
                problem: info.name.clone(),
                unjudged: work.unjudged.get(&place).cloned().unwrap_or_default(),
            }));
        }
        problems.retain(|info| !info.groups.is_empty());
        let mut warnings =
            [&self.selection.warnings[..], &warnings.concat(), &roster.warnings].concat();
        warnings.extend(uneven_worth(&unweighted));
        if problems.iter().any(|it| it.points.is_some()) {
            warnings.extend(unweighted.iter().map(Course::lacks_points));
        }
        let left_out = self.selection.left_out(request);
        warnings.extend((!left_out.is_empty()).then(|| {
            format!("the totals leave out {}, which the course file lists", left_out.join(" and "))
        }));
        let is_shown = |it: &&crate::report::Ignored| {
            request.only_contestants.is_empty() || it.contestant.is_some()
        };
        let mut ignored: Vec<_> = roster.all_ignored().filter(is_shown).cloned().collect();
        ignored.sort();
        Ok(Report {
            format: FORMAT,
            judge: env!("CARGO_PKG_VERSION").to_owned(),
            title: request.course.as_ref().and_then(|course| course.title.clone()),
            fail_fast: request.skipping().after_failure == AfterFailure::Everything,
            skips_settled: request.skipping().after_failure == AfterFailure::Settled,
            max_timeouts: request.skipping().timeouts,
            only_tests: request.only_tests.clone(),
            settings: Some(request.settings.record()),
            course_settings: request.course.as_ref().map(Course::typed_settings),
            hide_tests: request.course.as_ref().is_some_and(|course| course.hide_tests),
            shard: self.shard.clone(),
            contestants: roster.contestants.iter().map(|work| work.contestant.clone()).collect(),
            problems,
            missing,
            ignored,
            warnings,
            ..Report::default()
        })
    }

    /// Writes the files that are judged as `folder/PROBLEM/CONTESTANT/`.
    pub fn write_sources(&self, folder: &std::path::Path) -> Result<()> {
        sources::write(&self.roster, &self.selection.names(), folder)
    }
}

/// Those that a problem keeps apart from its tests.
fn samples(problem: &Problem) -> impl Iterator<Item = &crate::problem::TestSpec> {
    problem.other_tests.iter().filter(|test| test.info.is_sample)
}

fn with_choice(mut submission: Submission, chosen: &Chosen) -> Submission {
    submission.source.clone_from(&chosen.path);
    submission.language.clone_from(&chosen.source.language.id);
    submission.companions.clone_from(&chosen.companions);
    submission.pinned_as.clone_from(&chosen.pinned_as);
    if submission.verdict != Verdict::Ac {
        submission.unjudged.clone_from(&chosen.unjudged);
    }
    match submission.score {
        Some(Points(0.0)) if submission.verdict != Verdict::Ac => {
            submission.unjudged.extend(chosen.also_unjudged.clone())
        }
        _ if submission.verdict.is_failure() => {
            submission.also_unjudged.clone_from(&chosen.also_unjudged)
        }
        _ => {}
    }
    submission.notes.splice(..0, chosen.notes.iter().cloned());
    if submission.verdict == Verdict::Ce {
        let recipe = &chosen.source.language.recipe;
        let project =
            chosen.source.files.iter().find(|it| Some(&it.name) == recipe.project_file.as_ref());
        let notes = [
            project.map(|it| format!("dependencies in {} are not fetched", it.name)),
            chosen
                .build_file
                .as_ref()
                .map(|it| format!("{it} was not run: the judge builds by its language table")),
            Some(recipe.compile_error_note.clone()).filter(|it| !it.is_empty()),
        ];
        submission.notes.extend(notes.into_iter().flatten());
    }
    submission
}

fn uneven_worth(problems: &[ProblemInfo]) -> Option<String> {
    let by_worth = |a: &&ProblemInfo, b: &&ProblemInfo| a.max_score.0.total_cmp(&b.max_score.0);
    let bounded = || problems.iter().filter(|it| it.max_score.0 > 0.0);
    let (least, most) = (bounded().min_by(by_worth)?, bounded().max_by(by_worth)?);
    (most.max_score.0 >= 10.0 * least.max_score.0).then(|| {
        format!(
            "{} is worth {} in the total and {} only {}; --weight {}={}, or `points` in a course file, makes them equal",
            most.name, most.max_score, least.name, least.max_score, least.name, Points(most.max_score.0 / least.max_score.0)
        )
    })
}

fn find_submissions(request: &Request, selection: &Selection, machine: &Machine) -> Result<Roster> {
    let excluded = [selection.private_paths(), request.outputs.clone()].concat();
    let excluded: Vec<PathBuf> =
        excluded.iter().filter_map(|path| path.canonicalize().ok()).collect();
    let (names, known) =
        (selection.names(), [builtin::names(), selection.left_out(request)].concat());
    let pins = request.course.as_ref().map(|course| course.pins(&names)).unwrap_or_default();
    let finder = Finder {
        layout: request.settings.layout,
        excluded: &excluded,
        pins: &pins,
        ..Finder::new(machine, &names, &known)
    };
    // A problem without tests is left out, but not if that would drop somebody's work.
    let all_names = [&names[..], &selection.without_tests].concat();
    if !selection.without_tests.is_empty()
        && let Ok(roster) = (Finder { graded: &all_names, ..finder }).find(&request.paths)
        && let Some((_, problem, chosen)) =
            roster.submissions().find(|(_, problem, _)| *problem >= names.len())
    {
        let (path, name) = (&chosen.path, all_names[problem]);
        bail!(
            "{path} is for {name}, and --tests holds no tests for that: add them, or leave {name} out with --problem"
        );
    }
    let roster = finder.find(&request.paths)?;
    if roster.submissions().next().is_none()
        && (!request.needs_report || roster.contestants.is_empty())
    {
        let reasons: String = roster
            .all_ignored()
            .take(10)
            .map(|it| format!("\n  {}: {}", it.path, it.reason))
            .collect();
        let advice = if names.len() > 1 {
            "; name the files after their problems, or give --problem"
        } else {
            ""
        };
        bail!("found no submission for {}{advice}{reasons}", names.join(" or "));
    }
    Ok(roster)
}
