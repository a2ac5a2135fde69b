//! Loaders: each format gives a [`Problem`].
//!
//! Untidiness gets a warning. What would change verdicts and is not supported is refused by name.
//! No test data is read here.

pub mod builtin;
mod command;
mod configure;
mod constants;
mod folder;
mod foreign;
pub mod icpc;
mod input_spec;
mod more_tests;
mod pairs;
mod polygon;
pub mod programs;
mod python2;
mod scripts;
mod testlib;
mod unpack;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use walkdir::WalkDir;

pub use configure::own_tool;
pub use more_tests::add as add_more_tests;
pub use pairs::holds_tests;

use self::configure::configure;
pub use scripts::find_scripts;

use crate::notice::{Notice, Package};
use crate::problem::{Problem, TestSpec};
use crate::program::Machine;
use crate::report::PUBLIC_SEED;
use crate::settings::{Options, Settings};
use crate::{archive, files, text};

/// A problem's files.
struct Source<'a> {
    name: String,
    /// As the user gave it.
    origin: String,
    /// A real path.
    root: PathBuf,
    machine: &'a Machine,
    /// The user's, which outrank the package's.
    options: &'a Options,
    usage: Usage,
}

/// What the command will do with the problem. A role that it does not use need not load.
#[derive(Clone, Copy, PartialEq)]
enum Usage {
    Judging,
    MakingData,
    /// The folder's own spec may be the empty file that the draft is about to fill.
    Drafting,
}

impl Source<'_> {
    /// A problem with these tests, and the settings of the user and the `package`.
    fn problem(&self, tests: Vec<TestSpec>, package: Options) -> Problem {
        let settings = Settings::resolve(self.options.clone().over(package));
        let location = Some(self.origin.clone());
        Problem { location, ..Problem::new(self.name.clone(), tests, settings) }
    }

    fn needs_own_checker(&self) -> bool {
        self.usage == Usage::Judging && self.options.checker.is_none()
    }

    fn may_generate(&self) -> bool {
        self.options.no_generate != Some(true)
    }
}

pub fn load(argument: &Path, options: &Options, machine: &Machine) -> Result<Problem> {
    load_for(Usage::Judging, argument, options, machine)
}

/// For a command that only makes inputs and answers. The checker may be missing or broken.
pub fn load_for_data(argument: &Path, options: &Options, machine: &Machine) -> Result<Problem> {
    load_for(Usage::MakingData, argument, options, machine)
}

pub fn load_for_draft(argument: &Path, options: &Options, machine: &Machine) -> Result<Problem> {
    load_for(Usage::Drafting, argument, options, machine)
}

/// A built-in problem's name wins over a folder of that name, which can be given as `./chomp`.
fn load_for(
    usage: Usage,
    argument: &Path,
    options: &Options,
    machine: &Machine,
) -> Result<Problem> {
    let mut problem = match builtin::named(&argument.to_string_lossy()) {
        Ok(puzzle) => builtin::load(puzzle, Settings::resolve(options.clone()), &machine.languages),
        Err(error) if !argument.exists() => bail!("{error}, and no package lies at that path"),
        Err(_) => load_path(usage, argument, options, machine)
            .with_context(|| format!("cannot use the problem {}", argument.display()))?,
    };
    configure(&mut problem, options, &machine.languages).with_context(|| problem.name.clone())?;
    Ok(problem)
}

/// A problem that is nothing but the user's settings.
pub fn unnamed(options: &Options, machine: &Machine) -> Result<Problem> {
    let mut problem =
        Problem::new("the problem".to_owned(), Vec::new(), Settings::resolve(options.clone()));
    configure(&mut problem, options, &machine.languages)?;
    Ok(problem)
}

/// The problems that `argument` stands for: itself, or those of a folder that holds packages.
pub fn expand(argument: &Path) -> Vec<PathBuf> {
    let parts = parts(argument);
    if parts.iter().any(|part| is_package(part) || has_spec(part) || !part.is_dir()) {
        parts
    } else {
        vec![argument.to_owned()]
    }
}

/// The folders and archives in `argument` that could each be a problem, unless it is one itself.
pub fn parts(argument: &Path) -> Vec<PathBuf> {
    if builtin::is_named_by(argument)
        || is_package(argument)
        || has_spec(argument)
        || pairs::has_own_tests(argument)
    {
        return Vec::new();
    }
    let (folders, files): (Vec<PathBuf>, _) =
        files::list(argument).unwrap_or_default().into_iter().partition(|path| path.is_dir());
    let mut parts: Vec<PathBuf> = folders
        .into_iter()
        .filter(|it| is_package(it) || pairs::holds_tests(it) || has_spec(it))
        .collect();
    if parts.iter().all(|part| is_package(part)) {
        parts.extend(files.into_iter().filter(|it| archive::stem(&files::name(it)).is_some()));
    }
    // Polygon's contest packages keep them one level down.
    match &parts[..] {
        [only] if only.ends_with("problems") && !is_package(only) => self::parts(only),
        _ => parts,
    }
}

fn has_spec(root: &Path) -> bool {
    root.join(input_spec::FILE_NAME).exists()
}

