//! `gen` is stopped at each of its steps in turn, and is run twice at once.

use std::fs::{self, File};
use std::process::Stdio;

use walkdir::WalkDir;

use crate::harness::*;

const GENERATORS: &str = "work/p/generators/generators.yaml";
const TESTS: &str = "data: {secret: {data: {a: 'echo.c {seed}', b: 'echo.c b {seed}'}}}";
const ECHO: &str = "int main(int count, char **words) { puts(words[count - 1]); }";
const COPY: &str = "int main() { for (int c; (c = getchar()) != EOF;) putchar(c); }";
const KILL: &str = "signal=KILL";
const FULL_DISK: &str = "error=ENOSPC";
/// The system calls that change a folder. strace skips one with `?` if this machine lacks it.
const STEPS: [&str; 12] = [
    "?mkdir",
    "?mkdirat",
    "?link",
    "linkat",
    "?rename",
    "?renameat",
    "renameat2",
    "?unlink",
    "unlinkat",
    "?rmdir",
    "write",
    "sendfile",
];

type Files = Vec<(String, Vec<u8>)>;

/// Everything that `gen` may change is under `work`.
fn package() -> TestDir {
    let dir = TestDir::new();
    dir.write("work/p/problem.yaml", "limits: {time_limit: 1}").write(GENERATORS, TESTS);
    dir.write("work/p/generators/echo.c", with_headers(ECHO));
    dir.write("work/p/submissions/accepted/copy.c", with_headers(COPY));
    dir.write("copy.c", with_headers(COPY));
    dir
}

fn copy_folder(dir: &TestDir, from: &str, to: &str) {
    if dir.path(to).exists() {
        fs::remove_dir_all(dir.path(to)).unwrap();
    }
    succeed(dir.tool("cp").args(["-a", from, to]));
}

/// With empty folders too.
fn names(dir: &TestDir) -> Vec<String> {
    let entries = WalkDir::new(dir.path("work")).sort_by_file_name().into_iter().flatten();
    entries.map(|entry| entry.relative_path().display().to_string()).collect()
}

fn visible_files(dir: &TestDir) -> Files {
    let mut files = dir.snapshot("work");
    files.retain(|(name, _)| !name.contains(".verdikt-"));
    files
}

/// The numbers of those calls of one kind that touch `work`, as the last run made them.
fn calls_in_work(trace: &str, step: &str) -> Vec<usize> {
    let start = format!("{}(", step.trim_start_matches('?'));
    let calls = trace.lines().filter(|line| line.starts_with(&start));
    let in_work = calls.enumerate().filter(|(_, line)| line.contains("work/"));
    in_work.map(|(index, _)| index + 1).collect()
}

/// Runs `line` from the same start for each step, with `fault` at that step. Then `inspect` sees
/// what is left, and whether that is a whole set. A rerun must end as a run with no fault does.
fn stop_at_each_step(dir: &TestDir, line: &str, fault: &str, inspect: impl Fn(bool)) {
    stop_at_each_step_with(dir, line, fault, &[], inspect);
}

/// `flags` go to strace in every run.
fn stop_at_each_step_with(
    dir: &TestDir,
    line: &str,
    fault: &str,
    flags: &[&str],
    inspect: impl Fn(bool),
) {
    let traced = |more: &[&str]| {
        copy_folder(dir, "start", "work");
        let mut strace = dir.tool("strace");
        strace.args(["-y", "-o", "trace"]).args(flags).args(more);
        run(strace.arg(VERDIKT).args(line.split(' ')))
    };
    let old = visible_files(dir);
    copy_folder(dir, "work", "start");
    // This fills the cache, so that all later runs make the same calls.
    dir.run(line).exits(0);
    let new = visible_files(dir);
    let finished = (names(dir), dir.snapshot("work"));
    traced(&[]).exits(0);
    let trace = dir.read("trace");

    let mut stops = 0;
    for step in STEPS {
        // strace takes one fault for each kind of call.
        if flags.iter().any(|flag| flag.contains(&format!("={step}:"))) {
            continue;
        }
        for number in calls_in_work(&trace, step) {
            let injection = format!("--inject={step}:{fault}:when={number}");
            println!("{injection}");
            if traced(&[&injection]).code != 0 {
                stops += 1;
            }
            let left = visible_files(dir);
            inspect(left == old || left == new);

            dir.run(line).exits(0);
            assert_eq!(names(dir), finished.0);
            assert!(dir.snapshot("work") == finished.1);
        }
    }
    assert!(stops >= 5, "it was stopped only {stops} times");
}

#[test]
fn replaced_tests_are_all_old_or_all_new_and_edits_are_kept() {
    if !have("strace") {
        return;
    }
    for fault in [KILL, FULL_DISK] {
        let dir = package();
        dir.run("gen work/p --seed 1").exits(0);
        dir.write("work/p/data/secret/a.ans", "edited\n").write("work/p/data/notes.txt", "mine");
        stop_at_each_step(&dir, "gen work/p --seed 2", fault, |is_whole| {
            assert!(is_whole);
            // The manifest that counts is that of the files.
            let seed = if dir.read("work/p/data/secret/a.ans") == "edited\n" { 1 } else { 2 };
            dir.run("gen work/p --check").says(&format!("of seed {seed}"));
        });
        assert_eq!(dir.read("work/p/data/secret/a.ans.edited-1"), "edited\n");
    }
}

