//! `verdikt grade`.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use clap::Args;

use super::console::Bar;
use super::flags::{Seed, TestFlags};
use super::outputs::Outputs;
use super::report_flags::ReportFlags;
use super::session::{MachineFlags, Session};
use super::watch::Watch;
use super::{Exit, console, private_seed, stress_out};
use crate::course::Course;
use crate::formats::builtin;
use crate::grade::{Grading, Request};
use crate::interrupt;
use crate::notice::Command;
use crate::settings::{
    Attempts, ClassOptions, FailFast, Glob, Layout, Options, Scheme, Seconds, Stress, StressLimits,
};

#[derive(Args)]
pub struct Arguments {
    /// Source files, executables, contestants' folders, class folders or archives
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// chomp, domino, or the path of a package or a folder of tests; repeatable [default: both built-in problems]
    #[arg(long = "problem", short, value_name = "PROBLEM")]
    problems: Vec<PathBuf>,
    /// A file with the problems, their settings and your decisions; flags outrank it
    #[arg(long, value_name = "FILE")]
    course: Option<PathBuf>,
    /// What a folder holds [default: told from the names in it]
    #[arg(long)]
    layout: Option<Layout>,
    /// Which of a contestant's versions counts [default: the latest, with a warning if it matters]
    #[arg(long, value_name = "WHICH")]
    attempts: Option<Attempts>,
    /// Files or folders that are nobody's work, such as '*.log'; repeatable
    #[arg(long, value_name = "GLOB")]
    ignore: Option<Vec<Glob>>,
    /// Take subfolders of tests for groups, and never for problems
    #[arg(long)]
    groups: bool,
    /// Show which file would be judged for whom, and run nothing
    #[arg(long)]
    dry_run: bool,
    /// Skip a submission's tests after a failure
    #[arg(long, value_name = "WHICH")]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "all")]
    fail_fast: Option<FailFast>,
    /// Skip the rest of a group after N time-outs in a row
    #[arg(long, value_name = "N", value_parser = at_least_one)]
    max_timeouts: Option<NonZeroUsize>,
    /// Judge only the Kth of N shares of the contestants; `report` merges the results
    #[arg(long, value_name = "K/N", value_parser = shard)]
    shard: Option<(usize, usize)>,
    /// Multiply a problem's score in the ranking; repeatable
    #[arg(long = "weight", value_name = "PROBLEM=W", value_parser = weight)]
    weights: Vec<(String, f64)>,
    /// How tests earn points [default: test, or the package's own way]
    #[arg(long)]
    scoring: Option<Scheme>,
    /// Write the judged files as DIR/PROBLEM/CONTESTANT/, for JPlag or Dolos
    #[arg(long, value_name = "DIR")]
    sources: Option<PathBuf>,
    #[command(flatten)]
    focus: FocusFlags,
    #[command(flatten)]
    weak_tests: WeakTestFlags,
    #[command(flatten)]
    tests: TestFlags,
    #[command(flatten)]
    options: Options,
    #[command(flatten)]
    reports: ReportFlags,
    #[command(flatten)]
    machine: MachineFlags,
}

#[derive(Args)]
#[command(next_help_heading = "Finding out why")]
struct FocusFlags {
    /// Only this contestant, by name or id; repeatable
    #[arg(long = "contestant", value_name = "NAME", conflicts_with = "shard")]
    only_contestants: Vec<String>,
    /// Only this test, this group, or `sample`, shown in full; repeatable
    #[arg(long = "test", value_name = "NAME")]
    #[arg(conflicts_with_all = ["gradebook", "feedback_zip", "gradescope"])]
    only_tests: Vec<String>,
    /// Shrink each submission's failure to a small input, for its feedback
    #[arg(long)]
    shrink: bool,
    /// Run each submission's first failure again with checks, and find the line
    #[arg(long)]
    debug: bool,
    /// Grade again whenever a submission changes
    #[arg(long)]
    watch: bool,
}

