//! problem.yaml.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};

use super::yaml::{Constants, Yaml};
use crate::files;
use crate::program::CompileLimits;
use crate::sandbox::{Limits, MIB};

const KEYS: &str = "problem_format_version type name uuid author source source_url license rights_owner \
    limits validation validator_flags grading scoring keywords version credits embargo_until languages \
    allow_file_writing constants";
const LIMIT_KEYS: &str = "memory output code compilation_time compilation_memory validation_time \
    validation_memory validation_output time_multiplier time_safety_margin time_multipliers time_limit \
    time_resolution";

#[derive(Clone, Copy, Debug, Default, PartialEq, clap::ValueEnum)]
pub enum Version {
    /// What problemtools, Kattis and DOMjudge accept
    #[default]
    Legacy,
    /// What BAPCtools uses
    #[value(name = "2025-09")]
    Current,
}

/// How the time limit follows from the jury's submissions.
#[derive(Clone, Copy, Debug)]
pub struct TimeRule {
    pub stated: Option<Duration>,
    /// The limit is at least this many times the slowest run that must be in time.
    pub multiplier: f64,
    pub(super) resolution: f64,
}

impl TimeRule {
    pub fn of(version: Version) -> Self {
        Self {
            stated: None,
            multiplier: if version == Version::Legacy { 5.0 } else { 2.0 },
            resolution: 1.0,
        }
    }

    pub fn limit_for(self, slowest: Duration) -> Duration {
        let steps = (slowest.as_secs_f64() * self.multiplier / self.resolution).ceil().max(1.0);
        Duration::from_secs_f64((steps * self.resolution).min(Limits::MAX_SECONDS))
    }
}

pub struct Settings {
    pub version: Version,
    pub is_scored: bool,
    pub is_interactive: bool,
    pub has_custom_validator: bool,
    pub validator_gives_points: bool,
    pub validator_flags: Vec<String>,
    pub limits: Limits,
    pub compile_limits: CompileLimits,
    pub validator_limits: Limits,
    pub time_rule: TimeRule,
    pub constants: Constants,
}

impl Settings {
    pub fn load(root: &Path, warnings: &mut Vec<String>) -> Result<Self> {
        let path = root.join("problem.yaml");
        if !path.exists() {
            warnings.push("there is no problem.yaml, so the defaults hold".to_owned());
        }
        let yaml = Yaml::load(&path, &Constants::default())?;
        Self::new(&yaml, root, warnings).context("problem.yaml")
    }

    fn new(yaml: &Yaml, root: &Path, warnings: &mut Vec<String>) -> Result<Self> {
        let version = match yaml.text("problem_format_version").as_deref() {
            None | Some("legacy" | "legacy-icpc") => Version::Legacy,
            Some("2025-09" | "2023-07" | "2023-07-draft") => Version::Current,
            Some(other) => bail!("version {other} is not supported; legacy and 2025-09 are"),
        };
        let kinds = [yaml.words("type"), yaml.words("validation")].concat().join(" ");
        let is = |kind: &str| kinds.split(' ').any(|word| word == kind);
        refuse_unsupported(yaml, &kinds, root)?;
        let limits = yaml.section("limits")?;
        let unknown = yaml.unknown_keys(KEYS).chain(limits.unknown_keys(LIMIT_KEYS));
        warnings.extend(unknown.map(|key| format!("problem.yaml has the unknown key `{key}`")));
        if limits.get("code").is_some() || yaml.words("languages").iter().any(|it| it != "all") {
            warnings
                .push("limits on the size and language of submissions are not enforced".to_owned());
        }
        let holds = |folder: &str| files::list(&root.join(folder)).is_ok_and(|it| !it.is_empty());
        let holds_validator = holds("output_validator") || holds("output_validators");
        let has_custom_validator =
            is("custom") || is("interactive") || (version == Version::Current && holds_validator);
        if holds_validator && !has_custom_validator {
            warnings.push(
                "its output validator is not used, for want of `validation: custom`".to_owned(),
            );
        }

        let seconds = |key: &str, usual: f64| {
            Ok::<_, anyhow::Error>(Duration::from_secs_f64(
                limits.positive(key, Limits::MAX_SECONDS)?.unwrap_or(usual),
            ))
        };
        let size = |key: &str, usual: f64| {
            Ok::<_, anyhow::Error>(
                limits.positive(key, Limits::MAX_MIB as f64)?.unwrap_or(usual).ceil() as u64 * MIB,
            )
        };
        let usual_memory = if version == Version::Legacy { 1024.0 } else { 2048.0 };
        let time_rule = time_rule(&limits, version, root)?;
        Ok(Self {
            version,
            is_scored: is("scoring"),
            is_interactive: is("interactive"),
            has_custom_validator,
            validator_gives_points: is("score"),
            validator_flags: yaml.words("validator_flags"),
            limits: Limits::new(
                time_rule.stated.unwrap_or(Duration::from_secs(2)),
                size("memory", usual_memory)?,
                size("output", 8.0)?,
            ),
            compile_limits: CompileLimits {
                cpu: seconds("compilation_time", 60.0)?,
                memory: size("compilation_memory", 2048.0)?,
            },
            validator_limits: Limits::new(
                seconds("validation_time", 60.0)?,
                size("validation_memory", 2048.0)?,
                size("validation_output", 8.0)?,
            ),
            time_rule,
            constants: Constants::new(&yaml.section("constants")?),
        })
    }
}

fn refuse_unsupported(yaml: &Yaml, kinds: &str, root: &Path) -> Result<()> {
    for kind in kinds.split_whitespace() {
        let is_supported =
            ["pass-fail", "scoring", "interactive", "default", "custom", "score"].contains(&kind);
        ensure!(is_supported, "{kind} problems are not supported");
    }
    for section in ["grading", "scoring"] {
        let objective = yaml.section(section)?.text("objective");
        ensure!(
            objective.is_none_or(|it| it == "max"),
            "problems where the lowest score wins are not supported"
        );
    }
    ensure!(
        files::list(&root.join("static_validator"))?.is_empty(),
        "static validators are not supported"
    );
    Ok(())
}

fn time_rule(limits: &Yaml, version: Version, root: &Path) -> Result<TimeRule> {
    let (usual, multipliers) = (TimeRule::of(version), limits.section("time_multipliers")?);
    let multiplier = multipliers
        .positive("ac_to_time_limit", 1000.0)?
        .or(limits.positive("time_multiplier", 1000.0)?);
    // DOMjudge's two places for the limit that the legacy version cannot state.
    let read = |name: &str| files::read_text(&root.join(name)).ok();
    let in_ini = |text: String| {
        Some(text.lines().find_map(|line| line.strip_prefix("timelimit"))?.to_owned())
    };
    let beside = read(".timelimit").or_else(|| read("domjudge-problem.ini").and_then(in_ini));
    let beside = Yaml(
        beside
            .map(|it| ("timelimit".to_owned(), it.trim_matches(|c| "='\" \t\n".contains(c)).into()))
            .into_iter()
            .collect(),
    );
    let stated = limits
        .positive("time_limit", Limits::MAX_SECONDS)?
        .or(beside.positive("timelimit", Limits::MAX_SECONDS)?);
    Ok(TimeRule {
        stated: stated.map(Duration::from_secs_f64),
        multiplier: multiplier.unwrap_or(usual.multiplier),
        resolution: limits
            .positive("time_resolution", Limits::MAX_SECONDS)?
            .unwrap_or(usual.resolution),
    })
}
