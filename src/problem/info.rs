//! What a report holds of a problem.

use super::{Problem, Test, TestInfo, Tool};
use crate::compare::Compare;
use crate::report::{Group, LimitsInfo, PUBLIC_SEED, Points, ProblemInfo};
use crate::sandbox::MIB;
use crate::{fingerprint, text};

impl Problem {
    /// Without `tests`, the hash of the tests is left empty.
    pub fn info(&self, tests: Option<&[Test]>) -> ProblemInfo {
        let limits = self.limits();
        let tests_sha256 = match tests {
            Some(tests) => fingerprint::of_parts(tests.iter().map(|test| &test.fingerprint)),
            None => String::new(),
        };
        let mut groups = Vec::new();
        for tests in self.tests.chunk_by(|a, b| a.info.group == b.info.group) {
            let is_public = !tests.iter().any(|test| self.is_secret(&test.info));
            groups.push(Group { name: tests[0].info.group.clone(), tests: tests.len(), is_public });
        }
        ProblemInfo {
            name: self.name.clone(),
            seed: self.seed,
            tests: self.origin_of_tests(),
            tests_sha256,
            limits: LimitsInfo {
                cpu_ms: limits.cpu.as_millis() as u64,
                wall_ms: limits.wall.as_millis() as u64,
                memory_mib: limits.memory / MIB,
                output_mib: limits.output / MIB,
            },
            scoring: self.scoring.kind.description().to_owned(),
            max_score: Points::new(self.scoring.maximum),
            weight: Points(1.0),
            has_stated_worth: false,
            points: None,
            groups,
            rules: self.unusual_rules(),
            settings: self.settings.record(),
            checker_sha256: self.checker_fingerprint(),
        }
    }

    fn is_secret(&self, test: &TestInfo) -> bool {
        let has_private_tests = self.is_built_in() && self.seed != Some(PUBLIC_SEED);
        !test.is_sample && (test.is_secret || has_private_tests)
    }

    pub fn origin_of_tests(&self) -> String {
        let mut origin = match (&self.location, self.seed) {
            (Some(path), Some(seed)) => format!("{path}, seed {seed}"),
            (Some(path), None) => path.clone(),
            (None, Some(seed)) if self.fixed_tests.is_none() => format!("the default seed, {seed}"),
            (None, Some(seed)) => format!("seed {seed}"),
            (None, None) => String::new(),
        };
        if let Some(folder) = &self.more_tests {
            origin += &format!(" and {folder}");
        }
        match self.fixed_tests {
            Some(fixed @ 1..) => format!("{origin} (which cannot change {fixed} of them)"),
            _ => origin,
        }
    }

    /// For the head of a report. Nothing is decided by these words.
    fn unusual_rules(&self) -> Vec<String> {
        let settings = &self.settings;
        let mut rules = Vec::new();
        if let Some(name) = &settings.input_file {
            rules.push(format!("input from {name}"));
        }
        if let Some(name) = &settings.output_file {
            rules.push(format!("output to {name}"));
        }
        if let Some(mode) = settings.compare {
            let rule = match mode {
                Compare::Tokens => "compared token by token",
                Compare::Lines => "compared line by line",
                Compare::Exact => "compared exactly",
                Compare::Numbers => "only numbers compared",
            };
            rules.push(rule.to_owned());
        }
        if let Some(extract) = &settings.extract {
            rules.push(format!(
                "only matches of `{}` compared",
                text::one_line(extract.pattern(), 200)
            ));
        }
        if let Some(format) = settings.number_format {
            rules.push(format!("numbers written as {format}"));
        }
        if settings.exact_data {
            rules.push("test data byte for byte".to_owned());
        }
        if settings.ignore_case {
            rules.push("letter case forgiven".to_owned());
        }
        if settings.ignore_exit_code {
            rules.push("exit codes forgiven".to_owned());
        }
        for (language, flags) in &settings.compile_flags {
            rules.push(format!("{language} compiled with {}", flags.join(" ")));
        }
        rules
    }

    /// Of the sources of the checkers and the interactor, which a package may bring.
    fn checker_fingerprint(&self) -> Option<String> {
        let interactor = self.interactor.iter().map(|(tool, _)| tool);
        let tools = self.checker.tools().iter().chain(interactor);
        Some(fingerprint::of_parts(tools.map(Tool::text_fingerprint)))
    }
}
