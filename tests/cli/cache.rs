//! Regrading and resuming. A result that was not run again keeps its time to the microsecond.

use std::fs;
use std::process::Stdio;

use crate::harness::*;
use crate::reports::graded_class;

const GRADE: &str = "class -p greet";

/// The contestants whose results differ in any way.
fn rerun(before: &Results, after: &Results) -> Vec<String> {
    let pairs = before.list("submissions").iter().zip(after.list("submissions"));
    pairs.filter(|(old, new)| old != new).map(|(old, _)| text(&old["contestant"])).collect()
}

#[test]
fn only_what_has_changed_runs_again() {
    let dir = graded_class();
    let first = dir.grade(GRADE);
    assert!(rerun(&first, &dir.grade(GRADE)).is_empty());
    dir.write("class/team-2/greet.c", HELLO);
    let edited = dir.grade(GRADE);
    assert_eq!(rerun(&first, &edited), ["team-2"]);
    dir.write(
        "flags.toml",
        "[languages.c]\ncompile = [[\"{tool}\", \"-o\", \"verdikt.out\", \"{sources}\"]]",
    );
    for change in [
        "--time-limit 3",
        "--memory-limit 99",
        "--no-sandbox",
        "--no-cache",
        "--languages flags.toml",
    ] {
        assert_eq!(rerun(&edited, &dir.grade(&format!("{GRADE} {change}"))).len(), 5, "{change}");
    }
    dir.write("greet/4.ans", "bye\n");
    let retested = dir.grade(GRADE);
    assert_eq!(verdicts(retested.of("team-4")), ["AC", "AC", "AC", "WA"]);
    assert_eq!(retested.of("team-4")["tests"][0], first.of("team-4")["tests"][0]);
}

#[test]
fn a_killed_run_is_resumed_with_the_same_results() {
    let dir = graded_class();
    let whole = dir.grade(&format!("{GRADE} --no-cache")).untimed();
    for entries in [1, 3, 6, 10] {
        let mut judge =
            dir.command(&format!("grade {GRADE}")).stdout(Stdio::null()).spawn().unwrap();
        wait_until(|| {
            fs::read_dir(dir.path("cache/verdikt/entries")).is_ok_and(|it| it.count() >= entries)
        });
        judge.kill().unwrap();
        judge.wait().unwrap();
    }
    assert_eq!(dir.grade(GRADE).untimed(), whole);
}

#[test]
fn two_runs_share_the_cache_and_damage_is_recomputed() {
    let dir = graded_class();
    let [one, other] = std::thread::scope(|scope| {
        [(); 2].map(|()| scope.spawn(|| dir.grade(GRADE).untimed())).map(|run| run.join().unwrap())
    });
    assert_eq!(one, other);
    for (name, content) in dir.snapshot("cache") {
        let text = String::from_utf8_lossy(&content).replace("\"WA\"", "\"AC\"");
        dir.write(&format!("cache/{name}"), text);
    }
    assert_eq!(dir.grade(GRADE).untimed(), one);
}

#[test]
fn the_cache_is_bounded_and_can_be_cleared() {
    let dir = graded_class();
    let size = || dir.snapshot("cache").iter().map(|(_, content)| content.len()).sum::<usize>();
    dir.write("class/large/greet.c", format!("volatile char table[2 << 20] = {{1}};\n{HELLO}"));
    dir.grade(GRADE);
    assert!(size() > 2 << 20);
    dir.grade(&format!("{GRADE} --cache-limit 1"));
    assert!(size() <= 1 << 20);
    dir.grade(GRADE);
    dir.run("cache --clear").exits(0).says("0 files");
    assert_eq!(size(), 0);
}
