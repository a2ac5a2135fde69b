//! Folders in which it is easy to lose a contestant, or to invent one.

use crate::harness::*;

/// Grades `arguments` among the files `names`, all of them programs.
#[track_caller]
fn assert_mapping(names: &str, arguments: &str, expected: &[&str]) -> Results {
    let dir = TestDir::new();
    names.split(' ').for_each(|name| _ = dir.write(name, HELLO));
    let results = dir.grade(&format!("{arguments} --dry-run"));
    assert_eq!(results.table("submissions", &["contestant", "problem"]), expected, "{names}");
    results
}

#[test]
fn a_class_is_found_under_wrappers_sections_and_problems() {
    let both = ["kiwi | chomp", "lime | chomp"];
    assert_mapping("a/download/kiwi/chomp.c a/download/lime/chomp.c a/grade.py", "a", &both);
    assert_mapping(
        "a/early/fig/chomp.c a/early/kiwi/chomp.c a/late/lime/chomp.c a/late/plum/chomp.c",
        "a",
        &["fig | chomp", both[0], both[1], "plum | chomp"],
    );
    let by_problem = "a/chomp/kiwi.c a/chomp/lime.c a/domino/kiwi.py";
    for arguments in ["a", "a/chomp a/domino/kiwi.py"] {
        assert_mapping(by_problem, arguments, &["kiwi | chomp", "kiwi | domino", "lime | chomp"]);
    }
}

#[test]
fn a_contestants_own_folders_are_no_class() {
    let names =
        "a/kiwi/first/chomp.c a/kiwi/second/chomp.c a/lime/first/chomp.c a/lime/second/chomp.c";
    assert_mapping(names, "a", &["kiwi | chomp", "lime | chomp"]);
    assert_mapping("kiwi/Chomp/main.c", "kiwi/Chomp/main.c", &["kiwi | chomp"]);
}

#[test]
fn a_flat_folder_has_one_contestant_for_each_author_however_it_is_given() {
    let names = "a/kiwi_chomp_v2.c a/kiwi_domino.c a/lime_chomp.c";
    for arguments in ["a", names] {
        assert_mapping(names, arguments, &["kiwi | chomp", "kiwi | domino", "lime | chomp"]);
    }
}

#[test]
fn a_class_of_one_is_still_a_class() {
    let dir = TestDir::new();
    dir.write("a/kiwi/chomp.c", "int main() { say(); }").write("a/kiwi/say.c", "void say() {}");
    assert_eq!(dir.grade("a --dry-run").table("contestants", &["name"]), ["kiwi"]);
}

#[test]
fn dates_are_not_ids() {
    let results = assert_mapping(
        "a/kiwi_2026_12_25/chomp.c a/lime_2026_12_25/chomp.c",
        "a",
        &["kiwi_2026_12_25 | chomp", "lime_2026_12_25 | chomp"],
    );
    assert!(results.list("ignored").is_empty());
}

#[test]
fn an_id_joins_two_downloads() {
    let names = "a/lab1/kiwi_7_1_chomp.c a/lab2/kiwi_7_2_domino.c a/lab2/lime_8_3_domino.c";
    for arguments in ["a", "a/lab1 a/lab2", names] {
        assert_mapping(
            names,
            arguments,
            &["kiwi (7) | chomp", "kiwi (7) | domino", "lime (8) | domino"],
        );
    }
}

#[test]
fn a_download_beside_its_own_zip_is_graded_once() {
    let dir = TestDir::new();
    let files = [("kiwi/chomp.c", HELLO), ("lime/chomp.c", HELLO)];
    files.iter().for_each(|(name, content)| _ = dir.write(&format!("a/week/{name}"), content));
    dir.write("a/week.zip", zipped(&files));
    assert_eq!(dir.grade("a --dry-run").table("contestants", &["name"]), ["kiwi", "lime"]);
}

#[test]
fn whatever_may_have_cost_a_contestant_needs_attention() {
    let results = assert_mapping("a/chomp_01.c a/chomp_02.c a/domino.rb", "a", &["a | chomp"]);
    let warnings = text(&results.0["warnings"]);
    assert!(warnings.contains("--layout") && warnings.contains("domino.rb"), "{warnings}");
}

#[test]
fn a_class_in_a_wrapper_is_found_with_the_layout_given_too() {
    let both = ["kiwi | chomp", "lime | chomp"];
    assert_mapping("a/week/kiwi/chomp.c a/week/lime/chomp.c", "a --layout class", &both);
    assert_mapping("a/chomp/kiwi/a.c a/chomp/lime/a.c", "a --layout class", &both);
    assert_mapping("a/kiwi/src/chomp.c a/kiwi/old/chomp.c", "a --layout class", &both[..1]);
    assert_mapping(
        "a/week/submission1/chomp.c a/week/submission2/chomp.c",
        "a --layout class",
        &["submission1 | chomp", "submission2 | chomp"],
    );

    let dir = TestDir::new();
    dir.write("a.zip", zipped(&[("week/kiwi/chomp.c", HELLO), ("week/lime/chomp.c", HELLO)]));
    let results = dir.grade("a.zip --layout class --dry-run");
    assert_eq!(results.table("contestants", &["name"]), ["kiwi", "lime"]);
}

#[test]
fn problems_may_have_numbers_for_names() {
    let both = ["kiwi | 101", "kiwi | 102", "lime | 101"];
    for names in [
        "a/101/kiwi.c a/101/lime.c a/102/kiwi.c",
        "a/kiwi/101.c a/kiwi/P102_v2.c a/lime/001/101.c a/lime/002/101.c",
    ] {
        let dir = TestDir::new();
        names.split(' ').for_each(|name| _ = dir.write(name, HELLO));
        dir.add_tests("tests/101", 1);
        dir.add_tests("tests/102", 1);
        let mapping = |problem: &str| {
            let results = dir.grade(&format!("a -p {problem} --dry-run"));
            results.table("submissions", &["contestant", "problem"])
        };
        assert_eq!(mapping("tests"), both, "{names}");
        assert_eq!(mapping("tests/102"), both[1..2], "{names}");
    }
}
