//! Exact bytes, such as a test's input: hashed once, and streamed or excerpted but not held.

mod held;

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use anyhow::{Context, Result, ensure};
use encoding_rs::{Decoder, DecoderResult, Encoding, UTF_8};
use sha2::{Digest, Sha256};
use tempfile::{SpooledData, SpooledTempFile};

use self::held::Held;
use crate::blame::{Blame, Blaming};
use crate::files::{self, Stamp};
use crate::{interrupt, text};

/// What is made here stays in memory up to this size, which is also that of a read.
const CHUNK: usize = 64 << 10;

#[derive(Clone)]
pub struct Blob(Arc<Inner>);

struct Inner {
    content: Content,
    length: u64,
    scan: OnceLock<Scan>,
}

/// What one reading of the whole content finds.
struct Scan {
    sha256: String,
    has_carriage_return: bool,
}

enum Content {
    Memory(Cow<'static, [u8]>),
    /// Opened for each use, so that a large test set holds no descriptors.
    Path(PathBuf, Stamp),
    Open(Held),
}

impl<T: Into<Cow<'static, [u8]>>> From<T> for Blob {
    fn from(bytes: T) -> Self {
        let bytes = bytes.into();
        Self::new(bytes.len() as u64, Content::Memory(bytes))
    }
}

impl Default for Blob {
    fn default() -> Self {
        Vec::new().into()
    }
}

impl Blob {
    fn new(length: u64, content: Content) -> Self {
        Self(Arc::new(Inner { content, length, scan: OnceLock::new() }))
    }

    /// Reads nothing yet, unless the path is that of a pipe or the like.
    pub fn at(path: &Path) -> Result<Self> {
        Self::at_path(path).with_context(|| format!("cannot read {}", path.display()))
    }

    fn at_path(path: &Path) -> Result<Self> {
        let metadata = path.metadata()?;
        if !metadata.is_file() {
            return Self::collect(File::open(path)?);
        }
        files::check_size(metadata.len())?;
        Ok(Self::new(metadata.len(), Content::Path(path.to_owned(), Stamp::of(&metadata))))
    }

    /// Of a file that nobody writes to any more.
    pub fn of_file(file: File) -> io::Result<Self> {
        let length = file.metadata()?.len();
        Ok(Self::new(length, Content::Open(Held::in_own_file(file, length))))
    }

    /// Like [`Self::of_file`], but any number of these can be kept, whatever `ulimit -n` says.
    pub fn lasting(file: File) -> io::Result<Self> {
        let length = file.metadata()?.len();
        if length < CHUNK as u64 {
            let mut bytes = vec![0; length as usize];
            file.read_exact_at(&mut bytes, 0)?;
            return Ok(bytes.into());
        }
        Ok(Self::new(length, Content::Open(Held::sparing_descriptors(file, length))))
    }

    /// A copy of all that `reader` gives.
    pub fn collect(reader: impl Read) -> Result<Self> {
        let mut spool = tempfile::spooled_tempfile(CHUNK);
        files::check_size(io::copy(&mut reader.take(files::MAX_BYTES + 1), &mut spool)?)?;
        Self::of_spool(spool)
    }

    pub fn of_spool(spool: SpooledTempFile) -> Result<Self> {
        Ok(match spool.into_inner() {
            SpooledData::InMemory(bytes) => bytes.into_inner().into(),
            SpooledData::OnDisk(file) => Self::lasting(file)?,
        })
    }

    pub fn len(&self) -> u64 {
        self.0.length
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Of the user's file, if that is what this is.
    pub fn stamp(&self) -> Option<Stamp> {
        if let Content::Path(_, stamp) = self.0.content { Some(stamp) } else { None }
    }

    pub fn path(&self) -> Option<&Path> {
        if let Content::Path(path, _) = &self.0.content { Some(path) } else { None }
    }

    /// Its SHA-256.
    pub fn digest(&self) -> Result<&str> {
        Ok(&self.scan()?.sha256)
    }

    /// Avoids reading a file that is known to have this digest and no carriage return.
    pub fn assume_digest(&self, digest: String) {
        let _ = self.0.scan.set(Scan { sha256: digest, has_carriage_return: false });
    }

    fn scan(&self) -> Result<&Scan> {
        if let Some(scan) = self.0.scan.get() {
            return Ok(scan);
        }

        let mut hasher = Sha256::new();
        let mut has_carriage_return = false;
        self.for_each_chunk(|chunk| {
            hasher.update(chunk);
            has_carriage_return = has_carriage_return || memchr::memchr(b'\r', chunk).is_some();
            Ok(true)
        })?;

        let sha256 = hex::encode(hasher.finalize());
        Ok(self.0.scan.get_or_init(|| Scan { sha256, has_carriage_return }))
    }

    /// Goes on for as long as `take` returns true. Says whether it reached the end.
    pub fn for_each_chunk(&self, mut take: impl FnMut(&[u8]) -> Result<bool>) -> Result<bool> {
        let mut reader = self.reader()?;
        loop {
            interrupt::check()?;
            let chunk = reader.fill_buf()?;
            let length = chunk.len();
            if length == 0 || !take(chunk)? {
                return Ok(length == 0);
            }
            reader.consume(length);
        }
    }

    pub fn reader(&self) -> Result<Box<dyn BufRead + '_>> {
        self.reader_from(0, CHUNK as u64)
    }

