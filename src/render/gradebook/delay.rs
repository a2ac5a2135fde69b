//! How late work is, by the Status column of a Moodle worksheet.

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lateness {
    pub is_late: bool,
    /// 0 for work that is on time, and none if the delay is not known.
    pub delay_seconds: Option<u64>,
}

impl Lateness {
    /// Moodle writes the two largest units, as in "Submitted for grading - 1 day 2 hours late -
    /// Graded". Somebody who has handed in nothing is "overdue", and not "late".
    pub fn read(status: &str) -> Self {
        let words: Vec<&str> = status.split([' ', ',']).collect();
        match words.iter().position(|word| *word == "late") {
            Some(end) => Self { is_late: true, delay_seconds: seconds_at_end(&words[..end]) },
            None => Self { is_late: false, delay_seconds: Some(0) },
        }
    }

    /// Members of a team differ if some have an extension. The team then has no one delay.
    pub fn shared_with(self, other: Self) -> Self {
        if self == other { self } else { Self { is_late: true, delay_seconds: None } }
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
        for (status, is_late, delay_seconds) in [
            ("Submitted for grading - 1 day 2 hours late - Graded", true, Some(93_600)),
            ("Submitted for grading - 3 mins 1 sec late", true, Some(181)),
            ("Submitted for grading - 1 year late", true, Some(31_536_000)),
            ("Submitted for grading - 2 weeks 1 day late", true, None),
            ("late", true, None),
            ("No submission - Assignment is overdue by: 2 days 1 hour", false, Some(0)),
        ] {
            assert_eq!(Lateness::read(status), Lateness { is_late, delay_seconds }, "{status}");
        }
    }
}
