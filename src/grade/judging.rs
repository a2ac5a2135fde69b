//! Judges what was planned, or only lists it.

use anyhow::Result;

use super::{Grading, disputes, findings, more_tests};
use crate::gradesheet::attempts;
use crate::interrupt;
use crate::judge::{self, Entry, Excerpts, Judged, Task};
use crate::notice::{self, Building, Notice, Subject};
use crate::problem::{Problem, Scoring, TestInfo};
use crate::program::{BuildInput, Machine};
use crate::progress::Progress;
use crate::report::{Attempt, AttemptOrder, ProblemInfo, Report, Submission, Verdict};
use crate::roster::Chosen;
use crate::sandbox::{CPU_GRACE, MIB, can_fix_addresses};
use crate::settings::Scheme;
use crate::stress::Obstacle;
use crate::testset::Mode;

/// A dry run reads no test data, but its results file has a hash of the tests where that is cheap.
const HASHED_IN_DRY_RUN: u64 = 16 * MIB;

impl Grading<'_> {
    pub fn judge(&self, machine: &Machine, progress: &dyn Progress) -> Result<Report> {
        interrupt::catch()?;
        let isolation = machine.host.isolation()?;
        let mut tasks = Vec::new();
        let mut notices = Vec::new();
        for problem in self.selection.problems() {
            notices.extend(try_compile_flags(machine, problem)?);
            tasks.push(self.task(machine, problem, progress)?);
        }
        super::check_test_names(&self.request.only_tests, tasks.iter().map(|task| &task.problem))?;
        let described = tasks.iter().map(|task| (&task.problem, info_of(task)));
        let mut report = self.outline(described.collect())?;
        report.isolation = Some(isolation.mechanisms());
        report.notices.extend(notices);
        if !can_fix_addresses() {
            report.notices.push(Building::RandomAddresses.into());
        }

        // With `--test`, a problem may have no test left.
        let mut submitted: Vec<(&str, usize, &Chosen)> = self.roster.submissions().collect();
        submitted.retain(|(_, problem, _)| !tasks[*problem].tests.is_empty());
        let mut entries = Vec::new();
        for &(contestant, problem, chosen) in &submitted {
            for file in chosen.all().chain(&chosen.rivals) {
                entries.push(self.entry(contestant, &tasks[problem], file));
            }
        }

        let mut judged = judge::judge_all(machine, &entries, "Judging", progress).into_iter();
        let mut counted = Vec::new();
        for &(contestant, problem, latest) in &submitted {
            let results: Vec<Judged> = judged.by_ref().take(latest.all().count()).collect();
            let cached: Vec<usize> = results.iter().map(|result| result.cached_tests).collect();
            let mut all = with_choices(results.into_iter().map(|result| result.submission), latest);
            for (rival, result) in latest.rivals.iter().zip(judged.by_ref()) {
                let Submission { source, verdict, score, .. } = result.submission;
                let rival = Attempt { source, verdict, score, is_earlier: rival.is_earlier };
                all.iter_mut().for_each(|attempt| attempt.rivals.push(rival.clone()));
            }

            let place = attempts::place_of_best(&all);
            let chosen = latest.all().nth(place).unwrap_or(latest);
            let submission = attempts::count(all, place, &mut report.ignored);
            report.cached_tests += cached[place];
            report.notices.extend(flags_not_applied(&tasks[problem].problem, &submission));
            report.submissions.push(submission);
            counted.push(self.entry(contestant, &tasks[problem], chosen));
        }
        report.ignored.sort();

        findings::add(machine, &self.request.settings, &counted, &mut report, progress);
        for task in &tasks {
            report.notices.extend(task.check_typed_answers(machine, &report.submissions));
            report.notices.extend(disputes::notice(task, &report.submissions));
        }
        report.interrupted = interrupt::requested();
        if !report.interrupted {
            for (.., chosen) in &submitted {
                for attempt in chosen.all() {
                    add_compiler(&mut report, attempt);
                }
            }
        }
        // The grades are complete by now, even if this search is interrupted.
        if let Some(limits) = self.request.settings.stress
            && !report.interrupted
        {
            // With no reference, the answer is what most of the whole class prints.
            let mut others = Vec::new();
            for work in &self.others {
                for (&problem, chosen) in &work.submissions {
                    if matches!(
                        Obstacle::to_one_program(&tasks[problem].problem),
                        Some(Obstacle::NoReference)
                    ) {
                        others.push(self.entry(&work.contestant.name, &tasks[problem], chosen));
                    }
                }
            }
            findings::add_weak_tests(
                machine,
                limits,
                &tasks,
                [&counted, &others],
                &mut report,
                progress,
            );
        }
        if let Some(course) = &self.request.course
            && self.request.only_tests.is_empty()
        {
            // Whoever handed in nothing is in the first shard, and in no grading of one contestant.
            let is_for_class =
                self.request.only_contestants.is_empty() && !self.request.needs_report;
            let is_first = self.shard.as_ref().is_none_or(|shard| shard.index == 1);
            course.decide(&mut report, &self.everybody, is_for_class && is_first)?;
        }
        Ok(report)
    }

    fn entry<'e>(&self, contestant: &'e str, task: &'e Task, chosen: &'e Chosen) -> Entry<'e> {
        Entry {
            task,
            contestant,
            source: &chosen.path,
            load: Box::new(move || {
                let mut input = BuildInput::load(&chosen.source)?;
                task.problem.add_compile_flags(&mut input);
                // Some answers are not stored, but were made just now.
                input.match_encoding(task.tests.iter().map(|test| &test.answer));
                Ok(input)
            }),
            skipping: self.request.skipping(),
            grace: CPU_GRACE,
        }
    }

    fn task(&self, machine: &Machine, problem: &Problem, progress: &dyn Progress) -> Result<Task> {
        let only = &self.request.only_tests;
        let mut own = problem.clone();
        if !only.is_empty() {
            own.tests.splice(..0, problem.samples_apart().cloned());
        }
        let mut task = Task::load(machine, own, problem.settings.seed, Mode::Judge, progress)?;
        more_tests::validate(machine, &task)?;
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

    /// Who has what, with nothing judged.
    pub fn dry_run(&self, machine: &Machine, with_hashes: bool) -> Result<Report> {
        let mut described = Vec::new();
        for mut problem in self.selection.problems().cloned() {
            let seed = problem.settings.seed;
            if with_hashes && is_cheap_to_hash(&problem) {
                let task = Task::load(machine, problem, seed, Mode::Judge, &())?;
                let info = info_of(&task);
                described.push((task.problem, info));
            } else {
                let fixed = problem.tests.iter().filter(|test| test.seeded_call().is_none());
                problem.note_seed(seed, fixed.count());
                let info = problem.info(None);
                described.push((problem, info));
            }
        }
        let described = described.iter().map(|(problem, info)| (problem, info.clone()));
        let mut report = self.outline(described.collect())?;

        let names = self.selection.names();
        for (contestant, problem, chosen) in self.roster.submissions() {
            let unjudged = Submission {
                contestant: contestant.to_owned(),
                problem: names[problem].to_owned(),
                ..Submission::default()
            };
            let all = with_choices(std::iter::repeat(unjudged), chosen);
            report.submissions.push(attempts::count(all, 0, &mut report.ignored));
        }
        report.ignored.sort();
        Ok(report)
    }
}

