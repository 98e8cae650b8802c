//! The minimal automaton of a list of words.
//!
//! Daciuk, Mihov, Watson and Watson, "Incremental construction of minimal acyclic finite-state
//! automata" (2000). In dictionary order, a prefix that the next word leaves is never extended
//! again, so its state is finished, and can be shared with an equal one. It takes linear time.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use super::{Dfa, Nfa};
use crate::corpus::WordList;
use crate::symbol::{StateId, Symbol, common_prefix};

/// Stands first among the arcs of a state that accepts.
const END: (Symbol, StateId) = (Symbol(u32::MAX), StateId(0));

impl Dfa {
    /// The minimal automaton of these words, which are distinct and in dictionary order.
    pub fn of_words(words: &WordList) -> Self {
        if words.is_empty() {
            return Self(Nfa::empty());
        }
        let mut builder = Builder::default();
        let mut previous = &[][..];
        for word in words.iter() {
            builder.retreat(previous, common_prefix(previous, word));
            builder.path.resize(word.len() + 1, builder.open_arcs.len());
            builder.open_arcs.push(END);
            previous = word;
        }
        builder.retreat(previous, 0);
        let start = builder.finish_last();
        let accepting = builder.finished.iter().map(|arcs| arcs[0] == END).collect();
        let mut transitions = Vec::new();
        for (source, arcs) in StateId::all(builder.finished.len()).zip(builder.finished) {
            let arcs = arcs.iter().filter(|&&arc| arc != END);
            transitions.extend(arcs.map(|&(symbol, target)| (source, symbol, target)));
        }
        Self(Nfa::new(vec![start], accepting, transitions)).in_canonical_order()
    }
}

#[derive(Default)]
struct Builder {
    /// For each prefix of the latest word, where its arcs start in `open_arcs`.
    path: Vec<usize>,
    open_arcs: Vec<(Symbol, StateId)>,
    /// The arcs of each finished state.
    finished: IndexSet<SmallVec<[(Symbol, StateId); 2]>, FxBuildHasher>,
}

impl Builder {
    /// Finishes the prefixes of `word` that have more than `length` symbols.
    fn retreat(&mut self, word: &[Symbol], length: usize) {
        for &symbol in word[length..].iter().rev() {
            let state = self.finish_last();
            self.open_arcs.push((symbol, state));
        }
    }

    fn finish_last(&mut self) -> StateId {
        let start = self.path.pop().expect("an open prefix");
        let arcs = SmallVec::from_slice(&self.open_arcs[start..]);
        self.open_arcs.truncate(start);
        StateId::new(self.finished.insert_full(arcs).0)
    }
}
