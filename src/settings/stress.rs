//! How long `--stress` searches.

use std::time::Duration;

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::Seconds;

/// For each problem. The search ends at whichever comes first; at least one of them is set.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Limits {
    #[serde(rename = "seconds", serialize_with = "write_seconds")]
    pub time: Option<Duration>,
    pub inputs: Option<usize>,
}

/// What one layer of options says.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stress {
    Off,
    On(Limits),
}

impl Limits {
    /// A number of inputs alone has no time limit, so that the search can be repeated exactly.
    pub fn new(seconds: Option<Seconds>, inputs: Option<usize>) -> Self {
        if seconds.is_none() && inputs.is_none() {
            return Self::default();
        }
        Self { time: seconds.map(|seconds| seconds.0), inputs }
    }
}

impl Default for Limits {
    fn default() -> Self {
        Self { time: Some(Duration::from_secs(20)), inputs: None }
    }
}

impl Stress {
    pub fn limits(self) -> Option<Limits> {
        match self {
            Self::Off => None,
            Self::On(limits) => Some(limits),
        }
    }
}

impl<'de> Deserialize<'de> for Stress {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(untagged, expecting = "expected true, false or a number of seconds")]
        enum Typed {
            Switch(bool),
            Seconds(f64),
        }

        match Typed::deserialize(from)? {
            Typed::Switch(false) => Ok(Self::Off),
            Typed::Switch(true) => Ok(Self::On(Limits::default())),
            Typed::Seconds(number) => {
                let seconds = number.to_string().parse().map_err(D::Error::custom)?;
                Ok(Self::On(Limits::new(Some(seconds), None)))
            }
        }
    }
}

fn write_seconds<S: Serializer>(time: &Option<Duration>, to: S) -> Result<S::Ok, S::Error> {
    time.map(Seconds).serialize(to)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::settings::{ClassOptions, ClassSettings};

    fn read(text: &str) -> Result<ClassSettings, toml::de::Error> {
        toml::from_str::<ClassOptions>(text).map(ClassSettings::resolve)
    }

    #[test]
    fn the_key_is_a_switch_or_a_time() {
        let time = |text| read(text).unwrap().stress.and_then(|limits| limits.time);
        assert_eq!(time("stress = true"), Some(Duration::from_secs(20)));
        assert_eq!(time("stress = 5"), Some(Duration::from_secs(5)));
        assert_eq!(time("stress = 0.5"), Some(Duration::from_millis(500)));
        assert_eq!(read("stress = false").unwrap().stress, None);

        let error = |text| read(text).err().unwrap().message().to_owned();
        assert!(error("stress = 'yes'").contains("true, false or a number of seconds"));
        assert!(error("stress = 0").contains("above 0"));
    }

    #[test]
    fn a_number_of_inputs_alone_has_no_time_limit() {
        assert_eq!(Limits::new(None, Some(9)), Limits { time: None, inputs: Some(9) });
    }

    #[test]
    fn shards_may_differ_in_it() {
        let record = |text| read(text).unwrap().record().for_scores();
        assert_eq!(record("stress = 5"), record(""));
    }
}
