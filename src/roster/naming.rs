//! What the names of files and folders say.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::files::stem;
use crate::text::composed;

/// Words that mark a program as not the one that is meant.
const ASIDE: &[&str] = &[
    "test",
    "tests",
    "testing",
    "unittest",
    "stress",
    "gen",
    "generator",
    "brute",
    "bruteforce",
    "naive",
    "slow",
    "draft",
    "old",
    "backup",
    "setup",
];
/// Words that mark a later version, the latest last.
const LATER: &[&str] = &["new", "updated", "corrected", "fix", "fixed", "last", "latest", "final"];
/// With the two lists above, the words that say what something is, and not whose.
const GENERIC: &[&str] = &[
    "main",
    "solution",
    "solutions",
    "sol",
    "solve",
    "solver",
    "answer",
    "submission",
    "submissions",
    "entry",
    "program",
    "prog",
    "problem",
    "problems",
    "problema",
    "prob",
    "task",
    "exercise",
    "ex",
    "assignment",
    "homework",
    "hw",
    "lab",
    "project",
    "contest",
    "code",
    "source",
    "sources",
    "src",
    "lib",
    "include",
    "bin",
    "build",
    "out",
    "target",
    "debug",
    "release",
    "java",
    "cpp",
    "py",
    "python",
    "prolog",
    "rust",
    "my",
    "the",
    "copy",
    "of",
    "version",
    "v",
    "attempt",
    "try",
    "force",
    "fast",
    "util",
    "utils",
    "helper",
    "helpers",
    "common",
];
/// A number after one of these is a version's.
const BEFORE_VERSION: &[&str] = &["v", "ver", "version", "attempt", "try", "rev"];

const SEPARATORS: [char; 4] = [' ', '_', '-', '.'];
/// A shorter problem name counts only as a whole word.
const SHORT: usize = 4;

pub struct Naming {
    /// Folded. Those that are graded come first.
    problems: Vec<String>,
    graded: usize,
    grades_a_known_problem: bool,
}

/// A later one is greater.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Version {
    /// The place in [`LATER`] of its latest word.
    word: Option<usize>,
    /// How many such words it has.
    words: usize,
    number: u64,
    /// What a browser adds to a file that is downloaded again, as in `sum (2)`.
    copy: u64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mention<'a> {
    Graded(usize),
    Other(&'a str),
}

impl Naming {
    pub fn new(graded: &[&str], known: &[&str]) -> Self {
        let mut problems: Vec<String> = graded.iter().map(|name| fold(name)).collect();
        problems.extend(
            known
                .iter()
                .filter(|name| !graded.iter().any(|it| fold(it) == **name))
                .map(|name| fold(name)),
        );
        let grades_a_known_problem = graded.iter().any(|name| known.contains(&fold(name).as_str()));
        Self { problems, graded: graded.len(), grades_a_known_problem }
    }

    pub fn graded(&self) -> std::ops::Range<usize> {
        0..self.graded
    }

    pub fn grades_a_known_problem(&self) -> bool {
        self.grades_a_known_problem
    }

    /// The problem of the first of `names` that speaks of one, if that is graded.
    pub fn first_graded_problem(&self, names: &[String]) -> Option<usize> {
        match names.iter().find_map(|name| self.mention(name))? {
            Mention::Graded(problem) => Some(problem),
            Mention::Other(_) => None,
        }
    }

    /// By the marks in the names of the file and its folders.
    pub fn version(&self, path: &str) -> Version {
        let own = path.rsplit_once('.').map_or(path, |(start, _)| start);
        let mut name = self.fold(&with_word_breaks(own));
        // The problem's own name marks nothing.
        for problem in self.problems.iter().filter(|it| it.len() >= SHORT) {
            name = name.replace(problem, " ");
        }
        let runs = name.as_bytes().chunk_by(|a, b| {
            (a.is_ascii_digit(), a.is_ascii_alphabetic())
                == (b.is_ascii_digit(), b.is_ascii_alphabetic())
        });
        let (mut version, mut last_word, mut last_mark) = (Version::default(), "", "");
        for run in runs.map(|run| str::from_utf8(run).unwrap_or_default()) {
            match run.parse::<u64>() {
                Ok(number) if last_mark.ends_with('(') => version.copy = version.copy.max(number),
                Ok(number) if BEFORE_VERSION.contains(&last_word) || LATER.contains(&last_word) => {
                    version.number = version.number.max(number);
                }
                Ok(_) => last_word = "",
                Err(_) if run.starts_with(char::is_alphabetic) => {
                    (last_word, last_mark) = (run, "");
                    version.words += usize::from(LATER.contains(&run));
                    version.word = version.word.max(LATER.iter().position(|it| *it == run));
                }
                Err(_) => last_mark = run,
            }
        }
        version
    }

    pub fn only_problem(&self) -> Option<usize> {
        (self.graded == 1).then_some(0)
    }

