//! `verdikt new`.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use super::{Exit, console, flags};
use crate::template::{self, Kind};
use crate::{files, formats};

#[derive(Args)]
pub struct Arguments {
    /// A folder that is new or empty; its name is the problem's
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Of the solutions: python, cpp, c, java or rust
    #[arg(long, value_name = "ID", default_value = "python")]
    language: String,
    /// With a checker, for a problem that has several right answers
    #[arg(long)]
    checker: bool,
    /// With an interactor, which is also the checker
    #[arg(long)]
    interactive: bool,
}

pub fn run(arguments: &Arguments) -> Result<Exit> {
    let kind = if arguments.interactive {
        Kind::Interactive
    } else if arguments.checker {
        Kind::Checker
    } else {
        Kind::OneAnswer
    };
    let folder = &arguments.folder;
    let uuid = uuid::Builder::from_random_bytes(flags::random_bytes()?).into_uuid();
    let package = template::package(&formats::name_of(folder), uuid, &arguments.language, kind)?;
    files::create_folder(folder, |root| files::write_tree(root, &package))?;
    console::show(|screen| {
        screen.say(&format!("Wrote a working problem in {}:", folder.display()));
        for name in package.keys() {
            screen.say(&format!("  {name}"));
        }
        // A bare name could be that of a built-in problem.
        let path = console::command([std::path::Path::new(".").join(folder).to_string_lossy()]);
        screen.say(&format!(
            "Edit these. Then `verdikt gen {path}` makes the tests, and `verdikt verify {path}` \
             checks it all."
        ));
    })?;
    Ok(Exit::Done)
}
