//! How the teacher's decisions have led from a contestant's raw score to the final grade.

use super::{Gradesheet, LatePenalty, Row, Status};
use crate::report::{Decision, Points};

/// The contestant may read all of it.
#[derive(Clone, Debug)]
pub struct Decided {
    pub raw_total: Option<Points>,
    pub clauses: Vec<Clause>,
    pub total: Option<Points>,
    pub max_total: Points,
    pub comment: String,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Clause {
    /// This partner's work counts.
    GradedWith(String),
    /// The contestant's work counts for these partners too.
    SharedWith(Vec<String>),
    Pinned {
        problem: String,
        file: String,
    },
    ScoreSet {
        problem: String,
        points: Points,
        tested: Status,
        has_changed: bool,
    },
    Penalty {
        percent: Points,
    },
    Late(LatePenalty),
}

impl Gradesheet<'_> {
    /// None if the course file has no say in the grade.
    pub fn decided(&self, row: &Row<'_>) -> Option<Decided> {
        if !row.is_decided() {
            return None;
        }
        let no_decision = Decision::default();
        let decision = row.decision.unwrap_or(&no_decision);
        let plain_name =
            |name: &str| self.row(name).map_or(name, |row| row.contestant.plain_name()).to_owned();

        let mut clauses = Vec::new();
        if !row.is_author() {
            clauses.push(Clause::GradedWith(plain_name(row.author)));
        } else if !decision.partners.is_empty() {
            let partners = decision.partners.iter().map(|partner| plain_name(partner));
            clauses.push(Clause::SharedWith(partners.collect()));
        }
        for (problem, file) in &decision.entries {
            clauses.push(Clause::Pinned { problem: problem.clone(), file: file.clone() });
        }
        for cell in &row.cells {
            let problem = cell.column.name.to_owned();
            if let Some(&points) = decision.scores.get(&problem) {
                let has_changed = decision.changed.contains(&problem);
                let tested = cell.tested;
                clauses.push(Clause::ScoreSet { problem, points, tested, has_changed });
            }
        }
        if let Some(late) = row.late {
            clauses.push(Clause::Late(late));
        } else if row.penalty_percent().0 > 0.0 {
            clauses.push(Clause::Penalty { percent: row.penalty_percent() });
        }

        Some(Decided {
            raw_total: row.raw_total,
            clauses,
            total: row.total,
            max_total: self.max_total,
            comment: decision.comment.clone(),
        })
    }
}
