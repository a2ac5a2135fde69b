//! What all conventions for a checker's verdict share.

use anyhow::{Result, ensure};

use crate::blob::Blob;
use crate::problem::Award;
use crate::ruling::Ruling;
use crate::sandbox::{Limits, Outcome};

pub(super) const ICPC_ACCEPT: i32 = 42;
pub(super) const ICPC_REJECT: i32 = 43;

/// What a checker or an interactor did.
pub(super) struct Finished<'a> {
    pub outcome: &'a Outcome,
    pub stdout: &'a Blob,
    pub stderr: &'a Blob,
    pub limits: Limits,
}

/// Less than all of a test's points is a wrong answer that keeps them.
pub(super) fn partial(share: f64, message: String, award: Award) -> Result<Ruling> {
    ensure!(
        (0.0..=1.0 + 1e-9).contains(&share),
        "the checker gives {share} times what the test is worth"
    );
    let accepted = share >= 1.0 - 1e-9;
    let points = match award {
        Award::UpTo(most) | Award::PercentOf(most) if !accepted && share > 0.0 => {
            Some(most * share)
        }
        _ => None,
    };
    Ok(Ruling { accepted, message, points, ..Ruling::default() })
}
