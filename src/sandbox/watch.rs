//! One run, from its launch until the last of its processes is gone.

use std::collections::HashMap;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::Errno;

use super::channel::{Channel, Event, Reply, Request};
use super::meter::{Meter, Reaped};
use super::scratch::{self, Scratch};
use super::supervisor::{self, SyscallSupervisor};
use super::tree::{self, Process};
use super::{Ending, Limit, Limits, Outcome, Sink};

pub const SAMPLE_INTERVAL: Duration = Duration::from_millis(8);
/// A sample of a compiler's several processes is dear. Its limits are wide, and its time and memory
/// are not reported, so most compilations can end before the first one.
pub const COMPILER_SAMPLE_INTERVAL: Duration = Duration::from_millis(80);
/// A run that uses no CPU time for this long is idle, and is then sampled only this often.
const IDLE: Duration = Duration::from_millis(50);

/// Where a run can write.
pub struct Storage<'a> {
    pub outputs: Vec<OwnedFd>,
    pub scratch: &'a Scratch,
    /// The working folder, and its size before the run.
    pub work: Option<(&'a Path, u64)>,
    /// The disk that the run can write to, where deleted files take room unseen.
    pub device: Option<u64>,
}

pub struct Watch<'a> {
    pub channel: &'a mut Channel,
    pub child_ended: BorrowedFd<'a>,
    pub supervisor: Option<&'a SyscallSupervisor>,
    pub storage: Storage<'a>,
    pub limits: Limits,
    pub input: OwnedFd,
    /// The writing end of the input, for [`Request::EndInput`] to close.
    pub held_input: Option<OwnedFd>,
    pub meter: &'a mut Meter,
    pub sample_interval: Duration,
}

#[derive(Default)]
struct Progress {
    exceeded: Option<Limit>,
    calls: supervisor::Log,
    /// Set by [`Request::EndInput`]: the samples in a row that found the program starved.
    starved_samples: Option<u32>,
    saw_end_of_input: bool,
    was_suspended: bool,
    /// For how long its CPU time has stood still.
    idle: Duration,
    told_idle: bool,
    /// Not yet told to the judge.
    busy: Duration,
}

impl Watch<'_> {
    pub fn until_ended(mut self, program: i32) -> Result<Outcome> {
        let mut progress = Progress::default();
        let ending = self.follow(program, &mut progress);
        let wall = self.meter.wall();
        // A fork server stays, unless the program has left a process behind.
        let only_server = |server: u32| tree::own_children() == [server];
        if !self.meter.server.is_some_and(only_server) {
            end_tree(self.meter, self.child_ended);
        }
        Ok(Outcome {
            ending: ending?,
            exceeded: progress.exceeded.or_else(|| self.exceeded(&[])),
            cpu: self.meter.cpu(),
            wall,
            memory: self.meter.memory,
            refused_allocation: progress.calls.refused_allocation,
            saw_end_of_input: progress.saw_end_of_input,
            was_suspended: progress.was_suspended,
        })
    }

    fn follow(&mut self, program: i32, progress: &mut Progress) -> Result<Ending> {
        let mut next_sample = Instant::now() + self.sample_interval;
        loop {
            let sources = [
                Some(self.child_ended),
                Some(self.channel.as_fd()),
                self.supervisor.map(AsFd::as_fd),
            ];
            let [child_ended, message, call] = wait(sources, next_sample)?;
            if child_ended {
                clear(self.child_ended);
                while let Reaped::Process(id, ending) = self.meter.reap() {
                    if id == program {
                        return Ok(ending);
                    }
                }
            }
            if message {
                match self.channel.receive()? {
                    Some((Request::EndInput(grace), _)) => {
                        progress.starved_samples = Some(0);
                        self.limits.wall = self.meter.counted_wall() + grace;
                    }
                    Some((Request::Excuse(time), _)) => self.meter.excused += time,
                    Some((Request::Stop, _)) => return Ok(Ending::Stopped),
                    Some((Request::Run(_), _)) | None => bail!("the judge has left"),
                }
            }
            if let Some(supervisor) = self.supervisor.filter(|_| call) {
                supervisor.answer(&mut progress.calls, self.limits.tasks, &self.storage);
            }
            if Instant::now() >= next_sample {
                if self.sample_and_must_stop(progress)? {
                    return Ok(Ending::Stopped);
                }
                let is_idle = progress.idle >= IDLE && self.held_input.is_none();
                let usual = self.sample_interval;
                next_sample = Instant::now() + if is_idle { usual.max(IDLE) } else { usual };
            }
        }
    }

    fn sample_and_must_stop(&mut self, progress: &mut Progress) -> Result<bool> {
        let (mut processes, cpu_before) = (tree::descendants(), self.meter.cpu());
        processes.retain(|process| Some(process.id) != self.meter.server);
        let gap = self.meter.sample(&processes);
        let is_asleep = self.meter.cpu() == cpu_before && processes.iter().all(Process::is_asleep);
        progress.idle = if is_asleep { progress.idle + gap } else { Duration::ZERO };
        if progress.idle >= IDLE && !std::mem::replace(&mut progress.told_idle, true) {
            self.channel.send(&Reply::Ok(Event::Idle), &[])?;
        }
        if self.held_input.is_some() {
            let is_waiting = is_asleep && processes.iter().any(Process::waits_for_a_stream);
            progress.busy += if is_waiting { Duration::ZERO } else { gap };
            if progress.busy >= IDLE {
                self.channel
                    .send(&Reply::Ok(Event::Busy(std::mem::take(&mut progress.busy))), &[])?;
            }
            self.end_input_if_starved(is_waiting, progress);
        }
        let wall = (self.meter.counted_wall() > self.limits.wall).then_some(Limit::Wall);
        progress.was_suspended = wall.is_some() && processes.iter().any(Process::is_suspended);
        let exceeded = self.exceeded(&processes);
        progress.exceeded = progress.exceeded.or(exceeded).or(wall);
        let in_grace = exceeded == Some(Limit::Cpu)
            && self.meter.cpu() <= self.limits.cpu.mul_f64(self.limits.grace);
        // Where nothing could refuse the forks.
        let tasks: usize = processes.iter().map(|process| process.threads.len()).sum();
        Ok(wall.is_some()
            || (exceeded.is_some() && !in_grace)
            || tasks as u64 > 4 * self.limits.tasks)
    }

    fn end_input_if_starved(&mut self, is_waiting: bool, progress: &mut Progress) {
        let Some(samples) = &mut progress.starved_samples else { return };
        let is_drained = rustix::io::ioctl_fionread(&self.input) == Ok(0);
        *samples = if is_drained && is_waiting { *samples + 1 } else { 0 };
        if *samples == 2 {
            progress.saw_end_of_input |= self.held_input.take().is_some();
        }
    }

    fn exceeded(&self, processes: &[Process]) -> Option<Limit> {
        let output = self.storage.overflow(&self.limits, processes).map(Limit::Output);
        output.or_else(|| self.meter.exceeded(&self.limits))
    }
}

