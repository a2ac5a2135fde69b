//! Everybody's feedback as the zip that a platform takes back in one upload.

use std::collections::HashSet;
use std::io::{Cursor, Write};

use anyhow::Result;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::gradebook::Gradebook;
use super::html;
use super::terminal::Screen;
use crate::notice::{Notice, Upload};
use crate::report::{Contestant, Platform};
use crate::text;
use crate::view::ContestantView;

/// Marks the zip as one that the next grading may replace.
pub const COMMENT: &str = "Feedback from verdikt";

pub struct Archive {
    pub bytes: Vec<u8>,
    pub count: usize,
    /// Whoever got none, and why.
    pub left_out: Vec<Notice>,
    pub advice: Notice,
}

struct FeedbackFile {
    name: String,
    /// Whom the platform gives it to. It may ignore the rest of the name.
    recipient: String,
}

/// The `gradebook` has Moodle's number for whoever is not in the download.
pub fn archive<'a>(
    views: impl Iterator<Item = ContestantView<'a>>,
    contestants: &[Contestant],
    gradebook: Option<&Gradebook>,
) -> Result<Archive> {
    let platform = contestants.iter().find_map(|contestant| contestant.platform);
    let worksheet = gradebook.filter(|gradebook| gradebook.platform == Platform::Moodle);
    let is_by_teams = worksheet.is_some_and(|worksheet| worksheet.has_teams(contestants));

    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    let mut left_out = Vec::new();
    let mut written = HashSet::new();
    for view in views {
        let file = match platform {
            Some(Platform::Moodle) => moodle_file(view.contestant, worksheet, is_by_teams),
            Some(Platform::Canvas) => canvas_file(view.contestant),
            Some(Platform::Blackboard) | None => Ok(plain_file(view.contestant)),
        };
        let file = match file {
            Ok(file) => file,
            Err(cause) => {
                left_out.push(cause.into());
                continue;
            }
        };
        if !written.insert(file.recipient) {
            let contestant = view.contestant.name.clone();
            left_out.push(Upload::SameFeedbackFile { contestant, file: file.name }.into());
            continue;
        }

        // Canvas gives the file the name of the student's own, so a page would not open.
        let content = if platform == Some(Platform::Canvas) {
            Screen::unstyled(|screen| screen.feedback(&view))
        } else {
            html::contestant_page(&view)
        };
        zip.start_file(file.name, SimpleFileOptions::default())?;
        zip.write_all(content.as_bytes())?;
    }

    zip.set_comment(COMMENT)?;
    let advice = match platform {
        Some(Platform::Moodle) => Upload::MoodleSteps {
            has_worksheet: worksheet.is_some(),
            may_have_teams: is_by_teams || worksheet.is_none(),
        },
        Some(Platform::Canvas) => Upload::CanvasSteps,
        Some(Platform::Blackboard) | None => Upload::NoPlatform,
    };
    let bytes = zip.finish()?.into_inner();
    Ok(Archive { bytes, count: written.len(), left_out, advice: advice.into() })
}

fn plain_file(contestant: &Contestant) -> FeedbackFile {
    let folder = text::file_name_for(&contestant.name);
    FeedbackFile { name: format!("{folder}/feedback.html"), recipient: folder }
}

/// Moodle takes back the number that it put in the download: a participant's, or a group's. The
/// two ranges overlap, so where the work is by teams, a participant's number must never be written.
fn moodle_file(
    contestant: &Contestant,
    worksheet: Option<&Gradebook>,
    is_by_teams: bool,
) -> Result<FeedbackFile, Upload> {
    // The last underscore suits Moodle before 4.1 too.
    let file = |name: &str, id: &str| FeedbackFile {
        name: format!("{}_{}_assignsubmission_file_/feedback.html", one_field(name), one_field(id)),
        recipient: id.to_owned(),
    };

    let name = contestant.plain_name();
    if let Some(id) = id_on(Platform::Moodle, contestant) {
        return Ok(file(name, id));
    }
    // In a download, only the default team has no number.
    if is_by_teams || contestant.platform == Some(Platform::Moodle) {
        return Err(Upload::NoGroupNumber { contestant: name.to_owned() });
    }
    let Some(worksheet) = worksheet else {
        return Err(Upload::NoParticipantNumber { contestant: name.to_owned() });
    };
    match worksheet.students_of(contestant)?[..] {
        [student] => Ok(file(&student.name, &student.id)),
        _ => Err(Upload::SeveralRows { contestant: name.to_owned() }),
    }
}

fn canvas_file(contestant: &Contestant) -> Result<FeedbackFile, Upload> {
    let (Some(id), Some(attachment)) =
        (id_on(Platform::Canvas, contestant), &contestant.attachment)
    else {
        return Err(Upload::NoCanvasAttachment { contestant: contestant.plain_name().to_owned() });
    };

    // After `anon`, Canvas reads an anonymous id. Otherwise the first field of digits is the user's.
    let mut name = one_field(contestant.plain_name());
    if !id.bytes().all(|byte| byte.is_ascii_digit()) {
        name = "anon".to_owned();
    } else if name.chars().all(char::is_numeric) {
        name.insert_str(0, "user");
    }
    let name = format!("{name}_{}_{}_feedback.txt", one_field(id), one_field(attachment));
    Ok(FeedbackFile { name, recipient: id.to_owned() })
}

/// An id from another platform would be somebody else's.
fn id_on(platform: Platform, contestant: &Contestant) -> Option<&str> {
    if contestant.platform == Some(platform) { contestant.id.as_deref() } else { None }
}

/// Both platforms split a file's name at underscores, and Moodle skips one that starts with a tilde.
fn one_field(text: &str) -> String {
    text.chars().filter(|c| c.is_alphanumeric() || " -".contains(*c)).take(50).collect()
}
