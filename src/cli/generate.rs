//! `verdikt gen`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use clap::Args;

use super::console::Bar;
use super::flags::Seed;
use super::session::{MachineFlags, Session};
use super::{Exit, console};
use crate::folder_lock::FolderLock;
use crate::formats::{self, builtin};
use crate::notice::{ByProblem, Command, Contest, Kind, Notice, TestData};
use crate::problem::{Problem, Purpose, TestFolder, TestSpec};
use crate::program::Machine;
use crate::report::PUBLIC_SEED;
use crate::settings::Options;
use crate::testset::{self, Destination, Maker, Mode, from_spec};
use crate::{files, text};

const LISTED_DIFFERENCES: usize = 10;
/// More tests than this get a warning before they are written.
const LARGE_MEGABYTES: u64 = 200;

#[derive(Args)]
pub struct Arguments {
    /// chomp, domino, or the path of a package or a folder with tests or a spec [default: both built-in problems]
    #[arg(value_name = "PROBLEM")]
    problems: Vec<PathBuf>,
    /// A number, or `random` [default: 1, or a package's own tests; with --check, the manifest's]
    #[arg(long, value_name = "N", value_parser = Seed::parse)]
    seed: Option<Seed>,
    /// The tests go in DIR/PROBLEM [default: testdata; for a package, its own folder of tests]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// How many tests to make from a spec [default: 100; with --check, the manifest's]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=10_000))]
    count: Option<u16>,
    /// Write nothing; compare the folder with what the seed gives
    #[arg(long)]
    check: bool,
    #[command(flatten)]
    options: Options,
    #[command(flatten)]
    machine: MachineFlags,
}

pub fn run(arguments: &Arguments) -> Result<Exit> {
    ensure!(
        !(arguments.check && arguments.seed == Some(Seed::Random)),
        "no folder can match a fresh seed: --check reads the seed from the manifest"
    );
    let seed = arguments.seed.map(Seed::draw).transpose()?;
    let mut session = Session::start(&arguments.machine)?;

    let mut named = arguments.problems.clone();
    if named.is_empty() {
        named.extend(builtin::names().into_iter().map(PathBuf::from));
    }
    let paths: Vec<PathBuf> = named.iter().flat_map(|argument| formats::expand(argument)).collect();
    let here = std::env::current_dir().ok();

    // A mistake in one problem is found before another is written.
    let mut shown = ByProblem::default();
    if paths.len() > 1 {
        for path in &paths {
            let (problem, _) = load(arguments, &session.machine, path, here.as_deref())?;
            shown.add(&problem.name, problem.notices);
        }
        shown.merged().into_iter().for_each(console::notice);
    }

    let mut exit = Exit::Done;
    for path in &paths {
        let (mut problem, lock) = load(arguments, &session.machine, path, here.as_deref())?;
        let name = problem.name.clone();
        let mut tell = |notices: &[Notice]| {
            for notice in notices {
                if !shown.has(&name, notice) {
                    console::notice(notice.clone().about_problem(&name));
                    shown.add(&name, [notice.clone()]);
                }
            }
        };
        tell(&problem.notices);

        let private = problem.private.iter().cloned().chain(arguments.out.clone());
        let machine = session.prepare(private, problem.limits().memory);
        let mut seed = seed;
        if let Some(own) = seed_for_spec(arguments, &problem, seed)? {
            let count = arguments.count.map(usize::from).or_else(|| stored_count(arguments, &name));
            let count = count.unwrap_or(from_spec::USUAL_COUNT);
            let tests = from_spec::make(machine, &mut problem, own, count, &Bar::default());
            (problem.tests, seed) = (tests.with_context(|| name.clone())?, Some(own));
            // The problem's own folder keeps only what its author put there.
            problem.folder = None;
            problem.tests_asked_for = Some(count);
            tell(&problem.notices);
        }
        exit = exit.max(generate(arguments, machine, &problem, seed, lock, &mut tell)?);
    }
    Ok(exit)
}