impl Storage<'_> {
    fn overflow(&self, limits: &Limits, processes: &[Process]) -> Option<Sink> {
        let (stdout, stderr) = match &self.outputs[..] {
            [stdout, stderr] => (size(stdout), size(stderr)),
            // In a dialogue standard output is a pipe.
            others => (0, others.iter().map(size).sum()),
        };
        let work = self.work.map_or(0, |(folder, before)| {
            scratch::folder_size(folder, before + limits.written).saturating_sub(before)
        });
        let deleted: HashMap<u64, u64> = (self.device.into_iter())
            .flat_map(|device| processes.iter().flat_map(move |it| it.deleted_files(device)))
            .collect();
        let files = [self.scratch.used(limits.written), work, deleted.values().sum()];
        let files = files.into_iter().fold(0, u64::saturating_add);
        let streams = stdout + stderr;
        let sinks =
            [(stdout, Sink::StandardOutput), (stderr, Sink::StandardError), (files, Sink::Files)];
        let (_, fullest) = sinks.into_iter().max_by_key(|(bytes, _)| *bytes)?;
        (streams > limits.output || streams.saturating_add(files) > limits.written)
            .then_some(fullest)
    }
}

pub fn size(file: &OwnedFd) -> u64 {
    rustix::fs::fstat(file).map_or(0, |it| it.st_size as u64)
}

/// Kills and reaps until the helper has no child.
pub fn end_tree(meter: &mut Meter, child_ended: BorrowedFd<'_>) {
    loop {
        match meter.reap() {
            Reaped::NoneLeft => return,
            Reaped::Process(..) => {}
            Reaped::AllRunning => {
                tree::kill();
                let _ = wait([Some(child_ended)], Instant::now() + SAMPLE_INTERVAL);
                clear(child_ended);
            }
        }
    }
}

/// Which of `sources` became readable before the deadline.
pub fn wait<const N: usize>(
    sources: [Option<BorrowedFd<'_>>; N],
    deadline: Instant,
) -> Result<[bool; N]> {
    let present = sources.iter().flatten();
    let mut polled: Vec<PollFd<'_>> =
        present.map(|source| PollFd::new(source, PollFlags::IN)).collect();
    let timeout = Timespec::try_from(deadline.saturating_duration_since(Instant::now()))?;
    match poll(&mut polled, Some(&timeout)) {
        Ok(_) | Err(Errno::INTR) => {}
        Err(error) => return Err(error.into()),
    }
    let mut ready = polled.iter().map(|source| !source.revents().is_empty());
    Ok(sources.map(|source| source.is_some() && ready.next() == Some(true)))
}

/// Takes the pending signal, if there is one, off a signalfd(2).
fn clear(child_ended: BorrowedFd<'_>) {
    let _ = rustix::io::read(child_ended, &mut [0; size_of::<libc::signalfd_siginfo>()]);
}
