//! Turns address randomisation off.
//!
//! A variable that was never set often holds an old address. If addresses are random, such a
//! program passes a test in one run and fails it in the next.

use std::thread;

use rustix::thread::{CapabilitiesSecureBits, set_capabilities_secure_bits};

/// Asks `personality` for the current value, and changes nothing.
const QUERY: libc::c_ulong = 0xffff_ffff;

/// For all that the calling thread starts. False if the kernel refuses, as it does under Docker's
/// default filter.
pub(super) fn fix() -> bool {
    // When root executes a program, it is offered all its rights again, and the kernel then turns
    // randomisation back on. Other users may not set this bit, and do not need it.
    let _ = set_capabilities_secure_bits(CapabilitiesSecureBits::NO_ROOT);

    // SAFETY: the call takes only an integer, and has no effect until the next `execve`.
    unsafe {
        let current = libc::personality(QUERY);
        current >= 0 && libc::personality((current | libc::ADDR_NO_RANDOMIZE) as libc::c_ulong) >= 0
    }
}

/// It is tried in a thread of its own, so that the judge stays as it is.
pub fn can_fix_addresses() -> bool {
    thread::Builder::new().spawn(fix).is_ok_and(|trial| trial.join().unwrap_or(false))
}
