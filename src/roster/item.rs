//! One file, on disk or in an archive. Nothing is unpacked until it is needed.

use std::cell::{OnceCell, RefCell};
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::Result;

use super::notebook::{self, Notebook};
use super::reason::Reason;
use crate::archive::{self, Archive, Member};
use crate::files::base_name;
use crate::notice::{Class, Notice};
use crate::report::Ignored;
use crate::sandbox::MIB;
use crate::{files, fingerprint};

/// The most that is read of a notebook, or of a file whose hash is taken.
const MAX_READ_BYTES: u64 = 64 * MIB;
/// How much of the start of a file on disk is kept in memory.
const KEPT_BYTES: u64 = 2048;

/// The name of the item that stands for all the files of a folder that cannot be read.
pub const UNLISTED: &str = "*";

#[derive(Clone)]
pub struct Item {
    /// The path that is shown to the user.
    pub path: String,
    /// The path below the folder that is being looked at, without what a platform added to it.
    pub name: String,
    pub origin: Origin,
    pub batch: Batch,
    pub memory: Rc<Memory>,
}

/// When a file was handed in. A later one compares as greater.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Batch {
    /// The platform has a later upload in its place. This many of the student's files came before.
    Replaced(usize),
    Current,
    /// The teacher has added it with `also`.
    Added,
}

/// What has been read of a file. The copies of an item share it.
#[derive(Default)]
pub struct Memory {
    start: OnceCell<Vec<u8>>,
    /// By the id of the language that it was read in.
    code: RefCell<Vec<(String, Rc<Code>)>>,
}

/// What has been found in a file, as one language reads it.
#[derive(Default)]
pub struct Code {
    pub text: OnceCell<String>,
    pub definitions: OnceCell<Vec<String>>,
    pub looks_like_entry: OnceCell<bool>,
}

/// Files that belong to no contestant, each with the reason.
pub type Unassigned = Vec<(Item, Reason)>;

/// Where an item's contents are.
#[derive(Clone)]
pub enum Origin {
    Disk(PathBuf),
    Link(PathBuf),
    Archived(Rc<Archive>, Member),
    /// Text from a notebook.
    Written(Rc<str>),
    /// Listed so that a contestant with an empty folder is not forgotten.
    Folder,
    /// It is never read, for this reason.
    Refused(Reason),
}

impl Item {
    pub fn new(path: String, name: String, origin: Origin) -> Self {
        Self { path, name, origin, batch: Batch::Current, memory: Rc::default() }
    }

    /// Where its candidates in one language keep what they have found in it.
    pub fn code_in(&self, language: &str) -> Rc<Code> {
        let mut known = self.memory.code.borrow_mut();
        if let Some((_, code)) = known.iter().find(|(id, _)| id == language) {
            return Rc::clone(code);
        }
        let code = Rc::default();
        known.push((language.to_owned(), Rc::clone(&code)));
        code
    }

    pub fn is_folder(&self) -> bool {
        matches!(self.origin, Origin::Folder)
    }

    pub fn is_replaced(&self) -> bool {
        matches!(self.batch, Batch::Replaced(_))
    }

    pub fn is_unreadable(&self) -> bool {
        matches!(self.origin, Origin::Refused(Reason::Unreadable(_)))
    }

    pub fn is_unreadable_folder(&self) -> bool {
        self.is_unreadable() && base_name(&self.name) == UNLISTED
    }

    /// A file with another extension is not opened: a `.docx` or a `.jar` is a zip too.
    pub fn is_archive(&self) -> bool {
        if archive::stem(&self.name).is_some() {
            return matches!(self.origin, Origin::Disk(_) | Origin::Archived(..));
        }
        !base_name(&self.name).contains('.') && self.has_archive_content()
    }

    pub fn has_archive_content(&self) -> bool {
        archive::starts_like_one(&self.head(archive::HEAD_BYTES))
    }

    /// Also true for a notebook that a browser or its author has renamed.
    pub fn is_notebook(&self) -> bool {
        let name = self.name.to_lowercase();
        if name.ends_with(".ipynb") {
            return true;
        }
        let may_be_renamed = [".py", ".json", ".txt"].iter().any(|end| name.ends_with(end));
        may_be_renamed && notebook::starts_like_one(&self.head(32))
    }

    /// None unless it is a notebook that can be parsed.
    pub fn notebook(&self) -> Option<Notebook> {
        if !self.is_notebook() {
            return None;
        }
        Notebook::parse(&self.head(MAX_READ_BYTES))
    }

    /// The first `limit` bytes. Empty if it cannot be read.
    pub fn head(&self, limit: u64) -> Vec<u8> {
        self.read(limit).unwrap_or_default()
    }

    pub fn read(&self, limit: u64) -> Result<Vec<u8>> {
        match &self.origin {
            Origin::Disk(path) => self.read_from_disk(path, limit),
            Origin::Archived(archive, member) => archive.head(member, limit),
            Origin::Written(text) => files::read_all(text.as_bytes().take(limit)),
            Origin::Link(_) | Origin::Folder | Origin::Refused(_) => Ok(Vec::new()),
        }
    }

    fn read_from_disk(&self, path: &Path, limit: u64) -> Result<Vec<u8>> {
        let start = match self.memory.start.get() {
            Some(start) => start,
            None => {
                let mut start = Vec::with_capacity(KEPT_BYTES as usize);
                File::open(path)?.take(KEPT_BYTES).read_to_end(&mut start)?;
                start.shrink_to_fit();
                self.memory.start.get_or_init(|| start)
            }
        };
        let is_whole_file = (start.len() as u64) < KEPT_BYTES;
        if is_whole_file || limit <= KEPT_BYTES {
            return Ok(start[..limit.min(start.len() as u64) as usize].to_vec());
        }
        files::read_all(File::open(path)?.take(limit))
    }

    /// For a file that is not judged, and may be somebody's work.
    pub fn as_possible_work(&self, reason: &Reason) -> Notice {
        Class::PossibleWork { path: self.path.clone(), reason: reason.to_string() }.into()
    }

    /// The report's record of a file that is not judged.
    pub fn ignored(&self, reason: &Reason) -> Ignored {
        Ignored {
            path: self.path.clone(),
            reason: reason.to_string(),
            contestant: None,
            is_program: *reason == Reason::NoProblem { could_be_entry: true },
            sha256: String::new(),
        }
    }

    /// The record of work that could not be judged. Its hash shows whether it changes later.
    pub fn unjudged(&self, reason: &Reason) -> Ignored {
        Ignored { sha256: fingerprint::of(self.head(MAX_READ_BYTES)), ..self.ignored(reason) }
    }
}