    fn reader_from(&self, offset: u64, buffer: u64) -> Result<Box<dyn BufRead + '_>> {
        let end = self.len();
        let offset = offset.min(end);
        Ok(match self.open()? {
            Opened::Memory(bytes) => Box::new(&bytes[offset as usize..]),
            Opened::File { file, start } => {
                let capacity = buffer.min(end - offset) as usize;
                let range = FileRange { file, offset: start + offset, end: start + end };
                Box::new(BufReader::with_capacity(capacity, range))
            }
        })
    }

    fn open(&self) -> Result<Opened<'_>> {
        Ok(match &self.0.content {
            Content::Memory(bytes) => Opened::Memory(bytes),
            Content::Open(held) => Opened::File { file: Arc::clone(&held.file), start: held.start },
            Content::Path(path, stamp) => {
                let file = fs_err::File::open(path)?;
                let is_same = Stamp::of(&file.metadata()?).has_content_of(stamp);
                ensure!(is_same, "{} changed during judging", path.display());
                Opened::File { file: Arc::new(file.into()), start: 0 }
            }
        })
    }

    /// Up to `most` bytes from `offset`.
    pub fn range(&self, offset: u64, most: u64) -> Result<Vec<u8>> {
        let mut bytes = vec![0; most.min(self.len().saturating_sub(offset)) as usize];
        self.reader_from(offset, 0)?.read_exact(&mut bytes)?;
        Ok(bytes)
    }

    pub fn head(&self, most: u64) -> Result<Vec<u8>> {
        self.range(0, most)
    }

    pub fn tail(&self, most: u64) -> Result<Vec<u8>> {
        self.range(self.len().saturating_sub(most), most)
    }

    /// All of it, in memory. Prefer [`Self::reader`] where the content may be large.
    pub fn read(&self) -> Result<Vec<u8>> {
        self.head(self.len())
    }

    pub fn read_text(&self) -> Result<String> {
        Ok(text::decode(&self.read()?).into_owned())
    }

    /// The printable start, saying how much was left out.
    pub fn excerpt(&self, max_lines: usize, max_bytes: usize) -> Result<String> {
        let tail = self.tail(256)?;
        let length = self.len() as usize - (tail.len() - tail.trim_ascii_end().len());
        let head = self.head(length.min(max_bytes + 4) as u64)?;
        Ok(text::excerpt_of_start(&head, length, max_lines, max_bytes))
    }

    /// The kernel copies, so the bytes never pass through this process.
    pub fn copy_to(&self, mut destination: &File) -> Result<()> {
        let (source, start) = match self.open()? {
            Opened::Memory(bytes) => return Ok(destination.write_all(bytes)?),
            Opened::File { file, start } => (file, start),
        };
        let end = start + self.len();
        let mut offset = start;
        while offset < end {
            interrupt::check()?;
            let step = (end - offset).min(16 << 20) as usize;
            let sent = rustix::fs::sendfile(destination, &source, Some(&mut offset), step);
            ensure!(sent.map_err(io::Error::from)? > 0, "a file shrank while it was copied");
        }
        Ok(())
    }

    /// Writes a new file, and the folders on the way to it.
    pub fn save(&self, path: &Path) -> Result<()> {
        fs_err::create_dir_all(files::parent(path))?;
        self.copy_to(fs_err::File::create(path)?.file())
            .with_context(|| format!("cannot write {}", path.display()))
    }

    pub fn has_byte_order_mark(&self) -> Result<bool> {
        Ok(Encoding::for_bom(&self.head(3)?).is_some())
    }

    /// A copy in UTF-8 with line feeds, if this is text with a byte-order mark or carriage
    /// returns. Binary data gives `None`. Stored digests of tests depend on this rule.
    pub fn cleaned(&self) -> Result<Option<Self>> {
        if !self.scan()?.has_carriage_return && !self.has_byte_order_mark()? {
            return Ok(None);
        }

        let mut cleaner = Cleaner::new();
        let is_text = self.for_each_chunk(|chunk| cleaner.add(chunk))? && cleaner.add(&[])?;
        if !is_text {
            return Ok(None);
        }

        // Nearly any two bytes are some letter in UTF-16, but text has a space or a digit too.
        let is_only_a_mark = self.len() == 2;
        if cleaner.decoder.encoding() != UTF_8 && !cleaner.has_ascii && !is_only_a_mark {
            return Ok(None);
        }
        Self::of_spool(cleaner.output).map(Some)
    }
}

