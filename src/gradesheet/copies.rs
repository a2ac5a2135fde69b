//! Submissions that are copies of each other, as far as there is evidence for it.
//!
//! A renaming must turn one source into the other. That alone says little of a short program, or
//! of one that many have written, since an easy exercise has few solutions.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::Gradesheet;
use super::renaming::Form;
use crate::notice::{Class, Notice, Subject};
use crate::program::built_in_comments;
use crate::report::{Submission, Verdict};

/// People who work alone do write the same program of fewer tokens, which is about 15 lines.
const LONG_TOKENS: usize = 130;
/// More authors than this are many, if they are also more than a fifth of all.
const FEW_AUTHORS: usize = 4;
/// In a larger class, some pair has the same two short programs by chance.
const LARGE_CLASS: usize = 200;

/// The same people's submissions, to each problem for which they are alike.
pub struct Copies<'a> {
    pub contestants: Vec<&'a str>,
    pub by_problem: Vec<Vec<&'a Submission>>,
    /// They print a wrong output that nobody else prints.
    pub share_a_mistake: bool,
}

/// All the submissions to one problem that a renaming turns into each other. At least two.
struct Alike<'a> {
    submissions: Vec<&'a Submission>,
    is_long: bool,
    is_by_many: bool,
    share_a_mistake: bool,
}

/// What a submission printed, by the tests that it got wrong.
type Mistake<'a> = Vec<(&'a str, &'a str)>;

impl Copies<'_> {
    pub fn are_identical(&self) -> bool {
        self.by_problem.iter().all(|submissions| are_identical(submissions))
    }
}

impl<'a> Gradesheet<'a> {
    /// The strongest evidence comes first. Partners are left out, since only one of them has work
    /// that counts.
    pub fn copies(&self) -> Vec<Copies<'a>> {
        let mut sets = Vec::new();
        for column in &self.columns {
            let own = self.work.iter().filter(|work| work.problem == column.name);
            let counted = own.filter_map(|work| self.cell_of(work).and(work.submission));
            sets.extend(alike(&Vec::from_iter(counted)));
        }
        sets.retain(|set| !set.is_by_many || set.share_a_mistake);

        let mut sets_by_author: HashMap<&str, Vec<&Alike<'a>>> = HashMap::new();
        for set in &sets {
            for author in set.authors() {
                sets_by_author.entry(author).or_default().push(set);
            }
        }

        let least_repeats = if self.rows.len() > LARGE_CLASS { 3 } else { 2 };
        let mut all = Vec::new();
        for people in suspects(&sets, least_repeats) {
            let Some(first) = people.first() else { continue };
            let mut shared = sets_by_author[first].clone();
            shared.retain(|set| people.is_subset(&set.authors()));

            let mut by_problem = Vec::new();
            for set in &shared {
                let mut submissions = set.submissions.clone();
                submissions.retain(|submission| people.contains(submission.contestant.as_str()));
                by_problem.push(submissions);
            }
            let share_a_mistake =
                shared.iter().any(|set| set.share_a_mistake && set.authors() == people);
            all.push(Copies { contestants: Vec::from_iter(people), by_problem, share_a_mistake });
        }
        all.sort_by_key(|copies| Reverse((copies.by_problem.len(), copies.share_a_mistake)));
        all
    }

    pub(super) fn add_copies(&self, notices: &mut Vec<Notice>) {
        for copies in self.copies() {
            let contestants: Vec<String> =
                copies.contestants.iter().map(|name| (*name).to_owned()).collect();
            let kind = Class::Copies {
                problems: copies.by_problem.iter().map(|set| set[0].problem.clone()).collect(),
                contestants: contestants.clone(),
                are_identical: copies.are_identical(),
                share_a_mistake: copies.share_a_mistake,
            };
            notices.push(Notice::from(kind).about(Subject::Contestants(contestants)));
        }
    }
}

impl<'a> Alike<'a> {
    fn authors(&self) -> BTreeSet<&'a str> {
        self.submissions.iter().map(|submission| submission.contestant.as_str()).collect()
    }

    fn is_by_few(&self) -> bool {
        self.submissions.len() <= FEW_AUTHORS
    }

    /// Without a look at any other problem.
    fn is_evidence(&self) -> bool {
        self.is_long
            || self.share_a_mistake
            || (self.is_by_few() && are_identical(&self.submissions))
    }
}

/// The groups of people against whom there is evidence.
fn suspects<'a>(sets: &[Alike<'a>], least_repeats: usize) -> BTreeSet<BTreeSet<&'a str>> {
    let mut suspects = BTreeSet::new();
    // The sets that some people have in common: all of a set's authors, or any two of a few.
    let mut shared: BTreeMap<BTreeSet<&str>, Vec<&Alike<'a>>> = BTreeMap::new();
    for set in sets {
        let authors = set.authors();
        if set.is_evidence() {
            suspects.insert(authors.clone());
        }
        if set.is_by_few() {
            for (place, &one) in authors.iter().enumerate() {
                for &other in authors.iter().skip(place + 1) {
                    shared.entry([one, other].into()).or_default().push(set);
                }
            }
        } else {
            shared.entry(authors).or_default().push(set);
        }
    }

    // Three who share the same sets are one group, and not three pairs.
    for sets in shared.values().filter(|sets| sets.len() >= least_repeats) {
        suspects.extend(sets.iter().map(|set| set.authors()).reduce(|all, own| &all & &own));
    }
    suspects
}

