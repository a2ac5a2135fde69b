//! From the facts of a report and the teacher's decisions to grades.
//!
//! [`Gradesheet::of`] is a pure function, and every report is drawn from what it returns. So the
//! rules of grading are here and nowhere else. The first of them is in `work`: work that was not
//! judged is never a 0.

pub mod attempts;
mod conditions;
mod copies;
mod decided;
mod late;
mod notices;
mod renaming;
mod rules;
#[cfg(test)]
pub mod sample;
#[cfg(test)]
mod tests;
mod work;

use std::collections::{BTreeSet, HashMap};

pub use conditions::Conditions;
pub use decided::{Clause, Decided};
pub use late::LatePenalty;
pub use work::{Hold, Work};

use crate::report::{
    Contestant, Decision, Ignored, LateRule, Points, ProblemInfo, Report, Search, Submission,
};

pub struct Gradesheet<'a> {
    /// Private, because its scores are not yet grades.
    report: &'a Report,
    pub conditions: Conditions<'a>,
    pub problems: &'a [ProblemInfo],
    /// Those who handed in something.
    pub contestants: &'a [Contestant],
    pub ignored: &'a [Ignored],
    pub searches: &'a [Search],
    pub columns: Vec<Column<'a>>,
    /// From the highest total down. Those without a total come last.
    pub rows: Vec<Row<'a>>,
    pub max_total: Points,
    /// Everybody's own work, even where a partner's counts instead. It is in the order of the
    /// report: the submissions, and then what is missing.
    pub work: Vec<Work<'a>>,
    /// The place of each contestant's row.
    places: HashMap<String, usize>,
}

/// A problem, as it counts in the total.
#[derive(Clone, Copy, Debug)]
pub struct Column<'a> {
    pub name: &'a str,
    pub weight: f64,
    pub max_score: Points,
}

pub struct Row<'a> {
    pub contestant: Contestant,
    /// Whose work counts: the contestant's own, or a partner's.
    pub author: &'a str,
    /// Partners share one.
    pub decision: Option<&'a Decision>,
    /// If the author's work is late, and no penalty of their own replaces the course's rule.
    pub late: Option<LatePenalty>,
    /// One for each column.
    pub cells: Vec<Cell<'a>>,
    /// The author's files that were not judged.
    pub ignored: Vec<&'a Ignored>,
    /// What the tests gave. None if any grade is held.
    pub raw_total: Option<Points>,
    /// The final grade. None if a grade is held, and the teacher has not set that score, or if
    /// the penalty for late work is not known.
    pub total: Option<Points>,
    /// Equal totals share a rank.
    pub rank: Option<usize>,
}

pub struct Cell<'a> {
    pub column: Column<'a>,
    pub work: Work<'a>,
    /// What the tests alone give. It is never `Overridden`.
    pub tested: Status,
    pub status: Status,
}

/// Points are as they count in the total, so the weight is already in them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Status {
    Scored(f64),
    /// There is work, but no grade for it.
    Held(Hold),
    /// Nothing was handed in for the problem, which earns 0.
    Missing,
    /// The teacher has set these points.
    Overridden(f64),
}

impl<'a> Gradesheet<'a> {
    pub fn of(report: &'a Report) -> Self {
        let columns = columns(report);
        let work = work::all(report);
        let index = Index::new(report, &work);
        let mut rows: Vec<Row<'a>> =
            names(report).into_iter().map(|name| index.row(name, &columns)).collect();
        rank(&mut rows);

        let mut places = HashMap::new();
        for (place, row) in rows.iter().enumerate() {
            places.insert(row.contestant.name.clone(), place);
        }
        let max_total = columns.iter().map(|column| column.weight * column.max_score.0).sum();
        Self {
            report,
            conditions: Conditions::of(report),
            problems: &report.problems,
            contestants: &report.contestants,
            ignored: &report.ignored,
            searches: &report.searches,
            columns,
            rows,
            max_total: Points::new(max_total),
            work,
            places,
        }
    }

