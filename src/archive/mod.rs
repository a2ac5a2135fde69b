//! Reads archives that cannot be trusted.

mod compression;
mod zstd;

use std::cell::RefCell;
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
pub struct Room {
    pub files: usize,
    pub bytes: u64,
}

pub struct Archive {
    /// Sorted by name.
    pub members: Vec<Member>,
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

impl Room {
    fn check(self, files: usize, bytes: u64) -> Result<()> {
        ensure!(files <= self.files, "it holds too many files: the limit is {}", self.files);
        ensure!(
            bytes <= self.bytes,
            "it unpacks to more than the limit of {} MiB",
            self.bytes >> 20
        );
        Ok(())
    }
}

impl Archive {
    /// The content tells the format. `name` only names the member of a single compressed file.
    pub fn open(path: &Path, name: &str, room: Room) -> Result<Self> {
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

fn open_zip(file: BufReader<File>, room: Room) -> Result<Archive> {
    let zip = ZipArchive::new(file).context("it is not a readable zip file")?;
    room.check(zip.len(), 0)?;

    let mut members = Vec::new();
    let mut bytes: u64 = 0;
    for index in 0..zip.len() {
        let entry = zip.by_index_data(index)?;
        let kind = if entry.is_symlink() { Kind::Link } else { Kind::File };
        members.push(Member::new(&entry.name()?, entry.size(), kind, index as u64));
        bytes = bytes.saturating_add(entry.size());
    }
    room.check(members.len(), bytes)?;
    Ok(Archive { members, storage: Storage::Zip(RefCell::new(zip)) })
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

fn open_7z(file: BufReader<File>, room: Room) -> Result<Archive> {
    use sevenz_rust2::Error::UnsupportedCompressionMethod;
    unpack(room, |into| into.add_7z(file)).map_err(|error| match error.downcast_ref() {
        Some(UnsupportedCompressionMethod(method)) if method.starts_with("AES") => {
            anyhow!("it has a password")
        }
        _ => error.context("it is not a readable 7z file"),
    })
}

fn open_compressed(mut content: impl Read, name: &str, room: Room) -> Result<Archive> {
    let head = files::read_all(content.by_ref().take(HEAD_BYTES))?;
    let mut content = head.as_slice().chain(content);
    if format_of(&head) == Some(Format::Tar) {
        unpack(room, |into| into.add_tar(content))
    } else {
        unpack(room, |into| into.add(stem(name).unwrap_or(name), Kind::File, &mut content))
    }
}

struct Unpacking {
    room: Room,
    members: Vec<Member>,
    contents: tempfile::SpooledTempFile,
    length: u64,
}

fn unpack(room: Room, fill: impl FnOnce(&mut Unpacking) -> Result<()>) -> Result<Archive> {
    let contents = tempfile::spooled_tempfile(16 << 10);
    let mut unpacking = Unpacking { room, members: Vec::new(), contents, length: 0 };
    fill(&mut unpacking)?;
    let contents = Blob::of_spool(unpacking.contents).blame(Blame::Judge)?;
    Ok(Archive { members: unpacking.members, storage: Storage::Unpacked(contents) })
}

impl Unpacking {
    fn add(&mut self, name: &str, kind: Kind, content: &mut dyn Read) -> Result<()> {
        interrupt::check()?;
        let mut content = content.take((self.room.bytes - self.length).saturating_add(1));
        let size = io::copy(&mut content, &mut self.contents)?;
        self.members.push(Member::new(name, size, kind, self.length));
        self.length += size;
        self.room.check(self.members.len(), self.length)
    }

    fn add_tar(&mut self, reader: impl Read) -> Result<()> {
        // The bound also covers what the library reads by itself, such as long names.
        let headers = 4096 * self.room.files as u64;
        let mut reader = reader.take(self.room.bytes.saturating_add(headers));
        for entry in tar::Archive::new(&mut reader).entries()? {
            let mut entry = entry.context("it is a damaged tar file")?;
            self.room.check(0, self.length.saturating_add(entry.size()))?;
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
        io::copy(&mut reader, &mut io::sink())?;
        ensure!(reader.limit() > 0, "too much data follows its last member");
        Ok(())
    }

    /// It can only be another name for an earlier member.
    fn add_hard_link(&mut self, name: &str, target: &str) -> Result<()> {
        let target = Member::new(target, 0, Kind::File, 0).name;
        let Some(same) = self.members.iter().find(|member| member.name == target) else {
            return self.add(name, Kind::Link, &mut target.as_bytes());
        };
        self.members.push(Member::new(name, same.size, same.kind, same.place));
        self.room.check(self.members.len(), 0)
    }

    fn add_7z(&mut self, file: BufReader<File>) -> Result<()> {
        use sevenz_rust2::{ArchiveReader, Password};
        let most = MAX_DICTIONARY as usize;
        let mut reader = ArchiveReader::new_with_memory_limit(file, Password::empty(), most)?;
        let declared = &reader.archive().files;
        let bytes = declared.iter().fold(0, |sum: u64, entry| sum.saturating_add(entry.size));
        self.room.check(declared.len(), bytes)?;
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
