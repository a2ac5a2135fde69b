//! The folder that holds a problem's tests, and the record of what `gen` wrote there.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::{ANSWER, INPUT};
use crate::files;
use crate::notice::{Notice, Package, TestData};

const FORMAT: u32 = 1;
/// It changes if a seed's inputs do, for a built-in problem or for a spec.
const GENERATOR: u32 = 1;
/// See [`TestFolder::next_manifest_path`].
const NEXT_MANIFEST: &str = ".verdikt-next-manifest.json";

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Manifest {
    format: u32,
    problem: String,
    /// None for the author's own tests of a package.
    pub seed: Option<u64>,
    generator: u32,
    /// How many tests were asked for, if they come from a spec.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub count: Option<usize>,
    /// Of a package's generators, their calls and its reference.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sources: Option<String>,
    /// Of a package: for each test whose answer is among `files`, the SHA-256 of the input that it answers.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub answered: BTreeMap<String, String>,
    /// The SHA-256 of each file.
    pub files: BTreeMap<String, String>,
}

#[derive(Clone)]
pub struct TestFolder {
    pub path: PathBuf,
    pub manifest_path: PathBuf,
    pub manifest: Option<Manifest>,
    /// What follows a test's name in the names of its input and its answer.
    pub endings: [&'static str; 2],
    /// Files of settings that `gen` writes too.
    pub settings_files: BTreeMap<String, String>,
}

impl Manifest {
    pub fn new(problem: &str, seed: Option<u64>) -> Self {
        let (problem, files) = (problem.to_owned(), BTreeMap::new());
        Self {
            format: FORMAT,
            problem,
            seed,
            generator: GENERATOR,
            count: None,
            sources: None,
            answered: BTreeMap::new(),
            files,
        }
    }

    pub fn load(path: &Path) -> Result<Option<Self>> {
        if !path.exists() {
            return Ok(None);
        }
        let manifest: Self = serde_json::from_str(&files::read_text(path)?)
            .with_context(|| format!("{} is not a manifest", path.display()))?;
        let (path, format) = (path.display(), manifest.format);
        ensure!(format == FORMAT, "{path} has format {format}, and this verdikt reads {FORMAT}");
        Ok(Some(manifest))
    }
}

impl TestFolder {
    /// Starts the name under which `gen` sets a folder aside, if it cannot swap two in one step.
    pub const SET_ASIDE: &str = ".verdikt-old-";

    /// A folder of nothing but tests, with the manifest among them.
    pub fn own(path: &Path) -> Self {
        Self {
            path: path.to_owned(),
            manifest_path: path.join("manifest.json"),
            manifest: None,
            endings: [".in", ".ans"],
            settings_files: BTreeMap::new(),
        }
    }

    /// Other tools read a package's tests, so its manifest lies apart from them, and is hidden.
    pub fn of_package(root: &Path, tests: &str, notices: &mut Vec<Notice>) -> Self {
        let manifest_path = root.join(".verdikt-manifest.json");
        Self { manifest_path, ..Self::own(&root.join(tests)) }.with_manifest(notices)
    }

    pub fn with_manifest(self, notices: &mut Vec<Notice>) -> Self {
        match self.load_manifest() {
            Ok(manifest) => {
                let folder = Self { manifest, ..self };
                if folder.is_half_written() {
                    notices.push(TestData::GenWasStopped.into());
                }
                folder
            }
            Err(error) => {
                notices.push(
                    Package::UnreadableManifest { error: format!("{error:#}").into() }.into(),
                );
                Self { manifest: None, ..self }
            }
        }
    }

    /// Where `gen` puts a new manifest first. That is among the tests, so that both can arrive in
    /// one step. It stays there until `gen` has finished.
    pub fn next_manifest_path(&self) -> PathBuf {
        if self.is_own() { self.manifest_path.clone() } else { self.path.join(NEXT_MANIFEST) }
    }

    /// The manifest that belongs to the files as they are now.
    pub fn load_manifest(&self) -> Result<Option<Manifest>> {
        match Manifest::load(&self.next_manifest_path())? {
            Some(next) => Ok(Some(next)),
            None => Manifest::load(&self.manifest_path),
        }
    }

    pub fn set_aside_path(folder: &Path) -> PathBuf {
        files::parent(folder).join(format!("{}{}", Self::SET_ASIDE, files::name(folder)))
    }

    /// Whether `gen` was stopped before all of its files were in place.
    fn is_half_written(&self) -> bool {
        if !self.path.exists() {
            return Self::set_aside_path(&self.path).exists();
        }
        let Some(manifest) = &self.manifest else { return false };
        self.path.join(NEXT_MANIFEST).exists()
            && manifest.files.keys().any(|name| !self.path.join(name).exists())
    }

    pub fn is_own(&self) -> bool {
        self.manifest_path.ends_with("manifest.json")
    }

    pub fn file_name(&self, test: &str, extension: &str) -> String {
        match extension {
            INPUT => format!("{test}{}", self.endings[0]),
            ANSWER => format!("{test}{}", self.endings[1]),
            other => format!("{test}.{other}"),
        }
    }

    /// Whether `gen` wrote that file.
    pub fn lists(&self, test: &str, extension: &str) -> bool {
        self.manifest
            .as_ref()
            .is_some_and(|it| it.files.contains_key(&self.file_name(test, extension)))
    }
}
