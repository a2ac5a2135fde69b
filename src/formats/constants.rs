//! A package's constants, which are filled into its programs and its settings files.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::{Map, Value};

/// What `{{name}}` and `{{name.variant}}` stand for.
#[derive(Clone, Default, Deserialize)]
#[serde(from = "Map<String, Value>")]
pub struct Constants(BTreeMap<String, String>);

impl From<Map<String, Value>> for Constants {
    fn from(section: Map<String, Value>) -> Self {
        let mut constants = BTreeMap::new();
        for (name, value) in section {
            let variants = match value {
                Value::Object(variants) => variants,
                single => Map::from_iter([("value".into(), single)]),
            };
            for (variant, value) in &variants {
                let Some(value) = value.as_str() else { continue };
                if variant == "value" {
                    constants.insert(name.clone(), value.to_owned());
                }
                constants.insert(format!("{name}.{variant}"), value.to_owned());
            }
        }
        Self(constants)
    }
}

impl Constants {
    pub fn fill(&self, text: &str) -> String {
        let fill = |text: String, (name, value): (&String, &String)| {
            text.replace(&format!("{{{{{name}}}}}"), value)
        };
        // A value that holds braces could otherwise double the text at every step.
        self.0.iter().filter(|(_, value)| !value.contains("{{")).fold(text.to_owned(), fill)
    }
}
