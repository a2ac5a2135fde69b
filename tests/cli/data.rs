//! Test data is bytes on disk, and every command agrees on what they mean.

use std::fs;
use std::process::Stdio;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::harness::*;

const COUNT: &str = "int main() { long sum = 0; for (int c; (c = getchar()) != EOF;) sum += c; printf(\"%ld\\n\", sum); }";

#[test]
fn binary_data_is_never_altered_and_windows_text_is_unless_told_not_to() {
    let dir = TestDir::new();
    dir.write("kiwi.c", with_headers(COUNT));
    let inputs: [&[u8]; 5] = [
        b"1\x002\x003\x00\r\x00\n\x00",
        b"\xff\xfe\x01\x00\x02\x00",
        b"\x89PNG\r\n\x1a\n",
        b"\xef\xbb\xbf12\r\n",
        &utf16("12\r\n"),
    ];
    for (number, input) in inputs.iter().enumerate() {
        let seen = if number < 3 { input } else { &b"12\n"[..] };
        dir.write(&format!("p/{number}.in"), input).write(
            &format!("p/{number}.ans"),
            seen.iter().map(|byte| u32::from(*byte)).sum::<u32>().to_string(),
        );
    }
    let results = dir.grade("kiwi.c -p p");
    assert_eq!(verdicts(results.of("kiwi")), ["AC"; 5]);
    assert!(
        matches!(results.list("warnings"), [only] if text(only).contains("converted 2 test files"))
    );
    assert_eq!(
        verdicts(dir.grade("kiwi.c -p p --exact-data").of("kiwi")),
        ["AC", "AC", "AC", "WA", "WA"]
    );
}

#[test]
#[ignore = "slow without optimisation; .ci/run runs it"]
fn the_judge_stays_small_with_300_mb_in_and_60_mb_out() {
    let dir = TestDir::new();
    dir.write("kiwi.c", with_headers("int main() { for (int i = 0; i < 10000000; i++) fputs(\"hello\\n\", stdout); puts(\"!\"); }"));
    dir.write("greet/1.ans", "hello\n".repeat(10_000_000));
    fs::File::create(dir.path("greet/1.in")).unwrap().set_len(300_000_000).unwrap();
    let mut judge = dir
        .command("grade kiwi.c -p greet --time-limit 20 --csv out.csv")
        .stdout(Stdio::null())
        .spawn()
        .unwrap();
    let mut peak = 0;
    wait_until(|| {
        let status = fs::read_to_string(format!("/proc/{}/status", judge.id())).unwrap_or_default();
        peak = status
            .split("VmHWM:")
            .nth(1)
            .and_then(|rest| rest.split_whitespace().next()?.parse().ok())
            .unwrap_or(peak);
        judge.try_wait().unwrap().is_some()
    });
    assert!(judge.wait().unwrap().success() && dir.read("out.csv").contains("kiwi,,0,0"));
    assert!((1..64 << 10).contains(&peak), "{peak} KiB");
}

#[test]
fn a_dry_run_reads_no_test_data() {
    let dir = TestDir::of_ordinary_user();
    dir.write("kiwi.c", HELLO);
    succeed(std::process::Command::new("chmod").arg("0").arg(dir.path("greet/1.in")));
    dir.run("grade kiwi.c -p greet --dry-run").exits(0);
    dir.run("grade kiwi.c -p greet").exits(2).says("1.in");
}

#[test]
fn an_answer_above_the_output_limit_is_named() {
    let dir = TestDir::new();
    dir.write("greet/1.ans", "hello ".repeat(400_000)).write("kiwi.c", HELLO);
    dir.run("grade kiwi.c -p greet --output-limit 1").says("larger than the output limit");
}

proptest! {
    #![proptest_config(Config { cases: 6, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn check_and_grade_agree(outputs in prop::collection::vec("\u{feff}?[ \n]?(hello|HELLO|hell|hello x)(\r\n|\u{a0}|\t|\0)?", 8)) {
        let dir = TestDir::new();
        dir.add_tests("greet", outputs.len());
        let cases: String = outputs.iter().enumerate().map(|(index, output)| {
            dir.write(&format!("{}.out", index + 1), output);
            let bytes: String = output.bytes().map(|byte| format!("\\{byte:03o}")).collect();
            format!("if (n == {}) fwrite(\"{bytes}\", 1, {}, stdout);", index + 1, output.len())
        }).collect();
        dir.write("kiwi.c", with_headers(&format!("int main() {{ int n; scanf(\"%d\", &n); {cases} }}")));
        let checked = (1..=outputs.len()).map(|n| ["AC", "WA"][dir.run(&format!("check greet greet/{n}.in {n}.out")).code as usize]);
        prop_assert_eq!(verdicts(dir.grade("kiwi.c -p greet").of("kiwi")), checked.collect::<Vec<_>>());
    }

    #[test]
    fn merged_shards_equal_one_run(files in prop::collection::btree_map("(kiwi|lime|fig|plum)/(greet|other|ex1)", 0..3usize, 4..8), shards in 1..5usize) {
        let dir = TestDir::new();
        dir.add_tests("other", 2);
        dir.write("class/pear/greet.c", HELLO);
        for (name, kind) in files {
            dir.write(&format!("class/{name}.c"), [HELLO, "int main() {}", "oops"][kind]);
        }
        let flags = "class -p greet -p other --layout class";
        let parts = (1..=shards).map(|index| {
            dir.run(&format!("grade {flags} --shard {index}/{shards} --json {index}.json")).exits(0);
            format!("{index}.json ")
        });
        let merged = dir.run(&format!("report {} --json -", parts.collect::<String>())).exits(0).results();
        prop_assert_eq!(merged.untimed(), dir.grade(flags).untimed());
    }
}
