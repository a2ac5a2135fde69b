//! The submissions by the jury, and what their folders, tags and submissions.yaml expect of them.

use anyhow::{Context, Result, bail};
use serde::Deserialize;

use super::problem_yaml::{ProblemYaml, Version};
use super::yaml::{self, OtherKeys, Words};
use crate::files;
use crate::formats::Source;
use crate::formats::constants::Constants;
use crate::formats::programs::{self, Hints};
use crate::notice::{Notice, Package};
use crate::problem::{Example, Expectation, Glob, Grades, JuryProgram, Rule, TimeRole, Tool};
use crate::report::Verdict::{self, Ac, Ce, Ole, Rte, Tle, Wa};

const ANY: &[Verdict] = &[Ac, Wa, Tle, Rte];

#[derive(Default, Deserialize)]
#[serde(default)]
struct Section {
    language: Option<String>,
    entrypoint: Option<String>,
    model_solution: Option<String>,
    authors: serde_json::Value,
    permitted: Option<Words>,
    required: Option<Words>,
    score: Words,
    message: Option<String>,
    use_for_time_limit: Option<String>,
    /// More rules, by a pattern of tests.
    #[serde(flatten)]
    by_tests: OtherKeys,
}

struct Entry {
    pattern: Glob,
    section: Section,
    rules: Vec<Rule>,
}

pub struct Submissions {
    pub examples: Vec<Example>,
    /// Those that could be the reference, the best first.
    pub references: Vec<Tool>,
    /// The highest score that a DOMjudge tag expects of an accepted submission, and whether any has one.
    pub tagged_maximum: Option<f64>,
    pub has_score_tags: bool,
}

pub fn load(
    source: &Source<'_>,
    settings: &ProblemYaml,
    notices: &mut Vec<Notice>,
) -> Result<Submissions> {
    let folder = source.root.join("submissions");
    let mut entries = Vec::new();
    for (pattern, value) in yaml::load(&folder.join("submissions.yaml"), &Constants::default())? {
        entries.push(
            entry(&pattern, value, notices)
                .with_context(|| format!("submissions.yaml: {pattern}"))?,
        );
    }
    let mut found = Submissions {
        examples: Vec::new(),
        references: Vec::new(),
        tagged_maximum: None,
        has_score_tags: false,
    };
    let mut references = Vec::new();
    for kind in files::list(&folder)? {
        for path in files::list(&kind)? {
            let name = format!("{}/{}", files::name(&kind), files::name(&path));
            let own: Vec<&Entry> =
                entries.iter().filter(|entry| entry.pattern.matches(&name)).collect();
            let hints = Hints {
                constants: Some(&settings.constants),
                language: own.iter().find_map(|it| it.section.language.as_deref()),
                entry: own.iter().find_map(|it| it.section.entrypoint.as_deref()),
                is_submission: true,
                is_validator: false,
            };
            let program = programs::at(name.clone(), &path, &hints, &source.machine.languages);
            let mut expectation = expectation(&name, settings.version, &own);
            let (score, is_accepted) =
                (add_tags(&program, &mut expectation), kind.ends_with("accepted"));
            found.has_score_tags |= score.is_some();
            found.tagged_maximum = found
                .tagged_maximum
                .into_iter()
                .chain(score.filter(|_| is_accepted))
                .reduce(f64::max);
            if let Some(language) =
                program.source.as_ref().ok().filter(|_| is_accepted).map(|it| &it.language)
            {
                let is_model = own.iter().any(|it| {
                    it.section
                        .model_solution
                        .as_deref()
                        .is_some_and(|it| it.eq_ignore_ascii_case("true"))
                });
                let is_native = language.recipe.run[0].starts_with("{program}");
                references.push(((!is_model, !is_native), Tool::Program(program.clone())));
            }
            found.examples.push(Example { program, expectation });
        }
    }
    references.sort_by_key(|(rank, _)| *rank);
    found.references = references.into_iter().map(|(_, tool)| tool).collect();
    Ok(found)
}

fn entry(pattern: &str, value: serde_json::Value, notices: &mut Vec<Notice>) -> Result<Entry> {
    let section: Section = yaml::typed(yaml::into_map(value)?)?;
    let mut rules = vec![rule(&section)?];
    for (tests, value) in &section.by_tests {
        let inner = yaml::into_map(value.clone())
            .and_then(yaml::typed)
            .with_context(|| format!("`{tests}`"))?;
        let mut rule = Rule { tests: Some(Glob::new(tests)?), ..rule(&inner)? };
        if rule.score.take().is_some() {
            notices.push(
                Package::ScoreOnTestsNotChecked {
                    submissions: pattern.to_owned(),
                    tests: tests.clone(),
                }
                .into(),
            );
        }
        rules.push(rule);
    }
    Ok(Entry { pattern: Glob::new(pattern)?, section, rules })
}

