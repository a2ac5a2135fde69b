//! Which of the machine's files a program may read. Both layers enforce the same view.

use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

/// What programs and compilers need. Not all of /usr, since people keep work in /usr/src.
#[rustfmt::skip]
const SYSTEM: &[&str] = &[
    "/usr/bin", "/usr/include", "/usr/lib", "/usr/lib32", "/usr/lib64", "/usr/libexec", "/usr/share",
    "/usr/local/bin", "/usr/local/include", "/usr/local/lib", "/usr/local/lib64", "/usr/local/libexec",
    "/bin", "/lib", "/lib32", "/lib64",
    "/etc/alternatives", "/etc/ld.so.cache", "/etc/ld.so.conf", "/etc/ld.so.conf.d", "/etc/localtime",
];

pub const DEVICES: &[&str] = &["/dev/null", "/dev/zero", "/dev/random", "/dev/urandom"];

pub fn is_system_path(path: &Path) -> bool {
    SYSTEM.iter().any(|root| path.starts_with(root))
}

#[derive(Serialize, Deserialize)]
pub struct View {
    /// Real paths, each with whether it is readable. The innermost rule decides, and comes last.
    pub rules: Vec<(PathBuf, bool)>,
    /// Symbolic links that lead to readable paths, such as /bin, with their targets.
    pub links: Vec<(PathBuf, PathBuf)>,
}

impl View {
    pub fn new(readable: &[PathBuf], hidden: &[PathBuf]) -> Self {
        let mut links = Vec::new();
        let mut wanted = Vec::new();
        for path in SYSTEM.iter().map(Path::new).chain(readable.iter().map(PathBuf::as_path)) {
            let Ok(real) = path.canonicalize() else { continue };
            if real != path {
                links.push((path.to_owned(), real.clone()));
            }
            wanted.push((real, true));
        }
        // Hiding the very folder that a toolchain lives in would only break the toolchain.
        let is_inside = |path: &&PathBuf| {
            wanted.iter().any(|(root, _)| path.starts_with(root))
                && wanted.iter().all(|(root, _)| root != *path)
        };
        let hidden: Vec<(PathBuf, bool)> =
            hidden.iter().filter(is_inside).map(|path| (path.clone(), false)).collect();
        wanted.extend(hidden);
        wanted.sort();

        let mut view = Self { rules: Vec::new(), links };
        for (path, readable) in wanted {
            if view.is_readable(&path) != readable {
                view.rules.push((path, readable));
            }
        }
        view
    }

    fn is_readable(&self, path: &Path) -> bool {
        let innermost = self.rules.iter().rev().find(|(root, _)| path.starts_with(root));
        innermost.is_some_and(|&(_, readable)| readable)
    }

    /// The view as trees that are readable throughout: Landlock can grant, but not take away.
    pub fn whole_trees(&self) -> Vec<PathBuf> {
        let roots = self.rules.iter().filter(|(_, readable)| *readable);
        let mut pending: Vec<PathBuf> = roots.map(|(path, _)| path.clone()).collect();
        let mut trees = Vec::new();
        while let Some(path) = pending.pop() {
            if !self.rules.iter().any(|(inner, readable)| !readable && inner.starts_with(&path)) {
                trees.push(path);
            } else if self.is_readable(&path) {
                let entries = fs::read_dir(&path).into_iter().flatten().flatten();
                let real =
                    entries.filter(|entry| entry.file_type().is_ok_and(|kind| !kind.is_symlink()));
                pending
                    .extend(real.map(|entry| entry.path()).filter(|path| self.is_readable(path)));
            }
        }
        trees
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_innermost_rule_decides() {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path().canonicalize().unwrap();
        for name in ["lib", "home/secret", "home/tool"] {
            fs::create_dir_all(root.join(name)).unwrap();
        }
        std::os::unix::fs::symlink(root.join("home"), root.join("shortcut")).unwrap();
        let view = View::new(&[root.clone(), root.join("home/tool")], &[root.join("home")]);
        let mut trees = view.whole_trees();
        trees.retain(|tree| tree.starts_with(&root));
        trees.sort();
        assert_eq!(trees, [root.join("home/tool"), root.join("lib")]);
    }
}
