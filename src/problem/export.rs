//! A built-in problem as an ICPC package that stands alone.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::icpc::Version;
use super::{Problem, builtin, latex};
use crate::program::Files;
use crate::puzzle::Puzzle;
use crate::sandbox::MIB;
use crate::{files, fingerprint};

/// `destination` must not hold anything yet. It appears whole or not at all.
pub fn write(
    puzzle: &dyn Puzzle,
    problem: &Problem,
    version: Version,
    destination: &Path,
) -> Result<()> {
    let is_free =
        !destination.exists() || fs::read_dir(destination).is_ok_and(|mut it| it.next().is_none());
    ensure!(
        is_free,
        "{} exists already: remove it, or choose another folder with --out",
        destination.display()
    );
    let staging = files::staging_folder(destination)?;
    files::write_tree(staging.path(), &package(puzzle, problem, version)?)?;
    fs::rename(staging.path(), destination)
        .with_context(|| format!("cannot write {}", destination.display()))
}

fn package(puzzle: &dyn Puzzle, problem: &Problem, version: Version) -> Result<Files> {
    let mut package = Files::new();
    let mut add = |name: String, content: &[u8]| package.insert(name, content.to_vec());
    for folder in ["data/sample/", "include/", "input_validators/", "submissions/"] {
        for (name, content) in builtin::files_of(puzzle, folder) {
            add(format!("{folder}{name}"), &content);
        }
    }
    let validator = builtin::files_of(puzzle, "output_validators/");
    for (name, content) in &validator {
        match version {
            Version::Legacy => add(format!("output_validators/{name}"), content),
            Version::Current => {
                add(format!("output_validator/{}", files::name(Path::new(name))), content)
            }
        };
    }
    let statement = builtin::statement(puzzle);
    let title = statement.lines().next().unwrap_or_default().trim_start_matches("# ");
    add("problem.yaml".into(), settings(problem, title, version, !validator.is_empty()).as_bytes());
    let flags = if validator.is_empty() { "output_validator_args: [case_sensitive]\n" } else { "" };
    match version {
        Version::Legacy => {
            add(
                "problem_statement/problem.en.tex".into(),
                latex::from_markdown(&statement).as_bytes(),
            );
            // The legacy version has no key for the time limit; DOMjudge reads this file.
            add(".timelimit".into(), format!("{}\n", problem.limits.cpu.as_secs()).as_bytes());
        }
        Version::Current => {
            let body = statement.split_once('\n').map_or("", |(_, body)| body.trim_start());
            add("statement/problem.en.md".into(), body.as_bytes());
            if !flags.is_empty() {
                add("data/sample/test_group.yaml".into(), flags.as_bytes());
            }
        }
    }
    for (index, tests) in problem.tests.chunk_by(|a, b| a.group == b.group).enumerate() {
        let folder = format!("data/secret/{}-{}", index + 1, tests[0].group);
        if version == Version::Current {
            let settings = format!("max_score: {}\nscore_aggregation: sum\n{flags}", tests.len());
            add(format!("{folder}/test_group.yaml"), settings.as_bytes());
        }
        for test in tests {
            add(format!("{folder}/{}.in", test.name), &test.input.read()?);
            add(format!("{folder}/{}.ans", test.name), &test.answer.read()?);
        }
    }
    Ok(package)
}

fn settings(problem: &Problem, title: &str, version: Version, has_validator: bool) -> String {
    let hash = fingerprint::of(format!("{} {:?}", problem.name, problem.seed));
    // Version 8 of RFC 9562 is for identifiers made from a hash of one's own choosing.
    let uuid = format!(
        "{}-{}-8{}-8{}-{}",
        &hash[..8],
        &hash[8..12],
        &hash[12..15],
        &hash[15..18],
        &hash[18..30]
    );
    let (memory, output) = (problem.limits.memory / MIB, problem.limits.output / MIB);
    let shared = format!(
        "name: {title}\nuuid: {uuid}\nsource: verdikt\nlimits:\n  memory: {memory}\n  output: {output}\n"
    );
    let origin = format!("# The secret tests are those of {}.\n", problem.origin);
    match version {
        Version::Legacy if has_validator => format!("{origin}{shared}validation: custom\n"),
        Version::Legacy => format!("{origin}{shared}validator_flags: case_sensitive\n"),
        Version::Current => {
            let seconds = problem.limits.cpu.as_secs();
            format!(
                "{origin}problem_format_version: 2025-09\ntype: scoring\n{shared}  time_limit: {seconds}\n"
            )
        }
    }
}
