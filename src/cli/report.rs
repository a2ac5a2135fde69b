//! `verdikt report`.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use super::outputs::Outputs;
use super::report_flags::ReportFlags;
use super::{Exit, stress_out};
use crate::course::{Course, Coverage};
use crate::report;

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
    let mut outputs = Outputs::plan(&arguments.reports, &inputs)?;
    if let Some(folder) = &arguments.reports.stress_out {
        stress_out::check(folder, &[])?;
    }
    if let [only] = &arguments.files[..] {
        outputs.saved_results = Some(only);
    }

    let mut parts = Vec::new();
    for path in &arguments.files {
        let mut part = report::load(path)?;
        outputs.read_lateness(&mut part.contestants);
        if let Some(course) = &course {
            course.discard_decisions(&mut part);
        }
        parts.push((path.display().to_string(), part));
    }
    let mut report = report::merge(parts, arguments.partial)?;
    if let Some(course) = course
        && report.only_tests.is_empty()
    {
        let coverage = if arguments.partial { Coverage::PartOfClass } else { Coverage::WholeClass };
        course.revise(&mut report, coverage)?;
    }
    report.tests_were_hidden |= arguments.reports.hide_tests;
    outputs.check_grades(&report)?;
    Ok(outputs.deliver(&report))
}
