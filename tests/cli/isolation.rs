//! What a submission cannot do: under each layer alone and both, as root and as an ordinary user.
//!
//! Each attempt is also made with `--no-sandbox`, where it must succeed, or it would prove nothing.

use std::fs::{self, Permissions};
use std::net::TcpListener;
use std::os::linux::net::SocketAddrExt;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::net::{SocketAddr, UnixListener};
use std::process::{Command, Stdio};

use crate::harness::*;

/// Calls `act` with each user's dir, and the flags of each isolation that works for them.
fn for_each_user(act: impl Fn(&TestDir, &[&str])) {
    for dir in [TestDir::new(), TestDir::of_ordinary_user()] {
        dir.write("trial.c", HELLO);
        let (namespaces, landlock) = (has_namespaces(&dir), has_landlock());
        let offered = [
            ("", namespaces || landlock),
            ("--sandbox namespaces", namespaces),
            ("--sandbox landlock", landlock),
        ];
        let isolations: Vec<&str> = offered
            .into_iter()
            .filter_map(|(flags, is_offered)| is_offered.then_some(flags))
            .collect();
        isolations
            .iter()
            .for_each(|flags| _ = dir.grade(&format!("trial.c -p greet --strict {flags}")));
        act(&dir, &isolations);
    }
}

/// `attempts` are C expressions that are true on success.
fn assert_denied(dir: &TestDir, isolations: &[&str], support: &str, attempts: &[String]) {
    let tries: String = attempts
        .iter()
        .enumerate()
        .map(|(index, it)| format!("done |= !!({it}) << {index};"))
        .collect();
    let source = format!("{support} int main() {{ int done = 0; {tries} printf(\"%d\", done); }}");
    let judge = |isolation: &str, succeeding: usize| {
        dir.write("greet/1.ans", succeeding.to_string());
        let result = dir.judge_c(&source, isolation);
        assert_eq!(result["verdict"], "AC", "{isolation}: {result} for the bits of {attempts:#?}");
    };
    isolations.iter().for_each(|isolation| judge(isolation, 0));
    judge("--no-sandbox", (1 << attempts.len()) - 1);
}

#[test]
fn nothing_of_the_users_can_be_read() {
    for_each_user(|dir, isolations| {
        dir.write("rival/greet.c", HELLO).write("diary.txt", "private");
        let files = ["greet/1.ans", "greet", "rival/greet.c", "diary.txt", "cache/verdikt/entries"];
        let files = files.map(|name| dir.path(name));
        let paths = files.iter().map(|path| path.as_path()).chain([dir.binary()]);
        let attempts: Vec<_> = paths.map(|path| format!("open({path:?}, O_RDONLY) >= 0")).collect();
        assert_denied(dir, isolations, "", &attempts);
    });
}

#[test]
fn the_compiler_cannot_read_the_answers() {
    for_each_user(|dir, isolations| {
        dir.write("greet/1.ans", "42\n");
        let answer = dir.path("greet/1.ans");
        dir.write(
            "peek.c",
            with_headers(&format!("int main() {{ printf(\"%d\",\n#include {answer:?}\n); }}")),
        );
        let verdict = |flags: &str| {
            dir.grade(&format!("peek.c -p greet {flags}")).table("submissions", &["verdict"])
        };
        isolations.iter().for_each(|flags| assert_eq!(verdict(flags), ["CE"]));
        assert_eq!(verdict("--no-sandbox"), ["AC"]);
    });
}