fn is_package(root: &Path) -> bool {
    polygon::is_package(root) || icpc::is_package(root)
}

/// What contestants' files are matched by.
pub fn name_of(path: &Path) -> String {
    let real = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let name = files::name(&real);
    if real.is_dir() {
        return name;
    }
    let stem = archive::stem(&name).unwrap_or_else(|| files::stem(&name));
    // Polygon calls its packages NAME-REVISION$linux.zip.
    let polygon =
        ["$linux", "$windows"].iter().find_map(|end| stem.strip_suffix(end)?.rsplit_once('-'));
    polygon.map_or(stem, |(name, _)| name).to_owned()
}

fn load_path(usage: Usage, path: &Path, options: &Options, machine: &Machine) -> Result<Problem> {
    let real = path.canonicalize()?;
    let root =
        if real.is_dir() { real.clone() } else { unpack::unpack(&real, &machine.host.workspace)? };
    let inner: Vec<String> =
        expand(&root).iter().filter(|it| **it != root).map(|it| files::name(it)).collect();
    ensure!(
        inner.is_empty(),
        "it holds problems of its own: name one of {}",
        text::some_of(&inner, 12)
    );
    let origin = path.display().to_string();
    let source = Source { name: name_of(path), origin, root, machine, options, usage };
    let mut notices = Vec::new();
    let linked = check_links(&source.root, &mut notices)?;
    let mut problem = if icpc::is_package(&source.root) {
        icpc::load(&source, &mut notices)?
    } else if polygon::is_package(&source.root) {
        polygon::load(&source, &mut notices)?
    } else {
        folder::load(&source, &mut notices)?
    };
    let spec_file = source.root.join(input_spec::FILE_NAME);
    if options.spec.is_none() && usage != Usage::Drafting && spec_file.exists() {
        input_spec::add(&mut problem, &spec_file)?;
    }
    let reasons: String = notices.iter().take(5).map(|notice| format!("\n  {notice}")).collect();
    ensure!(
        !problem.tests.is_empty() || problem.spec().is_some() || options.spec.is_some(),
        "it has no tests: {}{reasons}",
        place_of_tests(&source.root)
    );
    if let Some(manifest) = problem.folder.as_ref().and_then(|folder| folder.manifest.as_ref()) {
        problem.seed = manifest.seed;
        if !problem.references.is_empty()
            && manifest.sources.as_ref().is_some_and(|it| *it != problem.generation_fingerprint())
        {
            notices.push(Package::StaleTests.into());
        }
    }
    if is_package(&source.root) || problem.seed.is_some_and(|seed| seed != PUBLIC_SEED) {
        for test in &mut problem.tests {
            test.info.is_secret = true;
        }
    }
    problem.folder.take_if(|_| !real.is_dir());
    problem.private = [real].into_iter().chain(linked).collect();
    problem.notices = notices;
    Ok(problem)
}

/// Where the tests were looked for.
fn place_of_tests(root: &Path) -> &'static str {
    if root.join("problem.yaml").exists() {
        "problem.yaml makes it an ICPC package, whose tests are pairs such as 1.in and 1.ans in \
         data/secret/. Move them there, or remove problem.yaml"
    } else if icpc::is_package(root) {
        "an ICPC package keeps pairs such as 1.in and 1.ans in data/secret/"
    } else if polygon::is_package(root) {
        "problem.xml makes it a Polygon package, and declares no <test>"
    } else {
        "pairs such as 1.in and 1.ans, 01 and 01.a, or input1.txt and output1.txt"
    }
}

/// A stranger's package must not put the user's own files before a submission, or a generator.
/// Returns what the links of a plain folder, which is the user's own, lead to.
fn check_links(root: &Path, notices: &mut Vec<Notice>) -> Result<Vec<PathBuf>> {
    let (mut outside, is_package) = (Vec::new(), is_package(root));
    let entries = WalkDir::new(root).sort_by_file_name().into_iter().flatten();
    for entry in entries.filter(|entry| entry.file_type().is_symlink()) {
        let name = entry.relative_path();
        let is_data = name.starts_with("data") || name.starts_with("tests");
        match entry.path().canonicalize() {
            Ok(target) if target.starts_with(root) => {}
            Ok(target) if !is_package => outside.push(target),
            Ok(target) => {
                let is_shown = name.starts_with("include")
                    || (is_data && (pairs::is_test_file(name) || target.is_dir()));
                let link = name.display().to_string();
                ensure!(!is_shown, "the link {link} leads outside the package");
                notices.push(Package::LinkLeadsOutside { link }.into());
            }
            Err(_) => {
                notices.push(Package::LinkLeadsNowhere { link: name.display().to_string() }.into());
            }
        }
    }
    Ok(outside)
}

/// A file that a package names, and whose content may reach a submission.
fn inside(root: &Path, path: &Path) -> Result<PathBuf> {
    let real = path.canonicalize().with_context(|| format!("cannot read {}", path.display()))?;
    ensure!(real.starts_with(root), "{} leads outside the package", path.display());
    Ok(real)
}
