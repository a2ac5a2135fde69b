//! What `--stress` found, by problem and by input, and the words for it.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use crate::report::{Counterexample, Dispute, NotCounted, Report, Search, Verdict};
use crate::text::{self, count};
use crate::view::Secrets;

pub const TITLE: &str = "Weak tests";
pub const ADVICE: &str = "These inputs change no score. --stress-out DIR writes them as tests.";
pub const DISPUTE: &str = "Most of the class agrees against the reference: the reference may be \
    wrong, or the input invalid.";
const OUTPUT_COLUMNS: usize = 26;
/// How many bytes are shown before the place where two long outputs differ.
const CONTEXT: usize = 7;

/// All that was found on one problem.
pub struct Section<'a> {
    pub problem: &'a str,
    /// One for each shard.
    searches: Vec<&'a Search>,
    /// The largest first.
    pub groups: Vec<Group<'a>>,
}

/// The programs that fail on one input.
pub struct Group<'a> {
    pub contestants: Vec<&'a str>,
    /// The most common way to fail on it.
    pub example: &'a Counterexample,
    /// How many fail in that way.
    alike: usize,
}

/// A section for each problem that was searched, even if nothing was found.
pub fn sections(report: &Report) -> Vec<Section<'_>> {
    let mut sections = Vec::new();
    for problem in report.problem_names() {
        let searches: Vec<&Search> =
            report.searches.iter().filter(|search| search.problem == problem).collect();
        let groups = groups(report, problem);
        if !searches.is_empty() || !groups.is_empty() {
            sections.push(Section { problem, searches, groups });
        }
    }
    sections
}

fn groups<'a>(report: &'a Report, problem: &str) -> Vec<Group<'a>> {
    let mut by_input: BTreeMap<&str, Vec<(&str, &Counterexample)>> = BTreeMap::new();
    for submission in report.submissions.iter().filter(|one| one.problem == problem) {
        if let Some(found) = &submission.counterexample {
            by_input.entry(&found.input).or_default().push((&submission.contestant, found));
        }
    }

    let mut groups = Vec::new();
    for failures in by_input.into_values() {
        let mut ways: BTreeMap<(Verdict, &str), Vec<&Counterexample>> = BTreeMap::new();
        for (_, found) in &failures {
            let output = if found.verdict == Verdict::Wa { found.got.trim() } else { "" };
            ways.entry((found.verdict, output)).or_default().push(found);
        }
        if let Some(usual) = ways.into_values().min_by_key(|alike| Reverse(alike.len())) {
            let contestants = failures.iter().map(|(name, _)| *name).collect();
            groups.push(Group { contestants, example: usual[0], alike: usual.len() });
        }
    }
    groups.sort_by_key(|group| (Reverse(group.contestants.len()), group.example.input.len()));
    groups
}

impl<'a> Section<'a> {
    pub fn headline(&self) -> String {
        let failing: usize = self.groups.iter().map(|group| group.contestants.len()).sum();
        let tried = self.sum(|search| search.programs).max(failing);
        let programs = count(tried, "accepted program");
        let finding = if failing > 0 {
            let verb = if failing == 1 { "fails" } else { "fail" };
            let inputs = if self.groups.len() == 1 { "an input" } else { "inputs" };
            format!("{failing} of {programs} {verb} on {inputs} that your tests lack")
        } else if tried == 0 {
            "there was no accepted program to try".to_owned()
        } else if self.sum(|search| search.inputs) == 0 {
            format!("no input could be tried on {programs}")
        } else {
            format!("found no input that fails an accepted program, of {tried} tried")
        };
        format!("{}: {finding}", self.problem)
    }

    pub fn is_by_majority(&self) -> bool {
        self.searches.iter().any(|search| search.by_majority)
    }

