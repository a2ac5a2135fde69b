//! A grade does not depend on how a grading was split, or on the order of its parts.

use crate::harness::*;

const WRONG: &str = "int main(void) { return 0; }\n";

/// kiwi fails the problems `a` and `b`, and lime solves both.
fn class(course: &str) -> TestDir {
    let dir = TestDir::new();
    for problem in ["a", "b"] {
        dir.add_tests(&format!("tests/{problem}"), 5);
        dir.write(&format!("class/kiwi_101_assignsubmission_file/{problem}.c"), WRONG);
        dir.write(&format!("class/lime_102_assignsubmission_file/{problem}.c"), HELLO);
    }
    write_course(&dir, course);
    dir
}

fn write_course(dir: &TestDir, course: &str) {
    dir.write("course.toml", format!("problems_in = 'tests'\n{course}"));
}

fn grade_part(dir: &TestDir, problem: &str, flags: &str) {
    let line = format!("grade class --course course.toml -p {problem} --json {problem}.json");
    dir.run(&format!("{line} {flags}")).exits(0);
}

fn totals(dir: &TestDir, line: &str) -> Vec<String> {
    let results = dir.run(&format!("{line} --json -")).exits(0).results();
    results.table("ranking", &["contestant", "total"])
}

#[track_caller]
fn assert_merges_to(dir: &TestDir, flags: &str, expected: &[&str]) {
    for files in ["a.json b.json", "b.json a.json"] {
        assert_eq!(totals(dir, &format!("report {files} {flags}")), expected, "{files}");
    }
}

fn write_worksheet(dir: &TestDir, status: &str) {
    let header = "Identifier,Full name,Status,Grade,Maximum Grade";
    dir.write("book.csv", format!("{header}\nParticipant 102,lime,{status},,10\n"));
}

#[test]
fn the_scores_that_were_set_in_each_part_all_count() {
    let dir = class("[contestants.kiwi]\nscore.a = 3\nscore.b = 4");
    grade_part(&dir, "a", "");
    grade_part(&dir, "b", "");
    assert_merges_to(&dir, "", &["lime (102) | 10", "kiwi (101) | 7"]);

    dir.run("report a.json").says("the totals leave out b");
    assert!(!dir.run("report a.json b.json").out.contains("leave out"));
}

#[test]
fn lateness_that_one_part_knows_counts_for_all() {
    let dir = class("[late]\npercent = 10");
    write_worksheet(&dir, "Submitted for grading - 2 hours late");
    grade_part(&dir, "a", "--gradebook book.csv");
    grade_part(&dir, "b", "");
    assert_merges_to(&dir, "", &["lime (102) | 9", "kiwi (101) | 0"]);

    write_worksheet(&dir, "Submitted for grading");
    grade_part(&dir, "b", "--gradebook book.csv");
    dir.run("report a.json b.json").exits(2).says("how late lime (102) was");
    assert_merges_to(&dir, "--gradebook book.csv", &["lime (102) | 10", "kiwi (101) | 0"]);
}

#[test]
fn parts_that_disagree_on_a_decision_need_a_course_file() {
    let dir = class("");
    grade_part(&dir, "a", "");
    write_course(&dir, "[contestants.lime]\npenalty_percent = 50");
    grade_part(&dir, "b", "");

    dir.run("report a.json b.json").exits(2).says("the penalty of lime (102) (--course");
    assert_merges_to(&dir, "--course course.toml", &["lime (102) | 5", "kiwi (101) | 0"]);
}

#[test]
fn partners_are_in_the_same_shard() {
    let shard = |index: usize| format!("grade class --course course.toml --shard {index}/2");
    let dir = class("[contestants.lime]\npartners = ['kiwi']");
    assert_eq!(totals(&dir, &shard(1)), ["kiwi (101) | 10", "lime (102) | 10"]);
    assert_eq!(totals(&dir, &shard(2)), [""; 0]);

    write_course(&dir, "[contestants.pear]\nabsent = true\nscore.a = 1\npartners = ['lime']");
    assert_eq!(totals(&dir, &shard(1)), ["kiwi (101) | 0"]);
    assert_eq!(totals(&dir, &shard(2)), ["lime (102) | 1", "pear | 1"]);
}

#[test]
fn a_partner_gets_no_grade_from_results_that_lack_the_author() {
    let dir = class("");
    dir.run("grade class --course course.toml --shard 1/2 --json first.json").exits(0);
    write_course(&dir, "[contestants.lime]\npartners = ['kiwi']");
    dir.run("report first.json --partial --course course.toml")
        .exits(2)
        .says("kiwi shares that grade");
}
