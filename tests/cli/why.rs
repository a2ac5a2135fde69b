//! Looking at one thing: `--debug`, near misses, `--test`, `run`, `--watch`, diffs and dialogues.

use std::process::Stdio;

use rustix::process::{Pid, Signal, kill_process};

use crate::harness::*;
use crate::packages::fixture;

#[test]
#[ignore = "slow, and in many languages; .ci/run runs it"]
fn debug_finds_the_line_and_changes_no_verdict() {
    let dir = TestDir::new();
    let mut expected = Vec::new();
    for (tool, file, source, verdict, kind) in [
        (
            "gcc",
            "heap.c",
            "#include <stdlib.h>\nint main(int n, char **w) { volatile char *p = malloc(2 + n);\n  p[n + 3] = 1; }",
            "WA",
            "heap-buffer-overflow",
        ),
        (
            "gcc",
            "int.c",
            "int main(int n, char **w) {\n  volatile int big = 2147483647;\n  big += n; }",
            "WA",
            "signed integer overflow",
        ),
        (
            "javac",
            "java.java",
            "class Main {\n  public static void main(String[] w) {\n    System.out.println(w[3]); } }",
            "RTE",
            "ArrayIndexOutOfBounds",
        ),
        (
            "python3",
            "python.py",
            "import json\ndef load():\n    return json.loads('{')\nload()",
            "RTE",
            "JSONDecodeError",
        ),
        (
            "dotnet",
            "sharp.cs",
            "var few = new int[2];\nint at = args.Length + 2;\nConsole.WriteLine(few[at]);",
            "RTE",
            "IndexOutOfRangeException",
        ),
        (
            "rustc",
            "rust.rs",
            "fn main() {\n  let n = std::env::args().count() as u8;\n  println!(\"{}\", n + 255); }",
            "WA",
            "attempt to add with overflow",
        ),
        (
            "g++",
            "vector.cpp",
            "#include <vector>\nint main() { std::vector<int> v(2);\n  v[2] = 1; }",
            "WA",
            "out-of-bounds",
        ),
    ] {
        if have(tool) {
            dir.write(&format!("class/{file}"), source);
            expected.push((file, source.lines().nth(2).unwrap().trim(), verdict, kind));
        }
    }
    for layer in ["", "--sandbox landlock"].into_iter().filter(|it| it.is_empty() || has_landlock())
    {
        let results =
            dir.grade(&format!("class -p greet --layout flat --debug --html pages {layer}"));
        for (file, line, verdict, kind) in &expected {
            let submission = results.of(file.split('.').next().unwrap());
            let found = &submission["diagnosis"];
            assert_eq!(
                [&submission["verdict"], &found["file"], &found["line"], &found["source_line"]]
                    .map(text),
                [verdict, file, "3", line],
                "{layer} {found}"
            );
            assert!(text(&found["kind"]).contains(kind), "{found}");
        }
    }
    assert!(
        dir.read("pages/contestants/int.html")
            .contains("data-line=\"3\"><mark>  big += n; }</mark>")
    );
    dir.run("run class/int.c --debug").exits(0).says("signed integer overflow at int.c:3");
}

#[test]
fn near_misses_are_named_and_stay_rejected() {
    let dir = TestDir::new();
    dir.write("p/problem.yaml", "validator_flags: case_sensitive").write("p/.timelimit", "1");
    dir.write("p/data/secret/1.in", "").write("p/data/secret/1.ans", "Yes 0.3333\n");
    let slips = [
        ("case", "puts(\"YES 0.3333\");", "letter case"),
        ("debug", "puts(\"n = 4\\nYes 0.3333\");", "extra text"),
        ("exit", "puts(\"Yes 0.3333\"); return 3;", "exit code"),
        ("file", "fputs(\"Yes 0.3333\", fopen(\"out.txt\", \"w\"));", "written to a file"),
        ("float", "puts(\"Yes 0.33\");", "nearly right"),
        ("prompt", "puts(\"Enter n:Yes 0.3333\");", "prompt"),
    ];
    for (name, body, _) in slips.into_iter().chain([("wrong", "puts(\"No 0.3333\");", "")]) {
        dir.write(&format!("class/{name}.c"), with_headers(&format!("int main() {{ {body} }}")));
    }
    let ran = dir.run("grade class -p p --json -").exits(0).says("exit's p: near miss on 1 test");
    for (name, _, note) in slips {
        let submission = ran.results().of(name).clone();
        assert!(
            submission["score"] == 0 && text(&submission["notes"]).contains(note),
            "{submission:#}"
        );
    }
    assert_eq!(text(&ran.results().of("wrong")["notes"]), "[]");
    let forgiven =
        dir.grade("class -p p --ignore-case --ignore-exit-code").table("submissions", &["score"]);
    assert_eq!(forgiven, ["1", "0", "1", "0", "0", "0", "0"]);
}