/// None if the tests do not come from a spec.
fn seed_for_spec(
    arguments: &Arguments,
    problem: &Problem,
    seed: Option<u64>,
) -> Result<Option<u64>> {
    let (name, has_spec) = (&problem.name, problem.spec().is_some());
    let is_asked = arguments.count.is_some() || (has_spec && arguments.out.is_some());
    if !problem.can_make_tests_from_spec() {
        let lacks_reference = has_spec && problem.references.is_empty() && !has_generator(problem);
        ensure!(
            !(lacks_reference && seed.is_some()),
            "{name} has no reference solution for the answers: give one with --reference"
        );
        ensure!(
            arguments.count.is_none(),
            "--count needs a problem with a spec and a reference, and no generator; \
             leave it out for {name}"
        );
        return Ok(None);
    }

    let mut seed = seed;
    if arguments.check {
        seed = seed.or(out_folder(arguments, name).manifest.and_then(|manifest| manifest.seed));
    }
    let needs_seed = is_asked || problem.tests.is_empty();
    Ok(if needs_seed { seed.or(Some(PUBLIC_SEED)) } else { seed })
}

/// For `--check`: the `--count` that the folder was written with.
fn stored_count(arguments: &Arguments, name: &str) -> Option<usize> {
    if arguments.check { out_folder(arguments, name).manifest?.count } else { None }
}

fn out_folder(arguments: &Arguments, name: &str) -> TestFolder {
    let out = arguments.out.as_deref().unwrap_or(Path::new(builtin::USUAL_TESTS));
    TestFolder::own(&out.join(name)).with_manifest(&mut Vec::new())
}

/// Whether its tests go to a folder of their own, even without `--out`.
fn has_no_place_for_tests(problem: &Problem) -> bool {
    problem.is_built_in() || problem.tests.iter().any(TestSpec::is_from_spec)
}

/// No other `gen` changes the problem while the lock is held. `here` is the working directory.
fn load(
    arguments: &Arguments,
    machine: &Machine,
    path: &Path,
    here: Option<&Path>,
) -> Result<(Problem, Option<FolderLock>)> {
    if builtin::is_named_by(path) {
        let mut problem = formats::load_for_data(path, &arguments.options, machine)?;
        problem.forget_stale_tests();
        return Ok((problem, None));
    }

    if !arguments.check {
        testset::restore_folder(path)?;
    }
    let lock = lock(&here.map_or(path.to_owned(), |here| here.join(path)))?;
    if let Some(here) = here {
        // It may be a folder of tests that was replaced meanwhile.
        let _ = std::env::set_current_dir(here);
    }
    if !arguments.check {
        testset::restore_subfolders(path)?;
    }

    let loaded = formats::load_for_data(path, &arguments.options, machine);
    let scripts = formats::find_scripts(path);
    // The script may be the reason why there are no tests.
    if loaded.is_err() && !scripts.is_empty() {
        let notice = Notice::from(Contest::ScriptsNotRun { scripts: scripts.clone() });
        console::notice(notice.about_problem(&formats::name_of(path)));
    }
    let mut problem = loaded?;
    problem.forget_stale_tests();

    let is_stored_secret = |test: &TestSpec| test.generation.is_none() && !test.info.is_sample;
    let may_need_script = !has_generator(&problem) || problem.tests.iter().any(is_stored_secret);
    if may_need_script && !scripts.is_empty() {
        problem.notices.push(Contest::ScriptsNotRun { scripts }.into());
    }
    Ok((problem, lock))
}

/// Whether verdikt knows how to make any of its inputs.
fn has_generator(problem: &Problem) -> bool {
    problem.tests.iter().chain(&problem.other_tests).any(|test| test.generation.is_some())
}

/// What a script may have made cannot be compared with anything.
fn has_script(problem: &Problem) -> bool {
    let mut kinds = problem.notices.iter().map(|notice| &notice.kind);
    kinds.any(|kind| matches!(kind, Kind::Contest(Contest::ScriptsNotRun { .. })))
}

