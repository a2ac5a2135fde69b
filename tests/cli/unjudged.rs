//! Work that was not judged is never a 0, and a doubtful choice is made harmless.

use crate::harness::*;

#[test]
fn what_could_be_the_work_is_flagged_everywhere_and_gets_no_grade() {
    let dir = TestDir::new();
    dir.add_tests("other", 1);
    let handed_in = [
        "file/greet.rb",
        "file/work.rar",
        "file/ex1.c",
        "onlinetext/onlinetext.html",
        "file/work.zip",
    ];
    let mut book = "Identifier,Full name,Grade,Maximum Grade\n".to_owned();
    for (number, file) in handed_in.iter().chain(&["file/greet.c"]).enumerate() {
        dir.write(&format!("dl/kiwi_{number}_assignsubmission_{file}"), HELLO);
        book += &format!("Participant {number},kiwi,,8\n");
    }
    dir.write("book.csv", &book);
    let ran = dir.run("grade dl -p greet -p other --gradebook book.csv --csv out.csv --html pages --junit out.xml --verbose").exits(0);
    assert_eq!(dir.read("book-graded.csv"), book.replace("5,kiwi,", "5,kiwi,4.00"));
    for file in handed_in {
        let reports = [
            ran.out.split("Needs attention").nth(1).unwrap(),
            &dir.read("out.csv"),
            &dir.read("pages/index.html"),
            &dir.read("out.xml"),
        ];
        assert!(reports.iter().all(|report| report.contains(file)), "{file}: {reports:#?}");
    }
}

#[test]
fn the_usual_archives_are_opened_and_guarded() {
    let dir = TestDir::new();
    dir.write("work/greet.c", HELLO);
    std::fs::create_dir(dir.path("class")).unwrap();
    let mut expected = Vec::new();
    for (tool, name, command) in [
        ("7z", "a.7z", "7z a @ work"),
        ("7z", "b.zip", "7z a -mm=BZip2 @ work"),
        ("7z", "c.zip", "7z a -mm=LZMA @ work"),
        ("tar", "d.tar", "tar cf @ work"),
        ("tar gzip", "e.tgz", "tar czf @ ./work"),
        ("tar bzip2", "f.tar.bz2", "tar cjf @ work"),
        ("tar xz", "g.tar.xz", "tar cJf @ work"),
        ("tar zstd", "h.tar.zst", "tar --zstd -cf @ work"),
        ("tar bzip2", "i.tbz", "tar cjf @ work"),
    ] {
        if have(tool) {
            succeed(dir.tool("sh").args(["-c", &command.replace('@', &format!("class/{name}"))]));
            expected.push(format!("{} | AC", &name[..1]));
        }
    }
    let hostile = "tar cPf class/up.tar --transform s,work,../.., work/greet.c && mkdir link && ln -s ../greet/1.ans link/greet.c \
        && tar cf class/link.tar link && truncate -s 300M work/zeros && tar cSf class/bomb.tar work";
    succeed(dir.tool("sh").args(["-c", hostile]));
    let ran = dir
        .run("grade class -p greet --json -")
        .exits(0)
        .says("leads outside the archive")
        .says("256 MiB");
    assert_eq!(ran.results().table("submissions", &["contestant", "verdict"]), expected);
}

#[test]
fn notebooks_and_projects_without_dependencies_are_judged() {
    if !have("python3 cargo go") {
        return;
    }
    let dir = TestDir::new();
    let notebook = r#"{"metadata": {"kernelspec": {"language": "python"}}, "cells": [{"cell_type": "markdown", "source": ["My work"]},
        {"cell_type": "code", "source": ["%time\n", "word = 'hello'"]}, {"cell_type": "code", "source": "print(word)"}]}"#;
    for (name, content) in [
        ("date/greet.py", r#"{"cells": [{"cell_type": "code", "source": "print('hello')"}]}"#),
        ("fig/greet.ipynb", notebook),
        ("kiwi/Cargo.toml", "[package]\nname = 'words'\nversion = '0.1.0'\nedition = '2021'"),
        ("kiwi/src/lib.rs", "pub const WORD: &str = \"hello\";"),
        ("kiwi/src/main.rs", "fn main() { println!(\"{}\", words::WORD) }"),
        ("lime/go.mod", "module example.org/greet\ngo 1.18"),
        ("lime/words/words.go", "package words\nconst Word = \"hello\""),
        (
            "lime/main.go",
            "package main\nimport (\"fmt\"; \"example.org/greet/words\")\nfunc main() { fmt.Println(words.Word) }",
        ),
        ("plum/Makefile", "CFLAGS = -DWORD='\"hello\"'"),
        ("plum/greet.c", &HELLO.replace("\"hello\"", "WORD")),
    ] {
        dir.write(&format!("class/{name}"), content);
    }
    let results = dir.grade("class -p greet");
    assert_eq!(results.table("submissions", &["verdict"]), ["AC", "AC", "AC", "AC", "CE"]);
    assert!(text(&results.of("plum")["notes"]).contains("Makefile was not run"));
}

