//! What users see, word for word. `cargo insta review` accepts a change that is meant.

use insta::assert_snapshot;

use crate::harness::*;
use crate::packages::fixture;
use crate::released::stored;

fn with_results() -> TestDir {
    let dir = TestDir::new();
    dir.write("results.json", stored("results-1.json"));
    dir
}

/// A tag to a line, without the style sheet and the script.
pub fn page(dir: &TestDir, name: &str) -> String {
    let page = dir.read(name);
    let body = page.split_once("<body>").unwrap().1;
    body.split("<script>").next().unwrap().replace("><", ">\n<")
}

/// Without what differs from one run to the next.
pub fn untimed(shown: &str) -> String {
    let figure = regex::Regex::new(r"\s*([\d.]+\s+(ms|s|MiB|times)|tiny)\b").unwrap();
    figure.replace_all(shown, " _").into_owned()
}

#[test]
fn help() {
    let dir = TestDir::new();
    let overview = dir.run("--help").exits(0).out;
    let listed = overview.split("Commands:\n").nth(1).unwrap().split("\n\n").next().unwrap();
    let commands = listed.lines().filter(|line| !line.starts_with("   "));
    let commands = commands.filter_map(|line| line.split_whitespace().next());
    let pages = commands.filter(|it| *it != "help").map(|it| dir.run(&format!("{it} --help")).out);
    assert_snapshot!([overview.clone()].into_iter().chain(pages).collect::<Vec<_>>().join("\n\n"));
}

#[test]
fn terminal() {
    let dir = with_results();
    assert_snapshot!("terminal", dir.run("report results.json").out);
    assert_snapshot!("terminal_verbose", dir.run("report results.json --verbose").out);
    assert_snapshot!("terminal_brief", dir.run("report results.json --brief").out);
}

#[test]
fn files() {
    let dir = with_results();
    assert_snapshot!("csv", dir.run("report results.json --csv -").out);
    assert_snapshot!("junit", dir.run("report results.json --junit - --show-tests").out);
    dir.write("book.csv", "Identifier,Full name,Grade,Maximum Grade\nParticipant 1,kiwi,3,20\n");
    let shown = dir.run("report results.json --brief --gradebook book.csv").out;
    assert_snapshot!("gradebook", shown + &dir.read("book-graded.csv"));
}

#[test]
fn pages() {
    let dir = with_results();
    dir.run("report results.json --html pages --show-tests").exits(0);
    assert_snapshot!("scoreboard", page(&dir, "pages/index.html"));
    assert_snapshot!("feedback", page(&dir, "pages/contestants/kiwi.html"));
}

#[test]
fn other_commands() {
    let dir = fixture("halves");
    // Which submission is the slowest is up to chance.
    let slowest = regex::Regex::new(r"\s*\( _,[^)]*\)").unwrap();
    assert_snapshot!("verify", slowest.replace(&untimed(&dir.run("verify halves").out), ""));
    let mapping = succeed(dir.command("grade --dry-run").arg(in_project("examples/class")));
    assert_snapshot!("dry_run", mapping.out);
    dir.write("in", "2 2\n1\n").write("out", "N\nN\n");
    assert_snapshot!("check", dir.run("check chomp in out").out);
    assert_snapshot!("explain", dir.run_on("solve domino --explain", "0 1\n1 2\n1 3\n1 1").out);
    dir.write("chomp.c", HELLO.replace("hello", "N"));
    assert_snapshot!("stress", dir.run("stress chomp.c").out);
}
