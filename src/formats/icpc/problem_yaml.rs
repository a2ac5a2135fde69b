//! problem.yaml.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;

use super::unknown_keys::{self, IN_GROUP, IN_PROBLEM};
use super::yaml::{self, Number, OtherKeys, Words};
use crate::files;
use crate::formats::constants::Constants;
use crate::notice::{Notice, Package};
use crate::problem::{Problem, TimeRule};
use crate::sandbox::Limits;
use crate::settings::{Mebibytes, Options, Seconds};

/// Keys that describe the problem, and decide no verdict.
const DESCRIPTIVE: [&str; 14] = [
    "name",
    "uuid",
    "author",
    "source",
    "source_url",
    "license",
    "rights_owner",
    "keywords",
    "version",
    "credits",
    "comment",
    "verified",
    "embargo_until",
    "allow_file_writing",
];

#[derive(Clone, Copy, Debug, Default, PartialEq, clap::ValueEnum)]
pub enum Version {
    /// What problemtools, Kattis and DOMjudge accept
    #[default]
    Legacy,
    /// What BAPCtools uses
    #[value(name = "2025-09")]
    Current,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct File {
    problem_format_version: Option<String>,
    r#type: Words,
    validation: Words,
    validator_flags: Words,
    languages: Words,
    ans_is_output: Option<String>,
    limits: StatedLimits,
    grading: Objective,
    scoring: Objective,
    constants: Constants,
    #[serde(flatten)]
    other: OtherKeys,
}

#[derive(Default, Deserialize)]
struct Objective {
    objective: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct StatedLimits {
    time_limit: Option<Number>,
    time_resolution: Option<Number>,
    time_multiplier: Option<Number>,
    time_safety_margin: Option<Number>,
    time_multipliers: Option<Multipliers>,
    memory: Option<Number>,
    output: Option<Number>,
    code: Option<Number>,
    compilation_time: Option<Number>,
    compilation_memory: Option<Number>,
    validation_time: Option<Number>,
    validation_memory: Option<Number>,
    validation_output: Option<Number>,
    generator_time: Option<Number>,
    #[serde(flatten)]
    other: OtherKeys,
}

#[derive(Clone, Copy, Default, Deserialize)]
struct Multipliers {
    ac_to_time_limit: Option<Number>,
    time_limit_to_tle: Option<Number>,
}

pub struct ProblemYaml {
    pub version: Version,
    pub is_scored: bool,
    pub is_interactive: bool,
    pub has_custom_validator: bool,
    pub validator_gives_points: bool,
    pub answers_are_outputs: bool,
    pub validator_flags: Vec<String>,
    pub constants: Constants,
    limits: StatedLimits,
}

impl ProblemYaml {
    pub fn load(root: &Path, notices: &mut Vec<Notice>) -> Result<Self> {
        let path = root.join("problem.yaml");
        if !path.exists() {
            notices.push(Package::NoProblemYaml.into());
        }
        let map = yaml::load(&path, &Constants::default())?;
        yaml::typed(map).and_then(|file| Self::new(file, root, notices)).context("problem.yaml")
    }

    fn new(file: File, root: &Path, notices: &mut Vec<Notice>) -> Result<Self> {
        let version = match file.problem_format_version.as_deref() {
            None | Some("legacy" | "legacy-icpc") => Version::Legacy,
            Some("2025-09" | "2023-07" | "2023-07-draft") => Version::Current,
            Some(other) => bail!("version {other} is not supported; legacy and 2025-09 are"),
        };
        let kinds: Vec<&str> =
            file.r#type.0.iter().chain(&file.validation.0).flat_map(|it| it.split(' ')).collect();
        let supported = ["pass-fail", "scoring", "interactive", "default", "custom", "score"];
        if let Some(kind) = kinds.iter().find(|kind| !supported.contains(kind)) {
            bail!("{kind} problems are not supported");
        }
        let maximises = [&file.grading, &file.scoring]
            .iter()
            .flat_map(|it| &it.objective)
            .all(|it| it == "max");
        ensure!(maximises, "problems where the lowest score wins are not supported");
        let holds = |folder: &str| files::list(&root.join(folder)).is_ok_and(|it| !it.is_empty());

        let unknown = file.other.iter().filter(|(key, _)| !DESCRIPTIVE.contains(&key.as_str()));
        let place = if version == Version::Legacy { IN_PROBLEM } else { IN_GROUP };
        for (key, value) in unknown.chain(&file.limits.other) {
            notices.push(unknown_keys::notice("problem.yaml".to_owned(), key, value, place));
        }
        if file.limits.code.is_some() || file.languages.0.iter().any(|it| it != "all") {
            notices.push(Package::SubmissionLimitsNotEnforced.into());
        }
        let is = |kind: &str| kinds.contains(&kind);
        let holds_validator = holds("output_validator") || holds("output_validators");
        let has_custom_validator =
            is("custom") || is("interactive") || (version == Version::Current && holds_validator);
        if holds_validator && !has_custom_validator {
            notices.push(Package::ValidatorNotEnabled.into());
        }
        Ok(Self {
            version,
            is_scored: is("scoring"),
            is_interactive: is("interactive"),
            has_custom_validator,
            validator_gives_points: is("score"),
            answers_are_outputs: file
                .ans_is_output
                .is_none_or(|is| !is.eq_ignore_ascii_case("false")),
            validator_flags: file.validator_flags.0,
            constants: file.constants,
            limits: file.limits,
        })
    }

