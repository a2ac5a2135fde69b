//! Where a report goes: the terminal, and the files that `grade` and `report` both write.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::Args;

use super::{Exit, console};
use crate::render::gradebook::Gradebook;
use crate::render::terminal::{Detail, Screen};
use crate::render::{csv, html, junit};
use crate::report::{Report, Verdict};
use crate::{files, text};

#[derive(Args)]
#[command(next_help_heading = "Reports")]
pub struct ReportFlags {
    /// The results file; `-` is standard output, here and below
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    /// A row for each contestant, for a spreadsheet
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// JUnit XML, for CI
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// A scoreboard, and a page of feedback for each contestant
    #[arg(long, value_name = "DIR")]
    html: Option<PathBuf>,
    /// Keep secret test data and the seed out of the HTML and JUnit reports
    #[arg(long)]
    hide_tests: bool,
    /// Fill the grades into a copy of this Moodle worksheet or Canvas export
    #[arg(long, value_name = "FILE")]
    gradebook: Option<PathBuf>,
    /// The column to fill, where there are several assignments
    #[arg(long, value_name = "NAME", requires = "gradebook")]
    gradebook_column: Option<String>,
    /// Where the copy goes [default: NAME-graded.csv, beside the original]
    #[arg(long, value_name = "FILE", requires = "gradebook")]
    gradebook_out: Option<PathBuf>,
    /// List every test, and every file that was not judged
    #[arg(long, short)]
    verbose: bool,
    /// Show only the ranking, and what needs attention
    #[arg(long, conflicts_with = "verbose")]
    brief: bool,
    /// Exit with 1 unless every submission is accepted
    #[arg(long)]
    strict: bool,
}

pub struct Outputs<'a> {
    flags: &'a ReportFlags,
    gradebook: Option<(Gradebook, PathBuf)>,
}

impl<'a> Outputs<'a> {
    /// Finds what would go wrong before any time is spent. No report may replace one of `inputs`.
    pub fn plan(flags: &'a ReportFlags, inputs: &[PathBuf]) -> Result<Self> {
        let gradebook = |path: &PathBuf| -> Result<(Gradebook, PathBuf)> {
            let book = Gradebook::parse(files::read(path)?, flags.gradebook_column.as_deref());
            let beside = path
                .with_file_name(format!("{}-graded.csv", files::name(&path.with_extension(""))));
            Ok((
                book.with_context(|| format!("cannot fill in {}", path.display()))?,
                flags.gradebook_out.clone().unwrap_or(beside),
            ))
        };
        let outputs =
            Self { flags, gradebook: flags.gradebook.as_ref().map(gradebook).transpose()? };
        ensure!(
            !flags.html.as_deref().is_some_and(console::is_standard_stream),
            "--html needs a folder"
        );
        let real = |path: &Path| path.canonicalize().or_else(|_| std::path::absolute(path)).ok();
        let destinations = outputs.destinations();
        for (place, path) in destinations.iter().enumerate() {
            let is_same = |other: &PathBuf| real(other) == real(path);
            let name = if console::is_standard_stream(path) {
                "standard output".to_owned()
            } else {
                path.display().to_string()
            };
            ensure!(
                !destinations[..place].iter().any(is_same) || path == Path::new("/dev/null"),
                "only one report can go to {name}"
            );
            ensure!(
                !inputs.iter().chain(&flags.gradebook).any(is_same),
                "{name} is an input, and no report may replace it"
            );
            if !console::is_standard_stream(path) {
                let is_inside = |input: &PathBuf| {
                    real(path).zip(real(input)).is_some_and(|(it, input)| it.starts_with(input))
                };
                ensure!(
                    !inputs.iter().any(is_inside) || !is_somebodys(path),
                    "{name} is part of the input, and no report may replace it"
                );
                files::check_writable(path, Some(path) == flags.html.as_ref())
                    .with_context(|| format!("cannot write {name}"))?;
            }
        }
        Ok(outputs)
    }

