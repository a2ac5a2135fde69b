//! `verdikt grade`.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::Args;

use super::console::Bar;
use super::flags::{Seed, TestFlags};
use super::outputs::{Outputs, ReportFlags};
use super::session::{MachineFlags, Session};
use super::watch::Watch;
use super::{Exit, console};
use crate::course::{Course, CourseProblem, FailFast};
use crate::formats::builtin;
use crate::formats::settings::ProblemSettings;
use crate::grade::{Grading, ProblemRequest, Request};
use crate::interrupt;
use crate::judge::{AfterFailure, Skipping};
use crate::problem::Scheme;
use crate::roster::Layout;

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
    /// Take subfolders of tests for groups, and never for problems
    #[arg(long)]
    groups: bool,
    /// Show which file would be judged for whom, and run nothing
    #[arg(long)]
    dry_run: bool,
    /// Skip a submission's tests after a failure
    #[arg(long, value_name = "WHICH", num_args = 0..=1, require_equals = true, default_missing_value = "all")]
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
    tests: TestFlags,
    #[command(flatten)]
    settings: ProblemSettings,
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
    #[arg(long = "test", value_name = "NAME", conflicts_with_all = ["gradebook", "feedback_zip", "gradescope"])]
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

pub fn run(arguments: &Arguments) -> Result<Exit> {
    let is_random = arguments.tests.seed == Some(Seed::Random);
    ensure!(
        !(is_random && arguments.shard.is_some()),
        "shards must share their tests: give --seed a number, not `random`"
    );
    let seed = arguments.tests.seed.map(Seed::draw).transpose()?;
    if !arguments.focus.watch {
        return grade(arguments, seed, &mut None);
    }
    interrupt::catch()?;
    let (watch, mut graded) =
        (Watch::new(arguments.paths.iter().chain(&arguments.course))?, Some(String::new()));
    grade(arguments, seed, &mut graded)?;
    let mut announced = None;
    loop {
        if announced != graded && !interrupt::requested() {
            console::note("waiting for a change; Ctrl-C ends");
            announced.clone_from(&graded);
        }
        watch.wait()?;
        if let Err(error) = grade(arguments, seed, &mut graded) {
            interrupt::check()?;
            let message = Some(format!("{error:#}"));
            if std::mem::replace(&mut graded, message.clone()) != message {
                console::error(&error);
            }
        }
    }
}

/// With the fingerprint of what was `graded` last, it does nothing if that is still the same.
fn grade(arguments: &Arguments, seed: Option<u64>, graded: &mut Option<String>) -> Result<Exit> {
    let course = arguments.course.as_deref().map(Course::load).transpose()?;
    let mut request = request(arguments, course, seed)?;
    let packages = request
        .problems
        .iter()
        .map(|it| &it.argument)
        .filter(|it| builtin::named(&it.to_string_lossy()).is_err());
    let tools = request
        .problems
        .iter()
        .flat_map(|it| [&it.settings.rules.checker, &it.settings.rules.reference])
        .flatten();
    let inputs: Vec<PathBuf> = request
        .paths
        .iter()
        .chain(packages)
        .chain(tools)
        .chain(&request.tests)
        .chain(&arguments.course)
        .cloned()
        .collect();
    let outputs = Outputs::plan(&arguments.reports, &inputs)?;
    request.outputs = outputs.destinations().into_iter().chain(arguments.sources.clone()).collect();
    let settings =
        request.course.as_ref().map(|course| course.settings.clone()).unwrap_or_default();
    let mut session = Session::start(&arguments.machine.clone().or(&settings))?;
    let grading = Grading::plan(&request, &session.machine)?;
    if graded.as_mut().is_some_and(|last| std::mem::replace(last, grading.fingerprint()) == *last) {
        return Ok(Exit::Done);
    }
    outputs.check_size_of_class(grading.authors)?;
    if let Some(folder) = &arguments.sources {
        grading.write_sources(folder)?;
    }
    let machine = session.prepare(grading.private_paths(), grading.selection.most_memory());
    if arguments.dry_run {
        return outputs
            .deliver_mapping(&grading.dry_run(machine, outputs.has_json())?)
            .map(|()| Exit::Done);
    }
    let is_public = |it: &crate::grade::Selected| {
        it.problem.extras.is_some() && it.seed.or(it.problem.seed) == Some(builtin::DEFAULT_SEED)
    };
    if grading.is_class() && grading.selection.problems.iter().any(is_public) {
        console::note("the default seed's tests are public; --seed random draws fresh ones");
    }
    let mut report = grading.judge(machine, &Bar::default())?;
    report.tests_were_hidden = arguments.reports.hide_tests;
    let exit = outputs.deliver(report);
    Ok(if interrupt::requested() { Exit::Interrupted } else { exit })
}

