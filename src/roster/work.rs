//! A contestant's files, before and after their entries are chosen.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::item::Item;
use crate::notice::Notice;
use crate::program::Source;
use crate::report::{Contestant, FromNotebook, Ignored, UnjudgedAttempt};
use crate::text::composed;

/// All that one contestant handed in.
#[derive(Default)]
pub struct Work {
    pub contestant: Contestant,
    /// By the index of the problem among those that are graded.
    pub submissions: BTreeMap<usize, Chosen>,
    /// For a problem with no submission: the files that could be for it, but cannot be judged.
    pub unjudged: BTreeMap<usize, Vec<Ignored>>,
    pub ignored: Vec<Ignored>,
    /// The path on the command line that led to it.
    pub given: PathBuf,
    /// The real folder or archive that holds it. The same name elsewhere is another person.
    pub origin: PathBuf,
}

/// The entry that was chosen for one problem, with the files that it needs.
pub struct Chosen {
    /// The path of the entry, as it is shown to the user.
    pub path: String,
    pub source: Source,
    /// The paths of the other files in `source`.
    pub companions: Vec<String>,
    pub notes: Vec<Notice>,
    pub notebook: Option<FromNotebook>,
    /// A Makefile or similar file that came with it.
    pub build_file: Option<String>,
    /// Files that cannot be judged, and are more likely to be the entry than this one.
    pub likelier_entries: Vec<Ignored>,
    /// Other files that cannot be judged, and could also be the entry.
    pub possible_entries: Vec<Ignored>,
    /// Under `--attempts best`, the attempts that cannot be judged.
    pub unjudged_attempts: Vec<UnjudgedAttempt>,
    /// If the teacher chose the entry, the name that they wrote.
    pub pinned_as: Option<String>,
    /// Other files that the author could have meant.
    pub rivals: Vec<Chosen>,
    /// For a rival or another attempt: whether a later attempt surely exists.
    pub is_earlier: bool,
    /// Under `--attempts best`, the other attempts that may count, the latest first.
    pub attempts: Vec<Chosen>,
}

/// A contestant's files, before any is chosen.
pub struct Handin {
    pub contestant: Contestant,
    pub items: Vec<Item>,
    /// The names of the folders around it, nearest first. They are a last hint at the problem.
    pub context: Vec<String>,
}

/// A hand-in, and where it was found.
pub struct Placed {
    pub handin: Handin,
    pub given: PathBuf,
    pub origin: PathBuf,
    /// No other contestant was found there, and nothing shows that it has one author.
    pub may_be_class: bool,
}

impl Chosen {
    /// Itself, and then its other attempts.
    pub fn all(&self) -> impl Iterator<Item = &Self> {
        [self].into_iter().chain(&self.attempts)
    }

    pub fn paths(&self) -> impl Iterator<Item = &String> {
        [&self.path].into_iter().chain(&self.companions)
    }
}

impl Handin {
    pub fn new(name: &str, items: Vec<Item>) -> Self {
        Self { contestant: Contestant::named(composed(name)), items, context: Vec::new() }
    }

    pub fn move_into(&mut self, folder: &str) {
        for item in &mut self.items {
            item.name = format!("{folder}/{}", item.name);
        }
    }
}
