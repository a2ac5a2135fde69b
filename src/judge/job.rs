//! One submission while it is being judged. Several workers may take its tests.

use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use anyhow::Result;

use super::builds::Compilation;
use super::{Bench, Entry, Judge, Progress, Record, Skipping, summary};
use crate::cache::Key;
use crate::interrupt;
use crate::program::{Build, Program};
use crate::report::{Points, Submission, Verdict};

pub struct Job<'a> {
    entry: &'a Entry<'a>,
    header: Submission,
    /// None if there is nothing to run.
    program: Option<Program>,
    log: Key,
    board: Mutex<Board>,
}

struct Board {
    records: Vec<Option<Record>>,
    /// Tests are taken in order, and all before this one are taken or skipped.
    next: usize,
}

impl<'a> Job<'a> {
    /// Compiles the entry, unless the cache knows all its results. Without a job, it is settled.
    pub fn prepare(judge: &Judge<'_>, entry: &'a Entry<'a>) -> Result<Self, Box<Submission>> {
        let mut header = Submission {
            max_score: Points::new(entry.task.problem.scoring.maximum),
            ..entry.header.clone()
        };
        let (verdict, message) = match interrupt::check()
            .map_err(Into::into)
            .and_then(|()| Self::build(judge, entry, &mut header))
        {
            Ok(Ok(job)) => return Ok(job),
            Ok(Err(reason)) => (Verdict::Ce, reason),
            Err(_) if interrupt::requested() => (Verdict::Skip, summary::INTERRUPTED.to_owned()),
            Err(error) => (Verdict::Je, Record::judge_error(&error).result.message),
        };
        let score = (verdict == Verdict::Ce).then_some(Points(0.0));
        Err(Box::new(Submission { verdict, message, score, ..header }))
    }

    fn build(
        judge: &Judge<'_>,
        entry: &'a Entry<'a>,
        header: &mut Submission,
    ) -> Result<Result<Self, String>> {
        let (task, limits) = (entry.task, entry.task.problem.compile_limits);
        let mut draft = (entry.load)()?;
        header.language.clone_from(&draft.language.id);
        header.source_sha256.clone_from(&draft.text_fingerprint);
        task.problem.complete(&mut draft);
        let log = Key::new("results", &[&judge.fingerprint(task, &draft)?]);
        let past: HashMap<String, Record> = judge.cache.records(&log).into_iter().rev().collect();
        let mut board = Board {
            records: task.test_fingerprints.iter().map(|test| past.get(test).cloned()).collect(),
            next: 0,
        };
        board.pass_known(entry);
        let is_settled = board.next == board.records.len();
        let (program, output) = match judge.past_compilation(&draft, limits)?.filter(|_| is_settled)
        {
            Some(Compilation { failure: None, output }) => (Ok(None), output),
            _ => {
                let Build { program, output } = judge.build(&draft, limits)?;
                (program.map(Some), output)
            }
        };
        header.compiler_output = output;
        Ok(program.map(|program| Self {
            entry,
            header: header.clone(),
            program,
            log,
            board: Mutex::new(board),
        }))
    }

    /// The tests that the cache has settled.
    pub fn known(&self) -> usize {
        self.board().next
    }

    /// Runs tests until none is left to take.
    pub fn work(&self, judge: &Judge<'_>, progress: Progress<'_>) {
        let Some(program) = &self.program else { return };
        let task = self.entry.task;
        let mut bench = None;
        while let Some(index) = self.take(progress) {
            let ready = bench.take().map_or_else(|| Bench::new(judge, task, program), Ok);
            let tried = ready.and_then(|mut ready| {
                let record = ready.try_test(&task.problem.tests[index])?;
                bench = Some(ready);
                Ok(record)
            });
            let record = match tried {
                Ok(record) => record,
                Err(_) if interrupt::requested() => return,
                Err(error) => Record::judge_error(&error),
            };
            if !record.is_doubtful {
                judge.cache.append(&self.log, &(&task.test_fingerprints[index], &record));
            }
            let mut board = self.board();
            let next = board.next.max(self.entry.next_after(index, &record));
            progress(next - board.next + 1);
            (board.next, board.records[index]) = (next, Some(record));
        }
    }

    pub fn finish(self, judge: &Judge<'_>) -> Submission {
        let board = self.board.into_inner().unwrap_or_else(PoisonError::into_inner);
        summary::summarise(judge, self.entry, self.header, board.records)
    }

    fn take(&self, progress: Progress<'_>) -> Option<usize> {
        let mut board = self.board();
        progress(board.pass_known(self.entry));
        let index = Some(board.next)
            .filter(|&next| next < board.records.len() && !interrupt::requested())?;
        board.next += 1;
        Some(index)
    }

    fn board(&self) -> MutexGuard<'_, Board> {
        self.board.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Board {
    /// Moves past cached results. Returns how far.
    fn pass_known(&mut self, entry: &Entry<'_>) -> usize {
        let start = self.next;
        while let Some(Some(record)) = self.records.get(self.next) {
            self.next = entry.next_after(self.next, record);
        }
        self.next - start
    }
}

impl Entry<'_> {
    /// The next test that counts after the one at `index`.
    pub(super) fn next_after(&self, index: usize, record: &Record) -> usize {
        let tests = &self.task.problem.tests;
        match (self.skipping, record.result.verdict) {
            (Skipping::AllAfterFailure, verdict) if verdict.is_failure() => tests.len(),
            (Skipping::GroupAfterTimeout, Verdict::Tle) => {
                index
                    + tests[index..]
                        .iter()
                        .take_while(|test| test.group == tests[index].group)
                        .count()
            }
            _ => index + 1,
        }
    }
}
