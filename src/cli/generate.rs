//! `verdikt gen`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use clap::Args;

use super::console::Bar;
use super::flags::Seed;
use super::session::{MachineFlags, Session};
use super::{Exit, console};
use crate::formats::{self, builtin};
use crate::notice::TestData;
use crate::problem::{Problem, Purpose, TestFolder, TestSpec};
use crate::program::Machine;
use crate::settings::Options;
use crate::testset::{Destination, Maker, Mode};
use crate::text;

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
    // All are loaded first, so that a mistake in one is found before anything is written.
    let mut problems = Vec::new();
    for path in named.iter().flat_map(|argument| formats::expand(argument)) {
        problems.push(formats::load_for_data(&path, &arguments.options, &session.machine)?);
    }

    let mut exit = Exit::Done;
    for mut problem in problems {
        problem.forget_stale_tests();
        let machine = session.prepare_for(&problem, arguments.out.clone());
        exit = exit.max(generate(arguments, machine, &problem, seed)?);
    }
    Ok(exit)
}

fn generate(
    arguments: &Arguments,
    machine: &Machine,
    problem: &Problem,
    mut seed: Option<u64>,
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