#[test]
fn the_latest_version_counts_and_a_rival_with_another_score_is_shown() {
    let dir = TestDir::new();
    let versions = [
        ("greet.c", "greet (1).c"),
        ("greet.c", "greet_v2.c"),
        ("greet_v3.c", "greet_final.c"),
        ("greet.c", "greet_fixed.c"),
        ("greet.c", "v2/greet.c"),
        ("greet_v2.c", "greet_v10.c"),
    ];
    for (number, (old, new)) in versions.iter().enumerate() {
        dir.write(&format!("class/kiwi{number}/{old}"), HELLO.replace("hello", "bye"))
            .write(&format!("class/kiwi{number}/{new}"), HELLO);
    }
    let ran = dir.run("grade class -p greet --json -").says("kiwi0/greet.c would get WA, 0/1");
    assert_eq!(ran.results().table("submissions", &["verdict"]), ["AC"; 6]);
}

#[test]
fn names_that_only_look_like_something_else_are_judged() {
    let dir = TestDir::new();
    let mark = "3f2b8c1e-9a4d-4e7b-8c55-0d1e2f3a4b5c";
    dir.write(&format!("dl/kiwi_47_1_greet-{mark}.c"), "#include \"all.h\"")
        .write(&format!("dl/kiwi_47_2_all-{mark}.h"), HELLO);
    dir.write("dl/lime_48_3_domino_tiling.c", HELLO);
    assert_eq!(dir.grade("dl -p greet").table("submissions", &["verdict"]), ["AC"; 2]);
    for number in 1..=2 {
        dir.add_tests(&format!("task-{number}"), 1);
        dir.write(&format!("tasks/kiwi_47_{number}_task-{number}.c"), HELLO);
    }
    assert_eq!(dir.grade("tasks -p task-1 -p task-2").table("ranking", &["total"]), ["2"]);
}

#[test]
fn problems_of_very_different_worth_get_a_warning() {
    let dir = TestDir::new();
    dir.write("kiwi/greet.c", HELLO);
    dir.run("grade kiwi -p greet -p chomp").says("--weight greet=100");
    assert!(!dir.run("grade kiwi -p greet -p chomp --weight greet=2").out.contains("is worth"));
}

/// Each contestant has these files, and a right answer to the problem `other` at `other_file`.
fn class_of_two_problems(other_file: &str, files: &[(&str, &str)]) -> TestDir {
    let dir = TestDir::new();
    dir.add_tests("other", 1);
    for (file, content) in files {
        dir.write(&format!("class/{file}"), content);
        dir.write(&format!("class/{}/{other_file}", file.split('/').next().unwrap()), HELLO);
    }
    dir
}

#[test]
fn a_trace_of_work_or_a_likelier_entry_holds_the_grade() {
    let wrong = HELLO.replace("hello", "bye");
    let files = [
        ("backup/greet.c.bak", HELLO),
        ("document/task1.pdf", "%PDF"),
        ("outranked/greet.rb", "puts 'hello'"),
        ("outranked/test_greet.c", &wrong),
        ("readme/README.txt", "I left out greet."),
        ("wrong/greet.c", &wrong),
        ("wrong/plot.rb", "puts 1"),
    ];
    let dir = class_of_two_problems("other.c", &files);
    let ran = dir.run("grade class -p greet -p other --json -").says("may be outranked/greet.rb");
    assert_eq!(
        ran.results().table("ranking", &["contestant", "total"]),
        ["readme | 1", "wrong | 1", "backup | null", "document | null", "outranked | null"]
    );
}

#[test]
fn no_judged_file_hides_the_work_beside_it() {
    let wrong = HELLO.replace("hello", "bye");
    let files = [
        ("beside/greet.c", wrong.as_str()),
        ("beside/greet.rb", "puts 'hello'"),
        ("cache/__pycache__/greet.cpython-311.pyc", "\0"),
        ("checkpoint/.ipynb_checkpoints/greet-checkpoint.ipynb", "{}"),
        ("hidden/.greet.c", HELLO),
        ("inside/other/ex2.c", HELLO),
        ("later/greet.c", &wrong),
        ("later/greet_final.txt", HELLO),
        ("right/greet.c", HELLO),
        ("right/greet.rb", "puts 'bye'"),
        ("template/greet.c", "// Your code goes here."),
        ("template/work.rar", "Rar!"),
    ];
    let dir = class_of_two_problems("other/other.c", &files);
    let mut totals =
        dir.grade("class -p greet -p other").table("ranking", &["contestant", "total"]);
    assert_eq!(totals.len(), 8);
    totals.retain(|row| !row.ends_with("null"));
    assert_eq!(totals, ["right | 2"]);
}

