//! Where a report goes: the terminal, and the files that `grade` and `report` both write.

use std::collections::BTreeSet;
use std::io::{IsTerminal, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::Args;

use super::{Exit, console, destinations};
use crate::render::gradebook::{Comments, Gradebook};
use crate::render::html::{self, Audience};
use crate::render::terminal::{Detail, Screen};
use crate::render::{changes, csv, feedback, gradescope, junit};
use crate::report::{Report, Verdict, merge};
use crate::{files, text};

/// On a terminal, more contestants than this get a line or two each.
const HANDFUL: usize = 5;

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
    /// Write only a scoreboard that is fit to publish: no notes, and no personal pages
    #[arg(long, requires = "html")]
    public: bool,
    /// Everybody's feedback, as the zip that Moodle or Canvas takes back
    #[arg(long, value_name = "FILE")]
    feedback_zip: Option<PathBuf>,
    /// One contestant's results.json, for Gradescope
    #[arg(long, value_name = "FILE")]
    pub gradescope: Option<PathBuf>,
    /// Keep secret test data and the seed out of the pages, the feedback and JUnit
    #[arg(long)]
    pub hide_tests: bool,
    /// Fill the grades into a copy of this Moodle worksheet or Canvas export
    #[arg(long, value_name = "FILE")]
    gradebook: Option<PathBuf>,
    /// The column to fill, where there are several assignments
    #[arg(long, value_name = "NAME", requires = "gradebook")]
    gradebook_column: Option<String>,
    /// Where the copy goes [default: NAME-graded.csv, beside the original]
    #[arg(long, value_name = "FILE", requires = "gradebook")]
    gradebook_out: Option<PathBuf>,
    /// The worksheet's column for a line of feedback [default: Feedback comments]
    #[arg(long, value_name = "NAME", requires = "gradebook")]
    gradebook_comments: Option<String>,
    /// Leave the worksheet's comments as they are
    #[arg(long, requires = "gradebook", conflicts_with = "gradebook_comments")]
    no_gradebook_comments: bool,
    /// List who has changed since these results
    #[arg(long, value_name = "RESULTS.json")]
    since: Option<PathBuf>,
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
    /// Read at the start, since the new results may replace it.
    earlier: Option<(String, Report)>,
}

impl<'a> Outputs<'a> {
    /// Finds what would go wrong before any time is spent. No report may replace one of `inputs`.
    pub fn plan(flags: &'a ReportFlags, inputs: &[PathBuf]) -> Result<Self> {
        let usual = if flags.no_gradebook_comments { Comments::Nowhere } else { Comments::Usual };
        let comments = flags.gradebook_comments.as_deref().map_or(usual, Comments::Column);
        let gradebook = |path: &PathBuf| -> Result<(Gradebook, PathBuf)> {
            let book =
                Gradebook::parse(files::read(path)?, flags.gradebook_column.as_deref(), &comments);
            let beside = path
                .with_file_name(format!("{}-graded.csv", files::name(&path.with_extension(""))));
            Ok((
                book.with_context(|| format!("cannot fill in {}", path.display()))?,
                flags.gradebook_out.clone().unwrap_or(beside),
            ))
        };
        let earlier = |path: &PathBuf| {
            let name = path.display().to_string();
            merge::merge(vec![(name.clone(), merge::load(path)?)], true)
                .map(|report| (name, report))
        };
        let outputs = Self {
            flags,
            gradebook: flags.gradebook.as_ref().map(gradebook).transpose()?,
            earlier: flags.since.as_ref().map(earlier).transpose()?,
        };
        ensure!(
            !flags.html.as_deref().is_some_and(console::is_standard_stream),
            "--html needs a folder"
        );
        let inputs: Vec<PathBuf> = inputs.iter().chain(&flags.gradebook).cloned().collect();
        destinations::check(&outputs.destinations(), flags.html.as_ref(), &inputs).map(|()| outputs)
    }

    pub fn destinations(&self) -> Vec<PathBuf> {
        let ReportFlags { json, csv, junit, html, feedback_zip, gradescope, .. } = self.flags;
        let stated = [json, csv, junit, html, feedback_zip, gradescope].into_iter().flatten();
        stated.chain(self.gradebook.as_ref().map(|(_, path)| path)).cloned().collect()
    }

    pub fn check_size_of_class(&self, authors: usize) -> Result<()> {
        ensure!(
            self.flags.gradescope.is_none() || authors == 1,
            "--gradescope is for one contestant, and there are {authors}: see --contestant and --layout"
        );
        Ok(())
    }

    pub fn check_grades(&self, report: &Report) -> Result<()> {
        let ReportFlags { gradebook, feedback_zip, gradescope, .. } = self.flags;
        let goes_to_platform = [gradebook, feedback_zip, gradescope].iter().any(|it| it.is_some());
        ensure!(
            report.only_tests.is_empty() || !goes_to_platform,
            "these results are of some tests only, so they are no grades for a platform"
        );
        Ok(())
    }

    pub fn has_json(&self) -> bool {
        self.flags.json.is_some()
    }

    /// Standard output, unless a report goes there.
    fn show(&self, draw: impl FnOnce(&mut Screen)) -> Result<()> {
        console::show_beside(self.takes_standard_output(), draw)
    }

