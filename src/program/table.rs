//! The built-in language table, with a user's file laid over it.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result, bail};
use serde::Deserialize;
use toml::Table;

use crate::migrations::languages::is_own_definition;

const FORMAT: i64 = 1;

/// By the language's id.
pub(super) type Tables = BTreeMap<String, Table>;

pub(super) struct Merged {
    pub tables: Tables,
    /// The languages that the user's file does not define.
    pub built_in: BTreeSet<String>,
}

pub(super) fn parse(text: &str) -> Result<Tables> {
    #[derive(Deserialize)]
    #[serde(deny_unknown_fields)]
    struct File {
        format: Option<i64>,
        #[serde(default)]
        languages: Tables,
    }
    match toml::from_str(text)? {
        File { format: None | Some(FORMAT), languages } => Ok(languages),
        File { format: Some(other), .. } => {
            bail!("it has format {other}, and this verdikt reads {FORMAT}")
        }
    }
}

pub(super) fn merge(built_in: Tables, user: &Tables) -> Result<Merged> {
    let is_redefined = |id: &str| user.get(id).is_some_and(|own| is_own_definition(id, own));
    let mut kept = built_in.clone();
    kept.retain(|id, _| !is_redefined(id));
    // A built-in language is like the built-in one, and not like the user's namesake of it.
    for (id, table) in &mut kept {
        if table.get("like").and_then(|like| like.as_str()).is_some_and(is_redefined) {
            *table = inherited(&built_in, id)?;
        }
    }

    let built_in = kept.keys().cloned().collect();
    for (id, changes) in user {
        overlay(kept.entry(id.clone()).or_default(), changes.clone());
    }
    Ok(Merged { built_in, tables: kept })
}

/// Whoever states how to compile or to run gets just that, with no other way tried before or after.
fn overlay(base: &mut Table, changes: Table) {
    if changes.contains_key("compile") || changes.contains_key("flags") {
        base.remove("variants");
        base.remove("optional_flags");
        base.remove("compile_server");
    }
    if changes.contains_key("run") || changes.contains_key("environment") {
        base.remove("fork_server");
    }
    base.extend(changes);
}

/// A language's keys, with those of the languages that it is `like`.
pub(super) fn inherited(tables: &Tables, id: &str) -> Result<Table> {
    let mut table = tables[id].clone();
    for _ in 0..tables.len() {
        let Some(like) = table.remove("like") else { return Ok(table) };
        let base = like.as_str().and_then(|like| tables.get(like));
        let mut base = base.with_context(|| format!("`like` names no language: {like}"))?.clone();
        base.remove("name");
        overlay(&mut base, table);
        table = base;
    }
    bail!("`like` goes round in a circle")
}
