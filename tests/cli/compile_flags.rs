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

/// The result of one file on `greet`, with flags that may hold spaces.
fn with_flags(dir: &TestDir, line: &str, flags: &str) -> Results {
    let mut command = dir.command(&format!("grade -p greet --json - {line}"));
    succeed(command.args(["--compile-flags", flags])).results()
}

#[track_caller]
fn assert_with_flags(dir: &TestDir, line: &str, flags: &str, verdict: &str) {
    let results = with_flags(dir, line, flags);
    let submission = &results.list("submissions")[0];
    assert_eq!(submission["verdict"], verdict, "{flags}\n{submission:#}");
}

#[test]
fn the_languages_own_flags_never_cause_a_ce() {
    let dir = TestDir::new();
    let maybe_unset = "#include <stdio.h>\nint main(void) { int a, b = 0, total;\n\
        if (scanf(\"%d\", &a) != 1) return 1;\nif (a >= 0) total = a + b;\n\
        fprintf(stderr, \"%d\", total); puts(\"hello\"); return 0; }\n";
    dir.write("unset.c", maybe_unset).write("macro.c", format!("#define ONLINE_JUDGE\n{HELLO}"));
    assert_with_flags(&dir, "unset.c", "c=-Wall -Werror", "AC");
    assert_with_flags(&dir, "unset.c", "c=-Wall -Werror -O2", "CE");
    assert_with_flags(&dir, "macro.c", "c=-Werror", "AC");
    assert_with_flags(&dir, "macro.c", "c=-Werror -DONLINE_JUDGE=", "AC");

    dir.write("both.c", format!("void absent(void); void f(void) {{ absent(); }}\n{maybe_unset}"));
    let results = with_flags(&dir, "both.c", "c=-Wall -Werror");
    let said = text(&results.list("submissions")[0]["compiler_output"]);
    assert!(said.contains("absent") && !said.contains("uninitialized"), "{said}");
}

#[test]
fn ansi_declares_only_the_names_of_ansi() {
    let dir = TestDir::new();
    dir.write("own.c", format!("#include <limits.h>\n#define MAX_INPUT 100\n{UNUSED}"));
    dir.write("posix.c", UNUSED.replace("int spare;", "fileno(stdin);"));
    assert_with_flags(&dir, "own.c", "c=-Werror -ansi", "AC");
    assert_with_flags(&dir, "posix.c", "c=-Wall -Werror -ansi", "CE");
}

#[test]
fn the_compiler_and_the_program_find_what_the_flags_name() {
    let dir = TestDir::new();
    dir.write("lib/word.h", "const char *word(void);\n");
    dir.write("lib/word.c", "#include \"word.h\"\nconst char *word(void) { return \"hello\"; }\n");
    dir.write("kiwi.c", "#include <stdio.h>\n#include <word.h>\nint main() { puts(word()); }");
    dir.write("bare.c", "#include <stdio.h>\nint main() { puts(word()); }");
    let build = "gcc -fPIC -c lib/word.c && mkdir static shared && ar rc static/libword.a word.o \
        && gcc -shared word.o -o shared/libword.so && chmod 700 lib";
    succeed(dir.tool("sh").args(["-c", build]));

    for flags in [
        "-Ilib lib/word.c",
        "-I lib word.o",
        "-isystem lib -Lstatic -lword",
        "-Ilib -L shared -lword",
        "-Ilib shared/libword.so",
        &format!("-I{} {}", dir.path("lib").display(), dir.path("word.o").display()),
    ] {
        assert_with_flags(&dir, "kiwi.c", &format!("c={flags}"), "AC");
    }
    assert_with_flags(&dir, "bare.c", "c=-include lib/word.h lib/word.c", "AC");
    if has_landlock() {
        assert_with_flags(&dir, "kiwi.c --sandbox landlock", "c=-Ilib -Lshared -lword", "AC");
    }
}

