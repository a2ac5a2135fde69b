//! Gives the input validators inputs that must be invalid, and untidy ones.

use anyhow::Result;

use super::damage::{self, Original};
use super::finding::Finding;
use super::subject::Subject;
use crate::blob::Blob;
use crate::jury::Jury;
use crate::notice::{Damage, DamagedFile, JuryFlaw, Skipped};
use crate::problem::{InputValidator, Test, Tool};
use crate::{interrupt, pool};

/// A longer run of digits fits no 64-bit integer.
const MOST_DIGITS: usize = 20;

pub fn validators_reject_damage(
    subject: &Subject<'_>,
    juries: &mut [Jury<'_>],
) -> Result<Vec<Finding>> {
    // A validator that is skipped, and named as such, might reject what the others accept.
    let validators = &subject.input_validators;
    if validators.is_empty() || validators.len() < subject.problem.input_validators.len() {
        return Ok(Vec::new());
    }

    let mut originals = Vec::new();
    for test in damage::small_tests(&subject.task.tests) {
        originals.push(Original { test, content: test.input.read()? });
    }
    if originals.is_empty() {
        return Ok(vec![Skipped::DamagedInputs { cause: damage::NO_SMALL_TEST.to_owned() }.into()]);
    }

    let has_fixed_length = damage::has_fixed_length(&originals)?;
    let chosen = damage::choose(&originals);
    let mut damages = damage::ALL.to_vec();
    damages.retain(|&damage| damage::must_be_wrong(damage, &chosen, has_fixed_length));
    // An input that is read to its end may have no items at all.
    damages.retain(|&damage| {
        damage != Damage::BlankLine && (has_fixed_length || damage != Damage::Empty)
    });
    if has_long_numbers(&subject.task.tests)? {
        damages.retain(|&damage| damage != Damage::HugeNumber);
    }
    // A spec is meant to accept untidy inputs.
    if validators.iter().any(|validator| matches!(validator.tool, Tool::Program(_))) {
        damages.extend(damage::UNTIDY_INPUT);
    }

    let accepted = pool::map(juries, &damages, |jury, &damage| {
        jury.patience = jury.patience.min(damage::PATIENCE);
        accepted_on_all(jury, validators, &chosen, damage, has_fixed_length)
    })?;
    let (untidy, invalid): (Vec<_>, Vec<_>) = accepted
        .into_iter()
        .flatten()
        .partition(|file| damage::UNTIDY_INPUT.contains(&file.damage));
    let mut findings = Vec::new();
    if !invalid.is_empty() {
        findings.push(Finding::Notice(JuryFlaw::ValidatorsAccept { inputs: invalid }.into()));
    }
    if !untidy.is_empty() {
        findings.push(Finding::Notice(JuryFlaw::ValidatorsAreLax { inputs: untidy }.into()));
    }
    Ok(findings)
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
