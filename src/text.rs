//! Text as people save it, and text made safe to show.

use std::borrow::Cow;
use std::collections::BTreeSet;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;
use unicode_normalization::UnicodeNormalization;
use unicode_width::UnicodeWidthChar;

/// A few accents fit many encodings. The detector then prefers the encoding of the region that
/// a top-level domain names. This one stands for Windows-1252.
const WESTERN_DOMAIN: &[u8] = b"pt";
/// A name may have one typo for each four letters, but no more than this.
const MOST_TYPOS: usize = 3;

/// Decodes a file in any common encoding. Lines end in `\n` and there is no byte-order mark.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    with_line_feeds(encoding_of(bytes).decode(bytes).0)
}

/// The likeliest encoding. When decoding, a byte-order mark takes priority over it.
pub fn encoding_of(bytes: &[u8]) -> &'static Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    detector.guess(Some(WESTERN_DOMAIN), Utf8Detection::Allow)
}

pub fn with_line_feeds(text: Cow<'_, str>) -> Cow<'_, str> {
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n").into() } else { text }
}

/// Spells out whatever could steer a terminal or reorder a line. Keeps line feeds and tabs.
pub fn printable(bytes: impl AsRef<[u8]>) -> String {
    let is_plain = |byte: u8| matches!(byte, b' '..=b'~' | b'\n' | b'\t');
    let mut shown = String::new();
    for chunk in bytes.as_ref().utf8_chunks() {
        // Most text is like this, and copying it whole is many times faster.
        if chunk.invalid().is_empty() && chunk.valid().bytes().all(is_plain) {
            shown.push_str(chunk.valid());
            continue;
        }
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

    let mut shortened = String::new();
    let mut used = 0;
    for c in line.chars() {
        used += c.width().unwrap_or(0);
        if used >= columns {
            break;
        }
        shortened.push(c);
    }
    shortened + "…"
}

/// The columns that `text` takes on a terminal.
pub fn width(text: &str) -> usize {
    text.chars().map(|c| c.width().unwrap_or(0)).sum()
}

/// The [`printable`] start of `bytes`, saying how much was left out.
pub fn excerpt(bytes: impl AsRef<[u8]>, max_lines: usize, max_bytes: usize) -> String {
    let bytes = bytes.as_ref().trim_ascii_end();
    excerpt_of_start(bytes, bytes.len(), max_lines, max_bytes)
}

/// Like [`excerpt`], given only the `start` of something that is `length` bytes long.
pub fn excerpt_of_start(start: &[u8], length: usize, max_lines: usize, max_bytes: usize) -> String {
    let lines = start[..char_start(start, max_bytes)].split_inclusive(|&byte| byte == b'\n');
    let kept: usize = lines.take(max_lines).map(<[u8]>::len).sum();
    let shown = printable(start[..kept].trim_ascii_end());
    match length - kept {
        0 => shown,
        rest => format!("{shown}\n… {} more", count(rest, "byte")),
    }
}

/// Where the character at `offset` starts, if `bytes` are UTF-8 there.
pub fn char_start(bytes: &[u8], offset: usize) -> usize {
    let offset = offset.min(bytes.len());
    let starts = |at: &usize| bytes.get(*at).is_none_or(|byte| byte & 0xc0 != 0x80);
    (offset.saturating_sub(3)..=offset).rfind(starts).unwrap_or(offset)
}

/// "; did you mean `x`?", if one of `known` is near `name`.
pub fn suggestion<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    nearest(name, known).map(|near| format!("; did you mean `{near}`?")).unwrap_or_default()
}

/// The one of `known` that `name` is a typo of. Or else the only one that has all the words of
/// `name`, as `float_tolerance` has those of `tolerance`.
pub fn nearest<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let name = composed(name).to_lowercase();
    let own_words = words(&name);
    let mut typos = Vec::new();
    let mut longer = BTreeSet::new();
    for candidate in known {
        let other = composed(candidate).to_lowercase();
        let length = name.chars().count().max(other.chars().count());
        let edits = strsim::osa_distance(&name, &other);
        if edits < length && edits <= (length / 4).clamp(1, MOST_TYPOS) {
            typos.push((edits, candidate));
        } else if !own_words.is_empty() && own_words.is_subset(&words(&other)) {
            longer.insert(candidate);
        }
    }

    match typos.into_iter().min() {
        Some((_, candidate)) => Some(candidate),
        None if longer.len() == 1 => longer.pop_first(),
        None => None,
    }
}

