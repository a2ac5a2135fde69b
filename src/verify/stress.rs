//! What `--stress` adds to `verify`.

use std::sync::Arc;

use super::finding::Finding;
use super::verification::Verification;
use crate::judge::Skipping;
use crate::notice::{Coverage, Difference, Notice, Skipped};
use crate::program::Machine;
use crate::progress::Progress;
use crate::report::Verdict;
use crate::settings::StressLimits;
use crate::stress::Accepted;
use crate::stress::audit::{self, Audit, LeftOut};

/// Adds what it finds to `verification`.
pub fn search(
    machine: &Machine,
    verification: &mut Verification,
    limits: StressLimits,
    progress: &dyn Progress,
) -> Audit {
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

    let audit = audit::audit(machine, &task, &accepted, limits, progress);
    verification.findings.extend(findings(&audit, &task.problem.name));
    audit
}

fn findings(audit: &Audit, problem: &str) -> Vec<Finding> {
    let notice = |kind: Coverage| Finding::Notice(Notice::from(kind).about_problem(problem));
    let mut findings = Vec::new();
    for disagreement in &audit.disagreements {
        let solutions = disagreement.solutions.clone();
        if disagreement.example.validated {
            findings.push(Difference::SolutionsDisagree { solutions }.into());
        } else {
            findings.push(notice(Coverage::UncheckedDisagreement { solutions }));
        }
    }
    if audit.unanswered.is_some() {
        findings.push(Difference::InputNotAnswered.into());
    }
    if !audit.unreached.is_empty() {
        findings.push(notice(Coverage::UnreachedBounds { bounds: audit.unreached.len() }));
    }
    if !audit.lacking.is_empty() {
        findings.push(notice(Coverage::LackingKinds { kinds: audit.lacking.len() }));
    }
    for left_out in &audit.left_out {
        let cause = left_out.to_string();
        findings.push(match left_out {
            LeftOut::Search(_) => Skipped::Search { cause }.into(),
            _ => Skipped::Bounds { cause }.into(),
        });
    }
    findings
}
