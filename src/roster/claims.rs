//! Which problems each of a contestant's files could be for.
//!
//! A program is judged for one problem. A file that cannot be judged may be the work for several,
//! and work that was not judged must not be scored as missing.

use std::collections::BTreeSet;

use super::candidate::Candidate;
use super::classify::Classifier;
use super::companions::{self, Neighbours};
use super::facts::{Claim, Facts, Role};
use super::item::Item;
use super::naming::{Mention, Naming, PathPart};
use super::reason::Reason;
use super::version::Version;
use super::vocabulary::is_test_or_draft;
use crate::archive;
use crate::files::{base_name, stem};

/// One of a contestant's files.
#[derive(Clone)]
pub struct File<'a> {
    pub item: &'a Item,
    pub program: Option<&'a Candidate<'a>>,
    /// The problem that it can be judged for.
    pub problem: Result<(usize, Claim), Reason>,
    role: Role,
}

/// One contestant's files, seen together.
pub struct Claims<'a> {
    classifier: &'a Classifier<'a>,
    pub files: Vec<File<'a>>,
    has_programs: bool,
}

impl<'a> Claims<'a> {
    /// `programs` are among `items`. `context` is the names of the folders around them.
    pub fn new(
        classifier: &'a Classifier<'a>,
        items: &'a [Item],
        programs: &'a [Candidate<'a>],
        context: &[String],
    ) -> Self {
        let clues = Clues::new(&classifier.naming, programs, context);
        let mut programs = programs.iter().peekable();
        let mut files = Vec::new();
        for item in items {
            let Some(program) = programs.next_if(|program| std::ptr::eq(program.item, item)) else {
                let reason = item.clutter().unwrap_or_else(|| classifier.why_not_a_program(item));
                let role = role_of_other_file(classifier, item, &reason);
                files.push(File { item, program: None, problem: Err(reason), role });
                continue;
            };
            let mut problem = clues.problem_of(program);
            if matches!(problem, Ok((index, _)) if classifier.is_ignored_for(index, item)) {
                problem = Err(Reason::NoProblem { could_be_entry: true });
            }
            files.push(File { item, program: Some(program), problem, role: clues.role(program) });
        }
        let has_programs = files.iter().any(|file| file.problem.is_ok());
        Self { classifier, files, has_programs }
    }

    pub fn pin(&mut self, item: &Item, problem: usize) {
        self.set(item, Ok((problem, Claim::Pinned)));
        self.has_programs = true;
    }

    /// For a program that turns out not to unpack.
    pub fn refuse(&mut self, item: &Item, reason: Reason) {
        self.set(item, Err(reason));
    }

    fn set(&mut self, item: &Item, problem: Result<(usize, Claim), Reason>) {
        if let Some(file) = self.files.iter_mut().find(|file| file.item.path == item.path) {
            file.problem = problem;
        }
    }

    /// The files that could be the work for `problem`, and the facts of each.
    pub fn on(&self, problem: usize) -> (Vec<File<'a>>, Vec<Facts>) {
        let has_program = self.programs_for(problem).next().is_some();
        let (mut files, mut facts) = (Vec::new(), Vec::new());
        for file in &self.files {
            let (claim, runnable) = match &file.problem {
                Ok((own, claim)) if *own == problem => (Some(*claim), Ok(())),
                _ if self.classifier.is_ignored_for(problem, file.item) => continue,
                Ok((own, _)) if !has_program && self.may_be_in_wrong_folder(file, *own) => {
                    (Some(Claim::Remote), Err(Reason::NoProblem { could_be_entry: true }))
                }
                Ok(_) => continue,
                Err(reason) => (self.claim_of_unjudged(file, reason, problem), Err(reason.clone())),
            };
            let Some(claim) = claim else { continue };
            let name = file.program.map_or(&file.item.name, |program| &program.name);
            let naming = &self.classifier.naming;
            files.push(file.clone());
            facts.push(Facts::new(naming, (file.item, name), claim, file.role, runnable));
        }
        (files, facts)
    }

    fn programs_for(&self, problem: usize) -> impl Iterator<Item = &File<'a>> {
        self.files.iter().filter(move |file| matches!(file.problem, Ok((own, _)) if own == problem))
    }

    /// As `sum/ex2.py` may be, beside `sum/sum.py`.
    fn may_be_in_wrong_folder(&self, file: &File<'_>, problem: usize) -> bool {
        let is_named = |other: &File<'_>| other.problem == Ok((problem, Claim::FileName));
        file.problem == Ok((problem, Claim::FolderName))
            && file.role == Role::Program
            && !is_test_or_draft(&file.item.name)
            && self.files.iter().any(is_named)
    }

    fn claim_of_unjudged(&self, file: &File<'_>, reason: &Reason, problem: usize) -> Option<Claim> {
        let (item, naming) = (file.item, &self.classifier.naming);
        if item.is_unreadable() && !item.is_unreadable_folder() {
            let mut programs = self.programs_for(problem).filter_map(|file| file.program);
            if programs.any(|program| program.code().contains(base_name(&item.name))) {
                return Some(Claim::OtherName);
            }
        }

        let could_be_work = file.role == Role::Program;
        let is_sign = self.is_sign_of_work(item, reason);
        let is_remote = match naming.mention_in(&item.name) {
            Some(mention) => match mention.problem {
                Mention::Graded(named) if named == problem && could_be_work => {
                    return Some(self.claim_by_name(item, reason, Some(mention.part)));
                }
                Mention::Graded(named) if named == problem => is_sign,
                // One zip, named for the first problem, may hold the work for all of them.
                Mention::Graded(_) => {
                    let mut parts = item.path.split('/').skip(1);
                    let is_archived = parts.any(|part| archive::stem(part).is_some());
                    could_be_work
                        && mention.part == PathPart::FolderName
                        && self.has_programs
                        && (is_archived || is_numbered_exercise(naming, stem(&item.name)))
                }
                // The teacher's problem may be a built-in one under another name.
                Mention::Other(name) => {
                    (could_be_work || is_sign || file.program.is_some())
                        && !self.has_programs
                        && !naming.grades_a_known_problem()
                        && !naming.is_left_out(name)
                }
                Mention::OtherExercise => false,
            },
            None if could_be_work => return Some(self.claim_by_name(item, reason, None)),
            None if !self.has_programs => is_sign || file.program.is_some(),
            None => is_sign && self.stands_for_an_exercise(item),
        };
        is_remote.then_some(Claim::Remote)
    }

    /// Beside `sum.py`, `sum.rb` and `main.rb` could be the solution, and `plot.rb` could not.
    fn claim_by_name(&self, item: &Item, reason: &Reason, named_in: Option<PathPart>) -> Claim {
        let naming = &self.classifier.naming;
        let is_aside = match reason {
            Reason::UnknownLanguage => !naming.is_generic(stem(&item.name)),
            _ => matches!(reason, Reason::NoProblem { .. }),
        };
        match named_in {
            Some(PathPart::FileName) => Claim::FileName,
            _ if is_aside => Claim::Remote,
            Some(PathPart::FolderName) => Claim::FolderName,
            None if naming.only_problem().is_some() && is_general(naming, &item.name) => {
                Claim::GeneralName
            }
            None => Claim::OtherName,
        }
    }

    fn is_sign_of_work(&self, item: &Item, reason: &Reason) -> bool {
        let name = &item.name;
        match reason {
            _ if item.is_trace_of_source() => true,
            Reason::EarlierAttempt => {
                self.classifier.languages.of_submitted_file(name).is_some()
                    || archive::stem(name).is_some()
            }
            Reason::NotAProgram | Reason::WindowsProgram | Reason::UnusedHeader => {
                let is_test_data = [".in", ".out", ".ans"].iter().any(|end| name.ends_with(end));
                !is_test_data && !item.head(1).is_empty()
            }
            _ => false,
        }
    }

    /// `task1.pdf` does. `main.exe` does not, beside `main.c`.
    fn stands_for_an_exercise(&self, item: &Item) -> bool {
        let own_stem = stem(&item.name);
        let is_namesake =
            |file: &File<'_>| file.problem.is_ok() && stem(&file.item.name) == own_stem;
        self.classifier.naming.is_generic(own_stem)
            && !is_test_or_draft(&item.name)
            && self.classifier.could_hold_code(item)
            && !self.files.iter().any(is_namesake)
    }
}

