//! The states of a strictly local function, each known by the symbols that it remembers.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use crate::symbol::{StateId, Symbol};
use crate::text::Names;
use crate::transducer::Direction;
use crate::{Error, Result};

/// The most symbols that all the states together may remember.
const MOST_REMEMBERED: usize = 50_000_000;

/// Numbers each window of up to k - 1 symbols as it is first met.
pub(super) struct Windows {
    width: usize,
    windows: IndexSet<Box<[Symbol]>, FxBuildHasher>,
    remembered: usize,
    scratch: Vec<Symbol>,
}

impl Windows {
    pub fn new(k: usize) -> Result<Self> {
        let width = k.checked_sub(1).ok_or_else(|| {
            Error::option("k", "it counts the current symbol too, so it must be at least 1")
        })?;
        Ok(Self { width, windows: IndexSet::default(), remembered: 0, scratch: Vec::new() })
    }

    /// The state once `symbols` have followed `state`, or the start of the word; and whether it is new.
    pub fn after(&mut self, state: Option<StateId>, symbols: &[Symbol]) -> Result<(StateId, bool)> {
        self.scratch.clear();
        self.scratch.extend(state.map_or(&[][..], |state| &self.windows[state.index()]));
        self.scratch.extend(symbols);
        let window = &self.scratch[self.scratch.len().saturating_sub(self.width)..];
        if let Some(known) = self.windows.get_index_of(window) {
            return Ok((StateId::new(known), false));
        }
        self.remembered += window.len();
        if self.remembered > MOST_REMEMBERED {
            let what = "symbols remembered by all the states; choose a smaller -k";
            return Err(Error::limit(what, MOST_REMEMBERED));
        }
        Ok((StateId::new(self.windows.insert_full(window.into()).0), true))
    }

    /// What a state remembers, in the order of writing.
    pub fn label(&self, state: StateId, direction: Direction, names: Names<'_>) -> String {
        let mut window = self.windows[state.index()].to_vec();
        direction.orient(&mut window);
        names.quote(&window)
    }
}
