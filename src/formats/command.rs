//! Splits a generator's command into words. No shell runs it, so only quotes have a meaning.

use anyhow::{Context, Result};

/// These stand in for characters that must not get the meaning that they have in a shell.
const HASH: &str = "\0";
const BACKSLASH: &str = "\u{1}";

/// As BAPCtools does: by the shell's quoting, but `#` starts no comment.
pub fn split(command: &str) -> Result<Vec<String>> {
    let words = shlex::split(&command.replace('#', HASH)).with_context(|| {
        format!("a quote is not closed in `{}`", command.replace(BACKSLASH, "\\"))
    })?;
    Ok(words.iter().map(|word| word.replace(HASH, "#")).collect())
}

/// Polygon runs on Windows, where a backslash is special only before a double quote.
pub fn split_keeping_backslashes(command: &str) -> Result<Vec<String>> {
    let protected = command.replace('\\', BACKSLASH).replace(&format!("{BACKSLASH}\""), "\\\"");
    Ok(split(&protected)?.iter().map(|word| word.replace(BACKSLASH, "\\")).collect())
}
