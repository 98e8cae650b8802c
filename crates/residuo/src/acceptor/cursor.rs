//! Running an automaton one symbol at a time.

use std::sync::Arc;

use super::Nfa;
use crate::symbol::{StateId, Symbol};

/// An automaton part of the way through a word.
///
/// It follows the set of states that the word has led to, so nothing is determinised. A clone
/// shares the automaton, which makes it cheap to keep one for each open trace.
#[derive(Clone, Debug)]
pub struct Cursor {
    /// It has no useless state, so a word fails at the first symbol that rules it out.
    nfa: Arc<Nfa>,
    states: Vec<StateId>,
}

impl Cursor {
    /// A cursor at the start of a word.
    pub fn new(nfa: &Nfa) -> Self {
        let nfa = nfa.trim();
        Self { states: nfa.initial().to_vec(), nfa: Arc::new(nfa) }
    }

    /// Goes back to the start of a word.
    pub fn restart(&mut self) {
        self.nfa.initial().clone_into(&mut self.states);
    }

    /// Reads a symbol, which may be one that the automaton lacks, and returns [`Self::is_viable`].
    pub fn step(&mut self, symbol: Symbol) -> bool {
        let targets = self.states.iter().flat_map(|&state| self.nfa.targets(state, symbol));
        self.states = targets.collect();
        self.states.sort_unstable();
        self.states.dedup();
        self.is_viable()
    }

    /// Whether the symbols so far are an accepted word.
    pub fn is_accepting(&self) -> bool {
        self.nfa.any_accepting(&self.states)
    }

    /// Whether the symbols so far are an accepted word or the start of one.
    pub fn is_viable(&self) -> bool {
        !self.states.is_empty()
    }

    /// The symbols after which the word would still be viable, sorted.
    pub fn next_symbols(&self) -> Vec<Symbol> {
        self.nfa.symbols_from(&self.states)
    }
}
