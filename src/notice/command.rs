//! What a command says on standard error about its own run. No report holds these.

use super::wording::{Detail, Wording, note, warning};
use crate::text::{count, some_of};

#[derive(Clone, Debug)]
pub enum Command {
    UnusableCache { failure: String },
    PublicTests,
    RandomSeed { seed: u64 },
    PrivateSeed { seed: u64, file: String },
    SeedNotKept { seed: u64, failure: String },
    ValidatorSkipped { validator: String },
    Watching,
    WaitingForFolder { folder: String },
    EarlierReportsKept { paths: Vec<String>, partial_results: Option<String> },
    DryRunWritesOnlyJson,
    TestsAreHidden { problems: Vec<String>, hides_all: bool, has_seed: bool },
    UncheckedInputsAreHidden { inputs: usize },
    OldPagesStay { pages: usize, first: String, is_public: bool },
    NoVerdict { error: Detail },
    GeneratorWithoutSeed { command: String },
    GeneratorIgnoresSeed { command: String },
}

impl Command {
    pub(super) fn wording(&self) -> Wording {
        match self {
            Self::UnusableCache { failure } => {
                warning("unusable_cache", format!("{failure}; went on without it"))
            }
            Self::PublicTests => note(
                "public_tests",
                "the default seed's tests are public; --seed random draws fresh ones",
            ),
            Self::RandomSeed { seed } => note(
                "random_seed",
                format!("to continue or repeat this grading, give --seed {seed}"),
            ),
            Self::PrivateSeed { seed, file } => note(
                "private_seed",
                format!(
                    "the tests are those of your private seed, {seed}, which is kept in {file}"
                ),
            ),
            Self::SeedNotKept { seed, failure } => warning(
                "seed_not_kept",
                format!(
                    "your private seed cannot be kept ({failure}); to repeat this grading, give \
                     --seed {seed}"
                ),
            ),
            Self::ValidatorSkipped { validator } => {
                warning("validator_skipped", format!("an input validator is skipped: {validator}"))
            }
            Self::Watching => note("watching", "waiting for a change; Ctrl-C ends"),
            Self::WaitingForFolder { folder } => note(
                "waiting_for_folder",
                format!("waiting for another command that is using {folder}"),
            ),
            Self::EarlierReportsKept { paths, partial_results } => {
                let mut text = format!(
                    "the grading was interrupted, so these were kept as they were: {}",
                    paths.join(", ")
                );
                if let Some(path) = partial_results {
                    text += &format!(". The partial results are in {path}");
                }
                warning("earlier_reports_kept", text)
            }
            Self::DryRunWritesOnlyJson => {
                note("dry_run_writes_only_json", "--dry-run writes no report but --json")
            }
            Self::TestsAreHidden { problems, hides_all, has_seed } => {
                let tests =
                    if *hides_all { "all tests but the samples" } else { "the secret tests" };
                let seed = if *has_seed { ", and the seed," } else { "" };
                note(
                    "tests_are_hidden",
                    format!(
                        "{tests} of {}{seed} are hidden in the pages, the feedback and JUnit; \
                         --show-tests shows them",
                        some_of(problems, 4)
                    ),
                )
            }
            Self::UncheckedInputsAreHidden { inputs } => note(
                "unchecked_inputs_are_hidden",
                format!(
                    "the feedback leaves out {} of --shrink, which no validator has checked",
                    count(*inputs, "input")
                ),
            ),
            Self::OldPagesStay { pages, first, is_public } => {
                let advice = if *is_public { "; publish only index.html" } else { "" };
                warning(
                    "old_pages_stay",
                    format!(
                        "{} of an earlier grading, such as {first}, stayed as before{advice}",
                        count(*pages, "page")
                    ),
                )
            }
            Self::NoVerdict { error } => {
                warning("no_verdict", "there is no verdict").with_detail(error)
            }
            Self::GeneratorIgnoresSeed { command } => warning(
                "generator_ignores_seed",
                format!(
                    "the generator `{command}` ignores its seed: different seeds give the same \
                     input. Pass the seed to its random numbers, as with srand()"
                ),
            ),
            Self::GeneratorWithoutSeed { command } => note(
                "generator_without_seed",
                format!(
                    "`{command}` has no {{seed}}. Its inputs differ only if it chooses a seed \
                     itself, and then they cannot be repeated"
                ),
            ),
        }
    }
}
