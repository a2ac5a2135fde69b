//! Reads a compressed stream. Its checksum is compared when it is read to the end.

use std::fs::File;
use std::io::{self, BufRead, BufReader, ErrorKind, Read};

use flate2::bufread::GzDecoder;

use super::{MAX_DICTIONARY, zstd};

#[derive(Clone, Copy, PartialEq)]
pub enum Compression {
    Gzip,
    Bzip2,
    Xz,
    Zstd,
}

impl Compression {
    pub fn reader(self, file: BufReader<File>) -> io::Result<impl Read> {
        let decoder: Box<dyn Read> = match self {
            Self::Gzip => Box::new(PaddedGzip(Some(GzDecoder::new(file)))),
            Self::Bzip2 => Box::new(bzip2::bufread::MultiBzDecoder::new(file)),
            Self::Xz => Box::new(lzma_rust2::XzReader::new_mem_limit(file, true, MAX_DICTIONARY)),
            Self::Zstd => Box::new(zstd::Decoder::new(file).map_err(as_damage)?),
        };
        Ok(Decompressed(decoder))
    }
}

struct Decompressed(Box<dyn Read>);

impl Read for Decompressed {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).map_err(as_damage)
    }
}

/// An error that comes from neither the system nor a limit is in the data.
fn as_damage(error: io::Error) -> io::Error {
    if error.raw_os_error().is_some() || error.kind() == ErrorKind::OutOfMemory {
        return error;
    }
    io::Error::new(ErrorKind::InvalidData, format!("it is damaged: {error}"))
}

/// Gzip streams, one after another. Unlike `MultiGzDecoder`, it allows the zeros with which BSD's
/// tar fills its last block.
struct PaddedGzip(Option<GzDecoder<BufReader<File>>>);

impl Read for PaddedGzip {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(mut decoder) = self.0.take() {
            let length = decoder.read(buffer)?;
            if length > 0 || buffer.is_empty() {
                self.0 = Some(decoder);
                return Ok(length);
            }

            let mut rest = decoder.into_inner();
            if rest.fill_buf()?.first().is_some_and(|byte| *byte != 0) {
                self.0 = Some(GzDecoder::new(rest));
            }
        }
        Ok(0)
    }
}
