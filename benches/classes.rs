//! Times real work: `cargo bench --bench classes`. Arguments choose parts by name.
//!
//! `VERDIKT_BASELINE` names another build to time beside this one. `VERDIKT_PACKAGES` lists ICPC
//! packages, separated by colons, to time beside `verifyproblem` and `bt` from PATH.

mod support;

use std::path::Path;
use std::process::{Command, Stdio};
use std::{env, fs, thread};

use anyhow::{Context, Result, ensure};
use support::{busy_seconds, is_wanted, medians, seconds, write};

/// Each reads two numbers and prints their sum, after whatever stands in place of `FLAW`.
const SOURCES: [(&str, &str, [&str; 3]); 5] = [
    (
        "cpp",
        "#include <bits/stdc++.h>\nint main() { long a, b; std::cin >> a >> b; FLAW; std::cout << a + b + ID - ID; }",
        ["for (volatile int i = 0;; i = 1)", "pause()", "abort()"],
    ),
    (
        "c",
        "#include <stdio.h>\n#include <unistd.h>\nint main() { long a, b; scanf(\"%ld %ld\", &a, &b); FLAW; printf(\"%ld\", a + b + ID - ID); }",
        ["for (;;)", "pause()", "return 1"],
    ),
    (
        "py",
        "import time\na, b = map(int, input().split())\nFLAW\nprint(a + b + ID - ID)",
        ["while True: pass", "time.sleep(99)", "a //= 0"],
    ),
    (
        "java",
        "class Main { public static void main(String[] w) throws Exception { var in = new java.util.Scanner(System.in);
            long a = in.nextLong(), b = in.nextLong(); FLAW; System.out.println(a + b + ID - ID); } }",
        ["while (a > 0)", "Thread.sleep(99000)", "a /= 0"],
    ),
    (
        "rs",
        "fn main() { let line = std::io::read_to_string(std::io::stdin()).unwrap(); FLAW;
            println!(\"{}\", line.split_whitespace().map(|it| it.parse::<i64>().unwrap()).sum::<i64>() + ID - ID); }",
        ["loop {}", "std::thread::sleep(std::time::Duration::from_secs(99))", "panic!()"],
    ),
];
const GO: &str = "package main\nimport (\"bufio\"; \"fmt\"; \"os\")
func main() { var a, b int; fmt.Fscan(bufio.NewReader(os.Stdin), &a, &b); FLAW; fmt.Println(a + b + ID - ID) }";

type Part = fn() -> Result<()>;

fn main() -> Result<()> {
    let folder = tempfile::tempdir()?;
    env::set_current_dir(&folder)?;
    for number in 1..=20 {
        write(&format!("sum/{number}.in"), &format!("{number} 1\n"))?;
        write(&format!("sum/{number}.ans"), &format!("{}\n", number + 1))?;
    }
    println!("| work | baseline, s | now, s | as fast | cores busy | CPU, s |");
    println!("| --- | ---: | ---: | ---: | ---: | ---: |");
    let parts: [(&str, Part); 8] = [
        ("labs", labs),
        ("cpp", cpp),
        ("java", java),
        ("go", go),
        ("blocked", blocked),
        ("mixed", mixed),
        ("large", large),
        ("packages", packages),
    ];
    parts.into_iter().filter(|(name, _)| is_wanted(name)).try_for_each(|(_, part)| part())
}

/// Each build has a cache of its own, by the name of `cache`.
fn judge(is_baseline: bool, cache: &str, line: &str) -> Result<Option<Command>> {
    let path = if is_baseline { env::var_os("VERDIKT_BASELINE") } else { Some(support::binary()) };
    let Some(mut command) = path.map(Command::new) else { return Ok(None) };
    command.env("XDG_CACHE_HOME", env::current_dir()?.join(format!("cache-{cache}-{is_baseline}")));
    command.args(line.split_whitespace()).stdout(Stdio::null()).stderr(Stdio::null());
    Ok(Some(command))
}

fn time(is_baseline: bool, cache: &str, line: &str) -> Result<f64> {
    judge(is_baseline, cache, line)?.as_mut().map_or(Ok(f64::NAN), seconds)
}

