//! The end of what a submission and an interactor said to each other.

use std::collections::VecDeque;
use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};

use crate::pool::lock;
use crate::text;

const LINES: usize = 12;
const LINE_BYTES: usize = 400;
const SUBMISSION: char = '>';
const JUDGE: char = '<';

#[derive(Default)]
pub struct Dialogue {
    log: Arc<Mutex<Log>>,
    relays: Mutex<Vec<JoinHandle<()>>>,
}

#[derive(Default)]
struct Log {
    lines: VecDeque<(char, Vec<u8>)>,
    dropped: usize,
}

impl Dialogue {
    /// For the submission and then the interactor: a new pipe, and where what it says must go.
    /// Returns what each is to write to.
    pub(super) fn intercept(
        &self,
        sides: [((PipeReader, PipeWriter), PipeWriter); 2],
    ) -> io::Result<[PipeWriter; 2]> {
        let [first, second] = sides;
        let relay =
            |speaker: char, ((mut from, into), mut to): ((PipeReader, PipeWriter), PipeWriter)| {
                let log = Arc::clone(&self.log);
                // It ends when either of its pipes is closed.
                let relay = thread::Builder::new().spawn(move || {
                    let mut buffer = [0; 4096];
                    while let Ok(length @ 1..) = from.read(&mut buffer) {
                        lock(&log).add(speaker, &buffer[..length]);
                        if to.write_all(&buffer[..length]).is_err() {
                            return;
                        }
                    }
                });
                lock(&self.relays).push(relay?);
                Ok::<_, io::Error>(into)
            };
        Ok([relay(SUBMISSION, first)?, relay(JUDGE, second)?])
    }

    pub(super) fn wait(&self) {
        lock(&self.relays).drain(..).for_each(|relay| drop(relay.join()));
    }

    /// Whether the submission has sent no whole line since the interactor last spoke.
    pub fn awaits_submission(&self) -> bool {
        lock(&self.log)
            .lines
            .back()
            .is_none_or(|(speaker, line)| *speaker == JUDGE || !line.ends_with(b"\n"))
    }

    /// As in the ICPC format's `.interaction` files.
    pub fn shown(&self) -> String {
        let log = lock(&self.log);
        let earlier =
            (log.dropped > 0).then(|| format!("… {} before", text::count(log.dropped, "line")));
        let lines = log.lines.iter().map(|(speaker, line)| {
            format!("{speaker} {}", text::one_line(line.trim_ascii_end(), 200))
        });
        earlier.into_iter().chain(lines).collect::<Vec<String>>().join("\n")
    }
}

impl Log {
    fn add(&mut self, speaker: char, bytes: &[u8]) {
        for piece in bytes.split_inclusive(|&byte| byte == b'\n') {
            match self
                .lines
                .back_mut()
                .filter(|(last, line)| *last == speaker && !line.ends_with(b"\n"))
            {
                Some((_, line)) => {
                    line.truncate(LINE_BYTES);
                    line.extend(piece);
                }
                None => self.lines.push_back((speaker, piece.to_vec())),
            }
            if self.lines.len() > LINES {
                self.lines.pop_front();
                self.dropped += 1;
            }
        }
    }
}
