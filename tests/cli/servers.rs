//! A compiler or a runtime that starts only once changes no result.

use serde_json::Value;

use crate::harness::*;

const PLAIN: &str = "[languages.python]\nfork_server = {}\ncompile_server = {}\n\
    [languages.java]\ncompile_server = {}";

/// Only a fork still has the server's variable in its first environment.
const IS_FORK: &str = "b'PYTHONPATH' in open('/proc/self/environ', 'rb').read()";

/// Each with its verdict. One that prints facts gets WA, so that its output is compared too.
const PYTHON: [(&str, &str, &str); 18] = [
    ("atexit", "AC", "import atexit\natexit.register(print, 'hello')"),
    (
        "caught",
        "WA",
        "def f(n):\n try: return f(n + 1)\n except RecursionError: return n\nprint(f(0))",
    ),
    ("code", "RTE", "import sys\nprint('hello')\nsys.exit(7)"),
    (
        "deep",
        "AC",
        "import sys\nsys.setrecursionlimit(10**6)\nf = lambda n: n and f(n - 1)\nf(10**5)\nprint('hello')",
    ),
    (
        "facts",
        "WA",
        "import os, sys\nprint(__name__, __file__, sys.argv, hash('a'), os.getppid(), os.getsid(0) == os.getpid())\n\
        print(sorted(globals()), sorted(os.listdir('/proc/self/fd')), os.getcwd(), sys.stdin.read())",
    ),
    ("memory", "MLE", "data = b'x' * (600 << 20)"),
    (
        "modules",
        "WA",
        "import math, re\nimport os, sys, zlib\n\
        print(zlib.crc32(repr((sorted(sys.modules), sys.path, sorted(os.environ))).encode()))",
    ),
    // It is killed at the limit, so a traceback would be there only sometimes.
    (
        "output",
        "OLE",
        "import os\ntry:\n while True: os.write(1, b'x' * 100000)\nexcept OSError: pass",
    ),
    ("scratch", "AC", "import os\nprint('bye' if os.listdir() else 'hello')\nopen('left', 'w')"),
    ("signal", "RTE", "import os\nos.abort()"),
    ("state", "AC", "import math\nprint(getattr(math, 'word', 'hello'))\nmath.word = 'bye'"),
    ("stdout", "AC", "open('/dev/stdout', 'w').write('hello')"),
    ("syntax", "CE", "print(secret_of_syntax"),
    (
        "thread",
        "AC",
        "import threading, time\nthreading.Thread(target=lambda: (time.sleep(0.02), print('hello'))).start()",
    ),
    ("trace", "RTE", "def f(): 1 / 0\nf()"),
    ("unclosed", "AC", "out = open(1, 'w', closefd=False)\nout.write('hello')"),
    ("warning", "AC", "if 1 is 1: print('hello')"),
    ("zombie", "AC", "import os, time\nif os.fork() == 0: time.sleep(50)\nprint('hello')"),
];

fn both_ways(dir: &TestDir, flags: &str) -> Value {
    let line = format!("class -p greet --no-cache --time-limit 5 --output-limit 1 {flags}");
    let served = dir.grade(&line).untimed();
    dir.write("config/verdikt/languages.toml", PLAIN);
    let plain = dir.grade(&line).untimed();
    for (served, plain) in
        Results(served.clone()).list("submissions").iter().zip(Results(plain).list("submissions"))
    {
        assert_eq!(served, plain);
    }
    served
}

#[test]
fn python_programs_do_the_same_in_a_fork() {
    let dir = TestDir::new();
    if !have("python3") || !has_namespaces(&dir) {
        return;
    }
    dir.add_tests("greet", 3);
    for (name, _, source) in PYTHON {
        dir.write(&format!("class/{name}/greet.py"), source);
    }
    // A file hides a standard module. Not `random`, which some installations import at start-up.
    dir.write("class/~own/greet.py", "import fractions\nprint(fractions.WORD)");
    dir.write("class/~own/fractions.py", "WORD = 'hello'");

    let results = Results(both_ways(&dir, ""));
    let mut expected =
        Vec::from_iter(PYTHON.map(|(name, verdict, _)| format!("{name} | {verdict}")));
    expected.push("~own | AC".to_owned());
    assert_eq!(results.table("submissions", &["contestant", "verdict"]), expected);
}

#[test]
fn a_fork_is_limited_and_outlives_its_server() {
    let dir = TestDir::of_ordinary_user();
    if !have("python3") || !has_namespaces(&dir) {
        return;
    }
    dir.add_tests("greet", 3);
    let verdicts_of = |source: &str| {
        dir.write("kiwi.py", source);
        verdicts(dir.grade("kiwi.py -p greet --time-limit 0.4 -j1").of("kiwi"))
    };
    assert_eq!(verdicts_of(&format!("if {IS_FORK}: print('hello')")), ["AC"; 3]);
    assert_eq!(
        verdicts_of("while input() == '2':\n while True: pass\nelse: print('hello')"),
        ["AC", "TLE", "AC"]
    );

    // Each test draws other numbers.
    dir.write("kiwi.py", "import random\nprint(random.random())");
    let results = dir.grade("kiwi.py -p greet -j1");
    let failures = &results.of("kiwi")["failures"];
    assert_ne!(failures[0]["got"], failures[1]["got"]);

    for signal in ["SIGKILL", "SIGSTOP"] {
        let source = format!(
            "import os, signal\ntry: os.kill(-1, signal.{signal})\nexcept OSError: pass\nprint('hello')"
        );
        assert_eq!(verdicts_of(&source), ["AC"; 3]);
    }
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn java_programs_are_built_alike_by_one_compiler() {
    if !have("javac") {
        return;
    }
    let dir = TestDir::new();
    let main =
        |body: &str| format!("class Main {{ public static void main(String[] a) {{ {body} }} }}");
    let greet = main("System.out.println(Words.WORD);");
    let words = |word: &str| format!("class Words {{ static String WORD = \"{word}\"; }}");
    for (name, source) in [
        ("a", main("")),
        ("b", greet.clone() + &words("hello")),
        // It must not find the class of the one before it.
        ("c", greet.clone()),
        ("d", greet.clone() + &words("bye")),
        ("e", main("new java.util.ArrayList().add(1); System.out.println(\"hello\");")),
        ("f", format!("package é; {}", main("throw new Error();"))),
    ] {
        dir.write(&format!("class/{name}/Greet.java"), source);
    }
    let results = Results(both_ways(&dir, "-j1"));
    assert_eq!(results.table("submissions", &["verdict"]), ["WA", "AC", "CE", "WA", "AC", "RTE"]);
}
