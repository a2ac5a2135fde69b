//! Interactive problems, where who failed first must not depend on who exits first.

use crate::harness::*;
use crate::packages::fixture;

#[test]
fn each_sample_gets_what_its_folder_expects() {
    let dir = fixture("hidden");
    dir.run("verify hidden").exits(0).says("No difference was found");
}

#[test]
fn the_first_to_fail_decides_on_every_one_of_100_runs() {
    let dir = fixture("hidden");
    for number in 3..=100 {
        dir.write(&format!("hidden/data/secret/{number}.in"), format!("{}\n", number - 2));
    }
    for (source, verdict) in [
        ("accepted/bisect.c", "AC"),
        ("wrong_answer/bad_then_crash.c", "WA"),
        ("wrong_answer/bad_then_loop.c", "WA"),
        ("run_time_error/at_once.c", "RTE"),
    ] {
        let results = dir.grade(&format!("hidden/submissions/{source} -p hidden --jobs 8"));
        assert_eq!(verdicts(&results.list("submissions")[0]), [verdict; 100], "{source}");
    }
}
