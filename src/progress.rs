//! How long work tells the user how far it has come.

pub trait Progress: Sync {
    /// Ends the stage before. A `total` of 0 is unknown.
    fn start(&self, stage: &str, unit: &str, total: usize);
    fn advance(&self, steps: usize);
}

/// Tells nobody.
impl Progress for () {
    fn start(&self, _: &str, _: &str, _: usize) {}
    fn advance(&self, _: usize) {}
}
