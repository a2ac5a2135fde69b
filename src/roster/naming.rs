//! What the name of a file or folder says: its problem, its owner and its version.
//!
//! Names are compared *folded*, which means in lower case and without accents.

use std::cell::RefCell;
use std::collections::HashMap;

use super::numbered::Numbered;
use super::spelling::{fold, has_part, with_word_breaks, words};
use super::version::Version;
use super::vocabulary::{
    BEFORE_VERSION, EARLIER, GENERIC, LATER, SEPARATORS, TEST_OR_DRAFT, is_short_label,
};
use crate::files::stem;
use crate::text::composed;

/// A shorter problem name counts only as a whole word: `sum` is not found in `summary`.
const MIN_SUBSTRING_LENGTH: usize = 4;

pub struct Naming {
    /// The folded names of the problems. Those that are graded come first.
    problems: Vec<String>,
    graded_count: usize,
    /// The graded problems that have names like `ex01`, each with its index.
    exercises: Vec<(usize, Numbered)>,
    /// The graded problems that have names like `101`, each with its index.
    numeric: Vec<(usize, u64)>,
    grades_a_known_problem: bool,
    /// The folded names of the teacher's own problems that are not graded this time.
    left_out: Vec<String>,
    /// A class repeats the same names, and each is asked about many times.
    mentions: RefCell<HashMap<String, Option<Named>>>,
}

/// A [`Mention`] that borrows nothing.
#[derive(Clone, Copy)]
enum Named {
    /// Its index among all the problems.
    Problem(usize),
    OtherExercise,
}

/// The problem that a name mentions.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mention<'a> {
    /// Its index among the graded problems.
    Graded(usize),
    /// The name of a known problem that is not being graded.
    Other(&'a str),
    /// A graded problem's name with another number: `ex02`, if `ex01` is graded.
    OtherExercise,
}

/// The problem that a path mentions, and where in the path.
#[derive(Clone, Copy)]
pub struct PathMention<'a> {
    pub problem: Mention<'a>,
    pub part: PathPart,
}

#[derive(Clone, Copy, PartialEq)]
pub enum PathPart {
    /// As in `kiwi/chomp.c`.
    FileName,
    /// As in `chomp/main.c`.
    FolderName,
}

impl Naming {
    pub fn new(graded: &[&str], known: &[&str]) -> Self {
        let mut problems: Vec<String> = graded.iter().map(|name| fold(name)).collect();
        let mut grades_a_known_problem = false;

        for name in known {
            if graded.iter().any(|graded_name| fold(graded_name) == *name) {
                grades_a_known_problem = true;
            } else {
                problems.push(fold(name));
            }
        }

        let names = problems[..graded.len()].iter().map(|name| Numbered::of(name));
        let exercises = names.enumerate().filter(|(_, name)| name.is_in_a_series()).collect();
        let names = graded.iter().enumerate();
        let numeric = names.filter_map(|(index, name)| Some((index, name.parse().ok()?))).collect();
        Self {
            problems,
            numeric,
            graded_count: graded.len(),
            exercises,
            grades_a_known_problem,
            left_out: Vec::new(),
            mentions: RefCell::default(),
        }
    }

    /// `names` are among the known problems.
    pub fn with_left_out(self, names: &[&str]) -> Self {
        Self { left_out: names.iter().map(|name| fold(name)).collect(), ..self }
    }

    pub fn is_left_out(&self, problem: &str) -> bool {
        self.left_out.iter().any(|name| name == problem)
    }

    /// The indexes of the graded problems.
    pub fn graded(&self) -> std::ops::Range<usize> {
        0..self.graded_count
    }

    pub fn grades_a_known_problem(&self) -> bool {
        self.grades_a_known_problem
    }

    /// The graded problem, if there is exactly one.
    pub fn only_problem(&self) -> Option<usize> {
        if self.graded_count == 1 { Some(0) } else { None }
    }

    /// Finds the first of `names` that mentions a problem, and gives that problem if it is graded.
    pub fn first_graded_problem(&self, names: &[String]) -> Option<usize> {
        match names.iter().find_map(|name| self.mention(name))? {
            Mention::Graded(problem) => Some(problem),
            Mention::Other(_) | Mention::OtherExercise => None,
        }
    }

