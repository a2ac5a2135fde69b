//! A languages file keeps the meaning that it had in the release that it was written for.

use crate::harness::*;
use crate::released::stored;

#[test]
fn a_language_of_ones_own_takes_nothing_from_a_later_built_in_one() {
    let dir = TestDir::new();
    dir.write("config/verdikt/languages.toml", stored("languages-own-kotlin.toml"));
    dir.write("class/kiwi/greet.kt", "echo hello").write("class/lime/greet.cs", HELLO);

    let results = dir.grade("class -p greet");
    assert_eq!(
        results.table("submissions", &["language", "verdict"]),
        ["kotlin | AC", "csharp | AC"]
    );
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn dotnet_takes_nothing_from_a_csharp_of_ones_own() {
    if !have("dotnet") {
        return;
    }
    let dir = TestDir::new();
    dir.write("config/verdikt/languages.toml", stored("languages-own-kotlin.toml"));
    dir.write("kiwi.cs", "Console.WriteLine(\"hello\");");
    assert_verdict(dir.grade("kiwi.cs -p greet --language dotnet").of("kiwi"), "AC", "");
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn a_change_to_a_built_in_language_keeps_its_other_keys() {
    if !have("kotlinc mcs") {
        return;
    }
    let dir = TestDir::new();
    dir.write("config/verdikt/languages.toml", stored("languages-changed-kotlin.toml"));
    dir.write("class/kiwi/greet.kt", "fun main() = println(System.getProperty(\"word\"))");
    dir.write(
        "class/lime/greet.cs",
        "#if GREET\nclass P { static void Main() { System.Console.Write(\"hello\"); } }\n#endif",
    );

    let results = dir.grade("class -p greet --time-limit 20 --compile-time-limit 120");
    assert_eq!(results.table("submissions", &["verdict"]), ["AC", "AC"], "{:#}", results.0);
}
