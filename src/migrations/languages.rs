//! A user's language table may define a language that has been built in since.

use toml::Table;

/// Release bf7c5fb did not have them.
const ADDED_LATER: [&str; 4] = ["kotlin", "csharp", "dotnet", "ctd"];

/// Whether the user's `table` for a built-in language defines it, and does not only change keys.
pub fn is_own_definition(id: &str, table: &Table) -> bool {
    let has = |key: &str| table.contains_key(key);
    let mentions = |placeholder: &str| table.to_string().contains(placeholder);
    // These came with the first three of those languages.
    let is_newer = has("runtime") || has("flags") || mentions("{runtime}") || mentions("{flags}");

    let has_tools = has("tools") || !(mentions("{tool}") || mentions("{bin}"));
    let uses_source = has("compile") || mentions("{entry}") || mentions("{sources}");
    let is_complete = has("extensions") && has("run") && has_tools && uses_source;
    let is_like_older = table
        .get("like")
        .and_then(|like| like.as_str())
        .is_some_and(|like| !ADDED_LATER.contains(&like));
    ADDED_LATER.contains(&id) && !is_newer && (is_complete || is_like_older)
}

#[cfg(test)]
mod tests {
    use super::*;

    const WHOLE: &str = "extensions = ['x']\ntools = ['x']\nrun = ['{tool}', '{program}/{entry}']";

    #[test]
    fn only_what_worked_without_the_built_in_language_is_a_definition() {
        for (id, keys, expected) in [
            ("kotlin", WHOLE, true),
            ("csharp", "like = 'java'\nextensions = ['x']", true),
            ("python", WHOLE, false),
            ("kotlin", &format!("{WHOLE}\nruntime = 'java'"), false),
            ("dotnet", "like = 'csharp'", false),
            ("kotlin", "tools = ['x']\nrun = ['{tool}', '{entry}']", false),
            ("kotlin", "extensions = ['x']\nrun = ['{tool}', '{entry}']", false),
            ("kotlin", "extensions = ['x']\nrun = ['java', '-jar', 'verdikt.jar']", false),
        ] {
            assert_eq!(is_own_definition(id, &keys.parse().unwrap()), expected, "{id}: {keys}");
        }
    }
}
