//! What `--stress` adds to `verify`.

use std::sync::Arc;

use anyhow::Result;

use super::console::{self, Bar};
use crate::judge::Skipping;
use crate::judge::verify::Verification;
use crate::notice::{Coverage, Notice};
use crate::program::Machine;
use crate::report::Verdict;
use crate::settings::StressLimits;
use crate::stress::Accepted;
use crate::stress::audit::{self, Audit, LeftOut};

/// Searches, shows what it finds, and adds that to the differences and warnings.
pub fn run(machine: &Machine, verification: &mut Verification, limits: StressLimits) -> Result<()> {
    let task = Arc::clone(&verification.task);
    let mut entries = Vec::new();
    let mut submissions = Vec::new();
    for result in &verification.examples {
        let submission = &result.submission;
        let mut examples = task.problem.examples.iter();
        if let Some(example) = examples.find(|example| example.program.name == submission.source)
            && example.expectation.must_be_accepted()
            && submission.verdict == Verdict::Ac
        {
            entries.push(task.entry_of(example, Skipping::default()));
            submissions.push(submission);
        }
    }
    let pairs = entries.iter().zip(submissions);
    let accepted: Vec<_> =
        pairs.map(|(entry, submission)| Accepted { entry, submission }).collect();

    let audit = audit::audit(machine, &task, &accepted, limits, &Bar::default());
    console::print("\n")?;
    console::show(|screen| screen.audit(&audit))?;
    add_findings(audit, verification);
    Ok(())
}

fn add_findings(audit: Audit, verification: &mut Verification) {
    let mut findings = Vec::new();
    for disagreement in audit.disagreements {
        let solutions = disagreement.solutions;
        if disagreement.example.validated {
            verification.faults.push(format!(
                "the reference disagrees with {} on a valid input, shown above",
                solutions.join(", ")
            ));
        } else {
            findings.push(Coverage::UncheckedDisagreement { solutions });
        }
    }
    if audit.unanswered.is_some() {
        let fault = "the reference or the checker fails on a valid input, shown above";
        verification.faults.push(fault.to_owned());
    }
    if !audit.unreached.is_empty() {
        findings.push(Coverage::UnreachedBounds { bounds: audit.unreached.len() });
    }
    if !audit.lacking.is_empty() {
        findings.push(Coverage::LackingKinds { kinds: audit.lacking.len() });
    }
    for finding in findings {
        verification.notices.push(Notice::from(finding).about_problem(&verification.problem.name));
    }

    for left_out in audit.left_out {
        let part = match left_out {
            LeftOut::Search(_) => "the search for inputs",
            _ => "the study of what the tests reach",
        };
        verification.skipped.push((part.to_owned(), left_out.to_string()));
    }
}
