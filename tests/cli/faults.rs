//! When the judge, the machine or the user is at fault, no contestant is.

use std::fs;
use std::process::Stdio;

use rustix::process::{Pid, Signal, kill_process};
use serde_json::json;

use crate::harness::*;

#[test]
fn a_missing_compiler_is_je_and_is_not_remembered() {
    let dir = TestDir::new();
    dir.write("class/kiwi/greet.c", HELLO).write("class/lime/greet.rs", "fn main() {}");
    dir.write("absent.toml", "[languages.rust]\ntools = [\"no-such-rustc\"]");
    let ran = dir.run("grade class -p greet --languages absent.toml --json - --csv out.csv");
    let results = ran.exits(3).results();
    assert_verdict(results.of("lime"), "JE", "rustup.rs");
    assert_eq!(
        results.table("ranking", &["rank", "contestant", "total"]),
        ["1 | kiwi | 1", "null | lime | null"]
    );
    assert!(dir.read("out.csv").contains(",lime,,JE,,"));
    assert_verdict(dir.grade("class -p greet").of("lime"), "WA", "");
}

#[test]
fn a_compiler_that_fails_on_everything_is_je_not_ce() {
    let dir = TestDir::new();
    dir.write("kiwi.c", HELLO);
    dir.write("broken.toml", "[languages.c]\ncompile = [[\"{tool}\", \"--no-such-flag\"]]");
    let results =
        dir.run("grade kiwi.c -p greet --languages broken.toml --json -").exits(3).results();
    assert_verdict(results.of("kiwi"), "JE", "no-such-flag");
}

#[test]
fn a_source_that_overwhelms_the_compiler_is_ce_and_the_class_goes_on() {
    let dir = TestDir::new();
    let doubling = |item: &str| -> String {
        let steps = (1..=26).map(|n| format!("#define M{n} M{} M{}\n", n - 1, n - 1));
        format!("#define M0 {item}\n{}", steps.collect::<String>())
    };
    dir.write("class/slow/greet.c", doubling("") + "M26 M26 M26 M26 int main() {}");
    dir.write("class/noisy/greet.c", format!("#error {}\n", "x".repeat(999)).repeat(3000));
    dir.write("class/fine/greet.c", HELLO);
    let results = dir.grade("class -p greet --compile-time-limit 1");
    assert_verdict(results.of("slow"), "CE", "longer than the limit of 1 s");
    assert_verdict(results.of("noisy"), "CE", "");
    assert!(text(&results.of("noisy")["compiler_output"]).len() < 7000);
    assert_verdict(results.of("fine"), "AC", "");

    dir.add_tests("tight/data/secret", 1);
    dir.write("tight/problem.yaml", "limits: {compilation_memory: 100, time_limit: 1}");
    dir.write("hungry.c", doubling("1,") + "int table[] = {M22}; int main() {}");
    assert_verdict(dir.grade("hungry.c -p tight").of("hungry"), "CE", "more than 100 MiB");
}

#[test]
fn without_namespaces_landlock_carries_on_and_without_both_grading_is_refused() {
    let dir = TestDir::new();
    dir.write("kiwi.c", HELLO);
    if !has_landlock() {
        return;
    }
    succeed(dir.tool("cc").args([&in_project("tests/fixtures/refuse.c"), "-o", "refuse"]));
    let grade = |refused: &str, flags: &str| {
        let line = format!("grade kiwi.c -p greet --json - {flags}");
        run(dir.tool(dir.path("refuse")).args([refused, VERDIKT]).args(line.split_whitespace()))
    };
    let results = grade("namespaces", "").exits(0).results();
    assert_eq!(results.0["isolation"], json!(["landlock", "seccomp"]));
    assert_verdict(results.of("kiwi"), "AC", "");
    grade("both", "").exits(3).says("--no-sandbox").says("lsm=");
    let results = grade("both", "--no-sandbox").exits(0).says("could read the answers").results();
    assert_eq!(results.0["isolation"], json!([]));
}

#[test]
fn a_full_disk_is_je() {
    let dir = TestDir::new();
    dir.write("kiwi.c", HELLO);
    let on_small_disk = |size: &str| {
        let script =
            format!("mount -t tmpfs -o size={size} tmpfs tmp && \"$0\" grade kiwi.c -p greet");
        run(dir.tool("unshare").args(["-rm", "sh", "-c", &script, VERDIKT]))
    };
    if have("unshare") && available("mounting a small disk", on_small_disk("64m").code == 0) {
        fs::remove_dir_all(dir.path("cache")).unwrap();
        on_small_disk("8k").exits(3).says("TMPDIR");
        // The source fits here, and the compiler's files do not.
        on_small_disk("12k").exits(3);
        assert_verdict(dir.grade("kiwi.c -p greet").of("kiwi"), "AC", "");
    }
}

#[test]
fn a_wrong_answer_file_is_the_judges_fault() {
    let dir = TestDir::new();
    dir.write("tests/domino/1.in", "pedra(1,2).\n").write("tests/domino/1.ans", "false\n");
    dir.write("kiwi/domino.c", HELLO.replace("hello", "L = [pedra(1,2)]"));
    let results = dir.run("grade kiwi --tests tests --json -").exits(3).results();
    assert_verdict(results.of("kiwi"), "JE", "answer file");
    assert!(results.of("kiwi")["score"].is_null());
}

#[test]
fn a_typed_answer_that_the_solver_contradicts_is_pointed_out() {
    let dir = TestDir::new();
    dir.write("tests/chomp/1.in", "2 1\n").write("tests/chomp/1.ans", "N\n");
    dir.write("kiwi/chomp.c", HELLO.replace("hello", "P"));
    dir.run("grade kiwi --tests tests").exits(0).says("test 1 disagrees with the reference solver");
}

#[test]
fn ctrl_c_reports_what_was_finished_and_leaves_nothing() {
    let dir = TestDir::new();
    let name = ProcessName::new(&dir);
    let stuck = format!("int main() {{ prctl(PR_SET_NAME, {:?}); fork(); sleep(90); }}", name.0);
    dir.write("class/early/greet.c", HELLO).write("class/later/greet.c", with_headers(&stuck));
    let mut command = dir.command("grade class -p greet --jobs 1 --time-limit 60 --json -");
    let judge = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    wait_until(|| name.count() == 2);
    kill_process(Pid::from_child(&judge), Signal::INT).unwrap();
    let results = Finished::from(judge.wait_with_output().unwrap()).exits(130).results();
    assert_eq!(results.table("submissions", &["verdict", "score"]), ["AC | 1", "SKIP | null"]);
    assert_eq!(name.count(), 0);
    assert_eq!(fs::read_dir(dir.path("tmp")).unwrap().count(), 0);
}
