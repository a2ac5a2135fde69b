//! Taking a download as it comes: whose files are whose, and which are judged.

use std::os::unix::fs::symlink;

use crate::harness::*;

fn mapping(dir: &TestDir, line: &str) -> Vec<String> {
    dir.grade(&format!("{line} --dry-run"))
        .table("submissions", &["contestant", "problem", "source"])
}

/// The mapping of a download, which must be the same zipped or not.
fn mapping_of_download(names: &[&str]) -> Results {
    let dir = TestDir::new();
    let files: Vec<(&str, &str)> = names.iter().map(|name| (*name, HELLO)).collect();
    files.iter().for_each(|(name, content)| _ = dir.write(&format!("download/{name}"), content));
    dir.write("download.zip", zipped(&files));
    assert_eq!(mapping(&dir, "download.zip"), mapping(&dir, "download"));
    let results = dir.grade("download --dry-run");
    assert_eq!(results.list("submissions").len() + results.list("ignored").len(), names.len());
    results
}

#[test]
fn files_are_found_under_the_names_that_students_give_them() {
    let results = mapping_of_download(&[
        "kiwi/CHOMP.CPP",
        "kiwi/domino final (2).cpp",
        "kiwi/domino final.cpp",
        "kiwi/chomp.cpp~",
        "kiwi/chomp.o",
        "kiwi/report.pdf",
        "lime/chomp.c.txt",
        "lime/domino\u{301}.pl",
        "mango/Chomp/src/Main.java",
        "__MACOSX/mango/._chomp.c",
    ]);
    assert_eq!(
        results.table("submissions", &["source", "problem", "language"]),
        [
            "kiwi/CHOMP.CPP | chomp | cpp",
            "kiwi/domino final (2).cpp | domino | cpp",
            "lime/chomp.c.txt | chomp | c",
            "lime/domino\u{301}.pl | domino | prolog",
            "mango/Chomp/src/Main.java | chomp | java",
        ]
    );
    assert!(text(&results.list("submissions")[1]["notes"]).contains("domino final.cpp"));
    assert_eq!(results.table("missing", &["contestant", "problem"]), ["mango | domino"]);
}

#[test]
fn moodle_keeps_namesakes_apart() {
    let results = mapping_of_download(&[
        "Kiwi Bird_101_assignsubmission_file/chomp.c",
        "Kiwi Bird_102_assignsubmission_file_/chomp.c",
        "Limão_103_assignsubmission_file_my_domino.c",
        "Limão_103_assignsubmission_onlinetext/onlinetext.html",
    ]);
    assert_eq!(
        results.table("submissions", &["contestant", "problem"]),
        ["Kiwi Bird (101) | chomp", "Kiwi Bird (102) | chomp", "Limão (103) | domino"]
    );
}

#[test]
fn canvas_groups_by_user_and_takes_the_later_upload() {
    let results = mapping_of_download(&[
        "birdkiwi_4711_900_chomp.c",
        "birdkiwi_LATE_4711_950_chomp-1.c",
        "birdkiwi_4711_901_domino.c",
        "birdkiwi_4712_902_chomp.c",
        "lime_4713_text.html",
    ]);
    assert_eq!(
        results.table("submissions", &["contestant", "source"]),
        [
            "birdkiwi (4711) | birdkiwi_LATE_4711_950_chomp-1.c",
            "birdkiwi (4711) | birdkiwi_4711_901_domino.c",
            "birdkiwi (4712) | birdkiwi_4712_902_chomp.c",
        ]
    );
    assert_eq!(results.table("contestants", &["id"]), ["4711", "4712", "4713"]);
}

#[test]
fn blackboard_keeps_the_latest_attempt() {
    let results = mapping_of_download(&[
        "Lab_1 games_kiwi_b_attempt_2026-03-01-10-00-00_chomp.c",
        "Lab_1 games_kiwi_b_attempt_2026-03-02-09-00-00_domino.c",
        "Lab_1 games_kiwi_b_attempt_2026-03-02-09-00-00.txt",
        "Lab_1 games_lime_attempt_2026-03-01-11-00-00_chomp.c",
    ]);
    assert_eq!(
        results.table("submissions", &["contestant", "problem"]),
        ["kiwi_b | domino", "lime | chomp"]
    );
}

