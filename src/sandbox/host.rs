//! What all the sandboxes of one command share. Nothing is set up until the first is needed.

use std::env;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use anyhow::Result;

use super::view::View;
use super::{Access, Isolation, Layers, Probe, Sandbox, Workspace, probe};
use crate::blame::{self, Blame, Blamed, Blaming};

pub struct Host {
    pub workspace: Workspace,
    layers: Layers,
    probe: OnceLock<Result<Probe, Blamed>>,
    /// Real paths that are never readable, even inside a system folder or a toolchain.
    hidden: Vec<PathBuf>,
    /// The user's home and current folder. They are hidden too, but not all in them is a secret.
    own_folders: Vec<PathBuf>,
}

impl Host {
    pub fn new(layers: Layers) -> Self {
        let (workspace, probe) = (Workspace::default(), OnceLock::new());
        let own_folders = [env::home_dir(), env::current_dir().ok()].into_iter().flatten();
        let own_folders = own_folders.filter_map(|path| path.canonicalize().ok()).collect();
        let mut host = Self { workspace, layers, probe, hidden: Vec::new(), own_folders };
        let path = env::var_os("PATH").unwrap_or_default();
        let folders = env::split_paths(&path).chain(["/usr/bin".into(), "/usr/local/bin".into()]);
        host.hide(folders.map(|folder| folder.join("verdikt")));
        host.hide(env::current_exe().ok());
        host
    }

    /// These are out of a program's sight anyway, unless they lie in a system folder or a toolchain.
    pub fn hide(&mut self, paths: impl IntoIterator<Item = PathBuf>) {
        self.hidden.extend(paths.into_iter().filter_map(|path| path.canonicalize().ok()));
    }

    /// Whether a real path holds something that is hidden, or is a part of a secret.
    pub fn is_private(&self, real: &Path) -> bool {
        let workspace = self.workspace.path().ok();
        let mut secrets = self.hidden.iter().map(PathBuf::as_path).chain(workspace);
        secrets.any(|secret| secret.starts_with(real) || real.starts_with(secret))
            || self.own_folders.iter().any(|folder| folder.starts_with(real))
    }

    pub fn probe(&self) -> Result<&Probe> {
        let probe = || Ok(probe::strongest(self.layers, &self.workspace).blame(Blame::Judge)?);
        blame::shared(self.probe.get_or_init(probe))
    }

    pub fn isolation(&self) -> Result<Isolation> {
        Ok(self.probe()?.isolation)
    }

    pub fn sandbox(&self, access: Access) -> Result<Sandbox> {
        let hidden =
            [&self.hidden[..], &self.own_folders, &[self.workspace.path()?.to_owned()]].concat();
        let view = View::new(&access.readable, &hidden);
        Sandbox::new(self.isolation()?, view, access, self.workspace.folder()?)
    }
}
