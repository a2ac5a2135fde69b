use proptest::prelude::*;

use super::*;
use crate::rng::Rng;

/// Together they use all of the notation.
const SPECS: &[&str] = &[
    "n\na[n]\nwhere\n1 <= n < 20\n-1000 <= a <= 1000\nsorted(a)",
    "n m\na[n]\nm lines: u v w\nwhere\n1 <= n, m <= 2*10^5\n\
     -10^9 <= a, w <= 10^9\n1 <= u < v <= n\ndistinct(u, v)",
    "t\nt times:\n  n k\n  a[n]\nwhere\n1 <= t <= 1e4\n1 ≤ k ≤ n ≤ 10⁵\n\
     sum(n) <= 200,000\n1 <= a <= 10^18\ndistinct(a)",
    "n\nn-1 lines: u v\nwhere\n1 <= n <= 1000\n1 <= u, v <= n\ntree(u, v)",
    "n m\nm lines: u v\nwhere\n2 <= n <= 50\n0 <= m <= 2000\n0 <= u, v < n\nsimple(u, v)\nconnected(u, v)",
    "n m\nm lines: u v\nwhere\n1 <= n, m <= 99\n1 <= u, v <= n\nacyclic(u, v)",
    "n q\nq lines: \"add\" x | \"del\" x | \"sum\" l r\nwhere\n1 <= n, q <= 500\n1 <= l <= r <= n\nabs(x) <= 9",
    "until \"0 0\": a b\nwhere\n0 <= a, b <= 2\ncount(a) <= 30",
    "until end:\n  k x[k]\n  name\nwhere\n0 <= k <= 5\nname is [A-Z][a-z]{0,9}\n1 <= count(k) <= 9",
    "first (op y)[]\nwhere\nop is [-+*]\n0 <= first, y <= 99\ncount(y) <= 20",
    "day month\nwhere\nmonth is JAN|FEB|MAR\n1 <= day <= 31\nday <= 28 or month is JAN|MAR",
    "n m\nn lines: row\nwhere\nrow is [.#]+\nlen(row) == m\n1 <= n, m\nn * m <= 10^4",
    "n\n(x y)[n]\nwhere\ndecimals(x, y) <= 3\n1 <= n <= 300\nx * x + y * y <= 100\n-10 <= x, y <= 10",
    "n\nn lines: a[n]\nwhere\n1 <= n <= 30\n0 <= a <= 9\nsymmetric(a)",
    "n\np[n]\nwhere\n1 <= n <= 10^5\nn % 2 == 0\npermutation(p)",
    "n total k\nw[n]\nwhere\n1 <= n <= 99\n-9 <= w <= 9\nsum(w) == total\ncount(w < 0) == k",
    "format = 1\nline  # any text\nwhere\nline is [a-z]+( [a-z]+)*\nlen(line) <= 80",
    "n\nn lines: s\nwhere\n1 <= n <= 500\ns is [ab]{1,100000}\nsum(len(s)) <= 10^5\ndistinct(s)",
    "n\na[2^n]\nwhere\n0 <= n <= 20\n0 <= a <= 9",
    "n m\nn lines: s\nm lines: u v\nwhere\n2 <= n, m <= 50\ns, u, v is [a-z]{1,8}\ndistinct(s)\nu != v",
];

const PIECE_OF_SPEC: &str = "[-+*/%^(),:|<=\"\n a-z0-9#\\[\\]]{0,3}";
const ODD_TEST: &str =
    "(((-?[0-4]|[abé#\"(]{1,3}|0\\.5|-?922337203685477580[78])[ \t]){0,5}\r?\n){0,6}";

fn parsed(text: &str) -> Spec {
    Spec::parse(text).unwrap_or_else(|error| panic!("{error} in\n{text}"))
}

fn made(spec: &Spec, size: Size, seed: u64) -> Option<Sample> {
    let rng = &mut Rng::new(seed, "test");
    Maker::new(spec, &Constants::default()).make(&mut Recipe::random(size, rng), rng)
}

