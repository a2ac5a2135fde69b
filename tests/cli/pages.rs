//! The HTML report, in headless Chromium.

use crate::harness::*;
use crate::reports::graded_class;

const MARKUP: &str = "<img src=x onerror=document.title='owned'>";

/// Opens `page` from disk in a frame `width` pixels wide, and gives what `script` makes of it.
fn evaluate(dir: &TestDir, page: &str, width: u32, script: &str) -> String {
    let driver = format!(
        "<iframe src={page:?} width={width} onload='run(contentDocument)'></iframe>
         <script>function run(page) {{ document.body.textContent = `@@${{{script}}}@@`; }}</script>"
    );
    dir.write("driver.html", driver);
    let mut chromium = dir.tool("chromium");
    chromium.args(
        "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking \
         --disable-component-update --disable-sync --allow-file-access-from-files --dump-dom"
            .split(' '),
    );
    // Chromium refuses to run as root with its own sandbox on.
    chromium.args(rustix::process::geteuid().is_root().then_some("--no-sandbox"));
    chromium.arg(format!("--user-data-dir={}", dir.path("profile").display()));
    let dom = succeed(chromium.arg(dir.path("driver.html"))).out;
    dom.rsplit("@@").nth(1).unwrap_or(&dom).to_owned()
}

#[test]
fn the_scoreboard_sorts_and_fits_a_phone() {
    if !have("chromium") {
        return;
    }
    let dir = graded_class();
    dir.run("grade class -p greet --html pages").exits(0);
    let script = "[0, 1, 1, 3].map(column => {
        if (column) page.querySelectorAll('#scoreboard th button')[column].click();
        return [...page.querySelectorAll('#scoreboard .name')].map(it => it.textContent.at(-1)).join('');
    }) + ' ' + (page.documentElement.scrollWidth <= 360)";
    assert_eq!(evaluate(&dir, "pages/index.html", 360, script), "43210,01234,43210,43210 true");
}

#[test]
fn a_contestants_text_stays_text() {
    if !have("chromium") {
        return;
    }
    let dir = TestDir::new();
    dir.write(&format!("class/{MARKUP}/greet.c"), HELLO);
    dir.write(
        "class/kiwi/chomp.c",
        format!("#warning {MARKUP}\n{}", HELLO.replace("hello", MARKUP)),
    );
    dir.write(&format!("class/kiwi/{MARKUP}.txt"), "");
    dir.run("grade class -p greet -p chomp --seed 1 --html pages").exits(0);
    let script = "[page.images.length, page.body.textContent.includes('<img src=x'),
        page.querySelectorAll('svg').length > 0, page.documentElement.scrollWidth <= 360]";
    assert_eq!(evaluate(&dir, "pages/index.html", 360, script), "0,true,false,true");
    assert_eq!(evaluate(&dir, "pages/contestants/kiwi.html", 360, script), "0,true,true,true");
}

#[test]
fn a_page_stands_alone_and_shows_nobody_elses_work() {
    let dir = graded_class();
    dir.write("class/team-9/greet.c", dir.read("class/team-1/greet.c"));
    dir.run("grade class -p greet --html pages").exits(0);
    let page = dir.read("pages/contestants/team-1.html");
    assert_eq!(page.matches("team-").count(), page.matches("team-1").count());
    assert!(!["href=", "src=", "<script", "url("].iter().any(|reference| page.contains(reference)));
}

#[test]
fn hiding_tests_hides_their_data_and_the_seed() {
    let dir = TestDir::new();
    dir.write(
        "kiwi/chomp.c",
        with_headers("int main() { char all[99]; fputs(fgets(all, 99, stdin), stdout); }"),
    );
    let reports = |flags: &str| {
        let results = dir
            .grade(&format!("kiwi -p chomp --seed 987654 --html pages --junit junit.xml {flags}"));
        let input = text(&results.of("kiwi")["failures"][0]["input"]);
        ["pages/index.html", "pages/contestants/kiwi.html", "junit.xml"]
            .map(|name| [&input, "987654"].map(|secret| dir.read(name).contains(secret)))
    };
    assert_eq!(reports("--show-tests"), [[true, true], [true, true], [true, false]]);
    assert_eq!(reports(""), [[false; 2]; 3]);
}
