//! The words for what `--stress` found.

use crate::report::{Counterexample, Dispute, Verdict};
use crate::text::{self, count};
use crate::view::{FailingInput, SearchView};

pub const TITLE: &str = "Weak tests";
pub const ADVICE: &str = "These inputs change no score. --stress-out DIR writes them as tests.";
pub const DISPUTE: &str = "Most of the class agrees against the reference: the reference may be \
    wrong, or the input invalid.";
pub const QUESTION: &str = "Does your problem allow these? If not, these programs may be right.";
pub const HOW_TO_SETTLE: &str = "The rules are guessed from the tests. To settle them for good, run \
    `verdikt spec PROBLEM > PROBLEM/input.spec`, and correct that file.";
/// A search of fewer inputs misses most errors.
const FEW_INPUTS: usize = 100;
const OUTPUT_COLUMNS: usize = 26;
/// How many bytes are shown before the place where two long outputs differ.
const CONTEXT: usize = 7;

pub fn headline(search: &SearchView<'_>) -> String {
    let failing: usize = search.failing.iter().map(|input| input.contestants.len()).sum();
    let tried = search.programs.max(failing);
    let programs = count(tried, "accepted program");
    let finding = if failing > 0 {
        let verb = if failing == 1 { "fails" } else { "fail" };
        let inputs = if search.failing.len() == 1 { "an input" } else { "inputs" };
        let kind = if search.is_unchecked { "like your tests" } else { "that your tests lack" };
        format!("{failing} of {programs} {verb} on {inputs} {kind}")
    } else if !search.questions.is_empty() {
        format!("found no input like your tests that fails an accepted program, of {tried} tried")
    } else if tried == 0 {
        "there was no accepted program to try".to_owned()
    } else if search.inputs == 0 {
        format!("no input could be tried on {programs}")
    } else {
        format!("found no input that fails an accepted program, of {tried} tried")
    };
    format!("{}: {finding}", search.problem)
}

/// Sentences on how far the findings can be trusted, and on how much was covered.
pub fn notes(search: &SearchView<'_>) -> Vec<String> {
    let mut notes = Vec::new();
    for validator in &search.skipped_validators {
        notes.push(format!("An input validator was skipped: {validator}."));
    }
    if search.is_unchecked {
        notes.push("The inputs are unchecked: no spec or validator has seen them.".to_owned());
    }
    if search.inputs > 0 && search.is_by_majority {
        notes.push("With no reference, the answer is what most of the class prints.".into());
    }
    if !search.failing.is_empty() && (search.is_unchecked || search.is_by_majority) {
        notes.push("So the contestants are not told.".into());
    }
    if search.programs > 0 {
        notes.push(coverage(search));
    }
    if (1..FEW_INPUTS).contains(&search.inputs) && !search.is_exhausted {
        notes.push("That is too few to mean much; --stress=SECONDS gives more time.".into());
    }
    notes
}

/// As in "breaks `1 <= c`".
pub fn broken_rules(rules: &[String]) -> String {
    format!("breaks `{}`", rules.join("` and `"))
}

/// The rules that it breaks, and what else is new about it.
pub fn remarks(found: &Counterexample) -> Vec<String> {
    let mut remarks = found.what_is_new.clone();
    if !found.breaks.is_empty() {
        remarks.insert(0, broken_rules(&found.breaks));
    }
    remarks
}

fn coverage(search: &SearchView<'_>) -> String {
    let up_to = if search.has_shard_with_fewer_inputs { "up to " } else { "" };
    let programs = count(search.programs, "program");
    let mut sentence = format!("Tried {up_to}{} on {programs}", count(search.inputs, "input"));

    let seeds: Vec<String> = search.seeds.iter().map(u64::to_string).collect();
    if !seeds.is_empty() {
        sentence += &format!(", with seed {}", seeds.join(" and "));
    }
    if search.unusable > 0 {
        sentence += &format!("; {} more could not be used", search.unusable);
    }
    if search.interrupted {
        sentence += "; the search was interrupted";
    }
    sentence + "."
}

/// As in "expected 6, mostly got 1".
pub fn outcome(input: &FailingInput<'_>, example: &Counterexample) -> String {
    let Counterexample { expected, got, verdict, failure, .. } = example;
    let who = if input.alike == input.contestants.len() {
        "got"
    } else if 2 * input.alike > input.contestants.len() {
        "mostly got"
    } else if input.alike == 1 {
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
    use crate::gradesheet::{Gradesheet, sample};
    use crate::report::{Report, Search};
    use crate::view::Secrets;

    fn view(report: &Report) -> SearchView<'_> {
        SearchView::of_all(&Gradesheet::of(report), Secrets::Shown).remove(0)
    }

    /// Each failure is an input, and what a program printed in place of 6.
    fn report(failures: &[(&str, &str)]) -> Report {
        let mut submissions = Vec::new();
        for (number, (input, got)) in failures.iter().enumerate() {
            let mut submission = sample::submission(&format!("c{number}"), Verdict::Ac, Some(4.0));
            submission.counterexample = Some(Counterexample {
                input: (*input).into(),
                expected: "6\n".into(),
                got: got.to_string(),
                verdict: Verdict::Wa,
                validated: true,
                ..Counterexample::default()
            });
            submissions.push(submission);
        }
        let search = Search {
            problem: "sum".into(),
            programs: 9,
            inputs: 50,
            validated: true,
            ..Search::default()
        };
        Report { searches: vec![search], ..sample::report(submissions) }
    }

    #[test]
    fn the_largest_group_comes_first_with_its_usual_output() {
        let report = report(&[("1", "2"), ("6 6 1", "0"), ("6 6 1", "1\n"), ("6 6 1", "1")]);
        let search = view(&report);

        let expected = "sum: 4 of 9 accepted programs fail on inputs that your tests lack";
        assert_eq!(headline(&search), expected);
        let outcomes: Vec<String> =
            search.failing.iter().map(|one| outcome(one, one.example.unwrap())).collect();
        assert_eq!(outcomes, ["expected 6, mostly got 1", "expected 6, got 2"]);
        assert_eq!(search.failing[0].contestants, ["c1", "c2", "c3"]);
    }

    #[test]
    fn a_search_that_tried_nothing_clears_nobody() {
        let mut report = report(&[]);
        assert!(headline(&view(&report)).contains("found no input that fails"));
        report.searches[0].inputs = 0;
        assert!(headline(&view(&report)).contains("no input could be tried"));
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
            coverage(&view(&report)),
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
