//! What the learners that fill in a structure share: their option, and the part of the structure
//! that the data visits.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::symbol::{StateId, Symbol};
use crate::transducer::structure::{EDGE, Memory, Structure};
use crate::{Context, Error, Report, Result};

pub(super) const DEFAULT: &str = "isl:2";
#[cfg(feature = "clap")]
pub(super) const HELP: &str = "What the function may remember: isl:K (the last K-1 symbols), \
    tier:K:a,b,... (the last K-1 of those symbols), first:a,b,... (the first of those symbols), \
    slots (the position, as in a morpheme template), or an acceptor as a file or re:PATTERN";

/// A transition of a structure. The first enters it, and those that read [`EDGE`] later leave it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Transition {
    pub(super) source: StateId,
    pub(super) symbol: Symbol,
    pub(super) target: StateId,
}

/// The part of a structure that some words have visited, with its states and transitions numbered.
pub(super) struct Unfolding<'a> {
    pub(super) structure: &'a Structure,
    /// The memory of each state; [`Unfolding::OUTSIDE`] has a dummy.
    memories: IndexSet<Memory, FxBuildHasher>,
    numbers: FxHashMap<(StateId, Symbol), u32>,
    pub(super) transitions: Vec<Transition>,
}

impl<'a> Unfolding<'a> {
    /// Where a word is before its start is read, and after its end is.
    pub(super) const OUTSIDE: StateId = StateId(0);
    /// The state after the start of a word, which transition 0 enters.
    pub(super) const START: StateId = StateId(1);

    pub(super) fn new(structure: &'a Structure) -> Self {
        let memories = [Memory::from_slice(&[EDGE, EDGE]), structure.start()].into_iter().collect();
        let opening = Transition { source: Self::OUTSIDE, symbol: EDGE, target: Self::START };
        Self { structure, memories, numbers: FxHashMap::default(), transitions: vec![opening] }
    }

    pub(super) fn state_count(&self) -> usize {
        self.memories.len()
    }

    pub(super) fn memory(&self, state: StateId) -> &Memory {
        &self.memories[state.index()]
    }

    /// The state with this memory, if a word has visited it.
    pub(super) fn state(&self, memory: &[Symbol]) -> Option<StateId> {
        self.memories.get_index_of(memory).map(StateId::new)
    }

    /// The number of the transition on `symbol` or [`EDGE`], if the structure has one.
    #[inline]
    pub(super) fn follow(&mut self, source: StateId, symbol: Symbol) -> Option<usize> {
        let known = self.numbers.get(&(source, symbol));
        known.map(|&number| number as usize).or_else(|| self.unfold(source, symbol))
    }

    #[cold]
    fn unfold(&mut self, source: StateId, symbol: Symbol) -> Option<usize> {
        let target = if symbol == EDGE {
            self.structure.may_end(self.memory(source)).then_some(Self::OUTSIDE)?
        } else {
            let memory = self.structure.next(self.memory(source), symbol)?;
            StateId::new(self.memories.insert_full(memory).0)
        };
        self.numbers.insert((source, symbol), self.transitions.len() as u32);
        self.transitions.push(Transition { source, symbol, target });
        Some(self.transitions.len() - 1)
    }

    pub(super) fn check_size(&self, context: &Context) -> Result<()> {
        context.check_size("expanding a structure", self.state_count() - 1, self.transitions.len())
    }
}

/// The error for an input that the structure cannot read.
pub(super) fn outside_structure(input: &str) -> Error {
    Error::data(message!(
        "the structure does not accept the input {input}; correct the row or widen "[structure]
    ))
}

/// Names the symbols of a tier that the data lacks, since they may be misspelt.
pub(super) fn report_absent(absent: &[&str], report: &mut Report) {
    if !absent.is_empty() {
        report.say("Tier", format!("no input has {}", absent.join(", ")));
    }
}