/// Shrinks with an oracle that calls `judge` for each input. Returns the last failing input.
pub fn shrink_with(
    spec: &Spec,
    is_guessed: bool,
    start: &str,
    mut judge: impl FnMut(&str) -> Outcome,
) -> String {
    let mut smallest = start.to_owned();
    let mut oracle = |inputs: Vec<String>| {
        let mut outcomes = Vec::new();
        for input in inputs {
            outcomes.push(judge(&input));
            if outcomes.last() == Some(&Outcome::Fails) {
                smallest = input;
                break;
            }
        }
        Ok(outcomes)
    };
    shrink(Some(spec), is_guessed, start, 1, &mut oracle).unwrap();
    smallest
}

#[test]
fn an_invalid_input_gets_its_line_its_value_and_its_rule() {
    for (spec, input, message) in [
        (0, "3\n1 2 3", ""),
        (0, "\u{feff} 2 \r\n\r\n-1\t007\r\n\n", ""),
        (0, "20\n", "line 2: a value of a is missing"),
        (0, "0\n", "line 1: n = 0 breaks `1 <= n < 20`"),
        (0, "2\n1 1001\n", "line 2: a = 1001 breaks `-1000 <= a <= 1000`"),
        (0, "2\n5 4\n", "line 2: a = 4 breaks `sorted(a)`"),
        (0, "1\n1 2\n", "line 2: the line should end before `2`"),
        (0, "1\n1\n2\n", "line 3: the input should end before `2`"),
        (0, "1\n-\n", "line 2: a = - is no number"),
        (0, "1\n1.5\n", "line 2: a = 1.5 is no integer"),
        (0, "-1\n", "line 2: the count with n is below 0"),
        (1, "3 2\n0 0 0\n1 2 0\n3 3 0\n", "line 4: u = 3 and v = 3 break `1 <= u < v <= n`"),
        (1, "3 2\n0 0 0\n1 2 0\n1 2 5\n", "line 4: u = 1 and v = 2 break `distinct(u, v)`"),
        (3, "1\n", ""),
        (3, "3\n1 2\n2 1\n", "line 3: u = 2 and v = 1 break `tree(u, v)`"),
        (4, "4 2\n0 1\n2 3\n", "line 2: the list that starts here breaks `connected(u, v)`"),
        (4, "2 2\n0 1\n1 0\n", "line 3: u = 1 and v = 0 break `simple(u, v)`"),
        (5, "3 3\n1 2\n2 3\n1 3\n", ""),
        (5, "3 3\n1 2\n2 3\n3 1\n", "line 2: the list that starts here breaks `acyclic(u, v)`"),
        (6, "2 2\nsum 1 2\ndel -10\n", "line 3: x = -10 breaks `abs(x) <= 9`"),
        (6, "2 1\nmul 1\n", "line 2: `mul 1` is none of the lines"),
        (7, "1 2\n", "line 2: the input ends without the line `0 0`"),
        (10, "30 MAR\n", ""),
        (10, "30 FEB\n", "line 1: day = 30 and month = FEB break"),
        (11, "1 3\n.#\n", "line 2: m = 3 and len(row) = 2 break `len(row) == m`"),
        (12, "1\n6 8.001\n", "line 2: x = 6 and y = 8.001 break"),
        (12, "1\n6 0.0001\n", "line 2: y = 0.0001 breaks `decimals(y) <= 3`"),
        (13, "2\n0 1\n2 0\n", "line 2: a = 1 breaks `symmetric(a)`"),
        (14, "2\n0 1\n", "line 2: p = 0 breaks `permutation(p)`"),
        (15, "2 3 0\n1 1\n", "line 1: total = 3 and sum(w) = 2 break `sum(w) == total`"),
        (16, "two words \n", ""),
    ] {
        let got = parsed(SPECS[spec])
            .check(input.as_bytes())
            .err()
            .map(|invalid| invalid.to_string())
            .unwrap_or_default();
        assert!(
            got.starts_with(message) && got.is_empty() == message.is_empty(),
            "{input:?}: {got}"
        );
    }
}

