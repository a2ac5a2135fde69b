//! The tests of a seed, for a problem that has a spec and a reference but no generator.
//!
//! It works in rounds. The workers make an input for each aim that is still open, and solve it. The
//! results are then taken or refused in order, so the tests do not depend on the number of workers.

use std::collections::HashSet;

use anyhow::{Context, Result};

use super::answers::{self, AnswerKind, Answers};
use super::drafting;
use crate::blame::Blame;
use crate::blob::Blob;
use crate::jury::{Jury, Role};
use crate::notice::TestData;
use crate::problem::{ANSWER, Generation, INPUT, Problem, TestFiles, TestInfo, TestSpec};
use crate::program::Machine;
use crate::progress::Progress;
use crate::rng::Rng;
use crate::spec::{Aim, Known, Label, Maker, SMALLEST, Setbacks, Size, Spec};
use crate::{fingerprint, interrupt, pool, text};

pub const USUAL_COUNT: usize = 100;
/// For one aim. A problem may have few inputs, and then the last ones are hard to hit.
const MOST_REPEATS: usize = 3000;
/// A repeat counts once more for each so many bytes, since it takes longer to make.
const BYTES_PER_REPEAT: usize = 2000;
const MOST_REJECTIONS: usize = 40;
/// So many more inputs are tried for one aim, to get a rarer answer.
const MORE_FOR_ANSWER: usize = 6;
const MORE_FOR_LARGE_ANSWER: usize = 3;
/// So many searches look for a step of the answer. Each may take 60 runs of the reference.
const EDGE_SEARCHES: usize = 6;
/// A larger test is no start for other inputs.
const START_BYTES: u64 = 2000;

struct Slot {
    number: usize,
    aim: Aim,
    setbacks: Setbacks,
    /// How many inputs have been made for it.
    attempts: usize,
    /// Its test, which a later one with a rarer answer may replace.
    test: Option<Made>,
    is_open: bool,
}

#[derive(Clone)]
struct Made {
    label: Label,
    input: Blob,
    answer: Blob,
    kind: AnswerKind,
}

enum Attempt {
    Made(Made),
    /// By a validator, for this reason.
    Rejected(String),
    NothingNew,
}

/// What all the workers read.
struct Series<'a> {
    machine: &'a Machine,
    maker: Maker<'a>,
    known: Known,
    edges: Vec<(String, Label)>,
    info: TestInfo,
    seed: u64,
    /// The digests of the inputs that are taken.
    taken: HashSet<String>,
}

/// The tests, from the smallest to the largest. What there is to say of them goes to the problem's
/// notices.
pub fn make(
    machine: &Machine,
    problem: &mut Problem,
    seed: u64,
    count: usize,
    progress: &dyn Progress,
) -> Result<Vec<TestSpec>> {
    progress.start("Generating", "tests", count);
    let mut juries = Jury::for_each_worker(machine, problem);
    let reference = juries[0].reference()?;
    let mut tools = vec![(reference.clone(), Role::Reference)];
    tools.extend(juries[0].validators().iter().map(|own| (own.tool.clone(), Role::InputValidator)));
    juries[0].build_all(&tools);

    let mut notices = Vec::new();
    let (spec, known) = spec_and_known(machine, problem, &mut notices)?;
    let constants = problem.constants();
    let maker = Maker::new(&spec, &constants);
    if let Some(cause) = maker.obstacle() {
        return Err(Blame::User.error(format!("no input can be made from the spec: {cause}")));
    }

    let info = problem.widest_test();
    let (edges, taken) = Default::default();
    let mut series = Series { machine, maker, known, edges, info, seed, taken };
    series.edges = series.find_edges(&mut juries, problem)?;
    let aims = series.maker.aims(count, series.edges.len());
    let mut slots: Vec<Slot> = aims.into_iter().enumerate().map(Slot::new).collect();
    let rejection = series.fill(&mut slots, &mut juries, problem, progress)?;

    let mut tests: Vec<Made> = slots.into_iter().filter_map(|slot| slot.test).collect();
    tests.sort_by_key(|made| (made.label.size, made.label.name != SMALLEST, made.input.len()));
    match rejection {
        Some(cause) if tests.is_empty() => {
            return Err(Blame::User.error(format!("every input from the spec is invalid: {cause}")));
        }
        _ if tests.len() == count => {}
        Some(cause) => {
            notices.push(TestData::FewValidInputs { tests: tests.len(), cause: cause.into() })
        }
        None => notices.push(TestData::FewInputs { tests: tests.len() }),
    }

    // Stored tests of another seed have names of the same kind.
    let prefix = if problem.seed.is_some() { "new-" } else { "" };
    let digits = count.to_string().len();
    let mut specs = Vec::new();
    for (index, Made { label, input, answer, .. }) in tests.into_iter().enumerate() {
        let size = label.size.name();
        let group = format!("{prefix}{}-{size}", label.size as usize + 1);
        let name = format!("{group}/{:0digits$}-{size}-{}", index + 1, label.name);
        let info =
            TestInfo { name, group, is_sample: false, is_secret: true, ..series.info.clone() };
        let files = TestFiles::from([(INPUT.to_owned(), input), (ANSWER.to_owned(), answer)]);
        let generation = Generation { files, is_from_spec: true, ..Generation::default() };
        specs.push(TestSpec { info, stored: TestFiles::new(), generation: Some(generation) });
    }
    drop(juries);
    problem.notices.extend(notices.into_iter().map(Into::into));
    Ok(specs)
}

