//! Files that the teacher adds to a contestant's work, such as those that came by e-mail.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::item::{Batch, Item, Origin};
use super::listing;
use super::naming::Naming;
use super::work::{Handin, Placed};
use crate::files;
use crate::report::{Contestant, NotFound};

#[derive(Clone)]
pub struct Addition {
    /// A name, or a platform's id.
    pub contestant: String,
    /// Each as the teacher wrote it, and as it is reached from here.
    pub paths: Vec<(PathBuf, PathBuf)>,
    /// Where the teacher wrote it, for messages.
    pub place: String,
}

impl Addition {
    pub(super) fn may_be_for(&self, contestant: &Contestant) -> bool {
        contestant.is_called(&self.contestant)
    }

    /// Takes the contestant's hand-ins out of `waiting`, and joins them. None if there are none.
    pub(super) fn take_handin(
        &self,
        naming: &Naming,
        waiting: &mut Vec<Placed>,
    ) -> Result<Option<Placed>> {
        let mut contestants: Vec<Contestant> = Vec::new();
        for Placed { handin, .. } in waiting.iter() {
            if contestants.iter().all(|known| known.name != handin.contestant.name) {
                contestants.push(handin.contestant.clone());
            }
        }
        let name = match Contestant::find(&contestants, &self.contestant) {
            Ok(found) => found.name.clone(),
            Err(NotFound::Nobody { .. }) => return Ok(None),
            Err(several) => bail!(several),
        };

        let mut joined: Option<Placed> = None;
        for mut part in waiting.extract_if(.., |part| part.handin.contestant.name == name) {
            name_problem_in_items(naming, &mut part.handin);
            let Some(first) = &mut joined else {
                joined = Some(part);
                continue;
            };
            let is_same_person = part.handin.contestant.id.is_some() || part.origin == first.origin;
            ensure!(is_same_person, "several contestants are called `{name}`");
            first.handin.contestant.late |= part.handin.contestant.late;
            first.handin.items.extend(part.handin.items);
        }
        Ok(joined)
    }

    pub(super) fn items(&self, naming: &Naming, excluded: &[PathBuf]) -> Result<Vec<Item>> {
        let mut items = Vec::new();
        for (typed, path) in &self.paths {
            let listed = list(naming, typed, path, excluded);
            items.extend(listed.with_context(|| format!("cannot use {}", path.display()))?);
        }
        Ok(items)
    }
}

fn list(naming: &Naming, typed: &Path, path: &Path, excluded: &[PathBuf]) -> Result<Vec<Item>> {
    let real = path.canonicalize()?;
    let shown = typed.display().to_string();
    let mut items;
    if real.is_dir() {
        items = listing::list_folder(&real, excluded, usize::MAX)?;
        items.retain(|item| !item.is_folder());
        ensure!(!items.is_empty(), "it holds no file");
        for item in &mut items {
            item.path = format!("{}/{}", shown.trim_end_matches('/'), item.path);
        }
    } else {
        ensure!(real.is_file(), "it is not an ordinary file");
        // An unreadable file would look empty later, so report it now.
        std::fs::File::open(&real)?;
        items = vec![Item::new(shown, files::name(typed), Origin::Disk(real.clone()))];
    }

    // `mail/sum/a.c` is for `sum`.
    let folder = if real.is_dir() { typed } else { files::parent(typed) };
    let problem =
        folder.ancestors().map(files::name).find(|name| naming.names_only_a_problem(name));
    for item in &mut items {
        item.batch = Batch::Added;
        if let Some(problem) = &problem {
            item.name = format!("{problem}/{}", item.name);
        }
    }
    Ok(items)
}

/// A folder around a hand-in speaks only for that hand-in, and not for what is joined to it.
fn name_problem_in_items(naming: &Naming, handin: &mut Handin) {
    if handin.items.iter().any(|item| naming.mention_in(&item.name).is_some()) {
        return;
    }
    if let Some(folder) = handin.context.iter().find(|name| naming.names_only_a_problem(name)) {
        handin.move_into(&folder.clone());
    }
}
