//! The tests of a package's checker and validators. Grading does not need them, so one that cannot
//! be read is only recorded.

use anyhow::{Result, bail, ensure};
use roxmltree::Node as Element;

use super::{all, attribute, first, numbered, text};
use crate::blob::Blob;
use crate::formats::{Source, inside};
use crate::notice::CheckerResult;
use crate::problem::{CheckerTest, ProgramTests, ValidatorTest};

/// A `<test>` in the `<testset>` of a checker or a validator.
struct Declared<'a> {
    set: Element<'a, 'a>,
    test: Element<'a, 'a>,
    number: usize,
}

pub(super) fn read(source: &Source<'_>, root: Element<'_, '_>) -> ProgramTests {
    let mut found = ProgramTests::default();
    let mut unusable = Vec::new();

    for declared in all(root, "assets/checker").into_iter().flat_map(declared_in) {
        match checker_test(source, &declared) {
            Ok(test) => found.of_checker.push(test),
            Err(error) => unusable.push((format!("checker test {}", declared.number), error)),
        }
    }
    for (index, validator) in all(root, "assets/validators/validator").into_iter().enumerate() {
        for declared in declared_in(validator) {
            match validator_test(source, &declared, index) {
                Ok(test) => found.of_validators.push(test),
                Err(error) => unusable.push((format!("validator test {}", declared.number), error)),
            }
        }
    }

    for (name, error) in unusable {
        found.unusable.push((name, format!("{error:#}")));
    }
    if text(root, "stresses/stress-count").is_ok_and(|count| count != "0") {
        let reason = "Polygon's stress tests are not supported".to_owned();
        found.unusable.push(("stresses".to_owned(), reason));
    }
    found
}

fn declared_in<'a>(program: Element<'a, 'a>) -> Vec<Declared<'a>> {
    let Some(set) = first(program, "testset") else { return Vec::new() };
    let tests = all(set, "tests/test").into_iter().zip(1..);
    tests.map(|(test, number)| Declared { set, test, number }).collect()
}

fn checker_test(source: &Source<'_>, declared: &Declared<'_>) -> Result<CheckerTest> {
    let expected = match declared.verdict().as_str() {
        "ok" => CheckerResult::Accepts,
        "wrong-answer" | "presentation-error" => CheckerResult::Rejects,
        "crashed" => CheckerResult::Fails,
        other => bail!("its verdict `{other}` is unknown"),
    };
    Ok(CheckerTest {
        number: declared.number,
        input: declared.file(source, "input-path-pattern")?,
        output: declared.file(source, "output-path-pattern")?,
        answer: declared.file(source, "answer-path-pattern")?,
        expected,
    })
}

fn validator_test(
    source: &Source<'_>,
    declared: &Declared<'_>,
    validator: usize,
) -> Result<ValidatorTest> {
    let is_valid = match declared.verdict().as_str() {
        "valid" => true,
        "invalid" => false,
        other => bail!("its verdict `{other}` is unknown"),
    };

    let mut arguments = Vec::new();
    for key in ["testset", "group"] {
        if let Some(value) = attribute(declared.test, key) {
            arguments.extend([format!("--{key}"), value.to_owned()]);
        }
    }

    let input = declared.file(source, "input-path-pattern")?;
    Ok(ValidatorTest { number: declared.number, validator, arguments, input, is_valid })
}

impl Declared<'_> {
    fn verdict(&self) -> String {
        self.test.attribute("verdict").unwrap_or_default().to_lowercase().replace('_', "-")
    }

    fn file(&self, source: &Source<'_>, pattern: &str) -> Result<Blob> {
        let name = numbered(text(self.set, pattern)?, self.number)?;
        let path = source.root.join(&name);
        ensure!(path.exists(), "{name} is missing");
        Blob::at(&inside(&source.root, &path)?)
    }
}
