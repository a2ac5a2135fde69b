//! The user's own seed, for a class on a built-in problem. The public seed's answers are in the
//! repository, so a program could pass its tests without solving anything.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use etcetera::BaseStrategy;
use etcetera::base_strategy::Xdg;

use super::console;
use super::flags::Seed;
use crate::files;
use crate::notice::Command;

/// Not in the cache, which may be emptied.
pub fn path() -> Option<PathBuf> {
    Some(Xdg::new().ok()?.state_dir()?.join("verdikt/seed"))
}

/// It is drawn once and then kept, so that a regrade has the same tests.
pub fn get() -> Result<u64> {
    let fresh = Seed::Random.draw()?;
    let path = match keep_if_first(fresh) {
        Ok(path) => path,
        Err(error) => {
            console::notice(Command::SeedNotKept { seed: fresh, failure: format!("{error:#}") });
            return Ok(fresh);
        }
    };

    let file = path.display().to_string();
    let seed = files::read_text(&path)?.trim().parse().ok();
    let seed = seed.with_context(|| format!("{file} holds no seed: delete it, or give --seed"))?;
    console::notice(Command::PrivateSeed { seed, file });
    Ok(seed)
}

fn keep_if_first(seed: u64) -> Result<PathBuf> {
    let path = path().context("there is no home folder")?;
    // Another shard may have been faster.
    if !path.exists()
        && let Err(error) = write_new(&path, seed)
        && !path.exists()
    {
        return Err(error);
    }
    Ok(path)
}

/// Only its owner can read the file.
fn write_new(path: &Path, seed: u64) -> Result<()> {
    fs_err::create_dir_all(files::parent(path))?;
    let mut file = tempfile::NamedTempFile::new_in(files::parent(path))?;
    writeln!(file, "{seed}")?;
    file.persist_noclobber(path)?;
    Ok(())
}
