//! Myers's bit-parallel edit distance (1999), which takes a few instructions for each item.

/// Measures many distances to short words, with no allocation.
#[derive(Clone, Debug)]
pub struct Myers {
    /// For each letter, where the short word has it. All zero between calls.
    positions: [u64; 256],
}

impl Default for Myers {
    fn default() -> Self {
        Self { positions: [0; 256] }
    }
}

impl Myers {
    /// The Levenshtein distance between two words, whose items are compared as their `letter`s.
    ///
    /// # Panics
    ///
    /// If `short` has more than 64 items.
    #[inline]
    pub fn distance<T: Copy>(
        &mut self,
        word: &[T],
        short: &[T],
        letter: impl Fn(T) -> u8,
    ) -> usize {
        assert!(short.len() <= 64, "the short word is too long");
        if short.is_empty() {
            return word.len();
        }
        for (at, &item) in short.iter().enumerate() {
            self.positions[usize::from(letter(item))] |= 1 << at;
        }
        // Bit i says whether the current column of the usual table rises, or falls, at row i.
        let mut rises = u64::MAX;
        let mut falls = 0;
        for &item in word {
            let matches = self.positions[usize::from(letter(item))] | falls;
            let level = ((matches & rises).wrapping_add(rises) ^ rises) | matches;
            let up = (falls | !(level | rises)) << 1 | 1;
            let down = (rises & level) << 1;
            rises = down | !(level | up);
            falls = up & level;
        }
        short.iter().for_each(|&item| self.positions[usize::from(letter(item))] = 0);
        let rows = u64::MAX >> (64 - short.len());
        word.len() + (rises & rows).count_ones() as usize - (falls & rows).count_ones() as usize
    }
}