    /// Each input once, though several shards may have it.
    pub fn disputes(&self) -> Vec<&'a Dispute> {
        let mut seen = BTreeSet::new();
        let all = self.searches.iter().flat_map(|search| &search.disputes);
        all.filter(|dispute| seen.insert(&dispute.input)).collect()
    }

    /// Sentences on how far the findings can be trusted, and on how much was covered.
    pub fn notes(&self, secrets: Secrets) -> Vec<String> {
        let mut notes = Vec::from_iter(self.not_counted(secrets));
        let has_tried = self.sum(|search| search.inputs) > 0;
        let is_unchecked = self.groups.iter().any(|group| !group.example.validated)
            || (has_tried && self.searches.iter().any(|search| !search.validated));
        if is_unchecked {
            notes.push("The inputs are unchecked: no input validator has seen them.".to_owned());
        }
        if has_tried && self.is_by_majority() {
            notes.push("With no reference, the answer is what most of the class prints.".into());
        }
        if self.sum(|search| search.programs) > 0 {
            notes.push(self.coverage(secrets));
        }
        notes
    }

    fn not_counted(&self, secrets: Secrets) -> Option<String> {
        let mut programs = 0usize;
        let mut kinds: Vec<&str> = Vec::new();
        for search in &self.searches {
            let Some(NotCounted { programs: more, kinds: own }) = &search.not_counted else {
                continue;
            };
            programs = programs.saturating_add(*more);
            for kind in own {
                if secrets == Secrets::Shown && !kinds.contains(&kind.as_str()) {
                    kinds.push(kind);
                }
            }
        }
        if programs == 0 {
            return None;
        }

        let verb = if programs == 1 { "differs" } else { "differ" };
        let kinds =
            if kinds.is_empty() { String::new() } else { format!(" ({})", kinds.join(", ")) };
        Some(format!(
            "Not counted: {} {verb} only on inputs that the problem may not allow{kinds}.",
            count(programs, "program")
        ))
    }

    fn coverage(&self, secrets: Secrets) -> String {
        // Shards try much the same inputs, so those do not add up.
        let inputs = self.searches.iter().map(|search| search.inputs).max().unwrap_or(0);
        let up_to =
            if self.searches.iter().all(|own| own.inputs == inputs) { "" } else { "up to " };
        let programs = count(self.sum(|search| search.programs), "program");
        let mut sentence = format!("Tried {up_to}{} on {programs}", count(inputs, "input"));

        if secrets == Secrets::Shown {
            let seeds = BTreeSet::from_iter(self.searches.iter().map(|own| own.seed.to_string()));
            sentence += &format!(", with seed {}", Vec::from_iter(seeds).join(" and "));
        }
        let unusable = self.searches.iter().map(|search| search.unusable).max().unwrap_or(0);
        if unusable > 0 {
            sentence += &format!("; {unusable} more could not be used");
        }
        if self.searches.iter().any(|search| search.interrupted) {
            sentence += "; the search was interrupted";
        }
        sentence + "."
    }

    fn sum(&self, number: fn(&Search) -> usize) -> usize {
        self.searches.iter().fold(0, |sum, search| sum.saturating_add(number(search)))
    }
}

impl Group<'_> {
    /// As in "expected 6, mostly got 1".
    pub fn outcome(&self) -> String {
        let Counterexample { expected, got, verdict, failure, .. } = self.example;
        let who = if self.alike == self.contestants.len() {
            "got"
        } else if 2 * self.alike > self.contestants.len() {
            "mostly got"
        } else if self.alike == 1 {
            "one got"
        } else {
            "some got"
        };

        if *verdict != Verdict::Wa {
            let expected = compact(expected, OUTPUT_COLUMNS);
            let mut outcome = format!("expected {expected}, {who} {verdict}");
            if *verdict == Verdict::Rte && !failure.message.is_empty() {
                outcome += &format!(": {}", text::one_line(&failure.message, 2 * OUTPUT_COLUMNS));
            }
            return outcome;
        }
        match contrast(expected, got) {
            (expected, got) if expected == got => {
                format!("expected {expected}, {who} it with other white space")
            }
            // The difference may lie in what was cut off, or among prompts that do not count.
            (expected, _) if expected.ends_with('…') && !failure.message.is_empty() => {
                text::one_line(&failure.message, 3 * OUTPUT_COLUMNS)
            }
            (expected, got) => format!("expected {expected}, {who} {got}"),
        }
    }
}

pub fn dispute_outcome(dispute: &Dispute) -> String {
    let (expected, got) = contrast(&dispute.expected, &dispute.got);
    let Dispute { agreeing, asked, .. } = dispute;
    format!("the reference prints {expected}, but {agreeing} of {asked} print {got}")
}