/// An error if the problem's flags do not work here. The notices tell what they do only in part.
fn try_compile_flags(machine: &Machine, problem: &Problem) -> Result<Vec<Notice>> {
    let mut notices = Vec::new();
    for (id, flags) in &problem.settings.compile_flags {
        for limit in machine.try_compile_flags(&machine.languages.named(id)?, flags)? {
            notices.push(Building::FlagLimit(limit).into());
        }
    }
    Ok(notices)
}

/// A contestant can avoid strict flags with another language, or with a ready program.
fn flags_not_applied(problem: &Problem, submission: &Submission) -> Option<Notice> {
    let stated = &problem.settings.compile_flags;
    let has_run = !submission.tests.is_empty();
    if stated.is_empty() || stated.contains_key(&submission.language) || !has_run {
        return None;
    }
    let kind = Building::FlagsNotApplied {
        stated_for: stated.keys().cloned().collect(),
        language: submission.language.clone(),
    };
    let (contestant, problem) = (submission.contestant.clone(), submission.problem.clone());
    Some(Notice::from(kind).about(Subject::Submission { contestant, problem }))
}

fn info_of(task: &Task) -> ProblemInfo {
    task.problem.info(Some(&task.tests))
}

/// Whether the tests are small, and can be had without running a program.
fn is_cheap_to_hash(problem: &Problem) -> bool {
    if problem.settings.seed != problem.seed && !problem.is_built_in() {
        return false;
    }
    let mut bytes = 0;
    for test in &problem.tests {
        let needs_no_answer = problem.interactor.is_some() && test.generation.is_none();
        if test.stored.len() < 2 && !needs_no_answer {
            return false;
        }
        bytes += test.stored.values().map(|file| file.len()).sum::<u64>();
    }
    bytes <= HASHED_IN_DRY_RUN
}

