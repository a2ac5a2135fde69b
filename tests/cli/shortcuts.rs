//! What saves time must change no verdict, and must say what it left out.

use crate::harness::*;

#[test]
fn a_group_is_given_up_after_time_outs_in_a_row() {
    let dir = TestDir::new();
    ["p/group1", "p/group2"].iter().for_each(|group| dir.add_tests(group, 5));
    dir.write(
        "kiwi.c",
        with_headers("int main() { if (getchar() != '2') spin(5); puts(\"hello\"); }"),
    );
    let ran = dir
        .run("grade kiwi.c -p p --time-limit 0.1 --max-timeouts 2 --json -")
        .says("after 2 time-outs in a row");
    assert_eq!(verdicts(ran.results().of("kiwi")), ["TLE", "AC", "TLE", "TLE", "SKIP"].repeat(2));
}

#[test]
fn failing_fast_by_score_skips_only_what_cannot_count() {
    let dir = TestDir::new();
    ["p/group1", "p/group2"].iter().for_each(|group| dir.add_tests(group, 3));
    dir.write("p/group1/2.ans", "bye").write("kiwi.c", HELLO);
    let results = dir.grade("kiwi.c -p p --scoring group --fail-fast=score");
    assert_eq!(verdicts(results.of("kiwi")), ["AC", "WA", "SKIP", "AC", "AC", "AC"]);
    assert_eq!(
        results.table("submissions", &["score", "notes"]),
        ["3 | [\"skipped 1 test that could not change the score\"]"]
    );
    assert_eq!(dir.grade("kiwi.c -p p --fail-fast=score").of("kiwi")["score"], 5);
}

#[test]
fn waiting_programs_hold_no_core() {
    let dir = TestDir::new();
    dir.add_tests("greet", 6);
    let name = ProcessName::new(&dir);
    dir.write(
        "kiwi.c",
        with_headers(&format!(
            "int main() {{ prctl(PR_SET_NAME, {:?}); sleep(4); puts(\"hello\"); }}",
            name.0
        )),
    );
    let mut judge = dir
        .command("grade kiwi.c -p greet -j2 --memory-limit 32 --strict")
        .stdout(std::process::Stdio::null())
        .spawn()
        .unwrap();
    wait_until(|| name.count() > 2);
    assert!(judge.wait().unwrap().success());
}

#[test]
#[ignore = "a slow compiler; .ci/run runs it"]
fn a_precompiled_header_changes_nothing_that_compiles() {
    if !have("g++") {
        return;
    }
    let dir = TestDir::new();
    let main = "int main() { std::cout << \"hello\"; }";
    for number in 0..4 {
        dir.write(
            &format!("class/a{number}/greet.cpp"),
            format!("#include <bits/stdc++.h>\nint number = {number};\n{main}"),
        );
    }
    dir.write("class/bare/greet.cpp", main);
    let checked = "#ifndef _GLIBCXX_DEBUG_VECTOR\n#error\n#endif";
    dir.write(
        "class/checked/greet.cpp",
        format!("#define _GLIBCXX_DEBUG\n#include <bits/stdc++.h>\n{checked}\n{main}"),
    );
    assert_eq!(
        dir.grade("class -p greet -j1").table("submissions", &["verdict"]),
        ["AC", "AC", "AC", "AC", "CE", "AC"]
    );
    assert!(dir.snapshot("cache").iter().any(|(_, content)| content.starts_with(b"gpch")));
}