#[test]
fn the_flags_may_bring_the_courses_own_main() {
    let dir = TestDir::new();
    dir.write("lib/driver.c", "void greet(void); int main(void) { greet(); return 0; }");
    dir.write("right.c", HELLO.replace("int main", "void greet")).write("wrong.c", "no C");
    assert_with_flags(&dir, "right.c", "c=lib/driver.c", "AC");
    assert_with_flags(&dir, "wrong.c", "c=lib/driver.c", "CE");
    dir.run("grade right.c -p greet --compile-flags c=lib/driver.c --compile-flags c=-labsent")
        .exits(2)
        .says("cannot find -labsent");
}

#[test]
fn paths_start_at_the_course_file_and_a_changed_header_is_noticed() {
    let dir = TestDir::new();
    dir.write("lab/course.toml", "compile_flags.c = ['-Ilib']");
    dir.write("kiwi.c", "#include <stdio.h>\n#include <word.h>\nint main() { puts(WORD); }");
    for (word, expected) in [("hello", "AC"), ("adieu", "WA")] {
        dir.write("lab/lib/word.h", format!("#define WORD \"{word}\""));
        assert_eq!(verdict(&dir, "kiwi.c -p greet --course lab/course.toml"), expected);
    }
}

#[test]
fn a_named_folder_gives_no_tests_and_no_other_work_away() {
    let dir = TestDir::new();
    let secrets = ["greet/1.ans", "1.ans", "class/lime/own.h", "lime/own.h", "next.c", "link"];
    let checks = secrets.map(|name| format!("#if __has_include(<{name}>)\n#error\n#endif\n"));
    dir.write("class/kiwi/greet.c", format!("#include <course.h>\n{}{HELLO}", checks.concat()));
    dir.write("class/lime/own.h", "")
        .write("next.c", "")
        .write("course.h", "")
        .write("lib/a.h", "");
    std::os::unix::fs::symlink(dir.path("greet/1.ans"), dir.path("lib/link")).unwrap();

    let results = with_flags(&dir, "class", "c=-I. -Igreet -Iclass -Ilib -I..");
    assert_verdict(results.of("kiwi"), "AC", "");
    assert!(results.0["warnings"].to_string().contains("the compile flags name `greet`"));
}

#[test]
fn what_the_flags_do_not_check_is_told() {
    let dir = TestDir::new();
    dir.write("class/kiwi/greet.c", HELLO).write("class/plum/greet.cpp", UNUSED);
    dir.write("class/lime/greet", "#!/bin/sh\necho hello");
    dir.run("grade class -p greet --brief --compile-flags c=-fsanitize=address")
        .says("memory leaks are not found")
        .says("lime's greet: the compile flags for c did not apply")
        .says("plum's greet: the compile flags for c did not apply");
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn java_runs_with_its_class_path_and_its_preview() {
    if !have("javac") {
        return;
    }
    let dir = TestDir::new();
    dir.write(
        "Word.java",
        "public class Word { public static String get() { return \"hello\"; } }",
    );
    let source = "public class Kiwi { public static void main(String[] words) { \
        Object word = Word.get(); System.out.println(word); } }";
    dir.write("class/Kiwi.java", source);
    let build = "javac -d classes Word.java && mkdir lib && jar cf lib/word.jar -C classes . \
        && rm Word.java";
    succeed(dir.tool("sh").args(["-c", build]));
    for flags in ["-cp classes", "-cp .:lib/word.jar", "--class-path=lib/word.jar", "-cp lib/*"] {
        assert_with_flags(&dir, "class/Kiwi.java", &format!("java={flags}"), "AC");
    }

    // Each release has other previews, so the program asks how it was started.
    let version = succeed(dir.tool("javac").arg("-version")).out;
    let release = version.split([' ', '.', '\n']).nth(1).unwrap();
    let started = "java.lang.management.ManagementFactory.getRuntimeMXBean().getInputArguments()";
    let word = format!("{started}.contains(\"--enable-preview\") ? \"hello\" : \"\"");
    dir.write("class/Kiwi.java", source.replace("Word.get()", &word));
    let flags = format!("java=--enable-preview --release {release}");
    assert_with_flags(&dir, "class/Kiwi.java", &flags, "AC");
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
        ("c=-fsanitize=undefined,leak", "`-fsanitize=undefined,leak` cannot work here"),
        ("c=-oprogram", "`-oprogram` cannot work here"),
        ("c=@flags.txt", "`@flags.txt` cannot work here"),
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
