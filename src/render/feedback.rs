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

/// Moodle wants a team's feedback under its members' numbers, which only the `gradebook` has.
pub fn archive<'a>(
    views: impl Iterator<Item = ContestantView<'a>>,
    platform: Option<Platform>,
    gradebook: Option<&Gradebook>,
) -> Result<Archive> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    let mut left_out = Vec::new();
    let mut written = HashSet::new();
    for view in views {
        let names = match file_names(platform, view.contestant, gradebook) {
            Ok(names) => names,
            Err(cause) => {
                left_out.push(cause.into());
                continue;
            }
        };
        // Canvas gives the file the name of the student's own, so a page would not open.
        let content = if platform == Some(Platform::Canvas) {
            Screen::unstyled(|screen| screen.feedback(&view))
        } else {
            html::contestant_page(&view)
        };
        for file in names {
            if written.insert(file.clone()) {
                zip.start_file(file, SimpleFileOptions::default())?;
                zip.write_all(content.as_bytes())?;
            } else {
                let contestant = view.contestant.name.clone();
                left_out.push(Upload::SameFeedbackFile { contestant, file }.into());
            }
        }
    }

    zip.set_comment(COMMENT)?;
    let advice = match platform {
        Some(Platform::Moodle) => Upload::MoodleSteps { has_worksheet: gradebook.is_some() },
        Some(Platform::Canvas) => Upload::CanvasSteps,
        Some(Platform::Blackboard) | None => Upload::NoPlatform,
    };
    let bytes = zip.finish()?.into_inner();
    Ok(Archive { bytes, count: written.len(), left_out, advice: advice.into() })
}

fn file_names(
    platform: Option<Platform>,
    contestant: &Contestant,
    gradebook: Option<&Gradebook>,
) -> Result<Vec<String>, Upload> {
    match platform {
        Some(Platform::Moodle) => moodle_names(contestant, gradebook),
        Some(Platform::Canvas) => Ok(vec![canvas_name(contestant)?]),
        Some(Platform::Blackboard) | None => {
            Ok(vec![format!("{}/feedback.html", text::file_name_for(&contestant.name))])
        }
    }
}

fn moodle_names(
    contestant: &Contestant,
    gradebook: Option<&Gradebook>,
) -> Result<Vec<String>, Upload> {
    // The last underscore suits Moodle before 4.1 too.
    let file = |name: &str, id: &str| {
        format!("{}_{}_assignsubmission_file_/feedback.html", one_field(name), one_field(id))
    };
    if let Some(gradebook) = gradebook {
        let students = gradebook.students_of(contestant)?;
        return Ok(students.iter().map(|student| file(&student.name, &student.id)).collect());
    }
    let name = contestant.plain_name();
    match numeric_id(contestant) {
        Some(id) => Ok(vec![file(name, id)]),
        None => Err(Upload::NoParticipantNumber { contestant: name.to_owned() }),
    }
}

fn canvas_name(contestant: &Contestant) -> Result<String, Upload> {
    let (Some(id), Some(attachment)) = (numeric_id(contestant), &contestant.attachment) else {
        return Err(Upload::NoCanvasAttachment { contestant: contestant.plain_name().to_owned() });
    };
    // Canvas takes the first field of digits for the user's id.
    let name = one_field(contestant.plain_name());
    let prefix = if name.chars().all(char::is_numeric) { "user" } else { "" };
    Ok(format!("{prefix}{name}_{id}_{}_feedback.txt", one_field(attachment)))
}

fn numeric_id(contestant: &Contestant) -> Option<&str> {
    contestant.id.as_deref().filter(|id| id.bytes().all(|byte| byte.is_ascii_digit()))
}

/// Both platforms split a file's name at underscores, and Moodle skips one that starts with a tilde.
fn one_field(text: &str) -> String {
    text.chars().filter(|c| c.is_alphanumeric() || " -".contains(*c)).take(50).collect()
}
