//! `verdikt completions` and `verdikt man`, both drawn from the definition of the command line.

use anyhow::Result;
use clap::CommandFactory;
use clap_complete::Shell;
use clap_mangen::Man;

use super::{Exit, console};

pub fn completions<Cli: CommandFactory>(shell: Shell) -> Result<Exit> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "verdikt", &mut script);
    console::print(script).map(|()| Exit::Done)
}

/// One page, with a section for each command.
pub fn page<Cli: CommandFactory>() -> Result<Exit> {
    let mut root = Cli::command().disable_help_subcommand(true);
    root.build();
    let (man, mut page) = (Man::new(root.clone()), Vec::new());
    man.render_title(&mut page)?;
    man.render_name_section(&mut page)?;
    man.render_synopsis_section(&mut page)?;
    for command in root.get_subcommands() {
        let (man, mut sections) = (Man::new(command.clone()), Vec::new());
        man.render_description_section(&mut sections)?;
        man.render_synopsis_section(&mut sections)?;
        man.render_options_section(&mut sections)?;
        let heading = format!(".SH {}", command.get_name().to_uppercase());
        page.extend(
            String::from_utf8_lossy(&sections)
                .replace(".SH ", ".SS ")
                .replacen(".SS DESCRIPTION", &heading, 1)
                .bytes(),
        );
    }
    let codes = super::EXIT_CODES.lines().skip(1).filter_map(|line| line.trim().split_once(' '));
    page.extend(b".SH EXIT STATUS\n");
    page.extend(codes.flat_map(|(code, meaning)| {
        format!(".TP\n{code}\n{}\n", meaning.trim().replace('-', "\\-")).into_bytes()
    }));
    console::print(page).map(|()| Exit::Done)
}