fn generate(
    arguments: &Arguments,
    machine: &Machine,
    problem: &Problem,
    mut seed: Option<u64>,
    problem_lock: Option<FolderLock>,
    tell: &mut dyn FnMut(&[Notice]),
) -> Result<Exit> {
    let (folder, specs) = folder_and_tests(arguments, problem)?;
    if arguments.check {
        seed = seed.or(folder.manifest.as_ref().and_then(|manifest| manifest.seed));
    }
    if problem.is_built_in() {
        seed = seed.or(problem.seed);
    }

    let maker = Maker { machine, problem, seed, mode: Mode::Generate };
    let set = maker.make(&specs, &Bar::default())?;
    tell(&set.notices);

    let _locks = if arguments.out.is_some() || has_no_place_for_tests(problem) {
        // Two commands that each kept one lock and asked for the other's would wait for ever.
        drop(problem_lock);
        lock_out_folder(&folder.path, arguments.check)?
    } else {
        [problem_lock, None]
    };
    let destination = Destination::new(maker, &set, &folder);
    let path = console::shortened(&folder.path);
    let has_generator = has_generator(problem);
    let of_seed = match seed {
        Some(seed) if has_generator => format!(" of seed {seed}"),
        _ => String::new(),
    };
    if arguments.check {
        return check(arguments, &destination, problem, &path, &of_seed);
    }

    let bytes: u64 =
        set.tests.iter().map(|made| made.test.input.len() + made.test.answer.len()).sum();
    if bytes > LARGE_MEGABYTES * 1_000_000 && set.has_new_files() {
        tell(&[TestData::LargeTests { megabytes: bytes / 1_000_000 }.into()]);
    }
    let kept = destination.write().with_context(|| format!("cannot write the tests in {path}"))?;
    for name in kept {
        console::notice(TestData::EditedFileKept { path: format!("{path}/{name}") });
    }
    let count = set.tests.iter().filter(|made| made.test.info.purpose == Purpose::Judging).count();
    let mut done = format!("wrote {}{of_seed} in {path}", text::count(count, "test"));
    if !has_generator {
        if arguments.out.is_none() && !set.has_new_files() {
            done = format!("wrote no test in {path}");
        }
        done += "; verdikt knows no generator here, so the inputs are the stored ones";
    } else if seed.is_some() && !has_no_place_for_tests(problem) {
        done += &format!("; a seed cannot change {} of them", set.fixed);
    }
    console::show(|screen| screen.field(0, &problem.name, &done))?;
    Ok(Exit::Done)
}

/// The lock on the parent counts while the folder does not exist yet.
fn lock_out_folder(folder: &Path, is_check: bool) -> Result<[Option<FolderLock>; 2]> {
    let parent = files::parent(folder);
    if !is_check {
        fs_err::create_dir_all(parent)
            .with_context(|| format!("cannot write the tests in {}", folder.display()))?;
    }
    let parent_lock = lock(parent)?;
    if !is_check {
        testset::restore_folder(folder)?;
    }

    // A link may make them the same folder.
    if folder.canonicalize().ok() == parent.canonicalize().ok() {
        return Ok([parent_lock, None]);
    }
    Ok([parent_lock, lock(folder)?])
}

fn lock(folder: &Path) -> Result<Option<FolderLock>> {
    let Ok(real) = folder.canonicalize() else { return Ok(None) };
    FolderLock::take(&real, || {
        console::notice(Command::WaitingForFolder { folder: console::shortened(folder) });
    })
}

/// A package's own folder also gets the tests that earn no points.
fn folder_and_tests(
    arguments: &Arguments,
    problem: &Problem,
) -> Result<(TestFolder, Vec<TestSpec>)> {
    let name = &problem.name;
    if arguments.out.is_some() || has_no_place_for_tests(problem) {
        return Ok((out_folder(arguments, name), problem.tests.clone()));
    }
    let Some(folder) = problem.folder.clone() else {
        bail!("the tests of {name} cannot be written in place: give --out")
    };
    Ok((folder, [&problem.tests[..], &problem.other_tests].concat()))
}

fn check(
    arguments: &Arguments,
    destination: &Destination<'_>,
    problem: &Problem,
    path: &str,
    of_seed: &str,
) -> Result<Exit> {
    let differences = destination.differences()?;
    if differences.is_empty() {
        let result = if !has_generator(problem) && arguments.out.is_some() {
            format!("{path} holds a copy of the stored tests; verdikt knows no generator here")
        } else if !has_generator(problem) {
            format!(
                "verdikt knows no generator here, so it cannot check that the inputs in {path} \
                 are up to date"
            )
        } else if has_script(problem) {
            format!("{path} holds the generated tests{of_seed}; the other inputs are not checked")
        } else {
            format!("{path} holds the tests{of_seed}")
        };
        console::show(|screen| screen.field(0, &problem.name, &result))?;
        return Ok(Exit::Done);
    }
    console::show(|screen| {
        let count = text::count(differences.len(), "difference");
        screen.field(0, &problem.name, &format!("{path} has {count} from the tests{of_seed}"));
        for difference in differences.iter().take(LISTED_DIFFERENCES) {
            screen.field(0, "", difference);
        }
    })?;
    Ok(Exit::No)
}
