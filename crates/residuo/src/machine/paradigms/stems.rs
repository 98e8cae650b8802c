//! From surface forms back to the stems that they could have.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::prior::{Prior, Weighed};
use super::{Affixes, Former, Paradigms};
use crate::acceptor::{Dfa, Nfa};
use crate::corpus::WordList;
use crate::machine::rules::{Inverse, Widened};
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
    widened: Widened,
    /// It is made when a word first needs it.
    inverse: Option<Inverse>,
    prior: Prior,
    /// The stems of each cell of the current row.
    known: FxHashMap<(usize, Vec<Symbol>), Dfa>,
    /// How many symbols the model has.
    own: usize,
    /// For each symbol, whether a stem of the current row may have it.
    is_allowed: Vec<bool>,
}

impl<'a> StemFinder<'a> {
    /// A finder of stems over the symbols that `former` now has. The model's `own` come first.
    pub fn new(paradigms: &'a Paradigms, own: &Alphabet, former: &Former<'_>) -> Result<Self> {
        let stems = paradigms.lexicon.iter().map(|entry| &entry.stem[..]);
        Ok(Self {
            paradigms,
            boundary: former.boundary,
            widened: paradigms.rules.widened(own, former.alphabet().names())?,
            inverse: None,
            prior: Prior::new(stems, own.len()),
            known: FxHashMap::default(),
            own: own.len(),
            is_allowed: Vec::new(),
        })
    }

    /// Gets ready for a row that is written in `alphabet`. Its stems may have the model's own
    /// symbols and the `new` ones, so that what earlier rows brought changes nothing.
    pub fn start_row(&mut self, new: &BTreeSet<String>, alphabet: &Alphabet) {
        self.known.clear();
        let is_allowed = |(symbol, name): (Symbol, &str)| {
            symbol != self.boundary && (symbol.index() < self.own || new.contains(name))
        };
        self.is_allowed = alphabet.symbols().zip(alphabet.names()).map(is_allowed).collect();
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
            let inverse = match &mut self.inverse {
                Some(inverse) => inverse,
                unmade => unmade.insert(Inverse::new(
                    &self.paradigms.rules,
                    &self.widened.segments(),
                    context,
                )?),
            };
            let underlying = inverse.inputs(
                &Dfa::of_words(&WordList::from_iter([form])),
                self.is_allowed.len(),
                context,
            )?;
            let stems =
                self.between(&self.paradigms.columns[column].affixes, &underlying, context)?;
            self.known.insert(key.clone(), stems);
        }
        Ok(&self.known[&key])
    }

    /// The stems that make one of the `underlying` forms with these affixes. None is empty.
    fn between(&self, affixes: &Affixes, underlying: &Dfa, context: &Context) -> Result<Dfa> {
        let (mut before, mut after) = (affixes.prefix.clone(), affixes.suffix.clone());
        before.extend((!before.is_empty()).then_some(self.boundary));
        after.splice(..0, (!after.is_empty()).then_some(self.boundary));
        let start = underlying.start().and_then(|start| underlying.follow(start, &before));
        let forms = underlying.as_nfa();
        let stems = Nfa::explore(
            start.map(|at| (at, false)),
            "finding stems",
            context,
            |&(at, has_begun), arcs| {
                let inside =
                    forms.arcs(at).iter().filter(|(symbol, _)| self.is_allowed[symbol.index()]);
                arcs.extend(inside.map(|&(symbol, next)| (symbol, (next, true))));
                has_begun
                    && underlying.follow(at, &after).is_some_and(|end| forms.is_accepting(end))
            },
        )?;
        stems.minimal_dfa(context)
    }
}