/// The defaults, then the course file, then the flags.
fn request(arguments: &Arguments, course: Option<Course>, seed: Option<u64>) -> Result<Request> {
    let settings = course.as_ref().map(|course| course.settings.clone()).unwrap_or_default();
    let (shared, scoring) = course.as_ref().map(Course::shared).transpose()?.unwrap_or_default();
    let listed = course.as_ref().map_or(&[][..], |course| &course.problems);
    let of_course = |it: &CourseProblem| ProblemRequest {
        argument: it.argument.clone(),
        name: Some(it.name.clone()),
        settings: it.settings.clone(),
        scoring: it.scoring,
        seed: it.seed,
        worth: it.worth,
    };
    let of_argument = |argument: PathBuf| {
        let real = argument
            .canonicalize()
            .ok()
            .filter(|_| builtin::named(&argument.to_string_lossy()).is_err());
        let own = listed.iter().find(|it| {
            argument == *it.name || real.is_some() && it.argument.canonicalize().ok() == real
        });
        own.map_or_else(
            || ProblemRequest {
                argument,
                settings: shared.clone(),
                scoring,
                seed: settings.seed,
                ..ProblemRequest::default()
            },
            of_course,
        )
    };
    let mut problems: Vec<ProblemRequest> = match (&arguments.problems[..], listed) {
        ([], []) => builtin::names().into_iter().map(PathBuf::from).map(of_argument).collect(),
        ([], listed) => listed.iter().map(of_course).collect(),
        (named, _) => named.iter().cloned().map(of_argument).collect(),
    };
    for problem in &mut problems {
        let is_replaced = arguments.tests.tests.is_some()
            && builtin::named(&problem.argument.to_string_lossy()).is_ok();
        problem.settings = arguments.settings.or(&problem.settings);
        (problem.scoring, problem.seed) =
            (arguments.scoring.or(problem.scoring), seed.or(problem.seed.filter(|_| !is_replaced)));
    }
    let after_failure = match arguments.fail_fast.or(settings.fail_fast) {
        None => AfterFailure::Nothing,
        Some(FailFast::All) => AfterFailure::Everything,
        Some(FailFast::Score) => AfterFailure::Settled,
    };
    let FocusFlags { only_contestants, only_tests, shrink, debug, .. } = &arguments.focus;
    Ok(Request {
        paths: arguments.paths.clone(),
        problems,
        tests: arguments.tests.tests.clone().or(settings.tests.filter(|_| seed.is_none())),
        layout: arguments.layout.or(settings.layout),
        as_groups: arguments.groups,
        weights: arguments.weights.clone(),
        shard: arguments.shard,
        only_contestants: only_contestants.clone(),
        only_tests: only_tests.clone(),
        skipping: Skipping {
            after_failure,
            timeouts: arguments.max_timeouts.or(settings.max_timeouts).map(usize::from),
            ..Skipping::default()
        },
        shrink: *shrink || settings.shrink,
        debug: *debug || settings.debug,
        needs_report: arguments.reports.gradescope.is_some(),
        course,
        outputs: Vec::new(),
    })
}

fn weight(text: &str) -> Result<(String, f64)> {
    let pair = text
        .rsplit_once('=')
        .and_then(|(name, weight)| Some((name.to_owned(), weight.parse().ok()?)));
    pair.filter(|(_, weight)| (0.0..=1e6).contains(weight))
        .context("expected PROBLEM=W, with W from 0 to 1000000")
}

fn at_least_one(text: &str) -> Result<NonZeroUsize> {
    text.parse().ok().context("expected a whole number, at least 1")
}

fn shard(text: &str) -> Result<(usize, usize)> {
    let pair =
        text.split_once('/').and_then(|(index, count)| index.parse().ok().zip(count.parse().ok()));
    pair.filter(|&(index, count)| (1..=count).contains(&index))
        .context("expected K/N, with K from 1 to N")
}
