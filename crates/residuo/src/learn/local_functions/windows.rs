//! The states of a strictly local function, each known by the symbols that it remembers.

use crate::machine::grammar::patterns::PatternIndex;
use crate::symbol::{StateId, Symbol};
use crate::text::Names;
use crate::transducer::Direction;
use crate::{Error, Result};

/// The most symbols that all the states together may remember.
const MOST_REMEMBERED: usize = 50_000_000;

/// Numbers each window of up to k - 1 symbols as it is first met.
pub(super) struct Windows {
    width: usize,
    windows: PatternIndex,
    scratch: Vec<Symbol>,
}

impl Windows {
    pub fn new(k: usize) -> Result<Self> {
        let width = k.checked_sub(1).ok_or_else(|| {
            Error::option("k", "it counts the current symbol too, so it must be at least 1")
        })?;
        Ok(Self { width, windows: PatternIndex::default(), scratch: Vec::new() })
    }

    /// The state once `symbols` have followed `state`, or the start of the word; and whether it is new.
    pub fn after(&mut self, state: Option<StateId>, symbols: &[Symbol]) -> Result<(StateId, bool)> {
        self.scratch.clear();
        self.scratch.extend(state.map_or(&[][..], |state| &self.windows.patterns()[state.index()]));
        self.scratch.extend(symbols);
        let window = &self.scratch[self.scratch.len().saturating_sub(self.width)..];
        let known = self.windows.patterns().len();
        let number = self.windows.intern(window);
        if self.windows.patterns().symbols().len() > MOST_REMEMBERED {
            let what = message!("symbols remembered by all the states; choose a smaller "[k]);
            return Err(Error::limit(what, MOST_REMEMBERED));
        }
        Ok((StateId::new(number), number == known))
    }

    /// What a state remembers, in the order of writing.
    pub fn label(&self, state: StateId, direction: Direction, names: Names<'_>) -> String {
        let mut window = self.windows.patterns()[state.index()].to_vec();
        direction.orient(&mut window);
        names.quote(&window)
    }
}
