//! Compares a folder of tests with what `gen` wrote there.

use anyhow::Result;

use crate::notice::TestData;
use crate::problem::{ANSWER, INPUT, Manifest, Problem, Test, TestFolder};

/// Warns if a folder of tests differs from its manifest. Returns whether somebody may have typed
/// or edited its answers.
pub fn compare(problem: &mut Problem, tests: &[Test]) -> Result<bool> {
    let has_more_tests = problem.more_tests.is_some();
    let Some(folder) = problem.folder.as_ref().filter(|folder| folder.is_own()) else {
        return Ok(has_more_tests);
    };
    let Some(manifest) = &folder.manifest else { return Ok(true) };

    // `--test` adds the samples that are kept apart, which are not in the folder.
    let is_apart = |test: &Test| problem.samples_apart().any(|it| it.info.name == test.info.name);
    let stored: Vec<&Test> =
        tests.iter().filter(|test| !test.info.is_added && !is_apart(test)).collect();
    let changed = changed_files(folder, manifest, &stored)?;
    if let Some(first) = changed.first() {
        let folder = folder.path.display().to_string();
        let notice =
            TestData::DiffersFromManifest { folder, files: changed.len(), first: first.clone() };
        problem.notices.push(notice.into());
    }
    Ok(has_more_tests || !changed.is_empty())
}

/// The files that were edited or added since the manifest was written, and then those removed.
fn changed_files(folder: &TestFolder, manifest: &Manifest, tests: &[&Test]) -> Result<Vec<String>> {
    let mut not_seen = manifest.files.clone();
    let mut changed = Vec::new();
    for test in tests {
        for (extension, file) in [(INPUT, &test.input), (ANSWER, &test.answer)] {
            let name = folder.file_name(&test.info.name, extension);
            let listed_digest = not_seen.remove(&name);
            if listed_digest.as_deref() != Some(file.digest()?) {
                changed.push(name);
            }
        }
    }
    changed.extend(not_seen.into_keys());
    Ok(changed)
}