/// Both builds must give every test the same verdict.
fn compare(work: &str, cache: &str, line: &str) -> Result<[f64; 2]> {
    let verdicts = |file: &str| -> Result<Vec<String>> {
        Ok(fs::read_to_string(file)?
            .lines()
            .filter(|line| line.contains("\"verdict\""))
            .map(String::from)
            .collect())
    };
    let old = time(true, cache, &format!("grade {line} --json old.json"))?;
    let before = busy_seconds()?;
    let new = time(false, cache, &format!("grade {line} --json new.json"))?;
    let (cpu, cores) = (busy_seconds()? - before, thread::available_parallelism()?.get() as f64);
    ensure!(old.is_nan() || verdicts("old.json")? == verdicts("new.json")?, "the verdicts differ");
    println!(
        "| {work} | {old:.2} | {new:.2} | {:.1} | {:.0}% | {cpu:.1} |",
        old / new,
        100.0 * cpu / new / cores
    );
    Ok([old, new])
}

/// No two entries are the same, so that none comes from the cache.
fn write_entry(class: &str, id: usize, extension: &str, source: &str, flaw: &str) -> Result<()> {
    let source = source.replace("FLAW", flaw).replace("ID", &format!("{id}"));
    write(&format!("{class}/team-{id}/sum.{extension}"), &source)
}

/// One file on a cold cache, a first class, and a second that finds what the first has left.
fn language(extension: &str, source: &str, size: usize) -> Result<()> {
    for (round, (work, size)) in
        [("one, cold", 1), ("a first class", size), ("a second class", size)]
            .into_iter()
            .enumerate()
    {
        let class = format!("{extension}{round}");
        (0..size).try_for_each(|number| {
            write_entry(&class, 100 * round + number, extension, source, "")
        })?;
        compare(
            &format!("{extension}: {work} ({size})"),
            &format!("{extension}{}", round.min(1)),
            &format!("{class} -p sum --strict"),
        )?;
    }
    Ok(())
}

/// The same programs and tests with no judge: on all cores, with no sandbox and only a time limit.
const LOOP: &str = r#"cd "$0"; eval "$COMPILE" || exit 0
for n in $(seq 12); do $RUN <../../lab/$n.in | cmp -s - ../../lab/$n.ans; done; true"#;

/// A class of 24 with 12 tests and an empty cache, beside a plain loop.
fn labs() -> Result<()> {
    for number in 1..=12 {
        write(&format!("lab/{number}.in"), &format!("{number} 1\n"))?;
        write(&format!("lab/{number}.ans"), &format!("{}\n", number + 1))?;
    }
    // A shim would slow the loop down.
    let python = Command::new("python3")
        .args(["-c", "import sys; print(sys.executable, end='')"])
        .output()?;
    let python = format!("{} sum.py", String::from_utf8(python.stdout)?);
    let c = SOURCES[1].1.replace("%ld\", a", "%ld\\n\", a");
    for (name, extension, source, endless, compile, run) in [
        ("Python", "py", SOURCES[2].1, 0, "", &*python),
        ("Java", "java", SOURCES[3].1, 0, "javac sum.java", "java Main"),
        ("C, two endless loops", "c", &c, 2, "cc -O2 -w sum.c", "timeout 1 ./a.out"),
    ] {
        let mut round = 0;
        let [plain, old, new] = medians(3, || {
            round += 1;
            let class = format!("lab-{extension}{round}");
            for id in 0..24 {
                let flaw = if id % 10 == 5 && id / 10 < endless { "for (;;)" } else { "" };
                write_entry(&class, id, extension, source, flaw)?;
            }
            let line = format!("grade {class} -p lab --time-limit 1");
            let (old, new) = (time(true, &class, &line)?, time(false, &class, &line)?);
            let mut plain = Command::new("sh");
            plain.args(["-c", "ls -d $0/* | xargs -n 1 -P $(nproc) sh -c \"$1\"", &class, LOOP]);
            Ok([seconds(plain.env("COMPILE", compile).env("RUN", run))?, old, new])
        })?;
        println!(
            "| {name}: the loop takes {plain:.2}, and this {:.2} of that | {old:.2} | {new:.2} | {:.1} | | |",
            new / plain,
            old / new
        );
    }
    Ok(())
}

fn cpp() -> Result<()> {
    language("cpp", SOURCES[0].1, 12)
}

fn java() -> Result<()> {
    language("java", SOURCES[3].1, 12)
}

