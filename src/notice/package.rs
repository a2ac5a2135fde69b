//! What loading a problem has left out, guessed, or found untidy.

use super::wording::{Detail, Wording, note, warning};
use crate::text::some_of;

#[derive(Clone, Debug)]
pub enum Package {
    // Files that are not used.
    ForeignSettings { file: String },
    MisnamedYaml { file: String },
    UnusedChecker { file: String },
    UnusedInteractor { file: String },
    UnusedCommands { files: Vec<String> },
    ArchivesAmongTests { files: Vec<String> },
    LinkLeadsOutside { link: String },
    LinkLeadsNowhere { link: String },
    UnreadableManifest { error: Detail },
    NotAValidator { file: String },

    // Tests that are left out.
    AnswerWithoutInput { file: String },
    InputWithoutAnswer { file: String },
    InputWithoutAnsFile { file: String },
    UnusedOutFile { file: String },
    OtherNamesBesideInFiles { files: Vec<String> },
    SubfolderNotSearched { folder: String },
    TestsInOtherFolder { folder: String },
    TestsDirectlyInData,
    OtherTestSet { name: String },
    NoSecretTests,

    // Generators.
    StaleTests,
    UnusableGenerators { error: Detail },
    DeclaredBesideStored { declared: usize, stored: usize },
    NoDeclaredTests,
    AnswersNotChecked { error: Detail },

