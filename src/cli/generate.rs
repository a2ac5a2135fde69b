//! `verdikt gen`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::Args;

use super::console::Bar;
use super::flags::Seed;
use super::session::{MachineFlags, Session};
use super::{Exit, console};
use crate::formats::{self, builtin};
use crate::problem::{Problem, Purpose, STALE, TestFolder};
use crate::program::Machine;
use crate::settings::Options;
use crate::testset::{Destination, Maker, Mode};
use crate::text;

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
    let (seed, mut session) =
        (arguments.seed.map(Seed::draw).transpose()?, Session::start(&arguments.machine)?);
    let usual: Vec<PathBuf> = builtin::names().into_iter().map(PathBuf::from).collect();
    let named = if arguments.problems.is_empty() { &usual } else { &arguments.problems };
    let problems = named
        .iter()
        .flat_map(|it| formats::expand(it))
        .map(|it| formats::load(&it, &arguments.options, &session.machine));
    let mut exit = Exit::Done;
    for mut problem in problems.collect::<Result<Vec<Problem>>>()? {
        problem.warnings.retain(|warning| !warning.ends_with(STALE));
        let machine = session.prepare_for(&problem, arguments.out.clone());
        exit = exit.max(generate(arguments, machine, &problem, seed)?);
    }
    Ok(exit)
}

fn generate(
    arguments: &Arguments,
    machine: &Machine,
    problem: &Problem,
    seed: Option<u64>,
) -> Result<Exit> {
    let (name, is_built_in) = (&problem.name, problem.is_built_in());
    let (folder, specs) =
        match arguments.out.as_deref().or(is_built_in.then_some(Path::new(builtin::USUAL_TESTS))) {
            Some(out) => (
                TestFolder::own(&out.join(name)).with_manifest(&mut Vec::new()),
                problem.tests.clone(),
            ),
            None => {
                let own = problem.folder.clone().with_context(|| {
                    format!("the tests of {name} cannot be written in place: give --out")
                })?;
                (own, [&problem.tests[..], &problem.other_tests].concat())
            }
        };
    let recorded =
        folder.manifest.as_ref().and_then(|manifest| manifest.seed).filter(|_| arguments.check);
    let maker = Maker {
        machine,
        problem,
        seed: seed.or(recorded).or(problem.seed.filter(|_| is_built_in)),
        mode: Mode::Generate,
    };
    let set = maker.make(&specs, &Bar::default())?;
    set.warnings.iter().for_each(|warning| console::warning(warning));
    let (destination, path) =
        (Destination::new(maker, &set, &folder), console::shortened(&folder.path));
    let of_seed = maker.seed.map(|seed| format!(" of seed {seed}")).unwrap_or_default();
    let (finding, differences) = if arguments.check {
        match destination.differences()? {
            none if none.is_empty() => (format!("{path} holds the tests{of_seed}"), none),
            some => (
                format!(
                    "{path} has {} from the tests{of_seed}",
                    text::count(some.len(), "difference")
                ),
                some,
            ),
        }
    } else {
        for kept in
            destination.write().with_context(|| format!("cannot write the tests in {path}"))?
        {
            console::warning(&format!("an edited test file is kept as {path}/{kept}"));
        }
        let count = set.tests.iter().filter(|it| it.test.info.purpose == Purpose::Judging).count();
        let fixed = (maker.seed.is_some() && !is_built_in)
            .then(|| format!("; a seed cannot change {} of them", set.fixed));
        (
            format!(
                "wrote {}{of_seed} in {path}{}",
                text::count(count, "test"),
                fixed.unwrap_or_default()
            ),
            Vec::new(),
        )
    };
    console::show(|screen| {
        screen.field(0, name, &finding);
        differences.iter().take(10).for_each(|difference| screen.field(0, "", difference));
    })?;
    Ok(if differences.is_empty() { Exit::Done } else { Exit::No })
}
