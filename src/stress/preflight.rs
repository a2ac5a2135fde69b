//! Tries the jury's programs on the problem's own tests. If one is broken, a search would only
//! find every new input invalid, or accuse those who are right.

use std::time::Duration;

use anyhow::Result;

use crate::blame::Blame;
use crate::interrupt;
use crate::jury::{Jury, Role};
use crate::problem::{Problem, Test};
use crate::spec::{Constants, Maker};

/// The validators see the smallest tests, up to this size in all.
const VALIDATED_BYTES: u64 = 16 << 20;
/// The reference may be a brute force, which need not manage a larger test.
const SOLVED_BYTES: u64 = 2000;
const MOST_SOLVED: usize = 50;
const PATIENCE: Duration = Duration::from_secs(1);

pub fn check(jury: &mut Jury<'_>, problem: &Problem, tests: &[Test]) -> Result<()> {
    build(jury, problem);
    let mut tests = Vec::from_iter(tests);
    tests.sort_by_key(|test| test.input.len());

    let mut bytes = 0;
    for test in &tests {
        interrupt::check()?;
        bytes += test.input.len();
        if bytes > VALIDATED_BYTES {
            break;
        }
        require_valid(jury, test)?;
    }
    if let Some(file) = problem.spec()
        && tests.is_empty()
        && let Some(cause) = Maker::new(&file.spec, &Constants::default()).obstacle()
    {
        return Err(Blame::User.error(format!("no input can be made from {}: {cause}", file.name)));
    }

    let has_reference = problem.references.iter().any(|tool| tool.check_runnable().is_ok());
    if has_reference && !jury.has_exact_solver() {
        let small =
            tests.into_iter().filter(|test| test.input.len() <= SOLVED_BYTES && !test.lacks_answer);
        try_reference(jury, small.take(MOST_SOLVED))?;
    }
    Ok(())
}

/// For one of the problem's own tests.
pub fn require_valid(jury: &mut Jury<'_>, test: &Test) -> Result<()> {
    let Some(cause) = jury.rejection_cached(&test.info, &test.input)? else { return Ok(()) };
    let name = &test.info.name;
    Err(Blame::User.error(format!("the problem's own test {name} is invalid: {cause}")))
}

/// Side by side.
fn build(jury: &Jury<'_>, problem: &Problem) {
    let mut tools = Vec::new();
    tools.extend(
        jury.validators()
            .into_iter()
            .map(|validator| (validator.tool.clone(), Role::InputValidator)),
    );
    tools.extend(problem.checker.tools().iter().map(|checker| (checker.clone(), Role::Checker)));
    tools.extend(jury.reference().map(|tool| (tool.clone(), Role::Reference)));
    jury.build_all(&tools);
}

fn try_reference<'t>(jury: &mut Jury<'_>, tests: impl Iterator<Item = &'t Test>) -> Result<()> {
    let reference = jury.reference()?;
    jury.patience = PATIENCE;
    for test in tests {
        let cause = match jury.try_solve(reference, &test.info, &test.input)? {
            // A short input can still hold a large number.
            Err(unsolved) if unsolved.is_over_a_limit => return Ok(()),
            Err(unsolved) => unsolved.cause,
            Ok(solved) => {
                let ruling = jury.check(test, &solved.answer)?;
                if ruling.accepted {
                    continue;
                }
                format!(
                    "the reference {} gives a wrong answer: {}",
                    reference.name(),
                    ruling.message
                )
            }
        };
        return Err(Blame::Judge.error(format!("on test {}, {cause}", test.info.name)));
    }
    Ok(())
}
