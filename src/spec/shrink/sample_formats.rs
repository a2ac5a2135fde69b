//! The shrinker on the input formats in `tests/fixtures/shrinking`, whose smallest failing inputs
//! are known. One Python process answers for all of a format's inputs.

use std::fs;
use std::io::{BufRead, BufReader, Lines, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

use super::Outcome;
use crate::spec::Draft;
use crate::spec::tests::shrink_with;

struct Python {
    process: Child,
    replies: Lines<BufReader<ChildStdout>>,
}

impl Python {
    fn start(format: &str) -> Self {
        let program = format!("{format}\nROLE = 'oracle'\n{}", fixture("roles"));
        let mut command = Command::new("python3");
        command.args(["-S", "-c", &program]).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut process = command.spawn().unwrap();
        let replies = BufReader::new(process.stdout.take().unwrap()).lines();
        Self { process, replies }
    }

    fn reply(&mut self) -> String {
        serde_json::from_str(&self.replies.next().unwrap().unwrap()).unwrap()
    }

    fn outcome(&mut self, input: &str) -> Outcome {
        let request = serde_json::to_string(input).unwrap() + "\n";
        self.process.stdin.as_ref().unwrap().write_all(request.as_bytes()).unwrap();
        match self.reply().as_str() {
            "invalid" => Outcome::Invalid,
            "passes" => Outcome::Passes,
            "fails" => Outcome::Fails,
            other => panic!("unknown outcome {other}"),
        }
    }
}

fn fixture(name: &str) -> String {
    let project = env!("CARGO_MANIFEST_DIR");
    fs::read_to_string(format!("{project}/tests/fixtures/shrinking/{name}.py")).unwrap()
}

/// A format's first sentence gives the tokens of its smallest failing input, and perhaps the bytes.
fn smallest_sizes(format: &str) -> Vec<usize> {
    let (sentence, _) = format.split_once('.').unwrap();
    sentence.split(' ').filter_map(|word| word.parse().ok()).collect()
}

fn assert_shrinks(name: &str) {
    if !crate::have("python3") {
        return;
    }
    let format = fixture(name);
    let mut python = Python::start(&format);
    let start = python.reply();

    // As in a search that has only a validator. The formats have no upper bounds of their own.
    let mut draft = Draft::of(&[&start]).unwrap();
    let mut is_valid = |input: &str| {
        Ok(input.len() < 2 * start.len() && python.outcome(input) != Outcome::Invalid)
    };
    draft.probe(&[], &mut is_valid).unwrap();
    let found =
        shrink_with(&draft.clone().with_small_sizes().spec().unwrap(), true, &start, |input| {
            python.outcome(input)
        });

    assert!(python.outcome(&found) == Outcome::Fails, "{found}");
    assert!(python.process.wait().unwrap().success());
    let sizes = [found.split_whitespace().count(), found.len()];
    for (size, smallest) in sizes.into_iter().zip(smallest_sizes(&format)) {
        assert!(size <= 2 * smallest, "{found}\n{draft}");
    }
}

macro_rules! formats {
    ($($name:ident)*) => { $(#[test] fn $name() { assert_shrinks(stringify!($name)); })* };
}

formats! {
    adjacency brackets cases fields graph grid knapsack layers lists matrix names overflow parents
    permutation queries terminated total tree twice updates
}
