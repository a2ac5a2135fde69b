//! Each file of the feedback zip reaches its own contestant.

use crate::course::unzipped;
use crate::harness::*;

fn names(dir: &TestDir) -> Vec<String> {
    let shorten = |name: &str| name.replace("_assignsubmission_file_/feedback.html", "");
    unzipped(dir, "out.zip").iter().map(|(name, _)| shorten(name)).collect()
}

/// kiwi's number as a participant is also the id of the other group.
fn teams(header: &str) -> TestDir {
    let dir = TestDir::new();
    dir.write("class/Reds_7_assignsubmission_file/a.c", HELLO);
    dir.write("class/Blues_8_assignsubmission_file/a.c", HELLO.replace("hello", "bye"));
    let rows = "P 8,kiwi,Reds,,10\nP 101,lime,Reds,,10\nP 102,plum,Blues,,10\n\
        P 7,fig,Default team,,10\n";
    dir.write("book.csv", format!("{header}\n{rows}"));
    dir
}

const ENGLISH: &str = "Identifier,Full name,Group,Grade,Maximum Grade";
const GERMAN: &str = "ID,Name,Gruppe,Bewertung,Bestwertung";

#[test]
fn a_moodle_team_goes_by_its_groups_id_with_or_without_the_worksheet() {
    let dir = teams(ENGLISH);
    for command in [
        "grade class -p greet --json results.json",
        "grade class -p greet --gradebook book.csv",
        "report results.json",
        "report results.json --gradebook book.csv",
    ] {
        dir.run(&format!("{command} --feedback-zip out.zip")).exits(0).says("an old Moodle");
        assert_eq!(names(&dir), ["Reds_7", "Blues_8"], "{command}");
        assert!(unzipped(&dir, "out.zip")[1].1.contains("wrong answer"));
    }
}

#[test]
fn among_teams_no_participants_number_is_written() {
    for header in [ENGLISH, GERMAN] {
        let dir = teams(header);
        dir.write("class/Default team_assignsubmission_file/a.c", HELLO);
        dir.write("late/lime/greet.c", HELLO);
        dir.run("grade class late/lime -p greet --gradebook book.csv --feedback-zip out.zip")
            .says("Default team has no group's id")
            .says("lime has no group's id");
        assert_eq!(names(&dir), ["Reds_7", "Blues_8"]);
    }
}

#[test]
fn the_worksheet_gives_the_number_of_a_student_who_is_not_in_the_download() {
    let dir = TestDir::new();
    dir.write("class/kiwi_8_assignsubmission_file/a.c", HELLO).write("late/lime/greet.c", HELLO);
    dir.write("book.csv", "Identifier,Full name,Grade,Maximum Grade\nP 8,kiwi,,9\nP 9,lime,,9\n");
    dir.run("grade class late/lime -p greet --gradebook book.csv --feedback-zip out.zip").exits(0);
    assert_eq!(names(&dir), ["kiwi_8", "lime_9"]);
}

#[test]
fn anonymous_canvas_work_goes_by_its_anonymous_id() {
    let dir = TestDir::new();
    for file in ["anon_12345_902_a.c", "anon_aB3xQ_900_a.c", "LATE_anon_ab3xq_901_a.c"] {
        dir.write(&format!("class/{file}"), HELLO);
    }
    dir.run("grade class -p greet --feedback-zip out.zip").exits(0);
    let mut written = names(&dir);
    written.sort();
    let expected = ["anon_12345_902", "anon_aB3xQ_900", "anon_ab3xq_901"];
    assert_eq!(written, expected.map(|start| format!("{start}_feedback.txt")));

    dir.run("grade class/anon_aB3xQ_900_a.c -p greet --feedback-zip out.zip").exits(0);
    assert_eq!(names(&dir), ["anon_aB3xQ_900_feedback.txt"]);
}

#[test]
fn results_of_an_earlier_release_give_the_same_files() {
    let dir = TestDir::new();
    for (results, name) in [("moodle-team", "Reds_7"), ("canvas", "anon_aB3xQ_900_feedback.txt")] {
        dir.write("results.json", crate::released::stored(&format!("results-{results}.json")));
        dir.run("report results.json --feedback-zip out.zip").exits(0);
        assert_eq!(names(&dir), [name]);
    }
}