    // Settings.
    NoProblemYaml,
    UnknownKey { file: String, key: String },
    MisplacedFlags { file: String, key: String, is_tolerance: bool, place: &'static str },
    SubmissionLimitsNotEnforced,
    ValidatorNotEnabled,
    GuessedProtocol { checker: String, protocol: &'static str },

    // Scores.
    ScoredByLegacyRules,
    ScoresNeedCurrentFormat { folder: String },
    ScoresNeedScoringType { folder: String },
    GroupsGiveOtherPoints { points: f64, stated: f64 },
    ScoredAsInDomjudge { tagged: f64, by_format: f64 },
    DomjudgeTagsNotUsed,
    UndeclaredGroup { group: String },
    ScoredByChecker,
    PartialScale { program: String, scale: u16 },
    PartialPointsInCompleteGroups { groups: Vec<String> },
    UnknownSolutionTag { tag: String },
    ScoreOnTestsNotChecked { submissions: String, tests: String },
}

impl Package {
    pub(super) fn wording(&self) -> Wording {
        match self {
            Self::ForeignSettings { file } => warning(
                "foreign_settings",
                format!(
                    "{file} is not read; give its limits and checker with --time-limit, \
                     --memory-limit and --checker"
                ),
            ),
            Self::MisnamedYaml { file } => {
                warning("misnamed_yaml", format!("{file} is not read: its name must end in .yaml"))
            }
            Self::UnusedChecker { file } => warning(
                "unused_checker",
                format!(
                    "{file} looks like a checker, and is not used: tokens are compared unless \
                     you give --checker"
                ),
            ),
            Self::UnusedInteractor { file } => warning(
                "unused_interactor",
                format!(
                    "{file} is not used: an interactive problem needs an ICPC or Polygon package"
                ),
            ),
            Self::UnusedCommands { files } => warning(
                "unused_commands",
                format!("commands for single tests are not used: {}", some_of(files, 3)),
            ),
            Self::ArchivesAmongTests { files } => warning(
                "archives_among_tests",
                format!("archives among the tests are not unpacked: {}", some_of(files, 3)),
            ),
            Self::LinkLeadsOutside { link } => warning(
                "link_leads_outside",
                format!(
                    "the link {link} leads outside the package, and is followed; a copy of the \
                     package alone will lack that file"
                ),
            ),
            Self::LinkLeadsNowhere { link } => warning(
                "link_leads_nowhere",
                format!("the link {link} leads nowhere, so it is not used"),
            ),
            Self::UnreadableManifest { error } => {
                warning("unreadable_manifest", "the manifest is not used").with_detail(error)
            }
            Self::NotAValidator { file } => {
                warning("not_a_validator", format!("{file} is no program, and is skipped"))
            }

            Self::AnswerWithoutInput { file } => {
                warning("answer_without_input", format!("{file} has no .in file, and is left out"))
            }
            Self::InputWithoutAnswer { file } => warning(
                "input_without_answer",
                format!("{file} has no answer file, and is left out; --reference makes answers"),
            ),
            Self::InputWithoutAnsFile { file } => {
                warning("input_without_ans", format!("{file} has no .ans file, and is left out"))
            }
            Self::UnusedOutFile { file } => warning(
                "unused_out_file",
                format!("{file} is not used: the answer is the .ans file"),
            ),
            Self::OtherNamesBesideInFiles { files } => warning(
                "other_names_beside_in_files",
                format!("beside .in files, these are not taken for tests: {}", some_of(files, 3)),
            ),
            Self::SubfolderNotSearched { folder } => warning(
                "subfolder_not_searched",
                format!("the tests in {folder} are left out: folders are not searched"),
            ),
            Self::TestsInOtherFolder { folder } => warning(
                "tests_in_other_folder",
                format!(
                    "the tests in data/{folder} are left out: only sample/ and secret/ are judged"
                ),
            ),
            Self::TestsDirectlyInData => warning(
                "tests_directly_in_data",
                "tests directly in data/ are left out: they belong in sample/ or secret/",
            ),
            Self::OtherTestSet { name } => {
                warning("other_test_set", format!("the test set `{name}` is left out"))
            }
            Self::NoSecretTests => {
                warning("no_secret_tests", "it has no secret tests, so only the samples are judged")
            }

            Self::StaleTests => warning(
                "stale_tests",
                "its generators or its reference have changed since `verdikt gen` wrote its tests; \
                 the stored tests are used until you run it again",
            ),
            Self::UnusableGenerators { error } => {
                warning("unusable_generators", "only the stored tests are used").with_detail(error)
            }
            Self::DeclaredBesideStored { declared, stored } => warning(
                "declared_beside_stored",
                format!(
                    "generators.yaml adds {declared} tests to {stored} stored ones that it does \
                     not list; if those are the same, give --no-generate"
                ),
            ),
            Self::NoDeclaredTests => warning(
                "no_declared_tests",
                "generators.yaml declares no tests under `data: secret:`",
            ),
            Self::AnswersNotChecked { error } => warning(
                "answers_not_checked",
                "stored answers that differ from the reference's are kept unchecked, because \
                 the checker cannot be used",
            )
            .with_detail(error),

            Self::NoProblemYaml => {
                note("no_problem_yaml", "there is no problem.yaml, so the defaults are used")
            }
            Self::UnknownKey { file, key } => warning(
                "unknown_key",
                format!("{file} has the unknown key `{key}`, which is ignored"),
            ),
            Self::MisplacedFlags { file, key, is_tolerance, place } => {
                let lost = if *is_tolerance { "tolerance" } else { "flag" };
                warning(
                    "misplaced_flags",
                    format!(
                        "{file} has the unknown key `{key}`, so no {lost} applies from it: \
                         the right key is {place}"
                    ),
                )
            }
            Self::SubmissionLimitsNotEnforced => warning(
                "submission_limits_not_enforced",
                "limits on the size and language of submissions are not enforced",
            ),
            Self::ValidatorNotEnabled => warning(
                "validator_not_enabled",
                "its output validator is not used, because problem.yaml does not say \
                 `validation: custom`",
            ),
            Self::GuessedProtocol { checker, protocol } => warning(
                "guessed_protocol",
                format!(
                    "{checker} is taken for a checker of the {protocol} kind; if that is wrong, \
                     give --checker-protocol"
                ),
            ),

            Self::ScoredByLegacyRules => warning(
                "scored_by_legacy_rules",
                "it is scored by the legacy rules, since it sets `accept_score`, `grader_flags` \
                 or `on_reject`",
            ),
            Self::ScoresNeedCurrentFormat { folder } => warning(
                "scores_need_current_format",
                format!(
                    "`max_score` and `score_aggregation`, as in data/{folder}, are not used: for \
                     that a package needs `problem_format_version: 2025-09` and no legacy keys"
                ),
            ),
            Self::ScoresNeedScoringType { folder } => warning(
                "scores_need_scoring_type",
                format!(
                    "`max_score` and `score_aggregation`, as in data/{folder}, are not used: for \
                     that problem.yaml needs `type: scoring`"
                ),
            ),
            Self::GroupsGiveOtherPoints { points, stated } => warning(
                "groups_give_other_points",
                format!(
                    "its groups give {points} points, but the `max_score` of data/secret is \
                     {stated}"
                ),
            ),
            Self::ScoredAsInDomjudge { tagged, by_format } => warning(
                "scored_as_in_domjudge",
                format!(
                    "each group passes or fails as a whole, as in DOMjudge: only that gives the \
                     @EXPECTED_SCORE@ of {tagged}, where the format's own rules give \
                     {by_format}. --scoring chooses another way"
                ),
            ),
            Self::DomjudgeTagsNotUsed => warning(
                "domjudge_tags_not_used",
                "its submissions have DOMjudge's @EXPECTED_SCORE@ tags, but it is scored by the \
                 format's own rules; `verdikt verify` shows whether they agree",
            ),
            Self::UndeclaredGroup { group } => warning(
                "undeclared_group",
                format!("group {group} is not declared, so its tests count one by one"),
            ),
            Self::ScoredByChecker => warning(
                "scored_by_checker",
                "every test has 0 points, so the score is the sum of the points that the checker \
                 or the interactor gives, and it has no maximum",
            ),
            Self::PartialScale { program, scale } => warning(
                "partial_scale",
                format!(
                    "{program} uses _pc(n), which is read on Codeforces' scale of 0 to {scale}; \
                     some other judges use 0 to 100"
                ),
            ),
            Self::PartialPointsInCompleteGroups { groups } => warning(
                "partial_points_in_complete_groups",
                format!(
                    "a test can get partial points, and Polygon's format does not say what they \
                     earn under `complete-group`. Here such a group earns 0 unless all its tests \
                     get full points (groups: {})",
                    some_of(groups, 5)
                ),
            ),
            Self::UnknownSolutionTag { tag } => warning(
                "unknown_solution_tag",
                format!("nothing is expected of solutions with the unknown tag `{tag}`"),
            ),
            Self::ScoreOnTestsNotChecked { submissions, tests } => warning(
                "score_on_tests_not_checked",
                format!("the score of {submissions} on {tests} is not checked: only totals are"),
            ),
        }
    }
}
