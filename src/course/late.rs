//! The table `[late]` of the course file.

use anyhow::bail;
use serde::{Deserialize, Deserializer};

use crate::report::{LateRule, Points};
use crate::settings;

#[derive(Deserialize)]
pub(super) struct LateSection {
    late: Option<LateTable>,
}

#[derive(Default, Deserialize)]
#[serde(default, expecting = "a table with `percent` or `percent_per_day`")]
pub(super) struct LateTable {
    #[serde(deserialize_with = "read_percent")]
    percent: Points,
    #[serde(deserialize_with = "read_percent")]
    percent_per_day: Points,
    #[serde(deserialize_with = "read_minutes")]
    grace_minutes: u64,
    #[serde(deserialize_with = "read_some_percent")]
    max_percent: Option<Points>,
}

impl LateSection {
    pub fn rule(self) -> Option<LateRule> {
        let LateTable { percent, percent_per_day, grace_minutes, max_percent } = self.late?;
        Some(LateRule { percent, percent_per_day, grace_minutes, max_percent })
    }
}

fn read_percent<'de, D: Deserializer<'de>>(from: D) -> Result<Points, D::Error> {
    settings::read_number(from, |text| match text.parse() {
        Ok(percent @ 0.0..=100.0) => Ok(Points(percent)),
        _ => bail!("expected a percentage from 0 to 100"),
    })
}

fn read_some_percent<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Points>, D::Error> {
    read_percent(from).map(Some)
}

fn read_minutes<'de, D: Deserializer<'de>>(from: D) -> Result<u64, D::Error> {
    settings::read_number(from, |text| match text.parse() {
        Ok(minutes) => Ok(minutes),
        Err(_) => bail!("expected a whole number of minutes, at least 0"),
    })
}
