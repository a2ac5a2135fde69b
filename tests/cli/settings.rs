//! Settings from several layers, and what the cache and `report` make of them.

use crate::harness::*;

const CHECKER: &str = "int main(void) { return 0; }";

#[test]
fn a_problems_false_outranks_a_true_at_the_top() {
    let dir = TestDir::new();
    dir.write("greet.c", HELLO.replace(";", "; return 3;"));
    for (own, verdict) in [("", "AC"), ("ignore_exit_code = false", "RTE")] {
        let course = format!("ignore_exit_code = true\n[problems.greet]\npath = 'greet'\n{own}");
        let results = dir.write("course.toml", course).grade("greet.c --course course.toml");
        assert_eq!(results.table("submissions", &["verdict"]), [verdict]);
    }
}

#[test]
fn shards_with_different_settings_are_not_merged() {
    let dir = TestDir::new();
    dir.write("class/kiwi/greet.c", HELLO).write("class/lime/greet.c", HELLO);
    dir.write("one/check.c", CHECKER).write("copy/check.c", CHECKER);
    dir.write("other/check.c", CHECKER.replace('0', "1"));
    let shard = |index: u8, flags: &str| {
        dir.run(&format!("grade class -p greet --shard {index}/2 --json {index}.json {flags}"))
            .exits(0);
        dir.run("report 1.json 2.json")
    };

    shard(1, "--checker one/check.c");
    shard(2, "--checker copy/check.c --debug").exits(0);
    shard(2, "--checker other/check.c").exits(2).says("differs from 1.json in `checker` for greet");
    shard(2, "--checker one/check.c --compile-time-limit 9").exits(2).says("`compile_time_limit`");
}

#[test]
fn a_setting_is_the_same_whether_a_flag_or_the_course_file_gave_it() {
    let dir = TestDir::new();
    dir.write("greet.c", HELLO).write("check.c", CHECKER);
    dir.run("grade greet.c -p greet --ignore-case --checker check.c --json results.json").exits(0);
    let report = || dir.run("report results.json --course course.toml").exits(0);

    dir.write("course.toml", "ignore_case = true\nchecker = 'check.c'\ntime_limit = 2");
    assert!(!report().out.contains("another"), "{}", report().out);

    dir.write("check.c", CHECKER.replace('0', "1"));
    report().says("judged with another `checker`");
}
