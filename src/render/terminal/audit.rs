//! What `verify --stress` shows.

use super::data::Extent;
use super::screen::{BOLD, PLAIN, Screen};
use crate::render::weak_tests::{self, compact};
use crate::stress::audit::{Audit, Disagreement, Unreached};
use crate::text::{self, count};

const LINES_OF_DATA: Extent = Extent::Lines(12);
const EXAMPLE_COLUMNS: usize = 30;

impl Screen {
    pub fn audit(&mut self, audit: &Audit) {
        if let Some(search) = &audit.search {
            let inputs = count(search.inputs, "new input");
            let solutions = count(search.programs, "accepted solution");
            self.field(0, "stress", &format!("{inputs} on {solutions}, with seed {}", search.seed));
        }
        if audit.has_probed_bounds && audit.unreached.is_empty() {
            self.field(0, "bounds", "the tests reach all that were found in the validator");
        }

        for disagreement in &audit.disagreements {
            self.disagreement(disagreement);
        }
        if let Some((input, cause)) = &audit.unanswered {
            self.heading("A valid input that gets no answer");
            self.data(2, "input", &excerpt(input), LINES_OF_DATA);
            self.messages(2, "cause", cause, LINES_OF_DATA);
        }

        let uses_names = !audit.unreached.is_empty() || !audit.lacking.is_empty();
        if uses_names && !audit.format.is_empty() {
            self.heading("The inputs, as verdikt reads them");
            self.data(2, "format", &excerpt(&audit.format), LINES_OF_DATA);
        }
        if !audit.unreached.is_empty() {
            self.heading("Bounds that no test reaches");
            for unreached in &audit.unreached {
                self.hanging(2, 2, 4, PLAIN, &sentence(unreached));
            }
        }
        let lacking = audit.lacking.iter().map(|lacking| {
            format!("{}, as in {}", lacking.kind, compact(&lacking.example, EXAMPLE_COLUMNS))
        });
        self.list("No test has", BOLD, lacking);
    }

    fn disagreement(&mut self, Disagreement { solutions, example }: &Disagreement) {
        self.heading(&format!("The reference disagrees with {}", solutions.join(", ")));
        self.detail("On a new input", &example.failure, LINES_OF_DATA);
        if !example.breaks.is_empty() {
            self.paragraph(2, PLAIN, &weak_tests::broken_rules(&example.breaks));
        }
        if !example.what_is_new.is_empty() {
            self.paragraph(2, PLAIN, &example.what_is_new.join("; "));
        }
    }
}

fn excerpt(data: &str) -> String {
    text::excerpt(data.trim_end(), 24, 1000)
}

/// As in "n may be 1 to 200,000, but the tests have 3 to 1,000".
fn sentence(Unreached { name, allowed, is_confirmed, tested }: &Unreached) -> String {
    let allowed = match allowed {
        [Some(least), Some(most)] if *is_confirmed == [true; 2] => range(least, most),
        [Some(least), Some(most)] => {
            let or_less = if is_confirmed[0] { "" } else { " or less" };
            let at_least = if is_confirmed[1] { "" } else { "at least " };
            format!("{}{or_less} to {at_least}{}", text::grouped(least), text::grouped(most))
        }
        [Some(least), None] => format!("{} or more, with no limit found", text::grouped(least)),
        [None, Some(most)] => format!("{} or less, with no limit found", text::grouped(most)),
        [None, None] => "anything".to_owned(),
    };
    format!("{name} may be {allowed}, but the tests have {}", range(&tested[0], &tested[1]))
}

fn range(least: &str, most: &str) -> String {
    if least == most {
        return format!("only {}", text::grouped(least));
    }
    format!("{} to {}", text::grouped(least), text::grouped(most))
}
