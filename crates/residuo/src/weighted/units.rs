//! From the symbols of an input to the units that steps read.

use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::steps::{UNKNOWN, Unit};
use crate::corpus::WordList;
use crate::symbol::{Alphabet, Symbol, distinct};

/// The units of a model, and those that each of its symbols is read as.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Units {
    pub names: Alphabet,
    /// Whether a letter and its marks are read one by one, so that `ế` learns from `ê` and `é`.
    splits_marks: bool,
    /// Empty for a symbol that no input had.
    of_symbols: WordList,
}

/// An input as units.
#[derive(Clone, Debug, Default)]
pub struct Reading {
    pub units: Vec<Unit>,
    /// For each unit, the position of its symbol in the input.
    pub sources: Vec<usize>,
}

impl Units {
    /// The units of the symbols of some inputs.
    pub fn new(alphabet: &Alphabet, inputs: &WordList, splits_marks: bool) -> Self {
        let mut parts = vec![Vec::new(); alphabet.len()];
        for symbol in distinct(inputs.symbols().iter().copied()) {
            let name = alphabet.name(symbol);
            parts[symbol.index()] =
                if splits_marks { letter_and_marks(name) } else { vec![name.to_owned()] };
        }
        let names = Alphabet::of(parts.iter().flatten().map(String::as_str));
        let units = |parts: &Vec<String>| Vec::from_iter(parts.iter().flat_map(|it| names.get(it)));
        Self { of_symbols: parts.iter().map(units).collect(), names, splits_marks }
    }

    /// Whether it suits a model with so many symbols.
    pub fn fits(&self, symbols: usize) -> bool {
        self.of_symbols.len() == symbols
            && self.of_symbols.symbols().iter().all(|unit| unit.index() < self.names.len())
    }

    /// The units of a symbol; none if no training input had it.
    pub fn of(&self, symbol: Symbol) -> &[Unit] {
        if symbol.index() < self.of_symbols.len() { &self.of_symbols[symbol.index()] } else { &[] }
    }

    /// The units of a word whose symbols `alphabet` names.
    pub fn read(&self, input: &[Symbol], alphabet: &Alphabet) -> Reading {
        let mut reading = Reading::default();
        for (position, &symbol) in input.iter().enumerate() {
            match self.of(symbol) {
                [] => reading.units.extend(self.stand_in(alphabet.name(symbol))),
                units => reading.units.extend_from_slice(units),
            }
            reading.sources.resize(reading.units.len(), position);
        }
        reading
    }

    /// How to read a symbol that training never saw: in the other case, or without the marks that
    /// are new, or else as [`UNKNOWN`].
    pub fn stand_in(&self, name: &str) -> Vec<Unit> {
        let cases = [name.to_owned(), name.to_lowercase(), name.to_uppercase()];
        if let Some(unit) = cases.iter().find_map(|name| self.names.get(name)) {
            return vec![unit];
        }
        for parts in cases.iter().map(|name| letter_and_marks(name)) {
            if self.names.get(&parts[0]).is_some() {
                let wanted = if self.splits_marks { parts.len() } else { 1 };
                return parts[..wanted].iter().filter_map(|part| self.names.get(part)).collect();
            }
        }
        vec![UNKNOWN]
    }
}

/// The code points of a letter with marks, or else the whole name.
fn letter_and_marks(name: &str) -> Vec<String> {
    let mut marks = name.nfd().skip(1).peekable();
    if marks.peek().is_some() && marks.all(is_combining_mark) {
        name.nfd().map(String::from).collect()
    } else {
        vec![name.to_owned()]
    }
}