/// Adds what the roster knows to the result of each attempt: which files were chosen, and which not.
fn with_choices(results: impl Iterator<Item = Submission>, latest: &Chosen) -> Vec<Submission> {
    let mut all = Vec::new();
    for (chosen, mut submission) in latest.all().zip(results) {
        submission.source.clone_from(&chosen.path);
        submission.language.clone_from(&chosen.source.language.id);
        submission.companions.clone_from(&chosen.companions);
        submission.notebook.clone_from(&chosen.notebook);
        submission.pinned_as.clone_from(&chosen.pinned_as);
        submission.notices.splice(..0, chosen.notes.iter().cloned());
        if submission.verdict == Verdict::Ce {
            submission.notices.extend(causes_of_compile_error(chosen).into_iter().map(Into::into));
        }

        // These doubts are about the problem, whichever attempt counts.
        submission.likelier_entries.clone_from(&latest.likelier_entries);
        submission.possible_entries.clone_from(&latest.possible_entries);
        submission.unjudged_attempts.clone_from(&latest.unjudged_attempts);
        submission.order = match chosen.is_earlier {
            _ if latest.attempts.is_empty() => None,
            _ if all.is_empty() => Some(AttemptOrder::Latest),
            true => Some(AttemptOrder::Earlier),
            false => Some(AttemptOrder::Unsure),
        };
        all.push(submission);
    }
    all
}

/// Why a program that builds for its author may not build here.
fn causes_of_compile_error(chosen: &Chosen) -> Vec<notice::Entry> {
    let recipe = &chosen.source.language.recipe;
    let mut causes = Vec::new();
    if let Some(file) = &recipe.project_file
        && chosen.source.files.iter().any(|own| own.name == *file)
    {
        causes.push(notice::Entry::DependenciesNotFetched { file: file.clone() });
    }
    if let Some(file) = &chosen.build_file {
        causes.push(notice::Entry::BuildFileNotRun { file: file.clone() });
    }
    if !recipe.compile_error_note.is_empty() {
        causes.push(notice::Entry::LanguageAdvice { advice: recipe.compile_error_note.clone() });
    }
    causes
}

fn add_compiler(report: &mut Report, chosen: &Chosen) {
    let language = &chosen.source.language;
    if let Ok(toolchain) = language.toolchain()
        && !toolchain.version.is_empty()
    {
        report.compilers.insert(language.id.clone(), toolchain.version.clone());
    }
}
