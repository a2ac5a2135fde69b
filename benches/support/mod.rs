//! What the benchmarks share: choosing parts, and measuring whole commands.
#![allow(dead_code, reason = "each benchmark uses a part")]

use std::ffi::OsString;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use anyhow::{Result, ensure};

/// This build, unless `VERDIKT_BINARY` names another one to time in its place.
pub fn binary() -> OsString {
    env::var_os("VERDIKT_BINARY").unwrap_or_else(|| env!("CARGO_BIN_EXE_verdikt").into())
}

pub fn verdikt(line: &str) -> Command {
    let mut command = Command::new(binary());
    command.args(line.split_whitespace()).stdout(Stdio::null());
    command
}

pub fn write(path: &str, content: &str) -> Result<()> {
    Path::new(path).parent().map_or(Ok(()), fs::create_dir_all)?;
    Ok(fs::write(path, content)?)
}

/// Without arguments, every part is wanted.
pub fn is_wanted(part: &str) -> bool {
    let wanted: Vec<String> = env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    wanted.is_empty() || wanted.iter().any(|word| part.contains(word))
}

pub fn seconds(command: &mut Command) -> Result<f64> {
    let start = Instant::now();
    let status = command.status()?;
    let elapsed = start.elapsed().as_secs_f64();
    ensure!(status.success(), "{command:?} ended with {status}");
    Ok(elapsed)
}

/// Also gives the peak resident MiB of the process itself, without its children.
pub fn seconds_and_mib(command: &mut Command) -> Result<(f64, f64)> {
    let start = Instant::now();
    let mut child = command.spawn()?;
    let path = format!("/proc/{}/status", child.id());
    let peak = || -> Option<f64> {
        let status = fs::read_to_string(&path).ok()?;
        let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
        line.split_whitespace().next()?.parse().ok()
    };
    let mut kib = 0.0;
    while child.try_wait()?.is_none() {
        kib = peak().unwrap_or(kib);
        thread::sleep(Duration::from_millis(2));
    }
    ensure!(child.wait()?.success(), "{command:?} failed");
    Ok((start.elapsed().as_secs_f64(), kib / 1024.0))
}

/// The seconds that all cores together have been busy.
pub fn busy_seconds() -> Result<f64> {
    let facts = fs::read_to_string("/proc/stat")?;
    let ticks: Vec<f64> = facts.split_whitespace().skip(1).take(8).flat_map(str::parse).collect();
    Ok((ticks.iter().sum::<f64>() - ticks[3] - ticks[4]) / 100.0)
}

/// The median of each figure over several rounds. A round measures them side by side.
pub fn medians<const N: usize>(
    rounds: usize,
    mut round: impl FnMut() -> Result<[f64; N]>,
) -> Result<[f64; N]> {
    let figures = (0..rounds).map(|_| round()).collect::<Result<Vec<[f64; N]>>>()?;
    Ok(std::array::from_fn(|column| {
        let mut values: Vec<f64> = figures.iter().map(|row| row[column]).collect();
        values.sort_by(f64::total_cmp);
        values[rounds / 2]
    }))
}