    pub fn problem(&self, name: &str) -> Option<&'a ProblemInfo> {
        self.report.problem(name)
    }

    /// Its version.
    pub fn compiler(&self, language: &str) -> Option<&'a str> {
        self.report.compilers.get(language).map(String::as_str)
    }

    /// For their tests and sources. A score comes from [`Work`] or a [`Cell`].
    pub fn submissions(&self) -> impl Iterator<Item = &'a Submission> + Clone {
        self.work.iter().filter_map(|work| work.submission)
    }

    pub fn row(&self, contestant: &str) -> Option<&Row<'a>> {
        self.rows.get(*self.places.get(contestant)?)
    }

    /// The cell in which `work` counts. None if a partner's work counts instead.
    pub fn cell_of(&self, work: &Work<'_>) -> Option<&Cell<'a>> {
        self.row(work.contestant).filter(|row| row.is_author())?.cell(work.problem)
    }
}

impl Column<'_> {
    /// What a full score adds to the total.
    pub fn worth(&self) -> Points {
        Points::new(self.weight * self.max_score.0)
    }
}

impl<'a> Row<'a> {
    pub fn name(&self) -> &str {
        &self.contestant.name
    }

    pub fn is_author(&self) -> bool {
        self.author == self.contestant.name
    }

    pub fn cell(&self, problem: &str) -> Option<&Cell<'a>> {
        self.cells.iter().find(|cell| cell.column.name == problem)
    }

    pub fn penalty_percent(&self) -> Points {
        penalty_percent(self.decision, self.late).unwrap_or_default()
    }

    /// Whether the course file has a say in the grade.
    pub fn is_decided(&self) -> bool {
        // A table may hold only `also`, which chooses files and not points.
        let says_nothing = |decision: &Decision| {
            *decision == Decision { contestant: decision.contestant.clone(), ..Decision::default() }
        };
        self.late.is_some() || !self.decision.is_none_or(says_nothing)
    }
}

impl<'a> Cell<'a> {
    pub fn submission(&self) -> Option<&'a Submission> {
        self.work.submission
    }

    pub fn is_overridden(&self) -> bool {
        matches!(self.status, Status::Overridden(_))
    }
}

impl Status {
    /// What it adds to the total. None if the total has to wait.
    pub fn points(self) -> Option<Points> {
        match self {
            Self::Scored(points) | Self::Overridden(points) => Some(Points(points)),
            Self::Missing => Some(Points(0.0)),
            Self::Held(_) => None,
        }
    }
}

/// The parts of a report, by contestant.
struct Index<'a, 'w> {
    contestants: HashMap<&'a str, &'a Contestant>,
    /// Also under the names of partners.
    decisions: HashMap<&'a str, &'a Decision>,
    work: HashMap<(&'a str, &'a str), &'w Work<'a>>,
    ignored: HashMap<&'a str, Vec<&'a Ignored>>,
    late_rule: Option<LateRule>,
}

impl<'a, 'w> Index<'a, 'w> {
    fn new(report: &'a Report, work: &'w [Work<'a>]) -> Self {
        let mut decisions = HashMap::new();
        for decision in &report.decisions {
            decisions.insert(decision.contestant.as_str(), decision);
            for partner in &decision.partners {
                decisions.insert(partner, decision);
            }
        }
        let mut ignored: HashMap<&str, Vec<&Ignored>> = HashMap::new();
        for file in &report.ignored {
            if let Some(contestant) = &file.contestant {
                ignored.entry(contestant).or_default().push(file);
            }
        }
        Self {
            contestants: report.contestants.iter().map(|one| (one.name.as_str(), one)).collect(),
            decisions,
            // In reverse, so that a submission wins over a record that it is missing.
            work: work.iter().rev().map(|work| ((work.contestant, work.problem), work)).collect(),
            ignored,
            late_rule: report.late_rule,
        }
    }

    fn row(&self, name: &'a str, columns: &[Column<'a>]) -> Row<'a> {
        let decision = self.decisions.get(name).copied();
        let author = decision.map_or(name, |decision| &decision.contestant);
        let cells: Vec<Cell<'a>> =
            columns.iter().map(|column| self.cell(author, *column, decision)).collect();

