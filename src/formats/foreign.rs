//! What lies beside the tests and is meant for another judge. None of it is passed over in silence.

use std::path::Path;

use anyhow::{Result, bail};
use walkdir::WalkDir;

use crate::notice::{Notice, Package};
use crate::{archive, files};

/// The file that marks a format which is not read, and the format.
const REFUSED: [(&str, &str); 4] =
    [("task.yaml", "CMS"), ("task.yml", "CMS"), ("init.yml", "DMOJ"), ("init.yaml", "DMOJ")];
const SETTINGS: [&str; 12] = [
    "info.toml",
    "config.yaml",
    "config.yml",
    "config.json",
    "problem.conf",
    "problem.json",
    "problem.toml",
    "problem.yml",
    "task.json",
    "subtasks.json",
    "domjudge-problem.ini",
    ".timelimit",
];
const CHECKER_WORDS: [&str; 11] = [
    "check",
    "chk",
    "spj",
    "grader",
    "scorer",
    "compar",
    "correttore",
    "corrector",
    "valid",
    "verif",
    "judge",
];

/// For a plain folder.
pub fn check(root: &Path, has_checker: bool, notices: &mut Vec<Notice>) -> Result<()> {
    if let Some((file, format)) = REFUSED.iter().find(|(file, _)| root.join(file).exists()) {
        bail!(
            "{file} makes it a {format} problem, and that format is not read. To grade on its tests alone, copy them \
             to a folder of their own, and give the limits and any checker as flags"
        );
    }
    let names = names_in(root, 3);
    let is_settings = |name: &&String| {
        let name = files::base_name(name);
        SETTINGS.contains(&name) || REFUSED.iter().any(|it| it.0 == name) || name.ends_with(".cfg")
    };
    warn_of_settings(names.iter().filter(is_settings), notices);
    warn_of_files_among_tests(root, notices);
    for name in &names {
        if name.to_lowercase().contains("interact") && could_be_program(name) {
            notices.push(Package::UnusedInteractor { file: name.clone() }.into());
        }
    }
    if !has_checker {
        let is_validator = |name: &String| {
            name.starts_with("input_validators/") || files::stem(name) == "validator"
        };
        let others: Vec<String> = names.into_iter().filter(|name| !is_validator(name)).collect();
        warn_of_checkers(&others, notices);
    }
    Ok(())
}

/// For a package that compares tokens, or has a checker in its proper place.
pub fn check_package(root: &Path, has_checker: bool, notices: &mut Vec<Notice>) {
    let names = names_in(root, 1);
    let is_settings =
        |name: &&String| REFUSED.iter().any(|it| it.0 == *name) || *name == "info.toml";
    warn_of_settings(names.iter().filter(is_settings), notices);
    warn_of_files_among_tests(&root.join("data"), notices);
    let misnamed = names_in(root, 16).into_iter().filter(|name| {
        name == "problem.yml"
            || ["test_group.yml", "testdata.yml", "generators.yml", "submissions.yml"]
                .contains(&files::base_name(name))
    });
    notices.extend(misnamed.map(|file| Package::MisnamedYaml { file }.into()));
    if !has_checker {
        warn_of_checkers(&names, notices);
    }
}

fn names_in(root: &Path, depth: usize) -> Vec<String> {
    let entries = WalkDir::new(root).max_depth(depth).sort_by_file_name().into_iter().flatten();
    let files = entries.filter(|entry| entry.path().is_file());
    files.map(|entry| entry.relative_path().to_string_lossy().into_owned()).collect()
}

fn warn_of_settings<'a>(names: impl Iterator<Item = &'a String>, notices: &mut Vec<Notice>) {
    for name in names {
        notices.push(Package::ForeignSettings { file: name.clone() }.into());
    }
}

fn warn_of_files_among_tests(root: &Path, notices: &mut Vec<Notice>) {
    let mut commands = Vec::new();
    let mut archives = Vec::new();
    for name in names_in(root, 16) {
        if [".run", ".args", ".cmd"].iter().any(|end| name.ends_with(end)) {
            commands.push(name);
        } else if archive::stem(&name).is_some() {
            archives.push(name);
        }
    }
    if !commands.is_empty() {
        notices.push(Package::UnusedCommands { files: commands }.into());
    }
    if !archives.is_empty() {
        notices.push(Package::ArchivesAmongTests { files: archives }.into());
    }
}

fn warn_of_checkers(names: &[String], notices: &mut Vec<Notice>) {
    let is_checker = |name: &&String| {
        let own = name.to_lowercase();
        CHECKER_WORDS.iter().any(|word| own.contains(word)) && could_be_program(name)
    };
    for name in names.iter().filter(is_checker).take(3) {
        notices.push(Package::UnusedChecker { file: name.clone() }.into());
    }
}

pub fn could_be_program(name: &str) -> bool {
    let data = [
        "in",
        "ans",
        "out",
        "a",
        "txt",
        "md",
        "pdf",
        "tex",
        "json",
        "yaml",
        "ini",
        "interaction",
        "h",
    ];
    let own = files::base_name(name);
    !own.starts_with('.')
        && own.rsplit_once('.').is_none_or(|(_, extension)| !data.contains(&extension))
}
