//! The rules that choose files: `attempts`, `ignore`, `also` and `problems_in`.

use crate::harness::*;

const RIGHT: &str = "#!/bin/sh\necho hello\n";
const WRONG: &str = "#!/bin/sh\necho bye\n";

fn counted(results: &Results) -> Vec<String> {
    results.table("submissions", &["source", "verdict"])
}

#[track_caller]
fn assert_quiet(dir: &TestDir, line: &str) {
    let out = dir.run(&format!("grade {line}")).exits(0).out;
    assert!(!out.contains("Needs attention") && !out.contains("chosen over "), "{out}");
}

/// In each, the first version is right and the second is wrong.
const VERSIONS: [[&str; 2]; 6] = [
    ["kiwi/sub_9/greet.sh", "kiwi/sub_10/greet.sh"],
    ["kiwi/greet.sh", "kiwi/greet_2.sh"],
    ["kiwi/greet_v2.sh", "kiwi/greet_final.sh"],
    ["kiwi/greet.sh", "kiwi/v2/greet.sh"],
    ["kiwi_11_900_greet.sh", "kiwi_11_901_greet-1.sh"],
    [
        "Lab_kiwi_attempt_2026-03-01-10-00-00_greet.sh",
        "Lab_kiwi_attempt_2026-03-02-10-00-00_greet.sh",
    ],
];

#[test]
fn the_stated_attempt_counts_and_raises_no_notice() {
    for [first, second] in VERSIONS {
        let dir = TestDir::new();
        dir.write(&format!("class/{first}"), RIGHT).write(&format!("class/{second}"), WRONG);
        // With one folder alone, its numbered folders would be the contestants.
        if first.contains('/') {
            dir.write("class/lime/greet.sh", RIGHT);
        }

        let latest = dir.grade("class -p greet --attempts latest");
        assert_eq!(counted(&latest)[0], format!("{second} | WA"));
        assert!(latest.list("submissions")[0]["rivals"].is_null());
        assert_quiet(&dir, "class -p greet --attempts latest");

        let best = dir.grade("class -p greet --attempts best");
        assert_eq!(counted(&best)[0], format!("{first} | AC"));
        assert_eq!(best.table("ignored", &["path"]), [second]);
        assert_quiet(&dir, "class -p greet --attempts best");
    }
}

#[test]
fn the_best_of_many_attempts_is_the_latest_of_equals_and_a_pin_outranks_it() {
    let dir = TestDir::new();
    for number in 1..=12 {
        dir.write(&format!("class/kiwi/{number}/greet.sh"), if number < 3 { RIGHT } else { WRONG });
    }
    dir.write("class/lime/greet.sh", RIGHT);
    let best = dir.grade("class -p greet --attempts best --html pages --sources judged");
    assert_eq!(counted(&best)[0], "kiwi/2/greet.sh | AC");
    assert!(dir.read("pages/contestants/kiwi.html").contains("as the best of 12 attempts"));
    assert_eq!(dir.read("judged/greet/kiwi/greet.sh"), RIGHT);

    dir.write("course.toml", "attempts = 'best'\ncontestants.kiwi.entry.greet = '5/greet.sh'");
    let pinned = dir.grade("class -p greet --course course.toml");
    assert_eq!(counted(&pinned)[0], "kiwi/5/greet.sh | WA");
}

#[test]
fn only_versions_are_attempts() {
    let dir = TestDir::new();
    dir.write("kiwi/greet.c", HELLO.replace("hello", "bye")).write("kiwi/greet.cpp", HELLO);
    for rule in ["latest", "best"] {
        dir.run(&format!("grade kiwi -p greet --attempts {rule}")).says("greet.cpp would get AC");
    }
    assert!(dir.grade("kiwi -p greet").of("kiwi")["rivals"][0]["is_earlier"].is_null());

    dir.write("lime/greet.sh", RIGHT).write("lime/greet_v2.sh", WRONG);
    assert_eq!(dir.grade("lime -p greet").of("lime")["rivals"][0]["is_earlier"], true);
}

