//! The package's settings files. Every scalar is kept as it was typed, so `no`, `010` and `1.50`
//! reach a program unchanged; the types here then say what each key means.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::de::{
    self, DeserializeOwned, DeserializeSeed, IgnoredAny, MapAccess, SeqAccess, Visitor,
};
use serde::{Deserialize, Deserializer};
use serde_json::{Map, Value};

use crate::files;
use crate::formats::constants::Constants;

const MAX_BYTES: u64 = 1 << 20;

/// The keys that a struct does not know.
pub type OtherKeys = BTreeMap<String, Value>;

/// A file that is not there is empty.
pub fn load(path: &Path, constants: &Constants) -> Result<Map<String, Value>> {
    let Ok(metadata) = path.metadata() else { return Ok(Map::new()) };
    ensure!(metadata.len() <= MAX_BYTES, "{} is larger than the limit of 1 MiB", path.display());
    let map = parse(&constants.fill(&files::read_text(path)?)).and_then(into_map);
    map.with_context(|| format!("cannot read {}", path.display()))
}

pub fn into_map(value: Value) -> Result<Map<String, Value>> {
    let map: Option<_> = serde_json::from_value(value).ok().context("expected keys with values")?;
    Ok(map.unwrap_or_default())
}

/// A key with no value counts as absent.
pub fn typed<T: DeserializeOwned>(mut map: Map<String, Value>) -> Result<T> {
    map.retain(|_, value| !value.is_null());
    serde_path_to_error::deserialize(Value::Object(map))
        .map_err(|error| anyhow::anyhow!("`{}`: {}", error.path(), error.inner()))
}

/// A reader gives a scalar's text only to whoever expects a string, so a first reading finds out
/// where the scalars are.
pub fn parse(text: &str) -> Result<Value> {
    let options = || serde_saphyr::options! { non_finite_float_policy: serde_saphyr::NonFiniteFloatPolicy::AsString };
    let shape: Shape = serde_saphyr::from_str_with_options(text, options()).map_err(|error| {
        anyhow::anyhow!(
            error.to_string().replace(", set DuplicateKeyPolicy in Options if acceptable", "")
        )
    })?;
    if matches!(shape, Shape::Null) {
        return Ok(Value::Null);
    }
    Ok(serde_saphyr::with_deserializer_from_str_with_options(text, options(), |it| {
        (&shape).deserialize(it)
    })?)
}

/// As YAML that other tools read alike: the items of a list are always strings.
pub fn write(map: &Map<String, Value>) -> String {
    let is_plain = |text: &&str| {
        text.starts_with(char::is_alphanumeric)
            && text.chars().all(|c| c.is_alphanumeric() || " _+-./".contains(c))
    };
    let shown = |value: &Value| {
        value.as_str().filter(is_plain).map_or_else(|| value.to_string(), String::from)
    };
    map.iter().map(|(key, value)| format!("{key}: {}\n", shown(value))).collect()
}

enum Shape {
    Null,
    Scalar,
    List(Vec<Shape>),
    Map(Vec<Shape>),
}

struct ShapeVisitor;

macro_rules! scalars {
    ($($visit:ident($kind:ty)),*) => {
        $(fn $visit<E>(self, _: $kind) -> Result<Shape, E> { Ok(Shape::Scalar) })*
    };
}

impl<'de> Visitor<'de> for ShapeVisitor {
    type Value = Shape;

    fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str("YAML")
    }

    scalars!(
        visit_bool(bool),
        visit_i64(i64),
        visit_u64(u64),
        visit_i128(i128),
        visit_u128(u128),
        visit_f64(f64),
        visit_str(&str)
    );

    fn visit_unit<E>(self) -> Result<Shape, E> {
        Ok(Shape::Null)
    }

    fn visit_none<E>(self) -> Result<Shape, E> {
        Ok(Shape::Null)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Shape, A::Error> {
        std::iter::from_fn(|| items.next_element().transpose())
            .collect::<Result<_, _>>()
            .map(Shape::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Shape, A::Error> {
        let entries = std::iter::from_fn(|| entries.next_entry::<IgnoredAny, Shape>().transpose());
        entries.map(|entry| Ok(entry?.1)).collect::<Result<_, _>>().map(Shape::Map)
    }
}

impl<'de> Deserialize<'de> for Shape {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_any(ShapeVisitor)
    }
}

impl<'de> DeserializeSeed<'de> for &Shape {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<Value, D::Error> {
        match self {
            Shape::Null => IgnoredAny::deserialize(from).map(|_| Value::Null),
            Shape::Scalar => String::deserialize(from).map(Value::String),
            Shape::List(shapes) => from.deserialize_seq(Children(shapes)),
            Shape::Map(shapes) => from.deserialize_map(Children(shapes)),
        }
    }
}

struct Children<'a>(&'a [Shape]);

impl<'de> Visitor<'de> for Children<'_> {
    type Value = Value;

    fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str("a list or a map")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Value, A::Error> {
        let shapes = self.0.iter().chain([&Shape::Null]);
        shapes.map_while(|shape| items.next_element_seed(shape).transpose()).collect()
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Value, A::Error> {
        let (mut map, mut shapes) = (Map::new(), self.0.iter());
        while let Some(key) = entries.next_key::<Option<String>>()? {
            map.insert(
                key.unwrap_or_default(),
                entries.next_value_seed(shapes.next().unwrap_or(&Shape::Null))?,
            );
        }
        Ok(Value::Object(map))
    }
}

/// The items of a list, or the words of a string.
#[derive(Clone, Default, Deserialize)]
#[serde(try_from = "Value")]
pub struct Words(pub Vec<String>);

impl TryFrom<Value> for Words {
    type Error = &'static str;

    fn try_from(value: Value) -> Result<Self, Self::Error> {
        let words = match &value {
            Value::Null => Some(Vec::new()),
            Value::String(text) => Some(text.split_whitespace().map(String::from).collect()),
            Value::Array(items) => {
                let word = |item: &Value| {
                    item.as_str().or(item.is_null().then_some("null")).map(String::from)
                };
                items.iter().map(word).collect()
            }
            _ => None,
        };
        words.map(Self).ok_or("expected a string, or a list of strings")
    }
}

#[derive(Clone, Copy)]
pub struct Number(pub f64);

impl<'de> Deserialize<'de> for Number {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let text = String::deserialize(from)?;
        let number =
            text.trim().replace('_', "").parse::<f64>().ok().filter(|number| number.abs() < 1e15);
        number.map(Self).ok_or_else(|| de::Error::custom(format!("must be a number, not {text}")))
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn scalars_stay_as_typed() {
        let parsed =
            super::parse("a: &x [n, 010, 1.50, 1e9, .inf, '~']\nb: {~: *x, 1: }\nc: |\n  1\n")
                .unwrap();
        let list = ["n", "010", "1.50", "1e9", ".inf", "~"];
        assert_eq!(parsed, serde_json::json!({"a": list, "b": {"": list, "1": null}, "c": "1\n"}));
    }
}
