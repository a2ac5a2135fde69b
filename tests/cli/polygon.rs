//! Polygon packages, and checkers in the conventions of testlib and CMS.

use crate::harness::*;

const XML: &str = r#"<problem short-name="twice">
<judging input-file="" output-file=""><testset name="tests">
  <time-limit>1000</time-limit><memory-limit>67108864</memory-limit><test-count>4</test-count>
  <input-path-pattern>tests/%02d</input-path-pattern><answer-path-pattern>tests/%02d.a</answer-path-pattern>
  <tests>
    <test method="manual" sample="true" group="0"/>
    <test method="generated" cmd="gen 5" group="1" points="10"/>
    <test method="generated" cmd="gen 50" group="1" points="20"/>
    <test method="generated" cmd="gen 500" group="2" points="70"/>
  </tests>
  <groups>
    <group name="0" points-policy="each-test"/><group name="1" points-policy="each-test"/>
    <group name="2" points="70" points-policy="complete-group"><dependencies><dependency group="1"/></dependencies></group>
  </groups>
</testset></judging>
<files><resources><file path="files/shared.h"/></resources>
  <executables><executable><source path="files/gen.c" type="c.gcc"/><binary path="files/gen.exe"/></executable></executables></files>
<assets>
  <checker type="testlib"><source path="files/check.c" type="c.gcc"/></checker>
  <validators><validator><source path="files/valid.c" type="c.gcc"/></validator></validators>
  <solutions>
    <solution tag="main"><source path="solutions/main.c" type="c.gcc"/></solution>
    <solution tag="wrong-answer"><source path="solutions/fifty.c" type="c.gcc"/></solution>
  </solutions>
</assets></problem>"#;

