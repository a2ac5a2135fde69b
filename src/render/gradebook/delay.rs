//! How late work is, by the Status column of a Moodle worksheet.

use crate::report::Lateness;

/// Any other status says nothing of the downloaded work. "Reopened" is about the next attempt,
/// and "No submission" is from before the work came in.
const HANDED_IN: [&str; 2] = ["Submitted", "Draft"];

/// Moodle writes the two largest units, as in "Submitted for grading - 1 day 2 hours late -
/// Graded". Only English is understood.
pub fn read(status: &str) -> Lateness {
    let words: Vec<&str> = status.split([' ', ',', '\u{a0}']).collect();
    if !words.first().is_some_and(|first| HANDED_IN.contains(first)) {
        return Lateness::Unknown;
    }
    if let Some(end) = words.iter().position(|word| *word == "late") {
        return Lateness::Late(seconds_at_end(&words[..end]));
    }

    // A site can reword its messages, but a delay still has a number.
    let before_extension = status.split("Extension granted").next().unwrap_or_default();
    if before_extension.contains(char::is_numeric) { Lateness::Unknown } else { Lateness::OnTime }
}

/// Members of a team differ if some have an extension. The team then has no one delay.
pub fn of_team(one: Lateness, other: Lateness) -> Lateness {
    match (one, other) {
        (Lateness::Unknown, known) | (known, Lateness::Unknown) => known,
        _ if one == other => one,
        _ => Lateness::Late(None),
    }
}

fn seconds_at_end(words: &[&str]) -> Option<u64> {
    let mut total: u64 = 0;
    for pair in words.rchunks_exact(2) {
        let Ok(number) = pair[0].parse::<u32>() else { break };
        let unit = match pair[1].trim_end_matches('s') {
            "sec" => 1,
            "min" => 60,
            "hour" => 60 * 60,
            "day" => 24 * 60 * 60,
            "year" => 365 * 24 * 60 * 60,
            _ => return None,
        };
        total = total.saturating_add(u64::from(number) * unit);
    }
    (total > 0).then_some(total)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_delay_is_read_as_moodle_writes_it() {
        use Lateness::{Late, OnTime, Unknown};
        for (status, lateness) in [
            ("Submitted for grading - 1 day 2 hours late - Graded", Late(Some(93_600))),
            ("Submitted for grading - 3 mins 1 sec late", Late(Some(181))),
            ("Draft (not submitted) - 1 year late", Late(Some(31_536_000))),
            ("Submitted for grading - 2 weeks 1 day late", Late(None)),
            ("Submitted for grading - Graded", OnTime),
            ("Submitted for grading - Extension granted until: Monday, 2 March 2026", OnTime),
            ("Submitted for grading - 2 days after the deadline", Unknown),
            ("No submission - Assignment is overdue by: 2 days 1 hour", Unknown),
            ("Reopened - 9 days 3 hours late", Unknown),
            ("Zur Bewertung abgegeben - 1 Tag 2 Stunden zu spät", Unknown),
            ("Zur Bewertung abgegeben", Unknown),
            ("", Unknown),
        ] {
            assert_eq!(read(status), lateness, "{status}");
        }
    }
}
