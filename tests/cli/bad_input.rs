//! Seeded damage to every kind of file that the project parses: a result or an error, never a panic.

use rand_pcg::Pcg64;
use rand_pcg::rand_core::{Rng, SeedableRng};

use crate::harness::*;
use crate::packages::fixture;

#[rustfmt::skip]
const SPLINTERS: &[&[u8]] = &[
    b"0", b"-1", b"1e999", b"nan", b"18446744073709551615", b"99999999999999999999999", b"\"", b"'", b",",
    b";", b"[", b"]", b"{{", b"(", b")", b"/*", b"%", b"\n", b"\r", b"\0", b"\xff\xfe", b"\xc3", b"../",
    "é日\u{202e}".as_bytes(), b"null", b"*a", b"_",
];

fn damaged(rng: &mut Pcg64, original: &[u8]) -> Vec<u8> {
    let mut below = |bound: usize| rng.next_u64() as usize % bound;
    let mut bytes = original.to_vec();
    for _ in 0..=below(3) {
        let start = below(bytes.len() + 1);
        let digits = bytes[start..].iter().take_while(|byte| byte.is_ascii_digit()).count();
        let end = bytes.len().min(start + [0, 1, digits, below(20)][below(4)]);
        let repeated = bytes[start..end].repeat(below(4));
        let splinter = if below(4) == 0 { &repeated } else { SPLINTERS[below(SPLINTERS.len())] };
        bytes.splice(start..end, splinter.iter().copied());
    }
    bytes
}

/// `VERDIKT_FUZZ_ROUNDS` asks for a longer search.
fn rounds() -> u64 {
    std::env::var("VERDIKT_FUZZ_ROUNDS").map_or(60, |rounds| rounds.parse().unwrap())
}

#[track_caller]
fn assert_no_panic(ran: Finished, bytes: &[u8]) {
    let is_orderly = (0..=3).contains(&ran.code) && !ran.err.contains("panicked");
    assert!(is_orderly, "{ran:#?} on {}", bytes.escape_ascii());
}

fn assert_survives(dir: &TestDir, file: &str, line: &str) {
    let original = std::fs::read(dir.path(file)).unwrap();
    assert!(dir.run(line).code < 2, "{line}");
    for seed in 0..rounds() {
        let bytes = damaged(&mut Pcg64::seed_from_u64(seed), &original);
        assert_no_panic(dir.write(file, &bytes).run(line), &bytes);
    }
    dir.write(file, original);
}

#[test]
fn inputs_and_outputs() {
    let dir = TestDir::new();
    for (problem, input) in
        [("chomp", "[4, 2, 2]\n3 3 1 0\n"), ("domino", "pedra(1,1). % x\npedra(1,2).\n1 3\n")]
    {
        dir.write("in", input).write("out", dir.run_on(&format!("solve {problem}"), input).out);
        assert_survives(&dir, "in", &format!("solve {problem} in --explain --max-work 0.1"));
        assert_survives(&dir, "out", &format!("check {problem} in out"));
    }
}

#[test]
fn results_and_gradebooks() {
    let dir = TestDir::new();
    let stored = std::fs::read(in_project("tests/fixtures/stored/results-1.json")).unwrap();
    dir.write("results.json", stored);
    assert_survives(
        &dir,
        "results.json",
        "report results.json --html pages --csv csv --junit xml -v",
    );
    for book in [
        "Identifier,\"Full name\",Grade,\"Maximum Grade\"\r\n\"Participant 1\",kiwi,,20.00\r\n",
        "Student;ID;Section;Lab\nPoints Possible;;;10\nkiwi;1;A;\n",
    ] {
        assert_survives(
            dir.write("book.csv", book),
            "book.csv",
            "report results.json --gradebook book.csv",
        );
    }
}

#[test]
fn package_settings() {
    let dir = fixture("halves");
    dir.write("kiwi.c", HELLO).write("halves/.timelimit", "1.5\n");
    for file in ["problem.yaml", ".timelimit", "data/secret/odd/test_group.yaml"] {
        assert_survives(&dir, &format!("halves/{file}"), "grade kiwi.c -p halves --dry-run");
    }
    assert_survives(&dir, "halves/submissions/submissions.yaml", "verify halves");
}

#[test]
fn manifests_language_tables_and_archives() {
    let dir = TestDir::new();
    dir.write("kiwi/chomp.c", HELLO).run("gen chomp").exits(0);
    assert_survives(&dir, "testdata/chomp/manifest.json", "grade kiwi -p chomp --dry-run");
    dir.write(
        "own.toml",
        "format = 1\n[languages.own]\nlike = \"c\"\nentry = 'm(ain)'\ntasks = 9\n",
    );
    assert_survives(
        &dir,
        "own.toml",
        "grade kiwi -p greet --dry-run --layout flat --languages own.toml -p chomp",
    );
    dir.write(
        "class.zip",
        zipped(&[("a/chomp.c", HELLO.into()), ("b.zip", zipped(&[("chomp.c", HELLO)]))]),
    );
    assert_survives(&dir, "class.zip", "grade class.zip -p chomp --dry-run");
    dir.write("problem.zip", zipped(&dir.snapshot("greet")));
    assert_survives(&dir, "problem.zip", "grade kiwi/chomp.c -p problem.zip --dry-run");
}

#[test]
fn names_and_sources_in_a_download() {
    let dir = TestDir::new();
    let source =
        b"package a; import b.C; #include \"d.h\"\npublic class Main { void main() { \"x\"; } }";
    for seed in 0..rounds() {
        let mut rng = Pcg64::seed_from_u64(seed);
        for name in [
            "Kiwi_1_assignsubmission_file/chomp (2).c.txt",
            "kiwi_LATE_1_2_Chomp-1.java",
            "Lab_kiwi_attempt_2026-03-01-10-00-00_chomp.py",
            "class/kiwi/Chomp/src/Main.java",
        ] {
            let other =
                format!("{}x", String::from_utf8_lossy(&damaged(&mut rng, name.as_bytes())));
            let other = other.strip_suffix('x').filter(|it| *it != name).unwrap_or(&other);
            let archive = zipped(&[(name, source.to_vec()), (other, damaged(&mut rng, source))]);
            assert_no_panic(
                dir.write("class.zip", archive).run("grade class.zip -p chomp --dry-run"),
                other.as_bytes(),
            );
        }
    }
}

#[test]
fn files_past_a_limit_are_refused_unread() {
    let dir = fixture("thirds");
    let enlarge = |name: &str, bytes: u64| {
        std::fs::File::create(dir.path(name)).unwrap().set_len(bytes).unwrap()
    };
    enlarge("huge", 2 << 30);
    for line in ["solve chomp huge", "check domino huge huge", "report huge"] {
        dir.run(line).exits(2).says("limit of 1 GiB");
    }
    enlarge("thirds/problem.yaml", 2 << 20);
    dir.run("verify thirds").exits(2).says("limit of 1 MiB");
}
