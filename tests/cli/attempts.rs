//! The rules that choose files: `attempts`, `ignore`, `also` and `problems_in`.

use crate::harness::*;

const RIGHT: &str = "#!/bin/sh\necho hello\n";
const WRONG: &str = "#!/bin/sh\necho bye\n";
/// A script is an executable, and nothing is guessed about one of those.
const RIGHT_PY: &str = "print('hello')\n";
const WRONG_PY: &str = "print('bye')\n";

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

/// A class with lime's right `greet.sh` and `files`. kiwi's `also` is `mail/`.
fn class_with(files: &[(&str, &str)]) -> TestDir {
    let dir = TestDir::new();
    dir.write("class/lime/greet.sh", RIGHT);
    dir.write("course.toml", "contestants.kiwi.also = ['mail']");
    for (path, text) in files {
        dir.write(path, text);
    }
    dir
}

const MAILED: &str = "class -p greet --course course.toml";

#[test]
fn an_added_file_without_the_problems_name_displaces_nothing_silently() {
    for rule in ["", " --attempts latest"] {
        let line = format!("{MAILED}{rule}");
        let dir = class_with(&[("class/kiwi/greet.py", RIGHT_PY), ("mail/product.py", WRONG_PY)]);
        assert_eq!(counted(&dir.grade(&line))[0], "kiwi/greet.py | AC");
        dir.run(&format!("grade {line}")).says("mail/product.py would get WA");

        let dir = class_with(&[("class/kiwi/greet.py", WRONG_PY), ("mail/test.py", RIGHT_PY)]);
        assert_eq!(counted(&dir.grade(&line))[0], "mail/test.py | AC");
        dir.run(&format!("grade {line}")).says("kiwi/greet.py would get WA");
    }
}

#[test]
fn work_for_a_problem_that_is_left_out_neither_counts_nor_holds() {
    let dir = TestDir::new();
    dir.add_tests("lab/sum", 1);
    dir.add_tests("lab/max", 1);
    for path in ["kiwi/max.py", "kiwi/sum.py", "lime/sum.py", "plum/plum_sum.py"] {
        dir.write(&format!("class/{path}"), RIGHT_PY);
    }
    dir.write("mail/fixed.py", WRONG_PY);
    dir.write("course.toml", "problems_in = 'lab'\ncontestants.kiwi.also = ['mail']");

    let line = "class --course course.toml -p max";
    assert_eq!(counted(&dir.grade(line)), ["kiwi/max.py | AC"]);
    let out = dir.run(&format!("grade {line}")).says("mail/fixed.py would get WA").out;
    assert!(!out.contains("could be judged"), "{out}");
}

#[test]
fn a_draft_that_the_teacher_adds_counts_unless_they_add_better() {
    for rule in ["", " --attempts latest", " --attempts best"] {
        let line = format!("{MAILED}{rule}");
        let dir =
            class_with(&[("class/kiwi/greet_final.sh", WRONG), ("mail/greet_draft.sh", RIGHT)]);
        assert_eq!(counted(&dir.grade(&line))[0], "mail/greet_draft.sh | AC");
        assert_quiet(&dir, &line);
    }

    let dir = class_with(&[("mail/greet.sh", RIGHT), ("mail/test_greet.sh", WRONG)]);
    assert_eq!(counted(&dir.grade(MAILED))[0], "mail/greet.sh | AC");
    dir.run(&format!("grade {MAILED}")).says("mail/test_greet.sh is added with `also`, but");
}

#[test]
fn old_versions_and_all_numbered_folders_may_be_the_best_but_tests_may_not() {
    for (wrong, right, expected) in [
        ("greet.py", "greet_old.py", "kiwi/greet_old.py | AC"),
        ("1/greet.py", "2/main.py", "kiwi/2/main.py | AC"),
        ("1/greet.py", "2/mine.py", "kiwi/2/mine.py | AC"),
        ("2/greet.py", "1/main.py", "kiwi/1/main.py | AC"),
        ("2/greet.py", "1/test_greet.py", "kiwi/2/greet.py | WA"),
    ] {
        let dir = class_with(&[]);
        dir.write(&format!("class/kiwi/{wrong}"), WRONG_PY)
            .write(&format!("class/kiwi/{right}"), RIGHT_PY);
        assert_eq!(counted(&dir.grade("class -p greet --attempts best"))[0], expected);
        dir.run("grade class -p greet --attempts best").says("2 of 2 results came from the cache");
    }
}

const IMPORTS_WORD: &str = "from word import WORD\nprint(WORD)\n";

#[test]
fn the_download_as_it_came_may_be_the_best_attempt() {
    let dir = class_with(&[
        ("class/kiwi/greet.py", IMPORTS_WORD),
        ("class/kiwi/word.py", "WORD = 'hello'"),
        ("mail/word.py", "WORD = 'bye'"),
    ]);
    let results = dir.grade(&format!("{MAILED} --attempts best --sources judged"));
    assert_eq!(counted(&results)[0], "kiwi/greet.py | AC");
    assert_eq!(results.table("ignored", &["path"]), ["mail/word.py"]);
    assert_eq!(dir.read("judged/greet/kiwi/word.py"), "WORD = 'hello'");
}

#[test]
fn a_later_attempt_with_only_a_module_is_a_warning() {
    let dir = class_with(&[
        ("class/kiwi/1/greet.py", IMPORTS_WORD),
        ("class/kiwi/1/word.py", "WORD = 'bye'"),
        ("class/kiwi/2/word.py", "WORD = 'hello'"),
    ]);
    dir.run("grade class -p greet --attempts latest").says("kiwi/2/word.py is not used");
}

