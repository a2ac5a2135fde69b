use super::sample::{add_missing, report, ruby, submission};
use super::*;
use crate::notice::Severity;
use crate::report::Verdict::{Ac, Ce, Je, Skip, Wa};

const UNJUDGED: Status = Status::Held(Hold::UnjudgedFile);

fn decision(contestant: &str) -> Decision {
    Decision { contestant: contestant.into(), ..Decision::default() }
}

fn with_score(contestant: &str, points: f64) -> Decision {
    Decision { scores: [("sum".into(), Points(points))].into(), ..decision(contestant) }
}

/// Each row as "rank name total".
fn ranking(report: &Report) -> Vec<String> {
    let shown = |row: &Row<'_>| {
        let rank = row.rank.map_or("-".into(), |rank| rank.to_string());
        let total = row.total.map_or("?".into(), |total| total.to_string());
        format!("{rank} {} {total}", row.name())
    };
    Gradesheet::of(report).rows.iter().map(shown).collect()
}

fn kinds(report: &Report) -> Vec<String> {
    let notices = Gradesheet::of(report).notices();
    notices.iter().map(|notice| notice.wording().kind.into_owned()).collect()
}

#[test]
fn work_that_was_not_judged_is_held_and_never_a_zero() {
    // The verdict, the score, and which other file there is.
    for (verdict, score, other, expected) in [
        (Ac, Some(4.0), "none", Status::Scored(10.0)),
        (Ce, Some(0.0), "none", Status::Scored(0.0)),
        (Je, None, "none", Status::Held(Hold::JudgeError)),
        (Skip, None, "none", Status::Held(Hold::NotRun)),
        (Ac, Some(4.0), "likelier", Status::Scored(10.0)),
        (Wa, Some(2.0), "likelier", UNJUDGED),
        (Ac, Some(4.0), "as likely", Status::Scored(10.0)),
        (Wa, Some(2.0), "as likely", Status::Scored(5.0)),
        (Wa, Some(0.0), "as likely", UNJUDGED),
        (Ce, Some(0.0), "as likely", UNJUDGED),
    ] {
        let mut kiwi = submission("kiwi", verdict, score);
        match other {
            "likelier" => kiwi.likelier_entries = ruby(),
            "as likely" => kiwi.possible_entries = ruby(),
            _ => {}
        }
        let report = report(vec![kiwi]);
        let sheet = Gradesheet::of(&report);

        assert_eq!(sheet.rows[0].cells[0].status, expected, "{verdict} {score:?} {other}");
        assert_eq!(sheet.rows[0].total, expected.points());
    }
}

#[test]
fn only_work_that_is_really_missing_earns_a_zero() {
    let mut report = report(vec![submission("kiwi", Ac, Some(4.0))]);
    add_missing(&mut report, "fig", ruby());
    add_missing(&mut report, "lime", Vec::new());
    assert_eq!(ranking(&report), ["1 kiwi 10", "2 lime 0", "- fig ?"]);
}

#[test]
fn one_held_problem_holds_the_total() {
    let other = Submission { problem: "other".into(), ..submission("kiwi", Je, None) };
    let mut report = report(vec![submission("kiwi", Ac, Some(4.0))]);
    report.submissions.push(other);
    assert_eq!(ranking(&report), ["- kiwi ?"]);
}

#[test]
fn equal_totals_share_a_rank() {
    let scores = [("fig", 1.0), ("kiwi", 3.0), ("lime", 3.0)];
    let report = report(scores.map(|(name, score)| submission(name, Wa, Some(score))).into());
    assert_eq!(ranking(&report), ["1 kiwi 7.5", "1 lime 7.5", "3 fig 2.5"]);
}

