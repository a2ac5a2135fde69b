//! Finds an author's own scripts that make tests. verdikt does not run them.

use std::path::Path;

use crate::files;

const SCRIPT_EXTENSIONS: [&str; 6] = ["sh", "bash", "py", "pl", "rb", "cpp"];

/// Their paths, relative to the problem's folder. They are known only by their names and places.
pub fn find_scripts(root: &Path) -> Vec<String> {
    let mut scripts = Vec::new();
    for folder in ["", "data/", "data/secret/", "tests/"] {
        let names = names_in(root, folder).into_iter().filter(|name| is_generator_name(name));
        scripts.extend(names.map(|name| format!("{folder}{name}")));
    }

    if !root.join("generators/generators.yaml").exists() {
        let names = names_in(root, "generators");
        scripts.extend(names.iter().map(|name| format!("generators/{name}")));
    }

    // A contest may keep the generators of all its problems in one folder.
    let problem = root.canonicalize().map(|real| files::name(&real)).unwrap_or_default();
    for name in names_in(root, "../generators") {
        if name.split(['_', '-', '.']).any(|word| word == problem) {
            scripts.push(format!("../generators/{name}"));
        }
    }

    // A shell script calls the other generators.
    if scripts.iter().any(|path| is_shell_script(path)) {
        scripts.retain(|path| is_shell_script(path));
    }
    scripts
}

fn names_in(root: &Path, folder: &str) -> Vec<String> {
    let mut names = Vec::new();
    for path in files::list(&root.join(folder)).unwrap_or_default() {
        let extension = path.extension().unwrap_or_default();
        if path.is_file() && SCRIPT_EXTENSIONS.iter().any(|known| extension == *known) {
            names.push(files::name(&path));
        }
    }
    names
}

fn is_generator_name(name: &str) -> bool {
    let name = name.to_lowercase();
    let mut words = name.split(|letter: char| !letter.is_alphabetic());
    words.any(|word| ["gen", "generate", "generator", "testgen", "gentests"].contains(&word))
}

fn is_shell_script(path: &str) -> bool {
    path.ends_with(".sh") || path.ends_with(".bash")
}
