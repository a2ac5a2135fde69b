//! What the teacher should look into, and the lines of a course file that would settle it.

use std::collections::{BTreeMap, BTreeSet};

use crate::files;
use crate::report::{ByContestant, Column, Points, Report, Slip, Submission};
use crate::text;

#[derive(Default)]
pub struct Attention {
    pub items: Vec<String>,
    /// By the table's heading, and then by key. A line that is unlikely to be right as it stands is a comment.
    tables: BTreeMap<String, BTreeMap<String, String>>,
}

/// Submissions to one problem that are the same, or the same but for names, comments and layout.
pub struct Copies<'a> {
    pub submissions: Vec<&'a Submission>,
    pub are_identical: bool,
}

pub fn copies(report: &Report) -> Vec<Copies<'_>> {
    let by_contestant = report.by_contestant();
    let mut sets: BTreeMap<(&str, &str), Vec<&Submission>> = BTreeMap::new();
    for submission in
        report.submissions.iter().filter(|it| by_contestant.author(&it.contestant) == it.contestant)
    {
        let key = submission.structure_sha256.as_ref().unwrap_or(&submission.source_sha256);
        sets.entry((&submission.problem, key))
            .or_default()
            .extend((!key.is_empty()).then_some(submission));
    }
    let sets = sets.into_values().filter(|set| set.len() > 1);
    let mut all: Vec<Copies<'_>> = sets
        .map(|set| Copies {
            are_identical: set.iter().all(|it| it.source_sha256 == set[0].source_sha256),
            submissions: set,
        })
        .collect();
    all.sort_by_key(|it| (&it.submissions[0].problem, &it.submissions[0].contestant));
    all
}

impl Attention {
    pub fn of(report: &Report) -> Self {
        let (mut attention, by_contestant, columns) =
            (Self::default(), report.by_contestant(), report.columns());
        // What a decision has settled, or a partner's work replaces, needs no more attention.
        let open = |contestant: &str, problem: &str| {
            let is_open = by_contestant.decided_points(contestant, problem).is_none()
                && by_contestant.author(contestant) == contestant;
            columns.iter().find(|column| column.name == problem).filter(|_| is_open)
        };
        attention.items.extend(report.other_warnings());
        let mut pinned = BTreeSet::new();
        for missing in &report.missing {
            if let Some((warning, column)) =
                missing.warning().zip(open(&missing.contestant, &missing.problem))
            {
                attention.items.push(warning);
                match missing.unjudged.iter().find(|file| file.is_program) {
                    Some(file) => attention.pin(
                        &by_contestant,
                        &missing.contestant,
                        column,
                        files::base_name(&file.path),
                        pinned.insert(&file.path),
                    ),
                    None => attention.score(&by_contestant, &missing.contestant, column, None),
                }
            }
        }
        for submission in &report.submissions {
            if let Some(column) = open(&submission.contestant, &submission.problem) {
                attention.add_submission(report, &by_contestant, submission, column);
            }
        }
        for Copies { submissions, are_identical } in copies(report) {
            let names: Vec<&str> = submissions.iter().map(|it| it.contestant.as_str()).collect();
            let likeness = if are_identical {
                "identical sources"
            } else {
                "the same source but for names, comments and layout"
            };
            attention.items.push(format!(
                "{likeness} for {}: {}",
                submissions[0].problem,
                names.join(", ")
            ));
            let partners: Vec<String> =
                names[1..].iter().map(|name| quoted(&key_of(&by_contestant, name))).collect();
            attention.suggest(
                &by_contestant,
                names[0],
                "partners",
                format!("# partners = [{}]", partners.join(", ")),
            );
        }
        let late = report
            .contestants
            .iter()
            .filter(|it| it.late && by_contestant.decision(&it.name).is_none());
        let late: Vec<&str> = late.map(|it| it.name.as_str()).collect();
        attention.items.extend(
            (!late.is_empty()).then(|| {
                format!("marked late by the platform, with no penalty: {}", late.join(", "))
            }),
        );
        late.iter().for_each(|name| {
            attention.suggest(
                &by_contestant,
                name,
                "penalty",
                "penalty_percent = 0  # late".to_owned(),
            )
        });
        for (decision, problem) in report
            .decisions
            .iter()
            .flat_map(|it| it.changed.iter().map(move |problem| (it, problem)))
        {
            attention.items.push(format!(
                "{}'s {problem} has changed since its score was set, which still applies",
                decision.contestant
            ));
        }
        attention.items.extend(
            report.interrupted.then(|| "interrupted: these results are incomplete".to_owned()),
        );
        attention
    }

