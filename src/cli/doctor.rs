//! `verdikt doctor`.

use std::sync::Arc;

use anyhow::Result;
use clap::Args;

use super::session::{MachineFlags, Session};
use super::{Exit, console};
use crate::program::{Language, Machine};
use crate::render::terminal::Screen;
use crate::sandbox::Probe;
use crate::{interrupt, pool, text};

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    machine: MachineFlags,
}

pub fn run(arguments: &Arguments) -> Result<Exit> {
    let mut session = Session::start(&arguments.machine)?;
    let probe = session.machine.host.probe();
    let is_usable = probe.is_ok();
    console::show(|screen| describe_sandbox(screen, probe))?;
    if !is_usable {
        // The test programs are the judge's own, so they may run unconfined.
        session = Session::start(&arguments.machine.clone().unconfined())?;
    }
    let machine = &session.machine;
    console::print("\n")?;
    console::show(|screen| screen.heading("Languages"))?;
    let mut languages: Vec<&Arc<Language>> = machine
        .languages
        .iter()
        .filter(|language| !language.recipe.extensions.is_empty())
        .collect();
    languages.sort_by_key(|language| &language.recipe.name);
    // Each language remembers the outcome.
    pool::map(&mut vec![(); machine.jobs], &languages, |(), language| {
        let _ = machine.check_toolchain(language, &Default::default());
        Ok(interrupt::check()?)
    })?;
    console::show(|screen| {
        for language in languages {
            describe_language(screen, machine, language);
        }
    })?;
    Ok(if is_usable { Exit::Done } else { Exit::Undecided })
}

fn describe_sandbox(screen: &mut Screen, probe: Result<&Probe>) {
    screen.heading("Sandbox");
    let isolation = probe.as_ref().map(|probe| probe.isolation).unwrap_or_default();
    for (name, is_on, effect) in [
        ("namespaces", isolation.namespaces, "a private view of files, processes and network"),
        ("landlock", isolation.landlock, "only the system's files and the scratch folder"),
        ("seccomp", isolation.seccomp, "no sockets, tracing or other unusual system calls"),
    ] {
        screen.finding(name, is_on.then_some(true), if is_on { effect } else { "not in force" });
    }
    match probe {
        Err(error) => screen.finding("grading", Some(false), &format!("{error:#}")),
        Ok(probe) => {
            screen.finding("limits", Some(true), "CPU, wall clock, memory, output and processes");
            for refusal in &probe.refusals {
                screen.field(2, "refused", refusal);
            }
            let verdict = if isolation.is_on() {
                "The answers are protected."
            } else {
                "Nothing protects the answers."
            };
            screen.field(2, "result", verdict);
        }
    }
}

fn describe_language(screen: &mut Screen, machine: &Machine, language: &Arc<Language>) {
    let name = &language.recipe.name;
    let purpose = if language.recipe.for_validators { ", for validators" } else { "" };
    let toolchain = match language.toolchain() {
        Ok(toolchain) => toolchain,
        Err(error) => return screen.finding(name, None, &format!("{error:#}")),
    };
    match machine.check_toolchain(language, &Default::default()) {
        Ok(()) => {
            let version = text::one_line(&toolchain.version, 58);
            screen.finding(name, Some(true), &format!("{version}{purpose}"))
        }
        Err(error) => {
            screen.finding(name, Some(false), &text::excerpt(format!("{error:#}"), 8, 600))
        }
    }
}
