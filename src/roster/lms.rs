//! How Moodle, Canvas and Blackboard name the files of a download.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex_lite::Regex;

use super::Handin;
use super::item::{Item, Origin};
use super::naming::{Naming, composed};
use crate::report::{Contestant, Ignored};

type Pattern = LazyLock<Option<Regex>>;

static MOODLE: Pattern = LazyLock::new(|| {
    Regex::new(r"^(.+?)(?:_(\d+))?_assignsubmission_(?:file|onlinetext)(?:_(.*))?$").ok()
});
static BLACKBOARD: Pattern =
    LazyLock::new(|| Regex::new(r"^(.+?)_attempt_(\d{4}(?:-\d\d){5})(?:_(.+)|\.txt)$").ok());
static CANVAS_ANONYMOUS: Pattern = LazyLock::new(|| {
    Regex::new(r"^(?:LATE_)?(anon)_([^_]+)_(?:(\d+)_(.+)|(?:text|link)\.html)$").ok()
});
static CANVAS: Pattern = LazyLock::new(|| {
    Regex::new(r"^(.*?)_(?:LATE_|late_)?(\d+)_(?:(\d+)_(.+)|(?:text|link)\.html)$").ok()
});
static RESUBMITTED: Pattern = LazyLock::new(|| Regex::new(r"^(.+)-\d\d?(\.[^.]+(?:\.txt)?)$").ok());

#[derive(Clone, Copy, PartialEq)]
pub enum Platform {
    Moodle,
    Blackboard,
    Canvas,
}

#[derive(Default)]
struct Upload {
    name: String,
    id: Option<String>,
    /// The file as its author named it; empty for the platform's own files.
    file: String,
    /// Later uploads sort later.
    order: String,
}

impl Upload {
    fn author(&self) -> Contestant {
        let name = match &self.id {
            Some(id) if *id != self.name => format!("{} ({id})", self.name),
            _ => self.name.clone(),
        };
        Contestant { name: composed(name.trim()), id: self.id.clone() }
    }

    /// Canvas's pattern also fits `chomp_1_2_final.c` and `team_1_2_chomp.c`.
    fn names_somebody(&self, naming: &Naming) -> bool {
        !naming.is_plain(&self.name) && !["team", "group"].contains(&&*self.name.to_lowercase())
    }
}

/// Whose one file or folder of a download is, when it is given on its own.
pub fn author(name: &str, naming: &Naming) -> Option<Contestant> {
    let canvas = || parse(Platform::Canvas, name).filter(|upload| upload.names_somebody(naming));
    parse(Platform::Moodle, name).or_else(canvas).map(|upload| upload.author())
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

pub fn split(platform: Platform, items: Vec<Item>, ignored: &mut Vec<Ignored>) -> Vec<Handin> {
    let mut uploads: Vec<(Upload, Item)> = Vec::new();
    for item in items {
        match parse(platform, &item.name) {
            Some(upload) => uploads.push((upload, item)),
            None if item.is_folder() => {}
            None => ignored.push(item.ignored("not named as the platform names a submission")),
        }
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
        let replaces = |(other, _): &(Upload, Item)| {
            other.order > upload.order
                && !other.file.is_empty()
                && (platform == Platform::Blackboard || other.file == upload.file)
        };
        let origin = match &item.origin {
            Origin::Folder => Origin::Folder,
            _ if upload.file.is_empty() => {
                Origin::Refused("the platform's own note, or typed text".to_owned())
            }
            _ if platform != Platform::Moodle && uploads.iter().any(replaces) => {
                Origin::Refused("replaced by a later upload".to_owned())
            }
            origin => origin.clone(),
        };
        Item { path: item.path.clone(), name: upload.file.clone(), origin }
    };
    Handin {
        contestant: uploads[0].0.author(),
        items: uploads.iter().map(item).collect(),
        context: Vec::new(),
    }
}

fn parse(platform: Platform, path: &str) -> Option<Upload> {
    let (top, rest) = path.split_at(path.find('/').unwrap_or(path.len()));
    let groups = |pattern: &Pattern, text: &str| -> Option<[String; 4]> {
        let captures = pattern.as_ref()?.captures(text)?;
        Some([1, 2, 3, 4].map(|group| captures.get(group).map_or("", |it| it.as_str()).to_owned()))
    };
    let with_rest = |file: String| (file + rest).trim_start_matches('/').to_owned();
    Some(match platform {
        Platform::Moodle => {
            let [name, id, file, _] = groups(&MOODLE, top)?;
            Upload {
                name,
                id: Some(id).filter(|id| !id.is_empty()),
                file: with_rest(file),
                ..Upload::default()
            }
        }
        Platform::Blackboard => {
            let [name, order, file, _] = groups(&BLACKBOARD, top)?;
            Upload { name, id: None, file: with_rest(file), order }
        }
        Platform::Canvas => {
            let [name, id, attachment, file] =
                groups(&CANVAS_ANONYMOUS, top).or_else(|| groups(&CANVAS, top))?;
            // Canvas numbers a file that is handed in again, which breaks references to it.
            let file =
                groups(&RESUBMITTED, &file).map_or(file, |[stem, extension, ..]| stem + &extension);
            Upload {
                name,
                id: Some(id),
                file: with_rest(file),
                order: format!("{attachment:0>20}"),
            }
        }
    })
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
