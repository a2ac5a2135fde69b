//! Finds whose each file is. A folder may be one contestant's, or hold a folder or a file for each.

use std::collections::{BTreeMap, BTreeSet};

use super::classify::Classifier;
use super::companions::{self, Neighbours};
use super::item::{Item, Unassigned};
use super::level::{self, Level};
use super::lms;
use super::naming::Naming;
use super::reason::Reason;
use super::vocabulary::is_attempt_name;
use super::work::Handin;
use crate::files::stem;
use crate::settings::Layout;
use crate::text::composed;

/// How many levels down a class is looked for.
const MAX_DEPTH: usize = 4;

pub struct Splitter<'a> {
    pub classifier: &'a Classifier<'a>,
    /// None if it is to be guessed from the names.
    pub layout: Option<Layout>,
}

/// What the subfolders are, in a folder whose contestants are further down.
#[derive(Clone, Copy, PartialEq)]
enum Grouping {
    /// A single subfolder, or one for each problem. A contestant may be in several of them.
    Wrappers,
    /// Sections of a class. Each must look like a class, and they must not share a name.
    Sections,
}

/// A subfolder that was split on trial.
struct Subfolder<'a> {
    name: &'a str,
    items: Vec<Item>,
    /// None if it does not look like a class.
    class: Option<Class>,
}

struct Class {
    handins: Vec<Handin>,
    ignored: Unassigned,
}

/// What the names of the loose programs say.
#[derive(Default)]
struct LooseNames {
    /// How many have a generic name, such as `chomp.c`.
    generic_count: usize,
    /// Whose the others are: kiwi, for `kiwi_chomp.c`.
    owners: BTreeSet<String>,
}

