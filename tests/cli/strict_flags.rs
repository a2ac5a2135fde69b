//! Under strict flags a compile error is still the contestant's. Under wrong flags it is not.

use crate::harness::*;

/// Grades one file alone, so that no other submission shows that the compiler works.
#[track_caller]
fn assert_compiled_with(language: &str, command: &str, file: &str, source: &str, verdict: &str) {
    let words: Vec<&str> = command.split_whitespace().collect();
    if !have(words[0]) {
        return;
    }
    let dir = TestDir::new();
    let step = [&["{tool}"], &words[1..], &["{sources}"]].concat();
    let table = format!("[languages.{language}]\ncompile = [{step:?}]");
    dir.write("config/verdikt/languages.toml", table).write(file, source);

    let results = dir.run(&format!("grade {file} -p greet --language {language} --json -"));
    let submission = &results.results().0["submissions"][0];
    assert_eq!(submission["verdict"], verdict, "{command}\n{submission:#}");
}

#[track_caller]
fn assert_ce(language: &str, file: &str, command: &str) {
    assert_compiled_with(language, command, file, "no program", "CE");
}

#[test]
fn a_warning_that_is_made_an_error_is_ce() {
    let unused = "int main(void) { int unused; return 0; }\n";
    for flags in [
        "-Wall -Wextra -Werror -ansi -pedantic",
        "-Wall -Werror -std=c2x -Wstrict-prototypes -Wold-style-definition -Wmissing-prototypes",
        "-Wall -Werror -Wtraditional",
        "-Wall -Werror -Dputs=banned",
    ] {
        assert_compiled_with("c", &format!("gcc {flags} -o verdikt.out"), "a.c", unused, "CE");
    }
}

#[test]
fn a_crash_under_strict_flags_is_rte() {
    let command = "gcc -Wall -Werror -ansi -pedantic -o verdikt.out";
    assert_compiled_with("c", command, "a.c", "int main(void) { return 3; }\n", "RTE");
}

#[test]
fn flags_under_which_nothing_compiles_are_je() {
    for flags in ["-Wno-such -Wsuch", "-Werror -std=c++17", "-nostdinc", "-lno-such-library"] {
        assert_compiled_with("c", &format!("gcc {flags} -o verdikt.out"), "a.c", HELLO, "JE");
    }
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn native_languages_may_have_every_warning() {
    let cpp = "g++ -ansi -pedantic-errors -Wall -Wextra -Weffc++ -Werror -o verdikt.out";
    assert_ce("cpp", "a.cpp", cpp);
    let rust = "rustc -D warnings -D missing-docs -D unused -F unsafe-code -o verdikt.out";
    assert_ce("rust", "a.rs", rust);
    assert_ce("haskell", "a.hs", "ghc -rtsopts -Weverything -Werror -o verdikt.out");
    assert_ce("pascal", "a.pas", "fpc -Miso -vwnh -Sewnh -overdikt.out");
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn languages_with_a_runtime_may_have_every_warning() {
    assert_ce("java", "a.java", "javac -J-Xmx1g -Xlint:all -Xdoclint:all -Werror -d .");
    assert_ce(
        "csharp",
        "a.cs",
        "mcs -warn:4 -warnaserror -doc:a.xml -langversion:ISO-1 -out:verdikt.exe",
    );
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn kotlin_may_have_every_warning() {
    let command = "kotlinc -J-Xmx1g -J-XX:TieredStopAtLevel=1 -Werror -progressive \
        -include-runtime -d verdikt.jar";
    assert_ce("kotlin", "a.kt", command);
}
