//! What contestants are used to writing, and must not be punished for.

use crate::harness::*;

#[track_caller]
fn assert_verdicts(tool: &str, file: &str, flags: &str, cases: &[(&str, &str)]) {
    if !have(tool) {
        return;
    }
    let dir = TestDir::new();
    dir.write("tests/domino/1.in", "1 2").write("tests/domino/1.ans", "[pedra(1,2)]");
    for (source, verdict) in cases {
        let results = dir.write(file, source).grade(&format!("{file} {flags}"));
        let submission = &results.list("submissions")[0];
        assert_eq!(submission["verdict"], *verdict, "{source}\n{submission:#}");
    }
}

#[test]
fn prolog_starts_once_however_it_is_started() {
    let sources = [
        "",
        "?- main.",
        ":- main.\n:- halt.",
        ":- prompt(_, ''), once(main).",
        ":- initialization(main, main).",
    ]
    .map(|start| format!("main :- writeln(hello).\n{start}\n"));
    let mut cases: Vec<(&str, &str)> =
        sources.iter().map(|source| (source.as_str(), "AC")).collect();
    cases.extend([
        (":- module(mine, []).\nmain :- writeln(hello).", "AC"),
        ("go :- writeln(hello).\n:- go.", "AC"),
        ("?- use_module([library(lists), library(clpfd)]).\nmain :- _ #= 1, writeln(hello).", "AC"),
        ("go :- _ is 1 // 0.\n:- go.", "RTE"),
        ("go :- writeln(hello).", "RTE"),
    ]);
    assert_verdicts("swipl", "a.pl", "-p greet", &cases);
}

#[test]
fn a_domino_entrys_own_trials_do_no_harm() {
    let sources = [
        ":- initialization(trial).\ntrial :- write(done), halt.\nsay.",
        ":- include(stones).\nsay.",
        "say :- tell(user), write(a), told, write(b).",
    ];
    let sources = sources.map(|rest| format!("domino([pedra(A,B)]) :- say, pedra(A,B).\n{rest}\n"));
    assert_verdicts(
        "swipl",
        "domino.pl",
        "--tests tests",
        &sources.each_ref().map(|it| (it.as_str(), "AC")),
    );
}

