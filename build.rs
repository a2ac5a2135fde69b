//! Fingerprints the source, so that no build of the judge reuses another's cached results.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::{fs, io};

fn main() -> io::Result<()> {
    let mut hasher = DefaultHasher::new();
    for folder in ["src", "problems", "testdata"] {
        println!("cargo::rerun-if-changed={folder}");
        hash_tree(Path::new(folder), &mut hasher)?;
    }
    println!("cargo::rustc-env=VERDIKT_BUILD={:016x}", hasher.finish());
    Ok(())
}

fn hash_tree(path: &Path, hasher: &mut DefaultHasher) -> io::Result<()> {
    path.hash(hasher);
    if !path.is_dir() {
        return fs::read(path).map(|content| content.hash(hasher));
    }
    let mut entries =
        fs::read_dir(path)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    entries.sort();
    entries.iter().try_for_each(|entry| hash_tree(entry, hasher))
}