    /// The one problem that `name` speaks of.
    pub fn mention(&self, name: &str) -> Option<Mention<'_>> {
        let index = self.mentioned(&self.fold(name)).or_else(|| {
            self.mentioned(&self.fold(&with_word_breaks(name)))
                .filter(|it| self.problems[*it].len() > 1)
        })?;
        if index < self.graded {
            return Some(Mention::Graded(index));
        }
        // For somebody's own problem, `domino_tiling` is a name like any other.
        (self.grades_a_known_problem || self.is_generic(name))
            .then(|| Mention::Other(&self.problems[index]))
    }

    /// Also spells `two_sum` and `TwoSum` as the problem `two-sum` is spelled.
    fn fold(&self, name: &str) -> String {
        let mut folded = fold(name);
        for problem in self.problems.iter().filter(|it| it.contains(SEPARATORS)) {
            for separator in ["", " ", "_", "-"] {
                folded = folded.replace(&problem.replace(SEPARATORS, separator), problem);
            }
        }
        folded
    }

    fn mentioned(&self, folded: &str) -> Option<usize> {
        let is_word = |problem: &String| words(folded).chain([folded]).any(|it| it == problem);
        let is_part = |it: &String| is_word(it) || (it.len() >= SHORT && folded.contains(it));
        let only = |holds: &dyn Fn(&String) -> bool| {
            let found = || self.problems.iter().filter(|problem| holds(problem));
            // Of `sum` and `sum2`, the longer is meant.
            let longest = found().find(|it| found().all(|other| it.contains(other)))?;
            self.problems.iter().position(|problem| problem == longest)
        };
        only(&is_part).or_else(|| only(&is_word))
    }

    /// The nearest name in `path` that speaks of a problem, and whether it is the file's own.
    pub fn mention_in(&self, path: &str) -> Option<(Mention<'_>, bool)> {
        let mut parts = path.rsplit('/');
        let stem = stem(parts.next()?);
        let own = self.mention(stem).map(|mention| (mention, true));
        let folder = parts.find_map(|folder| self.mention(folder)).map(|it| (it, false));
        // `B/a.c` is for B.
        if stem.len() == 1 && own.map(|it| it.0) != folder.map(|it| it.0) {
            folder.or(own)
        } else {
            own.or(folder)
        }
    }

    pub fn is_problem_name(&self, stem: &str) -> bool {
        self.problems.contains(&self.fold(stem))
    }

    /// Whether the name says only what a thing is, as `Chomp v2` and `src` do, and `team7` does not.
    pub fn is_generic(&self, name: &str) -> bool {
        let folded = self.fold(name);
        let rest = self
            .problems
            .iter()
            .filter(|it| it.len() >= SHORT || folded == **it)
            .fold(folded.clone(), |rest, it| rest.replace(it, " "));
        let is_filler = |word: &str| {
            [GENERIC, ASIDE, LATER].iter().any(|list| list.contains(&word))
                || self.problems.iter().any(|it| it == word)
        };
        let is_slight = |word: &str| {
            word.chars().count() == 1 || (word.len() == 2 && word.parse::<u8>().is_ok())
        };
        let says_what = rest != folded || words(&rest).any(is_filler);
        says_what && words(&rest).all(|word| is_filler(word) || is_slight(word))
    }

    /// Whether the name is a problem's, and says nothing else.
    pub fn names_only_a_problem(&self, name: &str) -> bool {
        self.is_generic(name) && self.mention(name).is_some()
    }

    /// `kiwi_chomp_v2` without the problem's name and the remarks that follow it.
    pub fn owner(&self, stem: &str) -> String {
        let mut is_past_problem = false;
        let kept = stem.split_inclusive(SEPARATORS).filter(|piece| {
            let word = piece.trim_matches(SEPARATORS);
            is_past_problem |= self.is_problem_name(word);
            !(is_past_problem && (self.is_generic(word) || word.starts_with('(')))
        });
        let owner = kept.collect::<String>().trim_matches(SEPARATORS).to_owned();
        composed(if owner.is_empty() { stem } else { &owner })
    }
}

/// Whether the file is marked as a test, a draft or the like, or lies in a folder of old files.
pub fn is_test_or_draft(path: &str) -> bool {
    let own = fold(&format!("{0} {1}", stem(path), with_word_breaks(stem(path))));
    let is_old =
        |folder: &str| ["old", "backup", "draft", "drafts"].contains(&fold(folder).as_str());
    words(&own).any(|word| ASIDE.contains(&word)) || path.rsplit('/').skip(1).any(is_old)
}

/// `ChompTest` has two words.
fn with_word_breaks(name: &str) -> String {
    let before = [' '].into_iter().chain(name.chars());
    let parted = before.zip(name.chars()).flat_map(|(before, c)| {
        [(c.is_uppercase() && !before.is_uppercase()).then_some(' '), Some(c)]
    });
    parted.flatten().collect()
}

/// In lower case, without accents.
fn fold(name: &str) -> String {
    name.nfkd().filter(|c| !is_combining_mark(*c)).flat_map(char::to_lowercase).collect()
}

/// Runs of letters and runs of digits.
fn words(text: &str) -> impl Iterator<Item = &str> {
    let letters = text.split(|c: char| !c.is_alphabetic());
    letters.chain(text.split(|c: char| !c.is_numeric())).filter(|word| !word.is_empty())
}

/// As in `chomp_3`, or a date.
pub fn numbers(stem: &str) -> Vec<u64> {
    stem.split(|c: char| !c.is_ascii_digit()).filter_map(|digits| digits.parse().ok()).collect()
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
            assert_eq!(naming.mention_in(path).map(|(mention, _)| mention), expected, "{path}");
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
    fn tells_what_from_whose() {
        let naming = Naming::new(&["chomp"], &[]);
        for plain in ["Chomp", "chomp final (2)", "src", "Main", "v2", "problem-A"] {
            assert!(naming.is_generic(plain), "{plain}");
        }
        for owned in ["team7", "07", "a", "kiwi_chomp", "chomp-20417", "submission_20417"] {
            assert!(!naming.is_generic(owned), "{owned}");
        }
        for stem in ["team_7-Chomp", "team_7_chomp_v2", "team_7_chomp (1)", "chomp_team_7"] {
            assert_eq!(naming.owner(stem), "team_7");
        }
    }
}
