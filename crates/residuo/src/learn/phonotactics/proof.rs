//! Samples that were built to spell a language out, and so need no statistics.

use super::automata::affordable;
use crate::acceptor::{Budget, Dfa, Nfa, Order};
use crate::corpus::Words;
use crate::learn::birfsa;
use crate::symbol::StateId;
use crate::{Context, Result};

/// The most states of an automaton for which a proof is looked for, and the most steps.
const MAX_STATES: usize = 100;
const STEPS: usize = 10_000_000;

/// How the words single out a language.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Proof {
    /// They hold the characteristic sample of an ordered biRFSA language.
    Characteristic,
    /// They are all its words up to some length, so no other language fits them more tightly.
    Complete,
}

/// How the words single out the language of `nfa` and `dfa`, which accept them all, if they do.
///
/// Any list spells out itself, so the language must be infinite, with fewer states than there are
/// words.
pub(super) fn find(
    nfa: &Nfa,
    dfa: &Dfa,
    is_birfsa: bool,
    words: &Words,
    context: &Context,
) -> Result<Option<Proof>> {
    if nfa.state_count() >= words.valid.len().min(MAX_STATES) || !has_loop(nfa) {
        return Ok(None);
    }
    if is_complete(dfa, words) {
        return Ok(Some(Proof::Complete));
    }
    let (order, budget) = (
        Order::natural(words.alphabet.len()),
        &mut Budget::of(STEPS, "checking a sample", context),
    );
    let is_confirmed =
        is_birfsa && affordable(birfsa::is_confirmed(nfa, &order, words, budget))? == Some(true);
    Ok(is_confirmed.then_some(Proof::Characteristic))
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
    let (nfa, mut total) = (dfa.as_nfa(), 0usize);
    let mut paths = vec![0usize; nfa.state_count()];
    nfa.initial().iter().for_each(|start| paths[start.index()] = 1);
    for _ in 0..=words.valid.iter().map(<[_]>::len).max().unwrap_or(0) {
        total = nfa.accepting().fold(total, |sum, state| sum.saturating_add(paths[state.index()]));
        if total > words.valid.len() {
            return false;
        }
        let mut longer = vec![0usize; paths.len()];
        for (source, _, target) in nfa.transitions() {
            longer[target.index()] = longer[target.index()].saturating_add(paths[source.index()]);
        }
        paths = longer;
    }
    true
}
