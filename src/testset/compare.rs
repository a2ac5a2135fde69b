//! Compares a folder with the test set that it should hold.

use anyhow::Result;

use super::destination::{Destination, FileKind, WantedFile, is_same_text};
use crate::blob::Blob;
use crate::files;
use crate::jury::Jury;
use crate::problem::Manifest;

impl Destination<'_> {
    /// How the folder differs from the test set. Another right answer is not a difference.
    pub fn differences(&self) -> Result<Vec<String>> {
        if !self.folder.path.is_dir() {
            return Ok(vec!["there is no such folder".to_owned()]);
        }
        let manifest = self.folder.load_manifest();
        let mut jury = Jury::new(self.maker.machine, self.maker.problem);

        let mut differences = Vec::new();
        let mut first_with_wrong_hash = None;
        for (name, wanted) in &self.files {
            if matches!(wanted.kind, FileKind::Other) {
                continue;
            }
            let Some(found) = self.on_disk(name) else {
                differences.push(format!("{name} is missing"));
                continue;
            };

            if !self.is_acceptable(&mut jury, wanted, &found)? {
                differences.push(format!("{name} differs"));
            } else if self.folder.is_own()
                && let Ok(Some(manifest)) = &manifest
                && !lists_either(manifest, name, &found, &wanted.content)?
            {
                first_with_wrong_hash.get_or_insert(name);
            }
        }

        let manifest_name = files::name(&self.folder.manifest_path);
        match manifest {
            Err(error) => differences.push(format!("{error:#}")),
            Ok(None) => {
                if self.folder.is_own() {
                    differences.push(format!("{manifest_name} is missing"));
                }
            }
            Ok(Some(manifest)) => {
                if let Some(seed) = manifest.seed
                    && manifest.seed != self.maker.seed
                {
                    differences.push(format!("{manifest_name} names seed {seed}"));
                } else if let Some(name) = first_with_wrong_hash {
                    differences.push(format!("{manifest_name} has the wrong hash for {name}"));
                }
            }
        }
        Ok(differences)
    }

    /// Whether the file that was found is as good as the wanted one.
    fn is_acceptable(
        &self,
        jury: &mut Jury<'_>,
        wanted: &WantedFile<'_>,
        found: &Blob,
    ) -> Result<bool> {
        if found.digest()? == wanted.content.digest()? {
            return Ok(true);
        }
        if !self.folder.is_own() && is_same_text(found, &wanted.content)? {
            return Ok(true);
        }
        if let FileKind::Answer(test) = wanted.kind
            && self.maker.problem.interactor.is_none()
        {
            return Ok(jury.check(test, found).is_ok_and(|ruling| ruling.accepted));
        }
        Ok(false)
    }
}

/// Whether the manifest's hash for `name` is that of one of the two files.
fn lists_either(manifest: &Manifest, name: &str, one: &Blob, other: &Blob) -> Result<bool> {
    let Some(listed) = manifest.files.get(name) else { return Ok(false) };
    Ok(listed == one.digest()? || listed == other.digest()?)
}
