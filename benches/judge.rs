//! Times the judge: `cargo bench --bench judge`. Arguments choose parts by name.
//!
//! `oj` (online-judge-tools) and `bt` (BAPCtools) are timed too if they are on PATH.

mod support;

use std::process::{Command, Stdio};
use std::{env, fs, io, thread};

use anyhow::{Result, ensure};
use support::{is_wanted, medians, seconds, seconds_and_mib, verdikt, write};

const TRIVIAL: &str = "#include <stdio.h>\nint main(void) { puts(\"N\"); }\n";

type Part = fn() -> Result<()>;

fn main() -> Result<()> {
    let folder = tempfile::tempdir()?;
    env::set_current_dir(&folder)?;
    for count in [100, 1100] {
        write_package(count)?;
    }
    compile("trivial", TRIVIAL)?;
    let parts: [(&str, Part); 6] = [
        ("overhead", overhead),
        ("peers", peers),
        ("jobs", jobs),
        ("load", load),
        ("class", || class(100)),
        ("thousand", || class(1000)),
    ];
    for (name, part) in parts.into_iter().filter(|(name, _)| is_wanted(name)) {
        println!("\n## {name}\n");
        part()?;
    }
    Ok(())
}

/// `set100` and the like, in the forms that the three judges read.
fn write_package(tests: usize) -> Result<()> {
    let settings = format!(
        "problem_format_version: 2025-09\nname: Set\nlimits:\n  time_limit: 2\n\
         uuid: 0b9f6f0c-3d0e-4c57-8d53-{tests:012}\n"
    );
    write(&format!("set{tests}/problem.yaml"), &settings)?;
    write(&format!("set{tests}/statement/problem.en.tex"), "\\problemname{Set}\n")?;
    write(&format!("set{tests}/submissions/accepted/trivial.c"), TRIVIAL)?;
    for number in 0..tests {
        for (folder, answer) in [("data/secret", "ans"), ("oj", "out")] {
            write(&format!("set{tests}/{folder}/{number:04}.in"), &format!("{number}\n"))?;
            write(&format!("set{tests}/{folder}/{number:04}.{answer}"), "N\n")?;
        }
    }
    Ok(())
}

fn compile(name: &str, source: &str) -> Result<()> {
    write("source.c", source)?;
    seconds(Command::new("cc").args(["-O2", "source.c", "-o", name])).map(drop)
}

/// A program that uses this much CPU time, and then answers.
fn compile_busy(name: &str, milliseconds: u32) -> Result<()> {
    let spin =
        format!("while (clock() < {milliseconds}000) for (volatile int i = 0; i < 9999; i++);");
    compile(name, &format!("#include <time.h>\n{}", TRIVIAL.replace("puts", &(spin + " puts"))))
}

fn grade(program: &str, tests: usize, jobs: usize) -> Command {
    verdikt(&format!("grade {program} --problem set{tests} --no-cache --jobs {jobs} --strict"))
}

fn overhead() -> Result<()> {
    let [bare, judged, ratio] = medians(15, || {
        let mut spawn = Command::new("./trivial");
        // Cargo's library path would slow it, and flatter the ratio.
        spawn.env_clear().stdout(Stdio::null());
        let bare: f64 = (0..1000).map(|_| seconds(&mut spawn)).sum::<Result<f64>>()?;
        let judged =
            seconds(&mut grade("trivial", 1100, 1))? - seconds(&mut grade("trivial", 100, 1))?;
        Ok([bare, judged, judged / bare])
    })?;
    println!(
        "a bare spawn and wait: {bare:.2} ms; one more test: {judged:.2} ms; ratio {ratio:.2}"
    );
    Ok(())
}