#[test]
fn a_flat_folder_a_zip_each_and_a_lone_contestant_are_told_apart() {
    let dir = TestDir::new();
    dir.write("flat/kiwi.c", HELLO).write("flat/lime.c", HELLO);
    assert_eq!(mapping(&dir, "flat -p chomp"), ["kiwi | chomp | kiwi.c", "lime | chomp | lime.c"]);
    dir.write("zips/kiwi.zip", zipped(&[("work/chomp.c", HELLO)]));
    dir.write("zips/lime/domino.c", HELLO);
    assert_eq!(
        mapping(&dir, "zips"),
        ["kiwi | chomp | kiwi.zip/work/chomp.c", "lime | domino | lime/domino.c"]
    );
    assert_eq!(mapping(&dir, "zips/lime"), ["lime | domino | lime/domino.c"]);
    dir.run("grade flat").exits(2).says("--problem");
}

#[test]
fn odd_paths_and_encodings_are_accepted_and_the_input_is_unchanged() {
    let dir = TestDir::new();
    dir.write("class/-o 'é' \"$(x)\"/-greet; me.c", HELLO);
    dir.write("class/marked/greet.c", format!("\u{feff}{HELLO}"));
    dir.write("class/wide/greet.c", utf16(&HELLO.replace('\n', "\r\n")));
    dir.write("class/legacy/greet.rs", b"// ol\xe1\nfn main() { println!(\"hello\") }");
    let before = dir.snapshot("class");
    assert_eq!(dir.grade("class -p greet").table("submissions", &["verdict"]), ["AC"; 4]);
    assert_eq!(dir.snapshot("class"), before);
}

#[test]
fn files_of_the_same_name_are_built_apart() {
    let dir = TestDir::new();
    dir.write("class/kiwi/main.c", HELLO).write("class/lime/main.c", HELLO.replace("hello", "bye"));
    dir.write("class/mango/main.c", HELLO);
    let ran = dir.run("grade class -p greet --json -");
    assert_eq!(ran.results().table("submissions", &["verdict"]), ["AC", "WA", "AC"]);
    assert_eq!(
        ran.results().table("ranking", &["rank", "contestant"]),
        ["1 | kiwi", "1 | mango", "3 | lime"]
    );
}

#[test]
fn nothing_leads_outside_a_submission_and_a_bad_archive_costs_only_its_owner() {
    let dir = TestDir::new();
    dir.write("class/fine/chomp.c", HELLO).write("class/linked/readme.txt", "");
    symlink(dir.path("class/fine/chomp.c"), dir.path("class/linked/chomp.c")).unwrap();
    dir.write("class/escaping.zip", zipped(&[("../chomp.c", HELLO), ("/chomp.c", HELLO)]));
    dir.write("class/torn.zip", &zipped(&[("chomp.c", HELLO)])[..60]);
    let many: Vec<_> = (0..5001).map(|number| (format!("chomp{number}.c"), "")).collect();
    dir.write("class/many.zip", zipped(&many));
    let nested =
        (0..4).fold(zipped(&[("chomp.c", HELLO)]), |inner, _| zipped(&[("in.zip", inner)]));
    dir.write("class/nested.zip", nested);
    let mut huge = zipped(&[("chomp.c", HELLO)]);
    let listing = huge.windows(4).position(|it| it == b"PK\x01\x02").unwrap();
    huge[listing + 24..listing + 28].copy_from_slice(&(1u32 << 30).to_le_bytes());
    dir.write("class/huge.zip", huge);

    let results = dir.grade("class -p chomp --dry-run");
    assert_eq!(results.table("submissions", &["contestant"]), ["fine"]);
    assert_eq!(results.list("missing").len(), 6);
    let ignored = results.table("ignored", &["contestant", "reason"]);
    for (owner, reason) in [
        ("linked", "symbolic link"),
        ("escaping", "outside the archive"),
        ("torn", "not a readable zip"),
        ("many", "limit is 5000"),
        ("nested", "limit of 3"),
        ("huge", "256 MiB"),
    ] {
        assert!(
            ignored.iter().any(|it| it.starts_with(owner) && it.contains(reason)),
            "{owner}: {ignored:#?}"
        );
    }
}
