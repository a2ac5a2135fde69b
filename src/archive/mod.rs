//! Reads archives that cannot be trusted.

mod compression;
mod zstd;

use std::cell::{Cell, RefCell};
use std::fs::File;
use std::io::{self, BufReader, Read, Write};
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};
use flate2::CrcReader;
use zip::result::ZipError;
use zip::{CompressionMethod, ZipArchive};

use self::compression::Compression;
use crate::blame::{Blame, Blaming};
use crate::blob::Blob;
use crate::{files, interrupt, text};

/// What a decompressor may ask for, in KiB.
const MAX_DICTIONARY: u32 = 256 << 10;

/// Even ignored members have to be listed, and to be read past.
const MAX_MEMBERS: usize = 1_000_000;
const MAX_IGNORED_BYTES: u64 = 16 << 30;

/// What the library may read by itself for one member, such as a long name.
const TAR_HEADER_BYTES: u64 = 1 << 20;
const TAR_PADDING_BYTES: u64 = 64 << 20;

/// How much of a file's start tells its format.
pub const HEAD_BYTES: u64 = 4096;

#[derive(Clone, Copy, PartialEq)]
enum Format {
    Zip,
    SevenZip,
    Tar,
    /// A tar file or any other single file.
    Compressed(Compression),
    Rar,
}

/// An ending says that a file is meant as an archive, but not which kind. Longer ones come first.
const ENDINGS: &[&str] = &[
    ".zip", ".7z", ".rar", ".tar", ".tar.gz", ".tgz", ".tar.bz2", ".tbz2", ".tbz", ".tar.xz",
    ".txz", ".tar.zst", ".tzst", ".gz", ".bz2", ".xz", ".zst",
];

/// The most that an archive may hold.
#[derive(Clone, Copy)]
pub struct Room<'a> {
    pub files: usize,
    pub bytes: u64,
    /// Such a member is only listed, and takes none of the room.
    pub is_ignored: &'a dyn Fn(&str) -> bool,
}

/// How much of the room is taken.
#[derive(Clone, Copy, Default)]
pub struct Counted {
    pub files: usize,
    pub bytes: u64,
}

pub struct Archive {
    /// Sorted by name.
    pub members: Vec<Member>,
    pub counted: Counted,
    storage: Storage,
}

type Zip = ZipArchive<BufReader<File>>;

enum Storage {
    Zip(RefCell<Zip>),
    /// The other formats can only be read in order, so their contents are laid end to end.
    Unpacked(Blob),
}

#[derive(Clone)]
pub struct Member {
    /// With `/` between folders. It may lead outside: see [`Member::stays_inside`].
    pub name: String,
    /// As the archive declares it. Copying fails if the content is larger.
    pub size: u64,
    pub kind: Kind,
    /// A zip's index, or else an offset.
    place: u64,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    File,
    Folder,
    /// Its content is the target.
    Link,
}

fn format_of(head: &[u8]) -> Option<Format> {
    // A signature is a few letters, which a source may have by chance.
    if !head.contains(&0) && str::from_utf8(head).is_ok() {
        return None;
    }
    // Tar is first, because it starts with a member's name, which can look like anything.
    let formats: [(infer::Matcher, Format); 8] = [
        (infer::archive::is_tar, Format::Tar),
        (infer::archive::is_zip, Format::Zip),
        (infer::archive::is_7z, Format::SevenZip),
        (infer::archive::is_rar, Format::Rar),
        (infer::archive::is_gz, Format::Compressed(Compression::Gzip)),
        (infer::archive::is_bz2, Format::Compressed(Compression::Bzip2)),
        (infer::archive::is_xz, Format::Compressed(Compression::Xz)),
        (infer::archive::is_zst, Format::Compressed(Compression::Zstd)),
    ];
    formats.into_iter().find(|(matches, _)| matches(head)).map(|(_, format)| format)
}

fn format_of_file(path: &Path) -> Result<Option<Format>> {
    Ok(format_of(&files::read_all(File::open(path)?.take(HEAD_BYTES))?))
}

