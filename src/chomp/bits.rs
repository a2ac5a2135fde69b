//! Bit sets that are read a block at a time, from any offset.
//!
//! The loops have fixed lengths, so that the compiler turns them into vector instructions.

use std::collections::TryReserveError;
use std::ops::BitOrAssign;

const WORDS: usize = 8;

#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub struct Block([u64; WORDS]);

impl Block {
    pub const BITS: usize = WORDS * 64;

    #[inline]
    pub fn insert(&mut self, bit: usize) {
        self.0[bit / 64] |= 1 << (bit % 64);
    }

    /// The lowest bit that is clear, or [`Self::BITS`].
    #[inline]
    pub fn first_gap(&self) -> usize {
        match self.0.iter().position(|&word| word != u64::MAX) {
            Some(index) => index * 64 + self.0[index].trailing_ones() as usize,
            None => Self::BITS,
        }
    }
}

impl BitOrAssign<&Block> for Block {
    #[inline]
    fn bitor_assign(&mut self, other: &Block) {
        for (word, other) in self.0.iter_mut().zip(other.0) {
            *word |= other;
        }
    }
}

#[derive(Default)]
pub struct Bits(Vec<u64>);

impl Bits {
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
    #[inline]
    pub fn reset(&mut self, bits: usize) {
        self.0.clear();
        self.0.resize(Self::words(bits), 0);
    }

    #[inline]
    pub fn insert(&mut self, bit: usize) {
        self.0[bit / 64] |= 1 << (bit % 64);
    }

    /// Adds the bits from `start` on to `block`. Those past the end are clear.
    #[inline]
    pub fn add_to(&self, block: &mut Block, start: usize) {
        let (first, shift) = (start / 64, start % 64);
        if let Some(words) = self.0.get(first..first + WORDS + 1) {
            for (index, word) in block.0.iter_mut().enumerate() {
                *word |= words[index] >> shift | words[index + 1] << 1 << (63 - shift);
            }
        }
    }
}
