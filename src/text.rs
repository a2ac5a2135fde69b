//! Text as people save it, and text made safe to show.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE, WINDOWS_1252};
use unicode_width::UnicodeWidthChar;

/// Decodes a file in any common encoding. Lines end in `\n` and there is no byte-order mark.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let text = match announced_encoding(bytes) {
        Some(encoding) => encoding.decode_with_bom_removal(bytes).0,
        None => match str::from_utf8(bytes) {
            Ok(text) => Cow::Borrowed(text),
            Err(_) => WINDOWS_1252.decode_without_bom_handling(bytes).0,
        },
    };
    if text.contains('\r') {
        Cow::Owned(text.replace("\r\n", "\n").replace('\r', "\n"))
    } else {
        text
    }
}

/// Like [`decode`], but bytes that are not Unicode text are left as they are.
pub fn decode_unicode(bytes: &[u8]) -> Cow<'_, [u8]> {
    if announced_encoding(bytes).is_none() && str::from_utf8(bytes).is_err() {
        return Cow::Borrowed(bytes);
    }
    match decode(bytes) {
        Cow::Borrowed(text) => Cow::Borrowed(text.as_bytes()),
        Cow::Owned(text) => Cow::Owned(text.into_bytes()),
    }
}

/// The encoding that a byte-order mark names, or that the zero bytes of UTF-16 give away.
pub fn announced_encoding(bytes: &[u8]) -> Option<&'static Encoding> {
    if let Some((encoding, _)) = Encoding::for_bom(bytes) {
        return Some(encoding);
    }
    if bytes.is_empty() || !bytes.len().is_multiple_of(2) {
        return None;
    }
    let units = || bytes.chunks_exact(2).take(256);
    let mostly_latin = |low: usize| {
        let latin = units().filter(|unit| unit[low] != 0 && unit[1 - low] == 0);
        latin.count() * 4 >= units().count() * 3
    };
    [(0, UTF_16LE), (1, UTF_16BE)]
        .into_iter()
        .find_map(|(low, encoding)| mostly_latin(low).then_some(encoding))
}

/// Spells out whatever could steer a terminal or reorder a line. Keeps line feeds and tabs.
pub fn printable(bytes: impl AsRef<[u8]>) -> String {
    let mut shown = String::new();
    for chunk in bytes.as_ref().utf8_chunks() {
        for c in chunk.valid().replace("\r\n", "\n").chars() {
            match c {
                '\n' | '\t' => shown.push(c),
                _ if c.is_ascii_control() => shown.push_str(&format!("\\x{:02x}", u32::from(c))),
                _ if c.is_control() || is_invisible(c) => shown.extend(c.escape_unicode()),
                _ => shown.push(c),
            }
        }
        for byte in chunk.invalid() {
            shown.push_str(&format!("\\x{byte:02x}"));
        }
    }
    shown
}

fn is_invisible(c: char) -> bool {
    matches!(c, '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}'
        | '\u{2066}'..='\u{2069}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

/// [`printable`] on one line of at most `columns` columns.
pub fn one_line(bytes: impl AsRef<[u8]>, columns: usize) -> String {
    let bytes = bytes.as_ref();
    let head = &bytes[..bytes.len().min(columns.saturating_mul(8).saturating_add(8))];
    let line = printable(head).replace(['\n', '\t'], " ");
    if head.len() == bytes.len() && width(&line) <= columns {
        return line;
    }
    let mut used = 0;
    let fits = |c: &char| {
        used += c.width().unwrap_or(0);
        used < columns
    };
    line.chars().take_while(fits).chain(['…']).collect()
}

/// The columns that `text` takes on a terminal.
pub fn width(text: &str) -> usize {
    text.chars().map(|c| c.width().unwrap_or(0)).sum()
}

/// The [`printable`] start of `bytes`, saying how much was left out.
pub fn excerpt(bytes: impl AsRef<[u8]>, max_lines: usize, max_bytes: usize) -> String {
    let bytes = bytes.as_ref().trim_ascii_end();
    let mut end = bytes.len().min(max_bytes);
    while end > 0 && end + 3 > max_bytes && bytes.get(end).is_some_and(|byte| byte & 0xc0 == 0x80) {
        end -= 1;
    }
    let lines = bytes[..end].split_inclusive(|&byte| byte == b'\n');
    let kept: usize = lines.take(max_lines).map(<[u8]>::len).sum();
    let shown = printable(bytes[..kept].trim_ascii_end());
    match bytes.len() - kept {
        0 => shown,
        rest => format!("{shown}\n… {} more", count(rest, "byte")),
    }
}

/// "1 stone", "2 stones".
pub fn count(number: usize, noun: &str) -> String {
    let ending = if number == 1 { "" } else { "s" };
    format!("{number} {noun}{ending}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_way_of_saving_gives_the_same_text() {
        let little: Vec<u8> = "é 1\r\n2".encode_utf16().flat_map(u16::to_le_bytes).collect();
        let big: Vec<u8> = "é 1\r2".encode_utf16().flat_map(u16::to_be_bytes).collect();
        let marked = [&[0xff, 0xfe], &little[..]].concat();
        for bytes in [&little[..], &big, &marked, b"\xe9 1\n2", "\u{feff}é 1\r\n2".as_bytes()] {
            assert_eq!(decode(bytes), "é 1\n2");
        }
    }

    #[test]
    fn binary_data_is_left_alone() {
        assert_eq!(decode_unicode(b"\x80\r\n"), &b"\x80\r\n"[..]);
    }

    #[test]
    fn escapes_and_stray_bytes_are_spelled_out() {
        assert_eq!(printable(b"\x1b[2J\0\xff\xc2\x9b"), "\\x1b[2J\\x00\\xff\\u{9b}");
    }

    #[test]
    fn long_text_is_cut_and_says_so() {
        assert_eq!(one_line("日本語です\n", 6), "日本…");
        assert_eq!(excerpt("a\nb\nc\n", 2, 100), "a\nb\n… 1 byte more");
        assert_eq!(excerpt("aé", 2, 2), "a\n… 2 bytes more");
    }
}
