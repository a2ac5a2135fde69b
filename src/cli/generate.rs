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
use crate::notice::{Command, TestData};
use crate::problem::{Problem, Purpose, TestFolder, TestSpec};
use crate::program::Machine;
use crate::settings::Options;
use crate::testset::{self, Destination, Maker, Mode};
use crate::{files, text};

const LISTED_DIFFERENCES: usize = 10;

#[derive(Args)]
pub struct Arguments {
    /// chomp, domino, or the path of a package or a folder of tests [default: both built-in problems]
    #[arg(value_name = "PROBLEM")]
    problems: Vec<PathBuf>,
    /// A number, or `random` [default: 1, or a package's own tests; with --check, the manifest's]
    #[arg(long, value_name = "N", value_parser = Seed::parse)]
    seed: Option<Seed>,
    /// The tests go in DIR/PROBLEM [default: testdata; for a package, its own folder of tests]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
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
    if paths.len() > 1 {
        for path in &paths {
            load(arguments, &session.machine, path, here.as_deref())?;
        }
    }

    let mut exit = Exit::Done;
    for path in &paths {
        let (mut problem, lock) = load(arguments, &session.machine, path, here.as_deref())?;
        problem.forget_stale_tests();
        let machine = session.prepare_for(&problem, arguments.out.clone());
        exit = exit.max(generate(arguments, machine, &problem, seed, lock)?);
    }
    Ok(exit)
}

/// No other `gen` changes the problem while the lock is held. `here` is the working directory.
fn load(
    arguments: &Arguments,
    machine: &Machine,
    path: &Path,
    here: Option<&Path>,
) -> Result<(Problem, Option<FolderLock>)> {
    if builtin::is_named_by(path) {
        return Ok((formats::load_for_data(path, &arguments.options, machine)?, None));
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
    Ok((formats::load_for_data(path, &arguments.options, machine)?, lock))
}

fn generate(
    arguments: &Arguments,
    machine: &Machine,
    problem: &Problem,
    mut seed: Option<u64>,
    problem_lock: Option<FolderLock>,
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
    for notice in &set.notices {
        console::notice(notice.clone().about_problem(&problem.name));
    }

    let _locks = if arguments.out.is_some() || problem.is_built_in() {
        // Two commands that each kept one lock and asked for the other's would wait for ever.
        drop(problem_lock);
        lock_out_folder(&folder.path, arguments.check)?
    } else {
        [problem_lock, None]
    };
    let destination = Destination::new(maker, &set, &folder);
    let path = console::shortened(&folder.path);
    let of_seed = seed.map(|seed| format!(" of seed {seed}")).unwrap_or_default();
    if arguments.check {
        return check(&destination, &problem.name, &path, &of_seed);
    }

    let kept = destination.write().with_context(|| format!("cannot write the tests in {path}"))?;
    for name in kept {
        console::notice(TestData::EditedFileKept { path: format!("{path}/{name}") });
    }
    let count = set.tests.iter().filter(|made| made.test.info.purpose == Purpose::Judging).count();
    let mut done = format!("wrote {}{of_seed} in {path}", text::count(count, "test"));
    if seed.is_some() && !problem.is_built_in() {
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
    let out = match &arguments.out {
        Some(out) => out,
        None if problem.is_built_in() => Path::new(builtin::USUAL_TESTS),
        None => {
            let Some(folder) = problem.folder.clone() else {
                bail!("the tests of {name} cannot be written in place: give --out")
            };
            return Ok((folder, [&problem.tests[..], &problem.other_tests].concat()));
        }
    };
    Ok((TestFolder::own(&out.join(name)).with_manifest(&mut Vec::new()), problem.tests.clone()))
}

fn check(destination: &Destination<'_>, problem: &str, path: &str, of_seed: &str) -> Result<Exit> {
    let differences = destination.differences()?;
    if differences.is_empty() {
        console::show(|screen| {
            screen.field(0, problem, &format!("{path} holds the tests{of_seed}"))
        })?;
        return Ok(Exit::Done);
    }
    console::show(|screen| {
        let count = text::count(differences.len(), "difference");
        screen.field(0, problem, &format!("{path} has {count} from the tests{of_seed}"));
        for difference in differences.iter().take(LISTED_DIFFERENCES) {
            screen.field(0, "", difference);
        }
    })?;
    Ok(Exit::No)
}
