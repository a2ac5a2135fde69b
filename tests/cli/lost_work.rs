//! `grade` loses nothing to Ctrl-C, another shard, a limit on open files or a replaced folder.

use std::fs;
use std::process::{Child, Stdio};

use rustix::process::{Pid, Signal, kill_process};

use crate::harness::*;

const REPORTS: &str = "--json out/r.json --csv out/r.csv --junit out/r.xml --html out/pages \
    --feedback-zip out/fb.zip --gradescope out/gs.json --gradebook sheet.csv \
    --gradebook-out out/sheet.csv";
const KIWI: &str = "class/kiwi_7_assignsubmission_file/greet.c";

fn start(dir: &TestDir, line: &str) -> Child {
    dir.command(line).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

fn interrupt(judge: Child) -> Finished {
    kill_process(Pid::from_child(&judge), Signal::INT).unwrap();
    Finished::from(judge.wait_with_output().unwrap()).exits(130)
}

fn grade_and_interrupt(dir: &TestDir, flags: &str) -> Finished {
    let name = ProcessName::new(dir);
    let stuck = format!("int main() {{ prctl(PR_SET_NAME, {:?}); sleep(90); }}", name.0);
    dir.write(KIWI, with_headers(&stuck));
    let judge = start(dir, &format!("grade class -p greet --time-limit 60 {flags}"));
    wait_until(|| name.count() == 1);
    interrupt(judge)
}

fn moodle_class() -> TestDir {
    let dir = TestDir::new();
    dir.write(KIWI, HELLO);
    dir.write("sheet.csv", "Identifier,Full name,Grade,Maximum Grade\nParticipant 7,kiwi,,10\n");
    dir
}

#[test]
fn ctrl_c_keeps_every_earlier_report() {
    let dir = moodle_class();
    dir.run(&format!("grade class -p greet {REPORTS}")).exits(0);
    let complete = dir.snapshot("out");

    for _ in 0..2 {
        grade_and_interrupt(&dir, &format!("{REPORTS} --since out/r.json"))
            .says("out/r.json, out/r.csv, out/r.xml, out/pages, out/fb.zip, out/gs.json, out/sheet")
            .says("The partial results are in out/r.partial.json");
        assert!(dir.read("out/r.partial.json").contains("\"interrupted\": true"));
        let mut left = dir.snapshot("out");
        left.retain(|(name, _)| name != "r.partial.json");
        assert!(left == complete);
    }
}

#[test]
fn ctrl_c_writes_the_reports_that_replace_nothing() {
    let dir = moodle_class();
    dir.write("out/r.json", "");
    let stopped = grade_and_interrupt(&dir, REPORTS);
    assert!(!stopped.err.contains("were kept"), "{}", stopped.err);
    assert!(dir.read("out/r.json").contains("\"interrupted\": true"));
    for name in ["r.csv", "r.xml", "pages/index.html", "gs.json", "sheet.csv"] {
        assert!(dir.path("out").join(name).exists(), "{name}");
    }
}

#[test]
fn ctrl_c_keeps_the_lock_file() {
    let dir = moodle_class();
    dir.write("course.toml", "[contestants.kiwi]\nscore = { greet = 1 }");
    dir.run("grade class -p greet --course course.toml").exits(0);
    let lock = dir.read("course.lock");
    dir.write("course.toml", "[contestants.kiwi]\nscore = { greet = 0.5 }");
    grade_and_interrupt(&dir, "--course course.toml");
    assert_eq!(dir.read("course.lock"), lock);
}

#[test]
fn shards_share_a_folder_of_sources() {
    let dir = TestDir::new();
    for name in ["fig", "kiwi", "lime"] {
        dir.write(&format!("class/{name}/greet.c"), HELLO);
    }
    let line = |flags: &str| format!("grade class -p greet --dry-run --sources src {flags}");
    let sources = || Vec::from_iter(dir.snapshot("src/greet").into_iter().map(|(name, _)| name));

    let shards = [1, 2, 3].map(|index| start(&dir, &line(&format!("--shard {index}/3"))));
    for shard in shards {
        Finished::from(shard.wait_with_output().unwrap()).exits(0);
    }
    dir.run(&line("--contestant kiwi")).exits(0);
    assert_eq!(sources(), ["fig/greet.c", "kiwi/greet.c", "lime/greet.c"]);

    // A shard still removes its own old files, and those of somebody who has left the class.
    fs::remove_dir_all(dir.path("class/lime")).unwrap();
    fs::rename(dir.path("class/fig/greet.c"), dir.path("class/fig/greet.cpp")).unwrap();
    dir.run(&line("--shard 1/2")).exits(0);
    assert_eq!(sources(), ["fig/greet.cpp", "kiwi/greet.c"]);
}

#[test]
fn there_may_be_more_large_tests_than_open_files() {
    let dir = TestDir::new();
    let generator = "int main(int count, char **words) { printf(\"%70000s\\n\", words[1]); }";
    let copy = "int main() { char word[9]; scanf(\"%8s\", word); printf(\"%70000s\\n\", word); }";
    let tests: String = (1..=45).map(|number| format!("t{number}: wide.c {number}, ")).collect();
    dir.write("p/problem.yaml", "limits: {time_limit: 5}");
    dir.write("p/generators/generators.yaml", format!("data: {{secret: {{data: {{{tests}}}}}}}"));
    dir.write("p/generators/wide.c", with_headers(generator));
    dir.write("p/submissions/accepted/copy.c", with_headers(copy));
    dir.write("kiwi.c", with_headers(copy));

    // The first command makes the tests, and the second finds them in the cache.
    for line in ["grade kiwi.c -p p --strict -j1", "gen p -j1"] {
        let script = format!("ulimit -n 80 && exec \"$0\" {line}");
        succeed(dir.tool("sh").args(["-c", &script, VERDIKT]));
    }
    for number in 1..=45 {
        let expected = " ".repeat(70000 - number.to_string().len()) + &format!("{number}\n");
        assert!(dir.read(&format!("p/data/secret/t{number}.in")) == expected);
        assert!(dir.read(&format!("p/data/secret/t{number}.ans")) == expected);
    }
}

#[test]
fn watch_goes_on_after_its_folder_is_replaced() {
    let dir = TestDir::new();
    let wrong = HELLO.replace("hello", "bye");
    dir.write("top/kiwi/greet.c", &wrong);
    let judge = start(&dir, "grade top/kiwi -p greet --watch --brief --csv out.csv");
    let wait_for = |row: &str| {
        wait_until(|| fs::read_to_string(dir.path("out.csv")).is_ok_and(|csv| csv.contains(row)));
    };
    wait_for("kiwi,,0,0");

    // The folder is removed, then moved away, and then its parent is moved away.
    for moved in [None, Some(("top/kiwi", "old")), Some(("top", "older"))] {
        match moved {
            Some((from, to)) => fs::rename(dir.path(from), dir.path(to)).unwrap(),
            None => fs::remove_dir_all(dir.path("top/kiwi")).unwrap(),
        }
        dir.write("top/kiwi/greet.c", HELLO);
        wait_for("kiwi,,1,1");
        dir.write("top/kiwi/greet.c", &wrong);
        wait_for("kiwi,,0,0");
    }
    interrupt(judge);
}