#[test]
fn messages_about_added_and_ignored_files_lead_with_the_cause() {
    let dir = class_with(&[("class/kiwi/greet.sh", RIGHT), ("mail/work.zip", "damaged")]);
    dir.run(&format!("grade {MAILED}")).says("but handed in mail/work.zip");

    dir.write("mail/greet.sh", RIGHT).write("class/kiwi/old/greet.sh", RIGHT);
    dir.write("course.toml", "[contestants.kiwi]\nalso = ['mail']\nentry.greet = 'greet.sh'");
    dir.run(&format!("grade {MAILED}")).exits(2).says("error: course.toml, line 3: `greet.sh`");

    dir.write("course.toml", "ignore = ['old/']\ncontestants.kiwi.entry.greet = 'old/greet.sh'");
    dir.run(&format!("grade {MAILED}")).exits(2).says("it matches `old/` in `ignore`");
}

#[test]
fn a_rule_does_not_say_who_is_who() {
    for files in [["greet_01.py", "greet_02.py"], ["monday/1/greet.py", "monday/2/greet.py"]] {
        let dir = TestDir::new();
        dir.write(&format!("class/{}", files[0]), RIGHT_PY);
        dir.write(&format!("class/{}", files[1]), RIGHT_PY);
        for rule in ["latest", "best"] {
            dir.run(&format!("grade class -p greet --attempts {rule}")).says("see --layout");
            assert_quiet(&dir, &format!("class -p greet --attempts {rule} --layout contestant"));
        }
    }
}

#[test]
fn results_of_the_best_attempts_become_those_of_the_latest_without_judging() {
    let crashing = r#"{"cells": [{"cell_type": "code", "source": "display(1)"}]}"#;
    let dir = class_with(&[
        ("class/dates/01.03.2026/greet.py", RIGHT_PY),
        ("class/dates/28.02.2026/greet.py", WRONG_PY),
        ("class/earlier/1/greet.rb", "puts(1)"),
        ("class/earlier/2/greet.py", WRONG_PY),
        ("class/kiwi/1/greet.py", RIGHT_PY),
        ("class/kiwi/2/greet.py", WRONG_PY),
        ("class/later/1/greet.py", RIGHT_PY),
        ("class/later/2/greet.rb", "puts(1)"),
        ("class/notebook/1/greet.ipynb", crashing),
        ("class/notebook/2/greet.py", WRONG_PY),
    ]);
    let totals = |results: &Results| results.table("ranking", &["contestant", "total"]).join(", ");
    let best = dir.grade("class -p greet --attempts best");
    assert_eq!(
        totals(&best),
        "dates | 1, kiwi | 1, later | 1, lime | 1, earlier | null, notebook | null"
    );
    dir.write("best.json", best.0.to_string()).write("course.toml", "attempts = 'latest'");
    assert_eq!(dir.run("report best.json --json -").exits(0).results().0, best.0);

    let ran = dir.run("report best.json --course course.toml --json -").exits(0);
    assert!(!ran.err.contains("`attempts`") && !ran.out.contains("the best of"), "{}", ran.err);
    let changed = ran.says("01.03.2026/greet.py would get AC").results();
    let latest = dir.grade("class -p greet --course course.toml");
    assert_eq!(totals(&changed), totals(&latest));
    assert_eq!(counted(&changed), counted(&latest));
    assert_eq!(changed.table("ignored", &["path"]), latest.table("ignored", &["path"]));
}

#[test]
fn no_wildcard_matches_a_contestants_own_name() {
    for files in [
        ["oldfield_11_900_greet.py", "lime_12_901_greet.py", "lime_12_902_old_greet.py"],
        [
            "oldfield_11_assignsubmission_file/greet.py",
            "lime_12_assignsubmission_file/greet.py",
            "lime_12_assignsubmission_file/older/greet.py",
        ],
        ["oldfield/greet.py", "lime/greet.py", "lime/older/greet.py"],
    ] {
        let dir = TestDir::new();
        files.iter().for_each(|file| _ = dir.write(&format!("class/{file}"), RIGHT_PY));
        dir.write("class.zip", zipped(&files.map(|file| (file, RIGHT_PY))));
        for path in ["class", "class.zip"] {
            let results = dir.grade(&format!("{path} -p greet --ignore old* --dry-run"));
            assert_eq!(results.table("submissions", &["source"]), [files[1], files[0]]);
            assert_eq!(results.table("ignored", &["reason"]), ["ignored, as it matches old*"]);
        }
    }

    let dir = class_with(&[("class/lime/café.py", RIGHT_PY)]);
    dir.run("grade class -p greet -v --ignore caf?.py").says("as it matches caf?.py");
}

#[test]
fn ignored_files_count_toward_no_limit() {
    let mut files = Vec::from_iter((0..5001).map(|number| (format!("venv/{number}.txt"), "")));
    files.push(("greet.sh".to_owned(), RIGHT));
    let dir = class_with(&[("work/greet.sh", RIGHT), ("work/venv/large", "")]);
    dir.write("class/kiwi.zip", zipped(&files));
    let script = "truncate -s 300M work/venv/large && tar cSf class/plum.tar work";
    succeed(dir.tool("sh").args(["-c", script]));
    assert_eq!(dir.grade("class -p greet").table("submissions", &["contestant"]), ["lime"]);
    let results = dir.grade("class -p greet --ignore venv");
    assert_eq!(results.table("submissions", &["verdict"]), ["AC"; 3]);
}
