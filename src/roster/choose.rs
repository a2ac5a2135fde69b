//! Turns a contestant's files into submissions, and accounts for the rest.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::account::account_for;
use super::classify::Classifier;
use super::companions::{self, Candidate};
use super::item::{Item, Origin};
use super::listing;
use super::naming::Naming;
use super::rank::{self, Basis, Ranked};
use super::reason::Reason;
use super::unpack::Unpacker;
use super::{Chosen, Handin, Pin, Work, lms};
use crate::blame::Blame;
use crate::files::{self, stem};
use crate::program::{Source, SourceFile};
use crate::report::Contestant;
use crate::sandbox::Workspace;
use crate::text;

/// How many other files are judged too, where the choice is in doubt.
const MAX_RIVALS: usize = 8;

/// For one contestant.
pub struct Chooser<'a> {
    classifier: &'a Classifier<'a>,
    unpacker: Unpacker<'a>,
    /// By path.
    reasons: BTreeMap<String, Reason>,
    warnings: &'a mut Vec<String>,
}

impl<'a> Chooser<'a> {
    pub fn new(
        classifier: &'a Classifier<'a>,
        workspace: &'a Workspace,
        warnings: &'a mut Vec<String>,
    ) -> Self {
        Self { classifier, unpacker: Unpacker::new(workspace), reasons: BTreeMap::new(), warnings }
    }

    pub fn choose(mut self, handin: Handin, pins: &[Pin]) -> Result<Work> {
        let Handin { contestant, items, context } = handin;
        let mut items = self.unpacker.expand(follow_links(items), 0)?;
        items.retain(|item| !item.is_folder());
        let usable: Vec<&Item> = items.iter().filter(|item| item.clutter().is_none()).collect();
        let candidates = self.classifier.candidates(usable.iter().copied());
        let mut submissions = BTreeMap::new();
        for pin in pins
            .iter()
            .filter(|pin| Contestant::find([&contestant].into_iter(), &pin.contestant).is_ok())
        {
            let entry = pinned(pin, &candidates).with_context(|| pin.place.clone())?;
            submissions.insert(
                pin.problem,
                Chosen { pinned_as: Some(pin.file.clone()), ..self.gather(entry, &usable, true)? },
            );
        }
        let pinned: Vec<String> = submissions.values().map(|it| it.path.clone()).collect();
        let naming = &self.classifier.naming;
        let by_problem = rank::rank(naming, &candidates, &context, &mut self.reasons);
        let is_any_missing = naming
            .graded()
            .any(|it| !by_problem.contains_key(&it) && !submissions.contains_key(&it));
        for (problem, mut ranked) in by_problem {
            ranked.retain(|it| !pinned.contains(&it.candidate.item.path));
            let chosen = match submissions.remove(&problem) {
                Some(pinned) => Some(pinned),
                None => self.best_of(&ranked, &usable)?,
            };
            for (other, chosen) in ranked.iter().flat_map(|it| Some(it).zip(chosen.as_ref())) {
                let reason = match is_any_missing && other.may_be_for_another_problem(&ranked[0]) {
                    true => Reason::NoProblem { could_be_entry: true },
                    false => Reason::Rival(chosen.path.clone()),
                };
                self.reasons.insert(other.candidate.item.path.clone(), reason);
            }
            submissions.extend(chosen.map(|chosen| (problem, chosen)));
        }
        let mut work = Work { contestant, submissions, ..Work::default() };
        account_for(self.classifier, &items, self.reasons, &mut work, self.warnings);
        Ok(work)
    }

