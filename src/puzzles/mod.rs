//! The mathematics of the built-in problems. Text in, text out: no processes and no files.

pub mod chomp;
pub mod domino;

use crate::explanation::Explanation;
use crate::rng::Rng;
use crate::ruling::Ruling;

/// A generator, an input validator, a reference and a checker that need no sandbox.
///
/// Every `input` is decoded text with `\n` line ends, but otherwise as its author typed it.
pub trait Puzzle: Extras {
    fn name(&self) -> &'static str;

    /// The groups of the generated tests, in test order.
    fn groups(&self) -> &'static [TestGroup];

    /// The tests of `seed`. The inputs depend on nothing else, in any release.
    fn generate(&self, seed: u64) -> anyhow::Result<Vec<GeneratedTest>>;

    /// The input in the strict format that contestants are promised.
    fn tidy(&self, input: &str) -> Result<String, InputError>;

    /// What a contestant should print.
    fn solve(&self, input: &str, budget: &Budget) -> Result<String, SolveError>;

    /// Judges `output` against the jury's `answer`. An error means that the jury's files are at
    /// fault, as when the contestant lays a set that `answer` calls impossible.
    fn check(&self, input: &str, answer: &str, output: &[u8]) -> anyhow::Result<Ruling>;

    /// Whether `output` is right by its own evidence, so that nothing needs solving.
    fn proves_itself(&self, _input: &str, _output: &[u8]) -> bool {
        false
    }

    /// Whether `check` accepts only what `solve` prints, spacing apart.
    fn has_one_right_answer(&self) -> bool {
        true
    }
}

/// What only a built-in problem can do: explain an answer, and enumerate its inputs.
pub trait Extras: SearchSpace {
    /// A proof of the right answer.
    fn explain(&self, input: &str, budget: &Budget) -> Result<Explanation, SolveError>;

    /// What is wrong with a rejected `output`, where there is more to say than `check` does.
    fn explain_rejection(&self, _input: &str, _output: &[u8]) -> Explanation {
        Explanation::new()
    }
}

/// The valid inputs, as `stress` explores them. All are in the strict format, within the
/// statement's limits, and quick for the reference solver.
pub trait SearchSpace: Sync {
    /// What the size of an input counts, in the singular.
    fn unit(&self) -> &'static str;

    fn size(&self, input: &str) -> usize;

    /// Up to this size the plainest search is instant, so exceeding a limit is a bug.
    fn trivial_size(&self) -> usize;

    /// Every input of exactly this size, up to renaming. Lazy, as there may be very many.
    fn all_of_size(&self, size: usize) -> Box<dyn Iterator<Item = String>>;

    /// A random, often tricky, input. `scale` runs from 0 (small) to 100 (the largest tests).
    fn random(&self, rng: &mut Rng, scale: usize) -> String;

    /// Simpler inputs near this one, boldest first. Repeating the step always comes to an end.
    fn simpler(&self, input: &str) -> Box<dyn Iterator<Item = String>>;
}

pub struct TestGroup {
    /// Lower-case letters only: it names a folder in exported packages.
    pub name: &'static str,
    pub tests: usize,
}

#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct GeneratedTest {
    pub input: String,
    pub answer: String,
}

/// How much the reference solver may take on.
#[derive(Clone, Copy, Debug)]
pub struct Budget {
    pub memory_mib: u64,
    /// In billions of the solver's steps.
    pub work: f64,
}

impl Default for Budget {
    fn default() -> Self {
        Self { memory_mib: 2048, work: 100.0 }
    }
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("line {line}: {cause}")]
pub struct InputError {
    /// Counted from 1.
    pub line: usize,
    pub cause: String,
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum SolveError {
    #[error(transparent)]
    Input(#[from] InputError),
    /// Exceeds the [`Budget`]; says what is needed, and which flag allows it.
    #[error("{0}")]
    TooLarge(String),
}
