//! Lists a contestant's files that are not judged, and finds those that could be their work.

use std::collections::{BTreeMap, HashSet};

use super::classify::Classifier;
use super::item::Item;
use super::naming::{Mention, is_test_or_draft};
use super::reason::Reason;
use super::{Chosen, Work};
use crate::archive;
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
            .unwrap_or_else(|| classifier.why_not_a_program(item));
        let file = File { classifier, item, reason: &reason, judged: &judged };
        let mut is_work = false;
        for problem in classifier.naming.graded() {
            let list = match work.submissions.get_mut(&problem) {
                None if file.could_be(problem) => work.unjudged.entry(problem).or_default(),
                Some(chosen) if chosen.pinned_as.is_some() => continue,
                Some(chosen) if file.outranks(chosen, items, problem) => &mut chosen.unjudged,
                Some(chosen) if file.could_replace(problem) => {
                    chosen.also_unjudged.push(item.unjudged(&reason));
                    continue;
                }
                _ => continue,
            };
            list.push(item.unjudged(&reason));
            is_work = true;
        }
        warnings
            .extend((!is_work && reason.hides_files()).then(|| format!("{}: {reason}", item.path)));
        work.ignored.push(item.ignored(&reason));
    }
    let is_all_clutter = items.iter().all(|item| item.clutter().is_some());
    let has_handed_in = work.contestant.platform.is_some() || !items.is_empty();
    if has_handed_in && is_all_clutter && work.unjudged.is_empty() {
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
        let is_earlier_code = *self.reason == Reason::EarlierAttempt
            && (self.classifier.languages.of_file(&self.item.name).is_some()
                || archive::stem(&self.item.name).is_some());
        self.item.is_trace_of_source()
            || is_earlier_code
            || (is_other && !is_trial && !self.item.head(1).is_empty())
    }

    /// Whether it could be the work for a problem that is missing.
    fn could_be(&self, problem: usize) -> bool {
        let (naming, name, is_all) =
            (&self.classifier.naming, &self.item.name, self.judged.is_empty());
        match naming.mention_in(name) {
            // One zip, named for the first problem, may hold the work for all.
            Some((Mention::Graded(own), false)) if own != problem => {
                !is_all && self.reason.could_be_work()
            }
            Some((Mention::Graded(own), _)) => {
                own == problem && (self.reason.could_be_work() || self.is_document())
            }
            Some((Mention::Other(_), _)) => is_all && !naming.grades_a_known_problem(),
            None if self.reason.could_be_work() => true,
            None if is_all => self.is_document() || matches!(self.reason, Reason::NoProblem { .. }),
            // As `task1.pdf`, but not the `main.exe` of a `main.c` that is judged.
            None => {
                let is_exercise = naming.is_generic(stem(name))
                    && !is_test_or_draft(name)
                    && self.judged.iter().all(|it| stem(it) != stem(name));
                is_exercise && self.is_document() && self.classifier.could_hold_code(self.item)
            }
        }
    }

    /// Whether it could as well be the entry as what was chosen, as `sum.rb` could and `plot.rb` not.
    fn could_replace(&self, problem: usize) -> bool {
        let (naming, name) = (&self.classifier.naming, &self.item.name);
        let is_telling = match (self.reason, naming.mention_in(name)) {
            (Reason::NoProblem { .. }, _) => false,
            (_, Some((mention, _))) if mention != Mention::Graded(problem) => false,
            (Reason::UnknownLanguage, mention) => {
                mention.is_some_and(|it| it.1) || naming.is_generic(stem(name))
            }
            _ => true,
        };
        is_telling && self.reason.could_be_work() && !is_test_or_draft(name)
    }

    /// Whether it is likelier to be the entry than what was chosen, as `sum.rb` is than `test_sum.py`.
    fn outranks(&self, chosen: &Chosen, items: &[Item], problem: usize) -> bool {
        if chosen.is_blank && self.could_be(problem) {
            return true;
        }
        if !(self.reason.could_be_work() || self.is_document()) {
            return false;
        }
        let Some(Item { name: entry, .. }) = items.iter().find(|item| item.path == chosen.path)
        else {
            return false;
        };
        let (naming, name) = (&self.classifier.naming, &self.item.name);
        match naming.mention_in(name) {
            _ if is_test_or_draft(name) || self.item.is_trace_of_source() => false,
            Some((Mention::Graded(own), true)) if own == problem => {
                let is_later = naming.version(name) > naming.version(entry);
                let is_better = is_later || naming.mention_in(entry).is_none();
                let is_later_text = is_later && name.to_lowercase().ends_with(".txt");
                is_test_or_draft(entry)
                    || is_later_text
                    || (is_better && self.reason.could_be_work())
            }
            Some(_) => false,
            None => is_test_or_draft(entry) && self.reason.could_be_work(),
        }
    }
}
