//! Where a search gets its inputs. The ways take turns, so the order depends only on the seed.

use std::collections::VecDeque;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::time::Instant;

use anyhow::Result;

use super::answers;
use super::commands::{Command, REACHES, Sizes};
use super::doubts::Doubts;
use super::shape::Shape;
use super::shape::format::Sample;
use super::trial::{Source, is_past};
use super::vary::{Constants, Varier};
use crate::blob::Blob;
use crate::problem::{Problem, Test, TestInfo, Tool};
use crate::puzzles::Extras;
use crate::rng::Rng;

/// The inputs of one turn. Those that may be large get a short turn.
const SHORT_TURN: usize = 8;
const LONG_TURN: usize = 48;
/// Of a built-in problem's random inputs, in hundredths of its largest tests.
const SCALES: [usize; 12] = [5, 10, 20, 15, 30, 25, 45, 10, 60, 35, 80, 100];
/// After so many draws in a row with no new input, a way has nothing more to give.
const FRUITLESS_DRAWS: usize = 3000;
const FRUITLESS_GENERATOR_RUNS: usize = 200;
/// A generator's input up to this size is varied too.
const KEPT_BYTES: u64 = 1000;
/// Repeats are told by so many hashes. An old one is overwritten, so memory stays the same.
const REMEMBERED: usize = 1 << 18;

/// All that new inputs can be made from.
pub struct Material {
    pub seed: u64,
    pub shape: Option<Shape>,
    pub constants: Constants,
    pub commands: Vec<Command>,
    /// The user has given generators, and they alone say what an input may be.
    uses_only_generators: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Origin {
    /// A test, or an input from the user.
    Given,
    /// One of all the inputs of a built-in problem that have this size.
    InOrder {
        size: usize,
    },
    Random {
        scale: usize,
    },
    Generated {
        reach: usize,
    },
    Varied,
}

pub struct Draw {
    pub source: Source,
    pub origin: Origin,
    /// The values of a varied input.
    pub sample: Option<Sample>,
    pub doubts: Doubts,
}

pub struct Supply<'a> {
    material: &'a Material,
    /// The last group usually has the loosest limits.
    pub info: TestInfo,
    has_validator: bool,
    in_order: Option<InOrder>,
    extras: Option<&'static dyn Extras>,
    varier: Option<Varier<'a>>,
    turn: usize,
    /// No scale or reach is above this. It falls when an input is too large.
    ceiling: usize,
    repeats_of_generators: usize,
    pending: VecDeque<Draw>,
    hashes: Vec<u64>,
}

/// A built-in problem's inputs, the smallest first.
struct InOrder {
    size: usize,
    rest_of_size: Box<dyn Iterator<Item = String>>,
}

impl Material {
    /// The problem's own, with `inputs` to learn the shape from.
    pub fn of<'b>(
        problem: &Problem,
        inputs: impl IntoIterator<Item = &'b Blob>,
        seed: u64,
    ) -> Result<Self> {
        let mut constants = Constants::default();
        if let Some(Tool::Program(reference)) = problem.references.first()
            && let Ok(source) = &reference.source
        {
            constants.add(source);
        }
        let shape = if problem.is_built_in() { None } else { Shape::learn(inputs)? };
        let commands = Command::of_problem(problem);
        Ok(Self { seed, shape, constants, commands, uses_only_generators: false })
    }

    /// Only these generators make inputs from now on.
    pub fn use_only(&mut self, commands: Vec<Command>) {
        self.commands = commands;
        self.uses_only_generators = true;
    }
}

impl Draw {
    pub fn new(source: Source, origin: Origin) -> Self {
        Self { source, origin, sample: None, doubts: Doubts::default() }
    }
}

