//! Resolved settings in the form that is stored and compared.
//!
//! Each use starts from all the settings, and names those that it can do without. So a new
//! setting counts everywhere, until somebody gives a reason why it need not.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;

/// These only choose the tests, and tests are compared by their content.
const CHOICE_OF_TESTS: [&str; 7] =
    ["seed", "reference", "spec", "validator", "no_generate", "tests", "more_tests"];

/// By the keys of the course file.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Record(BTreeMap<String, Value>);

impl Record {
    pub(super) fn of(settings: &impl Serialize) -> Self {
        serde_json::to_value(settings).and_then(serde_json::from_value).unwrap_or_default()
    }

    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    pub fn get(&self, key: &str) -> Option<&Value> {
        self.0.get(key)
    }

    pub fn set(&mut self, key: &str, value: Value) {
        self.0.insert(key.to_owned(), value);
    }

    /// Whether the setting is anything but absent, off or empty.
    pub fn has_value_for(&self, key: &str) -> bool {
        match self.get(key) {
            None | Some(Value::Null | Value::Bool(false)) => false,
            Some(Value::Object(values)) => !values.is_empty(),
            Some(_) => true,
        }
    }

    /// What must be the same in results that are merged.
    pub fn for_scores(self) -> Self {
        // The layout only finds the contestants, and the others add explanations.
        self.without(&CHOICE_OF_TESTS).without(&["layout", "shrink", "debug", "stress"])
    }

    /// What must be the same for a cached verdict to be used.
    pub fn for_verdicts(self) -> Self {
        self.for_scores().without(&["scoring", "attempts", "ignore"])
    }

    /// What must be the same for a cached answer to be used. The reference has limits and flags of
    /// its own.
    pub fn for_answers(self) -> Self {
        self.for_verdicts().without(&[
            "time_limit",
            "output_limit",
            "compare",
            "extract",
            "number_format",
            "compile_flags",
        ])
    }

    fn without(mut self, keys: &[&str]) -> Self {
        self.0.retain(|key, _| !keys.contains(&key.as_str()));
        self
    }
}

impl IntoIterator for Record {
    type Item = (String, Value);
    type IntoIter = std::collections::btree_map::IntoIter<String, Value>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}
