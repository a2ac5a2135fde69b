//! From scores, weights and the teacher's decisions to grades and ranks.

use std::collections::BTreeSet;

use super::{ByContestant, Points, Report, Standing};

/// A problem, as it counts in the total.
pub struct Column<'a> {
    pub name: &'a str,
    pub weight: f64,
    pub max_score: Points,
}

impl Column<'_> {
    /// What a full score adds to the total.
    pub fn worth(&self) -> Points {
        Points::new(self.weight * self.max_score.0)
    }
}

impl ByContestant<'_> {
    /// What the tests add to the total. None if there is work that has no score.
    pub fn raw_points(&self, contestant: &str, column: &Column<'_>) -> Option<f64> {
        let score = self
            .find(contestant, column.name)
            .map_or(Some(0.0), |it| Some(it.score?.0 * column.weight));
        score.filter(|_| self.unjudged(contestant, column.name).is_empty())
    }

    pub fn decided_points(&self, contestant: &str, problem: &str) -> Option<f64> {
        self.decision(contestant)?.scores.get(problem).map(|points| points.0)
    }

    /// What counts: the teacher's score if there is one.
    pub fn points(&self, contestant: &str, column: &Column<'_>) -> Option<f64> {
        self.decided_points(contestant, column.name).or_else(|| self.raw_points(contestant, column))
    }
}

impl Report {
    /// Every problem, even in a file that does not describe them.
    pub fn columns(&self) -> Vec<Column<'_>> {
        let described = self.problems.iter().map(|it| {
            let exact =
                it.points.filter(|_| it.max_score.0 > 0.0).map(|points| points.0 / it.max_score.0);
            Column { name: &it.name, weight: exact.unwrap_or(it.weight.0), max_score: it.max_score }
        });
        let mut columns: Vec<Column<'_>> = described.collect();
        for submission in &self.submissions {
            if columns.iter().all(|column| column.name != submission.problem) {
                columns.push(Column {
                    name: &submission.problem,
                    weight: 1.0,
                    max_score: submission.max_score,
                });
            }
        }
        columns
    }

    pub fn max_total(&self) -> Points {
        Points::new(self.columns().iter().map(|column| column.weight * column.max_score.0).sum())
    }

    /// Works out `ranking`. Ties share a rank.
    pub fn rank(&mut self) {
        let (columns, by_contestant) = (self.columns(), self.by_contestant());
        let mut names: BTreeSet<&String> = self.contestants.iter().map(|it| &it.name).collect();
        names.extend(self.missing.iter().map(|it| &it.contestant));
        names.extend(self.submissions.iter().map(|it| &it.contestant));
        names.extend(self.decisions.iter().flat_map(|it| &it.partners));
        let standing = |name: &String| {
            let raw: Option<f64> =
                columns.iter().map(|it| by_contestant.raw_points(name, it)).sum();
            let decided: Option<f64> =
                columns.iter().map(|it| by_contestant.points(name, it)).sum();
            let decision = by_contestant.decision(name);
            let kept = 1.0 - decision.map_or(0.0, |it| it.penalty_percent.0) / 100.0;
            Standing {
                rank: None,
                contestant: name.clone(),
                total: decided.map(|total| Points::new(total * kept)),
                raw_total: decision.and(raw).map(Points::new),
            }
        };
        let mut ranking: Vec<Standing> = names.into_iter().map(standing).collect();
        let key = |standing: &Standing| standing.total.map_or(f64::NEG_INFINITY, |total| total.0);
        ranking.sort_by(|a, b| key(b).total_cmp(&key(a)));
        for place in 0..ranking.len() {
            let tie = ranking[..place].last().filter(|above| above.total == ranking[place].total);
            ranking[place].rank =
                ranking[place].total.and(tie.map_or(Some(place + 1), |above| above.rank));
        }
        self.ranking = ranking;
    }
}