impl<'a> Supply<'a> {
    pub fn new(problem: &Problem, material: &'a Material, has_validator: bool) -> Self {
        let extras = problem.extras();
        let mut varier = None;
        if let Some(shape) = &material.shape
            && !material.uses_only_generators
        {
            varier = Some(Varier::new(shape, &material.constants, has_validator, material.seed));
        }
        let widest_reach = material.commands.iter().map(Command::widest_reach).max();

        Self {
            material,
            info: problem.tests.last().map(|test| test.info.clone()).unwrap_or_default(),
            has_validator,
            in_order: extras.map(|extras| InOrder { size: 0, rest_of_size: extras.all_of_size(0) }),
            extras,
            varier,
            turn: 0,
            ceiling: widest_reach.unwrap_or(100),
            repeats_of_generators: 0,
            pending: VecDeque::new(),
            hashes: vec![0; REMEMBERED],
        }
    }

    pub fn is_dry(&self) -> bool {
        self.extras.is_none() && self.varier.is_none() && !self.has_generators()
    }

    fn has_generators(&self) -> bool {
        !self.material.commands.is_empty() && self.repeats_of_generators < FRUITLESS_GENERATOR_RUNS
    }

    /// The next inputs that are `wanted`. There are none if no more can be made in time.
    pub fn take(
        &mut self,
        count: usize,
        deadline: Option<Instant>,
        wanted: &dyn Fn(&Doubts) -> bool,
    ) -> Result<Vec<Draw>> {
        self.pending.retain(|draw| wanted(&draw.doubts));
        while self.pending.len() < count && !self.is_dry() {
            if is_past(deadline)? {
                return Ok(Vec::new());
            }
            self.add_in_order();
            self.add_random();
            self.add_varied(deadline, wanted)?;
            self.add_generated();
            self.turn += 1;
        }
        Ok(self.pending.drain(..count.min(self.pending.len())).collect())
    }

    /// For draws that were taken, but not tried.
    pub fn put_back(&mut self, draws: Vec<Draw>) {
        for draw in draws.into_iter().rev() {
            if !self.is_avoided(&draw) {
                self.pending.push_front(draw);
            }
        }
    }

    /// Each slow run costs a whole time limit, so later inputs stay well below this one.
    pub fn avoid(&mut self, draw: &Draw) {
        if let Origin::Random { scale: size } | Origin::Generated { reach: size } = draw.origin {
            self.ceiling = self.ceiling.min(size * 2 / 3);
        }
        if let Some(varier) = &mut self.varier
            && let Some(sample) = &draw.sample
        {
            varier.avoid(sample);
        }
        let mut pending = std::mem::take(&mut self.pending);
        pending.retain(|draw| !self.is_avoided(draw));
        self.pending = pending;
    }

    fn is_avoided(&self, draw: &Draw) -> bool {
        match (draw.origin, &draw.sample, &self.varier) {
            (Origin::Random { scale: size } | Origin::Generated { reach: size }, ..) => {
                size > self.ceiling
            }
            (_, Some(sample), Some(varier)) => varier.is_avoided(sample),
            _ => false,
        }
    }

    /// For a varied input that a validator has seen.
    pub fn learn_validity(&mut self, draw: &Draw, is_valid: bool) {
        if let (Some(varier), Some(shape)) = (&mut self.varier, &self.material.shape)
            && let Some(sample) = &draw.sample
            && self.has_validator
        {
            varier.lessons.add(shape, sample, is_valid);
        }
    }

    /// Later inputs may be made from this valid one.
    pub fn keep(&mut self, draw: Draw, test: &Test) -> Result<()> {
        let (Some(varier), Some(shape)) = (&mut self.varier, &self.material.shape) else {
            return Ok(());
        };
        let mut sample = draw.sample;
        if matches!(draw.origin, Origin::Generated { .. }) && test.input.len() <= KEPT_BYTES {
            sample = shape.read(&test.input.read_text()?);
        }
        if let Some(sample) = sample {
            varier.keep(sample, answers::kind_of(&test.answer)?);
        }
        Ok(())
    }

    /// A generator's input is known only after it has been tried.
    pub fn is_new_from_generator(&mut self, digest: &str) -> bool {
        let is_new = self.is_new(digest);
        self.repeats_of_generators = if is_new { 0 } else { self.repeats_of_generators + 1 };
        is_new
    }

