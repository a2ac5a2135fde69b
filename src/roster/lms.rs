//! How Moodle, Canvas and Blackboard name the files of a download.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use super::item::{Item, Origin};
use super::naming::Naming;
use super::reason::Reason;
use super::{Handin, Unassigned};
use crate::files;
use crate::program::Pattern;
use crate::report::{Contestant, Platform};
use crate::text::composed;

struct Patterns {
    moodle: Pattern,
    blackboard: Pattern,
    canvas_anonymous: Pattern,
    canvas: Pattern,
    /// Canvas marks a name that the student has used before.
    resubmitted: Pattern,
}

static PATTERNS: LazyLock<Patterns> = LazyLock::new(|| Patterns {
    moodle: Pattern::new(r"^(.+?)(?:_(\d+))?_assignsubmission_(file|onlinetext)(?:_(.*))?$"),
    blackboard: Pattern::new(r"^(.+?)_attempt_(\d{4}(?:-\d\d){5})(?:_(.+)|\.txt)$"),
    canvas_anonymous: Pattern::new(r"^(LATE_)?(anon)_([^_]+)_(?:(\d+)_(.+)|(?:text|link)\.html)$"),
    canvas: Pattern::new(r"^(.*?)_(LATE_|late_)?(\d+)_(?:(\d+)_(.+)|(?:text|link)\.html)$"),
    resubmitted: Pattern::new(
        r"^(.+)-(?:[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})(\.[^/]+)?$|^(.+)-\d\d?(\.[^.]+(?:\.txt|\.gz)?)$",
    ),
});

/// Where a file lies that a later upload has the name of.
const EARLIER: &str = "earlier upload";

#[derive(Default)]
struct Upload {
    name: String,
    id: Option<String>,
    /// The file as its author named it; empty for the platform's own files.
    file: String,
    /// Later uploads sort later.
    order: String,
    is_typed: bool,
    is_late: bool,
}

impl Upload {
    fn author(&self, platform: Platform) -> Contestant {
        let name = match &self.id {
            Some(id) if *id != self.name => format!("{} ({id})", self.name),
            _ => self.name.clone(),
        };
        Contestant {
            id: self.id.clone(),
            platform: Some(platform),
            late: self.is_late,
            ..Contestant::named(composed(name.trim()))
        }
    }

    /// Canvas's pattern also fits `chomp_1_2_final.c` and `team_1_2_chomp.c`.
    fn names_somebody(&self, naming: &Naming) -> bool {
        !naming.is_generic(&self.name) && !["team", "group"].contains(&&*self.name.to_lowercase())
    }
}

/// Whose one file or folder of a download is, when it is given on its own.
pub fn author(name: &str, naming: &Naming) -> Option<Contestant> {
    let canvas = || parse(Platform::Canvas, name).filter(|upload| upload.names_somebody(naming));
    let moodle = parse(Platform::Moodle, name).map(|upload| upload.author(Platform::Moodle));
    moodle.or_else(|| Some(canvas()?.author(Platform::Canvas)))
}

/// Canvas's pattern is loose: it must fit most programs, and give no id to two names, as dates do.
pub fn recognise(
    items: &[Item],
    naming: &Naming,
    is_program: impl Fn(&Item) -> bool,
) -> Option<Platform> {
    let fits =
        |platform: Platform| items.iter().filter_map(move |item| parse(platform, &item.name));
    let is_canvas = || {
        let mut names = BTreeMap::new();
        let unfitting = items.iter().filter(|it| parse(Platform::Canvas, &it.name).is_none());
        fits(Platform::Canvas).any(|upload| upload.names_somebody(naming))
            && fits(Platform::Canvas)
                .all(|it| *names.entry(it.id).or_insert(it.name.clone()) == it.name)
            && fits(Platform::Canvas).count() > unfitting.filter(|item| is_program(item)).count()
    };
    let exact = [Platform::Moodle, Platform::Blackboard]
        .into_iter()
        .find(|&platform| fits(platform).next().is_some());
    exact.or_else(|| is_canvas().then_some(Platform::Canvas))
}

pub fn split(
    platform: Platform,
    items: Vec<Item>,
    naming: &Naming,
    ignored: &mut Unassigned,
) -> Vec<Handin> {
    let mut uploads: Vec<(Upload, Item)> = Vec::new();
    for item in items {
        match parse(platform, &item.name) {
            Some(upload) => uploads.push((upload, item)),
            None if item.is_folder() => {}
            None => ignored.push((item, Reason::NotPlatformNamed)),
        }
    }
    if platform == Platform::Canvas {
        uploads.iter_mut().for_each(|(upload, _)| restore_name(&mut upload.file, naming));
    }
    if platform == Platform::Blackboard {
        strip_title(&mut uploads);
    }
    let mut by_id: BTreeMap<String, Vec<(Upload, Item)>> = BTreeMap::new();
    for (upload, item) in uploads {
        by_id
            .entry(upload.id.clone().unwrap_or_else(|| upload.name.clone()))
            .or_default()
            .push((upload, item));
    }
    by_id.into_values().map(|uploads| handin(platform, &uploads)).collect()
}

