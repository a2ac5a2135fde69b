//! A folder to run `verdikt` in, with a cache and a temporary folder of its own.

use std::fs::{self, Permissions};
use std::io::{self, Cursor, Write};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;
use walkdir::WalkDir;

pub const VERDIKT: &str = env!("CARGO_BIN_EXE_verdikt");
const ORDINARY_USER: u32 = 54321;

/// Earns AC on the problem `greet`.
pub const HELLO: &str = "#include <stdio.h>\nint main(void) { puts(\"hello\"); }\n";

pub struct TestDir {
    folder: tempfile::TempDir,
    binary: PathBuf,
    user: Option<u32>,
}

#[derive(Debug)]
pub struct Finished {
    pub code: i32,
    pub out: String,
    pub err: String,
}

pub struct Results(pub Value);

impl TestDir {
    /// It holds the problem `greet`, whose one test wants `hello`.
    pub fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let dir = Self { folder, binary: VERDIKT.into(), user: None };
        fs::create_dir(dir.path("tmp")).unwrap();
        dir.add_tests("greet", 1);
        dir
    }

    /// The same as `new`, unless the tests run as root.
    pub fn of_ordinary_user() -> Self {
        let mut dir = Self::new();
        if rustix::process::geteuid().is_root() {
            for folder in ["", "tmp"] {
                fs::set_permissions(dir.path(folder), Permissions::from_mode(0o777)).unwrap();
            }
            dir.binary = dir.path("verdikt");
            // A copy made by this process could still be open in a child of another test.
            succeed(Command::new("cp").arg(VERDIKT).arg(&dir.binary));
            dir.user = Some(ORDINARY_USER);
        }
        dir
    }

    pub fn binary(&self) -> &Path {
        &self.binary
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// The input of each is its number, and the answer `hello`.
    pub fn add_tests(&self, problem: &str, count: usize) {
        for number in 1..=count {
            self.write(&format!("{problem}/{number}.in"), format!("{number}\n"));
            self.write(&format!("{problem}/{number}.ans"), "hello\n");
        }
    }

    /// Every file under a folder, with its content.
    pub fn snapshot(&self, folder: &str) -> Vec<(String, Vec<u8>)> {
        let entries = WalkDir::new(self.path(folder)).sort_by_file_name().into_iter().flatten();
        let files = entries.filter(|entry| entry.path().is_file());
        files
            .map(|it| (it.relative_path().display().to_string(), fs::read(it.path()).unwrap()))
            .collect()
    }

    pub fn tool(&self, program: impl AsRef<Path>) -> Command {
        let mut command = Command::new(program.as_ref());
        command.current_dir(self.path("")).stdin(Stdio::null());
        command.env("XDG_CACHE_HOME", self.path("cache")).env("TMPDIR", self.path("tmp"));
        command.env("XDG_CONFIG_HOME", self.path("config")).env_remove("CLICOLOR_FORCE");
        command.env("XDG_STATE_HOME", self.path("state"));
        if let Some(user) = self.user {
            command.uid(user).gid(user).env("PATH", "/usr/bin:/bin").env("HOME", self.path(""));
        }
        command
    }

    /// `line` is split at spaces.
    pub fn command(&self, line: &str) -> Command {
        let mut command = self.tool(&self.binary);
        command.args(line.split_whitespace());
        command
    }

    pub fn run(&self, line: &str) -> Finished {
        run(&mut self.command(line))
    }

    pub fn run_on(&self, line: &str, input: impl AsRef<[u8]>) -> Finished {
        self.write("standard-input", input);
        run(self.command(line).stdin(fs::File::open(self.path("standard-input")).unwrap()))
    }

    /// Runs all the shell commands on a page of the manual.
    pub fn follow(&self, page: &str) -> Finished {
        let page = fs::read_to_string(in_project(page)).unwrap();
        let mut script = format!("verdikt() {{ '{VERDIKT}' \"$@\"; }}\n");
        script.extend(page.split("```sh\n").skip(1).map(|rest| rest.split("```").next().unwrap()));
        succeed(self.tool("bash").args(["-ec", &script]))
    }

    pub fn grade(&self, line: &str) -> Results {
        self.run(&format!("grade --json - {line}")).exits(0).results()
    }

    /// The result of one C program on the first test of `greet`.
    pub fn judge_c(&self, source: &str, flags: &str) -> Value {
        self.write("program.c", with_headers(source));
        let results = self.grade(&format!("program.c --problem greet --no-cache {flags}"));
        let submission = &results.0["submissions"][0];
        assert_ne!(submission["verdict"], "CE", "{}", submission["compiler_output"]);
        submission["tests"][0].clone()
    }
}

impl From<Output> for Finished {
    fn from(output: Output) -> Self {
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        let code = output.status.code().unwrap_or(-1);
        Self { code, out: text(&output.stdout), err: text(&output.stderr) }
    }
}

impl Finished {
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "\n{}\n{}", self.out, self.err);
        self
    }

    /// On either stream, however its lines were wrapped.
    #[track_caller]
    pub fn says(self, phrase: &str) -> Self {
        let words = self.out.split_whitespace().chain(self.err.split_whitespace());
        let said = words.collect::<Vec<_>>().join(" ");
        assert!(said.contains(phrase), "no {phrase:?} in\n{}\n{}", self.out, self.err);
        self
    }

    #[track_caller]
    pub fn results(&self) -> Results {
        Results(serde_json::from_str(&self.out).unwrap())
    }
}

