//! The results of grading, as plain data. Its JSON form is the results file, and every other
//! report is drawn from it. Fields may be added, with defaults; none may change.

mod hiding;
pub mod merge;
mod ranking;
mod released;
mod submission;

use std::collections::{BTreeMap, HashMap};
use std::fmt;

use serde::{Deserialize, Serialize, Serializer};

pub use ranking::Column;
pub use submission::*;

use crate::settings::Record;
use crate::text;

pub const FORMAT: u32 = 1;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Report {
    pub format: u32,
    /// The version of verdikt that judged.
    pub judge: String,
    #[serde(skip_serializing_if = "is_default")]
    pub title: Option<String>,
    pub interrupted: bool,
    /// Tests after a submission's first failure were skipped, and earned nothing.
    pub fail_fast: bool,
    /// Tests that could no longer change a score were skipped.
    #[serde(skip_serializing_if = "is_default")]
    pub skips_settled: bool,
    /// The rest of a group was skipped after this many time-outs in a row.
    #[serde(skip_serializing_if = "is_default")]
    pub max_timeouts: Option<usize>,
    /// Only these tests were run, so the scores are no grades.
    #[serde(skip_serializing_if = "is_default")]
    pub only_tests: Vec<String>,
    /// Those that hold for the whole class. Earlier releases stored none.
    #[serde(skip_serializing_if = "is_default")]
    pub settings: Option<Record>,
    /// The course file's settings for judging, by key, if there was one.
    #[serde(skip_serializing_if = "is_default")]
    pub course_settings: Option<BTreeMap<String, String>>,
    /// The course file says so, and every later report keeps to it.
    #[serde(skip_serializing_if = "is_default")]
    pub hide_tests: bool,
    /// `grade` was given `--hide-tests`, and a later report that is not says so.
    #[serde(skip_serializing_if = "is_default")]
    pub tests_were_hidden: bool,
    pub shard: Option<Shard>,
    /// The mechanisms in force; empty under `--no-sandbox`.
    pub isolation: Option<Vec<String>>,
    /// By language.
    pub compilers: BTreeMap<String, String>,
    pub problems: Vec<ProblemInfo>,
    pub contestants: Vec<Contestant>,
    pub submissions: Vec<Submission>,
    #[serde(skip_serializing_if = "is_default")]
    pub decisions: Vec<Decision>,
    pub ranking: Vec<Standing>,
    pub missing: Vec<Missing>,
    pub ignored: Vec<Ignored>,
    pub warnings: Vec<String>,
    /// How many results of tests came from the cache. A regrade must not change the file.
    #[serde(skip)]
    pub cached_tests: usize,
}

