//! The first layer: a private world, in which the helper is process 1.

use std::fs;
use std::io::{self, Read, Write};
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use rustix::mount::{
    MountFlags, MountPropagationFlags, UnmountFlags, mount, mount_bind_recursive, mount_change,
    unmount,
};
use rustix::process::{Pid, Signal, WaitOptions, getegid, geteuid};

use super::channel::Setup;
use super::view::DEVICES;

/// Root's programs run as this user and group, since the kernel exempts root from process limits.
pub const NOBODY: u32 = 65534;

pub enum Side {
    /// The original process; the one inside has ended.
    Outside,
    Inside {
        has_nobody: bool,
    },
}

/// Forks into new namespaces. The process must have one thread.
pub fn fork() -> Result<Side> {
    let (mut mapped, mut tell_mapped) = io::pipe()?;
    let flags = libc::CLONE_NEWUSER
        | libc::CLONE_NEWNS
        | libc::CLONE_NEWPID
        | libc::CLONE_NEWNET
        | libc::CLONE_NEWIPC
        | libc::CLONE_NEWUTS
        | libc::SIGCHLD;
    // SAFETY: with no new stack this is `fork`, and with one thread no lock can be held.
    let child =
        unsafe { libc::syscall(libc::SYS_clone, flags as usize, 0usize, 0usize, 0usize, 0usize) };
    if child < 0 {
        return Err(io::Error::last_os_error()).context("cannot create user namespaces");
    }
    let Some(child) = Pid::from_raw(child as i32) else {
        drop(tell_mapped);
        rustix::process::set_parent_process_death_signal(Some(Signal::KILL))?;
        let mut has_nobody = [0];
        mapped.read_exact(&mut has_nobody).context("cannot map the user into the namespace")?;
        return Ok(Side::Inside { has_nobody: has_nobody == [1] });
    };
    // On failure the child finds the pipe closed, and reports.
    if let Ok(has_nobody) = map_users(child) {
        tell_mapped.write_all(&[u8::from(has_nobody)])?;
    }
    drop(tell_mapped);
    rustix::io::retry_on_intr(|| rustix::process::waitpid(Some(child), WaitOptions::empty()))?;
    Ok(Side::Outside)
}

/// Says whether [`NOBODY`] could be mapped too.
fn map_users(child: Pid) -> io::Result<bool> {
    let write = |file: &str, text: &str| fs::write(format!("/proc/{child}/{file}"), text);
    let (user, group) = (geteuid().as_raw(), getegid().as_raw());
    let (user_map, group_map) = (format!("{user} {user} 1\n"), format!("{group} {group} 1\n"));
    let nobody = format!("{NOBODY} {NOBODY} 1\n");
    if user == 0 && write("gid_map", &(group_map.clone() + &nobody)).is_ok() {
        return write("uid_map", &(user_map + &nobody)).map(|()| true);
    }
    write("setgroups", "deny")?;
    write("gid_map", &group_map)?;
    write("uid_map", &user_map).map(|()| false)
}

/// Replaces the root folder with one that holds only what `setup` names.
pub fn build_root(setup: &Setup) -> Result<()> {
    let root = Root(&setup.home);
    let paths = setup.paths();
    mount_change("/", MountPropagationFlags::PRIVATE | MountPropagationFlags::REC)
        .context("cannot make the mounts private")?;
    root.mount_empty(Path::new("/")).context("cannot mount a new root")?;
    root.show_view(setup).context("cannot mount the system's folders")?;
    root.add_devices().context("cannot mount the devices")?;
    root.add_proc().context("cannot mount /proc")?;
    if let Some(program) = &setup.program {
        root.bind(program, &paths.program).context("cannot mount the program")?;
    }
    for folder in [&paths.work, &paths.scratch] {
        fs::create_dir_all(root.at(folder))?;
    }
    // Libraries make temporary files and semaphores there, whatever TMPDIR says.
    for usual in ["tmp", "dev/shm"].map(|path| root.at(path)).iter().filter(|it| !it.exists()) {
        symlink(&paths.scratch, usual)?;
    }
    make_read_only(root.0).context("cannot make the mounts read-only")?;
    if let Some(work) = &setup.work {
        root.bind(work, &paths.work).context("cannot mount the working folder")?;
    }
    root.enter().context("cannot enter the new root")?;
    Ok(rustix::system::sethostname(b"sandbox")?)
}

