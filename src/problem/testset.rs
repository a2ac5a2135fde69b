//! Generated tests on disk: writing a set, and comparing one with what its seed gives.

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use rustix::fs::{CWD, RenameFlags, renameat_with};
use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

use super::builtin::slots;
use crate::puzzle::{GeneratedTest, Judgement, Puzzle};
use crate::{files, fingerprint};

const MANIFEST: &str = "manifest.json";
const FORMAT: u32 = 1;
/// It would change only if a seed's inputs did.
const GENERATOR: u32 = 1;

#[derive(Serialize, Deserialize)]
pub struct Manifest {
    format: u32,
    problem: String,
    pub seed: u64,
    generator: u32,
    /// The SHA-256 of each file.
    pub files: BTreeMap<String, String>,
}

impl Manifest {
    pub fn load(folder: &Path) -> Result<Option<Self>> {
        let path = folder.join(MANIFEST);
        if !path.exists() {
            return Ok(None);
        }
        let manifest: Self = serde_json::from_str(&files::read_text(&path)?)
            .with_context(|| format!("{} is not a manifest", path.display()))?;
        let format = manifest.format;
        ensure!(
            format == FORMAT,
            "{} has format {format}, and this verdikt reads {FORMAT}",
            path.display()
        );
        Ok(Some(manifest))
    }
}

pub struct Pair {
    pub name: String,
    pub input: PathBuf,
    pub answer: Option<PathBuf>,
}

/// The tests directly in `folder`, sorted by name.
pub fn pairs(folder: &Path, needs_answers: bool, warnings: &mut Vec<String>) -> Result<Vec<Pair>> {
    let paths = files::list(folder)?;
    let with_extension = |wanted: &str| -> BTreeMap<String, &PathBuf> {
        let has = |path: &&PathBuf| {
            path.extension().is_some_and(|it| it.eq_ignore_ascii_case(wanted)) && !path.is_dir()
        };
        paths.iter().filter(has).map(|path| (files::name(&path.with_extension("")), path)).collect()
    };
    let (mut answers, outputs) = (with_extension("ans"), with_extension("out"));
    let mut pairs = Vec::new();
    for (name, input) in with_extension("in") {
        match answers.remove(&name).or(outputs.get(&name).copied()) {
            None if needs_answers => {
                warnings.push(format!("{} has no .ans file, and is left out", input.display()))
            }
            answer => pairs.push(Pair { name, input: input.clone(), answer: answer.cloned() }),
        }
    }
    warnings.extend(
        answers
            .values()
            .map(|answer| format!("{} has no .in file, and is left out", answer.display())),
    );
    Ok(pairs)
}

/// Whether the name is that of an input or an answer.
pub fn is_test_file(path: &Path) -> bool {
    path.extension().is_some_and(|it| it == "in" || it == "ans" || it == "out")
}

/// Whether there is an input anywhere inside `folder`.
pub fn holds_tests(folder: &Path) -> bool {
    let mut entries = WalkDir::new(folder).min_depth(1).into_iter().flatten();
    entries.any(|entry| entry.path().extension().is_some_and(|it| it == "in"))
}

pub struct TestSet {
    puzzle: &'static dyn Puzzle,
    seed: u64,
    tests: Vec<(String, GeneratedTest)>,
}

impl TestSet {
    pub fn generate(puzzle: &'static dyn Puzzle, seed: u64) -> Result<Self> {
        Ok(Self {
            puzzle,
            seed,
            tests: slots(puzzle).map(|(name, _)| name).zip(puzzle.generate(seed)?).collect(),
        })
    }

    pub fn count(&self) -> usize {
        self.tests.len()
    }

    fn files(&self) -> impl Iterator<Item = (String, &String)> {
        self.tests.iter().flat_map(|(name, test)| {
            [(format!("{name}.in"), &test.input), (format!("{name}.ans"), &test.answer)]
        })
    }

    /// Swaps the new set in at a stroke. Returns the names under which edited files were kept.
    pub fn write(&self, folder: &Path) -> Result<Vec<String>> {
        let folder = folder.canonicalize().unwrap_or_else(|_| folder.to_owned());
        ensure!(
            folder.is_dir() || !folder.exists(),
            "{} is a file, not a folder",
            folder.display()
        );
        let staging = files::staging_folder(&folder)?;
        let mut hashes = BTreeMap::new();
        for (name, content) in self.files() {
            fs::write(staging.path().join(&name), content)?;
            hashes.insert(name, fingerprint::of(content));
        }
        let problem = self.puzzle.name().to_owned();
        let manifest = Manifest {
            format: FORMAT,
            problem,
            seed: self.seed,
            generator: GENERATOR,
            files: hashes,
        };
        fs::write(staging.path().join(MANIFEST), serde_json::to_string_pretty(&manifest)? + "\n")?;
        if !folder.exists() {
            fs::rename(staging.path(), &folder)?;
            return Ok(Vec::new());
        }
        let kept = carry_over(&folder, staging.path(), &manifest)?;
        fs::set_permissions(
            staging.path(),
            fs::Permissions::from_mode(folder.metadata()?.permissions().mode()),
        )?;
        exchange(staging.path(), &folder)?;
        Ok(kept)
    }

