//! The warning for a key that is not read. One that holds the checker's flags changes verdicts.

use serde_json::Value;

use crate::notice::{Notice, Package};

/// The places that the checker's flags are read from.
pub const IN_PROBLEM: &str = "`validator_flags` in problem.yaml";
pub const IN_LEGACY_GROUP: &str = "`output_validator_flags` in testdata.yaml";
pub const IN_GROUP: &str = "`output_validator_args` in test_group.yaml";

/// `place` is where the checker's flags belong, in case that is what the key holds.
pub fn notice(file: String, key: &str, value: &Value, place: &'static str) -> Notice {
    let text = format!("{key} {value}");
    let key = key.to_owned();
    let is_tolerance = text.contains("tolerance");
    if is_tolerance || text.contains("case_sensitive") || text.contains("space_change_sensitive") {
        Package::MisplacedFlags { file, key, is_tolerance, place }.into()
    } else {
        Package::UnknownKey { file, key }.into()
    }
}
