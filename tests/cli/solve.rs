//! `solve` and `check`, on input as people type it.

use std::process::Stdio;

use crate::harness::*;

fn ways_of_saving(clean: &str) -> Vec<Vec<u8>> {
    let texts = [
        clean.replace('\n', "\r\n"),
        clean.replace('\n', "\r"),
        clean.replace('\n', "\n\n"),
        clean.replace(' ', "\t"),
        clean.replace(' ', "\u{a0}"),
        clean.trim_end().to_owned(),
        format!("\u{feff}{clean}"),
    ];
    texts.into_iter().map(String::into_bytes).chain([utf16(clean)]).collect()
}

#[test]
fn every_way_of_saving_gives_the_clean_result() {
    let dir = TestDir::new();
    for (problem, clean) in [("chomp", "2 2 1\n2 2\n"), ("domino", "pedra(1, 2).\npedra(2, 3).\n")]
    {
        let answer = dir.run_on(&format!("solve {problem}"), clean).exits(0).out;
        for (input, output) in ways_of_saving(clean).iter().zip(ways_of_saving(&answer)) {
            assert_eq!(dir.run_on(&format!("solve {problem}"), input).exits(0).out, answer);
            dir.write("in", input).write("out", output);
            dir.run(&format!("check {problem} in out")).exits(0).says("AC");
        }
    }
}

#[test]
fn test_files_give_the_same_verdicts_however_they_were_saved() {
    let dir = TestDir::new();
    for (index, (input, answer)) in
        ways_of_saving("2 2 1\n").iter().zip(ways_of_saving("P\n")).enumerate()
    {
        dir.write(&format!("tests/chomp/{index}.in"), input);
        dir.write(&format!("tests/chomp/{index}.ans"), answer);
    }
    let strict = "int main() { char all[99] = {0}; read(0, all, 98); puts(strcmp(all, \"2 2 1\\n\") ? \"N\" : \"P\"); }";
    dir.write("kiwi/chomp.c", with_headers(strict));
    assert_eq!(verdicts(dir.grade("kiwi --tests tests").of("kiwi")), ["AC"; 8]);
}

#[test]
fn the_statements_notations_are_read() {
    let dir = TestDir::new();
    assert_eq!(dir.run_on("solve chomp", "[2, 2, 1]\n[3,1,1]\n2 2\n0\n").out, "P\nP\nN\nN\n");
    let loose = "% a set\npedra(0,1). pedra(1,2). /* and */\n1 3\n";
    assert_eq!(dir.run_on("solve domino", loose).exits(0).out, "false\n");
}

#[test]
fn bad_input_is_refused_with_file_line_and_cause() {
    let dir = TestDir::new();
    for (problem, input) in [
        ("chomp", "2 1\n1 2\n"),
        ("chomp", "2 1\n3 -1\n"),
        ("chomp", "2 1\n99999999999999999999999\n"),
        ("chomp", "2 1\ntwo\n"),
        ("domino", "pedra(1,2).\npedra(1,\n"),
        ("domino", "pedra(1,2).\npedra(-1,2).\n"),
        ("domino", "pedra(1,2).\npedra(1,99999999999999999999999).\n"),
    ] {
        dir.write("typed.txt", input).write("out", "false");
        for line in [format!("solve {problem} typed.txt"), format!("check {problem} typed.txt out")]
        {
            assert_eq!(dir.run(&line).exits(2).says("typed.txt: line 2: ").out, "");
        }
    }
    dir.run("solve chomp absent.txt").exits(2).says("absent.txt");
}

#[test]
fn a_position_past_a_limit_is_refused_with_the_flag_that_raises_it() {
    let dir = TestDir::new();
    dir.run_on("solve chomp", "30 ".repeat(24) + "7").exits(2).says("--max-");
    dir.run("solve chomp --box 14x14 --count --max-memory 1").exits(2).says("--max-memory");
}

#[test]
fn a_box_lists_and_counts_its_p_positions() {
    let dir = TestDir::new();
    // With two rows, the P-positions are those whose first row is one longer.
    assert_eq!(dir.run("solve chomp --box 2x4").exits(0).out, "1\n2 1\n3 2\n4 3\n");
    assert_eq!(dir.run("solve chomp --box 2x400 --count").exits(0).out, "400\n");
}

#[test]
fn a_closed_pipe_is_no_error() {
    let dir = TestDir::new();
    for line in ["solve chomp --box 12x12", "problems chomp", "man", "completions bash"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let ran = run(dir.command(line).stdout(writer).stderr(Stdio::piped()));
        assert_eq!(ran.exits(0).err, "");
    }
}

#[test]
fn a_rejection_names_its_cause() {
    let dir = TestDir::new();
    dir.write("in", "1 2\n2 3\n3 4\n");
    for (output, cause) in [
        ("[pedra(1,2),pedra(2,3)]", "pedra(3,4) is missing"),
        ("[pedra(1,2),pedra(2,1),pedra(3,4)]", "repeated"),
        ("[pedra(1,2),pedra(2,3),pedra(3,9)]", "pedra(3,9)"),
        ("[pedra(1,2),pedra(3,4),pedra(2,3)]", "pedra(3,4), has no free side"),
        ("false", "can be laid"),
    ] {
        dir.run_on("check domino in -", output).exits(1).says(cause);
    }
    dir.write("in", "1\n2\n3\n");
    dir.run_on("check chomp in -", "P\nP\nN\n").exits(1).says("- N + P");
}

#[test]
fn explanations_follow_the_answer() {
    let dir = TestDir::new();
    dir.run_on("solve chomp --explain", "2 2").exits(0).says("N").says("2 1");
    dir.run_on("solve domino --explain", "0 1\n1 1\n1 2\n1 3").says("on 1: ");
    dir.run_on("solve domino --explain", "0 1\n2 3").says("o stone joins");
}
