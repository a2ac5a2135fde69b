//! What users stored with earlier releases, put into today's form. No other module knows those
//! releases. `tests/fixtures/stored` has files of each.
//!
//! Course files and their lock files have only gained keys, so they need nothing here.

pub mod languages;
pub mod results;

/// The name under which release e183432 may have written a test: `-9` for `-09`. It padded only
/// the counts that were listed in rising order.
pub fn old_test_name(name: &str) -> Option<String> {
    let (start, count) = name.rsplit_once('-')?;
    Some(format!("{start}-{}", count.parse::<u64>().ok()?))
}
