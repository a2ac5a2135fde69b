//! Standard streams. A reader that has gone away is no error, and never a panic.

use std::io::{self, BufRead, BufWriter, IsTerminal, Write};
use std::path::Path;
use std::time::Duration;

use anstyle::AnsiColor;
use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::blame::{Blame, Blaming};
use crate::blob::Blob;
use crate::notice::{Notice, Severity};
use crate::progress::Progress;
use crate::render::terminal::Screen;
use crate::{files, text};

pub fn is_standard_stream(path: &Path) -> bool {
    path == Path::new("-")
}

/// The content of a file, or of standard input for `-`, and what to call it.
pub fn read(path: &Path) -> Result<(Blob, String)> {
    if is_standard_stream(path) {
        let content = Blob::collect(io::stdin().lock()).context("cannot read standard input")?;
        return Ok((content, "<stdin>".to_owned()));
    }
    Ok((Blob::at(path)?, path.display().to_string()))
}

/// A command line, quoted so that it can be pasted into a shell.
pub fn command<T: AsRef<str>>(words: impl IntoIterator<Item = T>) -> String {
    let words: Vec<T> = words.into_iter().collect();
    shlex::Quoter::new().allow_nul(true).join(words.iter().map(T::as_ref)).unwrap_or_default()
}

/// Without the current folder at its start.
pub fn shortened(path: &Path) -> String {
    let here = std::env::current_dir().unwrap_or_default();
    let relative = path.strip_prefix(here).unwrap_or(path);
    if relative.as_os_str().is_empty() {
        return ".".to_owned();
    }
    relative.components().as_path().display().to_string()
}

/// A program's own streams. A terminal gets them as text, and anything else byte for byte.
pub fn pass_on(output: &Blob, errors: &Blob) -> Result<()> {
    stream(|out| copy(output, io::stdout().is_terminal(), out))?;
    // There is nowhere left to complain.
    let _ = copy(errors, io::stderr().is_terminal(), &mut io::stderr());
    Ok(())
}

fn copy(content: &Blob, is_terminal: bool, out: &mut dyn Write) -> Result<()> {
    if !is_terminal {
        io::copy(&mut content.reader()?, out)?;
        return Ok(());
    }
    for line in content.reader()?.split(b'\n') {
        writeln!(out, "{}", text::printable(line?.trim_ascii_end()))?;
    }
    Ok(())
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
        written.context("cannot write to standard output").blame(Blame::Judge)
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

pub fn notice(notice: impl Into<Notice>) {
    let notice = notice.into();
    match notice.severity() {
        Severity::Hold | Severity::Warning => {
            labelled("warning", AnsiColor::Yellow, &notice.to_string())
        }
        Severity::Note => labelled("note", AnsiColor::Cyan, &notice.to_string()),
    }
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
pub struct Bar(ProgressBar);

impl Default for Bar {
    fn default() -> Self {
        Self(ProgressBar::no_length().with_finish(ProgressFinish::AndClear))
    }
}

impl Bar {
    pub fn clear(&self) {
        self.0.finish_and_clear();
    }

    /// Takes the bar off the screen while `print` runs.
    pub fn suspend<T>(&self, print: impl FnOnce() -> T) -> T {
        self.0.suspend(print)
    }

    pub fn set(&self, position: u64) {
        self.0.set_position(position);
    }
}

impl Progress for Bar {
    fn start(&self, stage: &str, unit: &str, total: usize) {
        let template = match total {
            0 => format!("{{spinner}} {stage}: {{pos}} {unit}, {{elapsed}}"),
            _ => format!(
                "{stage} [{{wide_bar}}] {{pos}}/{{len}} {unit}, {{elapsed}}, about {{eta}} left"
            ),
        };
        if !self.0.is_hidden()
            && let Ok(style) = ProgressStyle::with_template(&template)
        {
            self.0.set_style(style.progress_chars("=> "));
            self.0.set_length(total as u64);
            self.0.reset();
            self.0.enable_steady_tick(Duration::from_millis(200));
        }
    }

    fn advance(&self, steps: usize) {
        self.0.inc(steps as u64);
    }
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