fn go() -> Result<()> {
    language("go", GO, 4)
}

fn blocked() -> Result<()> {
    write_entry("blocked", 0, "c", SOURCES[1].1, "pause()")?;
    compare("a program that blocks", "blocked", "blocked -p sum --jobs 2").map(drop)
}

/// In each language three are right, one loops, one sleeps and one crashes.
fn mixed() -> Result<()> {
    for (place, (extension, source, flaws)) in SOURCES.into_iter().enumerate() {
        for (number, flaw) in [""; 3].into_iter().chain(flaws).enumerate() {
            write_entry("mixed", 10 * number + place, extension, source, flaw)?;
        }
    }
    compare("a mixed class of 30", "mixed", "mixed -p sum --time-limit 1").map(drop)
}

fn large() -> Result<()> {
    for number in 1..=20 {
        let data: String = (0..2_000_000).map(|line| format!("{:09}\n", line * number)).collect();
        write(&format!("copy/{number}.in"), &data)
            .and(write(&format!("copy/{number}.ans"), &data))?;
    }
    write(
        "copy.c",
        "#include <unistd.h>\nchar all[65536];\nint main() { for (long n; (n = read(0, all, sizeof all)) > 0;) write(1, all, n); }",
    )?;
    seconds(Command::new("cc").args(["-O2", "-w", "copy.c", "-o", "kiwi"]))?;
    // The shell gets as many cores as the judge.
    let script = "seq 20 | xargs -P $(nproc) -I N sh -c './kiwi <copy/N.in | cmp - copy/N.ans'";
    let mut round = 0;
    let [shell, old, old_again, new, again] = medians(5, || {
        round += 1;
        let grade = |is_baseline: bool| {
            time(is_baseline, &format!("large{round}"), "grade kiwi -p copy --strict")
        };
        Ok([
            seconds(Command::new("sh").args(["-ec", script]))?,
            grade(true)?,
            grade(true)?,
            grade(false)?,
            grade(false)?,
        ])
    })?;
    println!(
        "| 20 tests of 20 MB; xargs and cmp take {shell:.2} | {old:.2} | {new:.2} | {:.1} | | |",
        old / new
    );
    println!("| their regrade | {old_again:.2} | {again:.3} | {:.1} | | |", old_again / again);
    Ok(())
}

/// Each tool gets its own copy. A small class is graded first, so that the C++ header is there.
fn packages() -> Result<()> {
    let list = env::var_os("VERDIKT_PACKAGES").unwrap_or_default();
    println!(
        "\n| package | command | peer, s | first, s | as fast | second, s | as fast |\n| --- | --- | ---: | ---: | ---: | ---: | ---: |"
    );
    for package in env::split_paths(&list).filter(|it| it.is_dir()) {
        let name = package.file_name().context("a package needs a name")?.to_string_lossy();
        let is_generated = package.join("generators/generators.yaml").exists();
        let (own, peer) = if is_generated {
            ("gen", "bt generate --no-bar --no-visualizer --problem")
        } else {
            ("verify", "verifyproblem --parts config data validators submissions --")
        };
        let mut round = 0;
        let [theirs, first, second] = medians(3, || {
            round += 1;
            let [ours, others] = ["ours", "theirs"].map(|side| format!("{side}{round}/{name}"));
            for copy in [&ours, &others] {
                fs::create_dir_all(Path::new(copy).parent().context("a copy needs a folder")?)?;
                seconds(Command::new("cp").arg("-R").arg(&package).arg(copy))?;
            }
            let (cache, line) = (format!("{name}{round}"), format!("{own} {ours}"));
            for id in 0..3 {
                write_entry(&cache, id, "cpp", SOURCES[0].1, "")?;
            }
            time(false, &cache, &format!("grade {cache} -p sum"))?;
            // Both peers fail a package for things that take no time, such as its licence.
            let script = format!("{peer} {others} >/dev/null 2>&1; [ $? -lt 126 ]");
            Ok([
                seconds(Command::new("sh").args(["-c", &script]))?,
                time(false, &cache, &line)?,
                time(false, &cache, &line)?,
            ])
        })?;
        println!(
            "| {name} | {own} | {theirs:.2} | {first:.2} | {:.1} | {second:.2} | {:.0} |",
            theirs / first,
            theirs / second
        );
    }
    Ok(())
}
