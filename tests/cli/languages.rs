//! Each language, with its real toolchain, inside the sandbox.

use crate::harness::*;

/// The test's input picks what a program does: greet, fail, eat memory, or recurse deeply.
fn assert_language(tool: &str, file: &str, flags: &str) {
    if !have(tool) {
        return;
    }
    let dir = TestDir::new();
    dir.add_tests("greet", 4);
    let source = in_project(&format!("tests/fixtures/languages/{file}"));
    for layer in ["", "--sandbox landlock"].into_iter().filter(|it| it.is_empty() || has_landlock())
    {
        let mut command =
            dir.command(&format!("grade -p greet --time-limit 20 --json - {flags} {layer}"));
        let ran = run(command.arg(&source));
        let results = ran.exits(0).results();
        let submission = &results.list("submissions")[0];
        assert_eq!(verdicts(submission), ["AC", "RTE", "MLE", "AC"], "{layer} {submission:#}");
    }
}

#[test]
fn c() {
    assert_language("gcc", "moods.c", "");
}

#[test]
fn python() {
    assert_language("python3", "moods.py", "");
}

macro_rules! other_languages {
    ($($name:ident: $tool:literal, $file:literal, $flags:literal;)*) => {$(
        #[test]
        #[ignore = "one of many languages; .ci/run runs it"]
        fn $name() { assert_language($tool, $file, $flags); }
    )*};
}

other_languages! {
    cpp: "g++", "moods.cpp", "";
    rust: "rustc", "moods.rs", "";
    pypy: "pypy3", "moods.py", "--language pypy";
    prolog: "swipl", "moods.pl", "";
    java: "javac", "Moods.java", "";
    kotlin: "kotlinc", "moods.kt", "";
    mono: "mcs", "moods.cs", "--language csharp";
    dotnet: "dotnet", "moods.cs", "--language dotnet";
    javascript: "node", "moods.js", "";
    go: "go", "moods.go", "";
    haskell: "ghc", "moods.hs", "";
    pascal: "fpc", "moods.pas", "";
}

#[test]
fn java_is_named_after_its_class_in_the_build_copy_alone() {
    if !have("javac") {
        return;
    }
    let dir = TestDir::new();
    let source = b"package aula.um; // solu\xe7\xe3o\npublic class Solution {
        public static void main(String[] words) { System.out.println(Words.greeting()); } }";
    dir.write("kiwi/greet-1.java", source);
    dir.write(
        "kiwi/Words.java",
        "package aula.um; class Words { static String greeting() { return \"hello\"; } }",
    );
    let before = dir.snapshot("kiwi");
    assert_verdict(dir.grade("kiwi -p greet").of("kiwi"), "AC", "");
    assert_eq!(dir.snapshot("kiwi"), before);
}

#[test]
#[ignore = "a slow compiler; .ci/run runs it"]
fn csharp_goes_to_dotnet_where_it_is_installed_and_else_to_mono() {
    if !have("dotnet mcs") {
        return;
    }
    let dir = TestDir::new();
    // It holds 144 MB at a time, and must not exceed the limit by what it has dropped.
    let program = "var kept = new int[60][];
for (int i = 0; i < 300; i++) kept[i % 60] = Enumerable.Repeat(i, 600000).ToArray();
Console.WriteLine(Aid.Word);";
    dir.write("kiwi/greet/Program.cs", program);
    dir.write("kiwi/greet/Aid.cs", "static class Aid { public const string Word = \"hello\"; }");
    let line = "kiwi -p greet --time-limit 20";
    assert_verdict(dir.grade(line).of("kiwi"), "AC", "");
    dir.write("config/verdikt/languages.toml", "[languages.dotnet]\ntools = [\"absent\"]");
    dir.run(&format!("grade {line}")).says("CE").says("Mono knows C# only up to version 7");
}

#[test]
fn a_submission_may_have_several_files() {
    let dir = TestDir::new();
    dir.write("class/c/main.c", "#include \"words.h\"\nint main(void) { greet(); }");
    dir.write("class/c/words.h", "void greet(void);");
    dir.write("class/c/say.c", HELLO.replace("int main", "void greet"));
    dir.write("class/rs/main.rs", "mod words;\nfn main() { words::greet() }");
    dir.write("class/rs/words.rs", "pub fn greet() { println!(\"hello\") }");
    let mut names = vec!["c | AC", "rs | AC"];
    if have("python3") {
        dir.write("class/snake/greet.py", "import words\nwords.greet()");
        dir.write("class/snake/words.py", "def greet(): print('hello')");
        names.push("snake | AC");
    }
    assert_eq!(dir.grade("class -p greet").table("submissions", &["contestant", "verdict"]), names);
}

#[test]
fn a_ready_executable_is_judged_as_it_is() {
    let dir = TestDir::new();
    dir.write("greet.c", HELLO).write("script", "#!/bin/sh\r\necho hello\r\n");
    succeed(dir.tool("cc").args(["greet.c", "-o", "binary"]));
    let results = dir.grade("binary script -p greet");
    assert_eq!(results.table("submissions", &["language", "verdict"]), ["executable | AC"; 2]);
}