#[derive(Args)]
#[command(next_help_heading = "Weak tests")]
struct WeakTestFlags {
    /// Search for inputs that fail accepted submissions; no score changes
    /// [default: 20 seconds for each problem]
    #[arg(long, value_name = "SECONDS", require_equals = true)]
    stress: Option<Option<Seconds>>,
    /// Search, and stop after N inputs for each problem; there is no time limit unless you give one
    #[arg(long, value_name = "N", value_parser = at_least_one)]
    stress_inputs: Option<NonZeroUsize>,
    /// Grade on the pairs in DIR/PROBLEM/ too, as a group of their own
    #[arg(long, value_name = "DIR")]
    more_tests: Option<PathBuf>,
}

impl WeakTestFlags {
    fn stress(&self) -> Option<Stress> {
        if self.stress.is_none() && self.stress_inputs.is_none() {
            return None;
        }
        let inputs = self.stress_inputs.map(NonZeroUsize::get);
        Some(Stress::On(StressLimits::new(self.stress.flatten(), inputs)))
    }
}

pub fn run(arguments: &Arguments) -> Result<Exit> {
    let is_random = arguments.tests.seed == Some(Seed::Random);
    ensure!(
        !(is_random && arguments.shard.is_some()),
        "shards must share their tests: give --seed a number, not `random`"
    );
    let seed = arguments.tests.seed.map(Seed::draw).transpose()?;
    if is_random && let Some(seed) = seed {
        console::notice(Command::RandomSeed { seed });
    }
    if arguments.focus.watch { watch(arguments, seed) } else { grade(arguments, seed, |_| true) }
}

/// Grades again whenever the files change, until it is interrupted.
fn watch(arguments: &Arguments, seed: Option<u64>) -> Result<Exit> {
    interrupt::catch()?;
    let mut watch = Watch::new(arguments.paths.iter().chain(&arguments.course))?;
    // The fingerprint of what was graded last, or the last error. Neither is shown twice in a row.
    let mut last = String::new();
    grade(arguments, seed, |grading| replace(&mut last, grading.fingerprint()))?;

    let mut announced = String::new();
    loop {
        if replace(&mut announced, last.clone()) && !interrupt::requested() {
            console::notice(Command::Watching);
        }
        watch.wait()?;
        let graded = grade(arguments, seed, |grading| replace(&mut last, grading.fingerprint()));
        if let Err(error) = graded {
            interrupt::check()?;
            if replace(&mut last, format!("{error:#}")) {
                console::error(&error);
            }
        }
    }
}

/// Says whether the value has changed.
fn replace(old: &mut String, new: String) -> bool {
    let has_changed = *old != new;
    *old = new;
    has_changed
}

