//! The search's own small alphabet, and sets over it.

use crate::segments::letters::LetterSet;
pub use crate::segments::letters::{EDGE, Letter};

/// How many letters there can be.
pub const LETTERS: usize = 256;
/// The target of an insertion. No target is an edge, so the two can share a letter.
pub const GAP: Letter = EDGE;
/// Any symbol that has no letter of its own, and the cut end of a piece of a long word.
pub const OTHER: Letter = 1;
/// What is found at a place that a word does not have. It is in no class.
pub const NOTHING: Letter = Letter::MAX;

pub type Set = LetterSet<{ LETTERS / 64 }>;

pub type Word = Vec<Letter>;

/// For each letter, the bits that are saved by letting it into a class.
pub type Gains = [f32; LETTERS];

impl Set {
    /// The set of one letter.
    pub fn of(letter: Letter) -> Self {
        Self::EMPTY.with(letter)
    }

    pub fn is_within(self, other: Self) -> bool {
        (self - other).is_empty()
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
