//! What users see, word for word. `cargo insta review` accepts a change that is meant.

use insta::assert_snapshot;

use crate::packages::fixture;
use crate::place::*;
use crate::released::stored;

fn with_results() -> Place {
    let place = Place::new();
    place.write("results.json", stored("results-1.json"));
    place
}

/// A tag to a line, without the style sheet and the script.
pub fn page(place: &Place, name: &str) -> String {
    let page = place.read(name);
    let body = page.split_once("<body>").unwrap().1;
    body.split("<script>").next().unwrap().replace("><", ">\n<")
}

/// Without what differs from one run to the next.
pub fn untimed(shown: &str) -> String {
    let figure = regex_lite::Regex::new(r" *[\d.]+ (ms|s|MiB|times)\b").unwrap();
    figure.replace_all(shown, " _").into_owned()
}

#[test]
fn help() {
    let place = Place::new();
    let overview = place.run("--help").exits(0).out;
    let listed = overview.split("Commands:\n").nth(1).unwrap().split("\n\n").next().unwrap();
    let commands = listed.lines().filter(|line| !line.starts_with("   "));
    let commands = commands.filter_map(|line| line.split_whitespace().next());
    let pages =
        commands.filter(|it| *it != "help").map(|it| place.run(&format!("{it} --help")).out);
    assert_snapshot!([overview.clone()].into_iter().chain(pages).collect::<Vec<_>>().join("\n\n"));
}

#[test]
fn terminal() {
    let place = with_results();
    assert_snapshot!("terminal", place.run("report results.json").out);
    assert_snapshot!("terminal_verbose", place.run("report results.json --verbose").out);
    assert_snapshot!("terminal_brief", place.run("report results.json --brief").out);
}

#[test]
fn files() {
    let place = with_results();
    assert_snapshot!("csv", place.run("report results.json --csv -").out);
    assert_snapshot!("junit", place.run("report results.json --junit -").out);
    place.write("book.csv", "Identifier,Full name,Grade,Maximum Grade\nParticipant 1,kiwi,3,20\n");
    let shown = place.run("report results.json --brief --gradebook book.csv").out;
    assert_snapshot!("gradebook", shown + &place.read("book-graded.csv"));
}

#[test]
fn pages() {
    let place = with_results();
    place.run("report results.json --html pages").exits(0);
    assert_snapshot!("scoreboard", page(&place, "pages/index.html"));
    assert_snapshot!("feedback", page(&place, "pages/contestants/kiwi.html"));
}

#[test]
fn other_commands() {
    let place = fixture("halves");
    assert_snapshot!("verify", untimed(&place.run("verify halves").out));
    let mapping = succeed(place.command("grade --dry-run").arg(in_project("examples/class")));
    assert_snapshot!("dry_run", mapping.out);
    place.write("in", "2 2\n1\n").write("out", "N\nN\n");
    assert_snapshot!("check", place.run("check chomp in out").out);
    assert_snapshot!("explain", place.run_on("solve domino --explain", "0 1\n1 2\n1 3\n1 1").out);
    place.write("chomp.c", GREETING.replace("hello", "N"));
    assert_snapshot!("stress", place.run("stress chomp.c").out);
}
