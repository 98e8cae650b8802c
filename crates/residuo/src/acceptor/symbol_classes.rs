//! The symbols that an automaton cannot tell apart.

use rustc_hash::FxHashMap;

use super::Nfa;
use crate::symbol::{StateId, Symbol};

/// Groups the symbols that label exactly the same transitions.
///
/// Classes are numbered in the order of their first symbols. A symbol on no transition has none.
#[derive(Clone, Debug)]
pub struct SymbolClasses {
    classes: Vec<Option<Symbol>>,
    members: Vec<Vec<Symbol>>,
}

impl SymbolClasses {
    /// The classes of an automaton, in linear time.
    pub fn of(nfa: &Nfa) -> Self {
        let mut labelled: Vec<Vec<(StateId, StateId)>> = vec![Vec::new(); nfa.symbol_bound()];
        for (source, symbol, target) in nfa.transitions() {
            labelled[symbol.index()].push((source, target));
        }
        let mut found = Self { classes: vec![None; labelled.len()], members: Vec::new() };
        let mut numbers = FxHashMap::default();
        for (symbol, moves) in Symbol::all(labelled.len()).zip(&labelled) {
            if !moves.is_empty() {
                let class = *numbers.entry(moves).or_insert(found.members.len());
                found.members.resize(numbers.len(), Vec::new());
                found.members[class].push(symbol);
                found.classes[symbol.index()] = Some(Symbol::new(class));
            }
        }
        found
    }

    /// How many classes there are.
    pub fn count(&self) -> usize {
        self.members.len()
    }

    /// The class of a symbol.
    pub fn class(&self, symbol: Symbol) -> Option<Symbol> {
        *self.classes.get(symbol.index())?
    }

    /// The symbols of a class, sorted.
    pub fn members(&self, class: Symbol) -> &[Symbol] {
        &self.members[class.index()]
    }

    /// The automaton that these classes came from, reading classes in place of symbols.
    pub fn compress(&self, nfa: &Nfa) -> Nfa {
        let transitions = nfa.transitions().filter_map(|(source, symbol, target)| {
            let class = self.class(symbol).filter(|&class| self.members(class)[0] == symbol)?;
            Some((source, class, target))
        });
        nfa.with_transitions(transitions.collect())
    }

    /// An automaton that reads classes, reading their symbols instead.
    pub fn expand(&self, nfa: &Nfa) -> Nfa {
        let transitions = nfa.transitions().flat_map(|(source, class, target)| {
            self.members(class).iter().map(move |&symbol| (source, symbol, target))
        });
        nfa.with_transitions(transitions.collect())
    }
}
