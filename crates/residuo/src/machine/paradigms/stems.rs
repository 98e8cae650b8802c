//! From surface forms back to the stems that they could have.

use rustc_hash::FxHashMap;

use super::prior::{Prior, Weighed};
use super::{Affixes, Paradigms};
use crate::acceptor::Dfa;
use crate::corpus::WordList;
use crate::symbol::{Alphabet, Symbol};
use crate::{Context, Result};

/// The most stems that are weighed for one row.
const MOST_STEMS: usize = 100;

/// A surface form, with its column.
pub(super) type Cell<'a> = (usize, &'a [Symbol]);

/// The stems that account for some cells.
#[derive(Default)]
pub(super) struct Found {
    /// The likeliest first.
    pub stems: Vec<Weighed>,
    /// The columns of the cells that they do not account for.
    pub irregular: Vec<usize>,
}

/// Rules and affixes that are ready to be undone.
pub(super) struct StemFinder<'a> {
    paradigms: &'a Paradigms,
    boundary: Symbol,
    prior: Prior,
    /// The stems of each cell of the current row.
    known: FxHashMap<(usize, Vec<Symbol>), Dfa>,
    /// How many symbols the current row may have.
    symbols: usize,
}

impl<'a> StemFinder<'a> {
    pub fn new(paradigms: &'a Paradigms, alphabet: &Alphabet, boundary: Symbol) -> Result<Self> {
        let stems = paradigms.lexicon.iter().map(|entry| &entry.stem[..]);
        let prior = Prior::new(stems, alphabet.len());
        Ok(Self {
            paradigms,
            boundary,
            prior,
            known: FxHashMap::default(),
            symbols: alphabet.len(),
        })
    }

    /// Gets ready for a row that is written with the first `symbols` symbols.
    pub fn start_row(&mut self, symbols: usize) {
        self.known.clear();
        self.symbols = symbols;
    }

    /// The stems that give as many of these cells as possible.
    pub fn find(&mut self, cells: &[Cell<'_>], context: &Context) -> Result<Found> {
        let mut best =
            Found { stems: Vec::new(), irregular: cells.iter().map(|cell| cell.0).collect() };
        let mut untried = Vec::from_iter(0..cells.len());
        while let Some(&first) = untried.first() {
            let mut stems = self.of_cell(cells[first], context)?.clone();
            let mut irregular = Vec::new();
            for cell in cells.iter().filter(|&&cell| cell != cells[first]) {
                let shared =
                    stems.as_nfa().intersection(self.of_cell(*cell, context)?.as_nfa(), context)?;
                match shared.accepting().next() {
                    Some(_) => stems = shared.minimal_dfa(context)?,
                    None => irregular.push(cell.0),
                }
            }
            untried.retain(|&other| irregular.contains(&cells[other].0));
            let found = Found { stems: self.likeliest(&stems), irregular };
            let merit = |it: &Found| {
                (cells.len() - it.irregular.len(), it.stems.first().map(|it| it.log_probability))
            };
            if !found.stems.is_empty() && merit(&found) > merit(&best) {
                best = found;
            }
        }
        Ok(best)
    }

    /// The likeliest of these stems. One that needs a segment that the lexicon's stems lack is no
    /// rival to one that does not, or every allophone would leave a stem open.
    fn likeliest(&self, stems: &Dfa) -> Vec<Weighed> {
        let mut stems = self.prior.likeliest(stems, MOST_STEMS);
        let novelty = |it: &Weighed| it.stem.iter().filter(|&&it| !self.prior.knows(it)).count();
        let least = stems.iter().map(novelty).min();
        stems.retain(|stem| Some(novelty(stem)) == least);
        stems
    }

    fn of_cell(&mut self, (column, form): Cell<'_>, context: &Context) -> Result<&Dfa> {
        let key = (column, form.to_vec());
        if !self.known.contains_key(&key) {
            let Affixes { prefix, suffix } = &self.paradigms.columns[column].affixes;
            let stem = form.strip_prefix(&prefix[..]).and_then(|it| it.strip_suffix(&suffix[..]));
            let stem = stem.filter(|stem| !stem.contains(&self.boundary));
            let stems = Dfa::of_words(&WordList::from_iter(stem));
            self.known.insert(key.clone(), stems);
        }
        Ok(&self.known[&key])
    }
}
