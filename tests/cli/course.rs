//! The course file, and what goes back to a platform.

use std::io::Read;

use insta::assert_snapshot;
use serde_json::{Value, json};

use crate::harness::*;
use crate::snapshots::page;

const COURSE: &str = "format = 1
title = 'Lab <3>'
[problems.greet]
path = '../greet'
points = 10
[contestants.kiwi]
score.greet = 7.5
penalty_percent = 20
partners = ['plum']
comment = 'Appeal granted.'
";

/// Kiwi passes no test of two, and lime both.
fn class() -> TestDir {
    let dir = TestDir::new();
    dir.add_tests("greet", 2);
    dir.write("class/kiwi/greet.c", HELLO.replace("hello", "bye"))
        .write("class/lime/greet.c", HELLO)
        .write("lab/course.toml", COURSE);
    dir
}

pub fn unzipped(dir: &TestDir, name: &str) -> Vec<(String, String)> {
    let mut archive = zip::ZipArchive::new(std::fs::File::open(dir.path(name)).unwrap()).unwrap();
    let member = |index| {
        let (mut member, mut content) = (archive.by_index(index).unwrap(), String::new());
        member.read_to_string(&mut content).unwrap();
        (member.name().unwrap().into_owned(), content)
    };
    let count = zip::ZipArchive::new(std::fs::File::open(dir.path(name)).unwrap()).unwrap().len();
    (0..count).map(member).collect()
}

#[test]
fn decisions_show_in_every_report() {
    let dir = class();
    let results = dir.grade("class --course lab/course.toml --no-sandbox");
    assert_eq!(
        results.table("ranking", &["contestant", "raw_total", "total"]),
        ["lime | null | 10", "kiwi | 0 | 6", "plum | 0 | 6"]
    );
    assert_eq!(results.of("kiwi")["score"], 0);
    dir.write(
        "results.json",
        results
            .untimed()
            .to_string()
            .replace("_ms\":null", "_ms\":1")
            .replace("_kib\":null", "_kib\":1"),
    );
    let shown = dir
        .run("report results.json --brief --csv out.csv --junit out.xml --html pages")
        .exits(0)
        .out;
    assert_snapshot!("decided", shown + &dir.read("out.csv"));
    for file in [
        "out.xml",
        "pages/index.html",
        "pages/contestants/kiwi.html",
        "pages/contestants/plum.html",
    ] {
        let content = dir.read(file);
        assert!(
            ["raw score 0", "greet is set to 7.5", "20%", "final grade 6/10", "Appeal granted."]
                .iter()
                .all(|it| content.contains(it)),
            "{content}"
        );
    }
    dir.run("report results.json --html public --public").exits(0);
    assert_snapshot!("public", page(&dir, "public/index.html"));
    assert_eq!(dir.snapshot("public").len(), 1);
}

#[test]
fn report_applies_changed_decisions_and_a_regrade_shows_what_changed() {
    let dir = class();
    dir.run("grade class --course lab/course.toml --json old.json").exits(0);
    dir.write("lab/course.toml", COURSE.replace("= 20", "= 0").replace("= 10", "= 20"));
    let ran = dir
        .run("report old.json --course lab/course.toml --json - --since old.json")
        .says("kiwi: from 6/10 to 7.5/20");
    assert_eq!(ran.results().table("ranking", &["total"]), ["20", "7.5", "7.5"]);
    dir.write("class/kiwi/greet.c", HELLO).write("lab/course.toml", COURSE);
    let ran = dir
        .run("grade class --course lab/course.toml --since old.json --json old.json -v")
        .exits(0);
    let ran = ran
        .says("kiwi's greet has changed since its score was set")
        .says("WA to AC on 2 tests: 1, 2");
    assert!(!ran.out.contains("lime: from"), "{}", ran.out);
}

#[test]
fn flags_outrank_the_file() {
    let dir = class();
    dir.write("lab/course.toml", "time_limit = 3\nmemory_limit = 99\n[problems.greet]\npath = '../greet'\nmemory_limit = 77\noutput_limit = 5");
    let results = dir.grade("class --course lab/course.toml --output-limit 6");
    assert_eq!(
        results.0["problems"][0]["limits"],
        json!({"cpu_ms": 3000, "wall_ms": 10000, "memory_mib": 77, "output_mib": 6})
    );
}

#[test]
fn a_mistake_is_named_with_its_line_and_the_nearest_match() {
    let dir = class();
    for (right, wrong, message) in [
        ("points", "pionts", "line 5: there is no key `pionts`; did you mean `points`"),
        ("s.kiwi", "s.kiwy", "line 6: no contestant is called `kiwy`; did you mean `kiwi`"),
        (
            "score.greet",
            "score.great",
            "line 7: no problem is called `great`; did you mean `greet`",
        ),
        ("7.5", "75", "line 7: the score must be from 0 to 10"),
        (
            "score.greet = 7.5",
            "entry.greet = 'gret.c'",
            "line 7: kiwi has no program `gret.c`; did you mean `greet.c`",
        ),
        ("= 20", "= '20'", "line 8"),
        ("format = 1", "format = 2", "has format 2"),
    ] {
        dir.write("lab/course.toml", COURSE.replace(right, wrong));
        dir.run("grade class --course lab/course.toml").exits(2).says(message);
    }
}

