//! `verdikt report`.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use super::Exit;
use super::outputs::{Outputs, ReportFlags};
use crate::course::Course;
use crate::report::merge;

#[derive(Args)]
pub struct Arguments {
    /// Files written by `grade --json`
    #[arg(required = true, value_name = "RESULTS.json")]
    files: Vec<PathBuf>,
    /// Report what there is, even if shards are missing
    #[arg(long)]
    partial: bool,
    /// Apply this course file's points and decisions, without judging
    #[arg(long, value_name = "FILE")]
    course: Option<PathBuf>,
    #[command(flatten)]
    reports: ReportFlags,
}

pub fn run(arguments: &Arguments) -> Result<Exit> {
    let course = arguments.course.as_deref().map(Course::load).transpose()?;
    let inputs: Vec<PathBuf> = arguments.files.iter().chain(&arguments.course).cloned().collect();
    let outputs = Outputs::plan(&arguments.reports, &inputs)?;
    let parts =
        arguments.files.iter().map(|path| Ok((path.display().to_string(), merge::load(path)?)));
    let mut report = merge::merge(parts.collect::<Result<_>>()?, arguments.partial)?;
    if let Some(course) = course.filter(|_| report.only_tests.is_empty()) {
        course.revise(&mut report, arguments.partial)?;
    }
    outputs.check_grades(&report)?;
    Ok(outputs.deliver(report))
}
