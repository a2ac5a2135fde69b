//! `gen`, and which tests `grade` uses.

use crate::harness::*;

#[test]
fn the_committed_tests_are_the_default_seeds() {
    let dir = TestDir::new();
    succeed(dir.command("gen --check --out").arg(in_project("testdata")));
}

#[test]
#[ignore = "slow without optimisation; .ci/run runs it"]
fn a_seed_gives_the_same_bytes_on_one_core_as_on_all() {
    let dir = TestDir::new();
    dir.run("gen --seed 7 --out all").exits(0);
    if have("taskset") {
        let cores = rustix::thread::sched_getaffinity(None).unwrap();
        let core = (0..).find(|&core| cores.is_set(core)).unwrap().to_string();
        succeed(
            dir.tool("taskset").args(["-c", &core, VERDIKT, "gen", "--seed", "7", "--out", "one"]),
        );
        assert!(dir.snapshot("one") == dir.snapshot("all"));
    }
    assert_eq!(dir.snapshot("all").len(), 402);
    dir.run("gen --check --out all").exits(0).says("seed 7");
    dir.run("gen --check --out all --seed 8").exits(1);
}

#[test]
fn regenerating_loses_nothing_that_it_did_not_write() {
    let dir = TestDir::new();
    dir.run("gen domino").exits(0);
    dir.write("testdata/domino/notes/plan.txt", "mine").write("testdata/domino/007.in", "1 2\n");
    dir.run("gen domino --check").exits(1).says("007.in differs");
    dir.run("gen domino --seed 2").exits(0).says("007.in.edited-1");
    assert_eq!(dir.read("testdata/domino/notes/plan.txt"), "mine");
    assert_eq!(dir.read("testdata/domino/007.in.edited-1"), "1 2\n");
    dir.run("gen domino --check").exits(0);

    dir.write("own/chomp/001.in", "1\n");
    dir.run("gen chomp --out own").exits(2).says("was not generated");
    assert_eq!(dir.snapshot("own"), [("chomp/001.in".to_owned(), b"1\n".to_vec())]);
}

#[test]
fn another_legal_order_is_no_difference() {
    let dir = TestDir::new();
    dir.run("gen domino").exits(0);
    let names = (1..=100).map(|number| format!("testdata/domino/{number:03}.ans"));
    let name = names.into_iter().find(|name| dir.read(name).contains("),pedra")).unwrap();
    let answer = dir.read(&name);
    let mut stones: Vec<&str> =
        answer.trim()[11..].trim_end_matches(")]").split("),pedra(").collect();
    stones.swap(0, 1);
    dir.write(&name, format!("L = [pedra({})]\n", stones.join("),pedra(")));
    assert_ne!(dir.read(&name), answer);
    dir.run("gen domino --check").exits(0);
    dir.write(&name, "false\n").run("gen domino --check").exits(1);
}

#[test]
fn grade_says_which_tests_it_used() {
    let dir = TestDir::new();
    dir.write("kiwi/chomp.c", HELLO);
    let used = |flags: &str| {
        let results = dir.grade(&format!("kiwi -p chomp --dry-run {flags}"));
        results.table("problems", &["tests", "tests_sha256"]).remove(0)
    };
    assert!(used("").starts_with("the default seed, 1"));
    dir.run("gen chomp --seed 5").exits(0);
    assert_eq!(used(""), format!("testdata/chomp, {}", used("--seed 5")));
    assert_ne!(used("--seed random"), used("--seed random"));
}

#[test]
fn choosing_one_test_raises_no_doubt_about_the_manifest() {
    let dir = TestDir::new();
    dir.run("gen domino").exits(0);
    let ran = dir.write("domino.c", HELLO).run("grade domino.c -p domino --test 001").exits(0);
    assert!(ran.out.contains("Test 001") && !ran.out.contains("manifest"), "{}", ran.out);
}
