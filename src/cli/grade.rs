//! `verdikt grade`.

use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use clap::Args;

use super::flags::{LimitFlags, Seed};
use super::outputs::{Outputs, ReportFlags};
use super::selection::{Selection, TestFlags, puzzle_or_package};
use super::session::{MachineFlags, Session};
use super::{Exit, console};
use crate::judge::{Entry, Judge, Skipping, Task};
use crate::problem::{Scheme, Scoring, builtin};
use crate::program::Draft;
use crate::report::{FORMAT, Missing, Report, Submission};
use crate::roster::{Chosen, Finder, Layout, Roster};
use crate::{interrupt, stress};

#[derive(Args)]
pub struct Arguments {
    /// Source files, executables, contestants' folders, class folders or zips
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// chomp, domino, or the path of a package; repeatable [default: both built-in problems]
    #[arg(long = "problem", short, value_name = "PROBLEM")]
    problems: Vec<PathBuf>,
    /// What a folder holds [default: told from the names in it]
    #[arg(long)]
    layout: Option<Layout>,
    /// Show which file would be judged for whom, and run nothing
    #[arg(long)]
    dry_run: bool,
    /// Skip a submission's tests after its first failure
    #[arg(long)]
    fail_fast: bool,
    /// Judge only the Kth of N shares of the contestants; `report` merges the results
    #[arg(long, value_name = "K/N", value_parser = shard)]
    shard: Option<(usize, usize)>,
    /// Multiply a problem's score in the ranking; repeatable
    #[arg(long = "weight", value_name = "PROBLEM=W", value_parser = weight)]
    weights: Vec<(String, f64)>,
    /// How tests earn points [default: test, or the package's own way]
    #[arg(long)]
    scoring: Option<Scheme>,
    /// Shrink each submission's first wrong answer to a small input, for its feedback
    #[arg(long)]
    shrink: bool,
    #[command(flatten)]
    tests: TestFlags,
    #[command(flatten)]
    limits: LimitFlags,
    #[command(flatten)]
    reports: ReportFlags,
    #[command(flatten)]
    machine: MachineFlags,
}

pub fn run(arguments: &Arguments) -> Result<Exit> {
    let is_random = arguments.tests.seed == Some(Seed::Random);
    ensure!(
        !(is_random && arguments.shard.is_some()),
        "shards must share their tests: give --seed a number, not `random`"
    );
    let packages = arguments.problems.iter().filter(|it| matches!(puzzle_or_package(it), Ok(None)));
    let inputs: Vec<PathBuf> =
        arguments.paths.iter().chain(packages).chain(&arguments.tests.tests).cloned().collect();
    let outputs = Outputs::plan(&arguments.reports, &inputs)?;
    let session = Session::start(&arguments.machine)?;
    let mut selection =
        Selection::new(&arguments.problems, &arguments.tests, &arguments.limits, &session)?;
    if let Some(scheme) = arguments.scoring {
        selection
            .problems
            .iter_mut()
            .for_each(|it| it.problem.scoring = Scoring::of(scheme, &it.problem.tests));
    }
    let weights = weights(&arguments.weights, &selection)?;
    selection.private.extend(outputs.destinations());
    let mut roster = find_submissions(arguments, &selection, &session)?;
    let is_class = roster.contestants.len() > 1;
    let shard = arguments.shard.map(|(index, count)| roster.keep_shard(index, count));

    let judge = (!arguments.dry_run)
        .then(|| {
            session.judge(
                &[&selection.private[..], &arguments.paths].concat(),
                selection.most_memory(),
            )
        })
        .transpose()?;
    if let Some(judge) = &judge {
        selection.derive_time_limits(&arguments.limits, judge, &session)?;
    }
    let mut report =
        Report { shard, fail_fast: arguments.fail_fast, ..outline(&selection, &weights, &roster) };
    let Some(judge) = judge else {
        outputs.write_mapping(&report)?;
        return outputs.show(|screen| screen.mapping(&report)).map(|()| Exit::Done);
    };
    if is_class && report.problems.iter().any(|problem| problem.seed == Some(builtin::DEFAULT_SEED))
    {
        console::note("the default seed's tests are public; --seed random draws fresh ones");
    }
    judge_all(arguments, &judge, &selection, &roster, &mut report);
    let exit = outputs.deliver(report);
    Ok(if interrupt::requested() { Exit::Interrupted } else { exit })
}

