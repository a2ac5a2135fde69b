//! Regrading and resuming. A result that was not run again keeps its time to the microsecond.

use std::fs;
use std::process::Stdio;

use crate::place::*;
use crate::reports::graded_class;

const GRADE: &str = "class -p greet";

/// The contestants whose results differ in any way.
fn rerun(before: &Results, after: &Results) -> Vec<String> {
    let pairs = before.list("submissions").iter().zip(after.list("submissions"));
    pairs.filter(|(old, new)| old != new).map(|(old, _)| text(&old["contestant"])).collect()
}

#[test]
fn only_what_has_changed_runs_again() {
    let place = graded_class();
    let first = place.grade(GRADE);
    assert!(rerun(&first, &place.grade(GRADE)).is_empty());
    place.write("class/team-2/greet.c", GREETING);
    let edited = place.grade(GRADE);
    assert_eq!(rerun(&first, &edited), ["team-2"]);
    place.write(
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
        assert_eq!(rerun(&edited, &place.grade(&format!("{GRADE} {change}"))).len(), 5, "{change}");
    }
    place.write("greet/4.ans", "bye\n");
    let retested = place.grade(GRADE);
    assert_eq!(verdicts(retested.of("team-4")), ["AC", "AC", "AC", "WA"]);
    assert_eq!(retested.of("team-4")["tests"][0], first.of("team-4")["tests"][0]);
}

#[test]
fn a_killed_run_is_resumed_with_the_same_results() {
    let place = graded_class();
    let whole = place.grade(&format!("{GRADE} --no-cache")).untimed();
    for entries in [1, 3, 6, 10] {
        let mut judge =
            place.command(&format!("grade {GRADE}")).stdout(Stdio::null()).spawn().unwrap();
        wait_until(|| {
            fs::read_dir(place.path("cache/verdikt/entries")).is_ok_and(|it| it.count() >= entries)
        });
        judge.kill().unwrap();
        judge.wait().unwrap();
    }
    assert_eq!(place.grade(GRADE).untimed(), whole);
}

#[test]
fn two_runs_share_the_cache_and_damage_is_recomputed() {
    let place = graded_class();
    let [one, other] = std::thread::scope(|scope| {
        [(); 2]
            .map(|()| scope.spawn(|| place.grade(GRADE).untimed()))
            .map(|run| run.join().unwrap())
    });
    assert_eq!(one, other);
    for (name, content) in place.snapshot("cache") {
        let text = String::from_utf8_lossy(&content).replace("\"WA\"", "\"AC\"");
        place.write(&format!("cache/{name}"), text);
    }
    assert_eq!(place.grade(GRADE).untimed(), one);
}

#[test]
fn the_cache_is_bounded_and_can_be_cleared() {
    let place = graded_class();
    let size = || place.snapshot("cache").iter().map(|(_, content)| content.len()).sum::<usize>();
    place
        .write("class/large/greet.c", format!("volatile char table[2 << 20] = {{1}};\n{GREETING}"));
    place.grade(GRADE);
    assert!(size() > 2 << 20);
    place.grade(&format!("{GRADE} --cache-limit 1"));
    assert!(size() <= 1 << 20);
    place.grade(GRADE);
    place.run("cache --clear").exits(0).says("0 files");
    assert_eq!(size(), 0);
}
