//! What reading or making a problem's tests has shown about them, and about its limits.

use super::wording::{Detail, Wording, note, warning};
use crate::text::{count, some_of};

/// How many tests a notice names.
const NAMED: usize = 3;

#[derive(Clone, Debug)]
pub enum TestData {
    // Generators and seeds.
    NotRepeatable { generator: String, command: Detail },
    IgnoresSeed { generator: String, command: Detail },
    SeedIsAnArgument { generator: String },
    SeedChangesNothing,
    SettingsNeedGen { tests: Vec<String> },
    ValidatorSkipped { validator: String, error: String },
    SpecIsDrafted,
    NoBounds { names: Vec<String> },
    FewInputs { tests: usize },
    FewValidInputs { tests: usize, cause: Detail },
    LargeTests { megabytes: u64 },

    // Files.
    ConvertedFromWindows { files: usize },
    MissingAnswers { files: Vec<String> },
    EmptyAnswers { tests: Vec<String> },
    EditedInputs { tests: Vec<String> },
    EditedFileKept { path: String },
    GenWasStopped,
    DiffersFromManifest { folder: String, files: usize, first: String },
    ReferenceDisagrees { tests: Vec<String> },
    SolverDisagrees { test: String },

    // Limits.
    NoTimeLimit { seconds: u64 },
    AnswerOverOutputLimit { test: String, limit_mib: u64 },
    OutputLimitRaised { test: String, from_mib: u64, to_mib: u64 },
    ComparedWhole { tests: Vec<String>, has_pattern: bool },
    WordsNotCompared { word: String, with: String, without: String, has_pattern: bool },
    TimeLimitTooTight { submission: String, factor: f64, wanted: f64 },
    TimeLimitTooLoose { submission: String, factor: f64, wanted: f64 },
}