fn handin(platform: Platform, uploads: &[(Upload, Item)]) -> Handin {
    let item = |(upload, item): &(Upload, Item)| {
        let mut later = uploads
            .iter()
            .map(|it| &it.0)
            .filter(|it| it.order > upload.order && !it.file.is_empty());
        let mut name = upload.file.clone();
        let origin = match &item.origin {
            Origin::Folder => Origin::Folder,
            _ if upload.is_typed => Origin::Refused(Reason::TypedText),
            _ if upload.file.is_empty() => {
                // On Blackboard the note holds whatever was typed.
                let has_file =
                    uploads.iter().any(|(it, _)| it.order >= upload.order && !it.file.is_empty());
                Origin::Refused(if has_file { Reason::PlatformNote } else { Reason::TypedText })
            }
            _ if platform == Platform::Blackboard && later.next().is_some() => {
                Origin::Refused(Reason::EarlierAttempt)
            }
            origin => {
                if platform == Platform::Canvas && later.any(|it| it.file == upload.file) {
                    name = format!("{EARLIER} {}/{name}", upload.order.trim_start_matches('0'));
                }
                origin.clone()
            }
        };
        Item { path: item.path.clone(), name, origin }
    };
    let items = uploads.iter().map(item).collect();
    let attachments =
        uploads.iter().filter(|(it, _)| platform == Platform::Canvas && !it.file.is_empty());
    let contestant = Contestant {
        late: uploads.iter().any(|(upload, _)| upload.is_late),
        attachment: attachments
            .map(|(it, _)| &it.order)
            .max()
            .map(|it| it.trim_start_matches('0').to_owned()),
        ..uploads[0].0.author(platform)
    };
    Handin { contestant, items, context: Vec::new() }
}

fn groups<const N: usize>(pattern: &Pattern, text: &str) -> Option<[String; N]> {
    let captures = pattern.regex().ok()?.captures(text)?;
    Some(std::array::from_fn(|index| {
        captures.get(index + 1).map_or("", |it| it.as_str()).to_owned()
    }))
}

fn parse(platform: Platform, path: &str) -> Option<Upload> {
    let (top, rest) = path.split_at(path.find('/').unwrap_or(path.len()));
    let with_rest = |file: String| (file + rest).trim_start_matches('/').to_owned();
    Some(match platform {
        Platform::Moodle => {
            let [name, id, kind, file] = groups(&PATTERNS.moodle, top)?;
            let (id, file) = (Some(id).filter(|id| !id.is_empty()), with_rest(file));
            Upload {
                name,
                id,
                is_typed: kind == "onlinetext" && file.ends_with(".html"),
                file,
                ..Upload::default()
            }
        }
        Platform::Blackboard => {
            let [name, order, file] = groups(&PATTERNS.blackboard, top)?;
            Upload { name, file: with_rest(file), order, ..Upload::default() }
        }
        Platform::Canvas => {
            let anonymous = groups(&PATTERNS.canvas_anonymous, top);
            let anonymous = anonymous
                .map(|[late, name, id, attachment, file]| [name, late, id, attachment, file]);
            let [name, late, id, attachment, file] =
                anonymous.or_else(|| groups(&PATTERNS.canvas, top))?;
            let (order, is_typed) = (format!("{attachment:0>20}"), file.is_empty());
            Upload {
                name,
                id: Some(id),
                file: with_rest(file),
                order,
                is_typed,
                is_late: !late.is_empty(),
            }
        }
    })
}

/// Canvas's mark breaks references to a file. But in `task-1` the number is the problem's own.
fn restore_name(file: &mut String, naming: &Naming) {
    let Some(parts) = groups::<4>(&PATTERNS.resubmitted, file) else { return };
    let (plain, problem) = (parts.concat(), naming.mention(files::stem(file)));
    if problem.is_none() || problem == naming.mention(files::stem(&plain)) {
        *file = plain;
    }
}

/// The assignment's title and the user name may both hold underscores; the title is what all share.
fn strip_title(uploads: &mut [(Upload, Item)]) {
    let first = uploads.first().map(|(upload, _)| upload.name.clone()).unwrap_or_default();
    let mut titles = first.rmatch_indices('_').map(|(at, _)| &first[..=at]);
    let title = titles
        .find(|title| uploads.iter().all(|(upload, _)| upload.name.starts_with(title)))
        .unwrap_or_default();
    for (upload, _) in uploads {
        upload.name.drain(..title.len());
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
