use super::{garble, list, random_legal_order, solve, stones, verdict};
use crate::puzzles::domino::{Domino, input};
use crate::puzzles::{Budget, Extras, Puzzle};
use crate::rng::Rng;
use crate::text;

#[test]
fn input_is_read_as_people_type_it() {
    for typed in [
        "pedra(2,6).\npedra(3,3).",
        "\n  pedra( 2 , 6 ) .\tpedra(3,\n3).\n\n",
        "% a set\npedra(2,6). % pedra(9,9).\n/* pedra(8,8).\n*/ pedra(3,3).%",
        "2 6\n3\u{a0}3\n",
        "\u{feff}02\t6 pedra(3,3).",
    ] {
        assert_eq!(Domino.tidy(typed).unwrap(), "pedra(2,6).\npedra(3,3).\n", "{typed:?}");
    }
}

#[test]
fn bad_input_is_refused_with_its_line_and_cause() {
    for (typed, error) in [
        ("pedra(1,2)\npedra(2,3).", "line 1: expected `.`, found the end of the line"),
        ("1 2\npedra(1;2).", "line 2: expected `,`, found `;2).`"),
        ("pedra(a,2).", "line 1: expected a number, found `a,2).`"),
        ("\n\npedra(1,-2).", "line 3: -2 is negative"),
        ("1 4294967296", "line 1: 4294967296 is too large: the limit is 1000000000"),
        ("1 2\n3\n4 5", "line 2: a stone has two numbers, but 3 is alone"),
        ("1-2", "line 1: expected a space between the two numbers, found `-2`"),
        ("1 2\n/* 3 4", "line 2: this comment is never closed"),
        ("stone", "line 1: expected a stone such as `pedra(2,6).` or `2 6`, found `stone`"),
    ] {
        assert_eq!(Domino.tidy(typed).unwrap_err().to_string(), error);
    }
}

#[test]
fn output_may_take_any_of_the_stated_forms() {
    for output in [
        "L = [pedra(0,1),pedra(1,2)]\n",
        "[pedra(2,1),pedra(0,1)]",
        "\r\nL=[ pedra( 1, 0 ) ,\r\n\tpedra (1,\u{a0}2) ] .\r\n",
    ] {
        assert_eq!(verdict(&stones("0-1 1-2"), output), "accepted", "{output:?}");
    }
    for output in ["false", "false.\n", " no"] {
        assert_eq!(verdict(&stones("0-0 1-1"), output), "accepted", "{output:?}");
    }
    assert_eq!(verdict(&[], "L = []"), "accepted");
}

#[test]
fn output_in_any_other_form_is_rejected() {
    for (output, cause) in [
        ("", "expected a list of stones or `false`, but the output ends"),
        ("False", "expected a list of stones or `false`, found `False`"),
        ("nothing", "expected nothing more, found `thing`"),
        ("[pedra(0,1)", "expected `,` or `]` after stone 1, but the output ends"),
        ("[pedra(0,1),]", "expected `pedra`, found `]`"),
        ("[pedra(0,4294967297)]", "expected the number of a stone, found `4294967297)]`"),
        ("[pedra(0,1)] false", "expected nothing more, found `false`"),
    ] {
        assert_eq!(verdict(&stones("0-1"), output), cause);
    }
}

#[test]
fn junk_input_is_solved_or_refused_in_one_safe_line() {
    let mut rng = Rng::new(1, "junk input");
    let mut read = 0;
    for _ in 0..20_000 {
        let bytes = garble(&mut rng, "pedra(0,1). % a\n1 2\n/* b */ pedra(2,2).\n");
        let typed = text::decode(&bytes);
        match Domino.tidy(&typed) {
            Ok(tidy) => {
                assert_eq!(verdict(&input::parse(&tidy).unwrap(), solve(&typed)), "accepted");
                assert!(!Domino.explain(&typed, &Budget::default()).unwrap().is_empty());
                read += 1;
            }
            Err(error) => {
                assert!((1..=typed.lines().count()).contains(&error.line), "{typed:?}");
                assert_eq!(text::one_line(&error.cause, 120), error.cause);
            }
        }
    }
    assert!(read > 1000, "{read}");
}

#[test]
fn junk_output_is_judged_in_one_safe_line() {
    let mut rng = Rng::new(1, "junk output");
    for round in 0..20_000 {
        let order = random_legal_order(&mut rng, round % 5, 4);
        let output = garble(&mut rng, &list(&order));
        let cause = verdict(&order, &output);
        assert_eq!(text::one_line(&cause, 120), cause);
        let explanation = Domino.explain_rejection(&input::write(&order), &output);
        assert_eq!(!explanation.is_empty(), cause.contains("no free side"), "{cause}");
    }
}
