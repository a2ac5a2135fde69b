//! What the names of files and folders say.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// Words that say what something is, and not whose.
const FILLER: &str = "main solution solutions sol solve solver answer submission submissions entry program prog \
    problem problems problema prob task exercise ex assignment homework hw lab project contest code source sources \
    src lib include bin build out target debug release java cpp py python prolog rust my the final new old last \
    latest fixed fix copy of backup version v draft attempt try test tests brute force naive slow fast gen generator \
    util utils helper helpers common";

/// Words that mark a program as not the one that is meant, and as that one.
const ASIDE: &str = "test tests testing unittest stress gen generator brute bruteforce naive slow \
    draft old backup";
const MEANT: &str = "final latest fixed solution sol";

const SEPARATORS: [char; 4] = [' ', '_', '-', '.'];
/// A shorter problem name counts only as a whole word.
const SHORT: usize = 4;

pub struct Naming {
    /// Folded. Those that are graded come first.
    problems: Vec<String>,
    graded: usize,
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
        Self { problems, graded: graded.len() }
    }

    pub fn only_problem(&self) -> Option<usize> {
        (self.graded == 1).then_some(0)
    }

    /// The one problem that `name` speaks of.
    pub fn mention(&self, name: &str) -> Option<Mention<'_>> {
        let index = self.mentioned(&self.fold(name))?;
        Some(if index < self.graded {
            Mention::Graded(index)
        } else {
            Mention::Other(&self.problems[index])
        })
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

    pub fn is_exact(&self, stem: &str) -> bool {
        self.problems.contains(&self.fold(stem))
    }

    /// Whether the name says only what a thing is, as `Chomp v2` and `src` do, and `team7` does not.
    pub fn is_plain(&self, name: &str) -> bool {
        let folded = self.fold(name);
        let rest = self
            .problems
            .iter()
            .filter(|it| it.len() >= SHORT || folded == **it)
            .fold(folded.clone(), |rest, it| rest.replace(it, " "));
        let is_filler = |word: &str| {
            FILLER.split(' ').any(|filler| filler == word)
                || self.problems.iter().any(|it| it == word)
        };
        let is_slight = |word: &str| {
            word.chars().count() == 1 || (word.len() == 2 && word.parse::<u8>().is_ok())
        };
        let says_what = rest != folded || words(&rest).any(is_filler);
        says_what && words(&rest).all(|word| is_filler(word) || is_slight(word))
    }

    /// Whether the name is a problem's, and says nothing else.
    pub fn is_for_problem(&self, name: &str) -> bool {
        self.is_plain(name) && self.mention(name).is_some()
    }

    /// `kiwi_chomp_v2` without the problem's name and the remarks that follow it.
    pub fn owner(&self, stem: &str) -> String {
        let mut is_past_problem = false;
        let kept = stem.split_inclusive(SEPARATORS).filter(|piece| {
            let word = piece.trim_matches(SEPARATORS);
            is_past_problem |= self.is_exact(word);
            !(is_past_problem && (self.is_plain(word) || word.starts_with('(')))
        });
        let owner = kept.collect::<String>().trim_matches(SEPARATORS).to_owned();
        composed(if owner.is_empty() { stem } else { &owner })
    }
}

/// Whether the file's name marks it as a test, a draft or the like.
pub fn is_aside(path: &str) -> bool {
    has_word(stem(path), ASIDE)
}

/// Whether the file's name marks it as the one to judge.
pub fn is_meant(path: &str) -> bool {
    has_word(stem(path), MEANT)
}

fn has_word(name: &str, list: &str) -> bool {
    // `ChompTest` has two words.
    let parted = |c: char| [c.is_uppercase().then_some(' '), Some(c)];
    let both =
        fold(&format!("{name} {}", name.chars().flat_map(parted).flatten().collect::<String>()));
    words(&both).any(|word| list.split(' ').any(|listed| listed == word))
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

pub fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// The file's name without its extension.
pub fn stem(path: &str) -> &str {
    let name = file_name(path);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

/// The last number in the name, as in `chomp (2)` or `chomp_v3`.
pub fn copy_number(stem: &str) -> u64 {
    stem.rsplit(|c: char| !c.is_ascii_digit()).find_map(|digits| digits.parse().ok()).unwrap_or(0)
}

/// macOS writes accents apart from their letters; other systems do not.
pub fn composed(name: &str) -> String {
    name.nfc().collect()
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
    fn tells_what_from_whose() {
        let naming = Naming::new(&["chomp"], &[]);
        for plain in ["Chomp", "chomp final (2)", "src", "Main", "v2", "problem-A"] {
            assert!(naming.is_plain(plain), "{plain}");
        }
        for owned in ["team7", "07", "a", "kiwi_chomp", "chomp-20417", "submission_20417"] {
            assert!(!naming.is_plain(owned), "{owned}");
        }
        for stem in ["team_7-Chomp", "team_7_chomp_v2", "team_7_chomp (1)", "chomp_team_7"] {
            assert_eq!(naming.owner(stem), "team_7");
        }
    }
}
