//! From the results of tests to a score. One tree serves every way of scoring.

use std::ops::Range;

use super::TestSpec;
use crate::report::{TestResult, Verdict};
use crate::settings::Scheme;

/// testlib's `_pc(n)` earns all of a test's points at this n, as on Codeforces.
pub const PARTIAL_SCALE: u16 = 200;

#[derive(Clone, Debug)]
pub struct Scoring {
    pub kind: ScoringKind,
    pub root: Node,
    /// 0 where the problem sets no bound.
    pub maximum: f64,
    /// Whether a checker's own points take the place of a test's.
    pub takes_points: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ScoringKind {
    ByTest,
    ByGroup,
    PassFail,
    /// The package has a tree of groups, with rules of their own.
    ByPackage,
}

#[derive(Clone, Debug)]
pub enum Node {
    Test { index: usize, accepted: f64, rejected: f64 },
    Group(Group),
}

#[derive(Clone, Debug, Default)]
pub struct Group {
    /// Their tests are consecutive.
    pub children: Vec<Node>,
    pub total: Total,
    pub acceptance: Acceptance,
    /// The children after a rejected one do not count.
    pub stops_at_rejection: bool,
    /// A rejected group keeps what its children earned.
    pub keeps_points: bool,
    /// Tests that must all be accepted before this group counts, those of indirect
    /// dependencies included.
    pub requires: Vec<Range<usize>>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Total {
    #[default]
    Sum,
    Average,
    Least,
    Most,
    Fixed(f64),
}

/// Which of its children a group needs accepted.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Acceptance {
    #[default]
    All,
    Any,
    Always,
}

/// What to make of the points that a checker gives a test.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize)]
pub enum Award {
    #[default]
    Ignored,
    Forbidden,
    Optional,
    /// The package does not say that its checker gives points, so its maximum rests on this.
    Undeclared(f64),
    Required,
    UpTo(f64),
    PercentOf(f64),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Grade {
    pub accepted: bool,
    pub points: f64,
}

/// Whether a test was accepted, and any points from its checker.
type Results<'a> = &'a dyn Fn(usize) -> (bool, Option<f64>);

impl ScoringKind {
    /// The results file holds these words, and `report` compares them.
    pub fn description(self) -> &'static str {
        match self {
            Self::ByTest => "a point a test",
            Self::ByGroup => "all or nothing by group",
            Self::PassFail => "pass or fail",
            Self::ByPackage => "by the package's groups",
        }
    }
}

impl Scoring {
    pub fn of(scheme: Scheme, tests: &[TestSpec]) -> Self {
        let mut start = 0;
        let runs = tests.chunk_by(|a, b| a.info.group == b.info.group).map(|run| {
            start += run.len();
            Node::all_or_nothing(start - run.len()..start, run.len() as f64)
        });
        let (kind, children) = match scheme {
            Scheme::Test => (
                ScoringKind::ByTest,
                (0..tests.len()).map(|index| Node::test(index, 1.0)).collect(),
            ),
            Scheme::Group => (ScoringKind::ByGroup, runs.collect()),
        };
        Self { kind, root: Node::sum(children), maximum: tests.len() as f64, takes_points: false }
    }

    pub fn pass_fail(tests: usize) -> Self {
        let root = Node::all_or_nothing(0..tests, 1.0);
        Self { kind: ScoringKind::PassFail, root, maximum: 1.0, takes_points: false }
    }

    pub fn by_groups(root: Node, maximum: f64) -> Self {
        Self { kind: ScoringKind::ByPackage, root, maximum, takes_points: true }
    }

    /// Before it is held to the maximum.
    pub fn grade(&self, results: &[TestResult]) -> Grade {
        self.root.grade(&|index| match results.get(index) {
            Some(it) => {
                (it.verdict == Verdict::Ac, it.score.filter(|_| self.takes_points).map(|it| it.0))
            }
            None => (false, None),
        })
    }

    pub fn capped(&self, points: f64) -> f64 {
        if self.maximum > 0.0 { points.min(self.maximum) } else { points }
    }

    /// The tests that can no longer change the score once the one at `index` has earned nothing.
    pub fn settled_by_failure(&self, index: usize) -> Vec<Range<usize>> {
        let mut settled = Vec::new();
        self.root.settle(index, true, &mut settled);
        settled
    }
}

impl Node {
    pub fn test(index: usize, accepted: f64) -> Self {
        Self::Test { index, accepted, rejected: 0.0 }
    }

    pub fn sum(children: Vec<Self>) -> Self {
        Self::Group(Group { children, keeps_points: true, ..Group::default() })
    }

    pub fn all_or_nothing(tests: Range<usize>, points: f64) -> Self {
        let children = tests.map(|index| Self::test(index, 0.0)).collect();
        Self::Group(Group { children, total: Total::Fixed(points), ..Group::default() })
    }

    /// The points for passing every test, if no checker gives its own.
    pub fn full_marks(&self) -> f64 {
        self.grade(&|_| (true, None)).points
    }

    fn tests(&self) -> Option<Range<usize>> {
        match self {
            Self::Test { index, .. } => Some(*index..index + 1),
            Self::Group(Group { children, .. }) => {
                let last = children.iter().rev().find_map(Self::tests)?;
                Some(children.iter().find_map(Self::tests)?.start..last.end)
            }
        }
    }

