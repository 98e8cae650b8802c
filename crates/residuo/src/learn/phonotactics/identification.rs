//! Samples that were built to spell a language out, and so need no statistics.

use super::tuning::{MAX_IDENTIFIED_STATES, MAX_STATES, STEPS};
use crate::acceptor::{Budget, Dfa, Nfa, Order};
use crate::corpus::Words;
use crate::error::within_limits;
use crate::learn::birfsa;
use crate::symbol::StateId;
use crate::{Context, Result};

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
    if nfa.state_count() >= words.valid.len().min(MAX_IDENTIFIED_STATES) || !has_loop(nfa) {
        return Ok(None);
    }
    if is_complete(dfa, words) {
        return Ok(Some(Identification::Complete));
    }
    let order = Order::natural(words.alphabet.len());
    let bounded = context.with_max_states(MAX_STATES);
    let budget = &mut Budget::of(STEPS, "checking a sample", &bounded);
    let is_confirmed =
        is_birfsa && within_limits(birfsa::is_confirmed(nfa, &order, words, budget))? == Some(true);
    Ok(is_confirmed.then_some(Identification::Characteristic))
}

fn has_loop(nfa: &Nfa) -> bool {
    // Only a loop allows a path with as many transitions as there are states.
    let mut reached: Vec<StateId> = nfa.states().collect();
    for _ in nfa.states() {
        reached = reached.iter().flat_map(|&state| nfa.arcs(state)).map(|arc| arc.1).collect();
        reached.sort_unstable();
        reached.dedup();
    }
    !reached.is_empty()
}

/// Whether the language has no more words than the data, up to the length of its longest.
fn is_complete(dfa: &Dfa, words: &Words) -> bool {
    let nfa = dfa.as_nfa();
    let mut total = 0u64;
    let mut paths: Vec<u64> =
        nfa.states().map(|state| (dfa.start() == Some(state)).into()).collect();
    for _ in 0..=words.valid.iter().map(<[_]>::len).max().unwrap_or(0) {
        total = nfa.accepting().fold(total, |sum, state| sum.saturating_add(paths[state.index()]));
        if total > words.valid.len() as u64 {
            return false;
        }
        let mut longer = vec![0u64; paths.len()];
        for (source, _, target) in nfa.transitions() {
            longer[target.index()] = longer[target.index()].saturating_add(paths[source.index()]);
        }
        paths = longer;
    }
    true
}
