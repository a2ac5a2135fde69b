//! What could not be read is never missing.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;

use crate::harness::*;

/// Grades while nobody may read `locked`.
fn totals_without(dir: &TestDir, locked: &[&str], line: &str) -> Vec<String> {
    let set_modes = |mode: u32| {
        for name in locked {
            fs::set_permissions(dir.path(name), Permissions::from_mode(mode)).unwrap();
        }
    };
    set_modes(0);
    let ran = dir.run(&format!("grade --json - {line}"));
    set_modes(0o755);
    ran.exits(0).results().table("ranking", &["contestant", "total"])
}

#[test]
fn an_unreadable_file_or_folder_holds_only_its_owners_grade() {
    let dir = TestDir::of_ordinary_user();
    for name in ["attempt/1", "attempt/2", "file", "fine", "folder"] {
        dir.write(&format!("class/{name}/greet.c"), HELLO);
    }
    dir.write("class/header/greet.c", "#include \"all.h\"").write("class/header/all.h", HELLO);
    dir.write("class/wrong/greet.c", "int main() {}").write("class/wrong/run.log", "done");
    let locked = [
        "class/attempt/2",
        "class/file/greet.c",
        "class/folder",
        "class/header/all.h",
        "class/wrong/run.log",
    ];
    assert_eq!(
        totals_without(&dir, &locked, "class -p greet --sources sources"),
        [
            "fine | 1",
            "wrong | 0",
            "attempt | null",
            "file | null",
            "folder | null",
            "header | null"
        ]
    );
    assert_eq!(dir.read("sources/greet/fine/greet.c"), HELLO);
    assert_eq!(
        totals_without(&dir, &["class/folder"], "class/fine class/folder -p greet"),
        ["fine | 1", "folder | null"]
    );
}

#[test]
fn unreadable_work_is_held_in_every_layout() {
    let dir = TestDir::of_ordinary_user();
    dir.add_tests("other", 1);
    for name in [
        "flat/kiwi.c",
        "flat/lime.c",
        "moodle/kiwi_1_assignsubmission_file/greet.c",
        "moodle/lime_2_assignsubmission_file/greet.c",
        "split/greet/kiwi/main.c",
        "split/greet/lime/main.c",
        "split/other/kiwi/main.c",
    ] {
        dir.write(name, HELLO);
    }
    assert_eq!(
        totals_without(&dir, &["flat/lime.c"], "flat -p greet"),
        ["kiwi | 1", "lime | null"]
    );
    assert_eq!(
        totals_without(&dir, &["moodle/lime_2_assignsubmission_file"], "moodle -p greet"),
        ["kiwi (1) | 1", "lime (2) | null"]
    );
    assert_eq!(
        totals_without(&dir, &["split/other"], "split -p greet -p other"),
        ["kiwi | null", "lime | null"]
    );
}

#[test]
fn an_archive_is_told_by_its_content() {
    if !have("tar gzip bzip2 zstd") {
        return;
    }
    let dir = TestDir::new();
    let zip = zipped(&[("greet.c", HELLO)]);
    dir.write("work/greet.c", HELLO).write("class/a.rar", &zip).write("class/b", &zip);
    dir.write("class/c/greet.c", &zip);
    // A tar file has this word at this place.
    dir.write("class/j/greet.c", format!("{:257}ustar */ {HELLO}", "/*"));
    let script = "tar cf class/d.tar.gz work && tar czf class/e.tar work \
        && (tar czf - work; head -c 999 /dev/zero) > class/f.tgz \
        && (tar cjf - work; head -c 999 /dev/zero) > class/h.tbz \
        && (tar --zstd -cf - work; head -c 999 /dev/zero) > class/i.tzst \
        && tar czf class/g.zip work && tar czf download.zip class";
    succeed(dir.tool("sh").args(["-c", script]));

    for path in ["class", "download.zip"] {
        let results = dir.grade(&format!("{path} -p greet"));
        assert_eq!(results.table("submissions", &["verdict"]), ["AC"; 10], "{path}");
    }
}

#[test]
fn a_wrong_checksum_holds_the_grade() {
    if !have("tar gzip") {
        return;
    }
    let dir = TestDir::new();
    dir.write("class/fine/greet.c", HELLO);
    succeed(dir.tool("tar").args(["czf", "class/kiwi.tar.gz", "class/fine"]));
    let mut tar = fs::read(dir.path("class/kiwi.tar.gz")).unwrap();
    let checksum = tar.len() - 8;
    tar[checksum] ^= 1;

    let helper = HELLO.replace("int main", "void say");
    let mut zip = zipped(&[("say.c", &*helper), ("greet.c", "void say(); int main() { say(); }")]);
    let listing = zip.windows(4).position(|bytes| bytes == b"PK\x01\x02").unwrap();
    zip[listing + 16] ^= 1;
    dir.write("class/kiwi.tar.gz", tar).write("class/lime.zip", zip);

    let results = dir.run("grade class -p greet --json -").exits(0).says("damaged").results();
    assert_eq!(
        results.table("ranking", &["contestant", "total"]),
        ["fine | 1", "kiwi | null", "lime | null"]
    );
    dir.run("grade class/kiwi.tar.gz -p greet").exits(2).says("damaged");
}