#[test]
fn a_mistake_gets_its_line_its_column_and_a_way_to_fix_it() {
    let deep = format!("n\nwhere\n{}n{} < 1", "(".repeat(99), ")".repeat(99));
    for (spec, message) in [
        ("", "line 1, column 1: a spec starts with"),
        ("format = 2\nn", "line 1, column 1: it has format 2"),
        ("n\na[m]", "line 2, column 3: no value before this is called `m`"),
        ("n\n1 <= n", "line 2, column 1: this is no part of a line; rules go below"),
        ("n, m", "line 1, column 2: put only spaces between names"),
        ("n\nn lines x", "line 2, column 1: `n` is used twice"),
        ("t\nt times:\nn", "line 2, column 9: write what repeats here"),
        (
            "n\na[n]\nwhere\n1 <= a_i",
            "line 4, column 6: no value above `where` is called `a_i`; write `a`",
        ),
        ("n\na[n]\nwhere\na[i] < 5", "line 4, column 2: leave out the index"),
        ("n\nwhere\nn <= 2n", "line 3, column 7: an operator such as `*`"),
        ("n m\nwhere\n1 <= n, 2 <= m", "line 3, column 9: a comma joins names"),
        (
            "n\na[n]\nwhere\nsortd(a)",
            "line 4, column 1: `sortd` is no function that can stand here; did you mean",
        ),
        ("s\nwhere\ns is [a-z", "line 3, column 6: cannot use this regular expression"),
        (
            "n m\na[n]\nb[m]\nwhere\na < b",
            "line 5, column 1: `a` and `b` are in lists with different counts",
        ),
        ("n\nwhere\n5 <= n\nn < 5", "line 4, column 1: no value of n can keep this rule"),
        ("n\nn lines: u v\nwhere\ntree(u, v)", "line 4, column 1: the vertices are not known"),
        (&deep, "line 3, column 26: this is nested more than 24 deep"),
        (&"n\n".repeat(40_000), "line 1, column 1: a spec may have 64 KiB"),
    ] {
        let got = Spec::parse(spec).map(drop).unwrap_err().to_string();
        assert!(got.starts_with(message), "{spec:.80}: {got}");
    }
}

#[test]
fn a_spec_that_no_input_can_keep_is_named() {
    let obstacle = |text: &str| Maker::new(&parsed(text), &Constants::default()).obstacle();
    assert!(obstacle("a b\nwhere\n1 <= a, b <= 99\na * a == 2 * b * b").is_some());
    assert!(obstacle("a[10^9]").unwrap().contains("more than"));
    for text in SPECS {
        assert_eq!(obstacle(text), None, "{text}");
    }
}

#[test]
fn a_draft_has_the_layout_and_the_promises_of_its_tests() {
    for (tests, expected) in [
        (&["1 2 3", "6 2 1", "-1 3 1"][..], "a b c;where;-1 <= a <= 6;1 <= b, c <= 3"),
        (
            &["4\n1 2 2 9", "5\n2 3 7 8 9", "3\n1 4 4\n"],
            "n;a[n];where;3 <= n <= 5;1 <= a <= 9;sorted(a)",
        ),
        (&["1 10\n100 200\n7 7\n0 0\n"], "until \"0 0\": a b;where;count(a) == 3;1 <= a, b <= 200"),
        (&["2 3\n.#.\n##.\n", "1 2\n#.\n"], "n a;n lines: b;where"),
        (&["K", "5", "m", "2", "A", "9", "z"], "a;where;a is "),
        (&["2\n2\n1 5\n3\n9 2 4\n", "1\n4\n8 1 7 3\n"], "n;n times:;m;a[m];where"),
        (&["1.5 2\n", "0.25 3\n"], "a b;where;0.25 <= a <= 1.5;2 <= b <= 3;1 <= decimals(a) <= 2"),
    ] {
        let draft = Draft::of(tests).unwrap().to_string();
        let lines = draft.lines().map(|line| line.split("  #").next().unwrap().trim());
        let rules = lines.filter(|line| !line.starts_with('#')).collect::<Vec<&str>>().join(";");
        assert!(rules.starts_with(expected), "{draft}");
    }
}

/// The inputs of a set of 100 tests, apart from the large ones.
fn series(spec: &Spec) -> Vec<Sample> {
    let constants = Constants::default();
    let maker = Maker::new(spec, &constants);
    let mut samples = Vec::new();
    for (number, aim) in maker.aims(100, 0).into_iter().enumerate() {
        if aim.size().is_some_and(|size| size < Size::Large) {
            let rng = &mut Rng::new(number as u64, "test");
            let (text, _) =
                maker.make_for(aim, Setbacks::default(), &Known::default(), rng).unwrap();
            samples.push(spec.read(&text).unwrap());
        }
    }
    samples
}

