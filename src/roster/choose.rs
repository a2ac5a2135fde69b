//! Turns a contestant's files into submissions, and accounts for the rest.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use super::companions::{self, Candidate};
use super::item::{self, Item, NoRoom, Origin, Unpacker};
use super::naming::{Mention, composed, file_name, stem};
use super::rank::Tie;
use super::{Chosen, Finder, Handin, Work, lms};
use crate::files;
use crate::program::{Language, Source, SourceFile};
use crate::report::Contestant;

impl Finder<'_> {
    /// The name without what mail programs and browsers add: `chomp.c.txt`, `chomp.c (1)`.
    pub(super) fn source_name(&self, name: &str) -> String {
        let without_txt = name
            .split_at_checked(name.len().saturating_sub(4))
            .filter(|(_, end)| end.eq_ignore_ascii_case(".txt"));
        let without_number = name.strip_suffix(')').and_then(|rest| rest.rsplit_once(" ("));
        let shorter = without_txt.or(without_number).map(|(start, _)| start);
        composed(
            shorter
                .filter(|it| {
                    self.languages.of_file(it).is_some()
                        || self.languages.iter().any(|language| language.is_header(it))
                })
                .unwrap_or(name),
        )
    }

    pub(super) fn language_of(&self, item: &Item) -> Option<(String, Arc<Language>)> {
        if matches!(item.origin, Origin::Folder | Origin::Refused(_)) {
            return None;
        }
        let name = self.source_name(&item.name);
        let language = self
            .languages
            .of_file(file_name(&name))
            .or_else(|| self.languages.of_executable(&item.head(32)))?;
        Some((name, language))
    }

    /// Those of `items` that are programs.
    pub(super) fn candidates<'a>(
        &self,
        items: impl IntoIterator<Item = &'a Item>,
    ) -> Vec<Candidate<'a>> {
        items
            .into_iter()
            .filter_map(|item| Some(Candidate::new(item, self.language_of(item)?)))
            .collect()
    }

    pub(super) fn choose(
        &self,
        handin: Handin,
        (given, origin): (&Path, &Path),
        warnings: &mut Vec<String>,
    ) -> Result<Work> {
        let Handin { contestant, items, context } = handin;
        let mut unpacker = Unpacker::new(self.workspace);
        let mut items = unpacker.expand(follow_links(items), 0)?;
        items.retain(|item| !item.is_folder());
        let usable: Vec<&Item> = items.iter().filter(|item| item.clutter().is_none()).collect();
        let candidates = self.candidates(usable.iter().copied());
        let mut reasons: BTreeMap<&str, String> = BTreeMap::new();
        let mut work = Work {
            contestant,
            submissions: BTreeMap::new(),
            ignored: Vec::new(),
            given: given.to_owned(),
            origin: origin.to_owned(),
        };
        for (problem, rivals) in self.rank(&candidates, &context, &mut reasons) {
            let Some((entry, others)) = rivals.split_first() else { continue };
            let path = &entry.candidate.item.path;
            let mut chosen = match self.gather(entry.candidate, &usable, true, &mut unpacker) {
                Ok(chosen) => chosen,
                Err(error) if error.is::<NoRoom>() => return Err(error),
                Err(error) => {
                    reasons.insert(path, format!("the archive is refused: {error:#}"));
                    continue;
                }
            };
            let mut equals = Vec::new();
            for rival in others {
                let own = &rival.candidate.item.path;
                reasons.insert(own, format!("{path} was chosen over it"));
                if rival.could_replace(entry) && !chosen.companions.contains(own) {
                    chosen.notes.push(format!("chosen over {own}, which could also be the entry"));
                    equals.extend(rival.is_level_with(entry).then_some(own));
                }
            }
            warnings.extend(equals.first().map(|other| {
                let more = if equals.len() > 1 { format!(" and {} more", equals.len() - 1) } else { String::new() };
                format!("{path} was chosen over {other}{more}; if they are by different contestants, see --layout")
            }));
            chosen.notes.truncate(5);
            if entry.tie == Tie::Assumed && self.naming.only_problem().is_none() {
                chosen.notes.push("its problem was told from the folder around it".to_owned());
            }
            work.submissions.insert(problem, chosen);
        }
        let judged: HashSet<&String> = work
            .submissions
            .values()
            .flat_map(|it| it.companions.iter().chain([&it.path]))
            .collect();
        for item in items.iter().filter(|item| !judged.contains(&item.path)) {
            let reason = match &item.origin {
                Origin::Refused(reason) => reason.clone(),
                _ => item
                    .clutter()
                    .map(String::from)
                    .or_else(|| reasons.remove(item.path.as_str()))
                    .unwrap_or_else(|| self.why_not(item).to_owned()),
            };
            let is_for_missing = matches!(
                self.naming.mention_in(&item.name),
                Some((Mention::Graded(problem), _)) if !work.submissions.contains_key(&problem)
            );
            if (is_for_missing && item.clutter().is_none())
                || reason.starts_with("the archive")
                || reason.starts_with("cannot be read")
            {
                warnings.push(format!("{}: {reason}", item.path));
            }
            work.ignored.push(item.ignored(reason));
        }
        Ok(work)
    }

    /// A file that the user named is judged, whatever it is called.
    pub(super) fn choose_file(&self, path: &Path, real: &Path) -> Result<Work> {
        ensure!(real.is_file(), "it is not an ordinary file");
        std::fs::File::open(real)?;
        let item = Item {
            path: path.display().to_string(),
            name: files::name(real),
            origin: Origin::Disk(real.to_owned()),
        };
        let entry = Candidate::new(
            &item,
            self.language_of(&item)
                .context("it is neither a source in a known language nor an executable")?,
        );
        let mut names = vec![stem(&entry.name).to_owned()];
        names.extend(real.ancestors().skip(1).take(4).map(files::name));
        let problem = self.naming.only_problem().or_else(|| self.first_graded(&names));
        let problem =
            problem.context("its name does not say which problem it is for: give --problem")?;

        let mut siblings = item::list_folder(files::parent(real), &[], 1).unwrap_or_default();
        siblings.retain(|it| matches!(it.origin, Origin::Disk(_)) && it.clutter().is_none());
        siblings
            .iter_mut()
            .for_each(|it| it.path = path.with_file_name(&it.name).display().to_string());
        let chosen = self.gather(
            &entry,
            &siblings.iter().collect::<Vec<&Item>>(),
            false,
            &mut Unpacker::new(self.workspace),
        )?;
        let (contestant, origin) = self.author(real, &names[0]);
        let submissions = BTreeMap::from([(problem, chosen)]);
        Ok(Work {
            contestant,
            submissions,
            ignored: Vec::new(),
            origin: origin.into(),
            given: path.into(),
        })
    }

    /// Whose a lone file is, by its own name or else its folder's, and the folder that tells.
    fn author<'a>(&self, file: &'a Path, stem: &str) -> (Contestant, &'a Path) {
        let mut folder = files::parent(file);
        if self.naming.is_for_problem(&files::name(folder)) {
            folder = files::parent(folder);
        }
        let name = match files::name(folder) {
            name if name.is_empty() || !self.naming.is_plain(stem) => self.naming.owner(stem),
            name => composed(&name),
        };
        let on_platform =
            [file, folder].into_iter().find_map(|it| lms::author(&files::name(it), &self.naming));
        (on_platform.unwrap_or(Contestant { name, id: None }), folder)
    }

    fn gather(
        &self,
        entry: &Candidate<'_>,
        items: &[&Item],
        by_definitions: bool,
        unpacker: &mut Unpacker<'_>,
    ) -> Result<Chosen> {
        let as_own = |item: &&'_ Item| (self.source_name(&item.name), Arc::clone(&entry.language));
        let readable = items.iter().filter(|item| !matches!(item.origin, Origin::Refused(_)));
        let others: Vec<Candidate<'_>> =
            readable.map(|item| Candidate::new(item, as_own(item))).collect();
        let companions = companions::of(entry, &others, by_definitions);
        let depth = entry.name.split('/').count() - 1;
        let root = companions
            .iter()
            .map(|it| companions::shared_folders(&it.name, &entry.name))
            .fold(depth, usize::min);
        let file = |it: &Candidate<'_>| {
            let name = it.name.split('/').skip(root).collect::<Vec<&str>>().join("/");
            ensure!(files::stays_inside(&name), "{name} is no usable name for a file");
            Ok(SourceFile { name, path: unpacker.on_disk(it.item)? })
        };
        let files = [entry]
            .into_iter()
            .chain(companions.iter().copied())
            .map(file)
            .collect::<Result<_>>()?;
        Ok(Chosen {
            path: entry.item.path.clone(),
            source: Source { language: Arc::clone(&entry.language), files },
            companions: companions.iter().map(|it| it.item.path.clone()).collect(),
            notes: Vec::new(),
        })
    }

    fn why_not(&self, item: &Item) -> &'static str {
        let name = item.name.to_lowercase();
        let ends =
            |extensions: &str| extensions.split(' ').any(|extension| name.ends_with(extension));
        if self.languages.iter().any(|language| language.is_header(&name)) {
            "a header that no entry includes"
        } else if ends(".rar .7z .tar .gz .tgz .xz .bz2") {
            "the archive is not a zip: unpack it first"
        } else if ends(".exe") {
            "a Windows program"
        } else if ends(".cs .kt .rb .php .scala .ml .lua .ts .swift .m .r .jl .lisp .ipynb") {
            "its language is not in the language table"
        } else {
            "not a program"
        }
    }
}

/// A link counts only if it leads to another of the same contestant's files.
fn follow_links(mut items: Vec<Item>) -> Vec<Item> {
    let own: HashSet<std::path::PathBuf> = items
        .iter()
        .filter_map(
            |item| if let Origin::Disk(path) = &item.origin { Some(path.clone()) } else { None },
        )
        .collect();
    for item in &mut items {
        if let Origin::Link(link) = &item.origin {
            let target = link.canonicalize().ok().filter(|target| own.contains(target));
            item.origin = target.map_or_else(
                || {
                    Origin::Refused(
                        "a symbolic link that leads to no file of this submission".to_owned(),
                    )
                },
                Origin::Disk,
            );
        }
    }
    items
}
