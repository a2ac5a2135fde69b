//! What the user may set about any problem. Each is a flag, and a key of the course file.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::Args;
use serde::{Deserialize, Deserializer};

use super::programs;
use crate::problem::{Award, Checker, Problem, Protocol, Scheme, Scoring, Strictness, Tool};
use crate::program::Languages;
use crate::sandbox::{Limits, MIB};
use crate::{blame, files};

#[derive(Args, Clone, Default)]
pub struct ProblemSettings {
    #[command(flatten)]
    pub limits: LimitSettings,
    #[command(flatten)]
    pub rules: RuleSettings,
}

#[derive(Args, Clone, Default, Deserialize)]
#[command(next_help_heading = "Limits")]
#[serde(default)]
pub struct LimitSettings {
    /// CPU time for each test; the wall clock gets three times this and a second
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    #[serde(deserialize_with = "read_seconds")]
    pub time_limit: Option<Duration>,
    /// Resident memory for each test
    #[arg(long, value_name = "MIB", value_parser = mebibytes)]
    #[serde(deserialize_with = "read_mebibytes")]
    pub memory_limit: Option<u64>,
    /// What a test may print and write
    #[arg(long, value_name = "MIB", value_parser = mebibytes)]
    #[serde(deserialize_with = "read_mebibytes")]
    pub output_limit: Option<u64>,
    /// CPU time for compiling [default: 30, or the package's]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    #[serde(deserialize_with = "read_seconds")]
    pub compile_time_limit: Option<Duration>,
}

#[derive(Args, Clone, Default, Deserialize)]
#[command(next_help_heading = "Checking")]
#[serde(default)]
pub struct RuleSettings {
    /// Accept numbers within this absolute or relative error
    #[arg(long, value_name = "ERROR", value_parser = |text: &str| positive(text, 1e9))]
    #[serde(deserialize_with = "read_tolerance")]
    pub float_tolerance: Option<f64>,
    /// A program that judges outputs, in place of comparing tokens
    #[arg(long, value_name = "FILE")]
    pub checker: Option<PathBuf>,
    /// How the checker is called [default: told from its source]
    #[arg(long, value_name = "PROTOCOL")]
    pub checker_protocol: Option<Protocol>,
    /// A right solution, which makes the answers that are missing
    #[arg(long, value_name = "FILE")]
    pub reference: Option<PathBuf>,
    /// Programs read this file, in place of standard input
    #[arg(long, value_name = "NAME")]
    pub input_file: Option<String>,
    /// Programs write this file, in place of standard output
    #[arg(long, value_name = "NAME")]
    pub output_file: Option<String>,
    /// Accept an output that differs from the answer only in letter case
    #[arg(long)]
    pub ignore_case: bool,
    /// Accept a right output whatever the exit code
    #[arg(long)]
    pub ignore_exit_code: bool,
    /// Use test data byte for byte, even text that was saved on Windows
    #[arg(long)]
    pub exact_data: bool,
    /// Use only the tests that a package has stored, with their answers
    #[arg(long)]
    pub no_generate: bool,
}

impl ProblemSettings {
    /// These, and for the rest those of `weaker`.
    pub fn or(&self, weaker: &Self) -> Self {
        let (Self { limits: a, rules: b }, Self { limits: x, rules: y }) =
            (self.clone(), weaker.clone());
        Self {
            limits: LimitSettings {
                time_limit: a.time_limit.or(x.time_limit),
                memory_limit: a.memory_limit.or(x.memory_limit),
                output_limit: a.output_limit.or(x.output_limit),
                compile_time_limit: a.compile_time_limit.or(x.compile_time_limit),
            },
            rules: RuleSettings {
                float_tolerance: b.float_tolerance.or(y.float_tolerance),
                checker: b.checker.or(y.checker),
                checker_protocol: b.checker_protocol.or(y.checker_protocol),
                reference: b.reference.or(y.reference),
                input_file: b.input_file.or(y.input_file),
                output_file: b.output_file.or(y.output_file),
                ignore_case: b.ignore_case || y.ignore_case,
                ignore_exit_code: b.ignore_exit_code || y.ignore_exit_code,
                exact_data: b.exact_data || y.exact_data,
                no_generate: b.no_generate || y.no_generate,
            },
        }
    }

    pub fn apply(&self, problem: &mut Problem, languages: &Languages) -> Result<()> {
        self.limits.apply(problem);
        self.rules.apply(problem, languages).with_context(|| problem.name.clone())
    }
}

impl LimitSettings {
    fn apply(&self, problem: &mut Problem) {
        let Limits { cpu, memory, output, .. } = problem.limits;
        problem.limits = Limits::new(
            self.time_limit.unwrap_or(cpu),
            self.memory_limit.unwrap_or(memory),
            self.output_limit.unwrap_or(output),
        );
        problem.time_rule.is_stated |= self.time_limit.is_some();
        problem.states_output_limit |= self.output_limit.is_some();
        problem.compile_limits.cpu = self.compile_time_limit.unwrap_or(problem.compile_limits.cpu);
    }
}

