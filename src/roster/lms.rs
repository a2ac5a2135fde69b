//! How Moodle, Canvas and Blackboard name the files of a download.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use super::classify::Classifier;
use super::item::{Batch, Item, Origin};
use super::naming::Naming;
use super::reason::Reason;
use super::{Handin, Unassigned};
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

/// A file that a later upload replaces is put in a folder whose name starts with this.
const EARLIER: &str = "earlier upload";

/// What the name of one file in a download says.
#[derive(Default)]
struct Upload {
    /// The student's name.
    name: String,
    id: Option<String>,
    /// The name that the student gave the file. It is empty for the platform's own files.
    file: String,
    /// Later uploads sort later. It is a date on Blackboard, and a padded number on Canvas.
    order: String,
    /// Whether it is text that was typed into the platform, and not a file.
    is_typed: bool,
    is_late: bool,
}

impl Upload {
    fn author(&self, platform: Platform) -> Contestant {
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
    fn names_somebody(&self, naming: &Naming) -> bool {
        let is_team = ["team", "group"].contains(&self.name.to_lowercase().as_str());
        !naming.is_generic(&self.name) && !is_team
    }

    fn has_file(&self) -> bool {
        !self.file.is_empty()
    }

    /// Canvas's number for the file.
    fn attachment(&self) -> &str {
        self.order.trim_start_matches('0')
    }
}

/// A file of a download, with what its name says.
struct UploadedItem {
    upload: Upload,
    item: Item,
}

/// The author of one file or folder of a download, when it is given on its own.
pub fn author(name: &str, naming: &Naming) -> Option<Contestant> {
    if let Some(upload) = parse(Platform::Moodle, name) {
        return Some(upload.author(Platform::Moodle));
    }
    let upload = parse(Platform::Canvas, name)?;
    if upload.names_somebody(naming) { Some(upload.author(Platform::Canvas)) } else { None }
}

/// The platform that `items` were downloaded from, if their names show one.
pub fn recognise(
    items: &[Item],
    naming: &Naming,
    is_program: impl Fn(&Item) -> bool,
) -> Option<Platform> {
    // These two patterns never fit by chance, so one file is enough.
    for platform in [Platform::Moodle, Platform::Blackboard] {
        if items.iter().any(|item| parse(platform, &item.name).is_some()) {
            return Some(platform);
        }
    }
    if is_from_canvas(items, naming, is_program) { Some(Platform::Canvas) } else { None }
}

/// Canvas's pattern can fit by chance, so it must fit most of the programs.
fn is_from_canvas(items: &[Item], naming: &Naming, is_program: impl Fn(&Item) -> bool) -> bool {
    let mut uploads = Vec::new();
    let mut others = Vec::new();
    for item in items {
        match parse(Platform::Canvas, &item.name) {
            Some(upload) => uploads.push(upload),
            None => others.push(item),
        }
    }

    uploads.iter().any(|upload| upload.names_somebody(naming))
        && each_id_has_one_name(&uploads)
        && uploads.len() > others.into_iter().filter(|item| is_program(item)).count()
}

/// In `kiwi_2025_01_sum.c` and `lime_2025_01_sum.c`, the number is a date and not an id.
fn each_id_has_one_name(uploads: &[Upload]) -> bool {
    let mut name_by_id = BTreeMap::new();
    for upload in uploads {
        let first_name = name_by_id.entry(&upload.id).or_insert(&upload.name);
        if **first_name != upload.name {
            return false;
        }
    }
    true
}

/// Makes a hand-in for each student of a download.
pub fn split(
    platform: Platform,
    items: Vec<Item>,
    classifier: &Classifier<'_>,
    ignored: &mut Unassigned,
) -> Vec<Handin> {
    let naming = &classifier.naming;
    let mut files = Vec::new();
    for item in items {
        if let Some(upload) = parse(platform, &item.name) {
            files.push(UploadedItem { upload, item });
        } else if !item.is_folder() {
            ignored.push((item, Reason::NotPlatformNamed));
        }
    }

    match platform {
        Platform::Canvas => {
            for UploadedItem { upload, .. } in &mut files {
                remove_resubmission_mark(&mut upload.file, naming);
            }
        }
        Platform::Blackboard => remove_assignment_title(&mut files),
        Platform::Moodle => {}
    }

    let mut by_student: BTreeMap<String, Vec<UploadedItem>> = BTreeMap::new();
    for file in files {
        // An ignored file is no attempt, and makes nobody late.
        let named = Item { name: file.upload.file.clone(), ..file.item.clone() };
        if let Some(reason) = classifier.why_ignored(&named) {
            if !named.is_folder() {
                ignored.push((named, reason));
            }
            continue;
        }
        let student = file.upload.id.as_ref().unwrap_or(&file.upload.name).clone();
        by_student.entry(student).or_default().push(file);
    }
    by_student.into_values().map(|files| handin(platform, &files, classifier)).collect()
}

/// `files` are all of one student's, and there is at least one.
fn handin(platform: Platform, files: &[UploadedItem], classifier: &Classifier<'_>) -> Handin {
    let uploads: Vec<&Upload> = files.iter().map(|file| &file.upload).collect();

    let mut contestant = uploads[0].author(platform);
    contestant.late = uploads.iter().any(|upload| upload.is_late);
    if platform == Platform::Canvas {
        let attachments = uploads.iter().filter(|upload| upload.has_file());
        let latest = attachments.max_by_key(|upload| &upload.order);
        contestant.attachment = latest.map(|upload| upload.attachment().to_owned());
    }

    let items =
        files.iter().map(|file| as_handed_in(platform, file, &uploads, classifier)).collect();
    Handin { contestant, items, context: Vec::new() }
}

/// The item under the name that the student gave it. `uploads` are all of that student's.
fn as_handed_in(
    platform: Platform,
    file: &UploadedItem,
    uploads: &[&Upload],
    classifier: &Classifier<'_>,
) -> Item {
    let upload = &file.upload;
    let mut item = Item { name: upload.file.clone(), ..file.item.clone() };
    if item.is_folder() {
        return item;
    }

    let earlier_files = uploads.iter().filter(|other| other.order < upload.order).count();
    let has_rule = |problem| classifier.attempts(problem).is_some();
    match why_refused(platform, upload, uploads) {
        Some(Reason::EarlierAttempt) if classifier.problems_of(&upload.file).all(has_rule) => {
            item.name = format!("{EARLIER} {earlier_files}/{}", upload.file);
            item.batch = Batch::Replaced(earlier_files);
        }
        Some(reason) => {
            item.origin = Origin::Refused(reason);
            if uploads.iter().any(|other| other.has_file() && other.order > upload.order)
                && platform == Platform::Blackboard
            {
                item.batch = Batch::Replaced(earlier_files);
            }
        }
        None if platform == Platform::Canvas => {
            let is_replaced =
                uploads.iter().any(|other| other.order > upload.order && other.file == upload.file);
            if is_replaced {
                item.name = format!("{EARLIER} {}/{}", upload.attachment(), upload.file);
                item.batch = Batch::Replaced(earlier_files);
            }
        }
        None => {}
    }
    item
}

fn why_refused(platform: Platform, upload: &Upload, uploads: &[&Upload]) -> Option<Reason> {
    if upload.is_typed {
        return Some(Reason::TypedText);
    }

    let mut files = uploads.iter().filter(|other| other.has_file());
    if !upload.has_file() {
        // Blackboard's note holds whatever was typed. With no file, that text may be the work.
        let comes_with_file = files.any(|other| other.order >= upload.order);
        return Some(if comes_with_file { Reason::PlatformNote } else { Reason::TypedText });
    }
    if platform == Platform::Blackboard && files.any(|other| other.order > upload.order) {
        return Some(Reason::EarlierAttempt);
    }
    None
}

/// The first `N` groups of the match. A group that matched nothing is empty.
fn groups<const N: usize>(pattern: &Pattern, text: &str) -> Option<[String; N]> {
    let captures = pattern.regex().ok()?.captures(text)?;
    Some(std::array::from_fn(|index| {
        captures.get(index + 1).map_or("", |group| group.as_str()).to_owned()
    }))
}

/// The platform names only the first part of a path. The rest is the student's own.
fn parse(platform: Platform, path: &str) -> Option<Upload> {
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
fn remove_resubmission_mark(file: &mut String, naming: &Naming) {
    let Some(parts) = groups::<4>(&PATTERNS.resubmitted, file) else { return };
    let unmarked = parts.concat();

    let problem = naming.mention(files::stem(file));
    if problem.is_none() || problem == naming.mention(files::stem(&unmarked)) {
        *file = unmarked;
    }
}

/// Blackboard writes `Title_user`, and both parts may hold underscores. So the title is taken to
/// be the longest start that all the names share.
fn remove_assignment_title(files: &mut [UploadedItem]) {
    let Some(first) = files.first() else { return };
    let first_name = &first.upload.name;

    let mut title_length = 0;
    for (underscore, _) in first_name.rmatch_indices('_') {
        let title = &first_name[..=underscore];
        if files.iter().all(|file| file.upload.name.starts_with(title)) {
            title_length = title.len();
            break;
        }
    }

    for UploadedItem { upload, .. } in files {
        upload.name.drain(..title_length);
        upload.id = Some(upload.name.clone());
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
