//! Where the judge alters the work, a failure may be the judge's.

use serde_json::json;

use crate::harness::*;

fn notebook(cells: &[&str]) -> String {
    let cells: Vec<_> =
        cells.iter().map(|source| json!({"cell_type": "code", "source": source})).collect();
    json!({ "cells": cells }).to_string()
}

fn class_of_notebooks(notebooks: &[(&str, &[&str])]) -> TestDir {
    let dir = TestDir::new();
    for (name, cells) in notebooks {
        dir.write(&format!("class/{name}/greet.ipynb"), notebook(cells));
    }
    dir
}

#[test]
fn a_cell_that_writes_a_file_is_that_file() {
    if !have("python3") {
        return;
    }
    let wrong_c = format!("%%writefile a.c\n{}", HELLO.replace("hello", "bye"));
    let right_c = format!("%%writefile a.c\n#include \"w.h\"\n{}", HELLO.replace("\"hello\"", "W"));
    let own_input = "import os\nprint('bye' if os.path.exists('input.txt') else 'hello')";
    let dir = class_of_notebooks(&[
        ("append", &["%%writefile a.py\nword = 'hello'", "%%writefile -a a.py\nprint(word)"]),
        ("header", &[&wrong_c, &right_c, "%%writefile w.h\n#define W \"hello\"", "!gcc a.c"]),
        ("input", &["%%writefile input.txt\n7", own_input]),
        ("module", &["%%writefile words.py\nW = 'hello'", "from words import W\nprint(W)"]),
        ("namesake", &["%%writefile greet.py\nW = 'hello'", "import greet\nprint(greet.W)"]),
        ("twice", &["%%writefile a.py\nprint(1)", "%%writefile a.py\nprint('hello')", "%run a.py"]),
    ]);
    assert_eq!(dir.grade("class -p greet").table("submissions", &["verdict"]), ["AC"; 6]);
}

#[test]
fn a_notebook_that_fails_after_a_change_is_held() {
    if !have("python3") {
        return;
    }
    let dir = class_of_notebooks(&[
        ("automagic", &["pip install numpy", "print('hello')"]),
        ("builtin", &["display(1)"]),
        ("right", &["!pip install numpy", "print('hello')"]),
        ("timed", &["word = %time 'hello'\nprint(word)"]),
        ("wrong", &["print('bye')"]),
    ]);
    let expected = ["right | 1", "wrong | 0", "automagic | null", "builtin | null", "timed | null"];

    dir.run("grade class -p greet --json out.json -v").exits(0).says("`word = %time 'hello'`");
    let stored = dir.run("report out.json --json - --csv out.csv").exits(0).results();
    assert_eq!(stored.table("ranking", &["contestant", "total"]), expected);
    assert!(dir.read("out.csv").contains("%time"));
}

#[test]
fn the_compiler_finds_files_by_its_own_rules() {
    let dir = TestDir::new();
    let main = HELLO.replace("\"hello\"", "WORD");
    let word = "#define WORD \"hello\"\n";
    for (name, content) in [
        ("angle/src/greet.c", &*format!("#include <word.h>\n{main}")),
        ("angle/include/word.h", word),
        ("bare/greet.c", &format!("#include \"kit/all\"\n{main}")),
        ("bare/kit/all", "#include \"word.h\"\n"),
        ("bare/kit/word.h", word),
        ("macro/greet.c", &format!("#define TABLE \"word.def\"\n#include TABLE\n{main}")),
        ("macro/word.def", word),
        ("macro/unfinished.c", "int half("),
    ] {
        dir.write(&format!("class/{name}"), content);
    }
    assert_eq!(dir.grade("class -p greet").table("submissions", &["verdict"]), ["AC"; 3]);
    assert_eq!(dir.grade("class/bare/greet.c -p greet").table("submissions", &["verdict"]), ["AC"]);
}

#[test]
fn modules_stay_for_the_run_and_own_test_data_does_not() {
    if !have("python3") {
        return;
    }
    let dir = TestDir::new();
    let main = "import os\nown = os.path.dirname(__file__) + '/input.txt'\n\
        print('bye' if os.path.exists(own) else __import__('wo' + 'rds').WORD)";
    dir.write("kiwi/greet.py", main).write("kiwi/words.py", "WORD = 'hello'");
    dir.write("kiwi/input.txt", "7");
    let results = dir.grade("kiwi -p greet");
    assert_eq!(results.table("submissions", &["verdict"]), ["AC"]);
}

#[test]
fn only_a_file_that_the_compiler_can_read_causes_a_new_build() {
    let dir = TestDir::new();
    let main = format!("#include <word.h>\n{}", HELLO.replace("\"hello\"", "WORD"));
    dir.write("kiwi/greet.c", main).write("kiwi/word.h", "#define WORD \"hello\"");
    dir.run("grade kiwi -p greet -p chomp").exits(0);

    dir.write("kiwi/notes.md", "# Notes").write("kiwi/domino.c", HELLO);
    dir.run("grade kiwi -p greet -p chomp").says("from the cache");

    dir.write("kiwi/word.h", "#define WORD \"bye\"");
    assert_eq!(dir.grade("kiwi -p greet -p chomp").table("submissions", &["verdict"]), ["WA"]);
}
