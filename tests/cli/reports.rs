//! Scores, the results file, CSV, JUnit, and merging shards.

use serde_json::json;

use crate::harness::*;

/// Five contestants, who pass the first 0 to 4 of four tests.
pub fn graded_class() -> TestDir {
    let dir = TestDir::new();
    dir.add_tests("greet", 4);
    for passed in 0..5 {
        let source = format!(
            "int main() {{ int n; scanf(\"%d\", &n); puts(n <= {passed} ? \"hello\" : \"bye\"); }}"
        );
        dir.write(&format!("class/team-{passed}/greet.c"), with_headers(&source));
    }
    dir
}

#[test]
fn the_results_are_the_same_for_any_number_of_jobs() {
    let dir = graded_class();
    for flags in ["", "--fail-fast"] {
        let with =
            |jobs: u8| dir.grade(&format!("class -p greet --no-cache --jobs {jobs} {flags}"));
        assert_eq!(with(1).untimed(), with(7).untimed());
    }
    assert_eq!(
        verdicts(dir.grade("class -p greet --fail-fast").of("team-1")),
        ["AC", "WA", "SKIP", "SKIP"]
    );
}

#[test]
fn strict_fails_unless_all_are_accepted() {
    let dir = graded_class();
    dir.run("grade class -p greet --strict").exits(1);
    dir.run("grade class/team-4 -p greet --strict").exits(0);
}

#[test]
fn weights_and_group_scoring_decide_the_ranking() {
    let dir = TestDir::new();
    let total = |flags: &str| {
        let mut command = dir.command(&format!("grade --json - {flags}"));
        let results = succeed(command.arg(in_project("examples/class/axolotl"))).results();
        results.0["ranking"][0]["total"].clone()
    };
    assert_eq!(total("--weight domino=0.5"), json!(129));
    assert_eq!(total("--scoring group"), json!(140));
}

#[test]
fn the_csv_opens_in_excel_and_holds_no_formula() {
    let dir = TestDir::new();
    dir.write("class/=1+1/greet.c", HELLO).write("class/é, \"q\"/greet.c", "int main() {}");
    dir.write("class/none/notes.txt", "");
    assert_eq!(
        dir.run("grade class -p greet --csv -").exits(0).out,
        "\u{feff}rank,contestant,id,greet,total,notes\r\n1,'=1+1,,1,1,\r\n\
         2,none,,missing,0,\r\n2,\"é, \"\"q\"\"\",,0,0,\r\n"
    );
}

#[test]
fn junit_is_well_formed_whatever_a_program_prints() {
    let dir = graded_class();
    dir.write("class/<odd>/greet.c", HELLO.replace("hello", "]]>\\1\\377&"));
    dir.write("class/broken/greet.c", "int main(");
    dir.run("grade class -p greet --junit junit.xml").exits(0);
    if have("python3") {
        let script = "import xml.etree.ElementTree as tree; root = tree.parse('junit.xml'); \
            print(*(len(root.findall('.//' + tag)) for tag in ['testsuite', 'testcase', 'failure']))";
        assert_eq!(succeed(dir.tool("python3").args(["-c", script])).out, "7 25 15\n");
    }
}

#[test]
fn shards_under_gnu_parallel_merge_to_the_whole() {
    if !have("parallel") {
        return;
    }
    let dir = graded_class();
    let grade = "grade class -p greet --shard {}/3 --json {}.json ::: 1 2 3".split(' ');
    succeed(dir.tool("parallel").env("HOME", dir.path("")).args(["--quote", VERDIKT]).args(grade));
    let merged = dir.run("report 3.json 1.json 2.json --json -").exits(0).results();
    assert_eq!(merged.untimed(), dir.grade("class -p greet").untimed());

    dir.run("report 1.json 3.json").exits(2).says("missing shards: 2/3");
    dir.run("report 1.json 3.json --partial").exits(0).says("missing shards: 2/3");
    dir.run("report 1.json 2.json 2.json 3.json").exits(2).says("shard 2/3 is repeated");
    for change in ["--time-limit 1", "--fail-fast"] {
        dir.run(&format!("grade class -p greet --shard 2/3 {change} --json 2.json")).exits(0);
        dir.run("report 1.json 2.json 3.json").exits(2).says("2.json is mismatched");
    }
}

#[test]
fn reports_inside_the_class_can_be_written_again_and_are_nobodys_work() {
    let dir = graded_class();
    let line = "grade class -p greet --html class/pages --csv class/grades.csv";
    dir.run(line).exits(0);
    std::fs::remove_dir_all(dir.path("class/team-0")).unwrap();
    dir.run(line).exits(0).says("1 page of an earlier grading");
    assert_eq!(dir.grade("class -p greet").list("ranking").len(), 4);
}

#[test]
fn a_report_may_be_named_after_a_built_in_problem() {
    let dir = TestDir::new();
    dir.write("kiwi.c", HELLO).run("grade kiwi.c -p chomp --html chomp").exits(0);
    assert!(dir.read("chomp/index.html").contains("kiwi"));
}

#[test]
fn a_report_that_cannot_be_written_is_refused_before_judging() {
    let dir = graded_class();
    dir.write("file", "");
    for flags in [
        "--json file/results.json",
        "--html file",
        "--json - --csv -",
        "--html class",
        "--html class/team-1",
        "--csv class/team-1/greet.c",
        "--json greet/1.ans",
    ] {
        assert_eq!(dir.run(&format!("grade class -p greet {flags}")).exits(2).out, "");
    }
}