    /// None if it cannot be unpacked.
    fn best_of(&mut self, ranked: &[Ranked<'_>], usable: &[&Item]) -> Result<Option<Chosen>> {
        let Some((entry, others)) = ranked.split_first() else { return Ok(None) };
        let Some(mut chosen) = self.try_gather(entry.candidate, usable)? else { return Ok(None) };
        let is_apart =
            |other: &&Ranked<'_>| !chosen.companions.contains(&other.candidate.item.path);
        let rivals: Vec<&Ranked<'_>> =
            others.iter().filter(is_apart).filter(|it| it.is_rival_of(entry)).collect();
        let notes = rivals.iter().take(5).map(|it| {
            format!("chosen over {}, which could also be the entry", it.candidate.item.path)
        });
        chosen.notes.extend(notes);
        if entry.basis == Basis::Assumed && self.classifier.naming.only_problem().is_none() {
            chosen.notes.push("its problem was told from the folder around it".to_owned());
        }
        let level =
            rivals.iter().filter(|it| it.has_same_flaws_as(entry) && it.version == entry.version);
        let level: Vec<&str> = level.map(|it| it.candidate.item.path.as_str()).collect();
        self.warnings.extend((!level.is_empty()).then(|| {
            format!(
                "{} was chosen over {}; if they are by different contestants, see --layout",
                chosen.path,
                text::some_of(&level, 1)
            )
        }));
        for rival in rivals
            .into_iter()
            .filter(|it| entry.is_test_or_draft() || !it.is_test_or_draft())
            .take(MAX_RIVALS)
        {
            chosen.rivals.extend(self.try_gather(rival.candidate, usable)?);
        }
        Ok(Some(chosen))
    }

    fn try_gather(&mut self, entry: &Candidate<'_>, usable: &[&Item]) -> Result<Option<Chosen>> {
        match self.gather(entry, usable, true) {
            Err(error) if Blame::of(&error) == Blame::User => {
                self.reasons
                    .insert(entry.item.path.clone(), Reason::RefusedArchive(format!("{error:#}")));
                Ok(None)
            }
            other => other.map(Some),
        }
    }

    /// A file that the user named is judged, whatever it is called. Also gives the folder that
    /// tells whose it is.
    pub fn choose_file(mut self, path: &Path, real: &Path) -> Result<(Work, PathBuf)> {
        ensure!(real.is_file(), "it is not an ordinary file");
        std::fs::File::open(real)?;
        let item = Item {
            path: path.display().to_string(),
            name: files::name(real),
            origin: Origin::Disk(real.to_owned()),
        };
        let language = self.classifier.language_of(&item);
        let entry = Candidate::new(
            &item,
            language.context("it is neither a source in a known language nor an executable")?,
        );
        let mut names = vec![stem(&entry.name).to_owned()];
        names.extend(real.ancestors().skip(1).take(4).map(files::name));
        let naming = &self.classifier.naming;
        let problem = naming.only_problem().or_else(|| naming.first_graded_problem(&names));
        let problem =
            problem.context("its name does not say which problem it is for: give --problem")?;

        let mut siblings = listing::list_folder(files::parent(real), &[], 1).unwrap_or_default();
        siblings.retain(|it| matches!(it.origin, Origin::Disk(_)) && it.clutter().is_none());
        siblings
            .iter_mut()
            .for_each(|it| it.path = path.with_file_name(&it.name).display().to_string());
        let chosen = self.gather(&entry, &Vec::from_iter(&siblings), false)?;
        let (contestant, folder) = author(naming, real, &names[0]);
        Ok((
            Work {
                contestant,
                submissions: BTreeMap::from([(problem, chosen)]),
                ..Work::default()
            },
            folder.to_owned(),
        ))
    }

    fn gather(&mut self, entry: &Candidate<'_>, items: &[&Item], are_own: bool) -> Result<Chosen> {
        let others = self.classifier.as_files_of(&entry.language, items.iter().copied());
        let companions = companions::needed_by(entry, &others, are_own);
        let depth = entry.name.split('/').count() - 1;
        let root = companions
            .iter()
            .map(|it| companions::shared_folders(&it.name, &entry.name))
            .fold(depth, usize::min);
        let mut files = Vec::new();
        for file in [entry].into_iter().chain(companions.iter().copied()) {
            let name = file.name.split('/').skip(root).collect::<Vec<&str>>().join("/");
            ensure!(files::stays_inside(&name), "{name} is no usable name for a file");
            files.push(SourceFile { name, path: self.unpacker.on_disk(file.item)? });
        }
        let is_above = |item: &Item| {
            entry.name.starts_with(
                item.name.strip_suffix(files::base_name(&item.name)).unwrap_or_default(),
            )
        };
        Ok(Chosen {
            path: entry.item.path.clone(),
            source: Source { language: entry.language.clone(), files },
            companions: companions.iter().map(|it| it.item.path.clone()).collect(),
            notes: Vec::from_iter(
                entry
                    .item
                    .is_notebook()
                    .then(|| "the notebook's code cells were judged, in order, without its shell commands and magics".to_owned()),
            ),
            build_file: items
                .iter()
                .find(|it| self.classifier.is_build_file(it) && is_above(it))
                .map(|it| it.path.clone()),
            unjudged: Vec::new(),
            also_unjudged: Vec::new(),
            is_blank: entry.is_blank(),
            pinned_as: None,
            rivals: Vec::new(),
        })
    }
}

fn pinned<'a, 'b>(pin: &Pin, candidates: &'a [Candidate<'b>]) -> Result<&'a Candidate<'b>> {
    let file = text::composed(&pin.file);
    let names = |it: &Candidate<'_>| [text::composed(&it.item.path), text::composed(&it.item.name)];
    let exactly: Vec<&Candidate<'_>> =
        candidates.iter().filter(|it| names(it).contains(&file)).collect();
    let by_end = candidates
        .iter()
        .filter(|it| names(it).iter().any(|name| name.ends_with(&format!("/{file}"))));
    match &if exactly.is_empty() { by_end.collect() } else { exactly }[..] {
        [only] => Ok(only),
        [] => bail!(
            "{} has no program `{file}`{}",
            pin.contestant,
            text::suggestion(&file, candidates.iter().map(|it| it.item.name.as_str()))
        ),
        several => bail!(
            "`{file}` could be {}",
            several.iter().map(|it| it.item.path.as_str()).collect::<Vec<_>>().join(" or ")
        ),
    }
}

/// Whose a lone file is, by its own name or else its folder's, and the folder that tells.
fn author<'a>(naming: &Naming, file: &'a Path, stem: &str) -> (Contestant, &'a Path) {
    let mut folder = files::parent(file);
    if naming.names_only_a_problem(&files::name(folder)) {
        folder = files::parent(folder);
    }
    let name = match files::name(folder) {
        name if name.is_empty() || !naming.is_generic(stem) => naming.owner(stem),
        name => text::composed(&name),
    };
    let on_platform =
        [file, folder].into_iter().find_map(|it| lms::author(&files::name(it), naming));
    (on_platform.unwrap_or(Contestant::named(name)), folder)
}

/// A link counts only if it leads to another of the same contestant's files.
fn follow_links(mut items: Vec<Item>) -> Vec<Item> {
    let on_disk =
        |item: &Item| if let Origin::Disk(path) = &item.origin { Some(path.clone()) } else { None };
    let own: HashSet<PathBuf> = items.iter().filter_map(on_disk).collect();
    for item in &mut items {
        if let Origin::Link(link) = &item.origin {
            let target = link.canonicalize().ok().filter(|target| own.contains(target));
            item.origin = target.map_or(Origin::Refused(Reason::LinkToNowhere), Origin::Disk);
        }
    }
    items
}
