//! Divides a platform's download among its students.

use std::collections::BTreeMap;

use super::classify::Classifier;
use super::item::{Batch, Item, Origin, Unassigned};
use super::naming::Naming;
use super::reason::Reason;
use super::upload::{Upload, parse, remove_resubmission_mark};
use super::work::Handin;
use crate::report::{Contestant, Platform};

/// A file that a later upload replaces is put in a folder whose name starts with this.
const EARLIER: &str = "earlier upload";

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
        if let Some(reason) = classifier.why_ignored(&named.name) {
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