#[test]
fn one_test_of_one_contestant_is_shown_in_full_from_the_zip() {
    let dir = TestDir::new();
    dir.add_tests("greet", 3);
    let long: String = (1..=300).map(|line| format!("line{line}\n")).collect();
    dir.write("greet/2.in", &long);
    let noisy = HELLO.replace("puts", "fputs(\"a trace\", stderr); puts");
    dir.write(
        "class.zip",
        zipped(&[
            ("Kiwi_7_assignsubmission_file/a.c", noisy.as_str()),
            ("Lime_8_assignsubmission_file/a.c", HELLO),
        ]),
    );
    let ran = dir
        .run("grade class.zip -p greet --contestant 7 --test 2")
        .exits(0)
        .says("line1 line2")
        .says("line300")
        .says("a trace");
    assert!(!ran.out.contains("Lime") && !ran.out.contains("Test 1"), "{}", ran.out);
    dir.run("grade class.zip -p greet --contestant Kiwy").exits(2).says("did you mean `Kiwi`");
    dir.run("grade class.zip -p greet --test 9").exits(2).says("no test or group");
    let samples =
        dir.grade(&format!("{} --test sample", in_project("examples/class/axolotl/chomp.c")));
    assert_eq!(verdicts(&samples.list("submissions")[0]), ["AC"; 2]);
}

#[test]
fn run_passes_both_streams_on_and_gives_a_verdict_with_a_problem() {
    let dir = TestDir::new();
    dir.write("a.c", with_headers("int main() { fputs(\"a trace\\n\", stderr); printf(\"%c\\n\", getchar() == '1' ? 'P' : 'N'); }"));
    let ran = dir.run_on("run a.c", "1").exits(0).says("a trace").says("of CPU time");
    assert_eq!(ran.out, "P\n");
    dir.run_on("run a.c -p chomp", "1").exits(0).says("AC");
    dir.run_on("run a.c -p chomp", "2 1").exits(1).says("WA");
    dir.run_on("run a.c -p chomp", "1 2").exits(0).says("no verdict");
    dir.run("run a.c greet/1.in -p greet").exits(1).says("expected hello, got P");
    dir.write("a.c", "int main() { return 4; }").run("run a.c").exits(1).says("exit code 4");
    dir.write("a.c", "int main(").run("run a.c").exits(2).says("does not compile");
}

#[test]
fn watch_grades_again_on_save() {
    let dir = TestDir::new();
    dir.write("kiwi.c", HELLO.replace("hello", "bye"));
    let mut judge = dir
        .command("grade kiwi.c -p greet --watch --csv out.csv")
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let has_row =
        |row: &str| std::fs::read_to_string(dir.path("out.csv")).is_ok_and(|csv| csv.contains(row));
    wait_until(|| has_row("kiwi,,0,0"));
    std::fs::rename(dir.write("saved", HELLO).path("saved"), dir.path("kiwi.c")).unwrap();
    wait_until(|| has_row("kiwi,,1,1"));
    kill_process(Pid::from_child(&judge), Signal::INT).unwrap();
    assert_eq!(judge.wait().unwrap().code(), Some(130));
}

#[test]
fn a_late_difference_is_marked_within_its_line() {
    let dir = TestDir::new();
    let line = |last: &str| format!("{}{last} end\n", "1234567 ".repeat(400));
    dir.write("greet/1.ans", line("abcdef")).write("out", line("abcxef"));
    let shown = dir.run("check greet greet/1.in out").exits(1).out;
    let column = |mark: &str| {
        shown.lines().rev().find_map(|line| line.find(mark).map(|at| line[..at].chars().count()))
    };
    assert_eq!((column("xef"), column("def")), (column("^"), column("^")), "{shown}");
}

#[test]
fn a_compilers_caret_stays_under_what_it_points_at() {
    let dir = TestDir::new();
    dir.write("kiwi.c", format!("int main() {{ return {} oops; }}", "1 + ".repeat(40)));
    let shown = dir.run("grade kiwi.c -p greet").out;
    let lines: Vec<&str> = shown.lines().collect();
    let caret = lines.iter().position(|line| line.contains('^')).unwrap();
    let pointed: String = lines[caret - 1].chars().skip(lines[caret].find('^').unwrap()).collect();
    assert!(
        pointed.starts_with("oops") && lines.iter().all(|line| line.chars().count() <= 80),
        "{shown}"
    );
}

#[test]
fn a_program_that_does_not_flush_is_told_so() {
    let dir = fixture("hidden");
    dir.run("grade hidden/submissions/time_limit_exceeded/no_flush.c -p hidden --time-limit 0.1")
        .says("flush the output");
    dir.run("grade hidden/submissions/wrong_answer/bad_then_loop.c -p hidden")
        .says("dialogue")
        .says(">");
}
