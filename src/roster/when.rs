//! Which of two files is the later attempt. No other file answers that question.

use std::cmp::Ordering;

use super::item::Batch;
use super::naming::Naming;
use super::numbered::Numbered;
use super::version::Version;
use super::vocabulary::{is_test_or_draft, numbers};
use crate::archive;
use crate::files::stem;

/// A first number from this one up is a year, so the numbers after it are in order too.
const FIRST_YEAR: u64 = 1000;

/// What a file's upload and its path say about its time.
pub struct When {
    pub batch: Batch,
    pub version: Version,
    folders: Vec<Numbered>,
    /// The words that all versions of the file share.
    program: Vec<String>,
    is_draft: bool,
    numbers: Vec<u64>,
}

/// How a file is later than another.
#[derive(Clone, Copy)]
pub struct Later {
    /// It is in a later upload or numbered folder, and not only named as a later version.
    pub is_by_place: bool,
    /// False for `28.02` after `01.03`: nothing says which number counts the most.
    pub is_sure: bool,
}

impl When {
    pub fn of(naming: &Naming, name: &str, batch: Batch) -> Self {
        // An archive that was refused stands for a folder.
        let folders = archive::stem(name).or(name.rsplit_once('/').map(|(folders, _)| folders));
        Self {
            batch,
            version: naming.version(name),
            folders: folders.iter().flat_map(|path| path.split('/')).map(Numbered::of).collect(),
            program: naming.unversioned(name),
            is_draft: is_test_or_draft(name),
            numbers: numbers(stem(name)),
        }
    }

    /// None if it is earlier than `other`, or nothing orders the two.
    pub fn after(&self, other: &Self) -> Option<Later> {
        if self.batch != other.batch {
            return (self.batch > other.batch)
                .then_some(Later { is_by_place: true, is_sure: true });
        }
        if let Some((own, others)) = self.numbered_folders(other) {
            let is_sure = is_surely_greater(&own.numbers(), &others.numbers());
            return (own > others).then_some(Later { is_by_place: true, is_sure });
        }
        if self.program != other.program {
            return None;
        }

        let is_sure = match (!self.is_draft, self.version).cmp(&(!other.is_draft, other.version)) {
            Ordering::Greater => true,
            Ordering::Equal if self.numbers > other.numbers => {
                is_surely_greater(&self.numbers, &other.numbers)
            }
            _ => return None,
        };
        Some(Later { is_by_place: false, is_sure })
    }

    /// Also true for `sum.py` and `001/sum.py`, although neither is the later.
    pub fn is_other_attempt_than(&self, other: &Self) -> bool {
        let is_twin = self.program == other.program && self.folders != other.folders;
        is_twin || self.after(other).is_some() || other.after(self).is_some()
    }

    pub fn is_beside(&self, other: &Self) -> bool {
        self.batch == other.batch && self.folders == other.folders
    }

    /// The folders at which the two paths part, if those differ only in their numbers.
    pub fn numbered_folders<'a>(&'a self, other: &'a Self) -> Option<(&'a Numbered, &'a Numbered)> {
        let (own, others) = self.folders.iter().zip(&other.folders).find(|(a, b)| a != b)?;
        own.is_like(others).then_some((own, others))
    }
}

fn is_surely_greater(numbers: &[u64], others: &[u64]) -> bool {
    numbers.first() >= Some(&FIRST_YEAR) || numbers.iter().zip(others).all(|(a, b)| a >= b)
}
