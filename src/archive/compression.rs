//! Reads a compressed stream. Its checksum is compared when it is read to the end.

use std::fs::File;
use std::io::{self, BufReader, ErrorKind, Read};

use bzip2::bufread::BzDecoder;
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
            Self::Gzip => Box::new(Streams::new(file, GzDecoder::new, GzDecoder::into_inner)),
            Self::Bzip2 => Box::new(Streams::new(file, BzDecoder::new, BzDecoder::into_inner)),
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

type Source = BufReader<File>;

/// Streams, one after another. Unlike the libraries' own readers, it allows zeros after the last.
struct Streams<D> {
    decoder: Option<D>,
    start: fn(Source) -> D,
    finish: fn(D) -> Source,
}

impl<D> Streams<D> {
    fn new(file: Source, start: fn(Source) -> D, finish: fn(D) -> Source) -> Self {
        Self { decoder: Some(start(file)), start, finish }
    }
}

impl<D: Read> Read for Streams<D> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(mut decoder) = self.decoder.take() {
            let length = decoder.read(buffer)?;
            if length > 0 || buffer.is_empty() {
                self.decoder = Some(decoder);
                return Ok(length);
            }

            let mut rest = (self.finish)(decoder);
            if !zstd::is_at_end(&mut rest)? {
                self.decoder = Some((self.start)(rest));
            }
        }
        Ok(0)
    }
}
