//! Everybody's feedback as the zip that a platform takes back in one upload.

use std::io::{Cursor, Write};

use anyhow::Result;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::gradebook::Gradebook;
use super::html;
use super::terminal::Screen;
use crate::report::{Contestant, Platform, Report};
use crate::text;

/// Marks the zip as one that the next grading may replace.
pub const COMMENT: &str = "Feedback from verdikt";

pub struct Archive {
    pub bytes: Vec<u8>,
    pub count: usize,
    /// Whoever got none, and why.
    pub left_out: Vec<String>,
    pub advice: &'static str,
}

/// Moodle wants a team's feedback under its members' numbers, which only the `gradebook` has.
pub fn archive(report: &Report, gradebook: Option<&Gradebook>) -> Result<Archive> {
    let (platform, by_contestant) =
        (report.contestants.iter().find_map(|it| it.platform), report.by_contestant());
    let (mut zip, mut left_out, mut written) =
        (ZipWriter::new(Cursor::new(Vec::new())), Vec::new(), std::collections::HashSet::new());
    let pages = html::Pages::new(report);
    for standing in &report.ranking {
        let contestant = by_contestant.contestant(&standing.contestant);
        let content = match platform {
            // Canvas gives the file the name of the student's own, so a page would not open.
            Some(Platform::Canvas) => {
                Screen::unstyled(|screen| screen.feedback(report, &by_contestant, standing))
            }
            _ => pages.of_contestant(standing),
        };
        for name in file_names(platform, &contestant, gradebook)
            .map_err(|cause| left_out.push(cause))
            .unwrap_or_default()
        {
            if written.insert(name.clone()) {
                zip.start_file(name, SimpleFileOptions::default())?;
                zip.write_all(content.as_bytes())?;
            } else {
                left_out.push(format!("{} would replace the feedback in {name}", contestant.name));
            }
        }
    }
    let advice = match (platform, gradebook) {
        (Some(Platform::Moodle), Some(_)) => {
            "In Moodle, choose \"Upload multiple feedback files in a zip\", after the worksheet."
        }
        (Some(Platform::Moodle), None) => {
            "In Moodle, choose \"Upload multiple feedback files in a zip\". If the work is by teams, give --gradebook too: a team's number would reach somebody else."
        }
        (Some(Platform::Canvas), _) => {
            "In Canvas, choose \"Re-Upload Submissions\". Each upload adds another comment."
        }
        _ => {
            "The work did not come from Moodle or Canvas, so no platform takes this back: it has a folder for each contestant."
        }
    };
    zip.set_comment(COMMENT)?;
    Ok(Archive { bytes: zip.finish()?.into_inner(), count: written.len(), left_out, advice })
}

fn file_names(
    platform: Option<Platform>,
    contestant: &Contestant,
    gradebook: Option<&Gradebook>,
) -> Result<Vec<String>, String> {
    // Both platforms split the name at underscores, and Moodle skips one that starts with a tilde.
    let plain = |name: &str| {
        name.chars()
            .filter(|c| c.is_alphanumeric() || " -".contains(*c))
            .take(50)
            .collect::<String>()
    };
    // The last underscore suits Moodle before 4.1 too.
    let for_moodle = |name: &str, id: &str| {
        format!("{}_{}_assignsubmission_file_/feedback.html", plain(name), plain(id))
    };
    let (name, id) = (
        contestant.plain_name(),
        contestant.id.as_deref().filter(|id| id.bytes().all(|byte| byte.is_ascii_digit())),
    );
    match (platform, gradebook, id.zip(contestant.attachment.as_deref()), id) {
        (Some(Platform::Moodle), Some(book), ..) => Ok(book
            .students_of(contestant)?
            .iter()
            .map(|it| for_moodle(&it.name, &it.id))
            .collect()),
        (Some(Platform::Moodle), None, _, Some(id)) => Ok(vec![for_moodle(name, id)]),
        (Some(Platform::Moodle), ..) => {
            Err(format!("{name} has no participant's number; --gradebook may have it"))
        }
        (Some(Platform::Canvas), _, Some((id, attachment)), _) => {
            let name = plain(name);
            let prefix = if name.chars().all(char::is_numeric) { "user" } else { "" };
            Ok(vec![format!("{prefix}{name}_{id}_{}_feedback.txt", plain(attachment))])
        }
        (Some(Platform::Canvas), ..) => {
            Err(format!("{name} has no file with a user's number, to which Canvas could attach it"))
        }
        _ => Ok(vec![format!("{}/feedback.html", text::file_name_for(&contestant.name))]),
    }
}