fn find_submissions(
    arguments: &Arguments,
    selection: &Selection,
    session: &Session,
) -> Result<Roster> {
    let excluded: Vec<PathBuf> =
        selection.private.iter().filter_map(|path| path.canonicalize().ok()).collect();
    let find = |graded: &[&str]| {
        let finder = Finder::new(graded, &builtin::names(), &session.languages, &session.workspace);
        finder.with(arguments.layout, &excluded).find(&arguments.paths)
    };
    let names = selection.names();
    // A problem without tests is left out, but not if that would drop somebody's work.
    if !selection.without_tests.is_empty()
        && let Ok(roster) = find(&[&names[..], &selection.without_tests].concat())
        && let Some((_, problem, chosen)) =
            roster.submissions().find(|(_, problem, _)| *problem >= names.len())
    {
        let name = selection.without_tests[problem - names.len()];
        bail!(
            "{} is for {name}, and --tests holds no tests for that: add them, or leave {name} out with --problem",
            chosen.path
        );
    }
    let roster = find(&names)?;
    if roster.submissions().next().is_none() {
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

/// All of the report that is known before anything runs.
fn outline(selection: &Selection, weights: &[f64], roster: &Roster) -> Report {
    let names = selection.names();
    let header = |(contestant, problem, chosen): (&str, usize, &Chosen)| Submission {
        contestant: contestant.to_owned(),
        problem: names[problem].to_owned(),
        source: chosen.path.clone(),
        language: chosen.source.language.id.clone(),
        companions: chosen.companions.clone(),
        notes: chosen.notes.clone(),
        ..Submission::default()
    };
    let missing = roster.contestants.iter().flat_map(|work| {
        let absent =
            names.iter().enumerate().filter(|(problem, _)| !work.submissions.contains_key(problem));
        absent.map(|(_, name)| Missing {
            contestant: work.contestant.name.clone(),
            problem: (*name).to_owned(),
        })
    });
    let mut ignored: Vec<_> = roster.all_ignored().cloned().collect();
    ignored.sort();
    Report {
        format: FORMAT,
        judge: env!("CARGO_PKG_VERSION").to_owned(),
        problems: selection
            .problems
            .iter()
            .zip(weights)
            .map(|(it, &weight)| it.problem.info(weight))
            .collect(),
        contestants: roster.contestants.iter().map(|work| work.contestant.clone()).collect(),
        submissions: roster.submissions().map(header).collect(),
        missing: missing.collect(),
        ignored,
        warnings: [&selection.warnings[..], &roster.warnings].concat(),
        ..Report::default()
    }
}

fn judge_all(
    arguments: &Arguments,
    judge: &Judge<'_>,
    selection: &Selection,
    roster: &Roster,
    report: &mut Report,
) {
    let tasks: Vec<Task<'_>> = selection.problems.iter().map(|it| Task::new(&it.problem)).collect();
    let skipping = if arguments.fail_fast { Skipping::AllAfterFailure } else { Skipping::Nothing };
    let headers = std::mem::take(&mut report.submissions);
    let entries: Vec<Entry<'_>> = (roster.submissions().zip(headers))
        .map(|((_, problem, chosen), header)| Entry {
            task: &tasks[problem],
            header,
            load: Box::new(|| Draft::load(&chosen.source)),
            skipping,
        })
        .collect();
    let bar =
        console::test_progress(entries.iter().map(|entry| entry.task.problem.tests.len()).sum());
    report.submissions = judge.grade(&entries, &|tests| bar.inc(tests as u64));
    drop(bar);
    if arguments.shrink {
        let bar = console::progress(
            entries.len() as u64,
            "Shrinking [{bar:36}] {pos}/{len} submissions, {elapsed}",
        );
        for (entry, submission) in bar
            .wrap_iter(entries.iter().zip(&mut report.submissions))
            .take_while(|_| !interrupt::requested())
        {
            match stress::shrink_first_wrong_answer(judge, entry, submission) {
                Ok(shrunk) => submission.shrunk = shrunk,
                Err(error) => report
                    .warnings
                    .push(format!("cannot shrink the failure of {}: {error:#}", submission.source)),
            }
        }
    }
    for problem in selection.problems.iter().map(|it| &it.problem) {
        report.warnings.extend(problem.doubts(&report.submissions));
    }
    report.interrupted = interrupt::requested();
    for (_, _, Chosen { source, .. }) in roster.submissions().filter(|_| !interrupt::requested()) {
        let version = source
            .language
            .toolchain()
            .ok()
            .map(|it| it.version.clone())
            .filter(|it| !it.is_empty());
        report.compilers.extend(version.map(|version| (source.language.id.clone(), version)));
    }
    report.isolation = Some(judge.host.isolation.mechanisms());
    report.rank();
}

fn weights(stated: &[(String, f64)], selection: &Selection) -> Result<Vec<f64>> {
    let names = selection.names();
    if let Some((name, _)) =
        stated.iter().find(|(name, _)| !names.iter().any(|it| it.eq_ignore_ascii_case(name)))
    {
        bail!("--weight names {name}, but the problems are {}", names.join(" and "));
    }
    Ok(names
        .iter()
        .map(|name| {
            stated
                .iter()
                .rfind(|(own, _)| own.eq_ignore_ascii_case(name))
                .map_or(1.0, |(_, weight)| *weight)
        })
        .collect())
}

fn weight(text: &str) -> Result<(String, f64)> {
    let pair = text
        .rsplit_once('=')
        .and_then(|(name, weight)| Some((name.to_owned(), weight.parse().ok()?)));
    pair.filter(|(_, weight)| (0.0..=1e6).contains(weight))
        .context("expected PROBLEM=W, with W from 0 to 1000000")
}

fn shard(text: &str) -> Result<(usize, usize)> {
    let pair =
        text.split_once('/').and_then(|(index, count)| index.parse().ok().zip(count.parse().ok()));
    pair.filter(|&(index, count)| (1..=count).contains(&index))
        .context("expected K/N, with K from 1 to N")
}