/// `all` are the submissions to one problem.
fn alike<'a>(all: &[&'a Submission]) -> Vec<Alike<'a>> {
    let mut by_structure: BTreeMap<&str, Vec<&Submission>> = BTreeMap::new();
    let mut mistakes: HashMap<Mistake<'a>, usize> = HashMap::new();
    for &submission in all {
        // It is empty for a program that is too short to tell.
        let key = submission.structure_sha256.as_ref().unwrap_or(&submission.source_sha256);
        if !key.is_empty() {
            by_structure.entry(key).or_default().push(submission);
        }
        if let Some(mistake) = mistake(submission) {
            *mistakes.entry(mistake).or_default() += 1;
        }
    }

    let mut sets = Vec::new();
    for similar in by_structure.values().filter(|similar| similar.len() > 1) {
        for (submissions, is_long) in by_form(similar) {
            let count = submissions.len();
            let is_by_many = count > FEW_AUTHORS && count * 5 > all.len();
            let is_by_most = is_by_many && count * 2 > all.len();

            let first = mistake(submissions[0]);
            let is_shared = submissions.iter().all(|submission| mistake(submission) == first);
            let is_theirs_alone = first.is_some_and(|mistake| mistakes[&mistake] == count);
            let share_a_mistake = is_shared && is_theirs_alone && !is_by_most;
            sets.push(Alike { submissions, is_long, is_by_many, share_a_mistake });
        }
    }
    sets
}

/// The sets of at least two that a renaming turns into each other, and whether each is long.
fn by_form<'a>(similar: &[&'a Submission]) -> Vec<(Vec<&'a Submission>, bool)> {
    let mut sets: HashMap<(Form<'a>, &str), Vec<&Submission>> = HashMap::new();
    for &submission in similar {
        let built_in = built_in_comments(&submission.language);
        let comments = submission.comment_marks.as_deref().unwrap_or(built_in);
        // Without a text to read, only the same bytes are a copy.
        let bytes = if submission.sources.is_empty() { &*submission.source_sha256 } else { "" };
        sets.entry((Form::of(&submission.sources, comments), bytes)).or_default().push(submission);
    }

    let mut found = Vec::new();
    for ((form, _), submissions) in sets {
        if submissions.len() > 1 {
            found.push((submissions, form.token_count() >= LONG_TOKENS));
        }
    }
    found
}

/// A program that always prints the same may be the file that the course handed out.
fn mistake(submission: &Submission) -> Option<Mistake<'_>> {
    let mut outputs = Mistake::new();
    for failure in &submission.failures {
        if failure.verdict == Verdict::Wa && !failure.got.is_empty() {
            outputs.push((&failure.test, &failure.got));
        }
    }
    if outputs.is_empty() || submission.constant_output { None } else { Some(outputs) }
}

fn are_identical(submissions: &[&Submission]) -> bool {
    submissions.windows(2).all(|pair| pair[0].source_sha256 == pair[1].source_sha256)
}

#[cfg(test)]
mod tests {
    use super::super::sample::{report, submission};
    use super::*;
    use crate::report::{SourceText, TestDetail};

    /// Programs with the same `lines` differ only in a name. A line has 5 tokens.
    fn program(author: &str, problem: &str, lines: usize) -> Submission {
        let text = format!("{author} = {author} + 1\n").repeat(lines);
        Submission {
            problem: problem.into(),
            language: "python".into(),
            source_sha256: text.clone(),
            structure_sha256: Some("the same for all".into()),
            sources: vec![SourceText { name: "a.py".into(), text }],
            ..submission(author, Verdict::Ac, Some(4.0))
        }
    }

    fn wrong(author: &str, lines: usize) -> Submission {
        let failure = TestDetail { verdict: Verdict::Wa, got: "7".into(), ..TestDetail::default() };
        Submission { failures: vec![failure], ..program(author, "sum", lines) }
    }

    /// Each as "people: number of problems".
    fn found(submissions: Vec<Submission>) -> Vec<String> {
        let report = report(submissions);
        let shown = |copies: &Copies<'_>| {
            format!("{}: {}", copies.contestants.join(" "), copies.by_problem.len())
        };
        Gradesheet::of(&report).copies().iter().map(shown).collect()
    }

    #[test]
    fn a_short_program_needs_other_evidence() {
        let class = ["a", "b", "c"].map(|author| program(author, "sum", 20));
        assert_eq!(found(class.to_vec()), [""; 0]);

        let again = ["a", "c"].map(|author| program(author, "max", 20));
        assert_eq!(found([&class[..], &again].concat()), ["a c: 2"]);

        assert_eq!(found(vec![wrong("a", 20), wrong("b", 20)]), ["a b: 1"]);
        assert_eq!(found(vec![wrong("a", 20), wrong("b", 20), wrong("c", 21)]), [""; 0]);
    }

    #[test]
    fn what_many_have_written_is_no_copy() {
        let mut class = Vec::new();
        for author in ["a", "b", "c", "d", "e"] {
            class.extend([wrong(author, 40), program(author, "max", 40)]);
        }
        assert_eq!(found(class), [""; 0]);
    }

    #[test]
    fn a_group_is_named_once_and_the_strongest_first() {
        let mut class = vec![program("a", "sum", 40), program("b", "sum", 40)];
        class.extend([wrong("c", 20), wrong("d", 20)]);
        for author in ["x", "y", "z"] {
            class.extend([program(author, "sum", 50), program(author, "max", 20)]);
        }
        assert_eq!(found(class), ["x y z: 2", "c d: 1", "a b: 1"]);
    }
}