fn words(name: &str) -> BTreeSet<&str> {
    name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect()
}

/// "a, b, c and 4 more".
pub fn some_of<T: AsRef<str>>(items: &[T], most: usize) -> String {
    let shown = items.iter().take(most).map(T::as_ref).collect::<Vec<&str>>().join(", ");
    if items.len() > most { format!("{shown} and {} more", items.len() - most) } else { shown }
}

/// macOS writes accents apart from their letters; other systems do not.
pub fn composed(name: &str) -> String {
    if name.is_ascii() { name.to_owned() } else { name.nfc().collect() }
}

/// `name` itself if it is a safe file name. Otherwise a safe one, which is unique to `name`.
pub fn file_name_for(name: &str) -> String {
    let is_safe = |c: char| !c.is_control() && !is_invisible(c) && !"/\\".contains(c);
    let kept: String = name
        .trim_start_matches('.')
        .chars()
        .map(|c| if is_safe(c) { c } else { '-' })
        .take(50)
        .collect();
    if kept == name && !name.is_empty() {
        kept
    } else {
        format!("{kept}_{}", &crate::fingerprint::of(name)[..10])
    }
}

/// "1 stone", "2 stones".
pub fn count(number: usize, noun: &str) -> String {
    let ending = if number == 1 { "" } else { "s" };
    format!("{number} {noun}{ending}")
}

/// With a comma before each three digits of the whole part.
pub fn grouped(number: &str) -> String {
    let mut text = number.to_owned();
    let first_digit = usize::from(number.starts_with('-'));
    let mut place = number.find('.').unwrap_or(number.len());
    while place > first_digit + 3 {
        place -= 3;
        text.insert(place, ',');
    }
    text
}

/// The library matches bytes, so each other character gets a byte of its own, in the same order.
pub fn glob_matches(pattern: &str, path: &str) -> bool {
    let mut wide: Vec<char> =
        pattern.chars().chain(path.chars()).filter(|c| !c.is_ascii()).collect();
    wide.sort_unstable();
    wide.dedup();
    let byte = |character: char| match wide.binary_search(&character) {
        Ok(place) => u8::try_from(128 + place).unwrap_or(u8::MAX),
        Err(_) => character as u8,
    };
    let bytes = |text: &str| Vec::from_iter(text.chars().map(byte));
    fast_glob::glob_match(bytes(pattern), bytes(path))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_way_of_saving_gives_the_same_text() {
        let wide = "\u{feff}é 1\r2".encode_utf16();
        let little: Vec<u8> = wide.clone().flat_map(u16::to_le_bytes).collect();
        let big: Vec<u8> = wide.flat_map(u16::to_be_bytes).collect();
        for bytes in [&little[..], &big, b"\xe9 1\n2", "\u{feff}é 1\r\n2".as_bytes()] {
            assert_eq!(decode(bytes), "é 1\n2");
        }
    }

    #[test]
    fn short_western_text_is_read_as_windows_1252() {
        for text in
            ["olá", "Vollständiger", "// solução", "Ñu, Søren, Þór", "“5 €”", "città", "1\u{a0}2"]
        {
            assert_eq!(decode(&encoding_rs::WINDOWS_1252.encode(text).0), text);
        }
    }

    #[test]
    fn escapes_and_stray_bytes_are_spelled_out() {
        assert_eq!(printable(b"\x1b[2J\0\xff\xc2\x9b"), "\\x1b[2J\\x00\\xff\\u{9b}");
    }

    #[test]
    fn only_a_name_that_is_really_near_is_suggested() {
        let known = ["points", "time_limit", "memory_limit", "float_tolerance", "title", "lime"];
        for (name, expected) in [
            ("pionts", Some("points")),
            ("TimeLimit", Some("time_limit")),
            ("tolerance", Some("float_tolerance")),
            ("limit", None),
            ("late", None),
            ("plum", None),
            ("stack_limit", None),
            ("", None),
        ] {
            assert_eq!(nearest(name, known), expected, "{name}");
        }
    }

    #[test]
    fn long_text_is_cut_and_says_so() {
        assert_eq!(one_line("日本語です\n", 6), "日本…");
        assert_eq!(excerpt("a\nb\nc\n", 2, 100), "a\nb\n… 1 byte more");
        assert_eq!(excerpt("aé", 2, 2), "a\n… 2 bytes more");
    }
}
