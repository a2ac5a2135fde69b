//! A test: as a problem declares it, and with its data.

use std::collections::BTreeMap;

use anyhow::Result;
use sha2::{Digest, Sha512};

use super::{Award, Tool};
use crate::blob::Blob;
use crate::{files, fingerprint};

pub const INPUT: &str = "in";
pub const ANSWER: &str = "ans";
pub const OUTPUT: &str = "out";
/// In a generator's argument, it stands for the seed.
pub const SEED_MARK: &str = "{seed}";
pub const SEED_VARIABLE: &str = "VERDIKT_SEED";

/// A test's files, by the ICPC format's extensions.
pub type TestFiles = BTreeMap<String, Blob>;

#[derive(Clone, Default)]
pub struct TestInfo {
    pub name: String,
    pub group: String,
    /// Contestants may always see it.
    pub is_sample: bool,
    /// Unless it is a sample, contestants see it only if the teacher says so.
    pub is_secret: bool,
    /// It is from `--more-tests`, and not one of the problem's own.
    pub is_added: bool,
    pub purpose: Purpose,
    pub arguments: Vec<String>,
    pub checker_arguments: Vec<String>,
    /// By the validator's name; those under the empty name go to all.
    pub validator_arguments: BTreeMap<String, Vec<String>>,
    /// The same for the answer validators.
    pub answer_validator_arguments: BTreeMap<String, Vec<String>>,
    pub award: Award,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Purpose {
    #[default]
    Judging,
    /// Some input validator must reject it.
    InvalidInput,
    /// An answer validator or the checker must reject its answer.
    InvalidAnswer,
    /// The checker must reject its output.
    InvalidOutput,
    /// The checker must accept its output.
    ValidOutput,
    /// For another tool; `gen` only writes it.
    Other,
}

/// What is stored of a test, and how it is made.
#[derive(Clone, Default)]
pub struct TestSpec {
    pub info: TestInfo,
    pub stored: TestFiles,
    pub generation: Option<Generation>,
}

#[derive(Clone, Default)]
pub struct Generation {
    pub call: Option<GeneratorCall>,
    /// Given by the author. They replace what the generator makes.
    pub files: TestFiles,
    /// Makes the answer, in place of the problem's reference.
    pub solution: Option<Tool>,
    /// The name of another test, whose files it shares.
    pub link: Option<String>,
    /// Its `files` are from a spec and the seed, and not from the author.
    pub is_from_spec: bool,
}

#[derive(Clone, Default, PartialEq, serde::Serialize)]
pub struct GeneratorCall {
    pub generator: String,
    pub arguments: Vec<String>,
    pub seeding: Seeding,
    /// How often a generator that fails is tried, each time with the next seed.
    pub attempts: u64,
    /// The input is this one of several files that the generator writes.
    pub output_file: Option<String>,
}

#[derive(Clone, Default, PartialEq, serde::Serialize)]
pub enum Seeding {
    #[default]
    None,
    /// [`SEED_MARK`] becomes the hash of the user's seed and this text, as in BAPCtools.
    Hashed(String),
    /// The user's seed is in [`SEED_VARIABLE`], which is set in a word before the arguments.
    Variable,
    /// The user's seed is one more argument, since Polygon's generators hash them all.
    Appended,
    /// [`SEED_MARK`] becomes the user's seed itself.
    Direct,
}

#[derive(Clone)]
pub struct Test {
    pub info: TestInfo,
    pub input: Blob,
    /// Empty if it is missing.
    pub answer: Blob,
    pub lacks_answer: bool,
    /// Of all that decides a verdict on it. The name is no part of that.
    pub fingerprint: String,
}

impl TestInfo {
    pub fn new(name: String, group: &str) -> Self {
        Self { name, group: group.to_owned(), ..Self::default() }
    }

    /// By its name in full or its last part, with or without leading zeros; by its group; or as a sample.
    pub fn is_called(&self, name: &str) -> bool {
        let name = name.trim_end_matches('/').trim_end_matches(".in");
        let is_end_of = |path: &str| path == name || path.ends_with(&format!("/{name}"));
        let is_number = name.parse::<u64>().is_ok_and(|number| self.name.parse() == Ok(number));
        let in_group = std::path::Path::new(&self.group)
            .ancestors()
            .any(|group| is_end_of(&group.to_string_lossy()));
        !name.is_empty()
            && (is_end_of(&self.name)
                || is_number
                || in_group
                || (name == "sample" && self.is_sample))
    }

    pub fn arguments_of_validator(&self, name: &str) -> Vec<String> {
        [arguments_by_name(&self.validator_arguments, name), &self.arguments].concat()
    }

    pub fn arguments_of_answer_validator(&self, name: &str) -> &[String] {
        arguments_by_name(&self.answer_validator_arguments, name)
    }
}

fn arguments_by_name<'a>(arguments: &'a BTreeMap<String, Vec<String>>, name: &str) -> &'a [String] {
    let own = [name, files::stem(name), ""].into_iter().find_map(|key| arguments.get(key));
    own.map_or(&[], Vec::as_slice)
}