/// Later fields are left out while they say nothing, so that an older file is written back as it was.
fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Shard {
    /// Counted from 1.
    pub index: usize,
    pub count: usize,
    /// A fingerprint of the whole class, the same in every shard of one grading.
    pub class: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ProblemInfo {
    pub name: String,
    pub seed: Option<u64>,
    /// Where the tests came from, in words.
    pub tests: String,
    pub tests_sha256: String,
    pub limits: LimitsInfo,
    pub scoring: String,
    pub max_score: Points,
    pub weight: Points,
    /// What a full score is worth in the total. It sets the weight, exactly.
    #[serde(default, skip_serializing_if = "is_default")]
    pub points: Option<Points>,
    /// Consecutive runs of tests.
    pub groups: Vec<Group>,
    /// What else decides verdicts, in words.
    #[serde(default, skip_serializing_if = "is_default")]
    pub rules: Vec<String>,
    /// All that it was judged with. Earlier releases stored neither this nor the next.
    #[serde(default, skip_serializing_if = "is_default")]
    pub settings: Option<Record>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub checker_sha256: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct LimitsInfo {
    pub cpu_ms: u64,
    pub wall_ms: u64,
    pub memory_mib: u64,
    pub output_mib: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Group {
    pub name: String,
    pub tests: usize,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Contestant {
    /// Unique in a report.
    pub name: String,
    /// What a learning platform calls them.
    pub id: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub platform: Option<Platform>,
    /// Canvas's number for one of their files, by which feedback finds its way back.
    #[serde(default, skip_serializing_if = "is_default")]
    pub attachment: Option<String>,
    /// As the platform marks it. It costs nothing by itself.
    #[serde(default, skip_serializing_if = "is_default")]
    pub late: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Platform {
    Moodle,
    Blackboard,
    Canvas,
}

/// What the teacher has decided about a contestant.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Decision {
    pub contestant: String,
    /// By problem, in the points of the total.
    #[serde(skip_serializing_if = "is_default")]
    pub scores: BTreeMap<String, Points>,
    /// The problems whose submissions have changed since their scores were set.
    #[serde(skip_serializing_if = "is_default")]
    pub changed: Vec<String>,
    /// By problem, the file that was pinned.
    #[serde(skip_serializing_if = "is_default")]
    pub entries: BTreeMap<String, String>,
    #[serde(skip_serializing_if = "is_default")]
    pub penalty_percent: Points,
    #[serde(skip_serializing_if = "is_default")]
    pub partners: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub comment: String,
}

/// A contestant with work that has no score has neither rank nor total.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Standing {
    pub rank: Option<usize>,
    pub contestant: String,
    /// The final grade.
    pub total: Option<Points>,
    /// What the tests gave, where a decision applies.
    #[serde(default, skip_serializing_if = "is_default")]
    pub raw_total: Option<Points>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Missing {
    pub contestant: String,
    pub problem: String,
    /// Files that were not judged, but could be for this problem.
    #[serde(default, skip_serializing_if = "is_default")]
    pub unjudged: Vec<Ignored>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Ignored {
    pub path: String,
    pub reason: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub contestant: Option<String>,
    /// It could be judged, if it were pinned for a problem.
    #[serde(default, skip_serializing_if = "is_default")]
    pub is_program: bool,
    /// Of a file that could be somebody's work.
    #[serde(default, skip_serializing_if = "is_default")]
    pub sha256: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum Verdict {
    Ac,
    Wa,
    Tle,
    Mle,
    Ole,
    Rte,
    Ce,
    #[default]
    Skip,
    Je,
}

impl Verdict {
    pub fn is_failure(self) -> bool {
        !matches!(self, Self::Ac | Self::Skip)
    }

    pub fn meaning(self) -> &'static str {
        match self {
            Self::Ac => "accepted",
            Self::Wa => "wrong answer",
            Self::Tle => "time limit exceeded",
            Self::Mle => "memory limit exceeded",
            Self::Ole => "output limit exceeded",
            Self::Rte => "run-time error",
            Self::Ce => "compile error",
            Self::Skip => "not run",
            Self::Je => "judge error",
        }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Ac => "AC",
            Self::Wa => "WA",
            Self::Tle => "TLE",
            Self::Mle => "MLE",
            Self::Ole => "OLE",
            Self::Rte => "RTE",
            Self::Ce => "CE",
            Self::Skip => "SKIP",
            Self::Je => "JE",
        })
    }
}

/// A score. Whole numbers are written without a fraction.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd, Deserialize)]
pub struct Points(pub f64);

impl Points {
    /// Rounded to millionths, so that equal sums tie whatever their order.
    pub fn new(value: f64) -> Self {
        Self((value * 1e6).round() / 1e6 + 0.0)
    }
}

impl Serialize for Points {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let whole = self.0 as i64;
        if whole as f64 == self.0 {
            serializer.serialize_i64(whole)
        } else {
            serializer.serialize_f64(self.0)
        }
    }
}

impl fmt::Display for Points {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&((self.0 * 1e3).round() / 1e3).to_string())
    }
}

impl Contestant {
    pub fn named(name: String) -> Self {
        Self { name, ..Self::default() }
    }

    /// Without the platform's id.
    pub fn plain_name(&self) -> &str {
        let id = self.id.as_ref().map(|id| format!(" ({id})")).unwrap_or_default();
        self.name.strip_suffix(&id).unwrap_or(&self.name)
    }

    /// The one who goes by `name`: in full, by id, or without the id.
    pub fn find<'a>(
        all: impl Iterator<Item = &'a Self> + Clone,
        name: &str,
    ) -> Result<&'a Self, Vec<&'a str>> {
        let folded = |name: &str| text::composed(name).to_lowercase();
        let ways: [&dyn Fn(&&Self) -> bool; 3] =
            [&|it| it.name == name, &|it| it.id.as_deref() == Some(name), &|it| {
                [&it.name, it.plain_name()].map(folded).contains(&folded(name))
            }];
        let mut found = ways.into_iter().map(|way| all.clone().filter(way).collect::<Vec<&Self>>());
        match found.find(|found| !found.is_empty()).unwrap_or_default()[..] {
            [only] => Ok(only),
            ref several => Err(several.iter().map(|it| it.name.as_str()).collect()),
        }
    }

    /// Why [`Contestant::find`] gave these `namesakes` instead of one contestant.
    pub fn not_found<'a>(
        all: impl Iterator<Item = &'a Self>,
        name: &str,
        namesakes: &[&str],
    ) -> String {
        match namesakes {
            [] => format!(
                "no contestant is called `{name}`{}",
                text::suggestion(name, all.map(Self::plain_name))
            ),
            _ => format!("`{name}` could be {}: give the id", namesakes.join(" or ")),
        }
    }
}

