//! A CSV file whose cells can be replaced while every other byte stays as it was.

use std::ops::Range;

use csv_core::{ReadFieldResult, ReaderBuilder};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use crate::text;

pub struct Table {
    /// UTF-16 is held as UTF-8 while it is edited.
    bytes: Vec<u8>,
    encoding: &'static Encoding,
    delimiter: u8,
    /// Without empty ones.
    pub rows: Vec<Row>,
}

pub type Row = Vec<Cell>;

#[derive(Clone)]
pub struct Cell {
    pub text: String,
    span: Range<usize>,
}

impl Table {
    pub fn parse(mut bytes: Vec<u8>) -> Self {
        let encoding = Encoding::for_bom(&bytes)
            .map_or_else(|| text::encoding_of(&bytes), |(marked, _)| marked);
        if encoding.output_encoding() != encoding {
            bytes = encoding.decode_without_bom_handling(&bytes).0.into_owned().into_bytes();
        }
        let readings = [b'\t', b';', b',']
            .map(|delimiter| (delimiter, rows(&bytes, delimiter, encoding.output_encoding())));
        let widest = readings.into_iter().max_by_key(|(_, rows)| rows.first().map_or(0, Vec::len));
        let (delimiter, rows) = widest.unwrap_or_default();
        Self { bytes, encoding, delimiter, rows }
    }

    /// What keeps a platform from reading the file with its usual settings.
    pub fn oddities(&self) -> Vec<String> {
        let mut oddities = Vec::new();
        if self.encoding != UTF_8 {
            oddities.push(format!("in {}", self.encoding.name()));
        }
        if self.delimiter == b'\t' {
            oddities.push("separated by tabs".to_owned());
        }
        oddities
    }

    pub fn with_cells(&self, mut changes: Vec<(&Cell, String)>) -> Vec<u8> {
        changes.sort_by_key(|(cell, _)| cell.span.start);
        let mut bytes = Vec::new();
        let mut copied = 0;
        for (Cell { span, .. }, text) in changes {
            let needs_quotes = self.bytes[span.clone()].starts_with(b"\"")
                || text.contains([self.delimiter.into(), '"', '\n', '\r']);
            let text =
                if needs_quotes { format!("\"{}\"", text.replace('"', "\"\"")) } else { text };
            bytes.extend(&self.bytes[copied..span.start]);
            bytes.extend(&*self.encoding.encode(&text).0);
            copied = span.end;
        }
        bytes.extend(&self.bytes[copied..]);
        let units =
            || String::from_utf8_lossy(&bytes).encode_utf16().collect::<Vec<u16>>().into_iter();
        if self.encoding == UTF_16LE {
            units().flat_map(u16::to_le_bytes).collect()
        } else if self.encoding == UTF_16BE {
            units().flat_map(u16::to_be_bytes).collect()
        } else {
            bytes
        }
    }
}

fn rows(bytes: &[u8], delimiter: u8, encoding: &'static Encoding) -> Vec<Row> {
    let mut reader = ReaderBuilder::new().delimiter(delimiter).build();
    let mut rows = Vec::new();
    let mut row = Row::new();
    // The text of the field that is being read, and where in `bytes` it starts.
    let mut field = vec![0; bytes.len() + 1];
    let mut length = 0;
    let mut start = 0;
    let mut at = 0;
    loop {
        let (result, read, written) = reader.read_field(&bytes[at..], &mut field[length..]);
        at += read;
        length += written;
        let record_end = match result {
            ReadFieldResult::Field { record_end } => record_end,
            ReadFieldResult::InputEmpty => continue,
            ReadFieldResult::OutputFull | ReadFieldResult::End => break,
        };
        // The reader takes a field's delimiter with it, and the rest of a line's end with the next.
        let end = at - read.min(1);
        let blank = bytes[start..end].iter().take_while(|byte| b"\r\n".contains(byte)).count();
        let text = encoding.decode_without_bom_handling(&field[..length]).0.into_owned();
        row.push(Cell { text, span: start + blank..end });
        start = at;
        length = 0;
        if record_end {
            rows.push(std::mem::take(&mut row));
        }
    }
    // Excel reads the delimiter from a first line such as `sep=;`.
    rows.retain(|row| {
        row.iter().any(|cell| !cell.plain().is_empty() && !cell.text.starts_with("sep="))
    });
    rows
}

impl Cell {
    /// Without the spaces that spreadsheets add or change.
    pub fn plain(&self) -> String {
        self.text.trim().replace('\u{a0}', " ")
    }

    /// Platforms write at most two decimals, so a comma before three digits parts thousands.
    pub fn has_decimal_comma(&self) -> bool {
        self.plain()
            .rsplit_once(',')
            .is_some_and(|(_, rest)| rest.len() != 3 && !rest.contains('.'))
    }

    pub fn number(&self) -> Option<f64> {
        let text = self.plain();
        let text = if self.has_decimal_comma() {
            text.replace(['.', ' '], "").replace(',', ".")
        } else {
            text.replace(',', "")
        };
        text.parse().ok().filter(|number: &f64| number.is_finite())
    }
}