#[test]
fn an_attempt_that_cannot_be_judged_holds_the_grade_only_if_it_could_count() {
    let ruby = "puts(\"hello\")";
    for (rule, first, second, is_held) in [
        ("latest", ("greet.rb", ruby), ("greet.sh", WRONG), false),
        ("latest", ("greet.sh", RIGHT), ("greet.rb", ruby), true),
        ("best", ("greet.rb", ruby), ("greet.sh", WRONG), true),
        ("best", ("greet.sh", RIGHT), ("greet.rb", ruby), false),
    ] {
        let dir = TestDir::new();
        dir.write(&format!("class/kiwi/1/{}", first.0), first.1);
        dir.write(&format!("class/kiwi/2/{}", second.0), second.1);
        dir.write("class/lime/greet.sh", RIGHT);
        let out = dir.run(&format!("grade class -p greet --attempts {rule}")).exits(0).out;
        assert_eq!(out.contains("Needs attention"), is_held, "{out}");
    }
}

#[test]
fn ignored_files_are_only_listed() {
    let dir = TestDir::new();
    dir.write("class/kiwi/greet.sh", WRONG).write("class/kiwi/greet.rb", "puts(1)");
    dir.write("class/lime.zip", zipped(&[("greet.sh", WRONG), ("deep/greet.rb", "puts(1)")]));
    dir.write("class/template/greet.sh", RIGHT).write("class/tools/run.rb", "puts(1)");

    let line = "class -p greet --ignore *.rb --ignore template";
    let results = dir.grade(line);
    assert_eq!(results.table("contestants", &["name"]), ["kiwi", "lime"]);
    assert_eq!(
        results.table("ignored", &["path"]),
        ["kiwi/greet.rb", "lime.zip/deep/greet.rb", "template/greet.sh", "tools/run.rb"]
    );
    assert_quiet(&dir, line);
    dir.run("grade class -p greet --ignore [a").exits(2).says("is not a pattern");
}

#[test]
fn a_folder_of_problems_takes_rules_and_decisions_for_each() {
    let dir = TestDir::new();
    for problem in ["ex1", "ex2"] {
        dir.add_tests(&format!("lab/{problem}"), 1);
        dir.write(&format!("class/kiwi/{problem}.sh"), RIGHT);
        dir.write(&format!("class/kiwi/{problem}_v2.sh"), WRONG);
    }
    let top = "problems_in = 'lab'\nattempts = 'latest'\n";
    dir.write("course.toml", format!("{top}[problems.ex2]\nignore = ['*_v2.*']"));
    let results = dir.grade("class --course course.toml");
    assert_eq!(counted(&results), ["kiwi/ex1_v2.sh | WA", "kiwi/ex2.sh | AC"]);
    assert_quiet(&dir, "class --course course.toml --json results.json");
    assert_eq!(counted(&dir.grade("class --course course.toml -p ex2")), ["kiwi/ex2.sh | AC"]);

    dir.write("course.toml", format!("{top}[problems.ex3]"));
    dir.run("grade class --course course.toml").exits(2).says("holds no problem `ex3`");

    std::fs::remove_dir_all(dir.path("lab")).unwrap();
    let course = "problems_in = 'lab'\nattempts = 'best'\n[problems.ex2]\n\
        [contestants.kiwi]\nscore.ex1 = 1";
    dir.write("course.toml", course);
    dir.run("report results.json --course course.toml").exits(0).says("another `attempts`");
    dir.run("grade class --course course.toml").exits(2).says("line 1: cannot read");
}

#[test]
fn added_files_are_the_latest_attempt() {
    let dir = TestDir::new();
    dir.write("class/kiwi/greet_final.sh", WRONG).write("mail/kiwi/greet.sh", RIGHT);
    let main = "#include <stdio.h>\n#include \"word.h\"\nint main(void) { puts(WORD); }";
    dir.write("class/lime/greet.c", main).write("class/lime/word.h", "#define WORD \"bye\"");
    dir.write("mail/word.h", "#define WORD \"hello\"");
    let peek = format!("#!/bin/sh\ncat {} || echo hello\n", dir.path("mail/word.h").display());
    dir.write("mail/a.sh", peek);
    let course = "[contestants]\nkiwi.also = ['mail/kiwi']\nlime.also = ['mail/word.h']\n\
        date.also = ['mail/a.sh']";
    dir.write("course.toml", course);

    let line = "class -p greet --course course.toml";
    assert_eq!(
        counted(&dir.grade(line)),
        ["mail/a.sh | AC", "mail/kiwi/greet.sh | AC", "lime/greet.c | AC"]
    );
    assert_quiet(&dir, line);

    dir.write("course.toml", "contestants.kiwii.also = ['mail/kiwi']");
    dir.run(&format!("grade {line}")).says("new contestant; did you mean `kiwi`?");
    dir.write("course.toml", "contestants.kiwi.also = ['absent']");
    dir.run(&format!("grade {line}")).exits(2).says("line 1: cannot use");
}