impl TestSpec {
    pub fn is_from_spec(&self) -> bool {
        self.generation.as_ref().is_some_and(|generation| generation.is_from_spec)
    }

    pub fn stored(info: TestInfo, input: Blob, answer: Option<Blob>) -> Self {
        let files = [(INPUT, Some(input)), (ANSWER, answer)];
        let stored = files.into_iter().filter_map(|(name, file)| Some((name.to_owned(), file?)));
        Self { info, stored: stored.collect(), generation: None }
    }

    /// The generator's call, if a seed changes this test.
    pub fn seeded_call(&self) -> Option<&GeneratorCall> {
        let plan = self.generation.as_ref()?;
        let is_pinned = self.info.is_sample
            || self.info.purpose != Purpose::Judging
            || [INPUT, ANSWER].iter().any(|name| plan.files.contains_key(*name));
        plan.call.as_ref().filter(|call| call.seeding != Seeding::None && !is_pinned)
    }
}

impl GeneratorCall {
    /// With no `seed` and on attempt 0, these are the author's.
    pub fn arguments_for(&self, seed: Option<u64>, attempt: u64) -> Vec<String> {
        let mut arguments = self.arguments.clone();
        let number = match (&self.seeding, seed) {
            (Seeding::Hashed(text), _) => {
                let prefix = seed.map(|seed| seed.to_string()).unwrap_or_default();
                let digest = Sha512::digest(prefix + text);
                let last =
                    digest[60..].iter().fold(0, |number, &byte| number << 8 | u64::from(byte));
                (last + attempt) % (1 << 31)
            }
            (Seeding::Direct, Some(seed)) => seed,
            (Seeding::Variable | Seeding::Appended, Some(seed)) => {
                self.add_seed(&mut arguments, &format!("{seed}x{attempt}"));
                return arguments;
            }
            _ => return arguments,
        };
        arguments.iter().map(|it| it.replace(SEED_MARK, &number.to_string())).collect()
    }

    /// For a command that has no place for a seed.
    pub fn add_seed(&self, arguments: &mut Vec<String>, seed: &str) {
        match self.seeding {
            Seeding::Variable => arguments.insert(0, format!("{SEED_VARIABLE}={seed}")),
            Seeding::Appended => arguments.push(format!("seed{seed}")),
            _ => {}
        }
    }

    /// The settings for the environment, and the arguments proper.
    pub fn split(arguments: &[String]) -> (&[String], &[String]) {
        let is_seeded = arguments.first().is_some_and(|it| it.starts_with(SEED_VARIABLE));
        arguments.split_at(is_seeded.into())
    }

    /// As it could be typed.
    pub fn command(&self, arguments: &[String]) -> String {
        let (settings, arguments) = Self::split(arguments);
        let words = [&self.generator].into_iter().chain(arguments).map(String::as_str);
        let command = shlex::Quoter::new().allow_nul(true).join(words).unwrap_or_default();
        [settings, &[command]].concat().join(" ")
    }
}

impl Test {
    pub fn new(info: TestInfo, input: Blob, answer: Option<Blob>) -> Result<Self> {
        let (lacks_answer, answer) = (answer.is_none(), answer.unwrap_or_default());
        let settings = [
            encode_list(&info.arguments),
            encode_list(&info.checker_arguments),
            encode(info.award),
        ];
        let fingerprint =
            fingerprint::of_parts([input.digest()?, answer.digest()?, &settings.join(" ")]);
        Ok(Self { info, input, answer, lacks_answer, fingerprint })
    }

    /// The fingerprint, and what its stored form leaves out.
    pub fn cache_key(&self) -> String {
        match (self.info.award, self.lacks_answer) {
            (Award::Undeclared(_), _) | (_, true) => {
                fingerprint::of_value(&(&self.fingerprint, self.info.award, self.lacks_answer))
            }
            _ => self.fingerprint.clone(),
        }
    }
}

// These two go into `tests_sha256`, which users have stored, so they must never change.

fn encode_list(words: &[String]) -> String {
    let escaped = |c: char| if c == '\'' { c.to_string() } else { c.escape_debug().to_string() };
    let quoted = |word: &String| format!("\"{}\"", word.chars().map(escaped).collect::<String>());
    format!("[{}]", words.iter().map(quoted).collect::<Vec<String>>().join(", "))
}

fn encode(award: Award) -> String {
    let number = |it: f64| match it {
        _ if it.fract() == 0.0 => format!("{it:.1}"),
        _ if it.abs() < 1e-4 => format!("{it:e}"),
        _ => it.to_string(),
    };
    match award {
        Award::Ignored => "Ignored".to_owned(),
        Award::Forbidden => "Forbidden".to_owned(),
        Award::Optional | Award::Undeclared(_) => "Optional".to_owned(),
        Award::Required => "Required".to_owned(),
        Award::UpTo(most) => format!("UpTo({})", number(most)),
        Award::PercentOf(most) => format!("PercentOf({})", number(most)),
    }
}
