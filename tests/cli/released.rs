//! What releases have promised: their flags, and the files that users stored with them.

use std::fs;

use serde_json::Value;

use crate::harness::*;
use crate::packages::fixture;

pub fn stored(name: &str) -> String {
    fs::read_to_string(in_project(&format!("tests/fixtures/stored/{name}"))).unwrap()
}

#[test]
fn every_released_flag_is_still_offered() {
    let dir = TestDir::new();
    let flags = ["flags.txt", "e183432/flags.txt", "9babbeb/flags.txt"].map(stored).concat();
    for line in flags.lines() {
        let (command, flags) = line.split_once(':').unwrap();
        let help = dir.run(&format!("{command} --help")).exits(0).out;
        let words: Vec<&str> = help.split([' ', '\n', ',', '[']).collect();
        assert!(flags.split_whitespace().all(|flag| words.contains(&flag)), "{line}\n{help}");
    }
}

#[test]
fn the_same_tests_keep_their_hash() {
    let hash = |dir: TestDir, problem: &str| {
        let results = dir.write("kiwi.c", HELLO).grade(&format!("kiwi.c --dry-run -p {problem}"));
        text(&results.0["problems"][0]["tests_sha256"])[..16].to_owned()
    };
    assert_eq!(hash(TestDir::new(), "chomp"), "91e21536293af72c");
    assert_eq!(hash(TestDir::new(), "domino"), "554971d6991f7bc7");
    assert_eq!(hash(TestDir::new(), "domino --seed 7"), "b07e3e270c0d8354");
    assert_eq!(hash(fixture("halves"), "halves"), "960ac4cf6881c834");
    assert_eq!(hash(fixture("hidden"), "hidden"), "0def4bea6b1ca269");
    assert_eq!(hash(fixture("thirds"), "thirds"), "235885fe9b461f63");
    let windows = TestDir::new();
    windows.write("saved/1.in", "\u{feff}1\r\n2\r\n").write("saved/1.ans", utf16("3\r\n"));
    assert_eq!(hash(windows, "saved"), "6363f4d315b13231");
}

#[test]
fn results_of_format_1_open_whole() {
    let dir = TestDir::new();
    dir.write("results.json", stored("results-1.json"));
    let again = dir.run("report results.json --json -").exits(0).results();
    let original: Value = serde_json::from_str(&stored("results-1.json")).unwrap();
    assert_keeps(&again.0, &original, "results.json");

    dir.write("1.json", stored("shard-1-of-2.json")).write("2.json", stored("shard-2-of-2.json"));
    let merged = dir.run("report 2.json 1.json --json -").exits(0).results();
    assert_eq!(merged.table("ranking", &["contestant", "total"]), ["kiwi | 1", "lime | 0"]);

    dir.write("later.json", r#"{"format": 2, "submissions": []}"#);
    dir.run("report later.json").exits(2).says("format 2");
}

#[test]
fn a_manifest_of_format_1_is_read_and_written_alike() {
    let dir = TestDir::new();
    dir.run("gen chomp --seed 7").exits(0);
    assert_eq!(dir.read("testdata/chomp/manifest.json"), stored("manifest-1.json"));
    dir.run("gen chomp --check").exits(0).says("seed 7");
}

#[test]
fn a_language_table_of_format_1_means_the_same() {
    let dir = TestDir::new();
    let source = with_headers("int main() { puts(WORD); }");
    dir.write("config/verdikt/languages.toml", stored("languages-1.toml"));
    dir.write("class/kiwi/greet.c", &source).write("class/lime/greet.dialect", &source);
    assert_eq!(
        dir.grade("class -p greet").table("submissions", &["language", "verdict"]),
        ["c | AC", "dialect | AC"]
    );
}

/// A package, a class, a course file with its lock file, and results, as a release wrote them.
pub fn stored_course(release: &str) -> TestDir {
    let dir = TestDir::new();
    let folder = in_project(&format!("tests/fixtures/stored/{release}/."));
    succeed(dir.tool("cp").args(["-r", &folder, "."]));
    dir
}

/// Later releases may add fields, but must keep every value.
#[track_caller]
fn assert_keeps(new: &Value, old: &Value, place: &str) {
    match (new, old) {
        (Value::Object(_), Value::Object(fields)) => {
            for (name, value) in fields {
                assert_keeps(&new[name], value, &format!("{place}.{name}"));
            }
        }
        (Value::Array(new), Value::Array(old)) if new.len() == old.len() => {
            for (new, old) in new.iter().zip(old) {
                assert_keeps(new, old, &format!("{place}[]"));
            }
        }
        _ => assert_eq!(new, old, "{place}"),
    }
}

#[test]
fn results_with_decisions_and_held_grades_open_whole() {
    let dir = stored_course("e183432");
    for file in ["results.json", "results-pinned-later.json"] {
        let again = dir.run(&format!("report {file} --json -")).exits(0).results();
        assert_keeps(&again.0, &serde_json::from_str(&dir.read(file)).unwrap(), file);
    }
}

#[test]
fn a_stored_course_file_and_lock_file_give_the_same_grades() {
    let dir = stored_course("e183432");
    let lock = dir.read("course.lock");
    let old: Value = serde_json::from_str(&dir.read("results.json")).unwrap();

    for command in ["grade class", "report results.json", "report results-pinned-later.json"] {
        let ran = dir.run(&format!("{command} --course course.toml --json -")).exits(0);
        let new = ran.results().0;
        for field in ["ranking", "decisions", "missing", "ignored", "problems", "course_settings"] {
            assert_keeps(&new[field], &old[field], field);
        }
        assert!(!ran.err.contains("`grade`") && !ran.err.contains("changed"), "{}", ran.err);
        assert_eq!(ran.err.matches("`date`").count(), 1, "{}", ran.err);
        assert_eq!(dir.read("course.lock"), lock);
    }

    dir.write("class/quince/double.rb", "puts 0");
    dir.run("grade class --course course.toml").says("quince's double has changed");
}

#[test]
fn a_stored_package_manifest_is_read_and_written_alike() {
    let dir = stored_course("e183432");
    let package = dir.snapshot("double");
    dir.run("gen double --check").exits(0).says("seed 5");
    dir.run("gen double --seed 5").exits(0);
    assert_eq!(dir.snapshot("double"), package);
}

#[test]
fn results_with_attempts_late_work_and_a_search_open_whole() {
    let dir = stored_course("9babbeb");
    let old: Value = serde_json::from_str(&dir.read("results.json")).unwrap();
    let again = dir.run("report results.json --json -").exits(0).results();
    assert_keeps(&again.0, &old, "results.json");

    for command in ["grade class --gradebook worksheet.csv", "report results.json"] {
        let ran = dir.run(&format!("{command} --course course.toml --json -")).exits(0);
        for field in ["ranking", "decisions", "contestants", "late_rule", "course_settings"] {
            assert_keeps(&ran.results().0[field], &old[field], field);
        }
        assert!(!ran.err.contains("`grade`") && !ran.err.contains("changed"), "{}", ran.err);
    }
}