/// It stops after planning, unless the grading `is_wanted`.
fn grade(
    arguments: &Arguments,
    seed: Option<u64>,
    is_wanted: impl FnOnce(&Grading<'_>) -> bool,
) -> Result<Exit> {
    let course = arguments.course.as_deref().map(Course::load).transpose()?;
    let mut request = request(arguments, course, seed);
    let outputs = Outputs::plan(&arguments.reports, &request.inputs())?;
    request.outputs = outputs.destinations();
    request.outputs.extend(arguments.sources.clone());
    request.outputs.extend(outputs.partial_results_path().filter(|path| path.exists()));
    if let Some(folder) = &arguments.reports.stress_out {
        plan_stress_out(folder, &mut request)?;
    }

    let mut session = Session::for_class(&arguments.machine, &request.settings)?;
    let mut grading = Grading::plan(&request, &session.machine)?;
    if !is_wanted(&grading) {
        return Ok(Exit::Done);
    }
    grading.replace_public_seed(private_seed::get)?;
    outputs.check_size_of_class(grading.authors)?;
    if let Some(folder) = &arguments.reports.stress_out {
        stress_out::check_subfolders(folder, &grading.selection.names())?;
    }
    if let Some(folder) = &arguments.sources {
        grading.write_sources(folder, None)?;
    }

    let machine = session.prepare(grading.private_paths(), grading.selection.most_memory());
    if arguments.dry_run {
        let with_hashes = arguments.reports.json.is_some();
        outputs.deliver_mapping(&grading.dry_run(machine, with_hashes)?)?;
        return Ok(Exit::Done);
    }
    if grading.uses_public_tests() {
        console::notice(Command::PublicTests);
    }
    let mut report = grading.judge(machine, &Bar::default())?;
    report.tests_were_hidden = arguments.reports.hide_tests;
    outputs.read_lateness(&mut report.contestants);
    if report.interrupted {
        outputs.deliver_partial(&report);
        return Ok(Exit::Interrupted);
    }
    // Only now is it known which attempts are the best.
    let mut rewritten = Ok(());
    if let Some(folder) = &arguments.sources
        && report.submissions.iter().any(|submission| !submission.attempts.is_empty())
    {
        rewritten = grading.write_sources(folder, Some(&report));
    }
    let exit = outputs.deliver(&report);
    rewritten?;
    Ok(if interrupt::requested() { Exit::Interrupted } else { exit })
}

fn plan_stress_out(folder: &Path, request: &mut Request) -> Result<()> {
    // The tests of one search may be added to those of the last.
    let mut inputs = request.inputs();
    inputs.retain(|path| Some(path) != request.more_tests());
    let mut tests = request.problem_paths();
    if request.problems.iter().any(|problem| builtin::is_named_by(&problem.argument)) {
        tests.push(builtin::USUAL_TESTS.into());
    }
    stress_out::check_outside(folder, &tests)?;
    stress_out::check(folder, &inputs)?;

    request.outputs.push(folder.to_owned());
    request.settings.stress.get_or_insert_default();
    Ok(())
}

fn request(arguments: &Arguments, course: Option<Course>, seed: Option<u64>) -> Request {
    let options = Options {
        attempts: arguments.attempts,
        ignore: arguments.ignore.clone(),
        seed,
        scoring: arguments.scoring,
        ..arguments.options.clone()
    };
    let class_options = ClassOptions {
        tests: arguments.tests.tests.clone(),
        more_tests: arguments.weak_tests.more_tests.clone(),
        layout: arguments.layout,
        fail_fast: arguments.fail_fast,
        max_timeouts: arguments.max_timeouts,
        shrink: arguments.focus.shrink.then_some(true),
        debug: arguments.focus.debug.then_some(true),
        stress: arguments.weak_tests.stress(),
        ..arguments.machine.class_options()
    };
    Request {
        paths: arguments.paths.clone(),
        as_groups: arguments.groups,
        weights: arguments.weights.clone(),
        shard: arguments.shard,
        only_contestants: arguments.focus.only_contestants.clone(),
        only_tests: arguments.focus.only_tests.clone(),
        needs_report: arguments.reports.gradescope.is_some(),
        ..Request::new(&arguments.problems, &options, class_options, course)
    }
}

fn weight(text: &str) -> Result<(String, f64)> {
    if let Some((name, weight)) = text.rsplit_once('=')
        && let Ok(weight @ 0.0..=1e6) = weight.parse()
    {
        return Ok((name.to_owned(), weight));
    }
    bail!("expected PROBLEM=W, with W from 0 to 1000000")
}

pub(super) fn at_least_one(text: &str) -> Result<NonZeroUsize> {
    text.parse().ok().context("expected a whole number, at least 1")
}

fn shard(text: &str) -> Result<(usize, usize)> {
    if let Some((index, count)) = text.split_once('/')
        && let (Ok(index), Ok(count)) = (index.parse(), count.parse())
        && (1..=count).contains(&index)
    {
        return Ok((index, count));
    }
    bail!("expected K/N, with K from 1 to N")
}
