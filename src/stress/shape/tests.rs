use proptest::prelude::*;

use super::novelty::Doubt;
use super::*;

fn shape(tests: &[&str]) -> Shape {
    let blobs: Vec<Blob> = tests.iter().map(|text| text.as_bytes().to_vec().into()).collect();
    Shape::learn(&blobs).unwrap().unwrap()
}

fn novelties(shape: &Shape, input: &str) -> Vec<String> {
    shape.novelties(&shape.read(input).unwrap()).iter().map(ToString::to_string).collect()
}

#[test]
fn an_input_with_a_wrong_count_does_not_have_the_format() {
    // The tests, an input of the same format, and one with a wrong count.
    let formats: [(&[&str], &str, &str); 7] = [
        (&["3\n5 1 7\n", "2\n4 9\n"], "1\n8\n", "2\n8\n"),
        (&["3 1.5 2.7 3", "4 6.8 2 1 0"], "2 1 0.5", "3 1 0.5"),
        (&["3\n1 2\n2 3\n", "5\n1 2\n1 3\n3 4\n3 5\n"], "2\n1 2\n", "2\n1 2\n2 1\n"),
        (&["2 3\n.#.\n...\n", "3 2\n..\n#.\n.#\n"], "1 4\n##..\n", "1 4\n##.\n"),
        (&["5\nabcab\n", "3\nccc\n"], "2\nba\n", "2\nbab\n"),
        (&["2\n3\n1 2 3\n2\n9 8\n", "3\n1\n4\n2\n5 5\n1\n7\n"], "1\n2\n6 1\n", "2\n2\n6 1\n"),
        (&["4\nadd 5\npop\nadd 7\npop\n", "2\nadd 1\npop\n"], "1\npop\n", "1\npop 4\n"),
    ];
    for (tests, right, wrong) in formats {
        let shape = shape(tests);
        assert!(shape.read(right).is_some(), "{right:?}");
        assert!(shape.read(wrong).is_none(), "{wrong:?}");
    }
}

#[test]
fn what_is_new_about_an_input_is_named() {
    let three = shape(&["1 2 3", "6 2 4", "-1 7 5"]);
    assert_eq!(novelties(&three, "6 6 1"), ["two equal numbers"]);
    assert!(novelties(&three, "-1 -2 -3").contains(&"only negative numbers".to_owned()));
    assert!(novelties(&three, "2 3 4").is_empty());

    let list = shape(&["3\n5 1 7\n", "2\n4 9\n"]);
    assert_eq!(novelties(&list, "2\n0 4\n")[0], "a zero there");
    assert_eq!(novelties(&list, "2\n-3 4\n")[0], "a negative number");
    assert_eq!(novelties(&list, "0\n")[0], "a length of 0");

    assert_eq!(novelties(&shape(&["abba", "baaab"]), "abXa"), ["the character `X`"]);
}

#[test]
fn a_habit_of_the_tests_is_a_doubt_and_never_a_rule() {
    let odd = shape(&["3", "5", "7", "9", "11", "13", "15"]);
    assert_eq!(novelties(&odd, "8"), ["an even number there"]);
    assert!(novelties(&odd, "9").is_empty());

    let below = shape(&["3 2", "6 5", "9 8", "4 3", "7 6", "8 7"]);
    for (shape, input) in [(&odd, "8"), (&below, "5 5")] {
        assert_eq!(shape.novelties(&shape.read(input).unwrap())[0].doubt, Doubt::Slight);
    }
}

#[test]
fn empty_binary_and_huge_tests_have_no_shape() {
    let huge = vec![b'1'; STUDIED_BYTES as usize + 1];
    let blobs = [Vec::new(), b" \n".to_vec(), vec![0xff, b'1'], b"1\0".to_vec(), huge];
    assert!(Shape::learn(&blobs.map(Blob::from)).unwrap().is_none());
}

proptest! {
    #![proptest_config(crate::seeded(200))]

    #[test]
    fn any_bytes_are_studied_without_a_panic(
        tests in prop::collection::vec(prop::collection::vec(any::<u8>(), 0..12), 0..4),
    ) {
        let blobs: Vec<Blob> = tests.into_iter().map(Blob::from).collect();
        if let Some(shape) = Shape::learn(&blobs).unwrap() {
            prop_assert!(!shape.samples.is_empty());
        }
    }

    #[test]
    fn a_test_has_nothing_new_and_is_written_back_as_it_was(
        tests in prop::collection::vec("(([0-4]|-?[1-9]|[ab]{1,3}) ){0,3}[0-4](\n[0-4]( [0-4]){0,3}){0,4}\n", 1..4),
    ) {
        let Some(shape) = Shape::of_texts(&tests) else { return Ok(()) };
        for test in &tests {
            let Some(sample) = shape.read(test) else { continue };
            prop_assert!(shape.novelties(&sample).is_empty());
            let written = shape.write(&sample, usize::MAX).unwrap();
            prop_assert_eq!(written.trim_end(), test.trim_end());
        }
    }
}