const TWICE: &str = "int main() { int n; scanf(\"%d\", &n); printf(\"%d\\n\", 2 * n); }";
/// Called with the input, the output and the answer.
const CHECK: &str = "int main(int count, char **files) {
    int got = -1, expected = -2;
    char more;
    if (fscanf(fopen(files[2], \"r\"), \"%d %c\", &got, &more) == 2) return 2;
    fscanf(fopen(files[3], \"r\"), \"%d\", &expected);
    fprintf(stderr, \"wrong answer %d\", got);
    return got != expected; }";

/// A standard package: it has no generated tests, and no answers.
fn package(xml: &str) -> TestDir {
    let dir = TestDir::new();
    dir.write("twice/problem.xml", xml)
        .write("twice/tests/01", "1\r\n")
        .write("twice/files/shared.h", with_headers(""));
    for (name, source) in [
        (
            "gen",
            "int main(int count, char **words) { printf(\"%d\\n\", atoi(words[1]) + (count > 2)); }",
        ),
        (
            "valid",
            "int main() { int n; char c; return scanf(\"%3d %c\", &n, &c) != 1 || n > 500; }",
        ),
        ("check", CHECK),
    ] {
        dir.write(&format!("twice/files/{name}.c"), format!("#include \"shared.h\"\n{source}"));
    }
    dir.write("twice/solutions/main.c", with_headers(TWICE));
    dir.write(
        "twice/solutions/fifty.c",
        with_headers(&TWICE.replace("2 * n", "2 * n + (n == 50)")),
    );
    dir
}

#[test]
fn a_standard_package_is_regenerated_and_scored_by_its_groups() {
    let dir = package(XML);
    dir.write("twice-3$linux.zip", zipped(&dir.snapshot("twice")));
    for problem in ["twice", "twice-3$linux.zip"] {
        dir.run(&format!("verify {problem}")).exits(0).says("No difference was found");
        let results = dir.grade(&format!("twice/solutions/fifty.c -p {problem}"));
        // The last group needs all of the one before.
        assert_eq!(
            results.table("submissions", &["problem", "score", "max_score", "message"]),
            ["twice | 10 | 100 | test 03: wrong answer 101"]
        );
    }
    dir.run("gen twice").exits(0);
    assert_eq!([dir.read("twice/tests/04"), dir.read("twice/tests/04.a")], ["500\n", "1000\n"]);
    // The validator rejects the last test's new input, so the author's stays.
    dir.run("gen twice --seed 9 --out fresh")
        .exits(0)
        .says("cannot change 2")
        .says("one more argument");
    assert_eq!([dir.read("fresh/twice/03.ans"), dir.read("fresh/twice/04.in")], ["102\n", "500\n"]);
}

#[test]
fn a_seed_leaves_a_testlib_generators_arguments_alone() {
    if !have("g++") {
        return;
    }
    let dir = package(
        &XML.replace("gen.c\" type=\"c.gcc", "gen.cpp\" type=\"cpp.g++17")
            .replace("<resources>", "<resources><file path=\"files/testlib.h\"/>"),
    );
    let header = "#include <cstdio>\n#include <cstdlib>
        unsigned long long seed, multiplier = 31, addend = 11;
        void setSeed() { seed = 3905348978240129619LL; }";
    dir.write("twice/files/valid.c", "int main() { return 0; }");
    dir.write("twice/files/testlib.h", header).write(
        "twice/files/gen.cpp",
        "#include \"testlib.h\"\nint main(int count, char **) { setSeed(); printf(\"%d %llu\\n\", count, seed); }",
    );
    let inputs = ["", "--seed 1", "--seed 2", "--seed 1 --no-cache"].map(|flags| {
        dir.run(&format!("gen twice {flags} --out out")).exits(0);
        dir.read("out/twice/02.in")
    });
    assert_eq!(inputs[0], "2 3905348978240129619\n");
    assert!(inputs.iter().all(|input| input.starts_with("2 ")), "{inputs:?}");
    assert!(
        inputs[0] != inputs[1] && inputs[1] != inputs[2] && inputs[1] == inputs[3],
        "{inputs:?}"
    );
}

#[test]
fn a_solution_is_held_to_its_tag() {
    package(&XML.replace("wrong-answer", "accepted"))
        .run("verify twice")
        .exits(1)
        .says("accepted/fifty.c: WA");
}

#[test]
fn an_interactor_writes_what_the_checker_reads() {
    let dir = package(&XML.replace(
        "<validators>",
        "<interactor><source path=\"files/talk.c\"/></interactor><validators>",
    ));
    let talk = "int main(int count, char **files) {
        int n; fscanf(fopen(files[1], \"r\"), \"%d\", &n); printf(\"%d\\n\", n); fflush(stdout);
        if (scanf(\"%d\", &n) != 1) return 1;
        fprintf(fopen(files[2], \"w\"), \"%d\", n); }";
    dir.write("twice/files/talk.c", with_headers(talk));
    dir.run("verify twice")
        .exits(0)
        .says("gets no damaged outputs")
        .says("No difference was found");
    dir.run("solve twice twice/tests/01").exits(2).says("interactive");
    dir.run("grade twice/solutions/fifty.c -p twice --shrink")
        .exits(0)
        .says("--shrink does nothing for twice: it is interactive")
        .says("< 50 > 101");
}

#[test]
fn what_is_not_read_is_refused_by_name() {
    package(&XML.replace("<judging ", "<judging run-count=\"2\" "))
        .run("verify twice")
        .exits(2)
        .says("multi-pass");
    let dir = TestDir::new();
    for (file, format) in [("task.yaml", "CMS"), ("init.yml", "DMOJ")] {
        dir.add_tests(format, 1);
        dir.write(&format!("{format}/{file}"), "points: 1").write("kiwi.c", HELLO);
        dir.run(&format!("grade kiwi.c -p {format}"))
            .exits(2)
            .says(&format!("{file} makes it a {format} problem"));
    }
}

#[test]
fn plain_folders_are_read_as_sites_keep_them() {
    let dir = TestDir::new();
    dir.write("kiwi.c", with_headers(TWICE));
    for (problem, input, answer) in [
        ("a", "0#", "0#.a"),
        ("b", "input#.txt", "output#.txt"),
        ("c", "in/#.txt", "out/#.txt"),
        ("d", "input/input0#.txt", "output/output0#.txt"),
    ] {
        for (number, twice) in [("1", "2"), ("2", "5")] {
            dir.write(&format!("sets/{problem}/{}", input.replace('#', number)), number);
            dir.write(&format!("sets/{problem}/{}", answer.replace('#', number)), twice);
        }
        assert_eq!(
            verdicts(dir.grade(&format!("kiwi.c -p sets/{problem}")).of("kiwi")),
            ["AC", "WA"],
            "{input}"
        );
        dir.write(&format!("class/kiwi/{problem}.c"), with_headers(TWICE));
    }
    assert_eq!(
        dir.grade("class -p sets").table("submissions", &["problem", "score"]),
        ["a | 1", "b | 1", "c | 1", "d | 1"]
    );
}

#[test]
fn flags_give_a_folder_a_tolerance_a_checker_a_reference_and_named_files() {
    let dir = TestDir::new();
    dir.write("p/1.in", "4\n").write("p/1.ans", "8.001\n").write("kiwi.c", with_headers(TWICE));
    dir.write("p/checker.c", with_headers(CHECK));
    dir.run("grade kiwi.c -p p").says("WA").says("checker.c looks like a checker");
    dir.write(
        "cms.c",
        with_headers("int main() { puts(\"0.5\"); fputs(\"translate:partial\", stderr); }"),
    );
    dir.write("icpc.c", "int main() { return 1 ? 42 : 43; }");
    for (flags, result) in [
        ("--float-tolerance 0.01", "AC | 1"),
        ("--checker p/checker.c", "AC | 1"),
        ("--checker cms.c", "WA | 0.5"),
        ("--checker icpc.c", "AC | 1"),
    ] {
        assert_eq!(
            dir.grade(&format!("kiwi.c -p p {flags}")).table("submissions", &["verdict", "score"]),
            [result],
            "{flags}"
        );
    }
    dir.run("grade kiwi.c -p p --checker icpc.c --checker-protocol testlib")
        .exits(3)
        .says("--checker-protocol icpc");

    dir.write("bare/1.in", "4\n").write("right.c", with_headers(TWICE));
    assert_verdict(dir.grade("kiwi.c -p bare --reference right.c").of("kiwi"), "AC", "");
    dir.write("bare/1.ans", "8\n");
    dir.write(
        "lime.c",
        with_headers(&TWICE.replace(
            "int n;",
            "int n; freopen(\"a.in\", \"r\", stdin); freopen(\"a.out\", \"w\", stdout);",
        )),
    );
    let results = dir.grade("kiwi.c lime.c -p bare --input-file a.in --output-file a.out");
    assert_eq!(results.table("submissions", &["verdict"]), ["WA", "AC"]);
}
