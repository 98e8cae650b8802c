//! Running an acceptor one symbol at a time, by name.

use std::sync::Arc;

use crate::acceptor::Nfa;
use crate::model::Model;
use crate::symbol::{StateId, Symbol, sorted_set};
use crate::text::Respeller;
use crate::{Context, Result};

/// An acceptor part of the way through a word. Clone it for each trace that is open.
///
/// It follows the set of states that the word has led to, so nothing is determinised.
#[derive(Clone, Debug)]
pub struct Monitor<'a> {
    model: &'a Model,
    /// It has no useless state, so a word fails at the first symbol that rules it out.
    nfa: Arc<Nfa>,
    states: Vec<StateId>,
}

impl Model {
    /// A monitor at the start of a word. It knows the model's exceptions too.
    pub fn monitor(&self, context: &Context) -> Result<Monitor<'_>> {
        let nfa = self.to_nfa(context)?.trim();
        Ok(Monitor { model: self, states: nfa.initial().to_vec(), nfa: Arc::new(nfa) })
    }
}

impl<'a> Monitor<'a> {
    /// Reads a symbol, and says whether the word can still be accepted.
    pub fn step(&mut self, symbol: &str) -> bool {
        let Model { alphabet, spelling, .. } = self.model;
        let respelled =
            || alphabet.get(Respeller::of_symbols(&spelling.input).ok()?.join(&[symbol]).ok()?);
        let unknown = Symbol::new(alphabet.len());
        let symbol = alphabet.get(symbol).or_else(respelled).unwrap_or(unknown);
        self.states = sorted_set(self.states.iter().flat_map(|&at| self.nfa.targets(at, symbol)));
        !self.states.is_empty()
    }

    /// Whether the word would be accepted if it ended here.
    pub fn is_accepting(&self) -> bool {
        self.nfa.any_accepting(&self.states)
    }

    /// The symbols that may come next.
    pub fn expected(&self) -> Vec<&'a str> {
        let symbols = self.nfa.symbols_from(&self.states);
        symbols.into_iter().map(|it| self.model.alphabet.name(it)).collect()
    }
}
