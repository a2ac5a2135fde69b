//! `verdikt cache`.

use anyhow::{Context, Result};
use clap::Args;

use super::session::{CACHE_BOUND, cache_folder};
use super::{Exit, console};
use crate::cache::Cache;
use crate::sandbox::MIB;
use crate::text;

#[derive(Args)]
pub struct Arguments {
    /// Remove every entry
    #[arg(long)]
    clear: bool,
}

pub fn run(arguments: &Arguments) -> Result<Exit> {
    let folder =
        cache_folder().context("there is no cache: neither XDG_CACHE_HOME nor HOME is set")?;
    let cache = Cache::new(&folder, CACHE_BOUND);
    if arguments.clear {
        cache.clear()?;
    }
    let (entries, bytes) = cache.usage();
    let files = text::count(entries, "file");
    let size = bytes as f64 / MIB as f64;
    console::show(|screen| {
        screen.say(&format!("{} holds {files}, {size:.1} MiB.", folder.display()))
    })?;
    Ok(Exit::Done)
}
