//! Inputs and their answers, by the names that sites and courses give them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;
use walkdir::WalkDir;

use crate::files;
use crate::notice::{Notice, Package};

/// A name with one of the first words is an input's, and its answer has one of the second.
const INPUT_WORDS: [&str; 5] = ["in", "input", "inputs", "inp", "i"];
const ANSWER_WORDS: [&str; 10] =
    ["ans", "answer", "answers", "out", "output", "outputs", "expected", "sol", "ok", "o"];

pub struct Pair {
    pub name: String,
    pub input: PathBuf,
    pub answer: Option<PathBuf>,
}

fn extension_is(path: &Path, wanted: &str) -> bool {
    path.extension().is_some_and(|it| it.eq_ignore_ascii_case(wanted))
}

/// Whether the name could be that of an input or an answer.
pub fn is_test_file(path: &Path) -> bool {
    path.extension().is_none() || ["in", "ans", "out", "a"].iter().any(|it| extension_is(path, it))
}

/// Whether there is a `.in` file anywhere inside `folder`.
pub fn holds_in_files(folder: &Path) -> bool {
    let mut entries = WalkDir::new(folder).min_depth(1).into_iter().flatten();
    entries.any(|entry| extension_is(entry.path(), "in") && !entry.path().is_dir())
}

/// Whether there are tests directly in `folder`, however they are named.
pub fn has_own_tests(folder: &Path) -> bool {
    let is_input = |path: &PathBuf| extension_is(path, "in") && !path.is_dir();
    files::list(folder).is_ok_and(|all| all.iter().any(is_input))
        || named_otherwise(folder).is_ok_and(|it| it.pairs.iter().any(|pair| pair.answer.is_some()))
}

pub fn holds_tests(folder: &Path) -> bool {
    let folders = WalkDir::new(folder).max_depth(4).into_iter().flatten();
    folders.filter(|it| it.path().is_dir()).any(|it| has_own_tests(it.path()))
}

/// The `.in` files directly in `folder`, sorted by name, with their `.ans` or `.out` files.
pub fn by_extension(folder: &Path, notices: &mut Vec<Notice>) -> Result<Vec<Pair>> {
    let paths = files::list(folder)?;
    let with_extension = |wanted: &str| -> BTreeMap<String, &PathBuf> {
        let found = paths.iter().filter(|path| extension_is(path, wanted) && !path.is_dir());
        found.map(|path| (files::name(&path.with_extension("")), path)).collect()
    };
    let mut answers = with_extension("ans");
    let others = ["out", "a", "sol", "ok"].map(with_extension);
    let pair = |(name, input): (String, &PathBuf)| {
        let answer =
            answers.remove(&name).or_else(|| others.iter().find_map(|it| it.get(&name).copied()));
        Pair { input: input.clone(), answer: answer.cloned(), name }
    };
    let pairs = with_extension("in").into_iter().map(pair).collect();
    // `01.ans` may be the answer of `01`.
    for answer in answers.values() {
        if !answer.with_extension("").is_file() {
            notices.push(Package::AnswerWithoutInput { file: answer.display().to_string() }.into());
        }
    }
    Ok(pairs)
}

#[derive(Default)]
pub struct NamedOtherwise {
    pub pairs: Vec<Pair>,
    /// Those such as `in/` and `out/`, which are no groups.
    pub folders: Vec<PathBuf>,
}

/// `01` with `01.a`, `input1.txt` with `output1.txt`, and `in/1.txt` with `out/1.txt`.
pub fn named_otherwise(folder: &Path) -> Result<NamedOtherwise> {
    let (folders, own): (Vec<PathBuf>, _) =
        files::list(folder)?.into_iter().partition(|it| it.is_dir());
    let own = by_lower_case_name(own);
    let mut found = NamedOtherwise::default();
    for (name, path) in own.iter().filter(|(_, path)| !extension_is(path, "in")) {
        let mut answers = answer_names(name);
        let is_input = !answers.is_empty() || name.bytes().all(|byte| byte.is_ascii_digit());
        answers.extend(["a", "ans", "out"].map(|extension| format!("{name}.{extension}")));
        let answer = answers.iter().find_map(|name| own.get(name));
        if answer.is_some() || (is_input && name.contains(|c: char| c.is_ascii_digit())) {
            found.pairs.push(Pair {
                name: test_name(path),
                input: path.clone(),
                answer: answer.cloned(),
            });
        }
    }
    let folders = by_lower_case_name(folders);
    for (name, inputs) in
        folders.iter().filter(|(name, _)| INPUT_WORDS[..4].contains(&name.as_str()))
    {
        let answers = answer_names(name).into_iter().find_map(|name| folders.get(&name));
        let listed = by_lower_case_name(answers.map_or(Ok(Vec::new()), |it| files::list(it))?);
        let by_stem: BTreeMap<&str, &PathBuf> =
            listed.iter().map(|(name, it)| (files::stem(name), it)).collect();
        let own = by_lower_case_name(files::list(inputs)?);
        // With the answers beside the inputs, it is only a folder of tests.
        if answers.is_none()
            && own.keys().any(|name| answer_names(name).iter().any(|it| own.contains_key(it)))
        {
            continue;
        }
        for (name, input) in own.into_iter().filter(|(_, path)| !path.is_dir()) {
            let mut names = answer_names(&name).into_iter().chain([name.clone()]);
            let answer =
                names.find_map(|it| listed.get(&it)).or(by_stem.get(files::stem(&name)).copied());
            found.pairs.push(Pair { name: test_name(&input), answer: answer.cloned(), input });
        }
        found.folders.extend([inputs].into_iter().chain(answers).cloned());
    }
    Ok(found)
}

fn by_lower_case_name(paths: Vec<PathBuf>) -> BTreeMap<String, PathBuf> {
    paths.into_iter().map(|path| (files::name(&path).to_lowercase(), path)).collect()
}

/// The name around its last word for input.
fn around_input_word(name: &str) -> Option<(&str, &str)> {
    let mut end = name.len();
    for run in
        name.as_bytes().chunk_by(|a, b| a.is_ascii_alphabetic() == b.is_ascii_alphabetic()).rev()
    {
        if INPUT_WORDS.iter().any(|word| word.as_bytes().eq_ignore_ascii_case(run)) {
            return Some((&name[..end - run.len()], &name[end..]));
        }
        end -= run.len();
    }
    None
}

fn answer_names(input: &str) -> Vec<String> {
    let Some((before, after)) = around_input_word(input) else { return Vec::new() };
    ANSWER_WORDS
        .iter()
        .chain(&["expected_output"])
        .map(|word| format!("{before}{word}{after}"))
        .collect()
}

fn test_name(input: &Path) -> String {
    let name = files::name(input);
    let name = name.strip_suffix(".txt").unwrap_or(&name);
    let separators = ['.', '_', '-', ' '];
    let short = around_input_word(name).map(|(before, after)| {
        format!("{}{after}", before.trim_end_matches(separators))
            .trim_matches(separators)
            .to_owned()
    });
    short.filter(|it| !it.is_empty()).unwrap_or_else(|| name.to_owned())
}
