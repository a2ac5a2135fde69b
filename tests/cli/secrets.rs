//! `--hide-tests`, with real programs that print what they read.

use crate::course::unzipped;
use crate::harness::*;

#[test]
fn nothing_that_a_program_printed_on_a_secret_test_reaches_a_contestant() {
    if !have("python3") {
        return;
    }
    let dir = TestDir::new();
    dir.write("greet/1.in", "Qxsecret\n");
    dir.write("kiwi/greet.py", "import sys\nsys.exit('Error in line ' + input())");
    let reports = |flags: &str| {
        let all = "--html pages --feedback-zip out.zip --gradescope out.json --junit out.xml";
        dir.run(&format!("grade kiwi -p greet --debug {all} {flags}")).exits(0);
        let mut reports = ["pages/contestants/kiwi.html", "out.json", "out.xml"]
            .map(|name| dir.read(name))
            .to_vec();
        reports.push(unzipped(&dir, "out.zip").remove(0).1);
        reports.iter().map(|report| report.contains("Qxsecret")).collect::<Vec<bool>>()
    };
    assert_eq!(reports(""), [true; 4]);
    assert_eq!(reports("--hide-tests"), [false; 4]);
}

#[test]
fn no_warning_gives_the_seed_away() {
    let dir = TestDir::new();
    dir.write("fixed/generators/generators.yaml", "data:\n secret:\n  data:\n   - one: g.c {seed}");
    dir.write("fixed/generators/g.c", HELLO).write("fixed/submissions/accepted/a.c", HELLO);
    dir.write("fixed.c", HELLO);
    let results = dir.grade("fixed.c -p fixed --seed 987654 --hide-tests --html pages");

    let warnings = text(&results.0["warnings"]);
    let command = warnings.split('`').find(|part| part.starts_with("g.c ")).unwrap();
    dir.write("results.json", results.0.to_string());
    dir.run("report results.json --hide-tests --html again").exits(0);
    for page in ["pages/index.html", "again/index.html"].map(|name| dir.read(name)) {
        assert!(page.contains("ignores its seed"), "{page}");
        assert!(!page.contains(command) && !page.contains("987654"), "{page}");
    }
}
