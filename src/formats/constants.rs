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
            let variants = value
                .as_object()
                .cloned()
                .unwrap_or_else(|| Map::from_iter([("value".into(), value)]));
            for (variant, value) in
                variants.iter().filter_map(|(variant, it)| Some((variant, it.as_str()?)))
            {
                constants.extend((variant == "value").then(|| (name.clone(), value.to_owned())));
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