#[test]
fn the_lines_to_paste_settle_what_was_raised() {
    let dir = TestDir::new();
    dir.add_tests("other", 1);
    dir.write("dl/birdkiwi_LATE_4711_900_ex1.c", HELLO)
        .write("dl/lime_4712_901_greet.c", HELLO)
        .write("dl/lime_4712_902_greet_v2.c", "int main() {}");
    let ran = dir
        .run("grade dl -p greet -p other --brief")
        .exits(0)
        .says("marked late")
        .says("greet.c would get AC");
    let pasted = ran.out.split("that you want:\n").nth(1).unwrap().split("\n\n").next().unwrap();
    assert!(pasted.lines().all(|line| line.starts_with("    # ")), "{pasted}");
    dir.write("course.toml", pasted.replace("    # ", "") + "\n[contestants.plum]\nabsent = true");
    let results = dir.grade("dl -p greet -p other --course course.toml");
    assert_eq!(
        results.table("ranking", &["contestant", "total"]),
        ["birdkiwi (4711) | 1.8", "lime (4712) | 1", "plum | 0"]
    );
}

#[test]
fn the_example_course_grades_the_example_class() {
    let dir = TestDir::new();
    let results = dir.grade(&format!(
        "{} --course {} --contestant bytewise",
        in_project("examples/class"),
        in_project("examples/course.toml")
    ));
    let [raw, total] =
        ["raw_total", "total"].map(|field| results.0["ranking"][0][field].as_f64().unwrap());
    assert!(raw > 0.0 && (total - 0.9 * raw).abs() < 1e-6);
}

#[test]
fn feedback_goes_back_as_each_platform_takes_it() {
    let dir = TestDir::new();
    dir.write("greet/1.in", "SECRET\n");
    let wrong = HELLO.replace("hello", "bye");
    dir.write("moodle/Zoë Pássaro_101_assignsubmission_file/a.c", &wrong)
        .write("moodle/Nova_102_assignsubmission_file/a.c", HELLO);
    dir.write("book.csv", "Identifier,Full name,Group,Grade,Maximum Grade\nParticipant 101,Zoë Pássaro,,,9\nParticipant 102,lime,Blue,,9\nParticipant 7,fig_2,Nova,,9\nParticipant 8,pear,Nova,,9\n");
    dir.run("grade moodle -p greet --feedback-zip out.zip --gradebook book.csv --hide-tests --html pages").exits(0);
    let members = unzipped(&dir, "out.zip");
    let names: Vec<String> = members
        .iter()
        .map(|(name, _)| name.replace("_assignsubmission_file_/feedback.html", ""))
        .collect();
    assert_eq!(names, ["Nova_102", "Zoë Pássaro_101"]);
    assert!(members[1].1.contains("wrong answer") && !members[1].1.contains("SECRET"));
    assert!(
        dir.snapshot("pages").iter().any(|(name, _)| name.starts_with("contestants/zoë-pássaro"))
    );

    dir.write("canvas/birdkiwi_4711_900_a.c", &wrong)
        .write("canvas/lime_4712_text.html", "<p>mine</p>");
    dir.run("grade canvas -p greet --feedback-zip out.zip").exits(0).says("lime has no file");
    let [(name, content)] = &unzipped(&dir, "out.zip")[..] else { panic!() };
    assert!(
        name == "birdkiwi_4711_900_feedback.txt"
            && content.contains("SECRET")
            && !content.contains('\x1b'),
        "{name}: {content}"
    );
}

#[test]
fn gradescope_gets_one_contestants_score_and_never_a_zero_for_unjudged_work() {
    let dir = class();
    let results = |flags: &str| -> Value {
        serde_json::from_str(&dir.run(&format!("grade class --gradescope - {flags}")).out).unwrap()
    };
    let kiwi = results("--course lab/course.toml --contestant kiwi --hide-tests");
    assert_eq!(
        [
            &kiwi["score"],
            &kiwi["output_format"],
            &kiwi["tests"][0]["max_score"],
            &kiwi["tests"][1]["status"]
        ]
        .map(text),
        ["6", "text", "10", "failed"]
    );
    assert!(!kiwi.to_string().contains("hello"), "{kiwi:#}");
    dir.write("absent.toml", "[languages.c]\ntools = ['absent']");
    assert!(
        !results("-p greet --contestant lime --languages absent.toml")
            .to_string()
            .contains("\"score\"")
    );
    dir.run("grade class -p greet --gradescope out.json").exits(2).says("one contestant");
}

