//! Times `solve` and `check` on sets made to be hard: `cargo bench --bench domino`.
//!
//! Each set is made by laying stones at random, so `check` gets a legal order that the solver
//! had no part in. Arguments choose families by name.

mod support;

use std::collections::HashSet;
use std::fmt::Write;
use std::fs::{self, File};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use rand_pcg::Pcg64;
use rand_pcg::rand_core::{Rng, SeedableRng};
use support::{is_wanted, medians, seconds, verdikt};

const SIZES: [usize; 3] = [5_000, 100_000, 1_000_000];
const RUNS: usize = 5;
const MAX_NUMBER: u64 = 1_000_000_000;

type Stone = (usize, usize);

/// How the stones are laid. Unless `dilemmas` says otherwise, a number is brought again only once
/// it has no free side, so the set has no side to spare.
#[derive(Clone, Copy)]
struct Family {
    /// Out of 1,000 stones, how many could attach by either number, which the checker must settle.
    dilemmas: usize,
    /// Out of 1,000 other stones, how many bring a new number.
    new_numbers: usize,
    /// Out of 1,000 new numbers, how many get their double.
    doubles: usize,
    /// Out of 1,000 new numbers, how many start a knot: rings that seem to need nothing from
    /// outside, so that counting alone does not show that they must be reached.
    knots: usize,
    rings_in_a_knot: usize,
    /// How far back a stone may attach. A short reach makes a long, thin set.
    reach: usize,
    /// Whether one double that is needed is then taken away.
    one_short: bool,
}

const TIGHT: Family = Family {
    dilemmas: 0,
    new_numbers: 500,
    doubles: 500,
    knots: 0,
    rings_in_a_knot: 1,
    reach: usize::MAX,
    one_short: false,
};
const RINGS: Family = Family { knots: 300, ..TIGHT };
const RIBBON: Family = Family { knots: 30, reach: 30, ..TIGHT };

const FAMILIES: [(&str, Family); 12] = [
    ("long chain", Family { new_numbers: 1000, doubles: 0, reach: 1, ..TIGHT }),
    ("many numbers", Family { new_numbers: 1000, ..TIGHT }),
    ("few numbers", Family { new_numbers: 10, ..TIGHT }),
    ("dilemmas", Family { dilemmas: 500, new_numbers: 700, doubles: 50, ..TIGHT }),
    ("tight", TIGHT),
    ("tight, few doubles", Family { doubles: 10, ..TIGHT }),
    ("tight ribbon", RIBBON),
    ("tight rings", RINGS),
    ("tight double rings", Family { rings_in_a_knot: 2, ..RINGS }),
    ("one short", Family { one_short: true, ..TIGHT }),
    ("one short, ribbon", Family { one_short: true, ..RIBBON }),
    ("one short, rings", Family { one_short: true, ..RINGS }),
];

fn main() -> Result<()> {
    let folder = tempfile::tempdir()?;
    println!("Milliseconds for the whole command, the median of {RUNS}.\n");
    println!("| family | command | 5,000 | 100,000 | 1,000,000 | last two, as a ratio |");
    println!("| --- | --- | ---: | ---: | ---: | ---: |");
    for (name, family) in FAMILIES.into_iter().filter(|(name, _)| is_wanted(name)) {
        let times = SIZES.iter().map(|&size| measure(family, size, folder.path()));
        let times: Vec<_> = times.collect::<Result<_>>().context(name)?;
        for (column, command) in ["solve", "check"].into_iter().enumerate() {
            let [small, medium, large] = [0, 1, 2].map(|size| times[size][column]);
            let ratio = large / medium;
            println!("| {name} | {command} | {small:.1} | {medium:.0} | {large:.0} | {ratio:.1} |");
        }
    }
    Ok(())
}

/// The milliseconds that `solve` and `check` take.
fn measure(family: Family, size: usize, folder: &Path) -> Result<[f64; 2]> {
    let [input, output, printed] = ["input", "output", "printed"].map(|name| folder.join(name));
    let (facts, answer) = Table::new(family).fill(size).into_texts();
    fs::write(&input, facts)?;
    fs::write(&output, answer)?;
    let solve = milliseconds("solve", &[&input], &printed)?;
    let said_false = fs::read(&printed)?.starts_with(b"false");
    ensure!(said_false == family.one_short, "`solve` gave the wrong answer");
    Ok([solve, milliseconds("check", &[&input, &output], &printed)?])
}

fn milliseconds(command: &str, files: &[&Path], printed: &Path) -> Result<f64> {
    let [time] = medians(RUNS, || {
        Ok([seconds(verdikt(command).arg("domino").args(files).stdout(File::create(printed)?))?])
    })?;
    Ok(time * 1000.0)
}

#[derive(Clone, Copy, Default)]
struct Number {
    free_sides: usize,
    in_knot: bool,
}