/// Whether a file that starts with `head` is an archive.
pub fn starts_like_one(head: &[u8]) -> bool {
    format_of(head).is_some()
}

pub fn is_zip(path: &Path) -> bool {
    matches!(format_of_file(path), Ok(Some(Format::Zip)))
}

/// The name without its ending, if it is an archive's.
pub fn stem(name: &str) -> Option<&str> {
    ENDINGS.iter().find_map(|ending| {
        let (start, end) = name.split_at_checked(name.len().checked_sub(ending.len())?)?;
        end.eq_ignore_ascii_case(ending).then_some(start)
    })
}

impl Member {
    fn new(name: &str, size: u64, kind: Kind, place: u64) -> Self {
        let name = name.replace('\\', "/");
        let kind = if name.ends_with('/') { Kind::Folder } else { kind };
        let parts: Vec<&str> = name.split('/').filter(|part| !["", "."].contains(part)).collect();
        let root = if name.starts_with('/') && !parts.is_empty() { "/" } else { "" };
        Self { name: format!("{root}{}", parts.join("/")), size, kind, place }
    }

    pub fn stays_inside(&self) -> bool {
        files::stays_inside(&self.name)
            && self.name.split('/').count() <= 64
            && !self.name.contains(":/")
    }
}

impl Room<'_> {
    fn ignores(self, member: &Member) -> bool {
        let slash = if member.kind == Kind::Folder { "/" } else { "" };
        (self.is_ignored)(&format!("{}{slash}", member.name))
    }

    fn take(self, counted: &mut Counted, size: u64) -> Result<()> {
        *counted = Counted { files: counted.files + 1, bytes: counted.bytes.saturating_add(size) };
        ensure!(
            counted.files <= self.files,
            "it holds too many files: the limit is {}",
            self.files
        );
        ensure!(
            counted.bytes <= self.bytes,
            "it unpacks to more than the limit of {} MiB",
            self.bytes >> 20
        );
        Ok(())
    }
}

impl Archive {
    /// The content tells the format. `name` only names the member of a single compressed file.
    pub fn open(path: &Path, name: &str, room: Room<'_>) -> Result<Self> {
        let file = BufReader::new(File::open(path)?);
        let mut archive = match format_of_file(path)? {
            Some(Format::Zip) => open_zip(file, room)?,
            Some(Format::Rar) => bail!("RAR archives are not read: unpack it first"),
            Some(Format::SevenZip) => open_7z(file, room)?,
            Some(Format::Tar) => unpack(room, |into| into.add_tar(file))?,
            Some(Format::Compressed(compression)) => {
                open_compressed(compression.reader(file)?, files::base_name(name), room)?
            }
            // The oldest kind of tar file has no signature.
            None if name.ends_with(".tar") => unpack(room, |into| into.add_tar(file))?,
            // A zip is read from its end, so it may start with anything.
            None => open_zip(file, room).context("it does not start like any archive")?,
        };
        archive.members.retain(|member| !member.name.is_empty());
        archive.members.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(archive)
    }

    /// The first `most` bytes of a member.
    pub fn head(&self, member: &Member, most: u64) -> Result<Vec<u8>> {
        match &self.storage {
            Storage::Unpacked(contents) => contents.range(member.place, member.size.min(most)),
            Storage::Zip(zip) => {
                files::read_all(zip_content(&mut zip.borrow_mut(), member)?.take(most))
            }
        }
    }

    pub fn copy(&self, member: &Member, destination: &mut impl Write) -> Result<()> {
        match &self.storage {
            Storage::Unpacked(contents) => {
                for offset in (0..member.size).step_by(1 << 20) {
                    let length = (member.size - offset).min(1 << 20);
                    destination.write_all(&contents.range(member.place + offset, length)?)?;
                }
            }
            Storage::Zip(zip) => {
                let mut zip = zip.borrow_mut();
                let mut entry = zip_content(&mut zip, member)?.take(member.size + 1);
                let copied = io::copy(&mut entry, destination)?;
                ensure!(copied <= member.size, "it is larger than the archive declares");
            }
        }
        Ok(())
    }
}

