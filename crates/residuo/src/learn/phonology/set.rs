//! The search's own small alphabet, and sets over it.

use std::ops::{BitAnd, BitOr, Sub};

/// A symbol as the search knows it.
pub type Letter = u8;

/// How many letters there can be.
pub const LETTERS: usize = 256;
/// The edge of a word.
pub const EDGE: Letter = 0;
/// The target of an insertion. No target is an edge, so the two can share a letter.
pub const GAP: Letter = 0;
/// Any symbol that has no letter of its own, and the cut end of a piece of a long word.
pub const OTHER: Letter = 1;

/// For each letter, the bits that are saved by letting it into a class.
pub type Gains = [f32; LETTERS];

/// A set of letters.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Set([u64; LETTERS / 64]);

impl Set {
    pub const EMPTY: Self = Self([0; LETTERS / 64]);

    #[inline]
    pub fn has(&self, letter: Letter) -> bool {
        self.0[usize::from(letter / 64)] >> (letter % 64) & 1 == 1
    }

    #[inline]
    pub fn with(mut self, letter: Letter) -> Self {
        self.0[usize::from(letter / 64)] |= 1 << (letter % 64);
        self
    }

    #[inline]
    pub fn without(mut self, letter: Letter) -> Self {
        self.0[usize::from(letter / 64)] &= !(1 << (letter % 64));
        self
    }

    pub fn toggled(self, letter: Letter) -> Self {
        if self.has(letter) { self.without(letter) } else { self.with(letter) }
    }

    pub fn len(&self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    pub fn is_empty(&self) -> bool {
        *self == Self::EMPTY
    }

    /// Which of the four letters from `4 * index` it has.
    #[inline]
    pub fn nibble(&self, index: usize) -> usize {
        (self.0[index / 16] >> (index % 16 * 4) & 15) as usize
    }

    pub fn iter(mut self) -> impl Iterator<Item = Letter> {
        std::iter::from_fn(move || {
            let index = self.0.iter().position(|&word| word != 0)?;
            let bit = self.0[index].trailing_zeros() as usize;
            self.0[index] &= self.0[index] - 1;
            Some((index * 64 + bit) as Letter)
        })
    }

    pub fn filter(self, mut keep: impl FnMut(Letter) -> bool) -> Self {
        self.iter().filter(|&letter| keep(letter)).collect()
    }

    /// A gain for each member, and none for other letters.
    pub fn gains(self, mut gain: impl FnMut(Letter) -> f32) -> Gains {
        let mut gains = [0.0; LETTERS];
        self.iter().for_each(|letter| gains[usize::from(letter)] = gain(letter));
        gains
    }

    /// The gains of its members together.
    pub fn total(self, gains: &Gains) -> f32 {
        self.iter().map(|letter| gains[usize::from(letter)]).sum()
    }
}

impl FromIterator<Letter> for Set {
    fn from_iter<Letters: IntoIterator<Item = Letter>>(letters: Letters) -> Self {
        letters.into_iter().fold(Self::EMPTY, Self::with)
    }
}

impl BitOr for Set {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(std::array::from_fn(|at| self.0[at] | other.0[at]))
    }
}

impl BitAnd for Set {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(std::array::from_fn(|at| self.0[at] & other.0[at]))
    }
}

impl Sub for Set {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(std::array::from_fn(|at| self.0[at] & !other.0[at]))
    }
}
