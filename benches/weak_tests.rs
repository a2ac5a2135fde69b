//! Measures `grade --stress`: `cargo bench --bench weak_tests`. Arguments choose cases by name.
//!
//! Without `WEAK_TESTS`, it measures the cost of the search on a tiny class of its own.
//! `WEAK_TESTS` names a folder of cases, each of which is a folder that holds:
//!
//! - `problem/`, the tests or a package;
//! - `class/NAME/problem.EXT`, the programs;
//! - `wrong`, the names of the programs that are known to be wrong, one on a line;
//! - `flags`, if needed: more flags for `grade`, quoted as in a shell;
//! - `check`, if there is one: a program that exits with 0 if its input is valid. The search does
//!   not see it.
//!
//! `WEAK_TESTS_SECONDS` is the time for each case, 20 by default. With `WEAK_TESTS_MUTATION` set,
//! plain token mutation gets the same time.

#[path = "weak_tests/case.rs"]
mod case;
#[path = "weak_tests/mutation.rs"]
mod mutation;
#[path = "weak_tests/mutator.rs"]
mod mutator;
mod support;

use std::collections::BTreeSet;
use std::path::Path;
use std::process::{Command, Stdio};
use std::{env, thread};

use anyhow::{Context, Result, ensure};
use case::{Case, Outcome};
use support::{is_wanted, medians, seconds, write};

const DEFAULT_SECONDS: f64 = 20.0;

/// Right on every input, so that the search never ends early. `ID` makes each build distinct.
const LARGEST: &str = r#"#include <stdio.h>
int id = ID;
int main(void) {
    long count, value, largest = 0;
    scanf("%ld", &count);
    for (long i = 0; i < count && scanf("%ld", &value) == 1; i++)
        if (i == 0 || value > largest) largest = value;
    printf("%ld\n", largest);
}
"#;
const TINY_CLASS: usize = 20;

fn main() -> Result<()> {
    let Some(folder) = env::var_os("WEAK_TESTS") else {
        return cost();
    };
    let budget = match env::var("WEAK_TESTS_SECONDS") {
        Ok(text) => text.parse().context("WEAK_TESTS_SECONDS is no number")?,
        Err(_) => DEFAULT_SECONDS,
    };
    cases(Path::new(&folder), budget, env::var_os("WEAK_TESTS_MUTATION").is_some())
}

fn cores() -> Result<usize> {
    Ok(thread::available_parallelism()?.get())
}

/// One line of the table: one method on one case, or on all of them.
#[derive(Default)]
struct Row {
    accepted: usize,
    wrong: usize,
    found: usize,
    others_named: usize,
    reported: usize,
    checked: usize,
    rejected: usize,
    inputs: usize,
    runs: usize,
    seconds: f64,
    cpu_seconds: f64,
    mib: Option<f64>,
}

impl Row {
    fn new(case: &Case, outcome: &Outcome) -> Result<Self> {
        let is_wrong = |name: &&String| case.wrong.contains(*name);
        let found = outcome.failing_inputs.keys().filter(is_wrong).count();
        let reported: BTreeSet<&String> = outcome.failing_inputs.values().collect();
        let mut row = Self {
            accepted: outcome.accepted.len(),
            wrong: outcome.accepted.iter().filter(is_wrong).count(),
            found,
            others_named: outcome.failing_inputs.len() - found,
            reported: reported.len(),
            inputs: outcome.inputs,
            runs: outcome.runs,
            seconds: outcome.seconds,
            cpu_seconds: outcome.cpu_seconds,
            mib: outcome.mib,
            ..Self::default()
        };

        for input in reported {
            if let Some(is_valid) = case.is_valid(input)? {
                row.checked += 1;
                row.rejected += usize::from(!is_valid);
            }
        }
        Ok(row)
    }

    fn add(&mut self, other: &Self) {
        self.accepted += other.accepted;
        self.wrong += other.wrong;
        self.found += other.found;
        self.others_named += other.others_named;
        self.reported += other.reported;
        self.checked += other.checked;
        self.rejected += other.rejected;
        self.inputs += other.inputs;
        self.runs += other.runs;
        self.seconds += other.seconds;
        self.cpu_seconds += other.cpu_seconds;
        if other.mib > self.mib {
            self.mib = other.mib;
        }
    }

    fn print(&self, case: &str, method: &str) -> Result<()> {
        let Self { accepted, wrong, found, others_named, reported, checked, rejected, .. } = self;
        let Self { inputs, runs, seconds, .. } = self;
        let busy = busy_percent(self.cpu_seconds, self.seconds)?;
        let mib = self.mib.map_or_else(String::new, |mib| format!("{mib:.0}"));
        println!(
            "| {case} | {method} | {accepted} | {wrong} | {found} | {others_named} | {reported} \
             | {rejected} of {checked} | {inputs} | {runs} | {seconds:.1} | {busy:.0}% | {mib} |"
        );
        Ok(())
    }
}

fn busy_percent(cpu_seconds: f64, seconds: f64) -> Result<f64> {
    Ok(100.0 * cpu_seconds / seconds / cores()? as f64)
}

