//! What `--compare lines` keeps of a file.

use std::io::{self, Read, Write};

use anyhow::Result;

use super::spooled;
use crate::blob::Blob;
use crate::tokens::is_space;

/// A copy with no white space at the end of a line, and no blank lines at the end. Its last line
/// ends in a newline.
pub fn trimmed(file: &Blob) -> Result<Blob> {
    spooled(|copy| {
        // White space is held back until some text follows it. These two say what is held.
        let mut newlines = 0;
        let mut spaces_from = 0;
        let mut offset = 0;
        let mut has_text = false;

        file.for_each_chunk(|chunk| {
            for part in chunk.split_inclusive(|&byte| byte == b'\n') {
                if let Some(last) = part.iter().rposition(|byte| !is_space(byte)) {
                    io::copy(&mut io::repeat(b'\n').take(newlines), copy)?;
                    copy_range(file, spaces_from, offset, copy)?;
                    copy.write_all(&part[..=last])?;
                    newlines = 0;
                    spaces_from = offset + last as u64 + 1;
                    has_text = true;
                }
                offset += part.len() as u64;
                if part.ends_with(b"\n") {
                    newlines += 1;
                    spaces_from = offset;
                }
            }
            Ok(true)
        })?;

        if has_text {
            copy.write_all(b"\n")?;
        }
        Ok(())
    })
}

fn copy_range(file: &Blob, start: u64, end: u64, copy: &mut dyn Write) -> Result<()> {
    const STEP: u64 = 64 << 10;
    for offset in (start..end).step_by(STEP as usize) {
        copy.write_all(&file.range(offset, STEP.min(end - offset))?)?;
    }
    Ok(())
}