        let raw_total = sum(cells.iter().map(|cell| cell.tested));
        let total = sum(cells.iter().map(|cell| cell.status));
        let late = self.late_penalty(author, decision);
        let share = penalty_percent(decision, late).map(|percent| 1.0 - percent.0 / 100.0);
        let contestant = match self.contestants.get(name) {
            Some(&contestant) => contestant.clone(),
            None => Contestant::named(name.to_owned()),
        };
        Row {
            contestant,
            author,
            decision,
            late,
            cells,
            ignored: self.ignored.get(author).cloned().unwrap_or_default(),
            raw_total: raw_total.map(Points::new),
            total: total.zip(share).map(|(total, share)| Points::new(total * share)),
            rank: None,
        }
    }

    fn late_penalty(&self, author: &str, decision: Option<&Decision>) -> Option<LatePenalty> {
        if decision.is_some_and(|decision| decision.penalty_percent.is_some()) {
            return None;
        }
        LatePenalty::of(&self.late_rule?, self.contestants.get(author)?)
    }

    fn cell(&self, author: &'a str, column: Column<'a>, decision: Option<&Decision>) -> Cell<'a> {
        let work = match self.work.get(&(author, column.name)) {
            Some(&work) => work.clone(),
            None => Work::none(author, column.name),
        };
        let tested = work.status(column.weight);
        let status = match decision.and_then(|decision| decision.scores.get(column.name)) {
            Some(points) => Status::Overridden(points.0),
            None => tested,
        };
        Cell { column, work, tested, status }
    }
}

/// None if it depends on a delay that is not known.
fn penalty_percent(decision: Option<&Decision>, late: Option<LatePenalty>) -> Option<Points> {
    match late {
        Some(late) => late.percent,
        None => Some(decision.and_then(|decision| decision.penalty_percent).unwrap_or_default()),
    }
}

/// None if any of them is held.
fn sum(statuses: impl Iterator<Item = Status>) -> Option<f64> {
    statuses.map(|status| Some(status.points()?.0)).sum()
}

fn columns(report: &Report) -> Vec<Column<'_>> {
    let mut columns = Vec::new();
    for problem in &report.problems {
        let weight = match problem.points {
            Some(points) if problem.max_score.0 > 0.0 => points.0 / problem.max_score.0,
            _ => problem.weight.0,
        };
        columns.push(Column { name: &problem.name, weight, max_score: problem.max_score });
    }
    // A file may hold submissions for a problem that it does not describe.
    for Submission { problem, max_score, .. } in &report.submissions {
        if columns.iter().all(|column| column.name != problem) {
            columns.push(Column { name: problem, weight: 1.0, max_score: *max_score });
        }
    }
    columns
}

/// Everybody who gets a row. Whoever a decision is about need not have handed in anything.
fn names(report: &Report) -> BTreeSet<&str> {
    let mut names = BTreeSet::new();
    names.extend(report.contestants.iter().map(|contestant| &contestant.name));
    names.extend(report.submissions.iter().map(|submission| &submission.contestant));
    names.extend(report.missing.iter().map(|missing| &missing.contestant));
    names.extend(report.decisions.iter().map(|decision| &decision.contestant));
    names.extend(report.decisions.iter().flat_map(|decision| &decision.partners));
    names.into_iter().map(String::as_str).collect()
}

fn rank(rows: &mut [Row<'_>]) {
    let key = |row: &Row<'_>| row.total.map_or(f64::NEG_INFINITY, |total| total.0);
    rows.sort_by(|a, b| key(b).total_cmp(&key(a)));

    let mut rank = 1;
    for equals in rows.chunk_by_mut(|a, b| a.total == b.total) {
        for row in equals.iter_mut().filter(|row| row.total.is_some()) {
            row.rank = Some(rank);
        }
        rank += equals.len();
    }
}
