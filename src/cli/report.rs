//! `verdikt report`.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use super::Exit;
use super::outputs::{Outputs, ReportFlags};
use crate::merge;

#[derive(Args)]
pub struct Arguments {
    /// Files written by `grade --json`
    #[arg(required = true, value_name = "RESULTS.json")]
    files: Vec<PathBuf>,
    /// Report what there is, even if shards are missing
    #[arg(long)]
    partial: bool,
    #[command(flatten)]
    reports: ReportFlags,
}

pub fn run(arguments: &Arguments) -> Result<Exit> {
    let outputs = Outputs::plan(&arguments.reports, &arguments.files)?;
    let parts =
        arguments.files.iter().map(|path| Ok((path.display().to_string(), merge::load(path)?)));
    Ok(outputs.deliver(merge::merge(parts.collect::<Result<_>>()?, arguments.partial)?))
}
