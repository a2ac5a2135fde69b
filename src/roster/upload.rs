//! How Moodle, Canvas and Blackboard name the files of a download.

use std::sync::LazyLock;

use super::naming::Naming;
use crate::files;
use crate::program::Pattern;
use crate::report::{Contestant, Platform};
use crate::text::composed;

struct Patterns {
    /// `Kiwi_123_assignsubmission_file_sum.py`
    moodle: Pattern,
    /// `Week 1_kiwi_attempt_2025-01-31-12-00-00_sum.py`
    blackboard: Pattern,
    /// `LATE_anon_a1b2c_456_sum.py`
    canvas_anonymous: Pattern,
    /// `kiwi_LATE_123_456_sum.py`, where 123 is the student's id and 456 is the attachment's.
    canvas: Pattern,
    /// Canvas marks a name that the student has used before: `sum.py` becomes `sum-1.py`.
    resubmitted: Pattern,
}

static PATTERNS: LazyLock<Patterns> = LazyLock::new(|| Patterns {
    moodle: Pattern::new(r"^(.+?)(?:_(\d+))?_assignsubmission_(file|onlinetext)(?:_(.*))?$"),
    blackboard: Pattern::new(r"^(.+?)_attempt_(\d{4}(?:-\d\d){5})(?:_(.+)|\.txt)$"),
    canvas_anonymous: Pattern::new(r"^(LATE_)?(anon)_([^_]+)_(?:(\d+)_(.+)|(?:text|link)\.html)$"),
    canvas: Pattern::new(r"^(.*?)_(LATE_|late_)?(\d+)_(?:(\d+)_(.+)|(?:text|link)\.html)$"),
    resubmitted: Pattern::new(concat!(
        r"^(.+)-(?:[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})(\.[^/]+)?$",
        r"|^(.+)-\d\d?(\.[^.]+(?:\.txt|\.gz)?)$"
    )),
});

/// What the name of one file in a download says.
#[derive(Default)]
pub struct Upload {
    /// The student's name.
    pub name: String,
    pub id: Option<String>,
    /// The name that the student gave the file. It is empty for the platform's own files.
    pub file: String,
    /// Later uploads sort later. It is a date on Blackboard, and a padded number on Canvas.
    pub order: String,
    /// Whether it is text that was typed into the platform, and not a file.
    pub is_typed: bool,
    pub is_late: bool,
}

impl Upload {
    pub fn author(&self, platform: Platform) -> Contestant {
        let name = match &self.id {
            Some(id) if *id != self.name => format!("{} ({id})", self.name),
            _ => self.name.clone(),
        };
        let has_attachment = platform == Platform::Canvas && self.has_file();
        Contestant {
            id: self.id.clone(),
            attachment: has_attachment.then(|| self.attachment().to_owned()),
            platform: Some(platform),
            late: self.is_late,
            delay_seconds: None,
            ..Contestant::named(composed(name.trim()))
        }
    }

    /// Canvas's pattern also fits `chomp_1_2_final.c` and `team_1_2_chomp.c`, which name nobody.
    pub fn names_somebody(&self, naming: &Naming) -> bool {
        let is_team = ["team", "group"].contains(&self.name.to_lowercase().as_str());
        !naming.is_generic(&self.name) && !is_team
    }

    pub fn has_file(&self) -> bool {
        !self.file.is_empty()
    }

    /// Canvas's number for the file.
    pub fn attachment(&self) -> &str {
        self.order.trim_start_matches('0')
    }
}

/// Whether a platform may have put a student's name in front of the file's own.
pub fn is_upload(name: &str) -> bool {
    let platforms = [Platform::Moodle, Platform::Blackboard, Platform::Canvas];
    platforms.into_iter().any(|platform| parse(platform, name).is_some())
}

/// The first `N` groups of the match. A group that matched nothing is empty.
fn groups<const N: usize>(pattern: &Pattern, text: &str) -> Option<[String; N]> {
    let captures = pattern.regex().ok()?.captures(text)?;
    Some(std::array::from_fn(|index| {
        captures.get(index + 1).map_or("", |group| group.as_str()).to_owned()
    }))
}

/// The platform names only the first part of a path. The rest is the student's own.
pub fn parse(platform: Platform, path: &str) -> Option<Upload> {
    let (top, rest) = path.split_at(path.find('/').unwrap_or(path.len()));
    // Every pattern has two underscores. This test is much faster than they are.
    if top.matches('_').count() < 2 {
        return None;
    }
    match platform {
        Platform::Moodle => parse_moodle(top, rest),
        Platform::Blackboard => parse_blackboard(top, rest),
        Platform::Canvas => parse_canvas(top, rest),
    }
}

fn parse_moodle(top: &str, rest: &str) -> Option<Upload> {
    let [name, id, kind, file] = groups(&PATTERNS.moodle, top)?;
    let id = if id.is_empty() { None } else { Some(id) };
    let file = join(&file, rest);
    let is_typed = kind == "onlinetext" && file.ends_with(".html");
    Some(Upload { name, id, file, is_typed, ..Upload::default() })
}

fn parse_blackboard(top: &str, rest: &str) -> Option<Upload> {
    let [name, date, file] = groups(&PATTERNS.blackboard, top)?;
    Some(Upload { name, file: join(&file, rest), order: date, ..Upload::default() })
}

fn parse_canvas(top: &str, rest: &str) -> Option<Upload> {
    let [name, late, id, attachment, file] = match groups(&PATTERNS.canvas_anonymous, top) {
        // An anonymous download has the late mark before the name.
        Some([late, name, id, attachment, file]) => [name, late, id, attachment, file],
        None => groups(&PATTERNS.canvas, top)?,
    };
    Some(Upload {
        name,
        id: Some(id),
        file: join(&file, rest),
        order: format!("{attachment:0>20}"),
        is_typed: file.is_empty(),
        is_late: !late.is_empty(),
    })
}

/// `rest` is empty or starts with a slash. `start` may be empty.
fn join(start: &str, rest: &str) -> String {
    format!("{start}{rest}").trim_start_matches('/').to_owned()
}

/// Turns `board-1.h` back into `board.h`, so that the files that include it still build. But if
/// `task-1` is the name of a problem, its number stays.
pub fn remove_resubmission_mark(file: &mut String, naming: &Naming) {
    let Some(parts) = groups::<4>(&PATTERNS.resubmitted, file) else { return };
    let unmarked = parts.concat();

    let problem = naming.mention(files::stem(file));
    if problem.is_none() || problem == naming.mention(files::stem(&unmarked)) {
        *file = unmarked;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_pattern_compiles() {
        let Patterns { moodle, blackboard, canvas_anonymous, canvas, resubmitted } = &*PATTERNS;
        for pattern in [moodle, blackboard, canvas_anonymous, canvas, resubmitted] {
            pattern.regex().unwrap();
        }
    }
}