fn open_zip(file: BufReader<File>, room: Room<'_>) -> Result<Archive> {
    let zip = ZipArchive::new(file).context("it is not a readable zip file")?;
    ensure!(zip.len() <= MAX_MEMBERS, "it holds more than a million files");

    let mut members = Vec::new();
    let mut counted = Counted::default();
    for index in 0..zip.len() {
        let entry = zip.by_index_data(index)?;
        let kind = if entry.is_symlink() { Kind::Link } else { Kind::File };
        let member = Member::new(&entry.name()?, entry.size(), kind, index as u64);
        if !room.ignores(&member) {
            room.take(&mut counted, member.size)?;
        }
        members.push(member);
    }
    Ok(Archive { members, counted, storage: Storage::Zip(RefCell::new(zip)) })
}

fn zip_content<'a>(zip: &'a mut Zip, member: &Member) -> Result<Box<dyn Read + 'a>> {
    let index = member.place as usize;
    if zip.by_index_data(index)?.compression() != CompressionMethod::ZSTD {
        return Ok(Box::new(zip.by_index(index)?));
    }

    // The zip crate's own zstd needs a whole compressor, which takes long to build.
    let raw = zip.by_index_raw(index)?;
    if raw.encrypted() {
        bail!(ZipError::UnsupportedArchive(ZipError::PASSWORD_REQUIRED));
    }
    let expected = raw.crc32();
    Ok(Box::new(CrcChecked { content: CrcReader::new(zstd::Decoder::new(raw)?), expected }))
}

/// Fails at the end of the content if its CRC-32 is not the expected one.
struct CrcChecked<R> {
    content: CrcReader<R>,
    expected: u32,
}

impl<R: Read> Read for CrcChecked<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.content.read(buffer)?;
        let is_at_end = length == 0 && !buffer.is_empty();
        if is_at_end && self.content.crc().sum() != self.expected {
            return Err(io::Error::new(io::ErrorKind::InvalidData, "its checksum is wrong"));
        }
        Ok(length)
    }
}

fn open_7z(file: BufReader<File>, room: Room<'_>) -> Result<Archive> {
    use sevenz_rust2::Error::UnsupportedCompressionMethod;
    unpack(room, |into| into.add_7z(file)).map_err(|error| match error.downcast_ref() {
        Some(UnsupportedCompressionMethod(method)) if method.starts_with("AES") => {
            anyhow!("it has a password")
        }
        _ => error.context("it is not a readable 7z file"),
    })
}

fn open_compressed(mut content: impl Read, name: &str, room: Room<'_>) -> Result<Archive> {
    let head = files::read_all(content.by_ref().take(HEAD_BYTES))?;
    let mut content = head.as_slice().chain(content);
    if format_of(&head) == Some(Format::Tar) {
        unpack(room, |into| into.add_tar(content))
    } else {
        unpack(room, |into| into.add(stem(name).unwrap_or(name), Kind::File, &mut content))
    }
}

struct Unpacking<'a> {
    room: Room<'a>,
    members: Vec<Member>,
    contents: tempfile::SpooledTempFile,
    counted: Counted,
    ignored_bytes: u64,
}

fn unpack(room: Room<'_>, fill: impl FnOnce(&mut Unpacking<'_>) -> Result<()>) -> Result<Archive> {
    let contents = tempfile::spooled_tempfile(16 << 10);
    let (members, counted) = Default::default();
    let mut unpacking = Unpacking { room, members, contents, counted, ignored_bytes: 0 };
    fill(&mut unpacking)?;
    let Unpacking { members, contents, counted, .. } = unpacking;
    let contents = Blob::of_spool(contents).blame(Blame::Judge)?;
    Ok(Archive { members, counted, storage: Storage::Unpacked(contents) })
}

