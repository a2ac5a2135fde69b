//! The contestant's other files, which the compiler can read but is not asked to compile.
//!
//! The compiler then finds what it needs by its own rules. Every file that it can read is also
//! part of the cache's key. So a log, a document or another program is left out, unless its name
//! occurs anywhere in a file that is in.

use super::candidate::Candidate;
use super::companions::{self, Neighbours};
use super::naming::{Naming, PathPart};
use crate::files::base_name;
use crate::sandbox::MIB;
use crate::text;

/// For one submission. The nearest files come first.
const MAX_BYTES: u64 = 32 * MIB;

/// `chosen` is the entry and then its companions. `others` are all the files around them.
pub fn around<'a>(
    naming: &Naming,
    chosen: &[&Candidate<'_>],
    others: &'a [Candidate<'a>],
    neighbours: Neighbours,
) -> Vec<&'a Candidate<'a>> {
    let entry = chosen[0];
    let language = &entry.language;
    if language.is_executable() {
        return Vec::new();
    }

    let mut remaining = companions::nearest_first(entry, others);
    remaining.retain(|file| chosen.iter().all(|taken| taken.name != file.name));
    if compiles_whole_folder(chosen) {
        remaining.retain(|file| !file.is_source());
    }

    let depth = shared_depth(chosen);
    let is_inside =
        |file: &Candidate<'_>| companions::shared_folders(&file.name, &entry.name) >= depth;
    let has_chosen_namesake = |file: &Candidate<'_>| {
        chosen.iter().any(|taken| base_name(&taken.name) == base_name(&file.name))
    };

    let mut found: Vec<&Candidate<'_>> = Vec::new();
    if neighbours == Neighbours::SameAuthor {
        found.extend(remaining.extract_if(.., |file| is_inside(file) && is_part(naming, file)));
    }

    let mut visible = Vec::new();
    let mut room = MAX_BYTES;
    let mut unread: Vec<Vec<u8>> = chosen.iter().map(|file| file.item.head(MIB)).collect();
    loop {
        for file in found.drain(..) {
            let content = file.item.head(room + 1);
            if let Some(left) = room.checked_sub(content.len() as u64) {
                room = left;
                visible.push(file);
                unread.push(content);
            }
        }
        let Some(content) = unread.pop() else { return visible };

        // A file further up moves the root of the build, so its name alone is not enough.
        let text = text::decode(&content[..content.len().min(MIB as usize)]);
        let leads_up = text.contains("../");
        found.extend(remaining.extract_if(.., |file| {
            let is_new_header = language.is_header(&file.name) && !has_chosen_namesake(file);
            (is_inside(file) || leads_up || is_new_header) && is_named_in(&text, file)
        }));
    }
}

/// How many leading folders all of `files` share.
pub fn shared_depth(files: &[&Candidate<'_>]) -> usize {
    let depths = files.iter().map(|file| companions::shared_folders(&file.name, &files[0].name));
    depths.min().unwrap_or(0)
}

/// Such a tool compiles every source that it sees, and would compile a draft too.
fn compiles_whole_folder(chosen: &[&Candidate<'_>]) -> bool {
    let project_file = chosen[0].language.recipe.project_file.as_deref();
    chosen.iter().any(|file| Some(base_name(&file.name)) == project_file)
}

/// Whether it is code, and not a program of its own.
fn is_part(naming: &Naming, file: &Candidate<'_>) -> bool {
    if !file.is_source() {
        return file.language.is_header(&file.name);
    }
    let mention = naming.mention_in(&file.name);
    let is_named_for_problem = mention.is_some_and(|mention| mention.part == PathPart::FileName);
    !is_named_for_problem && !file.looks_like_entry()
}

fn is_named_in(text: &str, file: &Candidate<'_>) -> bool {
    let name = base_name(&file.name);
    if name.contains('.') {
        return file.language.is_named_in(text, &file.name);
    }
    // A bare word is more often a variable, as `sum` is beside the executable `sum`.
    ["\"", "'", ">"].iter().any(|quote| text.contains(&format!("{name}{quote}")))
}
