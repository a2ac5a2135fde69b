//! Where a report goes: the terminal, and the files that `grade` and `report` both write.

use std::collections::BTreeSet;
use std::io::{IsTerminal, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::report_flags::ReportFlags;
use super::{Exit, console, destinations, stress_out};
use crate::gradesheet::Gradesheet;
use crate::notice::Command;
use crate::render::gradebook::{Comments, Gradebook};
use crate::render::html::{self, Readers};
use crate::render::terminal::{Detail, Screen};
use crate::render::{changes, csv, feedback, gradescope, junit, results_file};
use crate::report::{self, Contestant, Report, Verdict};
use crate::view::{ContestantView, Secrets};
use crate::{files, text};

/// On a terminal, more contestants than this get a line or two each.
const HANDFUL: usize = 5;

pub struct Outputs<'a> {
    flags: &'a ReportFlags,
    /// With the path of its copy.
    gradebook: Option<(Gradebook, PathBuf)>,
    /// The results that `--since` names. They are read first, since the new ones may replace them.
    earlier: Option<(String, Report)>,
    /// The results file that the report was read from.
    pub saved_results: Option<&'a Path>,
}

impl<'a> Outputs<'a> {
    /// Finds what would go wrong before any time is spent. No report may replace one of `inputs`.
    pub fn plan(flags: &'a ReportFlags, inputs: &[PathBuf]) -> Result<Self> {
        let mut outputs = Self { flags, gradebook: None, earlier: None, saved_results: None };
        let mut inputs = inputs.to_vec();
        if let Some(path) = &flags.gradebook {
            outputs.gradebook = Some(read_gradebook(path, flags)?);
            inputs.push(path.clone());
        }
        if let Some(path) = &flags.since {
            let name = path.display().to_string();
            let earlier = report::merge(vec![(name.clone(), report::load(path)?)], true)?;
            outputs.earlier = Some((name, earlier));
        }

        let folder = flags.html.as_ref();
        ensure!(
            !folder.is_some_and(|path| console::is_standard_stream(path)),
            "--html needs a folder"
        );
        destinations::check(&outputs.destinations(), folder, &inputs)?;
        Ok(outputs)
    }

    pub fn destinations(&self) -> Vec<PathBuf> {
        let ReportFlags { json, csv, junit, html, feedback_zip, gradescope, .. } = self.flags;
        let stated = [json, csv, junit, html, feedback_zip, gradescope].into_iter().flatten();
        stated.chain(self.gradebook.as_ref().map(|(_, path)| path)).cloned().collect()
    }

    pub fn check_size_of_class(&self, authors: usize) -> Result<()> {
        ensure!(
            self.flags.gradescope.is_none() || authors == 1,
            "--gradescope is for one contestant, and there are {authors}: see --contestant and \
             --layout"
        );
        Ok(())
    }

    pub fn check_grades(&self, report: &Report) -> Result<()> {
        ensure!(
            report.only_tests.is_empty() || !self.flags.is_for_platform(),
            "these results are of some tests only, so they are not grades for a platform"
        );
        Ok(())
    }

    /// The worksheet is also an input. It replaces what an earlier one said, since an extension
    /// may have been granted.
    pub fn read_lateness(&self, contestants: &mut [Contestant]) {
        let Some((gradebook, _)) = &self.gradebook else { return };
        for contestant in contestants {
            contestant.update_lateness(gradebook.lateness_of(contestant));
        }
    }

    /// What `--dry-run` gives.
    pub fn deliver_mapping(&self, report: &Report) -> Result<()> {
        let has_others = self.destinations().len() > usize::from(self.flags.json.is_some());
        if has_others || self.flags.stress_out.is_some() {
            console::notice(Command::DryRunWritesOnlyJson);
        }
        let sheet = Gradesheet::of(report);
        write(&self.flags.json, |out| results_file::write_unranked(report, &sheet, out))?;
        self.show(|screen| screen.mapping(&sheet, self.flags.verbose))
    }

    /// Where an interrupted grading puts its results, if the file of `--json` must stay.
    pub fn partial_results_path(&self) -> Option<PathBuf> {
        let path = self.flags.json.as_ref().filter(|path| !console::is_standard_stream(path))?;
        Some(path.with_extension("partial.json"))
    }

