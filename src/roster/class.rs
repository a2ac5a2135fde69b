//! Everybody's work, and the files that are nobody's.

use std::collections::HashMap;

use super::classify::Classifier;
use super::item::Unassigned;
use super::naming::Mention;
use super::reason::Reason;
use super::work::{Chosen, Work};
use crate::notice::Notice;
use crate::report::{Ignored, Shard};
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
            for chosen in latest.all() {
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
    pub(super) fn hold_unread_problems(&mut self) {
        for (problem, folder) in &self.unread_problems {
            for work in &mut self.contestants {
                if !work.submissions.contains_key(problem) {
                    work.unjudged.entry(*problem).or_default().push(folder.clone());
                }
            }
        }
    }

    /// Lists files that belong to no contestant, and warns of those that may be somebody's work.
    pub(super) fn add_unassigned(&mut self, unassigned: Unassigned, classifier: &Classifier<'_>) {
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
