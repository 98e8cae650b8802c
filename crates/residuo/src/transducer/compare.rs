//! Equivalence of transducers, with a shortest counter-example.
//!
//! The two machines run side by side, breadth first, keeping the *lead*: what one has written
//! beyond the other. Two different leads at one pair of states cannot both be made good by the same
//! continuation, so two are enough to keep, and the search is linear in the size of the product.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Relation, Transducer, Word};
use crate::symbol::{StateId, Symbol, common_prefix, distinct};
use crate::{Context, Result};

/// Shortest inputs on which two functions differ, in each of the three ways.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Differences {
    /// Both give it an output, and the outputs differ.
    pub conflict: Option<Vec<Symbol>>,
    /// Only the first gives it an output.
    pub only_first: Option<Vec<Symbol>>,
    /// Only the second gives it an output.
    pub only_second: Option<Vec<Symbol>>,
}

impl Differences {
    /// A shortest input on which the functions differ in any way; `None` if they are equal.
    pub fn shortest(&self) -> Option<&[Symbol]> {
        let found = [&self.conflict, &self.only_first, &self.only_second].into_iter().flatten();
        found.map(Vec::as_slice).min_by_key(|word| (word.len(), *word))
    }
}

/// A shortest word, of symbols that either machine has an arc for, on which the two differ.
pub fn difference(
    one: &Transducer,
    other: &Transducer,
    context: &Context,
) -> Result<Option<Vec<Symbol>>> {
    let inputs = distinct(one.input_symbols().into_iter().chain(other.input_symbols()));
    let [one, other] = [one, other].map(|next| Relation::identity(&inputs).then(next, context));
    let differences = one?.differences(&other?, context)?;
    Ok(differences.shortest().map(<[Symbol]>::to_vec))
}

/// What each machine has written beyond the other; `None` once they have written different things.
type Lead = Option<(Word, Word)>;

fn extend(lead: &Lead, first: &[Symbol], second: &[Symbol]) -> Lead {
    let (one, other) = lead.as_ref()?;
    let (mut one, mut other) = (one.clone(), other.clone());
    one.extend_from_slice(first);
    other.extend_from_slice(second);
    let shared = common_prefix(&one, &other);
    (shared == one.len().min(other.len())).then(|| (one[shared..].into(), other[shared..].into()))
}

#[derive(Clone)]
struct Visit {
    states: (StateId, StateId),
    lead: Lead,
    from: Option<(usize, Symbol)>,
}

/// The part of the product of two machines that has been reached.
#[derive(Default)]
struct Product {
    visits: Vec<Visit>,
    at_states: FxHashMap<(StateId, StateId), SmallVec<[usize; 2]>>,
    bulk: usize,
}

impl Product {
    fn add(&mut self, visit: Visit) {
        let earlier = self.at_states.entry(visit.states).or_default();
        if earlier.len() < 2 && earlier.iter().all(|&at| self.visits[at].lead != visit.lead) {
            self.bulk += visit.lead.as_ref().map_or(0, |(one, other)| one.len() + other.len());
            earlier.push(self.visits.len());
            self.visits.push(visit);
        }
    }

    fn word(&self, mut at: usize) -> Vec<Symbol> {
        let mut word = Vec::new();
        while let Some((before, symbol)) = self.visits[at].from {
            word.push(symbol);
            at = before;
        }
        word.reverse();
        word
    }
}

impl Relation {
    /// Shortest inputs on which this function and `other` differ.
    pub fn differences(&self, other: &Self, context: &Context) -> Result<Differences> {
        let (mine, theirs) = (self.domain(), other.domain());
        Ok(Differences {
            conflict: self.conflict(other, context)?,
            only_first: mine.word_outside(&theirs, context)?,
            only_second: theirs.word_outside(&mine, context)?,
        })
    }

    /// A shortest input to which a path here and a path in `other` give different outputs.
    pub(crate) fn conflict(&self, other: &Self, context: &Context) -> Result<Option<Vec<Symbol>>> {
        let mut product = Product::default();
        let level = Some((Word::new(), Word::new()));
        let theirs = other.openings();
        for (first, one) in self.openings() {
            for (second, two) in &theirs {
                let lead = extend(&level, &one, two);
                product.add(Visit { states: (first, *second), lead, from: None });
            }
            context.check_size("comparing", product.at_states.len(), product.bulk)?;
        }
        let mut at = 0;
        while at < product.visits.len() {
            let Visit { states: (first, second), lead, .. } = product.visits[at].clone();
            if let (Some(one), Some(two)) = (self.ending(first), other.ending(second))
                && extend(&lead, one, two) != level
            {
                return Ok(Some(product.word(at)));
            }
            for one in self.moves(first) {
                let from = Some((at, one.input));
                for two in other.moves_on(second, one.input) {
                    let lead = extend(&lead, &one.output, &two.output);
                    product.add(Visit { states: (one.target, two.target), lead, from });
                }
                context.check_size("comparing", product.at_states.len(), product.bulk)?;
            }
            at += 1;
        }
        Ok(None)
    }
}
