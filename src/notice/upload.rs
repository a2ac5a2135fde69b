//! What the teacher should know before sending grades and feedback back to a platform.

use super::wording::{Wording, hold, note, warning};

/// A `student` is a row of the gradebook, by its name and id.
#[derive(Clone, Debug)]
pub enum Upload {
    // Who is who.
    NotInGradebook { contestant: String },
    SeveralRows { contestant: String },
    IdWithOtherName { contestant: String, student: String },
    SeveralContestants { student: String },

    // Grades.
    NoSubmission { student: String },
    GradeHeld { contestant: String },
    MarkStays { student: String, mark: String, grade: String },
    Locked { student: String, grade: String },
    GradeReplaced { student: String, old: String, new: String },
    EditedCopyReplaced { student: String, old: String, new: String },

    // Feedback.
    NoParticipantNumber { contestant: String },
    NoGroupNumber { contestant: String },
    NoCanvasAttachment { contestant: String },
    SameFeedbackFile { contestant: String, file: String },

    // Advice.
    CanvasTakesEveryColumn,
    MoodleSkipsStaleRows,
    UnusualForCanvas { oddities: Vec<String> },
    UnusualForMoodle { oddities: Vec<String> },
    NoCommentColumn,
    MoodleSteps { has_worksheet: bool, may_have_teams: bool },
    CanvasSteps,
    NoPlatform,
}

impl Upload {
    pub(super) fn wording(&self) -> Wording {
        match self {
            Self::NotInGradebook { contestant } => {
                hold("not_in_gradebook", format!("{contestant} is not in the gradebook"))
            }
            Self::SeveralRows { contestant } => hold(
                "several_rows",
                format!("{contestant} matches more than one row of the gradebook"),
            ),
            Self::IdWithOtherName { contestant, student } => hold(
                "id_with_other_name",
                format!("{contestant} has the id of {student}, but another name, as a team would"),
            ),
            Self::SeveralContestants { student } => hold(
                "several_contestants",
                format!("{student} matches more than one contestant, and is left as it was"),
            ),

            Self::NoSubmission { student } => {
                warning("no_submission", format!("{student} has no submission in these results"))
            }
            Self::GradeHeld { contestant } => hold(
                "grade_held",
                format!("{contestant} could not be judged, and is left as it was"),
            ),
            Self::MarkStays { student, mark, grade } => warning(
                "mark_stays",
                format!("{student} is marked {mark}, which stays; the grade would be {grade}"),
            ),
            Self::Locked { student, grade } => warning(
                "locked",
                format!("{student} is locked in Moodle; the grade would be {grade}"),
            ),
            Self::GradeReplaced { student, old, new } => {
                warning("grade_replaced", format!("{student}: {old} becomes {new}"))
            }
            Self::EditedCopyReplaced { student, old, new } => warning(
                "edited_copy_replaced",
                format!("{student}: {old}, in the earlier copy, becomes {new}"),
            ),

            Self::NoParticipantNumber { contestant } => warning(
                "no_participant_number",
                format!("{contestant} has no participant's number; --gradebook may have it"),
            ),
            Self::NoGroupNumber { contestant } => warning(
                "no_group_number",
                format!(
                    "{contestant} has no group's id in the download, and Moodle takes a team's \
                     feedback only by that id"
                ),
            ),
            Self::NoCanvasAttachment { contestant } => warning(
                "no_canvas_attachment",
                format!("{contestant} has no file to which Canvas could attach the feedback"),
            ),
            Self::SameFeedbackFile { contestant, file } => warning(
                "same_feedback_file",
                format!("{contestant} would replace the feedback in {file}"),
            ),

            Self::CanvasTakesEveryColumn => note(
                "canvas_takes_every_column",
                "Canvas takes every column as it stands, so an old export undoes later marking of \
                 other assignments: use a fresh one, or delete their columns.",
            ),
            Self::MoodleSkipsStaleRows => note(
                "moodle_skips_stale_rows",
                "Moodle skips stale rows: those that were graded or given feedback after this \
                 worksheet was downloaded. Use a fresh one, or tick \"Allow updating records that \
                 have been modified more recently\". Upload it before any feedback files.",
            ),
            Self::UnusualForCanvas { oddities } => warning(
                "unusual_for_canvas",
                format!(
                    "The file is {}; Canvas reads UTF-8, with commas or semicolons.",
                    oddities.join(" and ")
                ),
            ),
            Self::UnusualForMoodle { oddities } => note(
                "unusual_for_moodle",
                format!("The file is {}: say so in the upload form.", oddities.join(" and ")),
            ),
            Self::NoCommentColumn => note(
                "no_comment_column",
                "No feedback was added: name the column for it with --gradebook-comments.",
            ),
            Self::MoodleSteps { has_worksheet, may_have_teams } => {
                let when = if *has_worksheet { ", after the worksheet" } else { "" };
                let mut steps =
                    format!("In Moodle, choose \"Upload multiple feedback files in a zip\"{when}.");
                if *may_have_teams {
                    steps.push_str(
                        " For teams, check the names that Moodle lists before you confirm: an old \
                         Moodle takes a group's id for a participant's.",
                    );
                }
                note("upload_to_moodle", steps)
            }
            Self::CanvasSteps => note(
                "upload_to_canvas",
                "In Canvas, choose \"Re-Upload Submissions\". Each upload adds another comment.",
            ),
            Self::NoPlatform => note(
                "no_platform",
                "The work did not come from Moodle or Canvas, so no platform takes this back: it \
                 has a folder for each contestant.",
            ),
        }
    }
}