    /// The version that the names of the file and its folders show, as in `v2/sum_final.py`.
    pub fn version(&self, path: &str) -> Version {
        let without_extension = path.rsplit_once('.').map_or(path, |(start, _)| start);
        let mut name = self.normalise(&with_word_breaks(without_extension));

        // A problem may be called `last-digit`, and that marks no version.
        for problem in &self.problems {
            if problem.len() >= MIN_SUBSTRING_LENGTH {
                name = name.replace(problem, " ");
            }
        }
        Version::of(&name)
    }

    /// The numbers that mark no version: only 101, in `101_v2 (3)`.
    pub fn plain_numbers(&self, name: &str) -> Vec<u64> {
        Version::with_other_numbers(&fold(&with_word_breaks(name))).1
    }

    /// The words that all versions of a file share: `sum`, for `v2/sum_final.py`.
    pub fn unversioned(&self, path: &str) -> Vec<String> {
        let without_extension = path.rsplit_once('.').map_or(path, |(start, _)| start);
        let name = self.normalise(&with_word_breaks(without_extension));
        let mut kept = Vec::new();
        for word in name.split(|c: char| !c.is_alphabetic()) {
            let is_version =
                [EARLIER, LATER, BEFORE_VERSION].iter().any(|list| list.contains(&word));
            if !word.is_empty() && !is_version {
                kept.push(word.to_owned());
            }
        }
        kept
    }

