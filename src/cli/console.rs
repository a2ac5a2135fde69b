//! Standard streams. A reader that has gone away is no error, and never a panic.

use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::time::Duration;

use anstyle::AnsiColor;
use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::undecided;
use crate::render::terminal::Screen;
use crate::{files, text};

pub fn is_standard_stream(path: &Path) -> bool {
    path == Path::new("-")
}

/// The content of a file, or of standard input for `-`, and what to call it.
pub fn read(path: &Path) -> Result<(Vec<u8>, String)> {
    if is_standard_stream(path) {
        return Ok((
            files::read_all(io::stdin().lock()).context("cannot read standard input")?,
            "<stdin>".to_owned(),
        ));
    }
    Ok((files::read(path)?, path.display().to_string()))
}

/// Writes bytes as they are.
pub fn stream(fill: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    let mut out = Watched { inner: io::stdout().lock(), is_closed: false };
    let written = {
        let mut buffered = BufWriter::with_capacity(1 << 16, &mut out);
        fill(&mut buffered).and_then(|()| Ok(buffered.flush()?))
    };
    if out.is_closed {
        Ok(())
    } else {
        written.context("cannot write to standard output").map_err(undecided)
    }
}

/// To a file, atomically, or to standard output for `-`.
pub fn write(path: &Path, fill: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    if is_standard_stream(path) { stream(fill) } else { files::write_atomically(path, fill) }
}

pub fn print(text: impl AsRef<[u8]>) -> Result<()> {
    stream(|out| Ok(out.write_all(text.as_ref())?))
}

/// In colour only on a terminal.
pub fn show(draw: impl FnOnce(&mut Screen)) -> Result<()> {
    let choice = anstream::AutoStream::choice(&io::stdout());
    let mut styled = anstream::AutoStream::new(Vec::new(), choice);
    styled.write_all(Screen::drawn(draw).as_bytes())?;
    print(styled.into_inner())
}

/// Like [`show`], but on standard error if standard output `is_taken` by data.
pub fn show_beside(is_taken: bool, draw: impl FnOnce(&mut Screen)) -> Result<()> {
    if !is_taken {
        return show(draw);
    }
    // There is nowhere left to complain.
    let _ = anstream::stderr().write_all(Screen::drawn(draw).as_bytes());
    Ok(())
}

pub fn error(error: &anyhow::Error) {
    labelled("error", AnsiColor::Red, &format!("{error:#}"));
}

pub fn warning(message: &str) {
    labelled("warning", AnsiColor::Yellow, message);
}

pub fn note(message: &str) {
    labelled("note", AnsiColor::Cyan, message);
}

fn labelled(label: &str, colour: AnsiColor, message: &str) {
    let style = colour.on_default().bold();
    let _ = writeln!(
        anstream::stderr(),
        "{style}{label}:{style:#} {}",
        text::excerpt(message, 40, 4000)
    );
}

/// Drawn on standard error if that is a terminal, and cleared when dropped.
pub fn progress(length: u64, template: &str) -> ProgressBar {
    let bar = ProgressBar::new(length).with_finish(ProgressFinish::AndClear);
    if let Ok(style) = ProgressStyle::with_template(template) {
        bar.set_style(style.progress_chars("=> "));
    }
    if !bar.is_hidden() {
        bar.enable_steady_tick(Duration::from_millis(200));
    }
    bar
}

pub fn test_progress(tests: usize) -> ProgressBar {
    progress(tests as u64, "Judging [{bar:36}] {pos}/{len} tests, {elapsed}")
}

/// Notices a closed pipe, however a library wraps the error.
struct Watched<W> {
    inner: W,
    is_closed: bool,
}

impl<W: Write> Watched<W> {
    fn watch<T>(&mut self, act: impl FnOnce(&mut W) -> io::Result<T>) -> io::Result<T> {
        act(&mut self.inner)
            .inspect_err(|error| self.is_closed |= error.kind() == io::ErrorKind::BrokenPipe)
    }
}

impl<W: Write> Write for Watched<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.watch(|inner| inner.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.watch(Write::flush)
    }
}