struct Root<'a>(&'a Path);

impl Root<'_> {
    fn at(&self, path: impl AsRef<Path>) -> PathBuf {
        let path = path.as_ref();
        self.0.join(path.strip_prefix("/").unwrap_or(path))
    }

    fn mount_empty(&self, path: &Path) -> io::Result<()> {
        Ok(mount("tmpfs", self.at(path), "tmpfs", MountFlags::NOSUID, c"mode=755,size=1m")?)
    }

    fn bind(&self, source: &Path, path: &Path) -> io::Result<()> {
        let target = self.at(path);
        if source.is_dir() {
            fs::create_dir_all(&target)?;
        } else if !target.exists() {
            target.parent().map_or(Ok(()), fs::create_dir_all)?;
            fs::File::create(&target)?;
        }
        Ok(mount_bind_recursive(source, target)?)
    }

    fn show_view(&self, setup: &Setup) -> io::Result<()> {
        for (path, readable) in &setup.view.rules {
            if *readable {
                self.bind(path, path)?;
            } else if path.is_dir() {
                self.mount_empty(path)?;
            } else if path.exists() {
                self.bind(Path::new("/dev/null"), path)?;
            }
        }
        for (link, target) in &setup.view.links {
            // Inside a mounted folder the link is there already.
            if !setup.view.rules.iter().any(|(path, readable)| *readable && link.starts_with(path))
                && !link.ancestors().any(|path| self.at(path).is_symlink())
            {
                self.at(link).parent().map_or(Ok(()), fs::create_dir_all)?;
                symlink(target, self.at(link))?;
            }
        }
        Ok(())
    }

    fn add_devices(&self) -> io::Result<()> {
        for device in DEVICES.iter().map(Path::new) {
            self.bind(device, device)?;
        }
        for (name, target) in [("fd", ""), ("stdin", "/0"), ("stdout", "/1"), ("stderr", "/2")] {
            symlink(format!("/proc/self/fd{target}"), self.at("dev").join(name))?;
        }
        Ok(())
    }

    fn add_proc(&self) -> io::Result<()> {
        fs::create_dir(self.at("proc"))?;
        let flags = MountFlags::NOSUID | MountFlags::NODEV | MountFlags::NOEXEC;
        Ok(mount("proc", self.at("proc"), "proc", flags, None)?)
    }

    fn enter(&self) -> io::Result<()> {
        // With both arguments the same, the old root lands on top of the new: see pivot_root(2).
        rustix::process::chdir(self.0)?;
        rustix::process::pivot_root(".", ".")?;
        unmount(".", UnmountFlags::DETACH)?;
        Ok(rustix::process::chdir("/")?)
    }
}

fn make_read_only(tree: &Path) -> Result<()> {
    let path = std::ffi::CString::new(tree.as_os_str().as_encoded_bytes())?;
    let attributes = libc::mount_attr {
        attr_set: libc::MOUNT_ATTR_RDONLY | libc::MOUNT_ATTR_NOSUID,
        attr_clr: 0,
        propagation: 0,
        userns_fd: 0,
    };
    // SAFETY: the path and the attributes outlive the call, which only reads them.
    let result = unsafe {
        libc::syscall(
            libc::SYS_mount_setattr,
            libc::AT_FDCWD,
            path.as_ptr(),
            libc::AT_RECURSIVE,
            &raw const attributes,
            size_of_val(&attributes),
        )
    };
    ensure!(result == 0, io::Error::last_os_error());
    Ok(())
}