    /// Adds what the failure settles. Says whether this node is sure to be rejected.
    fn settle(&self, failed: usize, is_root: bool, settled: &mut Vec<Range<usize>>) -> bool {
        let (Self::Group(group), Some(tests)) = (self, self.tests()) else {
            return matches!(self, Self::Test { index, .. } if *index == failed);
        };
        if group.requires.iter().any(|required| required.contains(&failed)) {
            settled.push(tests);
            return true;
        }
        // Only the root's children have dependencies on each other.
        let concerned = group.children.iter().filter(|child| {
            matches!(child, Self::Group(_)) && is_root
                || child.tests().is_some_and(|it| it.contains(&failed))
        });
        let rejected: Vec<&Self> =
            concerned.filter(|it| it.settle(failed, false, settled)).collect();
        let Some(first) = rejected.first() else { return false };
        let is_rejected = group.acceptance == Acceptance::All;
        let is_at_floor = group.total == Total::Least
            && matches!(first, Self::Test { rejected, .. } if *rejected == 0.0);
        if is_rejected && (!group.keeps_points || is_at_floor) {
            settled.push(tests);
        } else if group.stops_at_rejection {
            settled.extend(first.tests().map(|first| first.end..tests.end));
        }
        is_rejected
    }

    fn grade(&self, results: Results<'_>) -> Grade {
        match *self {
            Self::Test { index, accepted: full, rejected } => {
                let (accepted, own) = results(index);
                Grade { accepted, points: own.unwrap_or(if accepted { full } else { rejected }) }
            }
            Self::Group(ref group) => group.grade(results),
        }
    }
}

impl Group {
    fn grade(&self, results: Results<'_>) -> Grade {
        if self.requires.iter().cloned().flatten().any(|index| !results(index).0) {
            return Grade { accepted: false, points: 0.0 };
        }
        let mut grades: Vec<Grade> =
            self.children.iter().map(|child| child.grade(results)).collect();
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

/// For each group, the groups that it needs, directly or not. `direct` may hold circles.
pub fn all_dependencies(direct: &[Vec<usize>]) -> Vec<Vec<usize>> {
    let closure = |own: &Vec<usize>| {
        let (mut found, mut pending) = (std::collections::BTreeSet::new(), own.clone());
        while let Some(group) = pending.pop() {
            if found.insert(group) {
                pending.extend(&direct[group]);
            }
        }
        found.into_iter().collect()
    };
    direct.iter().map(closure).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::report::Points;

    fn settings() -> impl Strategy<Value = Group> {
        let totals = [Total::Sum, Total::Average, Total::Least, Total::Most, Total::Fixed(5.0)];
        let acceptances = [Acceptance::All, Acceptance::Any, Acceptance::Always];
        (0..5usize, 0..3usize, any::<(bool, bool)>()).prop_map(
            move |(total, acceptance, (stops, keeps))| Group {
                total: totals[total],
                acceptance: acceptances[acceptance],
                stops_at_rejection: stops,
                keeps_points: keeps,
                ..Group::default()
            },
        )
    }

    /// Three groups of three tests; the last may need the first.
    fn scoring() -> impl Strategy<Value = Scoring> {
        (settings(), [settings(), settings(), settings()], any::<bool>()).prop_map(
            |(root, mut groups, depends)| {
                groups[2].requires.extend(depends.then_some(0..3));
                if depends {
                    // The formats let a group need only one that passes or fails as a whole.
                    groups[0] = Group { total: Total::Fixed(3.0), ..Group::default() };
                }
                let children = groups.into_iter().zip((0..).step_by(3)).map(|(group, start)| {
                    let children =
                        (start..start + 3).map(|it| Node::test(it, it as f64 + 1.0)).collect();
                    Node::Group(Group { children, ..group })
                });
                let root = Node::Group(Group { children: children.collect(), ..root });
                Scoring::by_groups(root.clone(), root.full_marks())
            },
        )
    }

    fn result(is_accepted: bool) -> TestResult {
        TestResult {
            verdict: if is_accepted { Verdict::Ac } else { Verdict::Wa },
            ..TestResult::default()
        }
    }

    proptest! {
        #![proptest_config(crate::seeded(2000))]

        #[test]
        fn a_score_never_exceeds_its_maximum(
            scoring in scoring(),
            tests in any::<[(bool, Option<u8>); 9]>(),
        ) {
            let own = |(passes, points): (bool, Option<u8>)| {
                TestResult { score: points.map(|it| Points(it.into())), ..result(passes) }
            };
            prop_assert!(scoring.capped(scoring.grade(&tests.map(own)).points) <= scoring.maximum);
            for scheme in [Scheme::Test, Scheme::Group] {
                let chosen = Scoring::of(scheme, &vec![TestSpec::default(); 9]);
                prop_assert!(chosen.grade(&tests.map(own)).points <= chosen.maximum);
            }
        }

        #[test]
        fn skipping_what_is_settled_changes_no_score(scoring in scoring(), passes in any::<[bool; 9]>()) {
            let mut results = passes.map(result);
            let whole = scoring.grade(&results).points;
            for index in 0..9 {
                if results[index].verdict == Verdict::Wa {
                    for later in scoring.settled_by_failure(index).into_iter().flatten().filter(|it| *it > index) {
                        results[later].verdict = Verdict::Skip;
                    }
                }
            }
            prop_assert_eq!(scoring.grade(&results).points, whole);
        }
    }
}
