//! What results of earlier releases say in another way. Their words are fixed, so only here does
//! anything depend on words.

use serde_json::json;

use super::ProblemInfo;
use crate::settings::Record;

impl ProblemInfo {
    /// Its settings, or those of them that an earlier release has stored.
    pub fn known_settings(&self) -> Record {
        if let Some(settings) = &self.settings {
            return settings.clone();
        }
        let rule = |start: &str| self.rules.iter().find_map(|rule| rule.strip_prefix(start));
        Record::from([
            ("seed", json!(self.seed)),
            ("time_limit", json!(self.limits.cpu_ms as f64 / 1e3)),
            ("memory_limit", json!(self.limits.memory_mib)),
            ("output_limit", json!(self.limits.output_mib)),
            ("input_file", json!(rule("input from "))),
            ("output_file", json!(rule("output to "))),
            ("exact_data", json!(rule("test data byte for byte").is_some())),
            ("ignore_case", json!(rule("letter case forgiven").is_some())),
            ("ignore_exit_code", json!(rule("exit codes forgiven").is_some())),
        ])
    }
}
