//! `verdikt completions` and `verdikt man`, both drawn from the definition of the command line.

use std::io::Write;

use anyhow::Result;
use clap::{Command, CommandFactory};
use clap_complete::Shell;
use clap_mangen::Man;

use super::{Exit, console};

pub fn completions<Cli: CommandFactory>(shell: Shell) -> Result<Exit> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "verdikt", &mut script);
    console::print(script)?;
    Ok(Exit::Done)
}

/// One page, with a section for each command.
pub fn page<Cli: CommandFactory>() -> Result<Exit> {
    let mut root = Cli::command().disable_help_subcommand(true);
    root.build();

    let man = Man::new(root.clone());
    let mut page = Vec::new();
    man.render_title(&mut page)?;
    man.render_name_section(&mut page)?;
    man.render_synopsis_section(&mut page)?;
    for command in root.get_subcommands() {
        page.extend(section(command)?.bytes());
    }

    writeln!(page, ".SH EXIT STATUS")?;
    for line in super::EXIT_CODES.lines().skip(1) {
        if let Some((code, meaning)) = line.trim().split_once(' ') {
            writeln!(page, ".TP\n{code}\n{}", meaning.trim().replace('-', "\\-"))?;
        }
    }
    console::print(page)?;
    Ok(Exit::Done)
}

/// A command's own page, with its headings moved down one level.
fn section(command: &Command) -> Result<String> {
    let man = Man::new(command.clone());
    let mut page = Vec::new();
    man.render_description_section(&mut page)?;
    man.render_synopsis_section(&mut page)?;
    man.render_options_section(&mut page)?;

    let heading = format!(".SH {}", command.get_name().to_uppercase());
    let lowered = String::from_utf8_lossy(&page).replace(".SH ", ".SS ");
    Ok(lowered.replacen(".SS DESCRIPTION", &heading, 1))
}
