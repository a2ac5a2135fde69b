//! The flags that say which reports `grade` and `report` write.

use std::path::PathBuf;

use clap::Args;

#[derive(Args, Clone)]
#[command(next_help_heading = "Reports")]
pub struct ReportFlags {
    /// The results file; `-` is standard output, here and below
    #[arg(long, value_name = "FILE")]
    pub json: Option<PathBuf>,
    /// A row for each contestant, for a spreadsheet
    #[arg(long, value_name = "FILE")]
    pub csv: Option<PathBuf>,
    /// JUnit XML, for CI
    #[arg(long, value_name = "FILE")]
    pub junit: Option<PathBuf>,
    /// A scoreboard, and a page of feedback for each contestant
    #[arg(long, value_name = "DIR")]
    pub html: Option<PathBuf>,
    /// Write only a scoreboard that is fit to publish: no notes, and no personal pages
    #[arg(long, requires = "html")]
    pub public: bool,
    /// Everybody's feedback, as the zip that Moodle or Canvas takes back
    #[arg(long, value_name = "FILE")]
    pub feedback_zip: Option<PathBuf>,
    /// One contestant's results.json, for Gradescope
    #[arg(long, value_name = "FILE")]
    pub gradescope: Option<PathBuf>,
    /// Show secret tests and the seed in the pages, the feedback and JUnit
    #[arg(long, conflicts_with = "hide_tests")]
    pub show_tests: bool,
    /// Hide every test but the samples there, even if nothing marks it as secret
    #[arg(long)]
    pub hide_tests: bool,
    /// Fill the grades into a copy of this Moodle worksheet or Canvas export
    #[arg(long, value_name = "FILE")]
    pub gradebook: Option<PathBuf>,
    /// The column to fill, where there are several assignments
    #[arg(long, value_name = "NAME", requires = "gradebook")]
    pub gradebook_column: Option<String>,
    /// Where the copy goes [default: NAME-graded.csv, beside the original]
    #[arg(long, value_name = "FILE", requires = "gradebook")]
    pub gradebook_out: Option<PathBuf>,
    /// The worksheet's column for a line of feedback [default: Feedback comments]
    #[arg(long, value_name = "NAME", requires = "gradebook")]
    pub gradebook_comments: Option<String>,
    /// Leave the worksheet's comments as they are
    #[arg(long, requires = "gradebook", conflicts_with = "gradebook_comments")]
    pub no_gradebook_comments: bool,
    /// Write the inputs that --stress finds as tests, in DIR/PROBLEM/; with `grade`, it
    /// implies --stress
    #[arg(long, value_name = "DIR", help_heading = "Weak tests")]
    pub stress_out: Option<PathBuf>,
    /// List who has changed since these results
    #[arg(long, value_name = "RESULTS.json")]
    pub since: Option<PathBuf>,
    /// List every test, and every file that was not judged
    #[arg(long, short)]
    pub verbose: bool,
    /// Show only the ranking, and what needs attention
    #[arg(long, conflicts_with = "verbose")]
    pub brief: bool,
    /// Exit with 1 unless every submission is accepted
    #[arg(long)]
    pub strict: bool,
}

impl ReportFlags {
    /// Whether grades or feedback go back to a learning platform.
    pub fn is_for_platform(&self) -> bool {
        self.gradebook.is_some() || self.feedback_zip.is_some() || self.gradescope.is_some()
    }

    /// Whether hiding tests makes a difference to any of the reports.
    pub fn may_show_tests(&self) -> bool {
        [&self.html, &self.feedback_zip, &self.gradescope, &self.junit]
            .iter()
            .any(|path| path.is_some())
    }
}
