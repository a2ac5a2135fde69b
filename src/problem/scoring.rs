//! From the results of tests to a score. One tree serves every way of scoring.

use std::ops::Range;

use super::Test;
use crate::report::{TestResult, Verdict};

#[derive(Clone)]
pub struct Scoring {
    /// In words, for reports.
    pub name: &'static str,
    pub root: Node,
    /// 0 where the problem sets no bound.
    pub maximum: f64,
}

/// What the user may choose instead of a problem's own scoring.
#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum Scheme {
    /// A point for each accepted test
    Test,
    /// A group's points only if all of its tests are accepted
    Group,
}

#[derive(Clone)]
pub enum Node {
    /// A validator's own points take the place of `accepted`.
    Test {
        index: usize,
        accepted: f64,
        rejected: f64,
    },
    Group(Group),
}

#[derive(Clone, Default)]
pub struct Group {
    pub children: Vec<Node>,
    pub total: Total,
    pub acceptance: Acceptance,
    /// The children after a rejected one do not count.
    pub stops_at_rejection: bool,
    /// A rejected group keeps what its children earned.
    pub keeps_points: bool,
    /// Tests that must all be accepted before this group counts.
    pub requires: Vec<Range<usize>>,
}

#[derive(Clone, Copy, Default)]
pub enum Total {
    #[default]
    Sum,
    Average,
    Least,
    Most,
    Fixed(f64),
}

/// Which of its children a group needs accepted.
#[derive(Clone, Copy, Default)]
pub enum Acceptance {
    #[default]
    All,
    Any,
    Always,
}

/// What to make of the points that a validator gives a test.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Award {
    Ignored,
    Forbidden,
    Optional,
    Required,
    UpTo(f64),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Grade {
    pub accepted: bool,
    pub points: f64,
}

impl Scoring {
    pub fn of(scheme: Scheme, tests: &[Test]) -> Self {
        let mut start = 0;
        let runs = tests.chunk_by(|a, b| a.group == b.group).map(|run| {
            start += run.len();
            Node::all_or_nothing(start - run.len()..start, run.len() as f64)
        });
        let (name, children) = match scheme {
            Scheme::Test => {
                ("a point a test", (0..tests.len()).map(|index| Node::test(index, 1.0)).collect())
            }
            Scheme::Group => ("all or nothing by group", runs.collect()),
        };
        let root = Node::Group(Group { children, keeps_points: true, ..Group::default() });
        Self { name, root, maximum: tests.len() as f64 }
    }

    pub fn pass_fail(tests: usize) -> Self {
        Self { name: "pass or fail", root: Node::all_or_nothing(0..tests, 1.0), maximum: 1.0 }
    }

    /// Whether every group of tests stops counting at its first rejection.
    pub fn ignores_rest_of_group(&self) -> bool {
        self.root.ignores_rest_of_group()
    }

    pub fn grade(&self, results: &[TestResult]) -> Grade {
        self.root.grade(&|index| {
            let result = results.get(index).filter(|result| result.verdict == Verdict::Ac)?;
            Some(result.score.map(|score| score.0))
        })
    }
}

impl Node {
    pub fn test(index: usize, accepted: f64) -> Self {
        Self::Test { index, accepted, rejected: 0.0 }
    }

    fn all_or_nothing(tests: Range<usize>, points: f64) -> Self {
        let children = tests.map(|index| Self::test(index, 0.0)).collect();
        Self::Group(Group { children, total: Total::Fixed(points), ..Group::default() })
    }

    fn ignores_rest_of_group(&self) -> bool {
        let Self::Group(group) = self else { return false };
        let is_settled = |child: &Self| match child {
            Self::Test { accepted, .. } => group.stops_at_rejection || *accepted == 0.0,
            Self::Group(_) => child.ignores_rest_of_group(),
        };
        group.children.iter().all(is_settled)
    }

    /// The points for passing every test, if no validator gives its own.
    pub fn full_marks(&self) -> f64 {
        self.grade(&|_| Some(None)).points
    }

    /// `passed` gives nothing for a failed test, and otherwise any points from its validator.
    fn grade(&self, passed: &dyn Fn(usize) -> Option<Option<f64>>) -> Grade {
        match *self {
            Self::Test { index, accepted, rejected } => match passed(index) {
                Some(own) => Grade { accepted: true, points: own.unwrap_or(accepted) },
                None => Grade { accepted: false, points: rejected },
            },
            Self::Group(ref group) => group.grade(passed),
        }
    }
}

impl Group {
    fn grade(&self, passed: &dyn Fn(usize) -> Option<Option<f64>>) -> Grade {
        if self.requires.iter().cloned().flatten().any(|index| passed(index).is_none()) {
            return Grade { accepted: false, points: 0.0 };
        }
        let mut grades: Vec<Grade> =
            self.children.iter().map(|child| child.grade(passed)).collect();
        let first_rejection = grades.iter().position(|grade| !grade.accepted);
        if let Some(last) = first_rejection.filter(|_| self.stops_at_rejection) {
            grades.truncate(last + 1);
        }
        let accepted = first_rejection.is_none()
            || match self.acceptance {
                Acceptance::All => false,
                Acceptance::Any => grades.iter().any(|grade| grade.accepted),
                Acceptance::Always => true,
            };
        let each = grades.iter().map(|grade| grade.points);
        let points = match self.total {
            _ if !accepted && !self.keeps_points => 0.0,
            Total::Sum => each.sum(),
            Total::Average => each.sum::<f64>() / grades.len().max(1) as f64,
            Total::Least => each.reduce(f64::min).unwrap_or(0.0),
            Total::Most => each.reduce(f64::max).unwrap_or(0.0),
            Total::Fixed(points) => points,
        };
        Grade { accepted, points }
    }
}