    fn takes_standard_output(&self) -> bool {
        self.destinations().iter().any(|path| console::is_standard_stream(path))
    }

    /// What `--dry-run` gives.
    pub fn deliver_mapping(&self, report: &Report) -> Result<()> {
        if self.destinations().len() > usize::from(self.has_json()) {
            console::note("--dry-run writes no report but --json");
        }
        write(&self.flags.json, report, json)?;
        self.show(|screen| screen.mapping(report))
    }

    /// A report that cannot be written does not hold the others back.
    pub fn deliver(&self, mut report: Report) -> Exit {
        let flags = self.flags;
        self.gradebook.iter().for_each(|(book, _)| book.mark_late(&mut report.contestants));
        let mut results = vec![
            write(&flags.json, &report, json),
            write(&flags.csv, &report, csv::write),
            self.summarise(&report),
            self.fill_gradebook(&report),
        ];
        if flags.hide_tests || report.hide_tests {
            report.hide_tests();
        } else if report.tests_were_hidden
            && [&flags.html, &flags.feedback_zip, &flags.gradescope, &flags.junit]
                .iter()
                .any(|it| it.is_some())
        {
            console::warning(
                "these results were graded with --hide-tests; without it here, the feedback shows secret tests",
            );
        }
        results.push(write(&flags.junit, &report, junit::write));
        report.hide_judges_messages();
        results.extend([
            self.write_pages(&report),
            self.write_feedback(&report),
            write(&flags.gradescope, &report, gradescope::write),
        ]);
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

    fn summarise(&self, report: &Report) -> Result<()> {
        let is_crowded = report.ranking.len() > HANDFUL
            && report.only_tests.is_empty()
            && std::io::stdout().is_terminal();
        let detail = match (self.flags.verbose, self.flags.brief || self.takes_standard_output()) {
            (true, _) => Detail::EveryTest,
            (_, true) => Detail::Brief,
            _ if is_crowded => Detail::Overview,
            _ => Detail::Grid,
        };
        self.show(|screen| {
            screen.report(report, detail);
            self.earlier.iter().for_each(|(name, earlier)| {
                screen.changes(name, &changes::between(earlier, report))
            });
        })
    }

    fn fill_gradebook(&self, report: &Report) -> Result<()> {
        let Some((gradebook, path)) = &self.gradebook else { return Ok(()) };
        let earlier = std::fs::metadata(path)
            .is_ok_and(|it| it.is_file())
            .then(|| files::read(path))
            .transpose()?;
        let earlier = earlier.and_then(|bytes| {
            Gradebook::parse(bytes, Some(&gradebook.column), &Comments::Nowhere).ok()
        });
        let filled = gradebook.fill(report, earlier.as_ref())?;
        console::write(path, |out| Ok(out.write_all(&filled.bytes)?))?;
        self.show(|screen| {
            let (count, column, most) =
                (text::count(filled.count, "grade"), &gradebook.column, gradebook.maximum);
            screen.say(&format!(
                "\nFilled {count}, on a scale to {most}, into the column {column} of {}.",
                path.display()
            ));
            filled.advice.iter().for_each(|advice| screen.say(advice));
            screen.attention("Replaced", filled.replaced);
            screen.attention("Not filled in", filled.left_out);
        })
    }

    fn write_feedback(&self, report: &Report) -> Result<()> {
        let Some(path) = &self.flags.feedback_zip else { return Ok(()) };
        let archive = feedback::archive(report, self.gradebook.as_ref().map(|(book, _)| book))?;
        console::write(path, |out| Ok(out.write_all(&archive.bytes)?))?;
        self.show(|screen| {
            screen.say(&format!(
                "\nWrote {} in {}. {}",
                text::count(archive.count, "feedback file"),
                path.display(),
                archive.advice
            ));
            screen.attention("No feedback", archive.left_out);
        })
    }

    fn write_pages(&self, report: &Report) -> Result<()> {
        let Some(folder) = &self.flags.html else { return Ok(()) };
        let (pages, mut stale) = (
            html::Pages::new(report),
            BTreeSet::from_iter(files::list(&folder.join(html::CONTESTANTS))?),
        );
        for standing in report.ranking.iter().filter(|_| !self.flags.public) {
            let path = folder.join(html::path_of(&standing.contestant));
            files::write(&path, pages.of_contestant(standing))?;
            stale.remove(&path);
        }
        files::write(
            &folder.join(html::SCOREBOARD),
            pages.scoreboard(if self.flags.public { Audience::Public } else { Audience::Teacher }),
        )?;
        if let Some(first) = stale.first() {
            let advice = if self.flags.public {
                format!("; publish only {}", html::SCOREBOARD)
            } else {
                String::new()
            };
            console::warning(&format!(
                "{} of an earlier grading, such as {}, stayed as before{advice}",
                text::count(stale.len(), "page"),
                first.display()
            ));
        }
        Ok(())
    }
}

fn write(
    path: &Option<PathBuf>,
    report: &Report,
    render: fn(&Report, &mut dyn Write) -> Result<()>,
) -> Result<()> {
    path.as_deref().map_or(Ok(()), |path: &Path| console::write(path, |out| render(report, out)))
}

fn json(report: &Report, out: &mut dyn Write) -> Result<()> {
    serde_json::to_writer_pretty(&mut *out, report)?;
    Ok(writeln!(out)?)
}
