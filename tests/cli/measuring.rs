//! Limits, and what a run earns for each way of misbehaving.

use crate::harness::*;

const TOUCH: &str = "void touch(long mib) {
    volatile char *memory = malloc(mib << 20);
    for (long at = 0; at < mib << 20; at += 4096) memory[at] = 1; }";

/// Measuring differs with and without namespaces, so each program is tried in both ways.
fn assert_everywhere(source: &str, flags: &str, verdict: &str, in_message: &str) {
    let dir = TestDir::new();
    for isolation in ["", "--no-sandbox"] {
        let result = dir.judge_c(&format!("{TOUCH}\n{source}"), &format!("{flags} {isolation}"));
        assert_verdict(&result, verdict, in_message);
    }
}

#[test]
fn too_much_memory_is_mle_however_it_shows() {
    for source in [
        "int main() { touch(1024); puts(\"hello\"); }",
        "int main() { for (int i = 0; i < 1024; i++) touch(1); puts(\"hello\"); }",
        "int main() { touch(70); abort(); }",
        "int main() { touch(1L << 26); }",
        "int main() { char *volatile table = malloc(1L << 46); if (table) puts(\"hello\"); }",
        "int main() { volatile char table[400 << 20]; for (int i = 0; i < sizeof table; i += 4096) table[i] = 1; }",
        "volatile char table[1L << 44]; int main() { table[0] = 1; }",
        "int deep(int n) { volatile char frame[999]; frame[0] = n; return n ? deep(n - 1) + frame[0] : 0; }
         int main() { return deep(1 << 20); }",
    ] {
        assert_everywhere(source, "--memory-limit 64", "MLE", "MiB");
    }
}

#[test]
fn a_hungry_program_is_stopped_long_before_it_has_all_it_wants() {
    let source =
        format!("{TOUCH} int main() {{ for (int i = 0; i < 1024; i++) touch(1), usleep(1000); }}");
    let result = TestDir::new().judge_c(&source, "--memory-limit 64");
    assert_verdict(&result, "MLE", "64 MiB");
    assert!((64 << 10..512 << 10).contains(&result["memory_kib"].as_u64().unwrap()), "{result}");
}

#[test]
fn memory_that_is_only_reserved_or_is_shared_counts_once() {
    for source in [
        "int main() { volatile char *spare = malloc(1L << 30); spare[0] = 1; puts(\"hello\"); }",
        "int main() { touch(40); if (!fork()) return usleep(200000); wait(0); puts(\"hello\"); }",
    ] {
        assert_everywhere(source, "--memory-limit 64", "AC", "");
    }
}