    /// The problem that `name` mentions, if it mentions exactly one.
    pub fn mention(&self, name: &str) -> Option<Mention<'_>> {
        let remembered = self.mentions.borrow().get(name).copied();
        let named = remembered.unwrap_or_else(|| {
            let named = self.find_mention(name);
            self.mentions.borrow_mut().insert(name.to_owned(), named);
            named
        });
        Some(match named? {
            Named::Problem(index) if index < self.graded_count => Mention::Graded(index),
            Named::Problem(index) => Mention::Other(&self.problems[index]),
            Named::OtherExercise => Mention::OtherExercise,
        })
    }

    fn find_mention(&self, name: &str) -> Option<Named> {
        let index = self.find_problem(name).or_else(|| self.find_problem_in_camel_case(name));
        if let Some(index) = index
            && index < self.graded_count
        {
            return Some(Named::Problem(index));
        }
        if let Some(mention) = self.mention_by_number(name) {
            return Some(mention);
        }
        if index.is_none() && !self.numeric.is_empty() {
            return self.mention_of_numeric(name);
        }
        let index = index?;

        // When teachers grade their own problem, `domino_tiling` does not mean the known `domino`.
        let is_teachers = self.is_left_out(&self.problems[index]);
        if self.grades_a_known_problem || is_teachers || self.is_generic(name) {
            Some(Named::Problem(index))
        } else {
            None
        }
    }

    /// Finds `ex01` in `Ex_1 final`, and another exercise in `ex02`.
    fn mention_by_number(&self, name: &str) -> Option<Named> {
        if self.exercises.is_empty() {
            return None;
        }
        let spellings = [Numbered::of(&fold(name)), Numbered::of(&fold(&with_word_breaks(name)))];

        let mut named = Vec::new();
        let mut is_in_series = false;
        for (index, exercise) in &self.exercises {
            if spellings.iter().any(|spelling| spelling.contains(exercise)) {
                named.push(*index);
            }
            is_in_series |= spellings.iter().any(|spelling| spelling.contains_one_like(exercise));
        }

        match named[..] {
            [index] => Some(Named::Problem(index)),
            [] if is_in_series => Some(Named::OtherExercise),
            _ => None,
        }
    }

    /// Finds `101` in `kiwi_101_v2`, and another exercise in `102`.
    fn mention_of_numeric(&self, name: &str) -> Option<Named> {
        let numbers = self.plain_numbers(name);
        let mut named = self.numeric.iter().filter(|(_, number)| numbers.contains(number));
        match (named.next(), named.next()) {
            (Some((index, _)), None) => Some(Named::Problem(*index)),
            (None, _) if self.is_other_number(name) => Some(Named::OtherExercise),
            _ => None,
        }
    }

    /// Whether it is `102` or `task102`, where a problem is called `101`. A number of another length
    /// is an attempt or an id, and so is one in a name such as `team102`.
    pub fn is_other_number(&self, name: &str) -> bool {
        let [number, ..] = self.plain_numbers(name)[..] else { return false };
        let digits = |number: u64| number.max(1).ilog10();
        let folded = fold(name);
        let mut letters = words(&folded).filter(|word| word.starts_with(char::is_alphabetic));
        self.numeric.iter().any(|(_, own)| digits(*own) == digits(number))
            && letters.all(|word| self.is_known_word(word) || is_short_label(word))
    }

    /// Whether there is a folder for each problem, of which some may not be graded.
    pub fn are_problems(&self, folders: impl Iterator<Item = impl AsRef<str>>) -> bool {
        let mut has_problem = false;
        for folder in folders {
            if self.names_only_a_problem(folder.as_ref()) {
                has_problem = true;
            } else if !self.is_other_number(folder.as_ref()) {
                return false;
            }
        }
        has_problem
    }

    /// Whether the whole name is that of a graded problem, but for its number.
    fn is_exercise_name(&self, name: &str) -> bool {
        let name = Numbered::of(&fold(name));
        let mut exercises = self.exercises.iter();
        exercises.any(|(_, exercise)| name.is_like(exercise) && name.contains_one_like(exercise))
    }

    /// The problem that the file's name mentions, or else the nearest folder that mentions one.
    pub fn mention_in(&self, path: &str) -> Option<PathMention<'_>> {
        let mut parts = path.rsplit('/');
        let stem = stem(parts.next()?);
        let in_file = self.mention(stem);
        let in_folder = parts.find_map(|folder| self.mention(folder));

        let by_file = in_file.map(|problem| PathMention { problem, part: PathPart::FileName });
        let by_folder =
            in_folder.map(|problem| PathMention { problem, part: PathPart::FolderName });

        // One letter says less than a folder does: `B/a.c` is for problem B.
        if stem.len() == 1 && stem.starts_with(char::is_alphabetic) && in_file != in_folder {
            by_folder.or(by_file)
        } else {
            by_file.or(by_folder)
        }
    }

    /// Whether `stem` is exactly the name of a problem.
    pub fn is_problem_name(&self, stem: &str) -> bool {
        self.problems.contains(&self.normalise(stem)) || self.is_exercise_name(stem)
    }

    /// Whether the name says only what a thing is, and not whose it is. `Chomp v2` and `src` are
    /// generic, and `team7` is not.
    pub fn is_generic(&self, name: &str) -> bool {
        if self.is_exercise_name(name) {
            return true;
        }

        let folded = self.normalise(name);
        let mut rest = folded.clone();
        for problem in &self.problems {
            if problem.len() >= MIN_SUBSTRING_LENGTH || folded == *problem {
                rest = rest.replace(problem, " ");
            }
        }

        let had_problem_name = rest != folded;
        let says_what_it_is = had_problem_name || words(&rest).any(|word| self.is_known_word(word));
        says_what_it_is && words(&rest).all(|word| self.is_known_word(word) || is_short_label(word))
    }

    /// Whether the name mentions a problem and no owner, as `chomp_solutions` does.
    pub fn names_only_a_problem(&self, name: &str) -> bool {
        self.is_generic(name) && self.mention(name).is_some()
    }

    /// Drops the problem's name and the generic words after it: `kiwi_chomp_v2` gives `kiwi`.
    pub fn owner(&self, stem: &str) -> String {
        let mut kept = String::new();
        let mut has_seen_problem = false;
        for piece in stem.split_inclusive(SEPARATORS) {
            let word = piece.trim_matches(SEPARATORS);
            if self.is_problem_name(word) {
                has_seen_problem = true;
            }
            let is_dropped = has_seen_problem && (self.is_generic(word) || word.starts_with('('));
            if !is_dropped {
                kept.push_str(piece);
            }
        }

        let owner = kept.trim_matches(SEPARATORS);
        composed(if owner.is_empty() { stem } else { owner })
    }

    /// Folds the name, and spells each problem in one way: `two_sum` and `TwoSum` become `two-sum`.
    fn normalise(&self, name: &str) -> String {
        let mut folded = fold(name);
        for problem in &self.problems {
            if !problem.contains(SEPARATORS) {
                continue;
            }
            for separator in ["", " ", "_", "-"] {
                let other_spelling = problem.replace(SEPARATORS, separator);
                folded = folded.replace(&other_spelling, problem);
            }
        }
        folded
    }

    /// The index of the one problem whose name is in `name`.
    fn find_problem(&self, name: &str) -> Option<usize> {
        let folded = self.normalise(name);
        let words: Vec<&str> = words(&folded).collect();
        let is_word = |problem: &str| folded == problem || words.contains(&problem);
        let is_substring =
            |problem: &str| problem.len() >= MIN_SUBSTRING_LENGTH && has_part(&folded, problem);

        // Where several problems match, a whole word settles it.
        self.single_match(|problem| is_word(problem) || is_substring(problem))
            .or_else(|| self.single_match(is_word))
    }

    /// Finds `sum` in `MySum`. A problem of one letter is not looked for in this way.
    fn find_problem_in_camel_case(&self, name: &str) -> Option<usize> {
        let index = self.find_problem(&with_word_breaks(name))?;
        if self.problems[index].len() > 1 { Some(index) } else { None }
    }

    /// The index of the only problem that matches. If `sum` and `sum2` both do, `sum2` is meant.
    fn single_match(&self, is_match: impl Fn(&str) -> bool) -> Option<usize> {
        let mut matches: Vec<&String> = self.problems.iter().collect();
        matches.retain(|problem| problem.parse::<u64>().is_err() && is_match(problem));
        let longest =
            matches.iter().find(|name| matches.iter().all(|other| name.contains(*other)))?;
        self.problems.iter().position(|problem| problem == *longest)
    }

    fn is_known_word(&self, word: &str) -> bool {
        [GENERIC, TEST_OR_DRAFT, LATER].iter().any(|list| list.contains(&word))
            || self.problems.iter().any(|problem| problem == word)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_the_problem_however_it_is_written() {
        let naming = Naming::new(&["domino", "b", "a", "two-sum"], &["chomp", "domino"]);
        for (path, expected) in [
            ("DOMINO\u{301}.pl", Some(Mention::Graded(0))),
            ("chomp/myDominoes (2).cpp", Some(Mention::Graded(0))),
            ("Chomp/src/Main.java", Some(Mention::Other("chomp"))),
            ("task_B.c", Some(Mention::Graded(1))),
            ("B/a.c", Some(Mention::Graded(1))),
            ("TwoSum.java", Some(Mention::Graded(3))),
            ("ondomino_chomp.c", Some(Mention::Other("chomp"))),
            ("bob.c", None),
            ("chomp+domino.c", None),
        ] {
            let problem = naming.mention_in(path).map(|mention| mention.problem);
            assert_eq!(problem, expected, "{path}");
        }
    }

    #[test]
    fn later_versions_are_greater() {
        let naming = Naming::new(&["sum"], &[]);
        let names = [
            "sum.py",
            "sum (1).py",
            "sum(2).py",
            "v2/sum.py",
            "sumV3.py",
            "sum_v10.py",
            "sum_fixed.py",
            "SumFinal.py",
            "sum_final2.py",
        ];
        assert!(names.map(|name| naming.version(name)).is_sorted_by(|a, b| a < b));
        assert_eq!(naming.version("sum_01.py"), Version::default());
    }

    #[test]
    fn tells_generic_names_from_owners() {
        let naming = Naming::new(&["chomp"], &[]);
        for generic in ["Chomp", "chomp final (2)", "src", "Main", "v2", "problem-A"] {
            assert!(naming.is_generic(generic), "{generic}");
        }
        for owned in ["team7", "07", "a", "kiwi_chomp", "chomp-20417", "submission_20417"] {
            assert!(!naming.is_generic(owned), "{owned}");
        }
        for stem in ["team_7-Chomp", "team_7_chomp_v2", "team_7_chomp (1)", "chomp_team_7"] {
            assert_eq!(naming.owner(stem), "team_7");
        }
    }
}
