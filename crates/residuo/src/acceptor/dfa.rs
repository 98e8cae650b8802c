//! Deterministic automata.

use std::hash::Hash;

use super::subsets::Stepper;
use super::{Nfa, WordTree};
use crate::symbol::{StateId, Symbol};
use crate::{Context, Result};

/// An automaton with at most one initial state, and one transition for each state and symbol.
///
/// A missing transition rejects.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(transparent)]
pub struct Dfa(pub(super) Nfa);

impl Dfa {
    /// The automaton as a `Dfa`, if it is deterministic.
    pub fn from_nfa(nfa: Nfa) -> Option<Self> {
        nfa.is_deterministic().then_some(Self(nfa))
    }

    /// Builds the states that can be reached from `start`, breadth first and under the state limit.
    ///
    /// `expand` lists a state's transitions, one at most for each symbol, and says whether it accepts.
    pub fn explore<State: Eq + Hash>(
        start: State,
        doing: &str,
        context: &Context,
        expand: impl FnMut(&State, &mut Vec<(Symbol, State)>) -> bool,
    ) -> Result<Self> {
        Nfa::explore([start], doing, context, expand).map(Self)
    }

    /// The initial state. The automaton of the empty language may have none.
    pub fn start(&self) -> Option<StateId> {
        self.0.initial().first().copied()
    }

    /// Where `symbol` leads from `state`.
    #[inline]
    pub fn next(&self, state: StateId, symbol: Symbol) -> Option<StateId> {
        let arcs = self.0.arcs(state);
        arcs.binary_search_by_key(&symbol, |arc| arc.0).ok().map(|found| arcs[found].1)
    }

    /// Where `word` leads from `state`.
    pub fn follow(&self, state: StateId, word: &[Symbol]) -> Option<StateId> {
        word.iter().try_fold(state, |state, &symbol| self.next(state, symbol))
    }

    /// The states that can be reached, numbered by their first words: shortest, then least.
    pub fn in_canonical_order(&self) -> Self {
        Self(self.0.select(&Stepper::new(&self.0).reach(&self.0, self.0.initial(), |_| true)))
    }

    /// The first word of each state, which has the same number. The order must be the canonical one.
    pub fn first_words(&self) -> WordTree {
        let mut words = WordTree::default();
        for (source, symbol, target) in self.0.transitions() {
            if target.index() == words.len() {
                words.extend(source, symbol);
            }
        }
        words
    }

    /// The same language with a transition for every state and each of the first `symbols` symbols.
    ///
    /// Those that were missing lead to a new last state, which rejects everything.
    pub fn complete(&self, symbols: usize, context: &Context) -> Result<Self> {
        let count = self.0.state_count();
        if self.start().is_some() && self.0.transition_count() == count.saturating_mul(symbols) {
            return Ok(self.clone());
        }
        context.check_size("completing the automaton", 0, symbols.saturating_mul(count + 1))?;
        let sink = StateId::new(count);
        let transitions = StateId::all(count + 1).flat_map(|source| {
            Symbol::all(symbols).map(move |symbol| {
                let target = if source == sink { None } else { self.next(source, symbol) };
                (source, symbol, target.unwrap_or(sink))
            })
        });
        let accepting = self.0.states().map(|state| self.0.is_accepting(state)).chain([false]);
        let initial = vec![self.start().unwrap_or(sink)];
        Ok(Self(Nfa::new(initial, accepting.collect(), transitions.collect())))
    }

    /// The words over the first `symbols` symbols that this automaton rejects.
    pub fn complement(&self, symbols: usize, context: &Context) -> Result<Self> {
        let complete = self.complete(symbols, context)?.0;
        let accepting = complete.states().map(|state| !complete.is_accepting(state)).collect();
        Ok(Self(Nfa::new(complete.initial().to_vec(), accepting, complete.transitions().collect())))
    }

    /// The same states and transitions, as the more general type.
    pub fn as_nfa(&self) -> &Nfa {
        &self.0
    }

    /// Gives up the promise of determinism.
    pub fn into_nfa(self) -> Nfa {
        self.0
    }
}
