//! A packed package, as a folder in the workspace.

use std::fs::{self, File};
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::archive::{Archive, Kind, Member, Room};
use crate::files;
use crate::sandbox::Workspace;

const ROOM: Room<'_> = Room { files: 100_000, bytes: 4 << 30, is_ignored: &|_| false };

pub fn unpack(path: &Path, workspace: &Workspace) -> Result<PathBuf> {
    let archive = Archive::open(path, &files::name(path), ROOM)?;
    let mut members = archive.members.clone();
    members.retain(|member| !member.name.starts_with("__MACOSX"));
    // Links come last, so that nothing is written through one.
    members.sort_by_key(|member| member.kind == Kind::Link);
    let root = workspace.folder()?.keep();
    for member in &members {
        crate::interrupt::check()?;
        extract(&archive, member, &root)
            .with_context(|| format!("cannot unpack {}", member.name))?;
    }
    for link in members.iter().filter(|member| member.kind == Kind::Link) {
        let leads_outside =
            root.join(&link.name).canonicalize().is_ok_and(|target| !target.starts_with(&root));
        ensure!(!leads_outside, "the link {} leads outside the package", link.name);
    }
    Ok(match &files::list(&root)?[..] {
        [only] if only.is_dir() && !only.ends_with("data") => only.canonicalize()?,
        _ => root,
    })
}

fn extract(archive: &Archive, member: &Member, root: &Path) -> Result<()> {
    let path = root.join(&member.name);
    ensure!(
        member.stays_inside() && !path.ancestors().any(Path::is_symlink),
        "it leads outside the package"
    );
    fs::create_dir_all(files::parent(&path))?;
    match member.kind {
        Kind::Folder => Ok(fs::create_dir_all(&path)?),
        Kind::File => archive.copy(member, &mut File::create(&path)?),
        Kind::Link => Ok(symlink(str::from_utf8(&archive.head(member, 4096)?)?, &path)?),
    }
}
