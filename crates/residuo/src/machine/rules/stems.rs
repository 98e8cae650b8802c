//! The stems after which alone a rule applies.

use crate::symbol::Symbol;

/// Strings in dictionary order, none of which begins with another. An empty list restricts nothing.
#[derive(Clone, Debug, Default)]
pub(super) struct Stems(Vec<Vec<Symbol>>);

/// How the symbols read so far stand to the stems.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Progress {
    /// They are the first `length` of the stem at `position`, and of no earlier one.
    Within { position: usize, length: usize },
    /// They begin with a stem.
    Past,
    /// They begin with none.
    Astray,
}

impl Stems {
    pub fn new(mut stems: Vec<Vec<Symbol>>) -> Self {
        stems.sort_unstable();
        stems.dedup_by(|longer, shorter| longer.starts_with(shorter));
        Self(stems)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn start(&self) -> Progress {
        if self.is_empty() { Progress::Past } else { Progress::Within { position: 0, length: 0 } }
    }

    pub fn read(&self, progress: Progress, symbol: Symbol) -> Progress {
        let Progress::Within { position, length } = progress else { return progress };
        let so_far = (&self.0[position][..length], Some(&symbol));
        let split = |stem: &'_ Vec<Symbol>| {
            let (head, rest) = stem.split_at(length.min(stem.len()));
            (head, rest.first()).cmp(&so_far)
        };
        let length = length + 1;
        let position = self.0.partition_point(|stem| split(stem).is_lt());
        match self.0.get(position).filter(|stem| split(stem).is_eq()) {
            Some(stem) if stem.len() == length => Progress::Past,
            Some(_) => Progress::Within { position, length },
            None => Progress::Astray,
        }
    }

    /// The length of the stem with which `word` begins.
    #[inline]
    pub fn length_in(&self, word: &[Symbol]) -> Option<usize> {
        if self.is_empty() {
            return Some(0);
        }
        let stem = self.0[..self.0.partition_point(|stem| stem.as_slice() <= word)].last()?;
        word.starts_with(stem).then_some(stem.len())
    }
}
