use super::*;
use crate::roster::claims::Claims;
use crate::roster::classify::Classifier;
use crate::roster::item::{Item, Origin};
use crate::roster::naming::Naming;

/// `+` marks a file that the teacher added, `!` one that cannot be read, and `#` a template.
fn item(marked: &str) -> Item {
    let name = marked.trim_start_matches(['+', '!', '#']).to_owned();
    let origin = match marked.chars().next() {
        Some('!') => Origin::Refused(Reason::Unreadable("denied".into())),
        Some('#') => Origin::Written("# To do.".into()),
        _ => Origin::Written("print(1)".into()),
    };
    let batch = if marked.starts_with('+') { Batch::Added } else { Batch::Current };
    Item { batch, ..Item::new(marked.to_owned(), name, origin) }
}

/// Each row has the files for `problem`, with their fates, the likeliest solution first. A file
/// with no claim on the problem has the fate `none`. The order in which they are found is no matter.
#[track_caller]
fn assert_fates(problem: &str, rule: Option<Attempts>, rows: &[&str]) {
    let languages = crate::program::Languages::load(None, &[], &Default::default()).unwrap();
    let classifier =
        Classifier { languages: &languages, naming: Naming::new(&[problem], &[]), rules: &[] };
    for row in rows {
        let mut items =
            Vec::from_iter(row.split(", ").map(|file| item(file.split(' ').next().unwrap())));
        for _ in 0..2 {
            items.reverse();
            let programs = classifier.candidates(&items);
            let (files, facts) = Claims::new(&classifier, &items, &programs, &[]).on(0);
            let mut found = Vec::new();
            for (place, fate) in choose(&facts, rule) {
                let fate = format!("{fate:?}").replace(" { is_earlier: true }", "-earlier");
                let fate = fate.replace(" { is_earlier: false }", "").to_lowercase();
                found.push(format!("{} {fate}", files[place].item.path));
            }
            let expected = Vec::from_iter(row.split(", ").filter(|file| !file.ends_with(" none")));
            assert_eq!(found, expected);
        }
    }
}

#[test]
fn the_likeliest_program_is_the_entry() {
    let rows = [
        "sum.py entry, a.py rival",
        "sum.py entry, sum/main.py rival",
        "sum.py entry, work/sum.py rival",
        "sum.py entry, sum_sol.py rival, sum_b.py rival",
        "sum.py entry, sum_brute.py passed, sum_old.py passed",
        "main.py entry, test_sum.py rival",
        "sum_brute.py entry, product.py rival",
        "mine.py entry, #sum.py passed",
    ];
    assert_fates("sum", None, &rows);
}

#[test]
fn the_latest_attempt_is_the_entry_and_a_rule_replaces_only_what_is_surely_earlier() {
    for (latest, earlier, is_sure) in [
        ("sub_10/sum.py", "sub_9/sum_final.py", true),
        ("sum_final.py", "sum_v3.py", true),
        ("sum_2.py", "sum.py", true),
        ("v2/sum.py", "sum.py", true),
        ("2026-03-01/sum.py", "2026-02-28/sum.py", true),
        ("12.02.2026/sum.py", "05.02.2026/sum.py", true),
        ("28.02.2026/sum.py", "01.03.2026/sum.py", false),
        ("sum_28-02.py", "sum_01-03.py", false),
        ("2/main.py", "1/sum.py", false),
    ] {
        let fates = if is_sure {
            ["rival-earlier", "replaced", "attempt-earlier"]
        } else {
            ["rival", "rival", "attempt"]
        };
        for (rule, fate) in
            [None, Some(Attempts::Latest), Some(Attempts::Best)].into_iter().zip(fates)
        {
            assert_fates("sum", rule, &[&format!("{latest} entry, {earlier} {fate}")]);
        }
    }
    let others = ["1/sum.py entry, 2/product.py rival", "1/sum.py entry, 2/test_sum.py passed"];
    assert_fates("sum", Some(Attempts::Latest), &others);
}

#[test]
fn what_cannot_be_judged_is_ranked_with_the_rest() {
    let rows = [
        "sum.py entry, sum.rb possible",
        "sum.py entry, plot.rb passed, sum.pdf passed, run.log none",
        "sum_v2.rb likelier, sum.py entry",
        "sum_final.txt likelier, sum.py entry",
        "1/sum.py entry, 2/sum.rb likelier",
        "2/sum.py entry, 1/sum.rb possible",
        "sum.rb likelier, test_sum.py entry",
        "test_sum.py entry, mine.rb likelier",
        "sum.pdf likelier, #sum.py entry, sum.md passed",
        "sum.py entry, !util.py likelier, !run.log none",
        "!2/sum.py awaited, 1/sum.py awaited",
        "sum.rb awaited, sum.c.bak awaited",
    ];
    assert_fates("sum", None, &rows);

    let rows = ["2/sum.rb awaited, 1/sum.py awaited", "2/sum.py entry, 1/sum.rb replaced"];
    assert_fates("sum", Some(Attempts::Latest), &rows);
    let rows = [
        "1/sum.py entry, 2/sum.rb unjudgedattempt",
        "2/sum.py entry, 1/sum.rb unjudgedattempt-earlier",
    ];
    assert_fates("sum", Some(Attempts::Best), &rows);
}

#[test]
fn what_the_teacher_adds_is_the_latest() {
    let rows = [
        "+sum_draft.py entry, sum_final.py replaced",
        "+fixed.py entry, sum.py rival",
        "sum.py entry, +product.py rival",
        "+sum.rb awaited, sum.py awaited",
    ];
    assert_fates("sum", None, &rows);
}

#[test]
fn a_problem_may_have_a_number_for_a_name() {
    let rows = [
        "101.py entry, 102.py none, task103.py none, 104/main.py none",
        "101_v2.py entry, p101.py rival",
        "002/101.py entry, 001/101.py rival-earlier",
        "team205.py entry",
    ];
    assert_fates("101", None, &rows);
    assert_fates("1", None, &["2/1.py entry, 1/1.py rival-earlier, 1/2.py none, 2_v1.py none"]);
}