/// A case that cannot be measured does not stop the others, but fails the benchmark at the end.
fn cases(folder: &Path, budget: f64, with_mutation: bool) -> Result<()> {
    let mut folders = case::entries(folder)?;
    folders.retain(|path| path.is_dir() && is_wanted(&case::name_of(path)));
    ensure!(!folders.is_empty(), "no case was chosen in {}", folder.display());

    println!(
        "| case | method | accepted | known wrong | found | others named | reported inputs \
         | invalid | inputs tried | runs | s | cores busy | MiB |"
    );
    println!("| --- | --- |{}", " ---: |".repeat(11));
    let mut all_stress = Row::default();
    let mut all_mutation = Row::default();
    let mut failures = 0;
    for folder in &folders {
        let all_mutation = with_mutation.then_some(&mut all_mutation);
        if let Err(error) = measure(folder, budget, &mut all_stress, all_mutation) {
            eprintln!("{}: {error:#}", case::name_of(folder));
            failures += 1;
        }
    }

    all_stress.print("all", "stress")?;
    if with_mutation {
        all_mutation.print("all", "mutation")?;
    }
    ensure!(failures == 0, "{failures} of {} cases could not be measured", folders.len());
    Ok(())
}

fn measure(
    folder: &Path,
    budget: f64,
    all_stress: &mut Row,
    all_mutation: Option<&mut Row>,
) -> Result<()> {
    let case = Case::load(folder)?;
    // This comes first, so that compiling is not a part of the measured command.
    let accepted = case.accepted()?;

    let row = Row::new(&case, &case.stress(&[&format!("--stress={budget}")])?)?;
    row.print(&case::name_of(folder), "stress")?;
    all_stress.add(&row);

    if let Some(all_mutation) = all_mutation {
        let row = Row::new(&case, &mutation::search(&case, accepted, budget, cores()?)?)?;
        row.print(&case::name_of(folder), "mutation")?;
        all_mutation.add(&row);
    }
    Ok(())
}

fn cost() -> Result<()> {
    let folder = tempfile::tempdir()?;
    env::set_current_dir(&folder)?;
    write_tiny_case()?;
    let case = Case::load(folder.path())?;
    ensure!(case.accepted()?.len() == TINY_CLASS, "the tiny class is not all accepted");

    if is_wanted("overhead") {
        overhead(&case)?;
    }
    if is_wanted("budgets") {
        budgets(&case)?;
    }
    Ok(())
}

fn write_tiny_case() -> Result<()> {
    let tests = [("3\n5 9 2\n", "9\n"), ("5\n40 7 12 33 1\n", "40\n"), ("2\n6 81\n", "81\n")];
    for (number, (input, answer)) in tests.into_iter().enumerate() {
        write(&format!("problem/{number}.in"), input)?;
        write(&format!("problem/{number}.ans"), answer)?;
    }
    for id in 1..=TINY_CLASS {
        write(&format!("class/team-{id}/problem.c"), &LARGEST.replace("ID", &id.to_string()))?;
    }
    write("reference.c", &LARGEST.replace("ID", "0"))?;
    write("flags", "--reference reference.c")?;
    write("wrong", "")?;
    seconds(Command::new("cc").args(["-O2", "-w", "reference.c", "-o", "largest"])).map(drop)
}

/// The difference of two searches leaves out what each pays only once. The reference's runs are
/// not counted, so their time is a part of the cost.
fn overhead(case: &Case) -> Result<()> {
    let [bare, searched, ratio] = medians(7, || {
        let mut spawn = Command::new("./largest");
        // Cargo's library path would slow it, and flatter the ratio.
        spawn.env_clear().stdin(Stdio::null()).stdout(Stdio::null());
        let bare = (0..1000).map(|_| seconds(&mut spawn)).sum::<Result<f64>>()?;

        let short = case.stress(&["--jobs", "1", "--stress-inputs", "20"])?;
        let long = case.stress(&["--jobs", "1", "--stress-inputs", "120"])?;
        ensure!(long.runs > short.runs, "the longer search had no more runs");
        let searched = 1e3 * (long.seconds - short.seconds) / (long.runs - short.runs) as f64;
        Ok([bare, searched, searched / bare])
    })?;
    println!(
        "a bare spawn and wait: {bare:.2} ms; one more run: {searched:.2} ms; ratio {ratio:.2}\n"
    );
    Ok(())
}

fn budgets(case: &Case) -> Result<()> {
    println!("| budget, s | inputs tried | runs | cores busy | MiB |");
    println!("| ---: | ---: | ---: | ---: | ---: |");
    for budget in [5, 20] {
        let outcome = case.stress(&[&format!("--stress={budget}")])?;
        ensure!(outcome.failing_inputs.is_empty(), "a right program was named");
        let Outcome { inputs, runs, .. } = outcome;
        let busy = busy_percent(outcome.cpu_seconds, outcome.seconds)?;
        let mib = outcome.mib.context("the memory was not measured")?;
        println!("| {budget} | {inputs} | {runs} | {busy:.0}% | {mib:.0} |");
    }
    Ok(())
}
