//! Reads a zstd stream. `ruzstd` decodes one frame, and leaves it to its caller to compare the
//! checksum and to go on to the next frame.

use std::io::{self, BufRead, BufReader, ErrorKind, Read};

use ruzstd::decoding::errors::{FrameDecoderError, ReadFrameHeaderError};
use ruzstd::decoding::{BlockDecodingStrategy, FrameDecoder};

pub struct Decoder<'a> {
    source: BufReader<Box<dyn Read + 'a>>,
    frame: FrameDecoder,
}

impl<'a> Decoder<'a> {
    pub fn new(source: impl Read + 'a) -> io::Result<Self> {
        let source: Box<dyn Read> = Box::new(source);
        let mut decoder = Self { source: BufReader::new(source), frame: FrameDecoder::new() };
        decoder.start_frame()?;
        Ok(decoder)
    }

    fn start_frame(&mut self) -> io::Result<()> {
        match self.frame.reset(&mut self.source) {
            Err(FrameDecoderError::ReadFrameHeaderError(ReadFrameHeaderError::SkipFrame {
                length,
                ..
            })) => self.skip(length.into()),
            result => result.map_err(io::Error::other),
        }
    }

    fn skip(&mut self, length: u64) -> io::Result<()> {
        let skipped = io::copy(&mut self.source.by_ref().take(length), &mut io::sink())?;
        if skipped < length { Err(ErrorKind::UnexpectedEof.into()) } else { Ok(()) }
    }

    fn compare_checksum(&self) -> io::Result<()> {
        let stored = self.frame.get_checksum_from_data();
        if stored.is_some() && stored != self.frame.get_calculated_checksum() {
            return Err(io::Error::new(ErrorKind::InvalidData, "its checksum is wrong"));
        }
        Ok(())
    }
}

/// BSD's tar fills its last block with zeros, and no stream starts with one.
pub fn is_at_end(source: &mut impl BufRead) -> io::Result<bool> {
    Ok(matches!(source.fill_buf()?, [] | [0, ..]))
}

impl Read for Decoder<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.frame.can_collect() == 0 {
            if self.frame.is_finished() {
                if is_at_end(&mut self.source)? {
                    return Ok(0);
                }
                self.start_frame()?;
            } else {
                let one_block = BlockDecodingStrategy::UptoBlocks(1);
                self.frame.decode_blocks(&mut self.source, one_block).map_err(io::Error::other)?;
            }
        }

        let length = self.frame.read(buffer)?;
        if self.frame.is_finished() && self.frame.can_collect() == 0 {
            self.compare_checksum()?;
        }
        Ok(length)
    }
}

#[cfg(test)]
mod tests {
    use std::io::{Cursor, Write};
    use std::process::Command;

    use proptest::prelude::*;
    use zip::write::SimpleFileOptions;
    use zip::{CompressionMethod, ZipWriter};

    use super::*;
    use crate::archive::{Archive, Room};
    use crate::have;

    const SKIPPABLE_FRAME: &[u8] = b"\x50\x2a\x4d\x18\x03\0\0\0abc";

    fn compressed(text: &str) -> Vec<u8> {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, text).unwrap();
        Command::new("zstd").arg("-c").arg(file.path()).output().unwrap().stdout
    }

    fn decoded(bytes: &[u8]) -> io::Result<String> {
        io::read_to_string(Decoder::new(bytes)?)
    }

    /// A zip whose one member is `frame`, declared to hold `text`.
    fn zip_with(frame: &[u8], text: &str) -> Vec<u8> {
        let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
        let stored = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
        writer.start_file("a.txt", stored).unwrap();
        writer.write_all(frame).unwrap();
        let mut zip = writer.finish().unwrap().into_inner();

        let mut crc = flate2::Crc::new();
        crc.update(text.as_bytes());
        // Both headers have the same fields from the method on.
        let central_header = memchr::memmem::rfind(&zip, b"PK\x01\x02").unwrap();
        for method in [8, central_header + 10] {
            zip[method] = 93;
            zip[method + 6..][..4].copy_from_slice(&crc.sum().to_le_bytes());
            zip[method + 14..][..4].copy_from_slice(&(text.len() as u32).to_le_bytes());
        }
        zip
    }

    fn unzipped(zip: &[u8]) -> anyhow::Result<Vec<u8>> {
        let file = tempfile::NamedTempFile::new()?;
        std::fs::write(&file, zip)?;
        let archive = Archive::open(
            file.path(),
            "a.zip",
            Room { files: 1, bytes: 100, is_ignored: &|_| false },
        )?;
        let mut content = Vec::new();
        archive.copy(&archive.members[0], &mut content)?;
        Ok(content)
    }

    #[test]
    fn every_frame_is_read() {
        if !have("zstd") {
            return;
        }
        let long: String = (0..50_000).map(|number| format!("{number}\n")).collect();
        let [first, empty, last] = [&long, "", "end"].map(compressed);
        let stream = [SKIPPABLE_FRAME, &first, SKIPPABLE_FRAME, &empty, &last].concat();
        assert_eq!(decoded(&stream).unwrap(), long + "end");
    }

    #[test]
    fn a_stream_that_is_cut_or_changed_is_an_error() {
        if !have("zstd") {
            return;
        }
        let text: String = (0..200).map(|number| format!("{}\n", number * number)).collect();
        let frame = compressed(&text);
        for length in 0..frame.len() {
            assert!(decoded(&frame[..length]).is_err(), "{length}");
        }
        assert!(decoded(&SKIPPABLE_FRAME[..9]).is_err());

        proptest!(crate::seeded(500), |(place in 0..frame.len(), byte: u8)| {
            let mut changed = frame.clone();
            changed[place] = byte;
            if let Ok(found) = decoded(&changed) {
                assert_eq!(found, text);
            }
        });
    }

    #[test]
    fn a_member_of_a_zip_is_read_and_checked() {
        if !have("zstd") {
            return;
        }
        let frame = compressed("hello");
        assert_eq!(unzipped(&zip_with(&frame, "hello")).unwrap(), b"hello");
        let error = unzipped(&zip_with(&frame, "jello")).unwrap_err();
        assert_eq!(error.to_string(), "its checksum is wrong");
    }
}
