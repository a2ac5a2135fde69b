//! Times the Chomp solver: `cargo bench --bench chomp`. Arguments choose boxes by name.
//!
//! `CHOMP_PEER` may hold another solver's command line, with `{rows}` and `{columns}` in it.

mod support;

use std::fmt::Write;
use std::process::{Command, Stdio};
use std::{env, fs};

use anyhow::{Context, Result};
use rand_pcg::Pcg64;
use rand_pcg::rand_core::{Rng, SeedableRng};
use support::{is_wanted, medians, seconds, seconds_and_mib, verdikt};

/// Rows, columns, and whether a peer is timed too.
const BOXES: [(usize, usize, bool); 7] = [
    (14, 14, true),
    (16, 16, true),
    (6, 100, true),
    (4, 500, true),
    (3, 10_000, true),
    (10, 29, false),
    (18, 18, false),
];

fn main() -> Result<()> {
    println!("| box | seconds | MiB | peer's seconds | peer's MiB | times as fast |");
    println!("| --- | ---: | ---: | ---: | ---: | ---: |");
    for (rows, columns, with_peer) in BOXES {
        let name = format!("{rows}x{columns}");
        if !is_wanted(&name) {
            continue;
        }
        let mut own = verdikt(&format!("solve chomp --box {name} --count"));
        let [time, mib] = medians(3, || Ok(seconds_and_mib(&mut own)?.into()))?;
        let peer = env::var("CHOMP_PEER").ok().filter(|_| with_peer);
        let comparison = match peer.map(|line| measure_peer(&line, rows, columns)).transpose()? {
            Some((peers, mib)) => format!("{peers:.2} | {mib:.0} | {:.1}", peers / time),
            None => " | | ".to_owned(),
        };
        println!("| {name} | {time:.3} | {mib:.0} | {comparison} |");
    }
    if is_wanted("batch") {
        batch()?;
    }
    Ok(())
}

fn measure_peer(line: &str, rows: usize, columns: usize) -> Result<(f64, f64)> {
    let line = line.replace("{rows}", &rows.to_string()).replace("{columns}", &columns.to_string());
    let mut words = line.split_whitespace();
    let mut peer = Command::new(words.next().context("CHOMP_PEER is empty")?);
    seconds_and_mib(peer.args(words).stdout(Stdio::null()).stderr(Stdio::null()))
}

fn batch() -> Result<()> {
    let (mut rng, mut positions) = (Pcg64::seed_from_u64(1), String::new());
    for _ in 0..200_000 {
        let mut rows: [u32; 14] = std::array::from_fn(|_| rng.next_u32() % 15);
        rows.sort_unstable_by(|a, b| b.cmp(a));
        writeln!(positions, "{rows:?}")?;
    }
    let file = tempfile::NamedTempFile::new()?;
    fs::write(&file, positions)?;
    let [time] = medians(3, || Ok([seconds(verdikt("solve chomp").arg(file.path()))?]))?;
    println!("\n200,000 random positions within 14x14: {time:.2} s");
    Ok(())
}