    /// How `folder` departs from this set.
    pub fn differences(&self, folder: &Path) -> Vec<String> {
        if !folder.is_dir() {
            return vec!["there is no such folder".to_owned()];
        }
        let mut differences = Vec::new();
        let mut on_disk = BTreeMap::new();
        for (name, test) in &self.tests {
            for (name, expected, is_answer) in [
                (format!("{name}.in"), &test.input, false),
                (format!("{name}.ans"), &test.answer, true),
            ] {
                let Ok(content) = fs::read(folder.join(&name)) else {
                    differences.push(format!("{name} is missing"));
                    continue;
                };
                let is_also_right = || {
                    matches!(
                        self.puzzle.check(&test.input, &test.answer, &content),
                        Ok(Judgement::Accepted)
                    )
                };
                if content == expected.as_bytes() || (is_answer && is_also_right()) {
                    on_disk.insert(name, [fingerprint::of(&content), fingerprint::of(expected)]);
                } else {
                    differences.push(format!("{name} differs"));
                }
            }
        }
        let lists = |manifest: &Manifest, name: &String, right: &[String; 2]| {
            manifest.files.get(name).is_some_and(|it| right.contains(it))
        };
        differences.extend(match Manifest::load(folder) {
            Err(error) => Some(format!("{error:#}")),
            Ok(None) => Some(format!("{MANIFEST} is missing")),
            Ok(Some(manifest)) if manifest.seed != self.seed => {
                Some(format!("{MANIFEST} names seed {}", manifest.seed))
            }
            Ok(Some(manifest)) => {
                (on_disk.iter().find(|(name, right)| !lists(&manifest, name, right)))
                    .map(|(name, _)| format!("{MANIFEST} has the wrong hash for {name}"))
            }
        });
        differences
    }
}

/// Links all that the generator did not write into the new folder.
fn carry_over(old: &Path, new: &Path, written: &Manifest) -> Result<Vec<String>> {
    let before = Manifest::load(old)?;
    let mut kept = Vec::new();
    for entry in WalkDir::new(old).min_depth(1).sort_by_file_name() {
        let entry = entry?;
        let name = entry.relative_path().to_string_lossy().into_owned();
        let hashes = [Some(written), before.as_ref()].map(|manifest| manifest?.files.get(&name));
        let is_ours = entry.file_type().is_file()
            && hashes.iter().any(Option::is_some)
            && hashes.contains(&Some(&fingerprint::of(files::read(entry.path())?)));
        if is_ours || name == MANIFEST {
            continue;
        }
        let mut target = new.join(entry.relative_path());
        if written.files.contains_key(&name) {
            ensure!(
                before.is_some() && !entry.file_type().is_dir(),
                "{} was not generated, and would be replaced: choose another folder with --out",
                entry.path().display()
            );
            let mut names = (1u64..).map(|number| format!("{name}.edited-{number}"));
            let free =
                names.find(|name| old.join(name).symlink_metadata().is_err()).unwrap_or_default();
            target = new.join(&free);
            kept.push(free);
        }
        let carried = match entry.file_type() {
            kind if kind.is_dir() => fs::create_dir(&target).and_then(|()| {
                fs::set_permissions(&target, entry.path().metadata()?.permissions())
            }),
            kind if kind.is_symlink() => {
                fs::read_link(entry.path()).and_then(|link| symlink(link, &target))
            }
            _ => fs::hard_link(entry.path(), &target)
                .or_else(|_| fs::copy(entry.path(), &target).map(drop)),
        };
        carried.with_context(|| format!("cannot keep {}", entry.path().display()))?;
    }
    Ok(kept)
}

fn exchange(new: &Path, old: &Path) -> Result<()> {
    match renameat_with(CWD, new, CWD, old, RenameFlags::EXCHANGE) {
        // Network file systems cannot exchange; there the set is absent for a moment, but never mixed.
        Err(rustix::io::Errno::INVAL) => {
            let aside = new.with_extension("old");
            fs::rename(old, &aside)?;
            fs::rename(new, old).inspect_err(|_| drop(fs::rename(&aside, old)))?;
            Ok(fs::rename(&aside, new)?)
        }
        other => Ok(other?),
    }
}