    fn is_new(&mut self, text: &str) -> bool {
        let mut hasher = DefaultHasher::new();
        text.hash(&mut hasher);
        let hash = hasher.finish();
        std::mem::replace(&mut self.hashes[hash as usize % REMEMBERED], hash) != hash
    }

    fn source_of(&self, text: String) -> Source {
        Source::Input(self.info.clone(), text.into_bytes().into())
    }

    fn rng(&self) -> Rng {
        Rng::new(self.material.seed, &format!("stress {}", self.turn))
    }

    fn add_in_order(&mut self) {
        let Some(extras) = self.extras else { return };
        for _ in 0..LONG_TURN {
            let Some(in_order) = &mut self.in_order else { return };
            let size = in_order.size;
            match in_order.rest_of_size.next() {
                Some(text) => {
                    self.pending
                        .push_back(Draw::new(self.source_of(text), Origin::InOrder { size }));
                }
                None => {
                    *in_order =
                        InOrder { size: size + 1, rest_of_size: extras.all_of_size(size + 1) }
                }
            }
        }
    }

    fn add_random(&mut self) {
        let Some(extras) = self.extras else { return };
        let mut rng = self.rng();
        let scale = SCALES[self.turn % SCALES.len()] * self.ceiling / 100;
        for _ in 0..SHORT_TURN {
            let source = self.source_of(extras.random(&mut rng, scale));
            self.pending.push_back(Draw::new(source, Origin::Random { scale }));
        }
    }

    fn add_generated(&mut self) {
        if !self.has_generators() {
            return;
        }
        let commands = &self.material.commands;
        let mut rng = self.rng();
        for place in 0..SHORT_TURN {
            let command = &commands[(self.turn * SHORT_TURN + place) % commands.len()];
            let widest = command.widest_reach();
            let ceiling = self.ceiling.min(widest);
            let reach = REACHES[self.turn % REACHES.len()].min(ceiling);
            // The author's own sizes find what only a large input shows.
            let may_be_largest = !self.material.uses_only_generators && ceiling == widest;

            let (sizes, reach) = match rng.below(4) {
                0 if may_be_largest && self.turn > 0 => (Sizes::Largest, widest),
                1 if self.turn >= REACHES.len() / 2 => (Sizes::Mixed(ceiling), ceiling),
                _ => (Sizes::Below(reach), reach),
            };
            let arguments = command.draw(&mut rng, sizes);
            let source = Source::Generated(command.test.clone(), command.call.clone(), arguments);
            self.pending.push_back(Draw::new(source, Origin::Generated { reach }));
        }
    }

    fn add_varied(
        &mut self,
        deadline: Option<Instant>,
        wanted: &dyn Fn(&Doubts) -> bool,
    ) -> Result<()> {
        let full = self.pending.len() + LONG_TURN;
        let mut fruitless = 0;
        while self.varier.is_some() && self.pending.len() < full && !is_past(deadline)? {
            if let Some(draw) = self.draw_varied(wanted) {
                self.pending.push_back(draw);
                fruitless = 0;
            } else if fruitless == FRUITLESS_DRAWS {
                self.varier = None;
            } else {
                fruitless += 1;
            }
        }
        Ok(())
    }

    fn draw_varied(&mut self, wanted: &dyn Fn(&Doubts) -> bool) -> Option<Draw> {
        let (text, sample) = self.varier.as_mut()?.draw()?;
        if !self.is_new(&text) {
            return None;
        }
        let mut doubts = Doubts::default();
        if !self.has_validator {
            doubts = Doubts::of(self.material.shape.as_ref()?, &sample);
        }
        if doubts.break_a_rule() || !wanted(&doubts) {
            return None;
        }
        let source = self.source_of(text);
        Some(Draw { source, origin: Origin::Varied, sample: Some(sample), doubts })
    }
}
