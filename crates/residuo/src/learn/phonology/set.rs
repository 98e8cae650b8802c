//! The search's own small alphabet, and sets over it.

use crate::segments::letters::LetterSet;
pub use crate::segments::letters::{EDGE, Letter};
use crate::symbol::Symbol;

/// How many letters there can be.
pub const LETTERS: usize = 256;
/// The target of an insertion. No target is an edge, so the two can share a letter.
pub const GAP: Letter = EDGE;
/// Any symbol that has no letter of its own, and the cut end of a piece of a long word.
pub const OTHER: Letter = 1;

pub type Set = LetterSet<{ LETTERS / 64 }>;

/// For each letter, the bits that are saved by letting it into a class.
pub type Gains = [f32; LETTERS];

impl Set {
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

/// A letter as an item of a word.
#[inline]
pub fn spelt(letter: Letter) -> Symbol {
    Symbol(u32::from(letter))
}

/// The letter that an item of a sample's word is.
#[inline]
pub fn letter(item: Symbol) -> Letter {
    item.0 as Letter
}
