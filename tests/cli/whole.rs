//! A package is read whole, or the rest is named.

use crate::harness::*;

const CURRENT: &str = "problem_format_version: 2025-09\nlimits: {time_limit: 1}\n";

fn package(settings: &str, validator: Option<&str>) -> TestDir {
    let dir = TestDir::new();
    dir.write("p/problem.yaml", settings).write("kiwi.c", HELLO);
    if let Some(body) = validator {
        let say = "char **given; void say(char *file, char *text) { chdir(given[3]); fputs(text, fopen(file, \"w\")); fflush(0); }";
        let folder =
            if settings.contains("2025") { "output_validator" } else { "output_validators" };
        dir.write(
            &format!("p/{folder}/v.c"),
            with_headers(&format!(
                "{say} int main(int count, char **words) {{ given = words; {body} }}"
            )),
        );
    }
    dir
}

#[test]
fn a_missing_answer_is_named_and_is_no_wrong_answer() {
    let dir = package("validation: custom", Some("return 43;"));
    dir.write("p/data/secret/1.in", "1\n");
    dir.run("grade kiwi.c -p p").exits(3).says("secret/1.ans is missing");
}

#[test]
fn a_score_never_exceeds_the_maximum() {
    let dir = package(
        "type: scoring\nvalidation: custom",
        Some("say(\"score.txt\", \"50\"); return 42;"),
    );
    dir.add_tests("p/data/secret", 1);
    dir.run("grade kiwi.c -p p").exits(3).says("custom score");
    dir.write("p/problem.yaml", "type: scoring\nvalidation: custom score");
    assert_eq!(
        dir.grade("kiwi.c -p p --scoring test").table("submissions", &["score", "max_score"]),
        ["1 | 1"]
    );
}

#[test]
fn require_pass_is_transitive() {
    let dir = package(&format!("{CURRENT}type: scoring"), None);
    for (group, settings) in [
        ("a", "max_score: 20"),
        ("b", "max_score: 30\nrequire_pass: secret/a"),
        ("c", "max_score: 50\nrequire_pass: secret/b"),
    ] {
        dir.add_tests(&format!("p/data/secret/{group}"), 1);
        dir.write(&format!("p/data/secret/{group}/test_group.yaml"), settings);
    }
    assert_eq!(dir.grade("kiwi.c -p p").of("kiwi")["score"], 100);
    dir.write("p/data/secret/a/1.ans", "bye");
    assert_eq!(dir.grade("kiwi.c -p p").of("kiwi")["score"], 0);
}

#[test]
fn arguments_arrive_as_they_were_typed() {
    let dir = package(
        CURRENT,
        Some("for (int i = 4; i < count; i++) fprintf(stderr, \"%s \", words[i]); return 43;"),
    );
    dir.add_tests("p/data/secret", 1);
    dir.write(
        "p/data/secret/test_group.yaml",
        "output_validator_args: [no, y, off, 010, 1.50, 1e9]",
    );
    assert_verdict(dir.grade("kiwi.c -p p").of("kiwi"), "WA", "no y off 010 1.50 1e9");
}

#[test]
fn contestants_get_the_team_message_and_never_the_judges() {
    let dir = package(
        CURRENT,
        Some(
            "say(\"judgemessage.txt\", \"SECRET\"); say(\"teammessage.txt\", \"HINT\"); return 43;",
        ),
    );
    dir.add_tests("p/data/secret", 1);
    for flags in ["", "--hide-tests"] {
        dir.run(&format!("grade kiwi.c -p p --html pages --gradescope out.json {flags}"))
            .says("SECRET");
        for content in [dir.read("pages/contestants/kiwi.html"), dir.read("out.json")] {
            assert!(content.contains("HINT") && !content.contains("SECRET"), "{content}");
        }
    }
}