    /// For an interrupted grading. It writes only the reports that replace nothing.
    pub fn deliver_partial(self, report: &Report) {
        let mut kept = Vec::new();
        let mut flags = self.flags.clone();
        let ReportFlags { json, csv, junit, html, feedback_zip, gradescope, .. } = &mut flags;
        for destination in [json, csv, junit, html, feedback_zip, gradescope] {
            kept.extend(destination.take_if(|path| holds_report(path)));
        }

        let is_results_file_kept = self.flags.json.is_some() && flags.json.is_none();
        if is_results_file_kept {
            flags.json = self.partial_results_path().filter(|path| is_free_or_partial(path));
        }

        let mut outputs = Outputs { flags: &flags, ..self };
        if let Some((_, path)) = outputs.gradebook.take_if(|(_, path)| holds_report(path)) {
            kept.push(path);
        }
        outputs.deliver(report);

        if !kept.is_empty() {
            let paths = kept.iter().map(|path| path.display().to_string()).collect();
            let written = flags.json.as_ref().filter(|path| path.is_file());
            let partial_results = written.map(|path| path.display().to_string());
            console::notice(Command::EarlierReportsKept { paths, partial_results });
        }
    }

    /// A report that cannot be written does not hold the others back.
    pub fn deliver(&self, report: &Report) -> Exit {
        let flags = self.flags;
        let sheet = Gradesheet::of(report);
        let secrets = self.secrets(report);

        let results = [
            write(&flags.json, |out| results_file::write(report, &sheet, out)),
            write(&flags.csv, |out| csv::write(&sheet, out)),
            self.summarise(&sheet),
            self.write_found_tests(&sheet),
            self.fill_gradebook(&sheet),
            write(&flags.junit, |out| junit::write(&sheet, secrets, out)),
            self.write_pages(&sheet, secrets),
            self.write_feedback(&sheet, secrets),
            write(&flags.gradescope, |out| self.write_gradescope(&sheet, secrets, out)),
        ];
        self.tell_what_is_hidden(&sheet, secrets);
        let errors: Vec<anyhow::Error> = results.into_iter().filter_map(Result::err).collect();
        for error in &errors {
            console::error(error);
        }

        let submissions = &report.submissions;
        if !errors.is_empty() || submissions.iter().any(|one| one.score.is_none()) {
            Exit::Undecided
        } else if flags.strict && submissions.iter().any(|one| one.verdict != Verdict::Ac) {
            Exit::No
        } else {
            Exit::Done
        }
    }

    fn secrets(&self, report: &Report) -> Secrets {
        if self.flags.show_tests {
            return Secrets::Shown;
        }
        match report.hide_tests {
            _ if report.tests_were_hidden => Secrets::AllButSamples,
            Some(true) => Secrets::AllButSamples,
            Some(false) => Secrets::Shown,
            None => Secrets::Hidden,
        }
    }

    fn tell_what_is_hidden(&self, sheet: &Gradesheet<'_>, secrets: Secrets) {
        if !self.flags.may_show_tests() {
            return;
        }
        let hidden = sheet.problems.iter().filter(|problem| secrets.hides_part_of(Some(problem)));
        let problems: Vec<String> = hidden.clone().map(|problem| problem.name.clone()).collect();
        if !problems.is_empty() {
            let has_seed = hidden.clone().any(|problem| problem.seed.is_some());
            let hides_all = secrets == Secrets::AllButSamples;
            console::notice(Command::TestsAreHidden { problems, hides_all, has_seed });
        }

        let shrunk = sheet.submissions().filter_map(|submission| submission.shrunk.as_ref());
        let inputs = shrunk.filter(|shrunk| shrunk.is_unvalidated).count();
        if inputs > 0 {
            console::notice(Command::UncheckedInputsAreHidden { inputs });
        }
    }

    /// On standard output, unless a report goes there.
    fn show(&self, draw: impl FnOnce(&mut Screen)) -> Result<()> {
        console::show_beside(self.takes_standard_output(), draw)
    }

    fn takes_standard_output(&self) -> bool {
        self.destinations().iter().any(|path| console::is_standard_stream(path))
    }

    fn summarise(&self, sheet: &Gradesheet<'_>) -> Result<()> {
        let is_crowded = sheet.rows.len() > HANDFUL && sheet.conditions.only_tests.is_empty();
        let detail = if self.flags.verbose {
            Detail::EveryTest
        } else if self.flags.brief || self.takes_standard_output() {
            Detail::Brief
        } else if is_crowded && std::io::stdout().is_terminal() {
            Detail::Overview
        } else {
            Detail::Grid
        };
        self.show(|screen| {
            screen.report(sheet, detail);
            if let Some((name, earlier)) = &self.earlier {
                let changes = changes::between(&Gradesheet::of(earlier), sheet);
                screen.changes(name, &changes, self.flags.verbose);
            }
        })
    }

    fn write_found_tests(&self, sheet: &Gradesheet<'_>) -> Result<()> {
        let Some(folder) = &self.flags.stress_out else { return Ok(()) };
        let written = stress_out::write(folder, sheet)?;
        let results = self.flags.json.as_deref().or(self.saved_results);
        let results = results.filter(|path| path.is_file());
        self.show(|screen| written.show(screen, folder, results))
    }

