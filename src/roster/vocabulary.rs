//! Words that have a meaning in the names of files and folders.

/// Words that mark a test, a draft or a tool, as in `sum_brute.py`.
pub const TEST_OR_DRAFT: &[&str] = &[
    "test",
    "tests",
    "testing",
    "unittest",
    "stress",
    "gen",
    "generator",
    "brute",
    "bruteforce",
    "naive",
    "slow",
    "draft",
    "old",
    "backup",
    "setup",
];

/// Words that mark an earlier version of the program itself.
pub const EARLIER: &[&str] = &["draft", "drafts", "old", "backup"];

/// Words that mark a later version, from the earliest to the latest.
pub const LATER: &[&str] =
    &["new", "updated", "corrected", "fix", "fixed", "last", "latest", "final"];

/// Words that say what a file is, not who wrote it. The lists above count as such too.
pub const GENERIC: &[&str] = &[
    "main",
    "solution",
    "solutions",
    "sol",
    "solve",
    "solver",
    "answer",
    "submission",
    "submissions",
    "entry",
    "program",
    "prog",
    "problem",
    "problems",
    "problema",
    "prob",
    "task",
    "exercise",
    "ex",
    "assignment",
    "homework",
    "hw",
    "lab",
    "project",
    "contest",
    "code",
    "source",
    "sources",
    "src",
    "lib",
    "include",
    "bin",
    "build",
    "out",
    "target",
    "debug",
    "release",
    "java",
    "cpp",
    "py",
    "python",
    "prolog",
    "rust",
    "my",
    "the",
    "copy",
    "of",
    "version",
    "v",
    "attempt",
    "try",
    "force",
    "fast",
    "util",
    "utils",
    "helper",
    "helpers",
    "common",
];

/// A number after one of these words is a version number, as in `sum_v2.py`.
pub const BEFORE_VERSION: &[&str] = &["v", "ver", "version", "attempt", "try", "rev"];