    /// The package's layer of settings, with the format's defaults.
    pub fn options(&self, root: &Path) -> Result<Options> {
        let stated = &self.limits;
        let usual_memory = if self.version == Version::Legacy { 1024.0 } else { 2048.0 };
        let compile_time = seconds("compilation_time", stated.compilation_time, 60.0)?;
        Ok(Options {
            time_limit: Some(Seconds(seconds("time_limit", self.time_limit(root)?, 2.0)?)),
            memory_limit: Some(size("memory", stated.memory, usual_memory)?),
            output_limit: Some(size("output", stated.output, 8.0)?),
            compile_time_limit: Some(Seconds(compile_time)),
            ..Options::default()
        })
    }

    fn time_limit(&self, root: &Path) -> Result<Option<Number>> {
        match self.limits.time_limit {
            Some(limit) => Ok(Some(limit)),
            None => domjudge_limit(root),
        }
    }

    /// Those that the user cannot change.
    pub fn set_other_limits(&self, root: &Path, problem: &mut Problem) -> Result<()> {
        let stated = &self.limits;
        let is_legacy = self.version == Version::Legacy;
        problem.states_output_limit = stated.output.is_some();
        problem.compile_memory =
            size("compilation_memory", stated.compilation_memory, 2048.0)?.bytes();
        problem.checker_limits = Limits::new(
            seconds("validation_time", stated.validation_time, 60.0)?,
            size("validation_memory", stated.validation_memory, 2048.0)?.bytes(),
            size("validation_output", stated.validation_output, 8.0)?.bytes(),
        );
        problem.generator_limits = problem.generator_limits.with_cpu(seconds(
            "generator_time",
            stated.generator_time,
            60.0,
        )?);
        let multipliers = stated.time_multipliers.unwrap_or_default();
        let (usual_multiplier, usual_margin) = if is_legacy { (5.0, 2.0) } else { (2.0, 1.5) };
        let multiplier = multipliers.ac_to_time_limit.or(stated.time_multiplier);
        let margin = multipliers.time_limit_to_tle.or(stated.time_safety_margin);
        problem.time_rule = TimeRule {
            is_stated: self.time_limit(root)?.is_some(),
            multiplier: bounded("ac_to_time_limit", multiplier, usual_multiplier, 1000.0)?,
            safety_margin: bounded("time_limit_to_tle", margin, usual_margin, 1000.0)?,
            is_binding: !is_legacy,
            resolution: bounded(
                "time_resolution",
                stated.time_resolution,
                1.0,
                Limits::MAX_SECONDS,
            )?,
        };
        Ok(())
    }
}

fn seconds(key: &str, value: Option<Number>, usual: f64) -> Result<Duration> {
    bounded(key, value, usual, Limits::MAX_SECONDS).map(Duration::from_secs_f64)
}

fn size(key: &str, value: Option<Number>, usual: f64) -> Result<Mebibytes> {
    let mebibytes = bounded(key, value, usual, Limits::MAX_MIB as f64)?;
    Ok(Mebibytes(mebibytes.ceil() as u64))
}

fn bounded(key: &str, value: Option<Number>, usual: f64, most: f64) -> Result<f64> {
    let value = value.map_or(usual, |it| it.0);
    ensure!(value > 0.0 && value <= most, "`{key}` must be above 0 and at most {most}");
    Ok(value)
}

/// DOMjudge's two places for the limit that the legacy version cannot state.
fn domjudge_limit(root: &Path) -> Result<Option<Number>> {
    let read = |name: &str| files::read_text(&root.join(name)).ok();
    let in_ini = |text: String| {
        Some(text.lines().find_map(|line| line.strip_prefix("timelimit"))?.to_owned())
    };
    let stated = read(".timelimit").or_else(|| read("domjudge-problem.ini").and_then(in_ini));
    let number = |text: String| {
        Number::deserialize(serde_json::Value::from(text.trim_matches(|c| "='\" \t\n".contains(c))))
    };
    stated.map(number).transpose().context("`timelimit`")
}
