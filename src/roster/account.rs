//! Lists a contestant's files that are not judged, and finds those that could be their work.

use std::collections::{BTreeMap, HashSet};

use super::classify::Classifier;
use super::item::Item;
use super::naming::{Mention, is_aside};
use super::reason::Reason;
use super::{Chosen, Work};
use crate::files::stem;
use crate::report::Ignored;

/// `reasons` are those known so far, by path.
pub fn account_for(
    classifier: &Classifier<'_>,
    items: &[Item],
    mut reasons: BTreeMap<String, Reason>,
    work: &mut Work,
    warnings: &mut Vec<String>,
) {
    let judged: HashSet<String> = work
        .submissions
        .values()
        .flat_map(|it| it.companions.iter().chain([&it.path]))
        .cloned()
        .collect();
    for item in items.iter().filter(|item| !judged.contains(&item.path)) {
        let reason = item
            .clutter()
            .or_else(|| reasons.remove(&item.path))
            .unwrap_or_else(|| classifier.why_not(item));
        let file = File { classifier, item, reason: &reason, judged: &judged };
        let mut is_work = false;
        for problem in classifier.naming.graded() {
            let list = match work.submissions.get_mut(&problem) {
                None if file.could_be(problem) => work.unjudged.entry(problem).or_default(),
                Some(chosen) if file.outranks(chosen, items, problem) => &mut chosen.unjudged,
                _ => continue,
            };
            list.push(item.unjudged(&reason));
            is_work = true;
        }
        warnings
            .extend((!is_work && reason.hides_files()).then(|| format!("{}: {reason}", item.path)));
        work.ignored.push(item.ignored(&reason));
    }
    if work.contestant.platform.is_some() && work.ignored.is_empty() && judged.is_empty() {
        let whole = Ignored {
            path: work.contestant.name.clone(),
            reason: Reason::NothingUsable.to_string(),
            ..Ignored::default()
        };
        work.unjudged =
            classifier.naming.graded().map(|problem| (problem, vec![whole.clone()])).collect();
    }
}

struct File<'a> {
    classifier: &'a Classifier<'a>,
    item: &'a Item,
    reason: &'a Reason,
    judged: &'a HashSet<String>,
}

impl File<'_> {
    fn is_document(&self) -> bool {
        let is_trial = [".in", ".out", ".ans"].iter().any(|end| self.item.name.ends_with(end));
        let is_other = matches!(
            self.reason,
            Reason::NotAProgram | Reason::WindowsProgram | Reason::UnusedHeader
        );
        self.item.is_trace() || (is_other && !is_trial && !self.item.head(1).is_empty())
    }

    /// Whether it could be the work for a problem that is missing.
    fn could_be(&self, problem: usize) -> bool {
        let (naming, name, is_all) =
            (&self.classifier.naming, &self.item.name, self.judged.is_empty());
        match naming.mention_in(name) {
            Some((Mention::Graded(own), _)) => {
                own == problem && (self.reason.could_be_work() || self.is_document())
            }
            Some((Mention::Other(_), _)) => is_all && !naming.grades_a_known_problem(),
            None if self.reason.could_be_work() => true,
            None if is_all => self.is_document() || matches!(self.reason, Reason::NoProblem { .. }),
            // As `task1.pdf`, but not the `main.exe` of a `main.c` that is judged.
            None => {
                let is_exercise = naming.is_plain(stem(name))
                    && !is_aside(name)
                    && self.judged.iter().all(|it| stem(it) != stem(name));
                is_exercise && self.is_document() && self.classifier.could_hold_code(self.item)
            }
        }
    }

    /// Whether it is likelier to be the entry than what was chosen, as `sum.rb` is than `test_sum.py`.
    fn outranks(&self, chosen: &Chosen, items: &[Item], problem: usize) -> bool {
        if chosen.pinned_as.is_some() || !(self.reason.could_be_work() || self.is_document()) {
            return false;
        }
        let Some(Item { name: entry, .. }) = items.iter().find(|item| item.path == chosen.path)
        else {
            return false;
        };
        let (naming, name) = (&self.classifier.naming, &self.item.name);
        match naming.mention_in(name) {
            _ if is_aside(name) || self.item.is_trace() => false,
            Some((Mention::Graded(own), true)) if own == problem => {
                let is_better = naming.mention_in(entry).is_none()
                    || naming.version(name) > naming.version(entry);
                is_aside(entry) || (is_better && self.reason.could_be_work())
            }
            Some(_) => false,
            None => is_aside(entry) && self.reason.could_be_work(),
        }
    }
}
