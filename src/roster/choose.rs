//! Picks each problem's entry among a contestant's files, and accounts for the rest.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use super::companions::{self, Candidate};
use super::item::{self, Item, NoRoom, Origin, Unpacker};
use super::naming::{Mention, composed, copy_number, file_name, stem};
use super::{Chosen, Finder, Handin, Work};
use crate::files;
use crate::program::{Language, Source, SourceFile};
use crate::report::Contestant;

/// How a file came to be counted for a problem, the surest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Tie {
    FileName,
    FolderName,
    Assumed,
}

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

    pub(super) fn choose(
        &self,
        handin: Handin,
        origin: &str,
        warnings: &mut Vec<String>,
    ) -> Result<Work> {
        let Handin { contestant, items, context } = handin;
        let mut unpacker = Unpacker::new(self.workspace);
        let mut items = unpacker.expand(follow_links(items), 0)?;
        items.retain(|item| !item.is_folder());
        let usable: Vec<&Item> = items.iter().filter(|item| item.clutter().is_none()).collect();
        let candidates: Vec<Candidate<'_>> = usable
            .iter()
            .filter_map(|item| Some(Candidate::new(item, self.language_of(item)?)))
            .collect();
        let mut reasons: BTreeMap<&str, String> = BTreeMap::new();
        let mut work = Work {
            contestant,
            submissions: BTreeMap::new(),
            ignored: Vec::new(),
            origin: origin.to_owned(),
        };
        for (problem, rivals) in self.rank(&candidates, &context, &mut reasons) {
            let Some((tie, entry)) = rivals.first().copied() else { continue };
            match self.gather(entry, &usable, true, &mut unpacker) {
                Ok(mut chosen) => {
                    let passed_over = rivals[1..]
                        .iter()
                        .map(|(_, it)| it)
                        .filter(|it| !chosen.companions.contains(&it.item.path));
                    for rival in passed_over {
                        reasons.insert(
                            &rival.item.path,
                            format!("{} was chosen over it", file_name(&entry.item.path)),
                        );
                        if rival.may_start()
                            && rival.language.is_executable() == entry.language.is_executable()
                        {
                            chosen.notes.push(format!(
                                "chosen over {}, which could also be the entry",
                                rival.item.path
                            ));
                        }
                    }
                    chosen.notes.truncate(5);
                    if tie == Tie::Assumed && self.naming.only_problem().is_none() {
                        chosen
                            .notes
                            .push("its problem was told from the folder around it".to_owned());
                    }
                    work.submissions.insert(problem, chosen);
                }
                Err(error) if error.is::<NoRoom>() => return Err(error),
                Err(error) => drop(
                    reasons.insert(&entry.item.path, format!("the archive is refused: {error:#}")),
                ),
            }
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
            if reason.starts_with("the archive") || reason.starts_with("cannot be read") {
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
        let name = names
            .iter()
            .take(2)
            .find(|name| !name.is_empty() && !self.naming.is_plain(name))
            .unwrap_or(&names[names.len().min(2) - 1]);
        let contestant =
            Contestant { name: composed(if name.is_empty() { &names[0] } else { name }), id: None };
        let origin = files::parent(path).display().to_string();
        Ok(Work {
            contestant,
            submissions: BTreeMap::from([(problem, chosen)]),
            ignored: Vec::new(),
            origin,
        })
    }

    fn first_graded(&self, names: &[String]) -> Option<usize> {
        match names.iter().find_map(|name| self.naming.mention(name))? {
            Mention::Graded(problem) => Some(problem),
            Mention::Other(_) => None,
        }
    }

    /// Each problem's candidates, the best first. The others get a reason.
    fn rank<'a, 'b>(
        &self,
        candidates: &'a [Candidate<'b>],
        context: &[String],
        reasons: &mut BTreeMap<&'b str, String>,
    ) -> BTreeMap<usize, Vec<(Tie, &'a Candidate<'b>)>> {
        let stand_alone: HashSet<&str> =
            companions::stand_alone(candidates).iter().map(|it| it.item.path.as_str()).collect();
        let any_is_named = candidates.iter().any(|it| self.naming.mention_in(&it.name).is_some());
        let assumed = self
            .naming
            .only_problem()
            .or_else(|| self.first_graded(context).filter(|_| !any_is_named));
        let mut ranked: BTreeMap<usize, Vec<(Tie, &Candidate<'_>)>> = BTreeMap::new();
        for candidate in candidates {
            let path = candidate.item.path.as_str();
            let could_be_entry = !any_is_named
                || (stand_alone.contains(path) && !candidate.language.is_executable());
            match (self.naming.mention_in(&candidate.name), assumed.filter(|_| could_be_entry)) {
                (Some((Mention::Graded(problem), is_own)), _) => {
                    ranked
                        .entry(problem)
                        .or_default()
                        .push((if is_own { Tie::FileName } else { Tie::FolderName }, candidate));
                }
                (Some((Mention::Other(other), _)), _) => {
                    drop(reasons.insert(path, format!("for {other}, which is not being graded")))
                }
                (None, Some(problem)) => {
                    ranked.entry(problem).or_default().push((Tie::Assumed, candidate))
                }
                (None, None) => drop(
                    reasons
                        .insert(path, "its name does not say which problem it is for".to_owned()),
                ),
            }
        }
        for rivals in ranked.values_mut() {
            rivals.sort_by_cached_key(|&(tie, it)| {
                let stem = stem(&it.name);
                let is_usual = self.naming.is_exact(stem)
                    || ["main", "__main__"].contains(&&*stem.to_lowercase());
                let flaws = (
                    tie == Tie::Assumed,
                    it.language.is_executable(),
                    !stand_alone.contains(it.item.path.as_str()),
                );
                (
                    flaws,
                    tie,
                    !is_usual,
                    it.name.split('/').count(),
                    Reverse(copy_number(stem)),
                    it.item.path.clone(),
                )
            });
        }
        ranked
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