#[test]
fn tests_that_were_only_partly_added_are_not_graded_silently() {
    if !have("strace") {
        return;
    }
    let dir = package();
    dir.write("work/p/data/secret/own.in", "1\n").write("work/p/data/secret/own.ans", "1\n");
    stop_at_each_step(&dir, "gen work/p --seed 2", KILL, |is_whole| {
        if !is_whole {
            let graded = dir.run("grade copy.c -p work/p --strict").exits(0);
            graded.says("`verdikt gen` was stopped");
        }
    });
}

#[test]
fn a_plain_folder_is_repaired() {
    if !have("strace") {
        return;
    }
    let dir = TestDir::new();
    dir.write("work/p/1.in", "1\n").write("work/p/2.in", "2\n");
    dir.write("copy.c", with_headers(COPY)).write("hello.c", HELLO);
    stop_at_each_step(&dir, "gen work/p --reference copy.c", KILL, |is_whole| {
        if !is_whole {
            dir.run("grade copy.c -p work/p").says("`verdikt gen` was stopped");
        }
    });
    stop_at_each_step(&dir, "gen work/p --reference hello.c", KILL, |is_whole| assert!(is_whole));
}

#[test]
fn a_folder_of_nothing_but_tests_is_repaired() {
    if !have("strace") {
        return;
    }
    let dir = package();
    fs::create_dir(dir.path("work/out")).unwrap();
    for line in ["gen work/p --out work/out", "gen work/p --out work/out --seed 2"] {
        stop_at_each_step(&dir, line, KILL, |is_whole| assert!(is_whole));
    }
}

#[test]
#[ignore = "slow without optimisation; .ci/run runs it"]
fn the_tests_of_a_built_in_problem_are_repaired() {
    if !have("strace") {
        return;
    }
    let dir = TestDir::new();
    dir.run("gen domino --out work").exits(0);
    dir.write("work/domino/007.in", "1 2\n");
    // The steps before the swap are the same for each of the 200 files, so one stands for all.
    let old = visible_files(&dir);
    for step in ["linkat:when=100", "renameat2:when=1"] {
        let mut strace = dir.tool("strace");
        strace.args(["-o", "trace", &format!("--inject={step}:{KILL}"), VERDIKT]);
        run(strace.args(["gen", "domino", "--out", "work"])).exits(-1);
        assert!(visible_files(&dir) == old);
    }
    dir.run("gen domino --out work").exits(0);
    dir.run("gen domino --out work --check").exits(0);
    assert_eq!(dir.read("work/domino/007.in.edited-1"), "1 2\n");
    assert_eq!(dir.snapshot("work").len(), old.len() + 1);
}

#[test]
fn a_file_system_that_cannot_swap_folders_loses_nothing() {
    if !have("strace") {
        return;
    }
    let dir = package();
    dir.write("work/p/data/secret/own.in", "1\n").write("work/p/data/secret/own.ans", "1\n");
    dir.run("gen work/p").exits(0);
    let cannot_swap = ["--inject=renameat2:error=EINVAL"];
    stop_at_each_step_with(&dir, "gen work/p --seed 2", KILL, &cannot_swap, |is_whole| {
        if !is_whole {
            dir.run("grade copy.c -p work/p").says("`verdikt gen` was stopped");
        }
    });
}

#[test]
fn a_second_gen_waits_for_the_first() {
    let dir = package();
    dir.write("work/plain/1.in", "1\n");
    fs::create_dir(dir.path("work/out")).unwrap();
    for (folder, line) in [
        ("work/p", "gen work/p"),
        ("work/plain", "gen work/plain --reference copy.c"),
        ("work/out", "gen work/p --out work/out"),
    ] {
        let before = dir.snapshot(folder);
        let first = File::open(dir.path(folder)).unwrap();
        first.lock().unwrap();
        let log = File::create(dir.path("log")).unwrap();
        let mut second = dir.command(line).stdout(Stdio::null()).stderr(log).spawn().unwrap();
        wait_until(|| dir.read("log").contains("waiting for another command"));
        assert_eq!(dir.snapshot(folder), before);

        first.unlock().unwrap();
        assert!(second.wait().unwrap().success());
        dir.run(&format!("{line} --check")).exits(0);
    }
}

#[test]
fn several_at_once_leave_one_whole_set() {
    let dir = package();
    for flags in ["", "--out work/out"] {
        let runs = [1, 2, 3, 4].map(|seed| {
            let mut command = dir.command(&format!("gen work/p --seed {seed} {flags}"));
            command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
        });
        for child in runs {
            Finished::from(child.wait_with_output().unwrap()).exits(0);
        }
        dir.run(&format!("gen work/p --check {flags}")).exits(0);
    }
    assert!(!names(&dir).concat().contains("edited"));
}

#[test]
fn new_answers_in_a_generated_folder_keep_its_inputs() {
    let dir = package();
    dir.run("gen work/p --seed 2 --out out").exits(0);
    let input = dir.read("out/p/secret/a.in");
    dir.write("hello.c", HELLO).run("gen out/p --reference hello.c").exits(0);
    assert_eq!(dir.read("out/p/secret/a.in"), input);
    assert_eq!(dir.read("out/p/secret/a.ans"), "hello\n");
}
