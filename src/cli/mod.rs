//! The command line: one file for each command, and a few for what they share.

mod cache;
mod check;
mod console;
mod contest;
mod destinations;
mod doctor;
mod export;
mod flags;
mod generate;
mod grade;
mod lookup;
mod manual;
mod new;
mod outputs;
mod private_seed;
mod problems;
mod report;
mod report_flags;
mod run;
mod session;
mod solve;
mod spec;
mod stress;
mod stress_out;
mod verify;
mod watch;

use std::process::ExitCode;

use anyhow::Result;
use clap::{Parser, Subcommand};

use crate::blame::Blame;
use crate::interrupt;

const EXIT_CODES: &str = "Exit codes:
  0    done; for grade, everything was judged, whatever the verdicts
  1    the answer is no: check, gen --check, verify, stress, run, grade --strict
  2    bad usage or input, or input past a stated limit
  3    something could not be judged, and not through a contestant's fault
  130  interrupted";

/// A local judge for programming problems: your own, ICPC and Polygon packages, Chomp and Domino
#[derive(Parser)]
#[command(name = "verdikt", version, max_term_width = 80, after_help = EXIT_CODES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Judge a program, a contestant's folder, or a whole class
    Grade(Box<grade::Arguments>),
    /// Write the tests of a seed, or compare a folder with them
    Gen(generate::Arguments),
    /// Run a problem's reference solution
    Solve(solve::Arguments),
    /// Write a small working problem to edit
    New(new::Arguments),
    /// Build a program, and run it on one input
    Run(run::Arguments),
    /// Judge one output file
    Check(check::Arguments),
    /// Find an input on which a program fails, and shrink it
    Stress(stress::Arguments),
    /// Print a draft of input.spec, which says what inputs a problem allows
    Spec(spec::Arguments),
    /// Merge saved results, and render them again
    Report(report::Arguments),
    /// Validate a problem's tests, and judge its sample submissions
    Verify(verify::Arguments),
    /// Write a built-in problem as an ICPC package
    Export(export::Arguments),
    /// List the built-in problems, or print a statement
    Problems(problems::Arguments),
    /// Say which languages work here, and what the sandbox enforces
    Doctor(doctor::Arguments),
    /// Show or clear the cache of builds and results
    Cache(cache::Arguments),
    /// Print a shell's completion script
    Completions {
        /// The shell to complete for
        shell: clap_complete::Shell,
    },
    /// Print the manual page, in roff
    Man,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Exit {
    Done = 0,
    No = 1,
    BadInput = 2,
    Undecided = 3,
    Interrupted = 130,
}

impl Exit {
    fn of_error(error: &anyhow::Error) -> Self {
        if Blame::of(error) == Blame::Judge { Self::Undecided } else { Self::BadInput }
    }
}

pub fn run() -> ExitCode {
    let exit = dispatch(Cli::parse().command).unwrap_or_else(|error| {
        if interrupt::requested() {
            return Exit::Interrupted;
        }
        console::error(&error);
        Exit::of_error(&error)
    });
    ExitCode::from(exit as u8)
}

fn dispatch(command: Command) -> Result<Exit> {
    match command {
        Command::Grade(arguments) => grade::run(&arguments),
        Command::Gen(arguments) => generate::run(&arguments),
        Command::Solve(arguments) => solve::run(&arguments),
        Command::New(arguments) => new::run(&arguments),
        Command::Run(arguments) => run::run(&arguments),
        Command::Check(arguments) => check::run(&arguments),
        Command::Spec(arguments) => spec::run(&arguments),
        Command::Stress(arguments) => stress::run(&arguments),
        Command::Report(arguments) => report::run(&arguments),
        Command::Verify(arguments) => verify::run(&arguments),
        Command::Export(arguments) => export::run(&arguments),
        Command::Problems(arguments) => problems::run(&arguments),
        Command::Doctor(arguments) => doctor::run(&arguments),
        Command::Cache(arguments) => cache::run(&arguments),
        Command::Completions { shell } => manual::completions::<Cli>(shell),
        Command::Man => manual::page::<Cli>(),
    }
}
