//! Filling in a teacher's own gradebook.

use crate::harness::*;

/// One contestant earns 2 of 3 points, and another is in no gradebook.
fn graded(names: [&str; 2], gradebook: &[u8], flags: &str) -> (Finished, Vec<u8>) {
    let dir = TestDir::new();
    dir.add_tests("greet", 3);
    dir.write("greet/3.ans", "bye\n").write("book.csv", gradebook);
    names.iter().for_each(|name| _ = dir.write(&format!("class/{name}"), HELLO));
    let ran = dir.run(&format!("grade class -p greet --gradebook book.csv {flags}"));
    assert_eq!(std::fs::read(dir.path("book.csv")).unwrap(), gradebook);
    (ran, std::fs::read(dir.path("book-graded.csv")).unwrap_or_default())
}

const MOODLE: [&str; 2] =
    ["Kiwi_101_assignsubmission_file/a.c", "Lime_999_assignsubmission_file/a.c"];
const CANVAS: [&str; 2] = ["kiwi_4711_1_a.c", "lime_999_2_a.c"];

#[test]
fn a_moodle_worksheet_changes_in_its_grade_cells_alone() {
    let english = "\u{feff}Identifier,\"Full name\",Status,Grade,\"Maximum Grade\",\"Feedback comments\"\r\n\
        \"Participant 100\",Kiwi,\"No submission\",7.00,20.00,\r\n\
        \"Participant 101\",Kiwi,Submitted,@,20.00,\"a \"\"note\"\",\nin two lines\"\r\n";
    let german = "ID;Vollständiger Name;Status;Bewertung;Bestwertung;Zuletzt geändert\n\
        Teilnehmer/in100;Kiwi;-;;20,00;-\nTeilnehmer/in101;Kiwi;-;@;20,00;-\n";
    for (sheet, grade) in [(english, "13.33"), (german, "13,33")] {
        for encode in [
            |text: &str| text.as_bytes().to_vec(),
            |text: &str| utf16(text.trim_start_matches('\u{feff}')),
        ] {
            let (ran, filled) = graded(MOODLE, &encode(&sheet.replace('@', "")), "");
            ran.exits(0)
                .says("Lime (999) is not in the gradebook")
                .says("Kiwi (100) has no submission");
            assert_eq!(filled, encode(&sheet.replace('@', grade)));
        }
    }
}

#[test]
fn a_canvas_export_is_filled_in_the_chosen_column() {
    let export = "Student,ID,SIS User ID,SIS Login ID,Section,Lab 1 (11),Lab 2 (12),Final Score\n\
        \"    Points Possible\",,,,,10.00,60.00,(read only)\n\
        \"Bird, Kiwi\",4711,,kiwi,A,9.00,@,90\n";
    let resaved = format!("sep=,\n{}", export.replace("4711", "4711.0").replace("s P", "s\u{a0}P"));
    for export in [export.to_owned(), export.replace(',', ";"), resaved] {
        let blank = export.replace('@', "");
        graded(CANVAS, blank.as_bytes(), "").0.exits(2).says("Lab 1 (11), Lab 2 (12)");
        let one_word = |text: &str| text.replace("Lab 2", "Lab2");
        let (ran, filled) = graded(CANVAS, one_word(&blank).as_bytes(), "--gradebook-column Lab2");
        ran.exits(0).says("lime (999) is not in the gradebook");
        assert_eq!(String::from_utf8(filled).unwrap(), one_word(&export.replace('@', "40.00")));
    }
}

#[test]
fn a_teams_number_is_not_taken_for_a_participants() {
    let sheet = b"Identifier,Full name,Grade,Maximum Grade\nParticipant 101,Kiwi,,20\n";
    let (ran, filled) = graded(["Team 1_101_assignsubmission_file/a.c", MOODLE[1]], sheet, "");
    ran.says("Team 1 (101) has the id of Kiwi");
    assert_eq!(filled, sheet);
}

#[test]
fn any_other_table_is_refused_before_judging() {
    let (ran, filled) = graded(CANVAS, b"name,points\nkiwi,3\n", "");
    assert_eq!(ran.exits(2).says("neither a Moodle").out, "");
    assert!(filled.is_empty());
}
