//! Tells the Python 2 programs of older packages from those in Python 3.

use std::sync::LazyLock;

use crate::program::Pattern;

struct Patterns {
    /// Strings and comments.
    text: Pattern,
    print_statement: Pattern,
    old_call: Pattern,
    /// A program for both versions defines the old names, or asks whether they exist.
    is_portable: Pattern,
}

static PATTERNS: LazyLock<Patterns> = LazyLock::new(|| Patterns {
    text: Pattern::new(
        r#"(?s)""".*?"""|'''.*?'''|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|#[^\n]*"#,
    ),
    print_statement: Pattern::new(r#"(?m)(?:^|[:;])[ \t]*print(?:[ \t]+\w|[ \t]*(?:"|>>))"#),
    old_call: Pattern::new(r"(?:^|[^.\w])(?:raw_input|xrange)\("),
    is_portable: Pattern::new(
        r"NameError|version_info|(?:def|import) .*(?:raw_input|xrange)|(?:raw_input|xrange)\s*=",
    ),
});

/// Any file may say so in its first line. If it `is_python`, its code may show it too.
pub fn is_python_2(source: &str, is_python: bool) -> bool {
    let first_line = source.lines().next().unwrap_or_default();
    if first_line.starts_with("#!") && first_line.contains("python2") {
        return true;
    }
    let is_stated = first_line.starts_with("#!") && first_line.contains("python3");
    if !is_python || is_stated {
        return false;
    }

    let Ok(text) = PATTERNS.text.regex() else { return false };
    let code = text.replace_all(source, "\"\"");
    PATTERNS.print_statement.is_match(&code)
        || (PATTERNS.old_call.is_match(&code) && !PATTERNS.is_portable.is_match(&code))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_python_3_cannot_run_is_python_2() {
        for source in
            ["print raw_input()", "if x: print 'a'", "print(int(raw_input()))", "#!/bin/python2"]
        {
            assert!(is_python_2(source, true), "{source}");
        }
        for source in [
            "print (1) # print it",
            "\"\"\"\nprint the xrange(n)\n\"\"\"",
            "xrange = range\nxrange(3)",
            "try: raw_input()\nexcept NameError: pass",
            "#!/usr/bin/python3\nprint 1",
        ] {
            assert!(!is_python_2(source, true), "{source}");
        }
    }
}
