//! What releases have promised: their flags, and the files that users stored with them.

use std::fs;

use crate::packages::fixture;
use crate::place::*;

pub fn stored(name: &str) -> String {
    fs::read_to_string(in_project(&format!("tests/fixtures/stored/{name}"))).unwrap()
}

#[test]
fn every_released_flag_is_still_offered() {
    let place = Place::new();
    for line in stored("flags.txt").lines() {
        let (command, flags) = line.split_once(':').unwrap();
        let help = place.run(&format!("{command} --help")).exits(0).out;
        let words: Vec<&str> = help.split([' ', '\n', ',', '[']).collect();
        assert!(flags.split_whitespace().all(|flag| words.contains(&flag)), "{line}\n{help}");
    }
}

#[test]
fn the_same_tests_keep_their_hash() {
    let hash = |place: Place, problem: &str| {
        let results =
            place.write("kiwi.c", GREETING).grade(&format!("kiwi.c --dry-run -p {problem}"));
        text(&results.0["problems"][0]["tests_sha256"])[..16].to_owned()
    };
    assert_eq!(hash(Place::new(), "chomp"), "91e21536293af72c");
    assert_eq!(hash(Place::new(), "domino"), "554971d6991f7bc7");
    assert_eq!(hash(Place::new(), "domino --seed 7"), "b07e3e270c0d8354");
    assert_eq!(hash(fixture("halves"), "halves"), "960ac4cf6881c834");
    assert_eq!(hash(fixture("hidden"), "hidden"), "0def4bea6b1ca269");
    assert_eq!(hash(fixture("thirds"), "thirds"), "235885fe9b461f63");
    let windows = Place::new();
    windows.write("saved/1.in", "\u{feff}1\r\n2\r\n").write("saved/1.ans", utf16("3\r\n"));
    assert_eq!(hash(windows, "saved"), "6363f4d315b13231");
}

#[test]
fn results_of_format_1_open_whole() {
    let place = Place::new();
    place.write("results.json", stored("results-1.json"));
    let again = place.run("report results.json --json -").exits(0).results();
    let original: serde_json::Value = serde_json::from_str(&stored("results-1.json")).unwrap();
    assert_eq!(again.0, original);

    place.write("1.json", stored("shard-1-of-2.json")).write("2.json", stored("shard-2-of-2.json"));
    let merged = place.run("report 2.json 1.json --json -").exits(0).results();
    assert_eq!(merged.table("ranking", &["contestant", "total"]), ["kiwi | 1", "lime | 0"]);

    place.write("later.json", r#"{"format": 2, "submissions": []}"#);
    place.run("report later.json").exits(2).says("format 2");
}

#[test]
fn a_manifest_of_format_1_is_read_and_written_alike() {
    let place = Place::new();
    place.run("gen chomp --seed 7").exits(0);
    assert_eq!(place.read("testdata/chomp/manifest.json"), stored("manifest-1.json"));
    place.run("gen chomp --check").exits(0).says("seed 7");
}

#[test]
fn a_language_table_of_format_1_means_the_same() {
    let place = Place::new();
    let source = with_headers("int main() { puts(WORD); }");
    place.write("config/verdikt/languages.toml", stored("languages-1.toml"));
    place.write("class/kiwi/greet.c", &source).write("class/lime/greet.dialect", &source);
    assert_eq!(
        place.grade("class -p greet").table("submissions", &["language", "verdict"]),
        ["c | AC", "dialect | AC"]
    );
}
