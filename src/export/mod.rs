//! A built-in problem as an ICPC package that stands alone.

mod latex;

use std::path::Path;

use anyhow::Result;
use uuid::Uuid;

use crate::formats::builtin;
use crate::formats::icpc::Version;
use crate::problem::{Problem, Test};
use crate::program::Files;
use crate::sandbox::MIB;
use crate::{files, fingerprint};

/// `destination` must not hold anything yet. It appears whole or not at all.
pub fn write(
    problem: &Problem,
    tests: &[Test],
    version: Version,
    destination: &Path,
) -> Result<()> {
    files::create_folder(destination, |root| {
        files::write_tree(root, &package(problem, tests, version)?)
    })
}

fn package(problem: &Problem, tests: &[Test], version: Version) -> Result<Files> {
    let files_in = |folder: &str| builtin::files_in(&format!("{}/{folder}", problem.name));
    let mut package = Files::new();
    let mut add = |name: String, content: &[u8]| package.insert(name, content.to_vec());
    for folder in ["data/sample", "include", "input_validators", "submissions"] {
        for (name, content) in files_in(folder) {
            add(format!("{folder}/{name}"), &content);
        }
    }
    let validator = files_in("output_validators");
    for (name, content) in &validator {
        match version {
            Version::Legacy => add(format!("output_validators/{name}"), content),
            Version::Current => {
                add(format!("output_validator/{}", files::name(Path::new(name))), content)
            }
        };
    }
    let statement = builtin::statement(&problem.name);
    let title = statement.lines().next().unwrap_or_default().trim_start_matches("# ");
    add(
        "problem.yaml".into(),
        settings(problem, title, version, !validator.is_empty())?.as_bytes(),
    );
    let flags = if validator.is_empty() { "output_validator_args: [case_sensitive]\n" } else { "" };
    match version {
        Version::Legacy => {
            add(
                "problem_statement/problem.en.tex".into(),
                latex::from_markdown(&statement).as_bytes(),
            );
            // The legacy version has no key for the time limit; DOMjudge reads this file.
            add(".timelimit".into(), format!("{}\n", problem.limits().cpu.as_secs()).as_bytes());
        }
        Version::Current => {
            let body = statement.split_once('\n').map_or("", |(_, body)| body.trim_start());
            add("statement/problem.en.md".into(), body.as_bytes());
            if !flags.is_empty() {
                add("data/sample/test_group.yaml".into(), flags.as_bytes());
            }
        }
    }
    for (index, tests) in tests.chunk_by(|a, b| a.info.group == b.info.group).enumerate() {
        let folder = format!("data/secret/{}-{}", index + 1, tests[0].info.group);
        if version == Version::Current {
            let settings = format!("max_score: {}\nscore_aggregation: sum\n{flags}", tests.len());
            add(format!("{folder}/test_group.yaml"), settings.as_bytes());
        }
        for test in tests {
            add(format!("{folder}/{}.in", test.info.name), &test.input.read()?);
            add(format!("{folder}/{}.ans", test.info.name), &test.answer.read()?);
        }
    }
    Ok(package)
}

fn settings(
    problem: &Problem,
    title: &str,
    version: Version,
    has_validator: bool,
) -> Result<String> {
    let hash =
        fingerprint::of(format!("{} Some({})", problem.name, problem.seed.unwrap_or_default()));
    // Other judges know a problem by it, so it never changes. Version 8 is for a hash of one's own choosing.
    let uuid = Uuid::parse_str(&format!("{}8{}8{}", &hash[..12], &hash[12..15], &hash[15..30]))?;
    let (memory, output) = (problem.limits().memory / MIB, problem.limits().output / MIB);
    let shared = format!(
        "name: {title}\nuuid: {uuid}\nsource: verdikt\nlimits:\n  memory: {memory}\n  output: {output}\n"
    );
    let origin = format!("# The secret tests are those of {}.\n", problem.origin_of_tests());
    Ok(match version {
        Version::Legacy if has_validator => format!("{origin}{shared}validation: custom\n"),
        Version::Legacy => format!("{origin}{shared}validator_flags: case_sensitive\n"),
        Version::Current => {
            let seconds = problem.limits().cpu.as_secs();
            format!(
                "{origin}problem_format_version: 2025-09\ntype: scoring\n{shared}  time_limit: {seconds}\n"
            )
        }
    })
}
