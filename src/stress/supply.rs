//! Where a search gets its inputs. The ways take turns, so the order depends only on the seed.

use std::collections::VecDeque;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::time::Instant;

use anyhow::Result;

use super::answers;
use super::commands::{Command, REACHES, Sizes};
use super::findings::Doubt;
use super::model::Model;
use super::trial::{Source, is_past};
use super::variety::{Drawn, Made, Variety};
use crate::blob::Blob;
use crate::jury::Jury;
use crate::problem::{Problem, Test, TestInfo};
use crate::puzzles::Extras;
use crate::rng::Rng;
use crate::spec::{Constants, Risk};

/// The inputs of one turn. Those that may be large get a short turn.
const SHORT_TURN: usize = 8;
const LONG_TURN: usize = 48;
/// Of a built-in problem's random inputs, in hundredths of its largest tests.
const SCALES: [usize; 12] = [5, 10, 20, 15, 30, 25, 45, 10, 60, 35, 80, 100];
/// After so many runs in a row with no new input, the generators have nothing more to give.
const FRUITLESS_GENERATOR_RUNS: usize = 200;
/// An input up to this size may be varied later.
const KEPT_BYTES: u64 = 1000;
/// Repeats are told by so many hashes. An old one is overwritten, so memory stays the same.
const REMEMBERED: usize = 1 << 18;

/// All that new inputs can be made from.
pub struct Material {
    pub seed: u64,
    pub model: Option<Model>,
    pub constants: Constants,
    pub commands: Vec<Command>,
    /// The user has given generators, and they alone say what an input may be.
    pub uses_only_generators: bool,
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
    /// From the model, in this way.
    Made {
        way: usize,
    },
    /// As large as the problem allows.
    Largest {
        turn: usize,
    },
}

impl Origin {
    /// The first way makes new inputs that keep every rule.
    pub const FROM_SPEC: Self = Self::Made { way: 0 };
}

pub struct Draw {
    pub source: Source,
    pub origin: Origin,
    pub doubt: Doubt,
}

pub struct Supply<'a> {
    material: &'a Material,
    /// The last group usually has the loosest limits.
    pub info: TestInfo,
    in_order: Option<InOrder>,
    extras: Option<&'static dyn Extras>,
    pub variety: Option<Variety<'a>>,
    has_variety_left: bool,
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
    /// The problem's own, with `inputs` to make a draft from. A validator is asked for its bounds
    /// until the `deadline`.
    pub fn of<'b>(
        jury: &mut Jury<'_>,
        problem: &Problem,
        inputs: impl IntoIterator<Item = &'b Blob>,
        seed: u64,
        deadline: Option<Instant>,
    ) -> Result<Self> {
        let model =
            if problem.is_built_in() { None } else { Model::of(jury, problem, inputs, deadline)? };
        let commands = Command::of_problem(problem);
        Ok(Self {
            seed,
            model,
            constants: problem.constants(),
            commands,
            uses_only_generators: false,
        })
    }

    /// Only these generators make inputs from now on.
    pub fn use_only(&mut self, commands: Vec<Command>) {
        self.commands = commands;
        self.uses_only_generators = true;
    }
}

impl Draw {
    pub fn new(source: Source, origin: Origin) -> Self {
        Self { source, origin, doubt: Doubt::default() }
    }

    /// The way that made it, and its text.
    fn made(&self) -> Option<(usize, String)> {
        match (self.origin, &self.source) {
            (Origin::Made { way }, Source::Input(_, input)) => {
                Some((way, super::text_of(input).ok()?))
            }
            _ => None,
        }
    }
}

impl<'a> Supply<'a> {
    pub fn new(problem: &Problem, material: &'a Material, has_validator: bool) -> Self {
        let extras = problem.extras();
        let model = material.model.as_ref().filter(|_| !material.uses_only_generators);
        let variety = model
            .map(|model| Variety::new(model, &material.constants, has_validator, material.seed));
        let widest_reach = material.commands.iter().map(Command::widest_reach).max();

        Self {
            material,
            info: problem.widest_test(),
            in_order: extras.map(|extras| InOrder { size: 0, rest_of_size: extras.all_of_size(0) }),
            extras,
            has_variety_left: variety.is_some(),
            variety,
            turn: 0,
            ceiling: widest_reach.unwrap_or(100),
            repeats_of_generators: 0,
            pending: VecDeque::new(),
            hashes: vec![0; REMEMBERED],
        }
    }

    pub fn is_dry(&self) -> bool {
        self.extras.is_none() && !self.has_variety_left && !self.has_generators()
    }

    fn has_generators(&self) -> bool {
        !self.material.commands.is_empty() && self.repeats_of_generators < FRUITLESS_GENERATOR_RUNS
    }

    /// The next inputs that are less risky than `limit`. There are none if no more can be made in time.
    pub fn take(
        &mut self,
        count: usize,
        deadline: Option<Instant>,
        limit: Option<Risk>,
    ) -> Result<Vec<Draw>> {
        self.pending.retain(|draw| limit.is_none_or(|limit| draw.doubt.risk < limit));
        while self.pending.len() < count && !self.is_dry() {
            if is_past(deadline)? {
                return Ok(Vec::new());
            }
            self.add_in_order();
            self.add_random();
            self.add_made(deadline, limit)?;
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
        if let Some((variety, (way, text))) = self.variety.as_mut().zip(draw.made()) {
            variety.avoid(way, &text);
        }
        let mut pending = std::mem::take(&mut self.pending);
        pending.retain(|draw| !self.is_avoided(draw));
        self.pending = pending;
    }

    fn is_avoided(&self, draw: &Draw) -> bool {
        if let Origin::Random { scale: size } | Origin::Generated { reach: size } = draw.origin {
            return size > self.ceiling;
        }
        let made = self.variety.as_ref().zip(draw.made());
        made.is_some_and(|(variety, (way, text))| variety.is_avoided(way, &text))
    }

    /// Later inputs may be made from this valid one.
    pub fn keep(&mut self, test: &Test) -> Result<()> {
        if let Some(variety) = &mut self.variety
            && test.input.len() <= KEPT_BYTES
        {
            variety.keep(&super::text_of(&test.input)?, answers::kind_of(&test.answer)?);
        }
        Ok(())
    }

    /// A generator's input is known only after it has been tried.
    pub fn is_new_from_generator(&mut self, digest: &str) -> bool {
        let is_new = is_new(&mut self.hashes, digest);
        self.repeats_of_generators = if is_new { 0 } else { self.repeats_of_generators + 1 };
        is_new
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

    fn add_made(&mut self, deadline: Option<Instant>, limit: Option<Risk>) -> Result<()> {
        let full = self.pending.len() + LONG_TURN;
        while self.has_variety_left && self.pending.len() < full && !is_past(deadline)? {
            let Self { variety: Some(variety), hashes, .. } = self else { break };
            match variety.draw(limit, |text| is_new(hashes, text)) {
                Drawn::New(Made { text, way, doubt }) => {
                    let source = self.source_of(text);
                    self.pending.push_back(Draw { source, origin: Origin::Made { way }, doubt });
                }
                Drawn::Nothing => {}
                Drawn::NoMore => self.has_variety_left = false,
            }
        }
        Ok(())
    }
}

fn is_new(hashes: &mut [u64], text: &str) -> bool {
    let mut hasher = DefaultHasher::new();
    text.hash(&mut hasher);
    let hash = hasher.finish();
    std::mem::replace(&mut hashes[hash as usize % REMEMBERED], hash) != hash
}