#[test]
fn processes_and_threads_count_together() {
    let memory =
        "int main() { int child = fork(); touch(40); sleep(2); if (child) puts(\"hello\"); }";
    assert_everywhere(memory, "--memory-limit 64", "MLE", "");
    for source in [
        "int main() { int child = fork(); spin(0.4); if (child) wait(0), puts(\"hello\"); }",
        "int main() { signal(SIGCHLD, SIG_IGN);
            for (int i = 0; i < 4; i++) { if (!fork()) spin(0.25), _exit(0); wait(0); }
            puts(\"hello\"); }",
        "void *work(void *none) { spin(0.8); return none; }
         int main() { pthread_t other; pthread_create(&other, 0, work, 0); work(0); puts(\"hello\"); }",
    ] {
        assert_everywhere(source, "--time-limit 0.5", "TLE", "CPU");
    }
}

#[test]
fn the_judges_own_memory_is_not_the_programs() {
    let dir = TestDir::new();
    std::fs::File::create(dir.path("greet/1.in")).unwrap().set_len(400_000_000).unwrap();
    let result = dir.judge_c(HELLO, "");
    assert_verdict(&result, "AC", "");
    // The figure includes the pages of the helper's own code, which is large in a debug build.
    assert!(result["memory_kib"].as_u64().unwrap() < 100 << 10, "{result}");
    assert_everywhere(HELLO, "--memory-limit 3", "AC", "");
}

#[test]
fn sleeping_is_tle_by_the_wall_clock() {
    assert_everywhere("int main() { sleep(20); }", "--time-limit 0.1", "TLE", "wall-clock");
}

#[test]
fn load_changes_no_verdict() {
    let dir = TestDir::new();
    dir.add_tests("greet", 16);
    dir.write("class/half.c", with_headers("int main() { spin(0.1); puts(\"hello\"); }"));
    dir.write("class/twice.c", with_headers("int main() { spin(0.4); puts(\"hello\"); }"));
    let results = dir.grade("class --problem greet --time-limit 0.2 --jobs 32");
    assert_eq!(verdicts(results.of("half")), ["AC"; 16]);
    assert_eq!(verdicts(results.of("twice")), ["TLE"; 16]);
}

#[test]
fn a_close_call_is_marked() {
    let dir = TestDir::new();
    let result = dir.judge_c("int main() { spin(0.91); puts(\"hello\"); }", "--time-limit 1");
    assert_verdict(&result, "AC", "");
    assert_eq!(result["close_call"], true);
    assert!(dir.judge_c(HELLO, "")["close_call"].is_null());
}

#[test]
fn a_child_that_is_left_behind_delays_nothing_and_does_not_survive() {
    let dir = TestDir::new();
    let name = ProcessName::new(&dir);
    for (ending, verdict) in [("puts(\"hello\")", "AC"), ("spin(5)", "TLE")] {
        let source = format!(
            "int main() {{ prctl(PR_SET_NAME, \"{}\");
                if (!fork()) {{ setsid(); fork(); sleep(30); _exit(0); }}
                usleep(20000); {ending}; }}",
            name.0
        );
        for isolation in ["", "--no-sandbox"] {
            let result = dir.judge_c(&source, &format!("--time-limit 0.3 {isolation}"));
            assert_verdict(&result, verdict, "");
            assert_eq!(name.count(), 0);
        }
    }
}

#[test]
fn endless_output_is_ole_wherever_it_goes() {
    for stream in ["stdout", "stderr", "fopen(\"file\", \"w\")"] {
        let source = format!(
            "int main() {{ static char line[4096]; FILE *to = {stream}; signal(SIGXFSZ, SIG_IGN);
                for (int i = 0; i < 10000; i++) fwrite(line, 1, 4096, to); }}"
        );
        assert_everywhere(&source, "--output-limit 1", "OLE", "1 MiB");
    }
    let many_files = "int main() { char name[9];
        for (int i = 0; i < 2000; i++) sprintf(name, \"%d\", i), close(creat(name, 0600)); }";
    assert_everywhere(many_files, "--output-limit 1", "OLE", "");
}

#[test]
fn large_streams_never_deadlock() {
    let dir = TestDir::new();
    dir.write("greet/1.in", "1\n".repeat(5_000_000));
    for source in [
        "int main() { puts(\"hello\"); printf(\"%7000000s\", \"\"); }",
        "int main() { close(0); puts(\"hello\"); fclose(stdout); usleep(50000); }",
    ] {
        assert_verdict(&dir.judge_c(source, ""), "AC", "");
    }
}

#[test]
fn a_crash_is_rte_with_its_cause() {
    for (ending, cause) in [
        ("return 1", "exit code 1"),
        ("assert(0)", "SIGABRT"),
        ("*(volatile int *)0 = 1", "SIGSEGV: a bad memory access"),
    ] {
        let source = format!("int main() {{ puts(\"hello\"); fflush(stdout); {ending}; }}");
        assert_everywhere(&source, "", "RTE", cause);
    }
}

#[test]
fn white_space_is_free_and_other_bytes_cost_their_test_alone() {
    let dir = TestDir::new();
    let outputs = ["N\\r\\n", "  N  ", "N\\377", "N\\0", "\\33[2JN", "n", "N N"];
    let mut cases = String::new();
    for (index, output) in outputs.iter().enumerate() {
        dir.write(&format!("tests/chomp/{index}.in"), format!("{}\n", index + 2));
        dir.write(&format!("tests/chomp/{index}.ans"), "N\n");
        cases +=
            &format!("case {}: write(1, \"{output}\", sizeof \"{output}\" - 1); break;", index + 2);
    }
    let source = format!("int main() {{ int n; scanf(\"%d\", &n); switch (n) {{ {cases} }} }}");
    dir.write("kiwi/chomp.c", with_headers(&source));
    let results = dir.grade("kiwi --tests tests");
    assert_eq!(verdicts(results.of("kiwi")), ["AC", "AC", "WA", "WA", "WA", "WA", "WA"]);
    let shown = dir.run("grade kiwi --tests tests --verbose").says("\\x1b[2J").says("N\\xff");
    assert!(!shown.out.contains(['\x1b', '\0', '\u{fffd}']));
}