#[test]
fn the_stack_may_be_raised_and_temporary_files_made() {
    let dir = TestDir::new();
    let raise = "#include <sys/resource.h>
        int main() { struct rlimit it; getrlimit(RLIMIT_STACK, &it); it.rlim_cur = 1L << 32;
        if (!setrlimit(RLIMIT_STACK, &it)) puts(\"hello\"); }";
    assert_verdict(&dir.judge_c(raise, ""), "AC", "");

    let temporary = "int main() { FILE *file = tmpfile(); char word[9];
        fputs(\"hello\", file); rewind(file); puts(fgets(word, 9, file)); }";
    assert_verdict(&dir.judge_c(temporary, ""), "AC", "");
    if has_landlock() {
        assert_verdict(&dir.judge_c(temporary, "--sandbox landlock"), "AC", "");
        let flood = "int main() { static char block[1 << 20]; for (int i = 0; i < 50; i++)
            fwrite(block, 1, sizeof block / 2, tmpfile()); sleep(1); }";
        assert_verdict(&dir.judge_c(flood, "--sandbox landlock --output-limit 1"), "OLE", "");
    }
    if has_namespaces(&dir) {
        let pool = "import multiprocessing\nif __name__ == '__main__': multiprocessing.Pool(2).close(); print('hello')";
        assert_verdicts("python3", "a.py", "-p greet", &[(pool, "AC")]);
    }
}

#[test]
fn a_library_is_ce_and_not_the_judges_fault() {
    assert_verdicts("go", "a.go", "-p greet", &[("package greet\nfunc main() {}", "CE")]);
    assert_verdicts("rustc", "a.rs", "-p greet", &[("#![crate_type = \"lib\"]", "CE")]);
}

#[test]
#[ignore = "a slow compiler; .ci/run runs it"]
fn haskell_may_use_most_of_any_limit() {
    let source = "import Data.Array.Unboxed\nmain = putStrLn (take (table ! 9) \"hello\")\n\
        table = listArray (0, 25000000) (repeat 5) :: UArray Int Int";
    for limit in [256, 4096] {
        assert_verdicts(
            "ghc",
            "a.hs",
            &format!("-p greet --time-limit 20 --memory-limit {limit}"),
            &[(source, "AC")],
        );
    }
}

#[test]
fn java_starts_at_the_class_called_main() {
    let class = |name: &str, word: &str| {
        format!(
            "class {name} {{ public static void main(String[] a) {{ System.out.println(\"{word}\"); }} }}\n"
        )
    };
    assert_verdicts(
        "javac",
        "a.java",
        "-p greet",
        &[(&(class("Trial", "bye") + &class("Main", "hello")), "AC")],
    );
}

#[test]
fn the_last_line_of_a_long_traceback_is_shown() {
    if have("python3") {
        let dir = TestDir::new();
        let calls: String = (1..20).map(|n| format!("def f{n}(): f{}()\n", n - 1)).collect();
        dir.write("a.py", format!("def f0(): [][1]\n{calls}f19()"));
        dir.run("grade a.py -p greet").says("IndexError: list index out of range");
    }
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn csharp_may_choose_a_culture() {
    let source = r#"using System; using System.Globalization; using System.Linq;
        using System.Numerics; using System.Threading;
        namespace Lab.One { static class Program { static int Main(string[] words) {
            string said = 0.5 + " ";
            Thread.CurrentThread.CurrentCulture = new CultureInfo("en-US");
            CultureInfo.DefaultThreadCurrentCulture = CultureInfo.GetCultureInfo("en-GB");
            said += $"{1.5:F2} " + 2.5.ToString(CultureInfo.CreateSpecificCulture("de-DE"));
            var (big, sum) = (BigInteger.Pow(2, 70), new[] { 1, 2 }.Sum());
            said += " " + double.Parse("3,5", new CultureInfo("pt-BR")) + " " + big % sum;
            Console.OutputEncoding = new System.Text.UTF8Encoding(false);
            Console.WriteLine(said == "0.5 1.50 2,5 3.5 1" ? "hello" : said);
            return 0;
        } } }"#;
    for (tool, language) in [("mcs", "csharp"), ("dotnet", "dotnet")] {
        let flags = format!("-p greet --time-limit 20 --language {language}");
        assert_verdicts(tool, "a.cs", &flags, &[(source, "AC")]);
    }
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn kotlin_starts_wherever_its_main_is() {
    let in_object = "object Trial { @JvmStatic fun main(args: Array<String>) = println(1L shl 40) }
        object Main { @JvmStatic fun main(args: Array<String>) { println(\"hello\") } }";
    let in_companion =
        "package a.name.so.very.lengthy.that.it.fills.more.than.one.line.of.a.manifest
        class Greeter { val weight = 2.5
            companion object { @JvmStatic fun main(vararg args: String) = println(\"hello\") } }";
    let renamed = "@file:JvmName(\"Start\")\npackage lab\nfun main() = println(\"hello\")";
    assert_verdicts(
        "kotlinc",
        "a.kt",
        "-p greet --time-limit 20 --compile-time-limit 120",
        &[(in_object, "AC"), (in_companion, "AC"), (renamed, "AC")],
    );
}

#[test]
fn a_c_source_in_an_old_encoding_prints_in_that_of_the_answers() {
    let dir = TestDir::new();
    dir.write("kiwi.c", b"#include <stdio.h>\nint main() { puts(\"\xedmpar\"); }");
    for answer in ["ímpar\n".as_bytes(), b"\xedmpar\n"] {
        dir.write("greet/1.ans", answer);
        assert_verdict(dir.grade("kiwi.c -p greet").of("kiwi"), "AC", "");
    }
}

#[test]
fn a_pool_that_landlock_alone_cannot_give_is_the_judges_fault() {
    if has_landlock() && have("python3") {
        let dir = TestDir::new();
        dir.write("kiwi.py", "import multiprocessing\nmultiprocessing.Pool(2)");
        let results = dir.run("grade kiwi.py -p greet --sandbox landlock --json -").results();
        assert_verdict(results.of("kiwi"), "JE", "needs /dev/shm");
    }
}