#[test]
fn a_prolog_domino_entry_defines_only_its_predicate() {
    if !have("swipl") {
        return;
    }
    let dir = TestDir::new();
    for (name, stones, answer) in
        [("1", "pedra(1,2).", "L = [pedra(1,2)]"), ("2", "1 2\n3 4", "false")]
    {
        dir.write(&format!("tests/domino/{name}.in"), stones);
        dir.write(&format!("tests/domino/{name}.ans"), answer);
    }
    let right = "pedra(7,8).\ndomino(L) :- findall(pedra(A,B), pedra(A,B), L), L = [_].";
    dir.write("class/right/domino.pl", right);
    dir.write("class/syntax/domino.pl", "domino(L :- true.");
    dir.write("class/throws/domino.pl", "domino(L) :- L is foo + 1.");
    let results = dir.grade("class --tests tests");
    assert_eq!(
        results.table("submissions", &["verdict", "score"]),
        ["AC | 2", "CE | 0", "RTE | 0"]
    );
}

#[test]
fn a_users_table_adds_a_language_whose_toolchain_is_under_a_home_folder() {
    let dir = TestDir::new();
    dir.write("home/secret.txt", "private");
    std::fs::create_dir_all(dir.path("home/.tools/bin")).unwrap();
    let shell = dir.path("home/.tools/bin/own-shell");
    succeed(dir.tool("cp").args(["-L", "/bin/sh"]).arg(&shell));
    let table = format!(
        "format = 1\n[languages.shell]\nextensions = [\"sh\"]\ntools = [{shell:?}]\n\
         version = [\"-c\", \"echo 1.0\"]\nrun = [\"{{tool}}\", \"{{program}}/{{entry}}\"]"
    );
    dir.write("config/verdikt/languages.toml", table);
    dir.write("kiwi.sh", format!("cat {:?} || echo hello", dir.path("home/secret.txt")));
    let results = dir.grade("kiwi.sh -p greet");
    assert_verdict(results.of("kiwi"), "AC", "");
    assert_eq!(results.0["compilers"]["shell"], "1.0");
}

#[test]
fn doctor_says_what_works_and_how_to_install_the_rest() {
    let dir = TestDir::new();
    let slow = ["go", "haskell", "java", "kotlin", "dotnet", "rust", "cpp"];
    let table: String = slow.map(|id| format!("[languages.{id}]\ntools = [\"absent\"]\n")).concat();
    dir.write("config/verdikt/languages.toml", table);
    dir.run("doctor")
        .exits(0)
        .says("The answers are protected")
        .says("C yes")
        .says("apt install ghc");
}

#[test]
#[ignore = "slow, and in many languages; .ci/run runs it"]
fn what_contestants_write_for_other_judges_works() {
    let (dir, mut count) = (TestDir::new(), 0);
    for (tool, file, source) in [
        ("gcc", "defined.c", &format!("#ifdef ONLINE_JUDGE\n{HELLO}#endif")[..]),
        (
            "gcc",
            "reopened.c",
            &HELLO.replace("puts", "freopen(\"/dev/stdout\", \"w\", stdout); puts"),
        ),
        (
            "g++",
            "newest.cpp",
            "#include <cstdio>\nint main() { if (sizeof 1uz && ONLINE_JUDGE && __cplusplus > 202002) puts(\"hello\"); }",
        ),
        ("python3", "digits.py", "print('hello' * (len(str(10**5000)) > 0))"),
        ("rustc", "flag.rs", "#[cfg(ONLINE_JUDGE)] fn main() { println!(\"hello\") }"),
        (
            "javac",
            "real.java",
            "class Solver { void main() { System.out.println(\"hello\"); } }\nclass Start { public static void main(String[] w) { if (System.getProperty(\"ONLINE_JUDGE\") != null) new Solver().main(); } }",
        ),
        ("ghc", "named.hs", "module Greet where\nmain :: IO ()\nmain = putStrLn \"hello\""),
        (
            "fpc",
            "delphi.dpr",
            "function Word: string; begin Result := 'hello' end;\nbegin {$IFDEF ONLINE_JUDGE} writeln(Word) {$ENDIF} end.",
        ),
    ] {
        if have(tool) {
            dir.write(&format!("class/{file}"), source);
            count += 1;
        }
    }
    let results = dir.grade("class -p greet");
    assert_eq!(results.table("submissions", &["verdict"]), ["AC"].repeat(count), "{:#}", results.0);
    let noisy = dir.judge_c(
        "int main() { for (int i = 0; i < 9999; i++) fprintf(stderr, \"%999d\", i); }",
        "--output-limit 1",
    );
    assert_verdict(&noisy, "OLE", "standard error");
    if have("javac") {
        dir.write("thread.java", "class Main { public static void main(String[] w) { new Thread(() -> { throw new Error(); }).start(); } }");
        assert_verdict(dir.grade("thread.java -p greet").of("thread"), "RTE", "uncaught");
    }
}