#[test]
fn a_score_above_zero_stands_beside_a_file_that_is_no_likelier() {
    let dir = TestDir::new();
    dir.write("greet/2.in", "2\n").write("greet/2.ans", "bye\n");
    dir.write("class/kiwi/greet.c", HELLO).write("class/kiwi/greet.rb", "puts 1");
    let ran = dir.run("grade class -p greet --json -").says("may be kiwi/greet.rb");
    assert_eq!(ran.results().table("ranking", &["total"]), ["1"]);
}

#[test]
fn work_in_an_earlier_or_a_typed_blackboard_attempt_holds_the_grade() {
    let dir = TestDir::new();
    dir.add_tests("other", 1);
    for (name, day, file) in [
        ("kiwi", 1, "_greet.c"),
        ("kiwi", 2, "_other.c"),
        ("lime", 1, "_other.c"),
        ("lime", 2, ".txt"),
        ("plum", 1, "_other.c"),
        ("plum", 1, ".txt"),
    ] {
        dir.write(&format!("dl/Lab_{name}_attempt_2026-03-0{day}-10-00-00{file}"), HELLO);
    }
    assert_eq!(
        dir.grade("dl -p greet -p other").table("ranking", &["contestant", "total"]),
        ["plum | 1", "kiwi | null", "lime | null"]
    );
}

#[test]
fn every_report_calls_held_work_not_judged() {
    let dir = TestDir::new();
    dir.add_tests("other", 1);
    dir.write("class/kiwi/other.c", HELLO).write("class/kiwi/greet.c", HELLO);
    dir.run("grade class/kiwi -p greet -p other --json old.json").exits(0);

    dir.write("class/kiwi/greet.rb", "puts 'hello'");
    let alone = || std::fs::remove_file(dir.path("class/kiwi/greet.c")).unwrap();
    let beside_a_zero = || _ = dir.write("class/kiwi/greet.c", "int main() {}");
    for change in [&beside_a_zero as &dyn Fn(), &alone] {
        change();
        dir.run("grade class/kiwi -p greet -p other --since old.json --csv out.csv --gradescope out.json")
            .exits(0)
            .says("greet: from AC 1 to not judged");
        assert!(dir.read("out.csv").contains("kiwi,,not judged,1,,"), "{}", dir.read("out.csv"));
        let gradescope: serde_json::Value = serde_json::from_str(&dir.read("out.json")).unwrap();
        assert_eq!(gradescope["tests"][0]["output"], "not judged");
        assert!(!dir.read("out.json").contains("\"score\""));
    }
}

#[test]
fn a_log_holds_no_grade() {
    let dir = TestDir::new();
    dir.add_tests("other", 1);
    for (name, content) in [
        ("greet/kiwi/greet.c", HELLO),
        ("greet/kiwi/build.gcc", "greet.c:3:1: warning: unused variable 'a'"),
        ("greet/kiwi/plot.rb", "puts 'hello'"),
        ("greet/lime/greet.c", "// To do."),
        ("greet/lime/greet.md", "# Compile error"),
        ("greet/lime/greet.exec", "Time Limit Exceeded\ntime: 1.0 seconds\nmemory: 3 kbytes\n"),
        ("other/lime/other.log", "started"),
    ] {
        dir.write(&format!("class/{name}"), content);
    }
    assert_eq!(
        dir.grade("class -p greet -p other").table("ranking", &["contestant", "total"]),
        ["kiwi | 1", "lime | 0"]
    );
}

#[test]
fn held_work_has_no_score_in_any_report() {
    let dir = TestDir::new();
    dir.write("class/kiwi_11_900_greet.c", "int main(void) { return 0; }");
    dir.write("class/kiwi_11_901_greet.rb", "puts 'hello'");
    let reports = "--junit out.xml --feedback-zip out.zip --gradescope out.json --csv out.csv";
    let ran = dir.run(&format!("grade class -p greet {reports} --html pages")).exits(0);

    let mut texts = vec![ran.out, crate::course::unzipped(&dir, "out.zip").remove(0).1];
    texts.extend(["out.xml", "out.json", "out.csv"].map(|name| dir.read(name)));
    texts.extend(
        dir.snapshot("pages").into_iter().map(|(_, page)| String::from_utf8(page).unwrap()),
    );
    for text in texts {
        assert!(text.to_lowercase().contains("not judged") && !text.contains("0/1"), "{text}");
    }
    assert!(!dir.read("out.xml").contains("score"));
}