impl RuleSettings {
    fn apply(&self, problem: &mut Problem, languages: &Languages) -> Result<()> {
        problem.strictness = Strictness {
            exact_data: self.exact_data,
            ignores_case: self.ignore_case,
            ignores_exit_code: self.ignore_exit_code,
        };
        let named = &mut problem.named_files;
        for (own, stated) in
            [(&mut named.input, &self.input_file), (&mut named.output, &self.output_file)]
        {
            *own = stated.clone().or(own.take());
            let is_plain = |name: &String| files::stays_inside(name) && !name.contains('/');
            ensure!(
                own.iter().all(is_plain),
                "an input or output file needs a plain name, with no folder"
            );
        }
        let is_batch = problem.interactor.is_none();
        ensure!(
            is_batch || *named == Default::default(),
            "an interactive problem has no input or output file"
        );
        ensure!(
            named.input.is_none() || named.input != named.output,
            "the input and output files need different names"
        );
        if let Some(path) = &self.reference {
            problem.references = vec![own_tool(path, problem, languages)?];
            let tests = problem.tests.iter_mut().chain(&mut problem.other_tests);
            tests.filter_map(|it| it.generation.as_mut()).for_each(|plan| plan.solution = None);
        }
        ensure!(
            self.checker.is_some() || self.checker_protocol.is_none(),
            "--checker-protocol needs --checker"
        );
        if let Some(path) = &self.checker {
            ensure!(is_batch, "it is interactive, so --checker does not apply");
            self.set_checker(own_tool(path, problem, languages)?, problem);
        }
        if let Some(tolerance) = self.float_tolerance {
            let compares_tokens = matches!(problem.checker, Checker::Tokens);
            ensure!(compares_tokens, "it has a checker, so --float-tolerance does not apply");
            let flags = ["float_tolerance".to_owned(), tolerance.to_string()];
            problem
                .tests
                .iter_mut()
                .for_each(|test| test.info.checker_arguments.extend(flags.clone()));
        }
        Ok(())
    }

    fn set_checker(&self, tool: Tool, problem: &mut Problem) {
        let protocol = self.checker_protocol.unwrap_or_else(|| {
            let (protocol, is_sure) = programs::protocol_of(&tool);
            let name = format!("{protocol:?}").to_lowercase();
            problem.warnings.extend((!is_sure).then(|| {
                format!("{} is taken for a checker of the {name} kind; --checker-protocol says otherwise", tool.name())
            }));
            protocol
        });
        let is_by_test = problem.scoring.name == Scoring::of(Scheme::Test, &[]).name;
        problem.scoring.takes_points |= is_by_test;
        for test in &mut problem.tests {
            test.info.checker_arguments.clear();
            test.info.award = if is_by_test { Award::UpTo(1.0) } else { test.info.award };
        }
        problem.checker = Checker::Tools(vec![tool], protocol);
    }
}

/// A program that the user named. It is refused at once if it cannot be used.
pub fn own_tool(path: &Path, problem: &mut Problem, languages: &Languages) -> Result<Tool> {
    let program = programs::at(files::name(path), path, &Default::default(), languages);
    blame::shared(&program.source).with_context(|| format!("cannot use {}", path.display()))?;
    problem.private.push(path.to_owned());
    Ok(Tool::Program(program))
}

pub fn seconds(text: &str) -> Result<Duration> {
    Ok(Duration::from_secs_f64(positive(text, Limits::MAX_SECONDS)?.max(0.001)))
}

pub fn mebibytes(text: &str) -> Result<u64> {
    let size = text.parse::<u64>().ok().filter(|size| (1..=Limits::MAX_MIB).contains(size));
    Ok(size.with_context(|| format!("expected a whole number from 1 to {}", Limits::MAX_MIB))?
        * MIB)
}

pub fn positive(text: &str, most: f64) -> Result<f64> {
    let number = text.parse::<f64>().ok().filter(|number| *number > 0.0 && *number <= most);
    number.with_context(|| format!("expected a number above 0, and at most {most}"))
}

/// Holds a number in a file to the same bounds as the flag.
pub fn read_number<'de, D: Deserializer<'de>, T>(
    from: D,
    parse: impl Fn(&str) -> Result<T>,
) -> Result<Option<T>, D::Error> {
    parse(&f64::deserialize(from)?.to_string()).map(Some).map_err(serde::de::Error::custom)
}

fn read_seconds<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Duration>, D::Error> {
    read_number(from, seconds)
}

fn read_mebibytes<'de, D: Deserializer<'de>>(from: D) -> Result<Option<u64>, D::Error> {
    read_number(from, mebibytes)
}

fn read_tolerance<'de, D: Deserializer<'de>>(from: D) -> Result<Option<f64>, D::Error> {
    read_number(from, |text| positive(text, 1e9))
}