#[test]
fn a_set_score_replaces_any_status_and_settles_its_notice() {
    let mut report = report(vec![submission("kiwi", Je, None), submission("lime", Ac, Some(4.0))]);
    add_missing(&mut report, "fig", ruby());
    assert_eq!(kinds(&report), ["nothing_judged", "judge_error"]);

    report.decisions =
        vec![with_score("fig", 3.0), with_score("kiwi", 2.0), with_score("lime", 0.0)];
    assert_eq!(ranking(&report), ["1 fig 3", "2 kiwi 2", "3 lime 0"]);
    assert_eq!(kinds(&report), [""; 0]);

    let sheet = Gradesheet::of(&report);
    let raw_totals: Vec<_> = sheet.rows.iter().map(|row| row.raw_total).collect();
    assert_eq!(raw_totals, [None, None, Some(Points(10.0))]);
}

#[test]
fn a_penalty_comes_off_the_total_and_leaves_a_held_grade_held() {
    let mut report = report(vec![
        submission("fig", Je, None),
        submission("kiwi", Ac, Some(4.0)),
        submission("lime", Wa, Some(0.0)),
    ]);
    let late = |decision: Decision| Decision { penalty_percent: Some(Points(20.0)), ..decision };
    report.decisions =
        [decision("fig"), decision("kiwi"), with_score("lime", 5.0)].map(late).into();
    assert_eq!(ranking(&report), ["1 kiwi 8", "2 lime 4", "- fig ?"]);
}

#[test]
fn partners_get_the_authors_grade_whatever_they_handed_in() {
    let mut report = report(vec![submission("kiwi", Wa, Some(2.0)), submission("lime", Je, None)]);
    report.decisions = vec![Decision {
        partners: vec!["lime".into(), "plum".into()],
        penalty_percent: Some(Points(10.0)),
        ..decision("kiwi")
    }];
    assert_eq!(ranking(&report), ["1 kiwi 4.5", "1 lime 4.5", "1 plum 4.5"]);
    assert_eq!(kinds(&report), [""; 0]);

    report.submissions[0].likelier_entries = ruby();
    assert_eq!(ranking(&report), ["- kiwi ?", "- lime ?", "- plum ?"]);
}

#[test]
fn the_late_rule_follows_the_author_and_yields_to_an_own_penalty() {
    let names = ["fig", "kiwi", "lime", "pear", "plum"];
    let mut report = report(names.map(|name| submission(name, Ac, Some(4.0))).into());
    let delays = [None, Some(90_000), Some(0), Some(60), Some(60)];
    for (contestant, delay) in report.contestants.iter_mut().zip(delays) {
        contestant.late = delay != Some(0);
        contestant.delay_seconds = delay;
    }
    report.late_rule = Some(LateRule { percent_per_day: Points(10.0), ..LateRule::default() });
    report.decisions = vec![
        Decision { partners: vec!["lime".into()], ..decision("kiwi") },
        Decision { penalty_percent: Some(Points(0.0)), ..decision("pear") },
    ];
    assert_eq!(ranking(&report), ["1 pear 10", "2 plum 9", "3 kiwi 8", "3 lime 8", "- fig ?"]);
    assert_eq!(kinds(&report), ["days_late_unknown"]);
}

#[test]
fn a_file_that_is_pinned_later_holds_even_an_accepted_grade() {
    let mut report = report(vec![submission("kiwi", Ac, Some(4.0))]);
    let pending_entries = [("sum".into(), "old.py".into())].into();
    report.decisions = vec![Decision { pending_entries, ..decision("kiwi") }];
    assert_eq!(ranking(&report), ["- kiwi ?"]);
}

#[test]
fn grades_that_wait_are_listed_first() {
    let constant = Submission { constant_output: true, ..submission("fig", Wa, Some(1.0)) };
    let report = report(vec![constant, submission("kiwi", Je, None)]);
    let notices = Gradesheet::of(&report).notices();
    let severities: Vec<Severity> = notices.iter().map(|notice| notice.severity()).collect();
    assert_eq!(severities, [Severity::Hold, Severity::Warning]);
}
