//! What a teacher reads about a class: its mistakes, and what needs attention.

use serde_json::{Value, json};

use crate::harness::*;

fn mistakes(list: &Value) -> Vec<String> {
    let mistakes = list.as_array().unwrap().iter();
    mistakes.map(|one| format!("{} {}", text(&one["kind"]), one["contestants"])).collect()
}

#[test]
fn the_manuals_first_lab_ends_in_its_grades() {
    let dir = TestDir::new();
    dir.follow("docs/first-lab.md")
        .says("kiwi/sum_v1.c would get WA")
        .says("2 CE ISO C90 forbids mixed declarations and code lime, plum")
        .says("the newline at the end of the output is missing");

    let results = dir.run("report results.json --course course.toml --json -").results();
    assert_eq!(
        results.table("ranking", &["contestant", "total"]),
        ["kiwi | 4", "lime | 1", "plum | 0"]
    );
    assert_eq!(results.0["warnings"], json!([]));
    assert!(dir.read("grades.csv").contains("end your output with a newline"));
}

#[test]
fn failures_are_grouped_by_cause_for_the_teacher_alone() {
    let dir = TestDir::new();
    dir.add_tests("other", 1);
    dir.write("class/kiwi/greet.c", "int main() { return count; }")
        .write("class/lime/greet.c", "\n\nint main() {\n  return total;\n}")
        .write("class/lime/other.c", "int main() { return x; }")
        .write("class/plum/greet.c", "#include <conio.h>\nint main() {}")
        .write("class/plum/other.c", "int main() { *(volatile int *)0 = 1; }");
    let ran = dir.run("grade class -p greet -p other --brief --json r.json --html pages");
    ran.says("several 3 CE ‘…’ undeclared kiwi, lime e.g. line 1: int main() { return count; }")
        .says("conio.h: No such file or directory")
        .says("SIGSEGV");

    let results: Value = serde_json::from_str(&dir.read("r.json")).unwrap();
    assert_eq!(
        mistakes(&results["problems"][0]["mistakes"]),
        [r#"compile_error ["kiwi","lime"]"#, r#"missing_module ["plum"]"#]
    );
    assert_eq!(mistakes(&results["mistakes"]), [r#"compile_error ["kiwi","lime"]"#]);

    dir.run("report r.json --html public --public").exits(0);
    assert!(dir.read("pages/index.html").contains("conio.h: No such file"));
    for page in ["public/index.html", "pages/contestants/kiwi.html"] {
        assert!(!dir.read(page).contains("conio.h"), "{page}");
    }
}

#[test]
fn a_name_that_is_not_found_is_told_in_the_tools_own_words() {
    let dir = TestDir::new();
    let calling = |name: &str| format!("int {name}(void); int main(void) {{ return {name}(); }}");
    dir.write("class/fig/greet.c", calling("print"))
        .write("class/plum/greet.c", calling("scanf_s"));
    dir.write("class/yam/greet.c", HELLO.replace("main", "mian"));
    dir.write("class/kiwi/greet.c", "#include <stido.h>\nint main(void) {}");
    dir.write("class/lime/greet.py", "import math.sqrt");

    let results = dir.grade("class -p greet");
    let mistakes = results.0["problems"][0]["mistakes"].as_array().unwrap();
    let summaries: Vec<String> = mistakes.iter().map(|one| text(&one["summary"])).collect();
    assert_eq!(
        summaries,
        [
            "undefined reference to `main'",
            "undefined reference to `print'",
            "undefined reference to `scanf_s'",
            "No module named 'math.sqrt'; 'math' is not a package",
            "stido.h: No such file or directory",
        ]
    );
}

#[test]
fn many_notices_become_one_and_one_rule_settles_them() {
    let dir = TestDir::new();
    for number in 1..=6 {
        let source = HELLO.replace("); }", &format!("); return {number}; }}"));
        dir.write(&format!("class/team-{number}/greet.c"), source);
    }
    let ran = dir.run("grade class -p greet --brief --json old.json");
    let attention = ran.out.split("Needs attention").nth(1).unwrap().to_owned();
    assert_eq!(attention.matches("near miss").count(), 1, "{attention}");
    assert!(attention.contains("# ignore_exit_code = true") && !attention.contains("score."));
    ran.says("6 like this: team-1, team-2, team-3, team-4 and 2 more");
    dir.run("report old.json --verbose").says("team-6's greet: near miss");

    dir.write("strict.toml", "ignore_exit_code = false");
    let ran = dir.run("grade class -p greet --brief --course strict.toml --since old.json");
    assert!(!ran.out.contains("Needs attention"), "{}", ran.out);
    ran.says("No grade has changed. No change at all: 6 contestants.");
}

#[test]
fn since_lists_changed_grades_and_counts_the_rest() {
    let dir = TestDir::new();
    dir.write("class/kiwi/greet.c", "int main() {}").write("class/lime/greet.c", "int main() {}");
    dir.run("grade class -p greet --json old.json").exits(0);
    dir.write("class/kiwi/greet.c", HELLO).write("class/lime/greet.c", "no C");

    let ran = dir.run("grade class -p greet --brief --since old.json");
    assert!(!ran.out.contains("lime: from"), "{}", ran.out);
    ran.says("kiwi: from 0/1 to 1/1").says("The same grade with other results: 1 contestant");
    dir.run("grade class -p greet --verbose --since old.json").says("from WA 0 to CE 0");
}

#[test]
fn the_guess_that_numbered_folders_are_attempts_is_told_until_a_rule_is_stated() {
    let dir = TestDir::new();
    for folder in ["monday/01", "monday/02", "tuesday/03", "tuesday/04"] {
        dir.write(&format!("class/{folder}/greet.c"), format!("// {folder}\n{HELLO}"));
    }
    dir.run("grade class -p greet --brief").says("monday, tuesday seem to have several attempts");

    let stated = dir.run("grade class -p greet --brief --attempts latest");
    assert!(!stated.out.contains("Needs attention"), "{}", stated.out);
    assert_eq!(dir.grade("class/monday class/tuesday -p greet").list("ranking").len(), 4);
}
