//! Seats limit how many workers use a core at the same time.
//!
//! There are more workers than cores, and only a worker that holds a seat may work. A worker whose
//! program sleeps or blocks gives up its seat, so that another worker can use the core.

use std::sync::{Condvar, Mutex, PoisonError};

use crate::pool::lock;

/// The seats that all workers share.
pub struct Seats {
    free: Mutex<usize>,
    freed: Condvar,
}

/// One worker's right to use a core.
pub struct Seat<'a> {
    seats: &'a Seats,
    is_held: bool,
}

impl Seats {
    pub fn new(count: usize) -> Self {
        Self { free: Mutex::new(count), freed: Condvar::new() }
    }
}

impl<'a> Seat<'a> {
    /// The seat is not held until [`Seat::take`] is called.
    pub fn new(seats: &'a Seats) -> Self {
        Self { seats, is_held: false }
    }

    pub fn is_held(&self) -> bool {
        self.is_held
    }

    /// Waits for a free seat, unless this one is already held.
    pub fn take(&mut self) {
        if self.is_held {
            return;
        }
        let waited = self.seats.freed.wait_while(lock(&self.seats.free), |free| *free == 0);
        let mut free = waited.unwrap_or_else(PoisonError::into_inner);
        *free -= 1;
        self.is_held = true;
    }

    pub fn give_up(&mut self) {
        if !self.is_held {
            return;
        }
        self.is_held = false;
        *lock(&self.seats.free) += 1;
        self.seats.freed.notify_one();
    }
}

impl Drop for Seat<'_> {
    fn drop(&mut self) {
        self.give_up();
    }
}