fn peers() -> Result<()> {
    let names = ["verdikt", "oj test", "bt run"];
    // A judge that is not installed has no time.
    let round = |tests: usize| -> Result<[f64; 3]> {
        let oj = format!("oj test --command ./trivial --directory set{tests}/oj --tle 2");
        let bt = format!("bt run --problem set{tests} --no-generate --jobs 1 --no-bar");
        Ok([seconds(&mut grade("trivial", tests, 1))?, time_peer(&oj)?, time_peer(&bt)?])
    };
    // These runs let a judge that compiles keep its build.
    round(100).and(round(1100))?;
    let (few, many) = (medians(15, || round(100))?, medians(3, || round(1100))?);
    println!("| judge | 100 tests, s | ratio | one more test, ms |\n| --- | ---: | ---: | ---: |");
    for index in (0..names.len()).filter(|&index| !few[index].is_nan()) {
        let (name, time, ratio) = (names[index], few[index], few[index] / few[0]);
        println!("| {name} | {time:.3} | {ratio:.1} | {:.2} |", many[index] - time);
    }
    Ok(())
}

fn time_peer(line: &str) -> Result<f64> {
    let mut words = line.split(' ');
    let mut peer = Command::new(words.next().unwrap_or_default());
    peer.args(words).env_remove("LD_LIBRARY_PATH").stdout(Stdio::null()).stderr(Stdio::null());
    seconds(&mut peer).or_else(|error| match error.downcast_ref().map(io::Error::kind) {
        Some(io::ErrorKind::NotFound) => Ok(f64::NAN),
        _ => Err(error),
    })
}

fn jobs() -> Result<()> {
    compile_busy("busy", 50)?;
    let [one, two] = medians(3, || {
        Ok([seconds(&mut grade("busy", 100, 1))?, seconds(&mut grade("busy", 100, 2))?])
    })?;
    println!("100 tests of 50 ms: one job {one:.2} s; two jobs {two:.2} s; ratio {:.2}", one / two);
    Ok(())
}

fn load() -> Result<()> {
    let jobs = 4 * thread::available_parallelism()?.get();
    for (name, milliseconds) in [("half", 250), ("twice", 1000)] {
        compile_busy(name, milliseconds)?;
        grade(name, 100, jobs).args(["--time-limit", "0.5", "--json", "load.json"]).status()?;
        let results: serde_json::Value = serde_json::from_slice(&fs::read("load.json")?)?;
        let tests = results["submissions"][0]["tests"].as_array().cloned().unwrap_or_default();
        let count = |verdict: &str| tests.iter().filter(|test| test["verdict"] == verdict).count();
        println!(
            "{name} the limit of 0.5 s, {jobs} jobs: {} AC, {} TLE",
            count("AC"),
            count("TLE")
        );
    }
    Ok(())
}

/// Every contestant has two distinct C programs, which fail about half of the 200 tests.
fn class(size: usize) -> Result<()> {
    println!("| contestants | grade, s | MiB | regrade, s | ratio | scoreboard, MiB |");
    println!("| ---: | ---: | ---: | ---: | ---: | ---: |");
    for number in 0..size {
        for (problem, answer) in [("chomp", "N"), ("domino", "false")] {
            let source = format!("int number = {number};\n{}", TRIVIAL.replace('N', answer));
            write(&format!("class{size}/team-{number}/{problem}.c"), &source)?;
        }
    }
    let mut grade = verdikt(&format!("grade class{size} --seed 2 --json all.json --html pages"));
    grade.env("XDG_CACHE_HOME", env::current_dir()?.join(format!("cache{size}")));
    let (first, mib) = seconds_and_mib(&mut grade)?;
    let results = fs::read("all.json")?;
    let [again] = medians(3, || Ok([seconds(&mut grade)?]))?;
    ensure!(results == fs::read("all.json")?, "regrading changed the results");
    let page = fs::metadata("pages/index.html")?.len() as f64 / (1 << 20) as f64;
    println!("| {size} | {first:.1} | {mib:.0} | {again:.2} | {:.0} | {page:.1} |", first / again);
    Ok(())
}