/// On one line, with a sign between its lines.
pub fn compact(data: &str, columns: usize) -> String {
    let data = data.strip_suffix('\n').unwrap_or(data);
    if data.trim().is_empty() {
        return if data.is_empty() { "(nothing)" } else { "(white space)" }.to_owned();
    }
    let start = &data[..data.floor_char_boundary(8 * columns)];
    text::one_line(start.replace('\n', " ↵ "), columns)
}

/// Two outputs, each on one line. Long ones are shown from just before they differ.
fn contrast(expected: &str, got: &str) -> (String, String) {
    let expected = expected.trim();
    let got = got.trim();
    let pairs = expected.chars().zip(got.chars());
    let same: usize = pairs.take_while(|(a, b)| a == b).map(|(a, _)| a.len_utf8()).sum();

    let is_cut = |output: &str| compact(output, OUTPUT_COLUMNS).ends_with('…');
    let mut start = 0;
    if is_cut(expected) || is_cut(got) {
        start = expected.floor_char_boundary(same.saturating_sub(CONTEXT));
        // A word that starts in this stretch is a better place than the middle of one.
        if start > 0
            && let Some(space) = expected[start..same].find([' ', '\n'])
        {
            start += space + 1;
        }
    }
    let dots = if start > 0 { "…" } else { "" };
    let shown = |output: &str| compact(&format!("{dots}{}", &output[start..]), OUTPUT_COLUMNS);
    (shown(expected), shown(got))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::gradesheet::sample;

    /// Each failure is an input, and what a program printed in place of 6.
    fn report(failures: &[(&str, &str)]) -> Report {
        let mut submissions = Vec::new();
        for (number, (input, got)) in failures.iter().enumerate() {
            let mut submission = sample::submission(&format!("c{number}"), Verdict::Ac, Some(4.0));
            submission.counterexample = Some(Counterexample {
                input: input.to_string(),
                expected: "6\n".into(),
                got: got.to_string(),
                verdict: Verdict::Wa,
                ..Counterexample::default()
            });
            submissions.push(submission);
        }
        let search = Search { problem: "sum".into(), programs: 9, inputs: 50, ..Search::default() };
        Report { searches: vec![search], ..sample::report(submissions) }
    }

    #[test]
    fn the_largest_group_comes_first_with_its_usual_output() {
        let report = report(&[("1", "2"), ("6 6 1", "0"), ("6 6 1", "1\n"), ("6 6 1", "1")]);
        let section = &sections(&report)[0];

        let headline = "sum: 4 of 9 accepted programs fail on inputs that your tests lack";
        assert_eq!(section.headline(), headline);
        let outcomes: Vec<String> = section.groups.iter().map(Group::outcome).collect();
        assert_eq!(outcomes, ["expected 6, mostly got 1", "expected 6, got 2"]);
        assert_eq!(section.groups[0].contestants, ["c1", "c2", "c3"]);
    }

    #[test]
    fn a_search_that_tried_nothing_clears_nobody() {
        let mut report = report(&[]);
        assert!(sections(&report)[0].headline().contains("found no input that fails"));
        report.searches[0].inputs = 0;
        assert!(sections(&report)[0].headline().contains("no input could be tried"));
    }

    #[test]
    fn shards_add_up_their_programs_but_not_their_inputs() {
        let mut report = report(&[]);
        report.searches.push(Search {
            inputs: 70,
            interrupted: true,
            ..report.searches[0].clone()
        });
        assert_eq!(
            sections(&report)[0].coverage(Secrets::Shown),
            "Tried up to 70 inputs on 18 programs, with seed 0; the search was interrupted."
        );
    }

    #[test]
    fn long_outputs_are_shown_where_they_differ() {
        let prompt = "Please enter three numbers > the largest is";
        let shown = contrast(&format!("{prompt} 6\n"), &format!("{prompt} 1\n"));
        assert_eq!(shown, ("…is 6".to_owned(), "…is 1".to_owned()));
    }

    proptest! {
        #![proptest_config(crate::seeded(500))]

        #[test]
        fn outputs_that_differ_look_different(same in "[aé \n]{0,80}", rest in "[aé \n]{0,40}") {
            let (expected, got) = contrast(&format!("{same}6{rest}"), &format!("{same}1{rest}"));
            prop_assert_ne!(&expected, &got);
            prop_assert!(text::width(&expected) <= OUTPUT_COLUMNS && !expected.contains('\n'));
        }
    }
}