/// The stated spec, or else a draft with what its validator has accepted.
fn spec_and_known(
    machine: &Machine,
    problem: &Problem,
    notices: &mut Vec<TestData>,
) -> Result<(Spec, Known)> {
    if let Some(file) = problem.spec() {
        let names = file.spec.unbounded();
        if !names.is_empty() {
            notices.push(TestData::NoBounds { names });
        }
        return Ok((file.spec.clone(), Known::default()));
    }

    let mut jury = Jury::new(machine, problem);
    if jury.validators().is_empty() {
        return Err(
            Blame::User.error("no input validator can run here, and there is no input.spec")
        );
    }
    let samples = problem.own_tests().chain(problem.samples_apart());
    let inputs: Vec<&Blob> = samples.filter_map(|test| test.stored.get(INPUT)).collect();
    let draft = drafting::whole_draft(&mut jury, problem, &inputs)?;
    let found = draft.and_then(|draft| Some((draft.closed_spec()?, draft.known())));
    notices.push(TestData::SpecIsDrafted);
    found.context("its samples are empty or are not text, so it needs an input.spec")
}

impl Slot {
    fn new((number, aim): (usize, Aim)) -> Self {
        Self { number, aim, setbacks: Setbacks::default(), attempts: 0, test: None, is_open: true }
    }

    fn is_large(&self) -> bool {
        self.aim.size() == Some(Size::Large)
    }
}