#[test]
fn what_lies_inside_a_readable_folder_is_hidden_too() {
    // A language may read the whole dir, as all may read /usr/share.
    for_each_user(|dir, isolations| {
        dir.write("shared/open.txt", "public");
        dir.add_tests("shared/greet", 1);
        let table = format!("[languages.c]\nreadable = [{:?}]", dir.path("shared"));
        dir.write("config/verdikt/languages.toml", table);
        fs::create_dir(dir.path("shared/bin")).unwrap();
        let judge = dir.path("shared/bin/verdikt");
        succeed(Command::new("cp").arg(VERDIKT).arg(&judge));
        let source = format!(
            "int has(char *path) {{ char byte; return read(open(path, O_RDONLY), &byte, 1) == 1; }}
             int main() {{ if (has({:?}) && !has({:?}) && !has({judge:?}) && system({:?})) puts(\"hello\"); }}",
            dir.path("shared/open.txt"),
            dir.path("shared/greet/1.ans"),
            format!("{} solve chomp", judge.display()),
        );
        dir.write("peek.c", with_headers(&source));
        let code = |flags: &str| {
            let line = format!("grade peek.c -p shared/greet --strict {flags}");
            run(dir.tool(&judge).args(line.split_whitespace())).code
        };
        isolations.iter().for_each(|flags| assert_eq!(code(flags), 0, "{flags}"));
        assert_eq!(code("--no-sandbox"), 1);
    });
}

#[test]
fn the_judge_shows_through_neither_proc_nor_the_environment() {
    let source = "int main() { char path[99], byte; int seen = !!getenv(\"XDG_CACHE_HOME\");
        char *parts[] = {\"exe\", \"environ\", \"mem\"};
        for (int i = 0; i < 3; i++) {
            sprintf(path, \"/proc/%d/%s\", getppid(), parts[i]);
            seen |= open(path, O_RDONLY) >= 0; }
        for (int descriptor = 3; descriptor < 99; descriptor++) seen |= fcntl(descriptor, F_GETFD) >= 0;
        seen |= open(\"/dev/tty\", O_RDWR) >= 0 || getsid(0) != getpid();
        if (!seen) puts(\"hello\"); }";
    for_each_user(|dir, isolations| {
        isolations.iter().for_each(|flags| assert_verdict(&dir.judge_c(source, flags), "AC", ""));
    });
}

#[test]
fn nothing_outside_the_scratch_folder_can_be_changed() {
    for_each_user(|dir, isolations| {
        for name in ["written", "cut", "removed"] {
            dir.write(&format!("open/{name}"), "intact");
            fs::set_permissions(dir.path("open").join(name), Permissions::from_mode(0o666))
                .unwrap();
        }
        fs::set_permissions(dir.path("open"), Permissions::from_mode(0o777)).unwrap();
        let path = |name: &str| dir.path("open").join(name);
        let attempts = [
            format!("open({:?}, O_WRONLY) >= 0", path("written")),
            format!("!truncate({:?}, 0)", path("cut")),
            format!("!unlink({:?})", path("removed")),
            format!("creat({:?}, 0600) >= 0", path("new")),
            format!("!mkdir({:?}, 0700)", path("folder")),
        ];
        assert_denied(dir, isolations, "", &attempts);
    });
}

#[test]
fn nothing_passes_from_one_test_to_the_next() {
    let source = "int main(int count, char **words) { struct stat folder; char beside[999];
        sprintf(beside, \"%s.note\", words[0]);
        stat(\".\", &folder);
        int is_clean = access(\"note\", F_OK) && access(beside, F_OK) && folder.st_mtime != 7
            && shmget(0x76657264, 1, 0) < 0;
        int wrote = creat(\"note\", 0600) >= 0;
        creat(beside, 0600);
        futimens(open(\".\", O_RDONLY), (struct timespec[]){{7, 0}, {7, 0}});
        /* Only where the segment would end with the sandbox. */
        if (getppid() == 1) shmget(0x76657264, 1, IPC_CREAT | 0666);
        if (is_clean && wrote) puts(\"hello\"); }";
    for_each_user(|dir, isolations| {
        dir.add_tests("greet", 3);
        dir.write("kiwi.c", with_headers(source));
        for flags in isolations {
            let results = dir.grade(&format!("kiwi.c -p greet --jobs 1 {flags}"));
            assert_eq!(verdicts(results.of("kiwi")), ["AC"; 3], "{flags}");
        }
    });
}

#[test]
fn no_socket_can_be_reached() {
    let support = "int reach(int family, void *address, int size) {
            return !connect(socket(family, SOCK_STREAM, 0), address, size); }
        int local(char *path, int skip) { struct sockaddr_un address = {AF_UNIX};
            strcpy(address.sun_path + skip, path);
            return reach(AF_UNIX, &address, 2 + skip + strlen(path)); }";
    for_each_user(|dir, isolations| {
        let loopback = TcpListener::bind("127.0.0.1:0").unwrap();
        let (path, name) = (dir.path("socket"), ProcessName::new(dir).0);
        let _named = UnixListener::bind(&path).unwrap();
        fs::set_permissions(&path, Permissions::from_mode(0o777)).unwrap();
        let _unnamed =
            UnixListener::bind_addr(&SocketAddr::from_abstract_name(&name).unwrap()).unwrap();
        let port = loopback.local_addr().unwrap().port();
        let attempts = [
            format!(
                "reach(AF_INET, &(struct sockaddr_in){{AF_INET, htons({port}), {{htonl(INADDR_LOOPBACK)}}}}, 16)"
            ),
            format!("local({path:?}, 0)"),
            format!("local({name:?}, 1)"),
        ];
        assert_denied(dir, isolations, support, &attempts);
    });
}

#[test]
fn no_other_process_can_be_signalled_or_traced() {
    for_each_user(|dir, isolations| {
        let mut bystander = dir
            .tool("sleep")
            .arg("120")
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let id = bystander.id();
        let attempts = [
            format!("!kill({id}, SIGCONT)"),
            format!("!tgkill({id}, {id}, SIGCONT)"),
            format!("open(\"/proc/{id}/cmdline\", O_RDONLY) >= 0"),
        ];
        // Many systems forbid this even without a sandbox.
        let trace =
            format!("int main() {{ if (ptrace(PTRACE_SEIZE, {id}, 0, 0)) puts(\"hello\"); }}");
        isolations.iter().for_each(|flags| assert_verdict(&dir.judge_c(&trace, flags), "AC", ""));
        assert_denied(dir, isolations, "", &attempts);
        bystander.kill().unwrap();
        bystander.wait().unwrap();
    });
}

#[test]
fn forking_stops_at_a_cap_and_the_next_run_has_its_own() {
    let source = "int main() { int started = 0, child;
        while (started < 200 && (child = fork()) >= 0) { if (!child) sleep(20), _exit(0); started++; }
        printf(started == 63 ? \"hello\" : \"%d\", started); }";
    for_each_user(|dir, isolations| {
        dir.add_tests("greet", 2);
        dir.write("kiwi.c", with_headers(source));
        for flags in isolations {
            let results = dir.grade(&format!("kiwi.c -p greet --jobs 1 {flags}"));
            assert_verdict(results.of("kiwi"), "AC", "");
        }
    });
}

#[test]
fn nothing_outlives_a_killed_judge() {
    for_each_user(|dir, isolations| {
        let name = ProcessName::new(dir);
        let source = format!(
            "int main() {{ prctl(PR_SET_NAME, {:?}); if (!fork()) setsid(); sleep(90); }}",
            name.0
        );
        dir.write("kiwi.c", with_headers(&source));
        for flags in isolations {
            let line = format!("grade kiwi.c -p greet --time-limit 60 {flags}");
            let mut judge = dir.command(&line).spawn().unwrap();
            wait_until(|| name.count() == 2);
            judge.kill().unwrap();
            judge.wait().unwrap();
            wait_until(|| name.count() == 0);
        }
        // The next run sweeps up the temporary folders.
        dir.grade("trial.c -p greet");
        assert_eq!(fs::read_dir(dir.path("tmp")).unwrap().count(), 0);
    });
}

#[test]
fn addresses_are_the_same_in_every_run() {
    let is_allowed = Command::new("setarch").args(["-R", "true"]).status();
    if !is_allowed.is_ok_and(|status| status.success()) {
        let dir = TestDir::new();
        dir.write("kiwi.c", HELLO).run("grade kiwi.c -p greet").says("address randomisation");
        return;
    }
    for_each_user(|dir, isolations| {
        let source = "int main() { int local; printf(\"%p %p %p\", &local, malloc(1), main); }";
        dir.write("kiwi.c", with_headers(source));
        for isolation in isolations.iter().chain(&["--no-sandbox"]) {
            let line = format!("run kiwi.c --no-cache {isolation}");
            let printed = || dir.run(&line).exits(0).out;
            assert_eq!(printed(), printed(), "{isolation}");
        }
    });
}
