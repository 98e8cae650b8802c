//! Running an acceptor one symbol at a time, by name.

use crate::acceptor::Cursor;
use crate::model::Model;
use crate::symbol::Symbol;
use crate::text::Respeller;
use crate::{Context, Result};

/// An acceptor part of the way through a word. Clone it for each trace that is open.
#[derive(Clone, Debug)]
pub struct Monitor<'a> {
    model: &'a Model,
    cursor: Cursor,
}

impl Model {
    /// A monitor at the start of a word. It knows the model's exceptions too.
    pub fn monitor(&self, context: &Context) -> Result<Monitor<'_>> {
        Ok(Monitor { model: self, cursor: Cursor::new(&self.to_nfa(context)?) })
    }
}

impl<'a> Monitor<'a> {
    /// Reads a symbol, and says whether the word can still be accepted.
    pub fn step(&mut self, symbol: &str) -> bool {
        let Model { alphabet, spelling, .. } = self.model;
        let respelled =
            || alphabet.get(Respeller::of_symbols(&spelling.input).ok()?.join(&[symbol]).ok()?);
        let unknown = Symbol::new(alphabet.len());
        self.cursor.step(alphabet.get(symbol).or_else(respelled).unwrap_or(unknown))
    }

    /// Whether the word would be accepted if it ended here.
    pub fn is_accepting(&self) -> bool {
        self.cursor.is_accepting()
    }

    /// The symbols that may come next.
    pub fn expected(&self) -> Vec<&'a str> {
        self.cursor.next_symbols().into_iter().map(|it| self.model.alphabet.name(it)).collect()
    }
}