impl Results {
    pub fn list(&self, name: &str) -> &[Value] {
        self.0[name].as_array().unwrap()
    }

    /// For each item of a list, the given fields joined by ` | `.
    pub fn table(&self, name: &str, fields: &[&str]) -> Vec<String> {
        let row = |item: &Value| fields.iter().map(|it| text(&item[it])).collect::<Vec<_>>();
        self.list(name).iter().map(|item| row(item).join(" | ")).collect()
    }

    #[track_caller]
    pub fn of(&self, contestant: &str) -> &Value {
        let found = self.list("submissions").iter().find(|it| it["contestant"] == contestant);
        found.unwrap_or_else(|| panic!("no {contestant} in {:#}", self.0))
    }

    /// Without what differs from one run to the next.
    pub fn untimed(mut self) -> Value {
        for submission in self.0["submissions"].as_array_mut().unwrap() {
            for test in submission["tests"].as_array_mut().unwrap() {
                for field in ["cpu_ms", "wall_ms", "memory_kib"] {
                    test[field].take();
                }
            }
        }
        self.0
    }
}

pub fn text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), String::from)
}

pub fn verdicts(submission: &Value) -> Vec<String> {
    submission["tests"].as_array().unwrap().iter().map(|test| text(&test["verdict"])).collect()
}

/// Of a test or a submission.
#[track_caller]
pub fn assert_verdict(result: &Value, verdict: &str, in_message: &str) {
    let is_right = result["verdict"] == verdict && text(&result["message"]).contains(in_message);
    assert!(is_right, "expected {verdict} with {in_message:?}, got {result:#}");
}

pub fn run(command: &mut Command) -> Finished {
    command.output().unwrap().into()
}

#[track_caller]
pub fn succeed(command: &mut Command) -> Finished {
    run(command).exits(0)
}

pub fn in_project(path: &str) -> String {
    format!("{}/{path}", env!("CARGO_MANIFEST_DIR"))
}

/// Adds the usual headers, and `spin`, which burns CPU time until its process has used `seconds`.
pub fn with_headers(source: &str) -> String {
    let headers = "assert errno fcntl pthread signal stdio stdlib string time unistd netinet/in \
        sys/ipc sys/mman sys/prctl sys/ptrace sys/shm sys/socket sys/stat sys/un sys/wait";
    let includes: String = headers.split(' ').map(|it| format!("#include <{it}.h>\n")).collect();
    let spin = "void spin(double seconds) {
        while (clock() < seconds * CLOCKS_PER_SEC) for (volatile int i = 0; i < 100000; i++); }";
    format!("#define _GNU_SOURCE\n{includes}{spin}\n{source}\n")
}

/// Says so if something is absent here; under CI that is a failure.
pub fn available(what: &str, is_there: bool) -> bool {
    if !is_there {
        assert!(std::env::var_os("CI").is_none(), "{what} is not available");
        // Unlike `eprintln!`, this shows when the test passes.
        let _ = writeln!(io::stderr(), "skipped: {what} is not available");
    }
    is_there
}

/// Asked of the kernel, and not of the judge: a layer that the kernel offers must start.
pub fn has_landlock() -> bool {
    use landlock::{ABI, Access, AccessFs, CompatLevel, Compatible, Ruleset, RulesetAttr};
    let ruleset = Ruleset::default().set_compatibility(CompatLevel::HardRequirement);
    available(
        "Landlock",
        ruleset.handle_access(AccessFs::from_all(ABI::V1)).and_then(Ruleset::create).is_ok(),
    )
}

pub fn has_namespaces(dir: &TestDir) -> bool {
    let trial = dir.tool("unshare").args(["-rmnpif", "--mount-proc", "true"]).output();
    available("namespaces", trial.is_ok_and(|it| it.status.success()))
}

pub fn have(tools: &str) -> bool {
    let path = std::env::var_os("PATH").unwrap_or_default();
    let is_on_path = |tool: &str| std::env::split_paths(&path).any(|it| it.join(tool).is_file());
    tools.split(' ').all(|tool| available(tool, is_on_path(tool)))
}

/// The deadline only keeps a broken test from hanging.
#[track_caller]
pub fn wait_until(mut holds: impl FnMut() -> bool) {
    let start = Instant::now();
    while !holds() {
        assert!(start.elapsed() < Duration::from_secs(60), "it never happened");
        std::thread::sleep(Duration::from_millis(5));
    }
}

/// A name for a test's processes to take, by which it can count them.
pub struct ProcessName(pub String);

impl ProcessName {
    pub fn new(dir: &TestDir) -> Self {
        Self(dir.path("").file_name().unwrap().to_string_lossy().into_owned())
    }

    pub fn count(&self) -> usize {
        let processes = fs::read_dir("/proc").unwrap().flatten();
        let names = processes.flat_map(|it| fs::read_to_string(it.path().join("comm")));
        names.filter(|name| name.trim() == self.0).count()
    }
}

pub fn zipped<N: AsRef<str>, C: AsRef<[u8]>>(files: &[(N, C)]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in files {
        archive.start_file(name.as_ref(), zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(content.as_ref()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

pub fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}
