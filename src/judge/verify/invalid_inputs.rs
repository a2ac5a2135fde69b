//! Gives the input validators inputs that must be invalid.

use anyhow::Result;

use super::Verification;
use super::damage::{self, Original};
use crate::blob::Blob;
use crate::judge::Task;
use crate::jury::Jury;
use crate::notice::{Damage, DamagedFile, JuryFlaw};
use crate::problem::{InputValidator, Test};
use crate::{interrupt, pool};

/// A longer run of digits fits no 64-bit integer.
const MOST_DIGITS: usize = 20;

pub fn check(
    juries: &mut [Jury<'_>],
    task: &Task,
    validators: &[&InputValidator],
    verification: &mut Verification,
) -> Result<()> {
    // A validator that is skipped, and named as such, might reject what the others accept.
    if validators.is_empty() || validators.len() < task.problem.input_validators.len() {
        return Ok(());
    }

    let mut originals = Vec::new();
    for test in damage::small_tests(&task.tests) {
        originals.push(Original { test, content: test.input.read()? });
    }
    if originals.is_empty() {
        let name = "invalid inputs for the validators".to_owned();
        verification.skipped.push((name, damage::NO_SMALL_TEST.to_owned()));
        return Ok(());
    }

    let has_fixed_length = damage::has_fixed_length(&originals)?;
    let chosen = damage::choose(&originals);
    let mut damages = damage::ALL.to_vec();
    damages.retain(|&damage| damage::must_be_wrong(damage, &chosen, has_fixed_length));
    if !has_fixed_length {
        // An input that is read to its end may have no items at all.
        damages.retain(|&damage| damage != Damage::Empty);
    }
    if has_long_numbers(&task.tests)? {
        damages.retain(|&damage| damage != Damage::HugeNumber);
    }

    let accepted = pool::map(juries, &damages, |jury, &damage| {
        jury.patience = jury.patience.min(damage::PATIENCE);
        accepted_on_all(jury, validators, &chosen, damage, has_fixed_length)
    })?;
    let inputs: Vec<DamagedFile> = accepted.into_iter().flatten().collect();
    if !inputs.is_empty() {
        verification.notices.push(JuryFlaw::ValidatorsAccept { inputs }.into());
    }
    Ok(())
}

/// The smallest of the damaged inputs, if no validator rejects any of them.
fn accepted_on_all(
    jury: &mut Jury<'_>,
    validators: &[&InputValidator],
    originals: &[Original<'_>],
    damage: Damage,
    has_fixed_length: bool,
) -> Result<Option<DamagedFile>> {
    let mut smallest = None;
    for original in originals {
        let Some(file) = original.damaged(damage, has_fixed_length) else { continue };
        let input = Blob::from(file.content.clone());
        for validator in validators {
            let rejection = jury.validate_cached(validator, &original.test.info, &input);
            interrupt::check()?;
            // A validator that runs out of time or memory has not accepted the input either.
            if !matches!(rejection, Ok(None)) {
                return Ok(None);
            }
        }
        smallest.get_or_insert(file);
    }
    Ok(smallest)
}

/// Whether the problem is about big integers, or strings of digits.
fn has_long_numbers(tests: &[Test]) -> Result<bool> {
    for test in tests {
        let start = test.input.head(4096)?;
        if start.split(|byte| !byte.is_ascii_digit()).any(|digits| digits.len() > MOST_DIGITS) {
            return Ok(true);
        }
    }
    Ok(false)
}