#[test]
fn a_set_has_many_small_cases_and_dense_graphs_and_no_huge_small_test() {
    let cases = series(&parsed(SPECS[2]));
    let has_many_small_cases =
        |own: &Sample| own.numbers[0][0] >= 500 && own.values(1).all(|length| length <= 20);
    assert!(cases.iter().any(has_many_small_cases));

    let graphs = series(&parsed(SPECS[4]));
    let is_complete = |(n, m): (i64, i64)| n >= 7 && m == n * (n - 1) / 2;
    assert!(graphs.iter().any(|own| is_complete((own.numbers[0][0], own.numbers[1][0]))));

    assert!(series(&parsed(SPECS[18])).iter().all(|own| own.numbers[1].len() <= 1000));
}

fn sizes() -> impl Strategy<Value = Size> {
    prop::sample::select(vec![Size::Tiny, Size::Small])
}

proptest! {
    #![proptest_config(crate::seeded(600))]

    #[test]
    fn every_input_that_is_made_or_varied_keeps_its_spec(
        text in prop::sample::select(SPECS),
        size in sizes(),
        seed: u64,
    ) {
        let spec = parsed(text);
        let sample = made(&spec, size, seed);
        prop_assert!(sample.is_some(), "{text}");
        let (constants, rng) = (Constants::default(), &mut Rng::new(seed, "vary"));
        let varied = Maker::new(&spec, &constants).vary(sample.as_ref().unwrap(), rng);
        for sample in sample.into_iter().chain(varied) {
            let input = spec.write(&sample);
            prop_assert_eq!(spec.check(input.as_bytes()), Ok(sample), "{}\n{}", text, input);
        }
    }

    /// Most of these are no spec. Those that are must work.
    #[test]
    fn no_text_causes_a_panic(
        text in prop::sample::select(SPECS),
        edits in prop::collection::vec((any::<usize>(), 0..3_usize, PIECE_OF_SPEC), 1..4),
    ) {
        let mut letters: Vec<char> = text.chars().collect();
        for (place, length, new) in edits {
            let start = place % letters.len();
            letters.splice(start..letters.len().min(start + length), new.chars());
        }
        if let Ok(spec) = Spec::parse(&String::from_iter(letters)) {
            let _ = spec.check(b"2 1\n1 2\n1 2 3\n");
            made(&spec, Size::Tiny, 1);
        }
    }
}

proptest! {
    #![proptest_config(crate::seeded(100))]

    #[test]
    fn every_shrunk_input_keeps_its_spec_and_is_simpler(
        text in prop::sample::select(SPECS),
        seed: u64,
        odds in 1..5_usize,
    ) {
        let spec = parsed(text);
        let start = spec.write(&made(&spec, Size::Small, seed).unwrap());
        let mut tokens = start.split_whitespace().count();
        shrink_with(&spec, false, &start, |input| {
            assert!(spec.check(input.as_bytes()).is_ok(), "{text}\n{input}");
            assert!(input.split_whitespace().count() <= tokens);
            if input.len() % odds > 0 {
                return Outcome::Passes;
            }
            tokens = input.split_whitespace().count();
            Outcome::Fails
        });
    }

    #[test]
    fn a_printed_draft_parses_and_accepts_its_tests(
        text in prop::sample::select(SPECS),
        seeds in prop::collection::vec(any::<u64>(), 1..5),
    ) {
        let spec = parsed(text);
        let test_of = |seed: &u64| spec.write(&made(&spec, Size::Tiny, *seed).unwrap());
        let tests: Vec<String> = seeds.iter().map(test_of).collect();
        assert_drafted(&tests);
    }

    #[test]
    fn any_text_has_a_draft(
        tests in prop::collection::vec(ODD_TEST, 1..4),
    ) {
        assert_drafted(&tests);
    }
}

fn assert_drafted(tests: &[String]) {
    let tests: Vec<&str> = tests.iter().map(String::as_str).collect();
    let Some(draft) = Draft::of(&tests) else {
        return assert!(tests.iter().all(|test| test.trim().is_empty()), "{tests:?}");
    };
    let spec = parsed(&draft.to_string());
    for test in tests {
        assert_eq!(spec.check(test.as_bytes()).map(drop), Ok(()), "{draft}\n{test}");
    }
}