impl Missing {
    pub fn warning(&self) -> Option<String> {
        let files: Vec<String> =
            self.unjudged.iter().map(|it| format!("{} ({})", it.path, it.reason)).collect();
        let Self { contestant, problem, .. } = self;
        (!files.is_empty()).then(|| {
            format!(
                "{contestant} has no {problem} that could be judged, but handed in {}",
                text::some_of(&files, 3)
            )
        })
    }
}

/// What a report holds of each contestant, for looking up.
pub struct ByContestant<'a> {
    submissions: HashMap<&'a str, Vec<&'a Submission>>,
    unjudged: HashMap<&'a str, Vec<&'a Missing>>,
    /// Also under the names of partners.
    decisions: HashMap<&'a str, &'a Decision>,
    contestants: HashMap<&'a str, &'a Contestant>,
}

impl<'a> ByContestant<'a> {
    /// Whose work counts for `contestant`: their own, or their partner's.
    pub fn author<'b>(&self, contestant: &'b str) -> &'b str
    where
        'a: 'b,
    {
        self.decision(contestant).map_or(contestant, |decision| &decision.contestant)
    }

    pub fn all(&self, contestant: &str) -> &[&'a Submission] {
        self.submissions.get(self.author(contestant)).map_or(&[], Vec::as_slice)
    }

    pub fn find(&self, contestant: &str, problem: &str) -> Option<&'a Submission> {
        self.all(contestant).iter().copied().find(|it| it.problem == problem)
    }

    /// What they handed in that could be the problem, but was not judged.
    pub fn unjudged(&self, contestant: &str, problem: &str) -> &[Ignored] {
        if let Some(submission) = self.find(contestant, problem) {
            return &submission.unjudged;
        }
        let mut own = self.unjudged.get(self.author(contestant)).into_iter().flatten();
        own.find(|it| it.problem == problem).map_or(&[], |missing| &missing.unjudged)
    }

    pub fn decision(&self, contestant: &str) -> Option<&'a Decision> {
        self.decisions.get(contestant).copied()
    }

    pub fn contestant(&self, name: &str) -> Contestant {
        self.contestants
            .get(name)
            .map_or_else(|| Contestant::named(name.to_owned()), |it| (*it).clone())
    }
}

impl Report {
    pub fn problem(&self, name: &str) -> Option<&ProblemInfo> {
        self.problems.iter().find(|problem| problem.name == name)
    }

    pub fn by_contestant(&self) -> ByContestant<'_> {
        let mut submissions: HashMap<&str, Vec<&Submission>> = HashMap::new();
        for submission in &self.submissions {
            submissions.entry(&submission.contestant).or_default().push(submission);
        }
        let mut unjudged: HashMap<&str, Vec<&Missing>> = HashMap::new();
        for missing in &self.missing {
            unjudged.entry(&missing.contestant).or_default().push(missing);
        }
        let decisions = self.decisions.iter().flat_map(|decision| {
            [&decision.contestant]
                .into_iter()
                .chain(&decision.partners)
                .map(move |name| (name.as_str(), decision))
        });
        ByContestant {
            submissions,
            unjudged,
            decisions: decisions.collect(),
            contestants: self.contestants.iter().map(|it| (it.name.as_str(), it)).collect(),
        }
    }

    /// The submission's tests, by group.
    pub fn grouped<'a>(&'a self, submission: &'a Submission) -> Vec<(&'a str, &'a [TestResult])> {
        let mut rest = &submission.tests[..];
        let mut grouped = Vec::new();
        for group in self.problem(&submission.problem).iter().flat_map(|problem| &problem.groups) {
            let (own, later) = rest.split_at(group.tests.min(rest.len()));
            grouped.push((group.name.as_str(), own));
            rest = later;
        }
        grouped.push(("tests", rest));
        grouped.retain(|(_, tests)| !tests.is_empty());
        grouped
    }

    /// The warnings that say in words what `missing` and the submissions' `rivals` and `unjudged` hold.
    fn restatements(&self) -> impl Iterator<Item = String> {
        self.missing.iter().filter_map(Missing::warning).chain(
            self.submissions
                .iter()
                .flat_map(|it| it.rivals_warning().into_iter().chain(it.unjudged_warning())),
        )
    }

    /// The warnings that are not restatements.
    pub fn other_warnings(&self) -> Vec<String> {
        let restated: std::collections::HashSet<String> = self.restatements().collect();
        self.warnings.iter().filter(|warning| !restated.contains(*warning)).cloned().collect()
    }

    /// Puts the restatements last and in order, however the grading was split.
    pub fn restate(&mut self) {
        self.warnings = self.other_warnings().into_iter().chain(self.restatements()).collect();
    }

    pub fn is_unconfined(&self) -> bool {
        self.isolation.as_ref().is_some_and(Vec::is_empty)
    }
}
