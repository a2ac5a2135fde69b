//! The package's settings files, read as loosely as people write them.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use serde_json::{Map, Value};

use crate::files;

const MAX_BYTES: u64 = 1 << 20;

#[derive(Clone, Debug, Default)]
pub struct Yaml(pub Map<String, Value>);

impl Yaml {
    /// A file that is not there is empty.
    pub fn load(path: &Path, constants: &Constants) -> Result<Self> {
        let Ok(metadata) = path.metadata() else { return Ok(Self::default()) };
        ensure!(
            metadata.len() <= MAX_BYTES,
            "{} is larger than the limit of 1 MiB",
            path.display()
        );
        let text = constants.fill(&files::read_text(path)?);
        let value =
            serde_saphyr::from_str(&text).map_err(anyhow::Error::from).and_then(Self::from_value);
        value.with_context(|| format!("cannot read {}", path.display()))
    }

    pub fn from_value(value: Value) -> Result<Self> {
        match value {
            Value::Null => Ok(Self::default()),
            Value::Object(map) => Ok(Self(map)),
            _ => bail!("expected keys with values"),
        }
    }

    pub fn get(&self, key: &str) -> Option<&Value> {
        self.0.get(key).filter(|value| !value.is_null())
    }

    pub fn section(&self, key: &str) -> Result<Self> {
        Self::from_value(self.get(key).cloned().unwrap_or_default())
            .with_context(|| format!("`{key}`"))
    }

    pub fn text(&self, key: &str) -> Option<String> {
        self.get(key).map(plain)
    }

    pub fn words(&self, key: &str) -> Vec<String> {
        self.get(key).map(words).unwrap_or_default()
    }

    pub fn number(&self, key: &str) -> Result<Option<f64>> {
        let parse = |text: String| {
            let number = text.parse::<f64>().ok().filter(|number| number.abs() < 1e15);
            number.with_context(|| format!("`{key}` must be a number, not {text}"))
        };
        self.text(key).map(parse).transpose()
    }

    /// A number above 0, and no more than `most`.
    pub fn positive(&self, key: &str, most: f64) -> Result<Option<f64>> {
        let number = self.number(key)?;
        ensure!(
            number.is_none_or(|it| it > 0.0 && it <= most),
            "`{key}` must be above 0 and at most {most}"
        );
        Ok(number)
    }

    pub fn unknown_keys<'a>(&'a self, known: &'a str) -> impl Iterator<Item = &'a String> {
        self.0.keys().filter(move |key| known.split_whitespace().all(|known| known != *key))
    }
}

/// The items of a list, or the words of a string.
pub fn words(value: &Value) -> Vec<String> {
    match value {
        Value::Null => Vec::new(),
        Value::Array(items) => items.iter().map(plain).collect(),
        other => plain(other).split_whitespace().map(String::from).collect(),
    }
}

fn plain(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), String::from)
}

/// What `{{name}}` and `{{name.variant}}` stand for.
#[derive(Clone, Default)]
pub struct Constants(BTreeMap<String, String>);

impl Constants {
    pub fn new(section: &Yaml) -> Self {
        let mut constants = BTreeMap::new();
        for (name, value) in &section.0 {
            let variants = value
                .as_object()
                .cloned()
                .unwrap_or_else(|| Map::from_iter([("value".into(), value.clone())]));
            constants.extend(variants.get("value").map(|value| (name.clone(), plain(value))));
            constants.extend(
                variants.iter().map(|(variant, value)| (format!("{name}.{variant}"), plain(value))),
            );
        }
        Self(constants)
    }

    pub fn fill(&self, text: &str) -> String {
        let fill = |text: String, (name, value): (&String, &String)| {
            text.replace(&format!("{{{{{name}}}}}"), value)
        };
        // A value that holds braces could otherwise double the text at every step.
        self.0.iter().filter(|(_, value)| !value.contains("{{")).fold(text.to_owned(), fill)
    }
}
