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
            let (ran, filled) =
                graded(MOODLE, &encode(&sheet.replace('@', "")), "--no-gradebook-comments");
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

#[test]
fn each_replaced_grade_is_listed_and_marks_stay() {
    let sheet = "Student,ID,Section,Lab (1)\nPoints Possible,,,3\nkiwi,4711,A,1.5\nlime,999,A,@\n";
    for mark in ["EX", "N/A"] {
        let (ran, filled) = graded(CANVAS, sheet.replace('@', mark).as_bytes(), "");
        ran.says("kiwi (4711): 1.5 becomes 2.00")
            .says(&format!("marked {mark}, which stays"))
            .says("an old export");
        assert_eq!(filled, sheet.replace('@', mark).replace("1.5", "2.00").as_bytes());
    }
    let with_another =
        "Student,ID,Section,Quiz (1),Project (2)\nPoints Possible,,,3,0.00\nkiwi,4711,A,,\n";
    graded(CANVAS, with_another.as_bytes(), "").0.exits(2).says("Quiz (1), Project (2)");
}

#[test]
fn a_team_is_matched_by_its_group_and_every_member_is_filled() {
    for header in [
        "Identifier,Full name,Status,Group,Grade,Maximum Grade",
        "ID,Name,Status,Gruppe,Bewertung,Bestwertung",
    ] {
        let sheet = format!(
            "{header}\nP 5,kiwi,-,Blue,,3\nP 6,lime,-,Blue,,3\nP 7,plum,-,No_va,@,3\nP 8,fig,-,No_va,@,3\nP 9,pear,-,01,@,3\n"
        );
        let (ran, filled) = graded(
            ["No va_5_assignsubmission_file/a.c", "01_6_assignsubmission_file/a.c"],
            sheet.replace('@', "").as_bytes(),
            "",
        );
        ran.says("Moodle skips stale rows");
        assert_eq!(String::from_utf8(filled).unwrap(), sheet.replace('@', "2.00"));
    }
}

#[test]
fn feedback_joins_the_teachers_comment_once_and_in_the_files_encoding() {
    let sheet = |grade: &str, comment: &str| {
        let text = format!(
            "Identifier;Full name;Grade;Maximum Grade;Feedback comments\r\nParticipant 101;Kiwi;{grade};3;{comment}\r\n"
        );
        encoding_rs::WINDOWS_1252.encode(&text).0.into_owned()
    };
    let filled = graded(MOODLE, &sheet("", "\"Très \"\"bien\"\"\""), "").1;
    assert_eq!(filled, sheet("2.00", "\"Très \"\"bien\"\" [verdikt: greet 2/3, wrong answer.]\""));
    assert_eq!(graded(MOODLE, &filled, "").1, filled);
}

#[test]
fn thousands_are_not_decimals_and_a_locked_row_stays() {
    let canvas = "Student,ID,Section,Lab (1)\nPoints Possible,,,\"1,500\"\nkiwi,4711,A,\n";
    assert!(graded(CANVAS, canvas.as_bytes(), "").1.ends_with(b"A,1000.00\n"));
    let moodle = "Identifier,Full name,Grade,Maximum Grade,Grade can be changed\nParticipant 101,Kiwi,1,3,No\nParticipant 999,Lime,,3,Yes\n";
    let (ran, filled) = graded(MOODLE, moodle.as_bytes(), "");
    ran.says("is locked in Moodle; the grade would be 2.00");
    assert_eq!(filled, moodle.replace("Lime,", "Lime,2.00").as_bytes());
}

#[test]
fn lateness_in_a_moodle_worksheet_is_shown_and_costs_nothing() {
    for (status, is_late) in [("Submitted - 2 hours late", true), ("Submitted", false)] {
        let sheet = format!(
            "Identifier,Full name,Status,Grade,Maximum Grade\nParticipant 101,Kiwi,{status},@,3\n"
        );
        let (ran, filled) = graded(MOODLE, sheet.replace('@', "").as_bytes(), "");
        assert_eq!(ran.out.contains("marked late"), is_late, "{}", ran.out);
        assert_eq!(filled, sheet.replace('@', "2.00").as_bytes());
    }
}
