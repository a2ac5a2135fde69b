//! Bit sets that are read a word or a block at a time, from any offset.
//!
//! The loops over a block have a fixed length, so the compiler turns them into vector instructions.
//! They avoid an array's `default` and `copy_from_slice`: with no link-time optimisation, those stay
//! calls.

use std::collections::TryReserveError;
use std::ops::BitOrAssign;

const WORDS: usize = 8;

#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Block([u64; WORDS]);

impl Block {
    pub const BITS: usize = WORDS * 64;

    pub fn insert(&mut self, bit: usize) {
        self.0[bit / 64] |= 1 << (bit % 64);
    }

    #[inline(always)]
    pub fn is_full(&self) -> bool {
        self.0.iter().fold(u64::MAX, |all, word| all & word) == u64::MAX
    }

    /// The lowest bit that is clear, or [`Self::BITS`].
    #[inline(always)]
    pub fn first_gap(&self) -> usize {
        match self.0.iter().position(|&word| word != u64::MAX) {
            Some(index) => index * 64 + self.0[index].trailing_ones() as usize,
            None => Self::BITS,
        }
    }
}

impl Default for Block {
    #[inline(always)]
    fn default() -> Self {
        Self([0; WORDS])
    }
}

impl BitOrAssign<&Block> for Block {
    #[inline(always)]
    fn bitor_assign(&mut self, other: &Block) {
        for (word, other) in self.0.iter_mut().zip(other.0) {
            *word |= other;
        }
    }
}

/// Reads past the end find clear bits.
#[derive(Default)]
pub struct Bits(Vec<u64>);

impl Bits {
    /// Reserves address space, which takes memory only as [`Self::reset`] comes to need it.
    pub fn with_room_for(bits: usize) -> Result<Self, TryReserveError> {
        let mut words = Vec::new();
        words.try_reserve_exact(Self::words(bits))?;
        Ok(Self(words))
    }

    /// With padding, so that a block can start at any of the bits.
    fn words(bits: usize) -> usize {
        bits / 64 + WORDS + 1
    }

    /// Becomes an empty set of numbers below `bits`.
    #[inline(always)]
    pub fn reset(&mut self, bits: usize) {
        self.0.clear();
        self.0.resize(Self::words(bits), 0);
    }

    /// Becomes the blocks that `block_at` gives for the numbers below `bits`, and anything beyond.
    #[inline(always)]
    pub fn fill(&mut self, bits: usize, block_at: impl Fn(usize) -> Block) {
        if self.0.len() < Self::words(bits) {
            self.reset(bits);
        }
        let (blocks, _) = self.0.as_chunks_mut::<WORDS>();
        for (words, start) in blocks.iter_mut().zip((0..bits).step_by(Block::BITS)) {
            *words = block_at(start).0;
        }
    }

    #[inline(always)]
    pub fn insert(&mut self, bit: usize) {
        self.0[bit / 64] |= 1 << (bit % 64);
    }

    #[inline(always)]
    pub fn word(&self, start: usize) -> u64 {
        match self.0.get(start / 64..start / 64 + 2) {
            Some(&[low, high]) => shifted(low, high, start),
            _ => 0,
        }
    }

    #[inline(always)]
    pub fn block(&self, start: usize) -> Block {
        let mut block = Block::default();
        if let Some(words) = self.0.get(start / 64..start / 64 + WORDS + 1) {
            for (index, word) in block.0.iter_mut().enumerate() {
                *word = shifted(words[index], words[index + 1], start);
            }
        }
        block
    }
}

/// The 64 bits from `start`, which lies in the word `low`.
#[inline(always)]
fn shifted(low: u64, high: u64, start: usize) -> u64 {
    // Two steps, since a shift by 64 overflows.
    low >> (start % 64) | high << 1 << (63 - start % 64)
}
