//! What `verify` finds when it gives damaged files to the checker and the input validators.

use super::wording::{Detail, Wording, note, warning};
use crate::text;

/// How many bytes of a damaged file are shown from its start, and how many from its end.
const SHOWN_BYTES: usize = 40;

/// A way to make a right output or a valid input wrong, or only untidy.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Damage {
    Empty,
    BlankLine,
    CutShort,
    ExtraToken,
    LongerLine,
    Word,
    NotANumber,
    HugeNumber,
    Binary,
    NoLastNewline,
    StraySpace,
    StrayLine,
    LeadingZero,
}

#[derive(Clone, Debug)]
pub struct DamagedFile {
    pub damage: Damage,
    /// The test that it is made from.
    pub test: String,
    pub content: Vec<u8>,
}

/// In each list, the first file is the example that is shown.
#[derive(Clone, Debug)]
pub enum JuryFlaw {
    CheckerAccepts { outputs: Vec<DamagedFile> },
    CheckerFails { outputs: Vec<DamagedFile>, error: Detail },
    ValidatorsAccept { inputs: Vec<DamagedFile> },
    CheckerIsStrict { outputs: Vec<DamagedFile> },
    ValidatorsAreLax { inputs: Vec<DamagedFile> },
    InteractorNotTested,
}

impl JuryFlaw {
    pub(super) fn wording(&self) -> Wording {
        match self {
            Self::CheckerAccepts { outputs } => warning(
                "checker_accepts_wrong_output",
                format!("the checker accepts wrong outputs ({})", kinds(outputs)),
            )
            .with_detail(&format!("it accepts {}", example(outputs, "on")).into()),
            Self::CheckerFails { outputs, error } => warning(
                "checker_fails_on_wrong_output",
                format!(
                    "the checker fails on wrong outputs ({}), which gives JE instead of WA",
                    kinds(outputs)
                ),
            )
            .with_detail(&error.between(&format!("with {}, ", example(outputs, "on")), "")),
            Self::ValidatorsAccept { inputs } => warning(
                "validator_accepts_invalid_input",
                format!("no input validator rejects invalid inputs ({})", kinds(inputs)),
            )
            .with_detail(&format!("{} passes", example(inputs, "in place of")).into()),
            Self::CheckerIsStrict { outputs } => warning(
                "checker_rejects_white_space",
                format!(
                    "the checker rejects right outputs with other white space ({})",
                    kinds(outputs)
                ),
            )
            .with_detail(&format!("it rejects {}", example(outputs, "on")).into()),
            Self::ValidatorsAreLax { inputs } => {
                let kind = "validator_accepts_untidy_input";
                let text = format!("no input validator rejects untidy inputs ({})", kinds(inputs));
                // Few solutions mind a leading zero, and it may be a part of a string of digits.
                let is_mild = inputs.iter().all(|input| input.damage == Damage::LeadingZero);
                let wording = if is_mild { note(kind, text) } else { warning(kind, text) };
                wording.with_detail(&format!("{} passes", example(inputs, "in place of")).into())
            }
            Self::InteractorNotTested => note(
                "interactor_not_tested",
                "the interactor is tested only by the submissions, and gets no damaged outputs",
            ),
        }
    }
}

fn kinds(files: &[DamagedFile]) -> String {
    let name = |file: &DamagedFile| match file.damage {
        Damage::Empty => "empty",
        Damage::BlankLine => "only a newline",
        Damage::NoLastNewline => "no last newline",
        Damage::StraySpace => "stray white space",
        Damage::StrayLine => "a blank last line",
        Damage::LeadingZero => "a leading zero",
        Damage::CutShort => "cut short",
        Damage::ExtraToken => "an extra token",
        Damage::LongerLine => "a longer line",
        Damage::Word => "a word for a number",
        Damage::NotANumber => "nan for a number",
        Damage::HugeNumber => "a huge number",
        Damage::Binary => "binary data",
    };
    files.iter().map(name).collect::<Vec<_>>().join(", ")
}

fn example(files: &[DamagedFile], preposition: &str) -> String {
    let Some(DamagedFile { test, content, .. }) = files.first() else { return String::new() };
    let quoted = |bytes: &[u8]| format!("\"{}\"", text::printable(bytes).replace('\n', "\\n"));

    let shown = if content.is_empty() {
        "an empty file".to_owned()
    } else if content.len() <= 3 * SHOWN_BYTES {
        quoted(content)
    } else {
        let end = &content[content.len() - SHOWN_BYTES..];
        format!("{} … {}", quoted(&content[..SHOWN_BYTES]), quoted(end))
    };
    format!("{shown} {preposition} test {test}")
}