impl Splitter<'_> {
    /// Divides the items of the folder or archive called `name` among contestants.
    pub fn split(&self, name: &str, items: Vec<Item>, ignored: &mut Unassigned) -> Vec<Handin> {
        let items = level::without_clutter(items, ignored);
        let mut handins = self.split_level(name, &items, ignored, 0);
        for handin in &mut handins {
            handin.context.push(name.to_owned());
        }

        if let [only] = &mut handins[..]
            && only.contestant.name == composed(name)
        {
            if let Some(author) = lms::author(name, self.naming()) {
                only.contestant = author;
            }
            // Paths start with the contestant's folder, whether it was given alone or in a class.
            let folder = format!("{name}/");
            for item in &mut only.items {
                if !item.path.starts_with(&folder) {
                    item.path.insert_str(0, &folder);
                }
            }
        }
        handins
    }

    fn naming(&self) -> &Naming {
        &self.classifier.naming
    }

    fn split_level(
        &self,
        name: &str,
        items: &[Item],
        ignored: &mut Unassigned,
        depth: usize,
    ) -> Vec<Handin> {
        if self.layout == Some(Layout::Class)
            && let Some(handins) = self.find_wrapped_class(name, items, ignored, depth)
        {
            return handins;
        }
        if let Some(layout) = self.layout {
            return self.split_as(layout, name, items, ignored);
        }

        let may_be_program = |item: &Item| self.classifier.may_be_program(item);
        if let Some(platform) = lms::recognise(items, self.naming(), may_be_program) {
            return lms::split(platform, items.to_vec(), self.classifier, ignored);
        }
        if self.is_one_program(items) {
            return self.split_as(Layout::Contestant, name, items, ignored);
        }

        let level = Level::new(items);
        if let Some(handins) = self.find_class_below(name, &level, ignored, depth) {
            return handins;
        }
        self.split_as(self.guess_layout(&level), name, items, ignored)
    }

    /// For a folder that is said to be a class, but holds only one folder, or one for each problem.
    fn find_wrapped_class(
        &self,
        name: &str,
        items: &[Item],
        ignored: &mut Unassigned,
        depth: usize,
    ) -> Option<Vec<Handin>> {
        let level = Level::new(items);
        if level.folders.len() != 1 && self.grouping_of(&level) != Some(Grouping::Wrappers) {
            return None;
        }
        let guessing = Splitter { classifier: self.classifier, layout: None };
        if let Some(handins) = guessing.find_class_below(name, &level, ignored, depth) {
            return Some(handins);
        }

        // Names such as `submission2` look like no class, which is why the layout was given.
        let mut folders = level.folders.values();
        let (Some(only), None) = (folders.next(), folders.next()) else { return None };
        let mut left_out = Unassigned::new();
        let inner = Level::new(&level::contents(self.classifier, only, depth, &mut left_out)?);
        let with_entries = inner.folders.values().filter(|items| self.may_hold_entry(items));
        if with_entries.count() < 2 || self.grouping_of(&inner) != Some(Grouping::Sections) {
            return None;
        }

        ignored.extend(left_out);
        for item in &level.loose {
            ignored.push((item.clone(), Reason::OutsideContestantFolders));
        }
        Some(self.classifier.split_by_owner(inner, ignored))
    }

    fn split_as(
        &self,
        layout: Layout,
        name: &str,
        items: &[Item],
        ignored: &mut Unassigned,
    ) -> Vec<Handin> {
        match layout {
            Layout::Contestant => vec![Handin::new(name, items.to_vec())],
            Layout::Class => self.classifier.split_by_owner(Level::new(items), ignored),
            Layout::Flat => self.classifier.split_by_owner(Level::flat(items), ignored),
        }
    }

    /// Finds the contestants in layouts such as `download/kiwi/`, `chomp/kiwi/` and
    /// `monday/kiwi/`. If it finds none, `ignored` is not changed.
    fn find_class_below(
        &self,
        name: &str,
        level: &Level,
        ignored: &mut Unassigned,
        depth: usize,
    ) -> Option<Vec<Handin>> {
        if depth > MAX_DEPTH {
            return None;
        }
        let grouping = self.grouping_of(level)?;

        let mut left_out = Unassigned::new();
        let mut subfolders = Vec::new();
        for (folder, items) in &level.folders {
            let items = level::contents(self.classifier, items, depth, &mut left_out)?;
            let inner_name = if self.naming().is_generic(folder) { name } else { folder };
            let mut class = self.split_if_class(inner_name, &items, grouping, depth + 1);
            class.take_if(|class| self.are_stated_attempts(folder, &class.handins));
            // An unreadable folder may be a section, if at least two others are.
            let may_be_section = level.folders.len() > 2
                && matches!(&items[..], [only] if only.is_unreadable_folder());
            if class.is_none() && grouping == Grouping::Sections && !may_be_section {
                return None;
            }
            subfolders.push(Subfolder { name: folder, items, class });
        }
        if subfolders.iter().all(|subfolder| subfolder.class.is_none()) {
            return None;
        }

        let handins = self.merge_subfolders(subfolders, grouping, &mut left_out)?;
        ignored.extend(left_out);
        for item in &level.loose {
            ignored.push((item.clone(), Reason::OutsideContestantFolders));
        }
        Some(handins)
    }

    /// None if the level looks like a contestant's own folder, with an entry or a `src` in it.
    fn grouping_of(&self, level: &Level) -> Option<Grouping> {
        let naming = self.naming();
        let programs: Vec<&Item> =
            level.loose.iter().filter(|item| self.classifier.is_program(item)).collect();
        let has_entry = programs.iter().any(|program| {
            naming.is_generic(stem(&program.name)) || naming.mention(&program.name).is_some()
        });
        if has_entry || level.folders.contains_key("src") {
            return None;
        }

        let are_problems = naming.are_problems(level.folders.keys());
        if programs.is_empty() && (level.folders.len() == 1 || are_problems) {
            Some(Grouping::Wrappers)
        } else {
            Some(Grouping::Sections)
        }
    }

    fn split_if_class(
        &self,
        name: &str,
        items: &[Item],
        grouping: Grouping,
        depth: usize,
    ) -> Option<Class> {
        let mut ignored = Unassigned::new();
        let handins = self.split_level(name, items, &mut ignored, depth);
        if handins.iter().any(|handin| handin.contestant.id.is_some()) {
            return Some(Class { handins, ignored });
        }
        if handins.len() < 2 {
            return None;
        }

        // `kiwi/001/` and `kiwi/002/` are kiwi's attempts, and not a section of two.
        if grouping == Grouping::Sections
            && handins.iter().all(|handin| is_attempt_name(&handin.contestant.name))
        {
            return None;
        }

        // What looks like a section with loose programs may well be one contestant's folder.
        if grouping == Grouping::Sections
            && Level::new(items).loose.iter().any(|item| self.classifier.is_program(item))
        {
            return None;
        }
        Some(Class { handins, ignored })
    }

    /// With a rule for attempts, `kiwi/1/` and `kiwi/2/` are kiwi's, even in a class of one.
    fn are_stated_attempts(&self, folder: &str, handins: &[Handin]) -> bool {
        let is_attempt = |handin: &Handin| {
            handin.contestant.id.is_none() && is_attempt_name(&handin.contestant.name)
        };
        self.classifier.rules.iter().any(|rules| rules.attempts.is_some())
            && !self.naming().is_generic(folder)
            && handins.iter().all(is_attempt)
    }

    /// Joins the hand-ins of all the subfolders. None if they turn out not to be contestants'.
    fn merge_subfolders(
        &self,
        subfolders: Vec<Subfolder<'_>>,
        grouping: Grouping,
        ignored: &mut Unassigned,
    ) -> Option<Vec<Handin>> {
        let are_problems = self.naming().are_problems(subfolders.iter().map(|own| own.name));
        let mut by_name: BTreeMap<String, Handin> = BTreeMap::new();
        for subfolder in subfolders {
            let folder = subfolder.name;
            let names_problem = match grouping {
                // Any other wrapper's name, such as `Chomp week`, is only a last hint.
                Grouping::Wrappers => are_problems,
                Grouping::Sections => self.naming().mention(folder).is_some(),
            };
            let handins = match subfolder.class {
                Some(class) => {
                    ignored.extend(class.ignored);
                    class.handins
                }
                // Other problems' folders hold a class, so a lone file is named for its author too.
                None => self.classifier.split_by_owner(Level::new(&subfolder.items), ignored),
            };

            for mut handin in handins {
                handin.context.push(folder.to_owned());
                // `chomp/kiwi/a.c` is kiwi's `chomp/a.c`.
                if names_problem {
                    handin.move_into(folder);
                }
                let Some(earlier) = by_name.get_mut(&handin.contestant.name) else {
                    by_name.insert(handin.contestant.name.clone(), handin);
                    continue;
                };
                // A name that is in two sections is more likely a task's than a contestant's.
                if grouping == Grouping::Sections && earlier.contestant.id.is_none() {
                    return None;
                }
                earlier.items.extend(handin.items);
            }
        }
        Some(by_name.into_values().collect())
    }

    /// Whether the folders are only the packages of one program.
    fn is_one_program(&self, items: &[Item]) -> bool {
        let programs = || items.iter().filter_map(|item| self.classifier.as_program(item));
        let entries: Vec<_> = programs().filter(|file| file.has_entry_point()).take(2).collect();
        let [entry] = &entries[..] else { return false };

        let others = self.classifier.as_files_of(&entry.language, items);
        let mut needed = companions::needed_by(entry, &others, Neighbours::SameAuthor);
        needed.retain(|file| file.is_source());

        let reaches_top_level =
            needed.iter().any(|file| companions::shared_folders(&file.name, &entry.name) == 0);
        let needs_every_source = needed.len() + 1 == programs().count();
        reaches_top_level && needs_every_source && !items.iter().any(Item::is_archive)
    }

    fn guess_layout(&self, level: &Level) -> Layout {
        // Folders with a name like `kiwi`, and not like `src` or `chomp`.
        let mut personal_folders = Vec::new();
        let mut has_problem_folder = false;
        for (name, items) in &level.folders {
            if !items.iter().any(|item| self.classifier.may_be_program(item)) {
                continue;
            }
            if !self.naming().is_generic(name) {
                personal_folders.push(items);
            } else if self.naming().mention(name).is_some() {
                has_problem_folder = true;
            }
        }

        let loose = self.loose_names(&level.loose);
        if personal_folders.is_empty() {
            let is_flat = loose.owners.len() >= 2 && loose.owners.len() > loose.generic_count;
            return if is_flat { Layout::Flat } else { Layout::Contestant };
        }

        // `chomp.c` beside `experiments/` is one contestant's, unless two folders hold entries.
        let has_own_entry = loose.generic_count > 0 || has_problem_folder;
        if has_own_entry
            && personal_folders.iter().filter(|items| self.may_hold_entry(items)).count() < 2
        {
            return Layout::Contestant;
        }
        Layout::Class
    }

    fn may_hold_entry(&self, items: &[Item]) -> bool {
        let naming = self.naming();
        items.iter().any(|item| {
            let has_problem =
                naming.only_problem().is_some() || naming.mention_in(&item.name).is_some();
            let is_program =
                self.classifier.is_program(item) || self.classifier.is_unreadable_source(item);
            item.is_archive() || item.is_unreadable_folder() || (has_problem && is_program)
        })
    }

    /// Modules do not count, and executables count only if there is no source.
    fn loose_names(&self, loose: &[Item]) -> LooseNames {
        let candidates = self.classifier.candidates(loose);
        let has_sources = candidates.iter().any(|file| !file.language.is_executable());

        let mut programs = Vec::new();
        for program in companions::standalone_programs(&candidates) {
            if !has_sources || !program.language.is_executable() {
                programs.push(&program.name);
            }
        }
        let unreadable = loose.iter().filter(|item| self.classifier.is_unreadable_source(item));
        programs.extend(unreadable.map(|item| &item.name));

        let mut names = LooseNames::default();
        for program in programs {
            let stem = stem(program);
            if self.naming().is_generic(stem) || self.naming().is_other_number(stem) {
                names.generic_count += 1;
            } else {
                names.owners.insert(self.naming().owner(stem));
            }
        }
        names
    }
}
