//! `--compile-flags`, the compiler's warnings, and variables that are never set.

use crate::harness::*;

const UNUSED: &str =
    "#include <stdio.h>\nint main(void) { int spare; puts(\"hello\"); return 0; }\n";
const C99: &str =
    "#include <stdio.h>\nint main(void) { for (int i = 0; i < 1; i++) puts(\"hello\"); }\n";

/// Adds to `total` in line 4, and prints `word` whatever that holds.
fn unset(word: &str) -> String {
    format!(
        "#include <stdio.h>\nint main(void) {{\n  int total, n;\n  \
         while (scanf(\"%d\", &n) == 1) total += n;\n  \
         fprintf(stderr, \"%d\", total);\n  puts(\"{word}\");\n  return 0;\n}}\n"
    )
}

fn verdict(dir: &TestDir, line: &str) -> String {
    text(&dir.grade(line).0["submissions"][0]["verdict"])
}

#[test]
fn flags_overrule_the_languages_own_and_add_up() {
    let dir = TestDir::new();
    let checks = "#if defined __OPTIMIZE__ || defined ONLINE_JUDGE || !defined __STRICT_ANSI__\n\
        #error\n#endif\n";
    dir.write("a.c", format!("{checks}{UNUSED}"));
    let mut command = dir.command("grade a.c -p greet --json - --compile-flags c=-ansi");
    let results = succeed(command.args(["--compile-flags", "c=-O0 -UONLINE_JUDGE -lm"])).results();

    assert_eq!(results.0["submissions"][0]["verdict"], "AC");
    assert_eq!(
        results.0["problems"][0]["rules"][0],
        "c compiled with -ansi -O0 -UONLINE_JUDGE -lm"
    );
    assert_eq!(verdict(&dir, "a.c -p greet"), "CE");
}

#[test]
fn each_problem_has_its_own_flags_and_the_jury_has_none() {
    let dir = TestDir::new();
    dir.write("strict/1.in", "").write("reference.c", C99);
    dir.write("class/kiwi/greet.c", C99).write("class/kiwi/strict.c", C99);
    dir.write(
        "course.toml",
        "compile_flags.c = ['-ansi']\n\
         [problems.greet]\npath = 'greet'\ncompile_flags.c = []\n\
         [problems.strict]\npath = 'strict'\nreference = 'reference.c'\n\
         compile_flags.cpp = []",
    );
    let results = dir.grade("class --course course.toml");

    assert_eq!(
        results.table("submissions", &["problem", "verdict"]),
        ["greet | AC", "strict | CE"]
    );
    dir.run("run reference.c --compile-flags c=-ansi").exits(2).says("does not compile");
    dir.run(
        "stress reference.c --reference reference.c --start greet/1.in --compile-flags c=-ansi",
    )
    .exits(2)
    .says("does not compile");
}

#[test]
fn flags_that_cannot_be_used_are_refused_once() {
    let dir = TestDir::new();
    dir.write("class/kiwi.c", HELLO).write("class/lime.c", UNUSED);
    dir.write("old.toml", "[languages.c]\ncompile = [['{tool}', '-overdikt.out', '{sources}']]");
    for (flags, message) in [
        ("cobol=-x", "no language is called cobol"),
        ("python=-O", "no compiler that takes flags"),
        ("c=-ansi --languages old.toml", "{compile_flags}"),
        ("c", "as in 'c=-ansi -Wall'"),
        ("c=-fno-such-flag", "a correct program fails with them"),
    ] {
        let ran = dir.run(&format!("grade class -p greet --compile-flags {flags}")).exits(2);
        assert_eq!(ran.err.matches(message).count(), 1, "{}", ran.err);
    }
}

#[test]
fn warnings_are_kept_and_shown_for_a_failing_program() {
    let dir = TestDir::new();
    dir.write("class/kiwi.c", UNUSED).write("class/lime.c", UNUSED.replace("hello", "bye"));
    let results = dir.grade("class -p greet --layout flat --html pages");

    assert!(text(&results.of("kiwi")["compiler_output"]).contains("spare"));
    let open = "<details open><summary>Compiler messages";
    assert!(dir.read("pages/contestants/lime.html").contains(open));
    assert!(!dir.read("pages/contestants/kiwi.html").contains(open));
    dir.run("grade class/lime.c -p greet").says("unused variable");
}

