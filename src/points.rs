//! A number of points.

use std::fmt;

use serde::{Deserialize, Serialize, Serializer};

/// A score. Whole numbers are written without a fraction.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd, Deserialize)]
pub struct Points(pub f64);

impl Points {
    /// Rounded to millionths, so that equal sums tie whatever their order.
    pub fn new(value: f64) -> Self {
        Self((value * 1e6).round() / 1e6 + 0.0)
    }
}

impl Serialize for Points {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let whole = self.0 as i64;
        if whole as f64 == self.0 {
            serializer.serialize_i64(whole)
        } else {
            serializer.serialize_f64(self.0)
        }
    }
}

impl fmt::Display for Points {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&((self.0 * 1e3).round() / 1e3).to_string())
    }
}
