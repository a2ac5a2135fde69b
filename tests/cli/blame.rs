//! The machine and the jury are never the contestant's fault, and nothing doubtful is cached.

use std::fs;
use std::process::{Child, Stdio};

use rustix::process::{Pid, Signal, kill_process};

use crate::harness::*;

/// Only processes that descend from the test's own.
fn descendants(process: u32) -> Vec<u32> {
    let threads = fs::read_dir(format!("/proc/{process}/task")).into_iter().flatten().flatten();
    let lists =
        threads.filter_map(|thread| fs::read_to_string(thread.path().join("children")).ok());
    let children: Vec<u32> =
        lists.collect::<String>().split_whitespace().map(|id| id.parse().unwrap()).collect();
    children.iter().flat_map(|child| descendants(*child)).chain(children.clone()).collect()
}

fn signal(process: u32, signal: Signal) {
    let _ = kill_process(Pid::from_raw(process as i32).unwrap(), signal);
}

fn start(dir: &TestDir, flags: &str) -> Child {
    dir.command(&format!("grade kiwi.c --json - {flags}"))
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap()
}

#[test]
fn an_inherited_ulimit_is_je_and_names_itself() {
    let dir = TestDir::new();
    dir.write("kiwi.c", with_headers("int main() { volatile char *all = malloc(900 << 20); all[0] = 1; spin(1.3); puts(\"hello\"); }"));
    for flag in ["-v 800000", "-t 1"] {
        let script = format!("ulimit {flag} && \"$0\" grade kiwi.c -p greet --time-limit 5 -j1");
        run(dir.tool("sh").args(["-c", &script, VERDIKT]))
            .exits(3)
            .says(&format!("ulimit {}", &flag[..2]));
    }
    assert_verdict(dir.grade("kiwi.c -p greet --time-limit 5").of("kiwi"), "AC", "");
}

#[test]
fn a_compiler_that_is_killed_from_outside_is_no_compile_error() {
    let dir = TestDir::new();
    dir.write("kiwi.c", format!("{HELLO}#define TEN(it) it it it it it it it it it it\nint table[] = {{TEN(TEN(TEN(TEN(TEN(ONE)))))}};").replace("#include", "#define ONE 1, 1, 1, 1,\n#include"));
    let mut judge = start(&dir, "-p greet");
    wait_until(|| {
        let is_compiler = |process: &u32| {
            fs::read_to_string(format!("/proc/{process}/comm")).is_ok_and(|name| name == "cc1\n")
        };
        descendants(judge.id())
            .into_iter()
            .filter(is_compiler)
            .for_each(|compiler| signal(compiler, Signal::KILL));
        judge.try_wait().unwrap().is_some()
    });
    assert_ne!(
        Finished::from(judge.wait_with_output().unwrap()).results().of("kiwi")["verdict"],
        "CE"
    );
    assert_verdict(dir.grade("kiwi.c -p greet").of("kiwi"), "AC", "");
}

#[test]
fn a_suspended_judge_costs_no_time() {
    let dir = TestDir::new();
    let name = ProcessName::new(&dir);
    dir.write(
        "kiwi.c",
        with_headers(&format!(
            "int main() {{ prctl(PR_SET_NAME, {:?}); spin(0.2); puts(\"hello\"); }}",
            name.0
        )),
    );
    let judge = start(&dir, "-p greet --time-limit 0.4");
    wait_until(|| name.count() > 0);
    let all = [vec![judge.id()], descendants(judge.id())].concat();
    all.iter().for_each(|process| signal(*process, Signal::STOP));
    std::thread::sleep(std::time::Duration::from_secs(3));
    all.iter().for_each(|process| signal(*process, Signal::CONT));
    assert_verdict(
        Finished::from(judge.wait_with_output().unwrap()).results().of("kiwi"),
        "AC",
        "",
    );
}

fn interaction(interactor: &str, submission: &str) -> serde_json::Value {
    let dir = TestDir::new();
    dir.add_tests("p/data/secret", 1);
    dir.write("p/problem.yaml", "validation: custom interactive").write("p/.timelimit", "0.2");
    dir.write("p/output_validators/v.c", with_headers(interactor))
        .write("kiwi.c", with_headers(submission));
    dir.grade("kiwi.c -p p").of("kiwi").clone()
}

#[test]
fn the_interactors_time_is_not_the_submissions() {
    for delay in ["sleep(2)", "spin(2)"] {
        let result = interaction(
            &format!(
                "int main() {{ {delay}; puts(\"1\"); fflush(stdout); getchar(); return 42; }}"
            ),
            "int main() { putchar(getchar()); }",
        );
        assert_verdict(&result, "AC", "");
    }
}

#[test]
fn a_flood_of_questions_with_no_reply_read_is_tle() {
    let result = interaction(
        "int main() { while (getchar() != EOF) puts(\"no\"), fflush(stdout); return 43; }",
        "int main() { for (;;) puts(\"?\"); }",
    );
    assert_verdict(&result, "TLE", "has not read");
}

#[test]
fn the_cache_notices_a_change_in_a_readable_folder_and_says_what_it_gave() {
    let dir = TestDir::new();
    let folder = dir.path("shared");
    dir.write("shared/all.h", HELLO)
        .write("kiwi.c", format!("#include \"{}/all.h\"", folder.display()));
    dir.write("config/verdikt/languages.toml", format!("[languages.c]\nreadable = [{folder:?}]"));
    assert_verdict(dir.grade("kiwi.c -p greet").of("kiwi"), "AC", "");
    dir.run("grade kiwi.c -p greet").says("1 of 1 result came from the cache; --no-cache");
    dir.write("shared/all.h", HELLO.replace("hello", "howdy"));
    assert_verdict(dir.grade("kiwi.c -p greet").of("kiwi"), "WA", "");
}