impl Series<'_> {
    fn find_edges(
        &self,
        juries: &mut [Jury<'_>],
        problem: &Problem,
    ) -> Result<Vec<(String, Label)>> {
        let found = pool::map(juries, &Vec::from_iter(0..EDGE_SEARCHES), |jury, number| {
            let rng = &mut Rng::new(self.seed, &format!("edge {number}"));
            self.maker.edge(rng, &mut |text| {
                answers::reply(self.solve(jury, problem, &text.as_bytes().to_vec().into()))
            })
        })?;
        let mut edges: Vec<(String, Label)> = Vec::new();
        for (text, label) in found.into_iter().flatten() {
            if edges.iter().all(|(known, _)| *known != text) {
                edges.push((text, label));
            }
        }
        Ok(edges)
    }

    fn solve(&self, jury: &mut Jury<'_>, problem: &Problem, input: &Blob) -> Result<Blob> {
        // Right programs would get TLE on a test that is too hard for the reference.
        if problem.time_rule.is_stated {
            jury.patience = problem.limits().cpu;
        }
        jury.solve_cached(jury.reference()?, &self.info, input)
    }

    /// Returns a validator's reason, if it has left a slot empty.
    fn fill(
        &mut self,
        slots: &mut [Slot],
        juries: &mut [Jury<'_>],
        problem: &Problem,
        progress: &dyn Progress,
    ) -> Result<Option<String>> {
        let mut rejection = None;
        let mut answers = Answers::new(slots.iter().map(|slot| slot.aim.size()));
        let known_at_first = self.known.clone();

        loop {
            // Large inputs are slow to try, so they wait for what the others teach.
            let has_small_left = slots.iter().any(|slot| slot.is_open && !slot.is_large());
            let has_turn = |slot: &Slot| slot.is_open && slot.is_large() != has_small_left;
            let open: Vec<&Slot> = slots.iter().filter(|slot| has_turn(slot)).collect();
            if open.is_empty() {
                return Ok(rejection);
            }
            let attempts = pool::map(juries, &open, |jury, slot| {
                let attempt = self.attempt(jury, problem, slot)?;
                progress.advance(usize::from(slot.attempts == 0));
                Ok(attempt)
            })?;

            let open = slots.iter_mut().filter(|slot| has_turn(slot));
            for (slot, (attempt, repeats)) in open.zip(attempts) {
                slot.attempts += 1;
                slot.setbacks.repeats = repeats;
                match attempt {
                    Attempt::Made(made) => self.offer(slot, made, &mut answers)?,
                    Attempt::NothingNew => slot.is_open = false,
                    Attempt::Rejected(cause) => {
                        slot.setbacks.rejections += 1;
                        slot.is_open =
                            slot.test.is_none() && slot.setbacks.rejections < MOST_REJECTIONS;
                        if !slot.is_open && slot.test.is_none() {
                            rejection = Some(cause);
                        }
                    }
                }
            }

            self.known.clone_from(&known_at_first);
            for slot in slots.iter() {
                let Some(Made { label, input, kind, .. }) = &slot.test else { continue };
                if answers.is_common(slot.aim.size(), kind) {
                    continue;
                }
                let bytes = input.len() as usize;
                self.known.recipes.extend(label.recipe.clone().map(|recipe| (recipe, bytes)));
                if input.len() <= START_BYTES {
                    self.known.starts.push((input.read_text()?, label.size));
                }
            }
        }
    }

    /// Also returns the slot's repeats so far.
    fn attempt(
        &self,
        jury: &mut Jury<'_>,
        problem: &Problem,
        slot: &Slot,
    ) -> Result<(Attempt, usize)> {
        let rng = &mut Rng::new(self.seed, &format!("test {} {}", slot.number, slot.attempts));
        let mut setbacks = slot.setbacks;
        // A slot that has a test only hopes for a better one.
        let most_repeats = if slot.test.is_some() { setbacks.repeats + 3 } else { MOST_REPEATS };
        let (text, label) = loop {
            interrupt::check()?;
            if setbacks.repeats >= most_repeats {
                return Ok((Attempt::NothingNew, setbacks.repeats));
            }
            let made = match slot.aim {
                Aim::Edge(place) if slot.attempts + setbacks.repeats == 0 => {
                    Some(self.edges[place].clone())
                }
                aim => self.maker.make_for(aim, setbacks, &self.known, rng),
            };
            match made {
                Some((text, label)) if !self.taken.contains(&fingerprint::of(&text)) => {
                    break (text, label);
                }
                Some((text, _)) => setbacks.repeats += 1 + text.len() / BYTES_PER_REPEAT,
                None => setbacks.repeats += MOST_REPEATS / MOST_REJECTIONS,
            }
        };
        let input = Blob::collect(text.as_bytes())?;
        drop(text);

        jury.patience = problem.generator_limits.cpu;
        if let Some(cause) = jury.rejection_cached(&self.info, &input)? {
            return Ok((Attempt::Rejected(cause), setbacks.repeats));
        }
        let answer = self
            .solve(jury, problem, &input)
            .map_err(|error| self.unsolved(&error, &label, &input))?;
        let kind = AnswerKind::of(&input, &answer)?;
        Ok((Attempt::Made(Made { label, input, answer, kind }), setbacks.repeats))
    }

    fn unsolved(&self, error: &anyhow::Error, label: &Label, input: &Blob) -> anyhow::Error {
        if let Err(interrupted) = interrupt::check() {
            return interrupted.into();
        }
        let start = input.head(400).unwrap_or_default();
        let shown = text::excerpt_of_start(&start, input.len() as usize, 8, 300);
        let mut message = format!(
            "{error:#}\nCorrect the reference, the spec or the limits. \
             This input is valid ({}):\n{}",
            label.description,
            shown.trim_end()
        );
        let cache = &self.machine.cache;
        let kept = cache.keep_blob(input).ok().and_then(|digest| cache.blob(&digest));
        if let Some(path) = kept.as_ref().and_then(Blob::path) {
            message += &format!("\nThe whole input is in {}", path.display());
        }
        Blame::Judge.error(message)
    }

    /// The slot takes the test, unless an earlier slot has just taken that input, or its own test
    /// has a rarer answer.
    fn offer(&mut self, slot: &mut Slot, made: Made, answers: &mut Answers) -> Result<()> {
        let digest = made.input.digest()?.to_owned();
        if self.taken.contains(&digest) {
            slot.setbacks.repeats += 1;
            return Ok(());
        }

        let size = slot.aim.size();
        let mut best = made;
        if let Some(old) = slot.test.take() {
            self.taken.remove(old.input.digest()?);
            *answers.count(size, &old.kind) -= 1;
            if *answers.count(size, &old.kind) <= *answers.count(size, &best.kind) {
                best = old;
            }
        }
        self.taken.insert(best.input.digest()?.to_owned());
        *answers.count(size, &best.kind) += 1;

        let more = if size == Some(Size::Large) { MORE_FOR_LARGE_ANSWER } else { MORE_FOR_ANSWER };
        slot.is_open = size.is_some()
            && slot.setbacks.common_answers < more
            && answers.is_common(size, &best.kind);
        slot.setbacks.common_answers += 1;
        slot.test = Some(best);
        Ok(())
    }
}