    pub fn destinations(&self) -> Vec<PathBuf> {
        let ReportFlags { json, csv, junit, html, .. } = self.flags;
        [json, csv, junit, html]
            .into_iter()
            .flatten()
            .chain(self.gradebook.as_ref().map(|(_, path)| path))
            .cloned()
            .collect()
    }

    /// Standard output, unless a report goes there.
    pub fn show(&self, draw: impl FnOnce(&mut Screen)) -> Result<()> {
        console::show_beside(self.takes_standard_output(), draw)
    }

    fn takes_standard_output(&self) -> bool {
        self.destinations().iter().any(|path| console::is_standard_stream(path))
    }

    /// What `--dry-run` writes.
    pub fn write_mapping(&self, report: &Report) -> Result<()> {
        if self.destinations().len() > usize::from(self.flags.json.is_some()) {
            console::note("--dry-run writes no report but --json");
        }
        self.write_json(report)
    }

    fn write_json(&self, report: &Report) -> Result<()> {
        self.flags.json.as_deref().map_or(Ok(()), |path| {
            console::write(path, |out| {
                serde_json::to_writer_pretty(&mut *out, report)?;
                Ok(writeln!(out)?)
            })
        })
    }

    /// A report that cannot be written does not hold the others back.
    pub fn deliver(&self, mut report: Report) -> Exit {
        let flags = self.flags;
        let mut results = vec![self.write_json(&report)];
        results.extend(
            flags.csv.as_deref().map(|path| console::write(path, |out| csv::write(&report, out))),
        );
        let detail = match (flags.verbose, flags.brief || self.takes_standard_output()) {
            (true, _) => Detail::EveryTest,
            (_, true) => Detail::Brief,
            _ => Detail::Grid,
        };
        results.push(self.show(|screen| screen.report(&report, detail)));
        results.push(self.fill_gradebook(&report));
        if flags.hide_tests {
            report.hide_tests();
        }
        results.extend(
            flags
                .junit
                .as_deref()
                .map(|path| console::write(path, |out| junit::write(&report, out))),
        );
        results.extend(flags.html.as_deref().map(|folder| write_pages(&report, folder)));
        let errors: Vec<anyhow::Error> = results.into_iter().filter_map(Result::err).collect();
        errors.iter().for_each(console::error);
        if !errors.is_empty() || report.submissions.iter().any(|it| it.score.is_none()) {
            Exit::Undecided
        } else if flags.strict && report.submissions.iter().any(|it| it.verdict != Verdict::Ac) {
            Exit::No
        } else {
            Exit::Done
        }
    }

    fn fill_gradebook(&self, report: &Report) -> Result<()> {
        let Some((gradebook, path)) = &self.gradebook else { return Ok(()) };
        let filled = gradebook.fill(report)?;
        console::write(path, |out| Ok(out.write_all(&filled.bytes)?))?;
        self.show(|screen| {
            let (count, column, most) =
                (text::count(filled.count, "grade"), &gradebook.column, gradebook.maximum);
            screen.say(&format!(
                "\nFilled {count}, on a scale to {most}, into the column {column} of {}.",
                path.display()
            ));
            screen.attention("Not filled in", filled.left_out);
        })
    }
}

/// Whether something is there that an earlier run would not have written.
fn is_somebodys(path: &Path) -> bool {
    if path.is_dir() {
        return !path.join(html::SCOREBOARD).exists()
            && files::list(path).is_ok_and(|it| !it.is_empty());
    }
    path.exists() && !path.extension().is_some_and(|it| it == "json" || it == "csv" || it == "xml")
}

fn write_pages(report: &Report, folder: &Path) -> Result<()> {
    let mut stale = BTreeSet::from_iter(files::list(&folder.join(html::CONTESTANTS))?);
    html::pages(report, &mut |name, page| {
        stale.remove(&folder.join(name));
        files::write(&folder.join(name), page)
    })?;
    if let Some(first) = stale.first() {
        let count = text::count(stale.len(), "page");
        console::warning(&format!(
            "{count} of an earlier grading, such as {}, stayed as before",
            first.display()
        ));
    }
    Ok(())
}
