//! `verdikt doctor`.

use std::sync::Arc;
use std::thread;

use anyhow::Result;
use clap::Args;

use super::session::{MachineFlags, Session};
use super::{Exit, console};
use crate::program::{self, Language};
use crate::render::terminal::Screen;
use crate::sandbox::{self, Host, Isolation, Layers, Probe};
use crate::{interrupt, text};

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    machine: MachineFlags,
}

pub fn run(arguments: &Arguments) -> Result<Exit> {
    let session = Session::start(&arguments.machine)?;
    let probe = sandbox::probe(session.layers, &session.workspace);
    console::show(|screen| describe_sandbox(screen, &probe))?;
    // The greetings are the judge's own, so they may run unconfined.
    let isolation = probe
        .as_ref()
        .or(sandbox::probe(Layers::Neither, &session.workspace).as_ref())
        .map_or_else(|_| Isolation::default(), |it| it.isolation);
    let judge = session.judge_with(isolation, &[], 0);
    console::print("\n")?;
    console::show(|screen| screen.heading("Languages"))?;
    let mut languages: Vec<&Arc<Language>> =
        session.languages.iter().filter(|it| !it.recipe.extensions.is_empty()).collect();
    languages.sort_by_key(|language| &language.recipe.name);
    for batch in languages.chunks(judge.jobs) {
        thread::scope(|scope| {
            for language in batch {
                // Each language remembers the outcome; a thread that is refused only costs time.
                let _ = thread::Builder::new()
                    .spawn_scoped(scope, || program::check_health(&judge.host, language));
            }
        });
        interrupt::check()?;
        console::show(|screen| {
            batch.iter().for_each(|language| describe_language(screen, &judge.host, language))
        })?;
    }
    Ok(if probe.is_ok() { Exit::Done } else { Exit::Undecided })
}

fn describe_sandbox(screen: &mut Screen, probe: &Result<Probe>) {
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
            probe.refusals.iter().for_each(|refusal| screen.field(2, "refused", refusal));
            let verdict = if isolation.is_on() {
                "The answers are protected."
            } else {
                "Nothing protects the answers."
            };
            screen.field(2, "result", verdict);
        }
    }
}

fn describe_language(screen: &mut Screen, host: &Host<'_>, language: &Arc<Language>) {
    let name = &language.recipe.name;
    match language.toolchain().map(|toolchain| (toolchain, program::check_health(host, language))) {
        Ok((toolchain, Ok(()))) => {
            screen.finding(name, Some(true), &text::one_line(&toolchain.version, 58))
        }
        Ok((_, Err(error))) => {
            screen.finding(name, Some(false), &text::excerpt(format!("{error:#}"), 8, 600))
        }
        Err(error) => screen.finding(name, None, &format!("{error:#}")),
    }
}
