//! The course's rule for late work, and scores for those who handed in nothing.

use crate::harness::*;

const GREET: &str = "[problems.greet]\npath = 'greet'\npoints = 10\n";
const WORKSHEET: &str = "Identifier,Full name,Email address,Status,Grade,Maximum Grade
Participant 101,Kiwi,k@example.org,Submitted for grading - 1 day 2 hours late,,10
Participant 102,Lime,l@example.org,Submitted for grading - 4 mins 10 secs late,,10
Participant 103,Fig Tree,f@example.org,No submission,,10
Participant 104,Pear,p@example.org,No submission,,10
Participant 205,Plum,u@example.org,No submission,,10
";

fn moodle_class(course: &str) -> TestDir {
    let dir = TestDir::new();
    dir.add_tests("greet", 1);
    dir.write("class/Kiwi_101_assignsubmission_file/a.c", HELLO)
        .write("class/Lime_102_assignsubmission_file/a.c", HELLO)
        .write("book.csv", WORKSHEET)
        .write("course.toml", format!("{GREET}{course}"));
    dir
}

fn totals(dir: &TestDir, line: &str) -> Vec<String> {
    dir.run(&format!("{line} --json -")).exits(0).results().table("ranking", &["total"])
}

#[test]
fn moodles_delay_sets_the_penalty_and_stays_in_the_results() {
    let dir = moodle_class("[late]\npercent_per_day = 10\ngrace_minutes = 5");
    dir.run("grade class --course course.toml --json first.json")
        .says("nothing says whether they were late");

    let ran = dir
        .run("report first.json --gradebook book.csv --json r.json --csv r.csv --html pages")
        .says("4 minutes 10 seconds late, which costs nothing");
    assert!(!ran.out.contains("Needs attention"), "{}", ran.out);
    assert!(dir.read("book-graded.csv").contains("hours late,8.00"));
    let reason = "1 day 2 hours late, so a penalty of 20%";
    assert!(dir.read("r.csv").contains(reason));
    let pages = dir.snapshot("pages");
    let with_reason =
        pages.iter().filter(|(_, page)| String::from_utf8_lossy(page).contains(reason));
    assert_eq!(with_reason.count(), 2);
    assert_eq!(totals(&dir, "report r.json"), ["10", "8"]);

    dir.write("extended.csv", WORKSHEET.replace(" - 1 day 2 hours late", ""));
    assert_eq!(totals(&dir, "report r.json --gradebook extended.csv"), ["10", "10"]);

    let own = "[late]\npercent = 50\n[contestants.101]\npenalty_percent = 0";
    dir.write("course.toml", format!("{GREET}{own}"));
    dir.run("report r.json --course course.toml --json own.json").exits(0);
    assert_eq!(totals(&dir, "report own.json"), ["10", "5"]);
}

#[test]
fn canvas_gives_no_delay_and_the_report_says_so() {
    let dir = moodle_class("[late]\npercent_per_day = 10");
    dir.write("canvas/kiwi_LATE_11_900_a.c", HELLO).write("canvas/lime_12_901_a.c", HELLO);
    dir.run("grade canvas --course course.toml --json r.json").says("gives no delay");
    assert_eq!(totals(&dir, "report r.json"), ["10", "null"]);

    dir.write("course.toml", format!("{GREET}[late]\npercent = 25\ngrace_minutes = 5"));
    dir.run("report r.json --course course.toml").says("without `grace_minutes`");
    assert_eq!(totals(&dir, "report r.json --course course.toml"), ["10", "7.5"]);
}

#[test]
fn whoever_handed_in_nothing_gets_one_row_and_a_grade() {
    let dir = moodle_class(
        "[contestants]\n'Fig Tree'.score.greet = 1\n'p@example.org'.score.greet = 2\n\
         205.score.greet = 3",
    );
    for shard in [1, 2] {
        dir.run(&format!("grade class --course course.toml --shard {shard}/2 --json {shard}.json"))
            .exits(0);
    }
    for flags in ["", "--course course.toml"] {
        let line = format!("report 1.json 2.json --gradebook book.csv {flags}");
        assert_eq!(totals(&dir, &line), ["10", "10", "3", "2", "1"]);
        dir.run(&line).says("3 like this: 205, Fig Tree, p@example.org").says("Filled 5 grades");
    }
    assert_eq!(totals(&dir, "grade class --course course.toml --contestant Kiwi"), ["10"]);
}

#[test]
fn a_name_near_another_has_to_be_confirmed() {
    let dir = moodle_class("[contestants.Lima]\nscore.greet = 1\n");
    dir.run("grade class --course course.toml").exits(2).says("did you mean `Lime`?");
    dir.write("course.toml", dir.read("course.toml") + "absent = true");
    assert_eq!(totals(&dir, "grade class --course course.toml"), ["10", "10", "1"]);
}

#[test]
fn a_wrong_key_or_rule_is_explained() {
    for (lines, message) in [
        ("[late]\npercent = 120", "line 5: expected a percentage from 0 to 100"),
        ("[late]\ngrace_minutes = -1", "line 5: expected a whole number"),
        ("[late]\nprecent = 1", "did you mean `percent`?"),
        ("hide_tests = true", "`hide_tests` belongs at the top of the file"),
        ("[late]\npenalty_percent = 1", "belongs under [contestants.NAME]"),
    ] {
        moodle_class(lines).run("grade class --course course.toml").exits(2).says(message);
    }
}

#[test]
fn somebody_who_handed_in_work_is_not_absent() {
    let dir = TestDir::new();
    dir.write("class/kiwi/greet.c", HELLO).write("class/lime/greet.c", HELLO);
    dir.write("course.toml", "[contestants.lime]\nabsent = true\nscore.greet = 0");
    dir.run("grade class -p greet --course course.toml --brief")
        .says("lime is marked `absent`, but has handed in something");
}

#[test]
fn a_status_that_is_not_understood_makes_nobody_late_or_on_time() {
    let dir = moodle_class("[late]\npercent_per_day = 10");
    let english = "Submitted for grading - 1 day 2 hours late";
    for status in ["Zur Bewertung abgegeben - 1 Tag zu spät", "Reopened - 9 days 3 hours late"] {
        dir.write("book.csv", WORKSHEET.replace(english, status));
        let ran = dir.run("grade class --course course.toml --gradebook book.csv --json -");
        let ran = ran.exits(0).says("takes nothing from Kiwi (101), because nothing says");
        assert_eq!(ran.results().table("contestants", &["delay_seconds"])[0], "null");
    }
}

#[test]
fn the_late_rule_stops_at_its_maximum() {
    let dir = moodle_class("[late]\npercent_per_day = 30\nmax_percent = 40");
    dir.run("grade class --course course.toml --gradebook book.csv").exits(0);
    assert!(dir.read("book-graded.csv").contains("hours late,6.00"));
}
