//! Submissions of several files: which is the entry, and which others it needs.

use crate::harness::*;

/// Two problems are graded, so that no file counts for `greet` by default.
#[track_caller]
fn assert_accepted(tool: &str, files: &[(&str, &str)], entry: &str) {
    if !have(tool) {
        return;
    }
    let dir = TestDir::new();
    files.iter().for_each(|(name, content)| _ = dir.write(&format!("kiwi/{name}"), content));
    let results = dir.grade("kiwi -p greet -p chomp");
    let judged = results.table("submissions", &["source", "verdict"]);
    assert_eq!(judged, [format!("kiwi/{entry} | AC")], "{:#}", results.0);
}

#[test]
fn a_main_that_uses_the_problems_module_is_the_entry() {
    let module = HELLO.replace("int main", "/* int main() {} */\nvoid greet");
    let main = "#include \"greet.h\"\nint main(void) { greet(); }";
    let files = [("main.c", main), ("greet.c", &module), ("include/greet.h", "void greet(void);")];
    assert_accepted("cc", &files, "main.c");
    let files =
        [("main.py", "from greet import say\nsay()"), ("greet.py", "def say(): print('hello')")];
    assert_accepted("python3", &files, "main.py");
}

#[test]
fn tests_generators_and_drafts_lose() {
    let (right, wrong) = ("print('hello')", "import greet\nprint('ok')");
    assert_accepted("python3", &[("greet.py", right), ("test_greet.py", wrong)], "greet.py");
    assert_accepted(
        "python3",
        &[("greet/gen.py", wrong), ("greet/mine.py", right)],
        "greet/mine.py",
    );
    assert_accepted(
        "python3",
        &[("greet_b.py", wrong), ("greet_final.py", right)],
        "greet_final.py",
    );
}

#[test]
fn files_join_for_their_variables_methods_units_and_data() {
    let main = HELLO.replace("puts(\"hello\")", "extern char word[]; puts(word)");
    let files = [
        ("greet.c", &*main),
        ("a_old.c", "char word[] = \"bye\";"),
        ("table.c", "char word[] = \"hello\";"),
    ];
    assert_accepted("cc", &files, "greet.c");

    let main = "package main\nimport \"fmt\"\ntype T int\nfunc main() { fmt.Println(T(1)) }";
    let method = "package main\nfunc (T) String() string { return \"hello\" }";
    assert_accepted("go", &[("greet.go", main), ("words.go", method)], "greet.go");

    let unit = "unit words; interface const greeting = 'hello'; implementation end.";
    let main = "program greet; uses\n words; begin writeln(greeting) end.";
    assert_accepted("fpc", &[("greet.pas", main), ("words.pas", unit)], "greet.pas");

    let main = "import os\nprint(open('input.txt' if os.path.exists('input.txt') else\n 'table.txt').read())";
    let files = [("greet.py", main), ("table.txt", "hello"), ("input.txt", "bye")];
    assert_accepted("python3", &files, "greet.py");
}

#[test]
fn a_fragment_does_not_join_for_a_variable_that_is_only_a_namesake() {
    let main = HELLO.replace("puts", "int count = 0; puts");
    assert_accepted("cc", &[("greet.c", &main), ("ideas.c", "int count;\nunfinished")], "greet.c");
}

#[test]
fn the_packages_of_one_program_are_not_contestants() {
    let main = "package game; import model.Words;
        public class Greet { public static void main(String[] a) { System.out.println(Words.HELLO); } }";
    let words = "package model;\npublic class Words { public static String HELLO = \"hello\"; }";
    assert_accepted(
        "javac",
        &[("game/Greet.java", main), ("model/Words.java", words)],
        "game/Greet.java",
    );
}

#[test]
fn the_attempt_with_the_highest_number_counts() {
    let dir = TestDir::new();
    for (name, content) in [
        ("fig/000/greet.c", HELLO),
        ("fig/001/greet.c", HELLO),
        ("kiwi/sub_9/greet_final.c", HELLO),
        ("kiwi/sub_10/greet.c", HELLO),
        ("lime/1/greet.c", HELLO),
        ("lime/1/say.c", "void say() {}"),
        ("lime/2/greet.c", "int mian() { say(); }"),
        ("plum/week1/greet.c", HELLO),
        ("plum/week2/leave.c", HELLO),
    ] {
        dir.write(&format!("class/{name}"), content);
    }
    let results = dir.grade("class -p greet --dry-run");
    assert_eq!(
        results.table("submissions", &["source", "companions"]),
        [
            "fig/001/greet.c | []",
            "kiwi/sub_10/greet.c | []",
            "lime/2/greet.c | []",
            "plum/week1/greet.c | []"
        ]
    );
}

#[test]
fn another_exercise_neither_counts_nor_holds() {
    let dir = TestDir::new();
    dir.add_tests("task1", 1);
    for name in ["fig/Task_01.c", "kiwi/task10.c", "lime/task2/main.c", "plum/task2.rb"] {
        dir.write(&format!("class/{name}"), HELLO);
    }
    let ran = dir.run("grade class -p task1 --json -").says("named for another exercise");
    assert_eq!(
        ran.results().table("ranking", &["contestant", "total"]),
        ["fig | 1", "kiwi | 0", "lime | 0", "plum | 0"]
    );

    for name in ["kiwi/greet.c", "kiwi/leave.c", "lime/leave.c"] {
        dir.write(&format!("words/{name}"), HELLO);
    }
    dir.run("grade words -p greet").says("lime/leave.c is judged, but may be another exercise");
}
