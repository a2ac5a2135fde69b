//! Each validator here is a spec, and often one more rule that no spec can say.

use super::Draft;
use crate::spec::{Sample, Spec};

fn probed(tests: &[&str], hints: &[&str], spec: &str, more: impl Fn(&Sample) -> bool) -> String {
    let spec = Spec::parse(spec).unwrap();
    let is_valid = |input: &str| spec.read(input).is_ok_and(|own| spec.allows(&own) && more(&own));
    assert!(tests.iter().all(|test| is_valid(test)));

    let mut draft = Draft::of(tests).unwrap();
    let hints = Vec::from_iter(hints.iter().map(|hint| hint.to_string()));
    draft.probe(&hints, &mut |input| Ok(is_valid(input))).unwrap();
    draft.to_string()
}

#[track_caller]
fn assert_has(draft: &str, rules: &[&str]) {
    for rule in rules {
        let is_it = |line: &str| line.split("  #").next().unwrap().trim() == *rule;
        assert!(draft.lines().any(is_it), "{rule} is not in\n{draft}");
    }
}

#[test]
fn it_finds_the_bounds_and_the_rules() {
    let spec = "n m\nm lines: u v\nwhere\n1 <= n <= 5000\n0 <= m <= 2000\n1 <= u, v <= n\nu != v";
    let draft = probed(&["6 3\n1 4\n5 6\n2 5\n", "6 0\n", "1 0\n"], &[], spec, |_| true);
    assert_has(&draft, &["1 <= a <= 5000", "0 <= n <= 2000", "1 <= b, c <= a", "b != c"]);
    assert!(!draft.contains("b <= c") && !draft.contains("simple"), "{draft}");
}

#[test]
fn the_range_of_one_field_is_not_taken_for_that_of_another() {
    let spec = "n\nn lines: i x\nwhere\n1 <= n <= 50\n0 <= i <= 20\n-500 <= x <= 500";
    let draft = probed(&["4\n0 3\n7 -100\n2 -5\n9 8\n"], &[], spec, |_| true);
    assert_has(&draft, &["0 <= a <= 20", "-500 <= b <= 500"]);
}

#[test]
fn vertices_and_edges_do_not_hold_each_other_back() {
    let spec = "n m\nm lines: u v\nwhere\n2 <= n <= 3000\n1 <= m <= 7000\n1 <= u, v <= n\n\
        simple(u, v)\nconnected(u, v)";
    let draft = probed(&["4 5\n1 2\n3 2\n4 1\n3 4\n1 3\n", "3 2\n2 1\n2 3\n"], &[], spec, |_| true);
    assert_has(&draft, &["2 <= a <= 3000", "1 <= n <= 7000"]);
}

#[test]
fn a_range_is_no_edge_of_a_graph() {
    let spec = "n q\nq lines: l r\nwhere\n2 <= n <= 100\n1 <= q <= 100\n1 <= l < r <= n";
    let draft = probed(&["9 6\n1 3\n2 9\n4 5\n3 8\n6 7\n1 9\n"], &[], spec, |_| true);
    assert_has(&draft, &["b < c"]);
    assert!(!draft.contains("acyclic"), "{draft}");
}

#[test]
fn a_count_that_is_the_same_in_all_tests_is_found() {
    let spec = "n\na[2^n]\nwhere\n0 <= n <= 8\n0 <= a <= 99";
    assert_has(
        &probed(&["3\n5 1 7 20 4 4 9 0\n"], &[], spec, |_| true),
        &["a[2^n]", "0 <= n <= 8"],
    );
}

#[test]
fn a_rule_that_no_draft_has_does_not_end_the_search_for_a_bound() {
    let spec = "n\na[n]\nwhere\n2 <= n <= 5000\n1 <= a <= n";
    let is_nobody_alone =
        |own: &Sample| own.values(1).zip(1..).all(|(value, place)| value != place);
    let draft = probed(&["4\n2 1 4 3\n", "3\n3 3 1\n"], &[], spec, is_nobody_alone);
    assert_has(&draft, &["2 <= n <= 5000"]);

    let has_earlier_parents =
        |own: &Sample| own.values(1).zip(1..).all(|(value, last)| value <= last);
    let spec = spec.replace("a[n]", "a[n-1]");
    assert_has(&probed(&["6\n1 1 2 4 3\n"], &[], &spec, has_earlier_parents), &["2 <= n <= 5000"]);
}

#[test]
fn a_map_with_one_start_and_one_goal_grows() {
    let spec = "n m\nn lines: row\nwhere\n2 <= n, m <= 50\nrow is [.#SE]+\nlen(row) == m";
    let has_one_each =
        |own: &Sample| ['S', 'E'].iter().all(|it| own.words[2].concat().matches(*it).count() == 1);
    let draft =
        probed(&["3 4\nS..#\n.#..\n...E\n", "2 5\n.S#..\n..#E.\n"], &[], spec, has_one_each);
    assert_has(&draft, &["2 <= n <= 50", "2 <= a <= 50"]);
}

#[test]
fn names_of_an_earlier_list_get_its_pattern() {
    let spec =
        "n m\nn lines: s\nm lines: u\nwhere\n1 <= n, m <= 100\ns, u is [a-z]{1,10}\ndistinct(s)";
    let are_listed = |own: &Sample| own.words[3].iter().all(|name| own.words[2].contains(name));
    let tests = ["3 2\nkiwi\nfig\nplum\nplum\nkiwi\n", "2 4\nlime\npear\npear\nlime\nlime\npear\n"];
    let draft = probed(&tests, &[], spec, are_listed);
    assert_has(&draft, &["b is [a-z]+", "1 <= n, m <= 100"]);
}

#[test]
fn the_validators_strings_show_words_that_no_test_has() {
    let spec = "way step\nwhere\nway is [NESW]\nstep is walk|run|jump";
    let tests = ["N walk\n", "E run\n", "N run\n", "E walk\n"];
    let draft = probed(&tests, &["bad input", "^[NESW]$", "walk", "jump", "fly"], spec, |_| true);
    assert_has(&draft, &["a is [NESW]", "b is run|walk|jump"]);
}

#[test]
fn a_number_of_many_digits_is_a_word() {
    let draft = probed(&["12\n", "7\n"], &[], "x\nwhere\nx is [1-9][0-9]{0,99}", |_| true);
    assert_has(&draft, &["a is [1-9][0-9]*", "1 <= len(a) <= 100"]);
}
