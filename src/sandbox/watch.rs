//! One run, from its launch until the last of its processes is gone.

use std::collections::HashMap;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::Errno;

use super::channel::{Channel, Request};
use super::gate::{self, Gate};
use super::meter::{Meter, Reaped};
use super::scratch::{self, Scratch};
use super::tree::{self, Process};
use super::{CPU_GRACE, Ending, Limit, Limits, Outcome};

const SAMPLE_INTERVAL: Duration = Duration::from_millis(8);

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
    pub gate: Option<&'a Gate>,
    pub storage: Storage<'a>,
    pub limits: Limits,
    pub input: OwnedFd,
    /// The writing end of the input, for [`Request::EndInput`] to close.
    pub held_input: Option<OwnedFd>,
    pub meter: Meter,
}

#[derive(Default)]
struct Progress {
    passed: Option<Limit>,
    gate_log: gate::Log,
    /// Set by [`Request::EndInput`]: the samples in a row that found the program starved.
    starved_samples: Option<u32>,
    saw_end_of_input: bool,
}

impl Watch<'_> {
    pub fn until_ended(mut self, program: i32) -> Result<Outcome> {
        let mut progress = Progress::default();
        let ending = self.follow(program, &mut progress);
        let wall = self.meter.wall();
        end_tree(&mut self.meter, self.child_ended);
        Ok(Outcome {
            ending: ending?,
            passed: progress.passed.or_else(|| self.passed(&[])),
            cpu: self.meter.cpu(),
            wall,
            memory: self.meter.memory,
            refused_allocation: progress.gate_log.refused_allocation,
            saw_end_of_input: progress.saw_end_of_input,
        })
    }

    fn follow(&mut self, program: i32, progress: &mut Progress) -> Result<Ending> {
        let mut next_sample = Instant::now() + SAMPLE_INTERVAL;
        loop {
            let sources =
                [Some(self.child_ended), Some(self.channel.as_fd()), self.gate.map(AsFd::as_fd)];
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
                    Some((Request::EndInput, _)) => progress.starved_samples = Some(0),
                    Some((Request::Stop, _)) => return Ok(Ending::Stopped),
                    Some((Request::Run(_), _)) | None => bail!("the judge has left"),
                }
            }
            if let Some(gate) = self.gate.filter(|_| call) {
                gate.answer(&mut progress.gate_log, self.limits.tasks);
            }
            if Instant::now() >= next_sample {
                if self.sample_and_must_stop(progress) {
                    return Ok(Ending::Stopped);
                }
                next_sample = Instant::now() + SAMPLE_INTERVAL;
            }
        }
    }

    fn sample_and_must_stop(&mut self, progress: &mut Progress) -> bool {
        let processes = tree::descendants();
        self.meter.sample(&processes);
        self.end_input_if_starved(&processes, progress);
        let wall = self.meter.is_past_wall(&self.limits).then_some(Limit::Wall);
        let passed = self.passed(&processes);
        progress.passed = progress.passed.or(passed).or(wall);
        let in_grace =
            passed == Some(Limit::Cpu) && self.meter.cpu() <= self.limits.cpu.mul_f64(CPU_GRACE);
        // Where nothing could refuse the forks.
        let tasks: usize = processes.iter().map(|process| process.threads.len()).sum();
        wall.is_some() || (passed.is_some() && !in_grace) || tasks as u64 > 4 * self.limits.tasks
    }

    fn end_input_if_starved(&mut self, processes: &[Process], progress: &mut Progress) {
        let Some(samples) = &mut progress.starved_samples else { return };
        let is_drained = rustix::io::ioctl_fionread(&self.input) == Ok(0);
        *samples =
            if is_drained && processes.iter().all(Process::is_asleep) { *samples + 1 } else { 0 };
        if *samples == 2 {
            progress.saw_end_of_input |= self.held_input.take().is_some();
        }
    }

    fn passed(&self, processes: &[Process]) -> Option<Limit> {
        let output = self.storage.is_over(&self.limits, processes).then_some(Limit::Output);
        output.or_else(|| self.meter.passed(&self.limits))
    }
}

impl Storage<'_> {
    fn is_over(&self, limits: &Limits, processes: &[Process]) -> bool {
        let size = |stream: &OwnedFd| rustix::fs::fstat(stream).map_or(0, |it| it.st_size as u64);
        let output: u64 = self.outputs.iter().map(size).sum();
        let work = self.work.map_or(0, |(folder, before)| {
            scratch::folder_size(folder, before + limits.written).saturating_sub(before)
        });
        let deleted: HashMap<u64, u64> = (self.device.into_iter())
            .flat_map(|device| processes.iter().flat_map(move |it| it.deleted_files(device)))
            .collect();
        let parts = [output, self.scratch.used(limits.written), work, deleted.values().sum()];
        output > limits.output || parts.into_iter().fold(0, u64::saturating_add) > limits.written
    }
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
fn wait<const N: usize>(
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