struct Table {
    family: Family,
    rng: Pcg64,
    order: Vec<Stone>,
    used: HashSet<Stone>,
    numbers: Vec<Number>,
    free_sides: Vec<usize>,
    /// The numbers that may be brought again.
    spent: Vec<usize>,
}

impl Table {
    fn new(family: Family) -> Self {
        Self {
            family,
            rng: Pcg64::seed_from_u64(1),
            order: vec![(0, 1)],
            used: HashSet::from([(0, 1)]),
            numbers: vec![Number { free_sides: 1, in_knot: false }; 2],
            free_sides: vec![0, 1],
            spent: Vec::new(),
        }
    }

    fn fill(mut self, size: usize) -> Self {
        while self.order.len() < size {
            let side = self.recent(self.free_sides.len());
            let near = self.free_sides.swap_remove(side);
            match self.known_number_to_bring(near) {
                Some(far) => self.lay(near, far),
                None => self.bring_new_number(near, size - self.order.len()),
            }
            let number = &mut self.numbers[near];
            number.free_sides -= 1;
            if number.free_sides == 0 && !number.in_knot {
                self.spent.push(near);
            }
        }
        self
    }

    fn known_number_to_bring(&mut self, near: usize) -> Option<usize> {
        if self.happens(self.family.dilemmas) {
            let side = self.recent(self.free_sides.len());
            return Some(self.free_sides[side]).filter(|&far| self.is_unused(near, far));
        }
        if self.spent.is_empty() || self.happens(self.family.new_numbers) {
            return None;
        }
        let index = self.recent(self.spent.len());
        self.is_unused(near, self.spent[index]).then(|| self.spent.swap_remove(index))
    }

    fn is_unused(&self, near: usize, far: usize) -> bool {
        near != far && !self.used.contains(&(near.min(far), near.max(far)))
    }

    fn bring_new_number(&mut self, near: usize, room: usize) {
        let far = self.numbers.len();
        let rings = self.family.rings_in_a_knot;
        let in_knot = room >= 2 + 4 * rings && self.happens(self.family.knots);
        self.numbers.push(Number { free_sides: 0, in_knot });
        self.lay(near, far);
        if in_knot || room >= 2 && self.happens(self.family.doubles) {
            self.lay(far, far);
        }
        if in_knot {
            // No stone leaves by these two sides, so the rings alone bring `far` often enough.
            self.free_sides.truncate(self.free_sides.len() - 2);
            (0..rings).for_each(|_| self.lay_ring(far));
        }
    }

    /// Three stones from `start` and back, and a double whose third side leads on.
    fn lay_ring(&mut self, start: usize) {
        let [second, third] = [self.numbers.len(), self.numbers.len() + 1];
        self.numbers.extend([Number { free_sides: 0, in_knot: true }; 2]);
        self.order.push((start, second));
        self.lay(second, second);
        self.order.extend([(second, third), (third, start)]);
    }

    /// Adds the stone and the one side that it gains for `far`.
    fn lay(&mut self, near: usize, far: usize) {
        self.order.push((near, far));
        self.used.insert((near.min(far), near.max(far)));
        self.numbers[far].free_sides += 1;
        self.free_sides.push(far);
    }

    /// The input, renamed and shuffled, and a right output.
    fn into_texts(mut self) -> (String, String) {
        if self.family.one_short {
            let needed = |&(a, b): &Stone| {
                a == b && self.numbers[a].free_sides == 0 && !self.numbers[a].in_knot
            };
            let double = self.order.iter().rposition(needed).expect("some double is used up");
            self.order.remove(double);
        }
        let gap = MAX_NUMBER / self.numbers.len() as u64;
        let mut names: Vec<u64> = (0..self.numbers.len() as u64).map(|rank| rank * gap).collect();
        self.shuffle(&mut names);
        let mut stones = Vec::new();
        for (near, far) in std::mem::take(&mut self.order) {
            let (left, right) = if self.happens(500) { (near, far) } else { (far, near) };
            stones.push(format!("pedra({},{})", names[left], names[right]));
        }
        let output = match self.family.one_short {
            true => "false\n".to_owned(),
            false => format!("L = [{}]\n", stones.join(",")),
        };
        self.shuffle(&mut stones);
        let mut input = String::new();
        for stone in stones {
            let _ = writeln!(input, "{stone}.");
        }
        (input, output)
    }

    /// An index near the end of a list of this length.
    fn recent(&mut self, length: usize) -> usize {
        length - 1 - self.below(length.min(self.family.reach))
    }

    fn happens(&mut self, times_in_1000: usize) -> bool {
        self.below(1000) < times_in_1000
    }

    fn below(&mut self, bound: usize) -> usize {
        (self.rng.next_u64() % bound as u64) as usize
    }

    fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }
}
