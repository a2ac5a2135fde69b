//! Finds the contestants and their submissions in folders and archives, which are only ever read.
//!
//! 1. `listing` lists the files, and `unpack` opens the archives among them.
//! 2. `layout`, `owners` and `lms` find whose each file is.
//! 3. `choose` makes one contestant's submissions: `rank` picks each problem's *entry*, which is
//!    the main file, and `gather` adds the `companions` that are compiled with it and the
//!    `surroundings` that its compiler may read.
//! 4. `account` lists every other file, with the reason why it is not judged.
//! 5. `namesakes` gives each contestant a name of their own.
//!
//! `finder` takes these steps. The teacher's `rules` leave files out, and say which of the
//! `attempts` counts. An `addition` gives a contestant more files.
//!
//! docs/grading.md states the rules.

mod account;
mod addition;
mod attempts;
mod candidate;
mod choose;
mod classify;
mod clutter;
mod companions;
mod finder;
mod gather;
mod item;
mod layout;
mod level;
mod listing;
mod lms;
mod namesakes;
mod naming;
mod notebook;
mod numbered;
mod owners;
mod pin;
mod rank;
mod reason;
mod rules;
mod single;
mod spelling;
mod surroundings;
mod unpack;
mod version;
mod vocabulary;

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;

pub use addition::Addition;
pub use finder::Finder;
pub use pin::Pin;
pub use rules::Rules;

use self::classify::Classifier;
use self::item::Item;
use self::naming::Mention;
use self::reason::Reason;
use crate::notice::Notice;
use crate::program::Source;
use crate::report::{Contestant, FromNotebook, Ignored, Shard};
use crate::{files, fingerprint};

#[derive(Default)]
pub struct Roster {
    /// Sorted by name. No two have the same name.
    pub contestants: Vec<Work>,
    /// The files that belong to no contestant.
    ignored: Vec<Ignored>,
    pub notices: Vec<Notice>,
    /// The folders such as `class/sum/` that could not be read, each with its problem.
    unread_problems: Vec<(usize, Ignored)>,
}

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
    given: PathBuf,
    /// The real folder or archive that holds it. The same name elsewhere is another person.
    origin: PathBuf,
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
    /// Whether the entry has nothing but comments.
    is_blank: bool,
    /// If the teacher chose the entry, the name that they wrote.
    pub pinned_as: Option<String>,
    /// Other files that the author could have meant.
    pub rivals: Vec<Chosen>,
    /// For a rival: whether it is an earlier version of the entry.
    pub is_earlier: bool,
    /// Under `--attempts best`, the other attempts that may count, the latest first.
    pub attempts: Vec<Chosen>,
}

/// Files that belong to no contestant, each with the reason.
type Unassigned = Vec<(Item, Reason)>;

/// A contestant's files, before any is chosen.
struct Handin {
    contestant: Contestant,
    items: Vec<Item>,
    /// The names of the folders around it, nearest first. They are a last hint at the problem.
    context: Vec<String>,
}

/// A hand-in, and where it was found.
struct Placed {
    handin: Handin,
    given: PathBuf,
    origin: PathBuf,
    /// Whether no other contestant was found there.
    is_alone: bool,
}

impl Chosen {
    /// Corrects `ignored`, when one of this entry's other attempts counts.
    pub fn give_way_to(&self, best: &Self, contestant: &str, ignored: &mut Vec<Ignored>) {
        let counts = |path: &String| best.path == *path || best.companions.contains(path);
        ignored
            .retain(|file| file.contestant.as_deref() != Some(contestant) || !counts(&file.path));
        for path in [&self.path].into_iter().chain(&self.companions) {
            if !counts(path) {
                ignored.push(Ignored {
                    path: path.clone(),
                    reason: Reason::OtherAttempt.to_string(),
                    contestant: Some(contestant.to_owned()),
                    ..Ignored::default()
                });
            }
        }
    }
}

impl Roster {
    /// Each submission with its contestant's name and its problem's index, in the order of reports.
    pub fn submissions(&self) -> impl Iterator<Item = (&str, usize, &Chosen)> {
        self.contestants.iter().flat_map(|work| {
            let name = work.contestant.name.as_str();
            work.submissions.iter().map(move |(&problem, chosen)| (name, problem, chosen))
        })
    }

    pub fn all_ignored(&self) -> impl Iterator<Item = &Ignored> {
        self.ignored.iter().chain(self.contestants.iter().flat_map(|work| &work.ignored))
    }

    /// A hash of the contestants' names and of the files that are judged.
    pub fn fingerprint(&self) -> String {
        let mut parts: Vec<String> =
            self.contestants.iter().map(|work| work.contestant.name.clone()).collect();
        for (_, _, latest) in self.submissions() {
            for chosen in [latest].into_iter().chain(&latest.attempts) {
                for file in chosen.source.files.iter().chain(&chosen.source.surroundings) {
                    parts.push(fingerprint::of(files::read(&file.path).unwrap_or_default()));
                }
            }
        }
        fingerprint::of_parts(parts)
    }

    /// Deals the contestants out to `count` shards in turn, and keeps the one at `index`, counted
    /// from 1. Each of the `teams` shares a grade, so it takes one turn and stays together. The
    /// rest go to `others`.
    pub fn keep_shard(
        &mut self,
        index: usize,
        count: usize,
        teams: &[Vec<&String>],
        others: &mut Vec<Work>,
    ) -> Shard {
        let mut class = self.fingerprint();
        if !teams.is_empty() {
            class = fingerprint::of_value(&(class, teams));
        }

        let mut turns: HashMap<String, usize> = HashMap::new();
        others.extend(self.contestants.extract_if(.., |work| {
            let name = &work.contestant.name;
            let team = teams.iter().find(|team| team.contains(&name));
            let first_member = team.map_or(name, |team| team[0]);
            let next_turn = turns.len();
            *turns.entry(first_member.clone()).or_insert(next_turn) % count != index - 1
        }));
        Shard { index, count, class }
    }

    /// Anybody's work may be in a problem's folder that could not be read.
    fn hold_unread_problems(&mut self) {
        for (problem, folder) in &self.unread_problems {
            for work in &mut self.contestants {
                if !work.submissions.contains_key(problem) {
                    work.unjudged.entry(*problem).or_default().push(folder.clone());
                }
            }
        }
    }

    /// Lists files that belong to no contestant, and warns of those that may be somebody's work.
    fn add_unassigned(&mut self, unassigned: Unassigned, classifier: &Classifier<'_>) {
        for (item, reason) in unassigned {
            let may_be_work = match reason {
                Reason::PossibleWork => true,
                Reason::NotPlatformNamed => classifier.may_be_program(&item),
                _ => reason.hides_files(),
            };
            if item.is_unreadable_folder()
                && let Some(mention) = classifier.naming.mention_in(&item.path)
                && let Mention::Graded(problem) = mention.problem
            {
                self.unread_problems.push((problem, item.unjudged(&reason)));
            }
            if may_be_work {
                self.notices.push(item.as_possible_work(&reason));
            }
            self.ignored.push(item.ignored(&reason));
        }
    }
}