/// Converts text to UTF-8 with line feeds, one chunk at a time.
struct Cleaner {
    /// It reads UTF-8, unless a byte-order mark names another encoding.
    decoder: Decoder,
    output: SpooledTempFile,
    /// A chunk may end between `\r` and `\n`.
    is_after_return: bool,
    has_ascii: bool,
}

impl Cleaner {
    fn new() -> Self {
        Self {
            decoder: UTF_8.new_decoder(),
            output: tempfile::spooled_tempfile(CHUNK),
            is_after_return: false,
            has_ascii: false,
        }
    }

    /// Says whether the chunk is text: it decodes, and has no control characters other than
    /// white space. An empty chunk marks the end.
    fn add(&mut self, chunk: &[u8]) -> Result<bool> {
        let mut decoded = String::with_capacity(3 * chunk.len() + 16);
        let is_last = chunk.is_empty();
        let (result, _) =
            self.decoder.decode_to_string_without_replacement(chunk, &mut decoded, is_last);
        let is_control = |byte: u8| byte < b' ' && !(b'\t'..=b'\r').contains(&byte);
        if result != DecoderResult::InputEmpty || decoded.bytes().any(is_control) {
            return Ok(false);
        }

        let rest = match decoded.strip_prefix('\n') {
            Some(rest) if self.is_after_return => rest,
            _ => &decoded,
        };
        self.output.write_all(text::with_line_feeds(rest.into()).as_bytes()).blame(Blame::Judge)?;
        self.is_after_return = decoded.ends_with('\r');
        self.has_ascii |= decoded.bytes().any(|byte| byte.is_ascii());
        Ok(true)
    }
}

enum Opened<'a> {
    Memory(&'a [u8]),
    File { file: Arc<File>, start: u64 },
}

/// Reads without moving the file's own position, which other threads share.
struct FileRange {
    file: Arc<File>,
    offset: u64,
    end: u64,
}

impl Read for FileRange {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let wanted = (self.end - self.offset).min(buffer.len() as u64) as usize;
        if wanted > 0 {
            self.file.read_exact_at(&mut buffer[..wanted], self.offset)?;
        }
        self.offset += wanted as u64;
        Ok(wanted)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cleaned(bytes: &[u8]) -> Option<Vec<u8>> {
        Blob::collect(bytes).unwrap().cleaned().unwrap().map(|clean| clean.read().unwrap())
    }

    #[test]
    fn windows_text_is_cleaned_wherever_the_chunks_end() {
        for length in CHUNK - 3..=CHUNK {
            let start = "x".repeat(length);
            let saved = format!("{start}\r\né\r\n");
            let wide = format!("\u{feff}{saved}");
            let wide: Vec<u8> = wide.encode_utf16().flat_map(u16::to_be_bytes).collect();
            for bytes in [saved.as_bytes(), &wide] {
                assert_eq!(cleaned(bytes).unwrap(), format!("{start}\né\n").as_bytes());
            }
        }
    }

    #[test]
    fn binary_data_is_left_alone() {
        let samples: [&[u8]; 6] = [
            b"\x01\0\x02\0\x03\0\x04\0",
            b"\r\n\x01",
            b"\r\0\n\0",
            b"\x80\r\n",
            b"\xff\xfe\x01\0\x02\0",
            b"\xff\xfe\x41\x42\x43\x44",
        ];
        assert_eq!(samples.map(cleaned), [const { None }; 6]);
    }
}