/// It ends when `left` is used up. Unlike `Take`, it can be given more while a library holds it.
struct Rationed<'a, R> {
    reader: R,
    left: &'a Cell<u64>,
}

impl<R: Read> Read for Rationed<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.reader.by_ref().take(self.left.get()).read(buffer)?;
        self.left.set(self.left.get() - length as u64);
        Ok(length)
    }
}

impl Unpacking<'_> {
    fn add(&mut self, name: &str, kind: Kind, content: &mut dyn Read) -> Result<()> {
        interrupt::check()?;
        ensure!(self.members.len() < MAX_MEMBERS, "it holds more than a million files");
        ensure!(name.len() <= libc::PATH_MAX as usize, "a name in it is longer than any path");
        let mut member = Member::new(name, 0, kind, self.counted.bytes);
        if self.room.ignores(&member) {
            let most = MAX_IGNORED_BYTES - self.ignored_bytes;
            self.ignored_bytes += io::copy(&mut content.take(most), &mut io::sink())?;
            ensure!(self.ignored_bytes < MAX_IGNORED_BYTES, "its ignored files hold over 16 GiB");
        } else {
            let most = (self.room.bytes - self.counted.bytes).saturating_add(1);
            member.size = io::copy(&mut content.take(most), &mut self.contents)?;
            self.room.take(&mut self.counted, member.size)?;
        }
        self.members.push(member);
        Ok(())
    }

    fn add_tar(&mut self, reader: impl Read) -> Result<()> {
        let left = Cell::new(TAR_HEADER_BYTES);
        let mut reader = Rationed { reader, left: &left };
        for entry in tar::Archive::new(&mut reader).entries()? {
            let mut entry = entry.context("it is a damaged tar file")?;
            left.set(entry.size().saturating_add(TAR_HEADER_BYTES));
            let name = text::decode(&entry.path_bytes()).into_owned();
            let target = entry.link_name_bytes().unwrap_or_default().into_owned();
            match entry.header().entry_type() {
                tar::EntryType::Directory => self.add(&name, Kind::Folder, &mut io::empty())?,
                tar::EntryType::Symlink => self.add(&name, Kind::Link, &mut &target[..])?,
                tar::EntryType::Link => self.add_hard_link(&name, &text::decode(&target))?,
                tar::EntryType::XGlobalHeader => {}
                _ => self.add(&name, Kind::File, &mut entry)?,
            }
        }

        // The checksum of a compressed stream comes after the last member.
        left.set(TAR_PADDING_BYTES);
        io::copy(&mut reader, &mut io::sink())?;
        ensure!(left.get() > 0, "too much data follows its last member");
        Ok(())
    }

    /// It can only be another name for an earlier member.
    fn add_hard_link(&mut self, name: &str, target: &str) -> Result<()> {
        let target = Member::new(target, 0, Kind::File, 0).name;
        let Some(same) = self.members.iter().find(|member| member.name == target) else {
            return self.add(name, Kind::Link, &mut target.as_bytes());
        };
        self.members.push(Member::new(name, same.size, same.kind, same.place));
        self.room.take(&mut self.counted, 0)
    }

    fn add_7z(&mut self, file: BufReader<File>) -> Result<()> {
        use sevenz_rust2::{ArchiveReader, Password};
        let most = MAX_DICTIONARY as usize;
        let mut reader = ArchiveReader::new_with_memory_limit(file, Password::empty(), most)?;
        let mut result = Ok(());
        reader.for_each_entries(|entry, content| {
            // The upper half of the attributes is the Unix mode.
            let is_link = (entry.windows_attributes >> 16) & libc::S_IFMT == libc::S_IFLNK;
            let kind = if entry.is_directory {
                Kind::Folder
            } else if is_link {
                Kind::Link
            } else {
                Kind::File
            };
            if result.is_ok() {
                result = self.add(&entry.name, kind, content);
            }
            Ok(result.is_ok())
        })?;
        result
    }
}
