//! A built program, and running it in a sandbox.

use std::collections::BTreeSet;
use std::os::fd::AsFd;
use std::path::Path;
use std::sync::Arc;

use anyhow::Result;

use super::{Draft, Language};
use crate::sandbox::{
    Access, Command, Folder, Host, Limits, MIB, Outcome, Places, Sandbox, Stream,
};

pub struct Program {
    pub language: Arc<Language>,
    pub folder: Folder,
    entry: String,
    other_sources: Vec<String>,
    header_folders: BTreeSet<String>,
    data_files: Vec<String>,
    main_class: String,
}

/// A program in its own sandbox, ready for one run after another.
pub struct Runner<'a> {
    pub program: &'a Program,
    pub sandbox: Sandbox,
}

pub struct Run {
    pub outcome: Outcome,
    pub stdout: Stream,
    pub stderr: Stream,
}

impl Program {
    /// `folder` holds, or is about to hold, the build of `draft`.
    pub fn new(draft: &Draft, folder: Folder) -> Self {
        Self {
            language: Arc::clone(&draft.language),
            folder,
            entry: draft.entry.clone(),
            other_sources: draft.other_sources(),
            header_folders: draft.header_folders(),
            data_files: draft.data_files(),
            main_class: draft.main_class(),
        }
    }

    /// `work` is a folder to run in, instead of a fresh scratch folder.
    pub fn start(&self, host: &Host<'_>, work: Option<&Path>) -> Result<Runner<'_>> {
        let access = Access {
            program: Some(self.folder.path().to_owned()),
            work: work.map(Path::to_owned),
            readable: self.language.toolchain()?.readable.clone(),
        };
        Ok(Runner { program: self, sandbox: host.sandbox(access)? })
    }

    /// Fills in a command of the language table. No shell is involved.
    pub(super) fn command(
        &self,
        template: &[String],
        places: &Places,
        limits: Limits,
    ) -> Result<Command> {
        let (recipe, toolchain) = (&self.language.recipe, self.language.toolchain()?);
        // Relative names start with ./ so that none is taken for a flag.
        let relative = |name: &String| format!("./{name}");
        let memory_mib = limits.memory / MIB;
        let stack_mib = memory_mib.min(1000);
        let value = |name: &str| -> Option<String> {
            Some(match name {
                "tool" => toolchain.tool.display().to_string(),
                "bin" => toolchain.bin.display().to_string(),
                "program" => places.program.display().to_string(),
                "scratch" => places.scratch.display().to_string(),
                "entry" => relative(&self.entry),
                "main_class" => self.main_class.clone(),
                "memory_mib" => memory_mib.to_string(),
                "twice_memory_mib" => (2 * memory_mib).to_string(),
                "heap_mib" => memory_mib
                    .saturating_sub(recipe.runtime_mib.into())
                    .max(memory_mib / 2)
                    .to_string(),
                "stack_mib" => stack_mib.to_string(),
                "stack_kib" => (stack_mib * 1024).to_string(),
                _ => return None,
            })
        };
        let mut arguments = Vec::new();
        for word in template {
            match word.as_str() {
                "{sources}" => arguments
                    .extend([&self.entry].into_iter().chain(&self.other_sources).map(relative)),
                "{others}" => arguments.extend(self.other_sources.iter().map(relative)),
                // After the system's folders, so that no file can stand in for a standard header.
                "{includes}" => arguments
                    .extend(self.header_folders.iter().map(|it| format!("-idirafter./{it}"))),
                _ => arguments.push(fill(word, value)),
            }
        }
        let path = if recipe.tools.is_empty() { "" } else { "{bin}:" };
        let path = format!("PATH={path}/usr/local/bin:/usr/bin:/bin");
        let own = recipe.environment.iter().map(|(name, value)| format!("{name}={value}"));
        let usual = [&path, "HOME={scratch}", "TMPDIR={scratch}", "LANG=C.UTF-8"].map(String::from);
        let environment = own.chain(usual).map(|setting| fill(&setting, value)).collect();
        let tasks = recipe.tasks.map_or(limits.tasks, |tasks| limits.tasks.max(tasks.into()));
        Ok(Command {
            arguments,
            environment,
            limits: Limits { tasks, ..limits },
            linked_files: Vec::new(),
        })
    }
}

/// Replaces each `{name}` that has a value. Values are not searched again.
fn fill(template: &str, value: impl Fn(&str) -> Option<String>) -> String {
    let mut pieces = template.split('{');
    let mut filled = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        match piece.split_once('}').and_then(|(name, rest)| Some((value(name)?, rest))) {
            Some((value, rest)) => filled.extend([&value, rest]),
            None => filled.extend(["{", piece]),
        }
    }
    filled
}

impl Runner<'_> {
    pub fn command(&self, arguments: &[String], limits: Limits) -> Result<Command> {
        let template = &self.program.language.recipe.run;
        let mut command = self.program.command(template, &self.sandbox.places(), limits)?;
        command.arguments.extend_from_slice(arguments);
        command.linked_files.clone_from(&self.program.data_files);
        Ok(command)
    }

    pub fn run(&mut self, arguments: &[String], input: &[u8], limits: Limits) -> Result<Run> {
        let command = self.command(arguments, limits)?;
        let (input, stdout, stderr) = (Stream::input(input)?, Stream::output()?, Stream::output()?);
        let outcome =
            self.sandbox.run(&command, [input.as_fd(), stdout.as_fd(), stderr.as_fd()])?;
        Ok(Run { outcome, stdout, stderr })
    }
}