fn role_of_other_file(classifier: &Classifier<'_>, item: &Item, reason: &Reason) -> Role {
    // `sum_final.txt` may well be code.
    let is_versioned_text = *reason == Reason::NotAProgram
        && item.name.to_lowercase().ends_with(".txt")
        && classifier.naming.mention(stem(&item.name)).is_some()
        && classifier.naming.version(base_name(&item.name)) != Version::default();

    // Text that was typed is in a page, but an unreadable `run.log` is still only a log.
    if classifier.is_named_as_data(item) && (item.is_unreadable() || !reason.could_be_work()) {
        Role::Data
    } else if reason.could_be_work() || is_versioned_text {
        Role::Program
    } else {
        Role::Document
    }
}

/// As `ex2` is.
fn is_numbered_exercise(naming: &Naming, stem: &str) -> bool {
    naming.is_generic(stem) && stem.contains(char::is_numeric)
}

/// As `main.py` and `solution_v2.py` are, and `ex2.py` is not.
fn is_general(naming: &Naming, name: &str) -> bool {
    naming.is_generic(stem(name)) && naming.plain_numbers(stem(name)).is_empty()
}

/// What one contestant's programs, seen together, say about their problems.
struct Clues<'a> {
    naming: &'a Naming,
    programs: &'a [Candidate<'a>],
    standalone_paths: BTreeSet<&'a str>,
    any_file_names_a_problem: bool,
    any_module_names_a_problem: bool,
    /// One that is not being graded.
    any_file_names_another_problem: bool,
    /// The problem of a file that has no other clue.
    assumed_problem: Option<usize>,
}