#[test]
fn verify_tries_the_validators_own_tests_and_the_time_margins() {
    let dir = package(CURRENT, None);
    for (folder, output) in [
        ("secret", ""),
        ("invalid_input", ""),
        ("invalid_output", "hello"),
        ("valid_output", "bye"),
    ] {
        dir.add_tests(&format!("p/data/{folder}"), 1);
        if !output.is_empty() {
            dir.write(&format!("p/data/{folder}/1.out"), output);
        }
    }
    dir.write("p/input_validators/any.c", "int main() { return 42; }");
    for (folder, seconds) in [("accepted", 0.6), ("time_limit_exceeded", 1.3)] {
        dir.write(
            &format!("p/submissions/{folder}/a.c"),
            with_headers(&format!("int main() {{ spin({seconds}); puts(\"hello\"); }}")),
        );
    }
    let ran = dir
        .run("verify p")
        .exits(1)
        .says("Found 5 differences")
        .says("no input validator rejects invalid_input/1");
    ran.says("accepts invalid_output/1.out")
        .says("rejects valid_output/1.out")
        .says("margin of 2")
        .says("margin of 1.5");
    dir.run("verify greet").exits(0).says("no input validator ran, and no submission");
}

#[test]
fn one_test_shows_the_margin_and_the_others_still_need_their_verdicts() {
    let dir = package(CURRENT, None);
    dir.add_tests("p/data/secret", 3);
    let verify = |first: &str, second: &str, last: &str| {
        let body = format!(
            "int main() {{ int n; scanf(\"%d\", &n); if (n == 1) {first}; if (n == 2) {second}; if (n == 3) {last}; puts(\"hello\"); }}"
        );
        dir.write("p/submissions/time_limit_exceeded/a.c", with_headers(&body));
        dir.run("verify p --time-limit 0.3")
    };
    verify("spin(0.37)", "spin(9)", "{}").exits(0);
    verify("spin(0.37)", "{}", "spin(0.37)").exits(1).says("margin of 1.5");
    verify("spin(9)", "spin(9)", "return 1").exits(1).says("RTE");
}

#[test]
fn domjudges_expected_scores_are_read() {
    let dir = package("type: scoring", None);
    for group in ["large", "small"] {
        dir.add_tests(&format!("p/data/secret/{group}"), 2);
        dir.write(&format!("p/data/secret/{group}/testdata.yaml"), "accept_score: 10");
    }
    dir.write("p/submissions/accepted/all.c", format!("// @EXPECTED_SCORE@: 20\n{HELLO}"));
    assert_eq!(dir.grade("kiwi.c -p p").table("submissions", &["score", "max_score"]), ["20 | 20"]);
    dir.write("p/submissions/other/all.c", format!("// @EXPECTED_SCORE@: 10\n{HELLO}"));
    dir.run("verify p").exits(1).says("score of 20");
}

#[test]
fn other_judges_settings_and_links_that_lead_outside_are_named() {
    let dir = package(CURRENT, None);
    dir.write("greet/info.toml", "timelimit = 5").write("greet/1.run", "./a.out -x");
    dir.run("grade kiwi.c -p greet").says("info.toml is not read").says("1.run");
    dir.write("p/data/secret/1.ans", "hello");
    std::os::unix::fs::symlink(dir.path("greet/1.in"), dir.path("p/data/secret/1.IN")).unwrap();
    dir.run("grade kiwi.c -p p").exits(2).says("leads outside the package");
}

#[test]
fn files_and_settings_that_are_not_used_are_named() {
    for (settings, file, content, message) in [
        (CURRENT, "more.zip", "", "archives among the tests are not unpacked"),
        (CURRENT, "test_group.yml", "", "its name must end in .yaml"),
        (CURRENT, "test_group.yaml", "max_score: 30", "needs `type: scoring`"),
        ("type: scoring", "testdata.yaml", "max_score: 30", "needs `problem_format_version"),
    ] {
        let dir = package(settings, None);
        dir.add_tests("p/data/secret", 1);
        dir.write(&format!("p/data/secret/{file}"), content);
        dir.run("grade kiwi.c -p p").exits(0).says(message);
    }
}

#[test]
fn a_git_lfs_pointer_is_no_test() {
    let dir = TestDir::new();
    let pointer =
        format!("version https://git-lfs.github.com/spec/v1\noid sha256:{:064}\nsize 9\n", 0);
    dir.write("greet/1.ans", pointer).write("kiwi.c", HELLO);
    dir.run("grade kiwi.c -p greet").exits(2).says("git lfs pull");
}
