//! What a compiler may use.

use std::time::Duration;

use crate::sandbox::{Limits, MIB};

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub struct CompileLimits {
    pub cpu: Duration,
    pub memory: u64,
}

impl Default for CompileLimits {
    fn default() -> Self {
        Self { cpu: Duration::from_secs(30), memory: 2048 * MIB }
    }
}

impl CompileLimits {
    pub(super) fn in_full(self) -> Limits {
        let limits = Limits::new(self.cpu, self.memory, 4 * MIB);
        Limits { stack: 256 * MIB, written: self.memory, tasks: 256, ..limits }
    }
}