impl<'a> Clues<'a> {
    fn new(naming: &'a Naming, programs: &'a [Candidate<'a>], context: &[String]) -> Self {
        let standalone = companions::standalone_programs(programs);
        let mut clues = Self {
            naming,
            programs,
            standalone_paths: standalone.iter().map(|own| own.item.path.as_str()).collect(),
            any_file_names_a_problem: false,
            any_module_names_a_problem: false,
            any_file_names_another_problem: false,
            assumed_problem: naming.only_problem(),
        };
        for program in programs {
            let Some(mention) = naming.mention_in(&program.name) else { continue };
            clues.any_file_names_a_problem = true;
            clues.any_file_names_another_problem |= !matches!(mention.problem, Mention::Graded(_));
            clues.any_module_names_a_problem |= clues.role(program) == Role::Module;
        }
        if clues.assumed_problem.is_none() && !clues.any_file_names_a_problem {
            clues.assumed_problem = naming.first_graded_problem(context);
        }
        clues
    }

    fn role(&self, program: &Candidate<'_>) -> Role {
        if program.language.is_executable() {
            Role::Executable
        } else if self.standalone_paths.contains(program.item.path.as_str()) {
            Role::Program
        } else if program.is_blank() {
            Role::Template
        } else {
            Role::Module
        }
    }

    fn problem_of(&self, program: &Candidate<'_>) -> Result<(usize, Claim), Reason> {
        let could_be_entry = self.role(program) == Role::Program;
        let mut named = self.naming.mention_in(&program.name).map(|mention| match mention.part {
            PathPart::FileName => (mention.problem, Claim::FileName),
            PathPart::FolderName => (mention.problem, Claim::FolderName),
        });
        if named.is_none() && could_be_entry && self.any_module_names_a_problem {
            named = self.problem_of_modules(program).map(|problem| (problem, Claim::Module));
        }

        match (named, self.assumed_problem) {
            (Some((Mention::Graded(problem), claim)), _) => Ok((problem, claim)),
            (Some((Mention::Other(name), _)), _) => Err(Reason::OtherProblem(name.to_owned())),
            (Some((Mention::OtherExercise, _)), _) => Err(Reason::OtherExercise),
            // Beside files that name their problem, only a whole program is worth a guess.
            (None, Some(problem)) if could_be_entry || !self.any_file_names_a_problem => {
                let is_general =
                    !self.any_file_names_another_problem && is_general(self.naming, &program.name);
                Ok((problem, if is_general { Claim::GeneralName } else { Claim::OtherName }))
            }
            (None, _) => Err(Reason::NoProblem { could_be_entry }),
        }
    }

    /// The problem that the modules of `program` are named for, if they agree. For example, a
    /// `main.py` that imports `chomp.py` is for `chomp`.
    fn problem_of_modules(&self, program: &Candidate<'_>) -> Option<Mention<'a>> {
        let mut same_language = self.programs.to_vec();
        same_language.retain(|file| file.language.id == program.language.id);
        let modules = companions::needed_by(program, &same_language, Neighbours::SameAuthor);

        let mut mentions = modules.iter().filter_map(|module| self.naming.mention_in(&module.name));
        let first = mentions.next()?.problem;
        if mentions.all(|mention| mention.problem == first) { Some(first) } else { None }
    }
}
