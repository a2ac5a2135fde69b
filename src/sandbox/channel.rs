//! The messages between judge and helper: a packet of JSON each, with descriptors attached.

use std::io::{IoSlice, IoSliceMut};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, ensure};
use rustix::io::{Errno, retry_on_intr};
use rustix::net::{
    AddressFamily, RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, ReturnFlags,
    SendAncillaryBuffer, SendAncillaryMessage, SendFlags, SocketFlags, SocketType,
};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::view::View;
use super::{Command, Isolation, Outcome, Paths};
use crate::blame::{Blame, Blaming};

const MAX_PACKET: usize = 128 << 10;
const CONTROL_SPACE: usize = rustix::cmsg_space!(ScmRights(4));

/// The first message. It is answered only if the set-up fails.
#[derive(Serialize, Deserialize)]
pub struct Setup {
    pub isolation: Isolation,
    pub view: View,
    pub program: Option<PathBuf>,
    pub work: Option<PathBuf>,
    /// An empty folder that belongs to the helper, which removes it.
    pub home: PathBuf,
}

impl Setup {
    pub fn paths(&self) -> Paths {
        if self.isolation.namespaces {
            let (program, work, scratch) = ("/program".into(), "/work".into(), "/scratch".into());
            return Paths { program, work, scratch };
        }
        Paths {
            program: self.program.clone().unwrap_or_default(),
            work: self.work.clone().unwrap_or_default(),
            scratch: self.home.join("scratch"),
        }
    }
}

#[derive(Serialize, Deserialize)]
pub enum Request {
    /// Comes with the three standard streams, and perhaps the writing end of the input.
    Run(Box<Command>),
    Stop,
    /// Comes with the wall-clock time that the command has left from now.
    EndInput(Duration),
    /// Wall-clock time that is not to count.
    Excuse(Duration),
}

/// What the helper says about the running command.
#[derive(Serialize, Deserialize)]
pub enum Event<T> {
    /// It has used no CPU time for a while. Said once.
    Idle,
    /// It has spent this long on other things than waiting for its streams. Said only of a
    /// command whose input is held open.
    Busy(Duration),
    Ended(T),
}

/// The name is that of a file that the command wrote, whose descriptor comes with it.
pub type Reply = Result<Event<(Outcome, Option<String>)>, String>;

pub struct Channel {
    socket: OwnedFd,
    buffer: Vec<u8>,
}

impl Channel {
    pub fn new(socket: OwnedFd) -> Self {
        Self { socket, buffer: vec![0; MAX_PACKET] }
    }

    /// One end as a channel, and the other for the helper.
    pub fn pair() -> Result<(Self, OwnedFd)> {
        let (family, kind) = (AddressFamily::UNIX, SocketType::SEQPACKET);
        let (ours, theirs) = rustix::net::socketpair(family, kind, SocketFlags::CLOEXEC, None)?;
        Ok((Self::new(ours), theirs))
    }

    /// A closed peer is no error here: the next `receive` gives its last word, or the end.
    pub fn send(&self, message: &impl Serialize, descriptors: &[BorrowedFd<'_>]) -> Result<()> {
        let packet = serde_json::to_vec(message)?;
        let mut space = [MaybeUninit::uninit(); CONTROL_SPACE];
        let mut control = SendAncillaryBuffer::new(&mut space);
        if !descriptors.is_empty() {
            ensure!(control.push(SendAncillaryMessage::ScmRights(descriptors)), "too many streams");
        }
        let slices = [IoSlice::new(&packet)];
        let send =
            || rustix::net::sendmsg(&self.socket, &slices, &mut control, SendFlags::NOSIGNAL);
        match retry_on_intr(send) {
            Ok(_) | Err(Errno::PIPE | Errno::CONNRESET) => Ok(()),
            Err(error) => Err(error).blame(Blame::Judge),
        }
    }

    /// `None` once the peer has gone.
    pub fn receive<T: DeserializeOwned>(&mut self) -> Result<Option<(T, Vec<OwnedFd>)>> {
        let mut space = [MaybeUninit::uninit(); CONTROL_SPACE];
        let mut control = RecvAncillaryBuffer::new(&mut space);
        let received = loop {
            let slices = &mut [IoSliceMut::new(&mut self.buffer)];
            match rustix::net::recvmsg(&self.socket, slices, &mut control, RecvFlags::CMSG_CLOEXEC)
            {
                // A reset is reported once, ahead of packets that are still queued.
                Err(Errno::INTR | Errno::CONNRESET) => {}
                other => break other?,
            }
        };
        let cut = received.flags.intersects(ReturnFlags::TRUNC | ReturnFlags::CTRUNC);
        ensure!(!cut, "a message to the sandbox was cut short");
        if received.bytes == 0 {
            return Ok(None);
        }
        let mut descriptors = Vec::new();
        for message in control.drain() {
            if let RecvAncillaryMessage::ScmRights(rights) = message {
                descriptors.extend(rights);
            }
        }
        Ok(Some((serde_json::from_slice(&self.buffer[..received.bytes])?, descriptors)))
    }

    pub fn close(&self) {
        // It fails only if the peer has gone already.
        let _ = rustix::net::shutdown(&self.socket, rustix::net::Shutdown::Both);
    }
}

impl AsFd for Channel {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.socket.as_fd()
    }
}
