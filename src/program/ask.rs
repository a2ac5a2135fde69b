//! Asks a tool on this machine about itself.

use std::process::{Command, Stdio};

use anyhow::{Result, ensure};

use crate::text;

/// The first line that the tool prints. It runs in `/`, where no contestant's file can steer a shim.
pub(super) fn ask(command: &mut Command) -> Result<String> {
    let output = command.current_dir("/").stdin(Stdio::null()).output()?;
    ensure!(output.status.success(), "{}", text::one_line(output.stderr.trim_ascii(), 200));
    let printed = if output.stdout.is_empty() { output.stderr } else { output.stdout };
    Ok(String::from_utf8_lossy(&printed).lines().next().unwrap_or_default().trim().to_owned())
}