#[test]
fn the_judges_own_warnings_never_become_errors() {
    let dir = TestDir::new();
    dir.write("a.c", UNUSED).write("strict.toml", "[languages.c]\nflags = ['-Werror']");
    assert_eq!(verdict(&dir, "a.c -p greet --compile-flags c=-Werror"), "AC");
    assert_eq!(verdict(&dir, "a.c -p greet --languages strict.toml"), "AC");
    assert_eq!(verdict(&dir, "a.c -p greet --languages strict.toml --compile-flags c=-Wall"), "CE");

    let wrapper = "[languages.c]\ncompile = [['{tool}', '-Werror', '{warnings}', '-overdikt.out', \
        '{sources}']]";
    dir.write("wrapper.toml", wrapper);
    assert_eq!(verdict(&dir, "a.c -p greet --languages wrapper.toml"), "AC");
}

#[test]
fn many_warnings_do_not_hide_the_first_error() {
    let dir = TestDir::new();
    let noisy: String = (0..50).map(|n| format!("void f{n}(void) {{ int spare; }}\n")).collect();
    dir.write("a.c", format!("{noisy}int main(void) {{ return absent; }}\n"));
    dir.run("grade a.c -p greet").says("undeclared");
}

#[test]
fn debug_names_a_variable_that_was_never_set() {
    let dir = TestDir::new();
    let overflow = unset("bye").replace("  return 0;", "  n += 2147483647;\n  return n == 5;");
    dir.write("class/kiwi.c", unset("bye")).write("class/lime.c", unset("hello"));
    dir.write("class/plum.c", overflow.replace("total += n", "total |= n"));
    let mut command =
        dir.command("grade class -p greet --layout flat --debug --hide-tests --html p --json -");
    let results = succeed(command.args(["--compile-flags", "c=-O0 -Werror -ansi"])).results();

    for (name, verdict) in [("kiwi", "WA"), ("lime", "AC")] {
        let submission = results.of(name);
        assert_eq!(submission["verdict"], verdict);
        assert_eq!(submission["diagnosis"]["variable"], "total", "{submission:#}");
        assert!(matches!(submission["diagnosis"]["line"].as_u64(), Some(4 | 5)));
        assert!(dir.read(&format!("p/contestants/{name}.html")).contains("`total` may be used"));
    }
    assert!(text(&results.of("plum")["diagnosis"]["kind"]).contains("signed integer overflow"));
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn a_precompiled_header_is_not_shared_between_flags() {
    let dir = TestDir::new();
    dir.add_tests("other", 1);
    for name in ["kiwi", "lime", "plum", "pear"] {
        let source = format!(
            "#include <bits/stdc++.h>\n// {name}\nint main() {{ assert(!puts(\"x\")); \
             puts(\"hello\"); }}"
        );
        dir.write(&format!("class/{name}/greet.cpp"), &source);
        dir.write(&format!("class/{name}/other.cpp"), &source);
    }
    dir.write(
        "course.toml",
        "[problems.greet]\npath = 'greet'\ncompile_flags.cpp = ['-DNDEBUG', '-lm']\n\
         [problems.other]\npath = 'other'",
    );
    let results = dir.grade("class --course course.toml -j1");
    assert_eq!(
        results.table("submissions", &["problem", "verdict"]),
        ["greet | AC", "other | RTE"].repeat(4)
    );
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn flags_reach_every_compiler() {
    let dir = TestDir::new();
    dir.write("a.c", HELLO);
    for (tool, id) in [
        ("go", "go"),
        ("ghc", "haskell"),
        ("javac", "java"),
        ("kotlinc", "kotlin"),
        ("rustc", "rust"),
    ] {
        if have(tool) {
            dir.run(&format!("grade a.c -p greet --compile-flags {id}=-no-such-flag"))
                .exits(2)
                .says("a correct program fails with them");
        }
    }
}