    fn add_submission(
        &mut self,
        report: &Report,
        by_contestant: &ByContestant<'_>,
        submission: &Submission,
        column: &Column<'_>,
    ) {
        let Submission { contestant, problem, source, .. } = submission;
        self.items
            .extend(submission.rivals_warning().into_iter().chain(submission.unjudged_warning()));
        match submission.unjudged.first() {
            Some(file) if file.is_program => {
                self.pin(by_contestant, contestant, column, files::base_name(&file.path), true)
            }
            Some(_) => self.score(by_contestant, contestant, column, None),
            None => {}
        }
        self.items.extend(submission.opened_file.iter().map(|file| format!("{contestant}'s {problem} passes no test, and opens {file}: see --input-file and --output-file")));
        if let Some(best) = submission
            .differing_rivals()
            .max_by(|a, b| a.score.unwrap_or_default().0.total_cmp(&b.score.unwrap_or_default().0))
        {
            let shared = std::iter::zip(source.split('/'), best.source.split('/'))
                .take_while(|(own, other)| own == other)
                .count();
            self.pin(
                by_contestant,
                contestant,
                column,
                best.source.splitn(shared + 1, '/').last().unwrap_or_default(),
                best.score > submission.score,
            );
        }
        self.items.extend(
            submission
                .constant_output
                .then(|| format!("{contestant} prints the same answer on every test of {problem}")),
        );
        for miss in &submission.near_misses {
            let flag = match miss.kind {
                Slip::LetterCase => "; --ignore-case forgives it",
                Slip::ExitCode => "; --ignore-exit-code forgives it",
                _ => "",
            };
            self.items.push(format!("{contestant}'s {problem}: {}{flag}", miss.describe()));
        }
        let missed: usize = submission.near_misses.iter().map(|miss| miss.tests).sum();
        if missed > 0 && report.ranking.len() > 1 {
            let is_all =
                super::accepted(&submission.tests).saturating_add(missed) == submission.tests.len();
            self.score(
                by_contestant,
                contestant,
                column,
                (is_all && !submission.near_misses.iter().any(|it| it.kind.is_a_guess()))
                    .then(|| column.worth()),
            );
        }
        if submission.has_judge_error() {
            self.items.push(format!(
                "{source} could not be judged: {}",
                submission.message.lines().next().unwrap_or_default()
            ));
        }
    }

    fn pin(
        &mut self,
        by_contestant: &ByContestant<'_>,
        contestant: &str,
        column: &Column<'_>,
        file: &str,
        is_likely: bool,
    ) {
        let key = format!("entry.{}", as_key(column.name));
        self.suggest(
            by_contestant,
            contestant,
            &key,
            format!("{}{key} = {}", if is_likely { "" } else { "# " }, quoted(file)),
        );
    }

    fn score(
        &mut self,
        by_contestant: &ByContestant<'_>,
        contestant: &str,
        column: &Column<'_>,
        points: Option<Points>,
    ) {
        let key = format!("score.{}", as_key(column.name));
        let line = match points {
            Some(Points(points)) => format!("{key} = {points}  # forgives the near miss"),
            None => format!("# {key} = 0  # up to {}", column.worth()),
        };
        self.suggest(by_contestant, contestant, &key, line);
    }

    fn suggest(
        &mut self,
        by_contestant: &ByContestant<'_>,
        contestant: &str,
        key: &str,
        line: String,
    ) {
        let advice = if by_contestant.decision(contestant).is_some() {
            "  # the file has this table: add the lines there"
        } else {
            ""
        };
        let table = format!("[contestants.{}]{advice}", as_key(&key_of(by_contestant, contestant)));
        self.tables.entry(table).or_default().insert(key.to_owned(), line);
    }

    /// Valid TOML.
    pub fn lines_to_paste(&self) -> Vec<String> {
        self.tables
            .iter()
            .flat_map(|(heading, lines)| [heading].into_iter().chain(lines.values()))
            .cloned()
            .collect()
    }
}

fn key_of(by_contestant: &ByContestant<'_>, name: &str) -> String {
    by_contestant.contestant(name).id.unwrap_or_else(|| name.to_owned())
}

fn quoted(text: &str) -> String {
    // JSON's strings are TOML's too, and are always on one line.
    serde_json::Value::from(text::printable(text)).to_string()
}

fn as_key(name: &str) -> String {
    let is_bare =
        !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c));
    if is_bare { name.to_owned() } else { quoted(name) }
}
