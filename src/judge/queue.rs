//! The tests of one submission: which have results, and which should run next.

use super::Record;
use super::skipping::Skipper;
use crate::notice::Notice;

pub struct TestQueue<'a> {
    /// One for each test; none until the test has a result.
    records: Vec<Option<Record>>,
    /// For each test, whether its result came from the cache.
    is_cached: Vec<bool>,
    skipper: Skipper<'a>,
    /// Every test before this index has a result or is skipped.
    settled: usize,
    /// Every test before this index was given to a worker or needs no run.
    next: usize,
}

/// What the queue holds at the end.
pub struct Results {
    /// One for each test; none if the test was skipped or never reached.
    pub records: Vec<Option<Record>>,
    pub cached_tests: usize,
    /// False if judging was interrupted.
    pub is_complete: bool,
    /// What was skipped, and why.
    pub notes: Vec<Notice>,
}

impl<'a> TestQueue<'a> {
    /// `cached` has one item for each test.
    pub fn new(cached: Vec<Option<Record>>, skipper: Skipper<'a>) -> Self {
        let is_cached = cached.iter().map(Option::is_some).collect();
        let mut queue = Self { records: cached, is_cached, skipper, settled: 0, next: 0 };
        queue.settle();
        queue
    }

    /// How many tests, counted from the first, need no more work.
    pub fn settled(&self) -> usize {
        self.settled
    }

    pub fn is_complete(&self) -> bool {
        self.settled == self.records.len()
    }

    /// Whether a test still waits for a worker.
    pub fn has_next(&mut self) -> bool {
        while let Some(record) = self.records.get(self.next) {
            if record.is_none() && !self.skipper.skips(self.next) {
                return true;
            }
            self.next += 1;
        }
        false
    }

    /// The index of the next test to run. No other worker will get it.
    pub fn take_next(&mut self) -> Option<usize> {
        if !self.has_next() {
            return None;
        }
        let index = self.next;
        self.next += 1;
        Some(index)
    }

    /// Adds a test's result, and returns how many more tests are settled now.
    pub fn add(&mut self, index: usize, record: Record) -> usize {
        let before = self.settled;
        self.records[index] = Some(record);
        self.settle();
        self.settled - before
    }

    /// Gives the results to the skipper in order, up to the first one that is missing.
    fn settle(&mut self) {
        while let Some(record) = self.records.get(self.settled) {
            if !self.skipper.skips(self.settled) {
                let Some(record) = record else { return };
                self.skipper.add_result(self.settled, &record.result);
            }
            self.settled += 1;
        }
    }

    pub fn into_results(mut self) -> Results {
        let mut cached_tests = 0;
        for (index, record) in self.records.iter_mut().enumerate() {
            if self.skipper.skips(index) {
                // A worker may have run this test before it was known to be skipped. Its result is
                // dropped, so that the report is the same for any number of workers.
                *record = None;
            } else if self.is_cached[index] {
                cached_tests += 1;
            }
        }

        Results {
            cached_tests,
            is_complete: self.is_complete(),
            notes: self.skipper.notes(),
            records: self.records,
        }
    }
}