    fn fill_gradebook(&self, sheet: &Gradesheet<'_>) -> Result<()> {
        let Some((gradebook, path)) = &self.gradebook else { return Ok(()) };
        let mut earlier_copy = None;
        if path.is_file() {
            let column = Some(gradebook.column.as_str());
            earlier_copy = Gradebook::parse(files::read(path)?, column, &Comments::Nowhere).ok();
        }
        let filled = gradebook.fill(sheet, earlier_copy.as_ref())?;
        console::write(path, |out| Ok(out.write_all(&filled.bytes)?))?;

        self.show(|screen| {
            screen.say(&format!(
                "\nFilled {}, on a scale to {}, into the column {} of {}.",
                text::count(filled.count, "grade"),
                gradebook.maximum,
                gradebook.column,
                path.display()
            ));
            for advice in &filled.advice {
                screen.say(&advice.to_string());
            }
            screen.attention("Replaced", &filled.replaced);
            screen.attention("Not filled in", &filled.left_out);
        })
    }

    fn write_feedback(&self, sheet: &Gradesheet<'_>, secrets: Secrets) -> Result<()> {
        let Some(path) = &self.flags.feedback_zip else { return Ok(()) };
        let contestants = sheet.contestants;
        let gradebook = self.gradebook.as_ref().map(|(gradebook, _)| gradebook);
        let archive =
            feedback::archive(ContestantView::of_all(sheet, secrets), contestants, gradebook)?;
        console::write(path, |out| Ok(out.write_all(&archive.bytes)?))?;

        self.show(|screen| {
            let files = text::count(archive.count, "feedback file");
            screen.say(&format!("\nWrote {files} in {}. {}", path.display(), archive.advice));
            screen.attention("No feedback", &archive.left_out);
        })
    }

    fn write_gradescope(
        &self,
        sheet: &Gradesheet<'_>,
        secrets: Secrets,
        out: &mut dyn Write,
    ) -> Result<()> {
        let authors: Vec<_> = sheet.rows.iter().filter(|row| row.is_author()).collect();
        self.check_size_of_class(authors.len())?;
        gradescope::write(&ContestantView::of(sheet, authors[0], secrets), out)
    }

    fn write_pages(&self, sheet: &Gradesheet<'_>, secrets: Secrets) -> Result<()> {
        let Some(folder) = &self.flags.html else { return Ok(()) };
        let is_public = self.flags.public;
        let mut old_pages = BTreeSet::from_iter(files::list(&folder.join(html::CONTESTANTS))?);
        if !is_public {
            for view in ContestantView::of_all(sheet, secrets) {
                let path = folder.join(html::path_of(&view.contestant.name));
                files::write(&path, html::contestant_page(&view))?;
                old_pages.remove(&path);
            }
        }
        let readers = if is_public { Readers::Public } else { Readers::Teacher(secrets) };
        files::write(&folder.join(html::SCOREBOARD), html::scoreboard_page(sheet, readers))?;

        if let Some(first) = old_pages.first() {
            let first = first.display().to_string();
            console::notice(Command::OldPagesStay { pages: old_pages.len(), first, is_public });
        }
        Ok(())
    }
}

/// An empty file holds none, so a script may make its file with `mktemp`.
fn holds_report(path: &Path) -> bool {
    if console::is_standard_stream(path) {
        return false;
    }
    if path.is_dir() {
        return path.join(html::SCOREBOARD).exists() || path.join(html::CONTESTANTS).exists();
    }
    path.metadata().is_ok_and(|file| file.is_file() && file.len() > 0)
}

fn is_free_or_partial(path: &Path) -> bool {
    !path.exists() || report::load(path).is_ok_and(|report| report.interrupted)
}

/// Also gives the path of its copy.
fn read_gradebook(path: &Path, flags: &ReportFlags) -> Result<(Gradebook, PathBuf)> {
    let comments = match &flags.gradebook_comments {
        Some(column) => Comments::Column(column),
        None if flags.no_gradebook_comments => Comments::Nowhere,
        None => Comments::Usual,
    };
    let gradebook =
        Gradebook::parse(files::read(path)?, flags.gradebook_column.as_deref(), &comments)
            .with_context(|| format!("cannot fill in {}", path.display()))?;

    let stem = files::name(&path.with_extension(""));
    let beside = path.with_file_name(format!("{stem}-graded.csv"));
    Ok((gradebook, flags.gradebook_out.clone().unwrap_or(beside)))
}

/// Does nothing if the report was not asked for.
fn write(path: &Option<PathBuf>, fill: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    match path {
        Some(path) => console::write(path, fill),
        None => Ok(()),
    }
}
