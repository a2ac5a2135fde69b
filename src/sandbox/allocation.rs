//! Memory that a program asks for and never gets. It crashes with little resident, yet the cause
//! is memory.

use std::fs::File;
use std::io::Read;
use std::ptr;

use rustix::mm::{MapFlags, ProtFlags, mmap_anonymous, munmap};

/// Whether the kernel refuses an allocation of this size.
pub fn would_fail(bytes: u64) -> bool {
    let Ok(length) = usize::try_from(bytes) else { return true };
    let access = ProtFlags::READ | ProtFlags::WRITE;
    // SAFETY: the mapping is new, at an address of the kernel's choice, and removed untouched.
    unsafe {
        let mapping = mmap_anonymous(ptr::null_mut(), length, access, MapFlags::PRIVATE);
        mapping.and_then(|address| munmap(address, length)).is_err() && length > 0
    }
}

/// The size of the executable's static data, if that is too large to load. The kernel finds this
/// out too late to fail `execve`, and sends SIGSEGV.
pub fn refused_at_load(executable: &str) -> Option<u64> {
    let mut head = Vec::new();
    File::open(executable).ok()?.take(4096).read_to_end(&mut head).ok()?;
    head.starts_with(b"\x7fELF\x02\x01").then_some(())?;
    let field = |at: usize, width: usize| -> Option<u64> {
        let bytes = head.get(at..at.checked_add(width)?)?;
        Some(bytes.iter().rev().fold(0, |value, &byte| value << 8 | u64::from(byte)))
    };
    // The offsets of e_phoff, e_phentsize, e_phnum and p_memsz: see elf(5).
    let (table, entry_size, entries) = (field(32, 8)?.min(4096), field(54, 2)?, field(56, 2)?);
    let sizes =
        (0..entries).filter_map(|index| field((table + index * entry_size + 40) as usize, 8));
    sizes.max().filter(|&size| would_fail(size))
}
