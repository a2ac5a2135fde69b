//! Loads the file that says which inputs a problem allows.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, anyhow, ensure};

use crate::files;
use crate::problem::{InputValidator, Problem, SpecFile, Tool};
use crate::spec::{self, Spec};

pub const FILE_NAME: &str = "input.spec";

/// The spec becomes one more of the problem's validators.
pub fn add(problem: &mut Problem, path: &Path) -> Result<()> {
    let size = fs_err::metadata(path)?.len();
    ensure!(
        size <= 2 * spec::MAX_BYTES as u64,
        "{} is larger than the limit of 64 KiB",
        path.display()
    );

    let name = files::name(path);
    let text = files::read_text(path)?;
    let spec = Spec::parse(&text).map_err(|error| {
        let line = text.lines().nth(error.line - 1).unwrap_or_default().replace('\t', " ");
        let pointer = format!("{:>1$}", "^", error.column);
        let shown = if line.chars().count() > 200 || line.is_empty() {
            String::new()
        } else {
            format!("\n    {line}\n    {pointer}")
        };
        anyhow!("{name}, {error}{shown}")
    })?;

    problem.private.push(path.to_owned());
    let tool = Tool::Spec(Arc::new(SpecFile { name, text, spec }));
    problem.input_validators.push(InputValidator::of_user(tool));
    Ok(())
}