#[test]
fn copies_are_flagged_but_not_partners_or_short_programs() {
    let dir = TestDir::new();
    let original = std::fs::read_to_string(in_project("examples/class/dewdrop/chomp.c")).unwrap()
        + "int unused(int count) { int sum = 0; for (int i = 0; i < count; i++) sum += i * i % 7; return sum; }";
    let disguised =
        format!("/* my own work */\n{}", original.replace("sum", "total").replace(") {", ")\n{"));
    for (name, source) in [
        ("kiwi", &original),
        ("lime", &disguised),
        ("fig", &original.replace("% 7", "% 7 + 1")),
        ("pear", &HELLO.into()),
        ("plum", &HELLO.into()),
    ] {
        dir.write(&format!("class/{name}/greet.c"), source);
    }
    let ran = dir
        .run("grade class -p greet --brief --sources sources")
        .says("comments and layout for greet: kiwi, lime To");
    assert!(!ran.out.contains("identical"), "{}", ran.out);
    assert_eq!(dir.read("sources/greet/lime/greet.c"), disguised);
    dir.write("course.toml", "[contestants.kiwi]\npartners = ['lime']");
    assert!(!dir.run("grade class -p greet --course course.toml").exits(0).out.contains("layout"));
}

#[test]
fn on_a_terminal_a_class_gets_a_line_or_two_each() {
    let dir = TestDir::new();
    dir.add_tests("greet", 60);
    for number in 0..6 {
        dir.write(
            &format!("class/team-{number}/greet.c"),
            HELLO.replace("hello", if number < 2 { "bye" } else { "hello" }),
        );
    }
    if have("script") {
        let line = format!("'{VERDIKT}' grade class -p greet --no-cache --no-sandbox 2>/dev/null");
        assert_snapshot!(
            "overview",
            succeed(dir.tool("script").env("NO_COLOR", "1").args(["-qec", &line, "/dev/null"]))
                .out
                .replace('\r', "")
        );
    }
}

#[test]
fn report_names_what_only_a_regrade_can_apply() {
    let dir = class();
    dir.write("class/lime/greet_old.c", HELLO.replace("hello", "bye"));
    let pinned = format!("{COURSE}[contestants.lime]\nentry.greet = 'greet_old.c'\n");
    let report = |course: &str| {
        dir.write("lab/course.toml", course);
        dir.run("report results.json --course lab/course.toml --brief").exits(0)
    };
    dir.write("lab/course.toml", &pinned);
    dir.run("grade class --course lab/course.toml --json results.json").exits(0);
    assert!(!report(&pinned).out.contains("`grade`"));
    report(COURSE).says("greet_old.c was judged for a pin that is gone");
    report(&pinned.replace("greet_old", "greet")).says("`grade`");
    report(&pinned.replace("points = 10", "points = 10\nfloat_tolerance = 0.1"))
        .says("another `problems.greet.float_tolerance`");
    report(&pinned.replace("points = 10", "points = 100")).says("was set out of 10");
}

#[test]
fn tests_that_the_course_hides_stay_hidden_in_later_reports() {
    let dir = class();
    dir.write("greet/1.in", "a secret\n");
    for (setting, is_shown) in [("", true), ("hide_tests = true\n", false)] {
        dir.write("lab/course.toml", format!("{setting}{COURSE}"));
        dir.run("grade class --course lab/course.toml --json results.json").exits(0);
        dir.run("report results.json --html pages").exits(0);
        assert_eq!(dir.read("pages/contestants/kiwi.html").contains("a secret"), is_shown);
    }
}

#[test]
fn results_of_some_tests_go_to_no_platform() {
    let dir = class();
    dir.run("grade class/lime -p greet --test 1 --json some.json").exits(0);
    for flag in ["--gradescope out", "--feedback-zip out"] {
        dir.run(&format!("report some.json {flag}")).exits(2).says("of some tests only");
        assert!(!dir.path("out").exists());
    }
}

#[test]
fn a_partner_alone_gets_the_teams_grade() {
    let dir = class();
    dir.write("class/plum/greet.c", HELLO);
    let results = dir.grade("class --course lab/course.toml --contestant plum");
    assert_eq!(results.table("ranking", &["contestant", "total"]), ["kiwi | 6", "plum | 6"]);
}

#[test]
fn a_file_that_a_later_pin_rejects_gives_no_grade() {
    let dir = class();
    dir.write("class/lime/greet_old.c", HELLO.replace("hello", "bye"));
    dir.run("grade class --course lab/course.toml --json results.json").exits(0);
    for (pin, total) in [("entry.greet = 'greet_old.c'", "lime | null"), ("", "lime | 10")] {
        dir.write("lab/course.toml", format!("{COURSE}[contestants.lime]\n{pin}"));
        let ran = dir.run("report results.json --course lab/course.toml --json -");
        dir.write("results.json", &ran.out);
        assert!(ran.results().table("ranking", &["contestant", "total"]).contains(&total.into()));
    }
}
