//! Samples that were built to spell a language out, and so need no statistics.

use super::tuning::{MAX_IDENTIFIED_STATES, MAX_STATES, STEPS};
use crate::acceptor::{Dfa, Nfa, Order};
use crate::corpus::Words;
use crate::error::within_limits;
use crate::learn::birfsa;
use crate::{Budget, Context, Result};

/// How the words single out a language.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Identification {
    /// They hold the characteristic sample of an ordered biRFSA language.
    Characteristic,
    /// They are all its words up to some length, so no other language fits them more tightly.
    Complete,
}

/// How the words single out the language of `nfa` and `dfa`, which accept them all, if they do.
///
/// Any list spells out itself, so the language must be infinite, with fewer states than there are
/// words.
pub(super) fn identify(
    nfa: &Nfa,
    dfa: &Dfa,
    is_birfsa: bool,
    words: &Words,
    context: &Context,
) -> Result<Option<Identification>> {
    if nfa.state_count() >= words.valid.len().min(MAX_IDENTIFIED_STATES) {
        return Ok(None);
    }
    // Only a loop allows a path with as many transitions as there are states.
    if paths_by_length(nfa).nth(nfa.state_count()).is_none() {
        return Ok(None);
    }
    if is_complete(dfa.as_nfa(), words) {
        return Ok(Some(Identification::Complete));
    }
    let order = Order::natural(words.alphabet.len());
    let bounded = context.with_max_states(MAX_STATES);
    let budget = &mut Budget::of(STEPS, "checking a sample", &bounded);
    let is_confirmed =
        is_birfsa && within_limits(birfsa::is_confirmed(nfa, &order, words, budget))? == Some(true);
    Ok(is_confirmed.then_some(Identification::Characteristic))
}

/// Whether a deterministic automaton has no more words than the data, up to its longest.
fn is_complete(dfa: &Nfa, words: &Words) -> bool {
    let longest = words.valid.iter().map(<[_]>::len).max().unwrap_or(0);
    let mut total = 0u64;
    paths_by_length(dfa).take(longest + 1).all(|paths| {
        total = dfa.accepting().fold(total, |sum, state| sum.saturating_add(paths[state.index()]));
        total <= words.valid.len() as u64
    })
}

/// For each length that some path from the start has, how many such paths end in each state.
fn paths_by_length(nfa: &Nfa) -> impl Iterator<Item = Vec<u64>> {
    let empty = nfa.states().map(|state| nfa.initial().contains(&state).into()).collect();
    std::iter::successors(Some(empty), |paths: &Vec<u64>| {
        let mut longer = vec![0u64; paths.len()];
        for (source, _, target) in nfa.transitions() {
            longer[target.index()] = longer[target.index()].saturating_add(paths[source.index()]);
        }
        longer.iter().any(|&count| count > 0).then_some(longer)
    })
}