fn rule(section: &Section) -> Result<Rule> {
    let verdict = |word: &String| {
        let found = ANY.iter().copied().find(|it| it.to_string() == *word);
        found.with_context(|| format!("{word} is not AC, WA, TLE or RTE"))
    };
    let verdicts = |words: &Option<Words>| {
        words.as_ref().map(|it| it.0.iter().map(verdict).collect()).transpose()
    };
    let score = match section
        .score
        .0
        .iter()
        .map(|word| word.parse())
        .collect::<Result<Vec<f64>, _>>()
        .as_deref()
    {
        Ok([]) => None,
        Ok([exact]) => Some((*exact, *exact)),
        Ok([least, most]) => Some((*least, *most)),
        _ => bail!("`score` must be a number, or a pair of them"),
    };
    let time_role = match section.use_for_time_limit.as_ref().map(|it| it.to_lowercase()).as_deref()
    {
        Some("lower") => Some(TimeRole::MustBeInTime),
        Some("upper") => Some(TimeRole::MustBeTooSlow),
        Some("false" | "no") => Some(TimeRole::Neither),
        _ => None,
    };
    let (permitted, required) = (verdicts(&section.permitted)?, verdicts(&section.required)?);
    Ok(Rule {
        permitted,
        required,
        score,
        message: section.message.clone(),
        time_role,
        ..Rule::default()
    })
}

/// `name` starts with the folder.
pub fn expectation_of_folder(name: &str, version: Version) -> Expectation {
    let (folder, is_legacy) =
        (name.split('/').next().unwrap_or_default(), version == Version::Legacy);
    let mut rule = match folder {
        "accepted" => Rule::of_verdicts(&[Ac], &[Ac]),
        "wrong_answer" => Rule::of_verdicts(&[Ac, Wa], &[Wa]),
        "time_limit_exceeded" => {
            Rule::of_verdicts(if is_legacy { &[Ac, Wa, Tle] } else { &[Ac, Tle] }, &[Tle])
        }
        "run_time_error" | "runtime_error" => {
            Rule::of_verdicts(if is_legacy { ANY } else { &[Ac, Rte] }, &[Rte])
        }
        "rejected" => Rule::of_verdicts(ANY, &[Wa, Tle, Rte]),
        "brute_force" => Rule::of_verdicts(&[Ac, Tle, Rte], &[Tle, Rte]),
        _ => Rule::default(),
    };
    // The legacy version derives the limit from the accepted submissions alone.
    rule.time_role = (is_legacy && folder == "wrong_answer").then_some(TimeRole::Neither);
    Expectation {
        rules: vec![rule],
        grades: None,
        is_partial: ["partially_accepted", "partial"].contains(&folder),
        first_failure_decides: is_legacy,
        may_stop_at_timeout: is_legacy && folder == "time_limit_exceeded",
    }
}

fn expectation(name: &str, version: Version, entries: &[&Entry]) -> Expectation {
    let mut expectation = expectation_of_folder(name, version);
    for Entry { pattern, rules, .. } in entries {
        // A key that is just the folder's name overrides its default, key by key.
        if name.split('/').next() == Some(pattern.as_str()) {
            let (usual, own) = (&mut expectation.rules[0], &rules[0]);
            usual.permitted.take_if(|_| own.permitted.is_some());
            usual.required.take_if(|_| own.required.is_some());
            usual.time_role = own.time_role;
        }
        expectation.rules.extend(rules.iter().cloned());
        expectation.may_stop_at_timeout = false;
    }
    expectation
}

/// The tags in a source's comments. Returns the score that DOMjudge's tag expects.
fn add_tags(program: &JuryProgram, expectation: &mut Expectation) -> Option<f64> {
    let text: String =
        program.source.iter().flat_map(|it| it.own_code()).map(|(_, text)| text + "\n").collect();
    let after = |tag: &str| text.split_once(tag).and_then(|(_, rest)| rest.lines().next());
    expectation.grades = after("@EXPECTED_GRADES@").map(Grades::parse);
    if let Some(stated) = after("@EXPECTED_RESULTS@:") {
        let verdict = |word: &str| match word.to_uppercase().replace('_', "-").as_str() {
            "CORRECT" | "ACCEPTED" => Some(Ac),
            "WRONG-ANSWER" | "NO-OUTPUT" => Some(Wa),
            "TIMELIMIT" | "TIME-LIMIT-EXCEEDED" => Some(Tle),
            "RUN-ERROR" | "RUN-TIME-ERROR" => Some(Rte),
            "OUTPUT-LIMIT" => Some(Ole),
            "COMPILER-ERROR" => Some(Ce),
            _ => None,
        };
        let overall: Vec<Verdict> = stated.split([',', ' ']).filter_map(verdict).collect();
        // It takes the place of the folder's rule, unless it only repeats that.
        if !overall.is_empty() && expectation.rules[0].required.as_ref() != Some(&overall) {
            expectation.rules[0] = Rule { overall: Some(overall), ..Rule::default() };
        }
    }
    let score = after("@EXPECTED_SCORE@:")?.split_whitespace().next()?.parse().ok()?;
    expectation.rules.push(Rule { score: Some((score, score)), ..Rule::default() });
    expectation.may_stop_at_timeout = false;
    Some(score)
}