impl TestData {
    pub(super) fn wording(&self) -> Wording {
        match self {
            Self::NotRepeatable { generator, command } => warning(
                "generator_not_repeatable",
                format!("the generator {generator} is not repeatable"),
            )
            .with_detail(&command.between("`", "` gave two different inputs")),
            Self::IgnoresSeed { generator, command } => warning(
                "generator_ignores_seed",
                format!("the generator {generator} ignores its seed"),
            )
            .with_detail(&command.between("`", "` gave the same input with four other seeds")),
            Self::SeedIsAnArgument { generator } => warning(
                "seed_is_an_argument",
                format!(
                    "{generator} does not use testlib, so the seed is one more argument; check \
                     with `verify --seed` that the generator does not read it as something else"
                ),
            ),
            Self::SeedChangesNothing => {
                warning("seed_changes_nothing", "the seed changes none of its tests")
            }
            Self::SpecIsDrafted => note(
                "spec_is_drafted",
                "there is no input.spec, so the tests come from the draft that `verdikt spec` prints",
            ),
            Self::NoBounds { names } => warning(
                "no_bounds",
                format!(
                    "the spec lacks a bound for {}, so counts stop at 100 and values at 1000; \
                     add the bounds of the statement",
                    some_of(names, NAMED)
                ),
            ),
            Self::FewInputs { tests } => note(
                "few_inputs",
                format!("the spec gave only {}", count(*tests, "different input")),
            ),
            Self::FewValidInputs { tests, cause } => warning(
                "few_valid_inputs",
                format!(
                    "only {} could be made, because the validator has a rule that the spec lacks",
                    count(*tests, "test")
                ),
            )
            .with_detail(cause),
            Self::LargeTests { megabytes } => warning(
                "large_tests",
                format!("the tests take {megabytes} MB; they are being written now"),
            ),
            Self::SettingsNeedGen { tests } => warning(
                "settings_need_gen",
                format!(
                    "settings that a generator writes count only after `verdikt gen`: {}",
                    some_of(tests, NAMED)
                ),
            ),
            Self::ValidatorSkipped { validator, error } => warning(
                "validator_skipped",
                format!("the input validator {validator} is skipped: {error}"),
            ),

            Self::ConvertedFromWindows { files } => note(
                "converted_from_windows",
                format!(
                    "converted {} with Windows line ends or a byte-order mark to clean text; \
                     --exact-data turns that off",
                    count(*files, "test file")
                ),
            ),
            Self::MissingAnswers { files } => warning(
                "missing_answers",
                format!(
                    "answers are missing, with no reference to make them, so the checker gets \
                     empty files: {}",
                    some_of(files, NAMED)
                ),
            ),
            Self::EmptyAnswers { tests } => warning(
                "empty_answers",
                format!(
                    "some answers are empty files, so any output is wrong: {}",
                    some_of(tests, NAMED)
                ),
            ),
            Self::EditedInputs { tests } => warning(
                "edited_inputs",
                format!(
                    "inputs were edited after `verdikt gen`, so the reference solution makes new \
                     answers for them: {}",
                    some_of(tests, NAMED)
                ),
            ),
            Self::EditedFileKept { path } => {
                warning("edited_file_kept", format!("an edited test file is kept as {path}"))
            }
            Self::GenWasStopped => warning(
                "gen_was_stopped",
                "`verdikt gen` was stopped before it had written all test files; run it again",
            ),
            Self::DiffersFromManifest { folder, files, first } => warning(
                "differs_from_manifest",
                format!(
                    "{folder} differs from its manifest in {}, such as {first}",
                    count(*files, "file")
                ),
            ),
            Self::ReferenceDisagrees { tests } => warning(
                "reference_disagrees",
                format!(
                    "the reference disagrees with answers that verdikt did not write: {}",
                    some_of(tests, NAMED)
                ),
            ),
            Self::SolverDisagrees { test } => warning(
                "solver_disagrees",
                format!("the answer of test {test} disagrees with the reference solver"),
            ),

            Self::NoTimeLimit { seconds } => warning(
                "no_time_limit",
                format!(
                    "it states no time limit, and no accepted submission runs here to derive one \
                     from, so it is {seconds} s; --time-limit sets another"
                ),
            ),
            Self::AnswerOverOutputLimit { test, limit_mib } => warning(
                "answer_over_output_limit",
                format!(
                    "the answer of test {test} is larger than the output limit of {limit_mib} \
                     MiB, so a right output may be OLE; --output-limit raises it"
                ),
            ),
            Self::OutputLimitRaised { test, from_mib, to_mib } => warning(
                "output_limit_raised",
                format!(
                    "the answer of test {test} is larger than the output limit of {from_mib} \
                     MiB, so the limit is raised to {to_mib} MiB; --output-limit sets another"
                ),
            ),
            Self::ComparedWhole { tests, has_pattern } => warning(
                "compared_whole",
                format!(
                    "{} finds nothing in the answer of {} ({}), so the whole output counts there",
                    if *has_pattern { "--extract" } else { "--compare numbers" },
                    count(tests.len(), "test"),
                    some_of(tests, NAMED)
                ),
            ),
            Self::WordsNotCompared { word, with, without, has_pattern } => warning(
                "words_not_compared",
                format!(
                    "the answers differ in words that {} does not compare, so a program with the \
                     wrong words passes; if they are part of the result, {}",
                    if *has_pattern { "--extract" } else { "--compare numbers" },
                    if *has_pattern {
                        "put them in a group of the pattern, and compare tokens"
                    } else {
                        "use --compare tokens, with --extract if there are prompts"
                    }
                ),
            )
            .with_detail(
                &format!("`{word}` is in the answer of test {with}, but not of test {without}")
                    .into(),
            ),
            Self::TimeLimitTooTight { submission, factor, wanted } => warning(
                "time_limit_too_tight",
                format!(
                    "the time limit is only {factor:.2} times what {submission} takes, where a \
                     margin of {wanted} is wanted"
                ),
            ),
            Self::TimeLimitTooLoose { submission, factor, wanted } => warning(
                "time_limit_too_loose",
                format!(
                    "{submission} takes only {factor:.2} times the time limit, where a margin of \
                     {wanted} is wanted"
                ),
            ),
        }
    }
}
